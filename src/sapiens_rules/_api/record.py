"""The public `Record`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import islice, takewhile
from os import PathLike
from types import MappingProxyType
from typing import Any, ClassVar, final

import attrs

from .._core.game import Game, unknown_of
from .._formats import history, pickles
from .._formats.documents import Document, document, json_document, read_document, reads_back, write_file
from .._formats.envelopes import STORED, kind_of
from .._formats.history import Entry
from .._formats.notation import read_tile
from .._formats.positions import MOST_TILES
from .._formats.record_lines import Comment
from .._formats.replays import Played, Replay, play, play_at_table
from .._formats.replays import drawn as drawn_in
from .._formats.stored_records import read_stored_record, record_table
from .._formats.text_records import Fact, Margins, read_record, require_facts, write_record
from .._formats.verification import verified_moves
from .._loading.assembly import Assembly, rules_of
from .._loading.options import STANDARD
from .._model.actions import FORFEITS, Action, Forfeit, Leave, Reason
from .._model.codec import dump_json
from .._model.errors import FormatError, NotationError, SetupError, WrongTypeError, quote, unknown
from .._model.events import ROUTINE, Event, GameStarted, points_by_clause
from .._model.messages import Sendable
from .._model.phrases import Phrase
from .._model.plain import MOST_ITEMS
from .._model.text import MOST_LARGE_BYTES, require_size
from .._model.tiles import Seat, Tile
from .._model.values import Immutable, from_pickle
from .._render.description import AT_THE_START, Describer, unexplained
from .._render.log import Told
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

    __slots__ = ("_last", "_margins", "_state")
    _last: Entry
    _margins: Margins
    _state: State
    _holds_secrets: ClassVar[bool] = True

    def __init__(self, states: Sequence[State], actions: Sequence[Action], names: Sequence[str]) -> None:
        entry = _first_entry(game_of(states[0]), states[0]._opening)
        for action in actions:
            entry = entry.then(play(entry.game, action))
        self._fill(entry, Margins(tuple(names)))

    def _fill(self, last: Entry, margins: Margins) -> Record:
        for name, value in zip(self.__slots__, (last, margins, State(last.game)), strict=True):
            object.__setattr__(self, name, value)
        return self

    def _with(self, **margins: Any) -> Record:
        return _record(self._last, attrs.evolve(self._margins, **margins))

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
        """The starting state, and the state after each action, as they were played."""
        start, *later = history.entries_until(self._last)
        states = {0: State(start.game, start.events)} | {entry.number: State(entry.game) for entry in later}
        return tuple(states.values())

    @property
    def actions(self) -> tuple[Action, ...]:
        """Each move, in order. A forfeit is a `Leave` among them."""
        return tuple(entry.action for entry in history.entries_until(self._last) if entry.action)

    @property
    def seats(self) -> tuple[int, ...]:
        """The seat that made each move."""
        return tuple(entry.seat for entry in history.entries_until(self._last) if entry.seat is not None)

    @property
    def events(self) -> tuple[tuple[Event, ...], ...]:
        """For each move, its events. They may hold secrets, so pass each move's through `view.seen`."""
        return tuple(move.events for move in history.moves_until(self._last))

    @property
    def points(self) -> tuple[dict[str, tuple[int, int]], ...]:
        """Each seat's gains of food and shelter by clause, with those before the first move."""
        events = [event for entry in history.entries_until(self._last) for event in entry.events]
        return tuple(points_by_clause(events, seat) for seat in range(len(self.state.players)))

    @property
    def can_undo(self) -> bool:
        """Whether `undo()` would take back the last move."""
        return self._why_not_undo(self._last) is None

    @property
    def undoable(self) -> int:
        """The most moves that `undo` would take back."""
        return sum(1 for _ in takewhile(lambda e: not self._why_not_undo(e), history.backwards(self._last)))

    def _why_not_undo(self, entry: Entry) -> Phrase | None:
        if self.is_over:
            return Phrase("undo-after-the-end", "the game is over, so no move can be taken back")
        if entry.previous is None:
            return Phrase("undo-at-the-start", "there is no move to take back")
        if entry.action is None:
            return Phrase("undo-past-an-upgrade", "the rules have changed since that move")
        if isinstance(entry.action, Leave):
            return Phrase("undo-of-a-forfeit", "a forfeit cannot be taken back")
        if entry.reveals:
            return Phrase("undo-of-a-reveal", "that move has revealed something, so it cannot be taken back")
        return None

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

    def describe(self, seat: int | None, narrator: Narrator | None = None, since: int = 0) -> dict[str, Any]:
        """All that the client of a `seat`, or with None of a spectator, needs: `View.describe` with the log.

        Examples:
            >>> record = Record.start(Ruleset.load().new_game(seed=1), names=["Red", "Blue"])
            >>> record.then(record.state.legal_actions()[0]).describe(1)["log"][1]
            'Red gains 6 shelter'

        Args:
            seat: Whose client it is.
            narrator: Gives the language and the colours, and perhaps other names than the record's.
            since: How many moves the client has seen. The log has only the later ones.
        """
        if type(since) is not int or since < 0:
            raise SetupError(f"since is a number of moves, not {quote(since)}")
        view, points = self.view(seat), self.points
        # The start and a change of the rules are no moves, and each comes with the move that follows it.
        told = [
            Told(view.seen(entry.told), entry.number + (entry.action is None), entry.action is None)
            for entry in history.entries_until(self._last)
        ]
        for player, own in zip(view.players, points, strict=True):
            rest = unexplained(player, own)
            if any(rest):
                own[AT_THE_START] = rest
        describer = Describer(game_of(view), voice_for(game_of(view), narrator, self.names))
        return describer.description(view.seat, view.choices(), told, since, points)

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
        if self._last.number >= MOST_ITEMS:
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
        return _record(self._last.then(move), self._margins)

    def undo(self, moves: int = 1, *, seat: Mover = ...) -> Record:
        """The record without its last `moves`, if nobody can gain by that. Otherwise it raises `SetupError`.

        It refuses a move that has revealed something, a forfeit, and any move once the game is over. With a
        `seat`, it also refuses another seat's move.
        """
        if type(moves) is not int or moves < 0:
            raise SetupError(f"cannot undo {quote(moves)} moves")
        if reason := self.is_over and self._why_not_undo(self._last):
            raise SetupError(reason)
        for entry in islice(history.backwards(self._last), moves):
            if reason := self._why_not_undo(entry):
                raise SetupError(reason)
            if seat is not ... and entry.seat != self.state._seat_or_none(seat):
                text = "only {seat} can take that move back"
                raise SetupError(Phrase("undo-of-another", text, seat=Seat(entry.seat or 0)))
        return self.until(self._last.number - moves)

    def until(self, moves: int) -> Record:
        """The record of only the first `moves`, with their comments.

        It makes no checks, so it is for analysis, and not for players.
        """
        if type(moves) is not int or not 0 <= moves <= self._last.number:
            raise SetupError(f"cannot keep {quote(moves)} of the {self._last.number} moves in this record")
        entry = next(entry for entry in history.backwards(self._last) if entry.number == moves)
        comments = {number: notes for number, notes in self._margins.comments.items() if number <= moves}
        claims = {number: notes for number, notes in self._margins.claims.items() if number <= moves}
        return _record(
            history.to_go_on_from(entry), attrs.evolve(self._margins, comments=comments, claims=claims)
        )

    def noting(self, comment: str = "", **facts: Fact) -> Record:
        """The record with a `comment` on its last move, or with more `facts`, such as `date=date.today()`."""
        if not isinstance(comment, str):
            raise WrongTypeError(f"a comment is text, not {quote(comment)}")
        require_facts(facts)
        for name, value in ("the comment", comment), *facts.items():
            _require_storable(name, value)
        length, comments = self._last.number, dict(self._margins.comments)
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
        """The record as TOML, for people. It shows the stack, and every secret.

        Such a record is its moves, so this raises `WrongResultError` if an upgrade has changed what they do.
        """
        start = history.entries_until(self._last)[0]
        return write_record(start.game, moves_of(self), self._margins, start.events)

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
        table = record_table(self._last, self._margins)
        return require_size(dump_json(table), "record", MOST_LARGE_BYTES)

    def to_dict(self) -> dict[str, Any]:
        """What `to_json` writes, as a dict."""
        table: dict[str, Any] = json.loads(self.to_json())  # a copy, since the table shares what was read
        return table

    @staticmethod
    def from_json(text: str | bytes, rules: Ruleset | None = None) -> Record:
        """Read the `text` that `to_json` wrote. It replays no move, so the past stays as it was played.

        With `rules`, it loads no plugin, and refuses a record of other plugins. The game keeps its own
        options and components.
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
        notes = {moves: comment.splitlines() for moves, comment in self.comments.items()}
        notes[0] = [*(f"{name}: {value}" for name, value in self.facts.items()), *notes.get(0, ())]
        voice = voice_for(game_of(self.state), narrator, self.names)
        return game_page(voice, history.entries_until(self._last), notes)

    def _repr_svg_(self) -> str:
        return last_picture(self)

    def _key(self) -> tuple[Any, ...]:
        start = history.entries_until(self._last)[0]
        ends = (history.comparable(entry.game, self.at_table) for entry in (start, self._last))
        return *ends, self.actions, self.names, self.winners

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._key() == other._key() and self.events == other.events

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Record of {self._last.number} moves, to {self.state!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Record", pickles.recipe_of(rules_of(game_of(self.state))), self.to_json())

    @staticmethod
    def _from_pickle(recipe: pickles.Recipe, text: str) -> Record:
        try:
            rules = pickles.rules_from(recipe)
        except SetupError:  # an upgrade has taken away an option, and the text has its own
            rules = pickles.rules_from({**recipe, "token": os.urandom(16), "preset": STANDARD, "options": {}})
        return from_stored(json_document(text, "pickle", MOST_LARGE_BYTES), rules)


def _record(last: Entry, margins: Margins) -> Record:
    return object.__new__(Record)._fill(last, margins)


def _first_entry(game: Game, opening: Iterable[Event]) -> Entry:
    return Entry(None, tuple(e for e in opening if not isinstance(e, (GameStarted, *ROUTINE))), game=game)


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
    """Those of a stored record are played again, which checks all of it."""
    return verified_moves(record._last, record._margins)


def opening_of(record: Record) -> tuple[Event, ...]:
    return history.entries_until(record._last)[0].events


def renamed(record: Record, names: Sequence[str]) -> Record:
    _require_storable("the names", list(names))
    return record._with(names=tuple(names))


def last_picture(record: Record, narrator: Narrator | None = None) -> str:
    game, last = game_of(record.state), record._last
    lit = spots(game, [last.action], last.seat) if last.seat is not None else None
    return Painter(voice_for(game, narrator, record.names)).svg(game, None, lit)


def from_replay(replay: Replay, margins: Margins) -> Record:
    return _record(reduce(Entry.then, replay.played, _first_entry(replay.start, replay.opening)), margins)


def from_stored(file: Document, rules: Assembly | None, loose: Sequence[object] = ()) -> Record:
    return _record(*read_stored_record(file, rules, loose))
