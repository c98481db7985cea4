"""Positions and components files."""

import json
import tomllib
from importlib.resources import files

import pytest

from sapiens_rules import FormatError, Ruleset
from sapiens_rules.testing import position
from support import SAMPLES, SAVED_AS, failure, load, points, texts

POSITION = (SAMPLES / "position-1.toml").read_text()
BOX = (SAMPLES / "components-1.toml").read_text()


def test_a_position_gives_what_it_says():
    state = load().from_position(SAMPLES / "position-1.toml")
    player = state.players[0]
    assert (texts(state.pool), texts(state.stack)) == (
        ["camp/hunt", "fire/fight!p1"],
        ["picking/water", "camp/feast"],
    )
    assert (texts(player.tiles), points(state), player.counters) == (
        ["camp/hunt a2 b2"],
        (0, 7),
        {"steak": 1},
    )
    assert ({str(cell): name for cell, name in player.pieces.items()}, player.held) == (
        {"b3": "bear"},
        ("camp",),
    )
    assert load().from_position(state.to_position()) == state


@pytest.mark.parametrize("way", SAVED_AS)
def test_files_as_people_save_them(way, tmp_path):
    (file := tmp_path / "file.toml").write_bytes(SAVED_AS[way](POSITION))
    assert load().from_position(file) == load().from_position(tomllib.loads(POSITION))
    file.write_bytes(SAVED_AS[way](BOX))
    assert Ruleset.load(components=file).new_game(2, 1) == Ruleset.load(
        components=tomllib.loads(BOX)
    ).new_game(2, 1)


def test_json_reads_as_toml_does(tmp_path):
    (file := tmp_path / "p.json").write_text(json.dumps(tomllib.loads(POSITION)), "utf-16")
    assert load().from_position(str(file)) == load().from_position(tomllib.loads(POSITION))


def test_a_files_text_may_stand_for_its_path():
    state = load().from_position(POSITION)
    assert (
        state
        == load().from_position(json.dumps(state.to_position()))
        == load().from_position(SAMPLES / "position-1.toml")
    )
    assert Ruleset.load(components=BOX) == Ruleset.load(components=SAMPLES / "components-1.toml")


def test_a_placed_tile_may_be_written_from_either_end():
    assert position(tiles=["hunt/camp c2 b2"]) == position(tiles=["camp/hunt b2 c2"])


def test_a_held_token_that_is_also_on_a_cave_is_read_with_a_warning():
    with pytest.warns(UserWarning, match="the fire token is also held"):
        assert position(held=["fire"], unclaimed={"c1": "fire"}) == position(held=["fire"])


INCOHERENT = [
    ({"poool": []}, 'no key named "poool"'),
    ({"others": [{"hands": []}]}, 'p1: no key named "hands"'),
    ({"others": []}, "players: these rules are for 2, 3, 4 players"),
    ({"turn": 2}, "turn: expected a whole number from 0 to 1"),
    ({"turn": True}, "turn: expected a whole number"),
    ({"pool": "camp/hunt"}, "pool: expected a list"),
    ({"pool": ["camp/hunt"] * 6}, "pool: it has 6 tiles"),
    ({"hand": ["camp/hunt"] * 5}, "p0, hand: it has 5 tiles"),
    ({"hand": ["camp/camp"]}, "p0, hand, item 1: these rules have no tile camp/camp"),
    ({"hand": ["camp/hunt!p2"]}, "p0, hand, item 1: camp/hunt!p2 carries the marker of a seat that"),
    ({"hand": ["camp/hunt!p1"] * 4}, "4 tiles carry the marker !p1"),
    ({"stack": ["camp/hunt!p1"]}, "stack, item 1: camp/hunt!p1 cannot carry a marker here"),
    ({"tiles": ["camp/hunt b1 b2"]}, "p0, tiles, item 1: b1 is rock"),
    ({"tiles": ["camp/hunt b2 c3"]}, "p0, tiles, item 1: b2 and c3 do not touch"),
    ({"tiles": ["camp/hunt b2"]}, "p0, tiles, item 1: expected a tile and its two cells"),
    (
        {"tiles": ["camp/hunt b2 c2"], "abandoned": ["camp/hunt c2 c3"]},
        "p0, tiles, item 1: camp/hunt b2 c2 lies on top of another tile",
    ),
    (
        {"tiles": ["camp/hunt a2 b2"], "unclaimed": {"a2": "camp"}},
        "p0, tiles, item 1: camp/hunt a2 b2 lies on the unclaimed token on",
    ),
    (
        {"tiles": ["camp/hunt b2 c2"], "pieces": {"b2": "bear"}},
        "p0, pieces, b2: a bear cannot stand on top of a tile",
    ),
    ({"pieces": {"b1": "bear"}}, "p0, pieces, b1: a bear cannot stand on rock"),
    ({"pieces": {"z9": "bear"}}, "p0, pieces, z9: z9 is off the board"),
    ({"pieces": {"b2": "bear", "b02": "bear"}}, 'p0, pieces: the key "b2" is given twice'),
    ({"pieces": {"b2": "beer"}}, 'p0, pieces, b2: no piece named "beer"'),
    ({"unclaimed": {"b2": "camp"}}, "p0, unclaimed, b2: a token lies on a cave or a waterfall"),
    ({"unclaimed": {"a1": "camp"}, "held": ["camp"]}, "p0, unclaimed, a1: the camp token is in two places"),
    ({"held": ["camp"], "used": ["camp"]}, "p0, used, item 1: the camp token is in two places"),
    ({"food": -1}, "p0, food: expected a whole number from 0 to 1000000000"),
    ({"food": "1"}, "p0, food: expected a whole number"),
    ({"food": 1.0}, "p0, food: expected a whole number"),
    ({"food": 1.5}, "p0, food: expected a whole number"),
    ({"counters": {"steaks": 1}}, 'p0, counters: no counter named "steaks"'),
    ({"others": [{"data": {"plains-open": True}}]}, 'p1, data: no memory named "plains-open"'),
    ({"board": ""}, "p0, board: there are no cells"),
    ({"board": "P1 P1\nP1"}, "p0, board, row 2: it has 1 cells"),
    ({"board": "C7 P1"}, 'p0, board, row 1: "C7" needs an upper and a lower value'),
    ({"board": "P1 X"}, 'p0, board, row 1: "X" is not a cell'),
    ({"board": "C7/3 C5/2"}, "p0, board: the caves on a1 and b1 touch"),
    ({"board": "P1 " * 27}, "p0, board: 27 by 1 is too large"),
    ({"moment": {"step": "over", "waiting": ["camp"]}}, "moment: nothing can wait in a game that is over"),
    ({"moment": {"step": "place", "passed": 1}}, "moment, passed: expected true or false"),
]


