"""One seat's part of a state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import attrgetter
from types import MappingProxyType
from typing import Any

from attrs import define, fields

from .._model.board import Board
from .._model.cells import Cell, Cells, around, cells_of, each_cell, require_cell
from .._model.tiles import Placement, Tile
from .halves import CellsByHalf, TileKinds
from .watching import note

_NO_CELLS = Cells()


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
    _token_cells: Cells = _NO_CELLS
    _other_tokens: CellsByHalf | None = None  # made when it is first read
    _touched: int = 0  # next to a living half that is not neutral
    _matching: tuple[int, ...] = ()  # by half: next to a living half that it matches
    _torn: tuple[int, ...] = ()  # by half: those of `_matching` that are also next to one that it does not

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
        return self._token_cells

    @property
    def occupied(self) -> Cells:
        """The cells with a tile or a piece."""
        return cells_of(self._living | self._abandoned_cells._bits | sum(self._pieces.values()))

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

    # These three change the player that they are called on, which must be the caller's own copy.

    def _lay(self, kinds: TileKinds, placed: Placement) -> None:
        """Add a living tile."""
        kind = kinds[placed.tile]
        self._tiles += (placed,)
        self._living |= placed.first._bit | placed.second._bit
        matching, torn = list(self._matching), self._torn
        for half, cell in (kind.first, placed.first), (kind.second, placed.second):
            if half.neutral:
                continue
            ring = around(cell._bit) & ~self._living
            if shared := ring & self._touched:
                changed = list(torn)
                for index in kinds.matching[half.index]:
                    changed[index] |= shared & ~matching[index]
                for index in kinds.clashing[half.index]:
                    if both := shared & matching[index]:
                        changed[index] |= both
                torn = tuple(changed)
            for index in kinds.matching[half.index]:
                matching[index] |= ring
            self._touched |= ring
        self._matching, self._torn = tuple(matching), torn

    def _set_tiles(
        self, kinds: TileKinds, living: Iterable[Placement], abandoned: tuple[Placement, ...]
    ) -> None:
        """Put all the tiles on the board anew."""
        self._abandoned = abandoned
        self._abandoned_cells = Cells([cell for placed in abandoned for cell in placed[1:]])
        self._tiles, self._living, self._touched = (), 0, 0
        self._matching = self._torn = (0,) * len(kinds.halves)
        for placed in living:
            self._lay(kinds, placed)

    def _set_unclaimed(self, unclaimed: dict[str, Cell]) -> None:
        self._unclaimed, self._other_tokens = unclaimed, None
        self._token_cells = cells_of(sum([cell._bit for cell in unclaimed.values()]))

    def _copy(self) -> Player:
        return Player(*_each_field(self))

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

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, {f.name: getattr(self, f.name) for f in fields(Player) if f.name != "_other_tokens"}

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        """A pickle of 0.1.0 has other bit sets, so those that a lone player's readers need are made anew."""
        for field in fields(Player):
            setattr(self, field.name, state[1].get(field.name, field.default))
        self._abandoned_cells = Cells([cell for placed in self._abandoned for cell in placed[1:]])
        self._set_unclaimed(self._unclaimed)


_each_field = attrgetter(*(field.name for field in fields(Player)))
