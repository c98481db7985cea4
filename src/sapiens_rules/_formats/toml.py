"""Reading TOML as people save it, and writing the little of it that records need."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from .._model.codec import load_json
from .._model.errors import FormatError, printable
from .._model.nodes import Node
from .._model.source import DEEPEST, check_depth, decode, too_deep
from .files import read_file

_QUOTED = re.compile(
    r'("""(?:[^"\\]|\\[\s\S]|"(?!""))*+(?:"{3,5})?'
    r"|'''[\s\S]*?(?:'{3,5}|\Z)"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*)"
)
_TYPOGRAPHIC = {0x201C: '"', 0x201D: '"', 0x2018: "'", 0x2019: "'", 0x200B: None, 0xFEFF: None, 0x1A: None}
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_WIDTH = 100


def load_toml(data: str | bytes, place: str) -> Node:
    text = decode(data, place)
    parts = _QUOTED.split(text)
    # A dotted key nests without brackets, and tomllib takes quadratic time over one.
    if any(line.count(".") > DEEPEST for line in _plain("".join(parts[::2])).split("\n")):
        raise too_deep(place)
    try:
        try:
            value = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            # Outside the quotes, full-width signs, curly quotes and capitals can mean only one thing.
            parts[::2] = map(_plain, parts[::2])
            value = tomllib.loads("".join(parts))
    except tomllib.TOMLDecodeError as error:
        hint = '; a tile needs quotes, as in "a/b" = 2' * bool(re.search(r"^\s*\w+/\w+\s*=", text, re.M))
        raise FormatError(f"{place}: not TOML: {printable(str(error)[-200:])}{hint}") from None
    except ValueError:
        raise FormatError(f"{place}: a number has too many digits") from None
    except RecursionError:
        raise too_deep(place) from None
    check_depth(value, place)
    return Node(value, place)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHIC).lower()


def load_either(data: str | bytes, place: str) -> Node:
    """JSON or TOML, told apart by the file's name or its first sign: no TOML file starts with a brace."""
    text = decode(data, place)
    is_json = text.lstrip().startswith("{") or place.lower().endswith(".json")
    return load_json(text, place) if is_json else load_toml(text, place)


def load_given(source: object, what: str) -> Node:
    """A mapping, a file's path, or a file's text, which no path is like."""
    if isinstance(source, str) and ("\n" in source or source.startswith("{")):
        return load_either(source, what)
    return Node(source, what) if isinstance(source, Mapping) else load_either(*read_file(source))


class Lines(list[str]):
    """Lines of notation to write as one block of text. Notation has no character that needs escaping."""


def table_lines(table: dict[str, Any]) -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, Lines):
            yield from (f'{_key(key)} = """', *value, '"""')
        elif len(line := f"{_key(key)} = {_value(value)}") <= _WIDTH or not isinstance(value, list):
            yield line
        else:
            items = [f"{_value(item)}," for item in value]
            across = max(1, _WIDTH // (max(map(len, items)) + 2))
            rows = ("    " + " ".join(items[at : at + across]) for at in range(0, len(items), across))
            yield from (f"{_key(key)} = [", *rows, "]")


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: object) -> str:
    if isinstance(value, str):
        return '"' + "".join(c if c.isprintable() and c not in '"\\' else _escape(c) for c in value) + '"'
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return str(value).lower()


def _escape(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    if "\ud800" <= character <= "\udfff":  # half of a surrogate pair, which no file can hold
        character = "\ufffd"
    return f"\\U{ord(character):08X}"
