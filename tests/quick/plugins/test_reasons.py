"""Refusals under house rules. None gives a reason of the base game for what only a house rule forbids."""

import pytest

import corners
from house_rules import READY, gain, house
from sapiens_rules import Ruleset
from sapiens_rules.actions import Place
from sapiens_rules.plugin import (
    Bonus,
    Cell,
    Cells,
    ExtraAction,
    Remove,
    Requirement,
    Restriction,
    TurnStep,
    UsualAction,
    Veto,
    Wrap,
)
from sapiens_rules.testing import position
from support import codes, earning, load, plugin

TABLE = {"hand": ["camp/fire"], "unclaimed": {"c1": "water", "c5": "fight"}, "counters": {"steak": 2}}


@pytest.mark.parametrize("name", load()._rules.registry[Restriction])
def test_a_restriction_that_is_wrapped_to_forbid_more(name):
    wider = Wrap(Restriction, name, lambda old: old.but(forbids=lambda game: Cells([Cell("e2")]), halves=()))
    state = position(Ruleset.load(plugin(placement=[wider])), tiles=["camp/hunt b2 c2"], hand=["hunt/fire"])
    assert str(state.why_illegal("place hunt/fire d2 e2")) == f"fire may not lie on e2 (house.{name})"


@pytest.mark.parametrize("scene", ["hunt", "ritual", "fire", "water", "fight"])
def test_a_bonus_that_is_wrapped_to_allow_less(scene):
    table = {**TABLE, "pool": ["ritual/fire", "camp/water"]}
    first, second, *_ = earning(scene, **table).legal_actions()
    fewer = Wrap(Bonus, scene, lambda old: old.but(choices=lambda game: [first.choice]))
    assert (
        earning(scene, Ruleset.load(plugin(scene_bonuses=[fewer])), **table).why_illegal(second).code
        == "not-a-choice"
    )


def test_taking_that_is_wrapped_to_allow_less():
    fewer = Wrap(UsualAction, "take", lambda old: old.but(choices=lambda game: game.pool[:1]))
    state = position(
        Ruleset.load(plugin(turn=[fewer])), pool=["camp/hunt", "fire/water"], moment={"step": "refill"}
    )
    assert state.why_illegal("take fire/water").code != "not-in-pool"


@pytest.mark.parametrize(
    ("name", "keys", "move"),
    [
        ("connected", {"tiles": ["camp/hunt b2 c2"]}, "place hunt/fire d2 e2"),
        ("cave-with-token", {"unclaimed": {"c1": "hunt", "c5": "fire"}}, "place hunt/fire c1 c2"),
        ("cave", {}, "place hunt/fire c1 c2"),
    ],
)
def test_a_requirement_that_is_wrapped_to_need_more(name, keys, move):
    fewer = Wrap(Requirement, name, lambda old: old.but(cells=lambda game: Cells([Cell("c3"), Cell("c5")])))
    state = position(Ruleset.load(plugin(placement=[fewer])), hand=["hunt/fire"], **keys)
    usual = position(hand=["hunt/fire"], **keys)
    assert usual.why_illegal(move) is None
    assert state.why_illegal(move).code == "unmet"
    assert (
        state.why_illegal("place hunt/fire d4 e4").reason == usual.why_illegal("place hunt/fire d4 e4").reason
    )


def resting(*offers, **extra):
    step = TurnStep("rest", offers, before="place", text="Rest.")
    return position(house(turn=[step], actions=[ExtraAction("nap", gain, phases=(), **extra)]), **READY)


def counting(most):
    return resting("nap", choices=lambda game: range(most), takes=(range(9),))


def on_a_tile():
    return position(
        house(placement=[Remove(Restriction, name) for name in ("free-cells", "halves-match")]), **READY
    )


def unmet():
    return position(house(placement=[Requirement("rim", lambda game: Cells([Cell("d2")]))]), **READY)


def barred():
    return position(house(placement=[Restriction("rim", lambda game: Cells([Cell("d2")]))]), **READY)


def vetoed():
    return position(house(actions=[Veto("no", Place, lambda game, place: "not today")]), hand=["hunt/fire"])


def reading(**options):
    return position(load("readings", **options), **READY, held=["camp"])


def dropping():
    keys = {"hand": ["camp/hunt"], "pool": ["fire/mountain"], "moment": {"step": "refill"}}
    return position(load("mountain-tiles"), **keys).apply("take fire/mountain")


REFUSALS = {
    "a step with one action": (lambda: resting("nap"), "pass"),
    "a step that may be skipped": (lambda: resting("nap", "skip"), "pass"),
    "an action at another step": (lambda: resting("nap", "skip").apply("skip"), "nap"),
    "an action that is withheld": (lambda: resting("nap", "pass", when=lambda game: False), "nap"),
    "six choices": (lambda: counting(6), "nap 8"),
    "seven choices": (lambda: counting(7), "nap 8"),
    "a living tile with no restriction": (on_a_tile, "place hunt/fire d2 c2"),
    "a requirement": (unmet, "place hunt/fire c3 c4"),
    "a restriction": (barred, "place hunt/fire d2 e2"),
    "a veto": (vetoed, "place hunt/fire c1 c2"),
    "cells that touch at a corner": (lambda: position(load(corners), **READY), "place hunt/fire d2 e3"),
    "a token in round 1": (lambda: reading(first_round_tokens=False), "token camp"),
    "dropping the mountain": (dropping, "drop fire/mountain"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_that_needs_a_plugin_has_its_clause_its_code_and_its_values(name, snapshot):
    make, action = REFUSALS[name]
    error = make().why_illegal(action)
    assert f"{error.clause} {codes(error.reason)}" == snapshot
