"""A view as one vector. docs/pettingzoo.md gives its layout."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from .._core.game import Game, asks_of, evolve, removed_of, stack_of
from .._core.player import Player
from .._core.seats import to_act
from .._formats.components import dealer_for
from .._loading.assembly import Assembly
from .._model.board import Board, Terrain
from .._model.cells import Cell
from .._model.errors import PluginError
from .._model.tiles import HIDDEN, Seat, Tile
from .._model.words import Phase
from ._numbering import Numbering, seats_from

LARGEST = 2**24  # float32 holds every whole number up to here
Vector = NDArray[np.float32]
_ON_BOARD = attrgetter("board", "tiles", "abandoned", "unclaimed", "pieces")
_ITEMS = 8  # of a plugin's value, that each get a number
_PHASES = {phase: at for at, phase in enumerate(Phase)}


class _Sparse:
    """A vector that is written from the left. Most of it is 0, so it keeps only the other numbers."""

    def __init__(self) -> None:
        self.size = 0
        self.ones: list[int] = []
        self.places: list[int] = []
        self.values: list[float] = []

    def numbers(self, values: Sequence[float]) -> None:
        self.places += range(self.size, self.size + len(values))
        self.values += values
        self.size += len(values)

    def flags(self, indices: Sequence[int], count: int) -> None:
        for index in indices:
            self.ones.append(self.size + index)
        self.size += count


class Observer:
    def __init__(self, rules: Assembly, numbering: Numbering) -> None:
        self.rules, self.numbering = rules, numbering
        self.halves = {half: at for at, half in enumerate([*rules.halves, *[HIDDEN] * rules.hidden_hands])}
        self.scenes = {scene: at for at, scene in enumerate(rules.scenes)}
        self.kinds = {kind: at for at, kind in enumerate(rules.markers)}
        planes = [
            *(("terrain", terrain) for terrain in (*Terrain, *rules.terrains.values())),
            *(("printed", name) for name in ("food", "upper", "lower")),
            *(("living", half) for half in rules.halves),
            ("abandoned", ""),
            *(("token", scene) for scene in rules.scenes),
            *(("piece", piece) for piece in rules.pieces),
        ]
        self.planes = {plane: index for index, plane in enumerate(planes)}
        self.has_house_rules = not all(plugin.is_shipped for plugin in rules.plugins)
        self._printed = lru_cache(maxsize=64)(self._printed_on)
        self._last: dict[int, tuple[Player, Vector]] = {}
        self._counted: tuple[tuple[Tile, ...], Vector] | None = None

    def vector(self, game: Game, observer: int) -> Vector:
        """Of a game with secrets, it must be given the observer's view. It never reads the stack's order."""
        seats, sparse, scores = seats_from(observer, len(game.players)), _Sparse(), game.scores
        for seat in seats:
            self._seat(sparse, game, seat, seats, scores[seat])
        self._table(sparse, game, seats)
        vector = np.zeros(sparse.size, np.float32)
        vector[sparse.ones] = 1
        values = sparse.values
        is_small = min(values) >= -LARGEST and max(values) <= LARGEST
        vector[sparse.places] = (
            values if is_small else [max(-LARGEST, min(LARGEST, value)) for value in values]
        )
        boards = [self._on_board(seat, game.players[seat]) for seat in seats]
        parts = [*boards, vector, self._count(stack_of(game) + removed_of(game))]
        if self.has_house_rules:
            added = [max(-LARGEST, min(LARGEST, number)) for number in self._house_facts(game, seats)]
            parts.append(np.array(added, np.float32))
        return np.concatenate(parts)

    def whole(self, game: Game) -> Vector:
        """What seat 0 would observe if nothing were secret, and then the halves of each tile of the stack."""
        stack = np.zeros((len(dealer_for(self.rules).tiles[len(game.players)]), 2), np.float32)
        for row, tile in zip(stack, stack_of(game), strict=False):
            row[:] = self.halves[tile.first] + 1, self.halves[tile.second] + 1
        return np.concatenate([self.vector(game, 0), stack.ravel()])

    def _house_facts(self, game: Game, seats: Sequence[int]) -> Iterator[float]:
        """What follows from the other numbers under the shipped rules, but need not under a house rule."""
        asks, acting = asks_of(game), to_act(game)
        answers = dict(asks[0].answers) if asks else {}
        for seat in seats:
            yield from (
                seat in acting,
                seat in game.active,
                game.skips.count(seat),
                game.upcoming.count(seat),
            )
            yield game.upcoming.index(seat) + 1 if seat in game.upcoming else 0
            yield from self._value(getattr(answers.get(seat), "choice", None), seats)
        yield from (game.step == step for step in self.rules.steps)
        yield from (game.passed, len(asks))
        yield from self._value(asks[0].payload if asks else None, seats)
        for memory in self.rules.memories.values():
            if not isinstance(memory.default, int):
                for owner in seats if memory.per_seat else [None]:
                    yield from self._value(game.recall(memory, seat=owner), seats)

    def _value(self, value: object, seats: Sequence[int]) -> list[float]:
        """How many items it has, the first of those, and a checksum that tells any two values apart."""
        items = list(self._items(value, seats))
        checksum = 0 if value is None else crc32(repr(value).encode()) % LARGEST / LARGEST
        return [len(items), *(items + [0] * _ITEMS)[:_ITEMS], checksum]

    def _items(self, value: object, seats: Sequence[int]) -> Iterator[int]:
        match value:
            case Seat() if value in seats:
                yield seats.index(value)
            case int():
                yield value
            case str():
                yield self.halves.get(value, -1) + 1
            case Cell():
                yield from (value.column, value.row)
            case Tile():
                yield from self._items(value.halves, seats)
            case tuple():
                for item in value:
                    yield from self._items(item, seats)

    def _count(self, unseen: tuple[Tile, ...]) -> Vector:
        """How many there are of each pair of halves. That changes once a turn, so the last count is kept."""
        if self._counted is None or self._counted[0] != unseen:
            halves, size = self.halves, len(self.halves)
            pairs = np.array([halves[tile.first] * size + halves[tile.second] for tile in unseen], np.intp)
            self._counted = unseen, np.bincount(pairs, minlength=size**2).astype(np.float32)
        return self._counted[1]

    def _printed_on(self, board: Board) -> Vector:
        """The planes of a board that never change."""
        height, width, plane = self.numbering.height, self.numbering.width, self.planes
        grid, food = np.zeros((height, width, len(plane)), np.float32), plane["printed", "food"]
        for cell in board.cells:
            grid[cell.row, cell.column, plane["terrain", board[cell].terrain]] = 1
            grid[cell.row, cell.column, food : food + 3] = board[cell][1:]
        return grid.ravel()

    def _on_board(self, seat: int, player: Player) -> Vector:
        """A seat's planes. Most moves change no board, so the last planes of each seat are kept."""
        last = self._last.get(seat)
        if last and _ON_BOARD(last[0]) == _ON_BOARD(player):
            return last[1]
        height, width, plane = self.numbering.height, self.numbering.width, self.planes
        if player.board.height > height or player.board.width > width:
            raise PluginError(
                f"cells cannot be numbered on a board larger than the box's, which is {width} by {height}"
            )
        marks = [(cell, plane["living", half]) for placed in player.tiles for half, cell in placed.halves]
        marks += [(cell, plane["abandoned", ""]) for cell in player.abandoned_cells]
        marks += [(cell, plane["token", scene]) for cell, scene in player.unclaimed.items()]
        marks += [(cell, plane["piece", piece]) for cell, piece in player.pieces.items()]
        planes = self._printed(player.board).copy()
        planes[[(cell.row * width + cell.column) * len(plane) + at for cell, at in marks]] = 1
        self._last[seat] = player, planes
        return planes

    def _tiles(self, sparse: _Sparse, tiles: Sequence[Tile], slots: int, seats: Sequence[int]) -> None:
        halves, ones = self.halves, []
        size = 2 * len(halves) + len(self.kinds) * len(seats)
        for start, tile in zip(range(0, slots * size, size), tiles, strict=False):
            ones += [start + halves[tile.first], start + len(halves) + halves[tile.second]]
            if marker := tile.marker:
                ones.append(
                    start + 2 * len(halves) + self.kinds[marker.kind] * len(seats) + seats.index(marker.owner)
                )
        sparse.flags(ones, slots * size)

    def _memories(self, game: Game, seat: int | None) -> list[float]:
        """A number or a flag as it is, and a secret by its place among its guesses, from 1.

        Any other value shows only whether it has left its default.
        """
        numbers: list[float] = []
        for memory in self.rules.memories.values():
            if memory.per_seat == (seat is not None):
                value = game.recall(memory, seat=seat)
                if not isinstance(value, int) and memory.guesses and value != memory.default:
                    guesses = list(memory.guesses(game if seat is None else evolve(game, seat=seat)))
                    value = guesses.index(value) + 1 if value in guesses else -1
                numbers.append(value if isinstance(value, int) else value != memory.default)
        return numbers

    def _seat(self, sparse: _Sparse, game: Game, seat: int, seats: Sequence[int], score: int) -> None:
        player, scenes = game.players[seat], self.scenes
        sparse.numbers([player.food, player.shelter, score, seat == game.turn, to_act(game)[:1] == (seat,)])
        for tokens in player.held, player.used:
            sparse.flags([scenes[scene] for scene in tokens], len(scenes))
        sparse.numbers([*map(player.counter, self.rules.counters), *self._memories(game, seat)])
        self._tiles(sparse, player.hand, self.numbering.hand_slots, seats)

    def _table(self, sparse: _Sparse, game: Game, seats: Sequence[int]) -> None:
        sparse.numbers([seats[0], game.round, len(game.stack), game.token_used, game.has_placed])
        sparse.flags([_PHASES[game.phase]], len(_PHASES))
        sparse.numbers([*map(game.waiting.count, self.scenes)])
        decisions = list(self.rules.decisions)
        sparse.flags([decisions.index(question.decision) for question in asks_of(game)[:1]], len(decisions))
        sparse.numbers(self._memories(game, None))
        self._tiles(sparse, game.pool, self.numbering.pool_slots, seats)
