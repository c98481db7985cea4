"""What has happened in a game: a chain of entries, each with a move, its events and the position after it.

A record holds only its latest entry, so one more move costs the same however long the game is.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from attrs import frozen

from .._core.audiences import EVERYONE, NOBODY
from .._core.game import Game, asks_of, evolve, fixed_result, removed_of, value_of
from .._core.results import result_of
from .._core.stand_ins import knows_removed
from .._core.visibility import reveals_to_anyone
from .._loading.assembly import Assembly
from .._model.actions import Action, Leave
from .._model.codec import structure
from .._model.errors import FormatError, at, quote, wrong_result
from .._model.events import Announced, Event, Kept, kept_phrase
from .._model.phrases import Phrase
from .envelopes import errors_naming
from .positions import PositionTable, read_as_played, read_to_go_on
from .replays import Played
from .snapshots import result_keys, snapshot

Table: TypeAlias = dict[str, Any]
_RULES_CHANGED = Phrase("rules-changed", "The rules have changed, and the game goes on under the new ones.")


@frozen(eq=False, repr=False, slots=False)
class MemoryTable:
    """Who was told of a memory's changes. A record stores it, since an upgrade may take the memory away."""

    per_seat: bool
    secret: bool
    shown: bool


class Source(NamedTuple):
    """What the entries of one stored record share."""

    rules: Assembly
    place: str
    stored_rules: Table  # as the file names them
    memories: Mapping[str, MemoryTable]
    upgraded: str  # names each plugin that has changed since, if any has


class StoredMove(NamedTuple):
    seat: int | None
    action: Action | None
    events: tuple[Event, ...]
    change: object
    reveals: bool


class Entry:
    """A move, or with no action the start of the record or a change of its rules.

    One that was just played has its `game`, and one that was read has its `position`. Each gives the other.
    """

    played: Played | None = None
    source: Source | None = None

    def __init__(
        self,
        previous: Entry | None,
        events: tuple[Event, ...],
        seat: int | None = None,
        action: Action | None = None,
        **known: object,
    ) -> None:
        self.previous, self.events, self.seat, self.action = previous, events, seat, action
        self.number: int = previous.number + (action is not None) if previous else 0  # of moves so far
        vars(self).update(known)

    def then(self, move: Played) -> Entry:
        return Entry(self, move.events, move.seat, move.action, played=move, game=move.after)

    @property
    def told(self) -> Iterator[Event]:
        """Its events for a log, where a memory that is gone reads as it did, for those who read it then."""
        for event in self.events:
            if isinstance(event, Kept) and self.source and event.memory not in self.source.rules.memories:
                if (memory := self.source.memories.get(event.memory)) and memory.shown:
                    yield _as_announcement(event, memory)
            else:
                yield event

    @cached_property
    def position(self) -> Table | None:
        """With the scores, which other rules may not give. An earlier release did not store every one."""
        return {**snapshot(self.game), **result_keys(result_of(self.game))}

    @cached_property
    def game(self) -> Game:
        assert self.source is not None
        with errors_naming(self.source.upgraded), at(self.source.place):
            if self.position is None:
                problem = "0.3.0 did not store this position, and the moves no longer give it"
                raise wrong_result(f"move {self.number}", self.number, problem)
            with at(f"the position after move {self.number}"):
                return read_as_played(self.source.rules, structure(self.position, PositionTable))

    @cached_property
    def reveals(self) -> bool:
        """Whether anyone has learnt something hidden by the move."""
        if self.played is None or isinstance(self.action, Leave):
            return False
        return reveals_to_anyone(self.played.before, self.played.action)

    @cached_property
    def written(self) -> Table:
        """As an item of a stored record's `moves`."""
        assert self.previous is not None
        earlier = next(entry.position for entry in backwards(self.previous) if entry.position)
        return {
            "seat": self.seat,
            "action": self.action and self.action.to_dict(),
            "events": [event.to_dict() for event in self.events],
            "change": self.position and change_between(earlier, self.position),
            **({"reveals": True} if self.reveals else {}),
        }


def _as_announcement(event: Kept, memory: MemoryTable) -> Event:
    owner = event.seat if memory.per_seat else None
    audience = EVERYONE if not memory.secret else NOBODY if owner is None else (owner,)
    return Announced(event.seat, kept_phrase(owner, event.memory, event.value), audience, event.cause)


def source_of(entry: Entry) -> Source | None:
    """None for a record that was played, and not read from JSON."""
    return next((earlier.source for earlier in backwards(entry) if earlier.source), None)


def backwards(entry: Entry | None) -> Iterator[Entry]:
    while entry:
        yield entry
        entry = entry.previous


def entries_until(entry: Entry) -> list[Entry]:
    return [*backwards(entry)][::-1]


def moves_until(entry: Entry) -> list[Entry]:
    return [entry for entry in entries_until(entry) if entry.action]


def to_go_on_from(entry: Entry) -> Entry:
    """The same entry, or one after it that brings a running game under rules that have changed."""
    game, source = entry.game, entry.source
    if game.is_over or source is None or not (source.upgraded or fixed_result(game)):
        return entry
    with errors_naming(source.upgraded), at(source.place), at("position"):
        game, events = read_to_go_on(source.rules, structure(entry.position, PositionTable))
    return Entry(entry, (Announced(game.turn, _RULES_CHANGED, None, ""), *events), game=game)


def comparable(game: Game, at_table: bool) -> tuple[object, ...]:
    """At a real table the stack is made of stand-ins, so only its size counts.

    An earlier release did not store which payloads are secret.
    """
    game = evolve(game, result=False, asks=tuple(ask._replace(is_secret=False) for ask in asks_of(game)))
    if at_table:
        removed = removed_of(game) if knows_removed(game) else ()
        return len(game.stack), value_of(evolve(game, deck=(), dealt=0, removed=removed, unknown=False))
    return value_of(game)


# A change has the keys of a position that differ, with null for one that is gone.


_NESTED = ("moment", "result")  # these keys hold changes too, as does each player


def change_between(old: Table, new: Table) -> Table:
    change: Table = dict.fromkeys(key for key in old if key not in new)
    for key, value in new.items():
        if value == old.get(key):
            continue
        if key == "players":
            pairs = enumerate(zip(old[key], value, strict=True))
            change[key] = {str(seat): change_between(was, now) for seat, (was, now) in pairs if was != now}
        else:
            change[key] = change_between(old.get(key) or {}, value) if value and key in _NESTED else value
    return change


def changed(old: object, change: object) -> Table:
    """It shares with the old position all that is the same."""
    new = dict(_table(old))
    for key, value in _table(change).items():
        if value is None:
            new.pop(key, None)
        elif key == "players":
            new[key] = _changed_players(new.get(key), _table(value))
        else:
            new[key] = changed(new.get(key) or {}, value) if key in _NESTED else value
    return new


def _changed_players(players: object, changes: Table) -> list[Any]:
    by_seat = {str(seat): player for seat, player in enumerate(players)} if isinstance(players, list) else {}
    for seat, change in changes.items():
        if seat not in by_seat:
            raise FormatError(f"there is no seat {quote(seat)} in this game")
        by_seat[seat] = changed(by_seat[seat], change)
    return list(by_seat.values())


def _table(value: object) -> Table:
    if not isinstance(value, dict):
        raise FormatError(f"expected a table of keys and values, not {quote(value)}")
    return value
