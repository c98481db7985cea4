"""Bots. They see only a view, and know no rule by name, so they play any plugin's game."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from random import Random
from typing import TypeAlias

from attrs import frozen

from ._api.common import game_of
from ._api.state import State, View
from ._core.game import Game, legal_actions, placement_count, score_of
from ._core.seats import as_seat
from ._core.turn import advance
from ._model.actions import Action, Place, Skip, UseToken
from ._model.errors import SetupError, quote
from ._model.words import Phase

__all__ = ["Bot", "SearchBot", "greedy_bot", "random_bot"]

Bot: TypeAlias = Callable[[View, Random], Action]
"""Given the view of the seat that must act and a seeded random source, return one of its legal actions."""

_LONGEST_LINE = 60  # a plugin's action could otherwise be repeated for ever
_TRIES = 3  # of a waiting bonus's choices, when it looks ahead
_FINALISTS = 12  # the actions that pay most at once, whose room is then counted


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


def _sample(view: View, rng: Random) -> Game:
    return as_seat(game_of(view.sample(int(rng.random() * 2**53))), view.seat or 0)


def random_bot(view: View, rng: Random) -> Action:
    """Any legal action of the `view`, each as likely as the next, by `rng`."""
    return _pick(_options(view, rng), rng)


def _standing(game: Game, seat: int) -> float:
    """The seat's score, and a share of its points, since the higher total may yet be the one that counts."""
    player = game.players[seat]
    return score_of(game, seat) + 0.35 * (player.food + player.shelter)


def _team(game: Game, seat: int) -> tuple[int, ...]:
    return next(team for team in game.teams if seat in team)


def _team_standing(game: Game, seat: int) -> float:
    return sum(_standing(game, member) for member in _team(game, seat))


def _room(game: Game, seat: int) -> float:
    """A little for each way to extend the tribe, and most for the first few."""
    return 0.8 * math.sqrt(placement_count(game, seat))


def outlook(state: State, seat: int) -> float:
    """A quick estimate of a seat's prospects, which counts its waiting bonuses and does not resolve them."""
    game = game_of(state)
    return _standing(game, seat) + _room(game, seat) + len(game.waiting) * (game.turn == seat)


