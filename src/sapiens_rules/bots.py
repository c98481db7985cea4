"""Bots. They see only a view, and know no rule by name, so they play any plugin's game."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from itertools import islice
from random import Random
from typing import TypeAlias

from attrs import frozen

from ._api.common import game_of
from ._api.state import View
from ._core.game import Game, legal_actions
from ._core.results import sides
from ._core.seats import as_seat
from ._core.turn import advance
from ._judging import LONGEST_LINE, Judge, outcome
from ._model.actions import Action, Place, Skip, UseToken
from ._model.errors import SetupError, quote
from ._model.words import Phase

__all__ = ["Bot", "SearchBot", "greedy_bot", "random_bot"]

Bot: TypeAlias = Callable[[View, Random], Action]
"""Given the view of the seat that must act and a seeded random source, return one of its legal actions."""

_FINALISTS = 10  # the actions that pay most at once, whose room is then counted
_MOST_BEHIND = 2  # points, for one to be among them
_CANDIDATES = 4  # of those, for a search
_WIN = 10  # in points of lead, to weigh a game that has ended against one that goes on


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


def greedy_bot(view: View, rng: Random) -> Action:
    """The action that is worth most to its team, by what it earns and the placements that it leaves.

    In the last turn it takes a line that wins, if there is one.

    Args:
        view: The view of the seat that must act.
        rng: Breaks ties.
    """
    actions = _options(view, rng)
    return actions[0] if len(actions) == 1 else _ranked(_sample(view, rng), rng)[0]


def _ranked(game: Game, rng: Random) -> list[Action]:
    """The acting seat's most promising actions, the best first."""
    judge, actions, luck = Judge(game, game.seat), legal_actions(game), rng.random()
    moved = [advance(game, action) for action in actions]
    afters = [judge.answered(after, luck) for after in moved]
    payoffs = [judge.payoff(after) for after in afters]
    # Declining comes last among equals, since a bonus that pays nothing now may pay later.
    order = sorted(range(len(actions)), key=lambda n: (-payoffs[n], type(actions[n]) is Skip, rng.random()))
    close = (n for n in order if payoffs[n] >= payoffs[order[0]] - _MOST_BEHIND)
    useful = (n for n in close if not isinstance(actions[n], UseToken) or _is_worth_using(judge, afters[n]))
    finalists = list(islice(useful, _FINALISTS)) or order[:1]
    if len(finalists) > 1:
        finalists.sort(key=lambda n: -payoffs[n] - judge.side_effects(afters[n]))
    if judge.may_end(moved):
        order = finalists + order
        winning = (n for n in order if judge.best_outcome(moved[n]) == 1)
        finalists = list(islice(winning, 1)) or [max(order, key=lambda n: judge.best_outcome(moved[n]))]
    return [actions[n] for n in finalists]


def _is_worth_using(judge: Judge, after: Game) -> bool:
    """Whether the token that leads to a game gains anything: at once, by its bonus, or by a placement."""
    game, seat = judge.game, judge.seat
    if after.players[seat].counters != game.players[seat].counters:
        return True
    if after.waiting or after.phase is not Phase.PLACE or after.turn != seat:
        return judge.prospects(after) > judge.standing(game)
    if judge.standing(after) > judge.standing(game):
        return True
    opened = [action for action in legal_actions(after) if action not in legal_actions(game)]
    return _best_placement(judge, after, opened) > _best_placement(judge, game, legal_actions(game))


def _best_placement(judge: Judge, game: Game, actions: Iterable[Action]) -> float:
    return max((judge.payoff(advance(game, a)) for a in actions if isinstance(a, Place)), default=0)


@frozen
class SearchBot:
    """It tries the greedy bot's best few actions on samples of the game, and plays on as that bot would.

    It counts actions and not seconds, so its play does not depend on the machine. The worse half of the
    candidates is dropped after each share of the budget.
    """

    budget: int = 1000
    """About how many actions it may apply for one decision."""
    rounds: int = 2
    """How many rounds it plays on for."""

    def __attrs_post_init__(self) -> None:
        if not all(isinstance(value, int) and value > 0 for value in (self.budget, self.rounds)):
            raise SetupError(f"budget and rounds must be whole numbers from 1, not {quote(self)}")

    def __call__(self, view: View, rng: Random) -> Action:
        actions = _options(view, rng)
        if len(actions) == 1:
            return actions[0]
        totals = dict.fromkeys(_ranked(_sample(view, rng), rng)[:_CANDIDATES], 0.0)
        share = self.budget / max(1, math.ceil(math.log2(len(totals))))
        while len(totals) > 1:
            spent = 0
            while spent < share:
                # Every candidate meets the same stack and the same luck, which cancels most of the noise.
                game, luck = _sample(view, rng), rng.random()
                for action in totals:
                    end, cost = self._play_on(game, action, Random(luck))
                    totals[action] += _lead(end, game.seat)
                    spent += cost
            kept = sorted(totals, key=totals.__getitem__, reverse=True)[: (len(totals) + 1) // 2]
            totals = {action: totals[action] for action in kept}
        return next(iter(totals))

    def _play_on(self, start: Game, action: Action, rng: Random) -> tuple[Game, int]:
        """The game some rounds after an action, and the number of actions that were tried on the way."""
        game, cost = advance(start, action), 1
        turns = {(start.round, start.turn)}
        for _ in range(self.rounds * len(start.active) * LONGEST_LINE):
            turns.add((game.round, game.turn))
            if game.is_over or len(turns) > self.rounds * len(start.active):
                break
            legal = legal_actions(game)
            game = advance(game, legal[0] if len(legal) == 1 else _ranked(game, rng)[0])
            cost += len(legal)
        return game, cost


def _lead(game: Game, seat: int) -> float:
    """Over the best of the other teams. Once the game is over, points only rank equal outcomes."""
    judge = Judge(game, seat)
    totals = {
        team: sum(judge.standing_of(game, member) + judge.room(game, member) for member in team)
        for team in sides(game)
    }
    lead = totals.pop(next(team for team in totals if seat in team)) - max(totals.values(), default=0)
    return _WIN * outcome(game, seat) + lead / _WIN if game.is_over else lead


BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy_bot, "search": SearchBot()}
