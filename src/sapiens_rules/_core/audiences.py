"""Who may see each part of a game and each event, and noticing when a rule reads what some may not.

This is the only place that says what is hidden. Views and samples (visibility.py), logs, previews and the
secrecy of a payload all follow from it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Final, NoReturn, TypeAlias, TypeVar

import attrs

from .._model import events
from .._model.errors import SetupError, WrongTypeError, quote
from .._model.events import Event
from .._model.tiles import STACK, Pile, Tile, face_down

if TYPE_CHECKING:
    from .._model.questions import Ask
    from .game import Game
    from .tables import Tables

T = TypeVar("T")
Audience: TypeAlias = tuple[int, ...] | None
"""The seats that see something, or None for everyone, spectators included."""
EVERYONE: Final = None
NOBODY: Final = ()  # as for the stack, the removed tiles and the die


def includes(audience: Audience, viewer: int | None) -> bool:
    return audience is EVERYONE or viewer in audience


def of_pile(rules: Tables, pile: Pile) -> Audience:
    if pile == STACK:
        return NOBODY
    return (pile,) if rules.hidden_hands and isinstance(pile, int) else EVERYONE


def of_memory(rules: Tables, name: str, seat: int | None) -> Audience:
    memory = rules.memories.get(name)
    if memory is None:  # an upgrade has removed it, and it may have been a secret
        return NOBODY
    if not memory.secret:
        return EVERYONE
    return (seat,) if memory.per_seat and seat is not None else NOBODY


def of_payload(ask: Ask) -> Audience:
    return ask.asked if ask.is_secret else EVERYONE


def of_answer(seat: int) -> Audience:
    return (seat,)


_OPEN_EVENTS = frozenset(
    [
        *(events.GameStarted, events.RoundStarted, events.TurnStarted, events.Left),
        *(events.TurnEnded, events.RoundEnded, events.GameEnding, events.GameEnded),
        *(events.Placed, events.Abandoned, events.Passed, events.Taken, events.Discarded),
        *(events.Gained, events.Counted, events.PiecePut, events.PieceRemoved),
        *(events.BonusEarned, events.BonusUsed, events.BonusLapsed),
        *(events.TokenWon, events.TokenUsed, events.TokenLost),
        *(events.Rolled, events.Asked, events.Changed),
    ]
)


def of_event(rules: Tables, event: Event) -> Audience:
    """Who sees the whole of an event. One that is not named here is hidden from everyone."""
    if type(event) in _OPEN_EVENTS:
        return EVERYONE
    match event:
        case events.TileMoved(source=source, target=target):
            before, after = of_pile(rules, source), of_pile(rules, target)
            return EVERYONE if before is EVERYONE or after is EVERYONE else before + after
        case events.Marked(holder=holder) | events.Unmarked(holder=holder):
            return of_pile(rules, holder)
        case events.Kept(seat, memory):
            return of_memory(rules, memory, seat)
        case events.Answered(seat):
            return of_answer(seat)
        case events.Announced(to=seats):
            return seats
    return NOBODY


def _masked(event: Event) -> Event | None:
    """What is left of an event for those outside its audience, if anything."""
    match event:
        case events.TileMoved() | events.Marked() | events.Unmarked():
            return attrs.evolve(event, tile=face_down(event.tile))
        case events.Answered():
            return attrs.evolve(event, choice=())
    return None


def is_shown(rules: Tables, event: Event) -> bool:
    """Whether an event is for players to read, and is not a plugin's bookkeeping."""
    memory = rules.memories.get(event.memory) if isinstance(event, events.Kept) else None
    return memory is None or memory.shown


def seen(rules: Tables, emitted: Iterable[Event], viewer: int | None) -> Iterator[Event]:
    """Events as a seat may know them, without any bookkeeping."""
    for event in emitted:
        if not isinstance(event, Event):
            raise WrongTypeError(f"expected the events of one move, and one of them is {quote(event)}")
        own = event if includes(of_event(rules, event), viewer) else _masked(event)
        if own and is_shown(rules, own):
            yield own


# Reading what is hidden. It ends a preview, and it makes the payloads of the effect that did it secret.


