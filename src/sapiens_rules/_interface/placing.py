"""The definitions of where a tile may go, and what it earns there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Literal

from .._model.cells import Cell, Cells
from .._model.tiles import Tile
from .._play.game import Game, Placing
from .declaring import Definition, declared


@declared
class Way(Definition):
    """A way to place a tile. A turn offers the placements of the first way that applies and has any."""

    when: Callable[[Game], object]
    """It applies while `when(game)` holds."""
    starts: bool = False
    """Whether it starts a tribe, which a `Half` may be unable to do."""
    prompt: str = ""
    """What a view says while its placements are offered. It may use `{seat}`."""


@declared
class Restriction(Definition):
    """Cells that halves may not lie on. It both narrows the list of placements and explains a refusal."""

    forbids: Callable[[Game], Cells | Mapping[str, Cells]]
    """`forbids(game)` gives the cells of the acting seat's board, for all halves or for each by name."""
    reason: str | Callable[[Game, Tile, str, Cell], str] = "{half} may not lie on {cell}"
    """A sentence that may use `{half}` and `{cell}`, or `reason(game, tile, half, cell)` to make one."""
    halves: tuple[str, ...] = ()
    """The halves that it holds for. By default, all."""
    ways: tuple[str, ...] = ()
    """The ways that it holds for. By default, all."""
    unless: Callable[[Game, str, Cell], object] | None = None
    """A half may lie on a forbidden cell after all if `unless(game, half, cell)` holds."""


@declared
class Requirement(Definition):
    """Cells that at least one half of a tile must lie on.

    It both lists and explains, as a `Restriction` does.
    """

    cells: Callable[[Game], Cells | Mapping[str, Cells]]
    """`cells(game)` gives the cells of the acting seat's board, for all halves or for each by name."""
    reason: str = "{tile} may not lie on {first} and {second}"
    """A sentence that may use `{tile}`, `{first}` and `{second}`."""
    ways: tuple[str, ...] = ()
    """The ways that it holds for. By default, all."""


@declared
class Reward(Definition):
    """Something that a placement earns. Rewards are given in the order of loading."""

    effect: Callable[[Game, Placing], Game]
    """`effect(game, placing)` returns the game that follows. The tile is on the board already."""
    late: bool = False
    """Whether it waits until the reactions to `Placed` have run."""
    ways: tuple[str, ...] = ()
    """The ways that earn it. By default, all."""


@declared
class Earning(Definition):
    """Changes the food that a connected half earns from its cell, or the shelter from a cave."""

    points: Literal["food", "shelter"]
    """Which of the two it changes."""
    amount: Callable[[Game, str, Cell, int], int]
    """`amount(game, half, cell, usual)` gives what is earned in place of `usual`."""
