"""Reporting a fault as a short game that can be pasted into a test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pprint import pformat
from typing import Any

from .._api.state import State
from .._core.turn import MOST_DECISIONS
from .._model.actions import Action
from .._model.errors import SapiensError
from ._referee import Breach, Referee
from ._walks import starts_a_turn

_SHRINKING_BUDGET = 3000  # decisions
_LONGEST_SHOWN = 60
# No rule can mean to break these, so setting one aside is never the cure.
_NEVER_MEANT = (
    "every-game-ends",
    "listed-actions-apply",
    "an-action-exists",
    "states-never-change",
    "secrets-kept",
)


class RulesFault(AssertionError):
    """An invariant does not hold."""

    invariant: str = ""
    """Its name, or empty if a plugin raised outside any."""
    moves: tuple[str, ...] = ()
    """The moves that lead to the fault, from the start that the message gives."""


def shrunk_fault(referee: Referee, breach: Breach, start: str, set_up: bool) -> RulesFault:
    """Start a failing game as late as possible, from a position, if the fault still shows."""
    states, spent = referee.states[: len(referee.actions)], 0
    turns = [at for at in range(1, len(states)) if starts_a_turn(states[at - 1], states[at])]
    for first in reversed(turns if len(states) < MOST_DECISIONS else []):
        spent += len(states) - first
        if spent > _SHRINKING_BUDGET:
            break
        try:
            position = states[first].to_position()
            state = referee.rules.from_position(position)
        except SapiensError:  # the fault has spoilt the state itself
            continue
        if again := _replay(referee, state, referee.actions[first:], breach):
            return fault_report(*again, as_code(position), set_up)
    return fault_report(referee, breach, start, set_up)


def _replay(
    first: Referee, start: State, actions: Sequence[Action], breach: Breach
) -> tuple[Referee, Breach] | None:
    """A referee and its breach, if these actions break the same invariant."""
    referee = Referee(first.book, costly_every=len(actions) or 1)
    try:
        referee.start(start)
        for action in actions:
            if action not in referee.state.legal_actions():
                return None
            referee.play(action)
    except Breach as again:
        return (referee, again) if again.invariant == breach.invariant else None
    return None


def as_literal(position: Mapping[str, Any]) -> str:
    return pformat(position, width=100, compact=True, sort_dicts=False)


def as_code(position: Mapping[str, Any]) -> str:
    return "rules.from_position(\n    " + as_literal(position).replace("\n", "\n    ") + "\n)"


def fault_report(referee: Referee, breach: Breach, start: str, set_up: bool = True) -> RulesFault:
    moves = tuple(map(str, referee.actions))
    if breach.__cause__ is None and breach.invariant:
        paragraphs = [f'the invariant "{breach.invariant}" does not hold: {breach.detail}']
    else:
        paragraphs = [breach.detail + f' (found by "{breach.invariant}")' * bool(breach.invariant)]
    if moves:
        paragraphs += [f'Before move {len(moves)}, "{moves[-1]}":', _shown(referee.states[len(moves) - 1])]
    listing = "".join(f'    "{move}",\n' for move in moves[:_LONGEST_SHOWN])
    if len(moves) > _LONGEST_SHOWN:
        listing += f"    # and {len(moves) - _LONGEST_SHOWN} more, in the error's `moves`\n"
    paragraphs += [
        "To see it again, with your ruleset as `rules`:",
        f"from sapiens_rules.testing import check_moves\nstart = {start}\ncheck_moves(start, [\n{listing}])",
    ]
    if breach.excusers:
        paragraphs.append(f"It is set aside by {', '.join(breach.excusers)}, but something else causes this.")
    if breach.invariant and breach.__cause__ is None and breach.invariant not in _NEVER_MEANT:
        paragraphs.append(
            f'If your rule means to break it, return SetAside("{breach.invariant}") from sapiens_invariants.'
        )
    if not set_up:
        paragraphs.append(
            "This game began from a random position, so no setup step ran. If your rule needs its setup,\n"
            "check it with positions=False, or --no-positions."
        )
    fault = RulesFault("\n\n".join(paragraphs))
    fault.invariant, fault.moves = breach.invariant, moves
    return fault


def _shown(state: State) -> str:
    try:
        return str(state)
    except Exception:  # the plugin that is at fault may not let the state be drawn
        return repr(state)
