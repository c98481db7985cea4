"""The example site, played in Chromium."""

import re
from random import Random

import pytest

from browsing import (
    NEXT,
    PHONE,
    begin,
    choose,
    click,
    faults_on_a_phone,
    finish_turn,
    is_over,
    links,
    log,
    move,
    settle,
)
from sapiens_rules import Ruleset
from sapiens_rules.testing import position
from support import PROMOS, earning


@pytest.fixture
def app(site):
    """A new game against a bot."""
    return begin(site.visitor(), "Ann", "Bot")


@pytest.fixture
def trio(site):
    """The pages of three people. Cy's is a phone."""
    ann = begin(site.visitor(), "Ann", "Bob", "Cy")
    sent = links(ann)
    return ann, site.visitor(sent["Bob"]), site.visitor(sent["Cy"], PHONE)


def test_a_whole_game_by_keyboard(app, site):
    for _ in range(20):
        app.keyboard.press("Tab")
        if app.locator(".next:focus").count():
            break
    while not is_over(app):
        assert app.locator(".next:focus, #buttons button:focus, #play:focus").count() == 1
        app.keyboard.press("Enter")
        settle(app)
    assert site.record(app).is_over


def test_a_whole_game_by_mouse_under_house_rules(site):
    rng, undone = Random(1), 0
    page = begin(site.visitor(), "Ann", "Bot", plugins=["trade-scene", "hidden-hands", "redraw"])
    while not is_over(page):
        before = log(page)
        move(page, rng)
        if not undone and page.is_enabled("#undo"):
            click(page, "#undo")
            assert log(page) == before
            undone += 1
    assert undone == 1


@pytest.mark.parametrize(("width", "seats"), [(360, 4), (320, 2)])
def test_a_whole_game_on_a_phone_in_japanese(site, width, seats):
    rng, phone = Random(2), PHONE | {"viewport": {"width": width, "height": 640}}
    page = begin(site.visitor(device=phone, locale="ja"), "赤", *["ボット"] * (seats - 1), plugins=PROMOS)
    while not is_over(page):
        click(page, NEXT if page.is_disabled("#play") else "#play", rng)
        assert faults_on_a_phone(page) == set()
        assert re.findall(r"[A-Za-z]{2,}|\bp\d", page.inner_text("body")) == []
    page.click("#showHelp")
    assert re.findall(r"[A-Za-z]{2,}", page.inner_text("#help")) == []


def test_on_a_phone_help_can_be_closed_from_its_end(site):
    page = begin(site.visitor(device=PHONE), "Ann", "Bot")
    page.tap("#showHelp")
    page.locator("#topics p").last.scroll_into_view_if_needed()
    box = page.locator("#help button").bounding_box()
    page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    page.wait_for_selector("#help", state="hidden")
    assert 0 <= box["y"] < 100


def test_narrowing_the_window_keeps_the_picks(app):
    click(app, ".next")
    app.set_viewport_size(PHONE["viewport"])
    app.wait_for_function("document.querySelector('.board').offsetHeight > 450")
    assert app.locator(".picked").count() == 1


def test_both_boards_are_in_view_on_a_laptop(app):
    boxes = [board.bounding_box() for board in app.locator(".board").all()]
    assert [box["y"] + box["height"] <= 800 and box["x"] + box["width"] <= 1280 for box in boxes] == [
        True,
        True,
    ]


def test_holding_enter_picks_once(app):
    app.locator(".next").first.focus()
    for _ in range(12):
        app.keyboard.down("Enter")  # each but the first is a repeat
        settle(app)
    assert (app.locator(".picked").count(), log(app)) == (1, "")


def test_a_placement_shows_its_halves_and_a_last_move_says_that_it_is_final(app):
    choose(app)
    assert (app.locator(".coming").count(), "undone" in app.inner_text("#preview")) == (2, False)
    while not app.inner_text("#prompt").startswith("discard"):
        click(app, "#play")
        choose(app)
    assert "This cannot be undone." in app.inner_text("#preview")


def test_an_abandoned_tile_is_hatched_and_a_living_ritual_is_not(site, monkeypatch):
    start = position(tiles=["ritual/camp b2 c2"], abandoned=["ritual/fire e2 e3"])
    monkeypatch.setattr(Ruleset, "new_game", lambda *_: start)
    page = begin(site.visitor(), "Ann", "Bot")
    is_hatched = "half => getComputedStyle(half).backgroundImage !== 'none'"
    halves = [page.locator(f"[data-pick=p0-{cell}] .half") for cell in ("b2", "e2")]
    assert [half.evaluate(is_hatched) for half in halves] == [False, True]


def test_the_start_screen_sets_options_and_says_why_it_cannot_start(site):
    page = site.visitor()
    page.click("summary")
    page.check("[name=teams]")
    page.check("[name=remove_tiles]")
    page.fill("[name=cash_from]", "1")
    page.select_option("[name=fight_targets]", "any-hand")
    page.click("#begin")
    page.wait_for_selector("#refusal:has-text('for 4 players')")
    options = site.record(begin(page, "a", "Bot", "Bot", "Bot")).state.rules.options
    assert [options[name] for name in ("remove_tiles", "cash_from", "fight_targets")] == [True, 1, "any-hand"]
    assert "a and Bot (3) are a team" in page.inner_text("#notices")


