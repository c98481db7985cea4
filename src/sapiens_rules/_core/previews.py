"""What a move would do as far as its player may know, and whether anyone learns something by it."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, NamedTuple

from .._model import events
from .._model.actions import Action
from .game import Game, evolve
from .moves import move_of, objection
from .placement import veto
from .player import with_hand
from .seals import WATCH, Peeked, SealedQuestion, Watch, sealed
from .turn import advance
from .views import face_down_count, seen


class Preview(NamedTuple):
    """What a move would do."""

    events: tuple[events.Event, ...]
    """Its events, up to the first that depends on anything hidden."""
    reveals: bool
    """Whether the move would go on to read something hidden, such as a tile of the stack or a roll."""


def preview(game: Game, action: Action, viewer: int) -> Preview:
    """A legal action as a seat would see it. No part of the game that is hidden from that seat is read."""
    rules, watch, after = game._rules, Watch(viewer), None
    start, token = _sealed_from(game, viewer), WATCH.set(watch)
    try:
        with suppress(Peeked):
            if viewer != game.seat:
                _check_again(start, action)
            after = advance(start, action)
    finally:
        WATCH.reset(token)
    if after is None or watch.has_peeked:
        return Preview(tuple(seen(rules, watch.log or (), viewer)), True)
    if after.is_over and rules.has_secrets:  # the end shows them all, and its own event gives the scores
        log = [event for event in after._log if not isinstance(event, events.GameEnded)]
        return Preview(tuple(seen(rules, log, viewer)), True)
    return Preview(tuple(seen(rules, after._log, viewer)), False)


def reveals_to_anyone(game: Game, action: Action) -> bool:
    viewers = range(len(game.players)) if game._rules.has_secrets else [game.seat]
    return any(preview(game, action, viewer).reveals for viewer in viewers)


def _sealed_from(game: Game, viewer: int) -> Game:
    """Memories and the die need no seal, since only `Game`'s methods read them, and those call `peek`."""
    rules, players = game._rules, game.players
    if rules.hidden_hands:
        players = tuple(p if s == viewer else with_hand(p, sealed(p.hand)) for s, p in enumerate(players))
    questions: list[Any] = list(game.questions)
    for at, (decision, seat, payload) in enumerate(game.questions if rules.has_secrets else ()):
        # A view holds None for others' payloads. The first is the mover's own, so its None is a real one.
        if seat != viewer and (at > 0 or payload is not None):
            questions[at] = SealedQuestion(decision, seat)
    deck, removed = sealed(game._deck), sealed(game.removed[face_down_count(game) :])
    return evolve(game, players=players, questions=tuple(questions), deck=deck, removed=removed, logs="yes")


def _check_again(game: Game, action: Action) -> None:
    """That a move is legal shows the other seats something, if a house rule decided it by a secret.

    The base game's own conditions are left out: they show only whether the hand has a placement, and so would
    any move that took this one's place.
    """
    if move_of(game._rules, action).author.is_base:
        veto(game._rules.vetoes, game, action)
    else:
        objection(game, action)
