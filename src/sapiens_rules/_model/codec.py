"""JSON for actions, events and plain values."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import attrs

from . import actions
from .actions import Action, Choice
from .cells import Cell
from .errors import FormatError, NotationError, quote
from .events import event_types
from .messages import Message
from .nodes import Node
from .plain import DEEPEST, LARGEST, Plain
from .source import check_depth, decode, too_deep
from .tiles import OUT, POOL, STACK, Seat, Tile, is_name

M = TypeVar("M", bound=Message)


def dump_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def load_json(data: str | bytes, place: str) -> Node:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise FormatError(f"{place}: the key {quote(key)} is given twice")
            found[key] = value
        return found

    try:
        value = json.loads(decode(data, place), object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"{place}, line {error.lineno}, column {error.colno}: not JSON: {error.msg}"
        ) from None
    except ValueError:
        raise FormatError(f"{place}: a number has too many digits") from None
    except RecursionError:
        raise too_deep(place) from None
    check_depth(value, place)
    return Node(value, place)


def encode_plain(value: object) -> Any:
    """A plain value in a form that JSON and TOML both hold. TOML has no null, so None is an empty table."""
    if isinstance(value, tuple):
        return [encode_plain(item) for item in value]
    if isinstance(value, Seat):
        return {"seat": int(value)}
    if isinstance(value, Cell | Tile):
        return {type(value).__name__.lower(): str(value)}
    return {} if value is None else value


def decode_plain(node: Node, depth: int = 0) -> Plain:
    if isinstance(node.value, bool | str):
        return node.value
    if isinstance(node.value, int):
        return node.integer(-LARGEST)
    if isinstance(node.value, list | tuple):
        if depth == DEEPEST:
            node.fail(f"nested too deeply; the limit is {DEEPEST} lists")
        return tuple(decode_plain(item, depth + 1) for item in node.items())
    if isinstance(node.value, dict):
        match list(node.entries().items()):
            case []:
                return None
            case [("seat", inner)]:
                return Seat(inner.integer(0, 99))
            case [("cell", inner)]:
                return inner.parse(Cell)
            case [("tile", inner)]:
                return inner.parse(Tile.parse)
    node.fail(
        f"expected a flag, a whole number, text, a list, or one seat, cell or tile, not {quote(node.value)}"
    )


def _name(text: str) -> str:
    if not is_name(text):
        raise NotationError(f"{quote(text)} is not a name")
    return text


def _choice(node: Node) -> Choice:
    words = []
    for item in node.items(100):
        word = item.parse(_name) if isinstance(item.value, str) else decode_plain(item)
        if word is None or isinstance(word, bool | tuple):
            item.fail(f"expected a number, a word, a seat, a cell or a tile, not {quote(item.value)}")
        words.append(word)
    return tuple(words)


def _pile(*names: str) -> Callable[[Node], int | str]:
    return lambda node: node.one_of("pile", names) if isinstance(node.value, str) else node.integer()


def _same(value: object) -> object:
    return value


# How each annotation of an action's or event's field is written and read.
FIELDS: dict[str, tuple[Callable[[Any], object], Callable[[Node], object]]] = {
    "int": (int, lambda node: node.integer(-LARGEST)),
    "bool": (_same, Node.flag),
    "str": (_same, Node.text),
    "Cell": (str, lambda node: node.parse(Cell)),
    "Tile": (str, lambda node: node.parse(Tile.parse)),
    "Holder": (_same, _pile(POOL)),
    "Pile": (_same, _pile(POOL, STACK, OUT)),
    "Plain": (encode_plain, decode_plain),
    "Choice": (encode_plain, _choice),
    "tuple[int, ...]": (list, lambda node: tuple(item.integer(-LARGEST) for item in node.items())),
    "tuple[Cell, ...]": (
        lambda cells: [str(cell) for cell in cells],
        lambda node: tuple(item.parse(Cell) for item in node.items()),
    ),
}


def type_name(kind: type) -> str:
    """`UseBonus` is written `use-bonus`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "-", kind.__name__).lower()


_ACTIONS = [kind for kind in vars(actions).values() if isinstance(kind, type) and Action in kind.__bases__]
_TYPE_NAMES = {kind: type_name(kind) for kind in (*_ACTIONS, *event_types())}


def message_types(base: type[Message]) -> dict[str, Any]:
    return {name: kind for kind, name in _TYPE_NAMES.items() if issubclass(kind, base)}


def encode_message(message: Any) -> dict[str, Any]:
    kind = type(message)
    fields = {f.name: FIELDS[f.type][0](getattr(message, f.name)) for f in attrs.fields(kind)}
    return {"type": _TYPE_NAMES[kind], **fields}


def decode_message(base: type[M], node: Node) -> M:
    kinds = message_types(base)
    entries = node.entries()
    if "type" not in entries:
        node.fail('the key "type" is missing')
    kind = kinds[entries["type"].one_of("type", kinds)]
    fields = attrs.fields(kind)
    defaults = {f.name: f.default for f in fields if f.default is not attrs.NOTHING}
    table = node.table(["type", *(f.name for f in fields if f.name not in defaults)], defaults)
    message: M = kind(*(FIELDS[f.type][1](table[f.name]) for f in fields))
    return message
