"""A fixed number for each action of a ruleset. Users' trained models depend on it, so it never changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, NamedTuple

from .._engine.game import Game
from .._engine.offers import Offer
from .._engine.rules import Rules
from .._formats.components import default_box
from .._interface.definitions import Slot, Word
from .._model import actions
from .._model.actions import Action
from .._model.cells import SIZE, Cell
from .._model.errors import NotationError, PluginError, quote
from .._model.tiles import POOL, Seat, Tile

SPARE_SLOTS = 2  # a plugin's effect may fill a hand or the pool past its size
MOST_ACTIONS = 2**22
_STEPS = (1, 0), (0, 1), (-1, 0), (0, -1)


class _Digit(NamedTuple):
    """One word of an action, as an index into the values that it can have now. None stands for no value."""

    size: int
    values: Callable[[Game], Sequence[Any]]


def _fixed(values: Sequence[Any]) -> _Digit:
    return _Digit(len(values), lambda game: values)


def _padded(items: Sequence[Any], size: int) -> list[Any]:
    return [*items[:size], *[None] * (size - len(items))]


def seats_from(seat: int, players: int) -> list[Seat]:
    """A seat, and then those that play after it."""
    return [Seat((seat + later) % players) for later in range(players)]


class _Block(NamedTuple):
    """The actions that start with the same words."""

    first: int
    takes: tuple[Slot, ...]
    digits: list[_Digit]

    @property
    def size(self) -> int:
        return prod(digit.size for digit in self.digits)


class Numbering:
    def __init__(self, rules: Rules) -> None:
        box, seats = default_box(rules), max(rules.player_counts)
        lefts, rights = ([side for half in halves for side in half] for halves in (box.left, box.right))
        self.height = len(lefts[0])
        self.width = max(len(side[0]) for side in lefts) + max(len(side[0]) for side in rights)
        self.hand_slots = hand = rules.hand_size + SPARE_SLOTS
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
        self.blocks[start] = block = _Block(self.size, takes, digits)
        self.size += block.size

    def _digits_of(self, offer: Offer) -> list[_Digit]:
        digits = []
        for slot in offer.takes:
            if slot in (Word.NUMBER, Word.TEXT):
                cure = "a range" if slot is Word.NUMBER else "a tuple of the words allowed"
                offer.entry.fail(
                    f"its actions cannot be numbered, because {slot} has no limit; give {cure} in takes"
                )
            digits += self._digits[slot] if isinstance(slot, Word) else [_fixed(slot)]
        if (size := prod(digit.size for digit in digits)) > MOST_ACTIONS:
            offer.entry.fail(
                f"its actions cannot be numbered: they would need {size:,} numbers, and the most is "
                f"{MOST_ACTIONS:,}; ask for the choice in parts, each with a Decision"
            )
        return digits

    def number(self, game: Game, action: Action) -> int:
        """Alike tiles get the number of the first slot that holds one."""
        start, words = _parts(action)
        block, values, number = self.blocks[start], list(words), 0
        for at in _placements(block.takes):
            first, second = values[at + 1 : at + 3]
            values[at + 2] = second.column - first.column, second.row - first.row
        for digit, value in zip(block.digits, values, strict=True):
            try:
                number = number * digit.size + digit.values(game).index(value)
            except ValueError:
                raise PluginError(
                    f'the action "{action}" cannot be numbered: {value} is not in its range, on a board '
                    f"from the box, or among the first {self.hand_slots} tiles of a hand "
                    f"or {self.pool_slots} of the pool"
                ) from None
        return block.first + number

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
        for at in _placements(block.takes):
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
    match action:
        case actions.UseBonus(scene, choice):
            return f"bonus {scene}", choice
        case actions.PluginAction(name, choice):
            return name, choice
        case actions.Place(tile, first, second):
            return "place", (tile, first, second)
        case actions.UseToken(scene):
            return "token", (scene,)
        case actions.Take(tile) | actions.Discard(tile):
            return str(action).split()[0], (tile,)
    return str(action), ()
