"""`sapiens-rules verify`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from .._formats.records import WrongResultError
from .._model.errors import IllegalActionError, SapiensError, describe, printable
from .._render.looks import status
from .game_files import open_game
from .rule_flags import add_rule_flags
from .terminal import BAD_INPUT, FAULT, clause_text, complain, table_text

_EXITS = {"sound": 0, "illegal": FAULT, "wrong-result": FAULT, "unreadable": BAD_INPUT, "error": BAD_INPUT}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a record")
    parser.add_argument(
        "--json", action="store_true", help="print a JSON list, with one object for each file"
    )
    add_rule_flags(parser, "rules (a record names its own, and needs only its .py files)", box=False)


def run(given: Namespace) -> int:
    """Replay records, and name the first illegal move of each."""
    verdicts = []
    for path in given.files:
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
    """What a script is told about one file, and the paragraphs that a person is shown besides."""
    try:
        record = open_game(path, given, only_record=True)
        state, moves = record.state, len(record.actions)
        message = f"{path}: sound, {moves} moves. {status(state._game)}"
        result = {"over": state.is_over, "scores": state.scores, "winners": state.winners}
    except IllegalActionError as error:
        refusal = {"move": error.move, "action": error.action, "clause": error.clause, "reason": error.reason}
        state = error.record.state
        details = [clause_text(state.rules, error.clause), table_text(state, error.record.names)]
        return {"status": "illegal", "message": f"{path}: {error}", **refusal}, details
    except WrongResultError as error:
        return {"status": "wrong-result", "message": str(error)}, []
    except SapiensError as error:
        return {
            "status": "unreadable",
            "message": "; ".join([str(error), *getattr(error, "__notes__", ())]),
        }, []
    except Exception as error:
        return {"status": "error", "message": f"{path}: {describe(error)}"}, []
    return {"status": "sound", "message": message, "moves": moves, **result}, []
