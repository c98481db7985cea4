"""Turning the choices that plugins list into actions, which are made once and then reused."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from operator import call
from typing import Any, TypeVar

from .._model.actions import Action, Choice, PluginAction, UseBonus
from .._model.cells import Cell, Cells, each_cell, each_row
from .._model.errors import quote
from .._model.tiles import POOL, Seat, Tile, is_name
from .._model.words import Slot, Word, slot_words
from .blame import Author

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

MOST_KEPT_ACTIONS = 40_000
_UNORDERED = (set, frozenset, str)


class Allowance:
    """How many more actions a ruleset's tables may keep. Common ones come first, and the rest are remade."""

    def __init__(self) -> None:
        self.left = MOST_KEPT_ACTIONS


class ActionTable(dict[K, V]):
    """Actions by a key that is cheap to hash. A lookup costs a tenth of making a frozen action."""

    __slots__ = ("allowance", "make")

    def __init__(self, make: Callable[[K], V], allowance: Allowance) -> None:
        self.make = make
        self.allowance = allowance

    def __missing__(self, key: K) -> V:
        action = self.make(key)
        if self.allowance.left > 0:
            self.allowance.left -= 1
            choice: Any = getattr(action, "choice", None)
            self[choice if choice == key else key] = action  # so that one tuple is kept, and not two
        return action


_shared_seat = cache(Seat)


def _seat(value: object) -> Seat | None:
    return _shared_seat(value) if isinstance(value, int) and 0 <= value <= 99 else None


def _checker(slot: Slot, scenes: tuple[str, ...]) -> Callable[[Any], Any]:
    """A function that gives a word as an action holds it, or None if it does not fit the slot."""
    if isinstance(slot, tuple) or slot is Word.SCENE:
        allowed = slot if isinstance(slot, tuple) else scenes
        return lambda value: value if value in allowed and is_name(value) else None
    if isinstance(slot, range) or slot is Word.NUMBER:
        return lambda value: int(value) if isinstance(value, int) else None
    if slot is Word.TEXT:
        return lambda value: value if is_name(value) else None
    if slot is Word.HOLDER:
        return lambda value: POOL if value == POOL else _seat(value)
    if slot is Word.SEAT:
        return _seat
    kind = Cell if slot is Word.CELL else Tile
    return lambda value: value if type(value) is kind else None


class Offer:
    """A bonus, a decision or an extra action, ready to list and to run."""

    def __init__(
        self,
        name: str,
        clause: str,
        author: Author,
        *,
        kind: type[UseBonus | PluginAction],
        takes: tuple[Slot, ...],
        choices: Callable[..., Any] | None,
        when: Callable[[Any], object] | None,
        run: Callable[..., Any],
        explain: Callable[..., str | None] | None,
        scenes: tuple[str, ...],
        allowance: Allowance,
    ) -> None:
        self.name, self.clause, self.author = name, clause, author
        self.kind, self.takes, self.words = kind, takes, slot_words(takes)
        self.choices, self.when, self.run, self.explain = choices, when, run, explain
        self._seat_words = [at for at, slot in enumerate(self.words) if slot in (Word.SEAT, Word.HOLDER)]
        self._checkers = [_checker(slot, scenes) for slot in self.words]
        self._lookup = ActionTable(self._make, allowance).__getitem__
        self._rows = ActionTable(self._make_row, allowance)

    def arguments(self, choice: Choice) -> Sequence[object]:
        """A plugin gets its seats back as it listed them. A `Seat` would print as `pp1` in `f"p{seat}"`."""
        if not self._seat_words:
            return choice
        values: list[Any] = [*choice]
        for at in self._seat_words:
            if values[at] != POOL:
                values[at] = int(values[at])
        return values

    def actions(self, game: object, *payload: object) -> tuple[Action, ...]:
        """Each legal choice once, in the plugin's order."""
        if self.choices is None:
            return (self._lookup(()),)
        try:
            choices = self.choices(game, *payload)
            if type(choices) is dict and Cells in map(type, choices.values()):
                return self._on_cells(choices)
            if isinstance(choices, _UNORDERED):
                self.author.fail(
                    f"choices must come in a fixed order, so give a list, not a {type(choices).__name__}"
                )
            return tuple(map(self._lookup, dict.fromkeys(choices)))
        except Exception as error:
            self.author.blame(error)
            raise

    def _on_cells(self, choices: dict[object, Cells]) -> tuple[Action, ...]:
        """Each key with each of its cells. The rows of a board repeat, so this looks up a row at a time."""
        found: list[Action] = []
        for key, cells in choices.items():
            if type(cells) is not Cells:
                self.author.fail(f"a mapping of choices holds Cells throughout, not {quote(cells)}")
            for row in each_row(cells._bits):
                found += self._rows[key, row]
        return tuple(found)

    def _make_row(self, key: tuple[object, int]) -> tuple[Action, ...]:
        start = key[0] if isinstance(key[0], tuple) else key[:1]
        return tuple([self._lookup((*start, cell)) for cell in each_cell(key[1])])

    def _make(self, choice: object) -> Action:
        values = choice if isinstance(choice, tuple) else (choice,)
        words = tuple(map(call, self._checkers, values))
        if len(values) != len(self._checkers) or None in words:
            self.author.fail(f"the choice {quote(choice)} does not fit takes, which asks for: {self.usage()}")
        return self.action(words)

    def action(self, choice: Choice) -> Action:
        return self.kind(self.name, choice)

    def usage(self) -> str:
        """The notation with a placeholder for each word, such as `SEAT CELL`."""
        return " ".join(
            slot.name if isinstance(slot, Word) else "NUMBER" if isinstance(slot, range) else "|".join(slot)
            for slot in self.words
        )
