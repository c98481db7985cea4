"""Leaving the game (L), and places (E3)."""

import pytest

import blind_refill
import cooperative
import hidden_hands
import leftovers
import solo
import teams
import trading
from sapiens_rules import Record, Ruleset, events
from sapiens_rules.actions import Leave
from sapiens_rules.plugin import POOL, ExtraAction, Replace, Setting, TurnOrder, Winners
from sapiens_rules.testing import play, position, refusal
from support import earning, legal, load, plugin, texts

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}
THREE = {"others": [{}, {}], "pool": ["camp/hunt"] * 5}
LOWEST = Replace(
    Winners("top-score", lambda game: [s for s, n in enumerate(game.scores) if n == min(game.scores)])
)
MISERE = Ruleset.load(plugin(scoring=[LOWEST]))


def left(state, *seats):
    for seat in seats:
        state = state.apply(Leave(seat), seat)
    return state


def scoring(*scores, rules=None):
    """The last round of a game, in which everyone must pass."""
    players = [{"board": "P1", "food": score, "shelter": score} for score in scores]
    return (rules or load()).from_position({"players": players})


def ended(state):
    while not state.is_over:
        state = state.apply("pass")
    return state


def test_l1_the_others_play_on():
    state = left(load().new_game(4, 1), 0)
    assert (state.is_over, state.active, state.to_act) == (False, (1, 2, 3), (1,))


def test_l1_the_last_seat_wins_whatever_its_score():
    state = left(scoring(9, 1, 5), 2, 0)
    assert (state.is_over, state.winners, state.scores) == (True, (1,), (9, 1, 5))


def test_l1_a_partner_plays_on_and_the_last_team_wins():
    start = scoring(9, 1, 9, 1, rules=load(teams))
    assert not left(start, 2).is_over
    assert left(start, 2, 0).winners == (1, 3)


def test_l1_where_all_are_one_team_they_play_on_until_one_is_left_and_nobody_wins():
    start = scoring(30, 30, 30, rules=load(cooperative))
    assert ended(left(start, 2)).winners == (0, 1)
    assert (left(start, 2, 1).is_over, left(start, 2, 1).winners) == (True, ())


def test_l1_a_solo_player_who_leaves_has_not_won():
    assert (left(load(solo).new_game(1), 0).is_over, left(load(solo).new_game(1), 0).winners) == (True, ())


def test_l1_a_forfeit_is_no_last_turn_so_the_scores_stand():
    assert left(position(load(leftovers), shelter=9, counters={"steak": 3}), 1).scores == (0, 0)


def test_l1_a_house_rule_may_end_the_game_for_all():
    rules = Ruleset.load(plugin(setup=[Replace(Setting("plays_on", False))]))
    record = Record.start(scoring(9, 1, 5, rules=rules)).forfeited(0)
    assert (record.winners, record.places) == ((2,), (3, 2, 1))
    assert Record.from_text(record.to_text(), rules) == record


def test_l2_a_leaver_takes_no_turn():
    state, turns = left(position(**THREE), 1), []
    for _ in range(3):
        turns.append(state.turn)
        state = play(state, "pass", "discard camp/hunt")
    assert turns == [0, 2, 0]


def test_l2_an_order_of_only_leavers_is_a_round_that_nobody_plays():
    order = Replace(TurnOrder("seat-order", lambda game: [(game.round - 1) % 3]))
    state = left(position(Ruleset.load(plugin(turn=[order])), **THREE), 1)
    assert play(state, "pass", "discard camp/hunt").turn == 2


@pytest.mark.parametrize(
    ("scene", "at_the_leaver"),
    [("fire", "p1 c3"), ("water", "camp/fire p1 ritual/fight"), ("fight", "p1 ritual/fight")],
)
def test_l2_a_leaver_is_no_target(scene, at_the_leaver):
    start = earning(scene, hand=["camp/fire"], others=[{"hand": ["ritual/fight"]}] * 2)
    assert refusal(start, f"bonus {scene} {at_the_leaver}") is None
    assert left(start, 1).why_illegal(f"bonus {scene} {at_the_leaver}").code == "not-in-game"
    assert legal(left(start, 1)) == [text for text in legal(start) if "p1" not in text]


def test_l2_leaving_within_a_bonus_ends_the_turn_and_the_pool_is_dealt():
    after, emitted = earning("fire", others=[{}, {}], stack=["camp/hunt"]).step(Leave(0))
    assert (after.turn, after.waiting, texts(after.pool)) == (1, (), ["ritual/fire", "camp/hunt"])
    assert emitted[:2] == (events.Left(0, "resignation", "L1"), events.BonusLapsed(0, "fire", False, "L1"))


def test_l2_a_question_to_a_leaver_is_dropped():
    asked = play(position(load(trading), **READY, **THREE), "offer hunt/fire p1")
    assert (left(asked, 1).question, left(asked, 1).to_act) == (None, (0,))


def test_l2_a_leaver_cannot_move_or_leave_again():
    state = left(position(**THREE), 1)
    assert state.why_illegal("pass", 1).code == state.why_illegal(Leave(1), 1).code == "not-in-game"


