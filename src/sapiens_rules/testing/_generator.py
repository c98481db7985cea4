"""The one generator of boards, positions and illegal actions. It favours what games rarely reach.

A position is built from plain numbers, in a fixed `Shape`. The strategies have Hypothesis draw those, and it
can then shrink each part. `check`, `diff` and `find` take them from a seeded `Random`: they must run inside a
user's `@given`, where Hypothesis refuses to nest, and give the same cases for a seed under any version of it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from random import Random
from typing import Any, NamedTuple, TypeAlias, TypeVar

from .._api.common import game_of
from .._api.state import State
from .._core import definitions as d
from .._core.tables import BASE
from .._formats.positions import ground_misfit, read_board
from .._loading.assembly import Assembly, rules_of
from .._model import actions
from .._model.actions import Action
from .._model.board import Board
from .._model.cells import Cell
from .._model.tiles import POOL, Marker, Placement, Seat, Tile
from .._model.words import Slot, Word
from ._examples import Position, board_of

T = TypeVar("T")


class Several(NamedTuple):
    """A list of up to `most` items."""

    most: int
    item: Shape


Shape: TypeAlias = "tuple[Any, ...] | range | list[Shape] | dict[str, Shape] | Several"
"""What to draw: one of a tuple or a range, each of a list or a dict, or several. Earlier is simpler."""

_GROUND = tuple(f"{letter}{food}" for food in range(5) for letter in "PF")
_CAVES = ("C4/0", "C5/2", "C7/1", "C9/3")
_ANY = range(60)  # stands for one of some things, by the remainder


def drawn(shape: Shape, rng: Random) -> Any:
    match shape:
        case Several(most, item):
            return [drawn(item, rng) for _ in range(rng.choice((most, rng.randint(0, most))))]
        case list():
            return [drawn(part, rng) for part in shape]
        case dict():
            return {name: drawn(part, rng) for name, part in shape.items()}
    return rng.choice(shape)


def _spots(largest: int) -> tuple[tuple[int, int], ...]:
    """Each column and row, outwards from the corner. A smaller board takes them by the remainder."""
    return tuple(sorted(product(range(largest), range(largest)), key=max))


def board_shape(largest: int, letters: str = "") -> dict[str, Shape]:
    """`letters` are those of the terrains that plugins add."""
    size, at = tuple(sorted([*range(1, largest + 1), *[*range(4, largest + 1)] * 2])), _spots(largest)
    words = (*_GROUND, "#", "#", "#", "W", *(f"{letter}{food}" for letter in letters for food in range(3)))
    return {
        "size": [size, size],  # seldom less than 4, in which few tiles fit
        "ground": _GROUND,
        "squares": Several(4 * largest, [at, words]),
        "first cave": [at, ("", *_CAVES)],
        "more caves": Several(largest, [at, _CAVES]),
    }


def board_from(parts: dict[str, Any]) -> str:
    """One ground all over, and then other cells here and there."""
    width, height = parts["size"]
    squares = {Cell.at(x, y): parts["ground"] for y in range(height) for x in range(width)}
    for (x, y), word in (*parts["squares"], parts["first cave"], *parts["more caves"]):
        cell = Cell.at(x % width, y % height)
        is_by_a_cave = any(squares.get(other) in _CAVES for other in cell.around())
        if word and not (word in _CAVES and is_by_a_cave):
            squares[cell] = word
    return board_of(squares)


class Generator:
    """`only_base` leaves out a house rule's counters, pieces and markers, whose limits only it knows."""

    def __init__(self, rules: Assembly, largest: int, only_base: bool) -> None:
        self.rules = rules
        self.counters, self.pieces, self.markers = (
            [name for name, entry in rules.registry[kind].items() if entry.plugin == BASE or not only_base]
            for kind in (d.Counter, d.Piece, d.MarkerKind)
        )
        scenes = len(rules.scenes)
        open_tile: Shape = [_ANY, range(96)]  # the second number is for a marker
        laid: Shape = [_ANY, _spots(largest), range(4)]
        # A list is often drawn empty, so the first of what matters most is drawn apart.
        self.seat: dict[str, Shape] = {
            "board": board_shape(largest, "".join(rules.terrains).upper()),
            "hand size": (0, 2, *[99] * 8),  # at most
            "first in hand": open_tile,
            "more in hand": Several(7, open_tile),
            "first tile": laid,
            "more tiles": Several(3, laid),
            "tribe": ("new", *["living"] * 5, "living and abandoned", "abandoned"),
            "tokens": Several(2 * scenes, tuple(product(rules.scenes, range(5)))),
            "piles": (2, 3, 5),  # with 2, none is unclaimed, as late in a game
            "pieces": Several(2, _ANY),
            "counters": dict.fromkeys(self.counters, (0, 0, 1, 2, 3, 4, 5, 9)),
            "food": (0, 1, 1, 2, 7, 30),
            "shelter": (0, 2, 7, 30, 31),
        }
        self.table: dict[str, Shape] = {
            # Few scenes make for many matches, and so for long tribes and chains of bonuses.
            "scenes": [(2, 2, 3, 3, 4, scenes), Several(4, range(scenes))],
            "marking": (0, 2, 5, 7),  # of 8 tiles
            "turn": _ANY,
            "round": (1, 1, 2, 5),
            "pool": Several(6, open_tile),
            "stack": Several(12, _ANY),
        }

    def position(self, table: dict[str, Any], seats: list[dict[str, Any]]) -> Position:
        """The position for what was drawn in the shapes `table` and `seat`."""
        return _Builder(self, table, len(seats)).position(seats)


