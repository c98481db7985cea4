"""Test cases for another implementation, in the terms of the line protocol."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from .._api.arguments import tables
from .._api.common import game_of
from .._api.state import Ruleset
from .._core.game import Game
from .._formats.protocol import answer, request
from ._search import Search, seatings
from ._visits import Example


def vectors(rules: Ruleset, search: Search, with_position: bool) -> Iterator[dict[str, Any]]:
    """As many requests as the search's effort, each with its answer as `expected`."""
    for example, game in islice(_cases(rules, search), search.effort):
        yield request(tables(rules), example.position, example.notation) | {
            "expected": answer(game, with_position)
        }


def _cases(rules: Ruleset, search: Search) -> Iterator[tuple[Example, Game]]:
    """Half the games keep their whole history. The rest start again at each turn, which makes short cases."""
    for game in search.visits(rules, seatings(rules)):
        is_whole = search.from_deals or search.rng.random() < 0.5
        position, skipped = None, 0
        for visit in game:
            state = visit.state
            # Only some states are taken, so that a few cases come from many games.
            if state.is_over or search.rng.random() < (0.5 if state.waiting or state.question else 0.15):
                whole = visit.example()
                yield Example(position or whole.position, whole.moves[skipped:]), game_of(state)
            if not is_whole and (later := visit.turn_position()):
                position, skipped = later, visit.depth
