"""Each refusal names its clause and says why, about this very position. The snapshots hold no wording."""

import pickle

import pytest

import sealed_auction
from sapiens_rules import IllegalActionError, NotationError, Record, Ruleset
from sapiens_rules.actions import Leave
from sapiens_rules.plugin import ExtraAction, Phase
from sapiens_rules.testing import play, position
from support import PROMOS, codes, earning, load, plugin

RULES = load(*PROMOS)
REST = ExtraAction("rest", lambda game: game, phases=(Phase.TOKEN,))
POOL = ["fire/water", "fire/mountain", "camp/hunt!p1"]
START = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire", "picking/hunt", "hunt/mountain"], "pool": POOL}
PLACED = "place hunt/fire d2 e2", "skip"
RIVAL = {"hand": ["camp/fire"], "tiles": ["camp/hunt b2 c2"], "pieces": {"b3": "bear"}}


def start(*actions, rules=RULES, **keys):
    return play(position(rules, **{**START, **keys}), *actions)


def refused(state, action):
    error = state.why_illegal(action)
    return error and f"{error.clause} {codes(error.reason)}"


STEPS = {
    "place": lambda: start(held=["camp"]),
    "abandon": lambda: start(hand=[], held=["camp"]),
    "pass": lambda: start(hand=[], tiles=[], held=["camp"]),
    "pass after a token": lambda: start(
        "token water", "bonus water hunt/fire pool fire/water", hand=["hunt/fire"], held=["camp", "water"]
    ),
    "bonus": lambda: start(PLACED[0], held=["camp"]),
    "token": lambda: start(*PLACED, held=["hunt"]),
    "extra": lambda: start(*PLACED, rules=Ruleset.load(*PROMOS, plugin(actions=[REST]))),
    "refill": lambda: start(*PLACED, "skip", held=["camp"]),
    "drop": lambda: start(*PLACED, "take fire/mountain"),
    "discard": lambda: start(*PLACED, "take fire/water", "take camp/hunt"),
    "over": lambda: start("pass", turn=1, pool=[]),
}
ANY_ACTION = [
    *("place camp/fire d3 d4", "abandon", "pass", "token camp", "bonus camp", "skip"),
    *("take camp/fire", "discard camp/fire", "drop camp/fire"),
]


@pytest.mark.parametrize("step", STEPS)
def test_every_kind_of_action_at_every_step(step, snapshot):
    state = STEPS[step]()
    assert "\n".join(f"{action}: {refused(state, action)}" for action in ANY_ACTION) == snapshot


