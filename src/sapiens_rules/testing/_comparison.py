"""Playing the same games on two sides, and shrinking each way in which they differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from .._api.state import Ruleset
from .._core.turn import MOST_DECISIONS
from .._model.errors import SapiensError
from .._model.events import Gained
from .._model.progress import with_progress
from ._generator import Position
from ._pairs import Pair, RulesPair, differing, odd_actions
from ._program import ProgramError
from ._search import Chooser, Search
from ._shrinker import later_starts, shrink
from ._visits import Example, Visit

_KINDS = ("legal actions", "points", "who acts next", "result", "things")
_MOST_OF_A_KIND = 4


class Symptom(NamedTuple):
    """A kind of difference, and what tells it from others of that kind: a verb, a key or some clauses."""

    kind: str
    topic: str = ""


def symptoms(pair: Pair) -> list[Symptom]:
    """How two sides differ. What only follows from another difference is left out."""
    (ours, theirs), keys = pair.outcomes, pair.differing
    if "seat" in keys and None in (ours["seat"], theirs["seat"]):
        return [Symptom("result", "the end")]
    if "food" in keys or "shelter" in keys:
        events = {*pair.ours.events} ^ {*pair.theirs.events} if pair.theirs else set()
        return [Symptom("points", " ".join(sorted({e.cause for e in events if isinstance(e, Gained)})))]
    found = [Symptom("points", "scores")] if "scores" in keys else []
    if "winners" in keys:
        return found or [Symptom("result")]
    if "seat" in keys:
        return [*found, Symptom("who acts next")]
    if "legal" in keys:
        odd = odd_actions(theirs["legal"], ours["legal"]) or odd_actions(ours["legal"], theirs["legal"])
        verb, *words = odd[0].split()
        return [*found, Symptom("legal actions", f"bonus {words[0]}" if verb == "bonus" else verb)]
    if "things" in keys:
        _, key = differing(ours["things"], theirs["things"])[0]
        return [*found, Symptom("things", key)]
    return found


def rules_pair(rules: Ruleset, other: Ruleset, position: Position) -> Pair | None:
    """None if one side cannot hold the position, as when it has the other's own tiles."""
    try:
        return RulesPair(Visit.start(rules, position), Visit.start(other, position))
    except SapiensError:
        return None


class Comparison:
    """The positions are made for each of the `rulesets` in turn, and `begin` gives both sides at one."""

    def __init__(
        self, rulesets: list[Ruleset], begin: Callable[[Position], Pair | None], search: Search
    ) -> None:
        self.rulesets, self.begin, self.search = rulesets, begin, search
        self.states = self.games = 0  # in which something was compared
        self.keys: Counter[str] = Counter()

    def run(self, counts: Sequence[int]) -> list[tuple[str, Pair]]:
        """Some small examples of each kind of difference, each with its kind."""
        shortest: dict[Symptom, Pair] = {}
        for pair in self.pairs(counts):
            for symptom in symptoms(pair):
                if symptom not in shortest or pair.ours.depth < shortest[symptom].ours.depth:
                    shortest[symptom] = pair
        ranked = sorted(shortest, key=lambda symptom: shortest[symptom].ours.depth)
        chosen = [s for kind in _KINDS for s in [s for s in ranked if s.kind == kind][:_MOST_OF_A_KIND]]
        return [
            (symptom.kind, self.smallest(shortest[symptom], symptom))
            for symptom in with_progress(chosen, "examples shrunk")
        ]

    def pairs(self, counts: Sequence[int]) -> Iterable[Pair]:
        """Both sides at each state of many games, until the search's effort is spent."""
        starts = islice(self.search.games(self.rulesets, counts), self.search.effort)
        pairs = islice((pair for start in starts for pair in self._game(*start)), self.search.effort)
        return with_progress(pairs, "states compared", self.search.effort)

    def _game(self, position: Position, choose: Chooser) -> Iterator[Pair]:
        pair, is_counted = self.begin(position), False
        while pair:
            if keys := pair.keys():
                self.keys.update(keys)
                self.states += 1
                self.games += not is_counted
                is_counted = True
            yield pair
            if not (pair.outcomes[1] or self.search.from_deals) and (later := pair.ours.turn_position()):
                pair = self.begin(later)  # a program that declines a history may answer for this turn alone
            elif (actions := pair.actions()) and pair.ours.depth < MOST_DECISIONS:
                pair = pair.then(choose(pair.ours.state, actions))
            else:
                return

    def smallest(self, pair: Pair, symptom: Symptom) -> Pair:
        """A game from a deal must stay one, so it is not shrunk."""

        def test(example: Example) -> Example | None:
            nonlocal pair
            try:
                found = next((each for each in self._replayed(example) if symptom in symptoms(each)), None)
            except ProgramError:
                raise
            except Exception:  # a house rule may assume more of a position than a shrunk one has
                return None
            pair = found or pair
            return found.ours.example() if found else None

        if not self.search.from_deals:
            shrink(pair.ours.example(), test, self._later)
        return pair

    def _later(self, example: Example) -> Iterator[Example]:
        for rules in self.rulesets:
            yield from later_starts(rules, example)

    def _replayed(self, example: Example) -> Iterator[Pair]:
        """A move that either side no longer allows is left out."""
        if pair := self.begin(example.position):
            yield pair
            for move in example.notation:
                if action := next((action for action in pair.actions() if str(action) == move), None):
                    yield (pair := pair.then(action))
