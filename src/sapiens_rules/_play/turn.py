"""The step loop: what a game offers, what each kind of action does, and how a turn and a round go on.

Every function here but `legal_actions`, `advance` and `advance_logged` changes the game that it is given,
which is a fresh copy.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._model import actions, events
from .._model.actions import Action
from .._model.errors import PluginError, quote
from .._model.tiles import without
from .game import Game
from .offers import Offer
from .placements import first_way, unvetoed
from .rules import Step, Usual, Way

MOST_DECISIONS = 5000  # the tools take a longer game for one that never ends
_IDLE_STEPS = range(10_000)
_PASS, _SKIP = (actions.Pass(),), (actions.Skip(),)


def legal_actions(game: Game) -> tuple[Action, ...]:
    """The legal actions of a settled game. Only a step that offers `pass` is left to be listed on demand."""
    if game._legal is None:
        game._legal = _offered(game, game._step) or _PASS
    return game._legal


def advance(before: Game, action: Any, log: tuple[()] | None = None) -> Game:
    """The game after one of its legal actions."""
    game, (verb, handler) = before._copy(), _HANDLERS[type(action)]
    step, game._log = game._step, log
    if (verb or action.name) in step.ends_with and not (game._waiting or game._questions):
        game._step = step.following or step
    return settle(handler(game, action, before))


def advance_logged(game: Game, action: Action) -> tuple[Game, tuple[events.Event, ...]]:
    """The same, with the events that tell what happened."""
    after = advance(game, action, ())
    log, after._log = after._log, None
    return after, log or ()


def settle(game: Game) -> Game:
    """Pass over each step with nothing to decide, and stop at the first that has something."""
    for _ in _IDLE_STEPS:
        step = game._step
        if game._questions:
            name, game._seat, payload = game._questions[0]
            if legal := unvetoed(game, game._rules.decisions[name].actions(game, payload)):
                break
            game._questions, game._seat = game._questions[1:], game._turn
            continue
        if game._waiting:
            if legal := _bonus_actions(game):
                break
            game = _lapse(game, declined=False)
            continue
        if step.following is None:
            legal = ()
            break
        try:
            applies = step.when is None or step.when(game)
        except Exception as error:
            step.author.blame(error)
            raise
        if not applies:
            game._step = step.following
        elif not step.verbs:
            game._step = step.following
            if step.announces is not None:
                game = game._tell(step.announces, game._turn, step.clause)
            if step.run is not None:
                game = step.run(game)
        elif step.may_pass:  # it always has an action, so the listing can wait until it is wanted
            return game
        elif legal := _offered(game, step):
            break
        else:
            game._step, game._way = step.following, None
    else:
        raise PluginError(
            "the turn never reaches a decision: a reaction keeps asking or awarding what has no choice"
        )
    game._legal = legal
    return game


def _offered(game: Game, step: Step) -> tuple[Action, ...]:
    """A step's usual actions, then its extra ones, and then `skip` if it offers that."""
    usual: tuple[Action, ...] = ()
    legal: tuple[Action, ...] = ()
    for kind in step.usual:
        try:
            if kind.when is not None and not kind.when(game):
                continue
            if kind.choices is not None:
                if choices := kind.choices(game):
                    usual += (*map(kind.action, dict.fromkeys(choices)),)
                continue
        except Exception as error:
            kind.author.blame(error)
            raise
        if kind.verb == "place":
            way, legal = first_way(game)
            game._way = way or False
        else:
            usual += (kind.action(None),)
    if usual:
        legal += unvetoed(game, usual) if game._rules.vetoes else usual
    may_skip = step.may_skip
    if step.extras and (legal or usual or may_skip or not step.usual):
        may_skip = may_skip or bool(usual and not legal)  # vetoes must not make an extra action compulsory
        legal += _extra_actions(game, step.extras)
    return legal + _skip_action(game) if legal and may_skip else legal


def _bonus_actions(game: Game) -> tuple[Action, ...]:
    rules = game._rules
    legal: tuple[Action, ...] = ()
    for scene in dict.fromkeys(choices_of(game, rules.usual["bonus"])):
        legal += rules.bonuses[scene].actions(game)
    if rules.vetoes:
        legal = unvetoed(game, legal)
    if not legal:
        return ()
    legal += _skip_action(game)
    return legal + _extra_actions(game, rules.bonus_extras) if rules.bonus_extras else legal


def _skip_action(game: Game) -> tuple[Action, ...]:
    skip = game._rules.usual["skip"]
    return _SKIP if skip.when is None or is_offered(game, skip) else ()


def _extra_actions(game: Game, extras: tuple[Offer, ...]) -> tuple[Action, ...]:
    legal: tuple[Action, ...] = ()
    for extra in extras:
        if extra.when is None or extra.when(game):
            legal += extra.actions(game)
    return unvetoed(game, legal)


def is_offered(game: Game, kind: Usual) -> bool:
    try:
        return kind.when is None or bool(kind.when(game))
    except Exception as error:
        kind.author.blame(error)
        raise


def choices_of(game: Game, kind: Usual) -> Any:
    try:
        return kind.choices(game) if kind.choices and (kind.when is None or kind.when(game)) else ()
    except Exception as error:
        kind.author.blame(error)
        raise


