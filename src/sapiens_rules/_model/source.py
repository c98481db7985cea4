"""Turning bytes or text from outside into text that a parser may be given."""

from __future__ import annotations

import codecs

from .errors import FormatError

MOST_BYTES = 2_000_000
MOST_LARGE_BYTES = 100_000_000  # for a view, which lists every legal action, and for a stored record
DEEPEST = 40
_NESTING = (dict, list)

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: str | bytes, place: str, most: int = MOST_BYTES) -> str:
    """Text with no byte-order mark and with plain newlines, from UTF-8, UTF-16 or UTF-32."""
    if not isinstance(data, str | bytes | bytearray):
        raise FormatError(f"{place}: expected text or bytes, not {type(data).__name__}")
    if len(data) > most:
        raise FormatError(f"{place}: too large; the limit is {most:,} bytes")
    if not isinstance(data, str):
        encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
        encoding = encoding or (
            "utf-16-be" if data[:1] == b"\0" else "utf-16-le" if data[1:2] == b"\0" else "utf-8"
        )
        try:
            data = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise FormatError(
                f"{place}, line {line}: not {encoding.upper()} text; save it as UTF-8"
            ) from None
    if not data.strip("\ufeff \t\r\n"):
        raise FormatError(f"{place}: it is empty")
    return _unfenced(data.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def require_size(text: str, what: str, most: int = MOST_BYTES) -> str:
    """Refuse to write what could not be read back."""
    if len(text.encode(errors="replace")) > most:
        raise FormatError(f"this {what} is too large to be read back; the limit is {most:,} bytes")
    return text


def _unfenced(text: str) -> str:
    """Without the Markdown fence that a file has when it is copied from a page. Lines keep their numbers."""
    inner = text.strip()
    if not (inner.startswith(("```", "~~~")) and inner.endswith(inner[:3]) and "\n" in inner):
        return text
    return "\n" * text[: text.index(inner[0])].count("\n") + inner[inner.index("\n") : inner.rindex("\n") + 1]


def cure(line: str, number: int, is_first: bool) -> str:
    """What a line that a parser stopped at may be, and how to fix it."""
    words = line.strip()
    if words.startswith(("```", "~~~")):
        return "; a Markdown fence must hold the whole file, so take out the fence and what is outside it"
    if is_first and not any(sign in words for sign in "=[{"):
        return f"; if line {number} is a title, take it out, or in TOML put # before it"
    return ""


def check_depth(value: object, place: str) -> None:
    """Refuse nesting that no real file has, before anything recurses into it."""
    level = [value] if isinstance(value, _NESTING) else []
    for _ in range(DEEPEST):
        level = [
            child
            for item in level
            for child in (item.values() if isinstance(item, dict) else item)
            if isinstance(child, _NESTING)
        ]
        if not level:
            return
    raise too_deep(place)


def too_deep(place: str) -> FormatError:
    return FormatError(f"{place}: nested too deeply; the limit is {DEEPEST} levels")
