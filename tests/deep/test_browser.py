"""The page and the picture in Chromium."""

import pytest

from sapiens_rules import Record
from support import PROMOS, load, random_record

NAMES = '</script><img src=x onerror="window.hit=1">', "Blue"


def test_the_page_steps_by_keys_buttons_and_slider(page, cli, tmp_path):
    game = random_record(load(*PROMOS))
    Record(game.states, game.actions, NAMES).write("game.toml")
    assert cli("show", "game.toml", "-o", "game.html").status == 0
    noticed = []
    page.on("pageerror", noticed.append)
    page.on("request", lambda request: noticed.append(request.url))
    page.goto(address := (tmp_path / "game.html").as_uri())

    def shows(move):
        assert page.inner_text("#caption").startswith(f"Move {move}," if move else "The start")
        assert page.input_value("#slider") == str(move)
        assert page.locator(".living").count() == sum(
            len(player.tiles) for player in game.states[move].players
        )

    shows(0)
    for key, move in (
        ("ArrowRight", 1),
        ("End", len(game.actions)),
        ("ArrowLeft", len(game.actions) - 1),
        ("Home", 0),
    ):
        page.keyboard.press(key)
        shows(move)
    page.fill("#slider", "40")
    shows(40)
    page.click("#next")
    shows(41)
    assert NAMES[0] in page.title()
    assert (noticed, page.evaluate("window.hit")) == ([address], None)


def test_a_click_reaches_a_cell_under_a_tile(page):
    state = random_record(load(), moves=1).state
    cell = state.players[0].tiles[0].first
    page.set_content(f'<div onclick="window.clicked = event.target.dataset.cell">{state.to_svg()}</div>')
    page.click(f"#p0-{cell}")
    assert page.evaluate("window.clicked") == str(cell)


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.set_content(random_record(load(), players=4, moves=20).to_html())
    boxes = [page.locator(f"#p{seat}-j7").bounding_box() for seat in range(4)]
    assert all(box["width"] > 25 and box["x"] + box["width"] <= 360 for box in boxes)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_on_a_phone_no_event_line_is_cut_off(page):
    page.set_viewport_size({"width": 390, "height": 740})
    page.set_content(random_record(load(*PROMOS)).to_html())
    cut_off = """() => frames.map((_, number) => {
        show(number);
        const aside = document.querySelector("aside");
        return aside.scrollHeight > aside.clientHeight || aside.scrollWidth > aside.clientWidth;
    })"""
    assert set(page.evaluate(cut_off)) == {False}


@pytest.mark.parametrize("size", [(360, 640), (900, 700), (1280, 800)], ids=str)
def test_the_board_stays_still_and_the_caption_in_view(page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.set_content(random_record(load(*PROMOS), players=3).to_html())
    page.evaluate("scrollTo(0, 250)")
    places = """() => frames.map((_, number) => {
        show(number);
        const [cell, caption] = ["p1-a1", "caption"].map((id) => part(id).getBoundingClientRect());
        return [cell.x, cell.y, caption.top >= 0 && caption.bottom <= innerHeight];
    })"""
    ((_, _, is_in_view),) = set(map(tuple, page.evaluate(places)))
    assert is_in_view
