"""Records as JSON, for a server: each move with its events and what it changed."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from functools import lru_cache, partial
from math import isfinite
from typing import Any

import attrs
from attrs import Factory, frozen

from .._core.game import unknown_of
from .._loading.assembly import Assembly, rules_of
from .._model.actions import Action
from .._model.codec import Folded, dump_json, keys_of, structure, within
from .._model.errors import FormatError, SapiensError, at, each, one_of, quote, wrong_result
from .._model.events import Event
from .._model.messages import read_message
from .._model.plain import is_storable
from . import migrations
from .documents import Document
from .envelopes import (
    STORED,
    Envelope,
    RulesTable,
    envelope,
    named_rules,
    open_envelope,
    upgrades,
    with_components,
    with_own_options,
)
from .history import Entry, MemoryTable, Source, StoredMove, changed, entries_until, source_of, to_go_on_from
from .positions import PositionTable
from .record_lines import Claim, Comment
from .results import ResultTable, result_table
from .text_records import Fact, Margins, require_names

# The facts that JSON has no value for. A datetime is also a date, so it comes first.
_TAGS: dict[str, tuple[type, Callable[[str], Fact]]] = {
    "datetime": (datetime, datetime.fromisoformat),
    "date": (date, date.fromisoformat),
    "time": (time, time.fromisoformat),
    "float": (float, float),
}


def record_table(last: Entry, margins: Margins) -> dict[str, Any]:
    start, *entries = entries_until(last)
    head = envelope(STORED, rules_of(last.game), 2)
    if last.source and last.source.upgraded:  # a finished game stays under the rules that it was played by
        head["rules"] = last.source.stored_rules
    return {
        **head,
        "memories": _memories_table(last),
        "names": list(margins.names),
        "at_table": margins.at_table,
        "notes": {
            "facts": {name: _fact_value(fact) for name, fact in margins.facts.items()},
            "heading": list(margins.heading),
            "comments": _by_move_table(margins.comments),
            "claims": _by_move_table(margins.claims),
        },
        "start": start.position,
        "opening": [event.to_dict() for event in start.events],
        "moves": [entry.written for entry in entries],
        "position": last.position,
        "result": result_table(last.game),
    }


def _memories_table(last: Entry) -> dict[str, Any]:
    source = source_of(last)
    memories = {**(source.memories if source else {}), **rules_of(last.game).memories}
    return {
        name: {key: getattr(m, key) for key in attrs.fields_dict(MemoryTable)} for name, m in memories.items()
    }


def _fact_value(fact: Fact) -> object:
    if isinstance(fact, str | int) or (isinstance(fact, float) and isfinite(fact)):
        return fact
    return next({tag: str(fact)} for tag, (kind, _) in _TAGS.items() if isinstance(fact, kind))


def _by_move_table(notes: Mapping[int, Sequence[Comment | Claim]]) -> list[dict[str, Any]]:
    return [{"move": number, **note._asdict()} for number in sorted(notes) for note in notes[number]]


@frozen(eq=False, repr=False, slots=False)
class _CommentTable:
    move: int
    text: str
    inline: bool


@frozen(eq=False, repr=False, slots=False)
class _ClaimTable:
    move: int
    seat: int
    totals: dict[Folded, int]


@frozen(eq=False, repr=False, slots=False)
class _NotesTable:
    facts: dict[str, Any]  # their names are the user's own, so they are not folded as other keys are
    heading: list[str]
    comments: list[_CommentTable]
    claims: list[_ClaimTable]


@frozen(eq=False, repr=False, slots=False)
class _StoredTable(Envelope):
    rules: RulesTable
    names: tuple[str, ...]
    at_table: bool
    notes: _NotesTable
    start: Any
    moves: list[Any]
    position: Any
    result: ResultTable | None
    opening: list[Any] = Factory(list)
    memories: dict[str, MemoryTable] = Factory(dict)
    undo: list[Any] = Factory(list)  # in version 1


def read_stored_record(
    file: Document, rules: Assembly | None, loose: Sequence[object] = ()
) -> tuple[Entry, Margins]:
    with at(file.place):
        table = open_envelope(file.value, STORED, _StoredTable)
        with at("rules"):
            rules = named_rules(
                table.rules, rules, loose, partial(with_own_options, is_over=bool(table.result))
            )
            if table.version > 1 and table.rules.components is None:
                rules = with_components(rules, None)
        upgraded = upgrades(table.rules.versions, rules.plugins, table.rules.sources)
        source = Source(rules, file.place, keys_of(file.value)["rules"], table.memories, upgraded)
        with at("start"):
            seats = len(structure(table.start, PositionTable).players)
        moves = _read_moves(table.moves, seats)
        require_names(table.names, seats)
        opening = each("opening", table.opening, partial(_event, seats))
    start = Entry(None, opening, source=source, position=table.start)
    if table.version == 1:
        positions = [table.start, *table.undo, table.position]
        last = migrations.history_of_0_3_0(moves, positions, table.result, table.at_table, source)
    else:
        last = _history(start, moves, table)
    with at(file.place), at("notes"):
        notes = _read_notes(table.notes, last.number, seats)
    return to_go_on_from(last), Margins(table.names, table.at_table or bool(unknown_of(last.game)), *notes)


def _history(entry: Entry, moves: list[StoredMove], table: _StoredTable) -> Entry:
    source, position = entry.source, table.start
    assert source is not None
    try:
        for move, written in zip(moves, table.moves, strict=True):
            if move.change is not None:
                position = changed(position, move.change)
            known = {"position": None if move.change is None else position, "reveals": move.reveals}
            entry = Entry(entry, move.events, move.seat, move.action, source=source, written=written, **known)
    except FormatError:
        with at(f"{source.place}, move {entry.number + 1}, change"):
            raise
    if entry.position != table.position:
        raise wrong_result(
            source.place, entry.number, "the stored position is not the one that the moves give"
        )
    claim = table.result and attrs.asdict(table.result, filter=lambda field, _: field.name != "places")
    if dump_json(claim) != dump_json(result_table(entry.game)):
        raise wrong_result(source.place, entry.number, "the stored result is not that of the last position")
    return entry


# A server reads every move of a game at every request, so these do without cattrs, and decode a message once.


_MOVE_KEYS = ("seat", "action", "events", "change", "reveals")


def _read_moves(values: list[Any], seats: int) -> list[StoredMove]:
    moves: list[StoredMove] = []
    try:
        for value in values:
            moves.append(_move(value, seats))
    except SapiensError:
        with at(f"move {len(moves) + 1}"):
            raise
    return moves


def _move(value: Any, seats: int) -> StoredMove:
    match value:
        case {"seat": None, "action": None, "events": list(events)}:
            seat, action = None, None
        case {"seat": int(seat), "action": dict(written), "events": list(events)} if type(seat) is int:
            seat, action = within(seat, 0, seats - 1), _decoded(Action, written)
        case _:
            raise FormatError(
                f"expected a table with a seat, an action and a list of events, not {quote(value)}"
            )
    for key in value:
        one_of("key", key, _MOVE_KEYS)
    told = each("events", events, partial(_event, seats))
    return StoredMove(seat, action, told, value.get("change"), value.get("reveals", False) is not False)


def _event(seats: int, value: object) -> Event:
    event: Event = _decoded(Event, value)
    if not 0 <= event.seat < seats:
        raise FormatError(f"there is no seat {quote(event.seat)} in this game")
    return event


def _decoded(kind: type, value: Any) -> Any:
    """marshal makes a key that tells 1 from true and 1.0, and it is several times quicker than JSON."""
    key = marshal.dumps(value, 2)
    return _decoded_once(kind, key) if len(key) < 500 else read_message(kind, value)


@lru_cache(maxsize=20_000)
def _decoded_once(kind: type, key: bytes) -> Any:
    return read_message(kind, marshal.loads(key))


def _read_notes(notes: _NotesTable, moves: int, players: int) -> tuple[Any, ...]:
    comments: dict[int, list[Comment]] = {}
    claims: dict[int, list[Claim]] = {}
    with at("comments"):
        for comment in notes.comments:
            comments.setdefault(within(comment.move, 0, moves), []).append(
                Comment(_line(comment.text), comment.inline)
            )
    with at("claims"):
        for claim in notes.claims:
            if not claim.totals:
                raise FormatError("a claim needs a total")
            claims.setdefault(within(claim.move, 0, moves), []).append(
                Claim(within(claim.seat, 0, players - 1), claim.totals)
            )
    facts = {name: _fact(name, value) for name, value in notes.facts.items()}
    return facts, each("heading", notes.heading, _line), comments, claims


def _line(text: str) -> str:
    """A line break in a comment would put the rest of it among the moves of `to_text`."""
    if "\n" in text or not is_storable(text):
        raise FormatError(f"expected one line of text, not {quote(text)}")
    return text


def _fact(name: str, value: object) -> Fact:
    if isinstance(value, str | int | float):
        return value
    with at(f"facts, {quote(name)}"):
        match list(value.items()) if isinstance(value, dict) else None:
            case [(tag, str(text))] if tag in _TAGS:
                try:
                    return _TAGS[tag][1](text)
                except ValueError:
                    raise FormatError(f"{quote(text)} is not a {tag}") from None
        raise FormatError(
            f'expected text, a number or a table such as {{"date": "2026-01-31"}}, not {quote(value)}'
        )
