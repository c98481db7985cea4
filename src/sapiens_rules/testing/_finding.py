"""Can this happen? The smallest state of which something is true."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import frozen

from .._api.state import Ruleset, State
from .._core.turn import MOST_DECISIONS
from .._model.errors import WrongTypeError, quote
from ._faults import as_code
from ._search import Search, seatings
from ._shrinker import Example, later_starts, replayed, shrink


@frozen(repr=False)
class Witness:
    """A position, and moves that lead from it to a state that was asked for.

    It prints as a picture and as code.
    """

    position: dict[str, Any]
    """A mapping for `rules.from_position`."""
    moves: tuple[str, ...]
    """The moves, in notation."""
    state: State
    """The state that they lead to."""
    seed: int | None = None
    """The seed of the deal, if the position is one."""

    def __repr__(self) -> str:
        return f"<Witness of {len(self.moves)} moves, to {self.state!r}>"

    def __str__(self) -> str:
        deal = f"rules.new_game({len(self.state.players)}, seed={self.seed})"
        start = as_code(self.position) if self.seed is None else deal
        return f"{self.state}\n\nstate = play({', '.join([start, *map(repr, self.moves)])})"


def find(
    rules: Ruleset,
    predicate: Callable[[State], object],
    *,
    from_deals: bool = False,
    players: int | None = None,
    states: int = 100_000,
    seed: int = 0,
) -> Witness | None:
    """The smallest witness that a search finds, or None, in which case it logs how hard it looked.

    None never means that there is no such state.

    Examples:
        >>> find(Ruleset.load(), lambda state: state.waiting == ("camp", "hunt")).moves
        ('place camp/hunt ...',)

    Args:
        rules: The rules to play by.
        predicate: Whether a state is one that you are looking for.
        from_deals: Look only at what play reaches from real deals, and not from any coherent position.
        players: The number of players, by default any that the rules allow.
        states: How many states to look at.
        seed: The same seed makes the same search.
    """
    if not callable(predicate):
        raise WrongTypeError(f"a predicate is a function of a state, not {quote(predicate)}")
    counts = seatings(rules) if players is None else [len(rules.new_game(players, 0).players)]
    finder = _Finder(rules, predicate, Search(seed, states), states)
    found = finder.among_deals(counts) if from_deals else finder.among_positions(counts)
    if found is None:
        origin = "deals" if from_deals else "deals and random positions"
        logging.getLogger("sapiens_rules").warning(
            f"None was found in {finder.seen:,} states from {finder.games:,} {origin}. "
            "A rare one may still exist: raise states=, or try another seed."
        )
    return found


class _Finder:
    def __init__(
        self, rules: Ruleset, predicate: Callable[[State], object], search: Search, most: int
    ) -> None:
        self.rules, self.predicate, self.search, self.most = rules, predicate, search, most
        self.seen = self.games = 0

    def _walk(self, state: State, longest: int) -> tuple[State, tuple[tuple[int, str], ...]] | None:
        moves, self.games = list[tuple[int, str]](), self.games + 1
        while True:
            self.seen += 1
            if self.predicate(state):
                return state, tuple(moves)
            if state.current_player is None or len(moves) >= longest or self.seen >= self.most:
                return None
            action = self.search.choose(state.legal_actions())
            moves.append((state.current_player, str(action)))
            state = state.apply(action)

    def among_deals(self, counts: list[int]) -> Witness | None:
        """Half the effort goes on deals alone, where a rare one may hide.

        A witness then bounds the games after it.
        """
        best, longest, played = None, MOST_DECISIONS, 0
        while self.seen < self.most and longest >= 0:
            seed, before = self.search.rng.getrandbits(32), self.seen
            start = self.rules.new_game(self.search.rng.choice(counts), seed)
            found = self._walk(start, longest if 2 * played <= self.seen else 0)
            played += self.seen - before - 1
            if found:
                best = Witness(start.to_position(), tuple(text for _, text in found[1]), found[0], seed)
                longest, self.most = len(best.moves) - 1, min(self.most, self.seen + 5000)
        return best

    def among_positions(self, counts: list[int]) -> Witness | None:
        examples: list[Example] = []
        for position in self.search.positions([self.rules], counts):
            if self.seen >= self.most or len(examples) == 3:
                break
            if found := self._walk(self.rules.from_position(position), MOST_DECISIONS):
                examples.append(
                    shrink(Example(position, found[1]), self._test, partial(later_starts, self.rules))
                )
                self.most = min(self.most, self.seen + 5000)
        if not examples:
            return None
        best = min(examples, key=lambda example: (len(example.moves), len(str(example.position))))
        *_, (state, _) = replayed(self.rules, best)
        return Witness(best.position, tuple(text for _, text in best.moves), state)

    def _test(self, example: Example) -> Example | None:
        with suppress(Exception):  # the predicate may assume more of a state than a shrunk one has
            for state, so_far in replayed(self.rules, example):
                if self.predicate(state):
                    return so_far
        return None
