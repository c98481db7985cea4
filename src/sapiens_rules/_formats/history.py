"""The moves of a record, as a chain in which each moment points to the one before it.

A record holds only its latest moment, so one more move costs the same however long the game is. A moment
that was read from JSON decodes each of its parts when that part is first needed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile, zip_longest
from typing import Any, NamedTuple, TypeAlias

from attrs import frozen

from .._core.game import Game, asks_of, evolve, removed_of, value_of
from .._core.stand_ins import knows_removed
from .._core.visibility import reveals_to_anyone
from .._loading.assembly import Assembly
from .._model.actions import Action, Leave
from .._model.codec import structure, within
from .._model.errors import (
    FormatError,
    IllegalActionError,
    NotationError,
    SetupError,
    WrongResultError,
    at,
    each,
    printable,
    quote,
    wrong_result,
)
from .._model.events import Event
from .._model.messages import read_message
from . import migrations
from .envelopes import errors_naming
from .notation import resolve_for
from .positions import PositionTable
from .replays import Played, drawn, play_at_table
from .saves import read_moment
from .snapshots import snapshot

MOST_UNDOABLE = 100  # a stored record holds a position for each


@frozen(eq=False, repr=False)
class Start:
    game: Game
    number = 0

    def position(self) -> object:
        return snapshot(self.game)


@frozen(eq=False, repr=False)
class PlayedMove:
    previous: Moment
    number: int
    played: Played

    @property
    def game(self) -> Game:
        return self.played.after

    @property
    def seat(self) -> int:
        return self.played.seat

    @property
    def action(self) -> Action:
        return self.played.action

    @property
    def events(self) -> tuple[Event, ...]:
        return self.played.events

    @cached_property
    def reveals(self) -> bool:
        return isinstance(self.action, Leave) or reveals_to_anyone(self.played.before, self.action)

    def position(self) -> object:
        return snapshot(self.game)

    def table(self) -> object:
        events = [event.to_dict() for event in self.events]
        return {"seat": self.seat, "action": self.action.to_dict(), "events": events}


class Source(NamedTuple):
    """What the moments of one stored record share."""

    rules: Assembly
    place: str
    players: int
    at_table: bool
    upgraded: str  # names each plugin whose version has changed since it was stored

    def read(self, position: Stored) -> Game:
        with at(f"{self.place}, {position.key}"), errors_naming(self.upgraded):
            game = read_moment(self.rules, structure(position.value, PositionTable))
            if len(game.players) != self.players:
                raise FormatError(f"it has {len(game.players)} players, and the game has {self.players}")
        return game


class Stored(NamedTuple):
    """A position that has not been read yet."""

    value: object
    key: str


@frozen(eq=False, repr=False, slots=False)
class _MoveTable:
    seat: int
    action: Any
    events: list[Any]


@frozen(eq=False, repr=False)
class StoredStart:
    source: Source
    stored: Stored
    number = 0

    @cached_property
    def game(self) -> Game:
        return self.source.read(self.stored)

    def position(self) -> object:
        return self.stored.value


@frozen(eq=False, repr=False)
class StoredMove:
    previous: Moment
    number: int
    source: Source
    value: object
    after: Stored | Game | None  # its position, if that was stored
    stored_reveals: bool | None  # known for the moves that can be undone, and for the one before those

    @cached_property
    def game(self) -> Game:
        if isinstance(self.after, Stored):
            return self.source.read(self.after)
        return self.after or played_until(self)[-1].after

    @cached_property
    def _parts(self) -> _MoveTable:
        with at(self._place):
            return structure(self.value, _MoveTable)

    @property
    def _place(self) -> str:
        return f"{self.source.place}, move {self.number}"

    @property
    def seat(self) -> int:
        seat = self._parts.seat
        with at(f"{self._place}, seat"):
            return within(seat, 0, self.source.players - 1)

    @cached_property
    def action(self) -> Action:
        value = self._parts.action
        with at(f"{self._place}, action"):
            return read_message(Action, value)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return each(f"{self._place}, events", self._parts.events, self._event)

    def _event(self, value: object) -> Event:
        event = read_message(Event, value)
        if not 0 <= event.seat < self.source.players:
            raise FormatError(f"there is no seat {quote(event.seat)} in this game")
        return event

    @cached_property
    def reveals(self) -> bool:
        if self.stored_reveals is not None:
            return self.stored_reveals
        return isinstance(self.action, Leave) or reveals_to_anyone(played_until(self)[-1].before, self.action)

    @cached_property
    def played(self) -> Played:
        """The move played again under today's rules. Get it by `played_until`, which does not recurse."""
        before = self.previous.played.after if isinstance(self.previous, StoredMove) else self.previous.game
        with errors_naming(self.source.upgraded):
            try:
                tiles = drawn(self.events) if self.source.at_table else ()
                move = play_at_table(*resolve_for(before, self.action, self.seat), tiles, own_die=True)
            except (IllegalActionError, NotationError, SetupError) as error:
                raise self._disagreement(f"these rules refuse it: {error}") from error
            if isinstance(move.action, Leave) and self.after:
                stored_move = move._replace(after=self.game, events=self.events)
                if migrations.is_forfeit_of_0_3_0(stored_move):
                    return stored_move
            for stored, own in zip_longest(self.events, move.events):
                if stored != own:
                    raise self._disagreement(f"it has {_shown(stored)}, and these rules give {_shown(own)}")
            if self.after and not _are_alike(self.game, move.after, self.source.at_table):
                raise self._disagreement("the stored position is not the one that the moves give")
        return move

    def _disagreement(self, problem: str) -> WrongResultError:
        return wrong_result(f"{self._place}, {quote(str(self.action))}", self.number, problem)

    def position(self) -> object:
        return self.after.value if isinstance(self.after, Stored) else snapshot(self.game)

    def table(self) -> object:
        return self.value


