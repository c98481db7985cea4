import pickle

import pytest

from sapiens_rules import (
    Action,
    Cell,
    Cells,
    Event,
    FormatError,
    Marker,
    NotationError,
    Seat,
    Tile,
    events,
)
from sapiens_rules.actions import Place, UseBonus
from sapiens_rules.testing import position
from support import PROMOS, earning, failure, load, texts

RULES = load(*PROMOS)


@pytest.mark.parametrize(
    "text",
    [
        *("place camp/hunt c3 d3", "place camp/hunt!p1 z26 z25", "abandon", "pass", "token water", "skip"),
        *(
            "bonus picking",
            "bonus feast camp/hunt c3 d3",
            "bonus hunt 3",
            "bonus ritual fire",
            "bonus fire p1 c3",
        ),
        *(
            "bonus water camp/hunt pool fire/fight",
            "bonus water camp/hunt p1 fire/fight",
            "bonus fight p1 camp/hunt",
        ),
        *("take water/mountain", "discard fire/fire", "drop camp/hunt"),
    ],
)
def test_an_action_reads_back_from_its_notation_json_and_pickle(text):
    action = RULES.parse(text)
    assert str(action) == text
    assert str(Action.from_json(action.to_json())) == text
    assert Action.from_json(action.to_json()) == action == pickle.loads(pickle.dumps(action))


@pytest.mark.parametrize(
    "typed",
    [
        "PLACE Camp/Hunt C3 D3",
        "  place\tcamp / hunt  c3 d3\n",
        "place hunt/camp d3 c3",
        "ｐｌａｃｅ　ｃａｍｐ／ｈｕｎｔ　ｃ３　ｄ３",  # noqa: RUF001
        "\u200bplace camp/hunt c3\u00a0d3",
    ],
)
def test_what_people_type(typed):
    assert RULES.parse(typed) == Place(Tile("camp", "hunt"), Cell("c3"), Cell("d3"))


def test_actions_are_made_for_match():
    match RULES.parse("bonus fire p1 c3"):
        case UseBonus("fire", (Seat() as seat, Cell(column, row))):
            assert (seat, column, row) == (1, 2, 2)
        case other:
            pytest.fail(repr(other))


def test_a_marker_may_be_left_out_where_one_tile_can_be_meant():
    keys = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire!p1"]}
    assert str(position(**keys).resolve("place hunt/fire d2 e2")) == "place hunt/fire!p1 d2 e2"
    both = position(**keys | {"hand": ["hunt/fire!p1", "hunt/fire"]})
    assert str(both.resolve("place hunt/fire d2 e2")) == "place hunt/fire d2 e2"
    two = position(**keys | {"hand": ["hunt/fire!p1", "hunt/fire!p0"]})
    assert "could mean any of hunt/fire!p1, hunt/fire!p0" in failure(
        NotationError, two.apply, "place hunt/fire d2 e2"
    )
    swap = earning("water", hand=["camp/fire!p1"], others=[{"hand": ["camp/fire!p0"]}])
    assert (
        str(swap.resolve("bonus water fire/camp 1 camp/fire")) == "bonus water camp/fire!p1 p1 camp/fire!p0"
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 'no action named ""'),
        ("plaec", 'no action named "plaec"'),
        ("place camp/hunt c3", "write it as: place TILE CELL CELL"),
        ("place camp c3 d3", '"camp" is not a tile'),
        ("place kamp/hunt c3 d3", 'no scene or half named "kamp"'),
        ("place camp/hunt c0 d3", '"c0" is not a cell'),
        ("token", "write it as: token SCENE"),
        ("token mountain", 'no scene named "mountain"'),
        ("bonus", 'no bonus named ""'),
        ("bonus hunt two", "expected a whole number"),
        ("bonus fire red c3", '"red" is not a seat'),
        ("take camp/hunt!curse:p1", 'no kind of marker named "curse"'),
        ("take camp/hunt!?:p1", '"?:p1" is not a marker'),
        ("skip it", "write it as: skip"),
        ("\x1b[2J", 'no action named "\\x1b[2j"'),
        ("x" * 2000, "it is longer than 1000 characters"),
        (None, "expected an action"),
        (7, "expected an action"),
        (UseBonus("hunt", 3), "expected an action"),
    ],
    ids=lambda text: ascii(text)[:30],
)
def test_text_that_is_no_action(text, words):
    assert words in failure(NotationError, RULES.parse, text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[]", "expected a table of keys and values"),
        ("{}", 'the key "type" is missing'),
        ('{"type": "placed"}', 'no type named "placed"'),
        ('{"type": "take"}', 'the key "tile" is missing'),
        ('{"type": "take", "tile": 3}', "tile: expected text in quotes"),
        ('{"type": "pass", "seat": 0}', 'no key named "seat"'),
        ('{"type": "use-bonus", "scene": "a", "choice": [[1]]}', "choice, item 1: expected a number"),
        ('{"type": "use-bonus", "scene": "a", "choice": ["p1 c3"]}', "choice, item 1: expected a number"),
    ],
)
def test_json_that_is_no_action(text, words):
    assert words in failure(FormatError, Action.from_json, text)


def test_an_event_is_frozen_and_pickles():
    event = position().step("pass")[1][0]
    assert (
        pickle.loads(pickle.dumps(event))
        == event
        == Event.from_json('{"type":"passed","seat":0,"cause":"T5"}')
    )
    with pytest.raises(AttributeError):
        event.seat = 1


def test_tiles_and_cells_are_frozen_values():
    tile = Tile.parse("camp/hunt!curse:p1")
    assert tile == Tile("camp", "hunt", Marker(1, "curse")) != tile.unmarked
    assert repr(tile.unmarked) == "Tile('camp', 'hunt')"
    for value, name in (
        (tile, "first"),
        (Cell("a1"), "row"),
        (position(), "pool"),
        (position().players[0], "food"),
    ):
        with pytest.raises(AttributeError):
            setattr(value, name, 1)


def test_cells_are_sets_that_do_not_wrap_round():
    corners = Cells(map(Cell, ["z26", "a1", "z1"]))
    assert texts(corners.around()) == ["b1", "y1", "a2", "z2", "z25", "y26"]
    assert (len(corners | corners.around()), corners & corners.around(), corners - corners) == (
        9,
        Cells(),
        Cells(),
    )
    with pytest.raises(TypeError):
        corners | {Cell("a1")}
    with pytest.raises(NotationError, match="a1 to f5"):
        position().players[0].board[Cell("z1")]


def test_vars_gives_an_events_fields():
    assert vars(events.TokenWon(0, "camp", "V3")) == {"seat": 0, "scene": "camp", "cause": "V3"}
    kinds = [kind for name in events.__all__ if hasattr(kind := getattr(events, name), "__match_args__")]
    assert [kind for kind in kinds if not hasattr(kind(*kind.__match_args__), "__dict__")] == []
