"""What a variant does: an example of each of its clauses acting, and of each answer to its decisions."""

from __future__ import annotations

from collections import Counter
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from .._api.arguments import tables
from .._api.state import Ruleset
from .._core import definitions as d
from .._core.fingerprint import Describer
from .._core.plugins import BASE
from .._core.registry import CITED, Change
from .._core.rules import Rules
from .._model.actions import Action, PluginAction, UseBonus
from .._model.errors import listed
from .._model.events import ROUTINE
from ._comparison import Comparison, rules_pair, symptoms
from ._muting import muted
from ._search import Search, seatings
from ._shrinker import smallest
from ._telling import Difference, Differences, acting, acting_against
from ._visits import Visit

_MOST_ANSWERS = 12  # for each decision


class _Answer(NamedTuple):
    """A move by its words and numbers. Tiles, cells and seats do not make another answer."""

    is_bonus: bool
    name: str
    words: tuple[int | str, ...]


class _Rule(NamedTuple):
    """A definition that the variant adds, changes or removes."""

    plugin: str
    clause: str
    definition: d.Definition
    is_removed: bool

    def __str__(self) -> str:
        label = f'{type(self.definition).__name__} "{self.definition.name}"'
        return f"{self.clause} ({'the removal of ' if self.is_removed else ''}{label})"

    def is_answered_by(self, answer: _Answer) -> bool:
        kinds = d.Bonus if answer.is_bonus else (d.Decision, d.ExtraAction)
        return isinstance(self.definition, kinds) and self.definition.name == answer.name


def show_clauses(found: Differences, baseline: Ruleset, variant: Ruleset, search: Search) -> None:
    """Add the examples to what was `found`, with the clauses that never acted and remarks on those."""
    rules = _own_rules(tables(baseline), tables(variant))
    changes = tables(variant).registry.changes
    carried = {change.clause for change in changes if change.new and isinstance(change.new.definition, CITED)}
    loose = [clause for clause in variant.clauses if clause not in baseline.clauses and clause not in carried]
    if not (rules or loose):
        return
    tour = _Tour(variant, search, {*(rule.clause for rule in rules), *loose})
    by_rule = {rule: tour.examples_of(rule) for rule in rules}
    examples = [*chain(*by_rule.values(), *map(tour.citing, loose))]
    acted = Counter(example.clauses[0] for example in examples)
    idle = [rule for rule in rules if not by_rule[rule]]
    lists = {
        "Acted": acted,
        f"Never acted in {search.effort:,} states": idle,
        "Not followed, as no definition in play carries them": [c for c in loose if c not in acted],
    }
    found.examples = tuple(e for e in examples if acted[e.clauses[0]] > 1 or not _is_shown(e, found))
    found.never_acted = tuple(dict.fromkeys(rule.clause for rule in idle))
    found.remarks = (
        *(f"{label}: {listed(items, 99)}." for label, items in lists.items() if items),
        *tour.remarks,
    )


def _is_shown(example: Difference, found: Differences) -> bool:
    """Whether a difference cites its clause in the same way: in a refusal, or for an effect."""
    is_refusal = "legal" in example.outcomes[0]
    return any(
        example.clauses[0] in each.clauses and (each.kind == "legal actions") == is_refusal for each in found
    )


def _own_rules(baseline: Rules, variant: Rules) -> list[_Rule]:
    """Of two versions of a plugin, only the definitions whose code or values differ."""

    def identity(rules: Rules, change: Change) -> object:
        definition = Describer(list(rules.plugins)).describe(change.new and change.new.definition)
        return change.verb, change.kind, change.name, definition

    usual = {identity(baseline, change) for change in baseline.registry.changes if change.plugin != BASE}
    own = {}
    for change in variant.registry.changes:
        entry = change.new or change.old
        is_house_rule = entry and change.plugin != BASE and isinstance(entry.definition, CITED)
        if entry and is_house_rule and identity(variant, change) not in usual:
            rule = _Rule(change.plugin, entry.clause, entry.definition, is_removed=not change.new)
            own[change.plugin, change.kind, change.name] = rule
    return list(own.values())


