"""The migration for pickles of 0.1.0 to 0.3.0, which name private paths. Importing this restores those."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from . import actions, events
from ._api.pickles import Recipe, plain_source
from ._api.record import Record, on_top
from ._api.state import Ruleset, State, View
from ._formats.components import components_table
from ._formats.moves import Claim, Comment, Forfeit
from ._formats.versions import errors_naming, upgrades
from ._loading.plugins import ImportPath, SourceFile
from ._model.board import NewTerrain, Square, Terrain
from ._model.box import Box
from ._model.cells import Cell
from ._model.tiles import Marker, Seat, Tile


def _recipe(
    token: bytes,
    plugins: list[object],
    preset: str,
    options: dict[str, Any],
    box: Box | None,
    versions: Mapping[str, str] | None = None,  # from 0.3.0
) -> Recipe:
    return Recipe(
        token=token,
        plugins=[plain_source(plugin) for plugin in plugins],
        versions=dict(versions or {}),
        preset=preset,
        options=options,
        components=components_table(box) if box else None,
    )


def _ruleset(*rules: Any) -> Ruleset:
    return Ruleset._from_pickle(_recipe(*rules))


def _state(rules: tuple[Any, ...], position: object) -> State:
    return State._from_pickle(_recipe(*rules), position)


def _view(rules: tuple[Any, ...], table: object) -> View:
    return View._from_pickle(_recipe(*rules), table)


def _view_of_0_1_0(seat: int | None, rules: tuple[Any, ...], position: object) -> View:
    return View(_state(rules, position)._game, seat)


def _stored_record(rules: tuple[Any, ...], text: str) -> Record:
    return Record._from_pickle(_recipe(*rules), text)


def _replayed_record(
    start: State,
    moves: Sequence[actions.Action],
    names: tuple[str, ...] = (),
    draws: Sequence[Sequence[Tile]] | None = None,
    margins: Mapping[str, Any] = {},
    versions: Mapping[str, str] = {},
) -> Record:
    """It avoids `Record.start` and `then`, which refuse some names and draws that 0.2.0 accepted."""
    record = Record((start,), (), names)._with(at_table=draws is not None)
    with errors_naming(upgrades(versions, start.rules._rules.plugins)):
        for number, action in enumerate(moves):
            record = record._grown(on_top(record.state, draws[number] if draws else ()), action)
    return record._with(**margins)


_SOURCES = {"SourceFile": SourceFile, "ImportPath": ImportPath}
_OLD_PATHS: dict[str, Mapping[str, object]] = {
    "_api.ruleset": {"_unpickle": _ruleset},
    "_api.state": {
        "_unpickle": _ruleset,
        "_unpickle_state": _state,
        "_unpickle_view": _view_of_0_1_0,
        "_view_from_parts": _view,
    },
    "_api.record": {"replayed": _replayed_record, "_unpickle_stored": _stored_record},
    "_engine": {},
    "_engine.plugins": _SOURCES,
    "_loading.plugins": _SOURCES,
    "_core.plugins": _SOURCES,
    "_formats.moves": {"Claim": Claim, "Comment": Comment, "Forfeit": Forfeit},
    "_model.actions": {name: getattr(actions, name) for name in actions.__all__},
    "_model.events": {name: getattr(events, name) for name in events.__all__},
    "_model.board": {"NewTerrain": NewTerrain, "Square": Square, "Terrain": Terrain},
    "_model.box": {"Box": Box},
    "_model.cells": {"Cell": Cell},
    "_model.tiles": {"Marker": Marker, "Seat": Seat, "Tile": Tile},
}

# A module that still exists has been imported by now, and gains the names. Any other gets a stand-in.
for _path, _names in _OLD_PATHS.items():
    _module = f"{__package__}.{_path}"
    vars(sys.modules.setdefault(_module, ModuleType(_module))).update(_names)
