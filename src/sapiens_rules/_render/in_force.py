"""A clause as it stands under a ruleset's options and house rules."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import frozen

from .._core.definitions import Option, Setting
from .._core.registry import Change
from .._core.rules import Rules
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


def plain_text(text: str) -> str:
    return _EMPHASIS.sub(r"\1", _MARK.sub("", text))


def rule_in_force(rules: Rules, clause: str) -> Rule:
    registry = rules.registry

    def written(clause: str) -> Phrase:
        return Phrase(clause, plain_text(registry.clauses[clause]))

    text, changers = written(clause), []
    for name, entry in registry[Option].items():
        option, value = entry.definition, rules.options[name]
        if value != option.default and (rewrite := (option.rewrites or {}).get(clause)):
            others = {
                other: written(other)
                for other in re.findall(r"\{(\w+)\}", rewrite)
                if other in registry.clauses
            }
            text = phrased(rewrite, name, usual=text, value=value, **others)
            changers.append(f"option {name}")
    carriers = {(c.kind, c.name) for c in registry.changes if c.clause == clause and c.verb == "adds"}
    by_option = {entry.plugin for entry in registry[Option].values() if entry.definition.rewrites}
    for change in _changes_to(rules, carriers):
        if change.clause == clause and change.plugin in by_option:  # its options say what it changes
            continue
        changers.append(f"plugin {change.plugin}")
        if change.kind == "Setting" and isinstance(
            number := registry[Setting][change.name].definition.value, int
        ):
            news = Phrase(
                "setting-changed", "Under these rules, {name} is {value}.", name=change.name, value=number
            )
        elif change.verb == "removes":
            news = Phrase(
                "rule-removed",
                "The plugin {plugin} takes out its {name}.",
                plugin=change.plugin,
                name=change.name,
            )
        elif change.clause in registry.stated and change.clause != clause:
            news = written(change.clause)
        else:
            news = Phrase(
                "rule-changed",
                "The plugin {plugin} changes its {name}.",
                plugin=change.plugin,
                name=change.name,
            )
        # A rule that one definition carries is wholly replaced with it. Otherwise the rest of it still holds.
        is_whole = len(carriers) == 1 and change.verb == "replaces" and change.kind != "Setting"
        if is_whole and change.clause in registry.stated:
            text = news
        elif is_whole or (len(carriers) == 1 and change.verb == "removes"):
            text = Phrase("rule-void", "This rule does not hold as written. {news}", news=news)
        else:
            text = Phrase("rule-amended", "{usual} However: {news}", usual=text, news=news)
    return Rule(
        clause, Phrase(clause, registry.titles.get(clause, clause)), text, tuple(dict.fromkeys(changers))
    )


def _changes_to(rules: Rules, definitions: set[tuple[str, str]]) -> Iterator[Change]:
    return (c for c in rules.registry.changes if (c.kind, c.name) in definitions and c.verb != "adds")
