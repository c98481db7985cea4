"""Reporting a fault as a short game that can be pasted into a test."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from pprint import pformat
from traceback import walk_tb
from typing import Any

from .._api.state import State
from .._core.fingerprint import LIBRARIES
from .._core.turn import MOST_DECISIONS
from .._model.errors import SapiensError, printable
from ._referee import Breach, Referee
from ._search import Deal
from ._shrinker import shrink
from ._visits import Example

_LONGEST_SHOWN = 60


class RulesFault(AssertionError):
    """An invariant does not hold."""

    invariant: str = ""
    """Its name, or empty if a plugin raised outside any."""
    moves: tuple[str, ...] = ()
    """The moves that lead to the fault, from the start that the message gives."""


def shrunk(referee: Referee, breach: Breach) -> tuple[Referee, Breach]:
    """The smallest game that the shrinker finds in which the same thing goes wrong."""
    smallest = referee, breach
    others = {*referee.book.texts} - {breach.invariant}

    def test(example: Example) -> Example | None:
        nonlocal smallest
        again = Referee(referee.book, waived=others)
        try:
            again.start(example.position)
            for _, move in example.moves:
                with suppress(SapiensError):  # the move is no longer legal
                    again.play(again.state.resolve(move))
        except Breach as found:
            is_same = found.invariant == breach.invariant and type(found.__cause__) is type(breach.__cause__)
            if is_same and again.actions and len(again.actions) <= len(smallest[0].actions):
                smallest = again, found
                return Example(example.position, _moves(again))
        return None

    if len(referee.actions) < MOST_DECISIONS and (
        first := next(filter(None, map(test, _endings(referee))), None)
    ):
        shrink(first, test, lambda example: ())
    return smallest


def _moves(referee: Referee) -> tuple[tuple[int, str], ...]:
    return tuple(
        (state.current_player or 0, str(action))
        for state, action in zip(referee.states, referee.actions, strict=False)
    )


def _endings(referee: Referee) -> Iterator[Example]:
    """A game's last move, its last two, its last four, and so on, each from the position before it."""
    moves = _moves(referee)
    for start in dict.fromkeys(max(0, len(moves) - 2**power) for power in range(9 if moves else 0)):
        with suppress(SapiensError):  # the fault has spoilt the state itself
            yield Example(referee.states[start].to_position(), moves[start:])


def as_code(position: Mapping[str, Any]) -> str:
    literal = pformat(position, width=100, compact=True, sort_dicts=False)
    return "rules.from_position(\n    " + literal.replace("\n", "\n    ") + "\n)"


def _start(referee: Referee) -> str:
    if isinstance(origin := referee.origin, Deal):
        return f"rules.new_game(players={origin.players}, seed={origin.seed})"
    return as_code(origin or referee.states[0].to_position())


def fault_report(
    referee: Referee, breach: Breach, others: Sequence[Breach] = (), set_up: bool = True
) -> RulesFault:
    moves = tuple(map(str, referee.actions))
    if breach.__cause__ is None and breach.invariant:
        paragraphs = [f'the invariant "{breach.invariant}" does not hold: {breach.detail}']
    else:
        finder = f' (found by "{breach.invariant}")' if breach.invariant else ""
        paragraphs = [f"{breach.detail}{finder}", *_line_that_raised(breach)]
    if moves:
        paragraphs += [f'Before move {len(moves)}, "{moves[-1]}":', _shown(referee.states[len(moves) - 1])]
    listing = "".join(f'    "{move}",\n' for move in moves[:_LONGEST_SHOWN])
    if len(moves) > _LONGEST_SHOWN:
        listing += f"    # and {len(moves) - _LONGEST_SHOWN} more, in the error's `moves`\n"
    paragraphs += [
        "To see it again, with your ruleset as `rules`:",
        f"from sapiens_rules.testing import check_moves\nstart = {_start(referee)}\n"
        f"check_moves(start, [\n{listing}])",
    ]
    if breach.excusers:
        paragraphs.append(f"It is set aside by {', '.join(breach.excusers)}, but something else causes this.")
    if breach.may_be_meant:
        paragraphs.append(
            f'If your rule means to break it, return SetAside("{breach.invariant}") from sapiens_invariants.'
        )
    for other in others:
        head = f'SetAside("{other.invariant}") would be needed too' if other.may_be_meant else "After that"
        paragraphs.append(f"{head}: {other.detail}")
    if not set_up:
        paragraphs.append(
            "This game began from a random position, so no setup step ran. If your rule needs its setup,\n"
            "check it with positions=False, or --no-positions."
        )
    fault = RulesFault("\n\n".join(paragraphs))
    fault.invariant, fault.moves, fault.__cause__ = breach.invariant, moves, breach.__cause__
    return fault


def _line_that_raised(breach: Breach) -> list[str]:
    """The innermost line of a plugin's own code, if the traceback has one."""
    frames = walk_tb(breach.__cause__.__traceback__ if breach.__cause__ else None)
    return [
        printable(f"At {Path(frame.f_code.co_filename).name}, line {line}.")
        for frame, line in frames
        if frame.f_globals.get("__name__", "").partition(".")[0] not in LIBRARIES
    ][-1:]


def _shown(state: State) -> str:
    try:
        return str(state)
    except Exception:  # the plugin that is at fault may not let the state be drawn
        return repr(state)
