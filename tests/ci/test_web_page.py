"""The example site, played in Chromium by several people."""

import re
from random import Random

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
)
from support import EXAMPLES, PROMOS, load


def test_the_site_names_no_scene_bonus_or_clause():
    rules = load(*PROMOS)
    files = *(EXAMPLES / "web").iterdir(), EXAMPLES / "web_site.py"
    words = set(re.findall(r"\w+", "".join(file.read_text("utf-8") for file in files)))
    assert words & {*rules.scenes, *rules.clauses, "bonus", "bear", "steak"} == set()


def test_a_whole_game_for_three_with_a_bot_a_spectator_and_a_leaver(site):
    rng, ann = Random(1), begin(site.visitor(), "Ann", "Bot", "Cy")
    sent = links(ann)
    cy, spectator = site.visitor(sent["Cy"], PHONE), site.visitor(sent["Spectators"])
    assert "You are watching" in spectator.inner_text("#notices")
    assert spectator.locator(NEXT).count() == 0

    for _ in range(2):
        finish_turn(ann, rng)
        cy.wait_for_selector(NEXT)
        assert [news.split()[0] for news in cy.locator("#news li").all_inner_texts()] == ["Ann", "Bot"]
        assert cy.locator(".cell .changed").count() >= 4
        assert faults_on_a_phone(cy) == set()
        finish_turn(cy, rng)
    ann.click("#resign")
    ann.click("#yes")
    while not is_over(cy):
        move(cy, rng)

    record = site.record(cy)
    spectator.wait_for_selector("#replay")
    order = sorted(zip(record.places, record.names, record.scores, strict=True))
    assert spectator.locator("#result h2").all_inner_texts() == ["{}. {}: {}".format(*row) for row in order]
    assert order[2][:2] == (3, "Ann")
    assert spectator.locator(".total").last.inner_text().split()[1] == str(record.state.players[0].food)
    assert 0 <= cy.locator("#result").bounding_box()["y"] < 100


def test_a_round_of_the_sealed_auction(site):
    ann = begin(site.visitor(), "Ann", "Bob", "Bot", plugins=["sealed-auction"])
    bob = site.visitor(links(ann)["Bob"], PHONE)
    assert "Still to answer: Ann, Bob" in bob.inner_text("#notices")
    choose(bob)
    move(ann)
    bob.wait_for_selector("#log :text('Ann has answered')")
    assert "Ann has answered:" not in log(bob)
    assert "Still to answer: Bob" in bob.inner_text("#notices")
    click(bob, "#play")  # the pick has outlasted Ann's answer
    ann.wait_for_selector("#news :text('Nobody wins the auction')")
    finish_turn(ann)
    finish_turn(bob)
    ann.wait_for_selector("#notices:has-text('Still to answer: Ann, Bob')")
    assert site.record(ann).state.round == 2
