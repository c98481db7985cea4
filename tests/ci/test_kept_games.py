"""No game that a plugin is given, or returns, ever changes."""

import itertools
from random import Random

import attrs
from hypothesis import given, settings
from hypothesis import strategies as st

import sapiens_base
import secret_goals
import spy
import summer
import wild_half
from sapiens_rules import Ruleset, events, plugin
from sapiens_rules._loading.hooks import KINDS
from sapiens_rules.plugin import Game, Half, Invariant, Placing, SetupInvariant, Transition, Wrap
from sapiens_rules.testing import check_ruleset
from support import examples
from support import plugin as house

EVENTS = [name for name in events.__all__ if name not in ("Event", "Answered", "GameEnded")]


# Each field of a definition whose function gets a game. Those of setup get a draft, and `Touching` a board.
FUNCTIONS = {
    f"{name}.{field.name}"
    for name, kind in KINDS.items()
    for field in attrs.fields(kind)
    if "Callable" in field.type and kind not in (plugin.SetupStep, plugin.Touching)
}


def games_in(value):
    match value:
        case Game():
            yield value
        case Placing():
            yield value.before
        case Transition():
            yield from (value.before, value.after)
        case tuple() | list():
            yield from itertools.chain.from_iterable(games_in(item) for item in value[:20])


def contents(thing):
    """Every field that is not a cache, as a value that no later write could reach."""
    if isinstance(thing, Game | plugin.Player):
        return [contents(getattr(thing, field.name)) for field in attrs.fields(type(thing)) if field.init]
    if isinstance(thing, tuple) and thing and isinstance(thing[0], plugin.Player):
        return [*map(contents, thing)]
    if hasattr(thing, "_bits"):
        return thing._bits
    return dict(thing) if hasattr(thing, "items") else thing


class Keeper:
    """Rules with every kind of definition, which keep each game with its contents when it was first met."""

    def __init__(self):
        self.kept, self.called = {}, set()
        watcher = spy.Spy(self.keep, EVENTS)
        watched = watcher.watched
        more = house(
            "more",
            tile_types=[Wrap(Half, "wild", lambda h: h.but(bonuses=watched("Half.bonuses", h.bonuses)))],
            actions=[
                Wrap(
                    kind,
                    name,
                    lambda d, f=field, k=kind: d.but(**{f: watched(f"{k.__name__}.{f}", lambda *_: "")}),
                )
                for kind, name, field in [
                    (plugin.Decision, "nod", "explain"),
                    (plugin.Decision, "nod", "prompt"),
                    (plugin.ExtraAction, "do", "explain"),
                ]
            ],
            invariants=[
                Invariant("keeper", watched("Invariant.check", lambda move: [])),
                SetupInvariant("keeper", watched("SetupInvariant.check", lambda games, changes: [])),
            ],
        )
        wrapper = spy.wrapper(watcher, [sapiens_base, summer, secret_goals])
        self.rules = Ruleset.load(summer, secret_goals, wild_half, wrapper, watcher, more)
        self.checked = Ruleset.load(house("checked", invariants=more.sapiens_invariants()))

    def keep(self, label, arguments, result):
        self.called.add(label)
        for game in games_in((*arguments, result)):
            if id(game) not in self.kept:
                self.kept[id(game)] = game, contents(game)

    def play(self, players, seed):
        state, rng = self.rules.new_game(players, seed), Random(seed)
        while legal := state.legal_actions():
            action = rng.choice(legal)
            assert state.prompt
            for text in rng.sample(ATTEMPTS, 3):
                state.why_illegal(
                    text.format(tile=rng.choice([*state.players[state.turn].hand, "camp/hunt"]))
                )
            if rng.random() < 0.2:
                state.view(state.current_player).preview(action)
                state.view(state.current_player).sample(seed).apply(action)
                state.view(None).sample(seed)
            state = state.step(action)[0] if rng.random() < 0.5 else state.apply(action)
        assert state.winners

    def changed(self):
        return [game for game, then in self.kept.values() if contents(game) != then]


ATTEMPTS = ["place {tile} c3 d3", "abandon", "bonus hunt 9", "bonus fire p0 a1", "do leap", "nod 5"]


@settings(max_examples=examples(3))
@given(st.integers(2, 4), st.integers(0, 2**32))
def test_no_game_that_a_plugin_is_given_or_returns_ever_changes(players, seed):
    keeper = Keeper()
    keeper.play(players, seed)
    assert len(keeper.kept) > 1000
    assert keeper.changed() == []


def test_that_holds_for_every_function_of_every_kind_of_definition():
    keeper = Keeper()
    check_ruleset(keeper.checked, games=1)
    for seed in range(10):
        if FUNCTIONS - keeper.called:
            keeper.play(2, seed)
    assert FUNCTIONS - keeper.called == set()
    assert keeper.changed() == []
