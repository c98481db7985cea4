"""`sapiens-rules play`."""

from __future__ import annotations

import contextlib
import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from random import Random

from .._api.record import Record
from .._model.errors import SetupError, listed, printable
from .._render.looks import seat_name
from .._render.text import LEGEND
from ..bots import BOTS
from .game_files import free_name, open_game
from .prompt import ask
from .rule_flags import add_rule_flags, load_rules
from .saving import STEM, SaveFile
from .terminal import INTERRUPTED, narrate, table_text, turn_heading


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seats",
        metavar="LIST",
        help=f"as in Red,greedy,Blue; the bots are {listed(BOTS)}, and any other name is a person",
    )
    parser.add_argument("--players", type=int, metavar="N", help="without --seats: you, and greedy bots")
    parser.add_argument("--seed", type=int, metavar="N", help="fixes the deal, and the bots' play")
    parser.add_argument("--save", metavar="FILE", help=f"a new file for the record; by default {STEM}.toml")
    parser.add_argument(
        "--resume",
        nargs="?",
        const="",
        metavar="FILE",
        help="go on with a record; by default the latest here",
    )
    add_rule_flags(parser)


def run(given: Namespace) -> int:
    """Play in the terminal, with any mix of people and bots."""
    record, source, own = (_new(given), None, False) if given.resume is None else _resumed(given)
    if record.state.is_over:
        print(table_text(record.state, record.names))
        return 0
    if (
        given.save is not None
        and os.path.lexists(given.save)
        and not (source and source.samefile(given.save))
    ):
        raise SetupError(f"{given.save} exists; go on with it by --resume, or save to another file")
    file = SaveFile(given.save or (str(source) if own else free_name(STEM)))
    file.save(record)
    if sys.stdin.isatty() and sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` line editing)
    print(printable(f'Saving to {file.path} after every move. Type "help" for help.'), LEGEND, sep="\n")
    try:
        if _play(record, file, given.seed).state.is_over:
            return 0
        status = 0
    except KeyboardInterrupt:
        print()
        status = INTERRUPTED
    files = [word for plugin in given.plugin if plugin.endswith(".py") for word in ("--plugin", plugin)]
    print(
        printable(f"Saved. To go on: {shlex.join(['sapiens-rules', 'play', '--resume', file.path, *files])}")
    )
    return status


def _seats(given: Namespace, players: int | None) -> list[str]:
    if given.seats is None:
        return ["you", *["greedy"] * ((players or 1) - 1)]
    seats = [name.strip() for name in given.seats.split(",")]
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
    names = record.names if record.names and given.seats is None else _seats(given, len(record.state.players))
    own = Path(path).read_bytes().split() == record.to_text().encode().split()
    return Record(record.states, record.actions, tuple(names)), Path(path), own


def _play(record: Record, file: SaveFile, seed: int | None) -> Record:
    names, shown = record.names, None
    bots = [BOTS.get(name.lower()) for name in names]
    seats = (f"{seat_name(seat, names)} is a {'bot' if bot else 'person'}" for seat, bot in enumerate(bots))
    print(f"{', '.join(seats)}.\n\n{turn_heading(record.state, names)}")
    while (seat := record.state.current_player) is not None:
        state = record.state
        if bot := bots[seat]:
            # A source for each move, so that a game goes the same way whether or not it was resumed.
            answer = bot(state.view(seat), Random(None if seed is None else f"{seed} {len(record.actions)}"))
        else:
            if shown is not state:
                print(f"\n{table_text(shown := state, names, focus=seat)}")
            reply = ask(state, names)
            if reply == "quit":
                return record
            if reply == "undo":
                record = _undone(record, [bot is None for bot in bots])
                file.save(record)
                continue
            answer = reply
        record = record.then(answer)
        file.save(record)
        for line in narrate(state.step(answer)[1], record.state, names):
            print(line, flush=True)
    print(f"\n{table_text(record.state, names)}")
    return record


def _undone(record: Record, people: list[bool]) -> Record:
    for moves, state in enumerate(reversed(record.states[:-1]), 1):
        if people[state.current_player or 0]:
            print(f"Took back: {record.actions[-moves]}")
            return record.undo(moves)
    print("There is no move to take back.")
    return record
