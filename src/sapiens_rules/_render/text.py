"""A game as text. Colour is an addition: everything can be read without it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .._engine.game import Game
from .._model.board import Terrain
from .._model.cells import Cell
from .._model.errors import printable
from .._model.tiles import Tile
from .looks import Look, kept, look, points, seat_name, status

LEGEND = """\
P2 is plains and F2 forest, with their food. C7/3 is a cave, W a waterfall and
# rock. CAPITALS are living halves, ~marks~ abandoned ones and *stars* pieces.
= and || join the halves of a tile, and a token is named under its cell."""
_WIDTH = 7  # a board of ten columns then fills a terminal of 80
_GROUND = {
    Terrain.PLAINS: "33",
    Terrain.FOREST: "32",
    Terrain.CAVE: "1",
    Terrain.WATERFALL: "36",
    Terrain.ROCK: "2",
}


def _paint(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text


def _code(style: Look) -> str:
    """The nearest of the 256 colours that nearly every terminal has, under black or white text."""
    red, green, blue = (max(0, round((part - 55) / 40)) for part in style.rgb)
    return f"48;5;{16 + 36 * red + 6 * green + blue};38;5;{231 if style.is_dark else 16}"


def tiles_text(game: Game, tiles: Iterable[Tile], colour: bool) -> str:
    def one(tile: Tile) -> str:
        halves = (_paint(half, _code(look(game._rules, half)), colour) for half in tile.halves)
        return "/".join(halves) + str(tile.marker or "")

    return "  ".join(map(one, tiles)) or "-"


def board_lines(game: Game, seat: int, colour: bool) -> list[str]:
    """Two lines for each row: the cells, and under them the tokens and the joins of upright tiles."""
    rules, player = game._rules, game.players[seat]
    board = player.board
    faces = {cell: (str(board[cell]), _GROUND[board[cell].terrain]) for cell in board.cells}
    under = {cell: (scene, _code(look(rules, scene))) for cell, scene in player.unclaimed.items()}
    faces |= {cell: (f"*{name[: _WIDTH - 2]}*", "1;31") for cell, name in player.pieces.items()}
    joined = set()
    for placed in (*player.tiles, *player.abandoned):
        living = placed.first in player.living
        for half, cell in placed.halves:
            faces[cell] = (
                (half.upper(), _code(look(rules, half))) if living else (f"~{half[: _WIDTH - 2]}~", "2")
            )
        if placed.first.row == placed.second.row:
            joined.add(min(placed.first, placed.second))
        else:
            under[min(placed.first, placed.second)] = "||", "0"

    def field(text: str, code: str) -> str:
        return _paint(text[:_WIDTH].center(_WIDTH), code, colour and bool(text))

    margin = len(str(board.height))
    letters = (str(Cell.at(column, 0))[0].center(_WIDTH) for column in range(board.width))
    lines = [" " * margin + " ".join(letters)]
    for row in range(board.height):
        cells = [Cell.at(column, row) for column in range(board.width)]
        lines.append(
            f"{row + 1:>{margin}}" + "".join(field(*faces[c]) + ("=" if c in joined else " ") for c in cells)
        )
        if any(cell in under for cell in cells):
            lines.append(" " * margin + " ".join(field(*under.get(cell, ("", ""))) for cell in cells))
    return [line.rstrip() for line in lines]


def player_lines(game: Game, seat: int, colour: bool, names: Sequence[str], board: bool = True) -> list[str]:
    player = game.players[seat]
    lines = [_paint(seat_name(seat, names), "1", colour) + ": " + ", ".join(points(game, seat))]
    lines += board_lines(game, seat, colour) if board else []
    lines.append(f"hand: {tiles_text(game, player.hand, colour)}")
    if player.held or player.used:
        lines.append(f"tokens held: {', '.join(player.held) or '-'}; used: {', '.join(player.used) or '-'}")
    return lines


def game_text(game: Game, colour: bool = False, names: Sequence[str] = (), focus: int | None = None) -> str:
    """The whole table. With `focus`, only that seat's board is drawn, and it comes last."""
    lines = []
    for seat in sorted(range(len(game.players)), key=lambda seat: seat == focus):
        lines += [*player_lines(game, seat, colour, names, board=focus in (None, seat)), ""]
    lines.append(f"pool: {tiles_text(game, game.pool, colour)}")
    lines.append(
        ", ".join([f"stack: {len(game.stack)} tile{'s' * (len(game.stack) != 1)}", *kept(game, None)])
    )
    lines.append(_paint(printable(status(game)), "1", colour))
    return "\n".join(lines)
