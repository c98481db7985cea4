"""Play against a bot in a browser. This is the server of service.py, with a bot in the other seats.

It needs fastapi and uvicorn. Run `python web_app.py --language ja double-tiles redraw.py`.
"""

from argparse import ArgumentParser
from pathlib import Path

from sapiens_rules import Ruleset
from sapiens_rules.bots import greedy_bot
from service import Games, make_app, serve

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("plugins", nargs="*", help="installed names, or .py files")
    parser.add_argument("--language", default="en")
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--database", default="bot-games.db", help="the file that keeps the games")
    given = parser.parse_args()
    rules = Ruleset.load(*(Path(name) if name.endswith(".py") else name for name in given.plugins))
    serve(make_app(Games(given.database, rules, greedy_bot), given.language), given.port)
