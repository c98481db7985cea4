"""A record as JSON: it loads without a replay, and its past stays as it was played."""

import json
import pickle
from datetime import UTC, date, datetime, time

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dice_hunt
import hidden_hands
from sapiens_rules import FormatError, Record, Ruleset, WrongResultError
from sapiens_rules.actions import UseBonus
from sapiens_rules.events import Placed
from sapiens_rules.plugin import About, Bonus, ExtraAction, Memory, Option, Reaction, Replace, Score, Veto
from sapiens_rules.testing import position
from support import PROMOS, SAMPLES, SAVED_AS, earning, examples, failure, load, plugin, random_record, schema

GAME = random_record(load(*PROMOS), seed=2)
PART = random_record(load(*PROMOS), seed=2, moves=14)


def stored(record, rules=None):
    return Record.from_json(record.to_json(), rules or record.state.rules)


def house(version, shelter=5, **hooks):
    camp = Replace(Bonus("camp", lambda game: game.gain(shelter=shelter)))
    return Ruleset.load(plugin(plugin=About("house", version), scene_bonuses=[camp], **hooks))


def camping(rules):
    """The first move gains shelter, the second draws a tile, and the third reveals nothing."""
    record = Record.start(earning("camp", rules, stack=["camp/hunt"] * 9))
    return record.then("bonus camp").then("take ritual/fire").then("pass")


@settings(max_examples=examples(15))
@given(
    st.sampled_from([PROMOS, (hidden_hands, dice_hunt)]), st.integers(2, 4), st.integers(0, 999), st.data()
)
def test_a_record_reads_back_whole(plugins, players, seed, data):
    game = random_record(load(*plugins), players, seed)
    record = game.undo(data.draw(st.integers(0, len(game.actions))))
    again = stored(record)
    assert again.to_json() == record.to_json()
    assert again.undoable == record.undoable
    assert again == record
    assert again.states == record.states
    assert again.to_text() == record.to_text()


def test_a_game_that_is_stored_after_every_move_is_the_same_game():
    text = Record.start(GAME.states[0]).to_json()
    for action in GAME.actions:
        text = Record.from_json(text).then(action).to_json()
    assert text == GAME.to_json()


def test_loading_reading_and_undoing_replay_nothing():
    placed = []
    rules = Ruleset.load(
        plugin(reactions=[Reaction("count", Placed, lambda game, _: placed.append(1) or game)])
    )
    record = random_record(rules, seed=1)
    text, placed[:] = record.to_json(), []
    again = Record.from_json(text, rules)
    assert again.events == record.events
    assert again.points == record.points
    assert again.undoable > 3
    assert again.undo(again.undoable).state == record.undo(record.undoable).state
    assert again.to_json() == text
    assert placed == []
    assert again.states == record.states
    assert placed != []


def test_undoable_counts_the_moves_that_can_undo_allows():
    for back in range(len(GAME.actions)):
        record = GAME.undo(back)
        assert all(record.undo(moves).can_undo for moves in range(record.undoable))
        assert not record.undo(record.undoable).can_undo


def test_undo_past_the_stored_positions_rebuilds_them():
    for back in range(len(PART.actions) + 1):
        assert stored(PART).undo(back).to_json() == PART.undo(back).to_json()


def test_at_most_100_moves_are_kept_for_undo_and_a_long_record_does_not_recurse():
    record = Record.start(position(load(plugin(actions=[ExtraAction("wait", lambda game: game)]))))
    for _ in range(1200):
        record = record.then("wait")
    assert record.undoable == 100
    assert len(record.to_dict()["undo"]) == 100
    assert stored(record).undo(101).state == record.undo(101).state


def test_after_an_upgrade_the_past_stays_and_play_goes_on():
    record = camping(house("1"))
    with pytest.warns(UserWarning, match='stored under version "1" of house'):
        later = stored(record, house("2", shelter=1))
    assert later.events == record.events
    assert later.points[0] == {"house.camp": (0, 5)}
    assert later.state.players[0].shelter == 5
    assert later.undo().state.players[0].shelter == 5
    assert stored(later.then(later.state.legal_actions()[0])).events[:3] == record.events


@pytest.mark.parametrize("use", [lambda r: r.states, lambda r: r.undo(2), Record.to_text, Record.to_html])
def test_a_rebuilt_state_that_disagrees_with_the_stored_events_is_an_error(use):
    later = stored(camping(house("1")), house("2", shelter=1))
    assert failure(WrongResultError, use, later) == (
        'record, move 1, "bonus camp": it has the event "p0 gains 5 shelter (house.camp)", '
        'and these rules give the event "p0 gains 1 shelter (house.camp)"; '
        'it was stored under version "1" of house, and this is "2"'
    )


