"""Playing one game while every invariant watches, and reporting a fault in it."""

from __future__ import annotations

import copy
import random
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from traceback import walk_tb
from typing import TypeVar

from .._api.common import game_of
from .._api.state import State
from .._core.definitions import Invariant, Transition, TurnStep, UsualAction
from .._core.tables import BASE
from .._core.turn import MOST_DECISIONS
from .._formats.components import dealer_for
from .._model.actions import Action, UseToken
from .._model.errors import SapiensError, describe, printable
from .._model.events import Changed, Gained, TurnStarted
from ._checklist import WATCHED, Checklist, moved
from ._examples import Example, Position, as_code
from ._invariants import COSTLY, all_tiles, tile_differences
from ._search import Deal, Visit, resolved, stepped
from ._shrinker import attempt, shrink

T = TypeVar("T")
_GLOBAL_RANDOM = "a plugin used the global random state; use game.roll, or draft.shuffle in setup"


# No rule can mean to break these, so setting one aside is never the cure.
NEVER_MEANT = (
    *("every-game-ends", "listed-actions-apply", "an-action-exists", "states-never-change"),
    *("secrets-kept", "previews-agree", "samples-can-be-played", "positions-keep-the-order"),
    *("samples-fit", "answers-in-any-order"),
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

    def __init__(self, checklist: Checklist, costly_every: int = 1, waived: Collection[str] = ()) -> None:
        self.checklist, self.rules = checklist, checklist.rules
        self.costly_every, self.waived = costly_every, waived
        self.origin: Deal | Position | None = None
        self.visits: list[Visit] = []

    @property
    def visit(self) -> Visit:
        return self.visits[-1]

    @property
    def state(self) -> State:
        return self.visit.state

    def start(self, origin: Deal | Position | State) -> None:
        self.origin = None if isinstance(origin, State) else origin
        if isinstance(origin, Deal):
            first = Visit(self._deal(origin))
        elif isinstance(origin, State):
            first = Visit(origin)
        else:
            first = self.attempt(lambda: Visit.start(self.rules, origin))
        self.visits.append(first)
        self.attempt(lambda: first.state.scores)
        if not (first.state.is_over or first.state.legal_actions()):
            raise Breach("an-action-exists", "the game starts with no legal action")

    def _deal(self, deal: Deal) -> State:
        state, faults = self.attempt(lambda: _dealt(self.checklist, *deal))
        for name, fault in faults.items():
            self._judge(name, [fault], lambda checklist, name=name: _dealt(checklist, *deal)[1].get(name))  # type: ignore[misc]
        if state.is_over and self.checklist.changes(BASE).intact(TurnStep):
            raise Breach("an-action-exists", "the game is over before its first decision")
        return state

    def play(self, action: Action) -> None:
        before = self.visit
        # An action that raises leaves the game where it was, and is still among its moves.
        self.visits.append(Visit(before.state, before, action))
        self.visits[-1], watched = _played(self.checklist, before, action)
        move = self.visit.move
        for name, fault in watched.items():
            self._judge(name, [fault], partial(_without, name, before, action), move)
        is_thorough = self.costly_every and self.visit.depth % self.costly_every == 0
        for name, check in self.checklist.checks:
            if name not in self.waived and (is_thorough or name not in COSTLY):
                try:
                    faults = list(check(move))
                except Exception as error:
                    if name not in self.checklist.set_aside:
                        raise Breach(name, describe(error)) from error
                    faults = [describe(error)]
                if faults:
                    self._judge(name, faults, partial(_without, name, before, action), move)

    def _judge(
        self,
        name: str,
        faults: list[str],
        retried: Callable[[Checklist], str | None],
        move: Transition | None = None,
    ) -> None:
        """Raise a breach, unless the fault is caused by a plugin that has set its invariant aside.

        It is not if it names points that another house rule gave or took, or if it still shows with those
        plugins muted.
        """
        checklist, excusers = self.checklist, self.checklist.set_aside.get(name)
        if name in self.waived:
            return
        if not excusers:
            raise Breach(name, faults[0])
        if not checklist.excuses_all(name):
            owners = {change.clause: change.plugin for change in checklist.assembly.registry.changes}
            for event in move.events if move else ():
                if isinstance(event, Gained) and owners.get(event.cause, BASE) not in (BASE, *excusers):
                    for fault in (fault for fault in faults if str(event) in fault):
                        raise Breach(name, fault, excusers)
            try:
                again = (muted := checklist.without_excusers[name]) and retried(muted)
            except Exception:  # the move cannot be made without them
                again = None
            if again:
                raise Breach(name, again, excusers)
        checklist.needed.add(name)

    @staticmethod
    def attempt(step: Callable[[], T]) -> T:
        try:
            return step()
        except Exception as error:
            raise Breach("", describe(error)) from error


def _dealt(checklist: Checklist, players: int, seed: int) -> tuple[State, dict[str, str]]:
    """A new game, and a fault by the name of each invariant that its setup breaks."""
    world = random.getstate()
    state, faults = checklist.rules.new_game(players, seed), {}
    if random.getstate() != world:
        faults["global-random-untouched"] = _GLOBAL_RANDOM
    if checklist.rules.new_game(players, seed) != state:
        faults["same-action-same-state"] = "the same seed gave another deal; use draft.shuffle"
    for fault in tile_differences(
        Counter(dealer_for(checklist.assembly).tiles[players]), all_tiles(game_of(state))
    ):
        faults["tiles-conserved"] = f"in setup, {fault}"
    return state, faults


def _played(checklist: Checklist, before: Visit, action: Action) -> tuple[Visit, dict[str, str]]:
    """The visit after an action, and a fault by the name of each of the watched invariants that it breaks."""
    world, value, faults = random.getstate(), hash(before.state), {}
    try:
        state, events = stepped(before.state, action)
    except Exception as error:
        raise Breach("listed-actions-apply", f'"{action}" is listed, but fails: {describe(error)}') from error
    Referee.attempt(lambda: state.scores)
    visit, changes = Visit(state, before, action), checklist.changes(BASE)
    visit.events = events  # so that the action is not applied again
    visit.move = visit.move.but(changes=changes)
    if random.getstate() != world:
        faults["global-random-untouched"] = _GLOBAL_RANDOM
    if hash(before.state) != value:  # a plugin has gone round the frozen classes
        faults["states-never-change"] = "the old state was changed; an effect must only return a new one"
    if isinstance(action, UseToken) and _has_used_a_token(before) and changes.intact(UsualAction, "token"):
        faults["one-token-a-turn"] = f"this turn has a second token: {action}"
    if visit.depth >= MOST_DECISIONS and not state.is_over:
        faults["every-game-ends"] = (
            f"the game has not ended after {visit.depth} decisions, in round {state.round}"
        )
    return visit, faults


def _has_used_a_token(visit: Visit) -> bool:
    """By the moves of this turn, and not by what the game says of itself."""
    while visit.before and not any(isinstance(event, TurnStarted | Changed) for event in visit.events):
        if isinstance(visit.action, UseToken):
            return True
        visit = visit.before
    return False


def _without(name: str, before: Visit, action: Action, muted: Checklist) -> str | None:
    """The fault that the same action brings about under muted rules, if any.

    A fault of the state that was there before the move is not this move's doing.
    """
    start = copy.copy(before)
    start.state, start.depth = moved(before.state, muted.assembly), 0
    visit, watched = _played(muted, start, resolved(start.state, action))
    if name in WATCHED:
        return watched.get(name)
    move = visit.move
    fault = muted.fault(name, move)
    owner = muted.assembly.registry[Invariant].get(name)
    if fault and owner and owner.plugin != BASE:
        return None if muted.fault(name, move.but(events=(), after=move.before)) else fault
    return fault


# A fault as a short game that can be pasted into a test.


_LONGEST_SHOWN = 60
_LIBRARIES = sys.stdlib_module_names | {"attr", "attrs", "sapiens_rules"}


class RulesFault(AssertionError):
    """An invariant does not hold."""

    invariant: str = ""
    """Its name, or empty if a plugin raised outside any."""
    moves: tuple[str, ...] = ()
    """The moves that lead to the fault, from the start that the message gives."""


def shrunk(referee: Referee, breach: Breach) -> tuple[Referee, Breach]:
    """The smallest game that the shrinker finds in which the same thing goes wrong."""
    others = {*referee.checklist.texts} - {breach.invariant}

    def retry(example: Example) -> tuple[Referee, Breach] | None:
        again = Referee(referee.checklist, waived=others)
        try:
            again.start(example.position)
            for move in example.notation:
                with suppress(SapiensError):  # the move is no longer legal
                    again.play(resolved(again.state, move))
        except Breach as found:
            is_same = found.invariant == breach.invariant and type(found.__cause__) is type(breach.__cause__)
            if is_same and len(again.visits) > 1:
                return again, found
        return None

    for ending in _endings(referee.visits):
        if found := attempt(retry, ending):
            return shrink(found, retry, lambda found: found[0].visit)
    return referee, breach


def _endings(visits: list[Visit]) -> Iterator[Example]:
    """A game's last move, its last two, its last four, and so on, each from the position before it."""
    if 1 < len(visits) <= MOST_DECISIONS:
        moves = visits[-1].moves()
        for start in dict.fromkeys(max(0, len(moves) - 2**power) for power in range(9)):
            with suppress(SapiensError):  # the fault has spoilt the state itself
                yield Example(visits[start].state.to_position(), moves[start:])


def _start(referee: Referee) -> str:
    if isinstance(origin := referee.origin, Deal):
        return f"rules.new_game(players={origin.players}, seed={origin.seed})"
    return as_code(origin or referee.visits[0].state.to_position())


def fault_report(
    referee: Referee, breach: Breach, others: Sequence[Breach] = (), set_up: bool = True
) -> RulesFault:
    moves = tuple(str(visit.action) for visit in referee.visits[1:])
    if breach.__cause__ is None and breach.invariant:
        paragraphs = [f'the invariant "{breach.invariant}" does not hold: {breach.detail}']
    else:
        finder = f' (found by "{breach.invariant}")' if breach.invariant else ""
        paragraphs = [f"{breach.detail}{finder}", *_line_that_raised(breach)]
    if moves:
        paragraphs += [f'Before move {len(moves)}, "{moves[-1]}":', _shown(referee.visits[-2].state)]
    listing = "".join(f'    "{move}",\n' for move in moves[:_LONGEST_SHOWN])
    if len(moves) > _LONGEST_SHOWN:
        listing += f"    # and {len(moves) - _LONGEST_SHOWN} more, in the error's `moves`\n"
    paragraphs += [
        "To see it again, with your ruleset as `rules`:",
        f"from sapiens_rules.testing import check_moves\nstart = {_start(referee)}\n"
        f"check_moves(start, [\n{listing}])",
    ]
    if breach.excusers:
        paragraphs.append(f"It is set aside by {', '.join(breach.excusers)}, but something else causes this.")
    if breach.may_be_meant:
        paragraphs.append(
            f'If your rule means to break it, return SetAside("{breach.invariant}") from sapiens_invariants.'
        )
    for other in others:
        head = f'SetAside("{other.invariant}") would be needed too' if other.may_be_meant else "After that"
        paragraphs.append(f"{head}: {other.detail}")
    if not set_up:
        paragraphs.append(
            "This game began from a random position, so no setup step ran. If your rule needs its setup,\n"
            "check it with positions=False, or --no-positions."
        )
    fault = RulesFault("\n\n".join(paragraphs))
    fault.invariant, fault.moves, fault.__cause__ = breach.invariant, moves, breach.__cause__
    return fault


def _line_that_raised(breach: Breach) -> list[str]:
    """The innermost line of a plugin's own code, if the traceback has one."""
    frames = walk_tb(breach.__cause__.__traceback__ if breach.__cause__ else None)
    return [
        printable(f"At {Path(frame.f_code.co_filename).name}, line {line}.")
        for frame, line in frames
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES
    ][-1:]


def _shown(state: State) -> str:
    try:
        return str(state)
    except Exception:  # the plugin that is at fault may not let the state be drawn
        return repr(state)
