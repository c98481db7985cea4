"""Help for players, put together from the rules in force."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from .._core import definitions as d
from .._core.tables import BASE, Entry
from .._loading.assembly import Assembly
from .._loading.registry import Registry
from .._model.phrases import Phrase
from .in_force import rule_in_force
from .plain_text import for_players
from .voice import Voice

GOAL = Phrase("help-goal", "The goal")
_TABLE = Phrase("help-table", "Reading the table")
_TURN = Phrase("help-turn", "The turn")
_PLACING = Phrase("help-placing", "Placing a tile")
_EARNINGS = Phrase("help-earnings", "What a tile earns")
_BONUSES = Phrase("help-bonuses", "Bonuses")
_TOKENS = Phrase("help-tokens", "Tokens")
_OTHER = Phrase("help-other", "Other rules")

_SECTION_OF_KIND: dict[type, Phrase] = {
    **dict.fromkeys([d.Score, d.TieBreak, d.Winners, d.Ending], GOAL),
    **dict.fromkeys([d.TurnOrder, d.TurnStep, d.UsualAction], _TURN),
    **dict.fromkeys([d.Touching, d.Way, d.Restriction, d.Requirement, d.Half], _PLACING),
    **dict.fromkeys([d.Reward, d.Earning], _EARNINGS),
    d.Bonus: _BONUSES,
    d.Token: _TOKENS,
}
_SECTION_OF_ACTION = {"place": _PLACING, "bonus": _BONUSES, "skip": _BONUSES, "token": _TOKENS}
_LEGEND = {
    Phrase("help-cells", "The number on a cell"): Phrase(
        "help-cells-text", "A single number is the food that is printed on the cell."
    ),
    Phrase("help-caves", "The numbers on a cave"): Phrase(
        "help-caves-text",
        "A cave has two shelter values. In 5/2, the upper value is 5 and the lower value is 2.",
    ),
    Phrase("help-discs", "Round symbols"): Phrase(
        "help-discs-text", "A small round symbol on a cave or a waterfall is a token that nobody has won yet."
    ),
}


class Topic(NamedTuple):
    section: str
    title: str
    text: str
    clauses: tuple[str, ...] = ()  # those that it explains


_outlines: WeakKeyDictionary[Registry, list[Topic]] = WeakKeyDictionary()


def help_topics(voice: Voice) -> list[Topic]:
    registry = voice.rules.registry
    if registry not in _outlines:
        _outlines[registry] = _outline(voice.rules)
    topics: list[Topic] = []
    for section, title, text, clauses in _outlines[registry]:
        _add(topics, Topic(voice.say(section), voice.say(title), for_players(voice, text), clauses))
    return topics


def _outline(rules: Assembly) -> list[Topic]:
    """The topics as phrases, which are the same in every language."""
    sections = _clauses_by_section(rules)
    topics = [Topic(_TABLE, title, text) for title, text in _LEGEND.items()]
    for clause, title in rules.registry.titles.items():
        if clause in sections and (text := _text(rules, clause, sections[clause])):
            topics.append(Topic(sections[clause], Phrase(clause, title), text, (clause,)))
    topics += (Topic(_TOKENS, title, text) for title, text in _usual_tokens(rules))
    order: list[str] = [GOAL, _TABLE, _TURN, _PLACING, _EARNINGS, _BONUSES, _TOKENS, _OTHER]
    return sorted(topics, key=lambda topic: order.index(topic.section))


def _add(topics: list[Topic], new: Topic) -> None:
    """A house rule's text is often part of the clause that it changes, and is then not repeated."""
    for at, topic in enumerate(topics):
        if new.clauses and new.text in topic.text:
            topics[at] = topic._replace(clauses=topic.clauses + new.clauses)
            return
    topics.append(new)


def _text(rules: Assembly, clause: str, section: Phrase) -> Phrase | None:
    """A rule that its author did not describe is left out, unless it is a bonus or a token."""
    if clause in rules.registry.stated:
        return rule_in_force(rules, clause).text
    first = next(change for change in rules.registry.changes if change.clause == clause)
    if first.verb == "adds" and section in (_BONUSES, _TOKENS):
        text = "The plugin {plugin} adds this, and does not describe it."
        return Phrase("help-missing", text, plugin=first.plugin)
    return None


def _clauses_by_section(rules: Assembly) -> dict[str, Phrase]:
    """The clauses that the definitions in force carry, and any others that an option or a plugin changes."""
    found: dict[str, Phrase] = {}
    for entry in rules.registry:
        if section := _section(entry):
            found |= {c: section for c in _clauses_of(rules, entry) if found.get(c, _OTHER) is _OTHER}
    for clause in rules.registry.stated - found.keys():
        rule = rule_in_force(rules, clause)
        if rule.changed_by and rule.text.code != "rule-void":
            found[clause] = _OTHER
    return found


def _section(entry: Entry[d.Definition]) -> Phrase | None:
    match definition := entry.definition:
        case d.UsualAction(name) if name in _SECTION_OF_ACTION:
            return _SECTION_OF_ACTION[name]
        case d.TurnStep(offers=("token", *_)):
            return _TOKENS
        case d.Decision() | d.ExtraAction() | d.Reaction() | d.Veto():
            return _OTHER
        case d.Setting() | d.Tiles() | d.SetupStep() if entry.plugin != BASE:
            return _OTHER
    return _SECTION_OF_KIND.get(type(definition))


def _clauses_of(rules: Assembly, entry: Entry[d.Definition]) -> Iterator[str]:
    """Its own clauses, and the one that it first had, whose text in force says what has changed."""
    definition = entry.definition
    first = rules.registry.first(type(definition), definition.name)
    further = (value for name, value in vars(definition).items() if name.endswith("_clause"))
    stated_in = definition.stated_in if first.plugin != BASE else ()
    return filter(None, (first.clause, entry.clause, *further, *stated_in))


def _usual_tokens(rules: Assembly) -> Iterator[tuple[Phrase, Phrase]]:
    """A title and a text for each token that has no rule of its own."""
    registry = rules.registry
    action, first = registry[d.UsualAction].get("token"), registry.first(d.UsualAction, "token").new
    if action and first and action.definition.effect is vars(first.definition)["effect"]:
        for scene in rules.scenes:
            if scene in registry[d.Bonus] and scene not in registry[d.Token]:
                text = Phrase("help-token-text", "It gives the {scene} bonus.", scene=scene)
                yield Phrase("help-token", "The {scene} token", scene=scene), text
