"""The steps of a turn (T1): which actions each offers, what each action does, and which step is next.

Every function here but `legal_actions` and `advance` changes the game that it is given, a fresh copy.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._interface.definitions import Phase
from .._model import actions, events
from .._model.actions import Action
from .._model.errors import PluginError
from .._model.tiles import POOL, STACK, Tile, without
from .game import Game
from .placements import EXTEND, OPEN, RESTART, extensions, starts
from .placing import abandon, place, spend_token, token_on
from .table import DEAL, DISCARD, END, NEXT, OVER, PLACE, REFILL, SCORE, START, TOKEN
from .vetoes import allowed

_ABANDON, _PASS, _SKIP = actions.Abandon(), actions.Pass(), actions.Skip()
_IDLE_STEPS = range(10_000)
MOST_DECISIONS = 5000  # the tools take a longer game for one that never ends


def legal_actions(game: Game) -> tuple[Action, ...]:
    """The legal actions of a settled game. Only those of the place step are left to be listed on demand."""
    if game._legal is None:
        game._legal = _place_step(game)
    return game._legal


def advance(game: Game, action: Action) -> Game:
    """The game after one of its legal actions."""
    return settle(_HANDLERS[type(action)](game._copy(), action))


def advance_logged(game: Game, action: Action) -> tuple[Game, tuple[events.Event, ...]]:
    game = game._copy()
    game._log = ()
    game = advance(game, action)
    log, game._log = game._log, None
    return game, log or ()


def settle(game: Game) -> Game:
    """T6: pass over each step with nothing to decide, and stop at the first that has something."""
    rules = game._rules
    for _ in _IDLE_STEPS:
        step = game._step
        if game._questions:
            name, game._seat, payload = game._questions[0]
            if legal := allowed(game, rules.decisions[name].actions(game, payload)):
                game._legal = legal
                return game
            game._questions = game._questions[1:]
            game._seat = game._turn
            continue
        if game._waiting:
            legal = ()
            for scene in dict.fromkeys(game._waiting):
                legal += rules.bonuses[scene].actions(game)
            if legal := allowed(game, legal) if rules.vetoes else legal:
                game._legal = (
                    (*legal, _SKIP, *_extras(game, Phase.BONUS)) if rules.extras else (*legal, _SKIP)
                )
                return game
            game = _lapse(game, declined=False)
            continue
        if step == PLACE:
            return game
        if step == TOKEN:
            held = game._players[game._turn]._held
            legal = () if game._token_used or not held else (*map(rules.token_actions, held),)
            if rules.amended:
                legal = allowed(game, legal) + _extras(game, Phase.TOKEN)
            if legal:
                game._legal = (*legal, _SKIP)
                return game
            step = game._step = REFILL
        if step == REFILL:
            wanted = len(game._players[game._turn]._hand) < rules.hand_size
            if wanted and _offer_pool(game, rules.take_actions):
                return game
            step = game._step = DISCARD
        if step == DISCARD:
            wanted = game._passed or len(game._players) in rules.discard_with
            if wanted and _offer_pool(game, rules.discard_actions):
                return game
            step = END
        if step == OVER:
            game._legal = ()
            return game
        game = _AUTOMATIC[step](game)
    raise PluginError(
        "the turn never reaches a decision: a reaction keeps asking or awarding what has no choice"
    )


def _offer_pool(game: Game, action_for: Callable[[Tile], Action]) -> bool:
    """Offer an action for each kind of tile in the pool, and say whether there is any."""
    pool = game._pool
    legal = (*map(action_for, pool if len({*pool}) == len(pool) else dict.fromkeys(pool)),)
    if game._rules.amended and (legal := allowed(game, legal)):
        legal += _extras(game, game.phase)
    game._legal = legal or None
    return legal != ()


def _extras(game: Game, phase: Phase) -> tuple[Action, ...]:
    legal: tuple[Action, ...] = ()
    for offer in game._rules.extras_at.get(phase, ()):
        if offer.when is None or offer.when(game):
            legal += offer.actions(game)
    return allowed(game, legal)


def _place_step(game: Game) -> tuple[Action, ...]:
    player = game._players[game._turn]
    if not player._living:
        legal = starts(game) or [_PASS]  # A4
    elif legal := extensions(game):
        if player._held and not game._token_used:  # K1
            legal += allowed(game, map(game._rules.token_actions, player._held))
    else:
        legal = [_PASS if game._token_used else _ABANDON]  # A1
    return (*legal, *_extras(game, Phase.PLACE)) if game._rules.extras else tuple(legal)


def _lapse(game: Game, declined: bool) -> Game:
    """B0."""
    waiting, game._waiting = game._waiting, ()
    for scene in waiting:
        game = game._tell(events.BonusLapsed, game._turn, scene, declined, "B0")
    return game


def _start(game: Game) -> Game:
    game._step = PLACE
    return game._tell(events.TurnStarted, game._turn, "T1")


def _end(game: Game) -> Game:
    game._step = DEAL
    game = game._tell(events.TurnEnded, game._turn, "T1")
    return game if game._questions or game._waiting else _deal(game)


def _deal(game: Game) -> Game:
    """T1, E1: deal the pool back up, and then end the game or start the next turn."""
    rules, seat = game._rules, game._turn
    if (short := rules.pool_size - len(game._pool)) > 0:
        dealt = game._deck[game._dealt : game._dealt + short]
        game._pool += dealt
        game._dealt += len(dealt)
        if game._log is not None or events.TileMoved in rules.reactions:
            for tile in dealt:
                game = game._tell(events.TileMoved, seat, tile, STACK, POOL, "T1")
    game._step = NEXT
    return game if game._questions or game._waiting else _next(game)


def _next(game: Game) -> Game:
    rules, seat = game._rules, game._turn
    last = seat == len(game._players) - 1
    for reached, at_once, clause in rules.endings:
        if (last or at_once) and reached(game):
            game._step = SCORE
            return game._tell(events.GameEnding, seat, clause)
    game._turn = game._seat = 0 if last else seat + 1  # S5
    game._round += last
    game._token_used = game._passed = False
    if game._kept:
        game._kept = {
            key: value for key, value in game._kept.items() if rules.memories[key[0]].lasts == "game"
        }
    return _start(game)


def _score(game: Game) -> Game:
    game._step = OVER
    if game._log is not None:
        game._note(events.GameEnded(game._turn, game.scores, game.winners, "E2"))
    return game


_AUTOMATIC = {START: _start, END: _end, DEAL: _deal, NEXT: _next, SCORE: _score}


def _place(game: Game, action: actions.Place) -> Game:
    player, way = game._players[game._turn], EXTEND
    if not player._living:
        # V1: a start that is a valid opening is one. Any other is legal only as a restart.
        rule, way = game._rules.tiles[action.tile], RESTART
        for half, cell in (rule.first, action.first), (rule.second, action.second):
            token = token_on(player, cell)
            if token is not None and not player._dead and (token in half.matches or not half.claims):
                way = OPEN
    game._step = TOKEN
    return place(game, action.tile, action.first, action.second, way, True, True)


def _abandon(game: Game, action: actions.Abandon) -> Game:
    return abandon(game, game._turn, "A2")


def _pass(game: Game, action: actions.Pass) -> Game:
    """T5."""
    game._passed = True
    game._step = REFILL if game._players[game._turn]._living else DISCARD
    return game._tell(events.Passed, game._turn, "T5")


def _use_token(game: Game, action: actions.UseToken) -> Game:
    """K1, K2."""
    rules, scene = game._rules, action.scene
    spend_token(game, game._turn, scene)
    game._token_used = True
    game = game._tell(events.TokenUsed, game._turn, scene, "K1")
    if scene in rules.tokens:
        return rules.tokens[scene](game)
    game._cause = "K2"
    return game.award(scene) if scene in rules.bonuses else game


def _use_bonus(game: Game, action: actions.UseBonus) -> Game:
    bonus = game._rules.bonuses[action.scene]
    game._waiting = without(game._waiting, action.scene)
    game = game._tell(events.BonusUsed, game._turn, action.scene, bonus.clause)
    return bonus.run(game, *bonus.arguments(action.choice))


def _skip(game: Game, action: actions.Skip) -> Game:
    if game._waiting:
        return _lapse(game, declined=True)
    game._step = REFILL
    return game


def _take(game: Game, action: actions.Take) -> Game:
    """T3."""
    game._pool = without(game._pool, action.tile)
    game._edit(game._turn)._hand += (action.tile,)
    return game._tell(events.Taken, game._turn, action.tile, "T3")


def _discard(game: Game, action: actions.Discard) -> Game:
    """T4."""
    game._pool = without(game._pool, action.tile)
    game._discards = game._discards, action.tile.unmarked
    game._step = END
    return game._tell(events.Discarded, game._turn, action.tile, "T4")


def _plugin_action(game: Game, action: actions.PluginAction) -> Game:
    if not game._questions:
        extra = game._rules.extras[action.name]
        return extra.run(game, *extra.arguments(action.choice))
    decision = game._rules.decisions[action.name]
    payload, game._questions = game._questions[0].payload, game._questions[1:]
    game = decision.run(game, payload, *decision.arguments(action.choice))
    game._seat = game._turn
    return game


_HANDLERS: dict[type, Callable[[Game, Any], Game]] = {
    actions.Place: _place,
    actions.Abandon: _abandon,
    actions.Pass: _pass,
    actions.UseToken: _use_token,
    actions.UseBonus: _use_bonus,
    actions.Skip: _skip,
    actions.Take: _take,
    actions.Discard: _discard,
    actions.PluginAction: _plugin_action,
}
