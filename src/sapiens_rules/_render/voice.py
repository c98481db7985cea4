"""Saying phrases in a language, with the players' names."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from warnings import warn

from .._core.rules import Rules
from .._model.actions import Action
from .._model.errors import listed, printable, quote
from .._model.phrases import Phrase, filled
from .._model.tiles import PLAIN, Placement, Seat, Tile
from .catalogues import catalogue_files, language_tag, read_catalogue
from .sentences import action_phrase

_JOINERS = {
    None: Phrase("list", "{these}, {that}"),
    "and": Phrase("list-and", "{these} and {that}"),
    "or": Phrase("list-or", "{these} or {that}"),
}
_LONGEST_LIST = 14


class Voice:
    def __init__(self, rules: Rules, language: str = "en", names: Sequence[str] = ()) -> None:
        self.rules, self.language, self.names = rules, language_tag(language), tuple(names)
        self.catalogue: dict[str, str] = {}
        if self.language == "en":  # the language that every sentence is written in
            return
        found = list(catalogue_files(rules))
        wanted = dict.fromkeys([self.language.partition("-")[0], self.language])
        for tag in wanted:
            for file in (file for language, file in found if language == tag):
                self.catalogue |= read_catalogue(file.read_bytes(), printable(str(file)))
        known = dict.fromkeys(["en", *(tag for tag, _ in found)])
        if not wanted.keys() & known.keys():
            warn(
                f"there is no catalogue for {quote(language)}, so all is in English; known: {listed(known)}",
                stacklevel=3,
            )

    def naming(self, names: Sequence[str]) -> Voice:
        other = copy.copy(self)
        other.names = tuple(names)
        return other

    def say(self, value: object, joiner: str | None = None) -> str:
        match value:
            case Phrase():
                return filled(self.catalogue.get(value.template, value.template), value.values, self.say)
            case Seat():
                if not 0 <= value < len(self.names):
                    return str(value)
                is_shared = self.names.count(self.names[value]) > 1  # as the names of two bots may be
                return self.seat_heading(int(value)) if is_shared else printable(self.names[value])
            case Action():
                return self.say(action_phrase(value))
            case Tile(first, second, marker):
                face = f"{self.word(first)}/{self.word(second)}"
                if marker is None:
                    return face
                kind = "" if marker.kind == PLAIN else f"{self.word(marker.kind)}:"
                return f"{face}!{kind}{self.say(Seat(marker.owner))}"
            case Placement():
                return " ".join(map(self.say, value))
            case tuple():
                return self._joined(value, joiner)
            case str():
                return self.word(value)
        return str(value)

    def word(self, name: str) -> str:
        """The name of a scene, a counter or the like, or a whole sentence that a plugin wrote plainly."""
        label = self.rules.registry.labels.get(name, name)
        return self.catalogue.get(label, str(label))

    def _joined(self, values: tuple[object, ...], joiner: str | None) -> str:
        if not values:
            return self.say(Phrase("none", "none"))
        template = self.catalogue.get(_JOINERS[joiner].template, _JOINERS[joiner].template)
        text = self.say(values[0])
        for value in values[1:_LONGEST_LIST]:
            text = filled(template, {"these": text, "that": self.say(value)}, lambda said, _: said)
        return text + " ..." * (len(values) > _LONGEST_LIST)

    def seat_heading(self, seat: int) -> str:
        """A seat with its name, since notation needs the one and people the other."""
        return f"p{seat} {printable(self.names[seat])}" if seat < len(self.names) else f"p{seat}"
