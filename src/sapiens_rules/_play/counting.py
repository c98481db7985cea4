"""The verbs for points, counters, memories, chance and questions, and the telling of events."""

from __future__ import annotations

from typing import Any, Self, TypeVar

from .._model import events
from .._model.errors import PluginError, quote
from .._model.plain import Plain, require_plain, suits
from .player import Player
from .reading import Question, Reading, known
from .rules import Memo
from .watching import note

T = TypeVar("T")
_MASK = 2**64 - 1


class Counting(Reading):
    __slots__ = ()

    def gain(self, *, food: int = 0, shelter: int = 0, seat: int | None = None, cause: str = "") -> Self:
        """Add to a seat's `food` and `shelter`. Neither total goes below 0."""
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
        return (
            game._tell(events.Gained, seat, food, shelter, cause or self._cause) if food or shelter else game
        )

    def lose(self, *, food: int = 0, shelter: int = 0, seat: int | None = None) -> Self:
        """Take from a seat's `food` and `shelter`, as far as they go."""
        return self.gain(food=-food, shelter=-shelter, seat=seat)

    def count(self, counter: str, amount: int, *, seat: int | None = None) -> Self:
        """Add an `amount` to a seat's `counter`, or with a negative one take from it, as far as it goes."""
        known("Counter", counter, self._rules.counters)
        if type(amount) is not int:
            raise PluginError(f"a counter holds whole numbers, not {quote(amount)}")
        game, seat = self._copy(), self._whose(seat)
        player = game._edit(seat)
        before = player._counters.get(counter, 0)
        after = max(before + amount, 0)
        player._counters = with_value(player._counters, counter, after, 0)
        if after == before:
            return game
        return game._tell(events.Counted, seat, counter, after - before, self._cause)

    def keep(self, memory: Memo[T], value: T, *, seat: int | None = None) -> Self:
        """Keep a `value` in a `memory`. It has the type of the memory's default, unless that is None."""
        key, default = self._slot(memory, seat)
        require_plain(value, f'the value for the Memory "{memory.name}"')
        if not suits(value, default):
            raise PluginError(
                f'the Memory "{memory.name}" holds {type(default).__name__}, not {quote(value)}'
            )
        game = self._copy()
        game._kept = with_value(self._kept, key, value, default)
        return game._tell(events.Kept, self._whose(seat), memory.name, value, self._cause)

    def roll(self, sides: int = 6, *, secret: bool = False) -> tuple[Self, int]:
        """Roll a die: the game that follows, and a number from 1 to `sides`.

        A `secret` roll tells no event.
        """
        if type(sides) is not int or sides < 1:
            raise PluginError(f"a die has a whole number of sides from 1, not {quote(sides)}")
        game = self._copy()
        value = game._below(sides) + 1
        note("roll", self._cause)
        return game if secret else game._tell(events.Rolled, self._seat, sides, value, self._cause), value

    def ask(self, decision: str, payload: Plain = None, *, seat: int | None = None) -> Self:
        """Have a seat answer a `decision`, whose functions get the `payload`, before the turn goes on.

        With no legal answer it is passed over.
        """
        known("Decision", decision, self._rules.decisions)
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

    def _below(self, limit: int) -> int:
        """SplitMix64, which gives its n-th number straight from the seed and n."""
        seed, rolls = self._die
        self._die = seed, rolls + 1
        bits = (seed + (rolls + 1) * 0x9E3779B97F4A7C15) & _MASK
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
        return (bits ^ bits >> 31) * limit >> 64

    def _tell(self, kind: type[Any], *fields: object) -> Self:
        """Log an event and run its reactions. If nobody listens, it is never made."""
        if self._log is None and kind not in self._rules.reactions:
            return self
        return self._react(self._note(kind(*fields)))

    def _is_heard(self, kind: type[Any]) -> bool:
        return self._log is not None or kind in self._rules.reactions

    def _note(self, event: events.Event) -> events.Event:
        if self._log is not None:
            self._log += (event,)
        return event

    def _react(self, event: events.Event) -> Self:
        game = self
        for reaction in () if self._defers else self._rules.reactions.get(type(event), ()):
            game = reaction(game, event)
        return game


def with_value(table: dict[Any, Any], key: object, value: object, default: object) -> dict[Any, Any]:
    """A changed copy that leaves out defaults, so that equal states hold equal tables."""
    table = {**table, key: value}
    if value == default:
        del table[key]
    return table
