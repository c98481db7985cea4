"""What the tests of the hooks share."""

from sapiens_rules import Ruleset
from sapiens_rules.events import GameStarted, RoundEnded, RoundStarted, TurnEnded
from sapiens_rules.plugin import Decision, Reaction
from support import plugin

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"] * 4, "pool": ["fire/water", "camp/water"]}


TURN = "place hunt/fire d2 e2", "bonus hunt 0", "skip", "take fire/water", "discard camp/water"


def house(**hooks):
    return Ruleset.load(plugin(**hooks))


def gain(game, *_):
    return game.gain(food=1)


def asking(*kinds, effect=gain, **hooks):
    """The last seat must nod at each of these events."""
    reactions = [
        Reaction(f"ask-{n}", kind, lambda game, _: game.ask("nod", seat=len(game.players) - 1))
        for n, kind in enumerate(kinds)
    ]
    nod = Decision("nod", effect, lambda game, _: ["yes"], (("yes",),))
    return plugin("asking", reactions=[*reactions, nod], **hooks)


EVENTS = (GameStarted, RoundStarted, RoundEnded)


def skipping(sides):
    """After its turn, a seat rolls for whether it misses the next."""

    def roll(game, event):
        game, number = game.roll(sides)
        return game.skip_turn() if number == 1 else game

    return plugin("skipping", reactions=[Reaction("tired", TurnEnded, roll)])
