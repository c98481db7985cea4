"""Kinds of half, restrictions and earnings."""

import pytest

from house_rules import READY, TURN, house
from sapiens_rules import FormatError, PluginError
from sapiens_rules.plugin import (
    Cell,
    Cells,
    Earning,
    ExtraAction,
    Half,
    Remove,
    Requirement,
    Restriction,
    Reward,
    Scene,
    Terrain,
    Tiles,
    Wrap,
)
from sapiens_rules.testing import check_ruleset, play, position, refusal
from support import earning, failure, legal, points, texts, told


def test_a_half_says_where_it_lies_and_what_a_cave_pays():
    boat = Half(
        "boat", lies_on=(Terrain.WATERFALL, Terrain.CAVE), at_cave="lower", opens=False, text="Boats float."
    )
    rules = house(tile_types=[boat, Tiles("boats", {"hunt/boat": 1})])
    keys = {"board": "P1 P1 P2 W\n# # C7/3 #", "hand": ["hunt/boat"], "unclaimed": {"c2": "fire"}}
    state = position(rules, tiles=["camp/hunt a1 b1"], **keys)
    assert legal(state) == ["place hunt/boat c1 c2", "place hunt/boat c1 d1"]
    assert refusal(state, "place hunt/boat c2 c1") == "house.boat"
    assert told(state, "place hunt/boat c1 c2")[2:4] == [
        "p0 gains 3 shelter (house.boat)",
        "p0 loses the fire token (house.boat)",
    ]
    assert refusal(position(rules, **keys), "place hunt/boat c1 c2") == "house.boat"
    check_ruleset(rules, games=4)


def test_a_half_that_claims_as_usual_cites_the_base_games_clause_at_a_cave():
    rules = house(tile_types=[Half("wild", matches=("fire",)), Tiles("wilds", {"hunt/wild": 1})])
    keys = {"board": "P1 P1 P2\n# # C7/3", "hand": ["hunt/wild"], "unclaimed": {"c2": "fire"}}
    state = position(rules, tiles=["camp/hunt a1 b1"], **keys)
    assert "p0 gains 7 shelter (V3)" in told(state, "place hunt/wild c1 c2")


def test_a_half_that_claims_nothing_opens_on_any_token():
    rules = house(tile_types=[Half("camp", at_cave="lower", partner_lies_on=(Terrain.FOREST,), clause="P5")])
    state = position(rules, hand=["camp/hunt"], unclaimed={"f3": "fire", "c5": "water"})
    assert legal(state) == ["place camp/hunt f3 e3"]
    assert told(state, *legal(state))[:2] == [
        "p0 places camp/hunt on f3 and e3 (V1)",
        "p0 gains 4 shelter (P5)",
    ]
    assert refusal(state, "place camp/hunt c5 c4") == "P5"


def test_a_half_earns_what_its_function_says():
    def earning_with(bonuses):
        return earning(
            "camp", house(scene_bonuses=[Scene("song")], tile_types=[Half("camp", bonuses=bonuses)])
        )

    assert (
        earning_with(lambda game, touched: (*touched, "song", "hunt") * game.me.food).waiting
        == ("camp", "hunt") * 4
    )
    assert 'no Scene named "kamp"' in failure(PluginError, earning_with, lambda game, touched: ["kamp"])
    assert failure(TypeError, earning_with, lambda game, touched: None).endswith(
        'Half "camp" of plugin "house"'
    )


def test_a_restriction_holds_for_openings_and_for_either_half():
    fire = Restriction("dry", lambda game: game.me.board.forest, halves=("fire",))
    state = position(
        house(placement=[fire]), hand=["hunt/fire", "fire/water"], unclaimed={"f3": "hunt", "c5": "water"}
    )
    assert legal(state) == ["place fire/water c4 c5"]
    assert str(state.why_illegal("place hunt/fire f3 e3")) == "fire may not lie on e3 (house.dry)"
    assert refusal(position(state.rules, **READY), "place hunt/fire d2 e2") == "house.dry"
    nowhere = Restriction("nowhere", lambda game: game.me.board.cells)
    assert legal(position(house(placement=[nowhere]), hand=["hunt/fire"], unclaimed={"f3": "hunt"})) == [
        "pass"
    ]


