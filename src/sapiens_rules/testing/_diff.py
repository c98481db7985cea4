"""Where two rulesets differ, with examples of each of the variant's clauses acting."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.record import Record, opening_of
from .._api.state import Ruleset
from .._core import definitions as d
from .._core.game import kept_by
from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.registry import CITED, Change
from .._model.actions import Action, PluginAction, UseBonus
from .._model.errors import SetupError, describe, listed
from .._model.events import ROUTINE, Event, Gained, GameStarted
from .._model.progress import with_progress
from ._checklist import muting
from ._pairs import SideBySide, rules_pair, symptoms
from ._search import Search, Visit, causes_of, seatings, walk
from ._shrinker import smallest
from ._telling import (
    Difference,
    Differences,
    acting,
    acting_against,
    acting_in_the_deal,
    described,
    setup_difference,
)


def differences(
    rules: Ruleset, other: Ruleset, *, states: int = 12_000, seed: int = 0, from_deals: bool = False
) -> Differences:
    """Compare two rulesets, and return a small example of each kind of difference.

    The result's `examples` also show each clause that the variant adds or changes.

    Examples:
        >>> found = differences(Ruleset.load(), Ruleset.load(options={"cash_from": 1}), states=2000)
        >>> [(difference.kind, len(difference.moves)) for difference in found]
        [('legal actions', 1)]

    Args:
        rules: The baseline.
        other: The variant.
        states: How many states to compare.
        seed: The same seed makes the same search.
        from_deals: Play only whole games from real deals. The examples are then not shrunk.
    """
    search = Search(seed, states, from_deals)
    counts = [count for count in seatings(rules) if count in seatings(other)]
    both = SideBySide([rules, other], partial(rules_pair, rules, other), search)
    pairs = both.run(counts) if counts else []
    listed = [*setup_difference(rules, other, counts), *(described(kind, pair) for kind, pair in pairs)]
    if not (listed or both.states):
        raise SetupError("nothing was compared, because the two rulesets could hold no position in common")
    found = Differences(listed, both.states, both.games)
    show_clauses(found, rules, other, search)
    if both.refused and any(difference.kind == "setup" for difference in found):
        _count_examples_as_differences(found)
    return found


def _count_examples_as_differences(found: Differences) -> None:
    """The baseline cannot be played on the variant's deal, so one example stands for each other clause."""
    cited = {clause for difference in found for clause in difference.clauses}
    examples: list[Difference] = []
    for example in found.examples:
        (examples if example.clauses[0] in cited else found).append(example)
        cited.add(example.clauses[0])
    found.examples = tuple(examples)


# What a variant does: each of its clauses acting, and each answer to its decisions.


# For each definition:
_MOST_ANSWERS = 12
_MORE_OUTCOMES = 2
_EFFECTS = (d.Reaction, d.Reward, d.Token)  # which their events show best


class _Edit(NamedTuple):
    """A definition that the variant adds, changes or removes."""

    plugin: str
    clause: str
    definition: d.Definition
    is_removed: bool

    def __str__(self) -> str:
        label = f'{type(self.definition).__name__} "{self.definition.name}"'
        return f"{self.clause} ({'the removal of ' if self.is_removed else ''}{label})"

    @property
    def verb(self) -> str | None:
        """What its actions start with, if it has any."""
        if isinstance(self.definition, d.Bonus):
            return f"bonus {self.definition.name}"
        return self.definition.name if isinstance(self.definition, d.Decision | d.ExtraAction) else None


class _Answer(NamedTuple):
    """An action by its words and numbers. Tiles, cells and seats do not make another answer."""

    verb: str
    words: tuple[int | str, ...]


class _Sign(NamedTuple):
    """One way in which a clause shows in a move: the outline of its events, and any answer that it takes."""

    clause: str
    outcome: frozenset[object]
    answer: _Answer | None = None


def show_clauses(found: Differences, baseline: Ruleset, variant: Ruleset, search: Search) -> None:
    """Add the examples to what was `found`, with the clauses that never acted and remarks on those."""
    own = _own_rules(assembly_of(baseline), assembly_of(variant))
    rules = [rule for rule in own if isinstance(rule.definition, CITED)]
    changes = assembly_of(variant).registry.changes
    carried = {change.clause for change in changes if change.new and isinstance(change.new.definition, CITED)}
    loose = [clause for clause in variant.clauses if clause not in baseline.clauses and clause not in carried]
    if not (rules or loose):
        return
    tour = _Tour(variant, search, rules, loose)
    by_rule = {rule: tour.examples_of(rule) for rule in with_progress(rules, "clauses")}
    examples = [*chain(*by_rule.values(), *(tour.citing(clause, clause) for clause in loose))]
    acted = Counter(example.clauses[0] for example in examples)
    idle = [rule for rule in rules if not by_rule[rule]]
    slots = [r.definition for r in own if isinstance(r.definition, d.Memory | d.Counter) and not r.is_removed]
    lists = {
        "Acted": acted,
        f"Never acted in {search.effort:,} states, so either unreachable or rare": idle,
        "Never set": [f'{type(slot).__name__} "{slot.name}"' for slot in slots if slot.name not in tour.set],
        "Not followed, as no definition in play carries them": [c for c in loose if c not in acted],
    }
    remarks = [f"{label}: {listed(items, 99)}." for label, items in lists.items() if items]
    shown = {clause for clause in _shown_by(found, tour.by_verb.values()) if acted[clause] == 1}
    found.examples = tuple(example for example in examples if example.clauses[0] not in shown)
    found.never_acted = tuple(dict.fromkeys(rule.clause for rule in idle))
    found.remarks = (*remarks, *tour.remarks)


