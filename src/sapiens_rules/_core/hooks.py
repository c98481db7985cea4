"""The hook specifications. pluggy calls them while a ruleset is assembled, and never during a game."""

from __future__ import annotations

import pluggy

from . import definitions as d
from .definitions import About, Definitions, Options

PROJECT = "sapiens_rules"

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
