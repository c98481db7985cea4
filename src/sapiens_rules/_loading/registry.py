"""The definitions of a ruleset, by kind and name, as the plugins add, replace and remove them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

from .._core import definitions as d
from .._core.blame import Author
from .._core.tables import Entry
from .._model.errors import FormatError, PluginError, quote, unknown
from .._model.text import decode
from .._model.tiles import is_name
from .hooks import GIVES, KINDS
from .plugins import Plugin

D = TypeVar("D", bound=d.Definition)

# The kinds that an event or a refusal can cite, so each needs a clause.
CITED = (
    *(d.Bonus, d.Token, d.Half, d.Restriction, d.Earning, d.Reaction),
    *(d.Decision, d.ExtraAction, d.Veto, d.Score, d.TieBreak, d.Ending, d.SetupStep),
    *(d.TurnStep, d.UsualAction, d.TurnOrder, d.Way, d.Requirement, d.Reward, d.Winners, d.Touching),
)
NAMED_TO_PLAYERS = (
    *(d.Scene, d.Counter, d.Piece, d.MarkerKind, d.Memory),
    *(d.Ground, d.Score, d.Decision, d.ExtraAction),
)
# The kinds that add up. Nothing refers to one by its name, so two plugins may use the same.
ADDING_UP = (
    *(d.Reaction, d.Veto, d.Restriction, d.Requirement, d.Reward, d.Earning, d.Touching, d.Tiles),
    *(d.Score, d.TieBreak, d.Ending, d.Invariant, d.SetupInvariant, d.SetAside),
)
_CITATION = ("name", "text", "clause", "title", "stated_in", "remainder", "explained_with")


class Change(NamedTuple):
    """One thing that a plugin did to the ruleset."""

    plugin: str
    verb: str
    kind: str
    name: str
    clause: str  # of the definition that it leaves, if any
    old: Entry[d.Definition] | None = None
    new: Entry[d.Definition] | None = None
    restates: bool = True  # whether the old definition's text no longer holds

    def does(self, verb: str, kind: type, name: str) -> bool:
        return (self.verb, self.kind, self.name) == (verb, kind.__name__, name)

    def erases(self, earlier: Change) -> bool:
        """Whether what an earlier change to the definition set is gone. A `Wrap` may build on any of it."""
        if self.new is None or earlier.new is None:
            return True
        if self.verb == "wraps":
            return False
        before = vars(earlier.old.definition) if earlier.verb == "wraps" and earlier.old else {}
        own = {
            name: value
            for name, value in vars(earlier.new.definition).items()
            if name not in _CITATION and (name not in before or before[name] != value)
        }
        return not own or any(value != getattr(self.new.definition, name) for name, value in own.items())

    def outline(self) -> tuple[object, ...]:
        """What it does, without the functions, and without a path, which differs between machines."""
        values = vars(self.new.definition).values() if self.new and self.name != "components" else ()
        return self.verb, self.kind, self.name, *(value for value in values if not callable(value))


def bare(name: str) -> str:
    """A definition's own name, from that or from `plugin.name`."""
    return name.rpartition(".")[2]


def rulebook_of(plugin: Plugin) -> str:
    if (source := plugin.about.rulebook) is None:
        return ""
    try:
        return decode((Path(source) if isinstance(source, str | os.PathLike) else source).read_bytes())
    except (OSError, FormatError, AttributeError) as error:
        raise PluginError(f'plugin "{plugin.name}": cannot read its rulebook: {error}') from None


def read_rulebook(text: str) -> dict[str, tuple[str, str]]:
    """The title and text of each clause of a Markdown page: a list item that starts with its id in bold."""
    clauses = {}
    plain = "\n".join(line.rstrip() for line in text.replace("\N{NO-BREAK SPACE}", " ").splitlines())
    for item in re.split(r"^- \*\*", plain, flags=re.M)[1:]:
        head, _, body = item.partition("\n\n")[0].partition("**")
        clause, _, title = head.partition(": ")
        clauses[clause] = title, " ".join(body.split())
    return clauses


