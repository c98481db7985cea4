"""Plugins that are wrong on purpose, each with the invariant that must catch it and words of its message."""

import random
from itertools import count

import attrs

from sapiens_rules import actions, events
from sapiens_rules._core.audiences import WATCH
from sapiens_rules.plugin import (
    OUT,
    Bonus,
    Cells,
    Decision,
    Ending,
    ExtraAction,
    Invariant,
    Memory,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Score,
    SetupStep,
    TieBreak,
    Veto,
    Wrap,
)

CALLS = count()
PRIZES = {"": 0, "gold": 3}
GOAL = Memory("goal", "", per_seat=True, secret=True, guesses=lambda game: ["gold", "glod"])
SEEN = Memory("seen", None)


def camp(effect, **more):
    return {"scene_bonuses": [Replace(Bonus("camp", effect, **more))]}


def after(event, effect):
    return {"reactions": [Reaction("broken", event, effect)]}


def tampered(game, change):
    """A game whose acting player has the fields that `change` gives, which no method of it would do."""
    players = [attrs.evolve(p, **change(p)) if p is game.me else p for p in game.players]
    return attrs.evolve(game, players=tuple(players))


def tampering(change):
    return camp(lambda game: tampered(game, change))


def mutate(game):
    """It goes round the frozen class, as an ordinary assignment cannot."""
    other = game.players[game.opponents[0]]
    object.__setattr__(other, "food", other.food + 1)
    return game


