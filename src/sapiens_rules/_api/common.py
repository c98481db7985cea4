"""What a state and a view both show: everything that lies in the open."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self, TypeVar

from .._core.definitions import Memory
from .._core.game import Game, evolve, value_of
from .._core.player import Player, evolve_player
from .._core.seats import to_act
from .._loading.assembly import rules_of
from .._model.actions import Action, Forfeit
from .._model.cells import Cell
from .._model.errors import SetupError, quote
from .._model.messages import Sendable
from .._model.phrases import Phrase
from .._model.questions import Question
from .._model.tiles import Tile
from .._model.words import Phase
from .._render.choices import Pick
from .._render.sentences import prompt_phrase
from .._render.svg import Painter, spots
from .._render.text import game_text
from .._render.voice import Voice, shared_voice
from .arguments import checked_names
from .narrator import Narrator, voice_of

T = TypeVar("T")


class StateOrView(Sendable):
    __slots__ = ()
    _game: Game

    @property
    def players(self) -> tuple[Player, ...]:
        """Each seat's board, hand, tokens and points."""
        return self._game.players

    @property
    def pool(self) -> tuple[Tile, ...]:
        """The tiles that lie face up for everyone."""
        return self._game.pool

    @property
    def stack_size(self) -> int:
        """The number of tiles in the stack."""
        return len(self._game.stack)

    @property
    def discarded(self) -> tuple[Tile, ...]:
        """The tiles that have left the game in the open."""
        return self._game.discarded

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._game._step.following is None

    @property
    def to_act(self) -> tuple[int, ...]:
        """The seats that may move now: one, several that answer together, or none when the game is over."""
        return to_act(self._game)

    @property
    def current_player(self) -> int | None:
        """The first of `to_act`, or None when the game is over."""
        return None if self.is_over else to_act(self._game)[0]

    @property
    def active(self) -> tuple[int, ...]:
        """The seats that have not left."""
        return self._game.active

    @property
    def forfeits(self) -> tuple[Forfeit, ...]:
        """The seats that have left, and why, the earliest first."""
        return self._game.forfeits

    @property
    def forfeit(self) -> Forfeit | None:
        """The latest of `forfeits`, or None."""
        return self.forfeits[-1] if self.forfeits else None

    @property
    def turn(self) -> int:
        """The seat whose turn it is. It differs from `current_player` while a plugin asks another seat."""
        return self._game.turn

    @property
    def upcoming(self) -> tuple[int, ...]:
        """The seats that are still to play in this round, in order."""
        return self._game.upcoming

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats that play together. Unless a plugin says otherwise, each is alone."""
        return self._game.teams

    @property
    def round(self) -> int:
        """The round, from 1."""
        return self._game.round

    @property
    def phase(self) -> Phase:
        """The kind of decision that the game waits for."""
        return self._game.phase

    @property
    def waiting(self) -> tuple[str, ...]:
        """The scenes of the bonuses that wait, in the order in which they were earned."""
        return self._game.waiting

    @property
    def question(self) -> Question | None:
        """The decision that a plugin has asked for, if one waits."""
        return next(iter(self._game.questions), None)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score as things stand."""
        return self._game.scores

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won. There are none until the game is over, and under some rules none then."""
        return self._game.winners

    @property
    def places(self) -> tuple[int, ...]:
        """Each seat's final place, from 1, or none until the game is over. Equal seats share a place."""
        return self._game.places

    def recall(self, memory: Memory[T], *, seat: int | None = None) -> T:
        """The value that a plugin keeps in a `memory`, for a `seat` or for the table.

        Another seat's secret reads as its default.
        """
        return self._game.recall(memory, seat=seat)

    def score_parts(self, seat: int) -> dict[str, int]:
        """A `seat`'s score in its parts, by the name of each. A `Narrator` says the names."""
        return self._game.score_parts(self._seat_or_none(seat) or 0)

    @property
    def prompt(self) -> Phrase:
        """What the game waits for, or how it ended.

        It has a `code` and a `clause`, and a `Narrator` says it.
        """
        return prompt_phrase(rules_of(self._game), self._game)

    @property
    def key(self) -> Hashable:
        """A key for a transposition table, which ignores the order of the tiles in a hand."""
        players = tuple(evolve_player(p, hand=tuple(sorted(p.hand, key=str))) for p in self.players)
        return getattr(self, "seat", None), value_of(evolve(self._game, players=players))

    def to_text(self, narrator: Narrator | None = None) -> str:
        """The table as text, in the words of a `narrator`. `str` gives it in English."""
        return game_text(self._game, voice_for(self._game, narrator, ()))

    def to_svg(
        self,
        seat: int | None = None,
        *,
        highlight: Iterable[Action | tuple[int, Cell]] = (),
        by: int | None = None,
        names: Sequence[str] = (),
        narrator: Narrator | None = None,
        prefix: str = "",
        columns: int = 2,
    ) -> str:
        """A picture. A view's has a button for each pick of its `choices` that is not on the table.

        Args:
            seat: Draw only this seat's board, and not the whole table.
            highlight: Actions whose tiles and cells to outline, or pairs of a seat and a cell.
            by: The seat whose actions those are, by default the one that must act.
            names: The players' names, if there is no narrator.
            narrator: Gives the language and the names.
            prefix: Goes before every id, so that two pictures on one page keep theirs apart.
            columns: How many boards stand side by side. One suits a phone.
        """
        actor, seat = self._seat_or_none(by), self._seat_or_none(seat)
        lit = spots(self._game, highlight, self._game.seat if actor is None else actor)
        painter = Painter(voice_for(self._game, narrator, names), str(prefix), max(1, columns))
        return painter.svg(self._game, seat, lit, self._buttons() if seat is None else ())

    def _buttons(self) -> Sequence[Pick]:
        return ()

    def _seat_or_none(self, seat: int | None) -> int | None:
        if seat is not None and (isinstance(seat, bool | float) or seat not in range(len(self.players))):
            raise SetupError(f"{quote(seat)} is not a seat; this game has seats 0 to {len(self.players) - 1}")
        return None if seat is None else int(seat)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For Hypothesis and IPython, which would otherwise print every field of the rules."""
        printer.text(f"{self!r}\n{self}")

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        doing = "over" if self.is_over else f"p{self.current_player} at {self.phase}"
        return f"<{type(self).__name__} of {len(self.players)} players, round {self.round}, {doing}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def game_of(shown: StateOrView) -> Game:
    """What a state or a view holds, for the library's own tools."""
    return shown._game


def voice_for(game: Game, narrator: Narrator | None, names: Sequence[str]) -> Voice:
    names = checked_names(names, len(game.players))
    if narrator is None:
        return shared_voice(rules_of(game), "en", names)
    voice = voice_of(narrator)
    return voice.naming(names) if names and not voice.names else voice
