"""Every English text that a package shows to players, which its catalogues must translate."""

import ast
from importlib.resources import files
from pathlib import Path

from sapiens_rules import Ruleset, Terrain, plugin
from sapiens_rules._api.arguments import tables
from sapiens_rules._render.in_force import plain_text

PACKAGES = {
    "sapiens_rules": None,
    "sapiens_base": "base",
    "sapiens_double_tiles": "double-tiles",
    "sapiens_mountain_tiles": "mountain-tiles",
    "sapiens_readings": "readings",
}
# The core's own words, which are values in its phrases.
WORDS = (
    *map(str, Terrain),
    *("food", "shelter", "pool", "tile", "hidden", "board", "tokens", "stack", "order", "turn"),
    *("hand_size", "pool_size", "place", "token", "bonus", "take", "discard"),
)
NAMED = (
    plugin.Scene,
    plugin.Half,
    plugin.Counter,
    plugin.Piece,
    plugin.Memory,
    plugin.Score,
    plugin.Decision,
)


def templates(source):
    """A phrase's template is a literal, or the nearest earlier one that was named `text`."""
    nodes = sorted((n for n in ast.walk(ast.parse(source)) if hasattr(n, "lineno")), key=lambda n: n.lineno)
    text = None
    for node in nodes:
        match node:
            case ast.Assign([ast.Name("text")], ast.Constant(value)):
                text = value
            case ast.Call(ast.Name("Phrase"), [_, ast.Constant(value), *_]):
                yield value
            case ast.Call(ast.Name("Phrase"), [ast.Constant(), ast.Name("text"), *_]):
                yield text


def english(package):
    folder, owner = Path(str(files(package))), PACKAGES[package]
    found = [text for file in sorted(folder.rglob("*.py")) for text in templates(file.read_text("utf-8"))]
    if owner is None:
        return list(dict.fromkeys([*found, *WORDS]))
    rules = Ruleset.load(*filter(None, PACKAGES.values()), options={"mountain_drop_refilled": False})
    registry, rulebook = tables(rules).registry, (folder / "rules.md").read_text("utf-8")
    for entry in registry:
        if entry.plugin == owner and isinstance(entry.definition, NAMED):
            found.append(entry.definition.title or entry.definition.name)
        if entry.plugin == owner and isinstance(option := entry.definition, plugin.Option):
            found += [option.name, option.text, *(choice for choice in option.choices if choice not in WORDS)]
    for clause, text in rules.clauses.items():
        if f"- **{clause}:" in rulebook:
            found += [registry.titles[clause], plain_text(text)]
    return list(dict.fromkeys(found))