def _answer(action: Action | None) -> _Answer | None:
    if isinstance(action, UseBonus | PluginAction):
        words: Any = tuple(value for value in action.choice if type(value) in (int, str))
        return (
            _Answer(True, action.scene, words)
            if isinstance(action, UseBonus)
            else _Answer(False, action.name, words)
        )
    return None


def _signs(visit: Visit) -> set[_Answer | str | None]:
    """The answer that the last move gave, and the clauses that its events cite."""
    return {_answer(visit.action), *(event.cause for event in visit.events if not isinstance(event, ROUTINE))}


class _Tour:
    """Plays the variant alone. For each sign, it keeps the game in which the `clauses` do most, soonest."""

    def __init__(self, variant: Ruleset, search: Search, clauses: set[str]) -> None:
        self.variant, self.search, self.clauses = variant, search, clauses
        self.remarks: list[str] = []
        self.best: dict[_Answer | str, Visit] = {}
        for visit in islice(chain.from_iterable(search.visits(variant, seatings(variant))), search.effort):
            self._note(visit)
            for action in visit.state.legal_actions():  # so that no answer that is offered is left to chance
                if (answer := _answer(action)) and answer not in self.best:
                    self._note(visit.then(action))

    def _note(self, visit: Visit) -> None:
        for sign in _signs(visit):
            if isinstance(sign, _Answer) or (sign and sign in self.clauses):
                self.best[sign] = max(self.best.get(sign, visit), visit, key=self._rank)

    def _rank(self, visit: Visit) -> tuple[int, int]:
        return self._effects(visit), -visit.depth

    def _effects(self, visit: Visit) -> int:
        """How many kinds of thing the last move does, so that a theft is not shown where there is no food."""
        mover, _ = visit.move
        return len({(type(e), e.seat == mover) for e in visit.events if e.cause in self.clauses})

    def examples_of(self, rule: _Rule) -> list[Difference]:
        sharers = sum(entry.clause == rule.clause for entry in tables(self.variant).registry)
        return (
            self._answers(rule)
            or self._against_muted(rule)
            or (self.citing(rule.clause) if sharers == 1 else [])
        )

    def citing(self, clause: str) -> list[Difference]:
        return [acting(clause, f"{clause} acts", self._smallest(clause))] if clause in self.best else []

    def _smallest(self, sign: _Answer | str) -> Visit:
        best, effects = self.best[sign], self._effects(self.best[sign])
        if self.search.from_deals:
            return best
        return smallest(best, lambda visit: sign in _signs(visit) and self._effects(visit) >= effects)

    def _answers(self, rule: _Rule) -> list[Difference]:
        answers = [sign for sign in self.best if isinstance(sign, _Answer) and rule.is_answered_by(sign)]
        answers.sort(key=lambda answer: [(isinstance(word, str), word) for word in answer.words])
        slots = [slot for slot in getattr(rule.definition, "takes", ()) if isinstance(slot, tuple | range)]
        declared = [word for slot in slots if len(slot) <= _MOST_ANSWERS for word in slot]
        if answers and (missing := [w for w in declared if all(w not in answer.words for answer in answers)]):
            self.remarks.append(f"Never offered the answer {listed(missing)}: {rule}.")
        if more := [" ".join(map(str, answer.words)) for answer in answers[_MOST_ANSWERS:]]:
            self.remarks.append(f"Also answered with {listed(more)}, which are not shown: {rule}.")
        headings = {
            answer: f"{rule} is answered with {listed(answer.words)}" if answer.words else f"{rule} acts"
            for answer in answers[:_MOST_ANSWERS]
        }
        return [acting(rule.clause, heading, self._smallest(answer)) for answer, heading in headings.items()]

    def _against_muted(self, rule: _Rule) -> list[Difference]:
        """The first game that goes another way without the rule, which shows even one that emits no event."""
        own = rule.plugin, type(rule.definition), rule.definition.name
        if not (without := muted(tables(self.variant), lambda *other: other == own)):
            return []
        comparison = Comparison([self.variant], partial(rules_pair, without, self.variant), self.search)
        try:
            pair = next((pair for pair in comparison.pairs(seatings(self.variant)) if pair.differing), None)
        except Exception:  # the other definitions cannot do without this one
            pair = None
        if pair is None:
            return []
        return [acting_against(rule.clause, f"{rule} acts", comparison.smallest(pair, symptoms(pair)[0]))]
