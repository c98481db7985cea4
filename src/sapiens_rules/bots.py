"""Bots. They see only a view, and know no rule by name, so they play any plugin's game."""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random
from typing import TypeAlias

from attrs import frozen

from ._api.state import State, View
from ._model.actions import Action, Place
from ._model.errors import SetupError, quote

__all__ = ["Bot", "SearchBot", "greedy_bot", "random_bot"]

Bot: TypeAlias = Callable[[View, Random], Action]
"""Given the view of the seat that must act and a seeded random source, return one of its legal actions."""

_LONGEST_LINE = 60  # a plugin's action could otherwise be repeated for ever


def _pick(actions: tuple[Action, ...], rng: Random) -> Action:
    return actions[int(rng.random() * len(actions))]  # `choice` may change between Python versions


def _options(view: View, rng: Random) -> tuple[Action, ...]:
    if not isinstance(view, View) or not hasattr(rng, "random"):
        raise SetupError(
            f"a bot takes a state's view and a random.Random, not {quote(view)} and {quote(rng)}"
        )
    if not view.legal_actions():
        raise SetupError("this view has no legal action; give a bot state.view(state.current_player)")
    return view.legal_actions()


def _sample(view: View, rng: Random) -> State:
    return view.sample(int(rng.random() * 2**53))


def random_bot(view: View, rng: Random) -> Action:
    """Any legal action, each as likely as the next."""
    return _pick(_options(view, rng), rng)


def _standing(state: State, seat: int) -> float:
    """The seat's score, and a share of its points, since the higher total may yet be the one that counts."""
    player = state.players[seat]
    return state.scores[seat] + 0.35 * (player.food + player.shelter)


def _prospects(state: State, seat: int) -> float:
    """The standing once each waiting bonus is resolved in whichever way pays most, and the room to go on."""
    for _ in range(_LONGEST_LINE):
        if not state.waiting or state.current_player != seat:
            break
        legal = state.legal_actions()
        state = max(
            map(state.apply, legal[:: 1 + len(legal) // 12]), key=lambda after: _standing(after, seat)
        )
    return _standing(state, seat) + _room(state, seat)


def _room(state: State, seat: int) -> float:
    """A little for each way to extend the tribe, and most for the first few."""
    game = state._game._copy()
    game._seat = seat
    return 0.8 * math.sqrt(len(game.placements()))


def greedy_bot(view: View, rng: Random) -> Action:
    """The action that pays most at once, counting the bonuses that it earns and the room that it leaves."""
    actions = _options(view, rng)
    if len(actions) == 1:
        return actions[0]
    state = _sample(view, rng)
    seat = view.seat or 0
    return max(actions, key=lambda action: (_prospects(state.apply(action), seat), rng.random()))


@frozen
class SearchBot:
    """Monte Carlo search: it tries each action on samples of the hidden stack, and plays on for `rounds`.

    `budget` is the number of actions that it may apply for one decision, so its play does not depend on the
    machine. The worse half of the candidates is dropped after each share of the budget.
    """

    budget: int = 2500
    rounds: int = 3

    def __attrs_post_init__(self) -> None:
        if not all(isinstance(value, int) and value > 0 for value in (self.budget, self.rounds)):
            raise SetupError(f"budget and rounds must be whole numbers from 1, not {quote(self)}")

    def __call__(self, view: View, rng: Random) -> Action:
        actions = _options(view, rng)
        if len(actions) == 1:
            return actions[0]
        seat, first = view.seat or 0, _sample(view, rng)
        ranked = sorted(actions, key=lambda action: (-_prospects(first.apply(action), seat), rng.random()))
        totals = dict.fromkeys(ranked[:16], 0.0)
        share = self.budget / math.ceil(math.log2(len(totals)))
        while len(totals) > 1:
            spent = 0
            while spent < share:
                # Every candidate meets the same stack and the same luck, which cancels most of the noise.
                state, luck = _sample(view, rng), rng.random()
                for action in totals:
                    value, cost = self._play_on(state.apply(action), seat, Random(luck))
                    totals[action] += value
                    spent += cost + 1
            kept = sorted(totals, key=totals.__getitem__, reverse=True)[: (len(totals) + 1) // 2]
            totals = {action: totals[action] for action in kept}
        return next(iter(totals))

    def _play_on(self, state: State, seat: int, rng: Random) -> tuple[float, int]:
        """The seat's lead after some rounds of quick play, and the number of actions that it took."""
        last, cost = state.round + self.rounds, 0
        while not state.is_over and state.round < last and cost < self.rounds * _LONGEST_LINE * 4:
            legal, mover = state.legal_actions(), state.current_player or 0
            after = state.apply(_pick(legal, rng))
            cost += 1
            if len(legal) > 1 and (state.waiting or isinstance(legal[0], Place)):
                # The better of two tries is far nearer to real play than one, for little more.
                other = state.apply(_pick(legal, rng))
                after = max(after, other, key=lambda s: _standing(s, mover) + len(s.waiting))
                cost += 1
            state = after
        seats = range(len(state.players))
        values = list(map(float, state.scores)) if state.is_over else [_standing(state, s) for s in seats]
        mine = values.pop(seat)
        return mine - max(values, default=0), cost


BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy_bot, "search": SearchBot()}
