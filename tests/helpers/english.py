"""Every English text that a package shows to players, which its catalogues must translate."""

from importlib.resources import files
from pathlib import Path

from sapiens_rules import Ruleset, Terrain
from sapiens_rules._api.arguments import assembly_of
from sapiens_rules._render.templates import english_of, sentences_in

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


def english(package):
    if (owner := PACKAGES[package]) is None:
        sources = sorted(Path(str(files(package))).rglob("*.py"))
        found = [text for file in sources for text in sentences_in(file.read_bytes(), returned=False)]
        return list(dict.fromkeys([*found, *WORDS]))
    rules = assembly_of(
        Ruleset.load(*filter(None, PACKAGES.values()), options={"mountain_drop_refilled": False})
    )
    found = english_of(rules, rules.plugins[rules.names.index(owner)])
    return [
        text for text in found if text not in (*WORDS, "plain")
    ]  # a plain marker is drawn without its kind