# pytest escapes a backslash in an id again at each collection, and mutmut collects twice.
@pytest.mark.parametrize(("keys", "words"), INCOHERENT, ids=lambda keys: str(keys)[:70].replace("\\", ""))
def test_an_incoherent_position_is_refused_with_its_place(keys, words):
    assert words in failure(FormatError, position, **keys)


def test_ones_own_box_is_dealt_and_the_stock_file_is_one():
    state = Ruleset.load(components=SAMPLES / "components-1.toml").new_game(2, 0)
    assert (state.players[0].board.width, len(state.stack)) == (6, 24 - 13)
    stock = Ruleset.load(components=str(files("sapiens_base") / "stock.toml"))
    assert repr(stock) == "<Ruleset of base, preset standard, own components>"
    assert stock.new_game(3, 5) == load().new_game(3, 5)


BAD_BOXES = [
    ("C7/3", "C7", 'left half 1, front, row 2: "C7" needs an upper and a lower value'),
    ("[tiles]", "[tile]", 'no key named "tile"'),
    ('"camp/hunt" = 6', '"camp/hunt" = 6\n"hunt/camp" = 1', "tiles, hunt/camp: camp/hunt is listed twice"),
    ('"camp/hunt" = 6', '"camp/hunt" = "6"', "tiles, camp/hunt: expected a whole number"),
    ('"camp/hunt"', '"camp/mountain"', 'tiles: no scene or half named "mountain"'),
    ("back =", "bak =", 'left half 1: no key named "bak"'),
    ("#    P2 F1\n", "", "left half 1, front, does not fit right half 1, front: they have 2 and 3 rows"),
    ("[[left]]", "[[left]", "not "),
]


@pytest.mark.parametrize(("old", "new", "words"), BAD_BOXES, ids=range(len(BAD_BOXES)))
def test_a_bad_components_file_is_refused_with_its_name_and_place(old, new, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-box.toml").write_text(BOX.replace(old, new, 1))
    message = failure(FormatError, Ruleset.load, components="my-box.toml")
    assert message.startswith("my-box.toml")
    assert words in message


def test_a_file_that_cannot_be_read(tmp_path):
    (tmp_path / "latin.toml").write_bytes(b"\n# \xe9\n")
    assert failure(FormatError, load().from_position, tmp_path / "latin.toml").endswith(
        "latin.toml: line 2 is not UTF-8 text; save the file as UTF-8"
    )
    (tmp_path / "noted.json").write_text("// a note\n{}")
    assert "not JSON: Expecting value: line 1 column 1" in failure(
        FormatError, load().from_position, tmp_path / "noted.json"
    )
    assert "cannot read it" in failure(FormatError, load().from_position, tmp_path)
    assert "expected the path of a file" in failure(FormatError, Ruleset.load, components=7)
