"""What each kind of function in a house rule is handed."""

import pytest

from house_rules import READY, gain, house
from sapiens_rules import events
from sapiens_rules.plugin import (
    Cell,
    Earning,
    ExtraAction,
    Half,
    Reaction,
    Tile,
    Tiles,
    TurnStep,
    UsualAction,
    Way,
    Wrap,
)
from sapiens_rules.testing import play, position
from support import earning, load, plugin, texts

PLACE = "place hunt/fire d2 e2"


def noting(calls):
    """An effect that does nothing, and keeps its arguments."""
    return lambda game, *arguments: calls.append(arguments) or game


def with_effect(verb, calls):
    return house(turn=[Wrap(UsualAction, verb, lambda old: old.but(effect=noting(calls)))])


def test_the_effect_of_placing_gets_the_tile_and_its_cells():
    position(with_effect("place", calls := []), **READY).apply(PLACE)
    assert calls == [(Tile("hunt", "fire"), Cell("d2"), Cell("e2"))]


def test_the_effect_of_any_bonus_gets_its_scene():
    earning("camp", with_effect("bonus", calls := [])).apply("bonus camp")
    assert calls == [("camp",)]


@pytest.mark.parametrize("verb", ["skip", "bonus", "place"])
def test_the_condition_of_a_usual_action_gets_the_game(verb):
    in_round_1 = Wrap(UsualAction, verb, lambda old: old.but(when=lambda game: game.round == 1))
    state = position(house(turn=[in_round_1]), **READY, held=["camp"])
    assert play(state, PLACE, "bonus hunt 0", "skip").phase.value == "refill"


def test_a_bonus_that_its_usual_action_withholds_lapses():
    never = Wrap(UsualAction, "bonus", lambda old: old.but(when=lambda game: False))
    assert earning("camp", house(turn=[never])).waiting == ()


def test_an_earning_gets_the_game_the_half_and_the_cell_and_pays_no_less_than_nothing():
    calls = []

    def amount(game, half, cell, usual):
        calls.append((game.round, half, cell, usual))
        return -1

    state = position(house(placement=[Earning("a", "food", amount)]), **READY, food=2).apply(PLACE)
    assert calls == [(1, "hunt", Cell("d2"), 3)]
    assert state.players[0].food == 2


def test_a_halfs_bonuses_get_the_game_and_what_it_matches_and_cite_its_clause():
    wild = Half("wild", matches=("hunt",), bonuses=lambda game, touched: touched * game.round)
    rules = house(tile_types=[wild, Tiles("wild", {"fire/wild": 1})])
    state = position(rules, tiles=["camp/hunt b2 c2"], hand=["fire/wild"], round=2)
    earned = [e for e in state.step("place fire/wild e2 d2")[1] if isinstance(e, events.BonusEarned)]
    assert earned == [events.BonusEarned(0, "hunt", "house.wild")] * 2


@pytest.mark.parametrize("bonus_per", ["half", "edge"])
def test_an_effect_may_place_a_tile_that_earns_no_bonus(bonus_per):
    lay = ExtraAction("lay", lambda game: game.place(game.me.hand[0], Cell("d3"), Cell("d4"), bonuses=False))
    tiles = ["hunt/water d2 e2", "hunt/water c3 b3"]
    rules = load("readings", plugin(actions=[lay]), bonus_per=bonus_per)
    assert position(rules, tiles=tiles, hand=["hunt/fire"]).apply("lay").waiting == ()


@pytest.mark.parametrize(("at_once", "sizes"), [({}, [1, 2]), ({"at_once": True}, [2, 2])])
def test_a_reaction_follows_each_dealt_tile_unless_they_come_at_once(at_once, sizes):
    seen = []
    look = Reaction("look", events.TileMoved, lambda game, _: seen.append(len(game.pool)) or game)
    rules = house(reactions=[look], actions=[ExtraAction("deal", lambda game: game.deal(2, **at_once))])
    position(rules, stack=["camp/hunt"] * 2).apply("deal")
    assert seen == sizes


def test_the_pool_is_filled_before_any_reaction_to_it():
    seen = []
    look = Reaction("look", events.TileMoved, lambda game, _: seen.append(len(game.pool)) or game)
    state = position(house(reactions=[look]), pool=["camp/hunt"] * 4, stack=["camp/fire"] * 2)
    play(state, "pass", "discard camp/hunt")
    assert seen == [5, 5]


def test_an_extra_action_may_end_its_step():
    step = TurnStep("rest", ("nap",), before="place", ends_with=("nap",))
    rules = house(turn=[step], actions=[ExtraAction("nap", gain, phases=())])
    assert "nap" not in texts(position(rules, **READY).apply("nap").legal_actions())


@pytest.mark.parametrize(("action", "clause"), [("pass", "T5"), ("abandon", "A1"), ("take fire/water", "T3")])
def test_a_reading_leaves_a_refusal_that_it_does_not_cause_to_the_base_game(action, clause):
    rules = load("readings", token_rescues=True, mountain_drop_refilled=False)
    assert position(rules, **READY).why_illegal(action).clause == clause


@pytest.mark.parametrize(("text", "values"), [("{seat} waves", {"seat": 0}), ("Winter comes.", {})])
def test_an_announcement_gets_the_seat_only_if_it_names_one(text, values):
    rules = house(actions=[ExtraAction("say", lambda game: game.announce(text))])
    (announced,) = position(rules, **READY).step("say")[1]
    assert announced.text.values == values


def test_the_explanation_of_a_placement_that_no_way_allows_gets_the_tile_and_its_cells():
    explained = Wrap(
        UsualAction, "place", lambda old: old.but(explain=lambda game, *words: f"not {words[1]}")
    )
    closed = [Wrap(Way, name, lambda old: old.but(when=lambda game: False)) for name in ("extend", "restart")]
    assert position(house(turn=[explained], placement=closed), **READY).why_illegal(PLACE).reason == "not d2"
