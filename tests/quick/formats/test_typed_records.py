"""A typed record is never guessed at silently, and its errors name the line."""

import json
import re
import tomllib
import tracemalloc
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapiens_rules import FormatError, IllegalActionError, Record, Ruleset
from sapiens_rules.actions import Skip, UseBonus
from sapiens_rules.plugin import Bonus, Memory, Replace
from support import PROMOS, SAMPLES, examples, failure, load, plugin, random_record, texts

TABLE = (SAMPLES / "record-2.toml").read_text("utf-8")
SHORT = '''format = "sapiens-record"
version = 2
[position]
pool = {pool}
[[position.players]]
board = "P1 P1 P1 P1"
tiles = ["hunt/camp a1 b1"]
hand = ["camp/fire"]
held = {held}
[[position.players]]
board = "P1 P1 P1 P1"
tiles = ["hunt/camp a1 b1"]
hand = ["camp/fire"]
held = ["camp"]
[play]
shorthand = true
moves = """
place camp/fire c1 d1
{moves}
"""'''
NAMED = '''format = "sapiens-record"
version = 2
names = {names}
[position]
pool = ["camp/hunt", "camp/hunt"]
[[position.players]]
board = "P1"
food = 3
[[position.players]]
board = "P1"
[play]
{result}
moves = """
{moves}
"""'''


def read(text, rules=None):
    """The record, and its warnings."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        return Record.from_text(text, rules), [str(warning.message) for warning in said]


def short(moves, held='["ritual"]', pool='["fire/water"]'):
    return SHORT.format(moves=moves.replace("; ", "\n"), held=held, pool=pool)


def named(moves, names='["P1", "P2"]', result=""):
    return NAMED.format(names=names, moves=moves, result=result)


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1


@settings(max_examples=examples(25))
@given(st.integers(0, 999), st.integers(2, 4), st.randoms(use_true_random=True))
def test_any_shorthand_of_a_game_gives_that_game_or_a_warning(seed, players, rng):
    game = random_record(load(*PROMOS), players, seed, moves=45)
    while game.state.phase != "place" or game.state.turn == game.states[-2].turn:
        game = game.undo()

    def is_optional(state, action):
        if action == Skip():
            return not {"camp", "picking"} & {*state.waiting}
        return isinstance(action, UseBonus) and not action.choice

    kept = [
        a
        for s, a in zip(game.states, game.actions, strict=False)
        if not is_optional(s, a) or rng.random() < 0.4
    ]
    head = game.to_text().partition("[play]")[0]
    record, said = read(f"{head}[play]\nshorthand = true\nmoves = {json.dumps(texts(kept))}")
    assert record.state.players == game.state.players or any(", line " in warning for warning in said)


@pytest.mark.parametrize("moves", ["bonus camp; skip", "", "bonus camp", "skip; skip"])
def test_shorthand_with_one_reading_has_no_warning(moves):
    record, said = read(short(f"{moves}; take fire/water"))
    assert said == []
    assert record.state.players[0].shelter == (0 if moves == "skip; skip" else 3)


def test_a_skip_that_could_decline_the_bonus_or_the_token_is_warned_of():
    text = short("skip; take fire/water")
    assert read(text)[1][0].startswith(
        f'record, line {line_of(text, "skip")}: "skip" is played while p0 must'
    )
    assert read(short("skip; take fire/water", held="[]"))[1] == []


@pytest.mark.parametrize("moves", ["take fire/water", "skip; take fire/water"])
def test_a_hunt_that_is_left_out_is_warned_of(moves):
    text = short(moves).replace("hunt/camp a1", "camp/hunt a1").replace("camp/fire", "hunt/fire")
    assert f"line {line_of(text, moves[:4])}:" in read(text)[1][0]


def test_readings_that_differ_only_in_a_memory_are_warned_of():
    note = Memory("note", 0)
    rules = Ruleset.load(
        plugin(state=[note], scene_bonuses=[Replace(Bonus("camp", lambda game: game.keep(note, 5)))])
    )
    text = short("skip; take fire/water").replace("[position]", '[rules]\nplugins = ["house"]\n[position]')
    assert '"skip" is played' in read(text, rules)[1][0]


@pytest.mark.parametrize(
    ("comment", "reading"), [("a\\n+1 for style", "text"), ("a\\n! p1 resigns", "a line break")]
)
def test_an_escaped_line_break_in_a_comment_is_warned_of(comment, reading):
    assert read(named(f"pass # {comment}", "[]"))[1] == [
        f'record, line 14: the "\\n" in its comment is read as {reading}'
    ]


@pytest.mark.parametrize("place", ["facts.moves = {}\n{}", '{1}\n["facts"]\nmoves = {0}'])
def test_a_fact_named_moves_is_only_a_fact(place):
    text = place.format('"""game #3 \\\n  of five"""', named("pass", "[]"))
    assert Record.from_text(text).facts == {"moves": "game #3 of five"}


def test_a_token_that_either_of_two_players_could_use_is_warned_of():
    assert "token camp" in read(short("token camp", held='["camp"]', pool="[]"))[1][0]
    assert read(short("p0: token camp", held='["camp"]', pool="[]"))[1] == []


