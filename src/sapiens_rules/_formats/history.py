"""The moves of a record, as a chain in which each moment points to the one before it.

A record holds only its latest moment, so one more move costs the same however long the game is. A moment
that was read from JSON decodes each of its parts when that part is first needed.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile, zip_longest
from typing import Any, NamedTuple, TypeAlias

from attrs import frozen

from .._core.game import Game, evolve, value_of
from .._core.turn import advance_logged, settle
from .._core.visibility import arranged, reveals_to_anyone
from .._loading.assembly import Assembly
from .._model.actions import Action
from .._model.codec import decode_message, encode_message
from .._model.errors import IllegalActionError, NotationError, SetupError, WrongResultError, printable, quote
from .._model.events import Event
from .._model.nodes import Node
from .notation import resolve
from .replays import Played, drawn
from .saves import read_moment
from .snapshots import snapshot
from .versions import errors_naming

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
        return self.played.before.seat

    @property
    def action(self) -> Action:
        return self.played.action

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return advance_logged(self.played.before, self.action)[1]

    @cached_property
    def reveals(self) -> bool:
        return reveals_to_anyone(self.played.before, self.action)

    def position(self) -> object:
        return snapshot(self.game)

    def table(self) -> object:
        events = [encode_message(event) for event in self.events]
        return {"seat": self.seat, "action": encode_message(self.action), "events": events}


class Source(NamedTuple):
    """What the moments of one stored record share."""

    rules: Assembly
    place: str
    players: int
    at_table: bool
    upgraded: str  # names each plugin whose version has changed since it was stored

    def read(self, position: Node) -> Game:
        with errors_naming(self.upgraded):
            game = read_moment(self.rules, position, settle)
        if len(game.players) != self.players:
            position.fail(f"it has {len(game.players)} players, and the game has {self.players}")
        return game


@frozen(eq=False, repr=False)
class StoredStart:
    source: Source
    node: Node
    number = 0

    @cached_property
    def game(self) -> Game:
        return self.source.read(self.node)

    def position(self) -> object:
        return self.node.value


@frozen(eq=False, repr=False)
class StoredMove:
    previous: Moment
    number: int
    source: Source
    value: object
    after: Node | Game | None  # its position, if that was stored
    stored_reveals: bool | None  # known for the moves that can be undone, and for the one before those

    @cached_property
    def game(self) -> Game:
        if isinstance(self.after, Node):
            return self.source.read(self.after)
        return self.after or played_until(self)[-1].after

    @cached_property
    def _parts(self) -> dict[str, Node]:
        return Node(self.value, self._place).table(["seat", "action", "events"])

    @property
    def _place(self) -> str:
        return f"{self.source.place}, move {self.number}"

    @property
    def seat(self) -> int:
        return self._parts["seat"].integer(0, self.source.players - 1)

    @cached_property
    def action(self) -> Action:
        return decode_message(Action, self._parts["action"])

    @cached_property
    def events(self) -> tuple[Event, ...]:
        items = self._parts["events"].items()
        events = tuple(decode_message(Event, item) for item in items)
        for item, event in zip(items, events, strict=True):
            if not 0 <= event.seat < self.source.players:
                item.fail(f"there is no seat {quote(event.seat)} in this game")
        return events

    @cached_property
    def reveals(self) -> bool:
        if self.stored_reveals is not None:
            return self.stored_reveals
        return reveals_to_anyone(played_until(self)[-1].before, self.action)

    @cached_property
    def played(self) -> Played:
        """The move played again under today's rules. Get it by `played_until`, which does not recurse."""
        before = self.previous.played.after if isinstance(self.previous, StoredMove) else self.previous.game
        with errors_naming(self.source.upgraded):
            try:
                if self.source.at_table and (tiles := drawn(self.events)):
                    before = arranged(before, tiles, any_box=True)
                action = resolve(before, self.action)
            except (IllegalActionError, NotationError, SetupError) as error:
                raise self._disagreement(f"these rules refuse it: {error}") from error
            after, events = advance_logged(before, action)
            if self.seat != before.seat:
                raise self._disagreement(f"it was stored as p{self.seat}'s move, and p{before.seat} must act")
            for stored, own in zip_longest(self.events, events):
                if stored != own:
                    raise self._disagreement(f"it has {_shown(stored)}, and these rules give {_shown(own)}")
            if self.after and not _are_alike(self.game, after, self.source.at_table):
                raise self._disagreement("the stored position is not the one that the moves give")
        return Played(before, action, after)

    def _disagreement(self, problem: str) -> WrongResultError:
        error = WrongResultError(f"{self._place}, {quote(str(self.action))}: {problem}")
        error.move = self.number
        return error

    def position(self) -> object:
        return self.after.value if isinstance(self.after, Node) else snapshot(self.game)

    def table(self) -> object:
        return self.value


AnyMove: TypeAlias = PlayedMove | StoredMove
Moment: TypeAlias = Start | StoredStart | AnyMove


def _shown(event: Event | None) -> str:
    return "no more events" if event is None else f'the event "{printable(str(event)[:200])}"'


def _are_alike(game: Game, other: Game, at_table: bool) -> bool:
    return comparable(game, at_table) == comparable(other, at_table)


def comparable(game: Game, at_table: bool) -> tuple[object, ...]:
    """At a real table the stack is made of stand-ins, so only its size counts."""
    if at_table:
        return len(game.stack), value_of(evolve(game, deck=(), dealt=0, removed=()))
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


def read_history(table: dict[str, Node], source: Source, latest: Game) -> Moment:
    """The moment that `history_table` wrote. `latest` is its position, which the caller has read."""
    moves, undo = table["moves"].items(), table["undo"].items(MOST_UNDOABLE)
    if len(undo) > len(moves):
        table["undo"].fail(f"it has {len(undo)} positions, and there are only {len(moves)} moves")
    if not moves:
        return Start(latest)
    first = len(moves) - len(undo)  # undo can return to the position after this many moves
    positions: dict[int, Node | Game] = {**dict(enumerate(undo, first)), len(moves): latest}
    moment: Moment = StoredStart(source, table["start"])
    for number, move in enumerate(moves, 1):
        reveals = None if number < first else number == first
        moment = StoredMove(moment, number, source, move.value, positions.get(number), reveals)
    return moment
