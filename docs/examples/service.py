"""A game server on FastAPI and SQLite. It knows nothing of the game, so it serves any plugin's rules.

It needs fastapi and uvicorn. Run `python service.py games.db 8000`, and open http://127.0.0.1:8000.

GET  /plugins              the installed plugins and their options
POST /games                {"players": 2, "names": [...], "rules": {...}} gives a secret key for each seat
GET  /games/KEY            what that seat may see and do. With ?after=REVISION, null if nothing has changed
POST /games/KEY/play       {"revision": 3, "action": {...}}
POST /games/KEY/undo       {"revision": 3}
POST /games/KEY/resign     {"revision": 3}
GET  /games/KEY/replay     a page that steps through a finished game
"""

import secrets
import socket
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from html import escape
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel

from sapiens_rules import Action, IllegalActionError, Narrator, Record, Ruleset, SapiensError
from sapiens_rules.bots import Bot

PAGE = Path(__file__).with_name("web_app.html")
NAMES = {"en": ["Red", "Blue", "Green", "Purple"], "ja": ["赤", "青", "緑", "紫"]}  # the default colours
TABLES = """
CREATE TABLE IF NOT EXISTS records (id INTEGER PRIMARY KEY, revision INTEGER NOT NULL, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS keys (key TEXT PRIMARY KEY, game INTEGER NOT NULL, seat INTEGER);
"""


class NewGame(BaseModel, extra="forbid"):
    players: int | None = None
    names: list[str] = []
    rules: dict[str, Any] = {}


class Command(BaseModel):
    revision: int  # of the game as the client saw it, so that a repeated or late request does nothing


class Move(Command):
    action: Action


class Visit(NamedTuple):
    """A game, as the holder of one key finds it. A spectator's seat is None."""

    game: int
    revision: int
    seat: int | None
    record: Record

    def narrator(self, language: str) -> Narrator:
        names = (
            self.record.names or NAMES.get(language.partition("-")[0], [])[: len(self.record.state.players)]
        )
        return Narrator(self.record.state.rules, language, names)

    @property
    def can_undo(self) -> bool:
        """A player may take back a move of their own that has revealed nothing."""
        record = self.record
        return record.can_undo and record.seats[-1] == self.seat

    def screen(self, language: str) -> dict[str, Any]:
        table = self.record.describe(self.seat, self.narrator(language))
        return {"revision": self.revision, "can_undo": self.can_undo, "table": table}


class Games:
    """Nothing is kept in memory, so a restart loses nothing.

    With `rules`, every game uses those. With a `bot`, it plays every seat but the first. Give a `seed` only
    in a test: whoever knows it knows the stack.
    """

    def __init__(
        self, path: str | Path, rules: Ruleset | None = None, bot: Bot | None = None, seed: int | None = None
    ) -> None:
        self.path, self.rules, self.bot, self.seed = path, rules, bot, seed
        with self.transaction() as db:
            db.executescript(TABLES)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60)) as db, db:
            yield db

    def create(self, new: NewGame) -> dict[str, Any]:
        players = len(new.names) if new.players is None and new.names else new.players
        state = (self.rules or Ruleset.from_dict(new.rules)).new_game(players, self.seed)
        text = self.with_bots_moves(Record.start(state, new.names)).to_json()
        keys = {
            seat: secrets.token_urlsafe() for seat in (*range(1 if self.bot else len(state.players)), None)
        }
        with self.transaction() as db:
            game = db.execute("INSERT INTO records (revision, record) VALUES (0, ?)", [text]).lastrowid
            db.executemany("INSERT INTO keys VALUES (?, ?, ?)", [(k, game, seat) for seat, k in keys.items()])
        return {"spectator": keys.pop(None), "seats": list(keys.values())}

    def visit(self, key: str) -> Visit:
        query = "SELECT game, revision, seat, record FROM keys JOIN records ON game = id WHERE key = ?"
        with self.transaction() as db:
            row = db.execute(query, [key]).fetchone()
        if row is None:
            raise HTTPException(404, "no game has this key")
        game, revision, seat, text = row
        return Visit(game, revision, seat, Record.from_json(text, self.rules))

    def save(self, visit: Visit, record: Record) -> Visit:
        """Of two changes to one revision, the second is refused."""
        record, revision = self.with_bots_moves(record), visit.revision + 1
        update = "UPDATE records SET revision = ?, record = ? WHERE id = ? AND revision = ?"
        with self.transaction() as db:
            if not db.execute(update, [revision, record.to_json(), visit.game, visit.revision]).rowcount:
                raise HTTPException(409, "the game has moved on")
        return visit._replace(revision=revision, record=record)

    def with_bots_moves(self, record: Record) -> Record:
        while self.bot and not record.is_over and (seat := record.state.current_player) != 0:
            record = record.then(self.bot(record.view(seat), Random(self.seed)))
        return record


