"""Once a game, before placing or while refilling, a player may pay 2 food to redraw the pool."""

from sapiens_rules.plugin import (
    POOL,
    STACK,
    Definitions,
    ExtraAction,
    Game,
    Memory,
    Phase,
    SetAside,
    hookimpl,
)

REDRAWN = Memory("redrawn", False, per_seat=True)


def why_not(game: Game) -> str | None:
    if game.recall(REDRAWN):
        return f"p{game.seat} has already redrawn the pool"
    if game.me.food < 2:
        return f"redrawing costs 2 food, and p{game.seat} has {game.me.food}"
    return None if game.stack else "the stack is empty"


def redraw(game: Game) -> Game:
    for tile in game.pool:
        game = game.move(tile, POOL, STACK)  # to the bottom
    return game.deal(game.pool_size).lose(food=2).keep(REDRAWN, True)


@hookimpl
def sapiens_state() -> Definitions:
    yield REDRAWN


@hookimpl
def sapiens_actions() -> Definitions:
    yield ExtraAction(
        "redraw",
        redraw,
        when=lambda game: not why_not(game),
        phases=(Phase.PLACE, Phase.REFILL),
        explain=why_not,
        text="Once a game, a player may pay 2 food to put the pool under the stack and deal a new one.",
    )


@hookimpl
def sapiens_invariants() -> Definitions:
    yield SetAside("food-falls-only-by-fights", text="Redrawing costs food.")
