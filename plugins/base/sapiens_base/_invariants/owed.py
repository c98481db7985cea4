"""Each action, bonus and token does what its clause says, and the game is what its events make it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sapiens_rules import actions, events
from sapiens_rules.plugin import Bonus, Invariant, Tile, Token, Transition, TurnStep, UsualAction

from .ledger import Ledger, Sheet, spot, walk
from .listed import SCENES

_BONUS_CLAUSES = {scene: f"B{number}" for number, scene in enumerate(SCENES, 1)}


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
                yield "B6", seat, 0, len(Sheet(move.before.players[board], move.changes).touched(spot(cell)))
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


def _deeds(move: Transition) -> Iterator[events.Event]:
    """The events that an action itself owes."""
    game, changes = move.before, move.changes
    seat, verb = game.turn, str(move.action).split()[0]
    if not changes.intact(UsualAction, verb):
        return
    match move.action:
        case actions.Abandon():
            yield events.Abandoned(seat, "A2")
        case actions.Pass():
            yield events.Passed(seat, "T5")
        case actions.Take(tile):
            yield events.Taken(seat, tile, "T3")
        case actions.Discard(tile):
            yield events.Discarded(seat, tile, "T4")
        case actions.UseToken(scene):
            yield events.TokenUsed(seat, scene, "K1")
            yield from _token_deeds(move, scene) if changes.intact(Token, scene) else ()
        case actions.UseBonus(scene, choice) if scene in SCENES and changes.intact(Bonus, scene):
            yield events.BonusUsed(seat, scene, _BONUS_CLAUSES[scene])
            yield from _bonus_deeds(seat, scene, choice)


def _token_deeds(move: Transition, scene: str) -> Iterator[events.Event]:
    seat = move.before.turn
    if scene == "hunt":
        yield events.Counted(seat, "steak", 1, "K3")
    elif scene == "picking" and move.before.step == "place":
        yield events.Kept(seat, "plains-open", True, "K4")
    elif scene not in SCENES or not move.changes.intact(Bonus, scene) or not move.changes.intact(TurnStep):
        return
    elif scene in ("picking", "camp"):
        yield events.BonusUsed(seat, scene, _BONUS_CLAUSES[scene])
    else:
        yield events.BonusEarned(seat, scene, "K2")


def _bonus_deeds(seat: int, scene: str, choice: tuple[Any, ...]) -> Iterator[events.Event]:
    match scene, choice:
        case "hunt", (cashed,):
            yield events.Counted(seat, "steak", 1, "B4")
            yield from [events.Counted(seat, "steak", -cashed, "B4")] * (cashed > 0)
        case "ritual", (token,):
            yield events.TokenWon(seat, token, "B5")
        case "fire", (board, cell):
            yield (events.PieceRemoved if board == seat else events.PiecePut)(seat, "bear", board, cell, "B6")
        case "water", (give, holder, get):
            yield events.TileMoved(seat, give, seat, holder, "B7")
            yield events.TileMoved(seat, get, holder, seat, "B7")
        case "fight", (holder, tile):
            yield events.Marked(seat, Tile.parse(f"{tile}!p{seat}"), holder, "B8")


def actions_are_done(move: Transition) -> Iterator[str]:
    owed = list(_deeds(move))
    # A reaction may have spent the steaks that were to be cashed.
    spent = any(isinstance(e, events.Counted) and e.amount < 0 and e.cause != "B4" for e in move.events)
    for event in owed:
        if event not in move.events and not (spent and isinstance(event, events.Counted)):
            yield f'"{move.action}" owes an event that does not come: {event}'
    clauses = {event.cause for event in owed}
    if not move.changes.cite(*clauses) and all("." not in event.cause for event in move.events):
        told = [
            e for e in move.events if e.cause in clauses and not isinstance(e, events.Gained | events.Placed)
        ]
        yield from (f'"{move.action}" does more than it should: {e}' for e in (Counter(told) - Counter(owed)))
    placed = [(e.seat, e.tile, e.first, e.second) for e in move.events if isinstance(e, events.Placed)]
    match move.action:
        case actions.Place(tile, first, second) | actions.UseBonus("feast", (tile, first, second)):
            is_usual = isinstance(move.action, actions.Place) or move.changes.intact(Bonus, "feast")
            if is_usual and (move.before.turn, tile, first, second) not in placed:
                yield f'"{move.action}" does not place that tile there'


def events_tell_all(move: Transition) -> Iterator[str]:
    *_, (last, told) = [(move.events[0] if move.events else None, None), *walk(move)]
    if last is not None or told is None:
        return
    truth = Ledger(move.after, move.changes)
    for ledger in told, truth:
        for pile in ledger.pool, ledger.stack, *(sheet.hand for sheet in ledger.seats):
            pile.sort(key=str)
    names = ["pool", "stack", "out", "waiting"]
    names += ["turn", "token_used", "passed", "plains_open"] * move.changes.intact(TurnStep)
    for name in names:
        if getattr(told, name) != getattr(truth, name):
            yield f"the game's {name} is {getattr(truth, name)}, and the events make it {getattr(told, name)}"
    for seat, (expected, found) in enumerate(zip(told.seats, truth.seats, strict=True)):
        for name, value in vars(found).items():
            if value != getattr(expected, name):
                yield f"p{seat}'s {name} is {value}, and the events make it {getattr(expected, name)}"


def shelter_falls(move: Transition) -> Iterator[str]:
    for seat, (before, after) in enumerate(zip(move.before.players, move.after.players, strict=True)):
        if after.shelter < before.shelter:
            losses = [
                str(e)
                for e in move.events
                if isinstance(e, events.Gained) and e.seat == seat and e.shelter < 0
            ]
            yield f"p{seat}'s shelter fell from {before.shelter} to {after.shelter}: {'; '.join(losses)}"


INVARIANTS = (
    Invariant("shelter-never-falls", shelter_falls, text="No seat's shelter goes down."),
    Invariant("food-falls-only-by-fights", food_falls, ("B9",), text="Food falls only by B9."),
    Invariant(
        "bonus-amounts",
        bonus_amounts,
        ("B1", "B2", "B4", "B6", "B9"),
        text="Whatever cites B1 to B9 pays what that clause says.",
    ),
    Invariant(
        "actions-are-done",
        actions_are_done,
        ("T3", "T4", "T5", "A2", "K2", "K3", "K4", "B3", "B4", "B5", "B6", "B7", "B8"),
        text="An action, a token and a bonus do all that their clauses say, and no more.",
    ),
    Invariant(
        "events-tell-all",
        events_tell_all,
        ("A2", "B7", "B9"),
        text="The next state is what the events make it.",
    ),
)
