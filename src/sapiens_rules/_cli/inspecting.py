"""The commands that look into a file: `show`, `explain` and `verify`."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import evolve

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.narrator import Narrator, voice_of
from .._api.record import Record, last_picture, moves_of
from .._api.state import State
from .._core.audiences import is_shown
from .._core.game import removed_of, stack_of
from .._core.stand_ins import knows_removed
from .._formats.components import dealer_for, read_components
from .._formats.documents import write_file
from .._formats.positions import tiles_in_sight
from .._formats.protocol import answer
from .._formats.replays import play_at_table
from .._model import events
from .._model.errors import (
    IllegalActionError,
    NotationError,
    SapiensError,
    SetupError,
    WrongResultError,
    as_written,
    describe,
    printable,
    quote,
    remarks_of,
    with_notes,
)
from .._model.events import TileMoved
from .._model.phrases import Phrase
from .._model.progress import with_progress
from .._model.tiles import STACK, Seat, face_down
from .._render.log import lines_of
from .._render.sentences import status_phrase
from .._render.text import LEGEND
from .._render.voice import Voice
from .flags import add_rule_flags, load_rules
from .game_files import add_file_arguments, open_game
from .terminal import (
    BAD_INPUT,
    FAULT,
    add_language_flag,
    as_notation,
    cited,
    clause_text,
    complain,
    squeezed,
    table_text,
    voice_in,
)

# show


_WRITERS = {".html": Record.to_html, ".htm": Record.to_html, ".svg": last_picture}


def add_show_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    add_language_flag(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="a .html page that steps through the game, or a .svg of its end",
    )


def show(given: Namespace) -> int:
    """Draw a game as text, as a picture, or as a page."""
    record = open_game(given.file, given, stop=given.move)
    narrator = Narrator(record.state.rules, given.language, record.names)
    if given.output is None:
        voice = voice_of(narrator)
        facts = [printable(f"{name}: {value}") + "\n" for name, value in record.facts.items()]
        print(f"{''.join(facts)}{voice.say(LEGEND)}\n\n{table_text(record.state, voice)}")
        return 0
    writer = _WRITERS.get(Path(given.output).suffix.lower())
    if writer is None:
        raise SetupError(f"the output must end in .html or .svg, and {quote(given.output)} does not")
    write_file(given.output, writer(record, narrator))
    print(f"Wrote {printable(given.output)}")
    return 0


# explain


def add_explain_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("action", nargs="*", metavar="ACTION", help="in notation, as this command lists it")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_language_flag(parser)


def explain(given: Namespace) -> int:
    """List the legal actions of a position, or judge one action."""
    record = open_game(given.file, given, stop=given.move)
    state, voice = record.state, voice_in(record.state.rules, given.language, record.names)
    action = _in_notation(state, voice, " ".join(given.action))
    refusal = state.why_illegal(action) if given.action else None
    if given.json:
        print(json.dumps(_judgement(record, action, voice), indent=2))
        return FAULT if refusal else 0
    print(table_text(state, voice), end="\n\n")
    if refusal:
        reason = f"{voice.say(refusal.reason)} ({refusal.clause})"
        verdict = Phrase(
            "is-illegal", '"{action}" is illegal: {reason}', action=refusal.action, reason=reason
        )
        print(printable(voice.say(verdict)), clause_text(state.rules, voice, refusal.clause), sep="\n\n")
        return FAULT
    if given.action:
        print(*_earnings(record, action, voice), sep="\n")
    else:
        heading = Phrase("legal-actions", "Legal actions: {count}", count=len(state.legal_actions()))
        print(voice.say(heading), *state.legal_actions(), sep="\n  ")
    return 0


def _in_notation(state: State, voice: Voice, text: str) -> str:
    try:
        state.rules.parse(text)
    except NotationError:
        said = (
            str(action) for action in state.legal_actions() if squeezed(voice.say(action)) == squeezed(text)
        )
        return next(said, " ".join(as_notation(voice, text)))
    return text


def _step(record: Record, action: str) -> tuple[State, tuple[events.Event, ...]]:
    """At a real table nobody knows what would be drawn, so those tiles are shown face down."""
    if not record.at_table:
        return record.state.step(action)
    move = play_at_table(game_of(record.state), record.state.resolve(action), ())
    return State(move.after), tuple(
        evolve(event, tile=face_down(event.tile))
        if isinstance(event, events.TileMoved) and event.source == STACK
        else event
        for event in move.events
    )


def _judgement(record: Record, action: str, voice: Voice) -> dict[str, Any]:
    state = record.state
    if not action:
        return answer(game_of(state))
    if refusal := state.why_illegal(action):
        why = {"clause": refusal.clause, "code": refusal.code, "reason": voice.say(refusal.reason)}
        return {"action": refusal.action, "is_legal": False, **why}
    after, emitted = _step(record, action)
    happens = {"events": [event.to_dict() for event in emitted], "after": answer(game_of(after))}
    return {"action": str(state.resolve(action)), "is_legal": True, **happens}


def _is_routine(event: events.Event) -> bool:
    """The turn passing on is no earning."""
    is_deal = isinstance(event, events.TileMoved) and (event.source, event.target) == (STACK, "pool")
    return isinstance(event, events.ROUTINE) or (is_deal and "." not in event.cause)


def _earnings(record: Record, action: str, voice: Voice) -> Iterator[str]:
    state, (after, emitted) = record.state, _step(record, action)
    emitted = tuple(event for event in emitted if is_shown(voice.rules, event) and not _is_routine(event))
    yield voice.say(Phrase("is-legal", '"{action}" is legal:', action=str(state.resolve(action))))
    yield from (cited(line) for line in lines_of(voice, emitted, looks_ahead=True) if line.text)
    for seat, (old, new) in enumerate(zip(state.players, after.players, strict=True)):
        if seat == state.current_player or (old.food, old.shelter) != (new.food, new.shelter):
            text = "{seat}: food {food} to {new_food}, shelter {shelter} to {new_shelter}"
            yield voice.say(
                Phrase(
                    "totals-change",
                    text,
                    seat=Seat(seat),
                    food=old.food,
                    new_food=new.food,
                    shelter=old.shelter,
                    new_shelter=new.shelter,
                )
            )
    yield ""
    bonuses = assembly_of(state.rules).bonuses
    earned = (bonuses[event.scene].clause for event in emitted if isinstance(event, events.BonusEarned))
    for clause in dict.fromkeys([*(event.cause for event in emitted), *earned]):
        yield clause_text(state.rules, voice, clause)


# verify


_EXITS = {
    "sound": 0,
    "illegal": FAULT,
    "wrong-result": FAULT,
    "wrong-tiles": FAULT,
    "unreadable": BAD_INPUT,
    "error": BAD_INPUT,
}


def add_verify_arguments(parser: ArgumentParser) -> None:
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


def verify(given: Namespace) -> int:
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
        state, moves = record.state, len(moves_of(record))
        if fault := _box_fault(record, given):
            (move, line), problem = fault
            where = f"{path}, line {line}" if line else path
            where += f", move {move}" if move else ", the start"
            return {"status": "wrong-tiles", "message": f"{where}: {problem}", "move": move, "line": line}, []
        sound = Phrase(
            "sound", "sound, {moves} moves. {status}", moves=moves, status=status_phrase(game_of(state))
        )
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
        when = {} if error.move is None else {"move": error.move}
        return {"status": "wrong-result", "message": str(error), **when}, []
    except SapiensError as error:
        return {"status": "unreadable", "message": with_notes(error)}, []
    except Exception as error:
        return {"status": "error", "message": f"{path}: {describe(error)}"}, []
    return {"status": "sound", "message": message, "moves": moves, **result}, []


def _box_fault(record: Record, given: Namespace) -> tuple[tuple[int, int | None], str] | None:
    """The number and line of the first move after which the box has too few of a tile, and the fault."""
    rules = assembly_of(record.state.rules)
    own = (
        read_components(rules, given.components)
        if given.components
        else given.rules and assembly_of(load_rules(given)).own_box
    )
    if not (own or given.box):
        return None
    box = Counter(dealer_for(rules.with_box(own or None)).tiles[len(record.state.players)])
    start = game_of(record.states[0])
    seen = tiles_in_sight(start)
    total = seen.total() + len(start.stack)
    seen.update(removed_of(start) if knows_removed(start) else ())
    seen.update(() if record.at_table else stack_of(start))
    for number, move in enumerate([None, *(moves_of(record) if record.at_table else ())]):
        for event in move.events if move else ():
            if isinstance(event, TileMoved):
                seen[event.tile.unmarked] += (event.source == STACK) - (event.target == STACK)
        for tile in seen - box:
            where = (move and move.written) or (number, None)
            return where, f"there are {seen[tile]} of {tile}, and the box has {box[tile]}"
    if total > box.total():
        return (0, None), f"there are {total} tiles, and the box has {box.total()}"
    return None
