"""A game at a real table, whose unseen tiles only stand in for the real ones until they are drawn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from .._model.errors import SetupError, listed
from .._model.tiles import Tile
from .game import ANY_DRAW, Game, Unknown, evolve, stack_of
from .turn import listed_as


def arranged(game: Game, tiles: Sequence[Tile], any_box: bool = False) -> Game:
    """The same game with these unseen tiles on top of the stack. A removed one changes places with another.

    With `any_box`, so does a tile that the game does not have, since a real box may differ from ours. It then
    leaves alone the removed tiles that are known.
    """
    stack, removed = list(stack_of(game)), list(game._removed)
    if len(tiles) > len(stack):
        raise SetupError(f"{len(tiles)} tiles cannot lie on top of a stack of {len(stack)}")
    missing = 0
    for tile in tiles:
        if any_box and tile not in stack and tile not in removed:
            removed.append(tile)
        if tile not in stack and tile not in removed:
            raise SetupError(
                f"no unseen copy of {tile} is left, only: {listed(sorted({*map(str, stack + removed)}))}"
            )
        missing += tile not in stack
        (stack if tile in stack else removed).remove(tile)
    from_the_bottom = stack[::-1]
    for tile in sorted(from_the_bottom, key=game._rules.never_removed.__contains__)[:missing]:
        stack.remove(tile)
        removed.append(tile)
    kept = game._removed if any_box and knows_removed(game) else tuple(removed)
    return listed_as(evolve(game._knowing(len(tiles)), deck=(*tiles, *stack), dealt=0, removed=kept), game)


def knows_removed(game: Game) -> bool:
    return not (game._unknown and game._unknown.removed)


def with_unknown(game: Game, unknown: Unknown | Literal[False]) -> Game:
    """With False, the stand-ins count as real tiles."""
    return listed_as(evolve(game, unknown=unknown), game)


def drawing_freely(game: Game) -> Game:
    """A move may then draw stand-ins, which shows how many tiles are due. No rule may look at them."""
    return with_unknown(game, Unknown(ANY_DRAW, not knows_removed(game)))
