"""What the commands share in writing to a terminal."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill

from .._api.ruleset import Ruleset
from .._api.state import State
from .._model import events
from .._model.errors import printable
from .._render.looks import seat_name
from .._render.text import game_text

FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130


def complain(message: str) -> None:
    print(f"sapiens-rules: {printable(message)}", file=sys.stderr)


def table_text(state: State, names: Sequence[str] = (), focus: int | None = None) -> str:
    """The table, in colour if it goes to a terminal whose user has not declined that."""
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return game_text(state._game, colour, names, focus)


def clause_text(rules: Ruleset, clause: str) -> str:
    return fill(printable(f"{clause}: {rules.clause(clause)}"), 79, subsequent_indent="    ")


def turn_heading(state: State, names: Sequence[str] = ()) -> str:
    return f"Round {state.round}, {seat_name(state.turn, names)}"


def narrate(told: Iterable[events.Event], after: State, names: Sequence[str] = ()) -> Iterator[str]:
    """A line for each event of one action, and a heading for a new turn."""
    for event in told:
        if isinstance(event, events.TurnStarted):
            yield turn_heading(after, names)
        elif isinstance(event, events.TileMoved) and event.cause == "T1":
            yield f"  the pool is dealt {event.tile} (T1)"
        elif not isinstance(event, events.TurnEnded):
            yield f"  {printable(str(event))}"
