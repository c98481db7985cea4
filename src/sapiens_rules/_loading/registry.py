"""The definitions of a ruleset, by kind and name, as the plugins add, replace and remove them."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

from .._interface import definitions as d
from .._interface.hooks import GIVES
from .._model.errors import PluginError, quote, unknown
from .._model.tiles import is_name
from .._play.blame import Author
from .plugins import BASE, Plugin

D = TypeVar("D", bound=d.Definition)

# The kinds that an event or a refusal can cite, so each needs a clause.
_CITED = (
    *(d.Bonus, d.Token, d.Half, d.Restriction, d.Earning, d.Reaction),
    *(d.Decision, d.ExtraAction, d.Veto, d.Score, d.TieBreak, d.Ending),
    *(d.TurnStep, d.UsualAction, d.TurnOrder, d.Way, d.Requirement, d.Reward, d.Winners),
)

_NAMED_TO_PLAYERS = (
    d.Scene,
    d.Counter,
    d.Piece,
    d.MarkerKind,
    d.Memory,
    d.Ground,
    d.Score,
    d.Decision,
    d.ExtraAction,
)

Sift = Callable[[str, list[Any]], list[Any]]
"""Given a plugin's name and what one of its hooks gave, the items to apply."""


class Entry(NamedTuple, Generic[D]):
    """A definition with its author and its clause id."""

    definition: D
    plugin: str
    clause: str

    def __str__(self) -> str:
        return f'{type(self.definition).__name__} {quote(self.definition.name)} of plugin "{self.plugin}"'

    @property
    def author(self) -> Author:
        author = Author(self)
        author.is_base = self.plugin == BASE
        return author

    def fail(self, problem: str) -> NoReturn:
        raise PluginError(f"{self}: {problem}")


