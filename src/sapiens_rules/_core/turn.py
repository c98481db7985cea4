"""The step loop: what a game offers next, and how a turn and a round go on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import MappingProxyType
from typing import Any

from attrs import frozen

from .._model import events
from .._model.actions import Action, Pass
from .._model.errors import PluginError
from .._model.tiles import without
from .._model.words import Phase
from .frozen import quick_evolve, remember
from .game import Game, evolve
from .moves import Move, lapsed, move_of, unvetoed
from .seals import WATCH

MOST_DECISIONS = 5000  # the tools take a longer game for one that never ends
NEXT, SCORE, OVER = "next", "score", "over"  # the core's own steps, which follow the last of a plugin's
_IDLE_STEPS = range(10_000)
_at_step = quick_evolve(Game, "step")
_in_round = quick_evolve(Game, "round")
_at_turn = quick_evolve(Game, "turn", "seat", "upcoming", "step")


@frozen(eq=False)
class Step:
    """A step of the turn. One that offers nothing does its work as soon as it is reached."""

    name: str
    phase: Phase
    following: Step | None
    run: Callable[[Game], Game] | None = None
    clause: str = ""
    is_base: bool = False
    when: Callable[[Game], object] | None = None
    offers: tuple[str, ...] = ()
    may_skip: bool = False
    usual: Sequence[Move[Any]] = ()  # those of the offers, with `place` first and without `skip`
    extras: Sequence[Move[Any]] = ()
    ends_with: tuple[str, ...] = ()
    announces: type[events.Event] | None = None
    is_after_placing: bool = True
    is_silent: bool = False  # whether all that it does is to announce an event that no plugin reacts to


def advance(game: Game, action: Action) -> Game:
    """The game after one of its legal actions."""
    move, step = game._rules.by_kind.get(type(action)) or move_of(game._rules, action), game._step
    if move.name in step.ends_with and not (game.waiting or game.questions):
        step = step.following or step
    return settle(move.run(game, action, step))


def advance_logged(game: Game, action: Action) -> tuple[Game, tuple[events.Event, ...]]:
    """The same, with the events that it emits."""
    after = advance(listed_as(evolve(game, logs="yes"), game), action)
    return listed_as(evolve(after, logs="no", log=()), after), after._log


def listed_as(copy: Game, game: Game) -> Game:
    """A new copy of a game with the same legal actions, which nothing that was changed can affect."""
    remember(copy, "_legal", game._legal)
    remember(copy, "_placements", game._placements)
    return copy


def settle(game: Game) -> Game:
    """Skip each step with nothing to decide, and list the legal actions of the next decision."""
    for _ in _IDLE_STEPS:
        step = game._step
        if step.following is None and (game.questions or game.waiting):  # an effect has ended the game
            game = _at_step(game, game._rules.steps[SCORE])
        elif game.questions:
            game = evolve(game, seat=game.questions[0].seat)
            if legal := unvetoed(game, game._rules.decisions[game.questions[0].decision].listed(game)):
                break
            game = evolve(game, questions=game.questions[1:], seat=game.turn)
        elif game.waiting:
            if legal := _bonus_actions(game):
                break
            game = lapsed(game, declined=False)
        elif step.following is None:
            legal = ()
            break
        elif step.when is not None and not step.when(game):
            game = _at_step(game, step.following)
        elif step.offers:
            if game._logs != "no" and _stops_out_of_sight(game):
                return game
            if legal := _step_actions(game, step):
                break
            game = _at_step(game, step.following)
        else:
            if step.is_silent and game._logs == "no" and step.following.run and not step.following.when:
                step = step.following  # which saves a copy of the game that nobody would see
            game = _at_step(game, step.following or step)
            if step.announces is not None:
                game = game._emit(step.announces, game.turn, step.clause)
            if step.run is not None:
                game = step.run(game)
    else:
        raise PluginError(
            "the turn never reaches a decision: a reaction keeps asking or awarding what has no choice"
        )
    remember(game, "_legal", legal)
    return game


def _stops_out_of_sight(game: Game) -> bool:
    """Whether a watched move has reached another seat's step that is never skipped, whatever it lists."""
    watch = WATCH.get()
    return watch is not None and watch.viewer != game.seat and "pass" in game._step.offers


def _step_actions(game: Game, step: Step) -> tuple[Action, ...]:
    """A step's usual actions, then its extra ones, and then `skip`. With none, it may still offer `pass`."""
    listed: tuple[Action, ...] = ()
    for move in step.usual:
        if move.when is None or move.when(game):
            listed += move.actions(game)
    legal, may_skip = unvetoed(game, listed) if game._rules.vetoes else listed, step.may_skip
    if step.extras and (listed or may_skip or not step.usual):
        may_skip = may_skip or bool(listed and not legal)  # vetoes must not make an extra action compulsory
        legal += _extra_actions(game, step.extras)
    if not legal:
        return (Pass(),) if "pass" in step.offers else ()
    return legal + game._rules.usual["skip"].listed(game) if may_skip else legal


def _bonus_actions(game: Game) -> tuple[Action, ...]:
    """The actions of the waiting bonuses, then `skip`, and then any extra ones."""
    rules = game._rules
    if not (legal := unvetoed(game, rules.usual["bonus"].listed(game))):
        return ()
    legal += rules.usual["skip"].listed(game)
    return legal + _extra_actions(game, rules.bonus_extras) if rules.bonus_extras else legal


def _extra_actions(game: Game, extras: Sequence[Move[Any]]) -> tuple[Action, ...]:
    return unvetoed(game, tuple([action for move in extras for action in move.listed(game)]))


def next_turn(game: Game) -> Game:
    """End the game, or else give the turn to the next seat."""
    rules = game._rules
    if game.skips:
        game = _missing_turns(game, game.upcoming)
    for ending in rules.endings:
        if (ending.at_once or not game.upcoming) and ending.reached(game):
            return game._emit(events.GameEnding, game.turn, ending.clause)
    if game.token_used or game.passed or game._kept:
        kept = {key: value for key, value in game._kept.items() if rules.memories[key[0]].lasts == "game"}
        game = evolve(game, token_used=False, passed=False, kept=MappingProxyType(kept))
    seats = game.upcoming
    while not seats:
        game = _in_round(game, game.round + 1)
        seats = rules.turn_order(game)
        if game.skips:
            game = _missing_turns(game, seats)
            seats = game.upcoming
    step = rules.first_step
    if step.is_silent and game._logs == "no":
        step = step.following or step
    return _at_turn(game, seats[0], seats[0], seats[1:], step)


def _missing_turns(game: Game, seats: tuple[int, ...]) -> Game:
    """The game with these seats upcoming, but for those at the front whose turns are to be missed."""
    skips = game.skips
    while seats and seats[0] in skips:
        skips, seats = without(skips, seats[0]), seats[1:]
    return evolve(game, skips=skips, upcoming=seats)


def log_result(game: Game) -> Game:
    if game._logs == "no":
        return game
    return game._logged(events.GameEnded(game.turn, game.scores, game.winners, game._rules.winners_clause))


def usual_upcoming(game: Game) -> tuple[int, ...]:
    """The seats that the turn order, asked now, puts after the one whose turn it is."""
    order = game._rules.turn_order(game)
    return order[order.index(game.turn) + 1 :] if game.turn in order else ()
