"""Random boards and positions, weighted towards the corners of the rules that ordinary games rarely reach."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Any

from .._core import definitions as d
from .._core.plugins import BASE
from .._core.rules import Rules
from .._formats.boards import read_board
from .._model.actions import Action, Place, Skip, parts
from .._model.board import TILE_GROUND, Board
from .._model.cells import Cell
from .._model.nodes import Node
from .._model.tiles import Marker, Tile


def random_board(rng: Random, width: int, height: int, letters: str = "") -> str:
    """`letters` are those of the terrains that plugins add."""
    rows: list[list[str]] = []
    caves = rng.choice((0.05, 0.15, 0.3))
    for y in range(height):
        row: list[str] = []
        for x in range(width):
            beside = row[-1:] + (rows[-1][x : x + 1] if y else [])
            if rng.random() < caves and not any(word.startswith("C") for word in beside):
                row.append(f"C{rng.randint(4, 9)}/{rng.randint(0, 3)}")
            else:
                word = rng.choices(f"PF#W{letters}", (9, 9, 2, 0.5, *[3] * len(letters)))[0]
                row.append(word if word in "#W" else f"{word}{rng.randint(0, 4)}")
        rows.append(row)
    return "\n".join(map(" ".join, rows))


def random_position(
    rules: Rules, rng: Random, players: int, largest: int, only_base: bool = False
) -> dict[str, Any]:
    """`only_base` leaves out a house rule's counters, pieces and markers, whose limits only it knows."""
    counters, pieces, markers = (
        [name for name, entry in rules.registry[kind].items() if entry.plugin == BASE or not only_base]
        for kind in (d.Counter, d.Piece, d.MarkerKind)
    )
    # Few scenes make for many matches, and so for long tribes and chains of bonuses.
    scenes = set(rng.sample(rules.scenes, min(len(rules.scenes), rng.choice((2, 3, 3, 4, 99)))))
    kinds = [Tile(a, b) for a, b in combinations(rules.scenes, 2) if {a, b} <= scenes]
    kinds += [tile for tile in rules.added_tiles if set(tile.halves) & set(rules.scenes) <= scenes]
    out: Counter[Marker] = Counter()
    marking = rng.choice((0, 0.1, 0.4, 0.9))

    def open_tiles(size: int) -> list[str]:
        tiles = []
        for tile in rng.choices(kinds, k=rng.choice((size, size, rng.randint(0, size)))):
            if markers and rng.random() < marking:
                marker = Marker(rng.randrange(players), rng.choice(markers))
                if out[marker] < rules.markers[marker.kind]:
                    out[marker] += 1
                    tile = Tile(tile.first, tile.second, marker)
            tiles.append(str(tile))
        return tiles

    def player() -> dict[str, Any]:
        width, height = (rng.randint(min(largest, rng.choice((1, 4, 4))), largest) for _ in "xy")
        text = random_board(rng, width, height, "".join(rules.terrains).upper())
        board = read_board(rules, Node(text, "board"))
        empty = list(board.cells)
        tiles = {
            key: _lay(rules, rng, board, empty, kinds, rng.choice(counts)) for key, counts in _LAID.items()
        }
        tokens = rng.sample(rules.scenes, len(rules.scenes))
        places = [cell for cell in board.token_places if cell in empty]
        places = rng.sample(places, rng.choice((0, min(len(places), 2), len(places))))
        unclaimed = {str(cell): tokens.pop() for cell in places[: len(tokens)]}
        held = rng.randint(0, len(tokens))
        ground = [cell for cell in empty if board[cell].terrain in TILE_GROUND[:2]]
        spots = rng.sample(ground, min(len(ground), rng.randint(0, 2))) if pieces else []
        return {
            "board": text,
            "hand": open_tiles(min(rules.hand_sizes[players])),
            **tiles,
            "unclaimed": unclaimed,
            "held": tokens[:held],
            "used": tokens[held:],
            "pieces": {str(cell): rng.choice(pieces) for cell in spots},
            "counters": {name: rng.choice((0, 0, 1, 4, 5, 5, 9, 9)) for name in counters},
            "food": rng.choice((0, 0, 1, 7, 30)),
            "shelter": rng.choice((0, 7, 30)),
        }

    return {
        "turn": rng.randrange(players),
        "round": rng.choice((1, 1, 2, 5)),
        "pool": open_tiles(rules.pool_size),
        "stack": [str(tile) for tile in rng.choices(kinds, k=rng.choice((0, 6, 12, 20)))],
        "players": [player() for _ in range(players)],
    }


_LAID = {"tiles": (0, 1, 1, 3), "abandoned": (0, 0, 0, 1)}


def can_lie(rules: Rules, board: Board, tile: Tile, first: Cell, second: Cell) -> bool:
    a, b = (rules.halves[half] for half in tile.halves)
    return all(
        board[cell].terrain in half.lies_on and board[cell].terrain in partner.partner_lies_on
        for half, cell, partner in ((a, first, b), (b, second, a))
    )


def _lay(
    rules: Rules, rng: Random, board: Board, empty: list[Cell], kinds: list[Tile], count: int
) -> list[str]:
    """Up to `count` tiles on cells that can hold them, which are taken out of `empty`."""
    laid: list[str] = []
    for _ in range(count * 6):
        if len(laid) == count or not empty:
            break
        tile, first = rng.choice(kinds), rng.choice(empty)
        second = rng.choice(list(first.around()))
        if second in empty and can_lie(rules, board, tile, first, second):
            empty.remove(first)
            empty.remove(second)
            laid.append(f"{tile} {first} {second}")
    return laid


def by_kind(legal: Sequence[Action]) -> dict[object, list[Action]]:
    """The actions by their scene, their name or else their class."""
    kinds: dict[object, list[Action]] = {}
    for action in legal:
        kind = getattr(action, "scene", None) or getattr(action, "name", type(action))
        kinds.setdefault(kind, []).append(action)
    return kinds


def varied_action(legal: Sequence[Action], rng: Random, tried: Counter[object] | None = None) -> Action:
    """First a kind of action and then one of that kind, so that no rare kind is lost among placements.

    With `tried`, which it keeps up, it favours the numbers and words that have been chosen least.
    """
    kinds = by_kind(legal)
    weights = [0.4 if kind is Skip else 2 if kind is Place else 1 for kind in kinds]
    actions = rng.choices(list(kinds.values()), weights)[0]
    if tried is None:
        return rng.choice(actions)
    action = min(rng.sample(actions, min(len(actions), 12)), key=lambda action: tried[_words(action)])
    tried[_words(action)] += 1
    return action


def _words(action: Action) -> tuple[object, ...]:
    verb, values = parts(action)
    return verb, *(bool(v.marker) if isinstance(v, Tile) else v for v in values if not isinstance(v, Cell))
