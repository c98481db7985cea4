"""The mountain tribe tiles promo (M). rules.md beside this file holds its clauses."""

from __future__ import annotations

import os
from collections.abc import Iterator

from sapiens_rules.events import Gained, Placed, Taken, TokenWon
from sapiens_rules.plugin import (
    OUT,
    About,
    Decision,
    Definitions,
    Draft,
    Game,
    Half,
    Invariant,
    Reaction,
    SetupStep,
    Terrain,
    Tile,
    Tiles,
    Transition,
    Word,
    hookimpl,
)

__all__ = ["MOUNTAIN"]

MOUNTAIN = "mountain"


@hookimpl
def sapiens_plugin() -> About:
    return About("mountain-tiles", "1.0", rulebook=os.path.join(os.path.dirname(__file__), "rules.md"))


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
    yield SetupStep("mountains-aside", _set_aside, before="shuffle")
    yield SetupStep("mountains-in", _shuffle_in, before="pool")


def _ask_for_drop(game: Game, taken: Taken) -> Game:
    """M3."""
    return game.ask("drop", taken.tile) if MOUNTAIN in taken.tile.halves else game


def _droppable(game: Game, taken: Tile) -> list[Tile]:
    """M3: any tile but the one just taken. An alike copy will do."""
    hand = game.me.hand
    return [tile for tile in hand if tile != taken or hand.count(taken) > 1]


def _drop(game: Game, taken: Tile, dropped: Tile) -> Game:
    return game.move(dropped, game.seat, OUT)


def _why_not_drop(game: Game, taken: Tile, dropped: Tile) -> str:
    if dropped in game.me.hand:
        return f"p{game.seat} has just taken {dropped}, and must drop another tile"
    return f"p{game.seat} holds no {dropped}"


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction("mountain-taken", Taken, _ask_for_drop, clause="M3")
    yield Decision("drop", _drop, _droppable, (Word.TILE,), _why_not_drop, clause="M3")


def _keeps_to_the_rim(move: Transition) -> Iterator[str]:
    for event in move.events:
        if isinstance(event, Placed) and event.tile.second == MOUNTAIN:
            board = move.before.players[event.seat].board
            if event.second not in board.rock | board.caves or event.connected != (event.first,):
                yield f"the mountain half is off the rim, or the scene half is not the connected one: {event}"
            if any(isinstance(e, Gained | TokenWon) and e.cause in ("V3", "M5") for e in move.events):
                yield f"a mountain tile earned from a cave: {event}"


@hookimpl
def sapiens_invariants() -> Definitions:
    text = "A mountain half lies on rock or a cave, is never connected, and earns nothing there (M4 to M6)."
    yield Invariant("mountains-on-the-rim", _keeps_to_the_rim, text=text)
