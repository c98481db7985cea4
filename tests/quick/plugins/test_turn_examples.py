"""The house rules of docs/examples that change the turn, the ground or the result, each by its effect."""

from random import Random

import pytest

import blind_refill
import cooperative
import extra_turn
import last_goes_first
import river
import scout
import teams
from sapiens_rules import FormatError, Narrator, events
from sapiens_rules.bots import greedy_bot
from sapiens_rules.lab import simulate
from sapiens_rules.pettingzoo import env
from sapiens_rules.testing import play, position, refusal
from support import earning, failure, legal, load, random_record, texts, told

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}
STACK = {"stack": ["fire/water"] * 9}


def totals(*scores):
    return [{"food": score, "shelter": score} for score in scores]


def test_each_round_goes_from_the_lowest_score():
    first, *others = totals(5, 9, 2)
    state = position(load(last_goes_first), **first, others=others, **STACK, turn=1)
    seats = []
    for _ in range(4):
        seats.append(state.turn)
        state = play(state, "pass")
        state = play(state, state.legal_actions()[0]) if state.phase == "discard" else state
    assert (seats, state.round) == ([1, 2, 0, 1], 3)


def test_a_cave_earns_a_whole_extra_turn():
    keys = {"hand": ["hunt/fire"] * 2, "unclaimed": {"c5": "hunt"}, **STACK}
    after = play(position(load(extra_turn), **keys), "place hunt/fire c5 c4", "skip")
    assert (after.turn, after.round, after.upcoming, after.phase) == (0, 1, (1,), "place")
    assert legal(after, "token") == ["token hunt"]  # a new turn, with a token of its own
    assert play(position(load(extra_turn), **READY, **STACK), "place hunt/fire d2 e2", "skip").turn == 1


def test_the_discard_comes_first_and_the_refill_is_blind():
    start = position(
        load(blind_refill), **READY, pool=["camp/fire"], stack=["camp/water"] * 4 + ["fire/water"]
    )
    placed = play(start, "place hunt/fire d2 e2", "skip")
    assert legal(placed) == ["discard camp/fire"]
    after = play(placed, "discard camp/fire")
    assert (texts(after.players[0].hand), texts(after.pool)) == (["camp/water"] * 4, ["fire/water"])


def test_a_scout_lifts_p7_once():
    start, far = (
        position(load(scout), **READY | {"hand": ["hunt/fire"] * 2}, **STACK),
        "place hunt/fire d4 e4",
    )
    assert refusal(start, far) == "scout.connected"
    assert refusal(play(start, "scout"), far) is None
    assert refusal(play(start, "scout"), "place hunt/fire b3 b4") == "P6"
    later = play(start, "scout", far, "pass", "discard fire/water")
    assert (later.turn, refusal(later, "scout"), refusal(later, "place hunt/fire b4 c4")) == (
        0,
        "scout.scout",
        "P6",
    )
    assert later.recall(scout.SCOUT, seat=0) == "gone"


def test_only_water_lies_on_the_river():
    rules = load(river)
    state = position(
        rules, board="C7/3 P1 R2 P3", tiles=["camp/water a1 b1"], hand=["fire/water", "water/fight"]
    )
    assert told(state, "place water/fight c1 d1")[1] == "p0 gains 2 food (V2)"
    assert "c1 is river" in str(state.why_illegal("place fire/water c1 d1"))
    assert "R2" in str(state)
    assert river.RIVER.colour in state.to_svg()
    assert all(len(player.board.cells_of("river")) == 5 for player in rules.new_game(2, 0).players)
    assert "is not a cell" in failure(FormatError, position, load(), board="R2")


def test_a_team_wins_by_its_sum():
    first, *others = totals(1, 6, 9, 3)
    end = play(position(load(teams), **first, others=others, turn=3), "pass")
    assert (end.winners, str(end).splitlines()[-1][:34]) == ((0, 2), "Game over: p0 and p2 win together ")


def test_a_bot_spares_its_partner():
    tribe = {"tiles": ["camp/hunt b2 c2", "camp/fire b3 b4"], "hand": ["hunt/fire"]}
    view = earning("fire", load(teams), others=[tribe] * 3).view(0)
    assert {str(greedy_bot(view, Random(seed))).split()[2] for seed in range(12)} == {"p1", "p3"}


def test_a_study_does_not_call_a_teams_win_a_tie():
    means = {
        name: m.mean for name, m in simulate(load(teams), games=6, bots="random", workers=1).measures.items()
    }
    assert (means["ties"] < 0.5, means["wins of p0"] + means["wins of p1"]) == (True, 1)
    assert means["wins of p0"] == means["wins of p2"]


@pytest.mark.parametrize(
    ("weakest", "winners", "words"), [(25, (0, 1), "win together"), (24, (), "nobody wins")]
)
def test_all_win_or_nobody(weakest, winners, words):
    first, other = totals(weakest, 40)
    end, said = position(load(cooperative), **first, others=[other], turn=1).step("pass")
    assert (end.winners, words in str(end), words in end.to_svg()) == (winners, True, True)
    assert isinstance(said[-1], events.GameEnded)
    assert ("nobody" in Narrator(end.rules).say(said[-1])) == (not winners)


def test_no_winner_in_records_studies_and_rewards():
    rules = load(cooperative)
    record = random_record(rules)
    assert (record.is_over, "winners = []" in record.to_text()) == (True, True)
    measures = simulate(rules, games=3, bots="random", workers=1).measures
    assert (measures["no winner"].mean, measures["ties"].mean, measures["wins of p0"].mean) == (1, 0, 0)
    game = env(2, rules).unwrapped
    game.reset(seed=0)
    for action in record.actions:
        game.step(game.number_for(action))
    assert game.rewards == {"player_0": -1, "player_1": -1}
