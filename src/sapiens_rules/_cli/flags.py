"""The flags that choose a ruleset."""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from .._api.arguments import assembly_of
from .._api.state import Ruleset
from .._formats.documents import given_document
from .._formats.rule_files import Stated, read_rule_file, with_stated_box
from .._loading.loader import assemble
from .._loading.plugins import load_plugins
from .._model.errors import SetupError, quote, unknown
from .._model.text import fold

_FLAGS = {"true": True, "false": False, "yes": True, "no": False, "on": True, "off": False}


class _Once(Action):
    def __call__(
        self, parser: ArgumentParser, given: Namespace, value: object, flag: str | None = None
    ) -> None:
        if getattr(given, self.dest) is not None:
            raise SetupError(f"{flag} is given twice; put the rules in one file")
        setattr(given, self.dest, value)


def add_rule_flags(parser: ArgumentParser, title: str = "rules", prefix: str = "", box: bool = True) -> None:
    group = parser.add_argument_group(title)
    group.add_argument(
        f"--{prefix}rules", action=_Once, metavar="FILE", help="a rules file, which the other flags add to"
    )
    group.add_argument(
        f"--{prefix}plugin",
        action="append",
        default=[],
        metavar="NAME",
        help="an installed plugin or a .py file; may be repeated",
    )
    group.add_argument(f"--{prefix}preset", metavar="NAME", help="standard (the default) or tabletop")
    group.add_argument(
        f"--{prefix}option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set an option; may be repeated",
    )
    if box:
        group.add_argument(f"--{prefix}components", metavar="FILE", help="your own boards and tile mix")
    else:
        parser.set_defaults(components=None)


def plugin_sources(words: Iterable[str]) -> list[object]:
    return [Path(word) if word.lower().endswith(".py") else word for word in words]


def load_rules(*sides: Namespace) -> Ruleset:
    """Each side's rules file and then its flags, in order. Later statements override earlier ones."""
    stated, sources = Stated(), dict[str, object]()
    for side in sides:
        flagged = {plugin.name: plugin.source for plugin in load_plugins(plugin_sources(side.plugin))[1:]}
        sources |= flagged
        if side.rules is not None:
            loose = [source for source in sources.values() if not isinstance(source, str)]
            stated = read_rule_file(side.rules, stated, [*flagged], loose)[1]
        added = (name for name in flagged if name not in stated.plugins)
        stated = stated._replace(plugins=(*stated.plugins, *added), preset=side.preset or stated.preset)
        if side.components:
            stated = stated._replace(components=given_document(side.components, "components"))
        if side.option:
            typed = typed_options(_loaded(stated, sources), side.option)
            stated = stated._replace(options={**stated.options, **typed})
    return Ruleset(with_stated_box(assembly_of(_loaded(stated, sources)), stated))


def _loaded(stated: Stated, sources: dict[str, object]) -> Ruleset:
    plugins = [sources.get(name, name) for name in stated.plugins]
    return Ruleset(assemble(plugins, stated.preset, stated.options))


def add_comparison_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--replacing",
        action="append",
        default=[],
        metavar="NAME",
        help="a plugin that only the baseline has, such as an earlier version of yours; may be repeated",
    )
    add_rule_flags(parser, "what the variant changes")
    add_rule_flags(
        parser, "the baseline, which the variant builds on (by default the base game)", "baseline-"
    )


def load_both(given: Namespace) -> tuple[Ruleset, Ruleset]:
    """The baseline, and the variant that builds on it."""
    flags = "rules", "plugin", "option", "preset", "components"
    baseline = Namespace(**{flag: getattr(given, f"baseline_{flag}") for flag in flags})
    with_replaced = Namespace(**vars(baseline) | {"plugin": [*baseline.plugin, *given.replacing]})
    return load_rules(with_replaced), load_rules(baseline, given)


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
