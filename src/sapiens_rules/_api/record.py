"""The public `Record`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from os import PathLike
from threading import Lock
from types import MappingProxyType
from typing import Any, Literal, final

import attrs

from .._core.game import evolve, rules_of
from .._core.previews import reveals_to_anyone
from .._core.turn import advance_logged
from .._core.views import arranged
from .._formats.files import read_file, write_file
from .._formats.moves import FORFEITS, Comment, Forfeit
from .._formats.notation import existing, parse_tile
from .._formats.positions import MOST_TILES
from .._formats.records import Fact, Margins, read_facts, read_record, winners_of, write_record
from .._formats.replays import Played, Replay, drawn
from .._formats.toml import load_toml, reads_back
from .._formats.versions import errors_naming, upgrades
from .._model.actions import Action
from .._model.errors import FormatError, SetupError, WrongTypeError, quote, unknown
from .._model.events import Event, Gained
from .._model.nodes import Node
from .._model.phrases import Phrase
from .._model.plain import MOST_ITEMS
from .._model.tiles import Seat, Tile
from .._model.values import Immutable
from .._render.page import game_page
from .._render.sentences import result_phrase, status_phrase
from .._render.svg import Painter, spots
from .arguments import checked_names, optional_tables
from .common import game_of, voice_for
from .narrator import Narrator
from .state import Ruleset, State

_GROWING = Lock()


@final
class Record(Immutable):
    """A game from a starting state, move by move. It never changes. Begin one with `Record.start`.

    Examples:
        >>> record = Record.start(Ruleset.load().new_game(seed=1), names=["Red", "Blue"])
        >>> record = record.then(record.state.legal_actions()[0])
        >>> Record.from_text(record.to_text()) == record
        True
    """

    # A record is the first `_length` items of three lists. `then` shares those lists with the record that it
    # makes, unless another has grown them already, so that a move costs the same however long the game is.
    __slots__ = ("_actions", "_length", "_margins", "_played", "_states")
    _states: list[State]
    _actions: list[Action]
    _played: list[Played]
    _length: int
    _margins: Margins

    def __init__(self, states: Sequence[State], actions: Sequence[Action], names: Sequence[str]) -> None:
        games = [game_of(state) for state in states]
        played = [Played(*move) for move in zip(games, actions, games[1:], strict=False)]
        self._fill(list(states), list(actions), played, len(actions), Margins(tuple(names)))

    def _fill(self, *values: object) -> Record:
        for name, value in zip(
            ("_states", "_actions", "_played", "_length", "_margins"), values, strict=True
        ):
            object.__setattr__(self, name, value)
        return self

    def _with(self, length: int | None = None, **margins: Any) -> Record:
        length = self._length if length is None else length
        changed = attrs.evolve(self._margins, **margins) if margins else self._margins
        return object.__new__(Record)._fill(self._states, self._actions, self._played, length, changed)

    @staticmethod
    def start(state: State, names: Sequence[str] = (), *, at_table: bool = False) -> Record:
        """A record with no moves yet.

        Args:
            state: Any moment of a game.
            names: The players' names by seat, or none.
            at_table: Write it as a game at a real table: with the size of the stack, and each draw as it
                comes.
        """
        if not isinstance(state, State):
            raise SetupError(f"a record starts from a State, not {quote(state)}")
        names = checked_names(names, len(state.players))
        _require_storable("the names", list(names))
        if at_table and state.stack_size > MOST_TILES:
            raise SetupError(f"a stack at a table has at most {MOST_TILES:,} tiles")
        return Record((state,), (), names)._with(at_table=bool(at_table))

    @property
    def state(self) -> State:
        """The latest state."""
        return self._states[self._length]

    @property
    def states(self) -> tuple[State, ...]:
        """The starting state, and the state after each action."""
        return tuple(self._states[: self._length + 1])

    @property
    def actions(self) -> tuple[Action, ...]:
        """Each move, in order."""
        return tuple(self._actions[: self._length])

    @property
    def events(self) -> tuple[tuple[Event, ...], ...]:
        """For each move, its events. They hold every secret, so pass each move's through `view.seen`."""
        return tuple(advance_logged(move.before, move.action)[1] for move in moves_of(self))

    @property
    def points(self) -> tuple[dict[str, tuple[int, int]], ...]:
        """For each seat, the food and the shelter that it has gained in these moves, by clause."""
        totals: tuple[dict[str, tuple[int, int]], ...] = tuple({} for _ in self.state.players)
        for event in chain.from_iterable(self.events):
            if isinstance(event, Gained):
                food, shelter = totals[event.seat].get(event.cause, (0, 0))
                totals[event.seat][event.cause] = food + event.food, shelter + event.shelter
        return totals

    @property
    def can_undo(self) -> bool:
        """Whether there is a last move, and nobody has learnt anything hidden by it.

        `undo` works either way.
        """
        if not self._length:
            return False
        last = self._played[self._length - 1]
        return not reveals_to_anyone(last.before, last.action)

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
        """The `seat` that resigned or ran out of time, with that `reason`, or None."""
        return self._margins.forfeit

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, by its rules or by a forfeit."""
        return self.state.is_over or self.forfeit is not None

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won. After a forfeit, they are those who would win as things stand, less the team
        that left. If that is nobody, the best placed of the others win, each with its team."""
        return winners_of(game_of(self.state), self.forfeit)

    def then(self, action: Action | str, drawn: Sequence[Tile | str] = ()) -> Record:
        """The record with one more `action`.

        At a table, `drawn` gives the tiles that it takes off the stack.
        """
        if self.forfeit:
            raise SetupError(f"{Seat(self.forfeit.seat)} has left the game, so no move can follow")
        if isinstance(drawn, str) or not isinstance(drawn, Iterable):
            raise WrongTypeError(f"drawn is a list of tiles, not {quote(drawn)}")
        if (tiles := _drawn_tiles(self.state, drawn)) and not self.at_table:
            raise SetupError("only a record that was started with at_table=True is told what is drawn")
        if self._length >= MOST_ITEMS:
            raise SetupError(f"a record holds at most {MOST_ITEMS:,} moves")
        before = on_top(self.state, tiles)
        if self.at_table and (due := draws_of(before, action)) != tiles:
            if len(due) != len(tiles):
                raise SetupError(f'"{action}" takes {len(due)} off the stack, and drawn= gives {len(tiles)}')
            raise SetupError(
                f'"{action}" changes the stack before it draws, which a record at a table cannot follow'
            )
        return self._grown(before, action)

    def _grown(self, before: State, action: Action | str) -> Record:
        after, length = before.apply(legal := before.resolve(action)), self._length
        with _GROWING:
            states, actions, played = self._states, self._actions, self._played
            if len(actions) > length:
                states, actions, played = states[: length + 1], actions[:length], played[:length]
            states.append(after)
            actions.append(legal)
            played.append(Played(game_of(before), legal, game_of(after)))
        return object.__new__(Record)._fill(states, actions, played, length + 1, self._margins)

    def undo(self, moves: int = 1) -> Record:
        """The record without its last `moves`, and without the comments or the forfeit that follow them.

        With 0, it withdraws only a forfeit.
        """
        if not isinstance(moves, int) or not 0 <= moves <= self._length:
            raise SetupError(f"cannot undo {quote(moves)} of the {self._length} moves in this record")
        kept, margins = self._length - moves, self._margins
        comments, claims = (
            {n: v for n, v in part.items() if n <= kept} for part in (margins.comments, margins.claims)
        )
        return self._with(kept, comments=comments, claims=claims, forfeit=None)

    def noting(self, comment: str = "", **facts: Fact) -> Record:
        """The record with a `comment` on its last move, or with more `facts`, such as `date=date.today()`."""
        if not isinstance(comment, str):
            raise WrongTypeError(f"a comment is text, not {quote(comment)}")
        facts = read_facts(Node(facts, "facts"))
        for name, value in ("the comment", comment), *facts.items():
            _require_storable(name, value)
        comments, lines = dict(self._margins.comments), list(self._margins.comments.get(self._length, ()))
        for line in comment.splitlines():
            lines.append(Comment(f" {line}", inline=bool(self._length and not lines)))
            comments[self._length] = lines
        return self._with(comments=comments, facts={**self.facts, **facts})

    def forfeited(self, seat: int, reason: Literal["resignation", "time-out"] = "resignation") -> Record:
        """The record ended by a `seat` that leaves, for that `reason`.

        No state or list of actions changes.
        """
        if reason not in FORFEITS:
            raise SetupError(unknown("reason", reason, FORFEITS))
        if self.is_over:
            raise SetupError("the game is over, so nobody can leave it")
        if (own := self.state.view(seat).seat) is None:
            raise SetupError("a forfeit needs a seat")
        return self._with(forfeit=Forfeit(own, reason))

    def to_text(self) -> str:
        """The record as TOML. It shows the stack, and every secret."""
        return write_record(game_of(self._states[0]), moves_of(self), self._margins)

    @staticmethod
    def from_text(text: str | bytes, rules: Ruleset | None = None) -> Record:
        """Replay every move of a `text`, and name the first bad one. `rules` is as for `State.from_json`."""
        return read_record(load_toml(text, "record"), optional_tables(rules), from_replay)

    def write(self, path: str | PathLike[str]) -> None:
        """Save to the file at `path`. If that fails, an older file of that name is left whole."""
        write_file(path, self.to_text())

    @staticmethod
    def read(path: str | PathLike[str], rules: Ruleset | None = None) -> Record:
        """As `from_text`, from the file at `path`. `rules` is as for `State.from_json`."""
        return read_record(load_toml(*read_file(path)), optional_tables(rules), from_replay)

    def to_html(self, narrator: Narrator | None = None) -> str:
        """One self-contained page that steps through the game, in the words of a `narrator`.

        It shows every secret.
        """
        start, comments = game_of(self._states[0]), self.comments
        voice = voice_for(start, narrator, self.names)
        notes = [comments.get(moves, "").splitlines() for moves in range(self._length + 1)]
        notes[0][:0] = [f"{name}: {value}" for name, value in self.facts.items()]
        notes[-1] += [voice.say(outcome(self))] if self.forfeit else []
        return game_page(voice, start, moves_of(self), notes)

    def _repr_svg_(self) -> str:
        return last_picture(self)

    def _draws(self) -> tuple[tuple[Tile, ...], ...] | None:
        return tuple(map(drawn, self.events)) if self.at_table else None

    def _key(self) -> tuple[Any, ...]:
        start = self._states[0]
        if self.at_table:  # its stack is made of stand-ins, of which only the number is written
            start = State(evolve(game_of(start), deck=(), dealt=0, removed=()))
        return start, self._states[0].stack_size, self.actions, self.names, self.forfeit, self._draws()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Record of {self._length} moves, to {self.state!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        start = self._states[0]
        margins = attrs.asdict(self._margins, recurse=False)
        plain = {key: dict(value) if isinstance(value, Mapping) else value for key, value in margins.items()}
        return replayed, (start, self.actions, self.names, self._draws(), plain, dict(start.rules.plugins))


def _require_storable(name: str, value: object) -> None:
    if not reads_back(name, value):
        raise SetupError(f"{quote(name)} cannot be written to a record as it is: {quote(value)}")


def _drawn_tiles(state: State, tiles: Iterable[Tile | str]) -> tuple[Tile, ...]:
    rules = rules_of(game_of(state))
    try:
        return tuple(existing(rules, Node(tile, "drawn"), parse_tile(rules, str(tile)), 0) for tile in tiles)
    except FormatError as error:
        raise SetupError(str(error)) from None


def on_top(state: State, tiles: Sequence[Tile]) -> State:
    """As `State.arranged`, for a real table, whose box may differ from ours."""
    return State(arranged(game_of(state), tiles, any_box=True)) if tiles else state


def draws_of(state: State, action: Action | str) -> tuple[Tile, ...]:
    return drawn(state.step(action)[1])


def moves_of(record: Record) -> list[Played]:
    return record._played[: record._length]


def renamed(record: Record, names: Sequence[str]) -> Record:
    _require_storable("the names", list(names))
    return record._with(names=tuple(names))


def outcome(record: Record) -> Phrase:
    """Where a game stands, or how it ended."""
    if record.forfeit is None:
        return status_phrase(game_of(record.state))
    values = {"seat": Seat(record.forfeit.seat), "result": result_phrase(record.winners)}
    if record.forfeit.reason == "resignation":
        return Phrase("resigned", "Game over: {seat} resigns, and {result}", **values)
    return Phrase("timed-out", "Game over: {seat} runs out of time, and {result}", **values)


def last_picture(record: Record, narrator: Narrator | None = None) -> str:
    game = game_of(record.state)
    lit = next((spots(game, [move.action], move.before.seat) for move in moves_of(record)[-1:]), None)
    return Painter(voice_for(game, narrator, record.names), status=outcome(record)).svg(game, None, lit)


def replayed(
    start: State,
    actions: Sequence[Action],
    names: tuple[str, ...] = (),
    draws: Sequence[Sequence[Tile]] | None = None,
    margins: Mapping[str, Any] = {},
    versions: Mapping[str, str] = {},
) -> Record:
    """A record from its pickle, which may hold what `start` and `then` now refuse."""
    record = Record((start,), (), names)._with(at_table=draws is not None)
    with errors_naming(upgrades(versions, rules_of(game_of(start)).plugins)):
        for number, action in enumerate(actions):
            record = record._grown(on_top(record.state, draws[number] if draws else ()), action)
    return record._with(**margins)


def from_replay(replay: Replay, margins: Margins) -> Record:
    states = [State(replay.start), *(State(move.after) for move in replay.played)]
    actions = [move.action for move in replay.played]
    return object.__new__(Record)._fill(states, actions, replay.played, len(actions), margins)
