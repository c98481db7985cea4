"""Where two rulesets part, or a ruleset and another implementation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from .._api.state import Ruleset
from .._core.turn import MOST_DECISIONS
from .._model.errors import SapiensError
from .._model.events import Gained
from ._generator import Position
from ._program import Program, ProgramError
from ._search import Search, seatings, starts_a_turn
from ._shrinker import later_starts, shrink
from ._sides import Moment, RulesSide, Side
from ._telling import Difference, Differences, described, odd_actions, setup_difference
from ._visits import Example

_KINDS = ("legal actions", "points", "who acts next", "result", "things")
_MOST_OF_A_KIND = 4


class _Key(NamedTuple):
    """A kind of difference, and what tells it from others of that kind: a verb, or some clauses."""

    kind: str
    topic: str = ""


def differences(rules: Ruleset, other: Ruleset, *, states: int = 12_000, seed: int = 0) -> Differences:
    """Where two rulesets part, with one small example for each kind of difference.

    Examples:
        >>> found = differences(Ruleset.load(), Ruleset.load(options={"cash_from": 1}), states=2000)
        >>> [(difference.kind, len(difference.moves)) for difference in found]
        [('legal actions', 1)]

    Args:
        rules: The baseline.
        other: The variant.
        states: How many states to compare.
        seed: The same seed makes the same search.
    """
    counts = [count for count in seatings(rules) if count in seatings(other)]
    comparison = _Comparison(
        [rules, other], RulesSide(rules, other), RulesSide(other, rules), Search(seed, states)
    )
    found = [*setup_difference(rules, other, counts), *(comparison.run(counts, states) if counts else ())]
    return Differences(found, comparison.seen, comparison.games)


def against_program(rules: Ruleset, program: Program, states: int, seed: int) -> Differences:
    comparison = _Comparison([rules], RulesSide(rules, rules), program, Search(seed, states))
    return Differences(comparison.run(seatings(rules), states), comparison.seen, comparison.games)


def _keys(ours: Moment, theirs: Moment) -> list[_Key]:
    """How two moments differ. What only follows from another difference is left out."""
    a, b = ours.outcome, theirs.outcome
    differing = {key for key in b if a[key] != b[key]}
    if "seat" in differing and None in (a["seat"], b["seat"]):
        return [_Key("result", "the end")]
    if differing & {"food", "shelter"}:
        gains = [{e for e in moment.events if isinstance(e, Gained)} for moment in (ours, theirs)]
        causes = {event.cause for event in gains[0] ^ gains[1]} if theirs.state else ()
        return [_Key("points", " ".join(sorted(causes)))]
    keys = [_Key("points", "scores")] if "scores" in differing else []
    if "winners" in differing:
        return keys or [_Key("result")]
    if "seat" in differing:
        return [*keys, _Key("who acts next")]
    if "legal" in differing:
        words = next(iter(odd_actions(a["legal"], b["legal"]) or odd_actions(b["legal"], a["legal"]))).split()
        keys.append(_Key("legal actions", " ".join(words[: 1 + (words[:1] == ["bonus"])])))
    return [*keys, _Key("things")] if "things" in differing and "legal" not in differing else keys


def _have_parted(ours: Moment, theirs: Moment) -> bool:
    """Whether the games themselves differ, so that any later difference might only follow from this."""
    return any(
        ours.outcome[key] != value for key, value in theirs.outcome.items() if key not in ("legal", "scores")
    )


class _Comparison:
    def __init__(self, rulesets: list[Ruleset], ours: RulesSide, theirs: Side, search: Search) -> None:
        self.rulesets, self.ours, self.theirs, self.search = rulesets, ours, theirs, search
        self.found: dict[_Key, tuple[int, Example]] = {}  # each with the number of moves in its last turn
        self.seen = self.games = 0

    def run(self, counts: Sequence[int], most: int) -> list[Difference]:
        for tries, position in enumerate(self.search.positions(self.rulesets, counts)):
            if self.seen >= most or tries > most:
                break
            self._walk(position, most)
        results: list[Difference] = []
        for kind in _KINDS:
            keys = sorted((key for key in self.found if key.kind == kind), key=lambda key: self.found[key][0])
            for key in keys[:_MOST_OF_A_KIND]:
                example = shrink(self.found[key][1], partial(self._test, key), self._later)
                *_, (ours, theirs, _) = self._moments(example)
                results.append(described(kind, self.ours.rules, ours, theirs))
        return results

    def _begin(self, position: Position) -> tuple[Moment, Moment] | None:
        """None if one side cannot hold the position, as when it has the other's own tiles."""
        try:
            return self.ours.start(position), self.theirs.start(position)
        except ProgramError:
            raise
        except SapiensError:
            return None

    def _walk(self, position: Position, most: int) -> None:
        pair, moves, this_turn = self._begin(position), list[tuple[int, str]](), 0
        self.games += pair is not None
        while pair and self.seen < most and len(moves) < MOST_DECISIONS:
            ours, theirs = pair
            assert ours.state is not None
            self.seen += 1
            for key in _keys(ours, theirs):
                if key not in self.found or this_turn < self.found[key][0]:
                    self.found[key] = this_turn, Example(ours.position, tuple(moves))
            legal = set((ours.outcome | theirs.outcome)["legal"])
            shared = [action for action in ours.state.legal_actions() if str(action) in legal]
            if not shared or _have_parted(ours, theirs):
                return
            moves.append((ours.outcome["seat"], move := str(self.search.choose(shared))))
            after, this_turn = self.ours.then(ours, move), this_turn + 1
            pair = after, self.theirs.then(theirs, move)
            if after.state and starts_a_turn(ours.state, after.state) and not _keys(*pair):
                this_turn = 0
                if self.theirs.forgets and "moment" not in (position := after.state.to_position()):
                    pair, moves = self._begin(position), []

    def _later(self, example: Example) -> Iterator[Example]:
        for rules in self.rulesets:
            yield from later_starts(rules, example)

    def _moments(self, example: Example) -> Iterator[tuple[Moment, Moment, Example]]:
        """Both sides after each move that both allow, up to where they part."""
        if pair := self._begin(example.position):
            (ours, theirs), so_far = pair, example._replace(moves=())
            yield ours, theirs, so_far
            for _, move in example.moves:
                if _have_parted(ours, theirs):
                    return
                if move in ours.outcome["legal"] and move in theirs.outcome.get("legal", [move]):
                    so_far = so_far._replace(moves=(*so_far.moves, (ours.outcome["seat"], move)))
                    ours, theirs = self.ours.then(ours, move), self.theirs.then(theirs, move)
                    yield ours, theirs, so_far

    def _test(self, key: _Key, example: Example) -> Example | None:
        try:
            return next(
                (so_far for ours, theirs, so_far in self._moments(example) if key in _keys(ours, theirs)),
                None,
            )
        except ProgramError:
            raise
        except Exception:  # a house rule may assume more of a position than a shrunk one has
            return None
