"""JSON Schemas for what the library writes. docs/schemas/ holds a copy of each."""

from __future__ import annotations

from typing import Any

import attrs

from .._engine.table import STEPS
from .._interface.definitions import Phase
from .._model.actions import Action
from .._model.codec import message_types
from .._model.events import Event
from .._model.messages import Message
from .envelopes import VERSION

Schema = dict[str, Any]
NAMES = ("action", "event", "position", "save", "view")

_NAME = "[a-z][a-z0-9_-]*"
_CELL = "[a-z][0-9]{1,2}"
_FACE = f"{_NAME}/{_NAME}"
_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
_INTEGER: Schema = {"type": "integer"}
_COUNT: Schema = {"type": "integer", "minimum": 0}
_SEAT_OR_NULL: Schema = {"type": ["integer", "null"], "minimum": 0}
_PLAIN: Schema = {"$ref": "#/$defs/plain"}


def _pattern(pattern: str) -> Schema:
    return {"type": "string", "pattern": f"^{pattern}$"}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _map(keys: str, values: Schema) -> Schema:
    return {"type": "object", "propertyNames": _pattern(keys), "additionalProperties": values}


def _table(properties: dict[str, Schema], required: list[str] | None = None) -> Schema:
    required = list(properties) if required is None else required
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


_TILE = _pattern(f"{_FACE}(!({_NAME}:)?p[0-9]+)?")
_FIELDS = {
    "int": _INTEGER,
    "bool": _FLAG,
    "str": _TEXT,
    "Cell": _pattern(_CELL),
    "Tile": _TILE,
    "Holder": {"anyOf": [_COUNT, {"const": "pool"}]},
    "Pile": {"anyOf": [_COUNT, {"enum": ["pool", "stack", "out"]}]},
    "Plain": _PLAIN,
    "Choice": _list(_PLAIN),
    "tuple[int, ...]": _list(_INTEGER),
    "tuple[Cell, ...]": _list(_pattern(_CELL)),
}
_PLAIN_DEFINITION = {
    "description": "A plugin's value. An empty object stands for None.",
    "anyOf": [
        {"type": ["boolean", "integer", "string"]},
        _list(_PLAIN),
        {**_table({"seat": _COUNT, "cell": _pattern(_CELL), "tile": _TILE}, []), "maxProperties": 1},
    ],
}


def _messages(base: type[Message]) -> Schema:
    return {
        "oneOf": [
            _table(
                {"type": {"const": name}, **{field.name: _FIELDS[field.type] for field in attrs.fields(kind)}}
            )
            for name, kind in message_types(base).items()
        ]
    }


def _position(hidden: bool, whole: bool) -> Schema:
    """`hidden` adds the keys that views lack, and `whole` requires every key."""
    names, unmarked = _list(_pattern(_NAME)), _list(_pattern(_FACE))
    placed, data = _list(_pattern(f"{_FACE} {_CELL} {_CELL}")), _map(_NAME, _PLAIN)
    by_cell = _map(_CELL, _pattern(_NAME))
    player = {
        "board": _TEXT,
        "hand": _list(_TILE),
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
        "step": {"enum": list(STEPS)},
        "token_used": _FLAG,
        "passed": _FLAG,
        "waiting": names,
        "questions": _list(_table({"decision": _pattern(_NAME), "seat": _COUNT, "payload": _PLAIN})),
        "overfull": _FLAG,
    }
    table = {"turn": _COUNT, "round": _COUNT, "pool": _list(_TILE), "discarded": unmarked, "data": data}
    if hidden:
        die = _table({"seed": _COUNT, "rolls": _COUNT}, None if whole else [])
        table |= {"stack": unmarked, "removed": unmarked, "die": die}
    table["moment"] = _table(moment, None if whole else ["step"])
    table["players"] = _list(_table(player, None if whole else ["board"]))
    return _table(table, None if whole else ["players"])


def _envelope(kind: str, rest: dict[str, Schema]) -> Schema:
    rules = {
        "plugins": _list(_TEXT),
        "versions": {"type": "object", "additionalProperties": _TEXT},
        "preset": _TEXT,
        "options": _map(_NAME, {"type": ["boolean", "integer", "string"]}),
    }
    return _table(
        {
            "format": {"const": f"sapiens-{kind}"},
            "version": {"const": VERSION},
            "rules": _table(rules),
            **rest,
        }
    )


def schema(name: str) -> Schema:
    view = {
        "seat": _SEAT_OR_NULL,
        "current_player": _SEAT_OR_NULL,
        "phase": {"enum": [phase.value for phase in Phase]},
        "scores": _list(_INTEGER),
        "winners": _list(_COUNT),
        "legal_actions": _list(_table({"text": _TEXT, "action": _messages(Action)})),
        "stack_size": _COUNT,
        "unseen": _list(_pattern(_FACE)),
        "position": _position(hidden=False, whole=True),
    }
    body = {
        "action": _messages(Action),
        "event": _messages(Event),
        "position": _position(hidden=True, whole=False),
        "save": _envelope("save", {"position": _position(hidden=True, whole=True)}),
        "view": _envelope("view", view),
    }[name]
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"sapiens-rules {name}"}
    return {**head, **body, "$defs": {"plain": _PLAIN_DEFINITION}}
