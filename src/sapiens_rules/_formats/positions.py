"""Reading a position, and refusing one that is incoherent. snapshots.py writes one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, cycle, islice
from types import MappingProxyType
from typing import Any, Literal

import attrs
from attrs import Factory, asdict, frozen

from .._core import audiences
from .._core.blame import watching
from .._core.game import (
    Game,
    Unknown,
    asks_of,
    chained,
    evolve,
    fixed_result,
    legal_actions,
    removed_of,
    unknown_of,
    value_of,
)
from .._core.placement import shape_misfit, wrong_ground
from .._core.player import Player, make_player
from .._core.results import result_of
from .._core.seats import answering, screened, to_act
from .._core.stand_ins import drawing_freely, with_unknown
from .._core.turn import listed_as, settle, usual_upcoming, with_log, without_log
from .._loading.assembly import Assembly
from .._model.board import Board, NewTerrain, Terrain, parse_board
from .._model.cells import Cell
from .._model.codec import Folded, structure, within
from .._model.errors import FormatError, NotationError, at, each, listed, one_of, warn_here
from .._model.events import Event
from .._model.phrases import Phrase
from .._model.plain import HUGE, LARGEST, MOST_ITEMS, Plain, suits
from .._model.questions import Ask
from .._model.text import fold
from .._model.tiles import HIDDEN, Marker, Placement, Tile, face_down, is_name
from .components import dealer_for
from .notation import parse_action, read_placement, read_tile
from .results import ForfeitTable, ResultTable, with_result

# These catch mistakes in a typed position. One with a `moment` may hold all that a game can come to.
MOST_POINTS = 10**9
MOST_COUNTED = 10_000
MOST_TILES = 10_000
_LONGEST_BOARD = 5000  # characters, which is more than the largest board needs


@frozen(eq=False, repr=False, slots=False)
class PlayerTable:
    board: str
    hand: list[str] = Factory(list)
    tiles: list[str] = Factory(list)
    abandoned: list[str] = Factory(list)
    pieces: dict[Cell, Folded] = Factory(dict)
    unclaimed: dict[Cell, Folded] = Factory(dict)
    held: list[Folded] = Factory(list)
    used: list[Folded] = Factory(list)
    food: int = 0
    shelter: int = 0
    counters: dict[Folded, int] = Factory(dict)
    data: dict[Folded, Plain] = Factory(dict)


@frozen(eq=False, repr=False, slots=False)
class _AnswerTable:
    seat: int
    action: str | None = None  # a view lacks another seat's


@frozen(eq=False, repr=False, slots=False)
class _QuestionTable:
    decision: Folded
    seat: int
    payload: Plain = None
    secret: bool | None = None  # by default, if the rules have secrets
    also: list[int] = Factory(list)  # the other seats that are still to answer together
    answers: list[_AnswerTable] = Factory(list)


@frozen(eq=False, repr=False, slots=False)
class _MomentTable:
    step: Folded
    token_used: bool = False
    passed: bool = False
    waiting: list[Folded] = Factory(list)
    questions: list[_QuestionTable] = Factory(list)
    overfull: bool | None = None


@frozen(eq=False, repr=False, slots=False)
class _DieTable:
    seed: int = 0
    rolls: int = 0


@frozen(eq=False, repr=False, slots=False)
class _UnknownTable:
    stack_from: int
    removed: bool


@frozen(eq=False, repr=False, slots=False)
class PositionTable:
    players: list[Any]  # each is read as a `PlayerTable`, so that an error names it by its seat
    turn: int = 0
    round: int = 1
    pool: list[str] = Factory(list)
    stack: list[str] | None = None
    removed: list[str] | None = None
    discarded: list[str] = Factory(list)
    die: _DieTable | None = None
    data: dict[Folded, Plain] = Factory(dict)
    skips: list[int] = Factory(list)
    moment: _MomentTable | None = None
    upcoming: list[int] | None = None
    stack_size: int | None = None
    unknown: _UnknownTable | None = None
    forfeits: list[ForfeitTable] = Factory(list)
    result: ResultTable | None = None


PLAYER_DEFAULTS = {key: value for key, value in asdict(PlayerTable("")).items() if key != "board"}
TABLE_DEFAULTS = asdict(PositionTable([], stack=[], removed=[], die=_DieTable()))


def position_from(rules: Assembly, value: object, place: str = "position") -> Game:
    return opening_from(rules, value, place)[0]


def opening_from(rules: Assembly, value: object, place: str = "position") -> tuple[Game, tuple[Event, ...]]:
    """A position's game at its first decision, and what has happened up to that."""
    with at(place):
        return read_opening(rules, structure(value, PositionTable))


