"""A turn has its steps, the seats have their turns, and the game ends when it should."""

from __future__ import annotations

from collections.abc import Iterator

from sapiens_rules import actions, events
from sapiens_rules.plugin import (
    Ending,
    ExtraAction,
    Invariant,
    Phase,
    Score,
    Setting,
    TieBreak,
    Transition,
    TurnOrder,
    TurnStep,
    UsualAction,
    Veto,
    Winners,
)

from .allowed import hand_size, pool_size
from .ledger import Ledger, walk
from .left import ends_by_leaving, stayers

_STEPS = ["start", "place", "token", "refill", "discard", "end", "deal", "next"]


def _ledger_at(move: Transition, *kinds: type[events.Event]) -> tuple[events.Event | None, Ledger] | None:
    """The first event of some kinds, or None for the move's end, with the ledger just before it."""
    return next(((e, ledger) for e, ledger in walk(move) if e is None or isinstance(e, kinds)), None)


def _goes_on_from(move: Transition) -> str:
    """K5: only the turn's own placement, or a pass, ends the step of placing."""
    game = move.before
    if game.step not in _STEPS:
        return game.step
    ends = isinstance(move.action, actions.Place | actions.Pass | actions.Discard | actions.Skip)
    return _STEPS[_STEPS.index(game.step) + (ends and not game.waiting and not game.questions)]


def _must_decide(step: str, move: Transition, ledger: Ledger) -> bool | None:
    """Whether a step has something to decide, or None if that is for a house rule to say."""
    game, changes, me = move.before, move.changes, ledger.me
    verb, kind = {"token": ("token", actions.UseToken), "refill": ("take", actions.Take)}.get(
        step, ("discard", actions.Discard)
    )
    if ledger.turn in ledger.left:  # L2
        return False
    if step == "place":
        return True
    if not changes.intact(UsualAction, verb) or any(veto.on is kind for veto in changes.added(Veto)):
        return None
    if step == "token":
        if me.held and not ledger.token_used and not ledger.passed:
            return True
        return None if any(Phase.TOKEN in extra.phases for extra in changes.added(ExtraAction)) else False
    if step == "refill":
        if game.seat != game.turn and not changes.intact(Setting, "hand_size"):
            return None
        return bool(
            ledger.pool and len(me.hand) < hand_size(game, changes) and (me.living or not ledger.passed)
        )
    counts = (2,) if game.options["pool_discard"] == "two-players" else (len(game.players),)
    usual = len(game.players) in (counts if changes.intact(Setting, "discard_with") else game.discard_with)
    return bool(ledger.pool and (usual or ledger.passed))


def steps_in_order(move: Transition) -> Iterator[str]:
    if ends_by_leaving(move):
        return
    if not move.changes.intact(TurnStep) or not (found := _ledger_at(move, events.TurnEnded)):
        return
    (ended, ledger), after = found, move.after
    start = _goes_on_from(move)
    if start not in _STEPS[1:6]:
        return
    if not ended and (after.waiting or after.questions):
        if (after.step, after.has_placed) != (start, start != "place"):
            yield f"the turn should go on from its step {start}, and is at {after.step}"
        return
    for step in _STEPS[_STEPS.index(start) : 5]:
        must, stops = _must_decide(step, move, ledger), not ended and after.step == step
        if must not in (None, stops):
            yield f"the step {step} " + (
                "has something to decide, and was skipped" if must else "should be skipped"
            )
        if stops:
            return
    if not ended:
        yield f"the turn should have ended, and is at its step {after.step}"
    elif not (after.waiting or after.questions or after.is_over or after.step == "place"):
        yield f"the next turn should start by placing, and is at its step {after.step}"


def pool_is_dealt(move: Transition) -> Iterator[str]:
    if not move.changes.intact(TurnStep) or move.changes.cite("T1"):
        return
    dealt = [e for e in move.events if isinstance(e, events.TileMoved) and e.cause == "T1"]
    later = events.TurnStarted | events.RoundEnded | events.GameEnding
    goes_on = move.after.step == "next" or any(isinstance(e, later) for e in move.events)
    if not goes_on or move.before.step not in _STEPS[:-1]:
        if dealt:
            yield f"the pool is dealt in the middle of a turn: {dealt[0]}"
        return
    for event, ledger in walk(move):
        if event is None or event in dealt or isinstance(event, later):
            due = ledger.stack[: max(0, pool_size(move.before, move.changes) - len(ledger.pool))]
            got = [e.tile for e in dealt if (e.source, e.target) == ("stack", "pool")]
            reordered = any(isinstance(e, events.TileMoved) and e.target == "stack" for e in move.events)
            if len(got) != len(due) or (got != due and not reordered):
                yield f"the pool should be dealt {[*map(str, due)]}, and is dealt {[*map(str, got)]}"
            return


def _order_is_plain(move: Transition) -> bool:
    changed = any(
        isinstance(event, events.Changed) and event.what in ("order", "skips", "turn")
        for event in move.events
    )
    return not changed and not move.before.skips