class _Builder:
    def __init__(self, generator: Generator, table: dict[str, Any], players: int) -> None:
        self.generator, self.rules, self.table, self.players = generator, generator.rules, table, players
        (count, picks), every = table["scenes"], self.rules.scenes
        scenes = {*[*dict.fromkeys([*(every[at] for at in picks), *every])][:count]}
        self.tiles = [Tile(a, b) for a, b in combinations(every, 2) if {a, b} <= scenes]
        self.tiles += [tile for tile in self.rules.added_tiles if {*tile.halves} & {*every} <= scenes]
        self.markers = [Marker(seat, kind) for kind in generator.markers for seat in range(players)]
        self.out: Counter[Marker] = Counter()

    def position(self, seats: list[dict[str, Any]]) -> Position:
        return {
            "turn": self.table["turn"] % self.players,
            "round": self.table["round"],
            "players": [self.player(seat, parts) for seat, parts in enumerate(seats)],
            "pool": self.open_tiles(self.table["pool"][: self.rules.pool_size]),
            "stack": [str(_one(self.tiles, number)) for number in self.table["stack"]],
        }

    def open_tiles(self, rows: list[list[int]]) -> list[str]:
        tiles = []
        for number, marking in rows:
            tile, (chance, whose) = _one(self.tiles, number), divmod(marking, 12)
            if self.markers and chance >= 8 - self.table["marking"]:
                marker = _one(self.markers, whose)
                self.out[marker] += 1
                if self.out[marker] <= self.rules.markers[marker.kind]:
                    tile = Tile(tile.first, tile.second, marker)
            tiles.append(str(tile))
        return tiles

    def player(self, seat: int, parts: dict[str, Any]) -> Position:
        text, tribe, pieces = board_from(parts["board"]), parts["tribe"], self.generator.pieces
        board = read_board(self.rules, text)
        empty = list(board.cells)
        laid = self.laid(board, empty, [] if tribe == "new" else [parts["first tile"], *parts["more tiles"]])
        living = {"living": len(laid), "living and abandoned": 1}.get(tribe, 0)
        ground = [str(cell) for cell in board.plains | board.forest if cell in empty]
        size = min(parts["hand size"], self.rules.hand_sizes[self.players][seat])
        return {
            "board": text,
            "hand": self.open_tiles([parts["first in hand"], *parts["more in hand"]][:size]),
            "tiles": laid[:living],
            "abandoned": laid[living:],
            **self.tokens(parts, [str(cell) for cell in board.token_places if cell in empty]),
            "pieces": {_one(ground, n): _one(pieces, n) for n in parts["pieces"] if ground and pieces},
            **{key: parts[key] for key in ("counters", "food", "shelter")},
        }

    def laid(self, board: Board, empty: list[Cell], rows: list[Any]) -> list[str]:
        """Tiles on cells that can hold them, which are taken out of `empty`."""
        laid = []
        for number, (x, y), side in rows:
            tile, first = _one(self.tiles, number), Cell.at(x % board.width, y % board.height)
            options = [Placement(tile, first, second) for second in first.around() if second in empty]
            options = [placed for placed in options if not ground_misfit(self.rules, board, placed)]
            if first in empty and options:
                laid.append(placed := _one(options, side))
                empty.remove(placed.first)
                empty.remove(placed.second)
        return [*map(str, laid)]

    def tokens(self, parts: dict[str, Any], places: list[str]) -> Position:
        tokens: Position = {"unclaimed": {}, "held": [], "used": []}
        for scene, number in dict(parts["tokens"]).items():
            if (pile := number % parts["piles"]) < 2:
                tokens[("held", "used")[pile]].append(scene)
            elif places:
                tokens["unclaimed"][places.pop(pile % len(places))] = scene
        return tokens


