"""The server of the example site."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from fastapi.testclient import TestClient

import web_site
from sapiens_rules import Ruleset
from support import EXAMPLES, load, random_record

PLUGIN = """
from sapiens_rules.plugin import About, Earning, Score, hookimpl
sapiens_plugin = hookimpl(lambda: About(version="{version}"))
sapiens_placement = hookimpl(lambda: [Earning("caves", "shelter", lambda *_: {version}00)])
sapiens_scoring = hookimpl(lambda: [Score("gift", lambda game, seat: 50 * (seat == {version} % 2))])
"""


@contextmanager
def running(folder):
    """The server as a process, which finds the plugins that are installed in a folder."""
    command = [sys.executable, "-B", EXAMPLES / "web_site.py", "--database", folder / "games.db", "--port=0"]
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        port = int(process.stdout.readline().split(b":")[-1])
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
                yield client
        finally:
            process.kill()


def serving(path, *examples):
    return TestClient(web_site.make_app(web_site.Games(path, [EXAMPLES / f"{name}.py" for name in examples])))


@pytest.fixture
def client(tmp_path):
    return serving(tmp_path / "games.db", "sealed_auction", "hidden_hands")


def create(client, *names, **setup):
    """The path of each person's seat, and last the spectators'."""
    players = [{"name": name, "is_bot": name == "bot"} for name in names or ("Red", "Blue")]
    keys = client.post("/games", json={"players": players, **setup}).json()
    return [f"/games/{key}" for key in (*keys["seats"], keys["spectator"]) if key]


def table(client, path):
    return client.get(path).json()["table"]


def first_move(client, path):
    screen = client.get(path).json()
    return {"params": {"sent": screen["sent"]}, "json": screen["table"]["choices"][0]["action"]}


def play(client, paths, moves):
    for _ in range(moves):
        path = paths[table(client, paths[0])["current_player"]]
        client.post(f"{path}/play", **first_move(client, path))
    return table(client, paths[0])


def test_games_survive_a_restart_and_an_upgrade_of_a_plugin(tmp_path):
    (info := tmp_path / "house-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: house\nVersion: 1")
    (info / "entry_points.txt").write_text("[sapiens_rules]\nhouse = house_rule")
    (tmp_path / "house_rule.py").write_text(PLUGIN.format(version=1))
    with running(tmp_path) as client:
        assert "house" in [plugin["name"] for plugin in client.get("/plugins").json()]
        going, ended = (create(client, plugins=["house"]) for _ in range(2))
        play(client, going, moves=1)
        client.post(f"{ended[1]}/resign")
        log, result = table(client, going[0])["log"], table(client, ended[0])["result"]
    assert "Red gains 100 shelter" in log
    assert result == {"scores": [0, 50], "winners": [0], "forfeit": {"seat": 1, "reason": "resignation"}}

    (tmp_path / "house_rule.py").write_text(PLUGIN.format(version=2))
    with running(tmp_path) as client:
        assert table(client, going[0])["log"][:-1] == log
        assert table(client, ended[0])["result"] == result
        later = play(client, going, moves=12)["log"]
    assert later[: len(log)] == log
    assert "Blue gains 200 shelter" in later


def test_a_game_whose_plugin_is_gone_says_so(client, tmp_path):
    red, *_ = create(client, plugins=["sealed-auction"])
    assert '"sealed-auction"' in serving(tmp_path / "games.db").get(red).json()["detail"]


def test_a_game_keeps_the_options_that_were_chosen(client):
    red, *_ = create(client, options={"remove_tiles": True})
    assert table(client, red)["pool"]["stack_size"] == 50 - 12


def test_a_game_for_three_has_a_replay_once_it_is_over(client):
    paths = create(client, "a", "<b>", "c")
    assert [table(client, path)["seat"] for path in paths] == [0, 1, 2, None]
    play(client, paths, moves=15)
    client.post(f"{paths[2]}/resign")
    assert client.get(f"{paths[0]}/replay").status_code == 409
    client.post(f"{paths[1]}/resign")
    assert "<title>Sapiens: a, &lt;b&gt;, c</title>" in client.get(f"{paths[3]}/replay").text


def test_a_bot_may_have_any_seat_and_has_no_link(client):
    blue, _ = create(client, "bot", "Blue", "bot")
    assert (table(client, blue)["seat"], table(client, blue)["to_act"]) == (1, [1])


def test_only_the_seat_that_must_act_can_move_and_only_the_mover_can_undo(client):
    red, blue, spectator = create(client, "赤", "青")
    move = first_move(client, red)
    refusal = client.post(f"{blue}/play?sent=0&language=ja", json=move["json"]).json()["detail"]
    assert refusal == "手番は青ではなく赤です"
    assert client.post(f"{spectator}/play", **move).status_code == 409
    assert client.post(f"{spectator}/resign").status_code == 403
    client.post(f"{red}/play", **move)
    assert [client.get(path).json()["can_undo"] for path in (red, blue, spectator)] == [True, False, False]
    assert [client.post(f"{path}/undo?sent=0").status_code for path in (blue, spectator)] == [409, 409]
    client.post(f"{red}/undo?sent=1")
    assert (table(client, blue)["log"], client.get(blue).json()["undoer"]) == ([], 0)


def test_of_one_move_sent_many_times_at_once_one_is_played(client):
    red, *_ = create(client)
    move = first_move(client, red)
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda _: client.post(f"{red}/play", **move).status_code, range(16))
    assert sorted(statuses) == [200] + [409] * 15
    assert client.get(red, params={"after": 1}).json() is None


def test_a_repeated_undo_takes_back_one_move(client):
    paths = create(client)
    play(client, paths, moves=2)
    assert [client.post(f"{paths[0]}/undo?sent=2").status_code for _ in range(2)] == [200, 409]


def test_answers_that_are_sent_at_once_all_count(client):
    *seats, _ = create(client, "a", "b", "c", "d", plugins=["sealed-auction"])
    moves = {path: first_move(client, path) for path in seats}
    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(lambda path: client.post(f"{path}/play", **moves[path]).status_code, seats)
    assert list(statuses) == [200] * 4
    assert table(client, seats[0])["log"][-1] == "Nobody wins the auction."


def test_only_another_player_can_time_out_only_the_seat_that_is_late(client, monkeypatch):
    red, blue, green, spectator = create(client, "Red", "Blue", "Green", minutes=2)
    unlimited = create(client)

    def status(path, seat):
        return client.post(f"{path}/time-out?seat={seat}").status_code

    assert status(blue, 0) == 409
    later = time.time() + 121
    monkeypatch.setattr(web_site, "time", SimpleNamespace(time=lambda: later))
    refused = [(unlimited[1], 0), (red, 0), (blue, 2), (spectator, 0)]
    assert [status(*request) for request in refused] == [409, 409, 409, 403]
    assert status(green, 0) == 200
    assert table(client, blue)["players"][0]["left"] == "time-out"
    assert status(green, 1) == 409


@pytest.mark.parametrize(
    "setup",
    [
        {"players": []},
        {"players": [{"name": ""}] * 2},
        {"plugins": ["x.py"]},
        {"plugins": [str(EXAMPLES / "teams.py")]},
        {"options": {"cash_from": 0}},
        {"components": "a"},
        {"minutes": 0},
    ],
    ids=range(7),
)
def test_a_bad_request_is_the_clients_error(client, setup):
    assert client.post("/games", json={"players": [{"name": "a"}] * 2, **setup}).is_client_error


def test_no_response_depends_on_a_secret(client, monkeypatch):
    """Each is the same when all that the seat may not know is drawn again."""

    def shown(state):
        monkeypatch.setattr(Ruleset, "new_game", lambda *_: state)
        return client.get(create(client, plugins=["hidden-hands"])[0]).json() | {"spectator": ""}

    for state in random_record(load(EXAMPLES / "hidden_hands.py")).states[:-1:12]:
        assert shown(state) == shown(state.view(0).sample(1))


def test_a_body_that_is_no_action_gets_status_422(client):
    assert client.post(f"{create(client)[0]}/play?sent=0", json={"type": "plaec"}).status_code == 422
