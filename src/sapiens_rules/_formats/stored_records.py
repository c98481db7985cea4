"""Records as JSON, for a server: the moves with their events, and the positions that it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from math import isfinite
from typing import Any

from attrs import frozen

from .._core.game import fixed_result, unknown_of
from .._loading.assembly import Assembly, rules_of
from .._model.codec import Folded, structure, within
from .._model.errors import FormatError, at, each, quote
from .._model.plain import is_storable
from . import migrations
from .documents import Document
from .envelopes import (
    STORED,
    Envelope,
    RulesTable,
    envelope,
    open_envelope,
    stored_rules,
    upgrades,
    without_removed_options,
)
from .history import Moment, PlayedMove, Source, history_table, read_history
from .positions import PositionTable
from .record_lines import Claim, Comment
from .results import ResultTable, result_table, with_result
from .saves import read_moment
from .text_records import Fact, Margins, require_names

# The facts that JSON has no value for. A datetime is also a date, so it comes first.
_TAGS: dict[str, tuple[type, Callable[[str], Fact]]] = {
    "datetime": (datetime, datetime.fromisoformat),
    "date": (date, date.fromisoformat),
    "time": (time, time.fromisoformat),
    "float": (float, float),
}


def record_table(moment: Moment, margins: Margins) -> dict[str, Any]:
    return {
        **envelope(STORED, rules_of(moment.game), 2),
        "names": list(margins.names),
        "at_table": margins.at_table,
        "notes": {
            "facts": {name: _fact_value(fact) for name, fact in margins.facts.items()},
            "heading": list(margins.heading),
            "comments": _by_move_table(margins.comments),
            "claims": _by_move_table(margins.claims),
        },
        **history_table(moment),
        "result": result_table(moment.game),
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
    undo: list[Any]
    position: Any
    result: ResultTable | None


def read_stored_record(
    file: Document, rules: Assembly | None, loose: Sequence[object] = ()
) -> tuple[Moment, Margins]:
    """It reads the latest position, and leaves the other positions and the moves for later."""
    with at(file.place):
        table = open_envelope(file.value, STORED, _StoredTable)
        positions = [table.start, *table.undo, table.position]
        start, *undo, latest = migrations.with_stand_ins(positions, table.version, table.at_table)
        with stored_rules(without_removed_options(table.rules, rules, loose), rules, loose) as rules:
            with at("position"):
                game = read_moment(rules, structure(latest, PositionTable))
            forfeit = None
            if table.result and table.result.forfeit and table.version == 1:
                forfeit = migrations.stored_forfeit(game, table.result)
            elif table.result and not fixed_result(game):
                game = with_result(game, table.result.read(game))
        players, at_table = len(game.players), table.at_table or bool(unknown_of(game))
        source = Source(rules, file.place, players, at_table, upgrades(table.rules.versions, rules.plugins))
        moment = read_history(start, table.moves, undo, game, source)
        if forfeit:
            moment = PlayedMove(moment, moment.number + 1, forfeit)
        require_names(table.names, players)
        with at("notes"):
            notes = _read_notes(table.notes, moment.number, players)
    return moment, Margins(table.names, at_table, *notes)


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
