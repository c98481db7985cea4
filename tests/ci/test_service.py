"""docs/examples/service.py, the server of the example app."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
from fastapi.testclient import TestClient

import hidden_hands
from sapiens_rules import Ruleset
from service import Games, make_app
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
    command = [sys.executable, "-B", EXAMPLES / "service.py", folder / "games.db", "0"]
    environment = {**os.environ, "PYTHONPATH": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        port = int(process.stdout.readline().split()[-1])
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
                yield client
        finally:
            process.kill()


@pytest.fixture
def client(tmp_path):
    return TestClient(make_app(Games(tmp_path / "games.db")))


def create(client, **body):
    """The path of each seat, and last the spectators'."""
    keys = client.post("/games", json=body).json()
    return [f"/games/{key}" for key in (*keys["seats"], keys["spectator"])]


def first_move(client, path):
    screen = client.get(path).json()
    return {"revision": screen["revision"], "action": screen["table"]["choices"][0]["action"]}


def play(client, paths, moves):
    table = client.get(paths[0]).json()["table"]
    while moves and not table["result"]:
        path = paths[table["current_player"]]
        table, moves = client.post(f"{path}/play", json=first_move(client, path)).json()["table"], moves - 1
    return table


def test_games_survive_a_restart_and_an_upgrade_of_a_plugin(tmp_path):
    (info := tmp_path / "house-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: house\nVersion: 1")
    (info / "entry_points.txt").write_text("[sapiens_rules]\nhouse = house_rule")
    (tmp_path / "house_rule.py").write_text(PLUGIN.format(version=1))
    with running(tmp_path) as client:
        assert "house" in [plugin["name"] for plugin in client.get("/plugins").json()]
        going, ended = (create(client, rules={"plugins": ["house"]}) for _ in range(2))
        play(client, going, moves=1)
        client.post(f"{ended[1]}/resign", json={"revision": 0})
        log, result = (
            client.get(going[0]).json()["table"]["log"],
            client.get(ended[0]).json()["table"]["result"],
        )
    assert "Red gains 100 shelter" in log
    assert result == {"scores": [0, 50], "winners": [0], "forfeit": {"seat": 1, "reason": "resignation"}}

    (tmp_path / "house_rule.py").write_text(PLUGIN.format(version=2))
    with running(tmp_path) as client:
        assert client.get(going[0]).json()["table"]["log"][:-1] == log
        assert client.get(ended[0]).json()["table"]["result"] == result
        later = play(client, going, moves=12)["log"]
    assert later[: len(log)] == log
    assert "Blue gains 200 shelter" in later


def test_a_game_for_three_has_a_replay_once_it_is_over(client):
    paths = create(client, players=3, names=["a", "<b>", "c"], rules={"preset": "tabletop"})
    assert [client.get(path).json()["table"]["seat"] for path in paths] == [0, 1, 2, None]
    assert client.get(f"{paths[0]}/replay").status_code == 409
    play(client, paths, moves=15)
    client.post(f"{paths[2]}/resign", json={"revision": 15})
    assert client.get(f"{paths[0]}/replay").status_code == 409
    client.post(f"{paths[1]}/resign", json={"revision": 16})
    assert "<title>Sapiens: a, &lt;b&gt;, c</title>" in client.get(f"{paths[3]}/replay").text


def test_only_the_seat_that_must_act_can_move_and_only_the_mover_can_undo(client):
    red, blue, spectator = create(client)
    move = first_move(client, red)
    refusal = client.post(f"{blue}/play", json=move, params={"language": "ja"}).json()["detail"]
    assert refusal["reason"] == "手番は青ではなく赤です"
    assert client.post(f"{spectator}/play", json=move).status_code == 409
    assert client.post(f"{spectator}/resign", json={"revision": 0}).status_code == 403
    assert client.post(f"{red}/play", json=move).json()["can_undo"]
    assert client.post(f"{blue}/undo", json={"revision": 1}).status_code == 409
    assert client.post(f"{red}/undo", json={"revision": 1}).json()["table"]["log"] == []


def test_after_a_resignation_nobody_can_move_or_undo(client):
    red, blue, _ = create(client)
    client.post(f"{red}/play", json=first_move(client, red))
    move = first_move(client, red) | {"revision": 2}
    client.post(f"{blue}/resign", json={"revision": 1})
    assert client.get(red).json()["table"]["choices"] == []
    assert client.post(f"{red}/play", json=move).is_client_error
    assert client.post(f"{red}/undo", json={"revision": 2}).is_client_error


def test_of_one_move_sent_many_times_at_once_one_is_played(client):
    red, *_ = create(client)
    move = first_move(client, red)
    with ThreadPoolExecutor(8) as pool:
        statuses = pool.map(lambda _: client.post(f"{red}/play", json=move).status_code, range(16))
    assert sorted(statuses) == [200] + [409] * 15
    assert client.get(red, params={"after": 1}).json() is None


@pytest.mark.parametrize(
    "body",
    [
        [],
        {"players": 9},
        {"names": ["one"]},
        {"rules": {"plugins": ["x.py"]}},
        {"rules": {"components": "a"}},
    ],
    ids=json.dumps,
)
def test_a_bad_request_is_the_clients_error(client, body):
    assert client.post("/games", json=body).is_client_error


def test_no_response_depends_on_a_secret(tmp_path, monkeypatch):
    """Each is the same when all that the seat may not know is drawn again."""
    rules = load(hidden_hands)
    client = TestClient(make_app(Games(tmp_path / "games.db", rules)))

    def shown(state):
        monkeypatch.setattr(Ruleset, "new_game", lambda *_: state)
        return client.get(create(client)[0]).json()

    for state in random_record(rules).states[:-1:12]:
        assert shown(state) == shown(state.view(0).sample(1))


def test_names_alone_give_the_number_of_players(client):
    assert len(create(client, names=["a", "b", "c"])) == 3 + 1


def test_a_body_that_is_no_command_gets_status_422(client):
    assert client.post("/games", json={"plugins": ["double-tiles"]}).status_code == 422
    move = {"revision": 0, "action": {"type": "plaec"}}
    assert client.post(f"{create(client)[0]}/play", json=move).status_code == 422
