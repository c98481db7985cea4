"""The table while it is being set up. Unlike a game, a draft is changed in place."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._interface.definitions import Memory
from .._model.board import Board
from .._model.cells import Cell
from .._model.errors import SetupError
from .._model.tiles import Tile
from .rules import Rules

if TYPE_CHECKING:
    from .._model.box import Box

T = TypeVar("T")


class Draft:
    """What the steps of setup fill in. `boards`, `hands` and the other lists after them are by seat."""

    __slots__ = (
        *("_box", "_kept", "_random", "hand_size", "pool_size", "scenes", "seats"),
        *("aside", "pool", "removed", "stack"),
        *("boards", "counters", "food", "hands", "held", "pieces", "shelter", "unclaimed"),
    )

    def __init__(
        self, rules: Rules, box: Box, tiles: list[Tile], players: int, random: Callable[[], float]
    ) -> None:
        self._box = box
        self._random = random
        self._kept: list[tuple[Memory[Any], object, int | None]] = []
        self.seats = seats = range(players)
        self.scenes = rules.scenes
        self.hand_size = rules.hand_size
        self.pool_size = rules.pool_size
        self.stack = tiles
        self.pool: list[Tile] = []
        self.removed: list[Tile] = []
        self.aside: dict[str, list[Tile]] = {}
        self.boards: list[Board] = []
        self.hands: list[list[Tile]] = [[] for _ in seats]
        self.food = [0] * players
        self.shelter = [0] * players
        self.unclaimed: list[dict[Cell, str]] = [{} for _ in seats]
        self.held: list[list[str]] = [[] for _ in seats]
        self.counters: list[dict[str, int]] = [{} for _ in seats]
        self.pieces: list[dict[Cell, str]] = [{} for _ in seats]

    def below(self, limit: int) -> int:
        """A random number from 0 up to but not including `limit`, from the game's seed."""
        return int(self._random() * limit)

    def shuffle(self, items: list[Any]) -> None:
        """Shuffle in place, from the game's seed."""
        # Python promises the same numbers for a seed from `random()` alone, and not from `shuffle`.
        random = self._random
        for last in range(len(items) - 1, 0, -1):
            other = int(random() * (last + 1))
            items[last], items[other] = items[other], items[last]

    def keep(self, memory: Memory[T], value: T, *, seat: int | None = None) -> None:
        """Start the game with a value in a memory."""
        self._kept.append((memory, value, seat))

    def draw(self, count: int) -> list[Tile]:
        """Take tiles off the top of the stack."""
        if count > len(self.stack):
            raise SetupError(
                f"the box has too few tiles to set up for {len(self.seats)} players: "
                f"{count} more are needed and {len(self.stack)} are left"
            )
        drawn = self.stack[:count]
        del self.stack[:count]
        return drawn

    def draw_boards(self) -> list[Board]:
        """S1: for each seat, a left and a right half with a random side up. None is used twice."""
        box, players = self._box, len(self.seats)
        if min(len(box.left), len(box.right)) < players:
            raise SetupError(
                f"{players} players need {players} left and {players} right board halves, "
                f"and the box has {len(box.left)} and {len(box.right)}"
            )
        lefts, rights = list(range(len(box.left))), list(range(len(box.right)))
        self.shuffle(lefts)
        self.shuffle(rights)
        return [
            box.board(left, self.below(len(box.left[left])), right, self.below(len(box.right[right])))
            for left, right in zip(lefts[:players], rights[:players], strict=True)
        ]
