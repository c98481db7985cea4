"""Why an action is illegal. This runs only once an action is known not to be listed."""

from __future__ import annotations

from .._interface.definitions import Phase
from .._model import actions
from .._model.actions import Action, Choice
from .._model.errors import IllegalActionError, listed
from .faults import placement_fault
from .game import Game
from .offers import Offer
from .placements import EXTEND, OPEN, RESTART, at_caves
from .turn import legal_actions
from .vetoes import Fault, allowed, veto

_DUTIES = {
    Phase.TOKEN: "use a token or skip",
    Phase.REFILL: "take a tile from the pool",
    Phase.DISCARD: "discard a tile from the pool",
}


def refusal(game: Game, action: Action) -> IllegalActionError:
    fault = _fault(game, action)
    return IllegalActionError(fault.reason, fault.clause, str(action))


def duty(game: Game) -> str:
    """What a game that is not over is waiting for, as a sentence."""
    phase = game.phase
    if phase is Phase.DECISION:
        deed = f'answer with "{game._questions[0].decision}"'
    elif phase is Phase.BONUS:
        deed = f"resolve a waiting bonus ({listed(game._waiting)}) or skip"
    elif phase is Phase.PLACE:
        first = legal_actions(game)[0]
        deed = "place a tile" if isinstance(first, actions.Place) else str(first)
    elif phase is Phase.TOKEN and not isinstance(legal_actions(game)[0], actions.UseToken):
        deed = "take an extra action or skip"
    else:
        deed = _DUTIES[phase]
    return f"p{game._seat} must {deed}"


def _fault(game: Game, action: Action) -> Fault:
    rules, phase, seat = game._rules, game.phase, f"p{game._seat}"
    if phase is Phase.OVER:
        return Fault(f'the game ended in round {game._round}, so "{action}" comes too late', "E1")
    now = f"{duty(game)} now"
    # A decision that waits is the reason for any refusal that has no clause of its own.
    order = rules.decisions[game._questions[0].decision].clause if game._questions else None
    match action:
        case actions.Place() if phase is Phase.PLACE:
            fault = placement_fault(game, action, _way(game))
            return fault or Fault("a restriction gives different cells each time that it is asked", "P1")
        case actions.Abandon():
            return Fault(_why_not_abandon(game) if phase is Phase.PLACE else now, "A1")
        case actions.Pass():
            return Fault(f"{now}, and so may not pass", "T5")
        case actions.UseToken(scene):
            if reason := _why_not_token(game, scene):
                return Fault(reason, "K1")
            vetoed = veto(game, action) if phase in (Phase.PLACE, Phase.TOKEN) else None
            return vetoed or Fault(f"{now}, and so may not use a token", "K1")
        case actions.UseBonus(scene, choice):
            bonus = rules.bonuses[scene]
            if phase is Phase.BONUS and scene in game._waiting:
                return _bad_choice(game, bonus, choice)
            return Fault(f"{now}, and no {scene} bonus can be resolved", bonus.clause)
        case actions.Take(tile) | actions.Discard(tile):
            own, clause = (Phase.REFILL, "T3") if isinstance(action, actions.Take) else (Phase.DISCARD, "T4")
            if phase is own:
                vetoed = veto(game, action) if tile in game._pool else None
                return vetoed or Fault(f"the pool has no {tile}; it has: {listed(game._pool)}", clause)
            return Fault(now, order or clause)
        case actions.PluginAction(name, choice) if name in rules.decisions:
            if game._questions and game._questions[0].decision == name:
                return _bad_choice(game, rules.decisions[name], choice, game._questions[0].payload)
            return Fault(f'{now}, and nobody is asked to "{name}"', rules.decisions[name].clause)
        case actions.PluginAction(name, choice):
            extra = rules.extras[name]
            if extra not in rules.extras_at.get(phase, ()):
                return Fault(f'{now}, and "{name}" is not offered at this step', extra.clause)
            if extra.when is not None and not extra.when(game):
                reason = extra.explain and extra.explain(game, *extra.arguments(choice))
                return Fault(reason or f'{seat} may not "{name}" as things stand', extra.clause)
            return _bad_choice(game, extra, choice)
        case actions.Skip():
            return Fault(f"{now}, and there is nothing to skip", order or "B0")
    return Fault(f"{now}, and so may not place", order or "T1")


def _way(game: Game) -> str:
    player = game.me
    return EXTEND if player._living else OPEN if not player._dead and at_caves(game, OPEN) else RESTART


def _why_not_abandon(game: Game) -> str:
    if not game.me._living:
        return f"p{game._seat} has no living tiles to abandon"
    first = legal_actions(game)[0]
    if isinstance(first, actions.Place):
        return f'p{game._seat} may not abandon while a tile can be placed, as in "{first}"'
    return f"p{game._seat} could place before using a token, and so must pass"


def _why_not_token(game: Game, scene: str) -> str | None:
    player = game._players[game._turn]
    if scene not in player._held:
        return f"p{game._turn} holds no {scene} token; held: {listed(player._held)}"
    if game._token_used:
        return f"p{game._turn} has already used a token this turn"
    if game.phase is Phase.PLACE and not player._living:
        return f"p{game._turn} has no living tiles, and so may not use a token before placing"
    return None


def _bad_choice(game: Game, offer: Offer, choice: Choice, *payload: object) -> Fault:
    action, offered = offer.action(choice), offer.actions(game, *payload)
    if action in offered and (vetoed := veto(game, action)):
        return vetoed
    reason = offer.explain and offer.explain(game, *payload, *offer.arguments(choice))
    if not reason:
        words = " ".join(map(str, choice))
        legal = listed(allowed(game, offered), 6)
        reason = f'"{words}" is not a choice for {offer.name} here; legal: {legal}'
    return Fault(reason, offer.clause)