def test_a_wrong_move_is_judged_where_it_was_meant():
    text = short("2. Token FIRE")
    with pytest.raises(IllegalActionError) as caught:
        Record.from_text(text)
    assert str(caught.value).startswith('record, line 19, move 2, "2. Token FIRE": p0 holds no fire token')
    assert caught.value.line == 19
    assert "the pool has no camp/hunt" in failure(
        IllegalActionError, Record.from_text, short("take camp/hunt")
    )


STYLES = {
    "block": lambda lines: '"""\n' + "\n".join(lines) + '\n"""',
    "block with no first break": lambda lines: '"""' + "\n".join(lines) + '"""',
    "block with a first backslash": lambda lines: '"""\\\n  ' + "\n".join(lines).lstrip() + '"""',
    "block with escaped breaks": lambda lines: '"""\n' + "\\n\n".join(lines) + '"""',
    "block with joined blank lines": lambda lines: '"""\n' + "\n\\\n\n".join(lines) + '"""',
    "literal block": lambda lines: "'''\n" + "\n".join(lines) + "\n'''",
    "list": lambda lines: "[  # the moves\n" + ",\n\n".join(map(json.dumps, lines)) + "\n]",
    "one line": lambda lines: json.dumps("\n".join(lines)),
}
WRONG_LINES = ["token fight", "dorp", "= p0 food 999", "= p0 fodd 1", "! p0 gives up", "+ a/b"]
GAME = random_record(load(), moves=12)


@given(st.sampled_from(list(STYLES)), st.sampled_from(WRONG_LINES), st.integers(1, 12), st.randoms())
def test_an_error_names_the_line_of_the_file(style, wrong, at, rng):
    lines = [f"{action}{rng.choice(['', '  # note', ' # café'])}" for action in GAME.actions]
    lines[at:at] = [*rng.choice([[], [""], ["# note"]]), wrong]
    text = (
        "\n" * rng.randrange(3) + GAME.to_text().partition("moves = ")[0] + f"moves = {STYLES[style](lines)}"
    )
    message = failure((FormatError, IllegalActionError), Record.from_text, text)
    assert re.match(rf"record, line {line_of(text, wrong)}\b", message)


def test_a_table_record_names_what_is_missing():
    no_discard = TABLE.replace("discard fire/water\n", "", 1)
    assert "p0 must discard a tile" in failure(FormatError, Record.from_text, no_discard)
    no_tokens = re.sub(r"unclaimed = .*\n", "", TABLE)
    assert '"unclaimed" missing' in failure((FormatError, IllegalActionError), Record.from_text, no_tokens)


def test_a_name_that_is_like_a_seat_means_one_seat_on_every_kind_of_line():
    text = named("P1: pass\n= P1 food 3\n! P1 resigns")
    record, said = read(text)
    assert record.forfeit.seat == 0
    assert [re.match(r"record, line (\d+)", warning)[1] for warning in said] == ["14", "15", "16"]
    with pytest.raises(IllegalActionError, match="p1 who must move"):
        read(named("P1: pass\ndiscard camp/hunt\nP1: pass"))


@pytest.mark.parametrize(
    ("moves", "result", "seat"),
    [("! p1 resigns", "", 1), ("p1: pass\n= P1 food 0\n! P1 resigns", "winners = [0]", 1)],
    ids=["as 0.2.0 wrote it", "as 0.2.0 read it"],
)
def test_an_older_record_with_such_names_keeps_its_meaning(moves, result, seat):
    record, said = read(named(moves, result=result))
    assert record.forfeit.seat == seat
    assert said


@pytest.mark.parametrize("name", ["2 Fast", "Dr: No", "pass", "7", "p1 x"])
def test_any_name_may_start_a_line(name):
    record, said = read(named(f"{name}: pass\n! {name} resigns", json.dumps([name, "Blue"])))
    assert record.forfeit.seat == 0
    assert said == []


def escaped(text, rng):
    """As some other writer of TOML may spell it."""
    return "".join(c if c.isalnum() and rng.random() < 0.5 else f"\\u{ord(c):04x}" for c in text)


@given(st.text("Ab_-1", min_size=1), st.text('né\t"\\#u0 ', min_size=1).map(str.strip), st.randoms())
def test_valid_toml_means_what_tomllib_reads(key, words, rng):
    text = named(f"pass # a{escaped(words, rng)}\\ndiscard camp/hunt", "[]")
    text += f'\n[facts]\n{key} = "{escaped(words, rng)}"\n'
    record, read_by_tomllib = Record.from_text(text), tomllib.loads(text)
    assert record.facts == read_by_tomllib["facts"]
    assert record.comments == {1: read_by_tomllib["play"]["moves"].split("\n")[0].partition("# ")[2]}
    assert len(record.actions) == 2


def test_facts_may_differ_only_in_their_capitals():
    assert Record.from_text(named("", "[]") + "\n[FACTS]\nEvent = 1\nevent = TRUE").facts == {
        "Event": 1,
        "event": True,
    }


def test_a_table_records_memory_is_in_proportion_to_its_size():
    def peak(turns):
        text = named("pass\ndiscard camp/hunt\n+ camp/hunt\n" * turns, "[]")
        text = text.replace(
            '"camp/hunt", "camp/hunt"]', '"camp/hunt", ' * 5 + f"]\nstack_size = {turns * 10}"
        )
        tracemalloc.start()
        try:
            assert Record.from_text(text).state.stack_size == turns * 9
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(800) < 6 * peak(200)
