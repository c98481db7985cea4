"""Saves and views as JSON."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve, frozen

from .._core.game import Game, legal_actions, unknown_of
from .._core.turn import settle
from .._core.visibility import as_read, view_misfit
from .._loading.assembly import Assembly, rules_of
from .._model.codec import within
from .._model.errors import FormatError, at
from .._model.words import Phase
from . import migrations
from .documents import Document
from .envelopes import Envelope, RulesTable, envelope, open_envelope, stored_rules
from .positions import PositionTable, read_position
from .results import Result, ResultTable, read_result, result_table
from .snapshots import snapshot

_HIDDEN = ("stack", "removed", "die")


@frozen(eq=False, repr=False, slots=False)
class _SaveTable(Envelope):
    rules: RulesTable
    position: PositionTable


@frozen(eq=False, repr=False, slots=False)
class _ViewTable(_SaveTable):
    seat: int | None
    stack_size: int
    unseen: list[str]
    result: ResultTable | None = None
    # A view carries these for clients that cannot run the rules. Reading one works them out again.
    current_player: Any = None
    phase: Any = None
    scores: Any = None
    winners: Any = None
    legal_actions: Any = None


def save_table(game: Game) -> dict[str, Any]:
    return {**envelope("save", rules_of(game), 2 if unknown_of(game) else 1), "position": snapshot(game)}


def read_save(file: Document, rules: Assembly | None, loose: Sequence[object] = ()) -> Game:
    with at(file.place):
        table = open_envelope(file.value, "save", _SaveTable)
        with stored_rules(table.rules, rules, loose) as rules, at("position"):
            return read_moment(rules, table.position)


def read_moment(rules: Assembly, table: PositionTable, ready: Callable[[Game], Game] = settle) -> Game:
    """A position that the library wrote."""
    if table.moment is None:
        raise FormatError('the key "moment" is missing')
    return read_position(rules, migrations.ending_after_what_waits(table), ready)


def view_table(game: Game, seat: int | None, result: Result | None = None) -> dict[str, Any]:
    """The game must be a concealed one. Version 2 adds hidden tiles, and version 3 the `result`."""
    rules, current = rules_of(game), None if game.is_over or result else game.seat
    legal = legal_actions(game) if current is not None and seat == current else ()
    return {
        **envelope("view", rules, version=3 if result else 2 if rules.has_secrets else 1),
        **({"result": result_table(result)} if result else {}),
        "seat": seat,
        "current_player": current,
        "phase": (Phase.OVER if result else game.phase).value,
        "scores": list((result or game).scores),
        "winners": list((result or game).winners),
        "legal_actions": [{"text": str(action), "action": action.to_dict()} for action in legal],
        "stack_size": len(game.stack),
        "unseen": sorted(map(str, game.stack + game.removed)),
        "position": {key: value for key, value in snapshot(game).items() if key not in _HIDDEN},
    }


def read_view(file: Document, rules: Assembly | None) -> tuple[Game, int | None, Result | None]:
    def ready(game: Game) -> Game:
        if problem := view_misfit(game, table.seat):
            raise FormatError(problem)
        return as_read(game, table.seat)

    with at(file.place):
        table = open_envelope(file.value, "view", _ViewTable)
        for key in (*_HIDDEN, "stack_size", "unknown"):
            if getattr(table.position, key) is not None:
                raise FormatError(f'the position of a view has no "{key}"')
        with at("seat"):
            within(table.seat or 0, 0, max(0, len(table.position.players) - 1))
        with at("stack_size"):
            size = within(table.stack_size, 0, len(table.unseen))
        position = evolve(table.position, stack=table.unseen[:size], removed=table.unseen[size:])
        with stored_rules(table.rules, rules) as rules, at("position"):
            game = read_moment(rules, position, ready)
        return game, table.seat, read_result(table.result, game)
