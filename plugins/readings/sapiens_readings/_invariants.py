"""Each reading said again for the test kit, in coordinates and plain loops."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sapiens_rules import actions, events
from sapiens_rules.plugin import (
    Cell,
    Half,
    Invariant,
    Memory,
    Options,
    Placement,
    Player,
    Reaction,
    Requirement,
    Restriction,
    Reward,
    Transition,
    TurnStep,
    UsualAction,
    Veto,
    Way,
)


def _touching(player: Player, tiles: Iterable[Placement], cell: Cell, clashing: bool = False) -> list[str]:
    near = player.touching(cell, clashing=clashing)
    return [half for placed in tiles for half, at in placed.halves if at in near]


def _listed_halves(move: Transition) -> Iterator[tuple[actions.Place, str, Cell]]:
    for action in move.legal:
        if isinstance(action, actions.Place):
            yield action, action.tile.first, action.first
            yield action, action.tile.second, action.second


def _has_only_mountains(move: Transition) -> bool:
    return all(half.name == "mountain" for half in move.changes.added(Half))


def _gained(move: Transition, clause: str) -> tuple[int, int]:
    gains = [e for e in move.events if isinstance(e, events.Gained) and e.cause == clause]
    return sum(e.food for e in gains), sum(e.shelter for e in gains)


def a_bonus_for_each_edge(move: Transition) -> Iterator[str]:
    """A connected half earns its bonus once for each living half that it is connected to."""
    placed = [event for event in move.events if isinstance(event, events.Placed)]
    earned = [e for e in move.events if isinstance(e, events.BonusEarned) and e.cause in ("V4", "R1")]
    if len(placed) == 1 and earned and _has_only_mountains(move) and move.changes.intact(Reward, "bonuses"):
        me = move.before.players[placed[0].seat]
        halves = Placement(placed[0].tile, placed[0].first, placed[0].second).halves
        edges = [
            h
            for h, cell in halves
            for other in _touching(me, me.tiles, cell)
            if other == h and h in move.before.bonuses
        ]
        if sorted(event.scene for event in earned) != sorted(edges):
            yield f"it should earn the bonuses {sorted(edges)}: {placed[0]}"


def picking_needs_its_token(move: Transition) -> Iterator[str]:
    """No listed placement puts picking on a cave that lacks the picking token."""
    me = move.before.me
    for action, half, cell in _listed_halves(move):
        if half == "picking" and me.board[cell].terrain == "cave" and me.unclaimed.get(cell) != "picking":
            yield f'"{action}" puts picking on a cave without its token'


def restarts_match(move: Transition) -> Iterator[str]:
    """No listed restart puts a half on a token that it does not match."""
    me = move.before.me
    for action, half, cell in () if me.tiles or not _has_only_mountains(move) else _listed_halves(move):
        if me.unclaimed.get(cell, half) != half and move.changes.intact(Restriction, "tokens-match"):
            yield f'"{action}" covers a token that it does not match'


def tokens_rescue(move: Transition) -> Iterator[str]:
    """A player with living tiles and no placement may abandon or use a token, and never passes."""
    game, changes = move.before, move.changes
    if game.phase == "place" and all(changes.intact(kind) for kind in (UsualAction, TurnStep, Veto)):
        is_too_early = game.round == 1 and not game.options["first_round_tokens"]
        tokens = [] if game.token_used or is_too_early or not game.me.tiles else game.me.held
        can_place = any(isinstance(action, actions.Place) for action in move.legal)
        allowed = [
            *([] if can_place else ["abandon" if game.me.tiles else "pass"]),
            *(f"token {t}" for t in tokens),
        ]
        listed = [str(a) for a in move.legal if not isinstance(a, actions.Place | actions.PluginAction)]
        if listed != allowed:
            yield f"besides placing, the rules allow {allowed}, and the list has {listed}"


def the_picking_token_feeds(move: Transition) -> Iterator[str]:
    """The picking token gives 1 food when it is used before placing."""
    used = sum(isinstance(e, events.TokenUsed) and e.scene == "picking" for e in move.events)
    owed = 0 if move.before.has_placed else used
    if move.action == actions.UseToken("picking") and _gained(move, "R5") != (owed, 0):
        yield f"the picking token should give {owed} food by R5"


def no_token_in_round_1(move: Transition) -> Iterator[str]:
    """No token is offered in round 1."""
    if move.before.round == 1 and any(isinstance(action, actions.UseToken) for action in move.legal):
        yield "a token is listed in round 1"


def bears_count_the_abandoned(move: Transition) -> Iterator[str]:
    """A new bear earns shelter for each living or abandoned half that it touches."""
    bears = [
        e for e in move.events if isinstance(e, events.PiecePut) and e.piece == "bear" and e.board != e.seat
    ]
    boards = [(move.before.players[bear.board], bear.cell) for bear in bears]
    owed = sum(len(_touching(player, player.abandoned, cell)) for player, cell in boards)
    if _gained(move, "R7") != (0, owed) and not any(isinstance(e, events.Abandoned) for e in move.events):
        yield f"the abandoned halves that new bears touch should give {owed} shelter"


def mountains_lie_anywhere(move: Transition) -> Iterator[str]:
    """Where a tile fits with its mountain on the rim, it also fits with it on free plains or forest."""
    me, changes = move.before.me, move.changes
    if all(changes.intact(kind) for kind in (Restriction, Requirement, Veto, Way)) and _has_only_mountains(
        move
    ):
        taken = [cell for placed in (*me.tiles, *me.abandoned) for _, cell in placed.halves]
        for action, half, _ in _listed_halves(move):
            for cell in action.first.around() if half == "mountain" else ():
                is_lowland = cell in me.board.cells and me.board[cell].terrain in ("plains", "forest")
                is_clear = not _touching(me, me.abandoned, cell, clashing=True)
                is_free = cell not in taken and cell not in me.pieces and is_clear
                if (
                    is_lowland
                    and is_free
                    and actions.Place(action.tile, action.first, cell) not in move.legal
                ):
                    yield f'"{action}" is listed, but not the same with its mountain half on {cell}'


def invariants(options: Options, drops: Memory[int]) -> Iterator[Invariant]:
    def drops_are_not_refilled(move: Transition) -> Iterator[str]:
        """Each drop makes the turn's refill stop one tile sooner."""
        game, after = move.before, move.after
        if not all(move.changes.intact(kind) for kind in (UsualAction, TurnStep, Veto)):
            return
        count = game.recall(drops) + sum(
            isinstance(e, events.TileMoved) and e.cause == "M3" for e in move.events
        )
        if (
            any(isinstance(event, events.TurnEnded) for event in move.events)
            or after.questions
            or after.waiting
            or after.turn not in after.active
            or after.is_over
        ):
            return
        if after.recall(drops) != count and move.changes.intact(Reaction, "count-drops"):
            yield f"there have been {count} drops, and {after.recall(drops)} are counted"
        is_short = len(after.me.hand) < after.hand_size - count and bool(after.pool)
        if game.step == "refill" and is_short != (after.step == "refill"):
            yield f"after {count} drops, the refill {'stops too soon' if is_short else 'goes on too long'}"

    checks = {
        "R1": (options["bonus_per"] == "edge", a_bonus_for_each_edge),
        "R2": (options["picking_on_caves"] == "token", picking_needs_its_token),
        "R3": (options["restart_matches"], restarts_match),
        "R4": (options["token_rescues"], tokens_rescue),
        "R5": (options["picking_token_food"], the_picking_token_feeds),
        "R6": (not options["first_round_tokens"], no_token_in_round_1),
        "R7": (options["bear_counts_abandoned"], bears_count_the_abandoned),
        "R8": (options["mountain_anywhere"], mountains_lie_anywhere),
        "R9": (not options["mountain_drop_refilled"], drops_are_not_refilled),
    }
    for clause, (is_on, check) in checks.items():
        if is_on:
            yield Invariant(check.__name__.replace("_", "-"), check, (clause,), text=check.__doc__ or "")
