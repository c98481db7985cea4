"""The mountain tribe tiles promo (M). rules.md beside this file holds its clauses."""

from __future__ import annotations

from importlib.resources import files

from sapiens_rules.events import Taken
from sapiens_rules.plugin import (
    OUT,
    About,
    Decision,
    Definitions,
    Draft,
    Game,
    Half,
    Phrase,
    Reaction,
    Seat,
    SetupStep,
    Terrain,
    Tile,
    Tiles,
    Word,
    hookimpl,
)

from ._invariants import INVARIANTS

__all__ = ["MOUNTAIN"]

MOUNTAIN = "mountain"


@hookimpl
def sapiens_plugin() -> About:
    return About(
        "mountain-tiles",
        "1.0",
        rulebook=files(__name__) / "rules.md",
        catalogues=files(__name__) / "locale",
        description="A promo that adds mountain tribe tiles, which go at the edge of the board.",
    )


@hookimpl
def sapiens_tile_types(scenes: tuple[str, ...]) -> Definitions:
    yield Half(
        MOUNTAIN,
        colour="#565d70",
        symbol="▲",
        lies_on=(Terrain.ROCK, Terrain.CAVE),
        partner_lies_on=(Terrain.PLAINS, Terrain.FOREST),
        clause="M4",
        at_cave="nothing",
        cave_clause="M5",
        neutral=True,
        opens=False,
        opening_clause="M6",
    )
    yield Tiles("mountains", {f"{scene}/{MOUNTAIN}": 1 for scene in scenes}, removable=False)  # M1, M2, M7


def _set_aside(draft: Draft) -> None:
    """M2: none is removed or dealt to a hand."""
    draft.aside[MOUNTAIN] = [tile for tile in draft.stack if MOUNTAIN in tile.halves]
    draft.stack = [tile for tile in draft.stack if MOUNTAIN not in tile.halves]


def _shuffle_in(draft: Draft) -> None:
    """M2: they join the stack before the pool is dealt."""
    if tiles := draft.aside.pop(MOUNTAIN):
        draft.stack += tiles
        draft.shuffle(draft.stack)


@hookimpl
def sapiens_setup() -> Definitions:
    yield SetupStep("mountains-aside", _set_aside, before="shuffle", clause="M2")
    yield SetupStep("mountains-in", _shuffle_in, before="pool", clause="M2")


def _ask_for_drop(game: Game, taken: Taken) -> Game:
    """M3: taking a mountain tile costs another."""
    return game.ask("drop", taken.tile) if MOUNTAIN in taken.tile.halves else game


def _droppable(game: Game, taken: Tile) -> list[Tile]:
    """M3: any tile but the one just taken. An alike copy will do."""
    hand = game.me.hand
    return [tile for tile in dict.fromkeys(hand) if tile != taken or hand.count(taken) > 1]


def _drop(game: Game, taken: Tile, dropped: Tile) -> Game:
    return game.move(dropped, game.seat, OUT)


def _why_not_drop(game: Game, taken: Tile, dropped: Tile) -> str:
    if dropped in game.me.hand:
        return Phrase(
            "drop-another",
            "{seat} has just taken {tile}, and must drop another tile",
            seat=Seat(game.seat),
            tile=dropped,
        )
    return Phrase("hand-lacks", "{seat} holds no {tile}", seat=Seat(game.seat), tile=dropped)


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction("mountain-taken", Taken, _ask_for_drop, clause="M3")
    prompt = Phrase("must-drop", "{seat} must drop another tile, to pay for the mountain tile")
    yield Decision("drop", _drop, _droppable, (Word.TILE,), _why_not_drop, prompt, clause="M3")


@hookimpl
def sapiens_invariants() -> Definitions:
    return INVARIANTS
