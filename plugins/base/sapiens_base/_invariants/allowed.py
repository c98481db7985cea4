"""What the rules allow, worked out cell by cell from a ledger.

A definition that another plugin has changed or added is asked itself, in place of the words here.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from sapiens_rules.plugin import (
    Cell,
    Cells,
    Changes,
    Game,
    Half,
    MarkerKind,
    Requirement,
    Restriction,
    Setting,
    Terrain,
    Tile,
)

from .ledger import Ledger, Sheet, Spot, beside, spot

_RESTRICTIONS = (
    "ground",
    "free-cells",
    "picking-off-plains",
    "clear-of-abandoned",
    "tokens-match",
    "halves-match",
)


class Halves:
    """The kinds of half, from their definitions."""

    def __init__(self, changes: Changes) -> None:
        self.special = {half.name: half for half in changes.added(Half)}

    def __getitem__(self, name: str) -> Half:
        return self.special.get(name, _ORDINARY)

    def alike(self, a: str, b: str) -> bool:
        return not self.neutral(a, b) and (a == b or a in self[b].matches or b in self[a].matches)

    def neutral(self, a: str, b: str) -> bool:
        return self[a].neutral or self[b].neutral

    def connects(self, half: str, at: Spot, me: Sheet) -> bool:
        return any(self.alike(half, other) for other in me.touched(at))

    def clashes(self, half: str, at: Spot, me: Sheet) -> bool:
        return any(
            not self.neutral(half, o) and not self.alike(half, o) for o in me.touched(at, clashing=True)
        )


_ORDINARY = Half("ordinary", lies_on=(Terrain.PLAINS, Terrain.FOREST, Terrain.CAVE))


class Placer:
    """Every placement of the seat whose turn it is. `game` is needed only for other plugins' definitions."""

    def __init__(self, ledger: Ledger, changes: Changes, game: Game) -> None:
        self.ledger, self.changes, self.game = ledger, changes, game
        self.me, self.halves, self.terrains = ledger.me, Halves(changes), ledger.me.terrains()
        self.holds = {name: changes.intact(Restriction, name) for name in _RESTRICTIONS}

    def placements(self, way: str) -> set[tuple[Tile, Cell, Cell]]:
        names = {half for tile in self.me.hand for half in tile.halves}
        allowed = {half: self._cells_for(half, way) for half in names}
        needs = list(self._requirements(names, way))
        found = set()
        for tile in self.me.hand:
            a, b = tile.halves
            if way != "extend" and not (self.halves[a].opens and self.halves[b].opens):
                continue
            firsts, seconds = self._suiting(allowed[a], b), self._suiting(allowed[b], a)
            for first in firsts:
                for second in beside(first)[1::2] if a == b else beside(first):  # a double lies right or down
                    if second in seconds and all(first in need[a] or second in need[b] for need in needs):
                        found.add((tile, Cell.at(*first), Cell.at(*second)))
        return found

    def _suiting(self, cells: set[Spot], partner: str) -> set[Spot]:
        terrains = self.halves[partner].partner_lies_on
        return cells if terrains == tuple(Terrain) else {at for at in cells if self.terrains[at] in terrains}

    def _cells_for(self, half: str, way: str) -> set[Spot]:
        cells = {at for at in self.terrains if at not in self.me.living and self._may_lie(half, at, way)}
        for rule in self.changes.added(Restriction):
            if way in (rule.ways or [way]) and half in (rule.halves or [half]):
                barred = cells & _spots(rule.forbids(self.game), half)
                cells -= {
                    at for at in barred if not (rule.unless and rule.unless(self.game, half, Cell.at(*at)))
                }
        return cells

    def _may_lie(self, half: str, at: Spot, way: str) -> bool:
        me, holds, kind, terrain = self.me, self.holds, self.halves[half], self.terrains[at]
        if holds["ground"] and terrain not in kind.lies_on:  # P1
            return False
        if holds["free-cells"] and not me.is_free(at):  # P2
            return False
        if (
            holds["picking-off-plains"]
            and (half, terrain) == ("picking", "plains")
            and not self.ledger.plains_open
        ):
            return False  # P3, K4
        if holds["clear-of-abandoned"] and me.dead and me.is_by_the_dead(at):  # P4
            return False
        must_match = holds["tokens-match"] and way != "restart" and kind.at_cave == "claim"
        if must_match and at in me.unclaimed and not self.halves.alike(half, me.unclaimed[at]):  # P5
            return False
        return not (holds["halves-match"] and self.halves.clashes(half, at, me))  # P6

    def _requirements(self, names: set[str], way: str) -> Iterator[dict[str, set[Spot]]]:
        """For each requirement, the cells that would meet it, by half."""
        me, caves = self.me, {at for at, terrain in self.terrains.items() if terrain == "cave"}
        if way == "extend" and self.changes.intact(Requirement, "connected"):  # P7
            near = {other for at in me.living for other in me.near[at] if other in me.near}
            yield {half: {at for at in near if self.halves.connects(half, at, me)} for half in names}
        if way == "open" and self.changes.intact(Requirement, "cave-with-token"):  # V1
            yield dict.fromkeys(names, caves & me.unclaimed.keys())
        if way == "restart" and self.changes.intact(Requirement, "cave"):  # A3
            yield dict.fromkeys(names, caves)
        for rule in self.changes.added(Requirement):
            if way in (rule.ways or [way]):
                yield {half: _spots(rule.cells(self.game), half) for half in names}


