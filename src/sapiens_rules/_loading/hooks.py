"""The hooks, which pluggy calls while a ruleset is assembled and never during a game."""

from __future__ import annotations

import inspect
from collections.abc import Iterable

import pluggy

from .._core import definitions as d
from .._core.blame import Author
from .._core.definitions import About, Definitions, Options
from .._model.errors import PluginError, unknown

PROJECT = "sapiens_rules"
_MARK = f"{PROJECT}_impl"  # the attribute that `hookimpl` sets

hookimpl = pluggy.HookimplMarker(PROJECT)
"""Marks a function as a hook. Its `specname=` lets a plugin have several for one hook."""
_hookspec = pluggy.HookspecMarker(PROJECT)


class Hooks:
    """A plugin implements any of these, and takes only the arguments that it wants."""

    @_hookspec
    def sapiens_plugin(self) -> About | None:
        """The plugin's name, version and requirements."""

    @_hookspec
    def sapiens_options(self) -> Definitions | None:
        """Typed options, with their defaults and their values in presets."""

    @_hookspec
    def sapiens_scene_bonuses(self, options: Options) -> Definitions | None:
        """Scenes, their bonuses, and tokens that differ from their bonus."""

    @_hookspec
    def sapiens_tile_types(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """Kinds of half, tiles for the box, and new terrain."""

    @_hookspec
    def sapiens_state(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """Counters, pieces, markers and memories: what the plugin keeps in a state."""

    @_hookspec
    def sapiens_setup(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """Steps of setup, and settings such as the size of a hand."""

    @_hookspec
    def sapiens_turn(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """The steps of a turn, when each usual action is offered, and the order of seats."""

    @_hookspec
    def sapiens_placement(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """Where a tile may go, and what it earns there."""

    @_hookspec
    def sapiens_reactions(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """Effects that follow events."""

    @_hookspec
    def sapiens_actions(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """New actions, and vetoes on the usual ones."""

    @_hookspec
    def sapiens_scoring(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """The score, the end of the game, and who wins."""

    @_hookspec
    def sapiens_invariants(self, options: Options, scenes: tuple[str, ...]) -> Definitions | None:
        """Facts for the test kit to check, and those that the plugin means to break."""


# The hooks that give definitions, in the order in which they are called, and the kinds that each may give.
GIVES: dict[str, tuple[type[d.Definition], ...]] = {
    "sapiens_options": (d.Option,),
    "sapiens_scene_bonuses": (d.Scene, d.Bonus, d.Token, d.Decision),
    "sapiens_tile_types": (d.Half, d.Tiles, d.Ground),
    "sapiens_state": (d.Counter, d.Piece, d.MarkerKind, d.Memory),
    "sapiens_setup": (d.SetupStep, d.Setting),
    "sapiens_turn": (d.TurnStep, d.UsualAction, d.TurnOrder),
    "sapiens_placement": (d.Touching, d.Way, d.Restriction, d.Requirement, d.Reward, d.Earning, d.Veto),
    "sapiens_reactions": (d.Reaction, d.Decision),
    "sapiens_actions": (d.ExtraAction, d.Decision, d.Veto, d.UsualAction),
    "sapiens_scoring": (d.Score, d.TieBreak, d.Ending, d.Winners),
    "sapiens_invariants": (d.Invariant, d.SetupInvariant, d.SetAside),
}
HOOK_NAMES = ("sapiens_plugin", *GIVES)
KINDS = {kind.__name__: kind for kinds in GIVES.values() for kind in kinds}


def manager_for(name: str, thing: object) -> pluggy.PluginManager:
    """A manager that has only this plugin, since what each hook gives is applied a plugin at a time."""
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    for attribute in dir(thing):
        options = manager.parse_hookimpl_opts(thing, attribute)
        fault = _passed_over(thing, attribute) if options is None else _misuse(thing, attribute, options)
        if fault:
            raise PluginError(f'plugin "{name}": {fault}')
    try:
        manager.register(thing, name)
    except pluggy.PluginValidationError as error:
        detail = " ".join(str(error).splitlines()[1:])
        raise PluginError(
            f'plugin "{name}": {detail}; take only the arguments that the hook offers'
        ) from None
    if not manager.get_hookcallers(thing):
        problem = "it has no hook; mark a function such as sapiens_scene_bonuses with @hookimpl"
        raise PluginError(f'plugin "{name}": {problem}')
    return manager


def _passed_over(thing: object, attribute: str) -> str | None:
    """What is wrong with an attribute that pluggy would ignore in silence, if it was meant as a hook."""
    value = inspect.getattr_static(thing, attribute, None)  # which runs no property
    inner = [inspect.getattr_static(value, "func", None), value.fget if isinstance(value, property) else None]
    if any(inspect.getattr_static(holder, _MARK, None) for holder in (value, *inner)):
        return (
            f"{attribute} is a {type(value).__name__}, and pluggy takes only a function as a hook; "
            "call it from one"
        )
    if attribute.startswith("sapiens_") and callable(getattr(thing, attribute)):
        return f"{attribute} is not marked as a hook; put @hookimpl above it, or rename it"
    return None


def _misuse(thing: object, attribute: str, options: pluggy.HookimplOpts) -> str | None:
    hook = options.get("specname") or attribute
    if hook not in HOOK_NAMES and not options.get("optionalhook"):
        return unknown("hook", hook, HOOK_NAMES)
    if any(options.get(flag) for flag in ("wrapper", "hookwrapper", "tryfirst", "trylast")):
        return (
            f"{attribute} asks pluggy to reorder or wrap hooks; plugins apply in the order of loading, "
            "so use a plain @hookimpl and return Wrap or Replace"
        )
    for parameter in inspect.signature(getattr(thing, attribute)).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and parameter.name in ("options", "scenes"):
            return f"pluggy passes no keyword-only argument, so take out the * in {attribute}"
    return None


def call_hook(name: str, manager: pluggy.PluginManager, hook: str, **arguments: object) -> list[object]:
    """What a plugin gives from one hook. Several functions for it go in the order of their names."""
    author = Author(f'the hook {hook} of plugin "{name}"')

    def items() -> list[object]:
        found: list[object] = []
        for result in reversed(getattr(manager.hook, hook)(**arguments)):  # pluggy calls the last first
            if inspect.isgenerator(result) and inspect.getgeneratorstate(result) != inspect.GEN_CREATED:
                author.fail("it gave a generator that an earlier load has used up; return a list")
            found += result if isinstance(result, Iterable) else [result]
        return found

    return author.guard(items)()
