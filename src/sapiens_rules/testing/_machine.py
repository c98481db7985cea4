"""A Hypothesis state machine that plays whole games under every invariant."""

from __future__ import annotations

import sys
from collections.abc import Callable
from itertools import cycle
from typing import Any

from hypothesis import note, stateful
from hypothesis import strategies as st
from hypothesis.control import current_build_context

from .._api.arguments import assembly_of
from .._api.state import Ruleset, State
from .._core.turn import MOST_DECISIONS
from ._checklist import Checklist
from ._referee import Breach, Referee, fault_report
from ._search import Deal, Search
from .strategies import _starts

_PICKS = st.integers(0, 999)


def machine_for(rules: Ruleset) -> type[stateful.RuleBasedStateMachine]:
    """A Hypothesis state machine for some `rules`, which plays under every invariant.

    Each of its steps plays one action or one round, and whatever is left of the game is played at the end.
    A subclass may read `self.state`, even in an `initialize` of its own.
    """
    checklist = Checklist(rules)
    starts, box = _starts(rules), assembly_of(rules).own_box

    class GameMachine(stateful.RuleBasedStateMachine):
        _referee: Referee | None = None
        # Hypothesis keys its database by a class's source, which is the same for all rules, and by this.
        _hypothesis_internal_add_digest = assembly_of(rules).identity + repr(box and box.key()).encode()

        @stateful.initialize(start=starts)
        def begin(self, start: tuple[int, int] | dict[str, Any]) -> None:
            if self._referee is None:
                referee = self._referee = Referee(checklist, costly_every=5)
                self._watch(lambda: referee.start(Deal(*start) if isinstance(start, tuple) else start))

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
            if self._referee and self._referee.visits and sys.exception() is None:
                search = Search(self._referee.visit.depth)
                while self._goes_on():
                    self._watch(lambda: self._judge.play(search.choose(self.state.legal_actions())))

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
            return not self.state.is_over and self._judge.visit.depth < MOST_DECISIONS

        def _watch(self, step: Callable[[], None]) -> None:
            try:
                step()
            except Breach as breach:
                raise fault_report(self._judge, breach) from breach.__cause__

    return GameMachine