AnyMove: TypeAlias = PlayedMove | StoredMove
Moment: TypeAlias = Start | StoredStart | AnyMove


def _shown(event: Event | None) -> str:
    return "no more events" if event is None else f'the event "{printable(str(event)[:200])}"'


def _are_alike(game: Game, other: Game, at_table: bool) -> bool:
    return comparable(game, at_table) == comparable(other, at_table)


def comparable(game: Game, at_table: bool) -> tuple[object, ...]:
    """At a real table the stack is made of stand-ins, so only its size counts.

    An earlier release did not store which payloads are secret.
    """
    game = evolve(game, result=False, asks=tuple(ask._replace(is_secret=False) for ask in asks_of(game)))
    if at_table:
        removed = removed_of(game) if knows_removed(game) else ()
        return len(game.stack), value_of(evolve(game, deck=(), dealt=0, removed=removed, unknown=False))
    return value_of(game)


def chain_of(start: Game, played: Iterable[Played]) -> Moment:
    moment: Moment = Start(start)
    for number, move in enumerate(played, 1):
        moment = PlayedMove(moment, number, move)
    return moment


def backwards(moment: Moment) -> Iterator[AnyMove]:
    """The moves that led to a moment, the latest first."""
    while isinstance(moment, PlayedMove | StoredMove):
        yield moment
        moment = moment.previous


def moves_until(moment: Moment) -> list[AnyMove]:
    return [*backwards(moment)][::-1]


def played_until(moment: Moment) -> list[Played]:
    """Each move with the games before and after it. Stored moves are played again, and checked."""
    return [move.played for move in moves_until(moment)]


def earlier(moment: Moment, moves: int) -> Moment:
    for move in islice(backwards(moment), moves):
        moment = move.previous
    return moment


def undoable(moment: Moment) -> list[AnyMove]:
    """The last moves by which nobody has learnt anything hidden, the latest first."""
    return list(takewhile(lambda move: not move.reveals, islice(backwards(moment), MOST_UNDOABLE)))


def history_table(moment: Moment) -> dict[str, Any]:
    return {
        "start": earlier(moment, moment.number).position(),
        "moves": [move.table() for move in moves_until(moment)],
        "undo": [move.previous.position() for move in reversed(undoable(moment))],
        "position": moment.position(),
    }


def read_history(
    start: object, moves: Sequence[object], undo: Sequence[object], latest: Game, source: Source
) -> Moment:
    """The moment that `history_table` wrote. `latest` is its position, which the caller has read."""
    if len(undo) > min(len(moves), MOST_UNDOABLE):
        raise FormatError(f"undo has {len(undo)} positions, which are too many for {len(moves)} moves")
    if not moves:
        return Start(latest)
    first = len(moves) - len(undo)  # undo can return to the position after this many moves
    positions: dict[int, Stored | Game] = {len(moves): latest}
    positions |= {first + n: Stored(value, f"undo, item {n + 1}") for n, value in enumerate(undo)}
    moment: Moment = StoredStart(source, Stored(start, "start"))
    for number, move in enumerate(moves, 1):
        reveals = None if number < first else number == first
        moment = StoredMove(moment, number, source, move, positions.get(number), reveals)
    return moment
