"""Turning bytes or text from outside into text that a parser may be given."""

from __future__ import annotations

import codecs

from .errors import FormatError

MOST_BYTES = 2_000_000
DEEPEST = 40

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode(data: str | bytes, place: str) -> str:
    """Text with no byte-order mark and with plain newlines, from UTF-8, UTF-16 or UTF-32."""
    if not isinstance(data, str | bytes | bytearray):
        raise FormatError(f"{place}: expected text or bytes, not {type(data).__name__}")
    if len(data) > MOST_BYTES:
        raise FormatError(f"{place}: too large; the limit is {MOST_BYTES:,} bytes")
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
    return data.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_depth(value: object, place: str) -> None:
    """Refuse nesting that no real file has, before anything recurses into it."""
    level = [value]
    for _ in range(DEEPEST):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return
    raise too_deep(place)


def too_deep(place: str) -> FormatError:
    return FormatError(f"{place}: nested too deeply; the limit is {DEEPEST} levels")
