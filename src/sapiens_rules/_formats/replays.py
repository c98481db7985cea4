"""Playing the lines of a record, and finding the first that is wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple, cast

from .._core.blame import watching
from .._core.game import Game, asks_of, legal_actions, unknown_of
from .._core.moves import duty
from .._core.stand_ins import arranged, drawing_freely, with_unknown
from .._core.turn import advance_logged
from .._model import events
from .._model.actions import Action, Leave, Skip
from .._model.errors import (
    FormatError,
    IllegalActionError,
    NotationError,
    SetupError,
    WrongResultError,
    at,
    here,
    listed,
    located,
    quote,
    warn_here,
    wrong_result,
)
from .._model.tiles import STACK, Seat, Tile
from . import shorthand
from .notation import resolve_for
from .record_lines import Claim, Comment, Draw, Line, WrittenMove
from .results import ending_forfeit

# Each state of a record is kept, with its own hands and pool, so huge ones cannot last many moves.
_MOST_KEPT = 10_000_000


class Played(NamedTuple):
    """One move. At a table, `before` has the tiles that the move drew on top of its stack."""

    before: Game
    action: Action
    after: Game
    events: tuple[events.Event, ...]
    # If it was read from a text, the number and the line of the latest move that is written there.
    written: tuple[int, int | None] | None = None

    @property
    def seat(self) -> int:
        return self.action.seat if isinstance(self.action, Leave) else self.before.seat


def play(game: Game, action: Action) -> Played:
    return Played(game, action, *advance_logged(game, action))


def play_at_table(game: Game, action: Action, tiles: Sequence[Tile], own_die: bool = False) -> Played:
    """A move at a real table, with some tiles on top of the stack. The caller checks what it drew.

    With `own_die`, a rule may roll the library's die and look at stand-ins. That suits any game.
    """
    # Any further tiles are those that the move itself puts under the stack.
    before = arranged(game, tiles[: len(game.stack)], any_box=True) if tiles else game
    with watching() as noted:
        after, emitted = advance_logged(
            with_unknown(before, False) if own_die else drawing_freely(before), action
        )
    if not own_die and (clause := dict(noted).get("roll")) is not None:
        raise SetupError(f'"{action}" rolls a die ({clause}), and a record cannot say what a real one showed')
    unknown = unknown_of(game)  # a record lists every draw, so no tile stays known
    after = with_unknown(after, unknown and unknown._replace(stack_from=0))
    return Played(with_unknown(before, False), action, after, emitted)


def replay_move(
    game: Game, seat: int | None, action: Action, told: Iterable[events.Event], at_table: bool
) -> Played:
    """A stored move. At a real table, its events say what it drew."""
    return play_at_table(*resolve_for(game, action, seat), drawn(told) if at_table else (), own_die=True)


def claim_fault(game: Game, claim: Claim) -> str:
    player = game.players[claim.seat]
    truths = {
        **player.counters,
        "food": player.food,
        "shelter": player.shelter,
        "score": game.scores[claim.seat],
    }
    for name, total in claim.totals.items():
        if total != (truth := truths.get(name, 0)):
            return f"the record says {Seat(claim.seat)} has {name} {total}, but the moves give {truth}"
    return ""


def drawn(emitted: Iterable[events.Event]) -> tuple[Tile, ...]:
    return tuple(
        event.tile for event in emitted if isinstance(event, events.TileMoved) and event.source == STACK
    )


def no_such_move(moves: int, place: str) -> SetupError:
    return SetupError(f"--move must be from 0 to {moves}, the number of moves in {place}")


class Replay:
    """A record as far as it is valid."""

    def __init__(
        self,
        start: Game,
        is_shorthand: bool,
        own_die: bool,
        last_forfeit: Callable[[Game, Leave], Played] | None,
    ) -> None:
        """`last_forfeit` plays one that ends the record, where that has another meaning."""
        self.start, self.is_shorthand, self.own_die = start, is_shorthand, own_die
        self.last_forfeit = last_forfeit
        self.at_table = bool(unknown_of(start))
        self.opening: tuple[events.Event, ...] = ()
        self.played: list[Played] = []
        self.comments: dict[int, list[Comment]] = {}  # by the number of moves before them
        self.claims: dict[int, list[Claim]] = {}
        self._number = 0  # of the last move that the record wrote out
        self._line: int | None = None  # of that move
        self._written_end = 0  # how many moves had been played after that one
        self._move_place = self._draws_place = "play"
        self._draws: list[Tile] = []
        self._unproved: list[tuple[Claim, str]] = []
        self._kept = 0

    @property
    def game(self) -> Game:
        return self.played[-1].after if self.played else self.start

    def run(self, lines: Sequence[Line], stop: int | None = None) -> bool:
        """Whether it went to the end, and did not `stop` after that many of the moves that are written."""
        moves = [line.item for line in lines if isinstance(line.item, WrittenMove | Leave)]
        for index, line in enumerate(lines):
            match item := line.item:
                case Comment():
                    self.comments.setdefault(len(self.played), []).append(item)
                case Draw() if not self._number:
                    with at(line.place):
                        raise FormatError("a draw comes before the first move; give it after its move")
                case Claim() if self._number == stop:
                    pass  # so that one can look at the position in which a claim is wrong
                case Claim():
                    self._unproved.append((item, line.place))
                    self._prove()
                case WrittenMove() | Leave():
                    self._catch_up(item if isinstance(item, WrittenMove) else None, line.place)
                    if self._number == stop:
                        self._warn_of_added_moves()
                        return False
                    if isinstance(item, WrittenMove):
                        ahead = moves[self._number : self._number + shorthand.LOOK_AHEAD]
                        self._require_one_reading(line, _until_a_forfeit(ahead))
                    self._number, self._move_place, self._line = self._number + 1, line.place, line.number
                    self._draws, self._draws_place = _draws_after(lines, index)
                    self._play(*self._action(line, item), is_last=self._number == len(moves))
                    self._written_end = len(self.played)
        self._catch_up(None, self._move_place)
        self._require_settled()
        if stop not in (None, self._number):
            raise no_such_move(self._number, here())
        if stop is not None:
            self._warn_of_added_moves()
        return True

    def _warn_of_added_moves(self) -> None:
        """Whoever stops at a move may take the position for the one right after it."""
        if added := [quote(str(move.action)) for move in self.played[self._written_end :]]:
            warn_here(
                f"the shorthand adds {listed(added)} after move {self._number}, and this position is "
                "after that; to stop sooner, write the turn in full"
            )

    def _catch_up(self, move: WrittenMove | None, place: str) -> None:
        """Play what the shorthand leaves out before a move, or before the end."""
        while self.is_shorthand and not (move and shorthand.fitting(self.game, move)):
            game = self.game
            if bonus := shorthand.free_bonus(game):
                self._play(game, bonus)
                continue
            if move is None:  # a record that stops in the middle of a turn leaves that turn's choices open
                declines = bool(self._draws) or not (game.pool or game.stack)
            else:
                declines = Skip() in legal_actions(game) and not shorthand.is_due(game, move)
            if not (declines and Skip() in legal_actions(game)):
                break
            if bonus := shorthand.routine_bonus(game):
                with at(place):
                    raise FormatError(
                        f'a bonus left out before this may be "{bonus}" or "skip all"; write which'
                    )
            self._play(game, Skip())
        self._require_settled()

    def _require_one_reading(self, line: Line, moves: Sequence[WrittenMove]) -> None:
        fits = self.is_shorthand and shorthand.fitting(self.game, moves[0])
        if fits and (readings := shorthand.two_readings(self.game, moves)):
            added = "".join(
                f"{shorthand.in_full(m.before, m.action)}; " for m in self.played[self._written_end :]
            )
            this, that = (added + reading for reading in readings)
            with at(line.place):
                raise FormatError(
                    f'{quote(line.written)} could mean "{this}" or "{that}", with different results; '
                    "write one of those in its place, with each move on a line"
                )

    def _action(self, line: Line, move: WrittenMove | Leave) -> tuple[Game, Action]:
        game, text = self.game, str(move) if isinstance(move, Leave) else move.text
        if forfeit := ending_forfeit(game):
            raise self._wrong(line.place, f"the game goes on after {Seat(forfeit.seat)} has left it")
        if isinstance(move, Leave) and game.is_over:
            raise self._wrong(line.place, f"{Seat(move.seat)} leaves a game that is over")
        with at(line.place):
            try:
                return resolve_for(game, text, game.seat if move.seat is None else move.seat)
            except IllegalActionError as error:
                raise located(error, line.number, self._number, line.written) from None
            except NotationError:
                as_written = "" if line.written == text else f", {quote(line.written)}"
                with at(f"move {self._number}{as_written}"):
                    raise

    def _play(self, before: Game, action: Action, is_last: bool = False) -> None:
        piles = before.pool, before.me.hand, before.waiting, asks_of(before), before.upcoming, before.skips
        self._kept += 1 + sum(map(len, piles)) + (len(before.stack) if self.at_table and self._draws else 0)
        with at(f"{self._move_place}, move {self._number}"):
            if self._kept > _MOST_KEPT:
                raise FormatError("too many moves for hands, a pool and a stack so large")
            try:
                move = self._played(before, action, is_last)
            except SetupError as error:
                raise FormatError(str(error)) from error
            except Exception as error:
                error.add_note(f"in {here()}")
                raise
        self._take_draws(drawn(move.events))
        self.played.append(move._replace(written=(self._number, self._line)))
        self._prove()

    def _played(self, before: Game, action: Action, is_last: bool) -> Played:
        if is_last and self.last_forfeit and isinstance(action, Leave) and not before.forfeits:
            return self.last_forfeit(before, action)
        if self.at_table:
            return play_at_table(before, action, self._draws, self.own_die)
        return play(before, action)

    def _take_draws(self, tiles: tuple[Tile, ...]) -> None:
        if not (self.at_table or self._draws):  # with a known stack, a record need not list them
            return
        written, self._draws = self._draws[: len(tiles)], self._draws[len(tiles) :]
        if len(written) < len(tiles):
            raise self._wrong(
                self._draws_place,
                f"the move draws {len(tiles)} from the stack, but the record lists {len(written)}; "
                'give each after the move, on a line that starts with "+"',
            )
        if tuple(written) != tiles:
            raise self._wrong(
                self._draws_place, f"the record lists {listed(written)}, and the stack gives {listed(tiles)}"
            )

    def _prove(self) -> None:
        """With the shorthand, a claim may count a bonus that is still to be taken."""
        waiting, self._unproved = self._unproved, []
        for claim, place in waiting:
            if claim_fault(self.game, claim):
                self._unproved.append((claim, place))
            else:
                self.claims.setdefault(len(self.played), []).append(claim)
        if not (self.is_shorthand and len(self._unproved) < 100):
            self._require_proved()

    def _require_proved(self) -> None:
        for claim, place in self._unproved:
            raise self._wrong(place, claim_fault(self.game, claim))

    def _require_settled(self) -> None:
        self._require_proved()
        if self._draws:
            game, problem = (
                self.game,
                f"the record lists {listed(self._draws)}, but no more tiles come off the stack",
            )
            is_mid_turn = not game.is_over and (game.has_placed or game.waiting or asks_of(game))
            missing = f"a move is missing before this draw, since {duty(game)}"
            raise self._wrong(self._draws_place, missing if is_mid_turn else problem)

    def _wrong(self, place: str, problem: str) -> WrongResultError:
        when = f"move {self._number}" if self._number else "the start"
        return wrong_result(f"{place}, {when}", self._number, problem)


def _until_a_forfeit(moves: Sequence[WrittenMove | Leave]) -> list[WrittenMove]:
    return cast(list[WrittenMove], [*takewhile(lambda move: isinstance(move, WrittenMove), moves)])


def _draws_after(lines: Sequence[Line], move: int) -> tuple[list[Tile], str]:
    """The tiles that the move on a line draws, and the place of their first line, or else the move's."""
    tiles, place = list[Tile](), lines[move].place
    for index in range(move + 1, len(lines)):
        match lines[index].item:
            case WrittenMove() | Leave():
                break
            case Draw(more):
                place = place if tiles else lines[index].place
                tiles += more
    return tiles, place