def _one(things: list[T], number: int) -> T:
    return things[number % len(things)]


def candidates(state: State, rng: Random) -> Iterator[Action]:
    """Endless well-formed actions, most of them illegal here, and many only just."""
    game = game_of(state)
    rules, legal = rules_of(game), state.legal_actions()
    tiles = [*_open_tiles(state), Tile(rules.scenes[0], rules.scenes[-1])]
    seats = [Seat(seat) for seat in range(len(game.players) + 1)]
    near = list((game.me.living.around() | game.me.board.caves) or game.me.board.cells)
    offers = [*rules.bonuses.values(), *rules.decisions.values(), *rules.extras.values()]

    def neighbour(cell: Cell) -> Cell:
        return rng.choice(list(cell.around()))

    def words(slot: Slot) -> tuple[Any, ...]:
        if slot is Word.PLACEMENT:
            cell = rng.choice(near)
            return rng.choice(game.me.hand or tiles), *rng.sample([cell, neighbour(cell)], 2)
        values: dict[Slot, Any] = {
            Word.SEAT: seats,
            Word.HOLDER: [POOL, *seats],
            Word.CELL: near,
            Word.TILE: tiles,
            Word.SCENE: rules.scenes,
            Word.TEXT: ["other"],
        }
        return (rng.choice(slot if isinstance(slot, tuple) else values.get(slot, range(-1, 8))),)

    def nudged(word: Any) -> Any:
        if isinstance(word, Cell):
            return neighbour(word)
        if isinstance(word, Tile):
            return rng.choice(tiles)
        if isinstance(word, Seat) or word == POOL:
            return rng.choice(seats)
        return word + 1 if isinstance(word, int) else word

    def nudge(choice: tuple[Any, ...]) -> tuple[Any, ...]:
        at = rng.randrange(len(choice))
        return (*choice[:at], nudged(choice[at]), *choice[at + 1 :])

    while True:
        match rng.choice(legal) if legal else None:
            case actions.Place(tile, first, second):
                yield actions.Place(*rng.choice([(tile, second, first), (tile, first, neighbour(first))]))
            case actions.UseBonus(name, choice) if choice:
                yield actions.UseBonus(name, nudge(choice))
            case actions.PluginAction(name, choice) if choice:
                yield actions.PluginAction(name, nudge(choice))
        yield actions.Place(*words(Word.PLACEMENT))
        waiting = [rules.bonuses[scene] for scene in game.waiting]
        if offers:
            offer = rng.choice(waiting or offers)
            yield offer.action(tuple(word for slot in offer.takes for word in words(slot)))
        tile, scene = rng.choice(tiles), rng.choice(rules.scenes)
        plain = actions.Abandon(), actions.Pass(), actions.Skip()
        yield rng.choice([*plain, actions.Take(tile), actions.Discard(tile), actions.UseToken(scene)])


def unlisted(state: State, action: Action) -> bool:
    """Whether an action is surely not legal. One that may have left a marker out is given the doubt."""
    action = state.rules.parse(str(action))
    words = str(action).split()
    in_doubt = any(tile.marker and str(tile.unmarked) in words for tile in _open_tiles(state))
    return not in_doubt and action not in state.legal_actions()


def _open_tiles(state: State) -> list[Tile]:
    return [*state.pool, *(tile for player in state.players for tile in player.hand)]
