"""What a state and a view both show: everything that lies in the open (S4)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self, TypeVar

from .._engine.game import Game
from .._engine.player import Player
from .._engine.table import OVER, Question
from .._interface.definitions import Memory, Phase
from .._model.actions import Action
from .._model.cells import Cell
from .._model.errors import SetupError, quote
from .._model.tiles import Tile
from . import late

T = TypeVar("T")


class OpenTable:
    __slots__ = ()
    _game: Game

    @property
    def players(self) -> tuple[Player, ...]:
        """Each seat's board, hand, tokens and points."""
        return self._game._players

    @property
    def pool(self) -> tuple[Tile, ...]:
        return self._game._pool

    @property
    def stack_size(self) -> int:
        return len(self._game._stack)

    @property
    def discarded(self) -> tuple[Tile, ...]:
        """The tiles that have left the game in the open."""
        return self._game._discarded

    @property
    def is_over(self) -> bool:
        return self._game._step == OVER

    @property
    def current_player(self) -> int | None:
        """The seat that must act, or None when the game is over."""
        return None if self._game._step == OVER else self._game._seat

    @property
    def turn(self) -> int:
        """The seat whose turn it is. It differs from `current_player` while a plugin asks another seat."""
        return self._game._turn

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._game._round

    @property
    def phase(self) -> Phase:
        """The step that the turn is at."""
        return self._game.phase

    @property
    def waiting(self) -> tuple[str, ...]:
        """The scenes of the bonuses that wait."""
        return self._game._waiting

    @property
    def question(self) -> Question | None:
        """The decision that a plugin has asked for, if one waits."""
        return next(iter(self._game._questions), None)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score as things stand."""
        return self._game.scores

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won, or none until the game is over."""
        return self._game.winners

    def recall(self, memory: Memory[T], *, seat: int | None = None) -> T:
        """The value that a plugin keeps in one of its memories."""
        return self._game.recall(memory, seat=seat)

    def to_svg(
        self,
        seat: int | None = None,
        *,
        highlight: Iterable[Action | tuple[int, Cell]] = (),
        by: int | None = None,
        names: Sequence[str] = (),
    ) -> str:
        """A picture of the table, or of one seat's board.

        `highlight` outlines what some actions name, such as the legal ones or the last. They are the current
        player's unless `by` gives another seat.
        """
        actor = self._seat_or_none(by)
        lit = late.svg.spots(self._game, highlight, self._game._seat if actor is None else actor)
        return late.svg.game_svg(
            self._game, self._seat_or_none(seat), lit, checked_names(names, len(self.players))
        )

    def _seat_or_none(self, seat: int | None) -> int | None:
        if seat is not None and (isinstance(seat, bool | float) or seat not in range(len(self.players))):
            raise SetupError(f"{quote(seat)} is not a seat; this game has seats 0 to {len(self.players) - 1}")
        return None if seat is None else int(seat)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        return late.text.game_text(self._game)

    def __repr__(self) -> str:
        doing = "over" if self.is_over else f"p{self.current_player} at {self.phase}"
        return f"<{type(self).__name__} of {len(self.players)} players, round {self.round}, {doing}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def checked_names(names: Sequence[str], players: int) -> tuple[str, ...]:
    if isinstance(names, str) or len(names) not in (0, players) or not all(isinstance(n, str) for n in names):
        raise SetupError(f"names must be {players} strings, one for each seat, not {quote(names)}")
    return tuple(names)
