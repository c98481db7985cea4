"""One self-contained HTML page that steps through a game."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from .._core.audiences import is_shown
from .._formats.history import Entry
from .._model.errors import printable
from .._model.events import Event
from .._model.phrases import Phrase
from .._model.tiles import Seat
from .svg import Painter, spots
from .voice import Voice, event_text

_WORDS = {
    "back": Phrase("back", "Back"),
    "next": Phrase("next", "Next"),
    "slider": Phrase("move-slider", "Move"),
    "noscript": Phrase("page-needs-script", "This page needs JavaScript to show the game."),
    "keys": Phrase(
        "page-keys", "Keys: left, right, Home and End. Drawn by sapiens-rules, an unofficial library."
    ),
}


def game_page(voice: Voice, entries: Sequence[Entry], notes: Mapping[int, Sequence[str]]) -> str:
    """`notes` has, by the number of moves, the lines to show after a frame's events."""
    # Frames differ little, so each is a list of numbers into one list of their distinct fragments.
    fragments: dict[str, int] = {}
    painters, frames = {"svg": Painter(voice), "narrow": Painter(voice, columns=1)}, []
    for number, group in groupby(entries, key=lambda entry: entry.number):
        move, *changes = group  # of the rules, after that move
        game, caption, lit = [move, *changes][-1].game, Phrase("the-start", "The start"), None
        if move.action and move.seat is not None:
            text = "Move {number}, {seat}: {action}"
            caption = Phrase("move-caption", text, number=number, seat=Seat(move.seat), action=move.action)
            lit = spots(game, [move.action], move.seat)
        events = [event for entry in (move, *changes) for event in entry.told]
        told = [_event_line(voice, event) for event in events if is_shown(voice.rules, event)]
        pictures = {
            name: [fragments.setdefault(part, len(fragments)) for part in painter.fragments(game, None, lit)]
            for name, painter in painters.items()
        }
        frames.append(
            {
                "caption": printable(voice.say(caption)),
                "events": [*told, *([printable(note), ""] for note in notes.get(number, ()))],
                **pictures,
            }
        )
    data = json.dumps({"fragments": list(fragments), "frames": frames}, separators=(",", ":"))
    title = Phrase("page-title", "Sapiens: {players}", players=tuple(map(Seat, range(len(game.players)))))
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        {name: escape(voice.say(phrase)) for name, phrase in _WORDS.items()},
        title=escape(voice.say(title)),
        language=escape(voice.language),
        last=number,
        data=data.replace(
            "<", "\\u003c"
        ),  # with no "<" in it, nothing in the data can end its script element
    )


def _event_line(voice: Voice, event: Event) -> list[str]:
    """The event's sentence, and a tooltip that names its clause."""
    title = voice.say(Phrase(event.cause, voice.rules.registry.titles.get(event.cause, "")))
    return [printable(event_text(voice, event)), printable(f"{event.cause} {title}")]
