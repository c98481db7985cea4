"""The example app, played in Chromium."""

import re
from random import Random

import pytest

from browsing import NEXT, click, is_over, log, move, settle, visit
from sapiens_rules import Ruleset
from support import PROMOS, earning, load

PHONE = {"width": 390, "height": 800}


@pytest.fixture
def app(server, page):
    """The page of a new game of the base game, which must end with no error in its script."""
    errors = []
    page.on("pageerror", errors.append)
    visit(page, server.start(load()))
    yield page
    assert errors == []


def test_a_whole_game_by_keyboard(app, server):
    for _ in range(20):
        app.keyboard.press("Tab")
        if app.locator(".next:focus").count():
            break
    while not is_over(app):
        assert app.locator(".next:focus, #buttons button:focus, #play:focus").count() == 1
        app.keyboard.press("Enter")
        settle(app)
    assert server.record(app).is_over


SMALL_OR_HIDDEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const boxes = (selector) => all(selector).map((element) => element.getBoundingClientRect());
    const [next, [bar]] = [boxes(".next"), boxes("#controls")];
    return {
        small: boxes("main button, header button").some((box) => Math.min(box.width, box.height) < 44),
        tiny: all(".face").some((element) => parseFloat(getComputedStyle(element).fontSize) < 11),
        next_is_hidden: next.length && !next.some((box) => box.top >= 0 && box.bottom <= bar.top),
        too_wide: document.documentElement.scrollWidth > innerWidth,
    };
}"""


def test_a_whole_game_on_a_phone_in_japanese(server, page):
    rng = Random(2)
    page.set_viewport_size(PHONE)
    visit(page, server.start(load(*PROMOS), "ja"))
    while not is_over(page):
        click(page, NEXT if page.is_disabled("#play") else "#play", rng)
        assert {fault for fault, is_so in page.evaluate(SMALL_OR_HIDDEN).items() if is_so} == set()
        assert re.findall(r"[A-Za-z]{2,}|\bp\d", page.inner_text("body")) == []
    page.click("#showHelp")
    assert re.findall(r"[A-Za-z]{2,}", page.inner_text("#help")) == []


def test_narrowing_the_window_keeps_the_picks_and_their_size(app):
    click(app, ".next")
    app.set_viewport_size(PHONE)
    app.wait_for_function(f"Object.values(({SMALL_OR_HIDDEN})()).every((isSo) => !isSo)")
    assert app.locator(".picked").count() == 1


def test_reload_back_and_a_restart_find_the_same_game(app, server):
    move(app)
    played, address = log(app), app.url
    app.reload()
    app.wait_for_selector(".board")
    assert log(app) == played

    app.click("#newGame")
    app.wait_for_url(lambda url: url != address)
    app.wait_for_selector(".board")
    assert log(app) == ""
    app.go_back()
    app.wait_for_selector("#log li")
    assert log(app) == played

    server.stop()
    app.wait_for_selector("#message:has-text('does not answer')")
    home = server.start(load())
    app.wait_for_selector("#message:empty", state="attached")
    move(app)
    visit(app, home)
    assert app.url == address
    assert len(server.record(app).actions) == 2


def test_an_unknown_game_offers_a_new_one(app):
    app.goto(app.url + "x")
    app.wait_for_selector("#message:has-text('cannot be opened')")
    app.click("#newGame")
    app.wait_for_selector(".next")


FAILURES = {
    "never arrives": (lambda route: route.abort(), 0),
    "gets an error page": (lambda route: route.fulfill(status=502, body="<html>"), 0),
    "stalls": (lambda route: None, 0),
    "arrives, and its answer is lost": (lambda route: (route.fetch(), route.abort()), 1),
}


@pytest.mark.parametrize("way", FAILURES)
def test_after_a_failed_move_the_page_says_so_and_shows_the_real_game(app, server, way):
    handler, moves = FAILURES[way]
    app.route("**/play?*", handler, times=1)
    move(app)
    assert "went wrong" in app.inner_text("#message")
    assert bool(log(app)) == bool(moves)
    move(app)
    assert len(server.record(app).actions) == moves + 1
    assert app.inner_text("#message") == ""


def test_the_page_recovers_when_its_first_requests_fail(server, page):
    page.route("**/games**", lambda route: route.abort(), times=2)
    page.goto(server.start(load(), "ja"))
    page.wait_for_selector("#message:has-text('サーバー')")
    page.wait_for_selector(".next")
    page.wait_for_selector("#message:empty", state="attached")


def test_the_goal_and_the_help_can_be_read_before_choosing(app):
    assert "whichever is lower" in app.inner_text("#goal")
    app.click("#showHelp")
    assert "5/2" in app.inner_text("#help")
    assert "Camp gives 3 shelter" in app.inner_text("#help")


def test_the_page_says_what_to_pick_next_and_a_player_can_change_their_mind(app):
    first, *_, other = (tile.get_attribute("data-pick") for tile in app.locator(".next").all())
    click(app, f"[data-pick={first}]")
    after_the_tile = app.inner_text("#prompt")
    click(app, ".next")
    assert after_the_tile.startswith("Pick a cell for ")
    assert app.inner_text("#prompt") != after_the_tile
    click(app, f"[data-pick={other}]")
    assert [tile.get_attribute("data-pick") for tile in app.locator(".picked").all()] == [other]


def test_a_double_click_picks_once(app):
    app.locator(".next").first.dblclick()
    assert app.locator(".picked").count() == 1


def test_a_hunt_has_only_live_buttons_that_say_what_they_do(server, page, monkeypatch):
    start = earning("hunt", counters={"steak": 1})
    monkeypatch.setattr(Ruleset, "new_game", lambda *_: start)
    visit(page, server.start(load()))
    assert page.locator("#buttons button").all_inner_texts() == ["use the hunt bonus", "skip"]
    click(page, "#buttons button")
    assert page.locator("#buttons button").all_inner_texts()[-1] == "get 1 steak, spend 2 steaks, gain 3 food"


@pytest.mark.parametrize("pause", [0, 80, 250])
def test_a_double_click_undoes_one_move(app, server, pause):
    move(app)
    move(app)
    assert server.record(app).undoable == 2
    app.hover("#undo")
    for _ in range(2):
        app.mouse.down()
        app.mouse.up()
        app.wait_for_timeout(pause)
    settle(app)
    assert len(server.record(app).actions) == 1


def test_another_player_sees_a_move_and_then_a_resignation(server, page):
    visit(page, server.start(None, bot=None))
    guest = page.context.browser.new_page()
    visit(guest, page.locator("#invitations a").evaluate("link => link.href"))
    assert guest.locator(NEXT).count() == 0
    move(page)
    guest.wait_for_selector("#log li")
    guest.on("dialog", lambda dialog: dialog.accept())
    guest.click("#resign")
    page.wait_for_selector("#prompt:has-text('Blue resigns, and Red wins')")
    assert page.locator(NEXT).count() == 0
