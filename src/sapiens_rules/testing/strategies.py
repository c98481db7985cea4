"""Hypothesis strategies for rulesets, boards, positions, states and actions.

Where a strategy takes `rules`, that is a ruleset, or a strategy for one such as `rulesets()`.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import combinations, islice
from random import Random
from typing import Any

from hypothesis import strategies as st

from .._api.ruleset import Ruleset
from .._api.state import State
from .._interface.definitions import Option
from .._model.actions import Action
from ._near_misses import candidates, unlisted
from ._positions import random_board, random_position

__all__ = ["boards", "illegal_actions", "legal_actions", "positions", "rulesets", "states"]

_Rules = Ruleset | st.SearchStrategy[Ruleset]
# Bulk randomness comes from one drawn seed. Drawing each cell would overrun Hypothesis's budget.
_SEEDS = st.integers(0, 2**32 - 1)


@lru_cache(maxsize=512)
def _load(plugins: tuple[object, ...], options: tuple[tuple[str, Any], ...] = ()) -> Ruleset:
    return Ruleset.load(*plugins, options=dict(options))


def _values(option: Option) -> list[object]:
    flags = (False, True) if isinstance(option.default, bool) else ()
    return list(dict.fromkeys([option.default, *flags, *option.choices, *(option.presets or {}).values()]))


@st.composite
def rulesets(draw: st.DrawFn, *plugins: object, optional: tuple[object, ...] = ()) -> Ruleset:
    """The base game with these plugins, any of the `optional` ones, and any mix of options.

    An option takes its default, its value in a preset, or any of its choices.
    """
    subsets = [subset for size in range(len(optional) + 1) for subset in combinations(optional, size)]
    chosen = (*draw(st.permutations(draw(st.sampled_from(subsets)))), *plugins)
    options = _load(chosen)._rules.registry[Option]
    return _load(chosen, tuple((n, draw(st.sampled_from(_values(e.definition)))) for n, e in options.items()))


def boards(largest: int = 12) -> st.SearchStrategy[str]:
    """The text of a board of any shape up to `largest` by `largest`, with its terrain anywhere."""
    sizes = st.integers(1, largest)
    return st.builds(lambda w, h, seed: random_board(Random(seed), w, h), sizes, sizes, _SEEDS)


@st.composite
def positions(draw: st.DrawFn, rules: Ruleset, largest: int = 12) -> dict[str, Any]:
    """A mapping for `rules.from_position`, often rich in tokens, counters and markers."""
    players = draw(st.sampled_from(rules.player_counts))
    return random_position(rules._rules, Random(draw(_SEEDS)), players, largest)


@st.composite
def states(draw: st.DrawFn, rules: _Rules, longest: int = 200) -> State:
    """A state that play can reach from a new game or from one of `positions`."""
    rules = rules if isinstance(rules, Ruleset) else draw(rules)
    players, rng = draw(st.sampled_from(rules.player_counts)), Random(draw(_SEEDS))
    if rng.random() < 0.7:
        state = rules.from_position(random_position(rules._rules, rng, players, 12))
    else:
        state = rules.new_game(players, rng.randrange(2**32))
    passed = [state]
    while not state.is_over and len(passed) <= longest:
        passed.append(state := state.apply(rng.choice(state.legal_actions())))
    # Most rules apply while bonuses wait, so those states are drawn far more often than play meets them.
    return rng.choices(passed, [1 + 8 * len(state.waiting) for state in passed])[0]


def legal_actions(state: State) -> st.SearchStrategy[Action]:
    """A legal action. For a game that is over there is none, and Hypothesis drops the example."""
    return st.nothing() if state.is_over else st.sampled_from(state.legal_actions())


def illegal_actions(state: State) -> st.SearchStrategy[Action]:
    """A well-formed action that is not legal here, and is often one cell, tile or seat from being so."""

    def first(seed: int) -> Action:
        return next(
            action for action in islice(candidates(state, Random(seed)), 10_000) if unlisted(state, action)
        )

    return _SEEDS.map(first)
