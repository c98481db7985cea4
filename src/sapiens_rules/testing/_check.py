"""Checking a ruleset: random games and small cases, under every invariant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from functools import cached_property
from math import ceil
from typing import NamedTuple

from attrs import Factory, frozen

from .._api.state import Ruleset, State
from .._core import definitions as d
from .._core.blame import watching
from .._core.turn import MOST_DECISIONS
from .._formats.components import dealer_for
from .._loading.assembly import Assembly
from .._model.actions import Action, Leave
from .._model.errors import FormatError, SetupError, quote
from .._model.progress import progress_bar, with_progress
from .._pool import confirm, spread
from ._checklist import Checklist
from ._examples import Position
from ._invariants import CONSERVING, CORE
from ._mistakes import Mistakes
from ._referee import Breach, Referee, RulesFault, fault_report, shrunk
from ._search import Deal, Search, Visit, by_kind, event_names, resolved, seatings, situations, worth_reaching
from ._small_cases import Family, families

_USUAL_GAMES = 40
_BATCH = 500
_AFTER_LEAVING = 40  # decisions, which is some rounds
# What the small cases leave to the games: all that holds of any ruleset, but for what is conserved.
_LEFT_TO_GAMES = frozenset([*CORE, "one-token-a-turn"]) - {
    *CONSERVING,
    "no-overlap",
    "no-duplicates",
    "listed-actions-unopposed",
}
# After one of these the state is not valid, so that any further fault might only follow from it.
_SPOILING = (*CONSERVING, "same-action-same-state", "global-random-untouched")
_WITH_EFFECTS = d.Bonus, d.Token, d.Earning, d.Reaction, d.Decision, d.ExtraAction, d.Reward
_COMPLETE = "These are all such cases for these rules."
_ASSUMED = (
    "These are all such cases only if each house rule looks no further than the cells that share an edge "
    "with a tile, treats scenes alike unless a Half or a restriction's halves says otherwise, and does not "
    "depend on its own counters, pieces, markers or memories, which the cases leave out."
)


@frozen
class Report:
    """What a check covered."""

    games: int
    """How many games were played."""
    decisions: int
    """How many actions were checked in those games."""
    invariants: tuple[str, ...]
    """The invariants that held, without those that a plugin set aside."""
    reached: Mapping[str, int]
    """How often each action, event and clause came up, by names such as `pass`, `Placed` and `bonus fire`."""
    set_aside: Mapping[str, tuple[str, ...]] = Factory(dict)
    """The plugins that set each invariant aside."""
    never_needed: tuple[str, ...] = ()
    """The invariants that were set aside, and held all the same."""
    allowed_for: tuple[str, ...] = ()
    """The definitions that a plugin changed, and that some invariant therefore did not check."""
    warnings: tuple[str, ...] = ()
    """What is likely to be a mistake, though it breaks nothing."""
    missed: tuple[str, ...] = ()
    """The rare situations that never came up, such as `bonus fire` or `a win is shared`."""
    covered: tuple[str, ...] = ()
    """A sentence for each kind of small case, with how many were tried out of how many there are."""
    caused: Mapping[str, int] = Factory(dict)
    """How many events each house-rule clause caused, if it has a definition with an effect."""
    without_events: tuple[str, ...] = ()
    """The other house-rule clauses, such as a restriction's. `differences` shows those acting."""

    def __str__(self) -> str:
        games = "1 game" if self.games == 1 else f"{self.games} games"
        lines = [f"{len(self.invariants)} invariants held over {self.decisions:,} decisions in {games}"]
        for name, plugins in self.set_aside.items():
            remark = ", which was never needed" if name in self.never_needed else ""
            lines.append(f"  set aside by {', '.join(plugins)}: {name}{remark}")
        for label, names in ("allowed for", self.allowed_for), ("not reached", self.missed):
            if names:
                lines.append(f"  {label}: {', '.join(names)}")
        lines += (f"  warning: {warning}" for warning in self.warnings)
        for clause, count in self.caused.items():
            doubt = "" if count else "; it never came up, or its effect does not return the new game"
            lines.append(f"  {clause} caused {count} events{doubt}")
        if self.without_events:
            lines.append(f"  with no events to count: {', '.join(self.without_events)}")
        return "\n".join(lines)


