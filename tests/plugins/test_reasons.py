"""A refusal never gives one of the base game's reasons for what only a house rule forbids."""

import pytest

from sapiens_rules import Ruleset
from sapiens_rules.plugin import Bonus, Cell, Cells, Requirement, Restriction, UsualAction, Wrap
from sapiens_rules.testing import position
from support import earning, load, plugin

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
