"""An unofficial rules library for the board game Sapiens.

>>> from sapiens_rules import Ruleset
>>> state = Ruleset.load().new_game(players=2, seed=1)
>>> state = state.apply(state.legal_actions()[0])
"""

from typing import TYPE_CHECKING

from ._api.ruleset import Ruleset
from ._interface.definitions import Phase
from ._model.board import Board, Terrain
from ._model.cells import Cell, Cells
from ._model.deferred import deferred_names
from ._model.errors import (
    FormatError,
    IllegalActionError,
    NotationError,
    PluginError,
    SapiensError,
    SetupError,
)
from ._model.events import Event
from ._model.tiles import Marker, Placement, Seat, Tile

if TYPE_CHECKING:
    from ._api.record import Record
    from ._api.state import State, View
    from ._engine.player import Player
    from ._model.actions import Action
else:
    deferred_names(
        globals(),
        Record="._api.record",
        State="._api.state",
        View="._api.state",
        Player="._engine.player",
        Action="._model.actions",
    )

__all__ = [
    "Action",
    "Board",
    "Cell",
    "Cells",
    "Event",
    "FormatError",
    "IllegalActionError",
    "Marker",
    "NotationError",
    "Phase",
    "Placement",
    "Player",
    "PluginError",
    "Record",
    "Ruleset",
    "SapiensError",
    "Seat",
    "SetupError",
    "State",
    "Terrain",
    "Tile",
    "View",
]
