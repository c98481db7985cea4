"""Records as JSON, for a server: the moves with their events, and the positions that it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from math import isfinite
from typing import Any, TypeVar

from .._core.turn import settle
from .._loading.assembly import Assembly, rules_of
from .._model.errors import quote
from .._model.nodes import Node
from .._model.plain import HUGE, is_storable
from .envelopes import envelope, open_envelope, stored_rules, upgrades_in, without_removed_options
from .history import Moment, Source, history_table, read_history
from .moves import Claim, Comment
from .records import Fact, Margins, read_names
from .results import Result, read_result, result_of, result_table
from .saves import read_moment

T = TypeVar("T")
STORED = "stored-record"
# The facts that JSON has no value for. A datetime is also a date, so it comes first.
_TAGS: dict[str, tuple[type, Callable[[str], Fact]]] = {
    "datetime": (datetime, datetime.fromisoformat),
    "date": (date, date.fromisoformat),
    "time": (time, time.fromisoformat),
    "float": (float, float),
}


def record_table(moment: Moment, margins: Margins, result: Result | None) -> dict[str, Any]:
    return {
        **envelope(STORED, rules_of(moment.game)),
        "names": list(margins.names),
        "at_table": margins.at_table,
        "notes": {
            "facts": {name: _fact_value(fact) for name, fact in margins.facts.items()},
            "heading": list(margins.heading),
            "comments": _by_move_table(margins.comments),
            "claims": _by_move_table(margins.claims),
        },
        **history_table(moment),
        "result": result_table(result),
    }


def _fact_value(fact: Fact) -> object:
    if isinstance(fact, str | int) or (isinstance(fact, float) and isfinite(fact)):
        return fact
    return next({tag: str(fact)} for tag, (kind, _) in _TAGS.items() if isinstance(fact, kind))


def _by_move_table(notes: Mapping[int, Sequence[Comment | Claim]]) -> list[dict[str, Any]]:
    return [{"move": number, **note._asdict()} for number in sorted(notes) for note in notes[number]]


def read_stored_record(
    node: Node, rules: Assembly | None, loose: Sequence[object] = ()
) -> tuple[Moment, Margins, Result | None]:
    """It reads the latest position, and leaves the other positions and the moves for later."""
    required = ["rules", "names", "at_table", "notes", "start", "moves", "undo", "position", "result"]
    table = open_envelope(node, STORED, required)
    with stored_rules(without_removed_options(table["rules"], rules, loose), rules, loose) as rules:
        game = read_moment(rules, table["position"], settle)
        result = read_result(table["result"], game) or result_of(game, None)
    players, at_table = len(game.players), table["at_table"].flag()
    source = Source(rules, node.place, players, at_table, upgrades_in(table["rules"], rules))
    moment = read_history(table, source, game)
    notes = table["notes"].table(["facts", "heading", "comments", "claims"])

    def claim(seat: Node, totals: Node) -> Claim:
        entries = totals.entries() or totals.fail("a claim needs a total")
        numbers = {name: item.integer(-HUGE, HUGE) for name, item in entries.items()}
        return Claim(seat.integer(0, players - 1), numbers)

    def comment(text: Node, inline: Node) -> Comment:
        return Comment(_line(text), inline.flag())

    margins = Margins(
        names=read_names(table["names"], players),
        at_table=at_table,
        forfeit=result.forfeit if result else None,
        facts=_read_facts(notes["facts"]),
        heading=tuple(map(_line, notes["heading"].items())),
        comments=_read_by_move(notes["comments"], moment.number, Comment._fields, comment),
        claims=_read_by_move(notes["claims"], moment.number, Claim._fields, claim),
    )
    return moment, margins, result


def _read_by_move(node: Node, moves: int, keys: Sequence[str], read: Callable[..., T]) -> dict[int, list[T]]:
    notes: dict[int, list[T]] = {}
    for item in node.items():
        table = item.table(["move", *keys])
        notes.setdefault(table["move"].integer(0, moves), []).append(read(*(table[key] for key in keys)))
    return notes


def _line(node: Node) -> str:
    """A line break in a comment would put the rest of it among the moves of `to_text`."""
    if "\n" in node.text() or not is_storable(node.text()):
        node.fail(f"expected one line of text, not {quote(node.value)}")
    return node.text()


def _read_facts(node: Node) -> dict[str, Fact]:
    """The names of facts are the user's own, so they are not folded as other keys are."""
    if not isinstance(node.value, dict):
        node.fail(f"expected a table of keys and values, not {quote(node.value)}")
    return {name: _fact(Node(value, f"{node.place}, {quote(name)}")) for name, value in node.value.items()}


def _fact(node: Node) -> Fact:
    if isinstance(node.value, str | int | float):
        return node.value
    match list(node.entries().items()) if isinstance(node.value, dict) else None:
        case [(tag, text)] if tag in _TAGS:
            try:
                return _TAGS[tag][1](text.text())
            except ValueError:
                text.fail(f"{quote(text.value)} is not a {tag}")
    node.fail(f'expected text, a number or a table such as {{"date": "2026-01-31"}}, not {quote(node.value)}')
