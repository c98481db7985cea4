"""`differences` and `diff`. That every example and reading is found in time is a benchmark."""

import json

import pytest

from sapiens_rules import Ruleset, SetupError, events
from sapiens_rules.plugin import Piece, Reaction, SetupStep
from sapiens_rules.testing import differences
from support import EXAMPLES, PROMOS, failure, load, plugin


def size(found):
    return max(len(player["board"].split()) for player in found.position["players"]), len(found.moves)


def example(name):
    return load(EXAMPLES / f"{name}.py")


def test_a_ruleset_against_itself_says_how_much_was_searched():
    found = differences(load(*PROMOS), load(*PROMOS[::-1]), states=600)
    assert (found, str(found)[:37]) == ([], "No difference was found in 600 states")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("camp_two", "points"),
        ("shy_tiles", "legal actions"),
        ("extra_turn", "who acts next"),
        ("cooperative", "result"),
    ],
)
def test_each_kind_is_found_small_and_with_a_test_that_tells_the_rules_apart(name, kind):
    found = next(d for d in differences(load(), example(name), states=1000) if d.kind == kind)
    cells, moves = size(found)
    assert (cells <= 16, moves <= 3) == (True, True)
    test = str(found).partition("as `rules`:\n\n")[2]
    exec(test, {"rules": example(name)})
    with pytest.raises(AssertionError):
        exec(test, {"rules": load()})


def test_a_difference_in_setup():
    first = differences(load(), example("big_hands"), states=50)[0]
    assert (first.kind, "p1's food: none against 1" in str(first)) == ("setup", True)


def test_a_prize_that_is_paid_every_time_is_plain():
    prize = Reaction(
        "prize", events.Placed, lambda game, e: game.gain(shelter=5), text="The first to 9 tiles wins 5."
    )
    found = differences(load(), Ruleset.load(plugin(reactions=[prize])), states=300)[0]
    assert size(found)[0] <= 6
    assert len(found.moves) == 1
    assert found.clauses == ("house.prize",)
    assert "p0 gains 5 shelter (house.prize)" in str(found)


@pytest.mark.parametrize("marker", ["!p0", "!p1"])
def test_a_marker_is_not_taken_for_a_cell_when_a_board_shrinks(marker):
    def marked_take(game, taken):
        return game.gain(food=1) if str(taken.tile.marker) == marker else game

    rule = Reaction("marked", events.Taken, marked_take, text="A marked tile feeds.")
    found = differences(load(), Ruleset.load(plugin(reactions=[rule])), states=1000)[0]
    assert found.moves[-1].endswith(marker)
    assert size(found)[0] <= 6


def test_a_search_needs_at_least_one_state():
    assert "whole number of states" in failure(SetupError, differences, load(), load(), states=0)


def test_rulesets_with_no_position_in_common_are_not_called_the_same(monkeypatch):
    monkeypatch.setattr("sapiens_rules.testing._diff.rules_pair", lambda *_: None)
    assert "nothing was compared" in failure(SetupError, differences, load(), load(), states=5)


def test_from_deals_gives_whole_games_from_real_deals(cli):
    ran = cli("diff", "--plugin", EXAMPLES / "camp_two.py", "--from-deals", "--states=400", "--json")
    first = json.loads(ran.out)[0]
    assert len(first["position"]["stack"]) == len(load().new_game(len(first["position"]["players"])).stack)
    assert first["moves"][-1].endswith("camp")


@pytest.mark.parametrize(
    ("effect", "thing"),
    [
        (lambda game: game.shuffle(), "the stack"),
        (lambda game: game.move_token("camp", "used") if "camp" not in game.me.held else game, "used tokens"),
    ],
)
def test_a_change_that_no_point_or_action_shows_yet_is_a_difference(effect, thing):
    rule = Reaction("quiet", events.Passed, lambda game, _: effect(game))
    found = differences(load(), Ruleset.load(plugin(reactions=[rule])), states=300)
    assert any(f"{thing}: " in str(each) for each in found if each.kind == "things")


def gift(game, event):
    return game.gain(food=5)


@pytest.mark.parametrize("effect", [gift, lambda game, _: game.announce("Welcome.")], ids=["gift", "word"])
def test_a_reaction_to_the_start_is_shown_acting(effect):
    found = differences(
        load(), load(plugin(reactions=[Reaction("gift", events.GameStarted, effect)])), states=100
    )
    assert found.never_acted == ()
    assert "before the first move:" in str(found.examples[0])


def test_a_rule_that_changes_the_deal_has_every_clause_accounted_for():
    def plant(draft):
        draft.pieces[0][next(iter(draft.boards[0].plains))] = "orchard"

    def harvest(game, event):
        return game.gain(food=len(game.me.cells_with("orchard")))

    orchard = plugin(
        state=[Piece("orchard")],
        setup=[SetupStep("plant", plant), SetupStep("idle", lambda draft: None)],
        reactions=[Reaction("harvest", events.TurnEnded, harvest)],
    )
    found = differences(load(), load(orchard), states=500)
    assert [difference.clauses[:1] for difference in found] == [(), ("house.plant",), ("house.harvest",)]
    assert found.never_acted == ("house.idle",)
