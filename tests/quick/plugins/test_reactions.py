"""Reactions, decisions, memories and scoring, and functions that fail."""

import pytest

from house_rules import READY, TURN, gain, house
from sapiens_rules import PluginError, Ruleset, State, actions, events
from sapiens_rules.plugin import (
    Bonus,
    Decision,
    Earning,
    Ending,
    ExtraAction,
    Memory,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Score,
    TieBreak,
    Token,
    TurnStep,
    Veto,
    Word,
)
from sapiens_rules.testing import check_ruleset, play, position
from support import earning, failure, plugin, points, random_record, texts


def bidding(on=events.TurnEnded):
    def ask_everyone(game, event):
        for seat in range(len(game.players)):
            game = game.ask("bid", 2 - seat, seat=seat)
        return game

    def bid(game, most, amount):
        return game.gain(shelter=amount + 10 * most)

    def why_not(game, most, amount):
        return f"p{game.seat} may bid at most {most}, not {amount}"

    decision = Decision("bid", bid, lambda game, most: range(1, most + 1), (range(3),), why_not)
    return house(reactions=[Reaction("auction", on, ask_everyone), decision])


def test_a_reaction_may_ask_any_seat_and_one_with_no_answer_is_passed_over():
    start = position(bidding(), others=[{}, {}], stack=["camp/hunt"])
    asked, happened = start.step("pass")
    assert texts(happened)[2:] == [f"p{seat} is asked to decide: bid (house.auction)" for seat in range(3)]
    second = play(asked, "bid 2")
    assert (second.current_player, second.turn, second.phase, second.question) == (
        1,
        0,
        "decision",
        ("bid", 1, 1),
    )
    assert (second.pool, str(second.why_illegal("bid 2"))) == ((), "p1 may bid at most 1, not 2 (house.bid)")
    assert State.from_json(second.to_json(), start.rules) == second
    after = play(second, "bid 1")
    assert ([p.shelter for p in after.players], after.turn, texts(after.pool)) == (
        [22, 11, 0],
        1,
        ["camp/hunt"],
    )


@pytest.mark.parametrize(
    "on", [events.TurnStarted, events.TileMoved, events.Placed, events.GameEnding, events.Discarded]
)
def test_a_decision_may_come_at_any_point_of_a_turn(on):
    assert check_ruleset(bidding(on), games=2, positions=False).reached["bid"]


def test_a_bonus_awarded_as_the_turn_ends_waits_in_that_turn():
    for on, pool in (events.TurnEnded, []), (events.TileMoved, ["camp/hunt"]):
        rules = house(reactions=[Reaction("a", on, lambda game, event: game.award("hunt"))])
        state = play(position(rules, stack=["camp/hunt"]), "pass")
        assert (state.turn, state.waiting, texts(state.pool)) == (0, ("hunt",), pool)
        assert play(state, "bonus hunt 0").turn == 1


def test_a_decision_cannot_take_a_list_or_make_a_bonus_wait_out_of_turn():
    def table(payload):
        decision = Decision(
            "pick", lambda game, *_: game.award("hunt"), lambda game, payload: [0], (range(1),)
        )
        return position(
            house(actions=[decision, ExtraAction("act", lambda game: game.ask("pick", payload, seat=1))])
        )

    assert failure(PluginError, table([]).apply, "act").startswith(
        'the payload for the Decision "pick" cannot be saved'
    )
    assert failure(PluginError, play, table(None), "act", "pick 0").startswith(
        "the hunt bonus cannot wait for p1 in the turn of p0;"
    )


def test_reactions_that_never_stop_are_errors():
    again = Reaction("again", events.BonusLapsed, lambda game, event: game.award("ritual"))
    assert failure(PluginError, earning, "ritual", house(reactions=[again])) == (
        "the turn never reaches a decision: a reaction keeps asking or awarding what has no choice"
    )


def test_a_rule_that_sets_itself_off_is_named():
    echo = house(reactions=[Reaction("echo", events.Gained, gain)])
    assert failure(PluginError, earning, "camp", echo).startswith(
        'Reaction "echo" of plugin "house" recurses'
    )
    leader = position(house(scoring=[Score("lead", lambda game, seat: max(game.scores))]))
    assert failure(PluginError, lambda: leader.scores).startswith('Score "lead" of plugin "house" recurses')


def test_an_effect_keeps_its_clause_after_a_reaction_within_it():
    twice = Replace(Bonus("camp", lambda game: game.count("steak", 1).gain(shelter=1)))
    rules = house(scene_bonuses=[twice], reactions=[Reaction("a", events.Counted, gain)])
    assert [event.cause for event in earning("camp", rules).step("bonus camp")[1]] == [
        "house.camp",
        "house.camp",
        "house.a",
        "house.camp",
    ]


def test_a_memory_lasts_for_the_game_or_the_turn():
    lasting, brief = Memory("lasting", 0), Memory("brief", 0, lasts="turn", per_seat=True)
    act = ExtraAction("act", lambda game: game.keep(lasting, 1).keep(brief, 1))
    state = play(position(house(state=[lasting, brief], actions=[act])), "act")
    assert [(s.recall(lasting), s.recall(brief, seat=0)) for s in (state, play(state, "pass"))] == [
        (1, 1),
        (1, 0),
    ]


