"""`sapiens-rules verify`."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.record import Record, moves_of, outcome
from .._formats.box_check import box_fault
from .._formats.components import dealer_for, read_components
from .._model.errors import (
    IllegalActionError,
    SapiensError,
    WrongResultError,
    as_written,
    describe,
    printable,
    remarks_of,
)
from .._model.phrases import Phrase
from .._model.progress import with_progress
from .game_files import open_game
from .rule_flags import add_rule_flags, load_rules
from .terminal import BAD_INPUT, FAULT, add_language_flag, clause_text, complain, table_text, voice_in

_EXITS = {
    "sound": 0,
    "illegal": FAULT,
    "wrong-result": FAULT,
    "wrong-tiles": FAULT,
    "unreadable": BAD_INPUT,
    "error": BAD_INPUT,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a record")
    parser.add_argument(
        "--json", action="store_true", help="print a JSON list, with one object for each file"
    )
    parser.add_argument(
        "--box",
        action="store_true",
        help="check that the tiles seen fit the stock tile mix; --components gives another",
    )
    add_language_flag(parser)
    add_rule_flags(parser, "rules (a record names its own, and needs only its .py files)")


def run(given: Namespace) -> int:
    """Replay records, and name the first illegal move, wrong draw or wrong total of each."""
    verdicts = []
    prints_each = sys.stdout.isatty() and not given.json
    for path in given.files if prints_each else with_progress(given.files, "files"):
        verdict, details = _verdict(path, given)
        verdicts.append({"file": path, **verdict})
        if given.json:
            continue
        if _EXITS[verdict["status"]] == BAD_INPUT:
            complain(verdict["message"])
        else:
            print(printable(verdict["message"]), *details, sep="\n\n")
    if given.json:
        print(json.dumps(verdicts, indent=2))
    return max(_EXITS[verdict["status"]] for verdict in verdicts)


def _verdict(path: str, given: Namespace) -> tuple[dict[str, Any], list[str]]:
    """What a script gets for one file, and the paragraphs that a person is shown besides."""
    try:
        record = open_game(path, given, only_record=True)
        state, moves = record.state, len(record.actions)
        if fault := _box_fault(record, given):
            where = f"move {fault[0]}" if fault[0] else "the start"
            return {"status": "wrong-tiles", "message": f"{path}, {where}: {fault[1]}", "move": fault[0]}, []
        sound = Phrase("sound", "sound, {moves} moves. {status}", moves=moves, status=outcome(record))
        message = f"{path}: {voice_in(state.rules, given.language).say(sound)}"
        result = {"over": record.is_over, "scores": state.scores, "winners": record.winners}
    except IllegalActionError as error:
        refusal = {"move": error.move, "action": error.action, "clause": error.clause, "reason": error.reason}
        state = error.record.state
        voice = voice_in(state.rules, given.language)
        details = [
            clause_text(state.rules, voice, error.clause),
            table_text(state, voice.naming(error.record.names)),
        ]
        text = 'move {move}, "{action}": {reason} ({clause})'
        said = voice.say(Phrase("illegal-move", text, **refusal | {"action": as_written(error)}))
        where = (
            f"{path}, {voice.say(Phrase('line', 'line {line}', line=error.line))},"
            if error.line
            else f"{path}:"
        )
        message = f"{where} {said}{remarks_of(error)}"
        return {"status": "illegal", "message": message, "line": error.line, **refusal}, details
    except WrongResultError as error:
        return {"status": "wrong-result", "message": str(error)} | (
            {} if error.move is None else {"move": error.move}
        ), []
    except SapiensError as error:
        return {
            "status": "unreadable",
            "message": "; ".join([str(error), *getattr(error, "__notes__", ())]),
        }, []
    except Exception as error:
        return {"status": "error", "message": f"{path}: {describe(error)}"}, []
    return {"status": "sound", "message": message, "moves": moves, **result}, []


def _box_fault(record: Record, given: Namespace) -> tuple[int, str] | None:
    rules = assembly_of(record.state.rules)
    own = (
        read_components(rules, given.components)
        if given.components
        else given.rules and assembly_of(load_rules(given)).own_box
    )
    if not (own or given.box):
        return None
    box = dealer_for(rules.with_box(own or None)).tiles[len(record.state.players)]
    return box_fault(box, game_of(record.states[0]), moves_of(record), record.at_table)
