"""What happens when an action is applied. `str(event)` is a sentence."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias

from attrs import field, frozen

from .actions import Reason
from .cells import Cell
from .codec import Shares
from .messages import Message
from .phrases import Noun, Phrase, phrased
from .plain import Plain
from .tiles import OUT, POOL, STACK, Arguments, Holder, Pile, Seat, Tile


class Event(Message):
    """The base of every event. Each has `seat` as its first field, and a `cause`."""

    __slots__ = ()
    _public_module = "events"
    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def __str__(self) -> str:
        return f"{sentence(self)} ({self.cause})"


@frozen(slots=False)
class GameStarted(Event):
    """A new game has been set up, and its first round is about to start. Loading a game does not emit it."""

    seat: int
    """Seat 0."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class RoundStarted(Event):
    """A round begins, and `game.upcoming` has all its seats. Loading a game does not emit it."""

    seat: int
    """The first seat of the round, unless a reaction changes the order."""
    round: int
    """The round, from 1."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class TurnStarted(Event):
    """A seat's turn begins. Loading a position starts its turn too."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Placed(Event):
    """A tile is placed. Reactions to it run after the food and the cave, and before bonuses are earned."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile, with any marker that it carried."""
    first: Cell
    """The cell under the tile's first half."""
    second: Cell
    """The cell under its second half."""
    connected: tuple[Cell, ...]
    """The cells of its connected halves."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Gained(Event):
    """Food or shelter changes by this much. A loss is negative."""

    seat: int
    """The seat that it concerns."""
    food: int
    """The change in food."""
    shelter: int
    """The change in shelter."""
    cause: str
    """The id of the clause behind it, or of the last `Earning` that has changed the amount."""
    shares: Shares = field(default=(), eq=False, repr=False)
    """If one has, each clause with its own food and shelter. They may add up to nothing."""

    def by_clause(self) -> Shares:
        """Its `shares`, or else all of it for its `cause`."""
        return self.shares or ((self.cause, self.food, self.shelter),)

    def to_dict(self) -> dict[str, Any]:
        """A dict that JSON can hold, with a `type` and a key for each field, but for empty `shares`."""
        return {key: value for key, value in super().to_dict().items() if value != []}


@frozen(slots=False)
class BonusEarned(Event):
    """A bonus begins to wait."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class BonusUsed(Event):
    """A bonus is resolved. The events of its effect follow."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class BonusLapsed(Event):
    """A waiting bonus is declined, or has no legal choice."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    declined: bool
    """Whether the player skipped it."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class TokenWon(Event):
    """A token becomes held."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class TokenUsed(Event):
    """A held token is used. The events of its effect follow."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class TokenLost(Event):
    """A token becomes used with no effect, as when a tile covers it without winning it."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Abandoned(Event):
    """A seat's living tiles become abandoned."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Passed(Event):
    """A seat passes."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Taken(Event):
    """A tile is taken from the pool to refill the hand."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Discarded(Event):
    """A pool tile is discarded at the end of a turn."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class TileMoved(Event):
    """A tile is dealt from the stack, or a plugin moves it."""

    seat: int
    """The seat that was acting, which may not be one whose hand changes."""
    tile: Tile
    """The tile."""
    source: Pile
    """Where it was: a seat's hand by number, `"pool"`, `"stack"` or `"out"`."""
    target: Pile
    """Where it goes."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Marked(Event):
    """A marker is put on a tile, which is given with it."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile."""
    holder: Holder
    """The seat whose hand has it, or `"pool"`."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Unmarked(Event):
    """A plugin takes the marker off a tile, which is given with it."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile."""
    holder: Holder
    """The seat whose hand has it, or `"pool"`."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class PiecePut(Event):
    """A piece is put on a cell."""

    seat: int
    """The seat that it concerns."""
    piece: str
    """The piece's name."""
    board: int
    """The seat whose board it is."""
    cell: Cell
    """The cell."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class PieceRemoved(Event):
    """A piece is taken off a cell."""

    seat: int
    """The seat that it concerns."""
    piece: str
    """The piece's name."""
    board: int
    """The seat whose board it is."""
    cell: Cell
    """The cell."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Counted(Event):
    """One of a seat's counters changes by this much."""

    seat: int
    """The seat that it concerns."""
    counter: str
    """The counter's name."""
    amount: int
    """The change, which is negative for a loss."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Kept(Event):
    """A plugin keeps a value in one of its memories."""

    seat: int
    """The seat that it concerns."""
    memory: str
    """The memory's name."""
    value: Plain
    """Its new value."""
    cause: str
    """The id of the clause behind it."""

    def __str__(self) -> str:
        return f"p{self.seat:d} sets {self.memory} to {self.value!r} ({self.cause})"


