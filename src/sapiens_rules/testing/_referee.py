"""Playing one game while every invariant watches."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

from .._api.ruleset import Ruleset
from .._api.state import State
from .._engine.guards import guarded
from .._formats.snapshots import snapshot
from .._interface.definitions import Invariant, SetAside, Transition
from .._model.actions import Action
from .._model.errors import PluginError, describe, unknown
from ._invariants import CORE, COSTLY, Move, all_tiles, tile_differences

T = TypeVar("T")

# The referee checks these itself, because they look at the world on both sides of an action.
WATCHED = {
    "states-never-change": "Applying an action leaves the old state as it was.",
    "global-random-untouched": "Setup and play never use the global random state.",
}


class Breach(Exception):
    """An invariant does not hold, or a plugin raised."""

    def __init__(self, invariant: str, detail: str) -> None:
        super().__init__(invariant, detail)
        self.invariant = invariant
        self.detail = detail


def invariants_of(rules: Ruleset) -> dict[str, str]:
    """The text of each invariant that is in force, by name."""
    registry = rules._rules.registry
    texts = {name: (check.__doc__ or "") for name, check in CORE.items()} | WATCHED
    for name, entry in registry[Invariant].items():
        if name in texts:
            entry.fail("the core has an invariant of that name; choose another")
        texts[name] = entry.definition.text
    for name, aside in registry[SetAside].items():
        if name not in texts:
            raise PluginError(f'plugin "{aside.plugin}" sets aside {unknown("invariant", name, texts)}')
    return {name: text for name, text in texts.items() if name not in registry[SetAside]}


def _faults(check: Callable[[Transition], Iterable[str]], move: Transition) -> list[str]:
    """A check yields sentences. One that returns a sentence, None or a bool is understood too."""
    found: object = check(move)
    if isinstance(found, Iterable) and not isinstance(found, str):
        return list(map(str, found))
    return (
        []
        if found is None or found is True
        else ["its check returned False" if found is False else str(found)]
    )


class Referee:
    def __init__(self, rules: Ruleset, costly_every: int = 1) -> None:
        self.rules = rules
        self.costly_every = costly_every
        self.in_force = invariants_of(rules)
        self.own = {
            name: guarded(entry, partial(_faults, entry.definition.check))
            for name, entry in rules._rules.registry[Invariant].items()
        }
        self.states: list[State] = []
        self.moves: list[Move] = []
        self.actions: list[Action] = []  # one more than the moves if applying the last one raised
        self._turn: tuple[Action, ...] = ()

    @property
    def state(self) -> State:
        return self.states[-1]

    def deal(self, players: int, seed: int) -> None:
        world = random.getstate()
        state = self.attempt(lambda: self.rules.new_game(players, seed))
        self._require("global-random-untouched", self._world_faults(world))
        if self.attempt(lambda: self.rules.new_game(players, seed)) != state:
            self._require("same-action-same-state", ["the same seed gave another deal; use draft.shuffle"])
        box = Counter(self.rules._rules.box_tiles)
        self._require(
            "tiles-conserved", (f"in setup, {fault}" for fault in tile_differences(box, all_tiles(state)))
        )
        self.start(state)

    def start(self, state: State) -> None:
        self.states.append(state)
        self.attempt(lambda: (state.legal_actions(), state.scores))
        self._picture = self.attempt(lambda: snapshot(state._game))

    def play(self, action: Action) -> None:
        before, world = self.state, random.getstate()
        self.actions.append(action)
        try:
            after, events = before.step(action)
        except Exception as error:
            raise Breach(
                "listed-actions-apply", f'"{action}" is listed, but fails: {describe(error)}'
            ) from error
        self.attempt(lambda: (after.legal_actions(), after.scores))
        self._require("global-random-untouched", self._world_faults(world))
        if snapshot(before._game) != self._picture:
            self._require(
                "states-never-change", ["the old state was changed; an effect must only return a new one"]
            )
        self._picture = snapshot(after._game)
        self.states.append(after)

        number = len(self.actions)
        move = Move(
            before, action, events, after, number, self._turn, random.Random(number + hash(before.scores))
        )
        self.moves.append(move)
        self._turn = (*self._turn, action) if (before.round, before.turn) == (after.round, after.turn) else ()
        transition = Transition(before._game, action, events, after._game)
        for name, own in self.own.items():
            self._require(name, _lazily(own, transition))
        for name, check in CORE.items():
            if name not in COSTLY or number % self.costly_every == 0:
                self._require(name, _lazily(check, move))

    def _require(self, name: str, faults: Iterable[str]) -> None:
        if name in self.in_force:
            try:
                fault = next(iter(faults), None)
            except Exception as error:
                raise Breach(name, describe(error)) from error
            if fault is not None:
                raise Breach(name, fault)

    @staticmethod
    def attempt(step: Callable[[], T]) -> T:
        try:
            return step()
        except Exception as error:
            raise Breach("", describe(error)) from error

    @staticmethod
    def _world_faults(world: object) -> Iterator[str]:
        if random.getstate() != world:
            yield "a plugin used the global random state; use game.roll, or draft.shuffle in setup"


def _lazily(check: Callable[[T], Iterable[str]], move: T) -> Iterator[str]:
    yield from check(move)
