"""A plugin decides what players are asked, and what they are shown."""

import hidden_hands
from sapiens_rules import Narrator, PluginError, Ruleset
from sapiens_rules.plugin import Decision, ExtraAction, Phrase, UsualAction, Wrap
from sapiens_rules.testing import position
from support import failure, plugin


def offering(prompt, *others):
    offer = ExtraAction("offer", lambda game: game.ask("answer", game.me.hand[0], seat=1))
    answer = Decision("answer", lambda game, *_: game, lambda *_: ["yes"], (("yes",),), prompt=prompt)
    return position(Ruleset.load(*others, plugin(actions=[offer, answer])), hand=["camp/hunt"]).apply("offer")


def naming_the_tile(game, tile):
    return Phrase("offered", "{seat} is offered {tile} in round {round}", tile=tile, round=game.round)


def test_a_prompt_may_be_made_from_the_game_and_the_payload():
    state = offering(naming_the_tile)
    assert state.view(0).prompt == state.view(1).prompt == "p1 is offered camp/hunt in round 1"
    assert state.prompt.clause == "house.answer"
    assert Narrator(state.rules, "ja", ["赤", "青"]).say(state).startswith("青 is offered 野営/狩猟")


def test_it_is_not_made_for_a_seat_that_may_not_know_the_payload():
    state = offering(naming_the_tile, hidden_hands)
    assert "camp/hunt" in state.view(1).prompt
    assert state.view(0).prompt == state.view(None).prompt == 'p1 must answer with "answer"'


def test_a_bad_prompt_names_its_plugin():
    assert 'Decision "answer" of plugin "house"' in failure(
        PluginError, lambda: offering(lambda *_: 3).prompt
    )
    wrap = Wrap(UsualAction, "take", lambda old: old.but(prompt=naming_the_tile))
    assert "only a Decision's" in failure(PluginError, Ruleset.load, plugin(turn=[wrap]))
