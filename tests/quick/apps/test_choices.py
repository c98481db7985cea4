"""Prompts, choices, previews, undo and the parts of a score: what an app needs in place of the rules."""

import itertools
from random import Random
from xml.etree import ElementTree

import pytest

import camp_two
import dice_hunt
import hidden_hands
import leftovers
import redraw
import secret_goals
import trade_scene
from sapiens_rules import IllegalActionError, Record, SetupError, events
from sapiens_rules.bots import greedy_bot
from sapiens_rules.testing import play, position
from support import PROMOS, back, earning, failure, load, random_record, texts

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}
RULESETS = {
    "promos": PROMOS,
    "house rules": (trade_scene, redraw, dice_hunt),
    "secrets": (hidden_hands, secret_goals),
}


@pytest.mark.parametrize("name", RULESETS)
def test_every_action_is_a_path_of_picks_that_the_picture_has(name):
    rules = load(*RULESETS[name])
    for state in random_record(rules, 3, seed=2).states[:-1:3]:
        view = state.view(state.current_player)
        choices = view.choices()
        assert tuple(choice.action for choice in choices) == state.legal_actions()
        paths = sorted(tuple(pick.element for pick in choice.picks) for choice in choices)
        assert not any(later[: len(path)] == path for path, later in itertools.pairwise(paths))
        ids = [
            element.get("id") for element in ElementTree.fromstring(view.to_svg()).iter() if element.get("id")
        ]
        assert (len(ids), {name for path in paths for name in path} <= set(ids)) == (len(set(ids)), True)
        assert {view.prompt.clause, *(choice.clause for choice in choices)} <= set(rules.clauses)
        assert state.view(None).choices() == ()


def test_picks_say_whose_each_thing_is():
    view = earning("water", hand=["camp/fire"], others=[{"hand": ["ritual/fight"]}]).view(0)
    choice = next(choice for choice in view.choices() if "p1" in str(choice.action))
    assert [(pick.kind, str(pick.value), pick.holder, pick.element) for pick in choice.picks] == [
        ("action", "bonus water", None, "action-bonus-water"),
        ("tile", "camp/fire", 0, "p0-hand-0"),
        ("tile", "ritual/fight", 1, "p1-hand-0"),
    ]
    assert (choice.clause, choice.picks[2].label) == ("B7", "ritual/fight in p1's hand")


@pytest.mark.parametrize(
    ("keys", "code", "clause"),
    [
        ({"hand": ["camp/hunt"], "unclaimed": {"c5": "camp"}}, "open", "V1"),
        (READY, "extend", "T2"),
        ({"hand": ["camp/hunt"]}, "restart", "A3"),
        ({**READY, "hand": ["fire/water"]}, "tribe-stuck", "A1"),
        ({}, "cannot-place", "T5"),
    ],
)
def test_the_prompt(keys, code, clause):
    prompt = position(**keys).view(0).prompt
    assert (prompt.code, prompt.clause) == (code, clause)


def test_a_preview_stops_before_anything_hidden():
    start = position(**READY, pool=["camp/fire"] * 5, stack=["ritual/fight"])
    move = "place hunt/fire d2 e2"
    assert start.view(0).preview(move) == (start.step(move)[1], False)
    last = play(start, move, "skip", *["take camp/fire"] * 4).view(0).preview("discard camp/fire")
    assert (texts(last.events), last.reveals) == (
        ["p0 discards camp/fire (T4)", "p0 ends the turn (T1)"],
        True,
    )
    rolled = earning("hunt", load(dice_hunt)).view(0).preview("bonus hunt")
    assert ([type(event) for event in rolled.events], rolled.reveals) == ([events.BonusUsed], True)
    assert "(T5)" in failure(IllegalActionError, start.view(0).preview, "pass")
    assert "who must act" in failure(SetupError, start.view(1).preview, move)


def test_a_move_can_be_taken_back_unless_it_drew_a_tile():
    record = random_record(load(), moves=40)
    for count in range(40):
        shorter = back(record, count)
        assert shorter.can_undo == (shorter.state.stack_size == back(shorter).state.stack_size)
    assert not back(record, 40).can_undo


def test_a_records_events_and_points():
    record = random_record(load(*PROMOS), 3)
    assert record.events == tuple(s.step(a)[1] for s, a in zip(record.states, record.actions, strict=False))
    for player, by_clause in zip(record.state.players, record.points, strict=True):
        assert [sum(part) for part in zip(*by_clause.values(), strict=True)] == [player.food, player.shelter]


def test_a_score_comes_in_parts():
    state = position(load(secret_goals), **READY, food=4, shelter=9, data={"goal": "camp"})
    assert (state.score_parts(0), state.scores[0]) == ({"lower-total": 4, "goal": 1}, 5)


def test_the_rule_in_force():
    camp, hunt = load(camp_two).rule("B2"), load(preset="tabletop").rule("B4")
    assert (camp.title, camp.text, camp.changed_by) == ("Camp", "Camp gives 2 shelter.", ("plugin camp-two",))
    assert ("at least 1," in hunt.text, "needs 2" in hunt.text, hunt.changed_by) == (
        True,
        False,
        ("option cash_from",),
    )
    assert (load(leftovers).rule("B2").text, load().rule("B2").changed_by) == ("Camp gives 3 shelter.", ())
    assert "3 shelter" not in load(camp_two).clause("B2")


def test_the_key_ignores_only_the_order_of_a_hand():
    hands = ["camp/hunt", "fire/water"], ["fire/water", "camp/hunt"], ["camp/hunt"]
    one, turned, other = (position(hand=hand) for hand in hands)
    assert (one == turned, len({one.key, turned.key}), one.key == other.key) == (False, 1, False)


@pytest.mark.parametrize(
    ("reason", "words"), [("resignation", "Red resigns"), ("time-out", "Red runs out of time")]
)
def test_a_forfeit_is_kept_verified_and_shown(reason, words, cli):
    start = Record.start(position(food=9, shelter=9), ["Red", "Blue"])
    left = start.forfeited(0, reason)
    assert (left.is_over, left.winners) == (True, (1,))
    assert "has left the game" in failure(SetupError, left.then, "pass")
    left.write("game.toml")
    assert (Record.read("game.toml"), cli("verify", "game.toml").status) == (left, 0)
    assert words in cli("show", "game.toml").out
    assert words in left.to_html()


def test_the_greedy_bot_spends_no_token_on_nothing():
    state = position(**READY, held=["picking", "fight"], others=[{}])
    assert {str(greedy_bot(state.view(0), Random(seed)))[:5] for seed in range(10)} == {"place"}
