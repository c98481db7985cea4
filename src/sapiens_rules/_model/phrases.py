"""Sentences that remember how they were made, so that they can be said again in another language."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from .errors import listed
from .plain import as_plain, is_tuple
from .values import from_pickle

_PLACEHOLDER = re.compile(r"(\{(\w+)(?::(or|and))?\})")
_UNCOUNTED = frozenset(
    [
        "clay",
        "deer",
        "energy",
        "fame",
        "fish",
        "flint",
        "food",
        "gold",
        "grain",
        "ice",
        "iron",
        "luck",
        "meat",
        "money",
        "ore",
        "prestige",
        "salt",
        "sheep",
        "shelter",
        "silver",
        "wheat",
        "wood",
        "wool",
    ]
)


def filled(template: str, values: Mapping[str, object], say: Callable[[Any, str | None], str]) -> str:
    """The template with each `{name}` that has a value replaced. Unlike `str.format`, it runs no code."""
    text, fields = _parsed(template)
    for written, name, joiner, rest in fields:
        text += (say(values[name], joiner) if name in values else written) + rest
    return text


@lru_cache(maxsize=2048)
def _parsed(template: str) -> tuple[str, tuple[tuple[str, str, str | None, str], ...]]:
    """Its start, and then each placeholder as it is written, its name, its joiner and the text after it."""
    start, *rest = _PLACEHOLDER.split(template)
    return start, tuple(zip(rest[::4], rest[1::4], rest[2::4], rest[3::4], strict=True))


def placeholders(template: str) -> set[str]:
    return {name for _, name, _, _ in _parsed(template)[1]}


class Noun(NamedTuple):
    """A name in a phrase that takes the form for a number."""

    name: str
    number: int

    def __str__(self) -> str:
        return english_plural(self.name, self.number)


def english_plural(noun: str, number: int) -> str:
    """By the regular rule. A word stays if it looks plural already, or ends in no letter of English."""
    if (
        number == 1
        or noun.rpartition(" ")[2].lower() in _UNCOUNTED
        or not re.search(r"([a-rt-z]|[su]s)\Z", noun)
    ):
        return noun
    if re.search(r"[^aeiou]y\Z", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "z", "ch", "sh")) else f"{noun}s"


def _english(value: object, joiner: str | None) -> str:
    if not is_tuple(value):
        return str(value)
    return f" {joiner} ".join(map(str, value)) if joiner and value else listed(value)


class Phrase(str):
    """An English sentence with a code and values. It is a `str`, so it can be used wherever one is.

    Examples:
        >>> Phrase("too-poor", "{seat} has only {food} food", seat=Seat(1), food=2)
        'p1 has only 2 food'

    Args:
        code: Names the sentence for programs and translators.
        template: The English, with `{name}` for each value. `{name:or}` and `{name:and}` join a tuple.
        values: Numbers, names, seats, cells, tiles, actions, other phrases, or tuples of those.
    """

    code: str
    """Names the sentence for programs and translators."""
    template: str
    """The English, with `{name}` for each value."""
    values: Mapping[str, object]
    """What stands for each name in the template."""
    clause: str = ""
    """The clause that a refusal with this reason cites, if not that of the rule that gave it."""

    def __new__(cls, code: str, template: str, /, **values: object) -> Phrase:
        phrase = super().__new__(cls, filled(template, values, _english))
        phrase.code, phrase.template, phrase.values = code, template, MappingProxyType(values)
        return phrase

    def citing(self, clause: str) -> Phrase:
        """The same sentence, as a reason that cites this clause."""
        return Phrase._from_pickle(self.code, self.template, self.values, clause)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Phrase", self.code, self.template, dict(self.values), self.clause)

    @staticmethod
    def _from_pickle(code: str, template: str, values: Mapping[str, object], clause: str) -> Phrase:
        phrase = Phrase(code, template, **values)
        phrase.clause = clause
        return phrase


def phrased(text: str, code: str, /, **values: object) -> Phrase:
    """A phrase or a plain sentence, with more values. A plain one gets this code."""
    if isinstance(text, Phrase):
        return Phrase._from_pickle(text.code, text.template, {**values, **text.values}, text.clause)
    return Phrase(code, text, **values)


def plain_phrase(phrase: Phrase, what: str) -> Phrase:
    """A phrase that an event can hold: each of its values is plain, or is such a phrase itself."""
    values = {
        name: plain_phrase(value, what)
        if isinstance(value, Phrase)
        else as_plain(value, f'"{name}" in {what}')
        for name, value in phrase.values.items()
    }
    as_plain((phrase.code, phrase.template), what)
    return Phrase(phrase.code, phrase.template, **values)