class Change(NamedTuple):
    """One thing that a plugin did to the ruleset."""

    plugin: str
    verb: str
    kind: str
    name: str
    clause: str  # of the definition that it leaves, if any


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
        self._entries: dict[type, dict[str, Entry[Any]]] = {k: {} for kinds in GIVES.values() for k in kinds}
        self.clauses: dict[str, str] = {}
        self.titles: dict[str, str] = {}
        self.stated: set[str] = set()  # the clauses whose text an author wrote
        self.labels: dict[str, str] = {}  # what players read in place of a name
        self.changes: list[Change] = []

    def __getitem__(self, kind: type[D]) -> dict[str, Entry[D]]:
        """The definitions of one kind, in the order of loading. A replacement keeps its place."""
        return self._entries[kind]

    def __iter__(self) -> Iterator[Entry[Any]]:
        return (entry for entries in self._entries.values() for entry in entries.values())

    def for_play(self) -> Registry:
        """A copy without the invariants or the path of the components, neither of which need travel."""
        light = copy.copy(self)
        settings = self[d.Setting]
        no_path = settings["components"]._replace(definition=d.Setting("components", ""))
        light._entries = self._entries | {  # noqa: SLF001 (it is a Registry too)
            d.Invariant: {},
            d.SetupInvariant: {},
            d.Setting: settings | {"components": no_path},
        }
        return light

    def add_rulebook(self, plugin: Plugin) -> None:
        if plugin.about.rulebook is None:
            return
        try:
            source = plugin.about.rulebook
            file = Path(source) if isinstance(source, str | os.PathLike) else source
            clauses = read_rulebook(file.read_text(encoding="utf-8-sig"))
        except (OSError, UnicodeDecodeError, AttributeError) as error:
            raise PluginError(f'plugin "{plugin.name}": cannot read its rulebook: {error}') from None
        for clause in clauses.keys() & self.clauses.keys():
            raise PluginError(f'plugin "{plugin.name}": clause {clause} exists already; choose another id')
        for clause, (title, text) in clauses.items():
            self.clauses[clause], self.titles[clause] = text, title or clause
        self.stated.update(clauses)

    def prompt(self, kind: str, name: str) -> tuple[str, str]:
        """The prompt and the clause of a definition, by the name of its kind."""
        entry = next(entries for k, entries in self._entries.items() if k.__name__ == kind).get(name)
        return (
            (entry.definition.prompt, entry.clause) if entry else ("", self.first_clause(d.UsualAction, name))
        )

    def first_clause(self, kind: type[d.Definition], name: str | None = None) -> str:
        """The clause of the first definition of a kind, or of a name, whatever became of it."""
        return next(
            (c.clause for c in self.changes if c.kind == kind.__name__ and name in (None, c.name)), ""
        )

    def collect(self, plugins: list[Plugin], hook: str, sift: Sift, **arguments: object) -> None:
        for plugin in plugins:
            for item in sift(plugin.name, plugin.call(hook, **arguments)):
                self._apply(plugin.name, hook, item)

    def _apply(self, plugin: str, hook: str, item: object) -> None:
        subject: Any = item.definition if isinstance(item, d.Replace) else item
        kind = item.kind if isinstance(item, d.Wrap | d.Remove) else type(subject)
        if kind not in GIVES[hook]:
            raise PluginError(f'plugin "{plugin}": {_misplaced(hook, kind, subject)}')
        name, entries = subject.name, self._entries[kind]
        label = f"{kind.__name__} {quote(name)}"
        if not is_name(name):
            raise PluginError(
                f'plugin "{plugin}": {label} needs a name of lower-case letters, digits and hyphens'
            )
        if isinstance(item, d.Definition) and name in entries and _may_share(entries[name], plugin):
            name = f"{plugin}.{name}"
        name = next((key for key in reversed(entries) if key.rpartition(".")[2] == name), name)
        if isinstance(item, d.Definition) and kind is d.Restriction:
            name = next((key for key in entries if key.endswith(f".{subject.name}")), name)
        if isinstance(item, d.Definition):
            if name in entries and kind is not d.SetAside:
                raise PluginError(
                    f'plugin "{plugin}" defines {label}, and so does plugin "{entries[name].plugin}"; '
                    f"return Replace({kind.__name__}(...)) to replace it, or choose another name"
                )
            verb, entries[name] = "adds", self._entry(plugin, item)
        elif name not in entries:
            problem = unknown(kind.__name__, name, entries)
            raise PluginError(f'plugin "{plugin}" can only change what an earlier plugin defines: {problem}')
        elif isinstance(item, d.Wrap):
            verb, entries[name] = "wraps", self._wrapped(plugin, entries[name], item)
        elif isinstance(item, d.Replace):
            verb, entries[name] = "replaces", self._entry(plugin, subject)
        else:
            verb = "removes"
            del entries[name]
        clause = entries[name].clause if name in entries else ""
        if name in entries and entries[name].definition.title and kind in _NAMED_TO_PLAYERS:
            self.labels[name] = entries[name].definition.title
        self.changes.append(Change(plugin, verb, kind.__name__, name, clause))

    def _wrapped(self, plugin: str, old: Entry[D], wrap: d.Wrap[D]) -> Entry[D]:
        """A wrapped rule is no longer its old clause, so it gets one of the wrapper's unless it cites one."""
        try:
            new = wrap.change(old.definition.but(clause="", text="", title=""))
        except Exception as error:
            error.add_note(f'raised by plugin "{plugin}" while it wrapped {old}')
            raise
        if type(new) is not wrap.kind or new.name != wrap.name:
            raise PluginError(f'plugin "{plugin}" wraps {old}, and must return one like it: use old.but(...)')
        return self._entry(plugin, new, f'As {old.clause}, changed by plugin "{plugin}".')

    def _entry(self, plugin: str, definition: D, default_text: str = "") -> Entry[D]:
        if definition.clause and not definition.text:
            entry = Entry(definition, plugin, definition.clause)
            if definition.clause not in self.clauses:
                entry.fail(f"there is no clause {quote(definition.clause)}; to make one, give its text= too")
            return entry
        if not isinstance(definition, _CITED):
            return Entry(definition, plugin, "")
        entry = Entry(definition, plugin, f"{plugin}.{definition.clause or definition.name}")
        if definition.title or entry.clause not in self.titles:
            made = (definition.clause or definition.name).replace("-", " ").replace("_", " ").capitalize()
            self.titles[entry.clause] = definition.title or made
        if definition.text:
            self.stated.add(entry.clause)
            self.clauses[entry.clause] = f"{self.clauses.get(entry.clause, '')} {definition.text}".strip()
        else:
            self.clauses.setdefault(entry.clause, default_text or f"See {entry}.")
        return entry


def _may_share(earlier: Entry[Any], plugin: str) -> bool:
    """Whether a plugin may add a definition under the name of an earlier one, so that both apply."""
    if isinstance(earlier.definition, d.Invariant | d.SetupInvariant):
        return earlier.plugin != plugin
    return isinstance(earlier.definition, d.Restriction) and earlier.plugin == BASE != plugin


def _misplaced(hook: str, kind: object, subject: object) -> str:
    for other, kinds in GIVES.items():
        if kind in kinds:
            return f"{getattr(kind, '__name__', kind)} belongs in the hook {other}; move it there from {hook}"
    allowed = ", ".join(kind.__name__ for kind in GIVES[hook])
    return (
        f"{hook} gave {quote(subject)}; it must give a list of {allowed}, or a Replace, Wrap or Remove of one"
    )
