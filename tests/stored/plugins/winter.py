"""A house rule that uses every hook of 0.1.0. Stored files name it, so its rules must not change."""

from sapiens_rules import actions, events
from sapiens_rules.plugin import (
    About,
    Bonus,
    Counter,
    Decision,
    Earning,
    Ending,
    ExtraAction,
    Half,
    Invariant,
    Memory,
    Option,
    Piece,
    Reaction,
    Replace,
    Restriction,
    Scene,
    Score,
    SetAside,
    Setting,
    SetupStep,
    Tiles,
    Veto,
    Word,
    Wrap,
    hookimpl,
)


@hookimpl
def sapiens_plugin():
    return About("winter", "1.0", requires=("double-tiles",))


@hookimpl
def sapiens_options():
    yield Option("cold", 1, minimum=0, presets={"tabletop": 2}, text="The food that winter costs.")


@hookimpl
def sapiens_scene_bonuses():
    yield Scene("song", colour="#2a9d8f", symbol="♪")
    yield Bonus(
        "song",
        effect=lambda game, seat: game.gain(food=2).gain(food=1, seat=seat),
        choices=lambda game: game.opponents,
        takes=(Word.SEAT,),
        text="Song gives 2 food, and 1 to another player.",
    )
    yield Wrap(
        Bonus, "ritual", lambda old: old.but(effect=lambda game, scene: old.effect(game, scene).gain(food=1))
    )


@hookimpl
def sapiens_tile_types(scenes):
    yield Half("snow", colour="#dde8f0", neutral=True, at_cave="lower", text="Snow may touch any half.")
    yield Tiles("winter", {"camp/snow": 2, **{f"{scene}/song": 1 for scene in scenes if scene != "song"}})


RESTED = Memory("rested", False, per_seat=True)


@hookimpl
def sapiens_state():
    return [Counter("fur"), Piece("ice", "#9fd3e8"), RESTED]


def freeze(draft):
    for seat in draft.seats:
        plains = list(draft.boards[seat].plains)
        if plains:
            draft.pieces[seat][plains[draft.below(len(plains))]] = "ice"


@hookimpl
def sapiens_setup():
    yield Replace(Setting("pool_size", 4))
    yield SetupStep("freeze", freeze, after="boards")


@hookimpl
def sapiens_placement():
    yield Restriction(
        "thaw",
        forbids=lambda game: game.me.cells_with("ice").around(),
        reason="fire on {cell} would melt the ice",
        halves=("fire",),
        text="Fire may not touch ice.",
    )
    yield Earning(
        "draughts", "shelter", lambda game, half, cell, usual: min(usual, 6), text="Caves pay 6 at most."
    )


def winter_comes(game, event):
    return game.ask("endure", game.options["cold"]) if game.round % 4 == 0 else game


def endure(game, cold, way):
    return game.lose(food=cold) if way == "hunger" else game.count("fur", -1)


def ways(game, cold):
    return ["hunger", "fur"] if game.me.counter("fur") else ["hunger"]


@hookimpl
def sapiens_reactions():
    yield Reaction("winter", events.TurnEnded, winter_comes, text="Every fourth round is winter.")
    yield Decision("endure", endure, ways, (("hunger", "fur"),), text="Winter costs food or a fur.")


def not_marked(game, discard):
    return f"{discard.tile} carries a marker" if discard.tile.marker else None


@hookimpl
def sapiens_actions():
    yield ExtraAction(
        "rest",
        effect=lambda game: game.count("fur", 2).keep(RESTED, True),
        when=lambda game: not game.recall(RESTED),
        text="Once a game, before placing, a player may take 2 furs.",
    )
    yield Veto("grudge", actions.Discard, not_marked, text="A marked tile cannot be discarded.")


@hookimpl
def sapiens_scoring():
    yield Score("furs", lambda game, seat: game.players[seat].counter("fur"), text="A fur scores 1.")
    yield Ending("spring", lambda game: game.round >= 12, text="The game lasts 12 rounds at most.")


def few_furs(move):
    if any(player.counter("fur") > 2 for player in move.after.players):
        yield "a player has more than 2 furs"


@hookimpl
def sapiens_invariants():
    yield Invariant("few-furs", few_furs)
    yield SetAside("food-falls-only-by-fights", text="Winter costs food.")
    yield SetAside("placement-earnings", text="Caves pay less.")
    yield SetAside("score-is-lower-total", text="Furs score too.")
