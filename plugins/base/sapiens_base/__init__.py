"""The base game of Sapiens, as a plugin like any other. rules.md beside this file holds its clauses."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from sapiens_rules.events import Placed
from sapiens_rules.plugin import (
    About,
    Counter,
    Definitions,
    Ending,
    MarkerKind,
    Option,
    Options,
    Piece,
    Reaction,
    Restriction,
    Scene,
    Score,
    Setting,
    hookimpl,
)

from . import _bonuses, _invariants, _setup, _tokens
from ._things import BEAR, FIGHT_MARKER, PLAINS_OPEN, STEAK, steak_food

if TYPE_CHECKING:
    from sapiens_rules.plugin import Game

__all__ = ["BEAR", "STEAK", "steak_food"]

_HERE = os.path.dirname(__file__)


@hookimpl
def sapiens_plugin() -> About:
    return About("base", "1.0", rulebook=os.path.join(_HERE, "rules.md"))


@hookimpl
def sapiens_options() -> Definitions:
    def option(name: str, standard: bool | int | str, tabletop: bool | int | str, text: str) -> Option:
        choices = (str(standard), str(tabletop)) if isinstance(standard, str) else ()
        return Option(name, standard, choices, presets={"tabletop": tabletop}, text=text)

    return [
        option("remove_tiles", False, True, "Remove 12, 18 or 6 tiles unseen for 2, 3 or 4 players."),
        option(
            "pool_discard", "always", "two-players", "The games in which a turn ends with a discard (T4)."
        ),
        option("feast_bonuses", True, False, "A feast's tile earns scene bonuses (B3)."),
        option("cash_from", 2, 1, "The number of steaks needed to cash any (B4).").but(minimum=1),
        option("bear_must_touch", False, True, "A new bear must touch a living half (B6)."),
        option("fight_targets", "pool-or-opponent", "any-hand", "Where a fight marker may go (B8)."),
    ]


@hookimpl
def sapiens_scene_bonuses() -> Definitions:
    return [
        # C1
        Scene("picking", "#3f9142", "✿"),
        Scene("camp", "#f08a24", "⌂"),
        Scene("feast", "#ffffff", "♨"),
        Scene("hunt", "#7a4b28", "➶"),
        Scene("ritual", "#9b9b9b", "☾"),
        Scene("fire", "#f7d523", "✹"),
        Scene("water", "#8fd0f0", "≈"),
        Scene("fight", "#cc2f2a", "✖"),
        *_bonuses.BONUSES,
        *_tokens.TOKENS,
    ]


@hookimpl
def sapiens_state() -> Definitions:
    return [Counter(STEAK), Piece(BEAR, "#33241a"), MarkerKind(FIGHT_MARKER, limit=3), PLAINS_OPEN]  # C4, C5


@hookimpl
def sapiens_setup(options: Options) -> Definitions:
    return [
        Setting("players", (2, 3, 4)),
        Setting("hand_size", 4),
        Setting("pool_size", 5),
        Setting("discard_with", (2,) if options["pool_discard"] == "two-players" else None),
        Setting("components", os.path.join(_HERE, "stock.toml")),
        *_setup.steps(options),
    ]


@hookimpl
def sapiens_placement() -> Definitions:
    reason = "picking cannot lie on the plains on {cell}"
    return [Restriction("picking-off-plains", _tokens.closed_plains, reason, ("picking",), clause="P3")]


@hookimpl
def sapiens_reactions() -> Definitions:
    return [Reaction("fight-marker", Placed, _bonuses.settle_marker, clause="B9")]


def _lower_total(game: Game, seat: int) -> int:
    """E2."""
    player = game.players[seat]
    return min(player.food, player.shelter)


@hookimpl
def sapiens_scoring() -> Definitions:
    return [
        Score("lower-total", _lower_total, clause="E2"),
        Ending("out-of-tiles", lambda game: not game.stack and not game.pool, clause="E1"),
    ]


@hookimpl
def sapiens_invariants() -> Definitions:
    return _invariants.INVARIANTS
