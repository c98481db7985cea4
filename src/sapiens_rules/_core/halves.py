"""The kinds of half and tile that a ruleset has, and the tables that make listing placements quick."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from attrs import frozen

from .._model.actions import Action, Place
from .._model.board import Board
from .._model.cells import CELLS, EVERY_CELL, STRIDE, Cell, Cells, cells_of
from .._model.errors import NotationError, unknown
from .._model.tiles import Tile

if TYPE_CHECKING:
    from .game import Game

# Actions that are made once and then reused.


K = TypeVar("K", bound=Hashable)
A = TypeVar("A", bound=Action)

MOST_KEPT_ACTIONS = 40_000


class Allowance:
    """How many more actions a ruleset's tables may keep. Common ones come first, and the rest are remade."""

    def __init__(self) -> None:
        self.left = MOST_KEPT_ACTIONS


class ActionTable(dict[K, A]):
    """Actions by a key that is cheap to hash. A lookup costs a tenth of making a frozen action."""

    def __init__(self, make: Callable[[K], A], allowance: Allowance) -> None:
        self.make = make
        self.allowance = allowance

    def __missing__(self, key: K) -> A:
        action = self.make(key)
        if self.allowance.left > 0:
            self.allowance.left -= 1
            self[key] = action
        return action


# Which cells of a board touch which, by a ruleset's `Touching` definitions.


Neighbours: TypeAlias = Callable[[Board, Cell], Cells]
Steps: TypeAlias = tuple[tuple[int, int], ...]


class Touches(dict[Cell, int]):
    """For each cell of one board, the bit set of those that touch it, worked out on first use.

    Each of its `steps` is a distance between two bits, with the cells that touch the one that far after
    them. Edges need two: one to the right, and one down. A pair is kept once, so touching is mutual.
    """

    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    def __missing__(self, cell: Cell) -> int:
        return self.setdefault(cell, self.of(cell._bit))

    def of(self, cells: int) -> int:
        """The cells that touch any of these. Some may be off the board."""
        found = 0
        for step, earlier in self.steps:
            found |= (cells & earlier) << step | cells >> step & earlier
        return found


def touches_on(board: Board, definitions: Iterable[Neighbours]) -> Touches:
    steps, end = defaultdict[int, int](int), board.height * STRIDE
    for neighbours in definitions:
        for cell in board.cells:
            for other in neighbours(board, cell):
                if other is not cell and other._index < end:  # a table by half has no room for later rows
                    steps[abs(other._index - cell._index)] |= min(cell._bit, other._bit)
    return Touches(tuple(steps.items()))


# Halves and tiles, and tables of cells by half.


# From a tile's first half to its second: right, down, left, up.
DIRECTIONS = (1, STRIDE, -1, -STRIDE)


@frozen(eq=False)
class HalfKind:
    """A kind of half as it is in force. Every scene is one, and a `Half` of a scene's name changes it."""

    name: str
    """Its name in notation."""
    index: int
    """Its place in the order of halves."""
    lies_on: tuple[str, ...]
    """The terrains that it may lie on."""
    partner_lies_on: tuple[str, ...]
    """The terrains that its tile's other half may lie on."""
    has_own_ground: bool
    """Whether its definition changes either of those."""
    matches: tuple[str, ...]
    """The halves and tokens that it matches: itself among them, unless it is neutral."""
    neutral: bool
    """Whether it neither connects nor clashes."""
    bonuses: Callable[[Game, tuple[str, ...]], tuple[str, ...]] | None
    """The bonuses that it earns from the halves that it touches, or None for its own."""
    at_cave: str
    """`"claim"`, `"lower"` or `"nothing"`."""
    opens: bool
    """Whether its tile may start a tribe."""
    clause: str
    """The clause of its definition, or empty for a scene that has none."""
    cave_clause: str
    """What it cites at a cave."""
    opening_clause: str
    """What it cites when it may not start a tribe."""


