"""reference.py behind the line protocol. With two arguments, it plants a fault: old text, and new."""

import json
import sys
from pathlib import Path

source = Path(__file__).with_name("reference.py").read_text("utf-8")
if sys.argv[1:]:
    assert source.count(sys.argv[1]) == 1
    source = source.replace(*sys.argv[1:])
exec(source, reference := {})

for line in sys.stdin:
    request = json.loads(line)
    game = reference["Game"](request["position"], request["rules"]["options"])
    for move in request["moves"]:
        game.apply(move)
    answer = {
        "seat": None if game.over else game.seat,
        "legal": list(game.legal()),
        "food": [player.food for player in game.players],
        "shelter": [player.shelter for player in game.players],
        "winners": game.winners(),
    }
    print(json.dumps(answer), flush=True)