def test_scores_add_up_and_an_ending_may_come_at_once():
    seat_bonus = Score("seat", lambda game, seat: 10 * seat)
    for at_once in True, False:
        rules = house(scoring=[seat_bonus, Ending("early", lambda game: game.round == 2, at_once)])
        end = random_record(rules, players=3).state
        assert (end.round, end.turn) == (2, 0 if at_once else 2)
        assert end.scores == tuple(min(points(end, seat)) + 10 * seat for seat in range(3))


BAD_FUNCTIONS = {
    "a score of text": ({"scoring": [Score("a", lambda game, seat: "1")]}, "its function must return int"),
    "a tie-break of none": (
        {"scoring": [TieBreak("a", lambda game, seat: None)]},
        "its function must return int",
    ),
    "an ending that raises": (
        {"scoring": [Replace(Ending("out-of-tiles", lambda game: 1 / 0))]},
        "division by zero",
    ),
    "an earning of a float": (
        {"placement": [Earning("a", "food", lambda *_: 0.5)]},
        "its function must return int",
    ),
    "a restriction of a list": (
        {"placement": [Restriction("a", lambda game: [])]},
        "its function must return Cells",
    ),
    "a veto of a flag": (
        {"actions": [Veto("a", actions.Take, lambda game, action: True)]},
        "its function must return str | None",
    ),
    "a condition that raises": (
        {"actions": [ExtraAction("a", gain, when=lambda game: 1 / 0)]},
        "division by zero",
    ),
    "choices that raise": (
        {"actions": [ExtraAction("a", gain, choices=lambda game: 1 / 0, takes=(Word.CELL,))]},
        "division by zero",
    ),
    "a token that raises": ({"scene_bonuses": [Token("camp", lambda game: 1 / 0)]}, "division by zero"),
}


@pytest.mark.parametrize("name", BAD_FUNCTIONS)
def test_a_function_that_fails_is_named(name):
    hooks, words = BAD_FUNCTIONS[name]

    def games():
        return [random_record(house(**hooks), seed=seed).state.winners for seed in range(9)]

    message = failure((PluginError, ZeroDivisionError), games)
    assert words in message
    assert 'of plugin "house"' in message


def test_a_decision_with_no_answer_does_not_swallow_the_next():
    pick = Decision("pick", gain, lambda game, count: range(count), (range(2),))
    act = ExtraAction("act", lambda game: game.ask("pick", 0).ask("pick", 2, seat=1))
    assert play(position(house(actions=[pick, act])), "act").question == ("pick", 1, 2)


def test_a_decision_may_take_a_scene_and_placing_needs_no_reaction():
    pick = Decision("pick", gain, lambda game, payload: ["camp"], (Word.SCENE,))
    act = ExtraAction("act", lambda game: game.ask("pick"))
    rules = house(actions=[pick, act], reactions=[Remove(Reaction, "fight-marker")])
    assert points(play(position(rules, **READY), "act", "pick camp", TURN[0])) == (4, 0)


POOL = ["camp/hunt", "fire/water"]


def reacting(event, effect, **hooks):
    return Ruleset.load(plugin(reactions=[Reaction("a", event, effect), *hooks.pop("also", ())], **hooks))


@pytest.mark.parametrize(
    ("keys", "held", "used"),
    [({}, ("camp",), ()), ({"abandoned": ["fire/water e3 e4"]}, (), ("camp",))],
    ids=["an opening", "a restart"],
)
def test_a_reaction_to_a_caves_shelter_sees_its_token_moved(keys, held, used):
    seen = []
    rules = reacting(events.Gained, lambda game, event: seen.append(game.me) or game)
    position(rules, hand=["camp/hunt"], unclaimed={"a2": "camp"}, **keys).apply("place camp/hunt a2 b2")
    (me,) = seen
    assert me.held == held
    assert me.used == used
    assert me.unclaimed == {}


def test_the_reactions_to_a_caves_shelter_come_before_its_token_event():
    rules = reacting(events.Gained, lambda game, e: game.gain(food=len(game.me.held)) if e.shelter else game)
    state = position(rules, hand=["camp/hunt"], unclaimed={"a2": "camp"})
    after, emitted = state.step("place camp/hunt a2 b2")
    assert [event.cause for event in emitted] == ["V1", "V3", "house.a", "V3"]
    assert points(after) == (1, 7)
    assert state.apply("place camp/hunt a2 b2") == after


def test_a_house_rules_step_is_not_skipped_before_a_pass_has_been_answered_for():
    hungry = Memory("hungry", False)
    forage = TurnStep("forage", run=lambda g: g.gain(food=1), when=lambda g: g.recall(hungry), after="token")
    rules = reacting(
        events.Passed,
        lambda game, event: game.ask("sigh"),
        also=[Decision("sigh", lambda game, *_: game.keep(hungry, True), lambda *_: [0], (range(1),))],
        state=[hungry],
        turn=[forage],
    )
    assert points(position(rules, pool=POOL).apply("pass").apply("sigh 0")) == (1, 0)
