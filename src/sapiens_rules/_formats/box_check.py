"""Whether the tiles of a record could have come out of one box."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .._core.game import Game
from .._core.turn import advance_logged
from .._model.events import TileMoved
from .._model.tiles import STACK, Tile
from .positions import tiles_with
from .replays import Played


def box_fault(
    box: Sequence[Tile], start: Game, moves: Sequence[Played], at_table: bool
) -> tuple[int, str] | None:
    """The number of the first move after which the box has too few of some tile, with what is wrong."""
    has = Counter(box)
    seen = Counter(tile.unmarked for tile in (*start.pool, *start.discarded))
    seen.update(tile for player in start.players for tile in tiles_with(player))
    total = seen.total() + len(start.stack)
    seen.update(() if at_table else (*start.stack, *start.removed))
    for number, move in enumerate([None, *(moves if at_table else ())]):
        for event in advance_logged(move.before, move.action)[1] if move else ():
            if isinstance(event, TileMoved):
                seen[event.tile.unmarked] += (event.source == STACK) - (event.target == STACK)
        for tile in seen - has:
            return number, f"there are {seen[tile]} of {tile}, and the box has {has[tile]}"
    return (0, f"there are {total} tiles, and the box has {len(box)}") if total > len(box) else None
