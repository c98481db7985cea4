"""Playing the lines of a record, and finding the first that is wrong."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .._core.game import Game, legal_actions, rules_of
from .._core.turn import advance, advance_logged
from .._core.views import arranged
from .._model import events
from .._model.actions import Action, Skip, UseBonus
from .._model.errors import FormatError, IllegalActionError, NotationError, SetupError, listed
from .._model.phrases import Phrase
from .._model.tiles import STACK, Seat, Tile
from .moves import Claim, Comment, Draw, Forfeit, Line, Move
from .notation import resolve

# Each state of a record is kept, with its own hands and pool, so huge ones cannot last many moves.
_MOST_KEPT = 10_000_000


class WrongResultError(FormatError):
    """A record whose moves are legal, but do not lead to what it claims.

    `move` is the last before the claim.
    """

    move: int | None = None


class Played(NamedTuple):
    """One move. At a table, `before` has the tiles that the move drew on top of its stack."""

    before: Game
    action: Action
    after: Game


def drawn(told: Iterable[events.Event]) -> tuple[Tile, ...]:
    return tuple(
        event.tile for event in told if isinstance(event, events.TileMoved) and event.source == STACK
    )


class Replay:
    """A record as far as it is sound."""

    def __init__(self, start: Game, place: str, at_table: bool, shorthand: bool) -> None:
        self.start, self.place, self.at_table, self.shorthand = start, place, at_table, shorthand
        self.played: list[Played] = []
        self.comments: dict[int, list[Comment]] = {}  # by the number of moves before them
        self.claims: dict[int, list[Claim]] = {}
        self.forfeit: Forfeit | None = None
        self._number = 0  # of the last move that the record wrote out
        self._draws: list[Tile] = []
        self._unproved: list[Claim] = []
        self._kept = 0

    @property
    def game(self) -> Game:
        return self.played[-1].after if self.played else self.start

    def run(self, lines: Sequence[Line], stop: int | None = None) -> bool:
        """Whether it went to the end, and did not `stop` after that many of the moves that are written."""
        for at, line in enumerate(lines):
            match line:
                case Comment():
                    self.comments.setdefault(len(self.played), []).append(line)
                case Draw() if not self._number:
                    raise FormatError(
                        f"{self.place}: a draw comes before the first move; tell it after its move"
                    )
                case Claim():
                    self._unproved.append(line)
                    self._prove()
                case _ if self.forfeit:
                    raise self._wrong(f"the game goes on after {Seat(self.forfeit.seat)} has left it")
                case Forfeit():
                    self._catch_up(None)
                    if self.game.is_over:
                        raise self._wrong(f"{Seat(line.seat)} leaves a game that is over")
                    self.forfeit = line
                case Move():
                    self._catch_up(line)
                    if self._number == stop:
                        return False
                    self._number += 1
                    self._draws = _draws_after(lines, at)
                    self._play(self._action(line))
        if not self.forfeit:
            self._catch_up(None)
        self._require_all_told()
        if stop not in (None, self._number):
            raise SetupError(f"--move must be from 0 to {self._number}, the number of moves in {self.place}")
        return True

    def _catch_up(self, move: Move | None) -> None:
        """Take what the shorthand leaves out before a move, or before the end."""
        while self.shorthand and not (move and self._fits(move)):
            game = self.game
            legal = legal_actions(game)
            free = next((a for a in legal if isinstance(a, UseBonus) and not a.choice), None)
            # A record that stops in the middle of a turn leaves the choices of that turn open.
            declines = (
                self._draws or not (game.pool or game.stack) if move is None else not self._is_due(move)
            )
            if free is None and not (declines and Skip() in legal):
                break
            self._play(free or Skip())
        self._require_all_told()

    def _fits(self, move: Move) -> bool:
        try:
            return bool(resolve(self.game, move.text)) and move.seat in (None, self.game.seat)
        except (IllegalActionError, NotationError):
            return False

    def _is_due(self, move: Move) -> bool:
        """Whether a move is of a kind that is offered now, and so cannot be meant for later."""
        start = move.text.split()[:2]
        return start[:1] == ["bonus"] and start[-1] in self.game.waiting

    def _action(self, move: Move) -> Action:
        game = self.game
        try:
            if move.seat not in (None, game.seat) and not game.is_over:
                text = "it is {seat} who must move, and not {other}"
                reason = Phrase("wrong-seat", text, seat=Seat(game.seat), other=Seat(move.seat or 0))
                raise IllegalActionError(reason, rules_of(game).first_step.clause, move.text)
            return resolve(game, move.text)
        except IllegalActionError as error:
            raise IllegalActionError(error.reason, error.clause, error.action, self._number) from None
        except NotationError as error:
            raise FormatError(f"{self.place}, move {self._number}: {error}") from None

    def _play(self, action: Action) -> None:
        before = self.game
        self._kept += len(before.pool) + len(before.me.hand) + len(before.waiting) + len(before.questions)
        if self._kept > _MOST_KEPT:
            raise FormatError(
                f"{self.place}, move {self._number}: too many moves for hands and a pool so large"
            )
        if self.at_table or self._draws:
            try:
                before = (
                    arranged(before, self._draws, any_box=True) if self.at_table and self._draws else before
                )
            except SetupError:
                raise self._wrong(
                    f"it tells of {len(self._draws)} tiles, and the stack has {len(before.stack)}"
                ) from None
            after, told = advance_logged(before, action)
            self._take_draws(drawn(told))
        else:
            after = advance(before, action)
        self.played.append(Played(before, action, after))
        self._prove()

    def _take_draws(self, tiles: tuple[Tile, ...]) -> None:
        told, self._draws = self._draws[: len(tiles)], self._draws[len(tiles) :]
        if len(told) < len(tiles):
            raise self._wrong(
                f"the stack gives {len(tiles)}, and the record tells of {len(told)} drawn; "
                'give each after the move, on a line that starts with "+"'
            )
        if tuple(told) != tiles:
            raise self._wrong(f"it tells of {listed(told)}, and the stack gives {listed(tiles)}")

    def _prove(self) -> None:
        """With the shorthand, a claim may count a bonus that is still to be taken."""
        if self._unproved:
            proved = [claim for claim in self._unproved if not self._fault(claim)]
            self.claims.setdefault(len(self.played), []).extend(proved)
            self._unproved = [claim for claim in self._unproved if self._fault(claim)]
            if self._unproved and not (self.shorthand and len(self._unproved) < 100):
                raise self._wrong(self._fault(self._unproved[0]))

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
                return f"it claims that {Seat(claim.seat)} has {name} {total}, but the moves give {truth}"
        return ""

    def _require_all_told(self) -> None:
        if self._unproved:
            raise self._wrong(self._fault(self._unproved[0]))
        if self._draws:
            raise self._wrong(f"it tells of {listed(self._draws)}, but no more tiles come off the stack")

    def _wrong(self, problem: str) -> WrongResultError:
        error = WrongResultError(
            f"{self.place}, {f'move {self._number}' if self._number else 'the start'}: {problem}"
        )
        error.move = self._number
        return error


def _draws_after(lines: Sequence[Line], at: int) -> list[Tile]:
    tiles: list[Tile] = []
    for index in range(at + 1, len(lines)):
        if isinstance(line := lines[index], Move):
            break
        tiles += line.tiles if isinstance(line, Draw) else ()
    return tiles