@frozen(slots=False)
class Rolled(Event):
    """A die is rolled."""

    seat: int
    """The seat that it concerns."""
    sides: int
    """How many sides the die has."""
    value: int
    """What it shows, from 1."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Asked(Event):
    """A seat is asked for a decision."""

    seat: int
    """The seat that it concerns."""
    decision: str
    """The decision's name."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Answered(Event):
    """A seat seals its answer to a decision that is answered together. Nothing can react to it."""

    seat: int
    """The seat that it concerns."""
    decision: str
    """The decision's name."""
    choice: Arguments
    """The values of the answer. For any other seat, there are none."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Announced(Event):
    """A plugin puts a sentence in the log."""

    seat: int
    """The seat that was acting."""
    text: Phrase
    """The sentence."""
    to: tuple[int, ...] | None
    """The seats that are told, or None for everyone."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Left(Event):
    """A seat has left the game, and so have the tiles of its hand."""

    seat: int
    """The seat that it concerns."""
    reason: Reason
    """`"resignation"` or `"time-out"`."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class Changed(Event):
    """A plugin changes something that has no event of its own. Read the new state to see how."""

    seat: int
    """The seat that it concerns."""
    what: str
    """`"board"`, `"tokens"`, `"stack"`, `"order"`, `"turn"`, `"skips"` for a turn to be missed, or `"hand"`
    for tiles that were given to a seat that has left."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class TurnEnded(Event):
    """A seat's turn is over, and the pool is about to be dealt back up."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class RoundEnded(Event):
    """Every turn of a round has been played or skipped. Reactions run before the endings are checked."""

    seat: int
    """The seat that played last."""
    round: int
    """The round, from 1."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class GameEnding(Event):
    """The last turn is over, and `seat` played it. Reactions to this are the last that can score."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""


@frozen(slots=False)
class GameEnded(Event):
    """The game is over. Nothing can react to it."""

    seat: int
    """The seat that it concerns."""
    scores: tuple[int, ...]
    """Each seat's score."""
    winners: tuple[int, ...]
    """The seats that won, who may be none."""
    cause: str
    """The id of the clause behind it."""

    def __str__(self) -> str:
        winners = " and ".join(f"p{seat:d}" for seat in self.winners) or "nobody"
        return f"the game is over, won by {winners} ({self.cause})"


ROUTINE = (TurnStarted, TurnEnded, RoundStarted, RoundEnded)  # which only say that play goes on
_PILES: dict[object, Phrase] = {
    POOL: Phrase("pool", "the pool"),
    STACK: Phrase("stack", "the stack"),
    OUT: Phrase("discards", "the discards"),
}
_SENTENCES: dict[type, Phrase] = {
    GameStarted: Phrase("game-started", "the game starts"),
    RoundStarted: Phrase("round-started", "round {round} starts"),
    RoundEnded: Phrase("round-ended", "round {round} ends"),
    TurnStarted: Phrase("turn-started", "{seat} starts a turn"),
    Placed: Phrase("placed", "{seat} places {tile} on {first} and {second}"),
    BonusEarned: Phrase("bonus-earned", "{seat} earns the {scene} bonus"),
    BonusUsed: Phrase("bonus-used", "{seat} uses the {scene} bonus"),
    BonusLapsed: Phrase("bonus-lapsed", "{seat} cannot use the {scene} bonus"),
    TokenWon: Phrase("token-won", "{seat} wins the {scene} token"),
    TokenUsed: Phrase("token-used", "{seat} uses the {scene} token"),
    TokenLost: Phrase("token-lost", "{seat} loses the {scene} token"),
    Abandoned: Phrase("abandoned", "{seat} abandons the tribe"),
    Passed: Phrase("passed", "{seat} passes"),
    Taken: Phrase("taken", "{seat} takes {tile}"),
    Discarded: Phrase("discarded", "{seat} discards {tile}"),
    TileMoved: Phrase("tile-moved", "{seat} moves {tile} from {source} to {target}"),
    Marked: Phrase("marked", "{seat} marks {tile} in {holder}"),
    Unmarked: Phrase("unmarked", "{seat} takes the marker off {tile} in {holder}"),
    PiecePut: Phrase("piece-put", "{seat} puts a {piece} on {board}'s {cell}"),
    PieceRemoved: Phrase("piece-removed", "{seat} removes the {piece} from {board}'s {cell}"),
    Counted: Phrase("counted", "{seat} gets {amount} {counter}"),
    Rolled: Phrase("rolled", "{seat} rolls {value} on a die of {sides}"),
    Asked: Phrase("asked", "{seat} is asked to decide: {decision}"),
    Answered: Phrase("answered", "{seat} has answered"),
    Left: Phrase("resigns", "{seat} resigns"),
    Changed: Phrase("changed", "{seat} changes the {what}"),
    TurnEnded: Phrase("turn-ended", "{seat} ends the turn"),
    GameEnding: Phrase("game-ending", "{seat} has played the last turn"),
}


