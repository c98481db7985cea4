"""The kinds of half and tile that a ruleset has, and tables of cells by half."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from .._model.actions import Action, Place
from .._model.cells import CELLS, STRIDE, Cell, Cells, cells_of
from .._model.errors import NotationError, unknown
from .._model.tiles import Tile
from .offers import ActionTable, Allowance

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
    bonuses: Callable[[Any, tuple[str, ...]], tuple[str, ...]] | None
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


class CellsByHalf(Mapping[str, Cells]):
    """Cells for each kind of half, which a listing reads without making any `Cells`."""

    __slots__ = ("_bits", "_halves")

    def __init__(self, halves: Mapping[str, HalfKind], bits: Sequence[int]) -> None:
        self._halves = halves
        self._bits = bits

    def __getitem__(self, half: str) -> Cells:
        return cells_of(self._bits[self._halves[half].index])

    def __iter__(self) -> Iterator[str]:
        return iter(self._halves)

    def __len__(self) -> int:
        return len(self._halves)


class TileKind:
    """A tile's two kinds of half, and its `Place` actions by a cell's index and a direction."""

    __slots__ = ("action", "first", "has_own_ground", "is_double", "opens", "second")

    def __init__(self, tile: Tile, first: HalfKind, second: HalfKind, allowance: Allowance) -> None:
        def place(key: int) -> Action:
            index, direction = divmod(key, 4)
            return Place(tile, CELLS[index], CELLS[index + DIRECTIONS[direction]])

        self.first, self.second = first, second
        self.is_double = first is second
        self.opens = first.opens and second.opens
        self.has_own_ground = first.has_own_ground or second.has_own_ground
        self.action = ActionTable(place, allowance).__getitem__


class TileKinds(dict[Tile, TileKind]):
    """The kind of each tile, made on first use."""

    def __init__(self, halves: Mapping[str, HalfKind], allowance: Allowance) -> None:
        self.halves = halves
        self.allowance = allowance
        kinds = list(halves.values())
        self.grounds = tuple(half.lies_on for half in kinds)
        self.neutral = [half.index for half in kinds if half.neutral]
        self.not_claiming = [half.index for half in kinds if half.at_cave != "claim"]
        # By a half's index, the indices of the halves that it matches, and of those that it clashes with.
        self.matching = [[b.index for b in kinds if b.name in a.matches] for a in kinds]
        self.clashing = [
            [b.index for b in kinds if not (b.name in a.matches or a.neutral or b.neutral)] for a in kinds
        ]

    def unmatched(self, tokens: Mapping[str, Cell]) -> CellsByHalf:
        """By half, the cells of those of some tokens that it does not match, or none if it claims none."""
        cells = [sum([cell._bit for cell in tokens.values()])] * len(self.halves)
        for scene, cell in tokens.items():
            for index in self.matching[self.halves[scene].index]:
                cells[index] ^= cell._bit
        for index in self.not_claiming:
            cells[index] = 0
        return CellsByHalf(self.halves, cells)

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
