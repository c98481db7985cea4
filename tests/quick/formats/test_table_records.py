"""Games from a real table: draws written as they happen, claims, the shorthand, and the box."""

import json
import pickle
import re
from pathlib import Path

import pytest

from sapiens_rules import FormatError, Record, SetupError
from sapiens_rules.actions import Skip, UseBonus
from sapiens_rules.events import TileMoved
from sapiens_rules.testing import position
from support import PROMOS, SAMPLES, failure, load, random_record, texts

TEXT = (SAMPLES / "record-2.toml").read_text("utf-8")


def at_table(record):
    table = Record.start(record.states[0], at_table=True)
    for action, told in zip(record.actions, record.events, strict=True):
        table = table.then(action, [e.tile for e in told if isinstance(e, TileMoved) and e.source == "stack"])
    return table


def test_the_sample_of_version_2():
    record = Record.from_text(TEXT)
    assert texts(record.actions)[-2:] == ["place camp/water c1 d1", "bonus camp"]
    assert (record.at_table, record.state.stack_size, record.state.scores) == (True, 0, (2, 0))
    assert (str(record.facts["date"]), record.comments[1], record.forfeit) == (
        "2026-03-14",
        "a good start",
        (1, "resignation"),
    )
    assert Record.from_text(record.to_text()) == record == pickle.loads(pickle.dumps(record))


@pytest.mark.filterwarnings("ignore:.*is declined")
@pytest.mark.parametrize("seed", range(4))
def test_a_whole_game_reads_back_with_no_stack_and_in_shorthand(seed):
    game = random_record(load(*PROMOS, preset=["standard", "tabletop"][seed % 2]), 2 + seed % 3, seed)
    text = at_table(game).to_text()
    assert ("version = 2" in text, "\nstack =" in text) == (True, False)
    assert Record.from_text(text).state.players == game.state.players
    declined = [s.waiting for s, a in zip(game.states, game.actions, strict=False) if a == Skip()]
    taken = [a for a in game.actions if isinstance(a, UseBonus) and not a.choice]
    short = re.sub(r"^bonus (camp|picking)\n", "", text, flags=re.M).replace(
        "[play]", "[play]\nshorthand = true"
    )
    if not {"camp", "picking"} & {scene for scenes in declined for scene in scenes}:
        short = short.replace("\nskip", "")
        assert Record.from_text(short).state.players == game.state.players
    assert taken


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        (
            "= p0 food 2 shelter 10",
            "= p0 food 2 shelter 11",
            "wrong-result",
            "move 6: the record says p0 has shelter 11, but the moves give 10",
        ),
        (
            "+ ritual/fight\n",
            "",
            "wrong-result",
            "move 5: the move draws 1 from the stack, but the record lists 0",
        ),
        (
            "+ ritual/fight\n",
            "+ ritual/fight fire/fight\n",
            "wrong-result",
            "move 5: the record lists 2 tiles",
        ),
        ("c1 d1", "d1 c1", "illegal", 'move 6, "place camp/water d1 c1"'),
        ("= p0 food 2", "= p0 fodd 2", "unreadable", 'did you mean "food"'),
        ("+ ritual/fight", "+ ritual/figth", "unreadable", 'did you mean "fight"'),
        ("shorthand = true", "", "illegal", "must use a token or skip"),
    ],
)
def test_verify_names_the_first_wrong_move_or_total(cli, old, new, status, words):
    assert old in TEXT
    Path("game.toml").write_text(TEXT.replace(old, new), "utf-8")
    (verdict,) = json.loads(cli("verify", "game.toml", "--json").out)
    assert (verdict["status"], words in verdict["message"]) == (status, True), verdict


def test_verify_checks_the_tiles_against_a_box(cli):
    position = load().new_game(2, 0).to_position()
    Record.start(load().from_position(position | {"stack": ["camp/hunt"] * 40})).write("alike.toml")
    at_table(random_record(load())).write("real.toml")
    assert [cli("verify", *flags).status for flags in (["alike.toml"], ["real.toml", "--box"])] == [0, 0]
    ran = cli("verify", "alike.toml", "--box")
    assert (ran.status, "of camp/hunt, and the box has" in ran.out) == (1, True)
    Path("real.toml").write_text(re.sub(r"\+ \S+", "+ camp/hunt", Path("real.toml").read_text()))
    assert cli("verify", "real.toml", "--box").status == 1


