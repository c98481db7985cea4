"""Every action that the rules allow is listed, and no other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sapiens_rules import actions, events
from sapiens_rules.actions import Action
from sapiens_rules.plugin import (
    Bonus,
    ExtraAction,
    Invariant,
    Phase,
    Requirement,
    Restriction,
    Transition,
    TurnStep,
    UsualAction,
    Veto,
    Way,
)

from .allowed import Placer, bonus_choices, hand_size, ways_of
from .ledger import Ledger, walk

SCENES = ("picking", "camp", "feast", "hunt", "ritual", "fire", "water", "fight")
_KINDS: dict[str, type[Action]] = {
    "abandon": actions.Abandon,
    "pass": actions.Pass,
    "token": actions.UseToken,
    "take": actions.Take,
    "discard": actions.Discard,
}


def _unvetoed(move: Transition, allowed: Iterable[Action]) -> set[Action]:
    vetoes = move.changes.added(Veto)
    return {a for a in allowed if not any(type(a) is v.on and v.why_not(move.before, a) for v in vetoes)}


def _compared(allowed: set[Action], listed: Iterable[Action]) -> Iterator[str]:
    listed = set(listed)
    for action in sorted(allowed - listed, key=str):
        yield f'the rules allow "{action}", but it is not listed'
    for action in sorted(listed - allowed, key=str):
        yield f'"{action}" is listed, but the rules do not allow it'


def _is_at(move: Transition, *steps: str) -> bool:
    game = move.before
    return (
        game.step in steps
        and not (game.waiting or game.questions)
        and move.changes.intact(TurnStep, game.step)
    )


def placements_listed(move: Transition) -> Iterator[str]:
    if _is_at(move, "place") and move.changes.intact(Way) and move.changes.intact(UsualAction, "place"):
        placer = Placer(Ledger(move.before, move.changes), move.changes, move.before)
        allowed: set[Action] = set()
        for way in ways_of(placer.me):
            if allowed := _unvetoed(move, (actions.Place(*placed) for placed in placer.placements(way))):
                break
        yield from _compared(allowed, (action for action in move.legal if isinstance(action, actions.Place)))
        cause = {"extend": "T2", "open": "V1", "restart": "A3"}[way]
        if isinstance(move.action, actions.Place) and move.events and move.events[0].cause != cause:
            yield f"the placement comes under {cause}, and cites {move.events[0].cause}"


def actions_listed(move: Transition) -> Iterator[str]:
    game = move.before
    if not _is_at(move, "place", "token", "refill", "discard"):
        return
    me, allowed = game.players[game.turn], list[Action]()
    tokens = [] if game.token_used else [actions.UseToken(scene) for scene in me.held]
    match game.step:
        case "place" if any(isinstance(action, actions.Place) for action in move.legal):
            allowed += tokens if me.tiles else []
        case "place":
            allowed.append(actions.Abandon() if me.tiles and not game.token_used else actions.Pass())
        case "token":
            allowed += tokens
        case "refill" if len(me.hand) < hand_size(game, move.changes):
            allowed += map(actions.Take, game.pool)
        case "discard":
            allowed += map(actions.Discard, game.pool)
    kinds = [kind for verb, kind in _KINDS.items() if move.changes.intact(UsualAction, verb)]
    if not move.changes.intact(UsualAction, "abandon") and actions.Pass in kinds:
        kinds.remove(actions.Pass)  # a player who is left with no action passes
    yield from _compared(
        _unvetoed(move, (a for a in allowed if type(a) in kinds)), (a for a in move.legal if type(a) in kinds)
    )
    only_extras = all(isinstance(action, actions.PluginAction | actions.Skip) for action in move.legal)
    if move.changes.intact(UsualAction, "skip"):
        may_skip: set[Action] = {actions.Skip()} if game.step == "token" or only_extras else set()
        yield from _compared(may_skip, (action for action in move.legal if action == actions.Skip()))
    if move.legal == (actions.Skip(),):
        yield "the game waits at a step that has nothing to decide"


def bonus_choices_listed(move: Transition) -> Iterator[str]:
    game, changes = move.before, move.changes
    listed = [action for action in move.legal if isinstance(action, actions.UseBonus)]
    if game.questions or not game.waiting:
        yield from _compared(set(), listed)
        return
    if not changes.intact(UsualAction, "bonus", "skip"):
        return
    ledger = Ledger(game, changes)
    for scene in SCENES:
        if changes.intact(Bonus, scene) and (scene != "feast" or changes.intact(Way, "extend")):
            choices = bonus_choices(scene, ledger, changes, game) if scene in game.waiting else set()
            allowed = _unvetoed(move, (actions.UseBonus(scene, choice) for choice in choices))
            yield from _compared(allowed, (action for action in listed if action.scene == scene))
    others = [a for a in move.legal if not isinstance(a, actions.UseBonus | actions.PluginAction)]
    yield from _compared({actions.Skip()}, others)
    if not listed:
        yield "bonuses wait, though none has a legal choice"


def extras_listed(move: Transition) -> Iterator[str]:
    game = move.before
    for extra in move.changes.added(ExtraAction) if move.changes.intact(TurnStep) else ():
        listed = [a for a in move.legal if isinstance(a, actions.PluginAction) and a.name == extra.name]
        if (
            game.phase is Phase.DECISION
            or game.phase not in extra.phases
            or (extra.when and not extra.when(game))
        ):
            yield from _compared(set(), listed)
        elif extra.choices is None:
            yield from _compared(_unvetoed(move, [actions.PluginAction(extra.name)]), listed)


def bonuses_lapse(move: Transition) -> Iterator[str]:
    lapsed = [event for event in move.events if isinstance(event, events.BonusLapsed) and event.cause == "B0"]
    game, changes = move.before, move.changes
    skipped = move.action == actions.Skip() and not game.questions and changes.intact(UsualAction, "skip")
    declined = sorted(event.scene for event in lapsed if event.declined)
    if declined != (sorted(game.waiting) if skipped else []):
        yield f"the bonuses {list(game.waiting)} waited, and the events decline {declined}"
    if (
        not lapsed
        or not (changes.intact(UsualAction, "bonus") and changes.intact(Veto))
        or changes.cite("B0")
    ):
        return
    placing_is_intact = all(changes.intact(kind) for kind in (Way, Restriction, Requirement))
    for event, ledger in walk(move):
        if isinstance(event, events.BonusLapsed) and event in lapsed and not event.declined:
            scene = event.scene
            is_known = (
                scene in SCENES and changes.intact(Bonus, scene) and (scene != "feast" or placing_is_intact)
            )
            if is_known and bonus_choices(scene, ledger, changes, game):
                yield f"the {scene} bonus lapsed, though it had a legal choice"
        elif event is not None and "." in event.cause:
            return  # a house rule may have made a choice possible since the bonuses were found to have none


INVARIANTS = (
    Invariant(
        "placements-listed",
        placements_listed,
        ("C6", "T2", "P1", "P2", "P3", "P4", "P5", "P6", "P7", "V1", "A3"),
        text="The placements that are listed are exactly those that the rules allow.",
    ),
    Invariant(
        "actions-listed",
        actions_listed,
        ("T3", "T4", "T5", "T6", "K1", "A1", "A4"),
        text="Abandoning, passing, tokens, skipping, taking and discarding are listed exactly when allowed.",
    ),
    Invariant(
        "bonus-choices-listed",
        bonus_choices_listed,
        ("C4", "C5", "B0", "B3", "B4", "B5", "B6", "B7", "B8"),
        text="Each waiting bonus lists exactly the choices that its clause allows.",
    ),
    Invariant(
        "extras-listed", extras_listed, text="An extra action is listed exactly when its definition says."
    ),
    Invariant(
        "bonuses-lapse",
        bonuses_lapse,
        ("B0",),
        text="A bonus is lost only by a skip, or for want of a choice.",
    ),
)
