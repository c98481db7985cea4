"""The lines of a record's `moves`: each a move, a draw, a claim, a forfeit or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from .._loading.assembly import Assembly
from .._model.actions import Leave
from .._model.errors import FormatError, at, one_of, quote, warn_here
from .._model.plain import MOST_ITEMS
from .._model.text import fold, narrowed
from .._model.tiles import Seat, Tile
from .._model.words import VERBS
from .documents import Document
from .notation import leaving, read_tile, split

_COMMENT_SIGN = re.compile("[#\uff03\ufe5f]")
_NUMBER = re.compile(r"(?:[0-9]{1,6}(?:[.):]|(?= ))|[-*\u2022](?= ))\s*")
_NUMBERED_MOVE = re.compile(rf" *+[0-9]++[.):]? ++(?:[^:]{{1,40}}: *+)?(?:{'|'.join(VERBS)})\b")
_SEAT = re.compile(r"[pP]?([0-9]{1,2})(?![^\s:])")
_FARTHEST = 2000  # the most characters that are searched between one line of the moves and the next


class WrittenMove(NamedTuple):
    text: str
    seat: int | None  # if the line says who moves
    skips_all: bool = False  # `skip all` declines the waiting bonuses before any is taken as left out


class Draw(NamedTuple):
    tiles: tuple[Tile, ...]


class Claim(NamedTuple):
    seat: int
    totals: dict[str, int]


class Comment(NamedTuple):
    text: str
    inline: bool  # whether it shares a line with a move


Item: TypeAlias = WrittenMove | Draw | Claim | Leave | Comment


class Line(NamedTuple):
    """One item of the moves, with where and how it was written."""

    item: Item
    place: str
    number: int | None  # of the file's line
    written: str = ""


def read_lines(rules: Assembly, file: Document, moves: str, names: Sequence[str], seats: int) -> list[Line]:
    reader, lines = _Reader(rules, names, seats), list[Line]()
    rows = [_COMMENT_SIGN.split(text, maxsplit=1) for text in moves.split("\n")]
    for own, ((written, *comment), number) in enumerate(zip(rows, _line_numbers(file, rows), strict=True), 1):
        place = f"line {number}" if number else f"play, moves, line {own}"
        with at(place):
            texts = [text.strip() for text in written.splitlines() if fold(text)]
            found = [Line(reader.item(text), place, number, text) for text in texts]
        is_inline = bool(found) and isinstance(found[-1].item, WrittenMove | Leave)
        lines += *found, *(Line(Comment(text, is_inline), place, number) for text in comment)
    count = sum(isinstance(line.item, WrittenMove | Leave) for line in lines)
    if count > MOST_ITEMS:
        raise FormatError(f"{count} moves are too many; the most is {MOST_ITEMS}")
    for item, place, *_ in lines:
        if (
            isinstance(item, Comment)
            and not item.inline
            and _NUMBERED_MOVE.match(narrowed(item.text).lower())
        ):
            warn_here(f'comments such as that on {place} look like moves; number a move as "1.", not "#1"')
            break
    return lines


def _line_numbers(file: Document, rows: list[list[str]]) -> Iterator[int | None]:
    """tomllib gives no positions, so each line is looked for in the file, after the one before it."""
    text, start = file.text, file.moves_at
    line = text.count("\n", 0, start) + 1
    for row in rows:
        number = None
        for part in filter(None, map(str.strip, row)):  # the move, and then its comment
            found = text.find(part, start, start + len(part) + _FARTHEST)
            if found >= 0 and file.moves_at:
                number = line = line + text.count("\n", start, found)
                start = found + len(part)
        yield number


class _Reader:
    def __init__(self, rules: Assembly, names: Sequence[str], seats: int) -> None:
        self.rules, self.seats = rules, seats
        folded = [fold(name) for name in names]
        unique = [name for name in folded if name and folded.count(name) == 1]
        self.named = {name: folded.index(name) for name in sorted(unique, key=len, reverse=True)}

    def item(self, written: str) -> Item:
        text = narrowed(written).strip()
        if text[0] == "+":
            return Draw(tuple(read_tile(self.rules, word) for word in split(text[1:].replace(",", " "))))
        if text[0] not in "=!":
            return self._move(text)
        seat, rest = self._player(text[1:].strip(), is_move=False)
        if seat is None:
            word = quote(rest.partition(" ")[0])
            raise FormatError(f"{word} is not a seat, such as p1, or the name of just one player")
        if seat >= self.seats:
            raise FormatError(f"there is no {Seat(seat)} in this game")
        words = split(rest.replace(",", " "))
        return self._claim(seat, words) if text[0] == "=" else leaving(seat, words)

    def _move(self, text: str) -> WrittenMove:
        seat, rest = self._player(text, is_move=True)
        number = _NUMBER.match(text)
        if number and (seat is None or ":" in number[0]):  # `2:` is a number, even if a player is named 2
            seat, rest = self._player(text[number.end() :], is_move=True)
        skips_all = rest.split() == ["skip", "all"]
        return WrittenMove("skip" if skips_all else rest, seat, skips_all)

    def _player(self, text: str, is_move: bool) -> tuple[int | None, str]:
        """The seat that a line starts with, if any, and the rest of the line.

        `p1` is always a seat. Anything else is a name if a player has it, which before a move needs a colon.
        """
        plain, as_seat = text.lower(), _SEAT.match(text)
        if as_seat and is_move:
            # Here a bare number counts the move, and a plugin's action may be named like a seat.
            is_verb = as_seat[0] in self.rules.extras or as_seat[0] in self.rules.decisions
            if is_verb or text[0].isdigit():
                as_seat = None
        seat, end = (int(as_seat[1]), as_seat.end()) if as_seat else (None, 0)
        is_surely_a_seat = as_seat and text[0] == "p"
        if not is_surely_a_seat and (name := self._name_at_start(plain, is_move)):
            named = self.named[name]
            if len(name) == end and seat != named and seat in range(self.seats):
                raise FormatError(
                    f"{quote(text[:end])} could be the seat p{seat}, or the player of that name, "
                    f"who is p{named}; write p{seat} or p{named}, in lower case"
                )
            seat, end = named, len(name)
        if seat is None:
            return None, plain
        return seat, plain[end:].strip().removeprefix(":").strip()

    def _name_at_start(self, text: str, needs_colon: bool) -> str | None:
        """The longest, since one name may start with another."""
        ending = r"\s*:" if needs_colon else r"[\s:]"
        for name in self.named:
            if text.startswith(name) and re.match(ending, text[len(name) :]):
                return name
        return None

    def _claim(self, seat: int, words: list[str]) -> Claim:
        totals, known = {}, ["food", "shelter", "score", *self.rules.counters]
        if not words or len(words) % 2:
            raise FormatError('write a claim as "= p0 food 7 shelter 12"')
        for name, number in zip(words[::2], words[1::2], strict=True):
            if name in totals or not re.fullmatch(r"-?[0-9]{1,101}", number):
                raise FormatError('a claim gives one whole number for each total, as in "food 7"')
            totals[one_of("total", name, known)] = int(number)
        return Claim(seat, totals)
