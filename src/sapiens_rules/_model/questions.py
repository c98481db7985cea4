"""The decisions that wait: who has been asked, and the answers that are sealed so far."""

from __future__ import annotations

from typing import NamedTuple

from .actions import Action
from .plain import Plain


class Question(NamedTuple):
    """A decision that waits."""

    decision: str
    """The name of its `Decision`."""
    seat: int
    """The seat that must answer."""
    payload: Plain
    """What the asker passed along."""


class Ask(NamedTuple):
    """One `game.ask`. Only a decision that is answered together has several seats, or any answers."""

    decision: str
    seats: tuple[int, ...]  # those that are still to answer, in rising order
    payload: Plain
    is_secret: bool  # whether only those who are asked see the payload
    answers: tuple[tuple[int, Action | None], ...] = ()  # by rising seat; a view has None for another's

    @property
    def asked(self) -> tuple[int, ...]:
        return tuple(sorted([*self.seats, *dict(self.answers)]))

    def answered(self, seat: int, action: Action | None) -> Ask:
        answers = {**dict(self.answers), seat: action}
        return self.without(seat)._replace(answers=tuple(sorted(answers.items())))

    def without(self, seat: int) -> Ask:
        return self._replace(
            seats=tuple(other for other in self.seats if other != seat),
            answers=tuple(answer for answer in self.answers if answer[0] != seat),
        )
