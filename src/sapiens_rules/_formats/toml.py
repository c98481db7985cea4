"""Reading TOML as people save it, and writing the little of it that records need."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import date, time
from importlib.resources.abc import Traversable
from os import PathLike
from typing import Any

from .._model.codec import load_json
from .._model.errors import FormatError, printable, quote
from .._model.nodes import Node
from .._model.source import check_depth, cure, decode, require_size, too_deep
from .files import read_file
from .typed_toml import Source, as_toml

_BARE_KEY = re.compile(r"[a-z0-9_-]+")  # 0.2.0 keeps a capital only between quotes
_WIDTH = 100


class Document(Node):
    """A whole TOML file."""

    __slots__ = ("source",)
    source: Source


def load_toml(data: str | bytes, place: str) -> Node:
    text, source = as_toml(decode(data, place), place)
    try:
        value = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise FormatError(f"{place}: not TOML: {printable(str(error)[-200:])}{_cure(text, error)}") from None
    except ValueError:
        raise FormatError(f"{place}: a number has too many digits") from None
    except RecursionError:
        raise too_deep(place) from None
    check_depth(value, place)
    document = Document(value, place)
    document.source = source
    return document


def _cure(text: str, error: Exception) -> str:
    lines, at = text.split("\n"), re.search(r"at line (\d+), column (\d+)", str(error)[-100:])
    starts = [number for number, line in enumerate(lines, 1) if re.match(r"[ \t]*+format[ \t]*+=", line)]
    if len(starts) > 1:
        return f"; a second game starts on line {starts[1]}, so give each a file of its own"
    if text.lstrip().startswith("{"):
        return "; it looks like JSON, so read its text with from_json"
    if at is None:
        return ""
    number, column = int(at[1]), int(at[2]) - 1
    line = lines[number - 1]
    if re.match(r"[ \t]*+\w++/\w++[ \t]*+=", line):
        return '; a tile needs quotes, as in "a/b" = 2'
    if word := re.fullmatch(r"[ \t]*+[\w-]++[ \t]*+=[ \t]*+([a-z][\w./-]{0,60})[ \t]*+", line):
        return f'; text needs quotes, as in "{printable(word[1])}"'
    if line[column:].rstrip() == "," or (
        line[column : column + 1] == "}" and line[:column].rstrip()[-1:] == ","
    ):
        return f"; take out the last comma in {quote(line.strip())}"
    return cure(line, number, all(earlier.lstrip()[:1] in ("", "#") for earlier in lines[: number - 1]))


def load_either(data: str | bytes, place: str) -> Node:
    """JSON or TOML, told apart by the file's name or its first sign: no TOML file starts with a brace."""
    text = decode(data, place)
    is_json = text.lstrip().startswith("{") or place.lower().endswith(".json")
    return load_json(text, place) if is_json else load_toml(text, place)


def load_given(source: object, what: str) -> Node:
    """A mapping, a file's path, or a file's text, which no path is like."""
    if isinstance(source, str) and ("\n" in source or source.startswith("{")):
        return load_either(source, what)
    if isinstance(source, Traversable) and not isinstance(source, PathLike):  # a file in a zip
        return load_either(source.read_bytes(), source.name)
    return Node(source, what) if isinstance(source, Mapping) else load_either(*read_file(source))


class Lines(list[str]):
    """Lines to write as one block of text."""


def table_lines(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Lines):
            yield from (f'{_key(key)} = """', *map(_escaped, value), '"""')
        elif len(line := f"{_key(key)} = {_value(value)}") <= _WIDTH or not isinstance(value, list):
            yield line
        else:
            items = [f"{_value(item)}," for item in value]
            across = max(1, _WIDTH // (max(map(len, items)) + 2))
            rows = ("    " + " ".join(items[at : at + across]) for at in range(0, len(items), across))
            yield from (f"{_key(key)} = [", *rows, "]")


def reads_back(key: str, value: object) -> bool:
    """Whether a value is written as text that gives the same value again."""
    try:
        text = require_size("\n".join(table_lines({key: value})), key)
        again = tomllib.loads(text).get(key)
    except (ValueError, FormatError):
        return False
    return bool(again == value or (again != again and value != value))  # NaN does not equal itself


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, str):
        return f'"{_escaped(value)}"'
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return str(value).lower()


def _escaped(text: str) -> str:
    return printable(text.replace("\\", "\\\\").replace('"', '\\"'), _escape)


def _escape(character: str) -> str:
    if "\ud800" <= character <= "\udfff":  # half of a surrogate pair, which no file can hold
        character = "\ufffd"
    return f"\\U{ord(character):08X}"
