"""A small game service on SQLite. Run `python service.py games.db 8000`.

POST /games          {"players": 2}  ->  a secret key for each seat, and one for spectators
GET  /games/KEY                      ->  that seat's view
POST /games/KEY      an action, as notation or as JSON  ->  the view that follows, and the events
"""

import json
import secrets
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from sapiens_rules import Action, IllegalActionError, Ruleset, SapiensError, State

RULES = Ruleset.load("double-tiles", "mountain-tiles")
Reply = tuple[int, dict[str, Any]]


class Games:
    """Nothing is kept in memory, so a restart loses nothing."""

    def __init__(self, path: str) -> None:
        self.path = path
        with self.transaction() as db:
            db.execute("CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY, save TEXT NOT NULL)")
            db.execute("CREATE TABLE IF NOT EXISTS seats (key TEXT PRIMARY KEY, game INTEGER, seat INTEGER)")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60)) as db, db:
            db.execute("BEGIN IMMEDIATE")  # of two moves sent at once, the second sees the first
            yield db

    def create(self, players: int) -> Reply:
        state = RULES.new_game(players)  # no seed: a seat that guessed it would know the stack
        keys = {seat: secrets.token_urlsafe() for seat in (*range(len(state.players)), None)}
        with self.transaction() as db:
            game = db.execute("INSERT INTO games (save) VALUES (?)", [state.to_json()]).lastrowid
            db.executemany("INSERT INTO seats VALUES (?, ?, ?)", [(k, game, s) for s, k in keys.items()])
        return 201, {"spectator": keys.pop(None), "seats": list(keys.values())}

    def visit(self, key: str, move: bytes | None) -> Reply:
        with self.transaction() as db:
            query = "SELECT game, seat, save FROM seats JOIN games ON game = id WHERE key = ?"
            if (row := db.execute(query, [key]).fetchone()) is None:
                return 404, {"error": "no game has this key"}
            game, seat, save = row
            state, told = State.from_json(save, rules=RULES), []
            if move is not None:
                if seat is None or seat != state.current_player:
                    return 409, {"error": "it is not your move"}
                action = Action.from_json(move) if move.startswith(b"{") else move.decode(errors="replace")
                state, events = state.step(action)
                told = [event.to_dict() for event in state.view(seat).seen(events)]
                db.execute("UPDATE games SET save = ? WHERE id = ?", [state.to_json(), game])
        return 200, {"view": state.view(seat).to_dict(), "events": told}


def serve(games: Games, port: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def answer(self) -> Reply:
            size = min(max(int(self.headers.get("Content-Length", 0)), 0), 10_000)
            body = self.rfile.read(size) if self.command == "POST" else None
            if self.path == "/games" and body is not None:
                return games.create(json.loads(body)["players"])
            return games.visit(self.path.removeprefix("/games/"), body)

        def do_GET(self) -> None:
            try:
                status, reply = self.answer()
            except IllegalActionError as error:
                status, reply = 409, {"error": error.reason, "clause": error.clause}
            except (SapiensError, ValueError, KeyError, TypeError, RecursionError) as error:
                status, reply = 400, {"error": f"bad request: {error}"}
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_POST = do_GET

        def log_message(self, *_: Any) -> None:
            """A path holds a secret key, so none is logged."""

    class Server(ThreadingHTTPServer):
        request_queue_size = 256  # with the usual 5, a burst of clients has some of them reset

    return Server(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    server = serve(Games(sys.argv[1]), int(sys.argv[2]))
    print(f"Serving on port {server.server_port}", flush=True)
    server.serve_forever()