def test_a_move_that_an_upgrade_forbids_is_an_error_only_when_it_is_rebuilt():
    later = stored(camping(house("1")), house("2", actions=[Veto("no", UseBonus, lambda *_: "no camps")]))
    assert str(later.actions[0]) == "bonus camp"
    assert "these rules refuse it: " in failure(WrongResultError, lambda: later.states)


def test_an_upgrade_may_take_an_option_away():
    record = camping(house("1", options=[Option("cold", 1)]))
    assert stored(record, house("2")).states[-1].players == record.state.players
    assert 'no option named "cold"' in failure(FormatError, stored, record, house("1"))


@pytest.mark.parametrize("resigns", [False, True])
def test_a_finished_game_keeps_its_result_when_the_scoring_changes(resigns):
    record = random_record(house("1"), players=2, moves=60 if resigns else 1000)
    record = record.forfeited(0) if resigns else record
    loser = next(seat for seat in (0, 1) if seat not in record.winners)
    gift = Score("gift", lambda game, seat: 100 * (seat == loser))
    later = stored(stored(record, house("2", scoring=[gift])))
    assert later.state.scores == record.scores
    assert later.winners == record.winners
    assert later.view(0).scores == record.state.scores
    assert later.view(0).prompt == record.view(0).prompt


def test_a_secret_stays_secret_when_an_upgrade_removes_its_memory():
    secret = Memory("plan", 0, secret=True, per_seat=True, lasts="turn")
    camp = Replace(Bonus("camp", lambda game: game.keep(secret, 7)))
    record = camping(Ruleset.load(plugin(plugin=About("house", "1"), scene_bonuses=[camp], state=[secret])))
    later = stored(record, house("2"))
    assert "plan" in str(later.events[0])
    assert "plan" not in str(later.view(1).seen(later.events[0]))


def test_a_pickle_keeps_the_stored_history():
    data = PART.to_dict()
    data["moves"][0]["events"][1]["shelter"] = 99
    record = Record.from_dict(data)
    assert pickle.loads(pickle.dumps(record)).events == record.events
    assert record != PART


def test_notes_read_back():
    facts = {"Day": date(2026, 1, 31), "at": time(9, 5), "sent": datetime(2026, 1, 1, tzinfo=UTC)}
    record = Record.read(SAMPLES / "record-2.toml").noting("one\ntwo", **facts, odds=float("inf"), rate=0.5)
    jsonschema.validate(record.to_dict(), schema("record"))
    assert record.at_table
    assert stored(record).to_text() == record.to_text()


def test_a_dict_is_not_shared_with_the_record():
    record = Record.from_dict(data := PART.to_dict())
    data["moves"][0]["events"].clear()
    record.to_dict()["moves"][1]["events"].clear()
    assert record.events == PART.events


@pytest.mark.parametrize("way", ["BOM", "UTF-16", "CRLF", "blank lines"])
def test_as_an_editor_saves_it(way):
    text = json.dumps(PART.to_dict(), indent=1)
    assert Record.from_json(SAVED_AS[way](text)) == PART


def changed(**keys):
    return PART.to_dict() | keys


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (PART.state.to_dict(), 'its format is "sapiens-save"'),
        (changed(version=9), "format version 9 is newer"),
        (changed(names=["Red"]), "record: expected a name for each of 2 players"),
        (changed(moves=[]), "undo has 4 positions"),
        (changed(moves=[{}] * 100_001), "100001 items are too many"),
        (changed(result={"scores": [0, 0], "winners": [], "forfeit": None}), "the game is not over"),
        (changed(start={1, 2}), "JSON cannot hold it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_cause(data, problem):
    assert problem in failure(FormatError, Record.from_dict, data)


def test_a_fault_in_the_history_is_named_when_it_is_read():
    data = PART.to_dict()
    data["moves"][2]["events"][0]["seat"] = 7
    data["position"]["players"][0]["food"] += 1
    record = Record.from_dict(data)
    assert "record, move 3, events, item 1: there is no seat 7" in failure(FormatError, lambda: record.events)
    record = Record.from_dict(data | {"moves": PART.to_dict()["moves"]})
    assert "the stored position is not the one" in failure(WrongResultError, lambda: record.states)


def test_a_comment_cannot_smuggle_a_move_into_the_text():
    data = PART.noting("fine").to_dict()
    data["notes"]["comments"][0]["text"] = "fine\npass"
    assert "expected one line of text" in failure(FormatError, Record.from_dict, data)


def test_the_command_line_opens_and_checks_it(cli, tmp_path):
    (tmp_path / "good.json").write_text(PART.to_json())
    (tmp_path / "bad.json").write_text(PART.to_json().replace('"shelter":', '"shelter":1', 3))
    assert "14 moves" in cli("verify", "good.json").out
    assert str(PART.states[3]) in cli("show", "good.json", "--move=3").out
    assert json.loads(cli("verify", "bad.json", "--json").out)[0]["status"] == "wrong-result"
