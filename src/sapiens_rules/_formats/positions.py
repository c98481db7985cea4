"""Reading a position, and refusing one that is incoherent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any
from warnings import warn

from .._engine.faults import ground_fault
from .._engine.game import Game, suits
from .._engine.placing import lay
from .._engine.player import Player, new_player
from .._engine.rules import Rules
from .._engine.table import OVER, START, STEPS, Question
from .._engine.turn import legal_actions, settle
from .._model.board import TILE_GROUND, Board
from .._model.cells import Cell
from .._model.codec import decode_plain
from .._model.errors import FormatError, listed, unknown
from .._model.nodes import Node
from .._model.tiles import Placement, Tile
from .boards import read_board
from .notation import parse_placement, parse_tile, split

# A saved moment may be further on than any typed position, so it is allowed ten times as much.
MOST_POINTS = 10**9
MOST_COUNTED = 10_000
MOST_TILES = 10_000

TABLE_DEFAULTS: dict[str, Any] = {
    "turn": 0,
    "round": 1,
    "pool": [],
    "stack": [],
    "removed": [],
    "discarded": [],
    "die": {},
    "data": {},
}
PLAYER_DEFAULTS: dict[str, Any] = {
    "hand": [],
    "tiles": [],
    "abandoned": [],
    "pieces": {},
    "unclaimed": {},
    "held": [],
    "used": [],
    "food": 0,
    "shelter": 0,
    "counters": {},
    "data": {},
}
MOMENT_DEFAULTS: dict[str, Any] = {
    "token_used": False,
    "passed": False,
    "waiting": [],
    "questions": [],
    "overfull": False,
}


def read_tile(rules: Rules, node: Node, seats: int) -> Tile:
    """A tile that exists in these rules. With no seats, it may carry no marker."""
    return _existing(rules, node, node.parse(lambda text: parse_tile(rules, text)), seats)


def _existing(rules: Rules, node: Node, tile: Tile, seats: int) -> Tile:
    if not rules.tiles.exists(tile):
        node.fail(f"these rules have no tile {tile.unmarked}; is a plugin missing?")
    if tile.marker and not seats:
        node.fail(f"{tile} cannot carry a marker here; only tiles in a hand or the pool can")
    if tile.marker and tile.marker.owner >= seats:
        node.fail(f"{tile} carries the marker of a seat that is not in this game")
    return tile


def read_position(rules: Rules, node: Node) -> Game:
    table = node.table(["players"], {**TABLE_DEFAULTS, "moment": {"step": START}})
    moment = table["moment"].table(["step"], MOMENT_DEFAULTS)
    step = moment["step"].one_of("step", STEPS)
    seats = table["players"].items()
    if len(seats) not in rules.player_counts:
        table["players"].fail(f"these rules are for {listed(rules.player_counts)} players, not {len(seats)}")
    reader = _Reader(rules, len(seats), step == START, moment["overfull"].flag())
    players = tuple(
        reader.player(seat, Node(item.value, f"{node.place}, p{seat}")) for seat, item in enumerate(seats)
    )
    reader.data(table["data"], None)
    die = table["die"].table((), {"seed": 0, "rolls": 0})
    turn = table["turn"].integer(0, len(seats) - 1)
    game = Game(
        rules=rules,
        players=players,
        pool=reader.open_tiles(table["pool"], rules.pool_size),
        deck=reader.plain_tiles(table["stack"]),
        removed=reader.plain_tiles(table["removed"]),
        die=(die["seed"].integer(), die["rolls"].integer(0, MOST_POINTS * reader.scale)),
        kept=reader.kept,
        round=table["round"].integer(1, MOST_POINTS * reader.scale),
        turn=turn,
        seat=turn,
        step=step,
        token_used=moment["token_used"].flag(),
        passed=moment["passed"].flag(),
        waiting=tuple(item.one_of("bonus", rules.bonuses) for item in moment["waiting"].items(MOST_TILES)),
        questions=tuple(map(reader.question, moment["questions"].items(MOST_TILES))),
    )
    game._discarded = reader.plain_tiles(table["discarded"])
    for marker, count in reader.markers.items():
        if count > rules.markers[marker.kind]:
            node.fail(
                f"{count} tiles carry the marker {marker}, and a seat has only {rules.markers[marker.kind]}"
            )
    if step == OVER and (game._waiting or game._questions):
        table["moment"].fail("nothing can wait in a game that is over")
    try:
        game = settle(game)
        legal_actions(game)
    except Exception as error:
        if not (game._kept or moment["questions"].value):
            raise
        # Only a plugin knows the shape of its own data, and this is where it first reads it.
        raise FormatError(f"{node.place}: a plugin cannot go on from the data here: {error!r}") from error
    return game


class _Reader:
    """Reads the parts of one position, and gathers what must be checked across them."""

    def __init__(self, rules: Rules, seats: int, typed: bool, overfull: bool) -> None:
        self.rules = rules
        self.seats = seats
        self.typed = typed
        self.scale = 1 if typed else 10
        self.overfull = overfull
        self.markers: Counter[Any] = Counter()
        self.kept: dict[tuple[str, int | None], Any] = {}

    def plain_tiles(self, node: Node) -> tuple[Tile, ...]:
        return tuple(read_tile(self.rules, item, 0) for item in node.items(MOST_TILES * self.scale))

    def open_tiles(self, node: Node, size: int) -> tuple[Tile, ...]:
        tiles = tuple(read_tile(self.rules, item, self.seats) for item in node.items(MOST_TILES))
        if len(tiles) > size and not self.overfull:
            node.fail(f"it has {len(tiles)} tiles, and these rules allow {size}")
        self.markers.update(tile.marker for tile in tiles if tile.marker)
        return tiles

    def question(self, node: Node) -> Question:
        table = node.table(["decision", "seat"], {"payload": {}})
        name = table["decision"].one_of("decision", self.rules.decisions)
        return Question(name, table["seat"].integer(0, self.seats - 1), decode_plain(table["payload"]))

    def data(self, node: Node, seat: int | None) -> None:
        memories = {
            n: memory for n, memory in self.rules.memories.items() if memory.per_seat == (seat is not None)
        }
        for name, item in _named(node, "memory", memories).items():
            value, default = decode_plain(item), memories[name].default
            if not suits(value, default):
                item.fail(f"expected a value of the type of its default, {default!r}")
            if value != default:
                self.kept[name, seat] = value

    def player(self, seat: int, node: Node) -> Player:
        rules, table = self.rules, node.table(["board"], PLAYER_DEFAULTS)
        board = read_board(table["board"])
        player = new_player(board, self.open_tiles(table["hand"], rules.hand_size), {}, rules.no_fits)
        player._food = table["food"].integer(0, MOST_POINTS * self.scale)
        player._shelter = table["shelter"].integer(0, MOST_POINTS * self.scale)
        for name, item in _named(table["counters"], "counter", rules.counters).items():
            if amount := item.integer(0, MOST_COUNTED * self.scale):
                player._counters[name] = amount
        self.data(table["data"], seat)
        self._tokens(player, table)
        for item in table["abandoned"].items():
            placed = self._placement(player, item)
            player._abandoned += (placed,)
            player._dead |= placed.first._bit | placed.second._bit
        for item in table["tiles"].items():
            placed = self._placement(player, item)
            lay(player, rules.tiles[placed.tile], placed)
        for cell, item in _by_cell(table["pieces"], board).items():
            name = item.one_of("piece", rules.pieces)
            if board[cell].terrain not in TILE_GROUND:
                item.fail(f"a {name} cannot stand on {board[cell].terrain}")
            if not cell._bit & player._empty():
                item.fail(f"a {name} cannot stand on top of a tile")
            player._pieces[name] = player._pieces.get(name, 0) | cell._bit
        player._refresh()
        return player

    def _tokens(self, player: Player, table: dict[str, Node]) -> None:
        seen: set[str] = set()

        def token(node: Node) -> str:
            scene = node.one_of("token", self.rules.scenes)
            if scene in seen:
                node.fail(f"the {scene} token is in two places")
            seen.add(scene)
            return scene

        player._held = self.rules.in_scene_order(tuple(map(token, table["held"].items())))
        for cell, item in _by_cell(table["unclaimed"], player._board).items():
            if cell not in player._board.token_places:
                item.fail(
                    f"a token lies on a cave or a waterfall, and {cell} is {player._board[cell].terrain}"
                )
            if self.typed and item.word() in player._held and cell in player._board.caves:
                # The one overlap that is read: a conformance case lists a held token on its old cave too.
                warn(f"{item.place}: the {item.word()} token is also held, so it is taken off", stacklevel=1)
                continue
            player._unclaimed[token(item)] = cell
            player._guarded |= cell._bit
        player._used = self.rules.in_scene_order(tuple(map(token, table["used"].items())))

    def _placement(self, player: Player, node: Node) -> Placement:
        placed = node.parse(lambda text: parse_placement(self.rules, split(text)))
        _existing(self.rules, node, placed.tile, 0)
        if fault := ground_fault(player, self.rules.tiles[placed.tile], *placed):
            node.fail(fault.reason)
        for _, cell in placed.halves:
            if cell._bit & (player._living | player._dead):
                node.fail(f"{placed} lies on top of another tile on {cell}")
            if cell._bit & player._guarded:
                node.fail(f"{placed} lies on the unclaimed token on {cell}")
        return placed


def _named(node: Node, what: str, known: Mapping[str, object]) -> dict[str, Node]:
    entries = node.entries()
    for name in entries:
        if name not in known:
            node.fail(unknown(what, name, known))
    return entries


def _by_cell(node: Node, board: Board) -> dict[Cell, Node]:
    found: dict[Cell, Node] = {}
    for text, item in node.entries().items():
        cell = node.parse(Cell, text)
        if cell not in board.cells:
            node.fail(f"{cell} is off the board, which ends at {max(board.cells)}")
        if cell in found:
            node.fail(f"{cell} is given twice")
        found[cell] = item
    return found
