"""A record as JSON: it loads without a replay, and its past stays as it was played."""

import json
import pickle
from datetime import UTC, date, datetime, time
from random import Random

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dice_hunt
import hidden_hands
from sapiens_rules import FormatError, Record, Ruleset
from sapiens_rules.bots import greedy_bot
from sapiens_rules.events import Placed
from sapiens_rules.plugin import About, Bonus, ExtraAction, Memory, Reaction, Replace, Score
from sapiens_rules.testing import position
from support import (
    PROMOS,
    ROOT,
    SAMPLES,
    SAVED_AS,
    earning,
    examples,
    failure,
    load,
    plugin,
    random_record,
    schema,
)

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
    record = game.until(data.draw(st.integers(0, len(game.actions))))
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


def test_only_a_text_record_replays():
    placed = []
    rules = Ruleset.load(
        plugin(reactions=[Reaction("count", Placed, lambda game, _: placed.append(1) or game)])
    )
    record = random_record(rules, seed=1, moves=41)
    text, placed[:] = record.to_json(), []
    again = Record.from_json(text, rules)
    assert again.events == record.events
    assert again.points == record.points
    assert again.undoable > 1
    assert again.undo(again.undoable).state == record.undo(record.undoable).state
    assert again.to_json() == text
    assert again.states == record.states
    assert again.to_html() == record.to_html()
    assert placed == []
    assert again.to_text() == record.to_text()
    assert placed != []


def test_any_part_of_a_stored_record_is_stored_as_it_would_have_been():
    for moves in range(len(PART.actions) + 1):
        assert stored(PART).until(moves).to_json() == PART.until(moves).to_json()


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_game_of_the_base_rules_takes_less_than_120_kb(players):
    record, rng = Record.start(load().new_game(players, 5)), Random(5)
    while not record.is_over:
        record = record.then(greedy_bot(record.view(record.to_act[0]), rng))
    assert len(record.to_json()) < 120_000


def test_a_long_record_does_not_recurse():
    record = Record.start(position(load(plugin(actions=[ExtraAction("wait", lambda game: game)]))))
    for _ in range(1200):
        record = record.then("wait")
    assert stored(record).undo(1200).state == record.states[0]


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


def first_move(**keys):
    return changed(moves=[PART.to_dict()["moves"][0] | keys])


def changed(**keys):
    return PART.to_dict() | keys


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (PART.state.to_dict(), 'its format is "sapiens-save"'),
        (changed(version=9), "format version 9 is newer"),
        (changed(names=["Red"]), "record: expected a name for each of 2 players"),
        (changed(moves=[]), "the stored position is not the one"),
        (changed(moves=[{}] * 100_001), "100001 items are too many"),
        (changed(result={"scores": [0, 0], "winners": [], "forfeit": None}), "the stored result is not"),
        (changed(moves=[{"seat": 0}]), "record, move 1: expected a table with a seat"),
        (
            first_move(events=[{"type": "passed", "seat": 7, "cause": ""}]),
            "move 1, events, item 1: there is no seat 7",
        ),
        (first_move(events=[{"type": "passed", "seat": False, "cause": ""}]), "expected a whole number"),
        (first_move(change={"players": {"7": {}}}), 'move 1, change: there is no seat "7"'),
        (changed(start={1, 2}), "JSON cannot hold it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_the_cause(data, problem):
    assert problem in failure(FormatError, Record.from_dict, data)


def test_a_comment_cannot_smuggle_a_move_into_the_text():
    data = PART.noting("fine").to_dict()
    data["notes"]["comments"][0]["text"] = "fine\npass"
    assert "expected one line of text" in failure(FormatError, Record.from_dict, data)


def test_the_command_line_shows_any_move_and_verifies_the_record(cli, tmp_path):
    (tmp_path / "good.json").write_text(PART.to_json())
    assert "14 moves" in cli("verify", "good.json").out
    assert str(PART.states[3]) in cli("show", "good.json", "--move=3").out


def with_result(data, **result):
    """In each of the places where a record has it."""
    for table in data, data["position"], data["moves"][-1].get("change", {}):
        if "result" in table:
            table["result"] |= result


FORGERIES = {
    "the winner": lambda data: with_result(data, winners=[1 - data["result"]["winners"][0]]),
    "only the summary": lambda data: data["result"].update(scores=[99] * len(data["result"]["scores"])),
    "a claim": lambda data: data["notes"]["claims"].append({"move": 3, "seat": 0, "totals": {"food": 99}}),
    "no moves": lambda data: data.update(moves=[], **({"undo": []} if "undo" in data else {})),
    "an event": lambda data: data["moves"][0]["events"].pop(),
    "a seat": lambda data: data["moves"][0].update(seat=1),
    "the start": lambda data: data["start"]["players"][1].update(food=9),
}
LATER_FORGERIES = {
    "the places": lambda data: [
        t["result"].update(places=[2, 2]) for t in (data["position"], data["moves"][-1]["change"])
    ],
    "a position": lambda data: data["moves"][0]["change"]["players"]["0"].update(hand=[]),
    "earlier scores": lambda data: data["start"]["result"].update(scores=[5, 0]),
    "what can be undone": lambda data: [move.pop("reveals", None) for move in data["moves"]],
}


@pytest.mark.parametrize(
    ("version", "forgery"),
    [*((1, name) for name in FORGERIES), *((2, name) for name in FORGERIES | LATER_FORGERIES)],
)
def test_verify_finds_any_forgery(version, forgery, cli, tmp_path):
    old = ROOT / "tests" / "stored" / "0.3.0" / "record-finished.json"
    data = json.loads(old.read_text("utf-8")) if version == 1 else GAME.to_dict()
    (tmp_path / "true.json").write_text(json.dumps(data))
    (FORGERIES | LATER_FORGERIES)[forgery](data)
    (tmp_path / "false.json").write_text(json.dumps(data))
    verdicts = json.loads(cli("verify", "true.json", "false.json", "--json").out)
    assert [verdict["status"] for verdict in verdicts] == ["sound", "wrong-result"]
