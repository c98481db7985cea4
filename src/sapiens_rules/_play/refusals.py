"""What a game is waiting for, and why an action that is not listed is illegal."""

from __future__ import annotations

from .._model import actions
from .._model.actions import Action, Choice, parts
from .._model.errors import IllegalActionError
from .._model.phrases import Phrase, phrased
from .._model.tiles import Seat
from .blame import blamed
from .game import Game
from .offers import Offer
from .placements import Refusal, first_way, placement_refusal, refuse, unvetoed, veto
from .rules import Usual
from .turn import choices_of, is_offered, legal_actions

_DUTIES = {
    "place": Phrase("must-place", "{seat} must place a tile"),
    "abandon": Phrase("must-abandon", "{seat} must abandon"),
    "pass": Phrase("must-pass", "{seat} must pass"),
    "token": Phrase("must-token", "{seat} must use a token or skip"),
    "take": Phrase("must-take", "{seat} must take a tile from the pool"),
    "discard": Phrase("must-discard", "{seat} must discard a tile from the pool"),
}
_NOT_NOW = {
    "place": Phrase("no-place-now", "{duty} now, and so may not place"),
    "pass": Phrase("no-pass-now", "{duty} now, and so may not pass"),
    "token": Phrase("no-token-now", "{duty} now, and so may not use a token"),
    "skip": Phrase("no-skip-now", "{duty} now, and there is nothing to skip"),
}
# These are refused because it is not their time. The others are refused by their own clause at any time.
_BY_THE_ORDER = ("place", "take", "discard", "skip")


def duty(game: Game) -> Phrase:
    """What a game that is not over is waiting for."""
    seat = Seat(game.seat)
    if game.questions:
        return Phrase(
            "must-answer",
            '{seat} must answer with "{decision}"',
            seat=seat,
            decision=game.questions[0].decision,
        )
    if game.waiting:
        return Phrase(
            "must-resolve",
            "{seat} must resolve a waiting bonus ({scenes}) or skip",
            seat=seat,
            scenes=game.waiting,
        )
    legal = legal_actions(game)
    if not legal:  # a view that may not know what the seat can do
        return Phrase("must-move", "{seat} is to move", seat=seat)
    if known := _DUTIES.get(parts(legal[0])[0]):
        return phrased(known, "", seat=seat)
    if actions.Skip() in legal:
        return Phrase("must-extra", "{seat} must take an extra action or skip", seat=seat)
    return Phrase("must-choose", "{seat} must choose an action", seat=seat)


def illegal(game: Game, action: Action) -> IllegalActionError:
    reason, clause = _refusal(game, action)
    return IllegalActionError(reason, clause, str(action))


def objection(game: Game, action: Action) -> Refusal | None:
    """What the rules have against an action, without a look at the list. The test kit compares the two."""
    refusal = _refusal(game, action)
    return None if refusal.reason.code == "unexplained" else refusal


def _refusal(game: Game, action: Action) -> Refusal:
    rules = game._rules
    if game.is_over:
        text = 'the game ended in round {round}, so "{action}" comes too late'
        return Refusal(Phrase("game-over", text, round=game.round, action=action), rules.over_clause)
    match action:
        case actions.UseBonus(scene, choice):
            bonus = rules.bonuses[scene]
            if game.questions or scene not in game.waiting:
                text = "{duty} now, and no {scene} bonus can be resolved"
                return Refusal(Phrase("no-bonus-now", text, duty=duty(game), scene=scene), bonus.clause)
            if scene not in choices_of(game, rules.usual["bonus"]):
                return _not_offered(game, rules.usual["bonus"], (scene,))
            return _bad_choice(game, bonus, choice)
        case actions.PluginAction(name, choice) if name in rules.decisions:
            if game.questions and game.questions[0].decision == name:
                return _bad_choice(game, rules.decisions[name], choice, game.questions[0].payload)
            reason = Phrase(
                "not-asked", '{duty} now, and nobody is asked to "{name}"', duty=duty(game), name=name
            )
            return Refusal(reason, rules.decisions[name].clause)
        case actions.PluginAction(name, choice):
            return _extra_refusal(game, rules.extras[name], choice)
    return _usual_refusal(game, action)


def _usual_refusal(game: Game, action: Action) -> Refusal:
    (verb, choice), rules = parts(action), game._rules
    kind = rules.usual[verb]
    if game.questions or verb not in (("skip",) if game.waiting else game._step.verbs):
        clause = kind.clause
        if verb in _BY_THE_ORDER and game.questions:
            clause = rules.decisions[game.questions[0].decision].clause
        elif verb == "place":
            clause = next((step.clause for step in rules.steps.values() if verb in step.verbs), clause)
        return Refusal(_not_now(game, verb), clause)
    if not is_offered(game, kind) or (kind.choices and choice[0] not in choices_of(game, kind)):
        return _not_offered(game, kind, choice)
    if isinstance(action, actions.Place):
        ways = [way for way in rules.ways.values() if blamed(way.author, way.when)(game)]
        if not ways:
            return _not_offered(game, kind, choice)
        return placement_refusal(game, action, first_way(game)[0] or ways[-1]) or _unexplained(kind.clause)
    return veto(game, action) or _unexplained(kind.clause)


def _not_now(game: Game, verb: str) -> Phrase:
    return phrased(_NOT_NOW.get(verb) or Phrase("not-now", "{duty} now"), "", duty=duty(game))


def _not_offered(game: Game, kind: Usual, choice: Choice) -> Refusal:
    return refuse((kind.explain and kind.explain(game, *choice)) or _not_now(game, kind.verb), kind.clause)


def _unexplained(clause: str) -> Refusal:
    text = "it is not listed, though no rule refuses it: some rule gives another answer each time it is asked"
    return Refusal(Phrase("unexplained", text), clause)


def _extra_refusal(game: Game, extra: Offer, choice: Choice) -> Refusal:
    offered = () if game.questions else game._rules.bonus_extras if game.waiting else game._step.extras
    if extra not in offered:
        text = '{duty} now, and "{name}" is not offered at this step'
        return Refusal(Phrase("not-at-this-step", text, duty=duty(game), name=extra.name), extra.clause)
    if extra.when is not None and not extra.when(game):
        reason = extra.explain and extra.explain(game, *extra.arguments(choice))
        usual = Phrase(
            "not-as-things-stand",
            '{seat} may not "{name}" as things stand',
            seat=Seat(game.seat),
            name=extra.name,
        )
        return refuse(reason or usual, extra.clause)
    return _bad_choice(game, extra, choice)


def _bad_choice(game: Game, offer: Offer, choice: Choice, *payload: object) -> Refusal:
    action, offered = offer.action(choice), offer.actions(game, *payload)
    if action in offered:
        return veto(game, action) or _unexplained(offer.clause)
    if reason := offer.explain and offer.explain(game, *payload, *offer.arguments(choice)):
        return Refusal(refuse(reason, offer.clause).reason, offer.clause)
    text = '"{words}" is not a choice for {name} here; legal: {legal}'
    words, others = " ".join(map(str, choice)), tuple(map(str, unvetoed(game, offered)))
    more = Phrase("and-more", "{some} and {count} more", some=others[:6], count=len(others) - 6)
    legal = more if len(others) > 6 else others
    return Refusal(Phrase("not-a-choice", text, words=words, name=offer.name, legal=legal), offer.clause)
