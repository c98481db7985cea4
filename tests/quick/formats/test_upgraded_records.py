"""What a stored game gives after its house rule has been changed."""

import json
import pickle
import re
import warnings
from pathlib import Path

import jsonschema
import pytest

from sapiens_rules import FormatError, Record, Ruleset, SetupError, State, View, WrongResultError
from support import EXAMPLES, failure, load, random_record, schema

pytestmark = pytest.mark.filterwarnings("ignore:.*it may play or score differently")

RULE = """
from sapiens_rules.events import Placed
from sapiens_rules.plugin import *

SEEN = Memory("seen", 0, per_seat=True)

def placed(game, event):
    game = game.count("fur", 1)  # counter
    game = game.keep(SEEN, game.recall(SEEN) + 1)  # memory
    return game.gain(food=1)

def freeze(draft):
    for seat in draft.seats:
        draft.pieces[seat][[*draft.boards[seat].plains][0]] = "ice"

@hookimpl
def sapiens_options():
    yield Option("warmth", 2)
    yield Option("spare", 3)  # option

@hookimpl
def sapiens_state():
    yield Counter("fur")  # counter
    yield SEEN  # memory
    yield Piece("ice")  # piece
    yield from ()

@hookimpl
def sapiens_tile_types():
    yield Tiles("more", {"camp/camp": 1})  # tile
    yield from ()

@hookimpl
def sapiens_setup():
    yield Replace(Setting("hand_size", 5))
    yield Replace(Setting("pool_size", 6))
    yield SetupStep("freeze", freeze)  # piece

@hookimpl
def sapiens_scene_bonuses():
    yield Replace(Bonus("camp", lambda game: game.gain(shelter=game.options["warmth"]), text="Camp."))

@hookimpl
def sapiens_reactions():
    yield Reaction("placed", Placed, placed, text="A tile earns.")

@hookimpl
def sapiens_scoring():
    yield Score("tiles", lambda game, seat: len(game.players[seat].tiles), text="Tiles score.")
"""


def without(tag):
    return "".join(line for line in RULE.splitlines(keepends=True) if not line.endswith(f"# {tag}\n"))


UPGRADES = {
    "a value": RULE.replace("gain(food=1)", "gain(food=2)"),
    "a scoring formula": RULE.replace("seat: len(", "seat: -99 * len("),
    "a default": RULE.replace('"warmth", 2', '"warmth", 4'),
    "a smaller hand": RULE.replace('size", 5', 'size", 2'),
    "a smaller pool": RULE.replace('size", 6', 'size", 3'),
    **{f"no {tag}": without(tag) for tag in ("counter", "memory", "piece", "option")},
    "no bonus": re.sub(r"yield Replace\(Bonus.*", 'yield Remove(Bonus, "camp")', RULE),
}
NOTICE = "The rules have changed, and the game goes on under the new ones."


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    def from_text(text, **keywords):
        (path := tmp_path_factory.mktemp("rule") / "furs.py").write_text(text)
        return Ruleset.load(path, **keywords)

    return from_text


@pytest.fixture(scope="module")
def finished(rules):
    return random_record(rules(RULE), seed=3)


@pytest.fixture(scope="module")
def running(finished):
    """While the camp bonus waits."""
    return finished.until(next(n for n, state in enumerate(finished.states) if "camp" in state.waiting))


def as_played(state):
    return (
        state.players,
        state.pool,
        state.stack,
        state.waiting,
        state.current_player,
        state.scores,
        state.winners,
    )


@pytest.mark.parametrize("change", UPGRADES)
def test_a_finished_game_is_as_it_was_played(change, rules, finished):
    new = rules(UPGRADES[change])
    opened = Record.from_json(finished.to_json(), new)
    assert opened.to_json() == finished.to_json()
    assert [*map(as_played, opened.states)] == [*map(as_played, finished.states)]
    view = View.from_json(opened.view(0).to_json(), opened.state.rules)
    for thing in opened, view, State.from_json(opened.state.to_json(), opened.state.rules):
        assert (thing.scores, thing.winners, thing.places) == (
            finished.scores,
            finished.winners,
            finished.places,
        )
    for key in "log", "result", "prompt":
        assert opened.describe(0)[key] == finished.describe(0)[key]
    assert opened.to_html().count("Move ") == finished.to_html().count("Move ")


@pytest.mark.parametrize("change", ["a value", "a default", "no option", "no counter"])
def test_its_replay_page_is_the_same(change, rules, finished):
    assert Record.from_json(finished.to_json(), rules(UPGRADES[change])).to_html() == finished.to_html()


@pytest.mark.parametrize("change", UPGRADES)
def test_a_running_game_goes_on_and_tells_its_players_once(change, rules, running):
    new = rules(UPGRADES[change])
    with pytest.warns(UserWarning, match="furs has been edited"):
        record = Record.from_json(running.to_json(), new)
    assert (record.actions, record.events, record.state.stack) == (
        running.actions,
        running.events,
        running.state.stack,
    )
    assert record.state.rules.options["warmth"] == 2
    assert NOTICE in record.describe(1, since=len(running.actions))["log"]
    assert "rules have changed" in failure(SetupError, record.undo)
    while not record.is_over:
        record = record.then(record.state.legal_actions()[0])
    jsonschema.validate(record.to_dict(), schema("record"))
    with warnings.catch_warnings(action="error"):
        again = Record.from_json(record.to_json(), new)
    assert again.describe(0)["log"].count(NOTICE) == 1
    assert [*map(as_played, again.states[:5])] == [*map(as_played, running.states[:5])]
    assert NOTICE in again.to_html()


