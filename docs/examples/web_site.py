"""A site where a group plays, on FastAPI and SQLite. It knows nothing of the game, so it serves any rules.

It needs fastapi and uvicorn. Run `python web_site.py sealed_auction.py`, and open the address that it prints.
Its start screen offers the installed plugins, and the files that are named here.
"""

import mimetypes
import secrets
import socket
import sqlite3
import time
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import Annotated, Any

import uvicorn
from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from sapiens_rules import Action, Narrator, Record, Ruleset, SapiensError
from sapiens_rules.bots import greedy_bot

TABLES = """
CREATE TABLE IF NOT EXISTS games (
    id INTEGER PRIMARY KEY, setup TEXT, spectator TEXT,
    record TEXT, revision INTEGER, changed REAL, undoer INTEGER
);
CREATE TABLE IF NOT EXISTS keys (key TEXT PRIMARY KEY, game INTEGER, seat INTEGER, sent INTEGER);
"""


class Player(BaseModel, extra="forbid"):
    name: str = Field(min_length=1, max_length=20)
    is_bot: bool = False


class Setup(BaseModel, extra="forbid"):
    players: list[Player] = Field(min_length=2, max_length=4)
    plugins: list[str] = []
    options: dict[str, bool | int | str] = {}
    minutes: float | None = Field(None, gt=0, le=100_000)  # for a move, before the others may time it out


@dataclass
class Visit:
    """A game, as the holder of one key finds it. A spectator's seat is None."""

    setup: Setup
    record: Record
    seat: int | None
    sent: int  # how many moves and undos this key has sent
    revision: int
    changed: float
    undoer: int | None  # the seat that has just taken a move back
    spectator: str

    def count(self, sent: int) -> None:
        """A repeated request does nothing. Each seat counts its own, so that several can answer at once."""
        if sent != self.sent:
            raise HTTPException(409, "that request has been made already")
        self.sent += 1

    def player(self) -> int:
        if self.seat is None or self.seat not in self.record.state.active:
            raise HTTPException(403, "only a player who is in the game can do that")
        return self.seat

    def seconds_left(self) -> float | None:
        return self.setup.minutes and self.changed + 60 * self.setup.minutes - time.time()

    def screen(self, language: str) -> dict[str, Any]:
        record = self.record
        return {
            **{name: getattr(self, name) for name in ("revision", "sent", "undoer", "spectator")},
            "bots": [seat for seat, player in enumerate(self.setup.players) if player.is_bot],
            "seconds_left": self.seconds_left(),
            "can_undo": record.can_undo and record.seats[-1] == self.seat,
            "table": record.describe(self.seat, Narrator(record.state.rules, language)),
        }


