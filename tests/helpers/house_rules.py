"""What the tests of the hooks share."""

from sapiens_rules import Ruleset
from support import plugin

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"] * 4, "pool": ["fire/water", "camp/water"]}


TURN = "place hunt/fire d2 e2", "bonus hunt 0", "skip", "take fire/water", "discard camp/water"


def house(**hooks):
    return Ruleset.load(plugin(**hooks))


def gain(game, *_):
    return game.gain(food=1)
