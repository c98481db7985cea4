"""Bots. They see only a view, and know no rule by name, so they play any plugin's game."""

from __future__ import annotations

import math
from collections.abc import Callable
from random import Random
from typing import TypeAlias

from attrs import frozen

from ._api.common import game_of
from ._api.state import State, View
from ._core.game import evolve
from ._model.actions import Action, Place, UseToken
from ._model.errors import SetupError, quote
from ._model.words import Phase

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
    """Any legal action of the `view`, each as likely as the next, by `rng`."""
    return _pick(_options(view, rng), rng)


def _standing(state: State, seat: int) -> float:
    """The seat's score, and a share of its points, since the higher total may yet be the one that counts."""
    player = state.players[seat]
    return state.scores[seat] + 0.35 * (player.food + player.shelter)


def _team(state: State, seat: int) -> tuple[int, ...]:
    return next(team for team in state.teams if seat in team)


def _team_standing(state: State, seat: int) -> float:
    return sum(_standing(state, member) for member in _team(state, seat))


def _prospects(state: State, seat: int) -> float:
    """The team's standing once each waiting bonus is resolved as pays most, and its room to go on."""
    for _ in range(_LONGEST_LINE):
        if not state.waiting or state.current_player != seat:
            break
        legal = state.legal_actions()
        state = max(
            map(state.apply, legal[:: 1 + len(legal) // 12]), key=lambda after: _team_standing(after, seat)
        )
    return sum(_standing(state, member) + _room(state, member) for member in _team(state, seat))


def _room(state: State, seat: int) -> float:
    """A little for each way to extend the tribe, and most for the first few."""
    return 0.8 * math.sqrt(len(evolve(game_of(state), seat=seat).placements()))


def outlook(state: State, seat: int) -> float:
    """A quick estimate of a seat's prospects, which counts its waiting bonuses and does not resolve them."""
    return _standing(state, seat) + _room(state, seat) + len(state.waiting) * (state.turn == seat)


def _meddling(before: State, after: State, seat: int) -> float:
    """A small cost for touching a partner's hand or board, whose harm may show only later."""
    partners = [(before.players[s], after.players[s]) for s in _team(before, seat) if s != seat]
    return 0.5 * any((old.hand, old.empty) != (new.hand, new.empty) for old, new in partners)


def _worth(state: State, action: Action, seat: int) -> float:
    after = state.apply(action)
    return _prospects(after, seat) - _meddling(state, after, seat)


def _is_worth_using(state: State, token: UseToken, seat: int) -> bool:
    """Whether a token gains anything: at once, by its bonus, or by a better placement."""
    after = state.apply(token)
    if after.players[seat].counters != state.players[seat].counters:
        return True
    if after.waiting or after.phase is not Phase.PLACE or after.turn != seat or after.scores != state.scores:
        return _prospects(after, seat) > _prospects(state, seat)
    with_it, without = (
        max((_prospects(start.apply(a), seat) for a in legal if isinstance(a, Place)), default=0)
        for start, legal in (
            (after, [a for a in after.legal_actions() if a not in state.legal_actions()]),
            (state, list(state.legal_actions())),
        )
    )
    return with_it > without or _standing(after, seat) > _standing(state, seat)


def greedy_bot(view: View, rng: Random) -> Action:
    """The action that pays its team most at once, with the bonuses and the room that it gives.

    Args:
        view: The view of the seat that must act.
        rng: Breaks ties.
    """
    actions = _options(view, rng)
    if len(actions) == 1:
        return actions[0]
    state, seat = _sample(view, rng), view.seat or 0
    ranked = sorted(actions, key=lambda a: (_worth(state, a, seat), rng.random()), reverse=True)
    useful = (a for a in ranked if not isinstance(a, UseToken) or _is_worth_using(state, a, seat))
    return next(useful, ranked[0])


@frozen
class SearchBot:
    """Monte Carlo search: it tries each action on samples of the hidden stack, and plays on.

    It counts actions and not seconds, so its play does not depend on the machine. The worse half of the
    candidates is dropped after each share of the budget.
    """

    budget: int = 2500
    """The number of actions that it may apply for one decision."""
    rounds: int = 3
    """How many rounds it plays on for."""

    def __attrs_post_init__(self) -> None:
        if not all(isinstance(value, int) and value > 0 for value in (self.budget, self.rounds)):
            raise SetupError(f"budget and rounds must be whole numbers from 1, not {quote(self)}")

    def __call__(self, view: View, rng: Random) -> Action:
        actions = _options(view, rng)
        if len(actions) == 1:
            return actions[0]
        seat, first = view.seat or 0, _sample(view, rng)
        ranked = sorted(actions, key=lambda action: (-_worth(first, action, seat), rng.random()))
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
                after = max(after, other, key=lambda s: _team_standing(s, mover) + len(s.waiting))
                cost += 1
            state = after
        values = state.scores if state.is_over else [_standing(state, s) for s in range(len(state.players))]
        totals = {team: sum(values[member] for member in team) for team in state.teams}
        return totals.pop(_team(state, seat)) - max(totals.values(), default=0), cost


BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy_bot, "search": SearchBot()}
