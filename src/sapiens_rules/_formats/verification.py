"""Playing the moves of a stored record again, to check all that it says."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import cast

from .._core.game import Game, evolve
from .._core.results import Result, result_of
from .._core.visibility import reveals_to_anyone
from .._model.actions import Leave
from .._model.errors import IllegalActionError, NotationError, SetupError, printable, quote, wrong_result
from .._model.events import Event, Gained
from . import migrations
from .envelopes import errors_naming
from .history import Entry, comparable, entries_until, source_of
from .replays import Played, claim_fault, replay_move
from .text_records import Margins


def verified_moves(last: Entry, margins: Margins) -> list[Played]:
    """Each move as these rules play it. It raises `WrongResultError` where the record says anything else."""
    start, *entries = entries_until(last)
    source = source_of(last)
    if source is None:
        return [entry.played for entry in entries if entry.played]
    changes = [f"the rules changed after move {entry.number}" for entry in entries if not entry.action]
    game, moves = start.game, list[Played]()
    with errors_naming(source.upgraded or "".join(changes[-1:])):
        for entry in [start, *(entry for entry in entries if entry.action)]:
            place = f"{source.place}, the start"
            try:
                if entry.action:
                    place = f"{source.place}, move {entry.number}, {quote(str(entry.action))}"
                    moves.append(move := _again(game, entry, margins.at_table))
                    game = move.after
            except (IllegalActionError, NotationError, SetupError) as error:
                raise wrong_result(place, entry.number, f"these rules refuse it: {error}") from error
            for fault in _faults(entry, game, moves[-1] if moves else None, margins):
                raise wrong_result(place, entry.number, fault)
    return moves


def _again(game: Game, entry: Entry, at_table: bool) -> Played:
    assert entry.action is not None
    move = replay_move(game, entry.seat, entry.action, entry.events, at_table)
    if entry.position and migrations.is_forfeit_of_0_3_0(Played(game, move.action, entry.game, entry.events)):
        return migrations.forfeit_of_0_3_0(game, cast(Leave, move.action))
    return move


def _faults(entry: Entry, game: Game, move: Played | None, margins: Margins) -> Iterator[str]:
    """`game` is what the moves give, up to and with this one."""
    if move:
        for stored, own in zip_longest(entry.events, migrations.as_stored(move.events, entry.events)):
            if stored != own:
                yield f"it has {_shown(stored)}, and these rules give {_shown(own)}"
            elif (
                isinstance(stored, Gained)
                and isinstance(own, Gained)
                and stored.shares not in ((), own.shares)
            ):
                yield f"it credits other clauses with {_shown(stored)} than these rules do"
        if not (entry.reveals or isinstance(move.action, Leave)) and reveals_to_anyone(
            move.before, move.action
        ):
            yield "it reveals something hidden, and the record says that it can be undone"
    if entry.position:
        if comparable(entry.game, margins.at_table) != comparable(game, margins.at_table):
            yield "the stored position is not the one that the moves give"
        own_result = result_of(game) if move and migrations.is_forfeit_of_0_3_0(move) else _by_its_rules(game)
        for name, stored_part, own_part in zip(
            own_result._fields, result_of(entry.game), own_result, strict=True
        ):
            if stored_part != own_part:
                yield f"it has the {name} {list(stored_part)}, and the moves give {list(own_part)}"
    yield from filter(None, (claim_fault(game, claim) for claim in margins.claims.get(entry.number, ())))


def _by_its_rules(game: Game) -> Result:
    return result_of(evolve(game, result=False))


def _shown(event: Event | None) -> str:
    return "no more events" if event is None else f'the event "{printable(str(event)[:200])}"'
