"""Reading JSON and TOML as people save them, and writing a file without risk to the old one."""

from __future__ import annotations

import errno
import os
import re
import shutil
from collections.abc import Mapping
from importlib.resources.abc import Traversable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from .._model.codec import MOST_LEVELS, TOO_DEEP, load_json, parse_json, parsed
from .._model.errors import FormatError, at, printable, quote
from .._model.text import MOST_BYTES, document_text, narrowed, require_within
from .._model.words import VERBS


class Document(NamedTuple):
    """Parsed data, with the name that its errors give."""

    value: Any
    place: str
    comments: tuple[str, ...] = ()  # those of a TOML file
    text: str = ""  # that file as it was typed
    moves_at: int = 0  # where in it a record's moves start


def json_document(data: str | bytes, place: str, most: int = MOST_BYTES) -> Document:
    with at(place):
        return Document(load_json(data, most), place)


def document(data: str | bytes, place: str, most: int = MOST_BYTES) -> Document:
    """JSON or TOML, told apart by its name or its first sign. Only JSON may have `most` bytes."""
    with at(place):
        text = document_text(data, most)
        # Earlier releases wrote a record as TOML whatever the file's name.
        is_named_json = place.lower().endswith(".json") and "sapiens-record" not in text
        if is_named_json or text.lstrip().startswith("{"):
            return Document(parse_json(text), place)
        require_within(text, MOST_BYTES)
        return _toml(text, place)


def read_document(path: object, most: int = MOST_BYTES) -> Document:
    file = _checked(path)
    place = printable(os.fsdecode(file)[-300:])
    try:
        with open(file, "rb") as opened:
            data = opened.read(most + 1)
    except (OSError, ValueError) as error:
        raise FormatError(f"{place}: cannot read it: {getattr(error, 'strerror', error)}") from None
    return document(data, place, most)


def given_document(source: object, what: str) -> Document:
    """A mapping, a file's path, or a file's text, which no path is like."""
    if isinstance(source, str) and ("\n" in source or source.startswith("{")):
        return document(source, what)
    if isinstance(source, Traversable) and not isinstance(source, os.PathLike):  # a file in a zip
        return document(source.read_bytes(), source.name)
    return Document(source, what) if isinstance(source, Mapping) else read_document(source)


def _checked(path: object) -> str | os.PathLike[str]:
    if not isinstance(path, str | os.PathLike) or (isinstance(path, str) and "\n" in path):
        raise FormatError(f"expected the path of a file, not {quote(path)}")
    return path


