"""Playing one game while every invariant watches."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from .._api.state import State
from .._core.definitions import Invariant, TurnStep
from .._core.plugins import BASE
from .._formats.components import dealer_for
from .._model.actions import Action, UseToken
from .._model.errors import describe
from .._model.events import Changed, Gained, TurnStarted
from ._generator import Position
from ._invariants import COSTLY, Move, all_tiles, tile_differences
from ._muted_rules import moved
from ._rulebook import WATCHED, Rulebook
from ._search import Deal

T = TypeVar("T")
_GLOBAL_RANDOM = "a plugin used the global random state; use game.roll, or draft.shuffle in setup"


# No rule can mean to break these, so setting one aside is never the cure.
NEVER_MEANT = (
    *("every-game-ends", "listed-actions-apply", "an-action-exists", "states-never-change"),
    *("secrets-kept", "previews-agree", "samples-can-be-played", "positions-keep-the-order"),
)


class Breach(Exception):
    """An invariant does not hold, or a plugin raised. `excusers` have set it aside, but are not its cause."""

    def __init__(self, invariant: str, detail: str, excusers: Iterable[str] = ()) -> None:
        super().__init__(invariant, detail)
        self.invariant, self.detail, self.excusers = invariant, detail, tuple(excusers)

    @property
    def may_be_meant(self) -> bool:
        return bool(self.invariant) and self.__cause__ is None and self.invariant not in NEVER_MEANT


class Referee:
    """It runs the costly invariants on one move in `costly_every`, or with 0 on none."""

    def __init__(self, book: Rulebook, costly_every: int = 1, waived: Collection[str] = ()) -> None:
        self.book, self.rules, self.costly_every, self.waived = book, book.rules, costly_every, waived
        self.origin: Deal | Position | None = None
        self.states: list[State] = []
        self.moves: list[Move] = []
        self.actions: list[Action] = []  # one more than the moves if applying the last one raised
        self._tokens = 0

    @property
    def state(self) -> State:
        return self.states[-1]

    def start(self, origin: Deal | Position | State) -> None:
        self.origin = None if isinstance(origin, State) else origin
        if isinstance(origin, Deal):
            state = self._deal(origin)
        elif isinstance(origin, State):
            state = origin
        else:
            state = self.attempt(lambda: self.rules.from_position(origin))
        self.states.append(state)
        self.attempt(lambda: state.scores)
        if not (state.is_over or state.legal_actions()):
            raise Breach("an-action-exists", "the game starts with no legal action")

    def _deal(self, deal: Deal) -> State:
        state, faults = self.attempt(lambda: _dealt(self.book, *deal))
        for name, fault in faults.items():
            self._judge(name, [fault], lambda book, name=name: _dealt(book, *deal)[1].get(name))  # type: ignore[misc]
        if state.is_over and self.book.changes(BASE).intact(TurnStep):
            raise Breach("an-action-exists", "the game is over before its first decision")
        return state

    def play(self, action: Action) -> None:
        self.actions.append(action)
        move, watched = _played(self.book, self.state, action, len(self.actions), self._tokens)
        self.states.append(move.after)
        self.moves.append(move)
        self._tokens += isinstance(action, UseToken)
        if any(isinstance(event, TurnStarted | Changed) for event in move.events):
            self._tokens = 0
        for name, fault in watched.items():
            self._judge(name, [fault], lambda book, name=name: _without(book, name, move), move)  # type: ignore[misc]
        is_thorough = self.costly_every and move.number % self.costly_every == 0
        for name, check in self.book.checks:
            if name not in self.waived and (is_thorough or name not in COSTLY):
                try:
                    faults = list(check(move))
                except Exception as error:
                    if name not in self.book.set_aside:
                        raise Breach(name, describe(error)) from error
                    faults = [describe(error)]
                if faults:
                    self._judge(name, faults, lambda book, name=name: _without(book, name, move), move)  # type: ignore[misc]

    def _judge(
        self,
        name: str,
        faults: list[str],
        retried: Callable[[Rulebook], str | None],
        move: Move | None = None,
    ) -> None:
        """Raise a breach, unless the fault is caused by a plugin that has set its invariant aside.

        It is not if it names points that another house rule gave or took, or if it still shows with those
        plugins muted.
        """
        book, excusers = self.book, self.book.set_aside.get(name)
        if name in self.waived:
            return
        if not excusers:
            raise Breach(name, faults[0])
        if not book.excuses_all(name):
            owners = {change.clause: change.plugin for change in book.tables.registry.changes}
            for event in move.events if move else ():
                if isinstance(event, Gained) and owners.get(event.cause, BASE) not in (BASE, *excusers):
                    for fault in (fault for fault in faults if str(event) in fault):
                        raise Breach(name, fault, excusers)
            try:
                again = (muted := book.without_excusers[name]) and retried(muted)
            except Exception:  # the move cannot be made without them
                again = None
            if again:
                raise Breach(name, again, excusers)
        book.needed.add(name)

    @staticmethod
    def attempt(step: Callable[[], T]) -> T:
        try:
            return step()
        except Exception as error:
            raise Breach("", describe(error)) from error


def _dealt(book: Rulebook, players: int, seed: int) -> tuple[State, dict[str, str]]:
    """A new game, and a fault by the name of each invariant that its setup breaks."""
    world = random.getstate()
    state, faults = book.rules.new_game(players, seed), {}
    if random.getstate() != world:
        faults["global-random-untouched"] = _GLOBAL_RANDOM
    if book.rules.new_game(players, seed) != state:
        faults["same-action-same-state"] = "the same seed gave another deal; use draft.shuffle"
    for fault in tile_differences(Counter(dealer_for(book.tables).tiles[players]), all_tiles(state)):
        faults["tiles-conserved"] = f"in setup, {fault}"
    return state, faults


def _played(
    book: Rulebook, before: State, action: Action, number: int, tokens: int
) -> tuple[Move, dict[str, str]]:
    """A move, and a fault by the name of each of the watched invariants that it breaks."""
    world, value, faults = random.getstate(), hash(before), {}
    try:
        after, events = before.step(action)
    except Exception as error:
        raise Breach("listed-actions-apply", f'"{action}" is listed, but fails: {describe(error)}') from error
    scores, _ = Referee.attempt(lambda: (after.scores, after.legal_actions()))
    if random.getstate() != world:
        faults["global-random-untouched"] = _GLOBAL_RANDOM
    if hash(before) != value:  # a plugin has gone round the frozen classes
        faults["states-never-change"] = "the old state was changed; an effect must only return a new one"
    rng = random.Random(f"{action} {before.round} {scores}")  # the same if the earlier moves are cut off
    return Move(before, action, events, after, number, tokens, rng, book.changes(BASE)), faults


def _without(muted: Rulebook, name: str, move: Move) -> str | None:
    """The fault that the same move brings about under muted rules, if any.

    A fault of the state that was there before the move is not this move's doing.
    """
    before = moved(move.before, muted.tables)
    again, watched = _played(muted, before, before.resolve(move.action), 0, move.tokens_so_far)
    if name in WATCHED:
        return watched.get(name)
    fault = muted.fault(name, again)
    owner = muted.tables.registry[Invariant].get(name)
    if fault and owner and owner.plugin != BASE:
        idle = again._replace(events=(), after=before)
        return None if muted.fault(name, idle) else fault
    return fault
