"""JSON Schemas for what the library writes. generate.py puts each in the package and in docs/schemas/.

Every type has a name under `$defs`, so that a generator of TypeScript gives it one too.
"""

from __future__ import annotations

import json
from inspect import get_annotations
from typing import Any

from sapiens_rules._formats.envelopes import LATEST
from sapiens_rules._model.actions import FORFEITS, Action
from sapiens_rules._model.events import Event
from sapiens_rules._model.messages import message_types
from sapiens_rules._model.words import Phase

Schema = dict[str, Any]
NAMES = ("action", "description", "event", "position", "record", "save", "view")

_NAME = "[a-z][a-z0-9_-]*"
_CELL = "[a-z][0-9]{1,2}"
_FACE = f"{_NAME}/{_NAME}"
_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
_INTEGER: Schema = {"type": "integer"}
_COUNT: Schema = {"type": "integer", "minimum": 0}
_SEAT_OR_NULL: Schema = {"type": ["integer", "null"], "minimum": 0}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _pattern(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^{pattern}$"}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _map(keys: str, values: Schema) -> Schema:
    return {"type": "object", "propertyNames": _pattern(keys), "additionalProperties": values}


def _table(properties: dict[str, Schema], required: list[str] | None = None) -> Schema:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


_FIELDS = {
    "int": _INTEGER,
    "bool": _FLAG,
    "str": _TEXT,
    "Cell": _ref("Cell"),
    "Tile": _ref("Tile"),
    "Holder": {"anyOf": [_COUNT, {"const": "pool"}]},
    "Pile": {"anyOf": [_COUNT, {"enum": ["pool", "stack", "out"]}]},
    "Plain": _ref("Plain"),
    "Reason": {"enum": list(FORFEITS)},
    "Phrase": _ref("Phrase"),
    "tuple[int, ...] | None": {"anyOf": [_list(_COUNT), {"type": "null"}]},
    "Shares": _list({**_list({"type": ["string", "integer"]}), "minItems": 3, "maxItems": 3}),
    "Arguments": _list(_ref("Plain")),
    "tuple[int, ...]": _list(_INTEGER),
    "tuple[Cell, ...]": _list(_ref("Cell")),
}


def _messages(base: type, union: str) -> dict[str, Schema]:
    kinds = {
        kind.__name__: _table(
            {"type": {"const": name}, **{f: _FIELDS[hint] for f, hint in get_annotations(kind).items()}},
            ["type", *(field for field in get_annotations(kind) if field != "shares")],
        )
        for name, kind in message_types(base).items()
    }
    return {**kinds, union: {"oneOf": [*map(_ref, kinds)]}}


def _position(hidden: bool, whole: bool) -> dict[str, Schema]:
    """`hidden` adds the keys that views lack, and `whole` requires every key that is always written."""
    names, unmarked = _list(_pattern(_NAME)), _list(_pattern(_FACE))
    placed, data = _list(_pattern(f"{_FACE} {_CELL} {_CELL}")), _map(_NAME, _ref("Plain"))
    by_cell = _map(_CELL, _pattern(_NAME))
    player = {
        "board": _TEXT,
        "hand": _list(_ref("Tile")),
        "tiles": placed,
        "abandoned": placed,
        "pieces": by_cell,
        "unclaimed": by_cell,
        "held": names,
        "used": names,
        "food": _COUNT,
        "shelter": _COUNT,
        "counters": _map(_NAME, _COUNT),
        "data": data,
    }
    moment = {
        "step": _pattern(f"{_NAME}(:[a-z]+)?"),
        "token_used": _FLAG,
        "passed": _FLAG,
        "waiting": names,
        "questions": _list(_ref("Question")),
        "overfull": _FLAG,
    }
    table = {
        "turn": _COUNT,
        "round": _COUNT,
        "pool": _list(_ref("Tile")),
        "discarded": unmarked,
        "data": data,
    }
    if hidden:
        die = _table({"seed": _COUNT, "rolls": _COUNT}, None if whole else [])
        table |= {"stack": unmarked, "removed": unmarked, "die": die}
    table |= {"moment": _ref("Moment"), "players": _list(_ref("Player"))}
    required = list(table) if whole else ["players"]
    table |= {"upcoming": _list(_COUNT), "skips": _list(_COUNT)} | ({} if whole else {"stack_size": _COUNT})
    table["forfeits"] = _list(_ref("Forfeit"))
    table["result"] = _table(
        {"scores": _list(_INTEGER), "winners": _list(_COUNT), "places": _list(_COUNT)}, ["scores", "winners"]
    )
    question = {"decision": _pattern(_NAME), "seat": _COUNT, "payload": _ref("Plain")}
    answer = _table({"seat": _COUNT, "action": _TEXT}, ["seat"])
    together = {"secret": _FLAG, "also": _list(_COUNT), "answers": _list(answer)}
    if hidden:
        table["unknown"] = _table({"stack_from": _COUNT, "removed": _FLAG})
    return {
        "Question": _table(question | together, list(question)),
        "Moment": _table(moment, None if whole else ["step"]),
        "Player": _table(player, None if whole else ["board"]),
        "Position": _table(table, required),
    }


def _envelope(kind: str, rest: dict[str, Schema], optional: dict[str, Schema] | None = None) -> Schema:
    head: dict[str, Schema] = {
        "format": {"const": f"sapiens-{kind}"},
        "version": {"enum": list(range(1, LATEST[kind] + 1))},
    }
    required = {**head, "rules": _ref("Rules"), **rest, "position": _ref("Position")}
    return _table(required | (optional or {}), list(required))


def _or_null(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _record() -> dict[str, Schema]:
    tagged = {**_table(dict.fromkeys(["date", "time", "datetime", "float"], _TEXT), []), "maxProperties": 1}
    fact = {"anyOf": [{"type": ["string", "number", "boolean"]}, {**tagged, "minProperties": 1}]}
    notes = {
        "facts": {"type": "object", "additionalProperties": fact},
        "heading": _list(_TEXT),
        "comments": _list(_table({"move": _COUNT, "text": _TEXT, "inline": _FLAG})),
        "claims": _list(_table({"move": _COUNT, "seat": _COUNT, "totals": _map(_NAME, _INTEGER)})),
    }
    record = {
        "names": _list(_TEXT),
        "at_table": _FLAG,
        "notes": _ref("Notes"),
        "start": _ref("Position"),
        "moves": _list(_ref("Move")),
        "result": _or_null(_ref("Result")),
    }
    memories = _map(_NAME, _table(dict.fromkeys(["per_seat", "secret", "shown"], _FLAG)))
    by_version = {"opening": _list(_ref("Event")), "memories": memories, "undo": _list(_ref("Position"))}
    move = {"seat": _SEAT_OR_NULL, "action": _or_null(_ref("Action")), "events": _list(_ref("Event"))}
    result = {"scores": _list(_INTEGER), "winners": _list(_COUNT), "forfeit": _or_null(_ref("Forfeit"))}
    return {
        "Notes": _table(notes),
        "Move": _table(move | {"change": {"type": ["object", "null"]}, "reveals": _FLAG}, list(move)),
        "Forfeit": _table({"seat": _COUNT, "reason": {"enum": list(FORFEITS)}}),
        "Result": _table(result),
        "Record": _envelope("stored-record", record, by_version),
    }


def _description() -> dict[str, Schema]:
    texts, colour = _list(_TEXT), _pattern("#[0-9a-fA-F]{6}")
    named = {"element": _TEXT, "label": _TEXT}
    face = {"name": _TEXT, "label": _TEXT, "symbol": _TEXT, "colour": colour, "ink": colour}
    cell = {
        **named,
        "cell": _ref("Cell"),
        "column": _COUNT,
        "row": _COUNT,
        "terrain": _ref("Face"),
        "value": _TEXT,
        "half": _or_null(_ref("PlacedHalf")),
        "token": _or_null(_ref("Token")),
        "piece": _or_null(_ref("Face")),
    }
    player = {
        "element": _TEXT,
        "name": _TEXT,
        "colour": colour,
        "score": _INTEGER,
        "food": _COUNT,
        "shelter": _COUNT,
        "facts": texts,
        "score_parts": _list(_table({"label": _TEXT, "value": _INTEGER})),
        "points": _list(_table({"label": _TEXT, "food": _INTEGER, "shelter": _INTEGER})),
        "board": _table({"width": _COUNT, "height": _COUNT, "cells": _list(_ref("BoardCell"))}),
        "hand": _list(_ref("OpenTile")),
        "held": _list(_ref("Token")),
        "used": _list(_ref("Token")),
    }
    choice = {
        "action": _ref("Action"),
        "label": _TEXT,
        "picks": _list(_ref("Pick")),
        "preview": texts,
        "reveals": _FLAG,
        "topic": {"type": ["integer", "null"], "minimum": 0},
    }
    whole = {
        "format": {"const": "sapiens-description"},
        "version": {"enum": [1, 2]},
        "language": _TEXT,
        "seat": _SEAT_OR_NULL,
        "current_player": _SEAT_OR_NULL,
        "round": _COUNT,
        "result": _or_null(_ref("Result")),
        "prompt": _TEXT,
        "pool": _table({**named, "stack_size": _COUNT, "facts": texts, "tiles": _list(_ref("OpenTile"))}),
        "players": _list(_ref("DescribedPlayer")),
        "choices": _list(_ref("Choice")),
        "help": _list(_ref("Topic")),
        "log": texts,
    }
    kinds = ["tile", "cell", "token", "seat", "pool", "word", "number", "action"]
    pick = {**named, "kind": {"enum": kinds}, "prompt": _TEXT}
    turn = {"seat": _SEAT_OR_NULL, "heading": _TEXT, "lines": texts}
    # Version 1 lacks these, so they are not required.
    new_in_player = {
        "place": {"type": ["integer", "null"], "minimum": 1},
        "left": {"enum": [*FORFEITS, None]},
    }
    new_in_whole = {
        "to_act": _list(_COUNT),
        "next": _list(_COUNT),
        "teams": _list(_list(_COUNT)),
        "notices": texts,
        "turns": _list(_table(turn)),
        "latest": _list(_table({**turn, "changed": texts})),
    }
    marker = _or_null(_table({"seat": _COUNT, "label": _TEXT}))
    return {
        "Face": _table(face),
        "PlacedHalf": _table({**face, "partner": _ref("Cell"), "is_abandoned": _FLAG}),
        "Token": _table({**named, "face": _ref("Face")}),
        "OpenTile": _table({**named, "halves": _list(_ref("Face")), "marker": marker}),
        "BoardCell": _table(cell),
        "DescribedPlayer": _table(player | new_in_player, list(player)),
        "Pick": _table(pick | {"half": _or_null(_ref("Face"))}, list(pick)),
        "Choice": _table(choice | {"can_undo": _FLAG}, list(choice)),
        "Topic": _table({"section": _TEXT, "title": _TEXT, "text": _TEXT}),
        "Description": _table(whole | new_in_whole, list(whole)),
    }


def _types(name: str) -> dict[str, Schema]:
    """Every type that a schema might use, its own among them."""
    rules = {
        "plugins": _list(_TEXT),
        "versions": {"type": "object", "additionalProperties": _TEXT},
        "preset": _TEXT,
        "options": _map(_NAME, {"type": ["boolean", "integer", "string"]}),
    }
    view = {
        "seat": _SEAT_OR_NULL,
        "current_player": _SEAT_OR_NULL,
        "phase": _ref("Phase"),
        "scores": _list(_INTEGER),
        "winners": _list(_COUNT),
        "legal_actions": _list(_ref("LegalAction")),
        "stack_size": _COUNT,
        "unseen": _list(_pattern(_FACE)),
    }
    tagged = {**_table({"seat": _COUNT, "cell": _ref("Cell"), "tile": _ref("Tile")}, []), "maxProperties": 1}
    value = {"anyOf": [_ref("Plain"), _ref("Phrase")]}
    unknown = {
        "type": {"type": "string", "not": {"enum": list(message_types(Event))}},
        "seat": _INTEGER,
        "cause": _TEXT,
    }
    return {
        "Cell": _pattern(_CELL),
        "Tile": _pattern(f"{_FACE}(!({_NAME}:)?p[0-9]+)?"),
        "Plain": {
            "description": "A plugin's value. An empty object stands for None.",
            "anyOf": [{"type": ["boolean", "integer", "string"]}, _list(_ref("Plain")), tagged],
        },
        "Phrase": _table(
            {"code": _TEXT, "template": _TEXT, "values": {"type": "object", "additionalProperties": value}}
        ),
        **_messages(Action, "Action"),
        **_messages(Event, "KnownEvent"),
        "UnknownEvent": {
            "description": "An event of a later version, which a client should ignore.",
            **_table(unknown, ["type"]),
            "additionalProperties": True,
        },
        "Event": {"anyOf": [_ref("KnownEvent"), _ref("UnknownEvent")]},
        **_position(hidden=name != "view", whole=name != "position"),
        "Rules": _table(
            rules | {"components": {"type": "object"}, "sources": rules["versions"]}, list(rules)
        ),
        "Phase": {"enum": [phase.value for phase in Phase]},
        "LegalAction": _table({"text": _TEXT, "action": _ref("Action")}),
        "Save": _envelope("save", {}),
        "View": _envelope("view", view, {"result": _ref("Result"), "to_act": _list(_COUNT)}),
        **_record(),
        **_description(),
    }


def schema(name: str) -> Schema:
    types = _types(name)
    body, used = types[name.capitalize()], dict[str, Schema]()
    while more := [t for t in types if t not in used and f'"#/$defs/{t}"' in json.dumps([body, used])]:
        used |= {title: {"title": title, **types[title]} for title in more}
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": name.capitalize()}
    return {**head, **body, "$defs": used}