def write_file(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Write beside the file and then rename, so that a failure leaves the old one whole."""
    target, data = Path(_checked(path)), data.encode() if isinstance(data, str) else data
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be renamed over
            target.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None  # and not the draft's name


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")  # a rename would not ask
    # A temporary file would be private to this user. A file in a temporary folder has the usual permissions.
    with TemporaryDirectory(prefix=".sapiens-", dir=target.parent) as folder:
        with open(draft := Path(folder, "draft"), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)


# TOML. What people type between quotes and in comments is their own, and only the rest is made plain.

_DOUBLE, _SINGLE = "\u201c\u201d\u201e\uff02", "\u2018\u2019\uff07"
# Each match is one quoted text, one comment, or all that lies between those. A quote that is never closed
# takes what follows it, so that the search stays linear and tomllib reports it.
_PARTS = rf"""(?x)
    (?P<quoted>"{{3}}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{{0,5}} | '{{3}}(?:[^']++|'(?!''))*+'{{0,5}}
        | "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'?)
    | [{_DOUBLE}]{{3}} (?P<curly_block>[\s\S]*?) (?:["{_DOUBLE}]{{3}}|\Z)
    | [{_SINGLE}]{{3}} (?P<curly_literal>[\s\S]*?) (?:['{_SINGLE}]{{3}}|\Z)
    | [{_DOUBLE}] (?P<curly>[^"{_DOUBLE}\n]*+) ["{_DOUBLE}]
    | [{_SINGLE}] (?P<curly_single>(?:[^'{_SINGLE}\n]|\u2019(?=\w))*+) ['{_SINGLE}]
    | [\#\uff03] (?P<comment>.*)
    | (?P<bare>[{_SINGLE}].* | [\s\S][^"'{_DOUBLE}{_SINGLE}\#\uff03]*)"""
_STRAIGHT = {"curly_block": '"""', "curly_literal": "'''", "curly": '"', "curly_single": "'"}
_FLAG = re.compile(r"\b(true|false)\b(?![ \t]*=)", re.I)
_SECTION = re.compile(r"\b(?:play|facts|position)\b")
_MOVES_FOLLOW = re.compile(r"\bmoves\s*+=[\s\[]*+\Z")
# tomllib takes quadratic time over one long key, and for each dot a hundred times its size in memory.
_LONG_KEY = re.compile(rf"(?:\.[\w \t-]++){{{MOST_LEVELS + 1}}}")
_MOST_DOTS = 20_000
# What a program may have written in a comment. No path has only such backslashes.
_ESCAPE = re.compile(rf'\\(?:[\\"]|u[0-9a-fA-F]{{4}}|U[0-9A-F]{{8}}|n(?=(?:{"|".join(VERBS)})\b))')


def _toml(text: str, place: str) -> Document:
    import tomllib

    parts: list[str] = []  # of the text for tomllib
    outline: list[str] = []  # the same with a letter for each quoted text, whose dots are in no key
    comments: list[str] = []
    section, moves_at = "", 0
    for found in re.finditer(_PARTS, text):
        kind = found.lastgroup or ""
        part = found[kind]
        if kind == "bare":
            part = _made_plain(part)
            for name in _SECTION.findall(part.lower()):
                section = name
            if section == "play" and _MOVES_FOLLOW.search(part.lower()):  # a fact may be named moves too
                moves_at = found.end()
        elif kind == "comment":
            comments.append(part)
            part = ""
        elif kind in _STRAIGHT:
            part = _STRAIGHT[kind] + part + _STRAIGHT[kind]
        if found.start() == moves_at and part.startswith('"""'):
            part = re.sub("[#\uff03].*", _backslashes_as_typed, part)
        parts.append(part)
        outline.append(part if kind == "bare" else "x")
    _require_short_keys("".join(outline))
    return Document(parsed("TOML", tomllib.loads, "".join(parts)), place, tuple(comments), text, moves_at)


def _made_plain(bare: str) -> str:
    """Without full-width signs, capitals in `true` and `false`, or the mark that ends a file under DOS."""
    return _FLAG.sub(lambda flag: flag[0].lower(), narrowed(bare).replace("\x1a", ""))


def _require_short_keys(outline: str) -> None:
    if _LONG_KEY.search(outline):
        raise FormatError(TOO_DEEP)
    if outline.count(".") > _MOST_DOTS:
        raise FormatError(f"its keys have more than {_MOST_DOTS:,} dots; group them under [headers]")


def _backslashes_as_typed(comment: re.Match[str]) -> str:
    """In a comment among the moves, TOML would make control characters of a Windows path."""
    is_typed = "\\" in _ESCAPE.sub("", comment[0])
    return comment[0].replace("\\", "\\\\") if is_typed else comment[0]


def dump_toml(table: Mapping[str, Any], blocks: bool = False) -> str:
    """With `blocks`, a text is written on several lines, unless that would lose a carriage return."""
    import tomli_w

    text = tomli_w.dumps(table, multiline_strings=blocks and "\\r" not in repr(table))
    return text.encode(errors="replace").decode()  # no file can hold half of a surrogate pair


def reads_back(key: str, value: object) -> bool:
    """Whether a value is written as text that gives the same value again."""
    try:
        again = document(dump_toml({key: value}), key).value.get(key)
    except (ValueError, FormatError):
        return False
    return bool(again == value or (again != again and value != value))  # NaN does not equal itself
