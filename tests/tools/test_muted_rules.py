"""What the kit asks of the core: a game under other rules, the events of a deal, and suspicious reads."""

import corners
import shy_tiles
from sapiens_rules import Ruleset
from sapiens_rules._api.arguments import tables
from sapiens_rules._core.trace import watching
from sapiens_rules._formats.components import dealer_for
from sapiens_rules.events import GameStarted, Rolled
from sapiens_rules.plugin import ExtraAction, Reaction
from sapiens_rules.testing import position
from sapiens_rules.testing._muted_rules import moved, muted
from support import load, plugin, texts

KEYS = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"], "pieces": {"e3": "bear"}, "held": ["camp"]}


def test_a_state_that_is_moved_to_muted_rules_plays_by_those():
    rules = load(corners, shy_tiles)
    without = muted(tables(rules), lambda plugin, kind, name: plugin != "base")
    state = moved(position(rules, **KEYS), tables(without))
    assert state.rules == without
    assert (
        state.legal_actions() == position(**KEYS).legal_actions() != position(rules, **KEYS).legal_actions()
    )
    assert state == position(without, **KEYS)


def test_the_events_of_a_deal_are_those_of_that_very_deal():
    roll = Reaction("roll", GameStarted, lambda game, _: (rolled := game.roll(1000))[0].gain(food=rolled[1]))
    rules = Ruleset.load(plugin(reactions=[roll]))
    emitted = dealer_for(tables(rules)).opening_events(tables(rules), 2, 7)
    assert emitted[1] == Rolled(0, 1000, rules.new_game(2, 7).players[0].food, "house.roll")
    assert texts(emitted[-1:]) == ["p0 starts a turn (T1)"]


def test_rolls_and_reads_that_find_nothing_are_noted():
    def look(game):
        for name in "steak", "gold":
            game.me.counter(name)
        for name in "bear", "wolf":
            game.me.cells_with(name)
        return game.roll()[0]

    state = position(Ruleset.load(plugin(actions=[ExtraAction("look", look)])), **KEYS, counters={"steak": 1})
    with watching() as noted:
        state.apply("look")
    assert noted == [("Counter", "gold"), ("Piece", "wolf"), ("roll", "house.look")]
