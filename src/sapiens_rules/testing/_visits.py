"""A state that a search has reached, and the way there."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core.definitions import Transition
from .._model.actions import Action
from .._model.errors import SapiensError
from .._model.events import Event
from ._generator import Position


class Example(NamedTuple):
    """A visit as plain data, which the shrinker can edit."""

    position: Position
    moves: tuple[tuple[int, str], ...]  # each with the seat that makes it

    @property
    def notation(self) -> tuple[str, ...]:
        return tuple(text for _, text in self.moves)


class Visit:
    """A state, with the visit before it and the action between the two. The first of a game has neither."""

    def __init__(
        self,
        state: State,
        before: Visit | None = None,
        action: Action | None = None,
        position: Position | None = None,
    ) -> None:
        self.state, self.before, self.action = state, before, action
        self.position = position  # what the first state was read from, if anything
        self.depth: int = before.depth + 1 if before else 0

    @classmethod
    def start(cls, rules: Ruleset, position: Position) -> Visit:
        return cls(rules.from_position(position), position=position)

    def then(self, action: Action) -> Visit:
        return Visit(self.state.apply(action), self, action)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """Those of the last move."""
        return self.before.state.step(self.action)[1] if self.before and self.action else ()

    def transition(self) -> Transition | None:
        if not (self.before and self.action):
            return None
        before = self.before.state
        return Transition(
            game_of(before), self.action, self.events, game_of(self.state), before.legal_actions()
        )

    def path(self) -> list[Visit]:
        """Every visit of the game so far."""
        visits = [self]
        while before := visits[-1].before:
            visits.append(before)
        return visits[::-1]

    @cached_property
    def move(self) -> tuple[int, str]:
        """The seat that made the last move, and its notation."""
        return (self.before and self.before.state.current_player) or 0, str(self.action)

    def example(self) -> Example:
        first, *later = self.path()
        return Example(first.position or first.state.to_position(), tuple(visit.move for visit in later))

    def turn_position(self) -> Position | None:
        """The position, if the last move has started a turn in which nothing has happened yet."""
        if self.before is None or self.state.is_over:
            return None
        then, now = ((state.round, state.turn, state.upcoming) for state in (self.before.state, self.state))
        return position if then != now and "moment" not in (position := self.state.to_position()) else None


def replayed(rules: Ruleset, example: Example) -> Iterator[Visit]:
    """Each visit of an example. A move that is no longer legal is left out."""
    yield (visit := Visit.start(rules, example.position))
    for text in example.notation:
        try:
            action = visit.state.resolve(text)
        except SapiensError:
            continue
        yield (visit := visit.then(action))
