"""One seat's part of a state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import or_
from types import MappingProxyType
from typing import Any

from attrs import define, fields

from .._model.board import Board
from .._model.cells import STRIDE, Cell, Cells, around, cells_of, each_cell, require_cell
from .._model.tiles import Placement, Tile
from .halves import CellsByHalf, Layout, TileKinds
from .watching import note

_new = object.__new__
_NO_CELLS = Cells()
_NO_TABLE = Layout({}, 0).nowhere


@define(eq=False, repr=False, weakref_slot=False, match_args=False, getstate_setstate=False)
class Player:
    """A seat's board, hand, tokens and points. It is read-only, and compares by value."""

    _board: Board
    _hand: tuple[Tile, ...]
    _food: int
    _shelter: int
    _tiles: tuple[Placement, ...]
    _abandoned: tuple[Placement, ...]
    _unclaimed: dict[str, Cell]
    _held: tuple[str, ...]
    _used: tuple[str, ...]
    _counters: dict[str, int]
    _pieces: dict[str, int]
    # The rest follow from the above. The integers are bit sets (see cells.py).
    _living: int = 0
    _abandoned_cells: Cells = _NO_CELLS
    _connecting: CellsByHalf = _NO_TABLE
    _off_ground: CellsByHalf = _NO_TABLE
    _other_tokens: CellsByHalf = _NO_TABLE

    @property
    def board(self) -> Board:
        """What is printed on each cell."""
        return self._board

    @property
    def hand(self) -> tuple[Tile, ...]:
        """The tiles that the seat may place. In a view, one that is secret is `hidden/hidden`."""
        return self._hand

    @property
    def food(self) -> int:
        """The food points, from 0."""
        return self._food

    @property
    def shelter(self) -> int:
        """The shelter points, from 0."""
        return self._shelter

    @property
    def tiles(self) -> tuple[Placement, ...]:
        """The living tiles, oldest first."""
        return self._tiles

    @property
    def abandoned(self) -> tuple[Placement, ...]:
        """The abandoned tiles, oldest first."""
        return self._abandoned

    @property
    def unclaimed(self) -> Mapping[Cell, str]:
        """The tokens that still lie on the board, in reading order."""
        return MappingProxyType(dict(sorted((cell, scene) for scene, cell in self._unclaimed.items())))

    @property
    def held(self) -> tuple[str, ...]:
        """The tokens that the seat may use."""
        return self._held

    @property
    def used(self) -> tuple[str, ...]:
        """The tokens that are spent."""
        return self._used

    @property
    def counters(self) -> Mapping[str, int]:
        """The counters that are above 0."""
        return MappingProxyType(self._counters)

    @property
    def pieces(self) -> Mapping[Cell, str]:
        """The pieces on the board, in reading order."""
        return MappingProxyType(
            dict(sorted((c, n) for n, bits in self._pieces.items() for c in each_cell(bits)))
        )

    @property
    def living(self) -> Cells:
        """The cells under living halves."""
        return cells_of(self._living)

    @property
    def abandoned_cells(self) -> Cells:
        """The cells under abandoned halves."""
        return self._abandoned_cells

    @property
    def token_cells(self) -> Cells:
        """The cells with an unclaimed token."""
        return cells_of(sum([cell._bit for cell in self._unclaimed.values()]))

    @property
    def occupied(self) -> Cells:
        """The cells with a tile or a piece."""
        return cells_of(reduce(or_, self._pieces.values(), self._living | self._abandoned_cells._bits))

    @property
    def empty(self) -> Cells:
        """The cells with no tile and no piece."""
        return self._board.cells - self.occupied

    def counter(self, name: str) -> int:
        """The counter of a `name`, which is 0 until the seat gets some."""
        if name not in self._counters:
            note("Counter", name)
        return self._counters.get(name, 0)

    def cells_with(self, piece: str) -> Cells:
        """The cells that hold one kind of `piece`."""
        if piece in self._pieces:
            return cells_of(self._pieces[piece])
        note("Piece", piece)
        return _NO_CELLS

    def token_on(self, cell: Cell) -> str | None:
        """The scene of the unclaimed token on a `cell`, if it has one."""
        for scene, place in self._unclaimed.items():
            if place is cell:
                return scene
        require_cell(cell)
        return None

    def living_around(self, cell: Cell) -> Mapping[Cell, str]:
        """The living halves that touch a `cell`, in reading order."""
        ring = around(require_cell(cell)._bit)
        found = [(c, half) for placed in self._tiles for half, c in placed.halves if c._bit & ring]
        return MappingProxyType(dict(sorted(found)))

    # These change the player that they are called on, which must be the caller's own copy.

    def _clashing(self) -> CellsByHalf:
        """It is read once a turn, so keeping it would cost a state more memory than it saves time."""
        layout, bits = self._connecting._layout, 0
        rings = layout.clashing
        for tile, first, second in self._tiles:
            bits |= rings[tile.first] << first._index | rings[tile.second] << second._index
        return CellsByHalf(layout, bits >> STRIDE)

    def _lay(self, placed: Placement) -> None:
        """Add a living tile."""
        (tile, first, second), layout = placed, self._connecting._layout
        self._tiles += (placed,)
        self._living |= first._bit | second._bit
        rings = layout.matching[tile.first] << first._index | layout.matching[tile.second] << second._index
        self._connecting = CellsByHalf(layout, self._connecting._bits | rings >> STRIDE)

    def _set_tiles(self, living: Iterable[Placement], abandoned: tuple[Placement, ...]) -> None:
        """Put all the tiles on the board anew."""
        self._abandoned, self._tiles, self._living = abandoned, (), 0
        self._abandoned_cells = cells_of(reduce(or_, [a._bit | b._bit for _, a, b in abandoned], 0))
        self._connecting = self._off_ground._layout.nowhere
        for placed in living:
            self._lay(placed)

    def _set_unclaimed(self, unclaimed: dict[str, Cell]) -> None:
        layout, others = self._off_ground._layout, 0
        for scene, cell in unclaimed.items():
            others |= layout.unmatched.get(scene, 0) << cell._index
        self._unclaimed, self._other_tokens = unclaimed, CellsByHalf(layout, others)

    def _set_board(self, kinds: TileKinds, board: Board) -> None:
        """The tiles and the tokens must be set after it."""
        layout, cells = kinds.layout(board.height), board.cells._bits
        outside = [(name, cells ^ board._ground[half.lies_on]) for name, half in kinds.halves.items()]
        self._board, self._off_ground = board, CellsByHalf(layout, layout.table(outside))

    def _copy(self) -> Player:
        """Written out for speed, as a game's is."""
        copy = _new(Player)
        copy._board, copy._hand, copy._food = self._board, self._hand, self._food
        copy._shelter, copy._tiles, copy._abandoned = self._shelter, self._tiles, self._abandoned
        copy._unclaimed, copy._held, copy._used = self._unclaimed, self._held, self._used
        copy._counters, copy._pieces, copy._living = self._counters, self._pieces, self._living
        copy._abandoned_cells, copy._connecting = self._abandoned_cells, self._connecting
        copy._off_ground, copy._other_tokens = self._off_ground, self._other_tokens
        return copy

    def _key(self) -> tuple[Any, ...]:
        return (
            *(self._board, self._hand, self._food, self._shelter, self._held, self._used),
            *(frozenset(self._tiles), frozenset(self._abandoned)),
            *(frozenset(part.items()) for part in (self._unclaimed, self._counters, self._pieces)),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Player with {self._food} food, {self._shelter} shelter and {len(self._tiles)} living tiles>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {f.name: getattr(self, f.name) for f in fields(Player) if f.default is not _NO_TABLE}

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A pickle of 0.1.0 has other bit sets, so the one that a lone player's readers lack is made anew."""
        for field in fields(Player):
            setattr(self, field.name, state[1].get(field.name, field.default))
        self._abandoned_cells = Cells([cell for placed in self._abandoned for cell in placed[1:]])
