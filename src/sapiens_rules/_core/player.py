"""One seat's part of a game."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import attrgetter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from attrs import frozen

from .._model.board import Board
from .._model.cells import Cell, Cells, cells_of, require_cell
from .._model.tiles import Placement, Tile, without
from .._model.values import from_pickle
from .audiences import EVERYONE, KNOWS_A_SECRET, WATCH, Audience, hidden_tiles
from .blame import note
from .frozen import quick_evolve
from .halves import Allowance, BoardTables, CellsByHalf, Steps, TileKinds, Touches

__all__ = ["Player", "evolve_player", "make_player", "with_hand", "with_hand_audience"]

_READING_ORDER = attrgetter("_index")
_NO_CELLS = Cells()
_EDGES = [lambda board, cell: cell.around()]
_NO_KINDS = TileKinds({}, Allowance(), _EDGES, _EDGES)
_NO_TABLE = _NO_KINDS.layout(0).nowhere


@frozen(eq=False, repr=False, kw_only=True, weakref_slot=False, getstate_setstate=False)
class Player:
    """A seat's board, hand, tokens and points. It is frozen, and compares by value."""

    board: Board
    """What is printed on each cell."""
    _hand: tuple[Tile, ...]
    _hand_audience: Audience
    food: int
    """The food points, from 0."""
    shelter: int
    """The shelter points, from 0."""
    held: tuple[str, ...]
    """The tokens that the seat may use."""
    used: tuple[str, ...]
    """The tokens that are spent."""
    counters: Mapping[str, int]
    """The counters that are above 0."""
    pieces: Mapping[Cell, str]
    """The pieces on the board, in reading order."""
    # The rest are set by the methods `_with_tile`, `_with_tiles` and `_with_unclaimed`, and always agree.
    tiles: tuple[Placement, ...] = ()
    """The living tiles, oldest first."""
    abandoned: tuple[Placement, ...] = ()
    """The abandoned tiles, oldest first."""
    unclaimed: Mapping[Cell, str] = MappingProxyType({})
    """The tokens that still lie on the board, in reading order."""
    living: Cells = _NO_CELLS
    """The cells under living halves."""
    abandoned_cells: Cells = _NO_CELLS
    """The cells under abandoned halves."""
    token_cells: Cells = _NO_CELLS
    """The cells with an unclaimed token."""
    occupied: Cells = _NO_CELLS
    """The cells with a tile or a piece."""
    _connecting: CellsByHalf = _NO_TABLE
    _clashing: CellsByHalf = _NO_TABLE
    _other_tokens: CellsByHalf = _NO_TABLE
    _tables: BoardTables

    @property
    def hand(self) -> tuple[Tile, ...]:
        """The tiles that the seat may place. In a view, one that is secret is `hidden/hidden`."""
        if self._hand_audience is None or (KNOWS_A_SECRET.get() is None and WATCH.get() is None):
            return self._hand
        return hidden_tiles(self._hand, self._hand_audience)

    @property
    def empty(self) -> Cells:
        """The cells with no tile and no piece."""
        return self.board.cells - self.occupied

    def counter(self, name: str) -> int:
        """The counter of a `name`, which is 0 until the seat gets some."""
        if name not in self.counters:
            note("Counter", name)
        return self.counters.get(name, 0)

    def cells_with(self, piece: str) -> Cells:
        """The cells that hold one kind of `piece`."""
        bits = sum([cell._bit for cell, name in self.pieces.items() if name == piece])
        if not bits:
            note("Piece", piece)
        return cells_of(bits)

    def token_on(self, cell: Cell) -> str | None:
        """The scene of the unclaimed token on a `cell`, if it has one."""
        return self.unclaimed.get(require_cell(cell))

    def touching(self, cells: Cell | Cells, *, clashing: bool = False) -> Cells:
        """The cells of the board that touch a cell or any of some `cells`, by every `Touching` in force.

        With `clashing`, only by those at which halves clash.
        """
        bits = cells._bits if isinstance(cells, Cells) else require_cell(cells)._bit
        touches = self._tables.clashes if clashing else self._tables.touches
        return cells_of(touches.of(bits) & self.board.cells._bits) if bits else _NO_CELLS

    def living_around(self, cell: Cell) -> Mapping[Cell, str]:
        """The living halves that touch a `cell`, in reading order."""
        ring = self.touching(require_cell(cell))._bits
        halves = {c: half for placed in self.tiles for half, c in placed.halves if c._bit & ring}
        return MappingProxyType(_by_cell(halves))

    def _with_tile(self, placed: Placement, hand: tuple[Tile, ...]) -> Player:
        """With one more living tile, and the hand that this leaves."""
        (tile, first, second), tables = placed, self._tables
        layout, touches, clashes = tables.layout, tables.touches, tables.clashes
        matching = (
            layout.matching[tile.first] * touches[first] | layout.matching[tile.second] * touches[second]
        )
        clashing = (
            layout.clashing[tile.first] * clashes[first] | layout.clashing[tile.second] * clashes[second]
        )
        return _with_tile(
            self,
            hand=hand,
            tiles=(*self.tiles, placed),
            living=cells_of(self.living._bits | first._bit | second._bit),
            occupied=cells_of(self.occupied._bits | first._bit | second._bit),
            connecting=CellsByHalf(layout, self._connecting._bits | matching),
            clashing=CellsByHalf(layout, self._clashing._bits | clashing),
        )

    def _with_tiles(self, living: Iterable[Placement], abandoned: tuple[Placement, ...]) -> Player:
        """With these tiles on the board, in place of all that are there."""
        dead = 0
        for _, first, second in abandoned:
            dead |= first._bit | second._bit
        nowhere = self._tables.layout.nowhere
        player = evolve_player(
            self,
            tiles=(),
            abandoned=abandoned,
            living=_NO_CELLS,
            abandoned_cells=cells_of(dead),
            occupied=cells_of(dead) | Cells(self.pieces),
            connecting=nowhere,
            clashing=nowhere,
        )
        for placed in living:
            player = player._with_tile(placed, self._hand)
        return player

    def _on_board(self, board: Board, tables: BoardTables, unclaimed: dict[Cell, str]) -> Player:
        """With the same tiles on another board, or on the same one under other rules."""
        player = evolve_player(self, board=board, tables=tables)
        return player._with_unclaimed(unclaimed)._with_tiles(self.tiles, self.abandoned)

    def _with_pieces(self, pieces: Mapping[Cell, str]) -> Player:
        occupied = self.living | self.abandoned_cells | Cells(pieces)
        return evolve_player(self, pieces=MappingProxyType(_by_cell(pieces)), occupied=occupied)

    def _with_unclaimed(self, unclaimed: dict[Cell, str]) -> Player:
        """With these tokens on the board, which must be in reading order."""
        layout, cells, others = self._tables.layout, 0, 0
        for cell, scene in unclaimed.items():
            cells |= cell._bit
            others |= layout.unmatched.get(scene, 0) << cell._index
        return _with_unclaimed(
            self, MappingProxyType(unclaimed), cells_of(cells), CellsByHalf(layout, others)
        )

    def _with_token(self, scene: str, place: Cell | str, kinds: TileKinds) -> Player:
        """With a token moved to a cell, or to "held", "used" or "out"."""
        player, held, used = self, self.held, self.used
        if scene in held:
            held = without(held, scene)
        elif scene in used:
            used = without(used, scene)
        else:
            player = self._with_unclaimed({cell: s for cell, s in self.unclaimed.items() if s != scene})
        if place == "held":
            held = kinds.in_order((*held, scene))
        elif place == "used":
            used = kinds.in_order((*used, scene))
        elif isinstance(place, Cell):
            player = player._with_unclaimed(_by_cell({**player.unclaimed, place: scene}))
        return _with_tokens(player, held, used)

    def _key(self) -> tuple[object, ...]:
        return (
            *(self.board, self.hand, self.food, self.shelter, self.held, self.used),
            *(frozenset(self.tiles), frozenset(self.abandoned)),
            *(frozenset(part.items()) for part in (self.unclaimed, self.counters, self.pieces)),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Player with {self.food} food, {self.shelter} shelter and {len(self.tiles)} living tiles>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def __reduce__(self) -> tuple[Any, ...]:
        parts = {name: getattr(self, name) for name in _PICKLED}
        parts |= {name: dict(getattr(self, name)) for name in ("counters", "unclaimed", "pieces")}
        return from_pickle, ("Player", parts, self._tables.touches.steps, self._tables.clashes.steps)

    @staticmethod
    def _from_pickle(parts: dict[str, Any], touches: Steps, clashes: Steps) -> Player:
        """A pickled player is in no game, so it needs none of the tables by half."""
        player = make_player(_NO_KINDS, **parts)
        tables = BoardTables(player._tables.layout, _NO_TABLE, Touches(touches), Touches(clashes))
        return evolve_player(player, tables=tables)


_PICKLED = ("board", "hand", "food", "shelter", "tiles", "abandoned", "held", "used")

if TYPE_CHECKING:
    from attrs import evolve as evolve_player
else:
    evolve_player = quick_evolve(Player)
with_hand = quick_evolve(Player, "hand")
with_hand_audience = quick_evolve(Player, "hand_audience")
_with_tile = quick_evolve(Player, "hand", "tiles", "living", "occupied", "connecting", "clashing")
_with_tokens = quick_evolve(Player, "held", "used")
_with_unclaimed = quick_evolve(Player, "unclaimed", "token_cells", "other_tokens")


def _by_cell(things: Mapping[Cell, str]) -> dict[Cell, str]:
    return {cell: things[cell] for cell in sorted(things, key=_READING_ORDER)}


def make_player(
    kinds: TileKinds,
    board: Board,
    *,
    hand: Iterable[Tile],
    hand_audience: Audience = EVERYONE,
    food: int,
    shelter: int,
    unclaimed: Mapping[Cell, str],
    held: Iterable[str],
    counters: Mapping[str, int],
    pieces: Mapping[Cell, str],
    used: Iterable[str] = (),
    tiles: Iterable[Placement] = (),
    abandoned: Iterable[Placement] = (),
) -> Player:
    player = Player(
        board=board,
        hand=tuple(hand),
        hand_audience=hand_audience,
        food=food,
        shelter=shelter,
        held=kinds.in_order(held),
        used=kinds.in_order(used),
        counters=MappingProxyType({name: amount for name, amount in counters.items() if amount}),
        pieces=MappingProxyType(_by_cell(pieces)),
        tables=kinds.on(board),
    )
    return player._with_unclaimed(_by_cell(unclaimed))._with_tiles(tiles, tuple(abandoned))
