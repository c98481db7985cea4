"""The log as a player would tell it, and what the last moves have changed."""

import pytest

import draft
import event_deck
import hidden_hands
import sealed_auction
import trading
from sapiens_rules import Narrator, Record
from sapiens_rules.events import GameStarted, RoundEnded, TurnEnded, TurnStarted
from sapiens_rules.plugin import POOL, Piece, Reaction
from sapiens_rules.testing import position
from support import PROMOS, earning, load, plugin, random_record

NAMES = ["Ann", "Bob", "Cy"]


def played(state, *moves):
    record = Record.start(state, NAMES[: len(state.players)])
    for move in moves:
        record = record.then(move)
    return record


def until_round(rules, round, players=2):
    record = played(rules.new_game(players, seed=1))
    while record.state.round < round:
        record = record.then(record.state.legal_actions()[0])
    return record


def test_a_water_swap_is_one_line():
    record = played(earning("water", hand=["feast/fight"]), "bonus water feast/fight pool ritual/fire")
    assert record.describe(1)["log"] == [
        "Ann uses the water bonus to swap feast/fight for ritual/fire from the pool"
    ]


def test_a_bonus_is_in_the_log_once_it_is_used():
    state = position(tiles=["camp/hunt d2 e2"], hand=["camp/water"], pool=["ritual/fire"])
    log = played(state, "place camp/water d3 d4", "bonus camp").describe(0)["log"]
    assert log[1:] == ["Ann gains 4 food", "Ann uses the camp bonus", "Ann gains 3 shelter"]


def test_a_question_is_told_by_what_comes_of_it():
    state = earning("picking", load(*PROMOS), hand=["camp/hunt"], pool=["fire/mountain"]).apply("skip")
    assert state.view(0).describe()["choices"][0]["preview"][-1].endswith("to pay for the mountain tile")
    log = played(state, "take fire/mountain", "drop camp/hunt").describe(0)["log"]
    assert log[:2] == ["Ann takes fire/mountain", "Ann drops camp/hunt"]


def test_a_gift_between_hidden_hands_is_a_hidden_tile():
    record = played(load(hidden_hands, trading).new_game(3, seed=1))
    record = record.then(f"offer {(tile := record.state.players[0].hand[0])} p1")
    assert record.describe(1)["log"] == [f"Ann gives {tile} to Bob"]
    assert record.describe(2)["log"] == ["Ann gives a hidden tile to Bob"]
    assert "hidden/hidden" not in record.view(2).to_text() + record.view(2).to_svg()


def mischief(game, event):
    game, _ = game.roll(1)
    cell = next(iter(game.players[0].empty & game.players[0].board.plains))
    tile = game.pool[0]
    game = game.put("mammoth", 0, cell).remove("mammoth", 0, cell).mark(tile, POOL)
    return game.unmark(game.pool[0], POOL).move(tile, POOL, "out").shuffle()


@pytest.mark.parametrize("moment", [GameStarted, TurnStarted, TurnEnded, RoundEnded])
def test_nobody_is_the_actor_of_what_a_rule_does_between_turns(moment):
    rules = load(plugin(state=[Piece("mammoth")], reactions=[Reaction("mischief", moment, mischief)]))
    log = until_round(rules, 2).describe(0)["log"]
    lines = log[(at := log.index("a die of 1 shows 1")) : at + 7]
    starts = [line.split()[0].split("/")[0] for line in lines]
    assert (len(lines), {*starts} & {*NAMES}) == (7, set())
    assert lines[1].startswith("a mammoth is put on Ann's ")
    assert lines[-1] == "a rule changes the stack"


def test_nobody_is_the_actor_of_what_answers_do_together():
    record = played(load(draft).new_game(2, seed=1))
    given = record.state.players[1].hand[0]
    record = record.then(record.state.legal_actions()[0]).then(f"draft {given}")
    assert record.describe(0)["log"][-1] == f"{given} goes from Bob's hand to Ann's hand"


def test_the_log_is_grouped_by_turn():
    table = until_round(load(event_deck), 2).describe(None)
    headings = [(turn["seat"], turn["heading"]) for turn in table["turns"]]
    assert headings == [(None, "Round 1"), (0, "Round 1, Ann"), (1, "Round 1, Bob"), (None, "Round 2")]
    assert [line for turn in table["turns"] for line in turn["lines"]] == table["log"]
    assert " and " in table["turns"][1]["lines"][-1]
    assert table["turns"][1]["lines"][-1].endswith(" are dealt to the pool")


@pytest.mark.parametrize(("rule", "first"), [((), "Round 1, Ann"), ((sealed_auction,), "Round 1")])
def test_the_first_turn_has_its_heading_before_and_after_it_ends(rule, first):
    record = until_round(load(*rule), 2)
    assert {record.until(moves).describe(0)["turns"][0]["heading"] for moves in (1, 2, 9)} == {first}


def test_all_that_comes_before_the_first_turn_is_one_group():
    turns = until_round(load(event_deck, draft, sealed_auction), 2).describe(0)["turns"]
    assert [turn["heading"] for turn in turns[:2]] == ["Round 1", "Round 1, Ann"]


def test_a_part_of_the_log_keeps_its_headings_and_the_latest_turns():
    record = random_record(load(sealed_auction), 3, moves=60)
    whole, part = record.describe(0), record.describe(0, since=50)
    assert record.until(50).describe(0)["log"] + part["log"] == whole["log"]
    assert [t["heading"] for t in part["turns"]] == [
        t["heading"] for t in whole["turns"][-len(part["turns"]) :]
    ]
    assert part["latest"] == whole["latest"]


def test_the_latest_turns_are_one_for_each_player():
    latest = until_round(load(), 4, players=3).describe(0)["latest"]
    assert [turn["heading"] for turn in latest] == [f"Round 3, {name}" for name in NAMES]


def test_the_latest_turn_says_what_it_has_changed():
    state = position(tiles=["fire/hunt d2 e2"], hand=["fire/water"], pool=["ritual/fire", "camp/hunt"])
    record = played(state, "place fire/water d3 d4", "bonus fire p1 c3", "take camp/hunt")
    (turn,) = record.describe(1)["latest"]
    assert turn["changed"] == ["p0-d3", "p0-d4", "p1-c3", "p0-hand-0"]
    assert turn["lines"] == ["Ann places fire/water on d3 and d4", "Ann puts a bear on Bob's c3"]


def test_every_changed_element_is_on_the_table():
    record = random_record(load(*PROMOS, hidden_hands), 3)
    for moves in range(1, len(record.actions), 11):
        view = (earlier := record.until(moves)).view(0)
        changed = [element for turn in earlier.describe(0)["latest"] for element in turn["changed"]]
        picture = view.to_svg()
        assert changed
        assert [element for element in changed if f'data-pick="{element}"' not in picture] == []


def test_the_log_in_japanese():
    record = played(earning("water", hand=["feast/fight"]), "bonus water feast/fight pool ritual/fire")
    (turn,) = record.describe(0, Narrator(load(), "ja", ["赤", "青"]))["turns"]
    assert turn["heading"] == "第1ラウンド、赤"
    assert turn["lines"] == ["赤が水のボーナスで、ごちそう/戦闘を共有プールの儀式/火と交換します"]
