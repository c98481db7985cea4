"""Hypothesis strategies for rulesets, boards, positions, states, actions and transitions.

Where a strategy takes `rules`, that is a ruleset, or a strategy for one such as `rulesets()`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from math import inf
from random import Random
from typing import Any

from hypothesis import assume
from hypothesis import strategies as st

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core.definitions import Option, Transition
from .._model.actions import Abandon, Action
from .._model.words import VERBS
from ._examples import Position, as_code
from ._generator import Generator, Several, Shape, board_from, board_shape, candidates, unlisted
from ._search import RARE, by_kind, picked, seatings, situations, worth_reaching

__all__ = ["boards", "illegal_actions", "legal_actions", "positions", "rulesets", "states", "transitions"]

_SEEDS = st.integers(0, 2**32 - 1)
_RulesOrStrategy = Ruleset | st.SearchStrategy[Ruleset]


def _values(option: Option) -> list[object]:
    flags = (False, True) if isinstance(option.default, bool) else ()
    return list(dict.fromkeys([option.default, *flags, *option.choices, *(option.presets or {}).values()]))


def rulesets(*plugins: object, optional: tuple[object, ...] = ()) -> st.SearchStrategy[Ruleset]:
    """The base game with these `plugins`, any of the `optional` ones in any order, and any mix of options.

    An option takes its default, its value in a preset, or any of its choices.
    """

    @lru_cache(maxsize=128)
    def load(order: tuple[int, ...], options: tuple[tuple[str, Any], ...] = ()) -> Ruleset:
        return Ruleset.load(*(optional[at] for at in order), *plugins, options=dict(options))

    @st.composite
    def drawn(draw: st.DrawFn) -> Ruleset:
        order = tuple(draw(st.permutations([at for at in range(len(optional)) if draw(st.booleans())])))
        options = assembly_of(load(order)).registry[Option]
        return load(
            order, tuple((n, draw(st.sampled_from(_values(e.definition)))) for n, e in options.items())
        )

    return drawn()


def _strategy(shape: Shape) -> st.SearchStrategy[Any]:
    match shape:
        case Several(most, item):
            return st.lists(_strategy(item), max_size=most)
        case list():
            return _each([*map(_strategy, shape)])
        case dict():
            return _each([*map(_strategy, shape.values())]).map(
                lambda values: dict(zip(shape, values, strict=True))
            )
    return st.sampled_from(shape)


@st.composite
def _each(draw: st.DrawFn, parts: list[st.SearchStrategy[Any]]) -> list[Any]:
    """Not `st.tuples`, for which Hypothesis would explain each part of a failure, at 500 runs a part."""
    return [draw(part) for part in parts]


@lru_cache(maxsize=128)
def _positions(rules: Ruleset, largest: int, only_base: bool) -> st.SearchStrategy[Position]:
    generator, counts = Generator(assembly_of(rules), largest, only_base), rules.player_counts

    def position(parts: list[Any]) -> Position:
        table, seats = parts
        return generator.position(table, seats[: max(count for count in counts if count <= len(seats))])

    seats = st.lists(_strategy(generator.seat), min_size=min(counts), max_size=max(counts))
    return _each([_strategy(generator.table), seats]).map(position)


def boards(largest: int = 12) -> st.SearchStrategy[str]:
    """The text of a board of any shape up to `largest` by `largest`, with its terrain anywhere."""
    return _strategy(board_shape(largest)).map(board_from)


def positions(rules: Ruleset, largest: int = 12) -> st.SearchStrategy[dict[str, Any]]:
    """A mapping for `rules.from_position`, with boards up to `largest`, often rich in tokens and markers."""
    return _positions(rules, largest, only_base=False)


def _starts(rules: Ruleset) -> st.SearchStrategy[tuple[int, int] | Position]:
    """Where the state machine's games start: a number of players with a seed, or a position."""
    deals = st.tuples(st.sampled_from(seatings(rules)), _SEEDS)
    return deals | _positions(rules, 7, only_base=True)