def test_a_running_game_plays_by_the_new_rules_without_what_they_lack(rules, running):
    record = Record.from_json(
        running.to_json(), rules(without("counter").replace("seat: len(", "seat: 9 * len("))
    )
    assert [player.counter("fur") for player in running.state.players] != [0, 0]
    assert [player.counter("fur") for player in record.state.players] == [0, 0]
    assert record.state.score_parts(0)["tiles"] == 9 * running.state.score_parts(0)["tiles"]
    assert record.scores[0] == sum(record.state.score_parts(0).values())


def test_a_secret_memory_that_is_gone_is_still_in_its_owners_log_alone(rules):
    record = random_record(rules(RULE.replace("per_seat=True", "per_seat=True, secret=True")), moves=30)
    later = Record.from_json(
        Record.from_json(record.to_json(), rules(without("memory"))).to_json(), rules(without("memory"))
    )
    assert "Player 1: seen 1" in record.describe(0)["log"]
    for seat in 0, 1, None:
        assert later.describe(seat)["log"] == [*record.describe(seat)["log"], NOTICE]


def test_a_decision_may_stop_being_answered_together(rules):
    text = (EXAMPLES / "sealed_auction.py").read_text("utf-8")
    half = Record.start(rules(text).new_game(2, 1)).then("wager 0")
    new = rules(text.replace("together=True", "together=False"))
    assert len(Record.from_json(half.then("wager 0").forfeited(0).to_json(), new).states) == 4
    assert Record.from_json(half.to_json(), new).state.phase == "place"


def test_analysis_of_an_upgraded_game_goes_on_under_the_new_rules(rules, finished):
    opened = Record.from_json(finished.to_json(), rules(UPGRADES["a scoring formula"]))
    for state in opened.until(30).state, opened.states[30].apply(finished.actions[30]):
        assert max(state.scores) < 0


def test_the_same_file_with_other_line_ends_is_no_change(rules, running):
    with warnings.catch_warnings(action="error"):
        record = Record.from_json(running.to_json(), rules(RULE.replace("\n", "\r\n")))
    assert record.to_json() == running.to_json()


def test_the_librarys_own_version_is_no_part_of_a_record():
    assert Record.start(load("double-tiles").new_game()).to_dict()["rules"]["versions"] == {
        "base": "1.0",
        "double-tiles": "1.0",
    }


def test_a_game_that_cannot_go_on_names_what_is_missing(rules, running):
    assert "no tile camp/camp" in failure(
        FormatError, Record.from_json, running.to_json(), rules(without("tile"))
    )
    assert 'no plugin named "furs"' in failure(FormatError, Record.from_json, running.to_json())


def test_only_a_running_game_needs_an_options_value_to_be_allowed(rules, running, finished):
    new = rules(RULE.replace('"warmth", 2', '"warmth", 5, minimum=5'))
    assert "option warmth: expected at least 5" in failure(
        FormatError, Record.from_json, running.to_json(), new
    )
    assert Record.from_json(finished.to_json(), new).winners == finished.winners


def test_a_text_record_of_an_upgraded_game_is_refused_since_it_would_not_read_back(rules, finished):
    opened = Record.from_json(finished.to_json(), rules(UPGRADES["a value"]))
    assert "gains 2 food" in failure(WrongResultError, opened.to_text)


BOX = {
    "tiles": {"picking/camp": 12, "camp/hunt": 12},
    "left": [{"front": "W # C5/2\nC7/3 P1 F2"}] * 2,
    "right": [{"front": "# C6/3 W\nP2 F1 #"}] * 2,
}
WAYS = {
    "JSON": lambda record, rules: Record.from_json(record.to_json(), rules).state,
    "text": lambda record, rules: Record.from_text(record.to_text(), rules).state,
    "a save": lambda record, rules: State.from_json(record.state.to_json(), rules),
    "a pickle": lambda record, rules: pickle.loads(pickle.dumps(record)).state,
}


@pytest.mark.parametrize("given", [None, load()])
@pytest.mark.parametrize("way", WAYS)
def test_a_rematch_has_the_same_components(way, given):
    own = Ruleset.load(components=BOX)
    assert WAYS[way](Record.start(own.new_game(2)), given).rules.new_game(2, 1) == own.new_game(2, 1)


def test_a_game_from_the_stock_box_keeps_that_under_rules_with_another():
    text = Record.start(load().new_game(2)).to_json()
    assert Record.from_json(text, Ruleset.load(components=BOX)).state.rules == load()


# Version 1, which has no positions but the first and the last few.

OLD = Path(__file__).parents[2] / "stored" / "0.3.0" / "record-finished.json"


def test_a_record_of_0_3_0_gains_its_positions():
    record = Record.read(OLD)
    assert (
        Record.from_json(record.to_json()).states
        == record.states
        == Record.from_text(record.to_text()).states
    )


def test_one_that_no_longer_replays_gives_all_that_it_did():
    data = json.loads(OLD.read_text("utf-8"))
    move, event = next(
        (n, e) for n, m in enumerate(data["moves"]) for e in m["events"] if n > 9 and e["type"] == "gained"
    )
    event["food"] += 1
    record = Record.from_json(Record.from_dict(data).to_json())
    assert (record.winners, len(record.events)) == (tuple(data["result"]["winners"]), len(data["moves"]))
    assert record.describe(0)["result"] == Record.read(OLD).describe(0)["result"]
    assert record.until(move).state == Record.read(OLD).states[move]
    assert f"move {move + 1}: 0.3.0 did not store" in failure(WrongResultError, lambda: record.states)
