"""docs/examples/service.py, run as a process."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection

from support import EXAMPLES


@contextmanager
def service(database):
    with subprocess.Popen(
        [sys.executable, EXAMPLES / "service.py", database, "0"], stdout=subprocess.PIPE
    ) as process:
        port = int(process.stdout.readline().split()[-1])

        def call(path, body=None):
            connection = HTTPConnection("127.0.0.1", port)
            connection.request("GET" if body is None else "POST", path, body)
            with connection.getresponse() as response:
                return response.status, json.load(response)

        try:
            yield call
        finally:
            process.kill()


def play(call, paths, moves):
    view = call(paths[0])[1]["view"]
    while moves and view["current_player"] is not None:
        path = paths[view["current_player"]]
        choice = call(path)[1]["view"]["legal_actions"][0]
        status, reply = call(path, choice["text"] if moves % 2 else json.dumps(choice["action"]))
        assert status == 200
        view, moves = reply["view"], moves - 1
    return view


def test_a_game_survives_a_restart_and_each_seat_gets_its_view(tmp_path):
    with service(tmp_path / "games.db") as call:
        status, keys = call("/games", '{"players": 3}')
        paths = [f"/games/{key}" for key in (*keys["seats"], keys["spectator"])]
        assert (status, call(paths[1], "pass")[0], call(paths[3], "pass")[0]) == (201, 409, 409)
        assert call(paths[0], "abandon")[1]["clause"] == "A1"
        assert [call(paths[0], "nonsense")[0], call("/games", "[]")[0], call("/games/other")[0]] == [
            400,
            400,
            404,
        ]
        play(call, paths, moves=20)
        before = [call(path) for path in paths]
    with service(tmp_path / "games.db") as call:
        assert [call(path) for path in paths] == before
        assert [reply["view"]["seat"] for _, reply in before] == [0, 1, 2, None]
        assert "stack" not in before[0][1]["view"]["position"]
        assert play(call, paths, moves=1000)["winners"]


def test_every_client_gets_an_answer(tmp_path):
    with service(tmp_path / "games.db") as call, ThreadPoolExecutor(48) as clients:
        path = f"/games/{call('/games', json.dumps({'players': 2}))[1]['seats'][0]}"
        assert [call(at, start + "[" * 5000)[0] for at in ("/games", path) for start in ("", '{"a":')] == [
            400
        ] * 4
        assert {status for status, _ in clients.map(call, [path] * 96)} == {200}
