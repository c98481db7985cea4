"""The vocabulary of effects. Each verb returns a new game, and tells the events of what it did."""

from __future__ import annotations

from typing import Any, TypeVar

from .._interface.definitions import Memory
from .._model import events
from .._model.actions import Place
from .._model.cells import Cell
from .._model.errors import PluginError, listed, quote
from .._model.plain import Plain, require_plain
from .._model.tiles import OUT, PLAIN, POOL, STACK, Holder, Marker, Pile, Placement, Tile, without
from . import placements, placing
from .faults import placement_fault
from .player import Player
from .table import Question, Table

T = TypeVar("T")
_MASK = 2**64 - 1


class Game(Table):
    """A game as a plugin's functions see it. It never changes: each verb returns the game that follows.

    Where a verb takes `seat=`, the default is the acting seat.
    """

    __slots__ = ()

    def gain(self, *, food: int = 0, shelter: int = 0, seat: int | None = None) -> Game:
        """Add to a seat's points. Neither total goes below 0."""
        if type(food) is not int or type(shelter) is not int:
            raise PluginError(
                f"points are whole numbers, not {quote(shelter if type(food) is int else food)}"
            )
        game = self._copy()
        seat = self._seat if seat is None else self._whose(seat)
        player = game._edit(seat)
        if food < -player._food:
            food = -player._food
        if shelter < -player._shelter:
            shelter = -player._shelter
        player._food += food
        player._shelter += shelter
        return game._tell(events.Gained, seat, food, shelter, self._cause) if food or shelter else game

    def lose(self, *, food: int = 0, shelter: int = 0, seat: int | None = None) -> Game:
        """Take from a seat's points, as far as they go."""
        return self.gain(food=-food, shelter=-shelter, seat=seat)

    def count(self, counter: str, amount: int, *, seat: int | None = None) -> Game:
        """Add to a seat's counter, or with a negative amount take from it, as far as it goes."""
        self._known("Counter", counter, self._rules.counters)
        if type(amount) is not int:
            raise PluginError(f"a counter holds whole numbers, not {quote(amount)}")
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        before = player._counters.get(counter, 0)
        after = max(before + amount, 0)
        player._counters = _with(player._counters, counter, after, 0)
        return (
            game._tell(events.Counted, seat, counter, after - before, self._cause)
            if after != before
            else game
        )

    def put(self, piece: str, seat: int, cell: Cell) -> Game:
        """Put a piece on an empty cell of a seat's board."""
        self._known("Piece", piece, self._rules.pieces)
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if cell not in player.empty - player._board.rock - player._board.waterfalls:
            raise PluginError(
                f"cannot put a {piece} on p{seat}'s {cell}: it is no empty plains, forest or cave"
            )
        player._pieces = {**player._pieces, piece: player._pieces.get(piece, 0) | cell._bit}
        player._free &= ~cell._bit
        return game._tell(events.PiecePut, self._seat, piece, seat, cell, self._cause)

    def remove(self, piece: str, seat: int, cell: Cell) -> Game:
        """Take a piece off a seat's board."""
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if cell not in player.cells_with(piece):
            raise PluginError(f"cannot remove a {piece} from p{seat}'s {cell}: there is none")
        player._pieces = _with(player._pieces, piece, player._pieces[piece] ^ cell._bit, 0)
        player._refresh()
        return game._tell(events.PieceRemoved, self._seat, piece, seat, cell, self._cause)

    def move(self, tile: Tile, source: Pile, target: Pile) -> Game:
        """Move a tile between the pool, the hands and the discards, or from one to the bottom of the stack.

        A marker stays on the tile while it is in the pool or a hand, and otherwise returns to its owner.
        """
        game = self._copy()
        rest = without(self._holding(source, tile), tile)
        if source == OUT:
            game._discarded = rest
        else:
            game._set_tiles(source, rest)  # type: ignore[arg-type]  # `_holding` has refused the stack
        return game._receive(tile, source, target)

    def deal(self, count: int = 1, target: Pile = POOL) -> Game:
        """Deal tiles from the top of the stack, as far as it goes."""
        if target == STACK:
            raise PluginError("cannot deal to the stack; deal to the pool, a seat, or out")
        game = self
        for _ in range(count):
            if stack := game._stack:
                game = game._copy()
                game._dealt += 1
                game = game._receive(stack[0], STACK, target)
        return game

    def mark(self, tile: Tile, holder: Holder, kind: str = PLAIN) -> Game:
        """Put one of the acting seat's markers on an unmarked tile in the pool or a hand."""
        tiles = self._holding(holder, tile)
        if tile.marker or self.markers_left(kind) < 1:
            raise PluginError(
                f"cannot mark {tile}: " + ("it has a marker" if tile.marker else "none is left")
            )
        marked, game = Tile(tile.first, tile.second, Marker(self._seat, kind)), self._copy()
        game._set_tiles(holder, _swapped(tiles, tile, marked))
        return game._tell(events.Marked, self._seat, marked, holder, self._cause)

    def unmark(self, tile: Tile, holder: Holder) -> Game:
        """Return the marker on a tile in the pool or a hand to its owner."""
        tiles, game = self._holding(holder, tile), self._copy()
        if not tile.marker:
            raise PluginError(f"cannot unmark {tile}: it has no marker")
        game._set_tiles(holder, _swapped(tiles, tile, tile.unmarked))
        return game._tell(events.Unmarked, self._seat, tile, holder, self._cause)

    def win_token(self, scene: str, *, seat: int | None = None) -> Game:
        """Make an unclaimed or used token held."""
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        if scene in player._unclaimed:
            placing.lift_token(player, scene)
        elif scene in player._used:
            player._used = tuple(used for used in player._used if used != scene)
        else:
            raise PluginError(f"cannot win the token {quote(scene)}: p{seat} has none unclaimed or used")
        player._held = self._rules.in_scene_order((*player._held, scene))
        return game._tell(events.TokenWon, seat, scene, self._cause)

    def lose_token(self, scene: str, *, seat: int | None = None) -> Game:
        """Make a held token used, with no effect. It does not count as the turn's token."""
        game, seat = self._copy(), self._whose(seat)
        if scene not in game._players[seat]._held:
            raise PluginError(f"cannot lose the token {quote(scene)}: p{seat} does not hold it")
        placing.spend_token(game, seat, scene)
        return game._tell(events.TokenLost, seat, scene, self._cause)

    def abandon(self, *, seat: int | None = None) -> Game:
        """A2: make a seat's living tiles abandoned, if it has any."""
        seat = self._whose(seat)
        return placing.abandon(self._copy(), seat, self._cause) if self._players[seat]._living else self

    def award(self, scene: str) -> Game:
        """K2: give the acting seat a scene's bonus, at once if it has no choices, and otherwise to wait."""
        bonus = self._known("Bonus", scene, self._rules.bonuses)
        game = self._copy()
        if bonus.choices is None:
            return bonus.run(game._tell(events.BonusUsed, self._seat, scene, bonus.clause))
        return game._earn(scene, self._cause)

    def placements(self) -> list[Placement]:
        """P1 to P7: every way for the acting seat to extend its tribe."""
        found: list[Any] = placements.extensions(self)
        return [Placement(action.tile, action.first, action.second) for action in found]

    def why_not_place(self, tile: Tile, first: Cell, second: Cell) -> str | None:
        """Why this is not among `placements()`, or None if it is."""
        fault = placement_fault(self, Place(tile, first, second), placements.EXTEND)
        return fault and fault.reason

    def place(
        self, tile: Tile, first: Cell, second: Cell, *, food: bool = True, bonuses: bool = True
    ) -> Game:
        """Make one of `placements()`. It does not count as the turn's placement."""
        if reason := self.why_not_place(tile, first, second):
            raise PluginError(f"cannot place {tile} on {first} and {second}: {reason}")
        return placing.place(self._copy(), tile, first, second, self._cause, food, bonuses)

    def keep(self, memory: Memory[T], value: T, *, seat: int | None = None) -> Game:
        """Keep a value in a memory. It has the type of the memory's default, unless that is None."""
        key, default = self._slot(memory, seat)
        require_plain(value, f'the value for the Memory "{memory.name}"')
        if not suits(value, default):
            raise PluginError(
                f'the Memory "{memory.name}" holds {type(default).__name__}, not {quote(value)}'
            )
        game = self._copy()
        game._kept = _with(self._kept, key, value, default)
        return game._tell(events.Kept, self._whose(seat), memory.name, value, self._cause)

    def roll(self, sides: int = 6) -> tuple[Game, int]:
        """Roll a die: the game that follows, and a number from 1 to `sides`."""
        if type(sides) is not int or sides < 1:
            raise PluginError(f"a die has a whole number of sides from 1, not {quote(sides)}")
        game = self._copy()
        seed, rolls = self._die
        game._die = seed, rolls + 1
        # SplitMix64, which gives its n-th number straight from the seed and n.
        bits = (seed + (rolls + 1) * 0x9E3779B97F4A7C15) & _MASK
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
        value = ((bits ^ bits >> 31) * sides >> 64) + 1
        return game._tell(events.Rolled, self._seat, sides, value, self._cause), value

    def ask(self, decision: str, payload: Plain = None, *, seat: int | None = None) -> Game:
        """Have a seat answer a `Decision` before the turn goes on. With no legal answer it is passed over."""
        self._known("Decision", decision, self._rules.decisions)
        require_plain(payload, f'the payload for the Decision "{decision}"')
        game, seat = self._copy(), self._whose(seat)
        game._questions += (Question(decision, seat, payload),)
        return game._tell(events.Asked, seat, decision, self._cause)

    # The methods below change the game that they are called on, which must be the caller's own copy.

    def _edit(self, seat: int) -> Player:
        players = list(self._players)
        player = players[seat] = players[seat]._copy()
        self._players = tuple(players)
        return player

    def _tell(self, kind: type[Any], *fields: object) -> Game:
        """Log an event and run its reactions. If nobody listens, it is never made."""
        if self._log is None and kind not in self._rules.reactions:
            return self
        game, event = self, kind(*fields)
        if game._log is not None:
            game._log += (event,)
        for reaction in game._rules.reactions.get(kind, ()):  # as `_note` and `_react`, without the calls
            game = reaction(game, event)
        return game

    def _note(self, event: events.Event) -> events.Event:
        if self._log is not None:
            self._log += (event,)
        return event

    def _react(self, event: events.Event) -> Game:
        game = self
        for reaction in self._rules.reactions.get(type(event), ()):
            game = reaction(game, event)
        return game

    def _earn(self, scene: str, cause: str) -> Game:
        if self._seat != self._turn:
            raise PluginError(f"the {scene} bonus cannot wait for p{self._seat} in the turn of p{self._turn}")
        self._waiting += (scene,)
        return self._tell(events.BonusEarned, self._seat, scene, cause)

    def _holding(self, holder: Pile, tile: Tile) -> tuple[Tile, ...]:
        if holder == STACK:
            raise PluginError("the stack is hidden, so no tile can be picked out of it; use deal")
        tiles = self._discarded if holder == OUT else self.tiles(holder)
        if tile not in tiles:
            if type(tile) is not Tile:
                raise PluginError(f"expected a Tile, not {quote(tile)}; make one with Tile.parse")
            raise PluginError(f"{tile} is not in {events.pile_name(holder)}; there are: {listed(tiles)}")
        return tiles

    def _set_tiles(self, holder: Holder, tiles: tuple[Tile, ...]) -> None:
        if holder == POOL:
            self._pool = tiles
        else:
            self._edit(holder)._hand = tiles

    def _receive(self, tile: Tile, source: Pile, target: Pile) -> Game:
        if target == STACK:
            self._stack += (tile.unmarked,)
        elif target == OUT:
            self._discards = self._discards, tile.unmarked
        else:
            self._set_tiles(target, (*self.tiles(target), tile))
        return self._tell(events.TileMoved, self._seat, tile, source, target, self._cause)


def suits(value: object, default: object) -> bool:
    """Whether a memory with this default may hold this value."""
    return default is None or isinstance(value, type(default))


def _swapped(tiles: tuple[Tile, ...], old: Tile, new: Tile) -> tuple[Tile, ...]:
    at = tiles.index(old)
    return (*tiles[:at], new, *tiles[at + 1 :])


def _with(table: dict[Any, Any], key: object, value: object, default: object) -> dict[Any, Any]:
    """A changed copy that leaves out defaults, so that equal states hold equal tables."""
    table = {**table, key: value}
    if value == default:
        del table[key]
    return table
