"""A tile that is placed lies where it may, and earns all that it should."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from sapiens_rules import events
from sapiens_rules.plugin import (
    Bonus,
    Earning,
    Invariant,
    Placement,
    Requirement,
    Restriction,
    Reward,
    Transition,
    Way,
)

from .._things import PLAINS_OPEN
from .allowed import Halves
from .ledger import Sheet, Spot, spot, walk
from .listed import SCENES

_OWN_TURN = ("T2", "V1", "A3")


def _placed(move: Transition) -> Iterator[tuple[events.Placed, list[tuple[str, Spot]], Sheet]]:
    """Each placement with its halves, and its seat as it was just before."""
    if any(isinstance(event, events.Placed) for event in move.events):
        for event, ledger in walk(move):
            if isinstance(event, events.Placed):
                halves = Placement(event.tile, event.first, event.second).halves
                yield event, [(half, spot(cell)) for half, cell in halves], ledger.seats[event.seat]


def _only_placed(move: Transition) -> Iterator[tuple[events.Placed, list[tuple[str, Spot]], Sheet]]:
    """The same, if a move has just one, since events do not say which placement they come of."""
    if sum(isinstance(event, events.Placed) for event in move.events) == 1 and move.changes.intact(Way):
        yield from _placed(move)


def picking_on_plains(move: Transition) -> Iterator[str]:
    opened = move.before.recall(PLAINS_OPEN)
    for event in move.events:
        opened = opened or (isinstance(event, events.Kept) and event.cause == "K4")
        if isinstance(event, events.Placed) and not opened:
            for half, cell in (event.tile.first, event.first), (event.tile.second, event.second):
                if half == "picking" and cell in move.before.players[event.seat].board.plains:
                    yield f"picking lies on the plains on {cell}, and no picking token came first"


def touching_halves_match(move: Transition) -> Iterator[str]:
    for event, halves, me in _placed(move):
        kinds = Halves(move.changes)
        connected = [at for half, at in halves if kinds.connects(half, at, me)]
        for half, at in halves:
            if kinds.clashes(half, at, me) and move.changes.intact(Restriction, "halves-match"):
                yield f"{half} touches {' and '.join(sorted(me.touched(at, clashing=True)))}: {event}"
        if connected != [spot(cell) for cell in event.connected]:
            yield f"{len(connected)} halves are connected, and the event has {len(event.connected)}: {event}"
        if (
            me.living
            and not connected
            and (event.cause in ("T2", "B3") or all(me.rows[y][x].terrain != "cave" for _, (x, y) in halves))
            and move.changes.intact(Requirement, "connected")
            and move.changes.intact(Way)
        ):
            yield f"no half is connected: {event}"


def clear_of_the_abandoned(move: Transition) -> Iterator[str]:
    for event, halves, me in _placed(move):
        if any(me.is_by_the_dead(at) for _, at in halves) and move.changes.intact(
            Restriction, "clear-of-abandoned"
        ):
            yield f"a new tile touches an abandoned one: {event}"


def _is_restart(move: Transition, event: events.Placed) -> bool:
    """An effect may place by any way. Unless the cave has paid as V3 says, that way must be a restart."""
    if event.cause in (*_OWN_TURN, "B3") and not move.changes.cite(event.cause):
        return event.cause == "A3"
    return all(other.cause != "V3" for other in move.events)


def _is_left_to_an_earning(move: Transition, points: str, paid: int) -> bool:
    """Whether an `Earning` may have changed these points, which then cite that and not their own clause."""
    earnings = [rule for rule in move.changes.added(Earning) if rule.points == points]
    return any(not paid or (rule.clause and not rule.text) for rule in earnings)


def placement_earnings(move: Transition) -> Iterator[str]:
    for event, halves, me in _only_placed(move):
        kinds = Halves(move.changes)
        food = sum(me.rows[y][x].food for half, (x, y) in halves if kinds.connects(half, (x, y), me))
        shelter = 0
        for half, (x, y) in halves:
            square, way = me.rows[y][x], kinds[half].at_cave
            if square.terrain == "cave" and way != "nothing":
                wins = (x, y) in me.unclaimed and way == "claim" and not _is_restart(move, event)
                shelter += square.upper if wins else square.lower
        causes = {"V3", "A3", *(move.before.halves[half].cave_clause for half, _ in halves)}
        gains = [e for e in move.events if isinstance(e, events.Gained)]
        fed, sheltered = (
            sum(e.food for e in gains if e.cause == "V2"),
            sum(e.shelter for e in gains if e.cause in causes),
        )
        foods = [food] if event.cause in _OWN_TURN else [0] if event.cause == "B3" else [0, food]
        is_fed = fed in foods or _is_left_to_an_earning(move, "food", fed)
        is_sheltered = sheltered == shelter or _is_left_to_an_earning(move, "shelter", sheltered)
        if (not is_fed and move.changes.intact(Reward, "food")) or (
            not is_sheltered and move.changes.intact(Reward, "cave", "restart-cave")
        ):
            yield f"it earned food and shelter {fed, sheltered}, and the board shows {food, shelter}: {event}"
        yield from (
            f"another seat is paid: {e}" for e in gains if e.cause in ("V2", "V3") and e.seat != event.seat
        )


def caves_give_tokens(move: Transition) -> Iterator[str]:
    for event, halves, me in _only_placed(move):
        if move.changes.intact(Reward, "cave", "restart-cave") and not move.changes.cite("V3", "A3"):
            kinds, causes = Halves(move.changes), {"V3", "A3"}
            owed = []
            for half, (x, y) in halves:
                if (x, y) in me.unclaimed and me.rows[y][x].terrain == "cave":
                    wins = kinds[half].at_cave == "claim" and not _is_restart(move, event)
                    owed.append(
                        (events.TokenWon if wins else events.TokenLost, event.seat, me.unclaimed[x, y])
                    )
                    causes.add(move.before.halves[half].cave_clause)
            tokens = [e for e in move.events if isinstance(e, events.TokenWon | events.TokenLost)]
            told = [(type(e), e.seat, e.scene) for e in tokens if e.cause in causes]
            yield from (
                f"the {s} token should be {'won' if k is events.TokenWon else 'lost'}: {event}"
                for k, seat, s in owed
                if (k, seat, s) not in told
            )
            if not owed and told:
                yield f"the {told[0][2]} token is won or lost, though no cave with it is covered: {event}"


def bonuses_earned(move: Transition) -> Iterator[str]:
    changes = move.changes
    told = Counter(e.scene for e in move.events if isinstance(e, events.BonusEarned) and e.cause == "V4")
    if told and not any(isinstance(e, events.Placed) for e in move.events) and not changes.cite("V4"):
        yield f"bonuses are earned with no placement: {sorted(told)}"
    for event, halves, me in _only_placed(move):
        if not changes.intact(Reward, "bonuses") or changes.cite("V4"):
            return
        kinds = Halves(changes)
        own = [half for half, at in halves if kinds.connects(half, at, me) and not kinds[half].bonuses]
        owed = Counter(
            h for h in own if h in move.before.bonuses or (h in SCENES and changes.intact(Bonus, h))
        )
        if event.cause == "B3" and changes.intact(Bonus, "feast"):
            choices = [owed if move.before.options["feast_bonuses"] else Counter()]
        else:
            choices = [owed] if event.cause in _OWN_TURN else [owed, Counter()]
        if told not in choices:
            due, got = sorted(choices[0].elements()), sorted(told.elements())
            yield f"it should earn the bonuses {due}, and earns {got}: {event}"


def earnings_in_order(move: Transition) -> Iterator[str]:
    order = {"V2": 0, "V3": 1, "B9": 2, "V4": 3}
    if next(_only_placed(move), None) and move.changes.intact(Reward) and not move.changes.cite(*order):
        ranks = [order[event.cause] for event in move.events if event.cause in order]
        if ranks != sorted(ranks):
            yield "the food, the cave, the marker and the bonuses do not come in that order"


INVARIANTS = (
    Invariant(
        "picking-off-plains", picking_on_plains, ("P3", "K4"), text="Picking lies on plains only by K4."
    ),
    Invariant(
        "touching-halves-match",
        touching_halves_match,
        ("P6", "P7"),
        text="A new half matches the living halves that it touches, and its tile is connected.",
    ),
    Invariant(
        "clear-of-the-abandoned",
        clear_of_the_abandoned,
        ("P4",),
        text="Nothing placed touches an abandoned tile.",
    ),
    Invariant(
        "placement-earnings",
        placement_earnings,
        ("V2", "V3", "A3"),
        text="A placement earns the food and the shelter that the board shows.",
    ),
    Invariant(
        "caves-give-tokens",
        caves_give_tokens,
        ("V3", "A3"),
        text="A covered token is won, or in a restart lost.",
    ),
    Invariant(
        "bonuses-earned", bonuses_earned, ("V4", "B3"), text="Each connected half earns its bonus, once."
    ),
    Invariant(
        "earnings-in-order",
        earnings_in_order,
        ("V5",),
        text="Food, cave, marker and bonuses come in that order.",
    ),
)
