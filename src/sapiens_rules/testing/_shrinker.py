"""The one shrinker: it makes a position and its moves as small as it can while they still show something."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, TypeVar

from .._model.actions import parts
from .._model.cells import Cell
from .._model.errors import ProgramError
from .._model.progress import with_progress
from .._model.tiles import Marker, Seat, Tile, without
from ._examples import Example, Position, Where, board_of, rearranged, squares_of, with_words
from ._search import Visit, replayed

T = TypeVar("T")
_MOST_TRIES = 4000


def shrink(found: T, retry: Callable[[Example], T | None], visit_of: Callable[[T], Visit]) -> T:
    """The smallest thing like the one that was `found`.

    `retry` plays an example, and gives the same kind of thing if it still shows. `visit_of` gives the game
    that leads to one.
    """

    def later_starts(example: Example) -> Iterator[Example]:
        """The same game from the start of each later turn, the latest first."""
        for visit in reversed(visit_of(found).path()):
            if position := visit.turn_position():
                yield Example(position, example.moves[visit.depth :])

    example, tries, before = visit_of(found).example(), 0, None
    while example != before and tries < _MOST_TRIES:
        before = example
        for smaller in later_starts, *_PASSES:
            failed = 0  # after a success the pass starts again, past those that have failed already
            while tries < _MOST_TRIES:
                for candidate in with_progress(list(smaller(example))[failed:], "shrinking"):
                    tries += 1
                    again = attempt(retry, candidate)
                    if again and visit_of(again).depth <= len(example.moves):
                        found, example = again, visit_of(again).example()
                        break
                    failed += 1
                else:
                    break
    return found


def attempt(retry: Callable[[Example], T | None], example: Example) -> T | None:
    try:
        return retry(example)
    except ProgramError:
        raise
    except Exception:  # a rule or a predicate may assume more than a shrunk position has
        return None


def smallest(visit: Visit, holds: Callable[[Visit], object]) -> Visit:
    """The smallest game under the same rules that the shrinker finds, at whose end something still holds."""
    rules = visit.state.rules
    return shrink(visit, lambda example: next(filter(holds, replayed(rules, example)), None), lambda end: end)


def _fewer_moves(example: Example) -> Iterator[Example]:
    moves = example.moves
    for size in sorted({len(moves) // 2, 2, 1} - {0}, reverse=True):
        for at in range(0, len(moves) - size + 1, size):
            yield example._replace(moves=moves[:at] + moves[at + size :])


def _already_placed(example: Example) -> Iterator[Example]:
    """A tile on the board from the start, with the next tile placed by the move that placed it."""
    words = [parts(action)[1] for _, action in example.moves]
    placing = [at for at, own in enumerate(words) if [*map(type, own[-3:])] == [Tile, Cell, Cell]]
    for at, following in pairwise(placing):
        seat, action = example.moves[at]
        player = example.position["players"][seat]
        tile, first, second = map(str, words[at][-3:])
        if tile in player.get("hand", ()):
            hand = [*without(tuple(player["hand"]), tile)]
            tiles = [*player.get("tiles", ()), f"{Tile.parse(tile).unmarked} {first} {second}"]
            taken_over = seat, with_words(action, words[at][:-3] + words[following][-3:])
            moves = *example.moves[:at], taken_over, *example.moves[following + 1 :]
            yield _with_player(example, seat, player | {"hand": hand, "tiles": tiles})._replace(moves=moves)


def _fewer_seats(example: Example) -> Iterator[Example]:
    seats, turn = list(range(len(example.position["players"]))), example.position.get("turn", 0)
    for seat in seats[::-1]:
        if seat != turn:
            yield _reseated(example, [other for other in seats if other != seat])
    if turn:
        yield _reseated(example, seats[turn:] + seats[:turn])


def _reseated(example: Example, seats: list[int]) -> Example:
    """The example with only these seats, in this order. The markers of any other come off their tiles."""

    def renamed(word: object) -> object:
        if isinstance(word, Seat):
            return Seat(seats.index(word) if word in seats else 99)
        if not isinstance(word, Tile) or not word.marker:
            return word
        owner, kind = word.marker
        return Tile(*word.halves, Marker(seats.index(owner), kind)) if owner in seats else word.unmarked

    position = {key: value for key, value in example.position.items() if key not in ("upcoming", "skips")}
    position["players"] = [position["players"][seat] for seat in seats]
    position["turn"] = seats.index(position.get("turn", 0))
    moves = tuple((seats.index(seat), action) for seat, action in example.moves if seat in seats)
    return _rewritten(Example(position, moves), renamed)


def _without_markers(example: Example) -> Iterator[Example]:
    plain = _rewritten(example, lambda word: word.unmarked if isinstance(word, Tile) else word)
    if plain != example:
        yield plain


def _rewritten(example: Example, change: Callable[[object], object]) -> Example:
    """With a change to each word of each move, and to each tile in a hand or the pool."""

    def with_pile(table: Position, key: str) -> Position:
        tiles = [str(change(Tile.parse(text))) for text in table.get(key, ())]
        return table | {key: tiles} if tiles else table

    players = [with_pile(player, "hand") for player in example.position["players"]]
    moves = [(seat, with_words(action, map(change, parts(action)[1]))) for seat, action in example.moves]
    return Example(with_pile(example.position, "pool") | {"players": players}, tuple(moves))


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


def _smaller_boards(example: Example) -> Iterator[Example]:
    for seat, player in enumerate(example.position["players"]):
        last = max(squares_of(player))
        cuts = [_cut(seat, row=row) for row in range(last.row + 1) if last.row]
        cuts += [_cut(seat, column=column) for column in range(last.column + 1) if last.column]
        yield from filter(None, (rearranged(example, cut) for cut in cuts))


def _cut(seat: int, row: int = 99, column: int = 99) -> Where:
    """Takes a row or a column out of one seat's board."""

    def where(owner: int, cell: Cell) -> Cell | None:
        if owner != seat:
            return cell
        if cell.row == row or cell.column == column:
            return None
        return Cell.at(cell.column - (cell.column > column), cell.row - (cell.row > row))

    return where


def _plainer_cells(example: Example) -> Iterator[Example]:
    for seat, player in enumerate(example.position["players"]):
        squares = squares_of(player)
        if 1 < len(squares) <= 30:
            for cell, word in squares.items():
                for plainer in {"#": (), "P1": ("#",)}.get(word, ("#", "P1")):
                    yield _with_player(example, seat, player | {"board": board_of(squares | {cell: plainer})})


_PASSES = (
    *(_fewer_moves, _already_placed, _fewer_seats, _without_markers),
    *(_fewer_things, _smaller_boards, _plainer_cells),
)