def _shown_by(found: Differences, with_actions: Collection[str]) -> Iterator[str]:
    """The clauses that the differences cite. An action that is only allowed or refused has not been shown."""
    for difference in found:
        hidden = with_actions if difference.kind == "legal actions" else ()
        yield from (clause for clause in difference.clauses if clause not in hidden)


def _own_rules(baseline: Assembly, variant: Assembly) -> list[_Edit]:
    """Those of a plugin that the baseline has too count only if an option changes one of their values."""

    def identity(rules: Assembly, change: Change) -> object:
        plugin = rules.plugins[rules.names.index(change.plugin)]
        source = id(plugin.thing) if plugin.digest is None else plugin.digest
        return source, repr(change.outline())

    usual = {identity(baseline, change) for change in baseline.registry.changes if change.plugin != BASE}
    own = {}
    for change in variant.registry.changes:
        entry = change.new or change.old
        if entry and change.plugin != BASE and identity(variant, change) not in usual:
            rule = _Edit(change.plugin, entry.clause, entry.definition, is_removed=not change.new)
            own[change.plugin, change.kind, change.name] = rule
    return list(own.values())


def _answer(action: Action | None) -> _Answer | None:
    if not isinstance(action, UseBonus | PluginAction):
        return None
    words = [value for value in action.choice if isinstance(value, str) or type(value) is int]
    return _Answer(f"bonus {action.scene}" if isinstance(action, UseBonus) else action.name, tuple(words))


def _outline(event: Event, mover: int) -> object:
    """What kind of thing happens, to whom, and for how many points."""
    points = (event.food, event.shelter) if isinstance(event, Gained) else ()
    return type(event), event.seat == mover, points


