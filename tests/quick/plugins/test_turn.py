"""The turn, the order of seats and the placement clauses are definitions that a plugin can change."""

import pytest

from house_rules import READY, TURN, house
from sapiens_rules import Narrator, Record, State, actions, events
from sapiens_rules.plugin import (
    Cells,
    Ending,
    ExtraAction,
    Memory,
    Phase,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Reward,
    Setting,
    SetupStep,
    Tiles,
    TurnOrder,
    TurnStep,
    UsualAction,
    Veto,
    Way,
    Wrap,
)
from sapiens_rules.testing import check_moves, check_ruleset, play, position
from support import failure, legal, points, random_record, told

FIRST = Memory("first", 0)


def turns(record):
    started = [e.seat for told in record.events for e in told if isinstance(e, events.TurnStarted)]
    return [record.states[0].turn, *started]


def order(seats, **more):
    return house(turn=[Replace(TurnOrder("seat-order", seats))], **more)


def test_a_snake():
    rules = order(lambda game: range(len(game.players))[:: 1 if game.round % 2 else -1])
    assert turns(random_record(rules, 3, moves=60))[:7] == [0, 1, 2, 2, 1, 0, 0]
    assert check_ruleset(rules, games=3).allowed_for == ('TurnOrder "seat-order"',)


def test_a_random_first_player():
    rules = order(
        lambda game: [(game.recall(FIRST) + n) % len(game.players) for n in range(len(game.players))],
        state=[FIRST],
        setup=[SetupStep("first", lambda draft: draft.keep(FIRST, draft.below(len(draft.seats))))],
    )
    assert {rules.new_game(3, seed).current_player for seed in range(12)} == {0, 1, 2}
    assert check_ruleset(rules, games=3).games == 3


def test_a_skipped_turn_is_saved_and_missed():
    rules = house(reactions=[Reaction("a", events.Placed, lambda game, e: game.skip_turn(seat=1))])
    state = play(position(rules, **READY, stack=["fire/water"] * 9, others=[{}, {}]), TURN[0])
    state = play(State.from_json(state.to_json(), rules), *TURN[1:2], *TURN[3:])
    assert (state.turn, state.round) == (2, 1)
    told = position(rules, **READY).step(TURN[0])[1]
    assert "p1 will miss a turn" in map(Narrator(rules).say, told)


def test_two_tokens_a_turn_keep_the_plains_open():
    rules = house(
        reactions=[Reaction("a", events.TokenUsed, lambda game, e: game.set_turn(token_used=False))]
    )
    start = position(rules, tiles=["picking/camp d2 e2"], hand=["picking/hunt"], held=["picking"])
    assert check_moves(start, ["token picking", "place picking/hunt c2 b2"]).players[0].hand == ()


def test_no_discard_is_a_remove():
    rules = house(turn=[Remove(TurnStep, "discard")])
    assert play(position(rules, **READY), *TURN[:2], TURN[3]).turn == 1


def test_a_new_step_with_an_action_of_its_own():
    rules = house(
        turn=[TurnStep("rest", ("nap", "skip"), before="refill", ends_with=("nap",), text="Rest.")],
        actions=[ExtraAction("nap", lambda game: game.gain(shelter=1), phases=())],
    )
    resting = play(position(rules, **READY), *TURN[:2])
    assert (legal(resting), play(resting, "nap").phase) == (["nap", "skip"], "refill")
    assert Record.from_text(Record.start(resting).then("nap").to_text(), rules).state == play(resting, "nap")
    assert check_ruleset(rules, games=3).reached["nap"]


def test_an_extra_action_is_offered_though_every_take_is_vetoed():
    draw = ExtraAction("draw", lambda game: game.deal(1, game.seat), lambda game: game.stack, (Phase.REFILL,))
    rules = house(actions=[draw, Veto("no", actions.Take, lambda game, take: "no")])
    assert legal(play(position(rules, **READY, stack=["fire/water"]), *TURN[:2])) == ["draw", "skip"]


def test_a_usual_action_can_be_offered_more_widely():
    rules = house(turn=[Wrap(UsualAction, "abandon", lambda old: old.but(when=lambda game: game.me.tiles))])
    assert "abandon" in legal(position(rules, **READY))
    assert check_ruleset(rules, games=3).games == 3


def test_a_restriction_may_give_cells_by_half():
    forest = Restriction("a", lambda game: {"fire": game.me.board.forest, "camp": Cells()})
    assert legal(position(house(placement=[forest]), **READY)) == ["place hunt/fire c3 c4"]


def test_rewards_and_ways_are_definitions():
    assert told(position(house(placement=[Remove(Reward, "food")]), **READY), TURN[0])[1:] == [
        "p0 earns the hunt bonus (V4)"
    ]
    never = house(placement=[Wrap(Way, "restart", lambda old: old.but(when=lambda game: False))])
    assert legal(position(never, hand=["camp/hunt"])) == ["pass"]