def make_app(games: Games, language: str = "en") -> FastAPI:
    """`language` is the default, and a request may ask for another with `?language=`."""
    app = FastAPI()

    def change(key: str, command: Command, language: str, how: Callable[[Visit], Record]) -> dict[str, Any]:
        visit = games.visit(key)
        if visit.revision != command.revision:
            raise HTTPException(409, "the game has moved on")
        try:
            return games.save(visit, how(visit)).screen(language)
        except IllegalActionError as error:
            refusal = {"reason": visit.narrator(language).say(error.reason), "clause": error.clause}
            raise HTTPException(409, refusal) from None

    @app.exception_handler(SapiensError)
    def refuse(request: Request, error: SapiensError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

    @app.get("/")
    def page() -> HTMLResponse:
        return HTMLResponse(PAGE.read_text("utf-8").replace('lang="en"', f'lang="{escape(language)}"', 1))

    @app.get("/plugins")
    def plugins(language: str = language) -> list[dict[str, Any]]:
        return [plugin.to_dict() for plugin in Ruleset.available(language)]

    @app.post("/games", status_code=201)
    def create(new: NewGame) -> dict[str, Any]:
        return games.create(new)

    @app.get("/games/{key}")
    def show(key: str, language: str = language, after: int | None = None) -> dict[str, Any] | None:
        visit = games.visit(key)
        return None if visit.revision == after else visit.screen(language)

    @app.post("/games/{key}/play")
    def play(key: str, move: Move, language: str = language) -> dict[str, Any]:
        return change(key, move, language, lambda visit: visit.record.then(move.action, seat=visit.seat))

    @app.post("/games/{key}/undo")
    def undo(key: str, command: Command, language: str = language) -> dict[str, Any]:
        def undone(visit: Visit) -> Record:
            if not visit.can_undo:
                raise HTTPException(409, "that move cannot be taken back")
            return visit.record.undo()

        return change(key, command, language, undone)

    @app.post("/games/{key}/resign")
    def resign(key: str, command: Command, language: str = language) -> dict[str, Any]:
        def resigned(visit: Visit) -> Record:
            if visit.seat is None:
                raise HTTPException(403, "a spectator cannot resign")
            return visit.record.forfeited(visit.seat)

        return change(key, command, language, resigned)

    @app.get("/games/{key}/replay")
    def replay(key: str, language: str = language) -> HTMLResponse:
        visit = games.visit(key)
        if not visit.record.is_over:
            raise HTTPException(409, "a replay shows every secret, so it waits until the game is over")
        return HTMLResponse(visit.record.to_html(visit.narrator(language)))

    return app


def serve(app: FastAPI, port: int) -> None:
    with socket.create_server(("127.0.0.1", port)) as listener:
        print(f"Serving on port {listener.getsockname()[1]}", flush=True)
        config = uvicorn.Config(app, access_log=False)  # a path holds a secret key, so none is logged
        uvicorn.Server(config).run([listener])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python service.py DATABASE PORT")
    serve(make_app(Games(sys.argv[1])), int(sys.argv[2]))
