"""Play against a bot by mouse. It knows nothing of the game, so it plays any plugin's rules.

It needs fastapi and uvicorn. Run `python web_app.py --language ja double-tiles redraw.py`.
"""

import secrets
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from typing import Any

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel

from sapiens_rules import Action, Narrator, Record, Ruleset, SapiensError, Seat
from sapiens_rules.bots import greedy_bot

PERSON = 0
WORDS = {
    "en": {"you": "Red", "bot": "Bot", "play": "Play it", "back": "Back", "undo": "Undo", "more": "and more"},
    "ja": {
        "you": "赤",
        "bot": "ボット",
        "play": "決定",
        "back": "戻る",
        "undo": "取り消し",
        "more": "続きあり",
    },
}


class Move(BaseModel):
    action: Action


def can_undo(record: Record) -> bool:
    """The person may take back a move of their own that has shown nothing."""
    return record.can_undo and record.states[-2].current_player == PERSON


def breakdown(record: Record, narrator: Narrator) -> list[dict[str, Any]]:
    """For each seat, the parts of its score, and where its points came from."""
    say, state = narrator.say, record.state
    return [
        {
            "name": f"{say(Seat(seat))}: {state.scores[seat]}",
            "parts": [[say(name), value] for name, value in state.score_parts(seat).items()],
            "columns": ["", say("food"), say("shelter")],
            "points": [[say(state.rules.rule(clause).title), *gains] for clause, gains in points.items()],
        }
        for seat, points in enumerate(record.points)
    ]


def screen(record: Record, narrator: Narrator, columns: int) -> dict[str, Any]:
    """All that the page shows. Until the game is over, it comes from the person's view alone."""
    view, say = record.state.view(PERSON), narrator.say
    return {
        "picture": view.to_svg(narrator=narrator, columns=columns),
        "prompt": say(view),
        "choices": [
            {
                "action": choice.action.to_dict(),
                "picks": [pick.element for pick in choice.picks],
                "label": say(choice),
                "rule": say(view.rules.rule(choice.clause)),
            }
            for choice in view.choices()
        ],
        "log": [say(event) for events in record.events for event in view.seen(events)],
        "can_undo": can_undo(record),
        "breakdown": breakdown(record, narrator) if view.is_over else [],
    }


def make_app(rules: Ruleset, language: str = "en", seed: int | None = None) -> FastAPI:
    """Give a `seed` only in a test: whoever knows it knows the stack."""
    app, games, rng = FastAPI(), dict[str, Record](), Random(seed)
    words, seats = WORDS.get(language, WORDS["en"]), min(rules.player_counts)
    narrator = Narrator(rules, language, [words["you"], *(f"{words['bot']} {n}" for n in range(1, seats))])

    def find(key: str) -> Record:
        if key not in games:
            raise HTTPException(404, "no game has this key")
        return games[key]

    def keep(key: str, record: Record) -> None:
        while (seat := record.state.current_player) not in (PERSON, None):
            record = record.then(greedy_bot(record.state.view(seat), rng))
        games[key] = record

    @app.exception_handler(SapiensError)
    async def refuse(request: Request, error: SapiensError) -> JSONResponse:
        return JSONResponse({"detail": narrator.say(error)}, 409)

    @app.get("/")
    async def page() -> FileResponse:
        return FileResponse(Path(__file__).with_suffix(".html"))

    @app.post("/games")
    async def start() -> dict[str, Any]:
        keep(key := secrets.token_urlsafe(), Record.start(rules.new_game(seats, seed)))
        return {"key": key, "words": words, "language": language}

    @app.get("/games/{key}")
    async def show(key: str, columns: int = 2) -> dict[str, Any]:
        return screen(find(key), narrator, columns)

    @app.post("/games/{key}/preview")
    async def preview(key: str, move: Move) -> list[str]:
        events, reveals = find(key).state.view(PERSON).preview(move.action)
        return [*map(narrator.say, events), *[f"… {words['more']}"] * reveals]

    @app.post("/games/{key}/play")
    async def play(key: str, move: Move) -> None:
        keep(key, find(key).then(move.action))

    @app.post("/games/{key}/undo")
    async def undo(key: str) -> None:
        if not can_undo(find(key)):
            raise HTTPException(409, "that move cannot be taken back")
        keep(key, find(key).undo())

    return app


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("plugins", nargs="*", help="installed names, or .py files")
    parser.add_argument("--language", default="en")
    parser.add_argument("--port", type=int, default=8000)
    given = parser.parse_args()
    plugins = [Path(name) if name.endswith(".py") else name for name in given.plugins]
    uvicorn.run(make_app(Ruleset.load(*plugins), given.language), port=given.port, access_log=False)
