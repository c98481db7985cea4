"""The SVG shapes that pictures are made of. Every piece of text goes through `label` or `escape`."""

from __future__ import annotations

from html import escape

from .._model.board import Square, Terrain
from .._model.errors import printable
from .._model.phrases import Phrase
from .._model.tiles import PLAIN, Seat, Tile
from .labels import printed_value
from .looks import Look, look, terrain_colour, width_of
from .voice import Voice

CELL = 44
INK, PAPER = "#26221e", "#faf6ee"


def ink_on(colour: str) -> str:
    """The colour of text that can be read on a background."""
    return "#ffffff" if Look(colour, "").is_dark else INK


def label(
    x: float, y: float, text: str, size: float, fill: str = INK, more: str = "", centred: bool = True
) -> str:
    anchor = ' text-anchor="middle"' if centred else ""
    safe = escape(printable(text))
    return f'<text x="{x:g}" y="{y:g}" font-size="{size:g}" fill="{fill}"{anchor}{more}>{safe}</text>'


def rect(x: float, y: float, width: float, height: float, fill: str, more: str = "") -> str:
    return f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}"{more}/>'


def circle(x: float, y: float, radius: float, fill: str, stroke: str = INK) -> str:
    return f'<circle cx="{x:g}" cy="{y:g}" r="{radius:g}" fill="{fill}" stroke="{stroke}"/>'


def ground(voice: Voice, x: float, y: float, square: Square) -> str:
    parts = rect(x, y, CELL, CELL, terrain_colour(voice.rules, square.terrain), f' stroke="{PAPER}"')
    if square.terrain is Terrain.CAVE:
        return parts + label(x + CELL / 2, y + 12, printed_value(square), 11, "#fff")
    if square.terrain is Terrain.WATERFALL:
        waves = "".join(f"M{x + 7:g} {y + dy:g}" + "q5 -5 10 0" * 3 for dy in (8, 14))
        return parts + f'<path d="{waves}" fill="none" stroke="#4a90b8"/>'
    if not isinstance(square.terrain, Terrain):
        parts += _fitted(x + CELL / 2, y + 11, voice.word(square.terrain), CELL - 6, 9, INK)
    if square.terrain is Terrain.FOREST:
        parts += f'<path d="M{x + 9:g} {y + 4:g}l5 10h-4v3h-2v-3h-4z" fill="#4f7d48"/>'
    return (
        parts
        if square.terrain is Terrain.ROCK
        else parts + label(x + CELL / 2, y + 28, printed_value(square), 15, "#5a5138")
    )


def _fitted(x: float, y: float, text: str, room: float, largest: float, fill: str) -> str:
    return label(x, y, text, round(min(largest, room / (0.58 * max(1, width_of(text)))), 1), fill)


def domino(voice: Voice, tile: Tile, first: tuple[float, float], second: tuple[float, float]) -> str:
    """A tile whose halves fill the cells with these top-left corners."""
    parts = []
    for name, (x, y), (other_x, other_y) in (tile.first, first, second), (tile.second, second, first):
        style = look(voice.rules, name)
        ink = ink_on(style.colour)
        # A rounded square, and a plain one that reaches the middle of the tile to square off that side.
        parts.append(rect(x + 3, y + 3, CELL - 6, CELL - 6, style.colour, ' rx="6"'))
        dx, dy = (other_x - x) / CELL, (other_y - y) / CELL
        left, top = x + (CELL / 2 if dx > 0 else 0 if dx else 3), y + (CELL / 2 if dy > 0 else 0 if dy else 3)
        parts.append(
            rect(left, top, CELL / 2 if dx else CELL - 6, CELL / 2 if dy else CELL - 6, style.colour)
        )
        parts.append(label(x + CELL / 2, y + 23, style.symbol or name[0].upper(), 17, ink))
        parts.append(_fitted(x + CELL / 2, y + 35, voice.word(name), CELL - 8, 9, ink))
    left, top = min(first[0], second[0]), min(first[1], second[1])
    wide = first[1] == second[1]
    middle = (
        f"M{left + CELL:g} {top + 9:g}v{CELL - 18}" if wide else f"M{left + 9:g} {top + CELL:g}h{CELL - 18}"
    )
    parts.append(f'<path d="{middle}" stroke="{INK}" stroke-opacity=".45"/>')
    parts.append(outline(first, second, 3, INK, 2))
    if tile.marker:
        owner, kind = tile.marker
        colour, initial = voice.colour(owner), voice.say(Seat(owner))[:2]
        parts.append(circle(left + CELL, top + 4, 9, colour, "#fff"))
        parts.append(_fitted(left + CELL, top + 7, initial, 14, 9, ink_on(colour)))
        if kind != PLAIN:
            parts.append(label(left + CELL + 11, top + 1, voice.word(kind), 8, colour, centred=False))
    return "".join(parts)


def outline(
    first: tuple[float, float], second: tuple[float, float], inset: float, stroke: str, width: float
) -> str:
    left, top = min(first[0], second[0]) + inset, min(first[1], second[1]) + inset
    across, down = (abs(a - b) + CELL - 2 * inset for a, b in zip(first, second, strict=True))
    return rect(left, top, across, down, "none", f' rx="6" stroke="{stroke}" stroke-width="{width:g}"')


def disc(voice: Voice, name: str, x: float, y: float, piece: bool = False) -> str:
    """A token or a piece, centred on a point."""
    style, said = look(voice.rules, name, piece), voice.word(name)
    ink = ink_on(style.colour)
    if not piece:
        face = circle(x, y, 12, style.colour) + label(x, y + 5, style.symbol or name[0].upper(), 14, ink)
    elif style.symbol:
        face = circle(x, y, 18, style.colour) + label(x, y + 1, style.symbol, 13, ink)
        face += _fitted(x, y + 11, said, 26, 9, ink)
    else:
        face = circle(x, y, 18, style.colour) + _fitted(x, y + 4, said, 30, 12, ink)
    title = said if piece else voice.say(Phrase("token-title", "{scene} token", scene=name))
    return f"<g><title>{escape(printable(title))}</title>{face}</g>"
