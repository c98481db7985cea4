"""Plugins that change no rule, and hand each game that their functions get or return to a callback."""

import attrs

from sapiens_rules import actions, events, plugin
from sapiens_rules.plugin import (
    Cells,
    Decision,
    Earning,
    Ending,
    ExtraAction,
    Reaction,
    Restriction,
    Score,
    TieBreak,
    Veto,
    Wrap,
    hookimpl,
)

HOOKS = [
    f"sapiens_{name}"
    for name in (
        "scene_bonuses",
        "tile_types",
        "state",
        "turn",
        "placement",
        "reactions",
        "actions",
        "scoring",
    )
]


class Spy:
    """It adds a definition of most kinds, and a reaction to each of some kinds of event.

    `look(label, arguments, result)` is called as each of their functions returns.
    """

    def __init__(self, look, kinds):
        self.look, self.kinds = look, kinds

    def watched(self, label, function):
        def call(*arguments):
            result = function(*arguments)
            self.look(label, arguments, result)
            return result

        return call

    @hookimpl
    def sapiens_placement(self):
        yield Restriction("spy", self.watched("Restriction.forbids", lambda game: Cells()))
        for points in "food", "shelter":
            yield Earning(points, points, self.watched("Earning.amount", lambda game, half, cell, n: n))

    @hookimpl
    def sapiens_reactions(self):
        for kind in self.kinds:
            yield Reaction(f"on-{kind.lower()}", getattr(events, kind), self.watched("Reaction.effect", same))
        for kind in "Placed", "Taken", "TurnEnded", "GameEnding":
            yield Reaction(f"ask-{kind.lower()}", getattr(events, kind), ask)
        choices = self.watched("Decision.choices", lambda game, payload: [0])
        guesses = self.watched("Decision.guesses", lambda game: [""])
        yield Decision(
            "nod", self.watched("Decision.effect", same), choices, (range(1),), guesses=guesses, secret=True
        )

    @hookimpl
    def sapiens_actions(self):
        yield ExtraAction("idle", same, self.watched("ExtraAction.when", lambda game: False))
        yield Veto("spy", actions.Take, self.watched("Veto.why_not", lambda game, action: None))

    @hookimpl
    def sapiens_scoring(self):
        yield Score("spy", self.watched("Score.value", lambda game, seat: 0))
        yield TieBreak("spy", self.watched("TieBreak.value", lambda game, seat: 0))
        yield Ending("spy", self.watched("Ending.reached", lambda game: False), at_once=True)


def same(game, *_):
    return game


def ask(game, event):
    return game.ask("nod", event.cause, seat=len(game.players) - 1) if game.round % 3 == 0 else game


def wrapper(spy, others):
    """A plugin that wraps each function of the definitions that some other plugins add.

    The hooks of the `others` must take no arguments.
    """

    def watched(old):
        functions = {
            field.name: spy.watched(f"{type(old).__name__}.{field.name}", value)
            for field in attrs.fields(type(old))
            if callable(value := getattr(old, field.name)) and field.name not in ("on", "announces")
        }
        return old.but(**functions)

    def wraps(hook):
        for kind, name in given(others, hook):
            yield Wrap(kind, name, watched)

    def implementation(hook):
        return hookimpl(lambda self: wraps(hook))

    return type("Wrapper", (), {hook: implementation(hook) for hook in HOOKS})()


def given(others, hook):
    """The kind and the name of each definition that some plugins add in a hook."""
    items = [item for other in others if hasattr(other, hook) for item in getattr(other, hook)()]
    return [(type(item), item.name) for item in items if not isinstance(item, plugin.Replace | Wrap)]
