"""Teams, the order of play, who has left, who is still to answer, places and tie-breaks, wherever shown."""

import json
import re
from html import escape

import pytest

import last_goes_first
import sealed_auction
import teams
from sapiens_rules import Narrator, Record
from sapiens_rules.events import GameStarted
from sapiens_rules.plugin import Reaction, Replace, TieBreak, TurnOrder, Winners
from support import PROMOS, load, plugin, random_record

NAMES = ["Ann", "Bob", "Cy", "Di"]
LARDER = TieBreak("larder", lambda game, seat: game.players[seat].food, title="Larder")
ROOF = TieBreak("roof", lambda game, seat: game.players[seat].shelter, title="Roof")


def started(players, *plugins):
    return Record.start(load(*plugins).new_game(players, seed=1), NAMES[:players])


def ended(totals, *scoring):
    players = [{"board": "P1", "food": food, "shelter": shelter} for food, shelter in totals]
    state = load(plugin(scoring=list(scoring))).from_position({"players": players})
    record = Record.start(state, NAMES[: len(totals)])
    while not record.is_over:
        record = record.then("pass")
    return record


def ordered(*seats):
    return plugin(turn=[Replace(TurnOrder("seat-order", lambda game: seats))])


def missing(seat):
    return plugin(reactions=[Reaction("miss", GameStarted, lambda game, _: game.skip_turn(seat=seat))])


CASES = {
    "Ann and Cy are a team": lambda: started(4, teams),
    "Next: Cy, Bob": lambda: started(3, ordered(0, 2, 1)),
    "Next: Cy": lambda: started(3, missing(1)),
    "Next: Ann": lambda: started(2, ordered(0, 0)),
    "Next: a new round": lambda: started(2, ordered(1)),
    "Bob has resigned": lambda: started(3).forfeited(1),
    "Bob has run out of time": lambda: started(3).forfeited(1, "time-out"),
    "Still to answer: Ann, Cy": lambda: started(3, sealed_auction).then("wager 0", seat=1),
    "Places and scores: 1. Ann (0), 2. Bob (0)": lambda: started(2).forfeited(1),
    "Places and scores: 1. Bob (9), 2. Ann (5), 2. Cy (5)": lambda: ended([(5, 5), (9, 9), (5, 7)]),
    'The tie-break "Larder" decides between Ann and Bob': lambda: ended([(12, 10), (15, 10), (3, 3)], LARDER),
}


@pytest.mark.parametrize("notice", CASES)
def test_a_notice_is_in_the_description_the_text_the_picture_and_the_page(notice):
    record = CASES[notice]()
    narrator, view = Narrator(record.state.rules, names=record.names), record.view(None)
    assert notice in record.describe(None)["notices"]
    assert notice in view.to_text(narrator).splitlines()
    assert f">{escape(notice)}<" in view.to_svg(narrator=narrator)
    assert json.dumps(escape(notice))[1:-1] in record.to_html()


@pytest.mark.parametrize("notice", CASES)
def test_a_notice_in_japanese(notice):
    record = CASES[notice]()
    said = record.describe(None, Narrator(record.state.rules, "ja", list("赤青緑紫"[: len(record.names)])))[
        "notices"
    ]
    assert said
    assert set(re.findall("[A-Za-z]+", "".join(said))) <= {"Larder"}


def test_two_players_who_take_turns_need_no_notice():
    record = random_record(load(), moves=30)
    tables = [record.until(moves).describe(0) for moves in range(30)]
    assert {(table["current_player"], *table["next"], *table["notices"]) for table in tables} == {
        (0, 1),
        (1, 0),
    }


def test_the_first_of_a_new_round_is_not_guessed_under_another_order():
    record = started(2, last_goes_first)
    while record.state.upcoming:
        record = record.then(record.state.legal_actions()[0])
    assert record.describe(0)["next"] == []


def test_the_description_has_the_same_as_data():
    table = started(4, teams, sealed_auction).forfeited(1, "time-out").describe(0)
    assert (table["teams"], table["to_act"], table["next"]) == ([[0, 2], [1, 3]], [0, 2, 3], [0, 2, 3])
    assert [player["left"] for player in table["players"]] == [None, "time-out", None, None]
    assert [player["place"] for player in table["players"]] == [None] * 4
    assert [player["place"] for player in ended([(5, 5), (9, 9)]).describe(0)["players"]] == [2, 1]


def test_nobody_is_first_in_a_game_that_nobody_wins():
    assert (
        ended([(5, 5), (9, 9)], Replace(Winners("top-score", lambda game: []))).describe(0)["notices"] == []
    )


def tie_breaks(record):
    return [notice for notice in record.describe(0)["notices"] if "tie-break" in notice]


def test_only_a_tie_break_that_decided_is_named():
    assert tie_breaks(ended([(12, 10), (15, 11)], LARDER)) == []
    assert tie_breaks(ended([(10, 10), (10, 12)], LARDER, ROOF)) == [
        'The tie-break "Roof" decides between Ann and Bob'
    ]


def test_a_tie_break_that_the_winners_rule_ignores_is_not_named():
    assert (
        tie_breaks(ended([(12, 10), (15, 10)], LARDER, Replace(Winners("top-score", lambda game: [1])))) == []
    )


def frames(record):
    data = json.loads(re.search('type="application/json">(.*?)</script>', record.to_html(), re.S)[1])
    return [
        frame | {name: "".join(data["fragments"][at] for at in frame[name]) for name in ("svg", "narrow")}
        for frame in data["frames"]
    ]


def test_each_step_of_the_page_has_the_scores():
    record = random_record(load(), moves=60)
    expected = [[f"Scores: p0 {state.scores[0]}, p1 {state.scores[1]}"] for state in record.states]
    assert [frame["scores"] for frame in frames(record)] == expected


def test_the_page_of_a_resigned_game_ends_with_the_result():
    last = frames(started(2).forfeited(1))[-1]
    assert last["scores"] == ["Game over: Bob resigns, and Ann wins", "Scores: Ann 0, Bob 0"]
    assert " must " not in last["svg"]


@pytest.mark.parametrize("picture", ["svg", "narrow"])
def test_no_board_moves_between_the_steps_of_the_page(picture):
    steps = frames(random_record(load(*PROMOS, sealed_auction), players=3))
    places = {(*re.findall(r'viewBox="[^"]*"|<rect [^>]*data-cell="a1"', frame[picture]),) for frame in steps}
    assert [len(place) for place in places] == [1 + 3]
