"""Turning the words that the terminal shows back into notation."""

from __future__ import annotations

import re

from .._formats.notation import split
from .._model.nodes import fold
from .._model.tiles import POOL, Seat
from .._model.words import VERBS
from .._render.voice import Voice

_SIGNS = str.maketrans("\u30fb\u3001", "/,")  # what a Japanese keyboard gives for a slash and a comma


def squeezed(text: str) -> str:
    """Text without the differences of width, letter case and spacing."""
    return "".join(fold(text).translate(_SIGNS).split())


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,\u3001\uff0c\uff64]", text)]


def as_notation(voice: Voice, text: str) -> tuple[str, ...]:
    """Some text's words, with each title, translation and player's name replaced by what it stands for."""
    rules = voice.rules
    names = (*VERBS, *rules.decisions, *rules.extras, *rules.markers, POOL, *rules.halves)
    meant = {fold(voice.say(Seat(seat))): str(Seat(seat)) for seat in range(len(voice.names))}
    words = {name: fold(voice.word(name)) for name in rules.halves}
    # A board's cell has room for three wide characters.
    meant |= {word[:3]: name for name, word in words.items() if not word.isascii()}
    meant |= {fold(voice.word(name)): name for name in names} | {name: name for name in names}
    meant = {word: name for word, name in meant.items() if word and not re.fullmatch("[a-z]?[0-9]+", word)}
    shown = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
    whole_words = rf"(?<![a-z0-9_-])(?:{shown})(?![a-z0-9_-])"
    return tuple(split(re.sub(whole_words, lambda word: f" {meant[word[0]]} ", fold(text)).translate(_SIGNS)))
