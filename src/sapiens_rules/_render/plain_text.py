"""The text of a rule without what only a reader of the rulebook needs: clause ids and backticks."""

from __future__ import annotations

import re

from .._model.phrases import Phrase
from .voice import Voice

_CODE = r"`[^`]*`"
# Brackets of either width, and what joins the references in them: a sign, or a word of up to three letters.
_BRACKETS = re.compile(r" ?[(\uff08]([^()\uff08\uff09]*)[)\uff09]")
_JOINERS = re.compile(r"(?:\W*+\w{0,3}+\W*+)")


def for_players(voice: Voice, text: object) -> str:
    """Brackets that hold only references are left out. Any other clause id gives way to its title."""
    registry = voice.rules.registry
    ids = "|".join(map(re.escape, sorted(registry.clauses, key=len, reverse=True)))
    clause = rf"(?<![A-Za-z0-9_.-])(?:{ids})(?![A-Za-z0-9_-])"  # Japanese puts no space round an id

    def without_references(brackets: re.Match[str]) -> str:
        rest = re.split(f"{_CODE}|{clause}", brackets[1])
        return "" if len(rest) > 1 and all(map(_JOINERS.fullmatch, rest)) else brackets[0]

    def title(found: re.Match[str]) -> str:
        return voice.say(Phrase("rule-title", '"{title}"', title=Phrase(found[0], registry.titles[found[0]])))

    said = re.sub(clause, title, _BRACKETS.sub(without_references, voice.say(text)))
    return re.sub("(?<=[a-z])_(?=[a-z])", " ", said.replace("`", ""))
