"""The public `Record`."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, final

from attrs import frozen

from .._model.actions import Action
from .._model.errors import SetupError, quote
from . import late
from .open_table import checked_names
from .ruleset import Ruleset, compiled
from .state import State

if TYPE_CHECKING:
    from .._formats.records import Replay


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class Record:
    """A game from a starting state, move by move. It never changes. Begin one with `Record.start`."""

    _states: tuple[State, ...]
    _actions: tuple[Action, ...]
    _names: tuple[str, ...]

    @staticmethod
    def start(state: State, names: Sequence[str] = ()) -> Record:
        """A record with no moves yet, from any moment of a game."""
        if not isinstance(state, State):
            raise SetupError(f"a record starts from a State, not {quote(state)}")
        return Record((state,), (), checked_names(names, len(state.players)))

    @property
    def state(self) -> State:
        """The latest state."""
        return self._states[-1]

    @property
    def states(self) -> tuple[State, ...]:
        """The starting state, and the state after each action."""
        return self._states

    @property
    def actions(self) -> tuple[Action, ...]:
        return self._actions

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names by seat, or none."""
        return self._names

    def then(self, action: Action | str) -> Record:
        """The record with one more move."""
        legal = self.state.resolve(action)
        return Record((*self._states, self.state.apply(legal)), (*self._actions, legal), self._names)

    def undo(self, moves: int = 1) -> Record:
        """The record without its last moves."""
        if not isinstance(moves, int) or not 0 <= moves <= len(self._actions):
            raise SetupError(f"cannot undo {quote(moves)} of the {len(self._actions)} moves in this record")
        kept = len(self._actions) - moves
        return Record(self._states[: kept + 1], self._actions[:kept], self._names)

    def to_text(self) -> str:
        """The record as TOML. It shows the stack."""
        return late.records.write_record(self._names, self._states[0]._game, self._actions, self.state._game)

    @staticmethod
    def from_text(text: str | bytes, rules: Ruleset | None = None) -> Record:
        """Replay every move, and name the first bad one. `rules` is as for `State.from_json`."""
        return from_replay(late.records.read_record(late.toml.load_toml(text, "record"), compiled(rules)))

    def write(self, path: str | PathLike[str]) -> None:
        """Save to a file. If that fails, an older file of that name is left whole."""
        late.files.write_file(path, self.to_text())

    @staticmethod
    def read(path: str | PathLike[str], rules: Ruleset | None = None) -> Record:
        """As `from_text`, from a file."""
        node = late.toml.load_toml(*late.files.read_file(path))
        return from_replay(late.records.read_record(node, compiled(rules)))

    def to_html(self) -> str:
        """One self-contained page that steps through the game."""
        return late.page.game_page([state._game for state in self._states], self._actions, self._names)

    def _repr_svg_(self) -> str:
        mover = self._states[-2].current_player if self._actions else None
        return self.state.to_svg(highlight=self._actions[-1:], by=mover, names=self._names)

    def _key(self) -> tuple[Any, ...]:
        return self._states[0], self._actions, self._names

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Record of {len(self._actions)} moves, to {self.state!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return replayed, self._key()


def replayed(start: State, actions: Sequence[Action], names: tuple[str, ...] = ()) -> Record:
    states = [start]
    for action in actions:
        states.append(states[-1].apply(action))
    return Record(tuple(states), tuple(actions), names)


def from_replay(replay: Replay) -> Record:
    record = Record(tuple(map(State, replay.games)), tuple(replay.actions), replay.names)
    if replay.refusal:
        replay.refusal.record = record
        raise replay.refusal
    return record
