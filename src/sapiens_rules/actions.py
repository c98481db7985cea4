"""The actions that a seat can take: frozen classes, made for `match`. `str(action)` is its notation."""

from ._model.actions import (
    Abandon,
    Action,
    AnyAction,
    Discard,
    Leave,
    Pass,
    Place,
    PluginAction,
    Skip,
    Take,
    UseBonus,
    UseToken,
)

__all__ = [
    "Abandon",
    "Action",
    "AnyAction",
    "Discard",
    "Leave",
    "Pass",
    "Place",
    "PluginAction",
    "Skip",
    "Take",
    "UseBonus",
    "UseToken",
]
