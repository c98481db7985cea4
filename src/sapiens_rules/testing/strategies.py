"""Hypothesis strategies for rulesets, boards, positions, states and actions.

Where a strategy takes `rules`, that is a ruleset, or a strategy for one such as `rulesets()`.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any

from hypothesis import strategies as st

from .._api.arguments import tables
from .._api.state import Ruleset, State
from .._core.definitions import Option
from .._core.rules import RULES_BYTES
from .._model.actions import Abandon, Action
from .._model.cache import Cache
from ._drawing import board_of, position_of
from ._near_misses import candidates, unlisted
from ._positions import by_kind

__all__ = ["boards", "illegal_actions", "legal_actions", "positions", "rulesets", "states"]

_Rules = Ruleset | st.SearchStrategy[Ruleset]


def _values(option: Option) -> list[object]:
    flags = (False, True) if isinstance(option.default, bool) else ()
    return list(dict.fromkeys([option.default, *flags, *option.choices, *(option.presets or {}).values()]))


def rulesets(*plugins: object, optional: tuple[object, ...] = ()) -> st.SearchStrategy[Ruleset]:
    """The base game with these `plugins`, any of the `optional` ones in any order, and any mix of options.

    An option takes its default, its value in a preset, or any of its choices.
    """
    loaded: Cache[object, Ruleset] = Cache(128, 128 * RULES_BYTES)

    def load(order: tuple[int, ...], options: tuple[tuple[str, Any], ...] = ()) -> Ruleset:
        if (rules := loaded.get((order, options))) is None or not tables(rules).is_current():
            rules = Ruleset.load(*(optional[at] for at in order), *plugins, options=dict(options))
        return loaded.put((order, options), rules, RULES_BYTES)

    @st.composite
    def drawn(draw: st.DrawFn) -> Ruleset:
        order = tuple(draw(st.permutations([at for at in range(len(optional)) if draw(st.booleans())])))
        options = tables(load(order)).registry[Option]
        return load(
            order, tuple((n, draw(st.sampled_from(_values(e.definition)))) for n, e in options.items())
        )

    return drawn()


def boards(largest: int = 12) -> st.SearchStrategy[str]:
    """The text of a board of any shape up to `largest` by `largest`, with its terrain anywhere."""
    return board_of(largest)


def positions(rules: Ruleset, largest: int = 12) -> st.SearchStrategy[dict[str, Any]]:
    """A mapping for `rules.from_position`, with boards up to `largest`, often rich in tokens and markers."""
    return position_of(tables(rules), largest)


@st.composite
def states(draw: st.DrawFn, rules: _Rules, longest: int = 200) -> State:
    """A state of some `rules` that up to `longest` moves reach, from a position or a new game."""
    rules = rules if isinstance(rules, Ruleset) else draw(rules)
    # The position is drawn either way, so that a state from a deal can shrink to one from a position.
    state = rules.from_position(draw(positions(rules)))
    if draw(st.integers(0, 3)) == 3:
        state = rules.new_game(len(state.players), draw(st.integers(0, 2**32 - 1)))
    count = min(longest, draw(st.sampled_from((0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 200, longest))))
    passed = [state]
    for pick in draw(st.lists(st.integers(0, 4095), min_size=count, max_size=longest)):
        if not state.is_over:
            passed.append(state := state.apply(_picked(state.legal_actions(), pick)))
    # Most rules apply while something waits or a tribe is stuck, so those states are drawn far more often
    # than play meets them.
    deep: dict[object, State] = {}
    for state in passed:
        if state.waiting or state.question or Abandon() in state.legal_actions()[:1]:
            deep[state.waiting, state.phase] = state
    if draw(st.integers(0, 3)) and deep:
        return draw(st.sampled_from([*deep.values()]))
    return passed[-1 - draw(st.integers(0, min(len(passed) - 1, 8)))]


def _picked(legal: Sequence[Action], pick: int) -> Action:
    """First a kind of action and then one of that kind, as the kit's own games do."""
    kinds = [*by_kind(legal).values()]
    rest, kind = divmod(pick, len(kinds))
    return kinds[kind][rest % len(kinds[kind])]


def legal_actions(state: State) -> st.SearchStrategy[Action]:
    """A legal action of a `state`.

    For a game that is over there is none, and Hypothesis drops the example.
    """
    return st.nothing() if state.is_over else st.sampled_from(state.legal_actions())


def illegal_actions(state: State) -> st.SearchStrategy[Action]:
    """A well-formed action that is illegal in a `state`, often by just one cell, tile or seat."""

    def first(seed: int) -> Action:
        return next(
            action for action in islice(candidates(state, Random(seed)), 10_000) if unlisted(state, action)
        )

    return st.integers(0, 2**32 - 1).map(first)
