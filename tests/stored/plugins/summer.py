"""A house rule that uses all that 0.2.0 added. Stored files name it, so its rules must not change."""

from sapiens_rules import events
from sapiens_rules.plugin import (
    OUT,
    POOL,
    STACK,
    Decision,
    ExtraAction,
    Ground,
    Half,
    MarkerKind,
    Memory,
    Phase,
    Phrase,
    Placement,
    Reaction,
    Replace,
    Requirement,
    Restriction,
    Reward,
    Seat,
    Setting,
    SetupStep,
    Terrain,
    TieBreak,
    TurnOrder,
    TurnStep,
    UsualAction,
    Way,
    Word,
    Wrap,
    hookimpl,
)

SAND = Ground("sand", "S", "#e8d8a0")
BUSY = Memory("busy", False, lasts="turn")
LUCK = Memory("luck", 0, per_seat=True, secret=True, guesses=lambda game: range(7))


def luck(game):
    game, number = game.roll(secret=True)
    return game.keep(LUCK, number)


def relay(game):
    placed = game.me.tiles[0]
    return game.lift(placed, OUT).lay(placed, OUT, abandoned=len(game.me.tiles) > 1)


def free_caves(game):
    return [cell for cell in game.me.board.token_places if cell not in game.me.occupied]


def marked(game):
    return [tile for tile in game.pool if tile.marker]


def unmarked(game):
    return [tile for tile in game.pool if not tile.marker and game.markers_left("flag")]


def on_sand(board):
    return board.painted(list(board.plains)[:3], SAND)


# What each deed needs, and what it does.
DEEDS = {
    "top": (lambda g: g.me.hand, lambda g: g.move(g.me.hand[0], g.seat, STACK, top=True).deal(1, g.seat)),
    "bottom": (lambda g: g.pool, lambda g: g.move(g.pool[0], POOL, STACK).deal(2, at_once=True)),
    "salvage": (lambda g: g.discarded, lambda g: g.move(g.discarded[0], OUT, POOL).deal(2, OUT)),
    "shuffle": (bool, lambda g: g.shuffle().put_away(2).put_away(-1)),
    "luck": (bool, luck),
    "relay": (lambda g: g.me.tiles, relay),
    "board": (lambda g: not g.me.occupied, lambda g: g.set_board(on_sand(g.players[0].board))),
    "bury": (free_caves, lambda g: g.move_token("camp", free_caves(g)[0]).move_token("fire", "out")),
    "grant": (bool, lambda g: g.move_token("water", "held", cause="B5").use_token("water")),
    "waste": (lambda g: g.me.held, lambda g: g.lose_token(g.me.held[0]).gain(food=1, cause="B1")),
    "earn": (bool, lambda g: g.earn("camp").earn("hunt", cause="V4").earn("fire").lapse("camp")),
    "award": (bool, lambda g: g.award("camp").award("ritual")),
    "flag": (unmarked, lambda g: g.mark(unmarked(g)[0], POOL, "flag")),
    "unflag": (marked, lambda g: g.unmark(marked(g)[0], POOL)),
    "reverse": (bool, lambda g: g.reorder(reversed(g.upcoming))),
    "nap": (bool, lambda g: g.skip_turn(seat=g.opponents[0])),
    "again": (bool, lambda g: g.set_turn(token_used=False, passed=False, round=g.round + 1)),
    "hurry": (lambda g: not g.waiting, lambda g: g.set_turn(step="refill")),
    "leap": (
        lambda g: g.placements("restart"),
        lambda g: g.place(*g.placements("restart")[0], food=False, bonuses=False, way="restart"),
    ),
    "quit": (bool, lambda g: g.abandon(seat=g.opponents[0])),
    "offer": (lambda g: g.pool, lambda g: g.ask("gift", g.pool[0], seat=g.opponents[-1])),
}


@hookimpl
def sapiens_tile_types():
    yield SAND
    yield Half("fire", lies_on=(Terrain.PLAINS, Terrain.FOREST, Terrain.CAVE, "sand"), matches=("camp",))


@hookimpl
def sapiens_state():
    return [BUSY, LUCK, MarkerKind("flag", 2)]


def spread_sand(draft):
    draft.boards[-1] = on_sand(draft.boards[-1])
    draft.keep(LUCK, 1 + draft.below(6), seat=0)
    draft.food[0] = 2


@hookimpl
def sapiens_setup():
    yield SetupStep("sand", spread_sand, after="boards")
    yield Replace(Setting("hand_size", lambda seat, players: 3 + seat % 2))
    yield Replace(Setting("teams", ((0, 2),)))


def snake(game):
    seats = range(len(game.players))
    return seats if game.round % 2 else reversed(seats)


@hookimpl
def sapiens_turn():
    yield Replace(TurnOrder("seat-order", snake))
    yield TurnStep("forage", run=lambda game: game.gain(food=1), when=lambda game: game.passed, after="place")
    yield TurnStep("dusk", ("do", "skip"), after="discard", ends_with=("do",))
    yield Wrap(UsualAction, "discard", lambda old: old.but(effect=lambda game, tile: game.gain(shelter=1)))
    yield Wrap(UsualAction, "bonus", lambda old: old.but(effect=lambda game, scene: game.lose(shelter=1)))
    yield Wrap(
        UsualAction,
        "skip",
        lambda old: old.but(when=lambda game: "camp" not in game.waiting, explain=lambda game: "camp waits"),
    )


def first_row(game, placing):
    assert Placement(*placing.placed) in game.me.tiles
    return game.gain(food=1) if placing.placed.first.row == 1 else game


@hookimpl
def sapiens_placement():
    yield Way("wander", lambda game: game.round % 2, prompt="{seat} may wander", text="Odd rounds rescue.")
    yield Requirement("woods", lambda game: game.me.board.forest, ways=("wander",))
    yield Requirement("near", lambda game: {"camp": game.me.living.around()}, ways=("wander",))
    yield Restriction(
        "dry",
        lambda game: game.me.board.cells_of("sand").around(),
        lambda game, tile, half, cell: Phrase("dry", "{seat} has no water", seat=Seat(game.seat)),
        halves=("water", "feast"),
        unless=lambda game, half, cell: cell in game.me.board.forest,
    )
    yield Reward("first-row", first_row, late=True, ways=("extend", "wander"))


def thank(game, tile, answer):
    return game.move(tile, POOL, game.seat) if answer == "yes" else game


def sigh(game, event):
    return game.ask("sigh", seat=game.opponents[0]) if game.round % 5 == 0 else game


@hookimpl
def sapiens_reactions():
    yield Decision("gift", thank, lambda game, tile: ["yes", "no"] * (tile in game.pool), (Word.TEXT,))
    yield Decision(
        "sigh", lambda game, *_: game, lambda game, _: [1, 2], (Word.NUMBER,), prompt="{seat} sighs"
    )
    yield Reaction("sigh", events.TurnStarted, sigh)


@hookimpl
def sapiens_actions():
    yield ExtraAction(
        "do",
        lambda game, deed: DEEDS[deed][1](game.keep(BUSY, True)),
        lambda game: not game.recall(BUSY),
        (Phase.PLACE, Phase.BONUS, Phase.TOKEN, Phase.REFILL),
        lambda game: [name for name, (needs, _) in DEEDS.items() if needs(game)],
        (tuple(DEEDS),),
    )


@hookimpl
def sapiens_scoring():
    yield TieBreak("food", lambda game, seat: game.players[seat].food)
