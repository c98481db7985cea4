"""Games from a real table: draws written as they happen, claims, the shorthand, and the box."""

import json
import pickle
import re
from pathlib import Path

import pytest

import dice_hunt
import redraw
from sapiens_rules import FormatError, Record, Ruleset, SetupError, State
from sapiens_rules.actions import Skip
from sapiens_rules.events import TileMoved
from sapiens_rules.plugin import POOL, STACK, ExtraAction
from sapiens_rules.testing import position
from support import PROMOS, SAMPLES, back, failure, load, plugin, random_record, texts

TEXT = (SAMPLES / "record-2.toml").read_text("utf-8")


def at_table(record):
    table = Record.start(record.states[0], at_table=True)
    for action, told in zip(record.actions, record.events, strict=True):
        table = table.then(action, [e.tile for e in told if isinstance(e, TileMoved) and e.source == "stack"])
    return table


def test_the_sample_of_version_2():
    record = Record.from_text(TEXT)
    assert texts(record.actions)[-3:] == ["place camp/water c1 d1", "bonus camp", "! p1 resigns"]
    assert (record.at_table, record.state.stack_size, record.state.scores) == (True, 0, (2, 0))
    assert (str(record.facts["date"]), record.comments[1], record.forfeit) == (
        "2026-03-14",
        "a good start",
        (1, "resignation"),
    )
    assert Record.from_text(record.to_text()) == record == pickle.loads(pickle.dumps(record))


@pytest.mark.parametrize("seed", range(4))
def test_a_whole_game_reads_back_with_no_stack_and_in_shorthand(seed):
    game = random_record(load(*PROMOS, preset=["standard", "tabletop"][seed % 2]), 2 + seed % 3, seed)
    text = at_table(game).to_text()
    assert "\nstack =" not in text
    assert Record.from_text(text).state.players == game.state.players
    assert Record.from_text(text).state.removed == game.state.removed
    declines = (
        state.waiting for state, action in zip(game.states, game.actions, strict=False) if action == Skip()
    )
    exact = re.sub(r"(?m)^skip$", lambda _: "skip all" if next(declines) else "skip", text)
    short = re.sub(r"(?m)^bonus (camp|picking)\n(?!skip)", "", exact)
    assert short != exact
    assert (
        Record.from_text(short.replace("[play]", "[play]\nshorthand = true")).state.players
        == game.state.players
    )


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
            "move 5: the record lists fire/fight, but no more",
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
    record = back(Record.from_text(TEXT), 6)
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
    record = back(Record.from_text(TEXT)).noting(Round="final")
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


UNKNOWN = {"players": [{"board": "P1"}] * 2, "pool": ["camp/hunt"] * 5, "stack_size": 3}
COPIES = {
    "itself": lambda state: state,
    "save": lambda state: State.from_json(state.to_json()),
    "position": lambda state: load().from_position(state.to_position()),
    "pickle": lambda state: pickle.loads(pickle.dumps(state)),
    "stored record": lambda state: Record.from_json(Record.start(state).to_json()).state,
}


@pytest.mark.parametrize("copy", COPIES)
def test_a_state_draws_from_an_unknown_stack_only_what_it_is_given(copy):
    state = COPIES[copy](load().from_position(UNKNOWN).apply("pass"))
    assert "nobody knows" in failure(SetupError, state.apply, "discard camp/hunt")
    after = COPIES[copy](state.arranged(["fire/water"])).apply("discard camp/hunt")
    assert str(after.pool[-1]) == "fire/water"
    assert "nobody knows" in failure(SetupError, after.apply("pass").apply, "discard camp/hunt")


@pytest.mark.parametrize(
    ("effect", "is_known"),
    [
        (lambda game: game.move(game.pool[0], POOL, STACK, top=True).deal(2, 0), True),
        (lambda game: game.move(game.pool[0], POOL, STACK).deal(2, 0), False),
        (lambda game: game.shuffle().deal(1, 0), False),
        (lambda game: game.put_away(1).deal(1, 0), False),
    ],
)
def test_a_house_rule_draws_only_known_tiles(effect, is_known):
    state = (
        Ruleset.load(plugin(actions=[ExtraAction("do", effect)]))
        .from_position(UNKNOWN)
        .arranged(["fire/water"])
    )
    if is_known:
        assert texts(state.apply("do").players[0].hand) == ["camp/hunt", "fire/water"]
    else:
        assert "nobody knows" in failure(SetupError, state.apply, "do")


