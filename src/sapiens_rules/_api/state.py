"""The public `State` and `View`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, final

from attrs import frozen

from .._core import views
from .._core.game import Game, legal_actions, rules_of, value_of
from .._core.setup import seeded
from .._core.turn import advance, advance_logged
from .._core.views import Preview, preview
from .._formats.notation import parse_tile, resolve
from .._formats.saves import read_save, read_view, save_table, view_table
from .._formats.snapshots import short_snapshot
from .._model.actions import Action
from .._model.codec import load_json
from .._model.errors import IllegalActionError, SetupError, WrongTypeError, quote
from .._model.events import Event
from .._model.nodes import Node
from .._model.source import MOST_VIEW_BYTES
from .._model.tiles import Tile
from .._render.choices import Choice, Pick, choices_in
from . import pickling, ruleset
from .common import StateOrView


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class State(StateOrView):
    """A whole game at one decision. It never changes, compares by value, and is safe between threads.

    It holds every secret, so show a player `state.view(seat)`.
    """

    _game: Game

    @property
    def rules(self) -> ruleset.Ruleset:
        """The rules that the game is played by."""
        return ruleset.Ruleset(rules_of(self._game))

    @property
    def stack(self) -> tuple[Tile, ...]:
        """Top first. No seat may know its order."""
        return self._game.stack

    @property
    def removed(self) -> tuple[Tile, ...]:
        """The tiles removed unseen at setup."""
        return self._game.removed

    def legal_actions(self) -> tuple[Action, ...]:
        """Every legal action once, in a fixed order. It is empty only when the game is over."""
        return self._game._legal

    def apply(self, action: Action | str) -> State:
        """The state after an `action` or its notation. An illegal one raises `IllegalActionError`.

        Examples:
            >>> state = Ruleset.load().new_game(seed=1)
            >>> state.apply(state.legal_actions()[0]), state
            (<State of 2 players, round 1, p0 at token>, <State of 2 players, round 1, p0 at place>)
        """
        game = self._game
        for legal in game._legal:
            if legal is action:  # the usual case, and far quicker than comparing by value
                break
        else:
            legal = resolve(game, action)
        return State(advance(game, legal))

    def step(self, action: Action | str) -> tuple[State, tuple[Event, ...]]:
        """As `apply`, with the events that tell what the `action` did."""
        game, events = advance_logged(self._game, self.resolve(action))
        return State(game), events

    def resolve(self, action: Action | str) -> Action:
        """The one of `legal_actions()` that an `action` in notation means here.

        It raises what `apply` would.
        """
        for legal in self.legal_actions():
            if legal is action:
                return legal
        return resolve(self._game, action)

    def is_legal(self, action: Action | str) -> bool:
        """Whether `apply` would accept an `action`. Text that is no action raises `NotationError`."""
        return self.why_illegal(action) is None

    def why_illegal(self, action: Action | str) -> IllegalActionError | None:
        """The `IllegalActionError` that `apply` would raise for an `action`, or None."""
        try:
            self.resolve(action)
        except IllegalActionError as error:
            return error.with_traceback(None)
        return None

    def view(self, seat: int | None) -> View:
        """What a `seat` may know, or with None a spectator."""
        return View(views.conceal(self._game, seat := self._seat_or_none(seat)), seat)

    def arranged(self, tiles: Sequence[Tile | str]) -> State:
        """The same state with these unseen `tiles` on top of the stack, the first to be drawn first.

        An app that keeps score for a real table calls it before each move that draws.
        """
        if isinstance(tiles, str) or not isinstance(tiles, Iterable):
            raise WrongTypeError(f"expected a list of tiles, not {quote(tiles)}")
        rules = rules_of(self._game)
        return State(views.arranged(self._game, [parse_tile(rules, str(tile)) for tile in tiles]))

    def to_position(self) -> dict[str, Any]:
        """A mapping that `rules.from_position` turns back into this state."""
        return short_snapshot(self._game)

    def to_dict(self) -> dict[str, Any]:
        """A save: this moment, its rules and its boards. It shows the stack, so send seats their views."""
        return save_table(self._game)

    @staticmethod
    def from_dict(data: Mapping[str, Any], rules: ruleset.Ruleset | None = None) -> State:
        """Read the `data` that `to_dict` gave.

        With `rules`, load no plugin and refuse a save of other rules.
        """
        return State(read_save(Node(data, "save"), ruleset.optional_tables(rules)))

    @staticmethod
    def from_json(text: str | bytes, rules: ruleset.Ruleset | None = None) -> State:
        """Read the `text` of a save. `rules` is as for `from_dict`."""
        return State(read_save(load_json(text, "save"), ruleset.optional_tables(rules)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and value_of(self._game) == value_of(other._game)

    def __hash__(self) -> int:
        return hash(value_of(self._game))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_state, pickling.pack_game(self._game)


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class View(StateOrView):
    """What one seat, or a spectator, may know. The order of the stack is not in it, even in private."""

    _game: Game
    seat: int | None
    """Whose view it is, or None for a spectator's."""

    @property
    def rules(self) -> ruleset.Ruleset:
        """The rules that the game is played by."""
        return ruleset.Ruleset(rules_of(self._game))

    @property
    def unseen(self) -> tuple[Tile, ...]:
        """The tiles of the stack, of hidden hands and removed at setup, together and sorted."""
        return tuple(sorted(self._game.stack + self._game.removed, key=str))

    def legal_actions(self) -> tuple[Action, ...]:
        """This seat's legal actions, which are none while another seat must act."""
        return legal_actions(self._game) if self.seat == self._game.seat else ()

    def seen(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """This seat's version of some `events`: hidden tiles are face down, and others' secrets left out."""
        return tuple(views.seen(rules_of(self._game), events, self.seat))

    def sample(self, seed: int | None = None) -> State:
        """A whole state that fits this view, with all that is hidden drawn afresh from the `seed`."""
        return State(views.sample(self._game, self.seat, seeded(seed).random))

    def choices(self) -> tuple[Choice, ...]:
        """Each of `legal_actions()`, in that order, as the picks that a person makes.

        Examples:
            >>> choice = Ruleset.load().new_game(seed=1).view(0).choices()[0]
            >>> [pick.kind for pick in choice.picks], choice.clause
            (['tile', 'cell', 'cell'], 'V1')
        """
        return choices_in(self._game) if self.seat == self._game.seat else ()

    def preview(self, action: Action | str) -> Preview:
        """What one's own `action` would do, up to anything hidden.

        An illegal one raises what `apply` would.

        Examples:
            >>> view = Ruleset.load().new_game(seed=1).view(0)
            >>> preview = view.preview(view.legal_actions()[0])
            >>> [type(event).__name__ for event in preview.events], preview.reveals
            (['Placed', 'Gained', 'TokenWon'], False)
        """
        if self.seat != self._game.seat and not self.is_over:
            raise SetupError(f"only the view of p{self._game.seat}, who must act, can preview a move")
        return preview(self._game, resolve(self._game, action))

    def _buttons(self) -> Sequence[Pick]:
        picks = {pick.element: pick for choice in self.choices() for pick in choice.picks}
        return [pick for pick in picks.values() if pick.kind in ("action", "word", "number")]

    def to_dict(self) -> dict[str, Any]:
        """All that the seat may know, with its legal actions, for a client that cannot run the rules."""
        return view_table(self._game, self.seat)

    @staticmethod
    def from_dict(data: Mapping[str, Any], rules: ruleset.Ruleset | None = None) -> View:
        """Read the `data` that `to_dict` gave. `rules` is as for `State.from_dict`."""
        return View(*read_view(Node(data, "view"), ruleset.optional_tables(rules)))

    @staticmethod
    def from_json(text: str | bytes, rules: ruleset.Ruleset | None = None) -> View:
        """Read the `text` that `to_json` wrote. `rules` is as for `State.from_dict`."""
        return View(*read_view(load_json(text, "view", MOST_VIEW_BYTES), ruleset.optional_tables(rules)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self.seat, value_of(self._game)) == (
            other.seat,
            value_of(other._game),
        )

    def __hash__(self) -> int:
        return hash((self.seat, value_of(self._game)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _view_from_parts, pickling.pack_view(self._game, self.seat)


def _unpickle_state(*packed: Any) -> State:
    return State(pickling.unpack_game(*packed))


def _view_from_parts(*packed: Any) -> View:
    return View(*pickling.unpack_view(*packed))


def _unpickle_view(seat: int | None, *packed: Any) -> View:
    """A view that 0.1.0 pickled."""
    return View(pickling.unpack_game(*packed), seat)
