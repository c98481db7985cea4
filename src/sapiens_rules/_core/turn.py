"""The step loop: what a game offers next, and how a turn and a round go on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import MappingProxyType
from typing import Any

from attrs import frozen

from .._model import events
from .._model.actions import Action, Leave, Pass
from .._model.errors import PluginError
from .._model.tiles import without
from .._model.words import Phase
from .audiences import WATCH
from .frozen import quick_evolve, remember
from .game import Game, evolve
from .moves import Move, lapsed, move_of, unvetoed
from .results import FORFEITED
from .seats import answering, leave, logging_result, screened, with_first_ask, without_leavers

MOST_DECISIONS = 5000  # the tools take a longer game for one that never ends
NEXT, SCORE, OVER = "next", "score", "over"  # the core's own steps, which follow the last of a plugin's
# Where a game goes on from while it waits between two rounds. No name of a TurnStep can have a colon.
GAME_STARTED, ROUND_STARTED, ROUND_ORDERED = "game:started", "round:started", "round:ordered"
ROUND_ENDED, ROUND_MISSED = "round:ended", "round:missed"
_IDLE_STEPS = range(10_000)
_at_step = quick_evolve(Game, "step")
_in_round = quick_evolve(Game, "round")
_with_upcoming = quick_evolve(Game, "upcoming")
_at_turn = quick_evolve(Game, "turn", "seat", "upcoming", "step")


@frozen(eq=False)
class Step:
    """A step of the turn. One that offers nothing does its work as soon as it is reached."""

    name: str
    phase: Phase
    following: Step | None
    run: Callable[[Game], Game] | None = None
    clause: str = ""
    when: Callable[[Game], object] | None = None
    offers: tuple[str, ...] = ()
    may_skip: bool = False
    usual: Sequence[Move[Any]] = ()  # those of the offers, with `place` first and without `skip`
    extras: Sequence[Move[Any]] = ()
    ends_with: tuple[str, ...] = ()
    announces: type[events.Event] | None = None
    is_after_placing: bool = True
    is_silent: bool = False  # whether all that it does is to announce an event that no plugin reacts to
    if_reordered: Step | None = None  # what takes its place once an effect has given the order of seats


def advance(game: Game, action: Action) -> Game:
    """The game after one of the acting seat's legal actions, or after any seat leaves."""
    if game._result:  # its scores are those of earlier rules
        game = listed_as(evolve(game, result=False), game)
    move, step = game._rules.by_kind.get(type(action)), game._step
    if move is None:
        if type(action) is Leave:
            return settle(leave(game, action, game._rules.plays_on))
        move = move_of(game._rules, action)
    if move.name in step.ends_with and not (game.waiting or game._asks):
        step = step.following or step
    return settle(move.run(game, action, step))


def advance_logged(game: Game, action: Action) -> tuple[Game, tuple[events.Event, ...]]:
    """The same, with the events that it emits."""
    return without_log(advance(with_log(game), action))


def with_log(game: Game) -> Game:
    return listed_as(evolve(game, logs="yes"), game)


def without_log(game: Game) -> tuple[Game, tuple[events.Event, ...]]:
    return listed_as(evolve(game, logs="no", log=()), game), game._log


def listed_as(copy: Game, game: Game) -> Game:
    """A new copy of a game with the same legal actions, which nothing that was changed can affect."""
    remember(copy, "_legal", game._legal)
    remember(copy, "_placements", game._placements)
    return copy


def settle(game: Game) -> Game:
    """Skip each step with nothing to decide, and list the legal actions of the next decision."""
    for _ in _IDLE_STEPS:
        if game.forfeits and not game.is_over:
            game = without_leavers(game)
        step = game._step
        if step.following is None and (game._asks or game.waiting):  # an effect has ended the game
            game = _at_step(game, game._rules.steps[SCORE])
        elif game._asks:
            game, is_awaited = _put_question(game)
            if is_awaited:
                return game
        elif game.waiting:
            if legal := _bonus_actions(game):
                break
            game = lapsed(game, False, game._rules.usual["bonus"].clause)
        elif step.following is None:
            legal = ()
            break
        elif step.when is not None and not step.when(game):
            game = _at_step(game, step.following)
        elif step.offers:
            if game._logs != "no" and _stops_out_of_sight(game):
                return game
            # The turn of a seat that has left runs its course, but offers nothing.
            is_there = not game.forfeits or game.turn in game.active
            if is_there and (legal := _step_actions(game, step)):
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


def _put_question(game: Game) -> tuple[Game, bool]:
    """The game as it waits for an answer, or else, with False, one step further on."""
    move = game._rules.decisions[game._asks[0].decision]
    if move.together and not game._asks[0].answers:
        game = screened(game)
    ask = game._asks[0]
    if not ask.seats:
        return move.conclude(game), False
    if ask.answers and WATCH.get():  # the others have legal answers, which a preview must not list
        return game, True
    asked = answering(game, ask.seats[0])
    if asked._legal:
        return asked, True
    return with_first_ask(game, ask.without(asked.seat)), False


