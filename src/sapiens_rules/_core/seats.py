"""Which seats may move now, and what becomes of a seat that leaves."""

from __future__ import annotations

from .._model import events
from .._model.actions import Forfeit, Leave
from .._model.questions import Ask
from . import audiences
from .frozen import remember
from .game import Game, chained, evolve, with_waiting
from .moves import lapsed, unvetoed
from .results import FORFEITED, is_decided


def to_act(game: Game) -> tuple[int, ...]:
    """Of a game that is at a decision, or over."""
    if game.is_over:
        return ()
    return game._asks[0].seats if game._asks else (game.turn,)


def answering(game: Game, seat: int) -> Game:
    """The game as it is for a seat that the waiting decision is put to, with that seat's legal answers."""
    game = evolve(game, seat=seat)
    listed = game._rules.decisions[game._asks[0].decision].listed(game)
    remember(game, "_legal", unvetoed(game, listed))
    return game


def as_seat(game: Game, seat: int) -> Game:
    """The same moment, with any of `to_act` as the acting seat."""
    return game if seat == game.seat else answering(game, seat)


def with_first_ask(game: Game, ask: Ask) -> Game:
    return evolve(game, asks=(ask, *game._asks[1:]))


def screened(game: Game) -> Game:
    """The waiting decision skips each seat with no legal answer, and asks again for one that is not legal."""
    ask, seats, answers = game._asks[0], [], []
    given = dict(ask.answers)
    for seat in ask.asked:
        if seat in given:
            audiences.note_use(audiences.of_answer(seat), game)
        legal = answering(game, seat)._legal
        if given.get(seat) in legal:
            answers.append((seat, given[seat]))
        elif legal:
            seats.append(seat)
    game = with_first_ask(game, ask._replace(seats=tuple(seats), answers=tuple(answers)))
    for seat in (seat for seat in seats if seat in given):
        game = game._emit(events.Asked, seat, ask.decision, game._rules.leaving_clause)
    return game


def leave(game: Game, action: Leave, plays_on: bool) -> Game:
    """The game as a seat has just left it, before it goes on."""
    game = evolve(game, forfeits=(*game.forfeits, Forfeit(action.seat, action.reason)), seat=game.turn)
    if plays_on:
        game = _without_hand(_no_longer_awaited(game), action.seat)
    game = game._emit(events.Left, action.seat, action.reason, game._rules.leaving_clause)
    if not plays_on:
        return _forfeited(game)
    # An answer may have named the seat that has left.
    return screened(game) if game._asks and game._asks[0].answers and not is_decided(game) else game


def without_leavers(game: Game) -> Game:
    """The game with nothing more to come to or from a seat that has left, whatever a rule has given it."""
    if is_decided(game):
        return _forfeited(game)
    if game.turn not in game.active:
        game = with_waiting(_without_bonuses(game), ())  # a reaction may have earned another
    game = _no_longer_awaited(game)
    for seat, _ in game.forfeits:
        if game.players[seat]._hand:
            game = _without_hand(game, seat)._emit(events.Changed, seat, "hand", game._rules.leaving_clause)
    return game


def _no_longer_awaited(game: Game) -> Game:
    asks = game._asks
    for seat, _ in game.forfeits:
        asks = tuple(ask.without(seat) for ask in asks)
    asks = tuple(ask for ask in asks if ask.asked)
    return evolve(game, asks=asks, upcoming=game._still_in(game.upcoming), skips=game._still_in(game.skips))


def _without_hand(game: Game, seat: int) -> Game:
    """A hidden hand goes under the removed tiles, so that `put_away` brings back others first."""
    tiles = tuple(tile.unmarked for tile in game.players[seat]._hand)
    game = game._with_pile(seat, ())
    if audiences.of_pile(game._rules, seat) is audiences.EVERYONE:
        return evolve(game, discards=chained(tiles, game._discards))
    return evolve(game, removed=tiles + game._removed)


def _without_bonuses(game: Game) -> Game:
    return lapsed(game, False, game._rules.leaving_clause)


def _forfeited(game: Game) -> Game:
    game = evolve(
        _without_bonuses(game), step=game._rules.steps[FORFEITED], asks=(), waiting=(), upcoming=(), skips=()
    )
    return logging_result(game)


def logging_result(game: Game) -> Game:
    if game._logs == "no":
        return game
    return game._logged(events.GameEnded(game.turn, game.scores, game.winners, game._rules.winners_clause))
