"""Laying out a board, or the whole table, as an SVG."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from textwrap import wrap

from .._engine.game import Game
from .._model.actions import Action, Discard, Place, PluginAction, Take, UseBonus
from .._model.cells import Cell
from .._model.errors import SetupError, quote
from .._model.tiles import POOL, Holder, Seat, Tile
from .looks import kept, points, seat_name, status
from .shapes import CELL, INK, PAPER, disc, domino, ground, label, outline, rect, seat_colour

_GAP, _EDGE, _LINE = 14, 18, 18
_SLOT = 2 * CELL + 6
_GLOW = "#e5008a"
_BOLD = ' font-weight="bold"'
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


def _tile_row(
    game: Game, holder: Holder, x: float, y: float, width: float, lit: set[Spot]
) -> tuple[str, float]:
    """The tiles of a hand or the pool, and the height that they take."""
    across, tiles, parts = max(1, int(width // _SLOT)), game.tiles(holder), []
    name = holder if holder == POOL else f"p{holder}-hand"
    for index, tile in enumerate(tiles):
        left, top = x + index % across * _SLOT, y + index // across * (CELL + 8)
        corners = (left, top), (left + CELL, top)
        glow = outline(*corners, 0, _GLOW, 3) if (holder, tile) in lit else ""
        shape = domino(game._rules, tile, *corners)
        parts.append(f'<g id="{name}-{index}" class="tile" data-tile="{escape(str(tile))}">{shape}{glow}</g>')
    return "".join(parts), max(1, -(-len(tiles) // across)) * (CELL + 8)


def _board(game: Game, seat: int, x: float, y: float, lit: set[Spot]) -> str:
    rules, player = game._rules, game.players[seat]
    board = player.board

    def corner(cell: Cell) -> tuple[float, float]:
        return x + cell.column * CELL, y + cell.row * CELL

    parts = [label(x + (c + 0.5) * CELL, y - 4, str(Cell.at(c, 0))[0], 11) for c in range(board.width)]
    parts += [label(x - 9, y + (row + 0.6) * CELL, str(row + 1), 11) for row in range(board.height)]
    parts += [ground(*corner(cell), board[cell]) for cell in board.cells]
    for placed in player.abandoned:
        corners = corner(placed.first), corner(placed.second)
        (left, top), (right, bottom) = sorted(corners)
        stroke = (
            f'<path d="M{left + 6:g} {bottom + CELL - 6:g}L{right + CELL - 6:g} {top + 6:g}" stroke="{INK}"/>'
        )
        veil = rect(
            left + 1,
            top + 1,
            right - left + CELL - 2,
            bottom - top + CELL - 2,
            "#bdb7ad",
            ' rx="7" opacity=".7"',
        )
        parts.append(f'<g class="abandoned">{domino(rules, placed.tile, *corners)}{veil}{stroke}</g>')
    for placed in player.tiles:
        parts.append(
            f'<g class="living">{domino(rules, placed.tile, corner(placed.first), corner(placed.second))}</g>'
        )
    for things, drop, piece in (player.unclaimed, 29, False), (player.pieces, CELL / 2, True):
        parts += [
            disc(rules, name, corner(c)[0] + CELL / 2, corner(c)[1] + drop, piece)
            for c, name in things.items()
        ]
    for cell in board.cells:
        if (seat, cell) in lit:
            parts.append(f'<g class="highlight">{outline(corner(cell), corner(cell), 1.5, _GLOW, 3)}</g>')
    # The cells come last and are clear, so that a click reaches one whatever lies on it.
    for cell in board.cells:
        names = (
            f' id="p{seat}-{cell}" class="cell" data-seat="{seat}" data-cell="{cell}" pointer-events="all"'
        )
        parts.append(rect(*corner(cell), CELL, CELL, "none", names))
    return "".join(parts)


def _lines(
    text: str, x: float, y: float, width: float, size: float, fill: str, more: str = ""
) -> tuple[str, float]:
    lines = wrap(text, int(width / (0.62 * size)))
    drawn = (
        label(x, y + 14 + n * _LINE, line, size, fill, more, centred=False) for n, line in enumerate(lines)
    )
    return "".join(drawn), len(lines) * _LINE


def _panel(
    game: Game, seat: int, x: float, y: float, width: float, names: Sequence[str], lit: set[Spot]
) -> tuple[str, float]:
    """One seat's name, points, board, hand and tokens, and the height that they take."""
    player, top = game.players[seat], y
    title, height = _lines(seat_name(seat, names)[:80], x, y, width, 15, seat_colour(seat), _BOLD)
    facts, more = _lines(", ".join(points(game, seat)), x, y + height, width, 13, INK)
    y += height + more + _EDGE
    parts = [title, facts, _board(game, seat, x + _EDGE, y, lit)]
    y += player.board.height * CELL + 10
    hand, height = _tile_row(game, seat, x + _EDGE, y, width - _EDGE, lit)
    y += height
    left = x + _EDGE
    for word, tokens, opacity in ("held", player.held, 1), ("used", player.used, 0.45):
        parts.append(label(left + 3, y + 17, word, 12, centred=False))
        left += 36
        for scene in tokens:
            if left + 26 > x + width:
                left, y = x + _EDGE, y + 28
            parts.append(
                f'<g class="{word}" opacity="{opacity}">{disc(game._rules, scene, left + 13, y + 13)}</g>'
            )
            left += 28
        left += 16
    return "".join([*parts, hand]), y + 28 - top


def game_svg(
    game: Game, seat: int | None = None, lit: set[Spot] | None = None, names: Sequence[str] = ()
) -> str:
    lit = lit or set()
    seats = range(len(game.players)) if seat is None else [seat]
    panel = _EDGE + max(4 * _SLOT, *(game.players[s].board.width * CELL for s in seats))
    columns = min(2, len(seats))
    width = columns * (panel + _GAP) + _GAP
    parts, y = [], float(_GAP)
    if seat is None:
        heading, height = _lines(status(game), _GAP, y, width - 2 * _GAP, 15, INK, _BOLD)
        text = ", ".join([f"pool, with {len(game.stack)} in the stack", *kept(game, None)])
        facts, more = _lines(text, _GAP, y + height + 4, width - 2 * _GAP, 13, INK)
        y += height + more + 14
        pool, height = _tile_row(game, POOL, _GAP + _EDGE, y, width - 2 * _GAP - _EDGE, lit)
        parts += [heading, facts, pool]
        y += height + 6
    for first in range(0, len(seats), columns):
        row = enumerate(seats[first : first + columns])
        panels = [_panel(game, s, _GAP + column * (panel + _GAP), y, panel, names, lit) for column, s in row]
        parts += [drawing for drawing, _ in panels]
        y += max(height for _, height in panels) + _GAP
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {y:g}" '
        f'width="{width:g}" height="{y:g}" '
        f'font-family="DejaVu Sans, Verdana, sans-serif" role="img" aria-label="{escape(status(game))}">'
        f"{rect(0, 0, width, y, PAPER)}{''.join(parts)}</svg>"
    )
