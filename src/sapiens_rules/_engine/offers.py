"""Turning the choices that plugins list into actions, which are made once and then reused."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from operator import call
from typing import TYPE_CHECKING, Any, TypeVar

from .._interface.definitions import Bonus, Decision, ExtraAction, Slot, Word
from .._model.cells import Cell, Cells, each_cell, each_row
from .._model.deferred import DeferredModule
from .._model.errors import quote
from .._model.tiles import POOL, Seat, Tile, is_name
from .guards import blame, guarded, guarded_effect
from .registry import Entry

if TYPE_CHECKING:
    from .._model import actions as actions
    from .._model.actions import Action, Choice
    from .game import Game
else:
    actions = DeferredModule("sapiens_rules._model.actions")  # loading a ruleset makes no action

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
            self[key] = action
        return action


def slot_words(takes: tuple[Slot, ...]) -> tuple[Slot, ...]:
    """One slot for each word of the notation."""
    placement = (Word.TILE, Word.CELL, Word.CELL)
    return tuple(word for slot in takes for word in (placement if slot is Word.PLACEMENT else (slot,)))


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
        entry: Entry[Bonus] | Entry[Decision] | Entry[ExtraAction],
        scenes: tuple[str, ...],
        allowance: Allowance,
    ) -> None:
        definition = entry.definition
        self.entry: Entry[Any] = entry
        self.name = definition.name
        self.clause = entry.clause
        self.takes = definition.takes
        self.words = slot_words(definition.takes)
        self.choices: Callable[..., Any] | None = definition.choices
        self.run = guarded_effect(entry, definition.effect)
        self.explain = definition.explain and guarded(entry, definition.explain)
        self._seat_words = [at for at, slot in enumerate(self.words) if slot in (Word.SEAT, Word.HOLDER)]
        self._is_bonus = isinstance(definition, Bonus)
        when = definition.when if isinstance(definition, ExtraAction) else None
        self.when = when and guarded(entry, when)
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

    def actions(self, game: Game, *payload: object) -> tuple[Action, ...]:
        """Each legal choice once, in the plugin's order."""
        if self.choices is None:
            return (self._lookup(()),)
        try:
            choices = self.choices(game, *payload)
            if type(choices) is dict and Cells in map(type, choices.values()):
                return self._on_cells(choices)
            if isinstance(choices, _UNORDERED):
                self.entry.fail(
                    f"choices must come in a fixed order, so give a list, not a {type(choices).__name__}"
                )
            return tuple(map(self._lookup, dict.fromkeys(choices)))
        except Exception as error:
            blame(error, self.entry)
            raise

    def _on_cells(self, choices: dict[object, Cells]) -> tuple[Action, ...]:
        """Each key with each of its cells. The rows of a board repeat, so this looks up a row at a time."""
        found: list[Action] = []
        for key, cells in choices.items():
            if type(cells) is not Cells:
                self.entry.fail(f"a mapping of choices holds Cells throughout, not {quote(cells)}")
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
            self.entry.fail(f"the choice {quote(choice)} does not fit takes, which asks for: {self.usage()}")
        return self.action(words)

    def action(self, choice: Choice) -> Action:
        return (actions.UseBonus if self._is_bonus else actions.PluginAction)(self.name, choice)

    def usage(self) -> str:
        """The notation with a placeholder for each word, such as `SEAT CELL`."""
        return " ".join(
            slot.name if isinstance(slot, Word) else "NUMBER" if isinstance(slot, range) else "|".join(slot)
            for slot in self.words
        )
