"""What the things on the table are called, for those who cannot see the picture."""

from __future__ import annotations

from .._model.board import Square, Terrain
from .._model.cells import Cell
from .._model.events import pile_phrase
from .._model.phrases import Phrase
from .._model.tiles import Holder, Placement, Seat, Tile


def tile_phrase(tile: Tile, holder: Holder) -> Phrase:
    return Phrase("tile-in", "{tile} in {holder}", tile=tile, holder=pile_phrase(holder))


def cell_phrase(seat: int, cell: Cell) -> Phrase:
    return Phrase("cell-of", "{seat}'s {cell}", seat=Seat(seat), cell=cell)


def cell_with_contents(seat: int, cell: Cell, square: Square, *contents: object) -> Phrase:
    things = (_ground_phrase(square), *contents)
    return Phrase("cell-holds", "{cell}: {things}", cell=cell_phrase(seat, cell), things=things)


def _ground_phrase(square: Square) -> object:
    terrain = str(square.terrain)
    if square.terrain is Terrain.CAVE:
        text = "a cave with {upper} or {lower} shelter"
        return Phrase("cave-values", text, upper=square.upper, lower=square.lower)
    if square.terrain in (Terrain.ROCK, Terrain.WATERFALL):
        return terrain
    return Phrase("ground-food", "{terrain} with {food} food", terrain=terrain, food=square.food)


def printed_value(square: Square) -> str:
    """The numbers on a cell."""
    if square.terrain is Terrain.CAVE:
        return f"{square.upper}/{square.lower}"
    return "" if square.terrain in (Terrain.ROCK, Terrain.WATERFALL) else str(square.food)


def placed_phrase(placed: Placement, is_abandoned: bool) -> Phrase:
    phrase = Phrase("tile-on", "{tile} on {first} and {second}", **placed._asdict())
    return abandoned_phrase(phrase) if is_abandoned else phrase


def abandoned_phrase(thing: object) -> Phrase:
    return Phrase("abandoned-thing", "{thing} (abandoned)", thing=thing)


def token_phrase(scene: str, is_used: bool = False) -> Phrase:
    if is_used:
        return Phrase("a-used-token", "the used {scene} token", scene=scene)
    return Phrase("a-token", "the {scene} token", scene=scene)
