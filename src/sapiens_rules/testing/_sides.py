"""The two sides of a comparison. Each is asked what it makes of a position and some moves."""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

from .._api.arguments import tables
from .._api.common import game_of
from .._api.state import Ruleset, State
from .._formats.protocol import answer
from .._model.events import Event
from ._generator import Position

Outcome = dict[str, Any]


class Moment(NamedTuple):
    """A side's game after some moves. Only a ruleset has a state and events."""

    position: Position
    moves: tuple[str, ...]
    outcome: Outcome
    state: State | None = None
    events: tuple[Event, ...] = ()


class Side(Protocol):
    @property
    def forgets(self) -> bool:
        """Whether it must be given a new position for each turn."""

    def start(self, position: Position) -> Moment: ...
    def then(self, moment: Moment, move: str) -> Moment: ...


class RulesSide:
    """A ruleset. It also tells its scores, and what each seat has of the things that both sides know."""

    forgets = False

    def __init__(self, rules: Ruleset, other: Ruleset) -> None:
        self.rules = rules
        self.counters = [name for name in tables(rules).counters if name in tables(other).counters]

    def start(self, position: Position) -> Moment:
        return self._moment(position, (), self.rules.from_position(position), ())

    def then(self, moment: Moment, move: str) -> Moment:
        assert moment.state is not None
        action = next(action for action in moment.state.legal_actions() if str(action) == move)
        return self._moment(moment.position, (*moment.moves, move), *moment.state.step(action))

    def _moment(
        self, position: Position, moves: tuple[str, ...], state: State, events: tuple[Event, ...]
    ) -> Moment:
        things = {"the pool": sorted(map(str, state.pool)), "the waiting bonuses": sorted(state.waiting)}
        for seat, player in enumerate(state.players):
            things[f"p{seat}'s hand"] = sorted(map(str, player.hand))
            things[f"p{seat}'s held tokens"] = list(player.held)
            things[f"p{seat}'s counters"] = [
                f"{name} {player.counters.get(name, 0)}" for name in self.counters
            ]
            things[f"p{seat}'s living tiles"] = sorted(map(str, player.tiles))
        outcome = answer(game_of(state)) | {"scores": list(state.scores), "things": things}
        return Moment(position, moves, outcome, state, events)