def test_play_keeps_score_and_asks_for_each_tile(cli):
    table = TEXT.partition("[position]")[2].partition("[play]")[0].replace("position.players", "players")
    Path("table.toml").write_text(table, "utf-8")
    typed = (
        "place camp/hunt b1 a1",
        "skip",
        "take camp/fire",
        "discard fire/water",
        "nonsense",
        "hunt water",
        "fire/ritual",
    )
    ran = cli("play", "--resume", "table.toml", typed=typed)
    assert ran.out.count(" due)>") == 3
    assert "discard fire/water\n+ hunt/water ritual/fire\n" in Path("sapiens-game.toml").read_text()


def test_arranged_puts_unseen_tiles_on_top():
    state = load(preset="tabletop").new_game(2, 0)
    wanted = state.removed[0], state.stack[-1]
    after = state.arranged(map(str, wanted))
    assert (after.stack[:2], after.view(0), after.legal_actions()) == (
        wanted,
        state.view(0),
        state.legal_actions(),
    )
    assert "no unseen copy of camp/hunt is left" in failure(SetupError, state.arranged, ["camp/hunt"] * 9)


def test_a_stack_and_its_size_cannot_both_be_given():
    text = TEXT.replace("stack_size", 'stack = ["camp/hunt"]\nstack_size')
    assert "leave out stack" in failure(FormatError, Record.from_text, text)


def test_a_record_at_a_table_invents_no_draw():
    record = Record.from_text(TEXT).undo(5)
    for drawn in [], ["hunt/water"], ["hunt/water"] * 3:
        assert "draws 2 from the stack" in failure(SetupError, record.then, "discard fire/water", drawn)
    assert "a list of tiles" in failure(SetupError, record.then, "discard fire/water", "hunt/water")


def test_explain_counts_the_written_moves_stops_before_a_fault_and_shows_no_stand_in(cli):
    Path("game.toml").write_text(TEXT.replace("food 2", "food 9"), "utf-8")
    verdict = json.loads(cli("explain", "--json", "--move=2", "game.toml", "discard fire/water").out)
    assert [e["tile"] for e in verdict["events"] if e.get("source") == "stack"] == ["hidden/hidden"] * 2


def test_a_claim_and_a_forfeit_may_give_a_name():
    text = re.sub(r"(?m)^names = .*$", 'names = ["Red", "Red Two"]', TEXT)
    named = text.replace("= p0 food", "= Red: food").replace("! p1", "! red two")
    assert Record.from_text(named).to_text() == Record.from_text(text).to_text()


def test_a_forfeit_can_be_withdrawn_and_a_facts_name_is_kept():
    record = Record.from_text(TEXT).undo(0).noting(Round="final")
    assert (record.forfeit, len(record.actions)) == (None, 8)
    assert Record.from_text(record.to_text()).facts["Round"] == "final"


def test_a_removed_tile_that_is_put_on_top_changes_places_with_the_bottom_one():
    state = position(stack=["camp/hunt", "camp/fire", "camp/water"], removed=["fire/water"])
    after = state.arranged(["fire/water"])
    assert texts(after.stack) == ["fire/water", "camp/hunt", "camp/fire"]
    assert texts(after.removed) == ["camp/water"]
    assert (
        failure(SetupError, state.arranged, ["camp/hunt"] * 4) == "4 tiles cannot lie on top of a stack of 3"
    )


def test_a_stop_names_the_moves_that_the_shorthand_has_added(cli):
    Path("game.toml").write_text(TEXT, "utf-8")
    assert 'the shorthand adds "skip" after move 1' in cli("explain", "game.toml", "--move=1").err
    assert cli("explain", "game.toml", "--move=2").err == ""
    assert 'adds "bonus camp" after move 6' in cli("explain", "game.toml", "--move=6").err


def test_the_position_of_a_wrong_claim_can_be_shown(cli):
    Path("game.toml").write_text(TEXT.replace("food 2 shelter 10", "food 5"), "utf-8")
    assert cli("show", "game.toml").status == 1
    assert "food 2, shelter 10" in cli("show", "game.toml", "--move=6").out
