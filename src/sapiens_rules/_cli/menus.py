"""Narrowing a long list of choices, a pick at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from shutil import get_terminal_size

from .._api.state import View
from .._model import events
from .._model.actions import parts
from .._model.phrases import Phrase
from .._model.tiles import POOL, parse_seat
from .._render.choices import Choice
from .._render.looks import width_of
from .._render.voice import Voice

Words = tuple[str, ...]
Entry = list[Choice]  # one choice, or several that start alike
_SHORT = 12
_MOST_PREVIEWED = 150


def words_of(choice: Choice) -> Words:
    return tuple(str(choice.action).split())


def shared_words(entry: Sequence[Choice]) -> Words:
    first, last = min(map(words_of, entry)), max(map(words_of, entry))
    return first[: next((n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _steps(choice: Choice) -> tuple[object, ...]:
    """The kind of action, and then for each pick whose it is and what."""
    return parts(choice.action)[0], *(part for pick in choice.picks for part in (pick.holder, pick.value))


def _split(entry: Sequence[Choice]) -> list[Entry]:
    """By the first step in which the choices differ."""
    steps = [_steps(choice) for choice in entry]
    depth = next(
        (at for at, step in enumerate(zip(*steps, strict=False)) if len(set(step)) > 1), len(steps[0])
    )
    groups: dict[object, Entry] = {}
    for choice, own in zip(entry, steps, strict=True):
        groups.setdefault(own[: depth + 1], []).append(choice)
    return list(groups.values())


def menu(choices: Sequence[Choice]) -> list[Entry]:
    """All groups are opened, a step at a time, for as long as the menu stays short."""
    verbs = list(dict.fromkeys(words_of(choice)[0] for choice in choices))
    entries = _split(
        sorted(choices, key=lambda choice: (verbs.index(words_of(choice)[0]), str(choice.action)))
    )
    while len(entries) < len(finer := [part for entry in entries for part in _split(entry)]) <= _SHORT:
        entries = finer
    return entries


def starting_with(choices: Sequence[Choice], words: Words) -> Entry:
    """By whole words if any fit, so that c1 does not bring c10."""
    whole = [choice for choice in choices if words_of(choice)[: len(words)] == words]
    return whole or [choice for choice in choices if str(choice.action).startswith(" ".join(words))]


def _earned(view: View, choice: Choice) -> tuple[int, int, list[str]]:
    told = [event for event in view.preview(choice.action).events if event.seat == view.seat]
    gains = [event for event in told if isinstance(event, events.Gained)]
    bonuses = [event.scene for event in told if isinstance(event, events.BonusEarned)]
    return sum(gain.food for gain in gains), sum(gain.shelter for gain in gains), bonuses


def earnings_text(view: View, voice: Voice, entry: Entry) -> str:
    """What a choice earns at once, or the best of several."""
    food, shelter, bonuses = max(
        (_earned(view, choice) for choice in entry), key=lambda e: (e[0] + e[1], len(e[2]))
    )
    amounts = [
        f"{amount:+} {voice.word(name)}" for amount, name in ((food, "food"), (shelter, "shelter")) if amount
    ]
    text = ", ".join([*amounts, *map(voice.word, bonuses)])
    return voice.say(Phrase("at-best", "at best {earned}", earned=text)) if text and len(entry) > 1 else text


def _label(voice: Voice, entry: Entry) -> str:
    """In English it is notation, which can be typed."""
    if voice.language == "en":
        text = " ".join(shared_words(entry))
    elif len(entry) == 1:
        text = voice.say(entry[0].label)
    else:
        shared = [
            pick
            for at, pick in enumerate(entry[0].picks)
            if all(c.picks[at : at + 1] == (pick,) for c in entry)
        ]
        text = " ".join(voice.say(pick.label) for pick in shared) or voice.word(words_of(entry[0])[0])
        last = "".join(shared_words(entry)[-1:])  # it may say whose tile is picked next
        if last == POOL or re.fullmatch(r"p\d+", last):
            text += " " + voice.say(POOL if last == POOL else parse_seat(last))
    return text


def entry_texts(view: View, voice: Voice, entries: Sequence[Entry]) -> Iterator[tuple[str, str, str]]:
    """Each entry's label, the same with its number of choices, and that with what it earns."""
    is_short = sum(map(len, entries)) <= _MOST_PREVIEWED
    for entry in entries:
        label = _label(voice, entry)
        counted = f"{label} ... ({len(entry)})" if len(entry) > 1 else label
        earned = earnings_text(view, voice, entry) if is_short or len(entry) == 1 else ""
        yield label, counted, f"{counted}: {earned}" if earned else counted


def menu_lines(texts: Sequence[str]) -> Iterator[str]:
    """Numbered, and in columns if there are many."""
    labels = [f"{number:>3}  {text}" for number, text in enumerate(texts, 1)]
    width = max(map(width_of, labels)) + 1
    rows = -(-len(labels) // max(1, get_terminal_size().columns // width))
    for row in range(rows):
        yield "".join(label + " " * (width - width_of(label)) for label in labels[row::rows]).rstrip()
