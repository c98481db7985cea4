"""One game in the terminal, from move to move."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random

from .._api.common import game_of
from .._api.record import Record
from .._api.state import State, View
from .._core.visibility import has_secrets
from .._formats.replays import drawn, play_at_table
from .._model.actions import Action, Leave
from .._model.errors import SetupError, printable
from .._model.events import Event
from .._model.phrases import Phrase, phrased
from .._model.text import fold
from .._model.tiles import Tile
from .._render.log import Line, Told, lines_of, turns_of
from .._render.text import board_lines, heading_line, holdings_lines, notice_lines, pool_lines
from .._render.voice import Voice
from ..bots import BOTS
from .game_files import SaveFile
from .prompt import Command, Prompt, ask_for_tiles, read_words
from .terminal import cited, clear_screen, narrate, opening_lines, paragraph, table_text, wants_colour


class Session:
    def __init__(self, record: Record, file: SaveFile, seed: int | None, voice: Voice) -> None:
        self.record, self.file, self.seed, self.voice = record, file, seed, voice
        self.bots = [BOTS.get(fold(name)) for name in record.names]
        people = [seat for seat, bot in enumerate(self.bots) if bot is None]
        self.reader = people[0] if len(people) == 1 else None  # whose secrets the log may show
        self.unread: list[list[tuple[Event, ...]]] = [[] for _ in self.bots]
        self.shares_a_terminal = len(people) > 1 and _is_typed()

    def play(self) -> None:
        voice = self.voice
        shown: State | None = None
        roles = (
            Phrase("is-bot", "{player} is a bot") if bot else Phrase("is-person", "{player} is a person")
            for bot in self.bots
        )
        said = (
            voice.say(phrased(role, "", player=voice.seat_heading(seat))) for seat, role in enumerate(roles)
        )
        print(f"{', '.join(said)}.\n", *opening_lines(self.record, self.reader, voice), sep="\n")
        while not self.record.is_over:
            state, seat = self.record.state, self.record.state.current_player or 0
            if bot := self.bots[seat]:
                # A source for each move, so that a game goes the same way whether or not it was resumed.
                rng = Random(None if self.seed is None else f"{self.seed} {len(self.record.actions)}")
                answer: Action | Command = bot(state.view(seat), rng)
            else:
                if shown is not state:
                    if not self._hand_over(seat):
                        return
                    print("", *screen((shown := state).view(seat), voice, self.unread[seat]), sep="\n")
                answer = Prompt(state, voice).ask()
            if answer == "resign":
                answer = Leave(seat)
            match self._move(answer) if isinstance(answer, Action) else answer:
                case "quit":
                    return
                case "undo" if not isinstance(answer, Action):
                    self._undo(seat)
        print(f"\n{table_text(self.record.view(self.reader), voice)}")

    def _hand_over(self, seat: int) -> bool:
        """Where people share a terminal, no secret stays on it for the next. False if they quit instead."""
        state, news, voice = self.record.state, self.unread[seat], self.voice
        if not self.shares_a_terminal or seat == self.reader:
            return True
        is_sealed = state.question is not None and voice.rules.decisions[state.question.decision].together
        is_told_more = state.view(seat).seen(chain(*news)) != state.view(None).seen(chain(*news))
        if has_secrets(game_of(state)) or is_sealed or is_told_more or self.reader is not None:
            clear_screen()
            waiting = Phrase(
                "hand-over", "{player}, press Enter to see your table", player=voice.seat_heading(seat)
            )
            if read_words(voice.say(waiting)) == ("quit",):
                return False
            self.reader = seat
            print(*map(cited, _lines(state.view(seat), voice, news)), sep="\n")
            self.unread[seat] = []
        return True

    def _keep(self, record: Record) -> None:
        self.record = record
        self.file.save(record)

    def _move(self, action: Action) -> Command | None:
        """At a real table, it asks for each tile that the move draws."""
        record, seat, tiles = self.record, self.record.state.current_player or 0, list[Tile]()
        while record.at_table:
            try:
                due = len(drawn(play_at_table(game_of(record.state), action, tiles).events))
            except SetupError as error:  # it rolls a die
                if self.bots[seat]:
                    raise
                print(printable(str(error)))
                return None
            if len(tiles) >= due:
                break
            if isinstance(reply := ask_for_tiles(self.voice, due - len(tiles)), str):
                return reply
            tiles += reply
        self._keep(after := record.then(action, tiles))
        told = after.events[-1]
        self.unread[seat] = []
        for news in self.unread:
            news.append(told)
        for line in narrate(after.state.view(self.reader).seen(told), after.state, self.voice):
            print(line, flush=True)
        return None

    def _undo(self, seat: int) -> None:
        """Only one person alone, or whoever keeps score at a real table, may take back what has been seen."""
        record, say = self.record, self.voice.say
        own = [number for number, mover in enumerate(record.seats) if self.bots[mover] is None]
        if not own:
            return print(say(Phrase("nothing-to-undo", "There is no move to take back.")))
        if self.bots.count(None) > 1 and not record.at_table:
            try:
                earlier = record.undo(seat=seat)
            except SetupError as error:
                return print(
                    printable(say(Phrase("not-undone", "Not taken back: {reason}", reason=error.args[0])))
                )
        else:
            earlier = record.until(own[-1])
            if record.undoable < len(record.actions) - own[-1] and not self._confirms_undo():
                return None
        number = len(earlier.actions)
        if record.seats[number] == seat or not has_secrets(game_of(record.state)):
            print(say(Phrase("took-back", "Took back: {action}", action=str(record.actions[number]))))
        self.unread = [[] for _ in self.bots]
        self._keep(earlier)

    def _confirms_undo(self) -> bool:
        say = self.voice.say
        print(say(Phrase("undo-reveals", "Warning: something hidden has been seen since that move.")))
        return not _is_typed() or read_words(
            say(Phrase("undo-again", 'type "undo" again to take it back'))
        ) == ("undo",)


def _is_typed() -> bool:
    """A script that is piped in is never asked to confirm or to wait."""
    return sys.stdin.isatty()


# What a person sees before each decision. What matters most comes last, so that a small terminal keeps it.


def _lines(view: View, voice: Voice, moves: Sequence[Sequence[Event]]) -> list[Line]:
    return [line for move in moves for line in lines_of(voice, view.seen(move)) if line.text]


def screen(view: View, voice: Voice, since: Sequence[Sequence[Event]]) -> Iterator[str]:
    """`since` has the events of this seat's last move and of each later one."""
    game, colour, me = game_of(view), wants_colour(), view.seat or 0
    for seat in (seat for seat in range(len(view.players)) if seat != me):
        yield from (heading_line(game, voice, seat, colour), *holdings_lines(game, voice, seat, colour))
    yield heading_line(game, voice, me, colour)
    yield from board_lines(game, voice, me, colour)
    yield from holdings_lines(game, voice, me, colour)
    pool, stack = pool_lines(game, voice, colour)
    yield pool
    history = [Told(view.seen(move), number) for number, move in enumerate(since, 1)]
    for turn in turns_of(voice, history, game):
        news = [line for line in turn.lines if line.is_news and not (turn.seat == me and line.move == 1)]
        if news:
            yield paragraph("; ".join(line.text for line in news))
    if said := notice_lines(game, voice):
        yield paragraph("; ".join(said))
    yield printable(f"{voice.say(view.prompt)} ({stack})")
