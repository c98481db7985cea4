"""What text and pictures share: each thing's colour, symbol and name, and the facts beside a board."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from textwrap import wrap
from typing import NamedTuple
from unicodedata import combining, east_asian_width
from zlib import crc32

from .._core.definitions import Ground, Half, Piece, Scene
from .._core.game import Game, kept_by
from .._loading.assembly import Assembly, rules_of
from .._model.board import Square, Terrain
from .._model.cells import Cell
from .._model.errors import printable
from .._model.events import memory_phrase, pile_phrase
from .._model.phrases import Phrase
from .._model.tiles import HIDDEN, Holder, Placement, Seat, Tile
from .voice import Voice

_SPARE_COLOURS = ("#8e5bb5", "#d36ba6", "#2a9d8f", "#3d5a9e", "#9aa62b", "#5c4b51")
_GROUND: dict[str, str] = {
    Terrain.PLAINS: "#eadfb4",
    Terrain.FOREST: "#a9c99a",
    Terrain.CAVE: "#4b4440",
    Terrain.WATERFALL: "#bfe0f2",
    Terrain.ROCK: "#cfc8bd",
}


class Look(NamedTuple):
    """How a thing is drawn."""

    colour: str
    """Written like `"#aa33cc"`."""
    symbol: str
    """One or two characters, or none."""

    @property
    def rgb(self) -> tuple[int, ...]:
        """The colour's red, green and blue, from 0 to 255."""
        return tuple(bytes.fromhex(self.colour[1:]))

    @property
    def is_dark(self) -> bool:
        """Whether text on it should be white."""
        red, green, blue = self.rgb
        return 0.299 * red + 0.587 * green + 0.114 * blue < 140


@lru_cache(maxsize=512)
def look(rules: Assembly, name: str, piece: bool = False) -> Look:
    """What the plugin gave, or else a colour that depends on the name alone, and no symbol."""
    if name == HIDDEN and rules.hidden_hands:
        return Look("#6b6258", "?")
    registry = rules.registry
    entries = [registry[Piece].get(name)] if piece else [registry[Half].get(name), registry[Scene].get(name)]
    given = [entry.definition for entry in entries if entry]
    spare = _SPARE_COLOURS[crc32(name.encode()) % len(_SPARE_COLOURS)]
    return Look(
        next((d.colour for d in given if d.colour), spare), next((d.symbol for d in given if d.symbol), "")
    )


def terrain_colour(rules: Assembly, terrain: str) -> str:
    added = rules.registry[Ground].get(terrain)
    return _GROUND.get(terrain) or (added and added.definition.colour) or "#d9c7e8"


def facts_of(game: Game, voice: Voice, seat: int | None) -> list[str]:
    """What is listed beside a seat's board, or beside the pool."""
    values = kept_by(game, seat).items()
    kept = [memory_phrase(name, value) for name, value in values if rules_of(game).memories[name].shown]
    if seat is None:
        return [printable(voice.say(fact)) for fact in kept]
    player = game.players[seat]
    totals = [("food", player.food), ("shelter", player.shelter), *sorted(player.counters.items())]
    counts = [Phrase("fact", "{name} {value}", name=name, value=value) for name, value in totals]
    return [printable(voice.say(fact)) for fact in (*counts, *kept)]


def width_of(text: str) -> int:
    """In the columns of a terminal, where most characters of Chinese and Japanese take two."""
    return sum(2 if east_asian_width(c) in "WF" else not combining(c) for c in text)


@lru_cache(maxsize=256)
def wrapped(text: str, width: int) -> Sequence[str]:
    """As `textwrap.wrap`, for text of any width."""
    columns = width_of(text)
    return wrap(text, max(1, width if columns <= len(text) else width // 2), break_on_hyphens=False)


# What the things on the table are called, for those who cannot see the picture.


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