def equal_turns(move: Transition) -> Iterator[str]:
    before, after = move.before, move.after
    if not _order_is_plain(move) or not move.changes.intact(TurnStep, "start") or ends_by_leaving(move):
        return
    turn, upcoming, number = before.turn, [s for s in before.upcoming if s in stayers(after)], before.round
    is_open = before.step not in ("game:started", "round:ended", "round:missed")  # a round is under way
    if before.step == "round:started" and not move.changes.intact(TurnOrder):
        return
    for event in move.events:
        if isinstance(event, events.RoundEnded):
            if upcoming or not is_open or (event.seat, event.round) != (turn, number):
                yield f"the seats {upcoming} are still to play in round {number}, but: {event}"
            is_open = False
        elif isinstance(event, events.RoundStarted):
            number += before.step != "game:started"
            if is_open or event.round != number:
                yield f"round {number} should start once the one before has ended, but: {event}"
            if not move.changes.intact(TurnOrder):
                return
            upcoming, is_open = upcoming or stayers(after), True
        elif isinstance(event, events.TurnStarted):
            if not (upcoming and is_open):
                yield f"no round is under way, but: {event}"
                return
            turn = upcoming.pop(0)
    if after.step == "start":  # a step of another plugin's comes first, and the turn is not yet announced
        return
    expected = turn, [] if after.is_over else upcoming, number
    if after.is_over and upcoming and is_open:
        yield f"the last turn is that of p{after.turn}"
    elif move.changes.intact(TurnStep) and (after.turn, list(after.upcoming), after.round) != expected:
        yield f"the next turn is that of p{after.turn} in round {after.round}, not p{turn} in round {number}"


def game_ends_when_due(move: Transition) -> Iterator[str]:
    before, after = move.before, move.after
    endings = [event for event in move.events if isinstance(event, events.GameEnding)]
    is_last = bool(endings) or before.step == "score" or ends_by_leaving(move)
    if after.is_over != is_last and not (after.waiting or after.questions):
        yield (
            "the game is over, with no last turn" if after.is_over else "the game goes on after its last turn"
        )
    told = [(e.scores, e.winners) for e in move.events if isinstance(e, events.GameEnded)]
    if told != [(after.scores, after.winners)] * after.is_over:
        yield f"the events give the result as {told}"
    if not (
        _order_is_plain(move)
        and move.changes.intact(Ending, "out-of-tiles")
        and move.changes.intact(TurnStep)
    ):
        return
    event, ledger = _ledger_at(move, events.TurnStarted, events.RoundStarted, events.GameEnding) or (
        None,
        None,
    )
    if event and ledger and before.step in (*_STEPS, "round:ended"):
        is_due = (
            (not {*before.upcoming} & {*stayers(after)} or before.step == "round:ended")
            and not ledger.pool
            and not ledger.stack
        )
        if is_due and not endings:
            yield "a round ends with the pool and the stack empty, and the game goes on"
        if endings and not is_due and event.cause == "E1" and not move.changes.cite("E1"):
            tiles = len(ledger.pool + ledger.stack)
            yield f"the game ends with {tiles} tiles and {len(before.upcoming)} turns left"


def _scores(move: Transition) -> tuple[int, ...]:
    """E2, with the parts that other plugins add. One that has changed E2's own part must say so."""
    game, added = move.after, list(move.changes.added(Score))
    if not move.changes.intact(Score, "lower-total"):
        added = [part for part in added if part.name != "lower-total"]
    lower = [p.food if p.food < p.shelter else p.shelter for p in game.players]
    return tuple(total + sum(part.value(game, seat) for part in added) for seat, total in enumerate(lower))


def lower_total(move: Transition) -> Iterator[str]:
    if move.after.scores != (expected := _scores(move)):
        yield f"the scores are {move.after.scores}, and the lower totals make them {expected}"


def shared_win(move: Transition) -> Iterator[str]:
    game = move.after
    best = stayers(game) if game.is_over else []
    if ends_by_leaving(move) and move.changes.intact(Setting, "plays_on"):
        if game.winners != tuple(best if len(game.teams) > 1 else ()):
            yield f"only the seats {best} are left, and the winners are {game.winners}"
        return
    for rule in (None, *move.changes.added(TieBreak)):
        values = {seat: rule.value(game, seat) if rule else game.scores[seat] for seat in best}
        best = [seat for seat in best if values[seat] == max(values.values())]
    if game.winners != tuple(best) and move.changes.intact(Winners):
        yield f"the winners are {game.winners}, and the scores {game.scores} make them {tuple(best)}"


INVARIANTS = (
    Invariant(
        "steps-in-order",
        steps_in_order,
        ("T1", "T3", "T4", "T5", "T6", "K1", "K5", "L2", "L5"),
        text="A turn stops at each step that has something to decide: the token, the refill and the discard.",
    ),
    Invariant(
        "pool-is-dealt", pool_is_dealt, ("T1",), text="After a turn, the top of the stack fills the pool."
    ),
    Invariant(
        "equal-turns",
        equal_turns,
        ("S5",),
        text="Turns go up the seats, each round is announced, and the last seat has the last turn.",
    ),
    Invariant("game-ends-when-due", game_ends_when_due, ("E1",), text="The game ends exactly when E1 says."),
    Invariant(
        "score-is-lower-total",
        lower_total,
        ("E2",),
        text="A score is the lower of food and shelter, and any added parts.",
    ),
    Invariant(
        "top-scores-win", shared_win, ("E2", "L1"), text="The highest scores win, after any added tie-breaks."
    ),
)