def tell_result(game: Game) -> Game:
    if game._log is not None:
        game._note(events.GameEnded(game._turn, game.scores, game.winners, game._rules.winners_clause))
    return game


def next_turn(game: Game) -> Game:
    """End the game, or else give the turn to the next seat."""
    rules = game._rules
    if game._skips:
        _miss_turns(game)
    for reached, at_once, clause in rules.endings:
        if (at_once or not game._upcoming) and reached(game):
            return game._tell(events.GameEnding, game._turn, clause)
    game._token_used = game._passed = False
    if game._kept:
        memories = rules.memories
        game._kept = {key: value for key, value in game._kept.items() if memories[key[0]].lasts == "game"}
    while not game._upcoming:
        game._round += 1
        game._upcoming = rules.turn_order(game)
        if game._skips:
            _miss_turns(game)
    game._turn = game._seat = game._upcoming[0]
    game._upcoming, game._step = game._upcoming[1:], rules.first_step
    return game


def _miss_turns(game: Game) -> None:
    while game._upcoming and game._upcoming[0] in game._skips:
        game._skips, game._upcoming = without(game._skips, game._upcoming[0]), game._upcoming[1:]


def _lapse(game: Game, declined: bool) -> Game:
    waiting, game._waiting = game._waiting, ()
    clause = game._rules.usual["skip" if declined else "bonus"].clause
    for scene in waiting:
        game = game._tell(events.BonusLapsed, game._turn, scene, declined, clause)
    return game


def _less(items: tuple[Any, ...], item: object, kind: Usual) -> tuple[Any, ...]:
    try:
        return without(items, item)
    except ValueError:
        kind.author.fail(f"its choices gave {quote(item)}, which is not there to {kind.verb}")


def _then(game: Game, kind: Usual, *choice: object) -> Game:
    """Whatever a usual action's definition adds to what the core does."""
    if kind.effect is not None:
        game = kind.effect(game, *choice)
    return game


def _place(game: Game, action: actions.Place, before: Game) -> Game:
    way = before._way if isinstance(before._way, Way) else first_way(before)[0]
    assert way is not None  # the action was listed
    if game._rules.earnings:  # they are promised a game in which the turn's placement counts as made
        before = game._copy()
    game = game._placed(before, action, way, way.clause, True, True)
    return _then(game, game._rules.usual["place"], action.tile, action.first, action.second)


def _abandon(game: Game, action: actions.Abandon, before: Game) -> Game:
    return _then(game, game._rules.usual["abandon"])


def _pass(game: Game, action: actions.Pass, before: Game) -> Game:
    kind = game._rules.usual["pass"]
    game._passed = True
    first = step = game._step
    while step.author.is_base and step.when and step.following and not step.when(game):
        step = game._step = step.following
    game = game._tell(events.Passed, game._turn, kind.clause)
    if game._step is step and not game._questions:  # a reaction may have made a skipped step apply
        game._step = first
    return _then(game, kind)


def _use_token(game: Game, action: actions.UseToken, before: Game) -> Game:
    return game._use_token(action.scene)


def _use_bonus(game: Game, action: actions.UseBonus, before: Game) -> Game:
    kind, bonus = game._rules.usual["bonus"], game._rules.bonuses[action.scene]
    game._waiting = _less(game._waiting, action.scene, kind)
    game = game._tell(events.BonusUsed, game._turn, action.scene, bonus.clause)
    return _then(bonus.run(game, *bonus.arguments(action.choice)), kind, action.scene)


def _skip(game: Game, action: actions.Skip, before: Game) -> Game:
    if game._waiting:
        game = _lapse(game, declined=True)
    else:
        game._step = before._step.following or before._step
    return _then(game, game._rules.usual["skip"])


def _take(game: Game, action: actions.Take, before: Game) -> Game:
    kind, tile = game._rules.usual["take"], action.tile
    game._pool = _less(game._pool, tile, kind)
    game._edit(game._turn)._hand += (tile,)
    return _then(game._tell(events.Taken, game._turn, tile, kind.clause), kind, tile)


def _discard(game: Game, action: actions.Discard, before: Game) -> Game:
    kind, tile = game._rules.usual["discard"], action.tile
    game._pool = _less(game._pool, tile, kind)
    game._discards = game._discards, tile.unmarked
    return _then(game._tell(events.Discarded, game._turn, tile, kind.clause), kind, tile)


def _plugin_action(game: Game, action: actions.PluginAction, before: Game) -> Game:
    payload = [question.payload for question in game._questions[:1]]
    offer = (game._rules.decisions if payload else game._rules.extras)[action.name]
    game._questions = game._questions[1:]
    after: Game = offer.run(game, *payload, *offer.arguments(action.choice))
    after._seat = after._turn
    return after


_HANDLERS: dict[type, tuple[str, Callable[[Game, Any, Game], Game]]] = {
    actions.Place: ("place", _place),
    actions.Abandon: ("abandon", _abandon),
    actions.Pass: ("pass", _pass),
    actions.UseToken: ("token", _use_token),
    actions.UseBonus: ("bonus", _use_bonus),
    actions.Skip: ("skip", _skip),
    actions.Take: ("take", _take),
    actions.Discard: ("discard", _discard),
    actions.PluginAction: ("", _plugin_action),
}
