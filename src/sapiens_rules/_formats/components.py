"""Reading a components file: the tile mix and the board halves of a box."""

from __future__ import annotations

from itertools import product
from typing import Any
from weakref import WeakKeyDictionary

from attrs import frozen

from .._core.setup import Dealer
from .._loading.assembly import Assembly
from .._model.board import Board, BoardHalf, Box, Side, Terrain, parse_board
from .._model.cells import SIZE
from .._model.codec import Folded, structure, within
from .._model.errors import FormatError, at
from .._model.tiles import Tile
from .documents import Document, given_document
from .notation import read_tile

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


@frozen(eq=False, repr=False, slots=False)
class _HalfTable:
    front: str
    back: str | None = None


@frozen(eq=False, repr=False, slots=False)
class _BoxTable:
    tiles: dict[Folded, int]
    left: list[Any]
    right: list[Any]


def read_components(rules: Assembly, source: object) -> Box:
    return read_box(rules, given_document(source, "components"))


def read_box(rules: Assembly, file: Document) -> Box:
    with at(file.place):
        table, tiles = structure(file.value, _BoxTable), dict[Tile, int]()
        for text, count in table.tiles.items():
            with at("tiles"):
                tile = read_tile(rules, text)
            with at(f"tiles, {text}"):
                if tile in tiles:
                    raise FormatError(f"{tile} is listed twice; give it one line with the whole count")
                tiles[tile] = within(count, 0, MOST_COPIES)
        left, left_sides = _halves(rules, table.left, "left")
        right, right_sides = _halves(rules, table.right, "right")
        for (left_name, a), (right_name, b) in product(left_sides.items(), right_sides.items()):
            if problem := _misfit(a, b):
                raise FormatError(f"{left_name}, does not fit {right_name}: {problem}")
    return Box(tuple(sorted(tiles.items(), key=lambda item: rules.tiles.sort_key(item[0]))), left, right)


def _halves(rules: Assembly, items: list[Any], key: str) -> tuple[tuple[BoardHalf, ...], dict[str, Side]]:
    """The halves, and every side by the name that errors give it."""
    if not 1 <= len(items) <= MOST_HALVES:
        raise FormatError(f"a box has from 1 to {MOST_HALVES} {key} halves, and this has {len(items)}")
    halves, named = [], dict[str, Side]()
    for number, item in enumerate(items, 1):
        with at(place := f"{key} half {number}"):
            half, sides = structure(item, _HalfTable), {}
            for name, text in ("front", half.front), ("back", half.back):
                if text is not None:
                    with at(name):
                        sides[f"{place}, {name}"] = parse_board(text, rules.terrains).rows
        halves.append(tuple(sides.values()))
        named |= sides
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
