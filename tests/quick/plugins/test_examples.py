"""The house rules of docs/examples, each by its effect, and all together."""

import big_hands
import camp_two
import dice_hunt
import leftovers
import redraw
import shy_tiles
import solo
import trade_scene
import trading
import wild_half
from sapiens_rules.testing import play, position, refusal
from support import earning, legal, load, points, random_record, texts, told

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}


def test_camp_gives_2_and_so_does_its_token():
    assert points(play(earning("camp", load(camp_two), held=["camp"]), "bonus camp", "token camp")) == (4, 4)


def test_the_ninth_scene_has_tiles_a_token_a_colour_and_a_choice():
    rules = load(trade_scene)
    state = earning("trade", rules)
    assert [points(play(state, action)) for action in legal(state, "bonus")] == [(6, 0), (4, 2)]
    assert play(position(rules, **READY, held=["trade"]), "token trade").waiting == ("trade",)
    assert len(rules.new_game().stack) == len(load().new_game().stack) + 8
    assert any("trade" in rules.new_game(2, seed).players[0].unclaimed.values() for seed in range(3))
    assert "#8e5bb5" in state.to_svg()


def test_a_wild_half_matches_any_scene_and_borrows_its_bonus():
    rules = load(wild_half)
    state = position(rules, tiles=["camp/hunt b2 c2", "camp/fire e3 d3"], hand=["water/wild"])
    assert told(state, "place water/wild c4 c3")[1:] == [
        "p0 gains 3 food (V2)",
        "p0 earns the hunt bonus (wild-half.wild)",
        "p0 earns the fire bonus (wild-half.wild)",
    ]
    assert play(
        position(rules, tiles=["camp/wild b2 c2"], hand=["hunt/fire"]), "place hunt/fire d2 e2"
    ).waiting == ("hunt",)
    assert points(
        play(position(rules, hand=["camp/wild"], unclaimed={"c5": "fire"}), "place camp/wild c4 c5")
    ) == (0, 6)


def test_bigger_hands_and_a_head_start():
    state = load(big_hands).new_game(3, 0)
    assert ([len(player.hand) for player in state.players], len(state.pool)) == ([5, 5, 5], 6)
    assert [points(state, seat) for seat in range(3)] == [(0, 0), (1, 1), (2, 2)]


def test_leftover_steaks_score_and_the_higher_total_breaks_ties():
    others = [{"food": 5, "shelter": 6}, {"food": 5, "shelter": 5}]
    end = play(position(load(leftovers), turn=2, shelter=9, counters={"steak": 3}, others=others), "pass")
    assert (end.scores, end.winners) == ((5, 5, 5), (0,))


def test_no_tile_may_touch_a_bear():
    state = position(load(shy_tiles), **READY, pieces={"e3": "bear"})
    assert (
        str(state.why_illegal("place hunt/fire d2 e2")) == "fire on e2 would touch a bear (shy-tiles.bears)"
    )
    assert legal(state) == ["place hunt/fire c3 c4"]


def test_the_pool_can_be_redrawn_once_for_2_food():
    keys = {**READY, "pool": ["camp/fire!p1"], "stack": ["fire/water"] * 6}
    after = play(position(load(redraw), **keys, food=5), "redraw")
    assert (points(after), texts(after.pool), texts(after.stack)) == (
        (3, 0),
        ["fire/water"] * 5,
        ["fire/water", "camp/fire"],
    )
    assert str(after.why_illegal("redraw")) == "p0 has already redrawn the pool (redraw.redraw)"
    assert "shelter 0, redrawn\n" in str(after)
    assert refusal(position(load(redraw), **keys, food=1), "redraw") == "redraw.redraw"


def test_hunt_rolls_a_die_and_a_seed_gives_the_same_game():
    rules = load(dice_hunt)
    assert {
        points(play(earning("hunt", rules, die={"seed": seed}), "bonus hunt"))[0] for seed in range(30)
    } == {5, 6, 7, 8}
    assert random_record(rules, seed=3) == random_record(rules, seed=3)
    view = earning("hunt", rules).view(0)
    assert len({points(view.sample(seed).apply("bonus hunt")) for seed in range(30)}) == 4


def test_a_solo_game_lasts_12_turns():
    end = random_record(load(solo), players=1).state
    assert (end.round, end.winners) == (12, (0,))
    assert random_record(load(solo)).actions == random_record(load()).actions


def test_a_seat_is_told_what_it_is_offered_and_gives_back_that_tile_or_another():
    start = position(load(trading), **READY, others=[{"hand": ["camp/water"]}])
    asked = play(start, "offer hunt/fire p1")
    assert asked.view(1).prompt == "p1 is offered hunt/fire, and must give a tile back"
    assert "offered" not in str(play(asked, "give hunt/fire"))
    assert legal(play(asked, "give hunt/fire")) == legal(start, "place")
    assert [texts(p.hand) for p in play(asked, "give camp/water").players] == [["camp/water"], ["hunt/fire"]]