def test_a_restriction_must_give_the_same_cells_each_time():
    answers = iter([Cells([Cell("d2")])])
    state = position(house(placement=[Restriction("a", lambda game: next(answers, Cells()))]), **READY)
    assert str(state.why_illegal(TURN[0])) == (
        "it is not listed, though no rule refuses it: "
        "some rule gives another answer each time it is asked (P1)"
    )


def test_earnings_change_what_cells_and_caves_pay():
    def lean(game, half, cell, usual):
        return usual - 3 if half == "hunt" and cell in game.me.board.forest else usual

    capped = Earning(
        "cap", "shelter", lambda game, half, cell, usual: min(usual, len(half) + cell.row - game.seat)
    )
    rules = house(placement=[Earning("lean", "food", lean), capped])
    state = position(
        rules, tiles=["camp/hunt d4 d3"], hand=["hunt/fire", "camp/hunt"], unclaimed={"f3": "fire"}
    )
    assert told(state, "place hunt/fire e3 f3")[1:4] == [
        "p0 gains nothing (house.lean)",
        "p0 gains 6 shelter (house.cap)",
        "p0 wins the fire token (V3)",
    ]
    assert points(play(state, "place hunt/fire e3 f3")) == (0, 6)
    assert told(state, "place camp/hunt e4 e3")[1] == "p0 gains 3 food (house.lean)"
    assert told(state, "place camp/hunt c4 c5")[1:3] == ["p0 gains 2 food (V2)", "p0 gains 1 shelter (V3)"]


def test_a_restart_is_refused_by_a_restriction_and_not_by_the_token():
    rules = house(placement=[Restriction("a", lambda game: Cells([Cell("c4")]))])
    state = position(rules, abandoned=["camp/hunt b2 c2"], hand=["hunt/fire"], unclaimed={"c5": "water"})
    assert [refusal(state, f"place hunt/fire {cells}") for cells in ("c5 c4", "c4 c5")] == ["house.a"] * 2


def test_a_neutral_half_may_be_a_tiles_first():
    state = position(
        house(tile_types=[Half("camp", neutral=True)]), tiles=["fire/water b2 c2"], hand=["camp/fire"]
    )
    assert "place camp/fire c3 b3" in legal(state)


def test_an_earning_of_shelter_is_for_caves_alone():
    rules = house(placement=[Earning("a", "shelter", lambda game, half, cell, usual: usual + 1)])
    assert points(play(position(rules, **READY), TURN[0])) == (3, 0)


def test_a_neutral_half_matches_nothing_whatever_it_lists():
    rules = house(tile_types=[Half("camp", neutral=True, matches=("hunt",))])
    state = position(rules, board="P1 P1 P1 P1", tiles=["hunt/water b1 a1"], hand=["camp/fire"])
    assert legal(state) == ["abandon"]


def test_tiles_and_pieces_that_share_a_cell_leave_the_other_cells_alone():
    lifted = [Remove(Restriction, "free-cells"), Remove(Restriction, "clear-of-abandoned")]
    keys = {"abandoned": ["camp/hunt d2 e2", "camp/fire d2 d3"], "pieces": {"e2": "bear"}}
    player = position(house(placement=lifted), **keys).players[0]
    assert texts(player.abandoned_cells) == texts(player.occupied) == ["d2", "e2", "d3"]


def test_a_restriction_may_have_exceptions_by_half_and_cell():
    def unless(game, half, cell):
        return (game.round, half, cell) == (2, "fire", Cell("e2"))

    forest = Restriction("a", lambda game: game.me.board.forest, halves=("fire",), unless=unless)
    assert legal(position(house(placement=[forest]), **READY)) == ["place hunt/fire c3 c4"]
    assert legal(position(house(placement=[forest]), **READY, round=2)) == ["place hunt/fire c3 c4", TURN[0]]


