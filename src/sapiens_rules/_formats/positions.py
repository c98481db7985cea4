"""Reading a position, and refusing one that is incoherent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import chain, cycle, islice
from types import MappingProxyType
from typing import Any
from warnings import warn

from .._core.game import Game, Question, chained, evolve
from .._core.placement import shape_misfit, wrong_ground
from .._core.player import Player, make_player
from .._core.turn import OVER, SCORE, settle, usual_upcoming
from .._loading.assembly import Assembly
from .._model.board import Board, Terrain
from .._model.cells import Cell
from .._model.codec import decode_plain
from .._model.errors import FormatError, listed, unknown
from .._model.nodes import Node
from .._model.phrases import Phrase
from .._model.plain import HUGE, MOST_ITEMS, suits
from .._model.tiles import HIDDEN, Marker, Placement, Tile, face_down
from .boards import read_board
from .components import dealer_for
from .notation import existing, parse_placement, read_tile, split

# These catch mistakes in a typed position. One with a `moment` may hold all that a game can come to.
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
    "skips": [],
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


def read_position(rules: Assembly, node: Node, ready: Callable[[Game], Game] = settle) -> Game:
    """`ready` brings the game to its first decision. Only a view has its own, and may hold hidden tiles."""
    first = rules.first_step.name
    table = node.table(
        ["players"], {**TABLE_DEFAULTS, "moment": {"step": first}, "upcoming": None, "stack_size": None}
    )
    moment = table["moment"].table(["step"], MOMENT_DEFAULTS)
    step = moment["step"].one_of("step", rules.steps)
    seats = table["players"].items()
    if len(seats) not in rules.player_counts:
        table["players"].fail(f"these rules are for {listed(rules.player_counts)} players, not {len(seats)}")
    is_typed, is_view = "moment" not in node.entries(), ready is not settle
    reader = _Reader(rules, len(seats), step == first, is_typed, moment["overfull"].flag(), is_view)
    players = [
        reader.player(seat, Node(item.value, f"{node.place}, p{seat}")) for seat, item in enumerate(seats)
    ]
    reader.data(table["data"], None)
    die = table["die"].table((), {"seed": 0, "rolls": 0})
    pool, discarded = (
        reader.open_tiles(table["pool"], rules.pool_size),
        reader.plain_tiles(table["discarded"]),
    )
    stack, removed = reader.plain_tiles(table["stack"]), reader.plain_tiles(table["removed"])
    if table["stack_size"].value is not None:
        if stack or removed:
            table["stack_size"].fail("it stands for an unknown stack, so leave out stack and removed")
        size = table["stack_size"].integer(0, MOST_TILES)
        stack, removed = _unseen(rules, players, (*pool, *discarded), size)
    game = Game(
        rules=rules,
        players=tuple(players),
        pool=pool,
        deck=stack,
        removed=removed,
        discards=chained(discarded),
        die=(die["seed"].integer(), die["rolls"].integer(0, reader.most(MOST_POINTS))),
        kept=MappingProxyType(reader.kept),
        round=table["round"].integer(1, reader.most(MOST_POINTS)),
        turn=(turn := reader.seat(table["turn"])),
        seat=turn,
        skips=tuple(sorted(map(reader.seat, table["skips"].items()))),
        step=rules.steps[step],
        token_used=moment["token_used"].flag(),
        passed=moment["passed"].flag(),
        waiting=tuple(item.one_of("bonus", rules.bonuses) for item in moment["waiting"].items()),
        questions=tuple(map(reader.question, moment["questions"].items())),
    )
    given = table["upcoming"]
    upcoming = usual_upcoming(game) if given.value is None else tuple(map(reader.seat, given.items()))
    for marker, count in reader.markers.items():
        if count > rules.markers[marker.kind]:
            node.fail(
                f"{count} tiles carry the marker {marker}, and a seat has only {rules.markers[marker.kind]}"
            )
    if step == OVER and (game.waiting or game.questions):
        if "overfull" not in table["moment"].entries():  # only 0.2.0's own saves, which have every key
            table["moment"].fail("nothing can wait in a game that is over")
        warn(f"{table['moment'].place}: something still waits, so the game ends only after it", stacklevel=1)
        game = evolve(game, step=rules.steps[SCORE])
    try:
        start = ready(evolve(game, upcoming=upcoming))
    except Exception as error:
        if not (reader.kept or moment["questions"].value):
            raise
        # Only a plugin knows the shape of its own data, and this is where it first reads it.
        raise FormatError(f"{node.place}: a plugin cannot go on from the data here: {error!r}") from error
    if table["stack_size"].value is not None and len(start.stack) < len(stack):
        warn(
            f"{node.place}: a rule draws from the unknown stack before the first move, so a made-up tile "
            f'is in play; put the real one where it went, and add moment = {{ step = "{start.step}" }}',
            stacklevel=1,
        )
    return start


def tiles_with(player: Player) -> list[Tile]:
    """A seat's tiles, in its hand and on its board, without their markers."""
    return [*(tile.unmarked for tile in player.hand), *(p.tile for p in (*player.tiles, *player.abandoned))]


