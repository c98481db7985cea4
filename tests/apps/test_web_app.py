"""The example app, played by mouse in Chromium."""

import re
import socket
from contextlib import contextmanager
from random import Random
from threading import Thread

import pytest

from sapiens_rules import Record
from support import EXAMPLES, PROMOS, load

RULES = {
    "promos": (PROMOS, "en"),
    "japanese": (PROMOS, "ja"),
    **{name: ((EXAMPLES / f"{name}.py",), "en") for name in ("trade_scene", "redraw", "hidden_hands")},
}


@contextmanager
def serving(app):
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


def click(page, selector, rng=None):
    targets = page.locator(selector)
    targets.nth(rng.randrange(targets.count()) if rng else 0).click()
    page.wait_for_selector("body[aria-busy=false]")


def choose(page, rng):
    while page.is_disabled("#play"):
        click(page, ".open", rng)


def test_the_app_names_no_scene_bonus_or_clause():
    rules = load(*PROMOS)
    text = "".join(file.read_text("utf-8") for file in EXAMPLES.glob("web_app.*"))
    assert set(re.findall(r"\w+", text)) & {*rules.scenes, *rules.clauses, "bonus", "bear", "steak"} == set()


@pytest.mark.browser
@pytest.mark.parametrize("name", RULES)
def test_a_whole_game_by_mouse(name, page, monkeypatch):
    import web_app

    (plugins, language), rng, records, errors = RULES[name], Random(1), [], []
    screen = web_app.screen
    monkeypatch.setattr(
        web_app, "screen", lambda record, *rest: records.append(record) or screen(record, *rest)
    )
    page.on("pageerror", errors.append)
    page.set_viewport_size({"width": 390 if name == "japanese" else 1280, "height": 800})
    with serving(web_app.make_app(load(*plugins), language, seed=3)) as address:
        page.goto(address)
        page.wait_for_selector("body[aria-busy=false]")
        undone = previewed = 0
        while not page.locator("#breakdown h2").count():
            before = page.inner_html("#log")
            choose(page, rng)
            previewed += bool(page.inner_text("#preview"))
            click(page, "#play")
            if undone < 3 and page.is_enabled("#undo"):
                click(page, "#undo")
                assert page.inner_html("#log") == before
                undone += 1
        final = records[-1].state
        assert (final.is_over, undone, previewed > 20, errors) == (True, 3, True, [])
        assert [int(h.split()[-1]) for h in page.locator("#breakdown h2").all_inner_texts()] == [
            *final.scores
        ]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if language == "ja":
            assert re.findall(r"[a-z]{3,}", page.inner_text("body")) == []


@pytest.mark.browser
@pytest.mark.parametrize("name", ["promos", "hidden_hands"])
def test_no_response_depends_on_a_secret(name, monkeypatch):
    """At each move, every response is the same when all that the person may not know is drawn afresh."""
    from fastapi.testclient import TestClient

    import web_app

    rules, rng = load(*RULES[name][0]), Random(0)
    app, record = web_app.make_app(rules), Record.start(rules.new_game(2, 0))

    def responses(state):
        with monkeypatch.context() as patch:
            patch.setattr(type(rules), "new_game", lambda *_: state)
            game = f"/games/{client.post('/games').json()['key']}"
        shown = client.get(game).json()
        moves = [{"action": choice["action"]} for choice in shown["choices"][::7]]
        return shown, [client.post(f"{game}/preview", json=move).json() for move in moves]

    with TestClient(app) as client:
        while not (state := record.state).is_over:
            if state.current_player == web_app.PERSON:
                assert responses(state) == responses(state.view(0).sample(1))
            record = record.then(rng.choice(state.legal_actions()))


@pytest.mark.browser
def test_the_log_does_not_name_a_tile_that_went_to_a_hidden_hand():
    import web_app
    from sapiens_rules import Narrator

    rules, rng = load(EXAMPLES / "blind_refill.py", EXAMPLES / "hidden_hands.py"), Random(0)
    record = Record.start(rules.new_game(2, 0))
    while record.state.round < 2:
        record = record.then(rng.choice(record.state.legal_actions()))
    log = web_app.screen(record, narrator := Narrator(rules), 2)["log"]
    draws = [event for told in record.events for event in told if getattr(event, "target", "") in (0, 1)]
    assert [(event.target, narrator.say(event) in log) for event in draws] == [(0, True), (1, False)]
