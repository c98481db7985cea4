"""The commands `demo` and `play`."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from random import Random, SystemRandom

from .._api.arguments import assembly_of
from .._api.record import Record, contents_for, renamed
from .._core.turn import MOST_DECISIONS
from .._model.errors import PluginError, SetupError, listed, printable
from .._model.phrases import Phrase
from .._render.text import LEGEND
from ..bots import BOTS, greedy_bot
from .flags import add_rule_flags, load_rules
from .game_files import STEM, SaveFile, free_name, open_game
from .session import Session
from .terminal import INTERRUPTED, add_language_flag, comma_list, narrate, opening_lines, table_text, voice_in


def add_demo_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=int, metavar="N", help="by default the fewest that the rules allow")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same game")
    parser.add_argument("--save", metavar="FILE", help="a new file for the record")
    add_language_flag(parser)
    add_rule_flags(parser)


def demo(given: Namespace) -> int:
    """Watch greedy bots play a game."""
    rules = load_rules(given)
    seed = SystemRandom().randrange(10**6) if given.seed is None else given.seed
    record, rng = Record.start(rules.new_game(given.players, seed)), Random(f"bots {seed}")
    if given.save is not None and os.path.lexists(given.save):
        raise SetupError(f"{given.save} exists; save to another file")
    print(f"Sapiens for {len(record.state.players)}: {assembly_of(rules).describe()}, seed {seed}\n")
    voice = voice_in(rules, given.language)
    print(*opening_lines(record, None, voice), sep="\n")
    for _ in range(MOST_DECISIONS):
        record = record.then(greedy_bot(record.view(record.state.current_player), rng))
        for line in narrate(record.view(None).seen(record.events[-1]), record.state, voice):
            print(line)
        if record.is_over:
            print(f"\n{voice.say(LEGEND)}\n\n{table_text(record.state, voice)}")
            if given.save is not None:
                record.write(given.save)
            return 0
    raise PluginError(f"the game has not ended after {MOST_DECISIONS} decisions; `check` may show why")


def add_play_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seats",
        metavar="LIST",
        help=f"as in Red,greedy,Blue; the bots are {listed(BOTS)}, and any other name is a person",
    )
    parser.add_argument("--players", type=int, metavar="N", help="without --seats: a person, and greedy bots")
    parser.add_argument("--seed", type=int, metavar="N", help="fixes the deal, and the bots' play")
    parser.add_argument("--save", metavar="FILE", help=f"a new file for the record; by default {STEM}.toml")
    parser.add_argument(
        "--resume",
        nargs="?",
        const="",
        metavar="FILE",
        help="go on with a record; by default the latest here",
    )
    add_language_flag(parser)
    add_rule_flags(parser)


def play(given: Namespace) -> int:
    """Play in the terminal, with any mix of people and bots."""
    record, source, own = (_new(given), None, False) if given.resume is None else _resumed(given)
    voice = voice_in(record.state.rules, given.language, record.names)
    if record.is_over:
        print(table_text(record.view(None), voice))
        return 0
    if (
        given.save is not None
        and os.path.lexists(given.save)
        and not (source and source.samefile(given.save))
    ):
        raise SetupError(f"{given.save} exists; continue it with --resume, or save to another file")
    file = SaveFile(given.save or (str(source) if own else free_name(STEM)))
    file.save(record)
    if sys.stdin.isatty() and sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` line editing)
    saving = Phrase("saving", 'Saving to {file} after every move. Type "help" for help.', file=file.path)
    print(printable(voice.say(saving)), voice.say(LEGEND), sep="\n")
    session = Session(record, file, given.seed, voice)
    try:
        session.play()
        if session.record.is_over:
            return 0
        status = 0
    except KeyboardInterrupt:
        print()
        status = INTERRUPTED
    files = [word for plugin in given.plugin if plugin.endswith(".py") for word in ("--plugin", plugin)]
    files += ["--language", given.language] if given.language != "en" else []
    command = shlex.join(["sapiens-rules", "play", "--resume", file.path, *files])
    print(printable(voice.say(Phrase("saved", "Saved. To go on: {command}", command=command))))
    return status


def _seats(given: Namespace, players: int | None) -> list[str]:
    if given.seats is None:
        return ["human", *["greedy"] * ((players or 1) - 1)]
    seats = comma_list(given.seats)
    if not all(seats):
        raise SetupError("--seats needs a name for each seat, with commas between")
    if players not in (None, len(seats)):
        whose = "--players says" if given.players else "the game has"
        raise SetupError(f"--seats names {len(seats)} seats, and {whose} {players}")
    return seats


def _new(given: Namespace) -> Record:
    players = given.players if given.seats is None else len(_seats(given, given.players))
    state = load_rules(given).new_game(players, given.seed)
    return Record.start(state, _seats(given, len(state.players)))


def _resumed(given: Namespace) -> tuple[Record, Path, bool]:
    """The game, its file, and whether saving there loses nothing, as it would a position or a comment."""
    path = given.resume or given.save or max(Path().glob(f"{STEM}*.toml"), key=os.path.getmtime, default=None)
    if path is None:
        raise SetupError(f"there is no {STEM}.toml here to resume; name the file, as in --resume FILE")
    if given.components or given.players:
        raise SetupError(
            "a game that is resumed has its boards and seats; leave out --components and --players"
        )
    record = open_game(str(path), given)
    count = len(record.state.players)
    usual = record.names or ([f"seat {seat}" for seat in range(count)] if record.at_table else [])
    names = usual if usual and given.seats is None else _seats(given, count)
    own = Path(path).read_bytes().split() == contents_for(record, path).encode().split()
    return renamed(record, names), Path(path), own
