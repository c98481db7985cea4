"""A game, or an action, with left and right exchanged on every board."""

from __future__ import annotations

import re
from typing import Any

from .._api.common import game_of
from .._api.state import State
from .._formats.snapshots import snapshot
from .._model.actions import Action, Place, PluginAction, UseBonus
from .._model.cells import Cell
from .._model.tiles import Seat

_CELL = re.compile(r"(?<= )[a-z][0-9]+\b")


def _flip(cell: Cell, width: int) -> Cell:
    return Cell.at(width - 1 - cell.column, cell.row) if cell.column < width else cell


def _flip_data(value: Any, width: int) -> Any:
    """The cells in a plugin's data, as a save writes them."""
    if isinstance(value, list):
        return [_flip_data(item, width) for item in value]
    if isinstance(value, dict):
        if list(value) == ["cell"] and isinstance(value["cell"], str):
            return {"cell": str(_flip(Cell(value["cell"]), width))}
        return {key: _flip_data(item, width) for key, item in value.items()}
    return value


def _flip_player(player: dict[str, Any], width: int) -> dict[str, Any]:
    def flip(name: str) -> str:
        return str(_flip(Cell(name), width))

    return {
        **player,
        "board": "\n".join(" ".join(row.split()[::-1]) for row in player["board"].splitlines()),
        **{
            key: [_CELL.sub(lambda m: flip(m[0]), text) for text in player[key]]
            for key in ("tiles", "abandoned")
        },
        **{key: {flip(cell): name for cell, name in player[key].items()} for key in ("pieces", "unclaimed")},
        "data": _flip_data(player["data"], width),
    }


def mirrored_state(state: State) -> State:
    position = snapshot(game_of(state))
    players = zip(position.pop("players"), state.players, strict=True)
    position = _flip_data(position, game_of(state).me.board.width)
    position["players"] = [_flip_player(table, player.board.width) for table, player in players]
    return state.rules.from_position(position)


def mirrored_action(state: State, action: Action) -> Action:
    """A cell is on the board of the seat named before it, or else on the acting seat's."""
    width = game_of(state).me.board.width
    if isinstance(action, Place):
        action = Place(action.tile, _flip(action.first, width), _flip(action.second, width))
    elif isinstance(action, UseBonus | PluginAction):
        words = []
        for word in action.choice:
            width = state.players[word].board.width if isinstance(word, Seat) else width
            words.append(_flip(word, width) if isinstance(word, Cell) else word)
        action = type(action)(action.scene if isinstance(action, UseBonus) else action.name, tuple(words))
    return state.rules.parse(str(action))  # which turns a double the right way round
