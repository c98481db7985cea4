"""What a state holds, and how a plugin reads it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, Self, TypeVar

from attrs import define

from .._interface.definitions import Memory, Phase
from .._model.actions import Action
from .._model.errors import PluginError, quote, unknown
from .._model.events import Event
from .._model.plain import Plain
from .._model.tiles import PLAIN, POOL, Holder, Tile
from .player import Player
from .rules import Rules

T = TypeVar("T")
_new = object.__new__

# Where a turn stands. Waiting decisions and bonuses come first, and then the turn goes on from here.
START, PLACE, TOKEN, REFILL, DISCARD = "start", "place", "token", "refill", "discard"
END, DEAL, NEXT, SCORE, OVER = "end", "deal", "next", "score", "over"
STEPS = (START, PLACE, TOKEN, REFILL, DISCARD, END, DEAL, NEXT, SCORE, OVER)
_PHASES = {phase.value: phase for phase in Phase} | {START: Phase.PLACE}


class Question(NamedTuple):
    """A decision that waits: its name, the seat that must answer, and what the asker passed along."""

    decision: str
    seat: int
    payload: Plain


@define(eq=False, repr=False, weakref_slot=False, match_args=False, getstate_setstate=False)
class Table:
    _rules: Rules
    _players: tuple[Player, ...]
    _pool: tuple[Tile, ...]
    _deck: tuple[Tile, ...]  # with `_dealt`, the stack: states share one tuple while it is only dealt from
    _removed: tuple[Tile, ...]
    _die: tuple[int, int]  # a seed, and the number of rolls so far
    _kept: dict[tuple[str, int | None], Plain]  # by memory and seat; never a default value
    _discards: tuple[Any, ...] = ()  # the earlier ones and the last, nested, so that states share them
    _dealt: int = 0
    _round: int = 1
    _turn: int = 0
    _seat: int = 0
    _step: str = START
    _token_used: bool = False
    _passed: bool = False
    _waiting: tuple[str, ...] = ()
    _questions: tuple[Question, ...] = ()
    # The rest are no part of the value.
    _cause: str = ""
    _log: tuple[Event, ...] | None = None
    _legal: tuple[Action, ...] | None = None

    def _copy(self) -> Self:
        copy = _new(type(self))  # a third quicker than through __init__
        copy._rules = self._rules
        copy._players = self._players
        copy._pool = self._pool
        copy._deck = self._deck
        copy._dealt = self._dealt
        copy._removed = self._removed
        copy._discards = self._discards
        copy._die = self._die
        copy._kept = self._kept
        copy._round = self._round
        copy._turn = self._turn
        copy._seat = self._seat
        copy._step = self._step
        copy._token_used = self._token_used
        copy._passed = self._passed
        copy._waiting = self._waiting
        copy._questions = self._questions
        copy._cause = self._cause
        copy._log = self._log
        copy._legal = None
        return copy

    @property
    def _stack(self) -> tuple[Tile, ...]:
        return self._deck[self._dealt :]

    @_stack.setter
    def _stack(self, tiles: tuple[Tile, ...]) -> None:
        self._deck, self._dealt = tiles, 0

    @property
    def _discarded(self) -> tuple[Tile, ...]:
        earlier, tiles = self._discards, []
        while earlier:
            earlier, tile = earlier
            tiles.append(tile)
        return tuple(reversed(tiles))

    @_discarded.setter
    def _discarded(self, tiles: tuple[Tile, ...]) -> None:
        self._discards = ()
        for tile in tiles:
            self._discards = self._discards, tile

    def _key(self) -> tuple[Any, ...]:
        return (
            *(self._rules.key, self._players, self._pool, self._stack, self._removed, self._discarded),
            *(self._die, frozenset(self._kept.items()), self._round, self._turn, self._step),
            *(self._token_used, self._passed, self._waiting, self._questions),
        )

    @property
    def seat(self) -> int:
        """The seat that is acting: the one whose turn it is, or the one that answers a decision."""
        return self._seat

    @property
    def me(self) -> Player:
        """The acting seat's player."""
        return self._players[self._seat]

    @property
    def opponents(self) -> list[int]:
        """The seats other than the acting one."""
        seats = list(range(len(self._players)))
        del seats[self._seat]
        return seats

    @property
    def turn(self) -> int:
        """The seat whose turn it is."""
        return self._turn

    @property
    def round(self) -> int:
        """The round, from 1. Each seat has one turn in a round."""
        return self._round

    @property
    def players(self) -> tuple[Player, ...]:
        return self._players

    @property
    def pool(self) -> tuple[Tile, ...]:
        return self._pool

    @property
    def stack(self) -> tuple[Tile, ...]:
        """Top first. Its order is secret (S4), so what is legal must not depend on it."""
        return self._stack

    @property
    def discarded(self) -> tuple[Tile, ...]:
        """The tiles that have left the game in the open."""
        return self._discarded

    @property
    def phase(self) -> Phase:
        if self._questions:
            return Phase.DECISION
        return Phase.BONUS if self._waiting else _PHASES.get(self._step, Phase.DISCARD)

    @property
    def waiting(self) -> tuple[str, ...]:
        """The scenes of the bonuses that wait."""
        return self._waiting

    @property
    def has_placed(self) -> bool:
        """Whether this turn's placement, or the pass that stands for it, is made."""
        return self._step != PLACE and self._step != START

    @property
    def token_used(self) -> bool:
        """Whether a token was used this turn."""
        return self._token_used

    @property
    def is_over(self) -> bool:
        return self._step == OVER

    @property
    def options(self) -> Mapping[str, Any]:
        """The value of every option of the ruleset."""
        return self._rules.options

    @property
    def hand_size(self) -> int:
        return self._rules.hand_size

    @property
    def pool_size(self) -> int:
        return self._rules.pool_size

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score as things stand."""
        parts = self._rules.scores
        return tuple([sum([part(self, seat) for part in parts]) for seat in range(len(self._players))])

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won, or none until the game is over."""
        if self._step != OVER:
            return ()
        breaks = self._rules.tie_breaks
        ranks = [(score, *(value(self, seat) for value in breaks)) for seat, score in enumerate(self.scores)]
        return tuple(seat for seat, rank in enumerate(ranks) if rank == max(ranks))

    def tiles(self, holder: Holder) -> tuple[Tile, ...]:
        """The tiles in the pool, or in a seat's hand."""
        return self._pool if holder == POOL else self._players[self._whose(holder)]._hand

    def markers_left(self, kind: str = PLAIN, *, seat: int | None = None) -> int:
        """How many markers of a kind the seat has that are not on a tile."""
        marker = self._whose(seat), kind
        left = self._known("MarkerKind", kind, self._rules.markers)
        for tiles in (self._pool, *[player._hand for player in self._players]):
            for tile in tiles:
                if tile.marker == marker:
                    left -= 1
        return left

    def recall(self, memory: Memory[T], *, seat: int | None = None) -> T:
        """The value kept in a memory, or its default."""
        key, default = self._slot(memory, seat)
        value: Any = self._kept.get(key, default)
        return value  # type: ignore[no-any-return]

    def _slot(self, memory: Memory[Any], seat: int | None) -> tuple[tuple[str, int | None], Plain]:
        known = self._rules.memories.get(getattr(memory, "name", ""))
        if known is None:
            name = getattr(memory, "name", memory)
            raise PluginError(f"{quote(name)} is not a Memory of this ruleset; return it from sapiens_state")
        if known.per_seat:
            return (known.name, self._whose(seat)), known.default
        if seat is not None:
            raise PluginError(f'the Memory "{known.name}" is one for the table; define it with per_seat=True')
        return (known.name, None), known.default

    def _whose(self, seat: object) -> int:
        if seat is None:
            return self._seat
        if isinstance(seat, int) and 0 <= seat < len(self._players):
            return int(seat)
        raise PluginError(f"{quote(seat)} is not a seat; this game has seats 0 to {len(self._players) - 1}")

    @staticmethod
    def _known(kind: str, name: str, table: Mapping[str, T]) -> T:
        try:
            return table[name]
        except KeyError:
            raise PluginError(f"{unknown(kind, name, table)}; a hook must return it first") from None
