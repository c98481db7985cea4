"""What a move would do as far as a seat can know, and whether a move has told anyone something."""

from __future__ import annotations

from random import Random
from typing import NamedTuple

from .._model import events
from .._model.actions import Action
from .._model.tiles import STACK
from .game import Game
from .secrecy import conceal, sample, seen
from .turn import advance_logged

_GUESSES = 4


class Preview(NamedTuple):
    """What a move would do."""

    events: tuple[events.Event, ...]
    """Its events, up to the first that depends on anything hidden."""
    reveals: bool
    """Whether the move would go on to show something hidden, such as a tile of the stack or a roll."""


def preview(concealed: Game, action: Action) -> Preview:
    """It plays the move on guesses at what is hidden, so it cannot give away the truth."""
    viewer, rules, rolls = concealed._seat, concealed._rules, False
    stories = []
    for seed in range(_GUESSES):
        after, told = advance_logged(sample(concealed, viewer, Random(seed).random), action)
        stories.append(tuple(seen(rules, told, viewer)))
        rolls |= after._die[1] > 0
    for at, event in enumerate(stories[0]):
        if _shows_the_hidden(concealed, event) or any(story[at : at + 1] != (event,) for story in stories):
            return Preview(stories[0][:at], True)
    return Preview(stories[0], rolls or len(set(map(len, stories))) > 1)


def _shows_the_hidden(game: Game, event: events.Event) -> bool:
    match event:
        case events.TileMoved(source=source):
            return source == STACK or (
                game._rules.hidden_hands and isinstance(source, int) and source != game._seat
            )
        case events.GameEnded():
            return game._rules.has_secrets
    return isinstance(event, events.Rolled)


def has_told_anyone(before: Game, action: Action, after: Game) -> bool:
    """Whether a move showed its player something hidden, or showed others a tile of a hidden hand."""
    if preview(conceal(before, before._seat), action).reveals:
        return True
    viewers = range(len(before._players)) if before._rules.hidden_hands else ()
    pairs = [[conceal(game, seat) for game in (before, after)] for seat in viewers]
    return any(len(new.stack + new._removed) < len(old.stack + old._removed) for old, new in pairs)
