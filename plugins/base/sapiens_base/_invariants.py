"""What the test kit checks about the base game. The figures are written out again here on purpose."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from sapiens_rules import events
from sapiens_rules.plugin import Invariant, Tile, Transition

from ._things import PLAINS_OPEN


def picking_on_plains(move: Transition) -> Iterator[str]:
    opened = move.before.token_used and move.before.recall(PLAINS_OPEN)
    for event in move.events:
        if isinstance(event, events.Placed) and not opened:
            for half, cell in (event.tile.first, event.first), (event.tile.second, event.second):
                if half == "picking" and cell in move.before.players[event.seat].board.plains:
                    yield f"picking lies on the plains on {cell}, and no picking token came first"


def food_falls(move: Transition) -> Iterator[str]:
    for event in move.events:
        if isinstance(event, events.Gained) and event.food < 0 and event.cause != "B9":
            yield f"food fell with no fight marker: {event}"


def _owed(move: Transition) -> Iterator[tuple[str, int, int, int]]:
    """The clause, seat, food and shelter that each deed of the base game should bring."""
    for event in move.events:
        match event:
            case events.BonusUsed(seat, cause="B1"):
                yield "B1", seat, 1, 0
            case events.BonusUsed(seat, cause="B2"):
                yield "B2", seat, 0, 3
            case events.Counted(seat, "steak", amount, "B4") if amount < 0:
                yield "B4", seat, {1: 1, 2: 3, 3: 5, 4: 7}.get(-amount, 10), 0
            case events.PiecePut(seat, "bear", board, cell, "B6"):
                halves = [c for tile in move.before.players[board].tiles for _, c in tile.halves]
                yield (
                    "B6",
                    seat,
                    0,
                    sum(abs(c.column - cell.column) + abs(c.row - cell.row) == 1 for c in halves),
                )
            case events.Placed(seat, Tile(marker=(owner, "plain"))) if owner != seat:
                earned = sum(e.food for e in move.events if isinstance(e, events.Gained) and e.cause == "V2")
                lost = [
                    e for e in move.events if isinstance(e, events.Gained) and e.cause == "B9" and e.food < 0
                ]
                # Food stops at 0. Another plugin's reaction may have given the placer some to lose.
                yield "B9", seat, -1 if move.before.players[seat].food + earned or lost else 0, 0
                yield "B9", owner, 1, 0


def bonus_amounts(move: Transition) -> Iterator[str]:
    owed: Counter[tuple[str, int, str]] = Counter()
    paid: Counter[tuple[str, int, str]] = Counter()
    for clause, seat, food, shelter in _owed(move):
        owed.update({(clause, seat, "food"): food, (clause, seat, "shelter"): shelter})
    for event in move.events:
        if isinstance(event, events.Gained) and event.cause[0] == "B":
            paid.update({(event.cause, event.seat, "food"): event.food})
            paid.update({(event.cause, event.seat, "shelter"): event.shelter})
    for key in sorted({*owed, *paid}):
        if owed[key] != paid[key]:
            yield f"{key[0]} gave p{key[1]} {paid[key]} {key[2]}, and should give {owed[key]}"


def lower_total(move: Transition) -> Iterator[str]:
    lower = tuple(min(player.food, player.shelter) for player in move.after.players)
    if move.after.scores != lower:
        yield f"the scores are {move.after.scores}, and the lower totals are {lower}"


def shared_win(move: Transition) -> Iterator[str]:
    scores = move.after.scores
    best = tuple(seat for seat, score in enumerate(scores) if score == max(scores) and move.after.is_over)
    if move.after.winners != best:
        yield f"the winners are {move.after.winners}, and the scores {scores} make them {best}"


INVARIANTS = (
    Invariant("picking-off-plains", picking_on_plains, text="Picking lies on plains only by K4."),
    Invariant("food-falls-only-by-fights", food_falls, text="Food falls only by B9."),
    Invariant("bonus-amounts", bonus_amounts, text="Whatever cites B1 to B9 pays what that clause says."),
    Invariant("score-is-lower-total", lower_total, text="A score is the lower of food and shelter (E2)."),
    Invariant("top-scores-win", shared_win, text="The winners are the seats with the highest score (E2)."),
)
