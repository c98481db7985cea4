"""A clause as it stands under a ruleset's options and house rules."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import frozen

from .._core.definitions import Ending, Option, Score, Setting, Touching, UsualAction, Winners
from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.registry import Change
from .._model.phrases import Phrase, phrased

_MARK = re.compile(r"\[(?:stated|ruling|printed)\] ")
_EMPHASIS = re.compile(r"\*([^\W\d]+)\*")


@frozen
class Rule:
    """A clause as it is in force, for players to read. A `Narrator` says its title and its text."""

    clause: str
    """Its id."""
    title: Phrase
    """A few words that name it."""
    text: Phrase
    """What it says under these rules, without the marks that give its source."""
    changed_by: tuple[str, ...]
    """Each plugin or option that has changed it, such as `plugin camp-two` or `option cash_from`."""


def without_marks(text: str) -> str:
    return _EMPHASIS.sub(r"\1", _MARK.sub("", text))


def rule_in_force(rules: Assembly, clause: str) -> Rule:
    registry = rules.registry
    title = Phrase(clause, registry.titles.get(clause, clause))
    carriers = {(c.kind, c.name): c for c in reversed(registry.changes) if c.clause == clause}
    first = next(reversed(carriers.values()), None)
    if first and first.verb == "wraps" and first.old and first.old.clause and clause not in registry.stated:
        return Rule(
            clause, title, rule_in_force(rules, first.old.clause).text, ()
        )  # it has no text of its own

    text, changers = _written(rules, clause), []
    for name, entry in registry[Option].items():
        option, value = entry.definition, rules.options[name]
        if value != option.default and (rewrite := (option.rewrites or {}).get(clause)):
            named = (other for other in re.findall(r"\{(\w+)\}", rewrite) if other in registry.clauses)
            text = phrased(rewrite, name, usual=text, value=value, **{c: _written(rules, c) for c in named})
            changers.append(f"option {name}")
    for number, change in enumerate(_changes_in_force(rules, clause)):
        changers.append(f"plugin {change.plugin}")
        news, is_stated = _news(rules, change, clause)
        # A rule that one definition carries goes with it, unless a `Wrap` builds on that.
        is_alone = number == 0 and change.kind != "Setting" and [*carriers] == [(change.kind, change.name)]
        if is_alone and change.verb != "wraps":
            void = Phrase("rule-void", "This rule does not hold as written. {news}", news=news)
            text = news if is_stated else void
        else:
            text = Phrase("rule-amended", "{usual} However: {news}", usual=text, news=news)
    return Rule(clause, title, text, tuple(dict.fromkeys(changers)))


def _written(rules: Assembly, clause: str) -> Phrase:
    return Phrase(clause, without_marks(rules.registry.clauses[clause]))


def _changes_in_force(rules: Assembly, clause: str) -> list[Change]:
    """The changes to the definitions that a clause speaks of, without those that a later one has erased."""
    registry, subjects, found = rules.registry, set[tuple[str, str]](), list[Change]()
    by_option = {entry.plugin for entry in registry[Option].values() if entry.definition.rewrites}
    for change in registry.changes:
        key = change.kind, change.name
        if key not in subjects:
            if clause in _clauses_of(change):
                subjects.add(key)
            elif change.plugin != BASE and clause == _extended_by(rules, change.kind):
                subjects.add(key)
                found.append(change)
            continue
        found = [c for c in found if (c.kind, c.name) != key or not change.erases(c)]
        is_restated = change.new and change.new.definition.text and change.clause == clause
        # A plugin's options say what it changes under a clause that it keeps.
        is_explained = change.plugin in by_option and change.old and change.clause == change.old.clause != ""
        if not (is_restated or is_explained):
            found.append(change)
    return found


def _extended_by(rules: Assembly, kind: str) -> str | None:
    """The clause that is no longer the whole truth once a definition of some kind is added."""
    if kind == "Token":
        token = rules.registry.first(UsualAction, "token").new
        return token and vars(token.definition)["effect_clause"]
    stated_by = {"Touching": Touching, "Score": Score, "TieBreak": Winners, "Ending": Ending}.get(kind)
    return rules.registry.first(stated_by).clause if stated_by else None


def _clauses_of(change: Change) -> Iterator[str]:
    yield change.clause
    if change.new:
        yield from change.new.definition.stated_in
        yield from (value for name, value in vars(change.new.definition).items() if name.endswith("_clause"))


def _news(rules: Assembly, change: Change, clause: str) -> tuple[Phrase, bool]:
    """What a change has made of a rule, and whether that is in its author's own words."""
    values, new = {"plugin": change.plugin, "name": change.name}, change.new and change.new.definition
    is_kept = change.old and change.clause == change.old.clause  # it only cites the clause that it changes
    if change.clause in rules.registry.stated and change.clause != clause and not is_kept:
        return _written(rules, change.clause), True
    if new and new.text:
        return Phrase(change.name, new.text), True
    if isinstance(new, Setting) and type(new.value) is int:
        text = "Under these rules, {name} is {value}."
        return Phrase("setting-changed", text, name=change.name, value=new.value), False
    if change.verb == "removes":
        return Phrase("rule-removed", "The plugin {plugin} takes out its {name}.", **values), False
    return Phrase("rule-changed", "The plugin {plugin} changes its {name}.", **values), False
