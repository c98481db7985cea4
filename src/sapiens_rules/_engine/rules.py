"""A ruleset as the engine runs it: tables of plain functions, with no plugin manager in the way."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from .._interface import definitions as d
from .._model.errors import printable, unknown
from .._model.tiles import Tile
from .guards import guarded, guarded_effect
from .offers import ActionTable, Allowance, Offer, actions
from .options import Value, resolve_options
from .plugins import Plugin
from .registry import Entry, Registry
from .tile_rules import TileRules

if TYPE_CHECKING:
    from .._model.box import Box
    from .game import Game


class Rules:
    def __init__(
        self, plugins: list[Plugin], preset: str, options: Mapping[str, Value], registry: Registry
    ) -> None:
        self.plugins = plugins
        self.preset = preset
        self.options = options
        self.registry = registry
        # A game under way depends neither on the components nor on the plugins' versions.
        self.key = tuple(plugin.name for plugin in plugins), tuple(options.items())
        self.token = os.urandom(16)  # these two are for pickling
        self.recipes: list[object] | None = None
        self.own_box: Box | None = None  # the user's components
        self.box: Box | None = None  # those or the default, once they are read
        self.box_tiles: tuple[Tile, ...] = ()
        self.has_dealt = False

        settings: dict[str, Any] = {name: e.definition.value for name, e in registry[d.Setting].items()}
        self.player_counts: tuple[int, ...] = tuple(settings["players"])
        self.hand_size: int = settings["hand_size"]
        self.pool_size: int = settings["pool_size"]
        discard_with = settings["discard_with"]
        self.discard_with: tuple[int, ...] = (
            self.player_counts if discard_with is None else tuple(discard_with)
        )
        self.components_path: str = settings["components"]
        self.setup = [(e, guarded(e, e.definition.run)) for e in ordered_steps(registry[d.SetupStep])]

        allowance = Allowance()
        self.tiles = TileRules(registry, allowance)
        self.scenes = scenes = self.tiles.scenes
        self.no_fits = (0,) * len(self.tiles.halves)
        self.counters = registry[d.Counter]
        self.pieces = registry[d.Piece]
        self.markers = {name: e.definition.limit for name, e in registry[d.MarkerKind].items()}
        self.memories: dict[str, d.Memory[Any]] = {
            name: e.definition for name, e in registry[d.Memory].items()
        }

        self.bonuses = {name: Offer(e, scenes, allowance) for name, e in registry[d.Bonus].items()}
        self.decisions = {name: Offer(e, scenes, allowance) for name, e in registry[d.Decision].items()}
        self.extras = {name: Offer(e, scenes, allowance) for name, e in registry[d.ExtraAction].items()}
        self.extras_at: dict[d.Phase, list[Offer]] = {}
        for offer in self.extras.values():
            for phase in dict.fromkeys(offer.entry.definition.phases):
                self.extras_at.setdefault(phase, []).append(offer)
        self.tokens = {name: guarded_effect(e, e.definition.effect) for name, e in registry[d.Token].items()}
        self.reactions: dict[type, list[Callable[..., Game]]] = {}
        for entry in registry[d.Reaction].values():
            self.reactions.setdefault(entry.definition.on, []).append(
                guarded_effect(entry, entry.definition.effect)
            )
        self.vetoes: dict[type, list[tuple[Callable[..., str | None], str]]] = {}
        for veto in registry[d.Veto].values():
            why_not = guarded(veto, veto.definition.why_not, str | None)
            self.vetoes.setdefault(veto.definition.on, []).append((why_not, veto.clause))
        self.earnings = [
            (e.definition.points, guarded(e, e.definition.amount, int), e.clause)
            for e in registry[d.Earning].values()
        ]
        self.amended = bool(self.extras or self.vetoes)

        self.scores = [guarded(e, e.definition.value, int) for e in registry[d.Score].values()]
        self.tie_breaks = [guarded(e, e.definition.value, int) for e in registry[d.TieBreak].values()]
        self.endings = [
            (guarded(e, e.definition.reached), e.definition.at_once, e.clause)
            for e in registry[d.Ending].values()
        ]

        self.token_actions = ActionTable[str, Any](
            lambda scene: actions.UseToken(scene), allowance
        ).__getitem__
        self.take_actions = ActionTable[Tile, Any](lambda tile: actions.Take(tile), allowance).__getitem__
        self.discard_actions = ActionTable[Tile, Any](
            lambda tile: actions.Discard(tile), allowance
        ).__getitem__

    def describe(self) -> str:
        """The plugins, the preset, and whatever departs from it, in one line."""
        usual = resolve_options(self.registry[d.Option], self.preset, {})
        parts = [" + ".join(self.key[0]), f"preset {self.preset}"]
        parts += [f"{name}={value}" for name, value in self.options.items() if value != usual[name]]
        return printable(", ".join(parts + ["own components"] * bool(self.own_box)))

    def in_scene_order(self, scenes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(scenes, key=self.scenes.index)) if len(scenes) > 1 else scenes


def ordered_steps(steps: Mapping[str, Entry[d.SetupStep]]) -> list[Entry[d.SetupStep]]:
    """Put each step by its anchor. Steps with the same anchor run in the order of loading."""
    for entry in steps.values():
        step = entry.definition
        if step.before and step.after:
            entry.fail("give before or after, not both")
        if (anchor := step.before or step.after) and anchor not in steps:
            entry.fail(unknown("setup step", anchor, steps))

    def with_neighbours(name: str) -> list[str]:
        before = [
            n for other, e in steps.items() if e.definition.before == name for n in with_neighbours(other)
        ]
        after = [
            n for other, e in steps.items() if e.definition.after == name for n in with_neighbours(other)
        ]
        return [*before, name, *after]

    free = [name for name, e in steps.items() if not (e.definition.before or e.definition.after)]
    order = [name for root in free for name in with_neighbours(root)]
    for name in steps:
        if name not in order:
            steps[name].fail("its before and after lead round in a circle; anchor it to another step")
    return [steps[name] for name in order]
