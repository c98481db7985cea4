"""One self-contained HTML page that steps through a game."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from .._core.audiences import is_shown
from .._core.game import Game
from .._formats.history import Entry
from .._formats.results import ending_forfeit
from .._model.errors import printable
from .._model.phrases import Phrase
from .._model.tiles import Seat
from .log import lines_of
from .sentences import score_phrases, status_phrase
from .svg import Painter, Spot, spots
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


def game_page(voice: Voice, entries: Sequence[Entry], notes: Mapping[int, Sequence[str]]) -> str:
    """`notes` has, by the number of moves, the lines to show after a frame's events."""
    frames, tables = list[dict[str, object]](), list[tuple[Game, set[Spot]]]()
    for number, group in groupby(entries, key=lambda entry: entry.number):
        move, *changes = group  # of the rules, after that move
        game, caption, lit = [move, *changes][-1].game, Phrase("the-start", "The start"), set()
        if move.action and move.seat is not None:
            text = "Move {number}, {seat}: {action}"
            caption = Phrase("move-caption", text, number=number, seat=Seat(move.seat), action=move.action)
            lit = spots(game, [move.action], move.seat)
        told = [line for entry in (move, *changes) for line in _event_lines(voice, entry)]
        tables.append((game, lit))
        frames.append(
            {
                "caption": printable(voice.say(caption)),
                "scores": [printable(voice.say(line)) for line in _standing(game)],
                "events": [*told, *([printable(note), ""] for note in notes.get(number, ()))],
            }
        )
    # Frames differ little, so each is a list of numbers into one list of their distinct fragments.
    fragments: dict[str, int] = {}
    for name, painter in ("svg", Painter(voice)), ("narrow", Painter(voice, columns=1)):
        for frame, picture in zip(frames, _steady_pictures(painter, tables), strict=True):
            frame[name] = [fragments.setdefault(part, len(fragments)) for part in picture]
    data = json.dumps({"fragments": list(fragments), "frames": frames}, separators=(",", ":"))
    title = Phrase("page-title", "Sapiens: {players}", players=tuple(map(Seat, range(len(game.players)))))
    return Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8")).substitute(
        {name: escape(voice.say(phrase)) for name, phrase in _WORDS.items()},
        title=escape(voice.say(title)),
        language=escape(voice.language),
        last=number,
        data=data.replace("<", "\\u003c"),  # so that nothing in it can end its script element
    )


def _standing(game: Game) -> list[Phrase]:
    scores = Phrase("page-scores", "Scores: {scores}", scores=score_phrases(game))
    if not game.is_over:
        return [scores]
    return [status_phrase(game), scores] if ending_forfeit(game) else [status_phrase(game)]  # that has them


def _steady_pictures(painter: Painter, tables: Sequence[tuple[Game, set[Spot]]]) -> Iterator[list[str]]:
    """Each has the same layout. The last ones tend to need the most room, so few are painted twice."""
    drafts = [(painter.fragments(game, None, lit), dict(painter.heights)) for game, lit in reversed(tables)]
    for (game, lit), (picture, heights) in zip(tables, reversed(drafts), strict=True):
        yield picture if heights == painter.heights else painter.fragments(game, None, lit)


def _event_lines(voice: Voice, entry: Entry) -> Iterator[list[str]]:
    """Each sentence, and a tooltip that names its clause."""
    shown = (event for event in entry.told if is_shown(voice.rules, event))
    for line in lines_of(voice, shown, by_rule=entry.action is None):
        if line.text:
            clause = line.events[0].cause
            title = voice.say(Phrase(clause, voice.rules.registry.titles.get(clause, "")))
            yield [printable(line.text), printable(f"{clause} {title}")]
