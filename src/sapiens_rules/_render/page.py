"""One self-contained HTML page that steps through a game."""

from __future__ import annotations

import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from .._core.audiences import is_shown
from .._core.game import Game
from .._formats.replays import Played
from .._model.errors import printable
from .._model.events import Event
from .._model.phrases import Phrase
from .._model.tiles import Seat
from .sentences import event_phrase
from .svg import Painter, spots
from .voice import Voice

_WORDS = {
    "back": Phrase("back", "Back"),
    "next": Phrase("next", "Next"),
    "slider": Phrase("move-slider", "Move"),
    "noscript": Phrase("page-needs-script", "This page needs JavaScript to show the game."),
    "keys": Phrase(
        "page-keys", "Keys: left, right, Home and End. Drawn by sapiens-rules, an unofficial library."
    ),
}


def game_page(voice: Voice, start: Game, moves: Sequence[Played], notes: Sequence[Sequence[str]]) -> str:
    """`notes` has, for each frame, the lines to show after its events."""
    # Frames differ little, so each is a list of numbers into one list of their distinct fragments.
    fragments: dict[str, int] = {}
    painters, frames = {"svg": Painter(voice), "narrow": Painter(voice, columns=1)}, []
    for number, game in enumerate([start, *(move.after for move in moves)]):
        caption, told, lit = Phrase("the-start", "The start"), [], None
        if number:
            before, action, _, events, _ = move = moves[number - 1]
            caption = Phrase(
                "move-caption",
                "Move {number}, {seat}: {action}",
                number=number,
                seat=Seat(move.seat),
                action=action,
            )
            told = [_event_line(voice, event) for event in events if is_shown(voice.rules, event)]
            lit = spots(before, [action], before.seat)
        pictures = {
            name: [fragments.setdefault(part, len(fragments)) for part in painter.fragments(game, None, lit)]
            for name, painter in painters.items()
        }
        frames.append(
            {
                "caption": printable(voice.say(caption)),
                "events": [*told, *([printable(note), ""] for note in notes[number])],
                **pictures,
            }
        )
    data = json.dumps({"fragments": list(fragments), "frames": frames}, separators=(",", ":"))
    title = Phrase("page-title", "Sapiens: {players}", players=tuple(map(Seat, range(len(start.players)))))
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        {name: escape(voice.say(phrase)) for name, phrase in _WORDS.items()},
        title=escape(voice.say(title)),
        language=escape(voice.language),
        last=len(moves),
        data=data.replace(
            "<", "\\u003c"
        ),  # with no "<" in it, nothing in the data can end its script element
    )


def _event_line(voice: Voice, event: Event) -> list[str]:
    """The event's sentence, and a tooltip that names its clause."""
    title = voice.say(Phrase(event.cause, voice.rules.registry.titles.get(event.cause, "")))
    return [printable(voice.say(event_phrase(voice.rules, event))), printable(f"{event.cause} {title}")]