class Peeked(BaseException):
    """Stops a previewed move. It is no `Exception`, so that a plugin's own handlers let it through."""


@attrs.define
class Watch:
    """One move, as it is previewed for one seat."""

    viewer: int | None
    has_peeked: bool = False
    log: tuple[Event, ...] | None = None  # the events of the game that was read


WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)
KNOWS_A_SECRET: ContextVar[bool | None] = ContextVar("knows a secret", default=None)
"""Whether the house rule's effect that is running has read or been handed one. None outside any."""


def note_read(audience: Audience, game: Game | None = None) -> None:
    """Say that a rule is about to learn something that only this audience sees."""
    if audience is not EVERYONE:
        if KNOWS_A_SECRET.get() is False:
            KNOWS_A_SECRET.set(True)
        note_use(audience, game)


def note_use(audience: Audience, game: Game | None = None) -> None:
    """Say that the game is about to depend on something hidden, as in a deal. The rule learns no secret."""
    watch = WATCH.get()
    if watch and not includes(audience, watch.viewer):
        watch.has_peeked = True
        stopped_in(game)


def stopped_in(game: Any) -> NoReturn:
    """Pass a `Peeked` on. The innermost game that has the move's log gives the events that came before."""
    watch = WATCH.get()
    if watch and watch.log is None and getattr(game, "_logs", None) == "yes":
        watch.log = game._log
    raise Peeked


def reads_a_secret(function: Callable[[Game], object], game: Game) -> bool:
    token = KNOWS_A_SECRET.set(False)
    try:
        function(game)
        return bool(KNOWS_A_SECRET.get())
    finally:
        KNOWS_A_SECRET.reset(token)


def _reading(method: Callable[..., T]) -> Callable[..., T]:
    """A method of a tuple, as one that first notes the read."""
    return lambda tiles, *arguments: method(tiles.read(), *arguments)


class _Noting(tuple[Tile, ...]):
    """Hidden tiles. Anyone may count them, so an accessor alone cannot tell whether a rule reads them."""

    note: Callable[[], object]

    def unread(self) -> tuple[Tile, ...]:
        return tuple(super().__iter__())

    def read(self) -> tuple[Tile, ...]:
        self.note()
        return self.unread()

    def __getitem__(self, at: Any) -> Any:
        return noting(self.unread()[at], self.note) if isinstance(at, slice) else self.read()[at]

    def __add__(self, other: Any) -> Any:
        if isinstance(other, _Noting):
            return noting(self.unread() + other.unread(), lambda: (self.note(), other.note()))
        return noting(self.unread() + other, self.note)

    def __radd__(self, other: Any) -> Any:
        return noting(other + self.unread(), self.note)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple) and len(other) == len(self) and self.read() == other

    __ne__ = object.__ne__
    __reduce_ex__ = _reading(lambda tiles, protocol: (tuple, (tiles,)))
    __iter__, __contains__ = _reading(tuple.__iter__), _reading(tuple.__contains__)
    index, count = _reading(tuple.index), _reading(tuple.count)
    __hash__, __repr__ = _reading(hash), _reading(repr)
    __mul__ = __rmul__ = _reading(tuple.__mul__)
    __lt__, __le__ = _reading(tuple.__lt__), _reading(tuple.__le__)
    __gt__, __ge__ = _reading(tuple.__gt__), _reading(tuple.__ge__)


def noting(tiles: tuple[Tile, ...], note: Callable[[], Any]) -> tuple[Tile, ...]:
    if not tiles:
        return tiles
    hidden = _Noting(tiles)
    hidden.note = note
    return hidden


def hidden_tiles(
    tiles: tuple[Tile, ...], audience: Audience, are_stand_ins: bool = False
) -> tuple[Tile, ...]:
    """Tiles to hand to a rule. Whatever it does but count, slice or join them is noted as a read."""

    def note() -> None:
        if are_stand_ins:
            raise SetupError(
                "a rule looks at unseen tiles, and nobody at a real table has said what they are"
            )
        note_read(audience)

    return noting(tiles, note)