def test_an_author_can_tell_a_placement_from_a_pass():
    rules = house(
        reactions=[Reaction("a", events.TurnEnded, lambda game, e: game.gain(food=game.passed + 0))]
    )
    assert points(play(position(rules, stack=["fire/water"]), "pass")) == (1, 0)
    assert points(play(position(rules, **READY), *TURN[:2], *TURN[3:])) == (3, 0)


def test_hands_may_depend_on_the_seat_and_tiles_on_the_players():
    rules = house(
        setup=[Replace(Setting("hand_size", lambda seat, players: 3 + seat))],
        tile_types=[Tiles("more", {"camp/hunt": 10}, players=(3,))],
    )
    assert [len(player.hand) for player in rules.new_game(3, 0).players] == [3, 4, 5]
    assert [len(rules.new_game(n, 0).stack) for n in (2, 3)] == [63 - 12, 73 - 17]
    assert check_ruleset(rules, games=4).games == 4


def test_eight_seats_have_eight_colours():
    state = house(setup=[Replace(Setting("players", (8,)))]).from_position({"players": [{"board": "P1"}] * 8})
    headings = [part.partition("</g>")[0] for part in state.to_svg().split('class="seat">')[1:]]
    assert len({heading.partition('fill="')[2][:7] for heading in headings}) == 8


@pytest.mark.parametrize(
    "hooks",
    [
        {"turn": [Wrap(TurnStep, "start", lambda old: old.but(when=lambda game: 1 / 0))]},
        {"turn": [Wrap(UsualAction, "token", lambda old: old.but(when=lambda game: 1 / 0))]},
        {"placement": [Wrap(Way, "extend", lambda old: old.but(when=lambda game: 1 / 0))]},
    ],
)
def test_an_error_in_a_condition_names_its_author(hooks):
    assert 'of plugin "house"' in failure(
        ZeroDivisionError, lambda: house(**hooks).new_game().legal_actions()
    )


def test_a_reaction_to_a_pass_may_bring_back_a_step_that_was_skipped():
    forgive = Reaction("a", events.Passed, lambda game, event: game.set_turn(passed=False))
    after, emitted = position(house(reactions=[forgive]), held=["camp"], pool=["camp/hunt"]).step("pass")
    assert emitted[0] == events.Passed(0, "T5")
    assert after.phase == "token"


def test_a_reaction_to_a_pass_sees_the_next_step_even_if_that_will_be_skipped():
    seen = []
    note = Reaction("a", events.Passed, lambda game, event: seen.append(game.step) or game)
    position(house(reactions=[note]), pool=["camp/hunt"]).apply("pass")
    assert seen == ["token"]


def test_a_step_may_end_with_a_token():
    once = Wrap(TurnStep, "place", lambda old: old.but(ends_with=("place", "pass", "token")))
    assert position(house(turn=[once]), **READY, held=["camp"]).apply("token camp").phase == "discard"


def test_a_step_lists_its_placements_first():
    turned = Wrap(TurnStep, "place", lambda old: old.but(offers=old.offers[::-1]))
    assert str(position(house(turn=[turned]), **READY, held=["camp"]).legal_actions()[-1]) == "token camp"


def test_seats_that_no_team_names_play_alone():
    rules = house(setup=[Replace(Setting("teams", ((0, 2), (3,))))])
    assert rules.new_game(2).teams == ((0,), (1,))
    assert rules.new_game(3).teams == ((0, 2), (1,))


def test_a_hand_may_have_from_1_to_99_tiles():
    rules = house(setup=[Replace(Setting("hand_size", lambda seat, players: 99 if seat else 1))])
    assert position(rules, turn=1, others=[{"hand": ["camp/hunt"] * 99}]).players[1].hand


def test_an_ending_that_comes_at_once_is_cited():
    rules = house(scoring=[Ending("now", lambda game: game.round, at_once=True)])
    assert events.GameEnding(0, "house.now") in position(rules).step("pass")[1]


def test_a_step_that_only_announces_leaves_the_next_ones_condition_in_force():
    never = TurnStep("never", run=lambda game: game.gain(food=1), when=lambda game: False, after="end")
    assert points(position(house(turn=[never]), stack=["fire/water"]).apply("pass")) == (0, 0)


def test_a_seat_that_the_order_leaves_out_is_the_last_of_its_round():
    assert position(order(lambda game: [1])).upcoming == ()


def test_a_token_whose_usual_action_has_no_effect_does_nothing():
    idle = Wrap(UsualAction, "token", lambda old: old.but(effect=None))
    assert points(position(house(turn=[idle]), **READY, held=["camp"]).apply("token camp")) == (0, 0)


def test_a_lapse_cites_skipping_or_the_bonus_by_its_cause():
    def restated(verb):
        return Wrap(UsualAction, verb, lambda old: old.but(text="As usual."))

    rules = house(turn=[restated("skip"), restated("bonus")])
    state = position(rules, moment={"step": "token", "waiting": ["camp", "feast"]})
    assert events.BonusLapsed(0, "feast", True, "house.skip") in state.step("skip")[1]
    assert events.BonusLapsed(0, "feast", False, "house.bonus") in state.step("bonus camp")[1]


def test_a_game_that_is_over_has_that_phase():
    assert position(turn=1).apply("pass").phase == "over"
