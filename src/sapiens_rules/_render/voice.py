"""Saying phrases in a language, with the players' names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from .._loading.assembly import Assembly
from .._model.actions import Action
from .._model.errors import printable
from .._model.phrases import Noun, Phrase, english_plural, filled, placeholders
from .._model.tiles import HIDDEN, PLAIN, Marker, Placement, Seat, Tile
from .catalogues import Catalogue, catalogue_for, language_tag
from .sentences import action_phrase

_JOINERS = {
    None: Phrase("list", "{these}, {that}"),
    "and": Phrase("list-and", "{these} and {that}"),
    "or": Phrase("list-or", "{these} or {that}"),
}
_HIDDEN_TILE = Phrase("hidden-tile", "a hidden tile")
_LONGEST_LIST = 14
_SEAT_COLOURS = ("#b3261e", "#1f5fbf", "#1b7f4b", "#7b3fb0", "#b85c00", "#007a87", "#b0307a", "#5d5d1a")


class Voice:
    """It remembers what it has said. Get one by `shared_voice`, so that the requests of a game share it."""

    def __init__(
        self,
        rules: Assembly,
        language: str,
        catalogue: Catalogue,
        names: tuple[str, ...],
        colours: tuple[str, ...],
    ) -> None:
        self.rules, self.language, self.catalogue = rules, language, catalogue
        self.names, self.colours = names, colours
        self.word = lru_cache(maxsize=256, typed=True)(self._word)
        self.said = lru_cache(maxsize=2048, typed=True)(self._said)

    def colour(self, seat: int) -> str:
        return self.colours[seat] if seat < len(self.colours) else _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]

    def naming(self, names: Sequence[str], rules: Assembly | None = None) -> Voice:
        return _voice(rules or self.rules, self.language, self.catalogue, tuple(names), self.colours)

    def is_hidden(self, tile: Tile) -> bool:
        return tile.first == HIDDEN and self.rules.hidden_hands  # otherwise a scene may have that name

    def _said(self, phrase_for: Callable[..., object], *arguments: object) -> str:
        return self.say(phrase_for(*arguments))

    def say(self, value: object, joiner: str | None = None) -> str:
        match value:
            case Phrase():
                return filled(self._template(value), value.values, self.say)
            case Noun(name, number):
                return self.word(name, number)
            case Seat():
                if not 0 <= value < len(self.names):
                    return str(value)
                is_shared = self.names.count(self.names[value]) > 1  # as the names of two bots may be
                return self.seat_heading(int(value)) if is_shared else printable(self.names[value])
            case Action():
                return self.say(action_phrase(value))
            case Tile(first, second, marker):
                is_hidden = self.is_hidden(value)
                face = self.say(_HIDDEN_TILE) if is_hidden else f"{self.word(first)}/{self.word(second)}"
                if marker is None:
                    return face
                if self.names or is_hidden:
                    return self.say(
                        Phrase("marked-tile", "{tile} ({marker})", tile=value.unmarked, marker=marker)
                    )
                kind = "" if marker.kind == PLAIN else f"{self.word(marker.kind)}:"
                return f"{face}!{kind}{self.say(Seat(marker.owner))}"
            case Marker(owner, kind):
                if kind == PLAIN:
                    return self.say(Phrase("marker-of", "{seat}'s marker", seat=Seat(owner)))
                return self.say(
                    Phrase("kind-of-marker", "{seat}'s {kind} marker", seat=Seat(owner), kind=kind)
                )
            case Placement():
                return " ".join(map(self.say, value))
            case tuple():
                return self._joined(value, joiner)
            case str():
                return self.word(value)
        return str(value)

    def _word(self, name: str, number: int | None = None) -> str:
        """The name of a scene, a counter or the like, or a whole sentence that a plugin wrote plainly."""
        label = self.rules.registry.labels.get(name, name)
        if found := self.catalogue.translations.get((None, label)):
            return _shown(found.text(number), name)
        return _shown(str(label) if number is None else english_plural(label, number), name)

    def _template(self, phrase: Phrase) -> str:
        """Its translation, in the form for its `count`, or else for its first number."""
        english, values = phrase.template, phrase.values
        found = self.catalogue.translations.get((phrase.code, english)) or self.catalogue.translations.get(
            (None, english)
        )
        if found is None:
            return _shown(english, english)
        numbers = (value for value in (values.get("count"), *values.values()) if type(value) is int)
        text = found.text(number := next(numbers, None))
        if unknown := placeholders(text) - values.keys() - placeholders(english):
            # The singular "1 steak" has no value, where its translation may share "{count}" with the plural.
            is_number = number is None and len(found.forms) > 1
            text = filled(text, dict.fromkeys(unknown, 1), self.say) if is_number else english
        return _shown(text, english)

    def _joined(self, values: tuple[object, ...], joiner: str | None) -> str:
        if not values:
            return self.say(Phrase("none", "none"))
        template = self._template(_JOINERS[joiner])
        text = self.say(values[0])
        for value in values[1:_LONGEST_LIST]:
            text = filled(template, {"these": text, "that": self.say(value)}, lambda said, _: said)
        return text + (" ..." if len(values) > _LONGEST_LIST else "")

    def seat_heading(self, seat: int) -> str:
        """A seat with its name, since notation needs the one and people the other."""
        return f"p{seat} {printable(self.names[seat])}" if seat < len(self.names) else f"p{seat}"


_voice = lru_cache(maxsize=128)(Voice)


def shared_voice(
    rules: Assembly, language: str = "en", names: Sequence[str] = (), colours: Sequence[str] = ()
) -> Voice:
    return _voice(rules, language_tag(language), catalogue_for(rules, language), tuple(names), tuple(colours))


@lru_cache(maxsize=2048)
def _shown(text: str, english: str) -> str:
    """Text with its control characters spelt out. It may have several lines only if its English does."""
    return "\n".join(map(printable, text.split("\n"))) if "\n" in english else printable(text)