def test_a_name_stays_text(site):
    page = begin(site.visitor(), "<img src=x>", "<b>Bob")
    assert "<b>Bob" in links(page)
    assert page.locator("img").count() == 0


def test_reload_a_new_game_and_a_restart_lose_no_game(app, site):
    move(app)
    played, address = log(app), app.url
    app.reload()
    app.wait_for_selector(".board")
    assert log(app) == played

    app.click("#newGame")
    app.click("#ask button >> nth=0")
    assert app.url == address
    app.click("#newGame")
    app.click("#yes")
    app.click("#games a:has-text('Ann (you), Bot')")
    app.wait_for_selector("#log li")
    assert log(app) == played

    site.stop()
    app.wait_for_selector("#message:has-text('does not answer')")
    site.start()
    app.wait_for_selector("#message:empty", state="attached")
    move(app)
    assert len(site.record(app).actions) == 2


def test_a_game_that_cannot_be_opened_says_why(site):
    page = begin(site.visitor(), "Ann", "Bot", plugins=["redraw"])
    site.stop()
    site.start()
    page.wait_for_selector("#message:has-text('cannot be opened'):has-text('redraw')")
    page.goto(page.url + "x")
    page.wait_for_selector("#message:has-text('no game has this link')")
    page.click("#newGame")
    page.wait_for_selector("#begin")


FAILURES = {
    "never arrives": (lambda route: route.abort(), 0),
    "gets an error page": (lambda route: route.fulfill(status=502, body="<html>"), 0),
    "stalls": (lambda route: None, 0),
    "arrives, and its answer is lost": (lambda route: (route.fetch(), route.abort()), 1),
}


@pytest.mark.parametrize("way", FAILURES)
def test_after_a_failed_move_the_page_says_so_and_shows_the_real_game(app, site, way):
    handler, moves = FAILURES[way]
    app.route("**/play?*", handler, times=1)
    move(app)
    assert "went wrong" in app.inner_text("#message")
    assert bool(log(app)) == bool(moves)
    move(app)
    assert len(site.record(app).actions) == moves + 1
    assert app.inner_text("#message") == ""


def test_the_page_recovers_when_its_first_requests_fail(app):
    app.route("**/games/**", lambda route: route.abort(), times=2)
    app.reload()
    app.wait_for_selector("#message:has-text('does not answer')")
    app.wait_for_selector(".next")
    app.wait_for_selector("#message:empty", state="attached")


def test_the_help_can_be_read_before_choosing(app):
    app.click("#showHelp")
    assert "whichever is lower" in app.inner_text("#help")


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


def test_a_hunt_has_only_live_buttons_that_say_what_they_do(site, monkeypatch):
    start = earning("hunt", counters={"steak": 1})
    monkeypatch.setattr(Ruleset, "new_game", lambda *_: start)
    page = begin(site.visitor(), "Ann", "Bot")
    assert page.locator("#buttons button").all_inner_texts() == ["use the hunt bonus", "skip"]
    click(page, "#buttons button")
    assert page.locator("#buttons button").all_inner_texts()[-1] == "get 1 steak, spend 2 steaks, gain 3 food"


@pytest.mark.parametrize("pause", [0, 80, 250])
def test_a_double_click_undoes_one_move(app, site, pause):
    move(app)
    move(app)
    assert site.record(app).undoable == 2
    app.hover("#undo")
    for _ in range(2):
        app.mouse.down()
        app.mouse.up()
        app.wait_for_timeout(pause)
    settle(app)
    assert len(site.record(app).actions) == 1


def test_another_players_undo_is_announced(trio):
    ann, bob, _ = trio
    move(ann)
    bob.wait_for_selector(".changed")
    click(ann, "#undo")
    bob.wait_for_selector("#notices:has-text('Ann took a move back')")
    assert bob.locator(".changed").count() == 0


def test_a_resignation_counts_though_another_player_has_moved_meanwhile(trio):
    ann, bob, cy = trio
    cy.tap("#resign")
    assert "The others play on" in cy.inner_text("#question")
    finish_turn(ann)
    cy.wait_for_selector("#log li")
    cy.tap("#yes")
    bob.wait_for_selector("#notices:has-text('Cy has resigned')")
    bob.click("#resign")
    assert "the game ends and you lose" in bob.inner_text("#question")
    bob.click("#yes")
    ann.wait_for_selector("#prompt:has-text('Bob resigns, and Ann wins')")


def test_the_others_can_time_out_a_player_and_play_on(site):
    ann = begin(site.visitor(), "Ann", "Bob", "Bot", minutes=0.02)
    bob = site.visitor(links(ann)["Bob"])
    bob.click("#overdue button:has-text('Time out Ann')")
    assert ann.locator("#overdue button").count() == 0
    assert "Your time is up" in ann.inner_text("#hurry")
    bob.click("#yes")
    ann.wait_for_selector("#notices:has-text('Ann has run out of time')")
    finish_turn(bob)
    assert site.record(bob).state.round == 2
