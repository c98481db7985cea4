"""All that reads what an earlier release wrote, where today's readers would not."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from attrs import evolve

import sapiens_rules as public  # used only as a pickle opens, by when it is whole

from .. import actions, events
from .._core.game import Game, Unknown
from .._core.turn import OVER, SCORE
from .._core.visibility import with_unknown
from .._loading.plugins import ImportPath, SourceFile
from .._model.board import Box, NewTerrain, Square, Terrain
from .._model.cells import Cell
from .._model.errors import listed, warn_here
from .._model.tiles import Marker, Seat, Tile
from .components import components_table
from .envelopes import RulesTable, errors_naming, upgrades
from .notation import resolve
from .pickles import Recipe, plain_source
from .positions import PositionTable
from .record_lines import Claim, Comment
from .replays import play_at_table
from .results import Forfeit, best_placed, winners_of


def ending_after_what_waits(table: PositionTable) -> PositionTable:
    """0.2.0 could save a game that was over while a bonus or a question waited."""
    moment = table.moment
    if (
        moment
        and moment.step == OVER
        and (moment.waiting or moment.questions)
        and moment.overfull is not None
    ):
        warn_here("something still waits, so the game ends only after it")
        return evolve(table, moment=evolve(moment, step=SCORE))
    return table


def are_winners_of_0_2_0(claim: tuple[int, ...], game: Game, forfeit: Forfeit) -> bool:
    """It let the standings decide after any forfeit."""
    if claim == winners_of(game, forfeit) or claim != best_placed(game, forfeit):
        return False
    warn_here(
        f"it claims {listed(claim)}, who are best placed if {Seat(forfeit.seat)} leaves. "
        f"The winners are then {listed(winners_of(game, forfeit))}"
    )
    return True


def may_roll(version: int, rules: RulesTable) -> bool:
    """Until version 3, the library rolled its own die at a real table. What it wrote has `versions`."""
    return version < 3 and bool(rules.versions)


def with_stand_ins(positions: list[Any], version: int, at_table: bool) -> list[Any]:
    """Version 1 of a stored record did not say which of a real table's tiles only stand in for others."""
    if version > 1 or not at_table:
        return positions
    return [{**p, "unknown": Unknown()._asdict()} if isinstance(p, dict) else p for p in positions]


# The pickles of 0.1.0 to 0.3.0 name private paths.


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


def _ruleset(*rules: Any) -> public.Ruleset:
    return public.Ruleset._from_pickle(_recipe(*rules))


def _state(rules: tuple[Any, ...], position: object) -> public.State:
    return public.State._from_pickle(_recipe(*rules), position)


def _view(rules: tuple[Any, ...], table: object) -> public.View:
    return public.View._from_pickle(_recipe(*rules), table)


def _view_of_0_1_0(seat: int | None, rules: tuple[Any, ...], position: object) -> public.View:
    return public.View(_state(rules, position)._game, seat)


def _stored_record(rules: tuple[Any, ...], text: str) -> public.Record:
    return public.Record._from_pickle(_recipe(*rules), text)


def _replayed_record(
    start: public.State,
    moves: Sequence[actions.Action],
    names: tuple[str, ...] = (),
    draws: Sequence[Sequence[Tile]] | None = None,
    margins: Mapping[str, Any] = {},
    versions: Mapping[str, str] = {},
) -> public.Record:
    """It avoids `Record.start` and `then`, which refuse some names and draws that 0.2.0 accepted."""
    game = start._game if draws is None else with_unknown(start._game, Unknown())
    record = public.Record((public.State(game),), (), names)._with(at_table=draws is not None)
    with errors_naming(upgrades(versions, start.rules._rules.plugins)):
        for number, action in enumerate(moves):
            move, _ = play_at_table(
                game, resolve(game, action), draws[number] if draws else (), may_roll=True
            )
            record, game = record._grown(move), move.after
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


def restore_old_paths() -> None:
    """Call it last of all imports. A module that still exists gains the names, and any other is made."""
    for path, names in _OLD_PATHS.items():
        module = f"{public.__name__}.{path}"
        vars(sys.modules.setdefault(module, ModuleType(module))).update(names)
