"""`sapiens-rules explain`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from .._api.state import State
from .._model.errors import printable
from .._model.events import BonusEarned
from .game_files import add_file_arguments, open_at_move
from .terminal import FAULT, clause_text, table_text


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("action", nargs="*", metavar="ACTION", help="in notation, as this command lists it")


def run(given: Namespace) -> int:
    """List the legal actions of a position, or judge one action."""
    record = open_at_move(given)
    state, action = record.state, " ".join(given.action)
    refusal = state.why_illegal(action) if given.action else None
    print(table_text(state, record.names), end="\n\n")
    if refusal:
        print(printable(f'"{refusal.action}" is illegal: {refusal}'), end="\n\n")
        print(clause_text(state.rules, refusal.clause))
        return FAULT
    if given.action:
        print(*_earnings(state, action), sep="\n")
    else:
        print(f"Legal actions: {len(state.legal_actions())}", *state.legal_actions(), sep="\n  ")
    return 0


def _earnings(state: State, action: str) -> Iterator[str]:
    after, told = state.step(action)
    told = tuple(event for event in told if event.cause != "T1")  # the turn passing on is no earning
    yield f'"{state.resolve(action)}" is legal:'
    yield from (f"  {printable(str(event))}" for event in told)
    for seat, (old, new) in enumerate(zip(state.players, after.players, strict=True)):
        if seat == state.current_player or (old.food, old.shelter) != (new.food, new.shelter):
            yield f"p{seat}: food {old.food} to {new.food}, shelter {old.shelter} to {new.shelter}"
    yield ""
    bonuses = state._game._rules.bonuses
    earned = (bonuses[event.scene].clause for event in told if isinstance(event, BonusEarned))
    for clause in dict.fromkeys([*(event.cause for event in told), *earned]):
        yield clause_text(state.rules, clause)
