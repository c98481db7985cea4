"""A game in plain lists and coordinates, which follows the events one at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from sapiens_rules import events
from sapiens_rules.plugin import (
    Board,
    Cell,
    Cells,
    Changes,
    Game,
    Placement,
    Player,
    Setting,
    Tile,
    Touching,
    Transition,
)

from .._things import PLAINS_OPEN

Spot = tuple[int, int]


def spot(cell: Cell) -> Spot:
    return cell.column, cell.row


def beside(at: Spot) -> list[Spot]:
    """C6: along an edge, and never at a corner."""
    x, y = at
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


@lru_cache(maxsize=16)
def _neighbours(board: Board, edges: bool, others: tuple[Touching, ...]) -> dict[Spot, set[Spot]]:
    """The cells that touch each, along an edge or as other plugins' definitions say."""
    found = {spot(cell): set(beside(spot(cell)) if edges else ()) for cell in board.cells}
    for rule in others:
        for cell in board.cells:
            for other in (rule.cells(board, cell) & board.cells) - Cells([cell]):
                found[spot(cell)].add(spot(other))
                found[spot(other)].add(spot(cell))
    return found


def neighbours(board: Board, changes: Changes, clashing: bool = False) -> dict[Spot, set[Spot]]:
    others = tuple(rule for rule in changes.added(Touching) if rule.clashes or not clashing)
    return _neighbours(board, changes.intact(Touching, "edges"), others)


def _halves(tiles: Iterable[Placement]) -> dict[Spot, str]:
    return {spot(cell): half for placed in tiles for half, cell in placed.halves}


class Sheet:
    """One seat."""

    def __init__(self, player: Player, changes: Changes) -> None:
        self.rows = player.board.rows
        self.near, self.clashing = neighbours(player.board, changes), neighbours(player.board, changes, True)
        self.hand = list(player.hand)
        self.living, self.dead = _halves(player.tiles), _halves(player.abandoned)
        self.pieces = {spot(cell): piece for cell, piece in player.pieces.items()}
        self.unclaimed = {spot(cell): scene for cell, scene in player.unclaimed.items()}
        self.held, self.used = set(player.held), set(player.used)
        self.food, self.shelter, self.counters = player.food, player.shelter, dict(player.counters)

    def terrains(self) -> dict[Spot, str]:
        return {(x, y): square.terrain for y, row in enumerate(self.rows) for x, square in enumerate(row)}

    def touched(self, at: Spot, clashing: bool = False) -> list[str]:
        """The living halves that touch a cell."""
        near = self.clashing if clashing else self.near
        return [self.living[other] for other in near[at] if other in self.living]

    def is_by_the_dead(self, at: Spot) -> bool:
        return not self.clashing[at].isdisjoint(self.dead)

    def is_free(self, at: Spot) -> bool:
        return at not in self.living and at not in self.dead and at not in self.pieces

    def move_token(self, scene: str, to: set[str]) -> None:
        self.unclaimed = {at: token for at, token in self.unclaimed.items() if token != scene}
        self.held.discard(scene)
        self.used.discard(scene)
        to.add(scene)


class Ledger:
    def __init__(self, game: Game, changes: Changes) -> None:
        self.seats = [Sheet(player, changes) for player in game.players]
        self.pool, self.stack, self.out = list(game.pool), list(game.stack), list(game.discarded)
        self.waiting = sorted(game.waiting)
        self.turn, self.token_used, self.passed = game.turn, game.token_used, game.passed
        self.plains_open = game.recall(PLAINS_OPEN)
        self.left = {forfeit.seat for forfeit in game.forfeits}
        self.hides_hands = any(s.name == "hidden_hands" and s.value for s in changes.added(Setting))

    @property
    def me(self) -> Sheet:
        return self.seats[self.turn]

    def pile(self, name: int | str) -> list[Tile]:
        if isinstance(name, int):
            return self.seats[name].hand
        return {"pool": self.pool, "stack": self.stack, "out": self.out}[name]

    def follow(self, event: events.Event) -> None:
        sheet = self.seats[event.seat]
        match event:
            case events.TurnStarted(seat):
                self.turn, self.token_used, self.passed, self.plains_open = seat, False, False, False
            case events.RoundStarted():
                self.token_used, self.passed, self.plains_open = False, False, False
            case events.Placed(_, tile, first, second):
                sheet.hand.remove(tile)
                sheet.living |= {spot(first): tile.first, spot(second): tile.second}
            case events.Gained(_, food, shelter):
                sheet.food, sheet.shelter = sheet.food + food, sheet.shelter + shelter
            case events.Counted(_, counter, amount):
                counters = {**sheet.counters, counter: sheet.counters.get(counter, 0) + amount}
                sheet.counters = {name: count for name, count in counters.items() if count}
            case events.BonusEarned(_, scene):
                self.waiting = sorted([*self.waiting, scene])
            case events.TokenWon(_, scene):
                sheet.move_token(scene, sheet.held)
            case events.TokenLost(_, scene) | events.TokenUsed(_, scene):
                sheet.move_token(scene, sheet.used)
                self.token_used |= isinstance(event, events.TokenUsed)
            case events.Abandoned():
                sheet.dead, sheet.living = sheet.dead | sheet.living, {}
            case events.Passed():
                self.passed = True
            case events.Kept(_, "plains-open", value):
                self.plains_open = bool(value)
            case events.PiecePut(_, piece, board, cell):
                self.seats[board].pieces[spot(cell)] = piece
            case events.PieceRemoved(_, _, board, cell):
                del self.seats[board].pieces[spot(cell)]
            case _:
                self._follow_tiles(event)

    def _follow_tiles(self, event: events.Event) -> None:
        match event:
            case events.Taken(seat, tile):
                self._move(tile, "pool", seat)
            case events.Discarded(_, tile):
                self._move(tile, "pool", "out")
            case events.Left(seat):  # L3
                self.out += [] if self.hides_hands else [tile.unmarked for tile in self.pile(seat)]
                self.pile(seat).clear()
                self.left.add(seat)
            case events.TileMoved(_, tile, source, target):
                self._move(tile, source, target)
            case events.Marked(_, tile, holder):
                self.pile(holder)[self.pile(holder).index(tile.unmarked)] = tile
            case events.Unmarked(_, tile, holder):
                self.pile(holder)[self.pile(holder).index(tile)] = tile.unmarked

    def _move(self, tile: Tile, source: int | str, target: int | str) -> None:
        self.pile(source).remove(tile)
        self.pile(target).append(tile.unmarked if target in ("stack", "out") else tile)


def walk(move: Transition) -> Iterator[tuple[events.Event | None, Ledger]]:
    """Each event with the ledger just before it, and then None with the ledger at the end.

    It stops early at whatever a house rule does that events do not spell out.
    """
    ledger = Ledger(move.before, move.changes)
    resolving = str(move.action).startswith("bonus ")
    for event in move.events:
        if isinstance(event, events.Changed):
            if event.what not in ("order", "skips"):
                return
            continue
        yield event, ledger
        try:
            ledger.follow(event)
            if isinstance(event, events.BonusLapsed) or (resolving and isinstance(event, events.BonusUsed)):
                ledger.waiting.remove(event.scene)
                resolving = False
        except (ValueError, KeyError):
            if is_plain(move):
                raise
            return  # a reaction has moved a tile whose own event is still to come
    yield None, ledger


def is_plain(move: Transition) -> bool:
    """Whether no house rule took part in a move. Their clauses have a dot."""
    return all("." not in event.cause for event in move.events)
