"""The rules as they stand under a ruleset's options and house rules, and the help that is made of them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen

from .._core import definitions as d
from .._core.definitions import Ending, Option, Score, Setting, Touching, UsualAction, Winners
from .._core.tables import BASE, Entry
from .._loading.assembly import Assembly
from .._loading.registry import Change
from .._model.phrases import Phrase, phrased
from .voice import Voice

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
        # It has no text of its own.
        return Rule(clause, title, rule_in_force(rules, first.old.clause).text, ())

    changes = _changes_in_force(rules, clause)
    # A rule that one definition carries goes with it, unless a `Wrap` builds on that.
    is_alone = bool(changes) and [*carriers] == [(changes[0].kind, changes[0].name)]
    remainders = {
        at: rest for at, change in enumerate(changes) if (rest := _remainder(rules, change, clause))
    }
    rewrites = dict(_rewrites(rules, clause))
    if not all("{usual}" in rewrite for rewrite in rewrites.values()):
        remainders = {}  # an option's own wording would leave out the news that is in them
    text, changers = _written(rules, clause), [f"option {name}" for name in rewrites]
    if remainders:
        text = _without_the_replaced(clause, remainders, [_news(rules, c, clause)[0] for c in changes])
    for name, rewrite in rewrites.items():
        named = (other for other in re.findall(r"\{(\w+)\}", rewrite) if other in registry.clauses)
        texts = {other: _written(rules, other) for other in named}
        text = phrased(rewrite, name, usual=text, value=rules.options[name], **texts)
    for at, change in enumerate(changes):
        changers.append(f"plugin {change.plugin}")
        if at in remainders:
            continue
        news, is_stated = _news(rules, change, clause)
        if at == 0 and is_alone and change.restates and change.kind != "Setting":
            void = Phrase("rule-void", "This rule does not hold as written. {news}", news=news)
            text = news if is_stated else void
        else:
            text = Phrase("rule-amended", "{usual} However: {news}", usual=text, news=news)
    return Rule(clause, title, text, tuple(dict.fromkeys(changers)))


def _rewrites(rules: Assembly, clause: str) -> Iterator[tuple[str, str]]:
    """By name, how each option that is not at its default words a clause."""
    for name, (option, _, _) in rules.registry[Option].items():
        if rules.options[name] != option.default and option.rewrites and clause in option.rewrites:
            yield name, option.rewrites[clause]


def _remainder(rules: Assembly, change: Change, clause: str) -> str | None:
    """What the first author of a definition has left of a clause for the case that it is replaced."""
    first = next(c for c in rules.registry.changes if (c.kind, c.name) == (change.kind, change.name))
    if first is change or not change.restates or first.new is None:
        return None
    return (first.new.definition.remainder or {}).get(clause)


def _without_the_replaced(clause: str, remainders: Mapping[int, str], news: Sequence[Phrase]) -> Phrase:
    """Each remainder still states the other parts of its clause, so with several only the news is left."""
    first, *others = remainders
    if not others:
        return phrased(remainders[first], clause, news=news[first])
    text = news[first]
    for at in others:
        text = Phrase("rule-joined", "{usual} {news}", usual=text, news=news[at])
    return text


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
            elif change.plugin != BASE and change.new and clause == _extended_by(rules, change.kind):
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


# A rule's text without what only a reader of the rulebook needs.


_CODE = r"`[^`]*`"
# Brackets of either width, and what joins the references in them: a sign, or a word of up to three letters.
_BRACKETS = re.compile(r" ?[(\uff08]([^()\uff08\uff09]*)[)\uff09]")
_JOINERS = re.compile(r"(?:\W*+\w{0,3}+\W*+)")


def for_players(voice: Voice, text: object) -> str:
    """Brackets that hold only references are left out. Any other clause id gives way to its title."""
    registry = voice.rules.registry
    ids = "|".join(map(re.escape, sorted(registry.clauses, key=len, reverse=True)))
    clause = rf"(?<![A-Za-z0-9_.-])(?:{ids})(?![A-Za-z0-9_-])"  # Japanese puts no space round an id

    def without_references(brackets: re.Match[str]) -> str:
        rest = re.split(f"{_CODE}|{clause}", brackets[1])
        return "" if len(rest) > 1 and all(map(_JOINERS.fullmatch, rest)) else brackets[0]

    def title(found: re.Match[str]) -> str:
        return voice.say(Phrase("rule-title", '"{title}"', title=Phrase(found[0], registry.titles[found[0]])))

    said = re.sub(clause, title, _BRACKETS.sub(without_references, voice.say(text)))
    return re.sub("(?<=[a-z])_(?=[a-z])", " ", said.replace("`", ""))


# Help for players.


_BASICS = Phrase("help-basics", "The basics")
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
_TERMS = {
    Phrase("help-tile", "Tile"): Phrase(
        "help-tile-text",
        "A tile has two halves. Players hold tiles in their hands, and place them on their own boards.",
    ),
    Phrase("help-scene", "Scene"): Phrase(
        "help-scene-text", "A scene is the picture on a half. Each scene has its own name and colour."
    ),
    Phrase("help-tribe", "Tribe"): Phrase(
        "help-tribe-text",
        "A tribe is the tiles on a player's board that are living, which means not abandoned. "
        "It grows tile by tile, and so earns food and shelter.",
    ),
    Phrase("help-pool", "Pool"): Phrase(
        "help-pool-text", "The pool is the face-up tiles that all players share."
    ),
    Phrase("help-stack", "Stack"): Phrase(
        "help-stack-text", "The stack is the face-down tiles that are still to be dealt."
    ),
}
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


def help_topics(voice: Voice) -> Sequence[Topic]:
    return _help_topics(voice.naming(()))


@lru_cache(maxsize=32)
def _help_topics(voice: Voice) -> Sequence[Topic]:
    topics: list[Topic] = []
    for section, title, text, clauses in _outline(voice.rules):
        _add(topics, Topic(voice.say(section), voice.say(title), for_players(voice, text), clauses))
    return topics


def _outline(rules: Assembly) -> list[Topic]:
    """The topics as phrases, which are the same in every language."""
    sections = _clauses_by_section(rules)
    topics = [Topic(_BASICS, title, text) for title, text in _TERMS.items()]
    topics += (Topic(_TABLE, title, text) for title, text in _LEGEND.items())
    texts = {
        c: text for c in rules.registry.titles if c in sections and (text := _text(rules, c, sections[c]))
    }
    hosts = _hosts(rules, texts)
    for clause, text in texts.items():
        if clause not in hosts:
            guests = [guest for guest, host in hosts.items() if host == clause]
            for guest in guests:
                text = Phrase("rule-joined", "{usual} {news}", usual=text, news=texts[guest])
            title = Phrase(clause, rules.registry.titles[clause])
            topics.append(Topic(sections[clause], title, text, (clause, *guests)))
    topics += (Topic(_TOKENS, title, text) for title, text in _usual_tokens(rules))
    order: list[str] = [_BASICS, GOAL, _TABLE, _TURN, _PLACING, _EARNINGS, _BONUSES, _TOKENS, _OTHER]
    return sorted(topics, key=lambda topic: order.index(topic.section))


def _hosts(rules: Assembly, shown: Collection[str]) -> dict[str, str]:
    """For each clause that is explained with another, that one. It must have a topic of its own."""
    added = (change.new for change in rules.registry.changes if change.verb == "adds" and change.new)
    hosts = {
        entry.clause: entry.definition.explained_with for entry in added if entry.definition.explained_with
    }
    return {
        guest: host for guest, host in hosts.items() if guest in shown and host in shown and host not in hosts
    }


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
            found |= {c: section for c in _clauses_carried_by(rules, entry) if found.get(c, _OTHER) is _OTHER}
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


def _clauses_carried_by(rules: Assembly, entry: Entry[d.Definition]) -> Iterator[str]:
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
