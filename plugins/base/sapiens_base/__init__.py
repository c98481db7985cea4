"""The base game of Sapiens, as the plugin that every ruleset loads first.

rules.md holds its clauses. To read the game as code, take the files in the same order: _setup, _turn,
_placing, _earnings, _bonuses and _ending. _invariants says it all again in another way, for the test kit.
"""

from __future__ import annotations

from importlib.resources import files

from sapiens_rules.plugin import (
    About,
    Counter,
    Definitions,
    MarkerKind,
    Option,
    Options,
    Piece,
    Scene,
    Setting,
    hookimpl,
)

from . import _bonuses, _earnings, _ending, _invariants, _placing, _setup, _turn
from ._rewrites import REWRITES, WITHOUT_HAND_SIZE, WITHOUT_OPEN_HANDS, WITHOUT_POOL_SIZE
from ._things import BEAR, FIGHT_MARKER, PLAINS_OPEN, STEAK, steak_food

__all__ = ["BEAR", "STEAK", "steak_food"]


@hookimpl
def sapiens_plugin() -> About:
    return About(
        "base",
        "1.0",
        rulebook=files(__name__) / "rules.md",
        catalogues=files(__name__) / "locale",
        description="The base game.",
    )


@hookimpl
def sapiens_options() -> Definitions:
    def option(name: str, standard: bool | int | str, tabletop: bool | int | str, text: str) -> Option:
        choices = (str(standard), str(tabletop)) if isinstance(standard, str) else ()
        return Option(name, standard, choices, None, {"tabletop": tabletop}, REWRITES[name], text=text)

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
    scenes = [
        Scene("picking", "#3f9142", "✿"),
        Scene("camp", "#f08a24", "⌂"),
        Scene("feast", "#ffffff", "♨"),
        Scene("hunt", "#7a4b28", "➶"),
        Scene("ritual", "#9b9b9b", "☾"),
        Scene("fire", "#f7d523", "✹"),
        Scene("water", "#8fd0f0", "≈"),
        Scene("fight", "#cc2f2a", "✖"),
    ]
    return [*(scene.but(clause="C1") for scene in scenes), *_bonuses.BONUSES, *_turn.TOKENS]


@hookimpl
def sapiens_state() -> Definitions:
    return [
        Counter(STEAK, worth=1),
        Piece(BEAR, "#33241a"),
        MarkerKind(FIGHT_MARKER, limit=3, stated_in=("C4", "B8")),
        PLAINS_OPEN,
    ]


@hookimpl
def sapiens_setup(options: Options) -> Definitions:
    return [
        Setting("players", (2, 3, 4)),
        Setting("hand_size", 4, clause="T3", stated_in=("S3",), remainder=WITHOUT_HAND_SIZE),
        Setting("pool_size", 5, clause="T1", stated_in=("S3",), remainder=WITHOUT_POOL_SIZE),
        Setting(
            "discard_with", (2,) if options["pool_discard"] == "two-players" else None, stated_in=("T4",)
        ),
        Setting("components", files(__name__) / "stock.toml", stated_in=("C2", "C3")),
        Setting("teams", ()),
        Setting("hidden_hands", False, stated_in=("S4",), remainder=WITHOUT_OPEN_HANDS),
        Setting("plays_on", True, clause="L1", stated_in=("L2", "L3")),
        *_setup.steps(options),
    ]


@hookimpl
def sapiens_turn() -> Definitions:
    return [_turn.ORDER, *_turn.STEPS, *_turn.ACTIONS, *_bonuses.ACTIONS]


@hookimpl
def sapiens_placement() -> Definitions:
    return [_placing.EDGES, *_placing.WAYS, *_placing.CLAUSES, *_earnings.REWARDS]


@hookimpl
def sapiens_reactions() -> Definitions:
    return [_bonuses.FIGHT_MARKER_RULE]


@hookimpl
def sapiens_scoring() -> Definitions:
    return _ending.ENDING


@hookimpl
def sapiens_invariants() -> Definitions:
    return _invariants.INVARIANTS
