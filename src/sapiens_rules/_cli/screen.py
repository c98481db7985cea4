"""What a person sees before each decision.

What matters most comes last, so that a small terminal keeps it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .._api.common import game_of
from .._api.state import View
from .._model import events
from .._model.errors import printable
from .._render.sentences import event_phrase
from .._render.text import board_lines, heading_line, holdings_lines, pool_lines
from .._render.voice import Voice
from .terminal import paragraph, wants_colour

# What a player cannot read off their own board, the pool and the totals.
_NEWS = (
    *(events.Placed, events.Abandoned, events.Passed, events.TokenUsed),
    *(events.PiecePut, events.PieceRemoved, events.Marked, events.TileMoved, events.Rolled),
)


def screen(view: View, voice: Voice, since: Sequence[events.Event]) -> Iterator[str]:
    """`since` has the events that have come since this seat last acted."""
    game, colour, me = game_of(view), wants_colour(), view.seat or 0
    for seat in (seat for seat in range(len(view.players)) if seat != me):
        yield from (heading_line(game, voice, seat, colour), *holdings_lines(game, voice, seat, colour))
    yield heading_line(game, voice, me, colour)
    yield from board_lines(game, voice, me, colour)
    yield from holdings_lines(game, voice, me, colour)
    pool, stack = pool_lines(game, voice, colour)
    yield pool
    news = [
        e
        for e in view.seen(since)
        if isinstance(e, _NEWS) and e.seat != me and getattr(e, "source", "") != "stack"
    ]
    for seat in dict.fromkeys(event.seat for event in news):
        yield paragraph("; ".join(voice.say(event_phrase(voice.rules, e)) for e in news if e.seat == seat))
    yield printable(f"{voice.say(view.prompt)} ({stack})")