def _stops_out_of_sight(game: Game) -> bool:
    """Whether a watched move has reached another seat's step that is never skipped, whatever it lists."""
    watch = WATCH.get()
    is_anothers = watch is not None and watch.viewer != game.seat
    return is_anothers and "pass" in game._step.offers and game.turn in game.active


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


def closing_steps(last_phase: Phase) -> list[Step]:
    """The core's steps, starting with the one that follows the last of a turn.

    Those that run go on to the score, unless they choose another step.
    """
    over = Step(OVER, Phase.OVER, None)
    score = Step(SCORE, last_phase, over, logging_result)
    ordered = Step(ROUND_ORDERED, Phase.PLACE, score, _first_turn, is_after_placing=False)
    return [
        Step(NEXT, last_phase, score, _next_turn),
        Step(ROUND_ENDED, last_phase, score, _after_round),
        Step(ROUND_MISSED, last_phase, score, _next_round),
        Step(GAME_STARTED, Phase.PLACE, score, _start_round, is_after_placing=False),
        Step(ROUND_STARTED, Phase.PLACE, score, order_round, is_after_placing=False, if_reordered=ordered),
        ordered,
        score,
        Step(FORFEITED, Phase.OVER, None),
        over,
    ]


def is_between_rounds(game: Game) -> bool:
    return game.step in (GAME_STARTED, ROUND_STARTED, ROUND_ORDERED, ROUND_ENDED, ROUND_MISSED)


def start_game(game: Game) -> Game:
    return settle(_emit_and_go_on(game, GAME_STARTED, events.GameStarted, game.turn))


def _emit_and_go_on(game: Game, name: str, kind: type[events.Event], *fields: int) -> Game:
    """Emit an event, and go on from a step once its reactions have had their answers."""
    step = game._rules.steps[name]
    if step.run and game._logs == "no" and kind not in game._rules.reactions:
        return step.run(game)
    return _at_step(game, step)._emit(kind, *fields, game._rules.order_clause)


def _next_turn(game: Game) -> Game:
    """End the round or the game, or else give the turn to the next seat."""
    if game.skips:
        game = _missing_turns(game)
    if not game.upcoming:
        return _emit_and_go_on(game, ROUND_ENDED, events.RoundEnded, game.turn, game.round)
    for ending in game._rules.endings:
        if ending.at_once and ending.reached(game):
            return game._emit(events.GameEnding, game.turn, ending.clause)
    return _start_turn(_without_the_turn(game))


def _after_round(game: Game) -> Game:
    for ending in game._rules.endings:
        if ending.reached(game):
            return _with_upcoming(game, ())._emit(events.GameEnding, game.turn, ending.clause)
    return _next_round(_without_the_turn(game))


def _next_round(game: Game) -> Game:
    return _start_round(_in_round(game, game.round + 1))


def _start_round(game: Game) -> Game:
    """An order that an effect has given stands. Otherwise it is asked for again after any reactions."""
    is_open = not game.upcoming and events.RoundStarted in game._rules.reactions
    game = _with_upcoming(game, game.upcoming or game._still_in(game._rules.turn_order(game)))
    step = ROUND_STARTED if is_open else ROUND_ORDERED
    first = (game.upcoming or game.active)[0]  # the order may have only seats that have left
    return _emit_and_go_on(game, step, events.RoundStarted, first, game.round)


def order_round(game: Game) -> Game:
    """Ask the turn order, and start the round's first turn."""
    game = _with_upcoming(game, ())
    return _first_turn(_with_upcoming(game, game._still_in(game._rules.turn_order(game))))


def _first_turn(game: Game) -> Game:
    if game.skips:
        game = _missing_turns(game)
    if game.upcoming:
        return _start_turn(game)
    # No ending is asked after a round in which nobody has played.
    game = _at_step(game, game._rules.steps[ROUND_MISSED])
    return game._emit(events.RoundEnded, game.turn, game.round, game._rules.order_clause)


def _start_turn(game: Game) -> Game:
    step, seats = game._rules.first_step, game.upcoming
    if step.is_silent and game._logs == "no":
        step = step.following or step
    return _at_turn(game, seats[0], seats[0], seats[1:], step)


def _without_the_turn(game: Game) -> Game:
    """The game without what lasts only for a turn."""
    if not (game.token_used or game.passed or game._kept):
        return game
    kept = {key: value for key, value in game._kept.items() if game._rules.memories[key[0]].lasts == "game"}
    return evolve(game, token_used=False, passed=False, kept=MappingProxyType(kept))


def _missing_turns(game: Game) -> Game:
    """The game without the next of the upcoming seats, as long as their turns are to be missed."""
    skips, seats = game.skips, game.upcoming
    while seats and seats[0] in skips:
        skips, seats = without(skips, seats[0]), seats[1:]
    return evolve(game, skips=skips, upcoming=seats)


def usual_upcoming(game: Game) -> tuple[int, ...]:
    """The seats that the turn order, asked now, puts after the one whose turn it is."""
    order = game._rules.turn_order(game)
    return game._still_in(order[order.index(game.turn) + 1 :]) if game.turn in order else ()
