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
from .._render.text import LEGEND
from ..bots import BOTS
from .game_files import free_name, open_game
from .prompt import ask
from .rule_flags import add_rule_flags, load_rules
from .terminal import INTERRUPTED, narrate, table_text, turn_heading

_STEM = "sapiens-game"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seats",
        metavar="LIST",
        help=f"as in Red,greedy,Blue; the bots are {listed(BOTS)}, and any other name is a person",
    )
    parser.add_argument("--players", type=int, metavar="N", help="without --seats: you, and greedy bots")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same deal")
    parser.add_argument("--save", metavar="FILE", help=f"a new file for the record; by default {_STEM}.toml")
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
    record, path = _new(given) if given.resume is None else _resumed(given)
    if given.save is not None and not (path and Path(given.save).resolve() == Path(path).resolve()):
        if os.path.lexists(given.save):
            raise SetupError(f"{given.save} exists; go on with it by --resume, or save to another file")
        path = given.save
    path = path or free_name(_STEM)
    record.write(path)
    if sys.stdin.isatty() and sys.stdout.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  (it gives `input` line editing)
    print(printable(f'Saving to {path} after every move. Type "help" for help.'), LEGEND, sep="\n")
    try:
        if _play(record, path, given.seed).state.is_over:
            return 0
        status = 0
    except KeyboardInterrupt:
        print()
        status = INTERRUPTED
    files = [word for plugin in given.plugin if plugin.endswith(".py") for word in ("--plugin", plugin)]
    print(printable(f"Saved. To go on: {shlex.join(['sapiens-rules', 'play', '--resume', path, *files])}"))
    return status


def _seats(given: Namespace, players: int | None) -> list[str]:
    if given.seats is None:
        return ["you", *["greedy"] * ((players or 1) - 1)]
    seats = [name.strip() for name in given.seats.split(",")]
    if not all(seats) or players not in (None, len(seats)):
        raise SetupError(
            f"--seats needs a name for each of the {players or len(seats)} players, with commas between"
        )
    return seats


def _new(given: Namespace) -> tuple[Record, str | None]:
    players = given.players if given.seats is None else len(_seats(given, given.players))
    state = load_rules(given).new_game(players, given.seed)
    return Record.start(state, _seats(given, len(state.players))), None


def _resumed(given: Namespace) -> tuple[Record, str | None]:
    """A record is saved back to its own file. A position or a save is left as it is."""
    path = (
        given.resume or given.save or max(Path().glob(f"{_STEM}*.toml"), key=os.path.getmtime, default=None)
    )
    if path is None:
        raise SetupError(f"there is no {_STEM}.toml here to resume; name the file, as in --resume FILE")
    if given.components or given.players:
        raise SetupError(
            "a game that is resumed has its boards and seats; leave out --components and --players"
        )
    record = open_game(str(path), given)
    names = record.names if record.names and given.seats is None else _seats(given, len(record.state.players))
    own = bool(record.actions or record.names)
    return Record(record.states, record.actions, tuple(names)), str(path) if own else None


def _play(record: Record, path: str, seed: int | None) -> Record:
    names, shown = record.names, None
    bots = [BOTS.get(name.lower()) for name in names]
    print(f"\n{turn_heading(record.state, names)}")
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
                record.write(path)
                continue
            answer = reply
        record = record.then(answer)
        record.write(path)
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
