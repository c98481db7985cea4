"""Where a tile may go. The same restrictions and requirements list the placements and explain a refusal.

Each gives cells, for all halves or for each. A half may lie on the cells that no restriction gives, and among
those its *anchors* are the ones that the first requirement gives. A tile must cover an anchor, and a half has
about two, so a listing visits only those and their neighbours. Sets of cells are bit sets (see cells.py),
and so are tables of cells by half (see `Layout`).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from attrs import frozen

from .._model.actions import Action, Place
from .._model.cells import Cell, Cells, around, each_cell
from .._model.phrases import Phrase, phrased
from .._model.tiles import Seat, Tile
from .blame import Author
from .frozen import remember
from .halves import DIRECTIONS, CellsByHalf, HalfKind, Layout

if TYPE_CHECKING:
    from .definitions import Reward, Veto
    from .game import Game

_LAST = 10**9
UNMET = Phrase("unmet", "{tile} may not lie on {first} and {second}")


class Refusal(NamedTuple):
    """Why an action is illegal."""

    reason: Phrase
    clause: str


def refuse(reason: str, clause: str) -> Refusal:
    phrase = reason if isinstance(reason, Phrase) else Phrase(clause, str(reason))
    return Refusal(phrase, phrase.clause or clause)


def veto(vetoes: Iterable[Veto[Action]], game: Game, action: Action) -> Refusal | None:
    for rule in vetoes:
        if rule.on is type(action) and (reason := rule.why_not(game, action)):
            return refuse(reason, rule.clause)
    return None


@frozen(eq=False)
class CellRule:
    """A restriction, whose cells no half may lie on, or a requirement, whose cells one half must."""

    name: str
    clause: str
    author: Author
    rank: int  # of several that refuse a placement, the lowest is cited
    cells: Callable[[Game], object]
    reason: str | Callable[[Game, Tile, str, Cell], str]
    halves: tuple[str, ...] = ()  # those that a restriction holds for, if not all
    unless: Callable[[Game, str, Cell], object] | None = None
    original: CellRule | None = None  # what the reason was written for, if a wrap has changed only the cells


@frozen(eq=False)
class WayRules:
    """A way to place a tile, with the rules that hold for it."""

    name: str
    clause: str
    prompt: str
    when: Callable[[Game], object]
    starts: bool
    restrictions: Sequence[CellRule]
    requirements: Sequence[CellRule]
    vetoes: Sequence[Veto[Action]]
    early_rewards: Sequence[Reward]
    late_rewards: Sequence[Reward]


Placements: TypeAlias = tuple[WayRules | None, tuple[Place, ...]]


def first_way(game: Game) -> Placements:
    """The first way that applies and has placements, with those."""
    if game._placements:
        return game._placements
    first: Placements = None, ()
    for way in game._rules.ways.values():
        if way.when(game) and (found := placements(game, way)):
            first = way, found
            break
    remember(game, "_placements", first)
    return first


def placements(game: Game, way: WayRules, tiles: tuple[Tile, ...] | None = None) -> tuple[Place, ...]:
    """Every placement of one way, for each of some `tiles` or else of the hand."""
    player, kinds = game.players[game.seat], game._rules.tiles
    layout, board = player._connecting._layout, player.board
    if not player._hand:
        return ()
    cells, barred = _restricted(game, layout, way.restrictions, board.cells._bits ^ player.living._bits)
    needed = cells * layout.every if not way.requirements else _required(game, layout, way.requirements[0])
    anchors, shifts = needed ^ needed & barred, layout.shifts
    found: list[Place] = []
    for tile in dict.fromkeys(player.hand if tiles is None else tiles):
        first, second = shifts[tile.first], shifts[tile.second]
        anchors_a, anchors_b = anchors >> first & cells, anchors >> second & cells
        if (anchors_a or anchors_b) and ((kind := kinds[tile]).opens or not way.starts):
            a, b = cells ^ barred >> first & cells, cells ^ barred >> second & cells
            if kind.has_own_ground:
                a &= board._ground[kind.second.partner_lies_on]
                b &= board._ground[kind.first.partner_lies_on]
                anchors_a, anchors_b = anchors_a & a, anchors_b & b
            found += map(kind.action, _pair(kind.is_double, a, b, anchors_a, anchors_b))
    for rule in way.requirements[1:]:
        found = _covering(game, rule, found)
    return tuple([p for p in found if not veto(way.vetoes, game, p)] if way.vetoes else found)


def _restricted(game: Game, layout: Layout, restrictions: Iterable[CellRule], cells: int) -> tuple[int, int]:
    """Those of some cells that some half may lie on, and a table of those that each may not."""
    barred = 0
    for rule in restrictions:
        forbidden = rule.cells(game)
        if type(forbidden) is Cells and rule.unless is None:
            if rule.halves:
                for half in rule.halves:
                    barred |= (cells & forbidden._bits) << layout.shifts[half]
            elif forbidden._bits:
                cells ^= cells & forbidden._bits
        elif (
            type(forbidden) is CellsByHalf
            and forbidden._layout is layout
            and not (rule.halves or rule.unless)
        ):
            barred |= forbidden._bits
        else:
            barred |= _excepted(game, rule, CellsByHalf(layout, _as_table(layout, rule, forbidden)), cells)
    return cells, barred


def _required(game: Game, layout: Layout, rule: CellRule) -> int:
    return _as_table(layout, rule, rule.cells(game))


def _excepted(game: Game, rule: CellRule, forbidden: CellsByHalf, cells: int) -> int:
    """The table of what a restriction forbids among some cells, after its `halves` and its `unless`."""
    barred = {half: forbidden[half]._bits & cells for half in rule.halves or forbidden}
    if rule.unless is not None:
        for half, bits in barred.items():
            barred[half] = sum([cell._bit for cell in each_cell(bits) if not rule.unless(game, half, cell)])
    return forbidden._layout.table(barred.items())


def _as_table(layout: Layout, rule: CellRule, cells: object) -> int:
    if type(cells) is CellsByHalf and cells._layout is layout:
        return cells._bits
    if type(cells) is Cells:
        return (cells._bits & layout.layer) * layout.every
    if isinstance(cells, Mapping) and all(h in layout.halves and type(c) is Cells for h, c in cells.items()):
        return layout.table((half, own._bits & layout.layer) for half, own in cells.items())
    rule.author.wrong_result(Cells, cells)


def _covering(game: Game, rule: CellRule, places: list[Place]) -> list[Place]:
    """Those placements that meet a requirement."""
    layout = game.me._connecting._layout
    cells = CellsByHalf(layout, _required(game, layout, rule))
    return [p for p in places if p.first in cells[p.tile.first] or p.second in cells[p.tile.second]]


def placement_refusal(game: Game, place: Place, way: WayRules) -> Refusal | None:
    """Why a placement is not among those of a way, or None if it is."""
    if misfit := next(_misfits(game, place), None):
        return misfit
    ranked = [*_broken(game, place, way)]
    for cell in place.first, place.second:
        if cell in game.me.living:
            reason = Phrase("cell-taken", "{cell} already holds a {thing}", cell=cell, thing="tile")
            ranked.append((_LAST, Refusal(reason, game._rules.usual["place"].clause)))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else veto(way.vetoes, game, place)


def _misfits(game: Game, place: Place) -> Iterator[Refusal]:
    """What makes a placement none at all, whatever the restrictions are."""
    player, clause = game.me, game._rules.usual["place"].clause
    tile, first, second = place.tile, place.first, place.second
    if tile not in player.hand:
        text = "{seat} holds no {tile}; the hand is: {hand}"
        yield Refusal(Phrase("not-in-hand", text, seat=Seat(game.seat), tile=tile, hand=player.hand), clause)
    if reason := shape_misfit(player.board.cells, tile, first, second):
        if reason.code == "cells-apart" and second in player.touching(first):
            text = "{first} and {second} share no edge, so {tile} cannot cover both"
            reason = Phrase("cells-apart", text, **reason.values)
        yield Refusal(reason, clause)
    kind = game._rules.tiles[tile]
    for half, cell, partner in (kind.first, first, kind.second), (kind.second, second, kind.first):
        if player.board[cell].terrain not in partner.partner_lies_on:
            yield Refusal(wrong_ground(player.board[cell].terrain, tile, half, cell, partner), partner.clause)


def shape_misfit(board: Cells, tile: Tile, first: Cell, second: Cell) -> Phrase | None:
    """Why two cells are no place for a domino."""
    for cell in first, second:
        if cell not in board:
            return Phrase(
                "off-board", "{cell} is off the board, which ends at {end}", cell=cell, end=max(board)
            )
    if not around(first._bit) & second._bit:
        text = "{first} and {second} do not touch, so {tile} cannot cover both"
        return Phrase("cells-apart", text, first=first, second=second, tile=tile)
    return None


def wrong_ground(terrain: str, tile: Tile, half: HalfKind, cell: Cell, partner: HalfKind) -> Phrase:
    ground = tuple(allowed for allowed in half.lies_on if allowed in partner.partner_lies_on)
    text = "{cell} is {terrain}, and the {half} half of {tile} lies on {ground:or}"
    return Phrase("wrong-ground", text, cell=cell, terrain=terrain, half=half.name, tile=tile, ground=ground)


def _broken(game: Game, place: Place, way: WayRules) -> Iterator[tuple[int, Refusal]]:
    """Each rule of a way that a placement breaks, with its rank."""
    tile, kind, layout = place.tile, game._rules.tiles[place.tile], game.me._connecting._layout
    for half, cell in (kind.first, place.first), (kind.second, place.second):
        for rule in way.restrictions:
            cells, barred = _restricted(game, layout, [rule], cell._bit)
            if not cells or cell in CellsByHalf(layout, barred)[half.name]:
                reason = (
                    rule.reason if isinstance(rule.reason, str) else rule.reason(game, tile, half.name, cell)
                )
                yield rule.rank, refuse(phrased(reason, rule.name, half=half.name, cell=cell), rule.clause)
    for half in kind.first, kind.second:
        if way.starts and not half.opens:
            reason = Phrase("cannot-start", "{tile} cannot start a tribe", tile=tile)
            yield _LAST - 1, Refusal(reason, half.opening_clause)
    for rule in way.requirements:
        if isinstance(rule.reason, str) and not _covering(game, rule, [place]):
            is_untrue = rule.original and _covering(game, rule.original, [place])
            text = UNMET if is_untrue else rule.reason
            reason = phrased(text, rule.name, tile=tile, first=place.first, second=place.second)
            yield _LAST if rule.clause == way.clause else rule.rank, refuse(reason, rule.clause)


def _pair(double: bool, a: int, b: int, anchors_a: int, anchors_b: int) -> list[int]:
    """The key of each placement with its first half in `a`, its second in `b`, and one on an anchor."""
    found: list[int] = []
    outward, inward = _DOUBLE_KEYS if double else _KEYS
    a ^= anchors_a  # so that a placement on two anchors is not found again in the second loop
    while anchors_a:
        bit, ring, keys = outward[anchors_a.bit_length()]
        anchors_a ^= bit
        found += keys[ring & b]
    while anchors_b:
        bit, ring, keys = inward[anchors_b.bit_length()]
        anchors_b ^= bit
        found += keys[ring & a]
    return found


class _Keys(dict[int, tuple[int, int, dict[int, tuple[int, ...]]]]):
    """By a cell's bit length: its bit, its neighbours, and for each set of those the keys of the actions
    that lay a tile on the cell and one of the set. The cell takes the first half if `outward`."""

    def __init__(self, directions: tuple[int, ...], outward: bool) -> None:
        self.directions = directions
        self.outward = outward

    def __missing__(self, length: int) -> tuple[int, int, dict[int, tuple[int, ...]]]:
        index = length - 1
        keys: dict[int, tuple[int, ...]] = {0: ()}
        for direction, step in enumerate(self.directions):
            other = index + step if self.outward else index - step
            if other >= 0:
                key = (index if self.outward else other) * 4 + direction
                keys |= {cells | 1 << other: (*earlier, key) for cells, earlier in keys.items()}
        return self.setdefault(length, (1 << index, max(keys), keys))


_KEYS = _Keys(DIRECTIONS, True), _Keys(DIRECTIONS, False)
_DOUBLE_KEYS = _Keys(DIRECTIONS[:2], True), _Keys(DIRECTIONS[:2], False)  # a double lies right or down
