"""`sapiens-rules explain`."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.record import Record
from .._api.state import State
from .._core.visibility import is_shown
from .._formats.protocol import answer
from .._model import events
from .._model.errors import NotationError, printable
from .._model.phrases import Phrase
from .._model.tiles import STACK, Seat, face_down
from .._render.voice import Voice
from .game_files import add_file_arguments, open_game
from .terminal import FAULT, add_language_flag, clause_text, event_text, table_text, voice_in
from .typed_words import as_notation, squeezed


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument("action", nargs="*", metavar="ACTION", help="in notation, as this command lists it")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_language_flag(parser)


def run(given: Namespace) -> int:
    """List the legal actions of a position, or judge one action."""
    record = open_game(given.file, given, stop=given.move)
    state, voice = record.state, voice_in(record.state.rules, given.language, record.names)
    action = _in_notation(state, voice, " ".join(given.action))
    refusal = state.why_illegal(action) if given.action else None
    if given.json:
        print(json.dumps(_verdict(record, action, voice), indent=2))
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
    after, emitted = record.state.step(action)
    return after, tuple(
        evolve(event, tile=face_down(event.tile))
        if record.at_table and isinstance(event, events.TileMoved) and event.source == STACK
        else event
        for event in emitted
    )


def _verdict(record: Record, action: str, voice: Voice) -> dict[str, Any]:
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
    yield from (f"  {event_text(event, voice)}" for event in emitted)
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
