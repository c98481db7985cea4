"""The example app, played in Chromium."""

import re
from random import Random

import hidden_hands
import redraw
import trade_scene
from browsing import click, is_over, log, move, visit
from support import EXAMPLES, PROMOS, load


def test_the_app_names_no_scene_bonus_or_clause():
    rules = load(*PROMOS)
    files = *EXAMPLES.glob("web_app.*"), EXAMPLES / "service.py"
    words = set(re.findall(r"\w+", "".join(file.read_text("utf-8") for file in files)))
    assert words & {*rules.scenes, *rules.clauses, "bonus", "bear", "steak"} == set()


def test_a_whole_game_by_mouse_under_house_rules(server, page):
    rng, undone = Random(1), 0
    visit(page, server.start(load(trade_scene, hidden_hands, redraw, preset="tabletop")))
    while not is_over(page):
        before = log(page)
        move(page, rng)
        if not undone and page.is_enabled("#undo"):
            click(page, "#undo")
            assert log(page) == before
            undone += 1
    scores = [int(heading.split()[-1]) for heading in page.locator("#result h3").all_inner_texts()]
    assert scores == list(server.record(page).state.scores)
    assert undone == 1
