"""The lines of a record's `moves`: each a move, a draw, a claim, a forfeit or a comment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest
from typing import Literal, NamedTuple, TypeAlias
from warnings import warn

from .._loading.assembly import Assembly
from .._model.errors import FormatError, NotationError, printable, quote
from .._model.nodes import Node, fold, narrowed
from .._model.plain import MOST_ITEMS
from .._model.tiles import Seat, Tile
from .._model.words import VERBS
from .notation import parse_action, read_tile, split
from .toml import Document
from .typed_toml import Source

_COMMENT_SIGN = re.compile("[#\uff03\ufe5f]")
_NUMBER = re.compile(r"(?:[0-9]{1,6}(?:[.):]|(?= ))|[-*\u2022](?= ))\s*")
_SEAT = re.compile(r"p?(?P<number>\d{1,2})(?=[\s:])")
FORFEITS = {"resignation": "resigns", "time-out": "times out"}


class Forfeit(NamedTuple):
    """A seat that left the game before its end."""

    seat: int
    """The seat."""
    reason: Literal["resignation", "time-out"]
    """Why."""


class WrittenMove(NamedTuple):
    text: str
    seats: tuple[int, ...]  # if the line says who moves, each seat that it could mean


class Draw(NamedTuple):
    tiles: tuple[Tile, ...]


class Claim(NamedTuple):
    seat: int
    totals: dict[str, int]


class Comment(NamedTuple):
    text: str
    inline: bool  # whether it shares a line with a move


Item: TypeAlias = WrittenMove | Draw | Claim | Forfeit | Comment


class Line(NamedTuple):
    """One item of the moves, with where and how it was written."""

    item: Item
    place: str
    number: int | None = None  # of the file's line
    written: str = ""
    as_seat: Item | None = None  # its other reading, if it starts with a name that is also a seat


def read_lines(rules: Assembly, file: Node, moves: Node, names: Sequence[str], seats: int) -> list[Line]:
    source = file.source if isinstance(file, Document) else Source()
    reader, lines = _Reader(rules, names, seats), list[Line]()
    for (place, number), group in groupby(_located(file, moves, source), key=lambda pair: pair[0]):
        texts = [text for _, text in group]
        if number in source.move_comments and not all(text.startswith(VERBS) for text in texts[1:] if text):
            is_break = all(reader.can_read(Node(text, place)) for text in texts[1:])
            warn(
                f'{place}: the "\\n" in its comment is read as {"a line break" if is_break else "text"}',
                stacklevel=1,
            )
            if not is_break:
                texts = [f"{_COMMENT_SIGN.split(texts[0])[0]}#{source.move_comments[number]}"]
        for text in texts:
            written, *comment = _COMMENT_SIGN.split(text, maxsplit=1)
            own = [reader.line(Node(part, place)) for part in written.splitlines() if fold(part)]
            is_inline = bool(own) and isinstance(own[-1].item, WrittenMove)
            own += [Line(Comment(part, is_inline), place) for part in comment]
            lines += [line._replace(number=number) for line in own]
    count = sum(isinstance(line.item, WrittenMove) for line in lines)
    if count > MOST_ITEMS:
        moves.fail(f"{count} moves are too many; the most is {MOST_ITEMS}")
    for place, text in islice(_moves_in_comments(reader, lines, count), 1):
        warn(
            f'{place}: comments such as "#{printable(text)}" look like moves, and are not played; '
            'number a move as "1.", not "#1"',
            stacklevel=1,
        )
    return lines


def _located(file: Node, moves: Node, source: Source) -> list[tuple[tuple[str, int | None], str]]:
    """Each line of the moves after its place and its line in the file. JSON gives no such lines."""
    if isinstance(moves.value, str):
        texts, numbers = moves.value.split("\n"), next(iter(source.move_lines), [])
    else:
        texts, numbers = [], []
        for item, own in zip_longest(moves.items(), source.move_lines, fillvalue=None):
            lines = [] if item is None else [item.text()] if "#" in item.text() else item.text().split("\n")
            texts += lines
            numbers += (own or [])[: len(lines)]
    if len(numbers) == len(texts):
        return [((f"{file.place}, line {n}", n), text) for n, text in zip(numbers, texts, strict=True)]
    return [((f"{moves.place}, line {n}", None), text) for n, text in enumerate(texts, 1)]


def _moves_in_comments(reader: _Reader, lines: list[Line], moves: int) -> Iterator[tuple[str, str]]:
    for comment, place, *_ in lines:
        if isinstance(comment, Comment):
            for at, part in enumerate(comment.text.splitlines()):
                text = fold(part.partition("#")[0])
                is_suspect = at or (not comment.inline and (text[:1].isdecimal() or not moves))
                if is_suspect and reader.is_move(text):
                    yield place, text


def seat_word(seat: int, names: Sequence[str]) -> str:
    """A way to write a seat that is not the start of another seat's name."""
    taken = {re.split(r"[\s:]", fold(name))[0] for other, name in enumerate(names) if other != seat}
    return next(
        (w for w in (f"p{seat}", f"{seat}", f"p{seat:02}", f"{seat:02}") if w not in taken), f"p{seat}"
    )


class _Player(NamedTuple):
    """One way to read the start of a line as a player."""

    seat: int
    rest: str
    is_name: bool


