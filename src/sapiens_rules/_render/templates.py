"""A translator's template: the English that a plugin shows to players, as a gettext file."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator

from .._core import definitions as d
from .._loading.assembly import Assembly
from .._loading.plugins import Plugin, SourceFile, source_texts
from .._loading.registry import NAMED_TO_PLAYERS, Change, read_rulebook, rulebook_of
from .rule_text import without_marks

_HEAD = """\
Sentences of the plugin {name}. Copy this to a file such as ja.po, and fill in each msgstr.
A name in braces stands for a value, and stays as it is."""


def template(rules: Assembly, plugin: Plugin) -> str:
    import polib

    file = polib.POFile(wrapwidth=0)
    file.header = _HEAD.format(name=plugin.name)
    file.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    file.extend(polib.POEntry(msgid=text) for text in english_of(rules, plugin))
    return str(file)


def english_of(rules: Assembly, plugin: Plugin) -> list[str]:
    registry = rules.registry
    changes = [change for change in registry.changes if change.plugin == plugin.name]
    found = [plugin.about.description]
    found += (text for source in _sources(plugin) for text in sentences_in(source))
    found += (text for change in changes for text in _texts(change))
    own = [c.clause for c in changes if c.clause.startswith(f"{plugin.name}.")]
    for clause in (*read_rulebook(rulebook_of(plugin)), *own):
        found += registry.titles[clause], without_marks(registry.clauses[clause])
    return [text for text in dict.fromkeys(getattr(text, "template", text) for text in found) if text]


def _sources(plugin: Plugin) -> list[bytes]:
    if isinstance(plugin.source, SourceFile):
        return [plugin.source.text]
    return source_texts(plugin.module or sys.modules[type(plugin.thing).__module__])


def sentences_in(source: bytes, returned: bool = True) -> Iterator[str]:
    """The template of each `Phrase`, as a literal or a name for one, each sentence that is announced, and
    each that is `returned`."""
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt | ast.expr)]
    literals: dict[str, str] = {}
    for node in sorted(nodes, key=lambda node: node.lineno):
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))):
                literals[name] = text
            case ast.Call(ast.Name("Phrase") | ast.Attribute(attr="Phrase"), [_, given, *_]):
                yield from _literal(given, literals)
            case ast.Call(ast.Attribute(attr="announce"), [given, *_]):
                yield from _literal(given, literals)
            case ast.Return(given) | ast.Lambda(_, given) if given and returned:
                yield from (text for text in _literal(given, literals) if " " in text)


def _literal(node: ast.expr, literals: dict[str, str]) -> Iterator[str]:
    match node:
        case ast.Constant(str(text)):
            yield text
        case ast.Name(name) if name in literals:
            yield literals[name]
        case ast.IfExp(_, this, that):
            yield from (*_literal(this, literals), *_literal(that, literals))


def _texts(change: Change) -> Iterator[str]:
    """A definition's own words, without those that it keeps from the one that it wraps."""
    if change.new is None:
        return
    definition, old = change.new.definition, vars(change.old.definition) if change.old else {}
    fields = {name: value for name, value in vars(definition).items() if value != old.get(name)}
    if isinstance(definition, (*NAMED_TO_PLAYERS, d.Half)) and getattr(definition, "shown", True):
        yield fields.get("title") or fields.get("name", "")
    yield from (text for text in (fields.get("prompt"), fields.get("reason")) if isinstance(text, str))
    yield from (word for slot in fields.get("takes", ()) if type(slot) is tuple for word in slot)
    yield from (fields.get("remainder") or {}).values()
    if isinstance(definition, d.Setting):
        yield definition.text
    if isinstance(definition, d.Option):
        yield from (definition.name, definition.text, *(definition.rewrites or {}).values())
        yield from (choice for choice in definition.choices if isinstance(choice, str))
