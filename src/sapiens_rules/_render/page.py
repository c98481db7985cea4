"""One self-contained HTML page that steps through a game."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template

from .._engine.game import Game
from .._engine.turn import advance_logged
from .._model.actions import Action
from .._model.errors import printable
from .looks import seat_name
from .svg import game_svg, spots


def game_page(games: Sequence[Game], actions: Sequence[Action], names: Sequence[str]) -> str:
    # Frames differ little, so each is a list of numbers into one list of their distinct fragments.
    fragments: dict[str, int] = {}
    frames = []
    for number, game in enumerate(games):
        caption, told, lit = "The start", [], None
        if number:
            before, action = games[number - 1], actions[number - 1]
            caption = f"Move {number}, {seat_name(before.seat, names)}: {action}"
            told = [printable(str(event)) for event in advance_logged(before, action)[1]]
            lit = spots(before, [action], before.seat)
        pieces = re.split(r"(?=<g )|(?<=</g>)", game_svg(game, None, lit, names))
        frames.append(
            {
                "caption": caption,
                "events": told,
                "svg": [fragments.setdefault(p, len(fragments)) for p in pieces],
            }
        )
    # With no "<" in it, nothing in the data can end its script element.
    data = json.dumps({"fragments": list(fragments), "frames": frames}, separators=(",", ":")).replace(
        "<", "\\u003c"
    )
    title = " vs ".join(seat_name(seat, names) for seat in range(len(games[0].players)))
    template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    return template.substitute(title=escape(f"Sapiens: {title}"), last=len(actions), data=data)