class Layout:
    """How a table of cells by half is kept, for boards of one height.

    The table is one bit set with a layer for each half, so that one operation serves all the halves.
    """

    def __init__(self, halves: Mapping[str, HalfKind], height: int) -> None:
        def layers(names: Iterable[str]) -> int:
            return sum(1 << self.shifts[name] for name in names)

        self.halves = halves
        self.shifts = {name: half.index * height * STRIDE for name, half in halves.items()}
        self.layer = EVERY_CELL & (1 << height * STRIDE) - 1
        # Cells times one of these give a table that has those cells in some layers.
        self.every = layers(halves)
        claiming = {name for name, half in halves.items() if half.at_cave == "claim"}
        self.unmatched = {name: layers(claiming - {*half.matches}) for name, half in halves.items()}
        # By half, the layers of the halves that it matches or clashes with.
        solid = {name for name, half in halves.items() if not half.neutral}
        self.matching = defaultdict(int, {name: layers(halves[name].matches) for name in solid})
        self.clashing = defaultdict(int, {name: layers(solid - {*halves[name].matches}) for name in solid})
        self.nowhere = CellsByHalf(self, 0)

    def table(self, cells: Iterable[tuple[str, int]]) -> int:
        return sum([bits << self.shifts[half] for half, bits in cells])


class CellsByHalf(Mapping[str, Cells]):
    """Cells for each kind of half, which a listing reads without making any `Cells`."""

    __slots__ = ("_bits", "_layout")

    def __init__(self, layout: Layout, bits: int) -> None:
        self._layout = layout
        self._bits = bits

    def __getitem__(self, half: str) -> Cells:
        return cells_of(self._bits >> self._layout.shifts[half] & self._layout.layer)

    def __iter__(self) -> Iterator[str]:
        return iter(self._layout.halves)

    def __len__(self) -> int:
        return len(self._layout.halves)


@frozen(eq=False)
class BoardTables:
    """What the rules make of one board, whatever lies on it."""

    layout: Layout
    off_ground: CellsByHalf  # the cells whose terrain each half may not lie on
    touches: Touches
    clashes: Touches  # only by the kinds of touch at which halves clash


class TileKind:
    """A tile's two kinds of half, and its `Place` actions by a cell's index and a direction."""

    __slots__ = ("action", "first", "has_own_ground", "is_double", "opens", "second")

    def __init__(self, tile: Tile, first: HalfKind, second: HalfKind, allowance: Allowance) -> None:
        def place(key: int) -> Place:
            index, direction = divmod(key, 4)
            return Place(tile, CELLS[index], CELLS[index + DIRECTIONS[direction]])

        self.first, self.second = first, second
        self.is_double = first is second
        self.opens = first.opens and second.opens
        self.has_own_ground = first.has_own_ground or second.has_own_ground
        self.action = ActionTable(place, allowance).__getitem__


class TileKinds(dict[Tile, TileKind]):
    """The kind of each tile and the tables of each board, made on first use."""

    def __init__(
        self,
        halves: Mapping[str, HalfKind],
        allowance: Allowance,
        touching: Sequence[Neighbours] = (),
        clashing: Sequence[Neighbours] = (),
    ) -> None:
        self.touching, self.clashing = touching, clashing
        self.on = lru_cache(maxsize=128)(self._tables_of)
        self.halves = halves
        self.allowance = allowance
        self.indices = defaultdict(int, {name: half.index for name, half in halves.items()})
        self.layout = cache(partial(Layout, halves))  # by a board's height, of which there are 26 at most

    def __missing__(self, tile: Tile) -> TileKind:
        kind = self[tile] = TileKind(tile, self.halves[tile.first], self.halves[tile.second], self.allowance)
        return kind

    def ordered(self, tile: Tile) -> Tile:
        """The tile with its halves in the order that notation uses."""
        for name in tile.halves:
            if name not in self.halves:
                raise NotationError(f"{unknown('scene or half', name, self.halves)}; is a plugin missing?")
        if self.halves[tile.first].index > self.halves[tile.second].index:
            return Tile(tile.second, tile.first, tile.marker)
        return tile

    def sort_key(self, tile: Tile) -> tuple[int, int]:
        return self.halves[tile.first].index, self.halves[tile.second].index

    def in_order(self, tokens: Iterable[str]) -> tuple[str, ...]:
        """Tokens in the order of their scenes."""
        return tuple(sorted(tokens, key=self.indices.__getitem__))

    def _tables_of(self, board: Board) -> BoardTables:
        layout, cells = self.layout(board.height), board.cells._bits
        outside = [(name, cells ^ board._ground[half.lies_on]) for name, half in self.halves.items()]
        touches = touches_on(board, self.touching)
        clashes = touches if self.clashing == self.touching else touches_on(board, self.clashing)
        return BoardTables(layout, CellsByHalf(layout, layout.table(outside)), touches, clashes)