def _unseen(
    rules: Assembly, players: list[Player], others: tuple[Tile, ...], size: int
) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
    """A stack of some size and the removed tiles, from what the box has besides the tiles in the open."""
    box = dealer_for(rules).tiles[len(players)]
    left = Counter(box) - Counter([*chain(*map(tiles_with, players)), *(tile.unmarked for tile in others)])
    unseen = sorted(left.elements(), key=lambda tile: tile not in rules.never_removed)
    return tuple(islice(chain(unseen, cycle(box or [Tile(rules.scenes[0], rules.scenes[-1])])), size)), tuple(
        unseen[size:]
    )


class _Reader:
    """Reads the parts of one position, and gathers what must be checked across them."""

    def __init__(
        self, rules: Assembly, seats: int, starts_turn: bool, is_typed: bool, overfull: bool, is_view: bool
    ) -> None:
        self.rules = rules
        self.seats = seats
        self.starts_turn = starts_turn
        self.is_typed = is_typed
        self.overfull = overfull
        self.may_hide = is_view and rules.hidden_hands
        self.markers: Counter[Marker] = Counter()
        self.kept: dict[tuple[str, int | None], Any] = {}

    def most(self, if_typed: int, otherwise: int = HUGE) -> int:
        return if_typed if self.is_typed else otherwise

    def seat(self, node: Node) -> int:
        return node.integer(0, self.seats - 1)

    def plain_tiles(self, node: Node) -> tuple[Tile, ...]:
        return tuple(read_tile(self.rules, item, 0) for item in node.items(self.most(MOST_TILES, MOST_ITEMS)))

    def open_tiles(self, node: Node, size: int) -> tuple[Tile, ...]:
        tiles = tuple(map(self._open_tile, node.items(MOST_TILES)))
        if len(tiles) > size and not self.overfull:
            node.fail(f"it has {len(tiles)} tiles, and these rules allow {size}")
        self.markers.update(tile.marker for tile in tiles if tile.marker)
        return tiles

    def _open_tile(self, node: Node) -> Tile:
        if self.may_hide and node.word().startswith(hidden := f"{HIDDEN}/{HIDDEN}"):
            any_tile = node.word().replace(hidden, "/".join(self.rules.scenes[:2]))
            return face_down(read_tile(self.rules, Node(any_tile, node.place), self.seats))
        return read_tile(self.rules, node, self.seats)

    def question(self, node: Node) -> Question:
        table = node.table(["decision", "seat"], {"payload": {}})
        name = table["decision"].one_of("decision", self.rules.decisions)
        return Question(name, self.seat(table["seat"]), decode_plain(table["payload"]))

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
        board = read_board(rules, table["board"])
        hand = self.open_tiles(table["hand"], rules.hand_sizes[self.seats][seat])
        food, shelter = (table[key].integer(0, self.most(MOST_POINTS)) for key in ("food", "shelter"))
        counters = {
            name: item.integer(0, self.most(MOST_COUNTED))
            for name, item in _named(table["counters"], "counter", rules.counters).items()
        }
        self.data(table["data"], seat)
        unclaimed, held, used = self._tokens(board, table)
        covered: set[Cell] = set()
        abandoned = []
        for item in table["abandoned"].items(MOST_TILES):
            abandoned.append(self._placement(item, board, unclaimed, covered))
            if rules.bends_placing:  # a tile may then have been placed on it
                covered.clear()
        tiles = [self._placement(item, board, unclaimed, covered) for item in table["tiles"].items()]
        pieces = {}
        for cell, item in _by_cell(table["pieces"], board).items():
            name = pieces[cell] = item.one_of("piece", rules.pieces)
            if board[cell].terrain in (Terrain.ROCK, Terrain.WATERFALL):
                item.fail(f"a {name} cannot stand on {board[cell].terrain}")
            if cell in covered and not rules.bends_placing:
                item.fail(f"a {name} cannot stand on top of a tile")
        return make_player(
            rules.tiles,
            board,
            hand=hand,
            food=food,
            shelter=shelter,
            tiles=tiles,
            abandoned=abandoned,
            unclaimed=unclaimed,
            held=held,
            used=used,
            counters=counters,
            pieces=pieces,
        )

    def _tokens(self, board: Board, table: dict[str, Node]) -> tuple[dict[Cell, str], list[str], list[str]]:
        """The unclaimed, the held and the used."""
        seen: set[str] = set()

        def token(node: Node) -> str:
            scene = node.one_of("token", self.rules.scenes)
            if scene in seen:
                node.fail(f"the {scene} token is in two places")
            seen.add(scene)
            return scene

        held, unclaimed = [*map(token, table["held"].items())], {}
        for cell, item in _by_cell(table["unclaimed"], board).items():
            if cell not in board.token_places:
                item.fail(f"a token lies on a cave or a waterfall, and {cell} is {board[cell].terrain}")
            if self.starts_turn and item.word() in held and cell in board.caves:
                # The one overlap that is read: a conformance case lists a held token on its old cave too.
                warn(f"{item.place}: the {item.word()} token is also held, so it is taken off", stacklevel=1)
            else:
                unclaimed[cell] = token(item)
        return unclaimed, held, [*map(token, table["used"].items())]

    def _placement(
        self, node: Node, board: Board, tokens: Mapping[Cell, str], covered: set[Cell]
    ) -> Placement:
        """A tile that could lie there. Rules that bend where tiles may go could have put it anywhere."""
        rules = self.rules
        placed = node.parse(lambda text: parse_placement(rules, split(text)))
        existing(rules, node, placed.tile, 0)
        if reason := shape_misfit(board.cells, *placed):
            node.fail(reason)
        if not (rules.bends_placing or self.overfull) and (reason := ground_misfit(rules, board, placed)):
            node.fail(reason)
        for cell in placed.first, placed.second:
            if cell in covered:
                node.fail(f"{placed} lies on top of another tile on {cell}")
            if cell in tokens and not rules.bends_placing:
                node.fail(f"{placed} lies on the unclaimed token on {cell}")
            covered.add(cell)
        return placed


def ground_misfit(rules: Assembly, board: Board, placed: Placement) -> Phrase | None:
    for (name, cell), (other, _) in zip(placed.halves, placed.halves[::-1], strict=True):
        half, partner, terrain = rules.halves[name], rules.halves[other], board[cell].terrain
        if terrain not in half.lies_on or terrain not in partner.partner_lies_on:
            return wrong_ground(terrain, placed.tile, half, cell, partner)
    return None


def _named(node: Node, what: str, known: Collection[str]) -> dict[str, Node]:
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
