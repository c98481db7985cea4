"""Text as people save and type it."""

from __future__ import annotations

import json
import re
import unicodedata

from .errors import FormatError

MOST_BYTES = 2_000_000
MOST_LARGE_BYTES = 100_000_000  # for a view, which lists every legal action, and for a stored record
# Normalising takes quadratic time over combining marks, and can swell text 18 times.
_LONGEST_NORMALISED = 100
_FENCED = re.compile(r"(\s*+)(```|~~~)[^\n]*+(\n.*\n)[ \t]*+\2\s*+", re.S)


def decode(data: bytes, usual: str = "utf-8") -> str:
    """The text of any file. Its first bytes tell UTF-16 and UTF-32 from the `usual` encoding."""
    found = json.detect_encoding(data)
    encoding = usual if found == "utf-8" else found
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(f"line {line} is not {encoding.upper()} text; save the file as UTF-8") from None


def document_text(data: str | bytes, most: int = MOST_BYTES) -> str:
    """What a parser may be given: text within the limit, with plain newlines and no Markdown fence."""
    if not isinstance(data, str | bytes | bytearray):
        raise FormatError(f"expected text or bytes, not {type(data).__name__}")
    require_within(data, most)
    text = data if isinstance(data, str) else decode(data)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise FormatError("it is empty")
    fenced = _FENCED.fullmatch(text)
    return fenced[1] + fenced[3] if fenced else text  # each line keeps its number


def require_within(data: str | bytes, most: int) -> None:
    if len(data) > most:
        raise FormatError(f"too large; the limit is {most:,} bytes")


def require_size(text: str, what: str, most: int = MOST_BYTES) -> str:
    """Refuse to write what could not be read back."""
    if len(text.encode(errors="replace")) > most:
        raise FormatError(f"this {what} is too large to be read back; the limit is {most:,} bytes")
    return text


def fold(text: str) -> str:
    """Undo what keyboards and editors vary: width, letter case, invisible marks and outer space."""
    return narrowed(text).strip().lower()


def narrowed(text: str) -> str:
    """Text with full-width and other variant characters made plain, and invisible ones taken out."""
    if text.isascii():
        return text
    if len(text) <= _LONGEST_NORMALISED:
        text = unicodedata.normalize("NFKC", text)
    return text.translate({ord(character): _plain(character) for character in set(text)})


def _plain(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    return "" if unicodedata.category(character) == "Cf" else plain if plain.isascii() else character
