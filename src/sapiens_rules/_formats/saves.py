"""Saves and views as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from .._core.game import Game, fixed_result, legal_actions, removed_of, stack_of
from .._core.seats import to_act
from .._core.visibility import as_read, view_misfit
from .._loading.assembly import Assembly, rules_of
from .._model.codec import within
from .._model.errors import FormatError, at
from . import migrations
from .documents import Document
from .envelopes import Envelope, RulesTable, envelope, open_envelope, stored_rules
from .positions import PositionTable, read_opening, read_view_position
from .results import ResultTable, ending_forfeit, result_table
from .snapshots import has_later_keys, snapshot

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
    to_act: Any = None
    phase: Any = None
    scores: Any = None
    winners: Any = None
    legal_actions: Any = None


def save_table(game: Game) -> dict[str, Any]:
    position, rules = snapshot(game), rules_of(game)
    return {
        **envelope("save", rules, 2 if has_later_keys(position) or rules.own_box else 1),
        "position": position,
    }


def read_save(file: Document, rules: Assembly | None, loose: Sequence[object] = ()) -> Game:
    with at(file.place):
        table = open_envelope(file.value, "save", _SaveTable)
        with stored_rules(table.rules, rules, loose) as rules, at("position"):
            return read_moment(rules, table.position)


def read_moment(rules: Assembly, table: PositionTable) -> Game:
    """A position that the library wrote."""
    return read_opening(rules, _with_its_moment(table))[0]


def _with_its_moment(table: PositionTable) -> PositionTable:
    if table.moment is None:
        raise FormatError('the key "moment" is missing')
    return migrations.ending_after_what_waits(table)


def view_table(game: Game, seat: int | None) -> dict[str, Any]:
    """The game must be a concealed one."""
    rules, acting = rules_of(game), to_act(game)
    position = {key: value for key, value in snapshot(game).items() if key not in _HIDDEN}
    legal, is_later = legal_actions(game) if seat in acting else (), has_later_keys(position)
    return {
        **envelope("view", rules, version=4 if is_later else 2 if rules.has_secrets else 1),
        **({"result": result_table(game)} if ending_forfeit(game) or fixed_result(game) else {}),
        "seat": seat,
        "current_player": acting[0] if acting else None,
        **({"to_act": list(acting)} if is_later else {}),
        "phase": game.phase.value,
        "scores": list(game.scores),
        "winners": list(game.winners),
        "legal_actions": [{"text": str(action), "action": action.to_dict()} for action in legal],
        "stack_size": len(game.stack),
        "unseen": sorted(map(str, stack_of(game) + removed_of(game))),
        "position": position,
    }


def read_view(file: Document, rules: Assembly | None) -> tuple[Game, int | None]:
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
            game = read_view_position(rules, _with_its_moment(position), ready)
        if table.version < 4 and table.result:
            game = migrations.view_with_result(game, table.result, table.seat)
        return game, table.seat
