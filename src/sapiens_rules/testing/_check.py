"""Searching for a fault with Hypothesis, and reporting it as a short game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pprint import pformat
from random import Random
from typing import Any, NamedTuple

import hypothesis
from attrs import frozen
from hypothesis import stateful
from hypothesis import strategies as st

from .._api.ruleset import Ruleset, compiled
from .._api.state import State
from .._engine.turn import MOST_DECISIONS
from .._model.actions import Action
from .._model.errors import SapiensError, SetupError, quote
from .._model.events import BonusUsed
from ._positions import random_position
from ._referee import Breach, Referee, invariants_of

_SHRINKING_BUDGET = 3000  # decisions
_LONGEST_SHOWN = 60


class RulesFault(AssertionError):
    """An invariant does not hold. `invariant` is its name, or empty if a plugin raised outside any."""

    invariant: str = ""
    moves: tuple[str, ...] = ()


@frozen
class Report:
    """What a check covered. `reached` counts by action, event and clause: `pass`, `Placed`, `B2`."""

    games: int
    decisions: int
    invariants: tuple[str, ...]
    reached: Mapping[str, int]

    def __str__(self) -> str:
        return (
            f"{len(self.invariants)} invariants held over {self.decisions:,} decisions in {self.games} games"
        )


class _Start(NamedTuple):
    """A new game, or a random position."""

    players: int
    seed: int
    dealt: bool

    def begin(self, referee: Referee) -> None:
        if self.dealt:
            referee.deal(self.players, self.seed)
        else:
            referee.start(referee.attempt(lambda: referee.rules.from_position(self.position(referee.rules))))

    def position(self, rules: Ruleset) -> dict[str, Any]:
        return random_position(rules._rules, Random(self.seed), self.players, 9, only_base=True)

    def code(self, referee: Referee) -> str:
        if self.dealt:
            return f"rules.new_game(players={self.players}, seed={self.seed})"
        return _from_position(
            referee.states[0].to_position() if referee.states else self.position(referee.rules)
        )


def _starts(rules: Ruleset, positions: bool) -> st.SearchStrategy[_Start]:
    kinds = (True, False) if positions else (True,)
    return st.builds(
        _Start, st.sampled_from(rules.player_counts), st.integers(0, 2**32), st.sampled_from(kinds)
    )


def check_ruleset(rules: Ruleset, *, games: int = 40, seed: int = 0, positions: bool = True) -> Report:
    """Play random games under the core's invariants and each plugin's, and raise `RulesFault` at a fault.

    About half of them start from random positions on random boards, unless `positions` is false.
    """
    if compiled(rules) is None or not isinstance(games, int) or games < 1:
        raise SetupError(f"a check needs a ruleset and at least 1 game, not {quote(games)}")
    names = tuple(invariants_of(rules))
    reached: Counter[str] = Counter()
    lengths: list[int] = []
    faults: list[tuple[Referee, _Start, Breach]] = []

    # A fault is shrunk move by move below, which does far better than shrinking the seeds would.
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=games,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(_starts(rules, positions), st.integers(0, 2**32))
    def search(start: _Start, luck: int) -> None:
        if faults:
            return
        referee, rng = Referee(rules, costly_every=5), Random(luck)
        try:
            start.begin(referee)
            while not referee.state.is_over and len(referee.actions) < MOST_DECISIONS:
                referee.play(rng.choice(referee.state.legal_actions()))
        except Breach as breach:
            faults.append((referee, start, breach))
        lengths.append(len(referee.moves))
        for move in referee.moves:
            verb = str(move.action).split()[0]
            reached.update(event.cause for event in move.events)
            reached.update(f"bonus {e.scene}" for e in move.events if isinstance(e, BonusUsed))
            reached.update(
                [*(type(event).__name__ for event in move.events), *([verb] if verb != "bonus" else [])]
            )

    search()
    if faults:
        raise _fault(*faults[0]) from faults[0][2].__cause__
    return Report(len(lengths), sum(lengths), names, dict(sorted(reached.items())))


def check_moves(start: State, moves: Iterable[Action | str]) -> State:
    """Play these moves under every invariant, and give the state that they lead to."""
    referee = Referee(start.rules)
    try:
        referee.start(start)
        for move in moves:
            referee.play(referee.state.resolve(move))
    except Breach as breach:
        raise _report(referee, breach, _from_position(start.to_position())) from breach.__cause__
    return referee.state


def machine_for(rules: Ruleset) -> type[stateful.RuleBasedStateMachine]:
    """A Hypothesis state machine that plays under every invariant. A subclass may read `self.state`."""

    class GameMachine(stateful.RuleBasedStateMachine):
        @stateful.initialize(start=_starts(rules, positions=True))
        def begin(self, start: _Start) -> None:
            self._referee, self._start = Referee(rules, costly_every=5), start
            self._watch(lambda: start.begin(self._referee))

        @stateful.rule(pick=st.integers(0, 999))
        def act(self, pick: int) -> None:
            if legal := self.state.legal_actions():
                self._watch(lambda: self._referee.play(legal[pick % len(legal)]))

        @property
        def state(self) -> State:
            return self._referee.state

        def _watch(self, step: Callable[[], None]) -> None:
            try:
                step()
            except Breach as breach:
                raise _fault(self._referee, self._start, breach, shrink=False) from breach.__cause__

    return GameMachine


def _replay(
    rules: Ruleset, start: State, actions: Sequence[Action], breach: Breach
) -> tuple[Referee, Breach] | None:
    """The referee and its breach, if these actions break the same invariant."""
    referee = Referee(rules, costly_every=len(actions) or 1)
    try:
        referee.start(start)
        for action in actions:
            if action not in referee.state.legal_actions():
                return None
            referee.play(action)
    except Breach as again:
        return (referee, again) if again.invariant == breach.invariant else None
    return None


def _fault(referee: Referee, start: _Start, breach: Breach, shrink: bool = True) -> RulesFault:
    """Shrink a failing game: start it as late as possible, from a position, if the fault still shows."""
    states = referee.states[: len(referee.actions)]
    turns = [
        n
        for n, s in enumerate(states)
        if n and (s.round, s.turn) != (states[n - 1].round, states[n - 1].turn)
    ]
    spent = 0
    for first in reversed(turns if shrink and len(states) < MOST_DECISIONS else []):
        spent += len(states) - first
        if spent > _SHRINKING_BUDGET:
            break
        try:
            position = referee.rules.from_position(states[first].to_position())
        except SapiensError:  # the fault has spoilt the state itself
            continue
        if again := _replay(referee.rules, position, referee.actions[first:], breach):
            return _report(*again, _from_position(states[first].to_position()), start.dealt)
    return _report(referee, breach, start.code(referee), start.dealt)


def _from_position(position: dict[str, Any]) -> str:
    return (
        "rules.from_position(\n    "
        + pformat(position, width=100, compact=True).replace("\n", "\n    ")
        + "\n)"
    )


def _report(referee: Referee, breach: Breach, start: str, set_up: bool = True) -> RulesFault:
    moves = tuple(map(str, referee.actions))
    if breach.__cause__ is None:
        lines = [f'the invariant "{breach.invariant}" does not hold: {breach.detail}']
    else:
        lines = [breach.detail + f' (found by "{breach.invariant}")' * bool(breach.invariant)]
    if moves:
        lines += ["", f'Before move {len(moves)}, "{moves[-1]}":', "", _shown(referee.states[len(moves) - 1])]
    listing = "".join(f'    "{move}",\n' for move in moves[:_LONGEST_SHOWN])
    listing += f"    # and {len(moves) - _LONGEST_SHOWN} more, in the error's `moves`\n" * (
        len(moves) > _LONGEST_SHOWN
    )
    lines += [
        "",
        "To see it again, with your ruleset as `rules`:",
        "",
        "from sapiens_rules.testing import check_moves",
    ]
    lines += [f"start = {start}", f"check_moves(start, [\n{listing}])"]
    if breach.invariant and breach.__cause__ is None:
        lines += [
            "",
            f'If your rule means to break it, return SetAside("{breach.invariant}") from sapiens_invariants.',
        ]
    if not set_up:
        lines += [
            "",
            "This game began from a random position, so no setup step ran. If your rule needs its setup,",
            "check it with positions=False, or --no-positions.",
        ]
    fault = RulesFault("\n".join(lines))
    fault.invariant, fault.moves = breach.invariant, moves
    return fault


def _shown(state: State) -> str:
    try:
        return str(state)
    except Exception:  # the plugin that is at fault may not let the state be drawn
        return repr(state)
