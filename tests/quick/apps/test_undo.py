"""What a server needs of a record's past: a safe undo, and one call for a client."""

import pytest

import big_hands
import event_deck
import secret_goals
from sapiens_rules import Narrator, Record, SetupError
from sapiens_rules.testing import position
from support import PROMOS, failure, load, random_record

GAME = random_record(load(*PROMOS), players=3, seed=2)
FIRST = GAME.until(1)
DEALT = GAME.until(next(n for n, state in enumerate(GAME.states) if state.turn == 1))


def refusal(record, *moves, **seat):
    with pytest.raises(SetupError) as caught:
        record.undo(*moves, **seat)
    return caught.value.args[0].code


@pytest.mark.parametrize(
    ("record", "code"),
    [
        (DEALT, "undo-of-a-reveal"),
        (FIRST.forfeited(2), "undo-of-a-forfeit"),
        (FIRST.forfeited(2).forfeited(1), "undo-after-the-end"),
        (GAME, "undo-after-the-end"),
        (GAME.until(0), "undo-at-the-start"),
    ],
)
def test_undo_refuses_with_the_reason(record, code):
    for own in record, Record.from_json(record.to_json()):
        assert (refusal(own), own.can_undo, own.undoable) == (code, False, 0)


def test_not_even_a_forfeit_alone_is_withdrawn():
    assert refusal(FIRST.forfeited(2).forfeited(1), 0) == "undo-after-the-end"


def test_with_a_seat_it_takes_back_only_that_seats_move():
    assert FIRST.undo(seat=0) == FIRST.undo() == GAME.until(0)
    assert refusal(FIRST, seat=1) == refusal(FIRST, seat=None) == "undo-of-another"


def test_undoable_is_the_most_moves_that_undo_takes_back():
    for moves in range(60):
        record = GAME.until(moves)
        assert record.undo(record.undoable) == GAME.until(moves - record.undoable)
        assert refusal(record, record.undoable + 1)
        assert record.can_undo == (record.undoable > 0)


def test_a_refusal_is_translated():
    with pytest.raises(SetupError) as caught:
        FIRST.undo(seat=1)
    assert Narrator(load(), "ja", ["赤", "青", "緑"]).say(caught.value).startswith("その手を戻せるのは赤")


@pytest.mark.parametrize("moves", [-1, 2, True, "1"])
def test_until_takes_a_number_of_the_records_moves(moves):
    assert "of the 1 moves" in failure(SetupError, FIRST.until, moves)


def test_a_forfeit_shows_the_true_scores_and_no_goal():
    record = Record.start(
        position(load(secret_goals), others=[{"data": {"goal": "camp"}, "tiles": ["camp/hunt b2 c2"]}])
    )
    view = record.forfeited(0).view(0)
    assert view.scores == record.scores != record.view(0).scores
    assert view.recall(secret_goals.GOAL, seat=1) == ""


def test_a_records_description_is_its_views_with_the_log():
    assert GAME.describe(1) == GAME.view(1).describe(events=GAME.events)


def test_the_parts_of_the_log_add_up_to_the_whole():
    record = random_record(load(event_deck), players=3, moves=20).forfeited(1)
    parts = [record.until(n + 1).describe(0, since=n)["log"] for n in range(len(record.actions))]
    assert [line for part in parts for line in part] == record.describe(0)["log"]
    assert record.describe(0, since=len(record.actions))["log"] == record.describe(0, since=99)["log"] == []


def sources(described):
    return [
        [sum(row[key] for row in p["points"]) for key in ("food", "shelter")] for p in described["players"]
    ]


@pytest.mark.parametrize(
    "record",
    [GAME, random_record(load(big_hands, event_deck), 3, moves=30), Record.start(GAME.states[50])],
    ids=["a deal", "points before the first move", "a later start"],
)
def test_the_points_by_source_add_up_whatever_the_log_has(record):
    totals = [[player.food, player.shelter] for player in record.state.players]
    assert sources(record.describe(0, since=len(record.actions))) == totals


def test_a_view_gives_no_breakdown_from_some_of_the_events():
    assert [player["points"] for player in GAME.view(0).describe(events=GAME.events[40:])["players"]] == [
        []
    ] * 3


def test_what_rules_do_before_the_first_move_is_in_the_log_and_the_points():
    rules = load(big_hands, event_deck)
    record = Record.start(rules.new_game(2, 0))
    for own in record, Record.from_json(record.to_json(), rules), Record.from_text(record.to_text(), rules):
        log = " ".join(own.describe(0)["log"])
        assert [card in log for card in event_deck.CARDS].count(True) == 1
        assert own.points[1]["big-hands.head-start"] == (1, 1)


def test_a_description_shares_nothing_with_the_next():
    def emptied(value):
        for part in [*value.values()] if isinstance(value, dict) else [*value]:
            if isinstance(part, dict | list):
                emptied(part)
        value.clear()

    before = str(FIRST.describe(0))
    emptied(FIRST.describe(0))
    assert str(FIRST.describe(0)) == before
