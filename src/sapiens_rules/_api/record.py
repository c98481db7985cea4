"""The public `Record`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from os import PathLike
from types import MappingProxyType
from typing import Any, ClassVar, final

import attrs

from .._core.game import unknown_of
from .._formats import history, pickles
from .._formats.documents import Document, document, json_document, read_document, reads_back, write_file
from .._formats.envelopes import STORED, kind_of
from .._formats.history import Moment, PlayedMove
from .._formats.notation import read_tile
from .._formats.positions import MOST_TILES
from .._formats.record_lines import Comment
from .._formats.replays import Played, Replay, play, play_at_table
from .._formats.replays import drawn as drawn_in
from .._formats.stored_records import read_stored_record, record_table
from .._formats.text_records import Fact, Margins, read_record, require_facts, write_record
from .._loading.assembly import Assembly, rules_of
from .._model.actions import FORFEITS, Action, Forfeit, Leave, Reason
from .._model.codec import dump_json
from .._model.errors import FormatError, NotationError, SetupError, WrongTypeError, quote, unknown
from .._model.events import Event, points_by_clause
from .._model.messages import Sendable
from .._model.phrases import Phrase
from .._model.plain import MOST_ITEMS
from .._model.text import MOST_LARGE_BYTES, require_size
from .._model.tiles import Seat, Tile
from .._model.values import Immutable, from_pickle
from .._render.page import game_page
from .._render.svg import Painter, spots
from .arguments import checked_names, optional_assembly
from .common import game_of, voice_for
from .narrator import Narrator
from .state import Mover, Ruleset, State, View, require_no_forfeit


@final
class Record(Immutable, Sendable):
    """A game from a starting state, move by move. It never changes. Begin one with `Record.start`.

    Examples:
        >>> record = Record.start(Ruleset.load().new_game(seed=1), names=["Red", "Blue"])
        >>> record = record.then(record.state.legal_actions()[0])
        >>> Record.from_text(record.to_text()) == record
        True
    """

    __slots__ = ("_margins", "_moment", "_state")
    _moment: Moment
    _margins: Margins
    _state: State
    _holds_secrets: ClassVar[bool] = True

    def __init__(self, states: Sequence[State], actions: Sequence[Action], names: Sequence[str]) -> None:
        games = [game_of(state) for state in states]
        played = [
            play(game, action)._replace(after=after)
            for game, action, after in zip(games, actions, games[1:], strict=False)
        ]
        self._fill(history.chain_of(games[0], played), Margins(tuple(names)))

    def _fill(self, moment: Moment, margins: Margins) -> Record:
        values = margins, moment, State(moment.game)
        for name, value in zip(self.__slots__, values, strict=True):
            object.__setattr__(self, name, value)
        return self

    def _with(self, **margins: Any) -> Record:
        return _record(self._moment, attrs.evolve(self._margins, **margins))

    @staticmethod
    def start(state: State, names: Sequence[str] = (), *, at_table: bool = False) -> Record:
        """A record with no moves yet.

        Args:
            state: Any moment of a game.
            names: The players' names by seat, or none.
            at_table: Write it as a game at a real table: with the size of the stack, and each draw as it
                comes. A state from a position with `stack_size` is always one.
        """
        if not isinstance(state, State):
            raise SetupError(f"a record starts from a State, not {quote(state)}")
        names = checked_names(names, len(state.players))
        _require_storable("the names", list(names))
        at_table = bool(at_table or unknown_of(game_of(state)))
        if at_table and state.stack_size > MOST_TILES:
            raise SetupError(f"a stack at a table has at most {MOST_TILES:,} tiles")
        return Record((state,), (), names)._with(at_table=at_table)

    @property
    def state(self) -> State:
        """The latest state."""
        return self._state

    @property
    def states(self) -> tuple[State, ...]:
        """The starting state, and the state after each action.

        A record that was read from JSON plays its moves again to get these. It raises `WrongResultError` if
        they no longer give the stored events, as may happen after a plugin upgrade.
        """
        return State(self._start.game), *(State(move.after) for move in moves_of(self))

    @property
    def _start(self) -> Moment:
        return history.earlier(self._moment, self._moment.number)

    @property
    def actions(self) -> tuple[Action, ...]:
        """Each move, in order. A forfeit is a `Leave` among them."""
        return tuple(move.action for move in history.moves_until(self._moment))

    @property
    def seats(self) -> tuple[int, ...]:
        """The seat that made each move."""
        return tuple(move.seat for move in history.moves_until(self._moment))

    @property
    def events(self) -> tuple[tuple[Event, ...], ...]:
        """For each move, its events. They may hold secrets, so pass each move's through `view.seen`."""
        return tuple(move.events for move in history.moves_until(self._moment))

    @property
    def points(self) -> tuple[dict[str, tuple[int, int]], ...]:
        """For each seat, the food and the shelter that it has gained in these moves, by clause."""
        events = [event for move in self.events for event in move]
        return tuple(points_by_clause(events, seat) for seat in range(len(self.state.players)))

    @property
    def can_undo(self) -> bool:
        """Whether there is a last move, and nobody has learnt anything hidden by it.

        `undo` works either way.
        """
        return any(not move.reveals for move in islice(history.backwards(self._moment), 1))

    @property
    def undoable(self) -> int:
        """How many moves in a row can be undone while `can_undo` holds, up to 100."""
        return len(history.undoable(self._moment))

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names by seat, or none."""
        return self._margins.names

    @property
    def at_table(self) -> bool:
        """Whether it is of a game at a real table, whose stack is known only as far as it has been drawn."""
        return self._margins.at_table

    @property
    def facts(self) -> Mapping[str, Fact]:
        """Whatever was noted about the game, such as its date or place."""
        return MappingProxyType(self._margins.facts)

    @property
    def comments(self) -> Mapping[int, str]:
        """The comments among the moves, by the number of moves before each."""
        comments = self._margins.comments.items()
        return {moves: "\n".join(line.text.strip() for line in lines) for moves, lines in comments}

    @property
    def forfeit(self) -> Forfeit | None:
        """The latest `seat` that resigned or ran out of time, with that `reason`, or None."""
        return self.state.forfeit

    @property
    def to_act(self) -> tuple[int, ...]:
        """The seats that may move now."""
        return self.state.to_act

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by its rules or by a forfeit."""
        return self.state.is_over

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score as things stand. It may count secrets, so show a player its view's."""
        return self.state.scores

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won."""
        return self.state.winners

    @property
    def places(self) -> tuple[int, ...]:
        """Each seat's final place, from 1, or none until the game is over."""
        return self.state.places

    def view(self, seat: int | None) -> View:
        """What a `seat` may know now, or with None a spectator."""
        return self.state.view(seat)

    def then(self, action: Action | str, drawn: Sequence[Tile | str] = (), *, seat: Mover = ...) -> Record:
        """The record with one more move.

        Args:
            action: The move, or its notation.
            drawn: At a real table, the tiles that the move takes off the stack.
            seat: Who sends the move, by default the first of `to_act`. A move by a seat that may not act
                raises `IllegalActionError`. So does None, which is a spectator.
        """
        require_no_forfeit(game_of(self.state))
        if isinstance(drawn, str) or not isinstance(drawn, Iterable):
            raise WrongTypeError(f"drawn is a list of tiles, not {quote(drawn)}; pass a seat as seat=")
        if (tiles := _drawn_tiles(self.state, drawn)) and not self.at_table:
            raise SetupError("only a record that was started with at_table=True takes drawn=")
        if self._moment.number >= MOST_ITEMS:
            raise SetupError(f"a record holds at most {MOST_ITEMS:,} moves")
        game, legal = self.state._resolved(action, seat)
        if not self.at_table:
            return self._grown(play(game, legal))
        move = play_at_table(game, legal, tiles)
        if len(due := drawn_in(move.events)) != len(tiles):
            raise SetupError(f'"{action}" draws {len(due)} from the stack, but drawn= lists {len(tiles)}')
        if due != tiles:
            raise SetupError(
                f'"{action}" changes the stack before it draws, which a record at a table cannot follow'
            )
        return self._grown(move)

    def _grown(self, move: Played) -> Record:
        return _record(PlayedMove(self._moment, self._moment.number + 1, move), self._margins)

    def undo(self, moves: int = 1) -> Record:
        """The record without its last `moves`, and without the comments that follow them.

        To go back further than `undoable`, a record that was read from
        JSON plays its moves again, as `states` does.
        """
        length, margins = self._moment.number, self._margins
        if not isinstance(moves, int) or not 0 <= moves <= length:
            raise SetupError(f"cannot undo {quote(moves)} of the {length} moves in this record")
        if moves == 0:
            return self
        comments = {number: notes for number, notes in margins.comments.items() if number <= length - moves}
        claims = {number: notes for number, notes in margins.claims.items() if number <= length - moves}
        margins = attrs.evolve(margins, comments=comments, claims=claims)
        return _record(history.earlier(self._moment, moves), margins)

    def noting(self, comment: str = "", **facts: Fact) -> Record:
        """The record with a `comment` on its last move, or with more `facts`, such as `date=date.today()`."""
        if not isinstance(comment, str):
            raise WrongTypeError(f"a comment is text, not {quote(comment)}")
        require_facts(facts)
        for name, value in ("the comment", comment), *facts.items():
            _require_storable(name, value)
        length, comments = self._moment.number, dict(self._margins.comments)
        lines = list(comments.get(length, ()))
        for line in comment.splitlines():
            lines.append(Comment(f" {line}", inline=bool(length and not lines)))
            comments[length] = lines
        return self._with(comments=comments, facts={**self.facts, **facts})

    def forfeited(
        self, seat: int, reason: Reason = "resignation", drawn: Sequence[Tile | str] = ()
    ) -> Record:
        """The record after a `seat` has resigned or run out of time, as the `reason` says, at any moment.

        The others play on, until one seat or team is left. `drawn` is as for `then`.
        """
        if reason not in FORFEITS:
            raise SetupError(unknown("reason", reason, FORFEITS))
        if self.is_over:
            raise SetupError(Phrase("too-late-to-leave", "the game is over, so nobody can leave it"))
        if (own := self.state._seat_or_none(seat)) is None:
            raise SetupError(Phrase("spectator-leaves", "a forfeit needs a seat"))
        if own not in self.state.active:
            raise SetupError(Phrase("not-in-game", "{seat} is no longer in the game", seat=Seat(own)))
        return self.then(Leave(own, reason), drawn, seat=own)

    def to_text(self) -> str:
        """The record as TOML, for people. It shows the stack, and every secret."""
        return write_record(self._start.game, moves_of(self), self._margins)

    @staticmethod
    def from_text(text: str | bytes, rules: Ruleset | None = None) -> Record:
        """Replay every move of a `text`, and name the first bad one. `rules` is as for `State.from_json`."""
        return _opened(document(text, "record"), optional_assembly(rules))

    def write(self, path: str | PathLike[str]) -> None:
        """Save to the file at `path`: as `to_json` if its name ends in `.json`, and otherwise as `to_text`.

        If that fails, an older file of that name is left whole.
        """
        write_file(path, contents_for(self, path))

    @staticmethod
    def read(path: str | PathLike[str], rules: Ruleset | None = None) -> Record:
        """Open the file at `path`, in either form. `rules` is as for `State.from_json`."""
        return _opened(read_document(path, MOST_LARGE_BYTES), optional_assembly(rules))

    def to_json(self) -> str:
        """The record as JSON, for a server to store. It shows the stack, and every secret.

        Examples:
            >>> record = Record.start(Ruleset.load().new_game(seed=1))
            >>> record = record.then(record.state.legal_actions()[0])
            >>> Record.from_json(record.to_json()) == record
            True
        """
        table = record_table(self._moment, self._margins)
        return require_size(dump_json(table), "record", MOST_LARGE_BYTES)

    def to_dict(self) -> dict[str, Any]:
        """What `to_json` writes, as a dict."""
        table: dict[str, Any] = json.loads(self.to_json())  # a copy, since the table shares what was read
        return table

    @staticmethod
    def from_json(text: str | bytes, rules: Ruleset | None = None) -> Record:
        """Read the `text` that `to_json` wrote. `rules` is as for `State.from_json`.

        It replays no move, so past events stay as they were played. A fault in the history raises
        `FormatError` when that part is first read.
        """
        return from_stored(json_document(text, "record", MOST_LARGE_BYTES), optional_assembly(rules))

    @staticmethod
    def from_dict(data: Mapping[str, Any], rules: Ruleset | None = None) -> Record:
        """Read the `data` that `to_dict` gave. `rules` is as for `State.from_json`."""
        try:  # the record keeps parts of it for later, so it needs its own copy
            text = dump_json(data)
        except (TypeError, ValueError, RecursionError) as error:
            raise FormatError(f"record: JSON cannot hold it: {error}") from None
        return Record.from_json(text, rules)

    def to_html(self, narrator: Narrator | None = None) -> str:
        """One self-contained page that steps through the game, in the words of a `narrator`.

        It shows every secret.
        """
        start, comments = self._start.game, self.comments
        voice = voice_for(start, narrator, self.names)
        notes = [comments.get(moves, "").splitlines() for moves in range(self._moment.number + 1)]
        notes[0][:0] = [f"{name}: {value}" for name, value in self.facts.items()]
        return game_page(voice, start, moves_of(self), notes)

    def _repr_svg_(self) -> str:
        return last_picture(self)

    def _key(self) -> tuple[Any, ...]:
        ends = (history.comparable(moment.game, self.at_table) for moment in (self._start, self._moment))
        return *ends, self.actions, self.names, self.winners

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._key() == other._key() and self.events == other.events

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Record of {self._moment.number} moves, to {self.state!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Record", pickles.recipe_of(rules_of(game_of(self.state))), self.to_json())

    @staticmethod
    def _from_pickle(recipe: pickles.Recipe, text: str) -> Record:
        return from_stored(json_document(text, "pickle", MOST_LARGE_BYTES), pickles.rules_from(recipe))


def _record(moment: Moment, margins: Margins) -> Record:
    return object.__new__(Record)._fill(moment, margins)


def _require_storable(name: str, value: object) -> None:
    if not reads_back(name, value):
        raise SetupError(f"{quote(name)} cannot be written to a record as it is: {quote(value)}")


def _drawn_tiles(state: State, tiles: Iterable[Tile | str]) -> tuple[Tile, ...]:
    rules = rules_of(game_of(state))
    try:
        return tuple(read_tile(rules, str(tile)) for tile in tiles)
    except NotationError as error:
        raise SetupError(f"drawn: {error}") from None


def contents_for(record: Record, path: object) -> str:
    """What a file of some name holds."""
    name = os.fspath(path) if isinstance(path, PathLike) else path
    return record.to_json() if str(name).lower().endswith(".json") else record.to_text()


def _opened(file: Document, rules: Assembly | None) -> Record:
    return from_stored(file, rules) if kind_of(file) == STORED else read_record(file, rules, from_replay)


def moves_of(record: Record) -> list[Played]:
    return history.played_until(record._moment)


def renamed(record: Record, names: Sequence[str]) -> Record:
    _require_storable("the names", list(names))
    return record._with(names=tuple(names))


def last_picture(record: Record, narrator: Narrator | None = None) -> str:
    game, last = game_of(record.state), next(history.backwards(record._moment), None)
    lit = spots(game, [last.action], last.seat) if last else None
    return Painter(voice_for(game, narrator, record.names)).svg(game, None, lit)


def from_replay(replay: Replay, margins: Margins) -> Record:
    return _record(history.chain_of(replay.start, replay.played), margins)


def from_stored(file: Document, rules: Assembly | None, loose: Sequence[object] = ()) -> Record:
    return _record(*read_stored_record(file, rules, loose))
