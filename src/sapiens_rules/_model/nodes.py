"""Reading parsed JSON or TOML so that every error names its place."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Mapping
from typing import NoReturn, TypeVar

from .errors import FormatError, NotationError, printable, quote, unknown
from .plain import HUGE, LARGEST, MOST_ITEMS

T = TypeVar("T")

_LONGEST_NORMALISED = (
    100  # normalising takes quadratic time over combining marks, and can swell text 18 times
)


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


class Node:
    """A value from a file, with where it stands."""

    __slots__ = ("place", "value")

    def __init__(self, value: object, place: str) -> None:
        self.value = value
        self.place = place

    def fail(self, problem: str) -> NoReturn:
        raise FormatError(f"{self.place}: {problem}") from None

    def _expected(self, what: str) -> NoReturn:
        self.fail(f"expected {what}, not {quote(self.value)}")

    def entries(self) -> dict[str, Node]:
        """A table's values, by folded key."""
        if not isinstance(self.value, Mapping):
            self._expected("a table of keys and values")
        found: dict[str, Node] = {}
        for key, value in self.value.items():
            if not isinstance(key, str):
                self.fail(f"the key {quote(key)} is not text")
            name = fold(key)
            if name in found:
                self.fail(f"the key {quote(name)} is given twice")
            found[name] = Node(value, f"{self.place}, {printable(name[:40])}")
        return found

    def table(self, required: Collection[str] = (), optional: Mapping[str, object] = {}) -> dict[str, Node]:
        """A table with only these keys. An optional key that is absent gets its default."""
        found = self.entries()
        for key in found:
            if key not in required and key not in optional:
                self.fail(unknown("key", key, [*required, *optional]))
        for key in required:
            if key not in found:
                self.fail(f'the key "{key}" is missing')
        return {key: Node(value, f"{self.place}, {key}") for key, value in optional.items()} | found

    def items(self, most: int = MOST_ITEMS) -> list[Node]:
        if not isinstance(self.value, list | tuple):
            self._expected("a list")
        if len(self.value) > most:
            self.fail(f"{len(self.value)} items are too many; the most is {most}")
        return [Node(item, f"{self.place}, item {n}") for n, item in enumerate(self.value, 1)]

    def integer(self, low: int = 0, high: int = LARGEST) -> int:
        if not isinstance(self.value, int) or isinstance(self.value, bool):
            self._expected("a whole number")
        if not low <= self.value <= high:
            self._expected(f"a whole number from {low} to {high}".replace(str(HUGE), "10**100"))
        return int(self.value)

    def flag(self) -> bool:
        if not isinstance(self.value, bool):
            self._expected("true or false")
        return self.value

    def text(self) -> str:
        if not isinstance(self.value, str):
            self._expected("text in quotes")
        return self.value

    def word(self) -> str:
        return fold(self.text())

    def one_of(self, what: str, known: Collection[str]) -> str:
        word = self.word()
        if word not in known:
            self.fail(unknown(what, word, known))
        return word

    def parse(self, parser: Callable[[str], T], text: str | None = None) -> T:
        """Read this node's text, or the given text such as its key, as notation."""
        try:
            return parser(self.word() if text is None else text)
        except NotationError as error:
            self.fail(str(error))
