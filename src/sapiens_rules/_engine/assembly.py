"""Calling every hook of every plugin once, and checking that the definitions fit together."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from os import PathLike
from types import MappingProxyType
from typing import Any

from .._interface import definitions as d
from .._interface.hooks import GIVES, VERBS
from .._model.board import Terrain
from .._model.errors import PluginError, listed, quote, unknown
from .._model.events import Event, GameEnded
from .._model.plain import require_plain
from .offers import actions
from .options import resolve_options
from .plugins import load_plugins
from .registry import Entry, Registry
from .rules import Rules

_FUNCTIONS = ("effect", "run", "forbids", "reached", "check", "why_not", "amount")
_OPTIONAL_FUNCTIONS = ("explain", "bonuses", "when")
_VETOABLE = ("Place", "UseToken", "UseBonus", "Take", "Discard", "PluginAction")
_OFFERED_AT = (d.Phase.PLACE, d.Phase.BONUS, d.Phase.TOKEN, d.Phase.REFILL, d.Phase.DISCARD)


def _counts(value: object) -> bool:
    return isinstance(value, tuple | range) and all(type(n) is int and 1 <= n <= 99 for n in value)


_SETTINGS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "players": (
        lambda value: _counts(value) and len(value) > 0,
        "a tuple of player counts, such as (2, 3, 4)",
    ),
    "hand_size": (lambda value: _counts((value,)), "a whole number from 1 to 99"),
    "pool_size": (lambda value: _counts((value,)), "a whole number from 1 to 99"),
    "discard_with": (
        lambda value: value is None or _counts(value),
        "a tuple of player counts, or None for all",
    ),
    "components": (lambda value: isinstance(value, str | PathLike), "the path of a components file"),
}


def assemble(sources: Iterable[object], preset: str, given: object) -> Rules:
    plugins = load_plugins(sources)
    registry = Registry()
    for plugin in plugins:
        for needed in plugin.about.requires:
            if all(other.name != needed for other in plugins):
                raise PluginError(f'plugin "{plugin.name}" requires "{needed}"; load that too, before it')
        registry.add_rulebook(plugin)
    first, second, *rest = GIVES
    registry.collect(plugins, first)
    options = MappingProxyType(resolve_options(registry[d.Option], preset, given))
    registry.collect(plugins, second, options=options)
    for hook in rest:
        registry.collect(plugins, hook, options=options, scenes=tuple(registry[d.Scene]))
    for kind in {kind: None for kinds in GIVES.values() for kind in kinds}:
        for entry in registry[kind].values():
            _check_fields(entry)
            _check_kind(entry, registry)
    for name in _SETTINGS.keys() - registry[d.Setting].keys():
        culprit = next(c.plugin for c in reversed(registry.changes) if (c.kind, c.name) == ("Setting", name))
        raise PluginError(
            f'plugin "{culprit}" removes the Setting "{name}", which the core needs; use Replace'
        )
    return Rules(plugins, preset, options, registry)


def _check_fields(entry: Entry[Any]) -> None:
    """Check the fields that several kinds share."""
    definition = entry.definition
    for name in (*_FUNCTIONS, *_OPTIONAL_FUNCTIONS):
        value = getattr(definition, name, len)
        if not callable(value) and (value is not None or name in _FUNCTIONS):
            entry.fail(f"{name} must be a function, not {quote(value)}")
    for name in ("takes", "halves", "matches", "phases", "lies_on", "partner_lies_on"):
        if not isinstance(value := getattr(definition, name, ()), tuple):
            entry.fail(f"{name} must be a tuple, not {quote(value)}; a tuple of one needs a comma")
    colour = getattr(definition, "colour", "")
    if colour and (len(colour) != 7 or colour.lower().rstrip("0123456789abcdef") != "#"):
        entry.fail(f'its colour must be written like "#aa33cc", not {quote(colour)}')
    symbol = getattr(definition, "symbol", "")
    if len(symbol) > 2 or not symbol.isprintable():
        entry.fail(f"its symbol must be one or two printable characters, not {quote(symbol)}")


def _check_names(entry: Entry[Any], what: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            entry.fail(unknown(what, name, known))


def _check_choices(entry: Entry[Any]) -> None:
    choices, takes = entry.definition.choices, entry.definition.takes
    if choices is not None and not callable(choices):
        entry.fail(f"choices must be a function that lists them, not {quote(choices)}")
    if (choices is None) != (not takes):
        entry.fail("choices and takes go together: takes gives the kind of each word of a choice")
    for slot in takes:
        if not isinstance(slot, d.Word | range | tuple):
            entry.fail(f"each entry of takes is a Word, a range, or a tuple of words, not {quote(slot)}")


def _check_kind(entry: Entry[Any], registry: Registry) -> None:
    definition = entry.definition
    halves = [*registry[d.Scene], *registry[d.Half]]
    if isinstance(definition, d.Bonus | d.Decision | d.ExtraAction):
        _check_choices(entry)
    match definition:
        case d.Bonus() | d.Token():
            _check_names(entry, "scene", [definition.name], registry[d.Scene])
        case d.Half():
            _check_names(entry, "half", definition.matches, halves)
            _check_names(entry, "terrain", (*definition.lies_on, *definition.partner_lies_on), Terrain)
            _check_names(entry, "at_cave value", [definition.at_cave], ("claim", "lower", "nothing"))
            cited = filter(None, (definition.cave_clause, definition.opening_clause))
            _check_names(entry, "clause", cited, registry.clauses)
        case d.Restriction():
            _check_names(entry, "half", definition.halves, halves)
            used = [part.partition("}")[0] for part in definition.reason.split("{")[1:]]
            _check_names(entry, "placeholder", used, ("half", "cell"))
        case d.Earning():
            _check_names(entry, "kind of points", [definition.points], ("food", "shelter"))
        case d.Reaction(on=on) if not (isinstance(on, type) and Event in on.__bases__) or on is GameEnded:
            entry.fail(f"on must be a class from sapiens_rules.events other than GameEnded, not {quote(on)}")
        case d.Veto(on=on) if on not in [getattr(actions, name) for name in _VETOABLE]:
            entry.fail(f"on must be one of {listed(_VETOABLE)} from sapiens_rules.actions, not {quote(on)}")
        case d.Decision(name=name) | d.ExtraAction(name=name) if name in VERBS or (
            name in registry[d.Decision] and name in registry[d.ExtraAction]
        ):
            entry.fail("another action starts with that word; choose another name")
        case d.ExtraAction():
            _check_names(entry, "phase", definition.phases, _OFFERED_AT)
        case d.Memory():
            _check_names(entry, "lasts value", [definition.lasts], ("game", "turn"))
            require_plain(definition.default, f"{entry}: its default")
        case d.Score() | d.TieBreak() if not callable(definition.value):
            entry.fail("value must be a function of the game and a seat")
        case d.Setting():
            _check_names(entry, "setting", [definition.name], _SETTINGS)
            holds, wanted = _SETTINGS[definition.name]
            if not holds(definition.value):
                entry.fail(f"expected {wanted}, not {quote(definition.value)}")
