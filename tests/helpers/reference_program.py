"""reference.py behind the line protocol. With two arguments, it plants a fault: old text, and new.

With --position first, its answers have the keys of a position that the reference keeps.
"""

import json
import sys
from pathlib import Path

source = Path(__file__).with_name("reference.py").read_text("utf-8")
with_position = sys.argv[1:2] == ["--position"]
if fault := sys.argv[1 + with_position :]:
    assert source.count(fault[0]) == 1
    source = source.replace(*fault)
exec(source, reference := {})

start, played = None, []
for line in sys.stdin:
    request = json.loads(line)
    moves = request["moves"]
    if start != (request["rules"], request["position"]) or moves[: len(played)] != played:
        start, played = (request["rules"], request["position"]), []
        game = reference["Game"](request["position"], request["rules"]["options"])
    for move in moves[len(played) :]:  # most requests only add a move to the one before
        game.apply(move)
    played = moves
    answer = {
        "seat": None if game.over else game.seat,
        "legal": list(game.legal()),
        "food": [player.food for player in game.players],
        "shelter": [player.shelter for player in game.players],
        "winners": game.winners(),
    }
    if with_position:
        players = [
            {"hand": p.hand, "held": list(p.held), "used": list(p.used), "unclaimed": p.unclaimed}
            for p in game.players
        ]
        answer["position"] = {"round": game.round, "pool": game.pool, "stack": game.stack, "players": players}
    print(json.dumps(answer), flush=True)