class _Tour:
    """Plays the variant alone, and keeps the shortest game that shows each sign."""

    def __init__(self, variant: Ruleset, search: Search, rules: list[_Edit], loose: list[str]) -> None:
        self.variant, self.search = variant, search
        self.clauses = [*dict.fromkeys(rule.clause for rule in rules), *loose]
        self.by_verb = {rule.verb: rule.clause for rule in rules if rule.verb}
        self.shortest: dict[_Sign, Visit] = {}
        self.counts: Counter[_Sign] = Counter()
        self.set: set[str] = set()  # the memories and counters that have had a value
        self.remarks: list[str] = []
        self._tried: set[_Answer] = set()
        self._errors: list[str] = []
        for visit in with_progress(
            islice(self._visits(), search.effort), "states of the variant", search.effort
        ):
            self._note(visit)
        if self._errors:
            self.remarks.append(
                f"{len(self._errors):,} of the variant's own games stopped at an error, which `check` can "
                f"explain. The first: {self._errors[0]}"
            )

    def _visits(self) -> Iterator[Visit]:
        """An error ends only its game, as a rule may need the setup that a random position lacks."""
        games = self.search.games([self.variant], seatings(self.variant))
        for position, choose in islice(games, self.search.effort):
            try:
                for visit in walk(Visit.start(self.variant, position), choose):
                    yield visit
                    yield from self._new_answers(visit)
            except Exception as error:
                self._errors.append(describe(error))

    def _new_answers(self, visit: Visit) -> Iterator[Visit]:
        """Each answer is tried when it is first offered, so that none is left to chance."""
        for action in visit.state.legal_actions():
            if (answer := _answer(action)) and answer.verb in self.by_verb and answer not in self._tried:
                after = visit.then(action)
                self._tried.add(answer)
                yield after

    def _note(self, visit: Visit) -> None:
        for sign in self._signs(visit):
            self.counts[sign] += 1
            if sign not in self.shortest or visit.depth < self.shortest[sign].depth:
                self.shortest[sign] = visit
        game = game_of(visit.state)
        self.set.update(kept_by(game, None), *(kept_by(game, seat) for seat in range(len(game.players))))
        self.set.update(*(player.counters for player in game.players))
        self.set.update(getattr(event, "memory", getattr(event, "counter", "")) for event in visit.events)

    def _signs(self, visit: Visit) -> Iterator[_Sign]:
        answer = _answer(visit.action)
        for clause in self.clauses:
            events = [
                event
                for event in visit.events
                if clause in causes_of(event) and not isinstance(event, ROUTINE)
            ]
            outcome = frozenset(_outline(event, visit.move.before.seat) for event in events)
            if outcome:
                yield _Sign(clause, outcome)
            if answer and self.by_verb.get(answer.verb) == clause:
                yield _Sign(clause, outcome, answer)

    def _ranked(self, clause: str, verb: str | None) -> list[_Sign]:
        """Those in which most happens come first, so that a theft is not shown where there is no food."""
        signs = [
            s for s in self.shortest if s.clause == clause and (s.answer.verb if s.answer else None) == verb
        ]
        return sorted(signs, key=lambda sign: (-len(sign.outcome), -self.counts[sign]))

    def _example(self, sign: _Sign, subject: object) -> Difference:
        visit = self.shortest[sign]
        if not self.search.from_deals:
            visit = smallest(visit, lambda visit: sign in self._signs(visit))
        does = (
            f"is answered with {listed(sign.answer.words)}" if sign.answer and sign.answer.words else "acts"
        )
        return acting(sign.clause, f"{subject} {does}", visit)

    def examples_of(self, rule: _Edit) -> list[Difference]:
        if answers := self._answers(rule):
            return answers
        is_alone = sum(entry.clause == rule.clause for entry in assembly_of(self.variant).registry) == 1
        cited = partial(self.citing, rule.clause, rule) if is_alone and not rule.is_removed else list
        if isinstance(rule.definition, _EFFECTS):
            return cited() or self._in_the_deal(rule) or self._against_muted(rule)
        return self._in_the_deal(rule) or self._against_muted(rule) or cited()

    def citing(self, clause: str, subject: object) -> list[Difference]:
        return [self._example(sign, subject) for sign in self._ranked(clause, None)[: 1 + _MORE_OUTCOMES]]

    def _answers(self, rule: _Edit) -> list[Difference]:
        """The first outcome of each answer, and then a few of the others."""
        signs = self._ranked(rule.clause, rule.verb) if rule.verb else []
        first = {sign.answer.words: sign for sign in reversed(signs) if sign.answer}
        answers = sorted(first, key=lambda words: [(isinstance(word, str), word) for word in words])
        slots = [slot for slot in getattr(rule.definition, "takes", ()) if isinstance(slot, tuple | range)]
        declared = [word for slot in slots if len(slot) <= _MOST_ANSWERS for word in slot]
        if answers and (missing := [word for word in declared if word not in chain(*answers)]):
            self.remarks.append(f"Never offered the answer {listed(missing)}: {rule}.")
        if more := [" ".join(map(str, words)) for words in answers[_MOST_ANSWERS:]]:
            self.remarks.append(f"Also answered with {listed(more)}, which are not shown: {rule}.")
        others = [sign for sign in signs if sign not in first.values()][:_MORE_OUTCOMES]
        return [
            self._example(sign, rule) for sign in (*map(first.__getitem__, answers[:_MOST_ANSWERS]), *others)
        ]

    def _without(self, rule: _Edit) -> Ruleset | None:
        return muting(assembly_of(self.variant), rule.plugin, rule.definition)

    def _in_the_deal(self, rule: _Edit) -> list[Difference]:
        """The other games start from positions, where a setup step and a reaction to the start are past."""
        definition, counts = rule.definition, seatings(self.variant)
        if not (isinstance(definition, d.SetupStep) or getattr(definition, "on", None) is GameStarted):
            return []
        for players in counts:
            state = self.variant.new_game(players, 0)
            if lines := [
                str(event) for event in opening_of(Record.start(state)) if event.cause == rule.clause
            ]:
                return [acting_in_the_deal(rule.clause, f"{rule} acts", state, lines)]
        without = self._without(rule)
        with suppress(Exception):  # the other steps cannot do without this one
            for found in setup_difference(without, self.variant, counts) if without else ():
                state, changed = self.variant.from_position(found.position), listed(found.outcomes[1])
                return [acting_in_the_deal(rule.clause, f"{rule} acts", state, [f"it changes {changed}"])]
        return []

    def _against_muted(self, rule: _Edit) -> list[Difference]:
        """The first game that goes another way without the rule, which shows even one that emits no event."""
        if not (without := self._without(rule)):
            return []
        both = SideBySide([self.variant], partial(rules_pair, without, self.variant), self.search)
        try:
            pair = next((pair for pair in both.pairs(seatings(self.variant)) if pair.differing), None)
        except Exception:  # the other definitions cannot do without this one
            pair = None
        if pair is None:
            return []
        return [acting_against(rule.clause, f"{rule} acts", both.smallest(pair, symptoms(pair)[0]))]
