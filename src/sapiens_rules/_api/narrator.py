"""The public `Narrator`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final

from .._model.actions import Forfeit
from .._model.errors import IllegalActionError, SapiensError, WrongTypeError, quote
from .._model.events import Event, Left, sentence
from .._model.messages import Sendable
from .._model.phrases import Phrase, phrased
from .._render.choices import Choice, Pick
from .._render.rule_text import Rule, for_players
from .._render.sentences import event_phrase
from .._render.voice import Voice, shared_voice
from .arguments import RulesetBase, assembly_of, checked_colours, checked_names


@final
class Narrator:
    """Turns events, actions, prompts and refusals into sentences, in a language and with players' names.

    Examples:
        >>> rules = Ruleset.load()
        >>> Narrator(rules, names=["Red", "Blue"]).say(rules.new_game(seed=1).why_illegal("pass"))
        'Red must place a tile now, and so may not pass (T5)'

    Args:
        rules: The ruleset, whose plugins may bring catalogues of their own.
        language: Such as `"ja"`. A sentence that has no translation is said in English.
        names: The players' names by seat. Without them, `say` calls the first seat `p0`, and a description
            calls it Player 1.
        colours: The players' colours by seat, for pictures and descriptions, each written like `"#aa33cc"`.
            By default they are red, blue, green and purple.
    """

    def __init__(
        self, rules: RulesetBase, language: str = "en", names: Sequence[str] = (), colours: Sequence[str] = ()
    ) -> None:
        if not isinstance(language, str):
            raise WrongTypeError(f'a language is a tag such as "ja", not {quote(language)}')
        count = len(names) if isinstance(names, Sequence) and not isinstance(names, str) else 2
        self._rules = rules
        self._voice = shared_voice(
            assembly_of(rules), language, checked_names(names, count), checked_colours(colours)
        )

    @property
    def language(self) -> str:
        """The language, as a tag."""
        return self._voice.language

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names by seat, or none."""
        return self._voice.names

    def say(self, thing: object) -> str:
        """A `thing` as plain text, which HTML still needs to have escaped.

        It may be an event, an action, a refusal, a view or a state for its prompt, a `Choice`, a `Pick`, a
        `Forfeit`, a `Phrase`, a tile, a `Seat`, or the name of a scene, a counter or a part of the score. For
        a `Rule` it gives the text without clause ids or backticks.
        """
        match thing:
            case Event():
                thing = event_phrase(self._voice.rules, thing)
            case IllegalActionError(reason=reason, clause=clause):
                thing = Phrase(
                    "refusal", "{reason} ({clause})", reason=phrased(reason, clause), clause=clause
                )
            case SapiensError(args=(Phrase() as reason,)):
                thing = reason
            case Sendable() if prompt := getattr(thing, "prompt", None):  # a state or a view
                thing = prompt
            case Choice() | Pick():
                thing = thing.label
            case Forfeit(seat, reason):
                thing = sentence(Left(seat, reason, ""))
            case Rule():
                return for_players(self._voice, thing.text)
            case tuple() if any(isinstance(item, Event) for item in thing):  # one move's events
                thing = tuple(map(self.say, thing))
            case None | list() | dict() | set():
                raise WrongTypeError(f"a narrator says one thing at a time, and cannot say {quote(thing)}")
        return self._voice.say(thing)

    def __repr__(self) -> str:
        return f"<Narrator in {self.language}>"

    def __reduce__(self) -> tuple[object, ...]:
        return Narrator, (self._rules, self.language, self.names, self._voice.colours)


def voice_of(narrator: Narrator) -> Voice:
    if not isinstance(narrator, Narrator):
        raise WrongTypeError(f"expected a Narrator, not {quote(narrator)}")
    return narrator._voice