class Registry:
    def __init__(self, rulebooks: Mapping[str, str]) -> None:
        """`rulebooks` has the text of each plugin's."""
        self.rulebooks = rulebooks
        self.given: list[tuple[str, str, object]] = []  # each item, after its plugin and its hook
        self._entries: dict[type, dict[str, Entry[d.Definition]]] = {kind: {} for kind in KINDS.values()}
        self._owners: dict[tuple[type, str], str] = {}  # by kind and key, the plugin that added it
        self.clauses: dict[str, str] = {}
        self.titles: dict[str, str] = {}
        self.stated: set[str] = set()  # the clauses whose text an author wrote
        self.labels: dict[str, str] = {}  # what players read in place of a name
        self.changes: list[Change] = []
        for plugin, text in rulebooks.items():
            self._add_clauses(plugin, read_rulebook(text))

    def __getitem__(self, kind: type[D]) -> dict[str, Entry[D]]:
        """The definitions of one kind, in the order of loading. A replacement keeps its place.

        The key is the name, or `plugin.name` for one that shares its name with an earlier one.
        """
        return cast("dict[str, Entry[D]]", self._entries[kind])

    def __iter__(self) -> Iterator[Entry[d.Definition]]:
        return (entry for entries in self._entries.values() for entry in entries.values())

    def _add_clauses(self, plugin: str, clauses: dict[str, tuple[str, str]]) -> None:
        for clause in clauses.keys() & self.clauses.keys():
            raise PluginError(f'plugin "{plugin}": clause {clause} exists already; choose another id')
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
        self.given.append((plugin, hook, item))
        entries = self._entries[kind]
        if isinstance(item, d.Definition):
            key = self._new_key(plugin, kind, item.name)
            verb, old, new = "adds", None, self._entry(plugin, item)
            self._owners[kind, key] = plugin
        else:
            key = self._key_of(plugin, kind, subject.name)
            old = entries[key]
            if isinstance(item, d.Wrap):
                verb, new = "wraps", self._wrapped(plugin, old, item)
            elif isinstance(item, d.Replace):
                verb, new = "replaces", self._entry(plugin, item.definition.but(name=old.definition.name))
            else:
                verb, new = "removes", None
                del entries[key]
        if new:
            entries[key] = new
            if kind in NAMED_TO_PLAYERS and (new.definition.title or "." in key):
                self.labels[key] = new.definition.title or new.definition.name
        restates = not isinstance(item, d.Wrap) or item.restates or kind is d.Setting
        clause = new.clause if new else ""
        self.changes.append(Change(plugin, verb, kind.__name__, key, clause, old, new, restates))

    def _full_names(self, kind: type) -> dict[str, str]:
        """The key of each definition of a kind, by `plugin.name`."""
        entries = self._entries[kind].items()
        return {f"{self._owners[kind, key]}.{entry.definition.name}": key for key, entry in entries}

    def _new_key(self, plugin: str, kind: type, name: str) -> str:
        label = f"{kind.__name__} {quote(name)}"
        if not is_name(name):
            raise PluginError(
                f'plugin "{plugin}": {label} needs a name of lower-case letters, digits and hyphens'
            )
        entries, full_name = self._entries[kind], f"{plugin}.{name}"
        is_anothers = name in entries and self._owners[kind, name] != plugin
        key = full_name if full_name in entries or (is_anothers and kind in ADDING_UP) else name
        if key in entries and kind is not d.SetAside:  # to set something aside twice does no harm
            raise PluginError(
                f'plugin "{plugin}" defines {label}, and so does plugin "{entries[key].plugin}"; '
                f"return Replace({kind.__name__}(...)) to replace it, or choose another name"
            )
        return key

    def _key_of(self, plugin: str, kind: type, name: str) -> str:
        """The definition that a change means, by its name or by `plugin.name`."""
        keys = self._full_names(kind)
        meant = [full_name for full_name in keys if name in (full_name, bare(full_name))]
        if not meant:
            problem = unknown(kind.__name__, name, keys if "." in str(name) else self._entries[kind])
            raise PluginError(f'plugin "{plugin}" can only change what an earlier plugin defines: {problem}')
        if len(meant) > 1:
            raise PluginError(
                f'plugin "{plugin}" changes {kind.__name__} "{name}", and several plugins have one of that '
                f"name; write {' or '.join(map(quote, meant))}"
            )
        return keys[meant[0]]

    def _wrapped(self, plugin: str, old: Entry[D], wrap: d.Wrap[D]) -> Entry[D]:
        """A wrapped rule is no longer its old clause, so it gets one of the wrapper's unless it cites one."""
        author = Author(f'the Wrap of {old.author} by plugin "{plugin}"')
        new = author.guard(wrap.change)(old.definition.but(clause="", text="", title=""))
        if type(new) is not wrap.kind or new.name != old.definition.name:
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