def read_opening(rules: Assembly, table: PositionTable) -> tuple[Game, tuple[Event, ...]]:
    if table.result:
        return _as_played(_Reader(rules, table, "keep")), ()
    return _started(_Reader(rules, table, "refuse"), settle)


def read_view_position(rules: Assembly, table: PositionTable, ready: Callable[[Game], Game]) -> Game:
    """It may hold hidden tiles, so it needs its own way to get `ready` for its decision."""
    return _started(_Reader(rules, table, "keep" if table.result else "refuse", is_view=True), ready)[0]


def read_as_played(rules: Assembly, table: PositionTable) -> Game:
    """A position of a stored record. It holds its result only if these rules could not give all of it."""
    if table.moment is None:
        raise FormatError('the key "moment" is missing')
    reader = _Reader(rules, table, "keep")
    game = _as_played(reader)
    with suppress(Exception):  # an upgraded rule may raise anything at an earlier one's data
        if not reader.is_outdated and (game.is_over or legal_actions(game)):
            return with_result(listed_as(evolve(game, result=False), game), result_of(game))
    return game


def read_to_go_on(rules: Assembly, table: PositionTable) -> tuple[Game, tuple[Event, ...]]:
    """A running game under rules that have changed, without what they no longer have."""
    return _started(_Reader(rules, attrs.evolve(table, result=None), "drop"), settle)


def _as_played(reader: _Reader) -> Game:
    """The game at the very same moment. It has legal actions only if these rules would wait there too."""
    game = reader.game()
    result = result_of(game) if reader.is_outdated else fixed_result(game)
    with suppress(Exception):  # an upgraded rule may raise anything at an earlier one's data
        if value_of(listed := settle(game)) == value_of(game):
            return listed_as(evolve(listed, result=result), listed)
    return evolve(game, result=result or result_of(game), seat=next(iter(to_act(game)), game.turn))


def _started(reader: _Reader, ready: Callable[[Game], Game]) -> tuple[Game, tuple[Event, ...]]:
    game = reader.game()
    try:
        fault = _illegal_answer(game) if reader.if_unknown == "refuse" and not reader.is_view else ""
        start = with_log(drawing_freely(game) if unknown_of(game) else game)
        if reader.if_unknown == "drop" and asks_of(game) and asks_of(game)[0].answers:
            start = screened(start)
        with watching() as noted:
            start, events = without_log(ready(start))
    except Exception as error:
        if not (reader.kept or asks_of(game)):
            raise
        # Only a plugin knows the shape of its own data, and this is where it first reads it.
        raise FormatError(f"a plugin cannot go on from the data here: {error!r}") from error
    if fault:
        raise FormatError(fault)
    is_unknown = reader.table.stack_size is not None or (reader.if_unknown == "drop" and unknown_of(game))
    if is_unknown and (len(start.stack) < len(game.stack) or "roll" in dict(noted)):
        raise FormatError(
            "a rule draws a tile or rolls a die before the first move, and nobody has said what came up; "
            f'give the table as it is after that, with moment = {{ step = "{start.step}" }}'
        )
    return with_unknown(start, unknown_of(game)), events


def _illegal_answer(game: Game) -> str:
    for seat, action in asks_of(game)[0].answers if asks_of(game) else ():
        if action is None:
            return f"the answer of p{seat} has no action"
        if action not in legal_actions(answering(game, seat)):
            return f'"{action}" is not an answer that p{seat} can give'
    return ""


def read_board(rules: Assembly, text: str) -> Board:
    """Boards are remembered, because a server meets the same ones at every move of a game."""
    if "\t" in text or len(text) > _LONGEST_BOARD:  # a board with tabs may warn, and should each time
        return parse_board(text, rules.terrains)
    return _remembered_board(text, tuple(rules.terrains.items()))


@lru_cache(maxsize=128)
def _remembered_board(text: str, terrains: tuple[tuple[str, NewTerrain], ...]) -> Board:
    return parse_board(text, dict(terrains))