CHOICES = {
    "placing": (
        lambda: start(pieces={"e4": "bear"}, abandoned=["camp/fire b4 c4"], unclaimed={"c1": "fire"}),
        [
            "hunt/fire f3 g3",
            "hunt/fire d2 e3",
            "hunt/fire d2 d1",
            "hunt/mountain d2 e2",
            "hunt/mountain c1 d1",
            "hunt/fire c2 d2",
            "hunt/fire e3 e4",
            "picking/hunt d4 d3",
            "hunt/fire d2 d2",
            "hunt/fire c3 d3",
            "hunt/fire e2 d2",
            "hunt/fire e2 e3",
        ],
    ),
    "opening": (
        lambda: start(tiles=[], unclaimed={"c5": "hunt"}),
        ["hunt/fire c1 c2", "hunt/fire c4 c5", "hunt/mountain c4 c5"],
    ),
    "restarting": (lambda: start(tiles=[]), ["hunt/fire d2 d3"]),
    "feast": (lambda: earning("feast", hand=["camp/water"]), ["camp/fire c4 c5", "camp/water c3 b3"]),
    "hunt": (lambda: earning("hunt"), ["1"]),
    "hunt with steaks": (lambda: earning("hunt", counters={"steak": 1}), ["3", "-1"]),
    "ritual": (
        lambda: earning("ritual", unclaimed={"a1": "fire"}, held=["hunt"], used=["camp"]),
        ["camp", "hunt", "water"],
    ),
    "fire": (
        lambda: earning("fire", load(bear_must_touch=True), others=[RIVAL]),
        ["p2 b2", "p0 b2", "p1 a2", "p1 z9", "p1 b2", "p1 b3", "p1 e4"],
    ),
    "water": (
        lambda: earning("water", hand=["camp/fire"], others=[RIVAL]),
        [
            "camp/fire p0 camp/fire",
            "camp/hunt p1 camp/fire",
            "camp/fire p1 camp/hunt",
            "camp/fire p2 camp/hunt",
            "camp/fire pool camp/hunt",
            "camp/fire p1 camp/fire",
        ],
    ),
    "fight": (
        lambda: earning("fight", hand=["camp/fire"], pool=["camp/hunt!p1"], others=[RIVAL]),
        ["p0 camp/fire", "pool camp/fire", "pool camp/hunt", "p3 camp/fire"],
    ),
    "fight in any hand": (
        lambda: earning("fight", load(fight_targets="any-hand"), others=[RIVAL]),
        ["pool ritual/fire"],
    ),
    "fight with no marker": (
        lambda: play(
            position(tiles=["camp/fight b2 c2"], hand=["camp/fight"], pool=["camp/hunt!p0"] * 3),
            "place camp/fight b3 c3",
        ),
        ["pool camp/hunt"],
    ),
}


@pytest.mark.parametrize("name", CHOICES)
def test_every_way_for_a_choice_to_be_wrong(name, snapshot):
    make, choices = CHOICES[name]
    state = make()
    verb = f"bonus {name.split()[0]}" if state.waiting else "place"
    assert "\n".join(f"{choice}: {refused(state, f'{verb} {choice}')}" for choice in choices) == snapshot


def after_p2_left(state):
    return state.apply(Leave(2), seat=2)


def half_answered():
    rich = {"food": 5}
    state = position(load(sealed_auction), **rich, turn=1, others=[rich], pool=["camp/hunt"] * 2)
    return play(state, "pass", "discard camp/hunt", "wager 1")


THREE = {"others": [RIVAL, RIVAL]}
SEATS = {
    "out of turn": (lambda: start(), 1, "pass"),
    "a leaver": (lambda: after_p2_left(start(**THREE)), 2, "pass"),
    "leaving twice": (lambda: after_p2_left(start(**THREE)), 2, "! p2 resigns"),
    "leaving for another": (lambda: start(), 0, "! p1 resigns"),
    "leaving for nobody": (lambda: start(), 0, "! p7 resigns"),
    "a leaver as a target": (lambda: after_p2_left(earning("fire", **THREE)), 0, "bonus fire p2 e4"),
    "a second answer": (half_answered, 0, "wager 2"),
}


@pytest.mark.parametrize("name", SEATS)
def test_every_way_for_a_seat_to_be_wrong(name, snapshot):
    make, seat, action = SEATS[name]
    error = make().why_illegal(action, seat=seat)
    assert f"{error.action}: {error.clause} {codes(error.reason)}" == snapshot


def test_a_spectator_is_refused(snapshot):
    with pytest.raises(IllegalActionError) as caught:
        Record.start(start()).then("pass", seat=None)
    assert f"{caught.value.clause} {codes(caught.value.reason)}" == snapshot


def test_the_error_has_its_parts_and_pickles():
    error = pickle.loads(pickle.dumps(start().why_illegal("PLACE fire/hunt e3 e2")))
    assert (error.action, error.clause, error.move) == ("place hunt/fire e2 e3", "P7", None)
    assert str(error) == f"{error.reason} (P7)"


@pytest.mark.parametrize("method", ["apply", "step", "is_legal", "why_illegal"])
def test_text_that_is_no_action_is_another_error(method):
    with pytest.raises(NotationError):
        getattr(start(), method)("place it")
