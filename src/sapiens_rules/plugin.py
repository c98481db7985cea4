"""Everything that a plugin needs, but for the actions and events. docs/hooks.md is the reference."""

from typing import TYPE_CHECKING

from ._engine.draft import Draft
from ._interface.definitions import (
    About,
    Bonus,
    Counter,
    Decision,
    Definitions,
    Earning,
    Ending,
    ExtraAction,
    Half,
    Invariant,
    MarkerKind,
    Memory,
    Option,
    Options,
    Phase,
    Piece,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Scene,
    Score,
    SetAside,
    Setting,
    SetupStep,
    TieBreak,
    Tiles,
    Token,
    Transition,
    Veto,
    Word,
    Wrap,
)
from ._interface.hooks import hookimpl
from ._model.board import Terrain
from ._model.cells import Cell, Cells
from ._model.deferred import deferred_names
from ._model.tiles import OUT, POOL, STACK, Holder, Placement, Tile

if TYPE_CHECKING:
    from ._engine.game import Game
    from ._engine.player import Player
else:
    deferred_names(globals(), Game="._engine.game", Player="._engine.player")

__all__ = [
    "OUT",
    "POOL",
    "STACK",
    "About",
    "Bonus",
    "Cell",
    "Cells",
    "Counter",
    "Decision",
    "Definitions",
    "Draft",
    "Earning",
    "Ending",
    "ExtraAction",
    "Game",
    "Half",
    "Holder",
    "Invariant",
    "MarkerKind",
    "Memory",
    "Option",
    "Options",
    "Phase",
    "Piece",
    "Placement",
    "Player",
    "Reaction",
    "Remove",
    "Replace",
    "Restriction",
    "Scene",
    "Score",
    "SetAside",
    "Setting",
    "SetupStep",
    "Terrain",
    "TieBreak",
    "Tile",
    "Tiles",
    "Token",
    "Transition",
    "Veto",
    "Word",
    "Wrap",
    "hookimpl",
]
