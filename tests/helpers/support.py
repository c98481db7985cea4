"""What several test files share."""

import json
import os
import random
import re
import time
from functools import cache
from importlib.resources import files
from pathlib import Path

import polib
import pytest

from sapiens_rules import Record, Ruleset
from sapiens_rules.plugin import Phrase, hookimpl
from sapiens_rules.testing import position

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
HOUSE_RULES = sorted(file.stem for file in EXAMPLES.glob("*.py") if "hookimpl" in file.read_text("utf-8"))
SAMPLES = Path(__file__).with_name("samples")
PROMOS = ("double-tiles", "mountain-tiles")
EVERY_READING = {
    "bonus_per": "edge",
    "picking_on_caves": "token",
    "restart_matches": True,
    "token_rescues": True,
    "picking_token_food": True,
    "first_round_tokens": False,
    "bear_counts_abandoned": True,
    "mountain_anywhere": True,
    "mountain_drop_refilled": False,
}
FULL_WIDTH = {code: code + 0xFEE0 for code in b"abcdefghijklmnopqrstuvwxyz0123456789/="}

# Ways in which a file's text may come back from an editor.
SAVED_AS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "blank lines": lambda text: text.replace("\n", "\n \n").encode(),
    "capitals": lambda text: text.upper().encode(),
    "full width": lambda text: text.translate(FULL_WIDTH).encode(),
    "halves turned": lambda text: re.sub(r'"([a-z]+)/([a-z]+)"', r'"\2/\1"', text).encode(),
}


def examples(quick):
    """How many examples a property draws. `nox -s deep` sets DEEP."""
    return quick * (5 if os.environ.get("DEEP") else 1)


@cache
def load(*plugins, preset="standard", **options):
    return Ruleset.load(*plugins, preset=preset, options=options)


def plugin(name="house", **hooks):
    """A plugin object whose hooks, named without `sapiens_`, give these lists."""

    def giving(definitions):
        return hookimpl(lambda self: definitions)

    return type(name, (), {f"sapiens_{hook}": giving(given) for hook, given in hooks.items()})()


def random_record(rules, players=2, seed=0, moves=10_000):
    record, rng = Record.start(rules.new_game(players, seed)), random.Random(seed)
    while not record.state.is_over and len(record.actions) < moves:
        legal = record.state.legal_actions()
        record = record.then(legal[int(rng.random() * len(legal))])
    return record


def legal(state, start=""):
    return sorted(text for action in state.legal_actions() if (text := str(action)).startswith(start))


def texts(items):
    return [str(item) for item in items]


def points(state, seat=0):
    """Food and shelter."""
    return state.players[seat].food, state.players[seat].shelter


def told(state, action):
    return texts(state.step(action)[1])


def failure(kind, function, *arguments, **keywords):
    """The message of the error that a call must raise, with its notes."""
    with pytest.raises(kind) as caught:
        function(*arguments, **keywords)
    return "; ".join([str(caught.value), *getattr(caught.value, "__notes__", ())])


@cache
def translated():
    """The English by which the shipped catalogues are keyed."""
    catalogues = [*ROOT.glob("src/sapiens_rules/locale/ja.po"), *ROOT.glob("plugins/*/*/locale/ja.po")]
    return {entry.msgid for file in catalogues for entry in polib.pofile(str(file))}


def codes(phrase):
    """A phrase as its code and its values, which programs go by. A star marks one that no catalogue has."""
    if not isinstance(phrase, Phrase):
        return "/".join(map(codes, phrase)) if type(phrase) is tuple else str(phrase)
    values = ", ".join(f"{name}={codes(value)}" for name, value in phrase.values.items())
    return f"{phrase.code}{'' if phrase.template in translated() else '*'}({values})"


def earning(scene, rules=None, **keys):
    """p0 has just connected a half of this scene on d3, for 4 food. `hand` is what is left in the hand."""
    other, third = [name for name in ("camp", "hunt", "water") if name != scene][:2]
    keys["tiles"] = [f"{scene}/{third} d2 e2", *keys.get("tiles", [])]
    keys["hand"] = [f"{scene}/{other}", *keys.get("hand", [])]
    keys.setdefault("pool", ["ritual/fire"])
    return position(rules or load(), **keys).apply(f"place {scene}/{other} d3 d4")


def schema(name):
    return json.loads((files("sapiens_rules") / "schemas" / f"{name}.json").read_text("utf-8"))


def has_stopped(process):
    """A kill takes a moment. Where there is no /proc, this cannot tell."""
    for _ in range(200):
        try:
            if Path(f"/proc/{process}/stat").read_text().split()[2] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


def back(record, moves=1):
    """Without its last moves, whatever they were."""
    return record.until(len(record.actions) - moves)
