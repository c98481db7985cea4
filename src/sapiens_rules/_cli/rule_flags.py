"""The flags that choose a ruleset."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from .._api.arguments import tables
from .._api.state import Ruleset
from .._core.definitions import Option
from .._core.options import STANDARD, Value, resolve_options
from .._core.plugins import load_plugins
from .._formats.rule_files import read_rule_file
from .._model.errors import SetupError, quote, unknown
from .._model.nodes import fold

_FLAGS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}


def add_rule_flags(parser: ArgumentParser, title: str = "rules", prefix: str = "", box: bool = True) -> None:
    group = parser.add_argument_group(title)
    group.add_argument(f"--{prefix}rules", metavar="FILE", help="a rules file, which the other flags add to")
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


def plugin_sources(words: Iterable[str]) -> list[object]:
    return [Path(word) if word.lower().endswith(".py") else word for word in words]


def load_rules(given: Namespace) -> Ruleset:
    plugins, preset, options, box = plugin_sources(given.plugin), given.preset, dict[str, Value](), None
    if given.rules is not None:
        file = read_rule_file(given.rules, [source for source in plugins if isinstance(source, Path)])
        usual = resolve_options(file.registry[Option], file.preset, {})
        options = {name: value for name, value in file.options.items() if value != usual[name]}
        sources = [plugin.source for plugin in file.plugins]
        others = [plugin.source for plugin in load_plugins(plugins) if plugin.name not in file.names]
        plugins, preset, box = [*sources, *others], preset or file.preset, file.own_box
    preset = preset or STANDARD
    options |= typed_options(Ruleset.load(*plugins, preset=preset), given.option) if given.option else {}
    rules = Ruleset.load(*plugins, preset=preset, options=options, components=given.components)
    return Ruleset(tables(rules).with_box(box)) if box and not given.components else rules


def add_comparison_flags(parser: ArgumentParser) -> None:
    add_rule_flags(parser, "what the variant changes")
    add_rule_flags(
        parser, "the baseline, which the variant builds on (by default the base game)", "baseline-"
    )


def load_both(given: Namespace) -> tuple[Ruleset, Ruleset]:
    """The baseline, and the variant that builds on it."""
    flags = "rules", "plugin", "option", "preset", "components"
    baseline = {flag: getattr(given, f"baseline_{flag}") for flag in flags}
    variant = {flag: getattr(given, flag) or baseline[flag] for flag in flags}
    variant |= {flag: baseline[flag] + getattr(given, flag) for flag in ("plugin", "option")}
    return load_rules(Namespace(**baseline)), load_rules(Namespace(**variant))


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
