"""The one search behind `find`, `differences` and `vectors`: random games that reach the deep rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import Any

from .._api.arguments import tables
from .._api.state import Ruleset, State
from .._model.actions import Action
from .._model.errors import SetupError, quote
from ._positions import random_position, varied_action

Position = dict[str, Any]


class Walker:
    def __init__(self, seed: int, effort: object) -> None:
        if type(effort) is not int or effort < 1:
            raise SetupError(f"a search needs a whole number of states from 1, not {quote(effort)}")
        self.rng = Random(f"search {seed}")
        self._tried: Counter[object] = Counter()

    def starts(self, rulesets: Sequence[Ruleset], counts: Sequence[int]) -> Iterator[tuple[int, Position]]:
        """Endless positions, each with the index of the ruleset that it was made for.

        One in six is a deal.
        """
        for number in count():
            index = number % len(rulesets)
            rules, players = rulesets[index], self.rng.choice([min(counts), *counts])
            if number // len(rulesets) % 6 == 5:
                yield index, rules.new_game(players, self.rng.getrandbits(32)).to_position()
            else:
                yield index, random_position(tables(rules), self.rng, players, 7, only_base=True)

    def choose(self, legal: Sequence[Action]) -> Action:
        return varied_action(legal, self.rng, self._tried)


def starts_a_turn(before: State, after: State) -> bool:
    return not after.is_over and (before.round, before.turn, before.upcoming) != (
        after.round,
        after.turn,
        after.upcoming,
    )


def seatings(rules: Ruleset) -> list[int]:
    """The numbers of players to try, without those that the user's own box has too few boards for."""
    box = tables(rules).own_box
    most = min(len(box.left), len(box.right)) if box else max(rules.player_counts)
    return [players for players in rules.player_counts if players <= most] or list(rules.player_counts)
