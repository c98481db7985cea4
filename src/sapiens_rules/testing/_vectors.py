"""Seeded test cases, for an implementation that would rather read a file than be run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._api.arguments import tables
from .._api.common import game_of
from .._api.state import Ruleset
from .._core.turn import MOST_DECISIONS
from .._formats.protocol import answer, request
from ._walks import Walker, seatings, starts_a_turn


def vectors(rules: Ruleset, count: int, seed: int) -> Iterator[dict[str, Any]]:
    """Requests of the line protocol, each with its answer as `expected`."""
    walker = Walker(seed, count)
    for _, position in walker.starts([rules], seatings(rules)):
        state, moves = rules.from_position(position), tuple[str, ...]()
        for _ in range(MOST_DECISIONS):
            # Only some states are taken, so that a few cases come from many games.
            if state.is_over or walker.rng.random() < (0.5 if state.waiting or state.question else 0.15):
                yield request(tables(rules), position, moves) | {"expected": answer(game_of(state))}
                if not (count := count - 1):
                    return
            if state.is_over:
                break
            action = walker.choose(state.legal_actions())
            before, state, moves = state, state.apply(action), (*moves, str(action))
            # The moves that end a turn stay in the next case, which so tests the deal and the next seat too.
            if (
                starts_a_turn(before, state)
                and walker.rng.random() < 0.7
                and "moment" not in state.to_position()
            ):
                position, moves = state.to_position(), ()
