"""Reading a components file: the tile mix and the board halves of a box."""

from __future__ import annotations

from itertools import product
from typing import Any
from weakref import WeakKeyDictionary

from .._core.setup import Dealer
from .._loading.assembly import Assembly
from .._model.board import Board, Terrain
from .._model.board_text import checked_board, parse_side
from .._model.box import BoardHalf, Box, Side
from .._model.cells import SIZE
from .._model.errors import FormatError
from .._model.nodes import Node
from .._model.tiles import Tile
from .notation import read_tile
from .toml import load_given

MOST_COPIES = 1000
MOST_HALVES = 100


_dealers: WeakKeyDictionary[Assembly, Dealer] = WeakKeyDictionary()


def dealer_for(rules: Assembly) -> Dealer:
    """The dealer of the box that the rules play with. The plugins' own is read when a game first needs it."""
    if (dealer := _dealers.get(rules)) is None:
        box = rules.own_box or read_components(rules, rules.components)
        tiles = {players: _box_tiles(rules, box, players) for players in rules.player_counts}
        dealer = _dealers[rules] = Dealer(box, tiles)
    return dealer


def _box_tiles(rules: Assembly, box: Box, players: int) -> tuple[Tile, ...]:
    """Every tile, in an order that does not depend on the order of plugins or of lines in a file.

    The box's count of a tile that only a plugin makes possible overrides the plugin's count.
    """
    counts = {tile: copies[players] for tile, copies in rules.added_tiles.items()}
    for tile, copies in box.tiles:
        counts[tile] = copies + (counts.get(tile, 0) if rules.is_ordinary(tile) else 0)
    return tuple(tile for tile in sorted(counts, key=rules.tiles.sort_key) for _ in range(counts[tile]))


def components_table(box: Box) -> dict[str, Any]:
    """What `read_box` reads."""

    def sides(half: BoardHalf) -> dict[str, str]:
        return {name: str(Board(side)) for name, side in zip(("front", "back"), half, strict=False)}

    return {
        "tiles": {str(tile): copies for tile, copies in box.tiles},
        "left": [sides(half) for half in box.left],
        "right": [sides(half) for half in box.right],
    }


def read_components(rules: Assembly, source: object) -> Box:
    return read_box(rules, load_given(source, "components"))


def read_box(rules: Assembly, node: Node) -> Box:
    table = node.table(["tiles", "left", "right"])
    tiles: dict[Tile, int] = {}
    for text, count in table["tiles"].entries().items():
        tile = read_tile(rules, Node(text, table["tiles"].place), seats=0)
        if tile in tiles:
            count.fail(f"{tile} is listed twice; give it one line with the whole count")
        tiles[tile] = count.integer(0, MOST_COPIES)
    left, left_sides = _halves(rules, table["left"], f"{node.place}, left half")
    right, right_sides = _halves(rules, table["right"], f"{node.place}, right half")
    for (left_name, a), (right_name, b) in product(left_sides.items(), right_sides.items()):
        if problem := _misfit(a, b):
            raise FormatError(
                f"{left_name}, does not fit {right_name.removeprefix(node.place + ', ')}: {problem}"
            )
    return Box(tuple(sorted(tiles.items(), key=lambda item: rules.tiles.sort_key(item[0]))), left, right)


def _halves(rules: Assembly, node: Node, place: str) -> tuple[tuple[BoardHalf, ...], dict[str, Side]]:
    """The halves, and every side by the name that errors give it."""
    halves, named = [], {}
    for number, item in enumerate(node.items(MOST_HALVES), 1):
        sides = []
        for name, side in sorted(
            Node(item.value, f"{place} {number}").table(["front"], {"back": None}).items()
        )[::-1]:
            if name == "front" or side.value is not None:
                named[side.place] = checked_board(
                    parse_side(side.text(), side.place, rules.terrains), side.place
                ).rows
                sides.append(named[side.place])
        halves.append(tuple(sides))
    if not halves:
        node.fail("at least one half is needed")
    return tuple(halves), named


def _misfit(left: Side, right: Side) -> str | None:
    if len(left) != len(right):
        return f"they have {len(left)} and {len(right)} rows"
    if len(left[0]) + len(right[0]) > SIZE:
        return f"together they are more than {SIZE} cells wide"
    for number, (a, b) in enumerate(zip(left, right, strict=True), 1):
        if a[-1].terrain is Terrain.CAVE and b[0].terrain is Terrain.CAVE:
            return f"their caves would touch in row {number}"
    return None
