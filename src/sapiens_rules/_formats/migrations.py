"""All that reads what an earlier release wrote, where today's readers would not."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

import attrs

import sapiens_rules as public  # used only as a pickle opens, by when it is whole

from .. import actions, events
from .._core.game import Game, Unknown, evolve
from .._core.results import FORFEITED, Result, best_standing, places_of
from .._core.stand_ins import with_unknown
from .._core.turn import OVER, SCORE
from .._core.visibility import conceal
from .._loading.plugins import ImportPath, SourceFile
from .._model.actions import Forfeit, Leave
from .._model.board import Box, NewTerrain, Square, Terrain
from .._model.cells import Cell
from .._model.errors import FormatError, at, listed, warn_here, wrong_result
from .._model.events import Event, is_no_gain
from .._model.tiles import Marker, Seat, Tile
from .components import components_table
from .envelopes import RulesTable, errors_naming, upgrades
from .history import Entry, Source, StoredMove
from .notation import resolve
from .pickles import Recipe, plain_source
from .positions import PositionTable
from .record_lines import Claim, Comment
from .replays import Played, play_at_table, replay_move
from .results import ResultTable, with_result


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
        return attrs.evolve(table, moment=attrs.evolve(moment, step=SCORE))
    return table


# Until 0.3.0 a forfeit ended the game for everyone, and was kept beside a position that it left as it was.


def _ended_by(game: Game, forfeit: Forfeit) -> Game:
    return evolve(
        game, forfeits=(forfeit,), step=game._rules.steps[FORFEITED], asks=(), waiting=(), seat=game.turn
    )


def _best_placed(game: Game, leaver: int) -> tuple[int, ...]:
    return best_standing(game, sorted(seat for team in game.teams if leaver not in team for seat in team))


def forfeit_of_0_3_0(game: Game, action: Leave, stored: ResultTable | None = None) -> Played:
    """Those won who would as things stood, but for the team that left."""
    rules, after = game._rules, _ended_by(game, Forfeit(action.seat, action.reason))
    if stored:
        result = stored.read(after)
    else:
        gone = next(team for team in game.teams if action.seat in team)
        winners = tuple(sorted({*rules.winners(game)} - {*gone})) or _best_placed(game, action.seat)
        result = Result(game.scores, winners, places_of(after, winners, game.scores))
    left = events.Left(action.seat, action.reason, rules.leaving_clause)
    ended = events.GameEnded(game.turn, result.scores, result.winners, rules.winners_clause)
    return Played(game, action, with_result(after, result), (left, ended))


def as_stored(own: tuple[Event, ...], stored: tuple[Event, ...]) -> tuple[Event, ...]:
    """0.3.0 had no event where an `Earning` left nothing to gain."""
    return own if any(map(is_no_gain, stored)) else tuple(event for event in own if not is_no_gain(event))


def is_forfeit_of_0_3_0(move: Played) -> bool:
    before, after = move.before, move.after
    if not isinstance(move.action, Leave) or before.forfeits or not before._rules.plays_on:
        return False
    is_untouched = (after.players, after.upcoming) == (before.players, before.upcoming)
    return is_untouched and [type(event) for event in move.events] == [events.Left, events.GameEnded]


def stored_forfeit(game: Game, table: ResultTable) -> Played:
    assert table.forfeit is not None
    with at("result, forfeit"):
        if game.is_over:
            raise FormatError("the game was over already")
        action = Leave(*table.forfeit.read(len(game.players)))
    return forfeit_of_0_3_0(game, action, table)


def view_with_result(game: Game, table: ResultTable, viewer: int | None) -> Game:
    """Version 3 of a view."""
    ended = stored_forfeit(game, table).after if table.forfeit else with_result(game, table.read(game))
    return conceal(ended, viewer)


def are_winners_of_0_2_0(claim: tuple[int, ...], last: Played) -> bool:
    """It let the standings decide after any forfeit."""
    winners = last.after.winners
    if claim == winners or not is_forfeit_of_0_3_0(last) or claim != _best_placed(last.before, last.seat):
        return False
    warn_here(
        f"it claims {listed(claim)}, who are best placed if {Seat(last.seat)} leaves. "
        f"The winners are then {listed(winners)}"
    )
    return True


def may_roll(version: int, rules: RulesTable) -> bool:
    """Until version 3, the library rolled its own die at a real table. What it wrote has `versions`."""
    return version < 3 and bool(rules.versions)


def history_of_0_3_0(
    moves: Sequence[StoredMove],
    positions: list[Any],
    result: ResultTable | None,
    at_table: bool,
    source: Source,
) -> Entry:
    """Version 1 of a stored record has only its start, and the positions that undo could return to.

    The moves give the others, as long as they give their events.
    """
    start, *last = [_with_stand_ins(position) if at_table else position for position in positions]
    first = len(moves) + 1 - len(last)  # undo could return to the position after this many moves
    if first < 0 or (first == 0 and last[0] != start):
        raise wrong_result(source.place, 0, "the stored position is not the one that the moves give")
    if result and not result.forfeit and isinstance(last[-1], dict):
        last[-1] = {**last[-1], "result": {"scores": list(result.scores), "winners": list(result.winners)}}
    stored = dict(enumerate(last, first))
    entry = Entry(None, (), source=source, position=stored.get(0, start))
    latest = entry.game
    game: Game | None = latest
    for number, move in enumerate(moves, 1):
        game = game and _if_it_agrees(game, move, at_table)
        known = {"game": game} if game and number not in stored else {"position": stored.get(number)}
        entry = Entry(
            entry, move.events, move.seat, move.action, source=source, reveals=number <= first, **known
        )
        if number in stored:
            latest = entry.game  # read now, so that no change is worked out from what is no position
    if result and result.forfeit:
        with at(source.place):
            _, action, after, told, _ = ending = stored_forfeit(latest, result)
        return Entry(entry, told, ending.seat, action, source=source, game=after)
    return entry


def _with_stand_ins(position: object) -> object:
    return {**position, "unknown": Unknown()._asdict()} if isinstance(position, dict) else position


def _if_it_agrees(game: Game, move: StoredMove, at_table: bool) -> Game | None:
    with suppress(Exception):  # an upgraded rule may raise anything at an earlier one's game
        if move.action:
            played = replay_move(game, move.seat, move.action, move.events, at_table)
            if as_stored(played.events, move.events) == move.events:
                return played.after
    return None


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
            move = play_at_table(game, resolve(game, action), draws[number] if draws else (), own_die=True)
            record, game = record._grown(move), move.after
    if forfeit := margins.get("forfeit"):
        record = record._grown(forfeit_of_0_3_0(game, Leave(*forfeit)))
    return record._with(**{name: value for name, value in margins.items() if name != "forfeit"})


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