def _some(legal: Sequence[Action]) -> Sequence[Action]:
    """A few actions, evenly spread over a list. `skip` is last, and is left out of a long one."""
    return legal if len(legal) <= _TRIES else legal[-2 :: -(len(legal) // _TRIES + 1)]


class _Judge:
    """Values the games that follow one decision, for a seat and its team."""

    def __init__(self, game: Game, seat: int) -> None:
        self.game, self.seat, self.team = game, seat, _team(game, seat)
        rivals = len(game.players) - len(self.team)
        self._weights = [1 if other in self.team else -1 / rivals for other in range(len(game.players))]
        self._rooms: dict[int, float] = {}  # by seat, before the decision
        self._bonus_values: dict[tuple[str, ...], float] = {}

    def standing(self, game: Game) -> float:
        """A held token counts for a little less than the least that using one gains."""
        return sum([_standing(game, member) + 0.3 * len(game.players[member].held) for member in self.team])

    def prospects(self, game: Game) -> float:
        """The value of a game, once each waiting bonus is resolved as pays most."""
        game = self._resolved(game)
        return self.standing(game) + self.side_effects(game)

    def _resolved(self, game: Game) -> Game:
        for _ in range(_LONGEST_LINE):
            if not game.waiting or game.seat != self.seat:
                break
            game = max([advance(game, action) for action in _some(legal_actions(game))], key=self.standing)
        return game

    def payoff(self, game: Game) -> float:
        """The standing, with waiting bonuses worth what they paid when the same ones first waited."""
        value = self.standing(game)
        if game.waiting and game.waiting not in self._bonus_values:
            self._bonus_values[game.waiting] = self.standing(self._resolved(game)) - value
        return value + self._bonus_values.get(game.waiting, 0)

    def side_effects(self, game: Game) -> float:
        """The change in the team's room, less the average change in its rivals'."""
        value = -0.5 * self._has_meddled(game) if len(self.team) > 1 else 0.0
        for seat, weight in enumerate(self._weights):
            if self._may_change_room(game, seat):
                if seat not in self._rooms:
                    self._rooms[seat] = _room(self.game, seat)
                value += weight * (_room(game, seat) - self._rooms[seat])
        return value

    def _may_change_room(self, game: Game, seat: int) -> bool:
        """Most actions leave most seats' hands and boards alone. One's own token may open more cells."""
        old, new = self.game.players[seat], game.players[seat]
        is_same = new.hand is old.hand and new.occupied is old.occupied and new.unclaimed is old.unclaimed
        return not is_same or new.used is not old.used

    def _has_meddled(self, game: Game) -> bool:
        """Whether a partner's hand or board has been touched, whose harm may show only later."""
        pairs = [(self.game.players[s], game.players[s]) for s in self.team if s != self.seat]
        return any((old.hand, old.occupied) != (new.hand, new.occupied) for old, new in pairs)

    def is_worth_using(self, after: Game) -> bool:
        """Whether the token that leads to a game gains anything: at once, by its bonus, or by a placement."""
        game, seat = self.game, self.seat
        if after.players[seat].counters != game.players[seat].counters:
            return True
        if after.waiting or after.phase is not Phase.PLACE or after.turn != seat:
            return self.prospects(after) > self.standing(game)
        if _standing(after, seat) > _standing(game, seat):
            return True
        opened = [action for action in legal_actions(after) if action not in legal_actions(game)]
        return self._best_placement(after, opened) > self._best_placement(game, legal_actions(game))

    def _best_placement(self, game: Game, actions: Iterable[Action]) -> float:
        return max((self.payoff(advance(game, a)) for a in actions if isinstance(a, Place)), default=0)


def greedy_bot(view: View, rng: Random) -> Action:
    """The action that pays its team most at once, with its bonuses and the room that it leaves each seat.

    Args:
        view: The view of the seat that must act.
        rng: Breaks ties.
    """
    actions = _options(view, rng)
    if len(actions) == 1:
        return actions[0]
    judge = _Judge(game := _sample(view, rng), view.seat or 0)
    afters = [advance(game, action) for action in actions]
    payoffs = [judge.payoff(after) for after in afters]
    # Declining comes last among equals, since a bonus that pays nothing now may pay later.
    order = sorted(range(len(actions)), key=lambda n: (-payoffs[n], type(actions[n]) is Skip, rng.random()))
    useful = (n for n in order if not isinstance(actions[n], UseToken) or judge.is_worth_using(afters[n]))
    finalists = list(islice(useful, _FINALISTS)) or order[:1]
    return actions[max(finalists, key=lambda n: payoffs[n] + judge.side_effects(afters[n]))]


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
        judge = _Judge(first := _sample(view, rng), seat := view.seat or 0)
        ranked = sorted(actions, key=lambda action: (-judge.prospects(advance(first, action)), rng.random()))
        totals = dict.fromkeys(ranked[:16], 0.0)
        share = self.budget / math.ceil(math.log2(len(totals)))
        while len(totals) > 1:
            spent = 0
            while spent < share:
                # Every candidate meets the same stack and the same luck, which cancels most of the noise.
                game, luck = _sample(view, rng), rng.random()
                for action in totals:
                    value, cost = self._play_on(State(advance(game, action)), seat, Random(luck))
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
                after = max(after, other, key=lambda s: _team_standing(game_of(s), mover) + len(s.waiting))
                cost += 1
            state = after
        values = (
            state.scores
            if state.is_over
            else [_standing(game_of(state), s) for s in range(len(state.players))]
        )
        totals = {
            team: sum(values[member] for member in team)
            for team in state.teams
            if {*team} & {*state.active, seat}
        }
        return totals.pop(_team(game_of(state), seat)) - max(totals.values(), default=0), cost


BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy_bot, "search": SearchBot()}