def _walk(draw: st.DrawFn, rules: Ruleset, position: Position, least: int, most: int) -> list[State]:
    """The states of some moves, from a position or a new game."""
    # The position is drawn either way, so that a state from a deal can shrink to one from a position.
    passed, players = [rules.from_position(position)], len(position["players"])
    if draw(st.integers(0, 3)) == 3 and players in seatings(rules):
        passed = [rules.new_game(players, draw(_SEEDS))]
    for number in draw(st.lists(st.integers(0, 4095), min_size=least, max_size=most)):
        if legal := passed[-1].legal_actions():
            passed.append(passed[-1].apply(picked(legal, number)))
    return passed


@st.composite
def states(draw: st.DrawFn, rules: _RulesOrStrategy, longest: int = 200) -> State:
    """A state of some `rules` that up to `longest` moves reach, from a position or a new game."""
    rules = rules if isinstance(rules, Ruleset) else draw(rules)
    position = draw(positions(rules, 8))
    least = min(longest, draw(st.sampled_from((0, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, longest))))
    passed = _walk(draw, rules, position, least, longest)
    # Most rules apply while something waits or a tribe is stuck, so those states are drawn far more often
    # than play meets them.
    deep = {
        (state.waiting, state.phase): state
        for state in passed
        if state.waiting or state.question or Abandon() in state.legal_actions()[:1]
    }
    if draw(st.integers(0, 3)) and deep:
        return draw(st.sampled_from([*deep.values()]))
    return passed[-1 - draw(st.integers(0, min(len(passed) - 1, 8)))]


class _ShownTransition(Transition):
    def __repr__(self) -> str:
        before = State(self.before)
        lines = [str(before), "", str(self.action), *(f"    {event}" for event in self.events)]
        return "\n".join(["", *lines, "", f"before = {as_code(before.to_position())}"])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))


def _moves(state: State) -> Iterator[Transition]:
    """Up to 16 actions of each kind."""
    kinds = by_kind(state.legal_actions()).values()
    for action in (action for actions in kinds for action in actions[:: 1 + len(actions) // 16]):
        after, events = state.step(action)
        yield _ShownTransition(game_of(state), action, events, game_of(after), state.legal_actions())


@st.composite
def transitions(draw: st.DrawFn, rules: _RulesOrStrategy) -> Transition:
    """One legal action under some `rules`, as a `Transition` with its `before`, `events` and `after`.

    It looks at what each seat could do in a position, and at the actions along a few moves of play. Of those
    it takes one of a kind that it has drawn, or else the one with the rarest outcome, such as a second
    waiting bonus. That makes it slow to shrink, which can take minutes. `find(move=)` is quicker.
    """
    rules = rules if isinstance(rules, Ruleset) else draw(rules)
    # What to look for is drawn first, so that it stays the same while the position shrinks.
    wanted = draw(st.sampled_from([*worth_reaching(assembly_of(rules)), *VERBS, *VERBS]))
    position = draw(_positions(rules, 6, only_base=True))
    turns = [rules.from_position(position | {"turn": seat}) for seat in range(len(position["players"]))]
    moves = [move for state in (*turns, *_walk(draw, rules, position, 0, 30)) for move in _moves(state)]
    waits = {(m.after.waiting, m.after.phase): m.after for m in moves if m.after.waiting or m.after.questions}
    moves += [move for game in waits.values() for move in _moves(State(game))]
    assume(moves)
    names = [{*situations(move)} for move in moves]
    counts = Counter(name for own in names for name in own & RARE.keys())
    ranks = [
        0 if wanted in own else min(map(counts.__getitem__, own & counts.keys()), default=inf)
        for own in names
    ]
    best = min(ranks)
    return draw(st.sampled_from([move for move, rank in zip(moves, ranks, strict=True) if rank == best]))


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

    return _SEEDS.map(first)
