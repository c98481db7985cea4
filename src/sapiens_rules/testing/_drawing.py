"""Boards and positions drawn part by part, so that Hypothesis can shrink each part."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from typing import Any

from hypothesis import strategies as st

from .._core import definitions as d
from .._core.plugins import BASE
from .._core.rules import Rules
from .._model.board import Board, Terrain
from .._model.board_text import parse_board
from .._model.cells import Cell
from .._model.tiles import Marker, Tile
from ._positions import can_lie

_GROUND = [f"{letter}{food}" for food in range(5) for letter in "PF"]
_CAVES = [f"C{upper}/{lower}" for upper in (4, 7, 9) for lower in (0, 1, 3)]


@st.composite
def board_of(draw: st.DrawFn, largest: int, letters: str = "") -> str:
    """One ground all over, and then other cells here and there. A small board can have any on every cell."""
    sizes = st.sampled_from([*range(1, largest + 1), *range(4, largest + 1)])  # few tiles fit a narrow one
    width, height = draw(sizes), draw(sizes)
    ground = draw(st.sampled_from(_GROUND))
    rows = [[ground] * width for _ in range(height)]
    words = st.sampled_from(
        [*_GROUND, *_CAVES, *"####WW", *(f"{letter}{n}" for letter in letters for n in range(4))]
    )
    spots = st.tuples(st.integers(0, width - 1), st.integers(0, height - 1), words)
    for x, y, word in draw(st.lists(spots, min_size=draw(st.integers(0, min(width * height, 20))))):
        around = [
            rows[b][a]
            for a, b in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            if 0 <= a < width and 0 <= b < height
        ]
        if word[0] != "C" or not any(other[0] == "C" for other in around):
            rows[y][x] = word
    return "\n".join(map(" ".join, rows))


@st.composite
def position_of(draw: st.DrawFn, rules: Rules, largest: int, only_base: bool = False) -> dict[str, Any]:
    """`only_base` leaves out a house rule's counters, pieces and markers, whose limits only it knows."""
    return _Drawer(draw, rules, largest, only_base).position()


class _Drawer:
    def __init__(self, draw: st.DrawFn, rules: Rules, largest: int, only_base: bool) -> None:
        self.draw, self.rules, self.largest = draw, rules, largest
        self.counters, self.pieces, self.markers = (
            [name for name, entry in rules.registry[kind].items() if entry.plugin == BASE or not only_base]
            for kind in (d.Counter, d.Piece, d.MarkerKind)
        )
        self.players = draw(st.sampled_from(rules.player_counts))
        # Few scenes make for many matches, and so for long tribes and chains of bonuses.
        count = draw(st.sampled_from((2, 2, 3, 3, 4, len(rules.scenes))))
        scenes = set(draw(st.permutations(rules.scenes))[:count])
        kinds = [Tile(a, b) for a, b in combinations(rules.scenes, 2) if {a, b} <= scenes]
        kinds += [tile for tile in rules.added_tiles if {*tile.halves} & {*rules.scenes} <= scenes]
        self.tiles = st.sampled_from(kinds)
        self.out: Counter[Marker] = Counter()

    def some(self, items: st.SearchStrategy[Any], most: int) -> list[Any]:
        """More often full than short."""
        least = self.draw(st.sampled_from((0, most // 2, most, most, most)))
        return self.draw(st.lists(items, min_size=least, max_size=most))

    def position(self) -> dict[str, Any]:
        return {
            "turn": self.draw(st.integers(0, self.players - 1)),
            "players": [self.player(seat) for seat in range(self.players)],
            "pool": self.open_tiles(self.rules.pool_size),
            "stack": [*map(str, self.some(self.tiles, 16))],
        }

    def open_tiles(self, size: int) -> list[str]:
        markers = [Marker(seat, kind) for kind in self.markers for seat in range(self.players)]
        tiles = []
        for tile, marker in self.some(
            st.tuples(self.tiles, st.sampled_from([None] * 2 * len(markers) + [None, *markers])), size
        ):
            if marker and self.out[marker] < self.rules.markers[marker.kind]:
                self.out[marker] += 1
                tile = Tile(tile.first, tile.second, marker)
            tiles.append(str(tile))
        return tiles

    def player(self, seat: int) -> dict[str, Any]:
        draw, rules = self.draw, self.rules
        text = draw(board_of(self.largest, "".join(rules.terrains).upper()))
        board = parse_board(text, "board", rules.terrains)
        empty = list(board.cells)
        player: dict[str, Any] = {
            "board": text,
            "hand": self.open_tiles(rules.hand_sizes[self.players][seat]),
            "tiles": self.laid(board, empty, 3),
            "abandoned": self.laid(board, empty, 2) if draw(st.integers(0, 3)) == 3 else [],
            "unclaimed": {},
            "held": [],
            "used": [],
        }
        places = [cell for cell in board.token_places if cell in empty]
        for scene, where in dict(
            self.some(st.tuples(st.sampled_from(rules.scenes), st.integers(0, 4)), 8)
        ).items():
            if where >= 3 and places:
                player["unclaimed"][str(places.pop(draw(st.integers(0, len(places) - 1))))] = scene
            else:
                player["used" if where == 2 else "held"].append(scene)
        ground = [str(cell) for cell in empty if board[cell].terrain in (Terrain.PLAINS, Terrain.FOREST)]
        pairs = [(cell, piece) for cell in ground for piece in self.pieces]
        return {
            **player,
            "pieces": dict(draw(st.lists(st.sampled_from(pairs), max_size=2))) if pairs else {},
            "counters": {name: draw(st.integers(0, 9)) for name in self.counters},
            "food": draw(st.integers(0, 30)),
            "shelter": draw(st.integers(0, 30)),
        }

    def laid(self, board: Board, empty: list[Cell], most: int) -> list[str]:
        """Tiles on cells that can hold them, which are taken out of `empty`."""
        laid = []
        for tile, first, side in self.some(
            st.tuples(self.tiles, st.sampled_from([*board.cells]), st.integers(0, 3)), most
        ):
            seconds = [c for c in first.around() if c in empty and can_lie(self.rules, board, tile, first, c)]
            if first in empty and seconds:
                empty.remove(first)
                empty.remove(second := seconds[side % len(seconds)])
                laid.append(f"{tile} {first} {second}")
        return laid
