"""The two sides of a comparison, after the same moves: two rulesets, or a ruleset and a program."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from .._api.common import game_of
from .._api.state import State
from .._core.game import kept_by, rules_of
from .._formats.protocol import OF_A_PLAYER, Things
from .._model.actions import Action
from ._visits import Visit

Outcome = dict[str, Any]
"""What a side says of a moment, by the keys of the line protocol, with `things` for its position."""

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