class _Reader:
    def __init__(self, rules: Assembly, names: Sequence[str], seats: int) -> None:
        self.rules, self.seats = rules, seats
        folded = [fold(name) for name in names]
        unique = [name for name in folded if folded.count(name) == 1]
        self.named = {name: folded.index(name) for name in sorted(unique, key=len, reverse=True)}

    def line(self, node: Node) -> Line:
        written, text = node.text().strip(), node.word()
        if text[0] == "+":
            words = split(text[1:].replace(",", " "))
            tiles = tuple(read_tile(self.rules, Node(word, node.place), 0) for word in words)
            return Line(Draw(tiles), node.place, None, written)
        readings = self._statements(node) if text[0] in "=!" else self._moves(text, written)
        (item, player), *others = readings
        as_seat = None
        if player and (other := next((r for r in others if r[1] and r[1].seat != player.seat), None)):
            kind, seat = "name" if player.is_name else "seat", Seat(player.seat)
            warn(
                f"{node.place}: {quote(written)} starts with both a name and a seat. It is read as the "
                f"{kind}, which is {seat}; give the players names that are not like seats",
                stacklevel=1,
            )
            if not isinstance(item, WrittenMove):
                as_seat = other[0] if player.is_name else None
            elif not (player.is_name and player.rest.startswith(":")):
                item = item._replace(seats=(player.seat, other[1].seat))  # type: ignore[union-attr]
        return Line(item, node.place, None, written, as_seat)

    def is_move(self, text: str) -> bool:
        return self._is_action(self._moves(text, text)[0][0].text)

    def _is_action(self, text: str) -> bool:
        try:
            return bool(parse_action(self.rules, text))
        except NotationError:
            return False

    def can_read(self, node: Node) -> bool:
        written = Node(_COMMENT_SIGN.split(node.text())[0], node.place)
        try:
            return (
                not written.word()
                or not isinstance(self.line(written).item, WrittenMove)
                or self.is_move(written.word())
            )
        except FormatError:
            return False

    def _players(self, text: str, written: str) -> list[_Player]:
        """A name comes first, unless a seat is written just as the library writes it, as in `p1`."""
        starts = ((seat, text[len(name) :]) for name, seat in self.named.items() if text.startswith(name))
        named = [_Player(s, rest.lstrip(), True) for s, rest in starts if re.match(r"[\s:]", rest)]
        found = _SEAT.match(text)
        seats = [_Player(int(found["number"]), text[found.end() :].lstrip(), False)] if found else []
        letter = re.search(r"[pP](?=[0-9])", narrowed(written))
        return seats + named if text[:1] == "p" and letter and letter[0] == "p" else named + seats

    def _moves(self, text: str, written: str) -> list[tuple[WrittenMove, _Player | None]]:
        """Each way to read a move, without its number and its player."""
        has_name = any(p.is_name and p.rest.startswith(":") for p in self._players(text, written))
        if (number := _NUMBER.match(text)) and not (has_name and not number[0].rstrip().endswith(":")):
            text = text[number.end() :]
        players, word = self._players(text, written), text.partition(" ")[0]
        has_seat = text[:1] == "p" and not all(player.is_name for player in players)
        if word in self.rules.extras or word in self.rules.decisions:
            has_seat = False
        players = [p for p in players if has_seat or (p.is_name and p.rest.startswith(":"))]
        found = [(WrittenMove(p.rest.removeprefix(":").strip(), (p.seat,)), p) for p in players]
        if len(found) > 1:
            found = [reading for reading in found if self._is_action(reading[0].text)] or found
        return [*found] or [(WrittenMove(text, ()), None)]

    def _statements(self, node: Node) -> list[tuple[Claim | Forfeit, _Player]]:
        """Each way to read a claim or a forfeit. If there is none, the error is that of the first."""
        sign, text = node.word()[0], node.word()[1:].strip()
        readings, errors = list[tuple[Claim | Forfeit, _Player]](), list[FormatError]()
        for player in self._players(f"{text} ", node.text()):
            try:
                if player.seat >= self.seats:
                    node.fail(f"there is no {Seat(player.seat)} in this game")
                words = split(player.rest.removeprefix(":").replace(",", " "))
                read = self._claim if sign == "=" else self._forfeit
                readings.append((read(node, player.seat, words), player))
            except FormatError as error:
                errors.append(error)
        if not (readings or errors):
            word = quote(text.partition(" ")[0])
            node.fail(f"{word} is not a seat, such as p1, or the name of just one player")
        if not readings:
            raise errors[0]
        return readings

    def _forfeit(self, node: Node, seat: int, words: list[str]) -> Forfeit:
        for reason, deed in FORFEITS.items():
            if words == deed.split():
                return Forfeit(seat, reason)  # type: ignore[arg-type]
        node.fail('write a forfeit as "! p0 resigns" or "! p0 times out"')

    def _claim(self, node: Node, seat: int, words: list[str]) -> Claim:
        totals, known = {}, ["food", "shelter", "score", *self.rules.counters]
        if not words or len(words) % 2:
            node.fail('write a claim as "= p0 food 7 shelter 12"')
        for name, number in zip(words[::2], words[1::2], strict=True):
            if name in totals or not re.fullmatch(r"-?[0-9]{1,101}", number):
                node.fail(f'a claim gives one whole number for each total, as in "{known[0]} 7"')
            totals[Node(name, node.place).one_of("total", known)] = int(number)
        return Claim(seat, totals)
