"""The double tiles promo (D). rules.md beside this file holds its clauses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from importlib.resources import files

from sapiens_rules.events import Placed
from sapiens_rules.plugin import (
    About,
    Changes,
    Definitions,
    Game,
    Half,
    Invariant,
    SetupInvariant,
    Tiles,
    Transition,
    hookimpl,
)

__all__: list[str] = []


@hookimpl
def sapiens_plugin() -> About:
    return About(
        "double-tiles",
        "1.0",
        rulebook=files(__name__) / "rules.md",
        catalogues=files(__name__) / "locale",
        description="A promo that adds tiles with the same scene on both halves.",
    )


@hookimpl
def sapiens_tile_types(scenes: tuple[str, ...]) -> Definitions:
    """D1, D3. D2 needs no code: a half connects only to other tiles (P6), and each earns for itself (V4)."""
    return [Tiles("doubles", {f"{scene}/{scene}": 1 for scene in scenes}, stated_in=("D1", "D2"))]


def _one_of_each(games: Sequence[Game], changes: Changes) -> Iterator[str]:
    game = games[0]
    tiles = (
        *game.pool,
        *game.stack,
        *game.removed,
        *(tile for player in game.players for tile in player.hand),
    )
    doubles = sorted(tile.first for tile in tiles if tile.first == tile.second)
    scenes = sorted(set(game.halves) - {half.name for half in changes.added(Half)})
    if changes.intact(Tiles, "doubles") and not {*scenes} <= {*doubles}:
        yield f"there are doubles of {doubles}, and the scenes are {scenes}"
    elif changes.intact(Tiles) and len(doubles) > len(set(doubles)):
        yield f"there are doubles of {doubles}"


def _not_connected_to_itself(move: Transition) -> Iterator[str]:
    event = move.events[0] if move.events else None
    if isinstance(event, Placed) and event.tile.first == event.tile.second:
        me = move.before.players[event.seat]
        for cell in event.connected:
            if not me.living & me.touching(cell):
                yield f"{cell} counts as connected, and touches no other tile: {event}"


@hookimpl
def sapiens_invariants() -> Definitions:
    yield SetupInvariant("a-double-of-each", _one_of_each, ("D1", "D3"), text="Each scene has one double.")
    yield Invariant(
        "doubles-need-others",
        _not_connected_to_itself,
        ("D2",),
        text="A double's halves do not connect each other.",
    )
