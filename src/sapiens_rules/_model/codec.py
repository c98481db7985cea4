"""JSON for actions, events and plain values."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from inspect import get_annotations
from typing import Any, TypeVar

import attrs

from .cells import Cell
from .errors import FormatError, NotationError, quote
from .nodes import Node
from .plain import DEEPEST, HUGE, LARGEST, Plain
from .source import MOST_BYTES, check_depth, cure, decode, too_deep
from .tiles import OUT, POOL, STACK, Seat, Tile, is_name

M = TypeVar("M")


def dump_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def load_json(data: str | bytes, place: str, most: int = MOST_BYTES) -> Node:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            repeated = next(key for key, count in Counter(key for key, _ in pairs).items() if count > 1)
            raise FormatError(f"{place}: the key {quote(repeated)} is given twice")
        return found

    text = decode(data, place, most)
    try:
        value = json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise FormatError(
            f"{place}, line {error.lineno}, column {error.colno}: not JSON: {error.msg}{_cure(text, error)}"
        ) from None
    except ValueError:
        raise FormatError(f"{place}: a number has too many digits") from None
    except RecursionError:
        raise too_deep(place) from None
    check_depth(value, place)
    return Node(value, place)


def copied_json(value: object, place: str, most: int) -> Node:
    """A value that the caller can no longer change, for a reader that keeps parts of it for later."""
    try:
        return load_json(dump_json(value), place, most)
    except (TypeError, ValueError, RecursionError) as error:
        raise FormatError(f"{place}: JSON cannot hold it: {error}") from None


def _cure(text: str, error: json.JSONDecodeError) -> str:
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if text.endswith((".json", ".toml")):
        return "; pass the text of the file, and not its name"
    if error.msg == "Extra data" and rest.startswith("{"):
        return "; a second object starts here, so give each a file of its own"
    if (before + rest[:1]).endswith((",]", ",}")) or (rest[:1] == "," and rest[1:].lstrip()[:1] in "]}"):
        return "; take out the comma after the last item"
    return cure(rest.partition("\n")[0], error.lineno, not before)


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


def _choice(node: Node) -> tuple[Plain, ...]:
    words: list[Plain] = []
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
    "int": (int, lambda node: node.integer(-HUGE, HUGE)),
    "bool": (_same, Node.flag),
    "str": (_same, Node.text),
    "Cell": (str, lambda node: node.parse(Cell)),
    "Tile": (str, lambda node: node.parse(Tile.parse)),
    "Holder": (_same, _pile(POOL)),
    "Pile": (_same, _pile(POOL, STACK, OUT)),
    "Plain": (encode_plain, decode_plain),
    "Arguments": (encode_plain, _choice),
    "tuple[int, ...]": (list, lambda node: tuple(item.integer(-HUGE, HUGE) for item in node.items())),
    "tuple[Cell, ...]": (
        lambda cells: [str(cell) for cell in cells],
        lambda node: tuple(item.parse(Cell) for item in node.items()),
    ),
}


@cache
def type_name(kind: type) -> str:
    """`UseBonus` is written `use-bonus`."""
    return re.sub(r"(?<!^)(?=[A-Z])", "-", kind.__name__).lower()


_TYPES: dict[str, type] = {}


def register(kind: type) -> None:
    """attrs makes each class twice, and the later one takes the place of the earlier."""
    _TYPES[type_name(kind)] = kind


def message_types(base: type) -> dict[str, Any]:
    return {name: kind for name, kind in _TYPES.items() if issubclass(kind, base)}


@cache
def field_types(kind: type) -> dict[str, str]:
    """Each field's annotation as it is written. `attrs.resolve_types` changes those of `attrs.fields`."""
    return get_annotations(kind)


def encode_message(message: Any) -> dict[str, Any]:
    kind: type = type(message)
    fields = {name: FIELDS[hint][0](getattr(message, name)) for name, hint in field_types(kind).items()}
    return {"type": type_name(kind), **fields}


def decode_message(base: type[M], node: Node) -> M:
    kinds = message_types(base)
    entries = node.entries()
    if "type" not in entries:
        node.fail('the key "type" is missing')
    kind = kinds[entries["type"].one_of("type", kinds)]
    hints = field_types(kind)
    defaults = {f.name: f.default for f in attrs.fields(kind) if f.default is not attrs.NOTHING}
    table = node.table(["type", *(name for name in hints if name not in defaults)], defaults)
    message: M = kind(*(FIELDS[hint][1](table[name]) for name, hint in hints.items()))
    return message