def sentence(event: Event) -> Phrase:
    """What an event says, from its own fields alone. `Kept` and `GameEnded` have no such sentence."""
    values = dict(vars(event))
    values |= {name: Seat(values[name]) for name in values.keys() & {"seat", "board"}}
    values |= {name: pile_phrase(values[name]) for name in values.keys() & {"source", "target", "holder"}}
    match event:
        case Gained(_, 0, 0):
            return Phrase("gained-nothing", "{seat} gains nothing", **values)
        case Gained(_, food, shelter):
            changes = points_phrases(food, shelter)
            return Phrase("gained", "{seat} {changes:and}", seat=values["seat"], changes=changes)
        case BonusLapsed(declined=True):
            return Phrase("bonus-declined", "{seat} declines the {scene} bonus", **values)
        case Marked(_, tile):
            values["tile"] = tile.unmarked
        case Counted(_, counter, amount):
            values |= {"amount": abs(amount), "counter": Noun(counter, abs(amount))}
            if amount < 0:
                return Phrase("spent", "{seat} spends {amount} {counter}", **values)
        case Announced(text=text):
            return text
        case Answered(choice=choice) if choice:
            return Phrase("answered-with", "{seat} has answered: {choice}", **values)
        case Left(reason="time-out"):
            return Phrase("times-out", "{seat} runs out of time", **values)
        case Changed(what="hand"):
            return Phrase("hand-lost", "{seat} has left, so the tiles leave the game", **values)
        case Changed(what="skips"):
            return Phrase("will-miss", "{seat} will miss a turn", **values)
    return phrased(_SENTENCES[type(event)], "", **values)


def memory_phrase(name: str, value: object) -> Phrase:
    """A plugin's data. A flag that is set is said by its memory's title alone."""
    label = Phrase(name, "{name}", name=name)
    if value is True:
        return label
    if value is False or value is None:
        return Phrase("fact-unset", "no longer: {name}", name=label)
    if isinstance(value, str) and "\n" in value:  # such as the text of a board, which no line can show
        value = "..."
    return Phrase("fact", "{name} {value}", name=label, value=value)


def kept_phrase(owner: int | None, name: str, value: object) -> Phrase:
    fact = memory_phrase(name, value)
    return fact if owner is None else Phrase("kept", "{seat}: {fact}", seat=Seat(owner), fact=fact)


Points: TypeAlias = dict[str, tuple[int, int]]


def points_by_clause(events: Iterable[Event], seat: int) -> Points:
    """The food and the shelter that a seat gains in some events."""
    totals: Points = {}
    for event in events:
        if isinstance(event, Gained) and event.seat == seat:
            for clause, more_food, more_shelter in event.by_clause():
                food, shelter = totals.get(clause, (0, 0))
                totals[clause] = food + more_food, shelter + more_shelter
    return totals


def is_no_gain(event: Event) -> bool:
    """Such an event only says who is credited with what. Nothing reacts to it."""
    return type(event) is Gained and not (event.food or event.shelter)


def pile_phrase(pile: Pile) -> Phrase:
    return Phrase("hand", "{seat}'s hand", seat=Seat(pile)) if isinstance(pile, int) else _PILES[pile]


def points_phrases(food: int, shelter: int) -> tuple[Phrase, ...]:
    def one(amount: int, points: str) -> Phrase:
        if amount > 0:
            return Phrase("gains", "gains {amount} {points}", amount=amount, points=points)
        return Phrase("loses", "loses {amount} {points}", amount=-amount, points=points)

    return tuple(one(amount, points) for amount, points in ((food, "food"), (shelter, "shelter")) if amount)
