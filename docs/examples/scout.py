"""Once a game, a tile need not be connected."""

from sapiens_rules.plugin import Definitions, ExtraAction, Game, Memory, Requirement, Reward, Wrap, hookimpl

SCOUT = Memory("scout", "home", per_seat=True)  # then "out", and then "gone"


def is_out(game: Game) -> bool:
    return game.recall(SCOUT) == "out"


def lifted(usual: Requirement) -> Requirement:
    return usual.but(
        cells=lambda game: game.me.empty if is_out(game) else usual.cells(game),
        text="A tile must connect to a living half of its scene, unless its player has just sent the scout.",
    )


@hookimpl
def sapiens_state() -> Definitions:
    yield SCOUT


@hookimpl
def sapiens_actions() -> Definitions:
    text = "Once a game, a player may send a scout. Their next tile need not be connected."
    yield ExtraAction(
        "scout", lambda game: game.keep(SCOUT, "out"), lambda game: game.recall(SCOUT) == "home", text=text
    )


@hookimpl
def sapiens_placement() -> Definitions:
    yield Wrap(Requirement, "connected", lifted, restates=True)
    yield Reward(
        "scout", lambda game, _: game.keep(SCOUT, "gone") if is_out(game) else game, ways=("extend",)
    )
