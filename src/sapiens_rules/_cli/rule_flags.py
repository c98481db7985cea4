"""The flags that choose a ruleset."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from .._api.ruleset import Ruleset
from .._engine.options import STANDARD
from .._model.errors import SetupError, quote, unknown
from .._model.nodes import fold

_FLAGS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}


def add_rule_flags(parser: ArgumentParser, title: str = "rules", prefix: str = "", box: bool = True) -> None:
    group = parser.add_argument_group(title)
    group.add_argument(
        f"--{prefix}plugin",
        action="append",
        default=[],
        metavar="NAME",
        help="an installed plugin or a .py file; may be repeated",
    )
    group.add_argument(f"--{prefix}preset", metavar="NAME", help="standard (the default) or tabletop")
    group.add_argument(
        f"--{prefix}option", action="append", default=[], metavar="NAME=VALUE", help="may be repeated"
    )
    if box:
        group.add_argument(f"--{prefix}components", metavar="FILE", help="your own boards and tile mix")
    else:
        parser.set_defaults(components=None)


def plugin_sources(words: Iterable[str]) -> list[str | Path]:
    return [Path(word) if word.lower().endswith(".py") else word for word in words]


def load_rules(given: Namespace) -> Ruleset:
    plugins, preset = plugin_sources(given.plugin), given.preset or STANDARD
    options = typed_options(Ruleset.load(*plugins, preset=preset), given.option) if given.option else {}
    return Ruleset.load(*plugins, preset=preset, options=options, components=given.components)


def typed_options(rules: Ruleset, settings: Iterable[str]) -> dict[str, bool | int | str]:
    """Read each value as the type of its option. A misfit stays text, for the rules to refuse."""
    options: dict[str, bool | int | str] = {}
    for setting in settings:
        written, equals, text = setting.partition("=")
        if not equals:
            raise SetupError(f"write an option as NAME=VALUE, not {quote(setting)}")
        name, word = fold(written), fold(text)
        if name not in rules.options:
            raise SetupError(unknown("option", name, rules.options))
        kind = type(rules.options[name])
        is_number = kind is int and word.removeprefix("-").isdecimal() and len(word) < 17
        options[name] = int(word) if is_number else _FLAGS.get(word, text) if kind is bool else text
    return options
