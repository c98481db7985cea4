"""What the commands share in writing to a terminal, and in reading the words that it shows."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from shutil import get_terminal_size

from .._api.arguments import assembly_of
from .._api.common import StateOrView, game_of
from .._api.record import Record, opening_of
from .._api.state import Ruleset
from .._formats.notation import split
from .._model import events
from .._model.errors import printable
from .._model.text import fold
from .._model.tiles import POOL, Seat
from .._model.words import VERBS
from .._render.log import Line, heading_of, lines_of
from .._render.looks import wrapped
from .._render.text import game_text
from .._render.voice import Voice, shared_voice

FAULT, BAD_INPUT, INTERRUPTED = 1, 2, 130
WIDTH = 79


def complain(message: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            print(f"sapiens-rules: {printable(message)}", file=sys.stderr)


def print_lines(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n")


def add_language_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language", default="en", metavar="TAG", help="en (the default), ja, or a plugin's own"
    )


def voice_in(rules: Ruleset, language: str, names: Sequence[str] = ()) -> Voice:
    return shared_voice(assembly_of(rules), language, names)


def wants_colour() -> bool:
    """Whether the output is a terminal that shows colour, and whose user has not declined it."""
    return not os.environ.get("NO_COLOR") and _obeys_codes()


def clear_screen() -> None:
    """Also what has scrolled off it, and the lines that were typed. Without codes, it can only scroll."""
    if readline := sys.modules.get("readline"):
        readline.clear_history()
    print("\x1b[H\x1b[2J\x1b[3J" if _obeys_codes() else "\n" * get_terminal_size().lines, end="", flush=True)


def _obeys_codes() -> bool:
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # a console shows the codes as text unless it agrees to obey them
        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(kernel.GetStdHandle(-11))
        return bool(
            kernel.GetConsoleMode(console, ctypes.byref(mode))
            and kernel.SetConsoleMode(console, mode.value | 4)
        )
    return True


def table_text(shown: StateOrView, voice: Voice) -> str:
    return game_text(game_of(shown), voice, wants_colour())


def paragraph(text: str) -> str:
    first, *rest = wrapped(printable(text), WIDTH - 4) or [""]
    return "\n    ".join([first, *rest])


def clause_text(rules: Ruleset, voice: Voice, clause: str) -> str:
    """In English a clause keeps the marks that give its source."""
    if voice.language == "en":
        return paragraph(f"{clause}: {rules.clause(clause)}")
    return paragraph(f"{clause}: {voice.say(rules.rule(clause).text)}")


def turn_heading(shown: StateOrView, voice: Voice) -> str:
    return voice.say(heading_of(shown.round, voice.seat_heading(shown.turn)))


def cited(line: Line) -> str:
    return printable(f"  {line.text} ({line.events[0].cause})")


def opening_lines(record: Record, seat: int | None, voice: Voice) -> Iterator[str]:
    """What rules have done before the first move, if none has been made, and whose turn it is."""
    opening = () if record.actions else record.view(seat).seen(opening_of(record))
    yield from (cited(line) for line in lines_of(voice, opening, by_rule=True) if line.text)
    yield turn_heading(record.state, voice)


def narrate(told: Iterable[events.Event], after: StateOrView, voice: Voice) -> Iterator[str]:
    """The lines of one move, and a heading for a new turn."""
    for line in lines_of(voice, told):
        if line.text:
            yield cited(line)
        elif isinstance(line.events[0], events.TurnStarted):
            yield turn_heading(after, voice)


# Turning the words that are shown back into notation.


_SIGNS = str.maketrans("\u30fb\u3001", "/,")  # what a Japanese keyboard gives for a slash and a comma


def squeezed(text: str) -> str:
    """Text without the differences of width, letter case and spacing."""
    return "".join(fold(text).translate(_SIGNS).split())


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,\u3001\uff0c\uff64]", text)]


def as_notation(voice: Voice, text: str) -> tuple[str, ...]:
    """Some text's words, with each title, translation and player's name replaced by what it stands for."""
    rules = voice.rules
    names = (*VERBS, *rules.decisions, *rules.extras, *rules.markers, POOL, *rules.halves)
    meant = {fold(voice.say(Seat(seat))): str(Seat(seat)) for seat in range(len(voice.names))}
    words = {name: fold(voice.word(name)) for name in rules.halves}
    # A board's cell has room for three wide characters.
    meant |= {word[:3]: name for name, word in words.items() if not word.isascii()}
    meant |= {fold(voice.word(name)): name for name in names} | {name: name for name in names}
    meant = {word: name for word, name in meant.items() if word and not re.fullmatch("[a-z]?[0-9]+", word)}
    shown = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
    whole_words = rf"(?<![a-z0-9_-])(?:{shown})(?![a-z0-9_-])"
    return tuple(split(re.sub(whole_words, lambda word: f" {meant[word[0]]} ", fold(text)).translate(_SIGNS)))