def _spots(cells: Cells | Mapping[str, Cells], half: str) -> set[Spot]:
    return {spot(cell) for cell in (cells if isinstance(cells, Cells) else cells.get(half, Cells()))}


def ways_of(me: Sheet) -> list[str]:
    """T2, V1: the ways to try, in order."""
    return ["extend"] if me.living else ["restart"] if me.dead else ["open", "restart"]


def hand_size(game: Game, changes: Changes) -> int:
    """For the seat whose turn it is, which must be the acting one."""
    return 4 if changes.intact(Setting, "hand_size") else game.hand_size


def pool_size(game: Game, changes: Changes) -> int:
    return 5 if changes.intact(Setting, "pool_size") else game.pool_size


def bonus_choices(scene: str, ledger: Ledger, changes: Changes, game: Game) -> set[tuple[Any, ...]]:
    """B1 to B8."""
    me, options = ledger.me, game.options
    others = [seat for seat in range(len(ledger.seats)) if seat != ledger.turn and seat not in ledger.left]
    holders: list[int | str] = ["pool", *others]
    match scene:
        case "feast":
            return set(Placer(ledger, changes, game).placements("extend"))
        case "hunt":
            steaks = me.counters.get("steak", 0) + 1
            return {(n,) for n in range(steaks + 1) if n == 0 or steaks >= options["cash_from"]}
        case "ritual":
            return {(token,) for token in (me.unclaimed.values() if me.unclaimed else me.used)}
        case "fire":
            bears = [(ledger.turn, at) for at, piece in me.pieces.items() if piece == "bear"]
            for seat in others:
                sheet = ledger.seats[seat]
                for at, terrain in sheet.terrains().items():
                    is_ground = terrain in ("plains", "forest") and sheet.is_free(at)
                    if is_ground and (not options["bear_must_touch"] or sheet.touched(at)):
                        bears.append((seat, at))
            return {(seat, Cell.at(*at)) for seat, at in bears}
        case "water":
            return {
                (a, at, b) for a in me.hand for at in holders for b in ledger.pile(at) if str(a) != str(b)
            }
        case "fight":
            everywhere = [tile for at in (*holders, ledger.turn) for tile in ledger.pile(at)]
            limit = next((kind.limit for kind in changes.added(MarkerKind) if kind.name == "plain"), 3)  # C4
            if sum(tile.marker == (ledger.turn, "plain") for tile in everywhere) >= limit:
                return set()
            targets = [ledger.turn, *others] if options["fight_targets"] == "any-hand" else holders
            return {(at, tile) for at in targets for tile in ledger.pile(at) if tile.marker is None}
    return {()}
