"""What happens when an action is applied. `str(event)` is a sentence."""

from __future__ import annotations

from attrs import frozen

from .cells import Cell
from .messages import Message
from .plain import Plain
from .tiles import Holder, Pile, Tile


class Event(Message):
    """The base of every event. Each has `seat` as its first field, and `cause` as its last."""

    __slots__ = ()
    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def __str__(self) -> str:
        return f"p{self.seat:d} {self._deed()} ({self.cause})"

    def _deed(self) -> str:
        raise NotImplementedError


def pile_name(pile: Pile) -> str:
    return (
        f"p{pile:d}'s hand" if isinstance(pile, int) else "the discards" if pile == "out" else f"the {pile}"
    )


@frozen(slots=False)
class TurnStarted(Event):
    """A seat's turn begins. Loading a position starts its turn too."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return "starts a turn"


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

    def _deed(self) -> str:
        return f"places {self.tile} on {self.first} and {self.second}"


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
    """The id of the clause behind it."""

    def _deed(self) -> str:
        amounts = (self.food, "food"), (self.shelter, "shelter")
        return " and ".join(f"{'gains' if n > 0 else 'loses'} {abs(n)} {what}" for n, what in amounts if n)


@frozen(slots=False)
class BonusEarned(Event):
    """A bonus begins to wait."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"earns the {self.scene} bonus"


@frozen(slots=False)
class BonusUsed(Event):
    """A bonus is resolved. The events of its effect follow."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"uses the {self.scene} bonus"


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

    def _deed(self) -> str:
        return f"{'declines' if self.declined else 'cannot use'} the {self.scene} bonus"


@frozen(slots=False)
class TokenWon(Event):
    """A token becomes held."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"wins the {self.scene} token"


@frozen(slots=False)
class TokenUsed(Event):
    """A held token is used. The events of its effect follow."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"uses the {self.scene} token"


@frozen(slots=False)
class TokenLost(Event):
    """A token becomes used with no effect, as when a tile covers it without winning it."""

    seat: int
    """The seat that it concerns."""
    scene: str
    """Its scene."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"loses the {self.scene} token"


@frozen(slots=False)
class Abandoned(Event):
    """A seat's living tiles become abandoned."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return "abandons the tribe"


@frozen(slots=False)
class Passed(Event):
    """A seat passes."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return "passes"


@frozen(slots=False)
class Taken(Event):
    """A tile is taken from the pool to refill the hand."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"takes {self.tile}"


@frozen(slots=False)
class Discarded(Event):
    """A pool tile is discarded at the end of a turn."""

    seat: int
    """The seat that it concerns."""
    tile: Tile
    """The tile."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"discards {self.tile}"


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

    def _deed(self) -> str:
        return f"moves {self.tile} from {pile_name(self.source)} to {pile_name(self.target)}"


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

    def _deed(self) -> str:
        return f"marks {self.tile.unmarked} in {pile_name(self.holder)}"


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

    def _deed(self) -> str:
        return f"takes the marker off {self.tile} in {pile_name(self.holder)}"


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

    def _deed(self) -> str:
        return f"puts a {self.piece} on p{self.board:d}'s {self.cell}"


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

    def _deed(self) -> str:
        return f"removes the {self.piece} from p{self.board:d}'s {self.cell}"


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

    def _deed(self) -> str:
        return f"{'gets' if self.amount > 0 else 'spends'} {abs(self.amount)} {self.counter}"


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

    def _deed(self) -> str:
        return f"sets {self.memory} to {self.value!r}"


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

    def _deed(self) -> str:
        return f"rolls {self.value} on a die of {self.sides}"


@frozen(slots=False)
class Asked(Event):
    """A seat is asked for a decision."""

    seat: int
    """The seat that it concerns."""
    decision: str
    """The decision's name."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return f"is asked to decide: {self.decision}"


@frozen(slots=False)
class Changed(Event):
    """A plugin changes something that has no event of its own. Read the new state to see how."""

    seat: int
    """The seat that it concerns."""
    what: str
    """`"board"`, `"tokens"`, `"stack"`, `"order"`, `"turn"`, or `"skips"` for a turn to be missed."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return "will miss a turn" if self.what == "skips" else f"changes the {self.what}"


@frozen(slots=False)
class TurnEnded(Event):
    """A seat's turn is over, and the pool is about to be dealt back up."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return "ends the turn"


@frozen(slots=False)
class GameEnding(Event):
    """The last turn is over, and `seat` played it. Reactions to this are the last that can score."""

    seat: int
    """The seat that it concerns."""
    cause: str
    """The id of the clause behind it."""

    def _deed(self) -> str:
        return "has played the last turn"


@frozen(slots=False)
class GameEnded(Event):
    """The game is over. It is the one event that nothing can react to."""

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
