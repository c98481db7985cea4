"""A game as plain data, a position and its moves, and restating one on other cells."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import groupby
from operator import attrgetter
from pprint import pformat
from typing import Any, NamedTuple, TypeAlias

from .._model.actions import Action, Leave, PluginAction, UseBonus, parts
from .._model.cells import Cell
from .._model.tiles import Seat

Position: TypeAlias = dict[str, Any]
Where: TypeAlias = Callable[[int, Cell], Cell | None]
"""Given a seat and a cell of its board, where that cell goes, or None if it is cut out."""


class Example(NamedTuple):
    position: Position
    moves: tuple[tuple[int, Action], ...]  # each with the seat that makes it

    @property
    def notation(self) -> tuple[str, ...]:
        return tuple(str(action) for _, action in self.moves)


def as_code(position: Mapping[str, Any]) -> str:
    literal = pformat(position, width=100, compact=True, sort_dicts=False)
    return "rules.from_position(\n    " + literal.replace("\n", "\n    ") + "\n)"


def with_words(action: Action, words: Iterable[Any]) -> Action:
    """The same kind of action with other words after its first, in the form that `parts` gives."""
    values = tuple(words)
    if isinstance(action, Leave):
        return action
    if isinstance(action, UseBonus):
        return UseBonus(action.scene, values[1:])
    return PluginAction(action.name, values) if isinstance(action, PluginAction) else type(action)(*values)


def squares_of(player: Position) -> dict[Cell, str]:
    """The word for each cell of a seat's board."""
    rows = [line.split() for line in player["board"].splitlines() if line.strip()]
    return {Cell.at(x, y): word for y, row in enumerate(rows) for x, word in enumerate(row)}


def board_of(squares: Mapping[Cell, str]) -> str:
    rows = groupby(sorted(squares), key=attrgetter("row"))
    return "\n".join(" ".join(squares[cell] for cell in row) for _, row in rows)


def rearranged(example: Example, where: Where) -> Example | None:
    """The example with its cells moved, and all that lies on them. None if a move needs one that is cut out.

    A cell in the table's own data is taken to be on the board of the seat that moves first.
    """
    moves = []
    for mover, action in example.moves:
        words, owner = [], mover
        for word in parts(action)[1]:
            # A cell is on the board of the seat named before it, or else on the mover's.
            owner = word if isinstance(word, Seat) else owner
            words.append(where(owner, word) if isinstance(word, Cell) else word)
        if None in words:
            return None
        moves.append((mover, with_words(action, words)))
    first = moves[0][0] if moves else example.position.get("turn", 0)
    players = [_player(player, seat, where) for seat, player in enumerate(example.position["players"])]
    table = _data(example.position | {"players": []}, first, where)
    return Example(table | {"players": players}, tuple(moves))


def _player(player: Position, seat: int, where: Where) -> Position:
    def by_cell(things: Mapping[Cell, str]) -> dict[Cell, str]:
        return {new: thing for old, thing in things.items() if (new := where(seat, old))}

    changed: Position = _data(player, seat, where) | {"board": board_of(by_cell(squares_of(player)))}
    for key in player.keys() & {"pieces", "unclaimed"}:
        things = by_cell({Cell(name): thing for name, thing in player[key].items()})
        changed[key] = {str(cell): thing for cell, thing in things.items()}
    for key in player.keys() & {"tiles", "abandoned"}:
        changed[key] = []
        for tile, *names in map(str.split, player[key]):
            first, second = (where(seat, Cell(name)) for name in names)
            if first and second:
                changed[key].append(f"{tile} {first} {second}")
    return changed


def _data(value: Any, seat: int, where: Where) -> Any:
    """The cells in a plugin's data, as a position writes them. One that is cut out stays as it was."""
    if isinstance(value, list):
        return [_data(item, seat, where) for item in value]
    if not isinstance(value, dict):
        return value
    if list(value) == ["cell"] and isinstance(value["cell"], str):
        return {"cell": str(where(seat, Cell(value["cell"])) or value["cell"])}
    return {key: _data(item, seat, where) for key, item in value.items()}
