"""Playing the same games on two sides, which are two rulesets or a ruleset and a program."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core.game import kept_by
from .._core.turn import MOST_DECISIONS
from .._formats.protocol import OF_A_PLAYER, Things
from .._loading.assembly import rules_of
from .._model.actions import Action
from .._model.errors import SapiensError
from .._model.events import Gained
from .._model.progress import with_progress
from ._examples import Example, Position
from ._search import Chooser, Search, Visit
from ._shrinker import shrink

Outcome = dict[str, Any]
"""What a side says of a moment, by the keys of the line protocol, with `things` for its position."""

DECLINED = "declined"  # the only key of an outcome that is no answer, with what the program said instead
_TABLE = ("round", "pool", "stack", "removed", "discarded", "waiting")
_PLAYER = ("board", *(key for key in OF_A_PLAYER if key not in ("food", "shelter", "counters")))


def outcome_of(state: State, things: Things) -> Outcome:
    return {
        "seat": state.current_player,
        "legal": state.legal_actions(),
        "food": [player.food for player in state.players],
        "shelter": [player.shelter for player in state.players],
        "winners": list(state.winners),
        "scores": list(state.scores),
        "things": things,
    }


def things_of(state: State, keys: Iterable[tuple[int | None, str]]) -> Things:
    game = game_of(state)
    return {(seat, key): getattr(game if seat is None else game.players[seat], key) for seat, key in keys}


def differing(these: dict[Any, Any], those: dict[Any, Any]) -> list[Any]:
    """The keys of `those`, an outcome or its things, with another value in `these`."""
    return [key for key, value in those.items() if these[key] != value and _matters(key, these[key], value)]


def _matters(key: object, this: Any, that: Any) -> bool:
    """The order of actions, tiles and tokens does not, except in the stack."""
    if key == "things":
        return bool(differing(this, that))
    return not isinstance(this, tuple) or key == (None, "stack") or Counter(this) != Counter(that)


def odd_actions(these: Iterable[Action], those: Iterable[Action]) -> list[str]:
    return sorted(map(str, Counter(these) - Counter(those)))


class Pair(ABC):
    """A program has no visit of its own, and its outcome has only the keys that it gave."""

    def __init__(self, ours: Visit, theirs: Visit | None, outcomes: tuple[Outcome, Outcome]) -> None:
        self.ours, self.theirs, self.outcomes = ours, theirs, outcomes
        self.differing: list[str] = differing(*outcomes)

    @abstractmethod
    def then(self, action: Action) -> Pair: ...

    def keys(self) -> list[str]:
        """What is compared here."""
        return list(self.outcomes[1])

    def actions(self) -> Sequence[Action]:
        """What both sides allow. There is none once the games differ, as any later difference may follow."""
        ours, theirs = self.outcomes
        if any(key not in ("legal", "scores") for key in self.differing):
            return ()
        legal: Sequence[Action] = ours["legal"]
        return [*filter({*theirs["legal"]}.__contains__, legal)] if "legal" in self.differing else legal


class RulesPair(Pair):
    theirs: Visit

    def __init__(self, ours: Visit, theirs: Visit) -> None:
        super().__init__(
            ours, theirs, (_outcome(ours.state, theirs.state), _outcome(theirs.state, ours.state))
        )

    def then(self, action: Action) -> Pair:
        return RulesPair(self.ours.then(action), self.theirs.then(action))


def _outcome(state: State, other: State) -> Outcome:
    """With only those counters and memories that the other side's rules have too."""
    game, known, seats = game_of(state), rules_of(game_of(other)), range(len(state.players))
    things = things_of(
        state, [*((None, key) for key in _TABLE), *((s, key) for s in seats for key in _PLAYER)]
    )
    for seat, player in enumerate(game.players):
        things[seat, "counters"] = {name: n for name, n in player.counters.items() if name in known.counters}
    if shared := known.memories.keys() & rules_of(game).memories:
        for owner in None, *seats:
            things[owner, "data"] = {name: v for name, v in kept_by(game, owner).items() if name in shared}
    return outcome_of(state, things)


# Finding and shrinking each way in which the sides differ.


_KINDS = ("no answer", "legal actions", "points", "who acts next", "result", "things")
_MOST_OF_A_KIND = 4


class Symptom(NamedTuple):
    """A kind of difference, and what tells it from others of that kind: a verb, a key or some clauses."""

    kind: str
    topic: str = ""


def symptoms(pair: Pair) -> list[Symptom]:
    """How two sides differ. What only follows from another difference is left out."""
    (ours, theirs), keys = pair.outcomes, pair.differing
    if DECLINED in keys:
        return [Symptom("no answer")]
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


class SideBySide:
    """The positions are made for each of the `rulesets` in turn, and `begin` gives both sides at one."""

    def __init__(
        self, rulesets: list[Ruleset], begin: Callable[[Position], Pair | None], search: Search
    ) -> None:
        self.rulesets, self.begin, self.search = rulesets, begin, search
        self.states = self.games = 0  # in which something was compared
        self.keys: Counter[str] = Counter()
        self.refused = 0  # the games from a position that one side cannot hold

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
        self.refused += pair is None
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

        def retry(example: Example) -> Pair | None:
            return next((each for each in self._replayed(example) if symptom in symptoms(each)), None)

        return pair if self.search.from_deals else shrink(pair, retry, lambda found: found.ours)

    def _replayed(self, example: Example) -> Iterator[Pair]:
        """A move that either side no longer allows is left out."""
        if pair := self.begin(example.position):
            yield pair
            for move in example.notation:
                if action := next((action for action in pair.actions() if str(action) == move), None):
                    yield (pair := pair.then(action))
