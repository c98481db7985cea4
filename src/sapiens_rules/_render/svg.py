"""A board, or the whole table, as an SVG. Every piece of text goes through `label` or `escape`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from html import escape

from .._core.game import Game
from .._model.actions import Action, Discard, Place, PluginAction, Take, UseBonus
from .._model.board import Board, Square, Terrain
from .._model.cells import Cell
from .._model.errors import SetupError, printable, quote
from .._model.phrases import Phrase
from .._model.tiles import PLAIN, POOL, Holder, Placement, Seat, Tile
from .choices import Pick, tile_element
from .looks import (
    Look,
    cell_with_contents,
    facts_of,
    look,
    placed_phrase,
    printed_value,
    terrain_colour,
    tile_phrase,
    token_phrase,
    width_of,
    wrapped,
)
from .sentences import notices, status_phrase
from .voice import Voice

CELL = 44
INK, PAPER = "#26221e", "#faf6ee"


@lru_cache(maxsize=256)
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


# Laying out the shapes.


_GAP, _EDGE, _LINE = 14, 18, 18
_SLOT = 2 * CELL + 6
_GLOW = "#e5008a"
_BOLD = ' font-weight="bold"'
_HELD, _USED = Phrase("held", "held"), Phrase("used", "used")
Spot = tuple[Holder, Cell | Tile]


def spots(game: Game, highlight: Iterable[object], actor: int) -> set[Spot]:
    """The cells and open tiles that some actions of one seat name. A pair of seat and cell names itself."""
    found: set[Spot] = set()
    for item in (
        highlight if isinstance(highlight, Iterable) and not isinstance(highlight, str) else [highlight]
    ):
        match item:
            case Place(tile, first, second):
                words: Sequence[object] = (tile, first, second)
            case Take(tile) | Discard(tile):
                words = (POOL, tile)
            case UseBonus(_, choice) | PluginAction(_, choice):
                words = choice
            case (int(seat), Cell() as cell):
                words = (Seat(seat), cell)
            case Action() | None:
                words = ()
            case _:
                raise SetupError(f"highlight takes actions, or pairs of a seat and a Cell, not {quote(item)}")
        holder: Holder = actor
        for word in words:
            if isinstance(word, Seat) or word == POOL:
                holder = word if isinstance(word, Seat) else POOL
            elif isinstance(word, Cell | Tile):
                found.add((holder, word))
    return found


class Painter:
    """Draws games of one ruleset. It remembers its shapes, since the frames of a replay share nearly all.

    Whatever can be picked has a `data-pick`, the same as its id after the `prefix`, and an accessible name.
    """

    def __init__(self, voice: Voice, prefix: str = "", columns: int = 2) -> None:
        self.voice, self.prefix, self.columns = voice, escape(prefix), columns
        self._domino, self._disc = cache(partial(domino, voice)), cache(partial(disc, voice))
        self._ground, self._cells = cache(self._printed), cache(self._clear_cells)
        self._placed, self._open = cache(self._placed_tile), cache(self._open_tile)
        self._token = cache(self._token_at)
        self.heights: dict[object, float] = {}

    def _room(self, part: object, height: float) -> float:
        """A part keeps the most room that it has needed, so that nothing moves between a replay's frames."""
        self.heights[part] = max(height, self.heights.get(part, 0))
        return self.heights[part]

    def svg(
        self, game: Game, seat: int | None = None, lit: set[Spot] | None = None, buttons: Sequence[Pick] = ()
    ) -> str:
        return "".join(self.fragments(game, seat, lit, buttons))

    def fragments(
        self, game: Game, seat: int | None = None, lit: set[Spot] | None = None, buttons: Sequence[Pick] = ()
    ) -> list[str]:
        """The whole table, or one seat's part of it."""
        lit, say = lit or set(), self.voice.say
        seats = range(len(game.players)) if seat is None else [seat]
        panel = _EDGE + max(4 * _SLOT, *(game.players[s].board.width * CELL for s in seats))
        columns = min(self.columns, len(seats))
        width, status = columns * (panel + _GAP) + _GAP, say(status_phrase(game))
        parts, y = list[str](), float(_GAP)
        if seat is None:
            height = _lines(parts, status, _GAP, y, width - 2 * _GAP, 15, INK, _BOLD)
            for notice in notices(game):
                height += _lines(parts, say(notice), _GAP, y + height, width - 2 * _GAP, 13, INK)
            y += self._room("status", height) + 4
            pool = say(Phrase("pool-line", "pool, with {size} in the stack", size=len(game.stack)))
            facts = ", ".join([pool, *facts_of(game, self.voice, None)])
            parts.append(f"<g{self._named(POOL, facts)}>")
            y += self._room("facts", _lines(parts, facts, _GAP, y, width - 2 * _GAP, 13, INK)) + 10
            parts.append("</g>")
            y += self._tile_row(parts, game, POOL, _GAP + _EDGE, y, width - 2 * _GAP - _EDGE, lit) + 6
        y += self._buttons(parts, buttons, _GAP + _EDGE, y, width - _GAP)
        for first in range(0, len(seats), columns):
            row = enumerate(seats[first : first + columns])
            y += (
                max(self._panel(parts, game, s, _GAP + at * (panel + _GAP), y, panel, lit) for at, s in row)
                + _GAP
            )
        head = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {y:g}" width="{width:g}" '
            f'height="{y:g}" font-family="DejaVu Sans, Verdana, sans-serif" role="group" '
            f'aria-label="{escape(printable(status))}">'
        )
        summary = escape(printable(" ".join(self._summary(game, seat) for seat in seats)))
        return [head, f"<desc>{summary}</desc>", rect(0, 0, width, y, PAPER), *parts, "</svg>"]

    def _summary(self, game: Game, seat: int) -> str:
        """One seat's part of the picture's text alternative."""
        player, facts = game.players[seat], tuple(facts_of(game, self.voice, seat))
        text = "{seat}: {facts}. Living tiles: {count}. Hand: {hand}."
        values = {"seat": Seat(seat), "facts": facts, "count": len(player.tiles), "hand": player.hand}
        return self.voice.say(Phrase("seat-summary", text, **values))

    def _named(self, element: str, name: object, pick: str = "") -> str:
        return f' id="{self.prefix}{element}" data-pick="{pick or element}"{self._accessible(name)}'

    def _accessible(self, name: object) -> str:
        """A role of `img` hides the shapes and the labels inside from a screen reader."""
        return f' role="img" aria-label="{escape(printable(self.voice.say(name)))}"'

    def _buttons(self, parts: list[str], picks: Sequence[Pick], x: float, y: float, right: float) -> float:
        """The picks that are nothing on the table, and the height that they take."""
        left, top = x, y
        for pick in picks:
            text = self.voice.say(pick.label)
            width = max(44, 24 + 8.5 * width_of(text))
            if left + width > right and left > x:
                left, top = x, top + 42
            shape = rect(left, top, width, 34, "#fff", f' rx="8" stroke="{INK}"') + label(
                left + width / 2, top + 22, text, 14
            )
            parts.append(f'<g{self._named(pick.element, pick.label)} class="button">{shape}</g>')
            left += width + 8
        return top - y + 46 if picks else 0

    def _tile_row(
        self, parts: list[str], game: Game, holder: Holder, x: float, y: float, width: float, lit: set[Spot]
    ) -> float:
        """The tiles of a hand or the pool, and the height that they take."""
        across, tiles = max(1, int(width // _SLOT)), game.tiles(holder)
        for index, tile in enumerate(tiles):
            left, top = x + index % across * _SLOT, y + index // across * (CELL + 8)
            pick = tile_element(game, holder, tile)
            parts.append(self._open(tile, holder, index, pick, left, top, (holder, tile) in lit))
        return self._room(("tiles", holder), max(1, -(-len(tiles) // across)) * (CELL + 8))

    def _open_tile(
        self, tile: Tile, holder: Holder, index: int, pick: str, x: float, y: float, is_lit: bool
    ) -> str:
        corners = (x, y), (x + CELL, y)
        element = f"{POOL}-{index}" if holder == POOL else f"p{holder}-hand-{index}"
        names = self._named(element, tile_phrase(tile, holder), pick)
        names += ' class="tile"' + ("" if self.voice.is_hidden(tile) else f' data-tile="{escape(str(tile))}"')
        glow = outline(*corners, 0, _GLOW, 3) if is_lit else ""
        return f"<g{names}>{self._domino(tile, *corners)}{glow}</g>"

    def _placed_tile(self, placed: Placement, is_abandoned: bool, x: float, y: float) -> str:
        corners = [(x + cell.column * CELL, y + cell.row * CELL) for cell in (placed.first, placed.second)]
        shape = self._domino(placed.tile, *corners) + (_veil(*sorted(corners)) if is_abandoned else "")
        name = self._accessible(placed_phrase(placed, is_abandoned))
        return f'<g class="{"abandoned" if is_abandoned else "living"}"{name}>{shape}</g>'

    def _token_at(self, seat: int, scene: str, kind: str, x: float, y: float) -> str:
        names = self._named(f"p{seat}-token-{scene}", token_phrase(scene, kind == _USED.code))
        faded = {"held": ' opacity="1"', "used": ' opacity="0.45"'}.get(kind, "")
        return f'<g{names} class="{kind}"{faded}>{self._disc(scene, x, y)}</g>'

    def _printed(self, board: Board, x: float, y: float) -> str:
        parts = [label(x + (c + 0.5) * CELL, y - 4, str(Cell.at(c, 0))[0], 11) for c in range(board.width)]
        parts += [label(x - 9, y + (row + 0.6) * CELL, str(row + 1), 11) for row in range(board.height)]
        return "".join(
            parts + [ground(self.voice, x + c.column * CELL, y + c.row * CELL, board[c]) for c in board.cells]
        )

    def _clear_cells(self, board: Board, seat: int, x: float, y: float) -> str:
        parts = []
        for cell in board.cells:
            names = self._named(f"p{seat}-{cell}", cell_with_contents(seat, cell, board[cell]))
            names += f' class="cell" data-seat="{seat}" data-cell="{cell}"'
            parts.append(
                rect(
                    x + cell.column * CELL,
                    y + cell.row * CELL,
                    CELL,
                    CELL,
                    "none",
                    f'{names} pointer-events="all"',
                )
            )
        return "".join(parts)

    def _board(self, parts: list[str], game: Game, seat: int, x: float, y: float, lit: set[Spot]) -> None:
        player = game.players[seat]

        def corner(cell: Cell) -> tuple[float, float]:
            return x + cell.column * CELL, y + cell.row * CELL

        parts.append(self._ground(player.board, x, y))
        for is_abandoned, tiles in (True, player.abandoned), (False, player.tiles):
            parts += [self._placed(placed, is_abandoned, x, y) for placed in tiles]
        for cell, piece in player.pieces.items():
            parts.append(self._disc(piece, corner(cell)[0] + CELL / 2, corner(cell)[1] + CELL / 2, True))
        for cell in sorted(spot for owner, spot in lit if owner == seat and isinstance(spot, Cell)):
            if cell in player.board.cells:
                parts.append(f'<g class="highlight">{outline(corner(cell), corner(cell), 1.5, _GLOW, 3)}</g>')
        for cell, scene in player.unclaimed.items():
            parts.append(
                self._token(seat, scene, "unclaimed", corner(cell)[0] + CELL / 2, corner(cell)[1] + 29)
            )
        # The cells come last and are clear, so that a click reaches one whatever lies on it.
        parts.append(self._cells(player.board, seat, x, y))

    def _panel(
        self, parts: list[str], game: Game, seat: int, x: float, y: float, width: float, lit: set[Spot]
    ) -> float:
        """One seat's name, points, board, hand and tokens, and the height that they take."""
        player, top = game.players[seat], y
        parts.append(f'<g{self._named(f"p{seat}", Seat(seat))} class="seat">')
        y += _lines(parts, self.voice.say(Seat(seat))[:80], x, y, width, 15, self.voice.colour(seat), _BOLD)
        parts.append("</g>")
        facts = ", ".join(facts_of(game, self.voice, seat))
        y += self._room(("facts", seat), _lines(parts, facts, x, y, width, 13, INK)) + _EDGE
        self._board(parts, game, seat, x + _EDGE, y, lit)
        y += player.board.height * CELL + 10
        y += self._tile_row(parts, game, seat, x + _EDGE, y, width - _EDGE, lit)
        left = x + _EDGE
        for kind, tokens in (_HELD, player.held), (_USED, player.used):
            parts.append(label(left + 3, y + 17, word := self.voice.say(kind), 12, centred=False))
            left += 8 + 7 * width_of(word)
            for scene in tokens:
                if left + 26 > x + width:
                    left, y = x + _EDGE, y + 28
                parts.append(self._token(seat, scene, kind.code, left + 13, y + 13))
                left += 28
            left += 16
        return self._room(("panel", seat), y + 28 - top)


def _veil(first: tuple[float, float], second: tuple[float, float]) -> str:
    """An abandoned tile is faded, dashed and crossed out. Grey alone would make it look like ritual."""
    left, top, right, bottom = first[0] + 3, first[1] + 3, second[0] + CELL - 3, second[1] + CELL - 3
    fade = rect(left - 1, top - 1, right - left + 2, bottom - top + 2, PAPER, ' rx="7" opacity=".8"')
    dashes = rect(
        left, top, right - left, bottom - top, "none", f' rx="6" stroke="{INK}" stroke-dasharray="4 3"'
    )
    cross = f"M{left:g} {top:g}L{right:g} {bottom:g}M{left:g} {bottom:g}L{right:g} {top:g}"
    return f'{fade}{dashes}<path d="{cross}" stroke="{INK}" stroke-opacity=".6"/>'


def _lines(
    parts: list[str], text: str, x: float, y: float, width: float, size: float, fill: str, more: str = ""
) -> float:
    """Some wrapped text, and the height that it takes."""
    lines = wrapped(text, int(width / (0.62 * size)))
    parts += [
        label(x, y + 14 + n * _LINE, line, size, fill, more, centred=False) for n, line in enumerate(lines)
    ]
    return len(lines) * _LINE