def test_l3_an_open_hand_is_discarded_and_the_markers_on_it_go_back():
    state = left(position(hand=["camp/fire!p1"], others=[{"hand": ["ritual/fight!p0"]}, {}]), 1)
    assert (state.players[1].hand, texts(state.discarded)) == ((), ["ritual/fight"])
    assert texts(state.players[0].hand) == ["camp/fire!p1"]


def test_l3_a_hidden_hand_leaves_unseen():
    one, other = (
        position(load(hidden_hands), others=[{"hand": [hand]}, {}], stack=[top]).step(Leave(1), 1)
        for hand, top in (("camp/fire", "hunt/water"), ("hunt/water", "camp/fire"))
    )
    assert texts(one[0].removed) == ["camp/fire"]
    assert (one[0].view(0), one[1]) == (other[0].view(0), other[1])


def test_l3_a_tile_that_a_leaver_is_given_leaves_too():
    start = position(load(trading), **READY, others=[{"hand": ["camp/water"]}, {}], pool=["camp/hunt"])
    state = play(left(play(start, "offer hunt/fire p1"), 0), "give camp/water")
    assert (state.players[0].hand, texts(state.discarded), state.turn) == ((), ["camp/water"], 1)


def test_l3_a_leaver_draws_nothing():
    assert left(position(load(blind_refill), **THREE, stack=["camp/fire"] * 4), 0).stack_size == 4


def test_l4_a_leaver_cannot_win_and_is_placed_above_those_who_left_earlier():
    state = ended(left(scoring(9, 1, 8, 2), 0, 2))
    assert (state.winners, state.places) == ((3,), (4, 2, 3, 1))


def test_l4_if_a_rule_names_only_leavers_those_win_who_would_have_without_them():
    assert ended(left(scoring(7, 1, 5, 9, rules=MISERE), 1)).winners == (2,)


def test_l4_a_rule_that_always_names_the_leaver_gives_way_to_the_standings():
    rules = Ruleset.load(plugin(scoring=[Replace(Winners("top-score", lambda game: [0]))]))
    assert ended(left(scoring(1, 2, 3, rules=rules), 0)).places == (3, 2, 1)


def test_l5_three_who_were_dealt_in_still_have_no_discard_when_two_are_left():
    state = left(position(load(preset="tabletop"), **READY, **THREE), 1)
    state = play(state, "place hunt/fire d2 e2", "skip", *["take camp/hunt"] * 4)
    assert (state.turn, len(state.pool)) == (2, 1)


@pytest.mark.parametrize(
    ("rules", "scores", "places"),
    [
        (load(), (5, 9, 5, 1), (2, 1, 2, 4)),
        (load(), (9, 9, 5), (1, 1, 3)),
        (load(teams), (9, 6, 1, 6), (3, 1, 3, 1)),
        (load(cooperative), (30, 9), (1, 1)),
        (MISERE, (7, 1, 5, 9), (3, 1, 2, 4)),
    ],
    ids=["a tie", "a shared win", "teams", "one team", "the lowest wins"],
)
def test_e3_each_place_goes_to_those_who_would_win_without_the_earlier_ones(rules, scores, places):
    state = scoring(*scores, rules=rules)
    assert (state.places, ended(state).places) == ((), places)


def test_e3_a_tie_break_decides_any_place():
    others = [{"food": 5, "shelter": 6}, {"food": 5, "shelter": 7}]
    assert ended(position(load(leftovers), food=9, shelter=9, others=others)).places == (1, 3, 2)


def test_l2_a_leavers_missed_turns_are_forgotten_and_the_others_stay():
    assert left(position(**THREE, skips=[1, 2]), 2).to_position()["skips"] == [1]


def test_l1_a_forfeit_leaves_no_turn_to_come_or_to_miss():
    state = position(load(plugin(setup=[Replace(Setting("plays_on", False))])), **THREE, skips=[1])
    ended = left(state, 2)
    assert (ended.upcoming, ended.to_position().get("skips")) == ((), None)


def test_l1_a_forfeit_drops_a_question_to_the_seat_that_stays():
    state = position(
        load("mountain-tiles"), hand=["camp/hunt"], pool=["fire/mountain"], moment={"step": "refill"}
    )
    assert left(state.apply("take fire/mountain"), 1).question is None


def test_l1_the_end_is_logged_with_the_scores_and_the_winners():
    _, emitted = scoring(3, 2).step(Leave(0), 0)
    assert emitted[-1] == events.GameEnded(0, (3, 2), (1,), "E2")


def test_l3_a_leavers_hand_goes_on_the_earlier_discards():
    state = position(**READY, **THREE, discarded=["camp/fire"])
    assert texts(left(state, 0).discarded) == ["camp/fire", "hunt/fire"]


def test_l3_the_log_says_that_a_gift_to_a_leaver_has_left():
    give = ExtraAction("give", lambda game: game.move(game.pool[0], POOL, 2))
    state = left(position(load(plugin(actions=[give])), **READY, **THREE), 2)
    assert state.step("give")[1][-1] == events.Changed(2, "hand", "L1")
