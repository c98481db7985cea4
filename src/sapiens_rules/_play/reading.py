"""What a game holds, and how a plugin reads it. counting.py, handling.py and game.py add the verbs."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, Self, TypeVar

from attrs import define

from .._model.actions import Action
from .._model.cells import Cells
from .._model.errors import PluginError, quote, unknown
from .._model.events import Event
from .._model.plain import Plain
from .._model.tiles import PLAIN, POOL, Holder, Tile
from .._model.words import Phase
from .halves import HalfKind
from .player import Player
from .rules import Memo, Rules, Step, Way

T = TypeVar("T")
_new = object.__new__


class Question(NamedTuple):
    """A decision that waits."""

    decision: str
    """The name of its `Decision`."""
    seat: int
    """The seat that must answer."""
    payload: Plain
    """What the asker passed along."""


@define(eq=False, repr=False, weakref_slot=False, match_args=False, getstate_setstate=False)
class Reading:
    _rules: Rules
    _players: tuple[Player, ...]
    _pool: tuple[Tile, ...]
    _deck: tuple[Tile, ...]  # with `_dealt`, the stack: states share one tuple while it is only dealt from
    _dealt: int
    _removed: tuple[Tile, ...]
    _discards: tuple[Any, ...]  # the earlier ones and the last, nested, so that states share them
    _die: tuple[int, int]  # a seed, and the number of rolls so far
    _kept: dict[tuple[str, int | None], Plain]  # by memory and seat; never a default value
    _round: int
    _turn: int
    _upcoming: tuple[int, ...]
    _skips: tuple[int, ...]
    _step: Step  # waiting decisions and bonuses come first, and then the turn goes on from here
    _token_used: bool
    _passed: bool
    _waiting: tuple[str, ...]
    _questions: tuple[Question, ...]
    # The rest are no part of the value.
    _seat: int
    _cause: str = ""
    _log: tuple[Event, ...] | None = None
    _defers: bool = False
    # What the last listing found, which no copy inherits.
    _legal: tuple[Action, ...] | None = None
    _way: Way | bool | None = None

    def _copy(self) -> Self:
        """Copies are a tenth of the cost of play, and any general way to make one takes twice as long."""
        copy = _new(type(self))
        copy._rules, copy._players, copy._pool = self._rules, self._players, self._pool
        copy._deck, copy._dealt, copy._removed = self._deck, self._dealt, self._removed
        copy._discards, copy._die, copy._kept = self._discards, self._die, self._kept
        copy._round, copy._turn, copy._upcoming = self._round, self._turn, self._upcoming
        copy._skips, copy._step, copy._token_used = self._skips, self._step, self._token_used
        copy._passed, copy._waiting, copy._questions = self._passed, self._waiting, self._questions
        copy._seat, copy._cause, copy._log = self._seat, self._cause, self._log
        copy._defers = self._defers
        copy._legal = copy._way = None
        return copy

    def _key(self) -> tuple[Any, ...]:
        return (
            *(self._rules.key, self._players, self._pool, self.stack, self._removed, self.discarded),
            *(self._die, frozenset(self._kept.items()), self._round, self._turn, self._upcoming, self._skips),
            *(self._step.name, self._token_used, self._passed, self._waiting, self._questions),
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
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats that play together. Unless the setting `teams` says otherwise, each is alone."""
        return self._rules.teams[len(self._players)]

    @property
    def turn(self) -> int:
        """The seat whose turn it is."""
        return self._turn

    @property
    def upcoming(self) -> tuple[int, ...]:
        """The seats that are still to play in this round, in order."""
        return self._upcoming

    @property
    def skips(self) -> tuple[int, ...]:
        """A seat for each turn that is to be missed."""
        return self._skips

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._round

    @property
    def players(self) -> tuple[Player, ...]:
        """Each seat's board, hand, tokens and points."""
        return self._players

    @property
    def pool(self) -> tuple[Tile, ...]:
        """The tiles that lie face up for everyone."""
        return self._pool

    @property
    def stack(self) -> tuple[Tile, ...]:
        """Top first. Its order is secret, so what is legal must not depend on it."""
        return self._deck[self._dealt :]

    @property
    def removed(self) -> tuple[Tile, ...]:
        """The tiles that were put away unseen. What is legal must not depend on which they are."""
        return self._removed

    @property
    def discarded(self) -> tuple[Tile, ...]:
        """The tiles that have left the game in the open."""
        earlier, tiles = self._discards, []
        while earlier:
            earlier, tile = earlier
            tiles.append(tile)
        return tuple(reversed(tiles))

    @property
    def phase(self) -> Phase:
        """The kind of decision that the game waits for."""
        if self._questions:
            return Phase.DECISION
        return Phase.BONUS if self._waiting else self._step.phase

    @property
    def step(self) -> str:
        """The name of the `TurnStep` that the turn goes on from, once nothing waits."""
        return self._step.name

    @property
    def waiting(self) -> tuple[str, ...]:
        """The scenes of the bonuses that wait."""
        return self._waiting

    @property
    def questions(self) -> tuple[Question, ...]:
        """The decisions that wait, the next one first."""
        return self._questions

    @property
    def has_placed(self) -> bool:
        """Whether this turn's placement, or the pass that stands for it, is made."""
        return self._step.is_after_placing

    @property
    def passed(self) -> bool:
        """Whether the seat passed this turn, and so placed nothing."""
        return self._passed

    @property
    def token_used(self) -> bool:
        """Whether a token was used this turn."""
        return self._token_used

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._step.following is None

    @property
    def options(self) -> Mapping[str, Any]:
        """The value of every option of the ruleset."""
        return self._rules.options

    @property
    def scenes(self) -> tuple[str, ...]:
        """The name of every scene."""
        return self._rules.scenes

    @property
    def halves(self) -> Mapping[str, HalfKind]:
        """Each kind of half by its name, with the fields of its `Half` as they are in force."""
        return self._rules.halves

    @property
    def bonuses(self) -> Collection[str]:
        """The scenes that have a bonus."""
        return self._rules.bonuses.keys()

    @property
    def hand_size(self) -> int:
        """The number of tiles that the acting seat refills to."""
        return self._rules.hand_sizes[len(self._players)][self._seat]

    @property
    def pool_size(self) -> int:
        """The number of tiles that the pool is dealt back up to."""
        return self._rules.pool_size

    @property
    def discard_with(self) -> tuple[int, ...]:
        """The numbers of players with which a turn ends in a discard."""
        return self._rules.discard_with

    @property
    def connecting(self) -> Mapping[str, Cells]:
        """By half, where on the acting seat's board it would touch a living half that it matches."""
        return self._players[self._seat]._connecting

    @property
    def clashing(self) -> Mapping[str, Cells]:
        """By half, where on the acting seat's board it would touch a living half that it does not match."""
        return self._players[self._seat]._clashing()

    @property
    def off_ground(self) -> Mapping[str, Cells]:
        """By half, the cells of the acting seat's board whose terrain is not among its `lies_on`."""
        return self._players[self._seat]._off_ground

    @property
    def other_tokens(self) -> Mapping[str, Cells]:
        """By half, the acting seat's unclaimed tokens that it does not match, if it claims tokens at all."""
        return self._players[self._seat]._other_tokens

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score as things stand."""
        parts = self._rules.scores.values()
        return tuple([sum([part(self, seat) for part in parts]) for seat in range(len(self._players))])

    @property
    def standings(self) -> tuple[tuple[int, ...], ...]:
        """For each seat, its score followed by the value of each `TieBreak`."""
        breaks = self._rules.tie_breaks
        return tuple(
            (score, *(value(self, seat) for value in breaks)) for seat, score in enumerate(self.scores)
        )

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won, or none until the game is over."""
        return self._rules.winners(self) if self.is_over else ()

    def score_parts(self, seat: int) -> dict[str, int]:
        """A seat's score, by the name of each `Score`."""
        return {name: part(self, self._whose(seat)) for name, part in self._rules.scores.items()}

    def tiles(self, holder: Holder) -> tuple[Tile, ...]:
        """The tiles of a `holder`: the pool, or a seat's hand."""
        return self._pool if holder == POOL else self._players[self._whose(holder)]._hand

    def markers_left(self, kind: str = PLAIN, *, seat: int | None = None) -> int:
        """How many markers of a kind the seat has that are not on a tile."""
        marker = self._whose(seat), kind
        left = known("MarkerKind", kind, self._rules.markers)
        for tiles in (self._pool, *[player._hand for player in self._players]):
            for tile in tiles:
                if tile.marker == marker:
                    left -= 1
        return left

    def recall(self, memory: Memo[T], *, seat: int | None = None) -> T:
        """The value that is kept in a `memory`, or its default."""
        return self._kept.get(*self._slot(memory, seat))  # type: ignore[return-value]

    def _slot(self, memory: Memo[Any], seat: int | None) -> tuple[tuple[str, int | None], Plain]:
        found = self._rules.memories.get(getattr(memory, "name", ""))
        if found is None:
            name = getattr(memory, "name", memory)
            raise PluginError(f"{quote(name)} is not a Memory of this ruleset; return it from sapiens_state")
        if found.per_seat:
            return (found.name, self._whose(seat)), found.default
        if seat is not None:
            raise PluginError(f'the Memory "{found.name}" is one for the table; define it with per_seat=True')
        return (found.name, None), found.default

    def _whose(self, seat: object) -> int:
        if seat is None:
            return self._seat
        if isinstance(seat, int) and 0 <= seat < len(self._players):
            return int(seat)
        raise PluginError(f"{quote(seat)} is not a seat; this game has seats 0 to {len(self._players) - 1}")


def known(kind: str, name: str, table: Mapping[str, T]) -> T:
    try:
        return table[name]
    except KeyError:
        raise PluginError(f"{unknown(kind, name, table)}; a hook must return it first") from None


def nested(tiles: tuple[Tile, ...]) -> tuple[Any, ...]:
    """Discards as a table keeps them."""
    discards: tuple[Any, ...] = ()
    for tile in tiles:
        discards = discards, tile
    return discards
