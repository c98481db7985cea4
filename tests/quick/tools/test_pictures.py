from xml.etree import ElementTree

import pytest

import trade_scene
from sapiens_rules import Cell, Record, Ruleset, SetupError
from sapiens_rules.plugin import Memory, Scene
from sapiens_rules.testing import position
from support import PROMOS, failure, load, plugin, random_record

HOSTILE = '</script><img src=x onerror="document.title=1">&\x1b[2J'
TABLE = {
    "tiles": ["camp/hunt b2 c2", "hunt/fire c3 c4"],
    "abandoned": ["picking/water e2 e3"],
    "pieces": {"e4": "bear"},
    "unclaimed": {"a1": "fire", "c5": "ritual"},
    "hand": ["hunt/water!p1"],
    "held": ["camp"],
    "used": ["feast"],
    "food": 5,
    "counters": {"steak": 2},
    "pool": ["camp/fire"],
    "others": [{"board": "C4/1 P1"}],
}


def parts(svg, kind):
    return [part for part in ElementTree.fromstring(svg).iter() if part.get("class") == kind]


def test_the_text_shows_everything_without_colour(snapshot):
    assert str(position(**TABLE)) == snapshot


def test_the_picture_has_each_thing_and_an_id_for_each_cell():
    state = position(**TABLE)
    svg = state._repr_svg_()
    assert [
        len(parts(svg, kind)) for kind in ("living", "abandoned", "tile", "held", "used", "highlight")
    ] == [2, 1, 2, 1, 1, 0]
    assert [cell.get("id") for cell in parts(svg, "cell")][-3:] == ["p0-f5", "p1-a1", "p1-b1"]
    words = set(ElementTree.fromstring(svg).itertext())
    assert {"bear", "ritual token", "hunt", "p1", "7/3", "food 5, shelter 0, steak 2"} <= words
    assert len(parts(state.to_svg(1), "cell")) == 2


def test_highlights_follow_the_actions():
    state = position(tiles=["camp/hunt b2 c2"], hand=["hunt/fire"], held=["camp"])
    cells = {cell for action in state.legal_actions()[:-1] for cell in (action.first, action.second)}
    assert len(parts(state.to_svg(highlight=state.legal_actions()), "highlight")) == len(cells)
    assert len(parts(state.to_svg(1, highlight=[(1, Cell("a1")), (0, Cell("b1"))]), "highlight")) == 1
    assert len(parts(Record.start(state).then(state.legal_actions()[0])._repr_svg_(), "highlight")) == 2
    first = state.legal_actions()[0]
    assert (state.to_svg(highlight=first), state.to_svg(highlight=None)) == (
        state.to_svg(highlight=[first]),
        state.to_svg(),
    )
    assert "highlight takes actions" in failure(SetupError, state.to_svg, highlight=["b2"])


def test_a_picture_shows_nothing_hidden():
    state = random_record(load(*PROMOS, trade_scene), players=4, moves=50).state
    other = state.view(0).sample(1)
    assert (
        (other.to_svg(), str(other))
        == (state.to_svg(), str(state))
        == (state.view(0).to_svg(), str(state.view(0)))
    )


@pytest.mark.parametrize(
    "show", [str, lambda state: "".join(ElementTree.fromstring(state.to_svg(names=[HOSTILE] * 2)).itertext())]
)
def test_users_text_stays_text(show):
    rules = Ruleset.load(
        plugin(state=[Memory("note", "", per_seat=True)], scene_bonuses=[Scene("song", symbol="<&")])
    )
    shown = show(position(rules, data={"note": HOSTILE}, hand=["camp/song"]))
    assert "</script><img" in shown
    assert "\x1b" not in shown


def test_the_page_is_self_contained_and_a_name_cannot_leave_its_script():
    page = Record.start(position(), [HOSTILE, "b"]).then("pass").to_html()
    assert (page.count("</script>"), page.count("<img")) == (2, 0)
    assert "https:" not in page


def test_one_column_makes_a_narrower_and_taller_picture():
    def size(**arguments):
        picture = ElementTree.fromstring(load().new_game(2, 1).to_svg(**arguments))
        return [*map(float, picture.get("viewBox").split()[2:])]

    (width, height), (usual_width, usual_height) = size(columns=1), size()
    assert width < usual_width
    assert height > usual_height
