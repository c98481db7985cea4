"""The one shrinker: it makes a position and its moves as small as it can while they still show something."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from .._api.state import Ruleset
from .._model.cells import Cell
from .._model.progress import with_progress
from .._model.tiles import without
from ._visits import Example, Visit, replayed

_MOST_TRIES = 4000
_PLACING = re.compile(r"(?P<verb>.+) (?P<tile>\S+/\S+) (?P<cells>[a-z]\d+ [a-z]\d+)")
_MARKER = re.compile(r"!(?:[\w-]+:)?p(\d+)")
_SEAT = re.compile(r"(?<=[ !:])p(\d+)\b")
_CELL = re.compile(r"(?<![\w/!:-])[a-z](?:[1-9]|1\d|2[0-6])(?![\w/-])")  # and no marker's seat


Test = Callable[[Example], Example | None]
"""Gives the example as far as it is needed, without its illegal moves, or None if it shows nothing."""


def shrink(example: Example, test: Test, later: Callable[[Example], Iterable[Example]]) -> Example:
    """`later` gives the same game from each later turn, the latest first."""
    passes = (
        later,
        _fewer_moves,
        _already_placed,
        _fewer_seats,
        _without_markers,
        _fewer_things,
        _smaller_boards,
        _plainer_cells,
    )
    tries, before = 0, None
    while example != before and tries < _MOST_TRIES:
        before = example
        for smaller in passes:
            failed = 0  # after a success the pass starts again, past those that have failed already
            while tries < _MOST_TRIES:
                for candidate in with_progress(list(smaller(example))[failed:], "shrinking"):
                    tries += 1
                    if (found := test(candidate)) and len(found.moves) <= len(example.moves):
                        example = found
                        break
                    failed += 1
                else:
                    break
    return example


def smallest(visit: Visit, holds: Callable[[Visit], object]) -> Visit:
    """The smallest game under the same rules that the shrinker finds, at whose end something still holds."""
    rules = visit.state.rules

    def test(example: Example) -> Example | None:
        nonlocal visit
        with suppress(Exception):  # a rule or a predicate may assume more than a shrunk position has
            if found := next(filter(holds, replayed(rules, example)), None):
                visit = found
                return found.example()
        return None

    shrink(visit.example(), test, partial(later_starts, rules))
    return visit


def later_starts(rules: Ruleset, example: Example) -> Iterator[Example]:
    """The same game from the start of each later turn, the latest first."""
    visits = list(replayed(rules, example))
    moves = visits[-1].example().moves
    for visit in reversed(visits):
        if position := visit.turn_position():
            yield Example(position, moves[visit.depth :])


def _fewer_moves(example: Example) -> Iterator[Example]:
    moves = example.moves
    for size in sorted({len(moves) // 2, 2, 1} - {0}, reverse=True):
        for at in range(0, len(moves) - size + 1, size):
            yield example._replace(moves=moves[:at] + moves[at + size :])


def _already_placed(example: Example) -> Iterator[Example]:
    """A tile on the board from the start, with the next tile placed by the move that placed it."""
    placing = [
        (at, found) for at, (_, text) in enumerate(example.moves) if (found := _PLACING.fullmatch(text))
    ]
    for (at, found), (following, other) in pairwise(placing):
        seat = example.moves[at][0]
        player = example.position["players"][seat]
        if found["tile"] in player.get("hand", ()):
            hand = [*without(tuple(player["hand"]), found["tile"])]
            tiles = [*player.get("tiles", ()), f"{found['tile'].partition('!')[0]} {found['cells']}"]
            taken_over = seat, f"{found['verb']} {other['tile']} {other['cells']}"
            moves = *example.moves[:at], taken_over, *example.moves[following + 1 :]
            yield _with_player(example, seat, player | {"hand": hand, "tiles": tiles})._replace(moves=moves)


def _fewer_seats(example: Example) -> Iterator[Example]:
    seats, turn = list(range(len(example.position["players"]))), example.position.get("turn", 0)
    for seat in seats[::-1]:
        if seat != turn:
            yield from _reseated(example, [other for other in seats if other != seat])
    if turn:
        yield from _reseated(example, seats[turn:] + seats[:turn])


def _reseated(example: Example, seats: list[int]) -> Iterator[Example]:
    """The example with only these seats, in this order. The markers of any other come off their tiles."""

    def renamed(text: str) -> str:
        text = _MARKER.sub(lambda marker: marker[0] if int(marker[1]) in seats else "", text)
        return _SEAT.sub(
            lambda seat: f"p{seats.index(int(seat[1]))}" if int(seat[1]) in seats else "p99", text
        )

    position = {key: value for key, value in example.position.items() if key not in ("upcoming", "skips")}
    position["players"] = [position["players"][seat] for seat in seats]
    position["turn"] = seats.index(position.get("turn", 0))
    moves = tuple((seats.index(seat), text) for seat, text in example.moves if seat in seats)
    yield _rewritten(Example(position, moves), renamed)


def _without_markers(example: Example) -> Iterator[Example]:
    if (plain := _rewritten(example, partial(_MARKER.sub, ""))) != example:
        yield plain


def _rewritten(example: Example, change: Callable[[str], str]) -> Example:
    """With a change to the text of each move, and of each tile in a hand or the pool."""
    position = dict(example.position)
    position["players"] = [
        p | {"hand": [*map(change, p["hand"])]} if "hand" in p else p for p in position["players"]
    ]
    position |= {"pool": [*map(change, position["pool"])]} if "pool" in position else {}
    return Example(position, tuple((seat, change(text)) for seat, text in example.moves))


def _fewer_things(example: Example) -> Iterator[Example]:
    position = example.position
    for seat, player in enumerate(position["players"]):
        if player != (bare := {"board": "P1"} | {key: player[key] for key in player.keys() & {"data"}}):
            yield _with_player(example, seat, bare)
    for table in _lessened(position):
        yield example._replace(position=table)
    for seat, player in enumerate(position["players"]):
        yield from (_with_player(example, seat, table) for table in _lessened(player))


def _lessened(table: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A table with one key gone, or with one value less. Only a plugin knows what its data may lack."""
    keys = [key for key in table if key not in ("players", "board", "step", "data")]
    for key in keys:
        yield {other: value for other, value in table.items() if other != key}
    for key in keys:
        match value := table[key]:
            case list():
                half = len(value) // 2
                options: list[Any] = [value[:half], value[half:]] if half > 1 else []
                options += [
                    value[:at] + value[at + 1 :] for at in range(len(value) if len(value) < 12 else 0)
                ]
                options += [[str(item).partition("!")[0] for item in value]] if "!" in str(value) else []
            case dict():
                options = list(_lessened(value))
            case int() if value > 1 and key != "turn":
                options = sorted({1, value // 2, value - 1}) if value < 100 else [1]
            case _:
                options = []
        yield from (table | {key: option} for option in options)


def _with_player(example: Example, seat: int, player: dict[str, Any]) -> Example:
    players = [*example.position["players"]]
    players[seat] = player
    return example._replace(position=example.position | {"players": players})


def _rows(player: dict[str, Any]) -> list[list[str]]:
    return [line.split() for line in player["board"].splitlines() if line.strip()]


def _smaller_boards(example: Example) -> Iterator[Example]:
    for seat, player in enumerate(example.position["players"]):
        rows = _rows(player)
        for row in range(len(rows) if len(rows) > 1 else 0):
            yield from _cut(example, seat, row=row)
        for column in range(len(rows[0]) if len(rows[0]) > 1 else 0):
            yield from _cut(example, seat, column=column)


def _cut(example: Example, seat: int, row: int = 99, column: int = 99) -> Iterator[Example]:
    """One seat's board without a row or a column, and without whatever lay there, unless a move needs it."""

    def moved(name: re.Match[str]) -> str:
        cell = Cell(name[0])
        if cell.row == row or cell.column == column:
            return "?"
        return str(Cell.at(cell.column - (cell.column > column), cell.row - (cell.row > row)))

    def in_move(mover: int, text: str) -> str:
        """A cell is on the board of the seat named before it, or else on the mover's.

        That seat may look like one.
        """
        words, owner = text.split(), mover
        for at, word in enumerate(words):
            if re.fullmatch(r"p\d", word) and int(word[1]) < len(example.position["players"]):
                owner = int(word[1])
            elif at and owner == seat:
                words[at] = _CELL.sub(moved, word)
        return " ".join(words)

    player = dict(example.position["players"][seat])
    kept = [
        [w for x, w in enumerate(words) if x != column] for y, words in enumerate(_rows(player)) if y != row
    ]
    player["board"] = "\n".join(map(" ".join, kept))
    for key in player.keys() & {"tiles", "abandoned"}:
        player[key] = [text for placed in player[key] if "?" not in (text := _CELL.sub(moved, placed))]
    for key in player.keys() & {"pieces", "unclaimed"}:
        player[key] = {cell: v for name, v in player[key].items() if (cell := _CELL.sub(moved, name)) != "?"}
    moves = tuple((mover, in_move(mover, text)) for mover, text in example.moves)
    if not any("?" in text for _, text in moves):
        yield _with_player(example, seat, player)._replace(moves=moves)


def _plainer_cells(example: Example) -> Iterator[Example]:
    for seat, player in enumerate(example.position["players"]):
        rows = _rows(player)
        cells = [(y, x) for y, words in enumerate(rows) for x in range(len(words))]
        for y, x in cells if 1 < len(cells) <= 30 else ():
            for word in {"#": (), "P1": ("#",)}.get(rows[y][x], ("#", "P1")):
                changed = [
                    [word if (b, a) == (y, x) else w for a, w in enumerate(r)] for b, r in enumerate(rows)
                ]
                yield _with_player(example, seat, player | {"board": "\n".join(map(" ".join, changed))})