def test_a_bot_can_play_on_a_sample_of_an_unknown_stack():
    view = load().from_position(UNKNOWN).apply("pass").view(0)
    assert view.sample(1).apply("discard camp/hunt").stack_size == 2


def test_a_record_of_an_unknown_stack_is_at_a_table():
    record = Record.start(load().from_position(UNKNOWN)).then("pass")
    assert "draws 1 from the stack" in failure(SetupError, record.then, "discard camp/hunt")


def test_known_removed_tiles_stay_through_draws_and_files():
    record = Record.start(load().from_position({**UNKNOWN, "removed": ["fire/water"]}))
    record = record.then("pass").then("discard camp/hunt", ["fire/water"])
    for again in record, Record.from_text(record.to_text()), Record.from_json(record.to_json()):
        assert texts(again.state.removed) == ["fire/water"]
    assert Record.from_text(record.to_text().replace('"fire/water",', '"camp/fire",')) != record


DICE = load(dice_hunt)
HUNTER = {"board": "C7/3 P1 F2 P3", "hand": ["hunt/water"], "tiles": ["camp/hunt a1 b1"]}
HUNTING = Record.start(DICE.from_position({**UNKNOWN, "players": [HUNTER, {"board": "P1"}]})).then(
    "place hunt/water c1 d1"
)
ROLLED = HUNTING.to_text().replace("d1\n'''", "d1\nbonus hunt\n'''")


def test_a_roll_at_a_table_is_refused():
    assert "rolls a die" in failure(SetupError, HUNTING.then, "bonus hunt")
    assert re.search(r"line \d+, move 2: .*rolls a die", failure(FormatError, Record.from_text, ROLLED, DICE))


def test_a_roll_in_a_typed_record_of_an_earlier_version_is_refused():
    typed = re.sub(r"\[rules.versions\][^[]*", "", ROLLED.replace("version = 3", "version = 2"))
    assert "rolls a die" in failure(FormatError, Record.from_text, typed, DICE)


def test_a_roll_that_an_earlier_release_made_at_a_table_opens_and_is_written_again():
    record = Record.from_text(ROLLED.replace("version = 3", "version = 2"), DICE)
    assert texts(record.actions)[-1] == "bonus hunt"
    assert Record.from_text(record.to_text(), DICE) == record


def test_the_box_check_gives_the_written_move_and_its_line(cli):
    text = TEXT.replace("+ hunt/water camp/feast", "+ fire/water fire/water")
    Path("game.toml").write_text(text, "utf-8")
    (verdict,) = json.loads(cli("verify", "game.toml", "--box", "--json").out)
    assert (verdict["move"], text.splitlines()[verdict["line"] - 1]) == (3, "discard fire/water")


def test_tiles_that_a_move_puts_under_a_short_stack_can_be_drawn_again():
    state = load(redraw).from_position(
        {**UNKNOWN, "players": [{"board": "P1", "food": 2}] * 2, "stack_size": 1}
    )
    drawn = ["fire/water", *["camp/hunt"] * 4]
    assert texts(state.arranged(drawn[:1]).apply("redraw").pool) == drawn
    record = Record.start(state).then("redraw", drawn)
    assert texts(Record.from_text(record.to_text(), state.rules).state.pool) == drawn


def test_play_asks_again_after_a_roll_at_a_table(cli):
    HUNTING.write("game.toml")
    ran = cli("play", "--resume", "game.toml", "--plugin", dice_hunt.__file__, typed=["bonus hunt", "skip"])
    assert "rolls a die" in ran.out
    assert texts(Record.read("game.toml", DICE).actions)[-1] == "skip"


@pytest.mark.parametrize("pile", ["stack", "removed"])
def test_a_rule_may_count_the_unseen_tiles_of_a_real_table_but_not_look_at_them(pile):
    count = ExtraAction("count", lambda game: game.gain(food=len(getattr(game, pile))))
    look = ExtraAction("look", lambda game: game.gain(food=len(getattr(game, pile)[0].first)))
    state = position(Ruleset.load(plugin(actions=[count, look])), stack_size=3)
    for play_it in state.apply, Record.start(state).then:
        assert "nobody at a real table" in failure(SetupError, play_it, "look")
    assert state.apply("count").players[0].food == len(getattr(state, pile))


def test_leaving_at_a_real_table_may_draw():
    record = Record.start(position(others=[{}, {}], pool=["camp/hunt"] * 4, stack_size=3))
    assert "draws 1" in failure(SetupError, record.forfeited, 0)
    record = record.forfeited(0, drawn=["fire/water"])
    assert texts(Record.from_text(record.to_text()).state.pool)[-1] == "fire/water"
