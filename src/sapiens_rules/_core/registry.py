"""The definitions of a ruleset, by kind and name, as the plugins add, replace and remove them."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar, cast

from .._model.errors import PluginError, quote, unknown
from .._model.tiles import is_name
from . import definitions as d
from .blame import Author
from .hooks import GIVES, KINDS
from .plugins import BASE, Plugin

D = TypeVar("D", bound=d.Definition)
D_co = TypeVar("D_co", bound=d.Definition, covariant=True)

# The kinds that an event or a refusal can cite, so each needs a clause.
CITED = (
    *(d.Bonus, d.Token, d.Half, d.Restriction, d.Earning, d.Reaction),
    *(d.Decision, d.ExtraAction, d.Veto, d.Score, d.TieBreak, d.Ending),
    *(d.TurnStep, d.UsualAction, d.TurnOrder, d.Way, d.Requirement, d.Reward, d.Winners, d.Touching),
)
NAMED_TO_PLAYERS = (
    *(d.Scene, d.Counter, d.Piece, d.MarkerKind, d.Memory),
    *(d.Ground, d.Score, d.Decision, d.ExtraAction),
)


class Entry(NamedTuple, Generic[D_co]):
    """A definition with its plugin and its clause id."""

    definition: D_co
    plugin: str
    clause: str

    @property
    def author(self) -> Author:
        label = f'{type(self.definition).__name__} "{self.definition.name}" of plugin "{self.plugin}"'
        return Author(label, self.plugin == BASE)


class Change(NamedTuple):
    """One thing that a plugin did to the ruleset."""

    plugin: str
    verb: str
    kind: str
    name: str
    clause: str  # of the definition that it leaves, if any
    old: Entry[d.Definition] | None = None
    new: Entry[d.Definition] | None = None

    def does(self, verb: str, kind: type, name: str) -> bool:
        return (self.verb, self.kind, self.name) == (verb, kind.__name__, name)


def rulebook_of(plugin: Plugin) -> str:
    if (source := plugin.about.rulebook) is None:
        return ""
    try:
        return (Path(source) if isinstance(source, str | os.PathLike) else source).read_text("utf-8-sig")
    except (OSError, UnicodeDecodeError, AttributeError) as error:
        raise PluginError(f'plugin "{plugin.name}": cannot read its rulebook: {error}') from None


def read_rulebook(text: str) -> dict[str, tuple[str, str]]:
    """The title and text of each clause of a Markdown page: a list item that starts with its id in bold."""
    clauses = {}
    for item in re.split(r"^- \*\*", text, flags=re.M)[1:]:
        head, _, body = item.partition("\n\n")[0].partition("**")
        clause, _, title = head.partition(": ")
        clauses[clause] = title, " ".join(body.split())
    return clauses


class Registry:
    def __init__(self) -> None:
        self._entries: dict[type, dict[str, Entry[d.Definition]]] = {kind: {} for kind in KINDS.values()}
        self.clauses: dict[str, str] = {}
        self.titles: dict[str, str] = {}
        self.stated: set[str] = set()  # the clauses whose text an author wrote
        self.labels: dict[str, str] = {}  # what players read in place of a name
        self.changes: list[Change] = []

    def __getitem__(self, kind: type[D]) -> dict[str, Entry[D]]:
        """The definitions of one kind, in the order of loading. A replacement keeps its place.

        The key is the name, or `plugin.name` for one that shares its name with an earlier one.
        """
        return cast("dict[str, Entry[D]]", self._entries[kind])

    def __iter__(self) -> Iterator[Entry[d.Definition]]:
        return (entry for entries in self._entries.values() for entry in entries.values())

    def for_play(self) -> Registry:
        """A copy with only what a worker needs: no invariant, discarded definition or path of components."""
        light, settings = copy.copy(self), self._entries[d.Setting]
        no_path = settings["components"]._replace(definition=d.Setting("components", ""))
        light._entries = self._entries | {d.Invariant: {}, d.SetupInvariant: {}}
        light._entries[d.Setting] = settings | {"components": no_path}
        light.changes = [change._replace(old=None, new=None) for change in self.changes]
        return light

    def add_rulebook(self, plugin: Plugin) -> None:
        clauses = read_rulebook(rulebook_of(plugin))
        for clause in clauses.keys() & self.clauses.keys():
            raise PluginError(f'plugin "{plugin.name}": clause {clause} exists already; choose another id')
        for clause, (title, text) in clauses.items():
            self.clauses[clause], self.titles[clause] = text, title or clause
        self.stated.update(clauses)

    def first(self, kind: type[d.Definition], name: str | None = None) -> Change:
        """How the first definition of a kind, or of a name, was added, whatever became of it."""
        return next(c for c in self.changes if c.kind == kind.__name__ and name in (None, c.name))

    def apply(self, plugin: str, hook: str, item: object) -> None:
        """Add a definition that a hook gave, or make its change to an earlier one."""
        subject = item.definition if isinstance(item, d.Replace) else item
        kind = item.kind if isinstance(item, d.Wrap | d.Remove) else type(subject)
        if kind not in GIVES[hook] or not isinstance(subject, d.Definition | d.Wrap | d.Remove):
            raise PluginError(f'plugin "{plugin}": {_misplaced(hook, kind, subject)}')
        name, entries = subject.name, self._entries[kind]
        label = f"{kind.__name__} {quote(name)}"
        if not is_name(name):
            raise PluginError(
                f'plugin "{plugin}": {label} needs a name of lower-case letters, digits and hyphens'
            )
        key = next((key for key in reversed(entries) if key.endswith(f".{name}")), name)
        old, new = entries.get(key), None
        if isinstance(item, d.Definition):
            if old and self._may_share(kind, key, plugin):
                key, old = f"{plugin}.{name}", None
            elif old and kind is not d.SetAside:
                raise PluginError(
                    f'plugin "{plugin}" defines {label}, and so does plugin "{old.plugin}"; '
                    f"return Replace({kind.__name__}(...)) to replace it, or choose another name"
                )
            verb, new = "adds", self._entry(plugin, item)
        elif old is None:
            problem = unknown(kind.__name__, name, entries)
            raise PluginError(f'plugin "{plugin}" can only change what an earlier plugin defines: {problem}')
        elif isinstance(item, d.Wrap):
            verb, new = "wraps", self._wrapped(plugin, old, item)
        elif isinstance(item, d.Replace):
            verb, new = "replaces", self._entry(plugin, item.definition)
        else:
            verb = "removes"
            del entries[key]
        if new:
            entries[key] = new
            if new.definition.title and kind in NAMED_TO_PLAYERS:
                self.labels[name] = new.definition.title
        self.changes.append(Change(plugin, verb, kind.__name__, key, new.clause if new else "", old, new))

    def _may_share(self, kind: type, key: str, plugin: str) -> bool:
        """Whether a plugin may add a definition under an earlier one's name, so that both apply.

        The library gains restrictions and invariants from release to release, and a plugin that had the name
        first must still load.
        """
        owner = next(c.plugin for c in reversed(self.changes) if c.does("adds", kind, key))
        return owner != plugin and (kind in d.CHECKS or (kind is d.Restriction and owner == BASE))

    def _wrapped(self, plugin: str, old: Entry[D], wrap: d.Wrap[D]) -> Entry[D]:
        """A wrapped rule is no longer its old clause, so it gets one of the wrapper's unless it cites one."""
        author = Author(f'the Wrap of {old.author} by plugin "{plugin}"')
        new = author.guard(wrap.change)(old.definition.but(clause="", text="", title=""))
        if type(new) is not wrap.kind or new.name != wrap.name:
            raise PluginError(
                f'plugin "{plugin}" wraps {old.author}, and must return one like it: use old.but(...)'
            )
        return self._entry(plugin, new, f'As {old.clause}, changed by plugin "{plugin}".')

    def _entry(self, plugin: str, definition: D, default_text: str = "") -> Entry[D]:
        if definition.clause and not definition.text:
            entry = Entry(definition, plugin, definition.clause)
            if definition.clause not in self.clauses:
                entry.author.fail(
                    f"there is no clause {quote(definition.clause)}; to make one, give its text= too"
                )
            return entry
        if not isinstance(definition, CITED):
            return Entry(definition, plugin, "")
        entry = Entry(definition, plugin, f"{plugin}.{definition.clause or definition.name}")
        if definition.title or entry.clause not in self.titles:
            made = (definition.clause or definition.name).replace("-", " ").replace("_", " ").capitalize()
            self.titles[entry.clause] = definition.title or made
        if definition.text:
            so_far = self.clauses[entry.clause] if entry.clause in self.stated else ""
            self.clauses[entry.clause] = f"{so_far} {definition.text}".strip()
            self.stated.add(entry.clause)
        else:
            self.clauses.setdefault(entry.clause, default_text or f"See {entry.author}.")
        return entry


def _misplaced(hook: str, kind: object, subject: object) -> str:
    for other, kinds in GIVES.items():
        if kind in kinds:
            return f"{getattr(kind, '__name__', kind)} belongs in the hook {other}; move it there from {hook}"
    allowed = ", ".join(kind.__name__ for kind in GIVES[hook])
    return (
        f"{hook} gave {quote(subject)}; it must give a list of {allowed}, or a Replace, Wrap or Remove of one"
    )