class _Reader:
    """Reads the parts of one position, and gathers what must be checked across them.

    A position that was played under earlier rules may have counters, pieces, bonuses, memories and decisions
    that these lack. It may `keep` the first three, which a game can hold without rules, or `drop` them all.
    """

    def __init__(
        self,
        rules: Assembly,
        table: PositionTable,
        if_unknown: Literal["refuse", "keep", "drop"],
        is_view: bool = False,
    ) -> None:
        self.if_unknown, self.is_outdated = if_unknown, False
        self.rules, self.table, self.seats = rules, table, len(table.players)
        self.moment = table.moment or _MomentTable(rules.first_step.name)
        self.is_view, self.may_hide = is_view, is_view and rules.hidden_hands
        self.is_overfull = self.moment.overfull or if_unknown != "refuse"
        self.is_untidy = rules.bends_placing or if_unknown != "refuse"
        self.markers: Counter[Marker] = Counter()
        self.kept: dict[tuple[str, int | None], Plain] = {}

    def game(self) -> Game:
        rules, table, moment, die = self.rules, self.table, self.moment, self.table.die or _DieTable()
        with at("players"):
            if self.seats not in rules.player_counts:
                raise FormatError(
                    f"these rules are for {listed(rules.player_counts)} players, not {self.seats}"
                )
        with at("moment"):
            if self.if_unknown == "keep" and not self._known("step", [moment.step], rules.steps):
                step = rules.first_step
            else:
                step = rules.steps[one_of("step", moment.step, rules.steps)]
            with at("waiting"):
                waiting = self._known("bonus", moment.waiting, rules.bonuses, can_stay=True)
            questions = tuple(filter(None, each("questions", moment.questions, self._question)))
            if step.following is None and (waiting or questions):
                raise FormatError("nothing can wait in a game that is over")
            if any(ask.answers for ask in questions[1:]):
                raise FormatError("only the first question can have answers")
        forfeits = each("forfeits", table.forfeits, lambda forfeit: forfeit.read(self.seats))
        if len(dict(forfeits)) < len(forfeits):
            raise FormatError("a seat is among the forfeits twice")
        players = []
        for seat, player in enumerate(table.players):
            with at(f"p{seat}"):
                players.append(self._player(seat, structure(player, PlayerTable)))
        self._data(table.data, None)
        with at("turn"):
            turn = self._seat(table.turn)
        with at("die"):
            seed = within(die.seed, 0, LARGEST)
        game = Game(
            rules=rules,
            players=tuple(players),
            pool=self._open_tiles("pool", table.pool, rules.pool_size),
            deck=self._plain_tiles("stack", table.stack or []),
            removed=self._plain_tiles("removed", table.removed or []),
            discards=chained(self._plain_tiles("discarded", table.discarded)),
            unknown=Unknown(table.unknown.stack_from, table.unknown.removed) if table.unknown else False,
            die=(seed, self._number("die, rolls", die.rolls, MOST_POINTS)),
            kept=MappingProxyType(self.kept),
            round=self._number("round", table.round, MOST_POINTS, least=1),
            turn=turn,
            seat=turn,
            skips=tuple(sorted(each("skips", table.skips, self._seat))),
            step=step,
            token_used=moment.token_used,
            passed=moment.passed,
            waiting=waiting,
            asks=questions,
            forfeits=forfeits,
        )
        if table.result:
            game = evolve(game, result=table.result.read(game))
        for marker, count in self.markers.items():
            if count > (most := rules.markers[marker.kind]) and self.if_unknown == "refuse":
                raise FormatError(f"{count} tiles carry the marker {marker}, and a seat has only {most}")
        if table.stack_size is not None:
            with at("stack_size"):
                game = self._with_stand_ins(game, within(table.stack_size, 0, MOST_TILES))
        if table.upcoming is None:
            return evolve(game, upcoming=usual_upcoming(game))
        return evolve(game, upcoming=each("upcoming", table.upcoming, self._seat))

    def _known(
        self, what: str, names: Iterable[str], known: Collection[str], can_stay: bool = False
    ) -> tuple[str, ...]:
        found = []
        for name in names:
            if name in known or self.if_unknown == "refuse" or not is_name(name.partition(":")[0]):
                found.append(one_of(what, name, known))
            else:
                self.is_outdated = True
                found += [name] * (can_stay and self.if_unknown == "keep")
        return tuple(found)

    def _with_stand_ins(self, game: Game, size: int) -> Game:
        """An unknown stack, and any removed tiles that are not given, from what else the box has."""
        if game.stack:
            raise FormatError("it stands for an unknown stack, so leave out stack")
        rules, box = self.rules, dealer_for(self.rules).tiles[self.seats]
        left = Counter(box) - tiles_in_sight(game) - Counter(removed_of(game))
        unseen = sorted(left.elements(), key=lambda tile: tile not in rules.never_removed)
        endless = chain(unseen, cycle(box or [Tile(rules.scenes[0], rules.scenes[-1])]))
        unknown = Unknown(removed=self.table.removed is None)
        removed = tuple(unseen[size:]) if unknown.removed else removed_of(game)
        return evolve(game, deck=tuple(islice(endless, size)), removed=removed, unknown=unknown)

    def _number(self, key: str, number: int, most_if_typed: int, least: int = 0) -> int:
        with at(key):
            return within(number, least, HUGE if self.table.moment else most_if_typed)

    def _seat(self, seat: int) -> int:
        return within(seat, 0, self.seats - 1)

    def _plain_tiles(self, key: str, texts: list[str]) -> tuple[Tile, ...]:
        _limit(key, texts, MOST_ITEMS if self.table.moment else MOST_TILES)
        return each(key, texts, partial(read_tile, self.rules))

    def _open_tiles(self, key: str, texts: list[str], size: int) -> tuple[Tile, ...]:
        _limit(key, texts, MOST_TILES if self.is_overfull else min(size, MOST_TILES))
        tiles = each(key, texts, self._open_tile)
        self.markers.update(tile.marker for tile in tiles if tile.marker)
        return tiles

    def _open_tile(self, text: str) -> Tile:
        if self.may_hide and fold(text).startswith(hidden := f"{HIDDEN}/{HIDDEN}"):
            any_tile = fold(text).replace(hidden, "/".join(self.rules.scenes[:2]))
            return face_down(read_tile(self.rules, any_tile, self.seats))
        return read_tile(self.rules, text, self.seats)

    def _question(self, asked: _QuestionTable) -> Ask | None:
        try:
            return self._ask(asked)
        except (FormatError, NotationError):  # its decision may be gone, or be answered in another way
            if self.if_unknown == "refuse":
                raise
            self.is_outdated = True
            return None

    def _ask(self, asked: _QuestionTable) -> Ask:
        rules, name = self.rules, one_of("decision", asked.decision, self.rules.decisions)
        if (asked.also or asked.answers) and not rules.decisions[name].together:
            raise FormatError(f'"{name}" is not answered together, so it has one seat and no answers')
        seats = sorted(map(self._seat, [asked.seat, *asked.also]))
        answers = {
            self._seat(a.seat): parse_action(rules, a.action) if a.action else None for a in asked.answers
        }
        if len({*seats, *answers}) < len(seats) + len(asked.answers):
            raise FormatError("a seat is asked twice")
        is_secret = rules.has_secrets if asked.secret is None else asked.secret
        return Ask(name, tuple(seats), asked.payload, is_secret, tuple(sorted(answers.items())))

    def _data(self, data: Mapping[str, Plain], seat: int | None) -> None:
        defaults = {n: m.default for n, m in self.rules.memories.items() if m.per_seat == (seat is not None)}
        with at("data"):
            for name in self._known("memory", data, defaults):
                value, default = data[name], defaults[name]
                if suits(value, default):
                    self.kept |= {(name, seat): value} if value != default else {}
                elif self.if_unknown == "keep":
                    self.is_outdated = True
                else:
                    raise FormatError(f"{name} needs a value of the type of its default, {default!r}")

    def _player(self, seat: int, table: PlayerTable) -> Player:
        rules = self.rules
        with at("board"):
            board = read_board(rules, table.board)
        with at("counters"):
            names = self._known("counter", table.counters, rules.counters, can_stay=True)
            counters = {name: self._number(name, table.counters[name], MOST_COUNTED) for name in names}
        self._data(table.data, seat)
        unclaimed, held, used = self._tokens(board, table)
        covered: set[Cell] = set()
        laid = partial(self._placement, board, unclaimed)
        _limit("abandoned", table.abandoned, MOST_TILES)
        # Where rules bend placing, a tile may have been placed on an abandoned one.
        abandoned = each(
            "abandoned", table.abandoned, lambda t: laid(set() if self.is_untidy else covered, t)
        )
        tiles = each("tiles", table.tiles, partial(laid, covered))
        pieces = {}
        for cell, name in table.pieces.items():
            with at(f"pieces, {cell}"):
                if self._known("piece", [name], rules.pieces, can_stay=True):
                    pieces[cell] = name
                if _terrain(board, cell) in (Terrain.ROCK, Terrain.WATERFALL):
                    raise FormatError(f"a {name} cannot stand on {board[cell].terrain}")
                if cell in covered and not self.is_untidy:
                    raise FormatError(f"a {name} cannot stand on top of a tile")
        return make_player(
            rules.tiles,
            board,
            hand=self._open_tiles("hand", table.hand, rules.hand_sizes[self.seats][seat]),
            hand_audience=audiences.of_pile(rules, seat),
            food=self._number("food", table.food, MOST_POINTS),
            shelter=self._number("shelter", table.shelter, MOST_POINTS),
            tiles=tiles,
            abandoned=abandoned,
            unclaimed=unclaimed,
            held=held,
            used=used,
            counters=counters,
            pieces=pieces,
        )

    def _tokens(
        self, board: Board, table: PlayerTable
    ) -> tuple[dict[Cell, str], tuple[str, ...], tuple[str, ...]]:
        """The unclaimed, the held and the used."""
        seen: set[str] = set()

        def token(scene: str) -> str:
            if scene in seen:
                raise FormatError(f"the {scene} token is in two places")
            seen.add(one_of("token", scene, self.rules.scenes))
            return scene

        held, unclaimed = each("held", table.held, token), {}
        for cell, scene in table.unclaimed.items():
            with at(f"unclaimed, {cell}"):
                if _terrain(board, cell) not in (Terrain.CAVE, Terrain.WATERFALL):
                    raise FormatError(f"a token lies on a cave or a waterfall, not on {board[cell].terrain}")
                if scene in held and cell in board.caves and self.moment.step == self.rules.first_step.name:
                    # The one overlap that is read: a conformance case lists a held token on its old cave too.
                    warn_here(f"the {scene} token is also held, so it is taken off")
                else:
                    unclaimed[cell] = token(scene)
        return unclaimed, held, each("used", table.used, token)

    def _placement(
        self, board: Board, tokens: Mapping[Cell, str], covered: set[Cell], text: str
    ) -> Placement:
        """A tile that could lie there. Rules that bend where tiles may go could have put it anywhere."""
        rules, placed = self.rules, read_placement(self.rules, text)
        if reason := shape_misfit(board.cells, *placed):
            raise FormatError(reason)
        if not (self.is_untidy or self.is_overfull) and (reason := ground_misfit(rules, board, placed)):
            raise FormatError(reason)
        for cell in placed.first, placed.second:
            if cell in covered:
                raise FormatError(f"{placed} lies on top of another tile on {cell}")
            if cell in tokens and not self.is_untidy:
                raise FormatError(f"{placed} lies on the unclaimed token on {cell}")
            covered.add(cell)
        return placed


def _limit(key: str, tiles: list[str], most: int) -> None:
    if len(tiles) > most:
        with at(key):
            raise FormatError(f"it has {len(tiles)} tiles, and the most is {most}")


def _terrain(board: Board, cell: Cell) -> str:
    if cell not in board.cells:
        raise FormatError(f"{cell} is off the board, which ends at {max(board.cells)}")
    return board[cell].terrain


def tiles_in_sight(game: Game) -> Counter[Tile]:
    """All but those of the stack and the removed ones, without their markers."""
    tiles = [*game.pool, *game.discarded]
    for player in game.players:
        tiles += *player.hand, *(placed.tile for placed in player.tiles + player.abandoned)
    return Counter(tile.unmarked for tile in tiles)


def ground_misfit(rules: Assembly, board: Board, placed: Placement) -> Phrase | None:
    for (name, cell), (other, _) in zip(placed.halves, placed.halves[::-1], strict=True):
        half, partner, terrain = rules.halves[name], rules.halves[other], board[cell].terrain
        if terrain not in half.lies_on or terrain not in partner.partner_lies_on:
            return wrong_ground(terrain, placed.tile, half, cell, partner)
    return None