def test_a_table_by_half_is_narrowed_by_halves_or_by_an_exception():
    for fields in {"halves": ("hunt",)}, {"unless": lambda game, half, cell: half == "fire"}:
        lenient = Wrap(Restriction, "halves-match", lambda old, fields=fields: old.but(**fields))
        assert "place hunt/fire c3 b3" in legal(position(house(placement=[lenient]), **READY))


def test_a_way_with_no_requirement_offers_every_free_pair_of_cells():
    rules = house(placement=[Remove(Requirement, "cave")])
    state = position(rules, board="P1 P1", hand=["camp/fire"])
    assert legal(state) == ["place camp/fire a1 b1", "place camp/fire b1 a1"]


def test_a_reward_is_told_all_about_the_placement():
    seen = []
    note = Reward("note", lambda game, placing: seen.append(placing) or game)
    state = position(house(placement=[note]), board="C4/1 P1", hand=["camp/fire"])
    state.apply("place camp/fire a1 b1")
    (placing,) = seen
    assert str(placing.placed) == "camp/fire a1 b1"
    assert placing.on_caves == (("camp", Cell("a1")),)
    assert placing.way == "restart"


def test_an_earning_sees_the_turns_placement_as_made():
    late = Earning("a", "food", lambda game, half, cell, usual: usual + game.has_placed)
    assert points(play(position(house(placement=[late]), **READY), TURN[0])) == (4, 0)


def test_an_earning_is_cited_at_a_cave_with_no_token():
    more = Earning("more", "shelter", lambda game, half, cell, usual: usual + 1)
    state = position(house(placement=[more]), hand=["hunt/fire"])
    assert told(state, "place hunt/fire c1 c2")[1] == "p0 gains 3 shelter (house.more)"


@pytest.mark.parametrize(
    ("change", "may_overlap"),
    [
        (Remove(Restriction, "tokens-match"), True),
        (Remove(Reward, "cave"), True),
        (Restriction("a", lambda game: Cells()), False),
        (Remove(Requirement, "cave"), False),
    ],
)
def test_a_position_may_have_a_tile_on_a_token_only_if_the_rules_could_put_it_there(change, may_overlap):
    def read():
        return position(house(placement=[change]), tiles=["camp/hunt c1 c2"], unclaimed={"c1": "fire"})

    if may_overlap:
        assert read().players[0].unclaimed
    else:
        assert "lies on the unclaimed token" in failure(FormatError, read)


def test_a_ways_own_requirement_is_cited_after_a_house_rule_and_the_base_games_others_before():
    rules = house(placement=[Restriction("a", lambda game: Cells([Cell("e4")]))])
    assert refusal(position(rules, hand=["hunt/fire"]), "place hunt/fire d4 e4") == "house.a"
    assert refusal(position(rules, **READY), "place hunt/fire d4 e4") == "P7"


def test_an_effect_may_place_by_another_way():
    def restart(game):
        return game.place(game.me.hand[0], Cell("c5"), Cell("c4"), way="restart")

    state = position(house(actions=[ExtraAction("again", restart)]), **READY)
    assert points(state.apply("again")) == (0, 1)


def test_without_p2_an_abandoned_tile_and_a_piece_stay_under_a_new_tile():
    rules = house(placement=[Remove(Restriction, "free-cells"), Remove(Restriction, "clear-of-abandoned")])
    keys = {"tiles": ["camp/hunt b2 c2"], "abandoned": ["fire/water d2 d3"], "pieces": {"e2": "bear"}}
    player = position(rules, hand=["hunt/fire"], **keys).apply("place hunt/fire d2 e2").players[0]
    assert texts(player.tiles) == ["camp/hunt b2 c2", "hunt/fire d2 e2"]
    assert texts(player.abandoned) == ["fire/water d2 d3"]
    assert player.pieces == {Cell("e2"): "bear"}
