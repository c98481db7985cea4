"""A game as text. Colour is an addition: everything can be read without it."""

from __future__ import annotations

from collections.abc import Iterable

from .._core.game import Game
from .._model.board import Terrain
from .._model.cells import Cell
from .._model.errors import printable
from .._model.phrases import Phrase
from .._model.tiles import Tile
from .looks import Look, facts_of, look, width_of
from .sentences import notices, status_phrase
from .voice import Voice

LEGEND = Phrase(
    "legend",
    "P2 is plains and F2 forest, with their food. C7/3 is a cave, W a waterfall and\n"
    "# rock. CAPITALS are living halves, ~marks~ abandoned ones and *stars* pieces.\n"
    "= and || join the halves of a tile, and a token is named under its cell.",
)
_WIDTH = 7  # a board of ten columns then fills a terminal of 80
_GROUND: dict[str, str] = {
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


def _cut(text: str, width: int) -> str:
    while width_of(text) > width:
        text = text[:-1]
    return text


def _centred(text: str) -> str:
    text = _cut(text, _WIDTH)
    return text.center(_WIDTH - width_of(text) + len(text))


def tiles_text(voice: Voice, tiles: Iterable[Tile], colour: bool) -> str:
    def one(tile: Tile) -> str:
        words = "??" if voice.is_hidden(tile) else map(voice.word, tile.halves)
        pairs = zip(words, tile.halves, strict=True)
        halves = (_paint(word, _code(look(voice.rules, half)), colour) for word, half in pairs)
        return "/".join(halves) + str(tile.marker or "")

    return "  ".join(map(one, tiles)) or "-"


def board_lines(game: Game, voice: Voice, seat: int, colour: bool) -> list[str]:
    """Two lines for each row: the cells, and under them the tokens and the joins of upright tiles."""
    rules, player, word = voice.rules, game.players[seat], voice.word
    board = player.board
    faces = {cell: (str(board[cell]), _GROUND.get(board[cell].terrain, "35")) for cell in board.cells}
    under = {cell: (word(scene), _code(look(rules, scene))) for cell, scene in player.unclaimed.items()}
    faces |= {cell: (f"*{_cut(word(name), _WIDTH - 2)}*", "1;31") for cell, name in player.pieces.items()}
    joined = set()
    for placed in (*player.abandoned, *player.tiles):
        for half, cell in placed.halves:
            if placed in player.tiles:
                faces[cell] = word(half).upper(), _code(look(rules, half))
            else:
                faces[cell] = f"~{_cut(word(half), _WIDTH - 2)}~", "2"
        if placed.first.row == placed.second.row:
            joined.add(min(placed.first, placed.second))
        else:
            under[min(placed.first, placed.second)] = "||", "0"

    def field(text: str, code: str) -> str:
        return _paint(_centred(printable(text)), code, colour and bool(text))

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


def heading_line(game: Game, voice: Voice, seat: int, colour: bool) -> str:
    return _paint(voice.seat_heading(seat), "1", colour) + ": " + ", ".join(facts_of(game, voice, seat))


def holdings_lines(game: Game, voice: Voice, seat: int, colour: bool) -> list[str]:
    player = game.players[seat]
    lines = [f"{voice.say(Phrase('hand-label', 'hand'))}: {tiles_text(voice, player.hand, colour)}"]
    if player.held or player.used:
        tokens = Phrase(
            "tokens-line",
            "tokens held: {held}; used: {used}",
            held=player.held or "-",
            used=player.used or "-",
        )
        lines.append(voice.say(tokens))
    return lines


def pool_lines(game: Game, voice: Voice, colour: bool) -> list[str]:
    size = len(game.stack)
    stack = (
        Phrase("stack-of-one", "stack: 1 tile")
        if size == 1
        else Phrase("stack-size", "stack: {size} tiles", size=size)
    )
    return [
        f"{voice.word('pool')}: {tiles_text(voice, game.pool, colour)}",
        ", ".join([voice.say(stack), *facts_of(game, voice, None)]),
    ]


def notice_lines(game: Game, voice: Voice) -> list[str]:
    return [printable(voice.say(notice)) for notice in notices(game)]


def game_text(game: Game, voice: Voice, colour: bool = False) -> str:
    lines = []
    for seat in range(len(game.players)):
        lines += [heading_line(game, voice, seat, colour), *board_lines(game, voice, seat, colour)]
        lines += [*holdings_lines(game, voice, seat, colour), ""]
    last = _paint(printable(voice.say(status_phrase(game))), "1", colour)
    return "\n".join([*lines, *pool_lines(game, voice, colour), *notice_lines(game, voice), last])
