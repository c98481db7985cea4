"""`sapiens-rules show`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .._api.narrator import Narrator, voice_of
from .._api.record import Record, last_picture, outcome
from .._formats.files import write_file
from .._model.errors import SetupError, printable, quote
from .._render.text import LEGEND
from .game_files import add_file_arguments, open_game
from .terminal import add_language_flag, table_text

_WRITERS = {".html": Record.to_html, ".htm": Record.to_html, ".svg": last_picture}


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    add_language_flag(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .html page that steps through the game, or a .svg of its end",
    )


def run(given: Namespace) -> int:
    """Draw a game as text, as a picture, or as a page."""
    record = open_game(given.file, given, stop=given.move)
    narrator = Narrator(record.state.rules, given.language, record.names)
    if given.output is None:
        voice = voice_of(narrator)
        facts = [printable(f"{name}: {value}") + "\n" for name, value in record.facts.items()]
        print(f"{''.join(facts)}{voice.say(LEGEND)}\n\n{table_text(record.state, voice, outcome(record))}")
        return 0
    writer = _WRITERS.get(Path(given.output).suffix.lower())
    if writer is None:
        raise SetupError(f"the output must end in .html or .svg, and {quote(given.output)} does not")
    write_file(given.output, writer(record, narrator))
    print(f"Wrote {printable(given.output)}")
    return 0
