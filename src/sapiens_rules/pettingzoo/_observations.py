"""A view as one vector. docs/pettingzoo.md gives its layout."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .._api.state import View
from .._engine.player import Player
from .._engine.rules import Rules
from .._interface.definitions import Phase
from .._model.board import Terrain
from .._model.errors import PluginError
from .._model.tiles import Tile
from ._numbering import Numbering, seats_from

LARGEST = 2**24  # float32 holds every whole number up to here
Vector = NDArray[np.float32]


def _one_of(value: object, values: Iterable[object]) -> list[float]:
    return [value == other for other in values]


class Observer:
    def __init__(self, rules: Rules, numbering: Numbering) -> None:
        self.rules = rules
        self.numbering = numbering
        self.halves = list(rules.tiles.halves)
        planes = [
            *(("terrain", terrain) for terrain in Terrain),
            *(("printed", name) for name in ("food", "upper", "lower")),
            *(("living", half) for half in self.halves),
            ("abandoned", ""),
            *(("token", scene) for scene in rules.scenes),
            *(("piece", piece) for piece in rules.pieces),
        ]
        self.planes = {plane: index for index, plane in enumerate(planes)}

    def vector(self, view: View) -> Vector:
        seats = seats_from(view.seat or 0, len(view.players))
        boards = [self._board(view.players[seat]).ravel() for seat in seats]
        numbers = [number for seat in seats for number in self._seat(view, seat, seats)]
        numbers += self._table(view, seats)
        vector: Vector = np.concatenate([*boards, np.array(numbers, np.float32)]).clip(-LARGEST, LARGEST)
        return vector

    def _board(self, player: Player) -> Vector:
        height, width, plane = self.numbering.height, self.numbering.width, self.planes
        if player.board.height > height or player.board.width > width:
            raise PluginError(
                f"cells cannot be numbered on a board larger than the box's, which is {width} by {height}"
            )
        grid = np.zeros((height, width, len(plane)), np.float32)
        printed = plane["printed", "food"]
        grid[: player.board.height, : player.board.width, printed : printed + 3] = [
            [square[1:] for square in row] for row in player.board.rows
        ]
        marks = [
            *((cell, "terrain", player.board[cell].terrain) for cell in player.board.cells),
            *((cell, "living", half) for placed in player.tiles for half, cell in placed.halves),
            *((cell, "abandoned", "") for placed in player.abandoned for _, cell in placed.halves),
            *((cell, "token", scene) for cell, scene in player.unclaimed.items()),
            *((cell, "piece", piece) for cell, piece in player.pieces.items()),
        ]
        for cell, kind, name in marks:
            grid[cell.row, cell.column, plane[kind, name]] = 1
        return grid

    def _tiles(self, tiles: Sequence[Tile], slots: int, seats: Sequence[int]) -> list[float]:
        markers = [(seat, kind) for kind in self.rules.markers for seat in seats]
        numbers: list[float] = []
        for tile in tiles[:slots]:
            numbers += _one_of(tile.first, self.halves) + _one_of(tile.second, self.halves)
            numbers += _one_of(tile.marker, markers)
        return numbers + [0] * (slots * (2 * len(self.halves) + len(markers)) - len(numbers))

    def _memories(self, view: View, seat: int | None) -> list[float]:
        """A number or a flag as it is, and any other value as whether it has left its default."""
        memories = [m for m in self.rules.memories.values() if m.per_seat == (seat is not None)]
        values = [(view.recall(memory, seat=seat), memory.default) for memory in memories]
        return [value if isinstance(value, int) else value != default for value, default in values]

    def _seat(self, view: View, seat: int, seats: Sequence[int]) -> list[float]:
        player = view.players[seat]
        return [
            *(player.food, player.shelter, view.scores[seat], seat == view.turn, seat == view.current_player),
            *(scene in tokens for tokens in (player.held, player.used) for scene in self.rules.scenes),
            *map(player.counter, self.rules.counters),
            *self._memories(view, seat),
            *self._tiles(player.hand, self.numbering.hand_slots, seats),
        ]

    def _table(self, view: View, seats: Sequence[int]) -> list[float]:
        unseen = [0] * len(self.halves) ** 2
        for tile in view.unseen:
            first, second = self.rules.tiles.sort_key(tile)
            unseen[first * len(self.halves) + second] += 1
        return [
            *(seats[0], view.round, view.stack_size, view._game.token_used, view._game.has_placed),
            *_one_of(view.phase, Phase),
            *map(view.waiting.count, self.rules.scenes),
            *_one_of(view.question and view.question.decision, self.rules.decisions),
            *self._memories(view, None),
            *self._tiles(view.pool, self.numbering.pool_slots, seats),
            *unseen,
        ]
