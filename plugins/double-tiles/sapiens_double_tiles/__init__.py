"""The double tiles promo (D). rules.md beside this file holds its clauses."""

from __future__ import annotations

import os

from sapiens_rules.plugin import About, Definitions, Tiles, hookimpl

__all__: list[str] = []


@hookimpl
def sapiens_plugin() -> About:
    return About("double-tiles", "1.0", rulebook=os.path.join(os.path.dirname(__file__), "rules.md"))


@hookimpl
def sapiens_tile_types(scenes: tuple[str, ...]) -> Definitions:
    """D1, D3. D2 needs no code: a half connects only to other tiles (P6), and each earns for itself (V4)."""
    return [Tiles("doubles", {f"{scene}/{scene}": 1 for scene in scenes})]
