"""Kinds of half, restrictions and earnings."""

from house_rules import READY, TURN, house
from sapiens_rules import PluginError
from sapiens_rules.plugin import (
    Cell,
    Cells,
    Earning,
    Half,
    Remove,
    Restriction,
    Scene,
    Terrain,
    Tiles,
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
    assert told(state, "place hunt/fire e3 f3")[1:3] == [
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
