"""The public `State` and `View`."""

from __future__ import annotations

from typing import Any, final

from attrs import frozen

from .._engine.game import Game
from .._engine.turn import advance, advance_logged, legal_actions
from .._model.actions import Action
from .._model.errors import IllegalActionError
from .._model.events import Event
from .._model.tiles import Tile
from . import late, pickling
from .open_table import OpenTable
from .ruleset import Ruleset, compiled


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class State(OpenTable):
    """A game at one decision. It never changes, compares by value, and is safe to share between threads."""

    _game: Game

    @property
    def rules(self) -> Ruleset:
        return Ruleset(self._game._rules)

    @property
    def stack(self) -> tuple[Tile, ...]:
        """Top first. No seat may know its order."""
        return self._game._stack

    @property
    def removed(self) -> tuple[Tile, ...]:
        """The tiles removed unseen at setup."""
        return self._game._removed

    def legal_actions(self) -> tuple[Action, ...]:
        """Every legal action once, in a fixed order. It is empty only when the game is over."""
        return self._game._legal or legal_actions(self._game)

    def apply(self, action: Action | str) -> State:
        """The state after an action or its notation. An illegal one raises `IllegalActionError`."""
        game = self._game
        for legal in game._legal or legal_actions(game):
            if legal is action:  # the usual case, and far quicker than comparing by value
                break
        else:
            legal = late.notation.resolve(game, action)
        state = _new(State)
        _fill(state, advance(game, legal))
        return state

    def step(self, action: Action | str) -> tuple[State, tuple[Event, ...]]:
        """As `apply`, with the events that tell what happened."""
        game, events = advance_logged(self._game, self.resolve(action))
        return State(game), events

    def resolve(self, action: Action | str) -> Action:
        """The one of `legal_actions()` that some notation means here. It raises what `apply` would."""
        for legal in self.legal_actions():
            if legal is action:
                return legal
        return late.notation.resolve(self._game, action)

    def is_legal(self, action: Action | str) -> bool:
        """Whether `apply` would accept this. Text that is no action raises `NotationError`."""
        return self.why_illegal(action) is None

    def why_illegal(self, action: Action | str) -> IllegalActionError | None:
        """The `IllegalActionError` that `apply` would raise, or None."""
        try:
            self.resolve(action)
        except IllegalActionError as error:
            return error.with_traceback(None)
        return None

    def view(self, seat: int | None) -> View:
        """What a seat may know, or with None a spectator."""
        return View(late.dealing.conceal(self._game), self._seat_or_none(seat))

    def to_position(self) -> dict[str, Any]:
        """A mapping that `rules.from_position` turns back into this state."""
        return late.snapshots.short_snapshot(self._game)

    def to_json(self) -> str:
        """A save: this moment, its rules and its boards. It shows the stack, so send seats their views."""
        return late.saves.write_save(self._game)

    @staticmethod
    def from_json(text: str | bytes, rules: Ruleset | None = None) -> State:
        """Read a save. With `rules`, load no plugin and refuse a save of other rules."""
        return State(late.saves.read_save(late.codec.load_json(text, "save"), compiled(rules)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._game._key() == other._game._key()

    def __hash__(self) -> int:
        return hash(self._game._key())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_state, pickling.pack_game(self._game)


# Filling the slot directly takes half the time of a frozen class's own __init__.
_new = object.__new__
_fill = vars(State)["_game"].__set__


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class View(OpenTable):
    """What one seat, or a spectator, may know. The order of the stack is not in it, even in private."""

    _game: Game
    seat: int | None

    @property
    def rules(self) -> Ruleset:
        return Ruleset(self._game._rules)

    @property
    def unseen(self) -> tuple[Tile, ...]:
        """The tiles of the stack together with those removed at setup, sorted by notation."""
        return tuple(sorted(self._game._stack + self._game._removed, key=str))

    def legal_actions(self) -> tuple[Action, ...]:
        """This seat's legal actions, which are none while another seat must act."""
        return legal_actions(self._game) if self.seat == self._game._seat else ()

    def sample(self, seed: int | None = None) -> State:
        """A full state that fits this view, with the unseen tiles and the die drawn from the seed."""
        return State(late.dealing.sample(self._game, seed))

    def to_json(self) -> str:
        return late.saves.write_view(self._game, self.seat)

    @staticmethod
    def from_json(text: str | bytes, rules: Ruleset | None = None) -> View:
        """Read what `to_json` wrote. `rules` is as for `State.from_json`."""
        return View(*late.saves.read_view(late.codec.load_json(text, "view"), compiled(rules)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self.seat, self._game._key()) == (other.seat, other._game._key())

    def __hash__(self) -> int:
        return hash((self.seat, self._game._key()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_view, (self.seat, *pickling.pack_game(self._game))


def _unpickle_state(*packed: Any) -> State:
    return State(pickling.unpack_game(*packed))


def _unpickle_view(seat: int | None, *packed: Any) -> View:
    return View(pickling.unpack_game(*packed), seat)
