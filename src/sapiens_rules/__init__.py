"""An unofficial rules library for the board game Sapiens.

Examples:
    >>> from sapiens_rules import Ruleset
    >>> state = Ruleset.load().new_game(players=2, seed=1)
    >>> state = state.apply(state.legal_actions()[0])
"""

from . import actions, events  # noqa: F401  (pickles need these)
from ._api.narrator import Narrator
from ._api.record import Record
from ._api.state import Ruleset, State, View
from ._core.player import Player
from ._core.visibility import Preview
from ._formats.migrations import restore_old_paths as _restore_old_paths
from ._loading.options import UnknownOptionError
from ._model.actions import Action, Forfeit
from ._model.board import Board, Square, Terrain
from ._model.cells import Cell, Cells
from ._model.errors import (
    FormatError,
    IllegalActionError,
    MissingExtraError,
    MissingPluginError,
    NotationError,
    PluginError,
    SapiensError,
    SetupError,
    WrongResultError,
    WrongTypeError,
)
from ._model.events import Event
from ._model.phrases import Phrase
from ._model.questions import Question
from ._model.tiles import Marker, Placement, Seat, Tile
from ._model.values import from_pickle
from ._model.words import Phase
from ._render.choices import Choice, Pick
from ._render.installed import OptionInfo, PluginInfo
from ._render.looks import Look
from ._render.rule_text import Rule

_restore_old_paths()

__version__ = "0.4.0"
"""The version of the library."""

__all__ = [
    "Action",
    "Board",
    "Cell",
    "Cells",
    "Choice",
    "Event",
    "Forfeit",
    "FormatError",
    "IllegalActionError",
    "Look",
    "Marker",
    "MissingExtraError",
    "MissingPluginError",
    "Narrator",
    "NotationError",
    "OptionInfo",
    "Phase",
    "Phrase",
    "Pick",
    "Placement",
    "Player",
    "PluginError",
    "PluginInfo",
    "Preview",
    "Question",
    "Record",
    "Rule",
    "Ruleset",
    "SapiensError",
    "Seat",
    "SetupError",
    "Square",
    "State",
    "Terrain",
    "Tile",
    "UnknownOptionError",
    "View",
    "WrongResultError",
    "WrongTypeError",
    "__version__",
    "from_pickle",
]
