"""A Hypothesis state machine that plays whole games under every invariant."""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import cycle
from random import Random
from typing import Any

from hypothesis import note, stateful
from hypothesis import strategies as st
from hypothesis.control import current_build_context

from .._api.arguments import tables
from .._api.state import Ruleset, State
from .._core.turn import MOST_DECISIONS
from ._drawing import position_of
from ._faults import as_code, fault_report
from ._positions import varied_action
from ._referee import Breach, Referee
from ._rulebook import Rulebook
from ._walks import seatings

_PICKS = st.integers(0, 999)


def machine_for(rules: Ruleset) -> type[stateful.RuleBasedStateMachine]:
    """A Hypothesis state machine for some `rules`, which plays under every invariant.

    Each of its steps plays one action or one round, and whatever is left of the game is played at the end.
    A subclass may read `self.state`, even in an `initialize` of its own.
    """
    book = Rulebook(rules)
    deals = st.tuples(st.sampled_from(seatings(rules)), st.integers(0, 2**32))
    starts, box = deals | position_of(tables(rules), 9, only_base=True), tables(rules).own_box

    class GameMachine(stateful.RuleBasedStateMachine):
        _referee: Referee | None = None
        # Hypothesis keys its database by a class's source, which is the same for all rules, and by this.
        _hypothesis_internal_add_digest = tables(rules).fingerprint.digest + repr(box and box.key()).encode()

        @stateful.initialize(start=starts)
        def begin(self, start: tuple[int, int] | dict[str, Any]) -> None:
            if self._referee is not None:
                return
            referee = self._referee = Referee(book, costly_every=5)
            if isinstance(start, tuple):
                self._start = f"rules.new_game(players={start[0]}, seed={start[1]})"
                self._watch(lambda: referee.deal(*start))
            else:
                self._start = as_code(start)
                self._watch(lambda: referee.start(referee.attempt(lambda: rules.from_position(start))))

        @stateful.rule(pick=_PICKS)
        def act(self, pick: int) -> None:
            if legal := self.state.legal_actions():
                self._watch(lambda: self._judge.play(legal[pick % len(legal)]))

        @stateful.rule(picks=st.lists(_PICKS, min_size=1))
        def play_round(self, picks: list[int]) -> None:
            number = self.state.round
            for pick in cycle(picks):
                if self.state.round != number or not self._goes_on():
                    return
                self.act(pick)

        def teardown(self) -> None:
            if self._referee and self._referee.states and sys.exception() is None:
                rng = Random(len(self._referee.actions))
                while self._goes_on():
                    self._watch(lambda: self._judge.play(varied_action(self.state.legal_actions(), rng)))

        @property
        def state(self) -> State:
            return self._judge.state

        @property
        def _judge(self) -> Referee:
            if self._referee is None:  # Hypothesis may run a subclass's `initialize` before `begin`
                note(f"state.begin(start={(start := current_build_context().data.draw(starts))!r})")
                self.begin(start)
            assert self._referee is not None
            return self._referee

        def _goes_on(self) -> bool:
            return not self.state.is_over and len(self._judge.actions) < MOST_DECISIONS

        def _watch(self, step: Callable[[], None]) -> None:
            try:
                step()
            except Breach as breach:
                raise fault_report(self._judge, breach, self._start) from breach.__cause__

    return GameMachine
