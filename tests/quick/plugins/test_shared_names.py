"""Definitions of two plugins that have one name."""

import pytest

from sapiens_rules import PluginError, Ruleset
from sapiens_rules.plugin import (
    Bonus,
    Cells,
    Remove,
    Restriction,
    Wrap,
)
from sapiens_rules.testing import check_ruleset, position, refusal
from support import failure, legal, plugin

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}


def forest_ban(name):
    return plugin(placement=[Restriction(name, lambda game: game.me.board.forest, text="No forest.")])


@pytest.mark.parametrize(
    "name", ["ground", "free-cells", "clear-of-abandoned", "tokens-match", "halves-match"]
)
def test_a_restriction_may_have_a_name_that_base_has_and_both_hold(name):
    rules, renamed = Ruleset.load(forest_ban(name)), Ruleset.load(forest_ban("other"))
    assert legal(position(rules, **READY)) == legal(position(renamed, **READY))
    assert refusal(position(rules, **READY), "place hunt/fire d2 e2") == f"house.{name}"
    assert "Replace" in " ".join(check_ruleset(rules, games=1, positions=False).warnings)


@pytest.mark.filterwarnings("ignore:.*changes the one of")
@pytest.mark.parametrize(
    "change",
    [Remove(Restriction, "ground"), Wrap(Restriction, "ground", lambda r: r.but(forbids=lambda g: Cells()))],
)
def test_a_change_to_a_shared_name_is_to_the_house_rules_definition(change):
    state = position(Ruleset.load(forest_ban("ground"), plugin("later", placement=[change])), **READY)
    assert legal(state) == legal(position(**READY))


def test_two_house_rules_still_may_not_share_a_name_nor_one_a_bonus_with_base():
    twin = plugin("twin", placement=[Restriction("ground", lambda game: Cells())])
    assert 'so does plugin "house"' in failure(PluginError, Ruleset.load, forest_ban("ground"), twin)
    assert "Replace" in failure(PluginError, Ruleset.load, plugin(scene_bonuses=[Bonus("camp", len)]))
