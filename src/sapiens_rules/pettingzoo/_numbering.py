"""A fixed number for each action of a ruleset. Users' trained models depend on it, so it never changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from .._core.game import Game
from .._core.moves import Move
from .._formats.components import dealer_for
from .._loading.assembly import Assembly
from .._model import actions
from .._model.actions import Action
from .._model.cells import SIZE, Cell
from .._model.errors import NotationError, PluginError, quote
from .._model.tiles import POOL, Seat, Tile
from .._model.words import Slot, Word

SPARE_SLOTS = 2  # a plugin's effect may fill a hand or the pool past its size
MOST_ACTIONS = 2**22
_STEPS = (1, 0), (0, 1), (-1, 0), (0, -1)


class _Digit(NamedTuple):
    """One word of an action, as an index into the values that it can have now. None stands for no value."""

    size: int
    values: Callable[[Game], Sequence[Any]]
    indices: Mapping[Any, int] | None = None  # of values that never change


def _fixed(values: Sequence[Any]) -> _Digit:
    return _Digit(len(values), lambda game: values, _indices(values) if len(values) < 10_000 else None)


def _indices(values: Sequence[Any]) -> Mapping[Any, int]:
    """The first index of each value."""
    return dict(zip(reversed(values), range(len(values) - 1, -1, -1), strict=True))


def _padded(items: Sequence[Any], size: int) -> list[Any]:
    return [*items[:size], *[None] * (size - len(items))]


def seats_from(seat: int, players: int) -> list[Seat]:
    """A seat, and then those that play after it."""
    return [Seat((seat + later) % players) for later in range(players)]


class _Block(NamedTuple):
    """The actions that start with the same words."""

    first: int
    placements: list[int]
    digits: list[_Digit]

    @property
    def size(self) -> int:
        return prod(digit.size for digit in self.digits)


class Numbering:
    def __init__(self, rules: Assembly) -> None:
        box, seats = dealer_for(rules).box, max(rules.player_counts)
        lefts, rights = ([side for half in halves for side in half] for halves in (box.left, box.right))
        self.height = len(lefts[0])
        self.width = max(len(side[0]) for side in lefts) + max(len(side[0]) for side in rights)
        self.hand_slots = hand = max(map(max, rules.hand_sizes.values())) + SPARE_SLOTS
        self.pool_slots = pool = rules.pool_size + SPARE_SLOTS

        def around(game: Game) -> list[Seat]:
            return seats_from(game.seat, len(game.players))

        def open_tiles(game: Game) -> list[Tile | None]:
            mine, *others = (_padded(game.tiles(seat), hand) for seat in around(game))
            return [*mine, *_padded(game.pool, pool), *(tile for tiles in others for tile in tiles)]

        cell = _fixed([Cell.at(x, y) for y in range(self.height) for x in range(self.width)])
        self._digits: dict[Slot, list[_Digit]] = {
            Word.SEAT: [_Digit(seats, around)],
            Word.HOLDER: [_Digit(1 + seats, lambda game: [POOL, *around(game)])],
            Word.CELL: [cell],
            Word.TILE: [_Digit(pool + seats * hand, open_tiles)],
            Word.SCENE: [_fixed(rules.scenes)],
            Word.PLACEMENT: [_Digit(hand, lambda game: game.me.hand[:hand]), cell, _fixed(_STEPS)],
        }
        self.blocks: dict[str, _Block] = {}
        self.size = 0
        for verb in "abandon", "pass", "skip":
            self._add(verb, (), [])
        self._add("token", (Word.SCENE,), self._digits[Word.SCENE])
        for verb in "take", "discard":
            self._add(verb, (Word.TILE,), [_Digit(pool, lambda game: game.pool[:pool])])
        self._add("place", (Word.PLACEMENT,), self._digits[Word.PLACEMENT])
        for prefix, offers in ("bonus ", rules.bonuses), ("", rules.decisions), ("", rules.extras):
            for name, offer in offers.items():
                self._add(prefix + name, offer.takes, self._digits_of(offer))

    def _add(self, start: str, takes: tuple[Slot, ...], digits: list[_Digit]) -> None:
        self.blocks[start] = block = _Block(self.size, _placements(takes), digits)
        self.size += block.size

    def _digits_of(self, offer: Move[Any]) -> list[_Digit]:
        digits = []
        for slot in offer.takes:
            if slot in (Word.NUMBER, Word.TEXT):
                cure = "a range" if slot is Word.NUMBER else "a tuple of the words allowed"
                offer.author.fail(
                    f"its actions cannot be numbered, because {slot} has no limit; give {cure} in takes"
                )
            digits += self._digits[slot] if isinstance(slot, Word) else [_fixed(slot)]
        if (size := prod(digit.size for digit in digits)) > MOST_ACTIONS:
            offer.author.fail(
                f"its actions cannot be numbered: they would need {size:,} numbers, and the most is "
                f"{MOST_ACTIONS:,}; ask for the choice in parts, each with a Decision"
            )
        return digits

    def numbers(self, game: Game, legal: Iterable[Action]) -> list[int]:
        """Alike tiles get the number of the first slot that holds one."""
        found, indices = [], dict[str, list[tuple[int, Mapping[Any, int]]]]()
        for action in legal:
            start, values = _parts(action)
            block, number = self.blocks[start], 0
            if start not in indices:
                indices[start] = [(d.size, d.indices or _indices(d.values(game))) for d in block.digits]
            for at in block.placements:
                first, second = values[at + 1 : at + 3]
                values = (
                    *values[: at + 2],
                    (second.column - first.column, second.row - first.row),
                    *values[at + 3 :],
                )
            for (size, index), value in zip(indices[start], values, strict=True):
                if value not in index:
                    raise PluginError(
                        f'the action "{action}" cannot be numbered: {value} is not in its range, on a board '
                        f"from the box, or among the first {self.hand_slots} tiles of a hand "
                        f"or {self.pool_slots} of the pool"
                    )
                number = number * size + index[value]
            found.append(block.first + number)
        return found

    def text(self, game: Game, number: int) -> str:
        """The notation for a number, whether or not it is legal."""
        if not 0 <= number < self.size:
            raise NotationError(f"an action is a number from 0 to {self.size - 1}, not {quote(number)}")
        start, block = next(item for item in reversed(self.blocks.items()) if item[1].first <= number)
        rest, values = number - block.first, list[Any]()
        for digit in reversed(block.digits):
            rest, index = divmod(rest, digit.size)
            known = digit.values(game)
            values.insert(0, known[index] if index < len(known) else None)
        for at in block.placements:
            first, (right, down) = values[at + 1 : at + 3]
            x, y = first.column + right, first.row + down
            values[at + 2] = Cell.at(x, y) if 0 <= x < SIZE and 0 <= y < SIZE else None
        if None in values:
            raise NotationError(
                f'action {number} is a "{start}" that names an empty slot, an absent seat or no cell; '
                "choose one that the action mask allows"
            )
        return " ".join([start, *map(str, values)])


def _placements(takes: tuple[Slot, ...]) -> list[int]:
    """Where each placement starts among an action's words. Each is three words, and three digits."""
    starts = [index for index, slot in enumerate(takes) if slot is Word.PLACEMENT]
    return [index + 2 * earlier for earlier, index in enumerate(starts)]


def _parts(action: Action) -> tuple[str, tuple[Any, ...]]:
    verb, words = actions.parts(action)
    return (f"bonus {words[0]}", words[1:]) if verb == "bonus" else (verb, words)
