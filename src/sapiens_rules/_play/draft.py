"""The table while it is being set up. Unlike a game, a draft is changed in place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from math import floor
from typing import Any, TypeVar

from .._model.board import Board
from .._model.box import Box
from .._model.cells import Cell
from .._model.errors import SetupError, quote
from .._model.tiles import Tile
from .rules import Memo, Rules

T = TypeVar("T")


class Draft:
    """What the steps of setup fill in. `boards`, `hands` and the other lists after them are by seat."""

    seats: range
    """The number of each seat."""
    scenes: tuple[str, ...]
    """The name of every scene."""
    hand_sizes: tuple[int, ...]
    """The size of each seat's hand."""
    hand_size: int
    """The largest of those."""
    pool_size: int
    """The size of the pool."""
    stack: list[Tile]
    """Top first. It starts as the whole box, in order."""
    pool: list[Tile]
    """The tiles that will lie face up."""
    removed: list[Tile]
    """The tiles that are put away unseen."""
    aside: dict[str, list[Tile]]
    """Tiles to hold between steps, by any name. Those left here count as removed."""
    boards: list[Board]
    """Each seat's board. It is empty until a step deals them."""
    hands: list[list[Tile]]
    """Each seat's hand."""
    food: list[int]
    """Each seat's food."""
    shelter: list[int]
    """Each seat's shelter."""
    unclaimed: list[dict[Cell, str]]
    """The tokens on each seat's board."""
    held: list[list[str]]
    """The tokens that each seat holds."""
    counters: list[dict[str, int]]
    """Each seat's counters, which read as 0 until they are set."""
    pieces: list[dict[Cell, str]]
    """The pieces on each seat's board."""

    __slots__ = (
        *("_box", "_kept", "_random", "hand_size", "hand_sizes", "pool_size", "scenes", "seats"),
        *("aside", "pool", "removed", "stack"),
        *("boards", "counters", "food", "hands", "held", "pieces", "shelter", "unclaimed"),
    )

    def __init__(
        self, rules: Rules, box: Box, tiles: list[Tile], players: int, random: Callable[[], float]
    ) -> None:
        self._box = box
        self._random = random
        self._kept: list[tuple[Memo[Any], object, int | None]] = []
        self.seats = seats = range(players)
        self.scenes = rules.scenes
        self.hand_sizes = rules.hand_sizes[players]
        self.hand_size = max(self.hand_sizes)
        self.pool_size = rules.pool_size
        self.stack = tiles
        self.pool = []
        self.removed = []
        self.aside = {}
        self.boards = []
        self.hands = [[] for _ in seats]
        self.food = [0] * players
        self.shelter = [0] * players
        self.unclaimed = [{} for _ in seats]
        self.held = [[] for _ in seats]
        self.counters = [defaultdict(int) for _ in seats]
        self.pieces = [{} for _ in seats]

    def below(self, limit: int) -> int:
        """A random number from 0 up to but not including `limit`, from the game's seed."""
        return int(self._random() * limit)

    def shuffle(self, items: list[Any]) -> None:
        """Shuffle some `items` in place, from the game's seed."""
        # Python promises the same numbers for a seed from `random()` alone, and not from `shuffle`.
        random = self._random
        for last in range(len(items) - 1, 0, -1):
            other = floor(random() * (last + 1))
            items[last], items[other] = items[other], items[last]

    def keep(self, memory: Memo[T], value: T, *, seat: int | None = None) -> None:
        """Start the game with a `value` in a `memory`, which needs a `seat` if it is kept for each."""
        self._kept.append((memory, value, seat))

    def draw(self, count: int) -> list[Tile]:
        """Take `count` tiles off the top of the stack."""
        if count > len(self.stack):
            raise SetupError(
                f"the box has too few tiles to set up for {len(self.seats)} players: "
                f"{count} more are needed and {len(self.stack)} are left"
            )
        drawn = self.stack[:count]
        del self.stack[:count]
        return drawn

    def draw_boards(self, count: int | None = None) -> list[Board]:
        """A board for each seat, or `count`, of halves with a random side up. None is in two of them."""
        box, players = self._box, len(self.seats) if count is None else count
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


_PILES = {"stack": Tile, "pool": Tile, "removed": Tile}
_POINTS = {"food": int, "shelter": int}
_HOLDINGS = {"hands": Tile, "held": str, "unclaimed": Cell, "pieces": Cell, "counters": str}


def misfits(draft: Draft) -> Iterator[str]:
    """What a step of setup has left in a draft that no game could start from."""
    for name, kind in {**_PILES, **_POINTS, **_HOLDINGS}.items():
        values, by_seat = getattr(draft, name), name not in _PILES
        if not isinstance(values, list) or (by_seat and len(values) != len(draft.seats)):
            wanted = "a list with one item for each seat" if by_seat else "a list"
            yield f"draft.{name} must stay {wanted}, and is {quote(values)}"
            return
        for item in chain(*values) if name in _HOLDINGS else values:
            if not isinstance(item, kind):
                yield f"draft.{name} holds {quote(item)}, where it needs {kind.__name__} values"
            elif isinstance(item, int) and item < 0:
                yield f"draft.{name} holds {item}, and points cannot go below 0"
