"""The lines of a record's `moves`: each a move, a draw, a claim, a forfeit or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias
from warnings import warn

from .._core.rules import Rules
from .._model.errors import NotationError
from .._model.nodes import MOST_ITEMS, Node, fold
from .._model.tiles import Seat, Tile, parse_seat
from .notation import parse_action, read_tile, split

_COMMENT_SIGN = re.compile("[#\uff03\ufe5f]")
_NUMBER = re.compile(r"(?:[0-9]{1,6}(?:[.):]|(?= ))|[-*\u2022](?= ))\s*")
_SEAT = re.compile(r"(p[0-9]{1,2})(?::\s*|\s+)")
FORFEITS = {"resignation": "resigns", "time-out": "times out"}


class Forfeit(NamedTuple):
    """A seat that left the game before its end."""

    seat: int
    """The seat."""
    reason: Literal["resignation", "time-out"]
    """Why."""


class Move(NamedTuple):
    text: str
    seat: int | None  # if the line says who moves


class Draw(NamedTuple):
    tiles: tuple[Tile, ...]


class Claim(NamedTuple):
    seat: int
    totals: dict[str, int]


class Comment(NamedTuple):
    text: str
    inline: bool  # whether it shares a line with a move


Line: TypeAlias = Move | Draw | Claim | Forfeit | Comment


def read_lines(rules: Rules, node: Node, names: Sequence[str], seats: int) -> list[Line]:
    texts = node.value.split("\n") if isinstance(node.value, str) else [item.text() for item in node.items()]
    reader, lines = _Reader(rules, names, seats), list[Line]()
    for number, text in enumerate(texts, 1):
        written, *comment = _COMMENT_SIGN.split(text, maxsplit=1)
        said = [fold(part) for part in written.splitlines()]
        lines += [reader.line(Node(part, f"{node.place}, line {number}")) for part in said if part]
        lines += [Comment(part, any(said) and isinstance(lines[-1], Move)) for part in comment]
    moves = sum(isinstance(line, Move) for line in lines)
    if moves > MOST_ITEMS:
        node.fail(f"{moves} moves are too many; the most is {MOST_ITEMS}")
    if suspect := next(_moves_in_comments(reader, lines, moves), None):
        warn(
            f'{node.place}: comments such as "#{suspect}" look like moves, and are not played; '
            'number a move as "1.", not "#1"',
            stacklevel=1,
        )
    return lines


def _moves_in_comments(reader: _Reader, lines: list[Line], moves: int) -> Iterator[str]:
    for line in lines:
        if isinstance(line, Comment):
            for at, part in enumerate(line.text.splitlines()):
                text = fold(part.partition("#")[0])
                if at or (not line.inline and (text[:1].isdecimal() or not moves)):
                    try:
                        parse_action(reader.rules, reader.move(text).text)
                        yield text
                    except NotationError:
                        pass


class _Reader:
    def __init__(self, rules: Rules, names: Sequence[str], seats: int) -> None:
        self.rules, self.seats = rules, seats
        folded = [fold(name) for name in names]
        self.named = {name: seat for seat, name in enumerate(folded) if folded.count(name) == 1}

    def line(self, node: Node) -> Line:
        text = node.text()
        if text[0] == "+":
            words = split(text[1:].replace(",", " "))
            return Draw(tuple(read_tile(self.rules, Node(word, node.place), 0) for word in words))
        if text[0] == "=":
            return self._claim(node, *self._whose(node, text[1:]))
        if text[0] == "!":
            seat, deed = self._whose(node, text[1:])
            for reason, words_for_it in FORFEITS.items():
                if deed == words_for_it.split():
                    return Forfeit(seat, reason)  # type: ignore[arg-type]
            node.fail('write a forfeit as "! p0 resigns" or "! p0 times out"')
        return self.move(text)

    def move(self, text: str) -> Move:
        """A move without its number, and without its seat or its player's name."""
        if number := _NUMBER.match(text):
            text = text[number.end() :]
        name, colon, rest = text.partition(":")
        if colon and name.strip() in self.named:
            return Move(rest.strip(), self.named[name.strip()])
        seat = _SEAT.match(text)
        if seat and seat[1] not in self.rules.extras and seat[1] not in self.rules.decisions:
            return Move(text[seat.end() :], int(seat[1][1:]))
        return Move(text, None)

    def _whose(self, node: Node, text: str) -> tuple[int, list[str]]:
        """The seat that a line starts with, by number or else by name, and the words that follow."""
        text = text.strip()
        name = max(
            (name for name in self.named if text.startswith((f"{name} ", f"{name}:"))), key=len, default=""
        )
        if name and not _SEAT.match(text):
            seat, rest = self.named[name], text[len(name) :]
        else:
            word, _, rest = " ".join(text.split()).partition(" ")
            seat = int(node.parse(parse_seat, word.removesuffix(":")))
        if seat >= self.seats:
            node.fail(f"there is no {Seat(seat)} in this game")
        return seat, split(rest.removeprefix(":").replace(",", " "))

    def _claim(self, node: Node, seat: int, words: list[str]) -> Claim:
        totals, known = {}, ["food", "shelter", "score", *self.rules.counters]
        if not words or len(words) % 2:
            node.fail('write a claim as "= p0 food 7 shelter 12"')
        for name, number in zip(words[::2], words[1::2], strict=True):
            if name in totals or not re.fullmatch(r"-?[0-9]{1,15}", number):
                node.fail(f'a claim gives one whole number for each total, as in "{known[0]} 7"')
            totals[Node(name, node.place).one_of("total", known)] = int(number)
        return Claim(seat, totals)