def check_ruleset(
    rules: Ruleset, *, games: int = 40, seed: int = 0, positions: bool = True, exhaustive: bool = False
) -> Report:
    """Play random games and small cases under every invariant, and raise `RulesFault` at a fault.

    It shows that no invariant fails in the cases that it tries, and not that a rule does what you meant. For
    that, see `differences`.

    Examples:
        >>> check_ruleset(Ruleset.load(), games=2).warnings
        ()

    Args:
        rules: The ruleset to check.
        games: How many games to play, over all its numbers of players. With fewer than 40, it tries that
            share of its usual small cases.
        seed: The same seed plays the same games.
        positions: Whether it starts from positions too, and not only from deals. The small cases need this.
        exhaustive: Whether to try every small case, which takes some minutes.
    """
    if not isinstance(games, int) or games < 1:
        raise SetupError(f"a check needs a ruleset and at least 1 game, not {quote(games)}")
    if exhaustive and not positions:
        raise SetupError("the small cases are positions, so an exhaustive check cannot do without those")
    check, counts, covered = _Check(rules, seed), seatings(rules), list[str]()
    with suppress(_Stopped):
        for number in with_progress(range(games), "games"):
            check.game(counts[(number + seed) // 2 % len(counts)], dealt=not positions or number % 5 == 0)
        check.setup(seed)
        if positions:
            covered += check.small_cases(games / _USUAL_GAMES, exhaustive)
    if check.faults:
        raise check.fault()
    checklist = check.checklist
    caused = _caused(checklist.assembly, check.reached)
    own = dict.fromkeys(entry.clause for entry in checklist.assembly.registry if "." in entry.clause)
    return Report(
        games,
        check.decisions,
        tuple(name for name in checklist.texts if name not in checklist.set_aside),
        dict(sorted(check.reached.items())),
        {name: tuple(plugins) for name, plugins in checklist.set_aside.items()},
        tuple(name for name in checklist.set_aside if name not in checklist.needed),
        tuple(sorted(f'{kind.__name__} "{name}"' for kind, name in checklist.allowed_for)),
        check.mistakes.warnings(),
        tuple(name for name in worth_reaching(checklist.assembly) if name not in check.reached),
        tuple(covered),
        caused,
        tuple(clause for clause in own if clause not in caused),
    )


def _caused(rules: Assembly, reached: Counter[str]) -> dict[str, int]:
    """A rule that never runs breaks no invariant, so the report says which did."""
    caused = {}
    for definition, _, clause in rules.registry:
        has_effect = isinstance(definition, _WITH_EFFECTS) or (
            isinstance(definition, d.TurnStep) and definition.run
        )
        if "." in clause and (has_effect or reached[clause]):
            caused[clause] = reached[clause]
    return caused


class _Stopped(Exception):
    """A fault has been noted after which the check cannot go on."""


class _Batch(NamedTuple):
    """Some small cases of one family, by their indices."""

    family: int
    indices: range


class _Tried(NamedTuple):
    """What came of a batch."""

    cases: int
    reached: Counter[str]
    faults: set[str]
    needed: set[str]


class _Worker:
    """Tries a batch, with a result that depends on no other batch. `waived` are the faults found so far."""

    def __init__(self, rules: Ruleset, one_hand: bool, waived: set[str]) -> None:
        self.rules, self.one_hand, self.waived = rules, one_hand, waived

    @cached_property
    def families(self) -> list[Family]:
        return families(self.rules, self.one_hand)

    def checked(self, batch: _Batch) -> tuple[_Check, int]:
        check, cases = _Check(self.rules, batch.indices.start, self.waived), 0
        with suppress(_Stopped):
            for index in batch.indices:
                cases += check.case(self.families[batch.family], index, every_action=True)
        return check, cases

    def __call__(self, batch: _Batch) -> _Tried:
        check, cases = self.checked(batch)
        return _Tried(cases, check.reached, {*check.faults}, check.checklist.needed)


def _batches(kinds: list[Family]) -> list[_Batch]:
    every = [range(len(family.keys)) for family in kinds]
    return [_Batch(n, own[at : at + _BATCH]) for n, own in enumerate(every) for at in own[::_BATCH]]


class _Check:
    """One run. It goes on past a fault that a house rule may mean, so as to name every set-aside at once."""

    def __init__(self, rules: Ruleset, seed: int, waived: Collection[str] = ()) -> None:
        self.checklist, self.search, self.waived = Checklist(rules), Search(seed), waived
        self.leaving = Search(-seed)  # apart from the games, which then go as they would without it
        self.reached, self.decisions = Counter[str](), 0
        self.faults: dict[str, tuple[Referee, Breach]] = {}
        self.is_shipped = all(plugin.is_shipped for plugin in self.checklist.assembly.plugins)

    @cached_property
    def mistakes(self) -> Mistakes:
        return Mistakes(self.checklist.assembly)

    def game(self, players: int, dealt: bool) -> None:
        origin = self.search.start(self.checklist.rules, players, dealt)
        with watching() as noted:
            visits = self._play(origin, None, MOST_DECISIONS, costly_every=6)
        self.mistakes.note(noted)
        self.mistakes.calls.replay(origin, visits)
        for visit in visits[1:]:
            self.decisions += 1
            self.mistakes.watch(visit.move)
            self.reached.update(situations(visit.move))
        self._with_a_leaver(visits)
        if isinstance(origin, Deal):
            rules = self.checklist.assembly
            self.reached.update(event_names(dealer_for(rules).new_game(rules, *origin)[1]))

    def _with_a_leaver(self, visits: list[Visit]) -> None:
        """Go back to a moment of a game, at which a question waits if one ever did, and have a seat leave.

        A house rule's own invariants may take every seat to be playing, so they are left out.
        """
        rules, rng = self.checklist.assembly, self.leaving.rng
        house = [plugin.name for plugin in rules.plugins if not plugin.is_shipped]
        own = [
            entry.definition.name for entry in rules.registry[d.Invariant].values() if entry.plugin in house
        ]
        if states := [visit.state for visit in visits if not visit.state.is_over]:
            state = rng.choice([state for state in states if state.question] or states)
            branch = self._play(state, Leave(rng.choice(state.active)), _AFTER_LEAVING, 13, own, self.leaving)
            self.mistakes.calls.replay(state, branch)

    def _play(
        self,
        origin: Deal | Position | State,
        first: Action | None,
        longest: int,
        costly_every: int,
        waived: Collection[str] = (),
        search: Search | None = None,
    ) -> list[Visit]:
        """Play on from an origin. After a fault that may be meant, it starts again without that invariant."""
        choose = (search or self.search).choose
        while True:
            referee = Referee(self.checklist, costly_every, {*waived, *self.waived, *self.faults})
            try:
                referee.start(origin)
                while (legal := referee.state.legal_actions()) and referee.visit.depth < longest:
                    referee.play(first if first and not referee.visit.depth else choose(legal))
            except Breach as breach:
                self._note(referee, breach)
            else:
                return referee.visits

    def _note(self, referee: Referee, breach: Breach) -> None:
        self.faults.setdefault(breach.invariant, (referee, breach))
        if self.is_shipped or not breach.may_be_meant or breach.invariant in _SPOILING:
            raise _Stopped

    def fault(self) -> RulesFault:
        (referee, breach), *others = self.faults.values()
        is_set_up = isinstance(referee.origin, Deal)
        return fault_report(*shrunk(referee, breach), [other for _, other in others], is_set_up)

    def setup(self, seed: int) -> None:
        """A few games may all start from positions, so this deals once for every number of players."""
        for players in seatings(self.checklist.rules):
            self._play(Deal(players, seed), None, 0, costly_every=0)
        referee = Referee(self.checklist)
        referee.origin = Deal(seatings(self.checklist.rules)[0], seed)
        try:
            found = Referee.attempt(lambda: list(self.checklist.setup_faults(seed)))
        except Breach as breach:
            found = []
            self._note(referee, breach)
        for name, fault in found:
            self._note(referee, Breach(name, f"in setup, {fault}"))

    def small_cases(self, share: float, exhaustive: bool) -> Iterator[str]:
        """Try them, and say what was tried."""
        one_hand = exhaustive and self.is_shipped
        kinds = families(self.checklist.rules, one_hand)
        if exhaustive:
            counts = self._every_case(kinds, _Worker(self.checklist.rules, one_hand, {*self.faults}))
        else:
            counts = [self._some_cases(family, share) for family in kinds]
        for family, count in zip(kinds, counts, strict=True):
            yield f"{count:,} of {len(family.keys):,} {family.text}"
        if exhaustive:
            yield _COMPLETE if self.is_shipped else _ASSUMED

    def _some_cases(self, family: Family, share: float) -> int:
        count = min(len(family.keys), ceil(share * (family.usual or len(family.keys))))
        indices = sorted(self.search.rng.sample(range(len(family.keys)), count))
        cases = with_progress(indices, "small cases")
        return sum(self.case(family, index, every_action=False) for index in cases)

    def _every_case(self, kinds: list[Family], worker: _Worker) -> list[int]:
        batches, counts = _batches(kinds), [0] * len(kinds)
        total = sum(len(batch.indices) for batch in batches)
        with progress_bar(total=total, unit=" cases") as bar, closing(spread(worker, batches)) as results:
            for batch, tried in zip(batches, results, strict=True):
                if tried.faults - {*self.faults}:  # a fault cannot be sent, so it is found again here
                    faults = worker.checked(batch)[0].faults
                    confirm(tried.faults, {*faults})
                    for referee, breach in faults.values():
                        self._note(referee, breach)
                counts[batch.family] += tried.cases
                self.reached += tried.reached
                self.checklist.needed |= tried.needed
                bar.update(len(batch.indices))
        return counts

    def case(self, family: Family, index: int, every_action: bool) -> bool:
        """Whether these rules have such a case. Unless `every_action`, a long list of one kind is sampled."""
        referee = Referee(self.checklist)
        try:
            if (position := family.position(family.keys[index])) is None:
                return False
            referee.start(position)
        except (Breach, FormatError) as error:
            if isinstance(error, Breach) and not isinstance(error.__cause__, FormatError):
                self._note(referee, error)
            return False
        for actions in by_kind(referee.state.legal_actions()).values():
            for action in (
                actions if every_action or len(actions) <= 8 else self.search.rng.sample(actions, 2)
            ):
                visits = self._play(referee.state, action, family.moves, 0, _LEFT_TO_GAMES)
                for visit in visits[1:]:
                    self.reached.update(situations(visit.move))
                if not every_action:
                    self.mistakes.calls.replay(position, visits)
        return True


def check_moves(start: State, moves: Iterable[Action | str]) -> State:
    """Play some `moves` from a `start` under every invariant, and give the state that they lead to."""
    referee = Referee(Checklist(start.rules))
    try:
        referee.start(start)
        for move in moves:
            referee.play(resolved(referee.state, move))
    except Breach as breach:
        raise fault_report(referee, breach) from breach.__cause__
    return referee.state
