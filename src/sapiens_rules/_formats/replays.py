"""Playing the lines of a record, and finding the first that is wrong."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from warnings import warn

from .._core.game import Game, legal_actions
from .._core.moves import duty, wrong_seat
from .._core.turn import advance, advance_logged
from .._core.visibility import arranged
from .._model import events
from .._model.actions import Action, Skip
from .._model.errors import (
    FormatError,
    IllegalActionError,
    NotationError,
    SetupError,
    WrongResultError,
    listed,
    located,
    quote,
)
from .._model.tiles import STACK, Seat, Tile
from . import shorthand
from .moves import Claim, Comment, Draw, Forfeit, Line, WrittenMove
from .notation import resolve

# Each state of a record is kept, with its own hands and pool, so huge ones cannot last many moves.
_MOST_KEPT = 10_000_000


class Played(NamedTuple):
    """One move. At a table, `before` has the tiles that the move drew on top of its stack."""

    before: Game
    action: Action
    after: Game


def drawn(emitted: Iterable[events.Event]) -> tuple[Tile, ...]:
    return tuple(
        event.tile for event in emitted if isinstance(event, events.TileMoved) and event.source == STACK
    )


def no_such_move(moves: int, place: str) -> SetupError:
    return SetupError(f"--move must be from 0 to {moves}, the number of moves in {place}")


class Replay:
    """A record as far as it is valid."""

    def __init__(self, start: Game, place: str, at_table: bool, is_shorthand: bool) -> None:
        self.start, self.place, self.at_table, self.is_shorthand = start, place, at_table, is_shorthand
        self.played: list[Played] = []
        self.comments: dict[int, list[Comment]] = {}  # by the number of moves before them
        self.claims: dict[int, list[Claim]] = {}
        self.forfeit: Forfeit | None = None
        self.forfeit_as_seat: Forfeit | None = None  # if its line could be read in two ways
        self._number = 0  # of the last move that the record wrote out
        self._written_end = 0  # how many moves had been played after that one
        self._move_place = self._draws_place = place
        self._draws: list[Tile] = []
        self._unproved: list[Line] = []
        self._kept = 0

    @property
    def game(self) -> Game:
        return self.played[-1].after if self.played else self.start

    def run(self, lines: Sequence[Line], stop: int | None = None) -> bool:
        """Whether it went to the end, and did not `stop` after that many of the moves that are written."""
        moves = [line.item for line in lines if isinstance(line.item, WrittenMove)]
        for at, line in enumerate(lines):
            match item := line.item:
                case Comment():
                    self.comments.setdefault(len(self.played), []).append(item)
                case Draw() if not self._number:
                    raise FormatError(
                        f"{line.place}: a draw comes before the first move; give it after its move"
                    )
                case Claim() if self._number == stop:
                    pass  # so that one can look at the position in which a claim is wrong
                case Claim():
                    self._unproved.append(line)
                    self._prove()
                case _ if self.forfeit:
                    raise self._wrong(
                        line.place, f"the game goes on after {Seat(self.forfeit.seat)} has left it"
                    )
                case Forfeit():
                    self._catch_up(None, line.place)
                    if self.game.is_over:
                        raise self._wrong(line.place, f"{Seat(item.seat)} leaves a game that is over")
                    self.forfeit = item
                    self.forfeit_as_seat = line.as_seat if isinstance(line.as_seat, Forfeit) else None
                case WrittenMove():
                    self._catch_up(item, line.place)
                    if self._number == stop:
                        self._warn_of_added_moves()
                        return False
                    self._warn_if_ambiguous(line, moves[self._number : self._number + shorthand.LOOK_AHEAD])
                    self._number, self._move_place = self._number + 1, line.place
                    self._draws, self._draws_place = _draws_after(lines, at)
                    self._play(self._action(line, item))
                    self._written_end = len(self.played)
        if not self.forfeit:
            self._catch_up(None, self._move_place)
        self._require_settled()
        if stop not in (None, self._number):
            raise no_such_move(self._number, self.place)
        if stop is not None:
            self._warn_of_added_moves()
        return True

    def _warn_of_added_moves(self) -> None:
        """Whoever stops at a move may take the position for the one right after it."""
        if added := [quote(str(move.action)) for move in self.played[self._written_end :]]:
            warn(
                f"{self._move_place}: the shorthand adds {listed(added)} after move {self._number}, and this "
                "position is after that; to stop sooner, write the turn in full",
                stacklevel=1,
            )

    def _catch_up(self, move: WrittenMove | None, place: str) -> None:
        """Play what the shorthand leaves out before a move, or before the end."""
        while self.is_shorthand and not (move and shorthand.fitting(self.game, move)):
            game = self.game
            if bonus := shorthand.free_bonus(game):
                self._play(bonus)
                continue
            if move is None:  # a record that stops in the middle of a turn leaves that turn's choices open
                declines = bool(self._draws) or not (game.pool or game.stack)
            else:
                declines = Skip() in legal_actions(game) and not shorthand.is_due(game, move)
            if not (declines and Skip() in legal_actions(game)):
                break
            if bonus := shorthand.routine_bonus(game):
                warn(
                    f'{place}: "{bonus}" is not written, so the bonus is declined; write it, or "skip"',
                    stacklevel=1,
                )
            self._play(Skip())
        self._require_settled()

    def _warn_if_ambiguous(self, line: Line, moves: Sequence[WrittenMove]) -> None:
        game = self.game
        if (
            self.is_shorthand
            and shorthand.fitting(game, moves[0])
            and shorthand.has_another_reading(game, moves)
        ):
            warn(
                f"{line.place}: {quote(line.written)} is played while {duty(game)}. It could also come after "
                "moves that are left out, with another result; write this turn in full",
                stacklevel=1,
            )

    def _action(self, line: Line, move: WrittenMove) -> Action:
        game = self.game
        try:
            if move.seats and game.seat not in move.seats and not game.is_over:
                raise wrong_seat(game, move.seats[0], move.text)
            return resolve(game, move.text)
        except IllegalActionError as error:
            raise located(error, line.place, line.number, self._number, line.written) from None
        except NotationError as error:
            as_written = "" if line.written == move.text else f", {quote(line.written)}"
            raise FormatError(f"{line.place}, move {self._number}{as_written}: {error}") from None

    def _play(self, action: Action) -> None:
        before = self.game
        piles = before.pool, before.me.hand, before.waiting, before.questions, before.upcoming, before.skips
        self._kept += 1 + sum(map(len, piles))
        if self._kept > _MOST_KEPT:
            raise FormatError(
                f"{self._move_place}, move {self._number}: too many moves for hands and a pool so large"
            )
        if self.at_table and self._draws:
            try:
                before = arranged(before, self._draws, any_box=True)
            except SetupError:
                problem = f"the record lists {len(self._draws)} tiles, and the stack has {len(before.stack)}"
                raise self._wrong(self._draws_place, problem) from None
        try:
            after, emitted = (
                advance_logged(before, action)
                if self.at_table or self._draws
                else (advance(before, action), ())
            )
        except Exception as error:
            error.add_note(f"in {self._move_place}, move {self._number}")
            raise
        self._take_draws(drawn(emitted))
        self.played.append(Played(before, action, after))
        self._prove()

    def _take_draws(self, tiles: tuple[Tile, ...]) -> None:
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
        for line in waiting:
            readings = (claim for claim in (line.item, line.as_seat) if isinstance(claim, Claim))
            if claim := next((claim for claim in readings if not self._fault(claim)), None):
                self.claims.setdefault(len(self.played), []).append(claim)
            else:
                self._unproved.append(line)
        if not (self.is_shorthand and len(self._unproved) < 100):
            self._require_proved()

    def _fault(self, claim: Claim) -> str:
        game, player = self.game, self.game.players[claim.seat]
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

    def _require_proved(self) -> None:
        for claim, place, *_ in self._unproved:
            assert isinstance(claim, Claim)
            raise self._wrong(place, self._fault(claim))

    def _require_settled(self) -> None:
        self._require_proved()
        if self._draws:
            game, problem = (
                self.game,
                f"the record lists {listed(self._draws)}, but no more tiles come off the stack",
            )
            is_mid_turn = not game.is_over and (game.has_placed or game.waiting or game.questions)
            missing = f"a move is missing before this draw, since {duty(game)}"
            raise self._wrong(self._draws_place, missing if is_mid_turn else problem)

    def _wrong(self, place: str, problem: str) -> WrongResultError:
        error = WrongResultError(
            f"{place}, {f'move {self._number}' if self._number else 'the start'}: {problem}"
        )
        error.move = self._number
        return error


def _draws_after(lines: Sequence[Line], at: int) -> tuple[list[Tile], str]:
    """The tiles that the move on a line draws, and the place of their first line, or else the move's."""
    tiles, place = list[Tile](), lines[at].place
    for index in range(at + 1, len(lines)):
        match lines[index].item:
            case WrittenMove():
                break
            case Draw(more):
                place = place if tiles else lines[index].place
                tiles += more
    return tiles, place