class Games:
    """No game is kept in memory, so a restart loses nothing.

    Give a `seed` only in a test: whoever knows it knows the stack.
    """

    def __init__(self, path: str | Path, files: Sequence[Path] = (), seed: int | None = None) -> None:
        self.path, self.files, self.seed = path, files, seed
        self.sources = {Ruleset.available(also=[file])[-1].name: file for file in files}
        self.rules = lru_cache(self.load)  # a stored game brings its own options
        with closing(sqlite3.connect(path)) as db:
            db.executescript(TABLES)

    def load(self, plugins: Sequence[str], options: dict[str, Any] | None = None) -> Ruleset:
        return Ruleset.load(*(self.sources.get(name, name) for name in plugins), options=options)

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """One at a time, so that no change is lost under another."""
        with closing(sqlite3.connect(self.path, timeout=60)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    def create(self, setup: Setup) -> dict[str, Any]:
        state = self.load(setup.plugins, setup.options).new_game(len(setup.players), self.seed)
        record = self.with_bots_moves(Record.start(state, [player.name for player in setup.players]), setup)
        keys = [None if player.is_bot else secrets.token_urlsafe() for player in setup.players]
        spectator = secrets.token_urlsafe()
        with self.transaction() as db:
            row = [setup.model_dump_json(), spectator, record.to_json(), time.time()]
            game = db.execute("INSERT INTO games VALUES (NULL, ?, ?, ?, 0, ?, NULL)", row).lastrowid
            rows = [(key, game, seat) for seat, key in [*enumerate(keys), (None, spectator)] if key]
            db.executemany("INSERT INTO keys VALUES (?, ?, ?, 0)", rows)
        return {"seats": keys, "spectator": spectator}

    @contextmanager
    def visit(self, key: str) -> Iterator[Visit]:
        """If its record is changed, the bots move and the game is saved."""
        columns = "game, setup, record, seat, sent, revision, changed, undoer, spectator"
        with self.transaction() as db:
            row = db.execute(
                f"SELECT {columns} FROM keys JOIN games ON game = id WHERE key = ?", [key]
            ).fetchone()
            if row is None:
                raise HTTPException(404, "no game has this link")
            game, setup, text, *rest = row
            setup = Setup.model_validate_json(setup)
            record = Record.from_json(text, self.rules(tuple(setup.plugins)))
            visit = Visit(setup, record, *rest)
            yield visit
            if visit.record is not record:
                visit.undoer = visit.seat if len(visit.record.actions) < len(record.actions) else None
                visit.record = self.with_bots_moves(visit.record, setup)
                visit.revision, visit.changed = visit.revision + 1, time.time()
                row = [visit.record.to_json(), visit.revision, visit.changed, visit.undoer, game]
                db.execute(
                    "UPDATE games SET record = ?, revision = ?, changed = ?, undoer = ? WHERE id = ?", row
                )
                db.execute("UPDATE keys SET sent = ? WHERE key = ?", [visit.sent, key])

    def with_bots_moves(self, record: Record, setup: Setup) -> Record:
        while bots := [seat for seat in record.to_act if setup.players[seat].is_bot]:
            record = record.then(greedy_bot(record.view(bots[0]), Random(self.seed)), seat=bots[0])
        return record


def make_app(games: Games) -> FastAPI:
    app = FastAPI()

    @app.exception_handler(SapiensError)
    def refuse(request: Request, error: SapiensError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    @app.get("/plugins")
    def plugins(language: str = "en") -> list[dict[str, Any]]:
        return [plugin.to_dict() for plugin in Ruleset.available(language, also=games.files)]

    @app.post("/games", status_code=201)
    def create(setup: Setup) -> dict[str, Any]:
        """Gives a secret key for each person, and one for the spectators."""
        return games.create(setup)

    @app.get("/games/{key}")
    def show(key: str, language: str = "en", after: int | None = None) -> dict[str, Any] | None:
        """What a seat may see and do, or null if its revision is still `after`."""
        with games.visit(key) as visit:
            return None if visit.revision == after else visit.screen(language)

    @app.post("/games/{key}/play")
    def play(key: str, sent: int, action: Annotated[Action, Body()], language: str = "en") -> None:
        with games.visit(key) as visit:
            visit.count(sent)
            if refusal := visit.record.state.why_illegal(action, visit.seat):
                narrator = Narrator(visit.record.state.rules, language, visit.record.names)
                raise HTTPException(409, narrator.say(refusal.reason))
            visit.record = visit.record.then(action, seat=visit.seat)

    @app.post("/games/{key}/undo")
    def undo(key: str, sent: int) -> None:
        with games.visit(key) as visit:
            visit.count(sent)
            visit.record = visit.record.undo(seat=visit.seat)

    @app.post("/games/{key}/resign")
    def resign(key: str) -> None:
        with games.visit(key) as visit:
            visit.record = visit.record.forfeited(visit.player())

    @app.post("/games/{key}/time-out")
    def time_out(key: str, seat: int) -> None:
        with games.visit(key) as visit:
            left = visit.seconds_left()
            if seat == visit.player() or seat not in visit.record.to_act or left is None or left > 0:
                raise HTTPException(409, "that player is not out of time")
            visit.record = visit.record.forfeited(seat, "time-out")

    @app.get("/games/{key}/replay")
    def replay(key: str, language: str = "en") -> HTMLResponse:
        with games.visit(key) as visit:
            record = visit.record
        if not record.is_over:
            raise HTTPException(409, "a replay shows every secret, so it waits until the game is over")
        return HTMLResponse(record.to_html(Narrator(record.state.rules, language)))

    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and a browser then runs none
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("web"), html=True))
    return app


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="house rules to offer")
    parser.add_argument("--host", default="127.0.0.1", help="this machine's address, to let others join")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", default="web-games.db", help="the file that keeps the games")
    given = parser.parse_args()
    app = make_app(Games(given.database, given.files))
    with socket.create_server((given.host, given.port)) as listener:
        print(f"Open http://{given.host}:{listener.getsockname()[1]}", flush=True)
        uvicorn.Server(uvicorn.Config(app, access_log=False)).run([listener])  # a path holds a secret key
