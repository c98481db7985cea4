"""`diff` shows each clause of a variant acting. That it does so in time for every example is a benchmark."""

import json
from pathlib import Path

import pytest

from sapiens_rules import Ruleset, events
from sapiens_rules.plugin import (
    Cells,
    Counter,
    Decision,
    ExtraAction,
    Memory,
    Reaction,
    Restriction,
    Reward,
    Score,
    SetupStep,
    Word,
)
from sapiens_rules.testing import differences, play
from support import EXAMPLES, load, plugin


def changes(states=400, **hooks):
    return differences(load(), rules := Ruleset.load(plugin(**hooks)), states=states), rules


def test_a_clause_that_acts_only_after_an_earlier_difference_is_shown():
    mark = Memory("placed", 0, per_seat=True)
    first = Reward("first", lambda game, _: game.gain(food=1).keep(mark, game.recall(mark) + 1))
    second = Score("second", lambda game, seat: 7 * (game.recall(mark, seat=seat) >= 2))
    found, rules = changes(state=[mark], placement=[first], scoring=[second])
    assert [difference.clauses for difference in found] == [("house.first",)]
    (example,) = found.examples
    assert example.clauses[0] == "house.second"
    state = play(rules.from_position(example.position), *example.moves)
    assert list(state.scores) == example.outcomes[1]["scores"] != example.outcomes[0]["scores"]
    assert "Acted: house.first, house.second." in str(found)


def test_the_clauses_that_never_acted_are_named():
    dead = Reaction("dead", events.Placed, lambda game, _: game.gain(food=1) if game.round > 99 else game)
    idle = Restriction("idle", lambda game: Cells())
    found, _ = changes(reactions=[dead], placement=[idle])
    assert found == []
    assert found.examples == ()
    assert sorted(found.never_acted) == ["house.dead", "house.idle"]
    assert 'Never acted in 400 states, so either unreachable or rare: house.idle (Restriction "idle")' in str(
        found
    )


def test_each_branch_of_an_effect_is_shown():
    def harvest(game, event):
        return game.gain(food=1) if game.round % 2 else game.gain(food=2)

    found, _ = changes(1000, reactions=[Reaction("harvest", events.Passed, harvest)])
    odd, even = sorted(found.examples, key=lambda example: example.position.get("round", 1) % 2 == 0)
    assert "gains 1 food" in str(odd)
    assert "gains 2 food" in str(even)


def test_a_memory_or_a_counter_that_is_never_set_is_named():
    slots = [Memory("used", False), Memory("kept", False), Counter("zeal"), Counter("gold")]
    rule = Reaction("rally", events.Placed, lambda game, _: game.keep(slots[1], True).count("gold", 1))
    found, _ = changes(state=slots, reactions=[rule])
    assert 'Never set: Memory "used", Counter "zeal".' in found.remarks


def test_a_rule_that_needs_its_setup_is_shown_from_deals_and_its_errors_are_named():
    share = Memory("share", 0)
    step = SetupStep("share", lambda draft: draft.keep(share, 2))
    split = ExtraAction(
        "split", lambda game: game.gain(food=4 // game.recall(share)), lambda game: not game.me.food
    )
    found, _ = changes(state=[share], setup=[step], actions=[split])
    assert "sets share to 2 (house.share)" in str(found.examples[0])
    assert "gains 2 food (house.split)" in str(found.examples[1])
    assert "ZeroDivisionError" in found.remarks[-1]


def asking(effect, choices, takes):
    ask = Reaction("ask", events.Passed, lambda game, _: game.ask("toll"))
    return [ask, Decision("toll", effect, choices, takes)]


def test_each_answer_is_shown_with_all_that_it_can_do():
    def toll(game, payload, answer):
        return game.lose(food=1, seat=game.opponents[0]) if answer == "steal" else game

    answers = "steal", "decline", "flee"
    found, _ = changes(reactions=asking(toll, lambda game, _: answers[:2], (answers,)))
    decline, steal, *_ = (example for example in found.examples if example.clauses[0] == "house.toll")
    assert decline.moves[-1] == "toll decline"
    assert "emits no event" in str(decline)
    assert steal.moves[-1] == "toll steal"
    assert "loses 1 food (house.toll)" in str(steal)
    assert len(steal.moves) <= 2
    assert 'Never offered the answer flee: house.toll (Decision "toll").' in found.remarks


def test_a_decision_that_a_refusal_cites_is_still_shown_with_its_answer():
    found, _ = changes(
        reactions=asking(lambda game, *_: game.gain(food=1), lambda game, _: game.pool, (Word.TILE,))
    )
    assert "gains 1 food (house.toll)" in str(found)


def test_of_very_many_answers_some_are_shown_and_the_rest_are_named():
    call = ExtraAction(
        "call",
        lambda game, n: game.gain(food=1),
        lambda game: not game.me.food,
        choices=lambda game: range(14),
        takes=(range(100),),
    )
    found, _ = changes(actions=[call])
    assert [example.moves[-1] for example in found.examples] == [f"call {n}" for n in range(12)]
    assert found.remarks[-1].startswith("Also answered with 12, 13, which are not shown")


def test_a_rulebooks_clauses_are_shown_or_named_as_not_followed():
    found = differences(load(), load("mountain-tiles"), states=1500)
    shown = [example for example in (*found, *found.examples) if example.kind == "clause"]
    assert {example.clauses[0] for example in shown} == {"M2", "M3", "M4", "M5"}
    assert found.remarks[-1].endswith("carries them: M1, M6, M7.")


def test_the_baselines_own_plugins_are_not_shown():
    found = differences(load("mountain-tiles"), load("mountain-tiles", EXAMPLES / "camp_two.py"), states=300)
    assert found.remarks == ("Acted: camp-two.camp.",)


PRIZES = """
from sapiens_rules.plugin import Reward, hookimpl

@hookimpl
def sapiens_placement():
    yield Reward("every", lambda game, _: game.gain(food=1))
    yield Reward("deep", lambda game, placing: game.gain(shelter=%d) if placing.on_caves else game)
"""


@pytest.mark.parametrize(
    ("old", "flag"), [("old/prizes.py", "--baseline-plugin"), ("prizes_old.py", "--replacing")]
)
def test_two_versions_of_a_plugin_differ_only_by_the_edit(cli, old, flag):
    Path("old").mkdir()
    Path(old).write_text(PRIZES % 2)
    Path("prizes.py").write_text(PRIZES % 2)
    assert cli("diff", flag, old, "--plugin=prizes.py", "--states=300").out.startswith("No difference")
    Path("prizes.py").write_text(PRIZES % 3)
    ran = cli("diff", flag, old, "--plugin=prizes.py", "--states=300", "--json")
    (difference,) = json.loads(ran.out)
    before, after = (sum(outcome["shelter"]) for outcome in difference["outcomes"])
    assert after == before + 1
    assert ran.err == "sapiens-rules: Acted: prizes.every, prizes.deep.\n"


def test_compare_takes_two_versions_too(cli):
    Path("old.py").write_text(PRIZES % 2)
    Path("new.py").write_text(PRIZES % 2)
    flags = "--games=4", "--bots=random", "--workers=1", "--json"
    changes = json.loads(cli("compare", "--replacing=old.py", "--plugin=new.py", *flags).out)["differences"]
    assert changes["food"]["change"] == 0
