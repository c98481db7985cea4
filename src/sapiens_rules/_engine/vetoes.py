"""Asking the plugins' vetoes about actions that would otherwise be legal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from .._model.actions import Action

if TYPE_CHECKING:
    from .game import Game


class Fault(NamedTuple):
    """Why an action is illegal."""

    reason: str
    clause: str


def veto(game: Game, action: Action) -> Fault | None:
    for why_not, clause in game._rules.vetoes.get(type(action), ()):
        if reason := why_not(game, action):
            return Fault(reason, clause)
    return None


def allowed(game: Game, actions: Iterable[Action]) -> tuple[Action, ...]:
    if not game._rules.vetoes:
        return tuple(actions)
    return tuple([action for action in actions if veto(game, action) is None])