BROKEN = {
    "mutates the old state": (camp(mutate), "states-never-change", "the old state was changed"),
    "loses a tile in setup": (
        {"setup": [SetupStep("a", lambda draft: draft.draw(1))]},
        "tiles-conserved",
        "in setup, tiles lost",
    ),
    "loses a tile in play": (
        tampering(lambda me: {"hand": me.hand[1:]}),
        "tiles-conserved",
        "tiles lost",
    ),
    "copies a token": (
        tampering(lambda me: {"used": (*me.used, "camp")}),
        "tokens-conserved",
        "had the tokens",
    ),
    "gains with no event": (
        tampering(lambda me: {"food": me.food + 1}),
        "points-have-events",
        "the events make it",
    ),
    "allows a second token": (
        after(events.TokenUsed, lambda game, event: attrs.evolve(game, token_used=False)),
        "events-tell-all",
        "token",
    ),
    "forgets the abandoned": (
        after(events.Abandoned, lambda game, event: tampered(game, lambda me: {"abandoned_cells": Cells()})),
        "placements-listed",
        "is listed, but the rules do not allow it",
    ),
    "lists an action that it refuses": (
        {
            "actions": [
                ExtraAction(
                    "dump",
                    lambda game: game.move(game.stack[0], game.seat, OUT),
                    lambda game: game.round == 2,
                )
            ]
        },
        "listed-actions-apply",
        '"dump" is listed, but',
    ),
    "never ends": (
        {"scoring": [Remove(Ending, "out-of-tiles")]},
        "every-game-ends",
        "has not ended after 5000",
    ),
    "offers an action for ever": (
        {"actions": [ExtraAction("eat", lambda game: game.gain(food=1))]},
        "every-game-ends",
        '"eat" is still legal after',
    ),
    "scores fractions": ({"scoring": [Score("a", lambda game, seat: 0.5)]}, "", "must return int, not 0.5"),
    "ends on unequal turns": (
        {"scoring": [Ending("a", lambda game: True, at_once=True)]},
        "equal-turns",
        "the last turn is that of",
    ),
    "uses the global random state": (
        camp(lambda game: game.gain(food=random.randint(1, 6))),
        "global-random-untouched",
        "use game.roll",
    ),
    "shuffles with the global random state": (
        {"setup": [SetupStep("a", lambda draft: random.shuffle(draft.stack))]},
        "global-random-untouched",
        "draft.shuffle",
    ),
    "counts outside the game": (
        camp(lambda game: game.gain(food=next(CALLS))),
        "same-action-same-state",
        "nothing outside the game",
    ),
    "keeps what cannot be saved": (
        {"state": [SEEN], **camp(lambda game: game.keep(SEEN, {"camp"}))},
        "listed-actions-apply",
        'the Memory "seen" cannot be saved',
    ),
    "peeks at the stack": (
        {
            "actions": [
                Veto(
                    "a",
                    actions.Take,
                    lambda game, take: (
                        "no" if game.stack and take.tile.first in game.stack[0].halves else None
                    ),
                )
            ]
        },
        "stack-order-hidden",
        "shuffling the stack changes",
    ),
    "favours the left": (
        {"placement": [Restriction("a", lambda game: Cells(c for c in game.me.board.cells if c.column < 2))]},
        "mirror-symmetry",
        "on mirrored boards",
    ),
    "takes shelter": (camp(lambda game: game.lose(shelter=1)), "shelter-never-falls", "shelter fell"),
    "takes food": (
        camp(lambda game: game.lose(food=1)),
        "food-falls-only-by-fights",
        "food fell with no fight marker",
    ),
    "cites B2 and pays 4": (
        camp(lambda game: game.gain(shelter=4), clause="B2"),
        "bonus-amounts",
        "4 shelter, and should give 3",
    ),
    "pays for a cell twice": (
        {"reactions": [Reaction("a", events.Placed, lambda game, event: game.gain(food=1), clause="V2")]},
        "placement-earnings",
        "the board shows",
    ),
    "lets picking onto plains": (
        {
            "placement": [
                Wrap(Restriction, "picking-off-plains", lambda old: old.but(forbids=lambda game: Cells()))
            ]
        },
        "picking-off-plains",
        "picking lies on the plains",
    ),
    "changes the score unsaid": (
        {"scoring": [Replace(Score("lower-total", lambda game, seat: 1))]},
        "score-is-lower-total",
        "the lower totals make them",
    ),
    "guesses what cannot occur": (
        {
            "state": [GOAL],
            "reactions": [Reaction("a", events.GameEnding, lambda g, _: g.gain(food=PRIZES[g.recall(GOAL)]))],
        },
        "samples-can-be-played",
        "can all `guesses` occur? KeyError",
    ),
    "guesses what a tie-break cannot read": (
        {
            "state": [GOAL],
            "scoring": [TieBreak("goal", lambda g, seat: {"": 0, "gold": 1}[g.recall(GOAL, seat=seat)])],
        },
        "samples-can-be-played",
        'guesses "glod" for p',
    ),
    "guesses the wrong type": (
        {"state": [GOAL.but(guesses=lambda game: [7])]},
        "samples-can-be-played",
        "a value of the type of its default",
    ),
    "hides a payload that its decision needs": (
        {
            "reactions": [
                Reaction("toll", events.Taken, lambda game, _: game.ask("toll", (2, 1)), text="A toll."),
                Decision(
                    "toll",
                    lambda game, n, _: game.gain(food=n[0] - n[1]),
                    lambda *_: [1],
                    (range(2),),
                    secret=True,
                ),
            ]
        },
        "samples-can-be-played",
        "TypeError",
    ),
    "cannot do without a seat": (
        after(events.TurnEnded, lambda game, _: game.gain(food=game.opponents[len(game.players) - 2] * 0)),
        "listed-actions-apply",
        "IndexError",
    ),
    "cannot be previewed": (
        after(events.Taken, lambda game, _: game.gain(food=1 + (WATCH.get() is None))),
        "previews-agree",
        "is previewed as",
    ),
    "breaks its own invariant": (
        {"invariants": [Invariant("poor", lambda move: move.after.scores[0] < 3)]},
        "poor",
        "returned False",
    ),
    "raises in setup": (
        {"setup": [SetupStep("a", lambda draft: 1 / 0)]},
        "",
        'raised in SetupStep "a" of plugin "house"',
    ),
}
