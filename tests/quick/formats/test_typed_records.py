"""A typed record is never guessed at, and its errors name the line."""

import json
import re
import tomllib
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapiens_rules import FormatError, IllegalActionError, Record, Ruleset
from sapiens_rules.actions import Skip, UseBonus
from sapiens_rules.plugin import Bonus, Memory, Replace
from support import PROMOS, SAMPLES, back, examples, failure, load, plugin, random_record, texts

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
def test_any_shorthand_of_a_game_gives_that_game_or_an_error_whose_cure_works(seed, players, rng):
    game = random_record(load(*PROMOS), players, seed, moves=45)
    while game.state.phase != "place" or game.state.turn == game.states[-2].turn:
        game = back(game)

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
    try:
        record = Record.from_text(f"{head}[play]\nshorthand = true\nmoves = {json.dumps(texts(kept))}")
    except FormatError as error:
        assert re.search(r"line \d+: .*(could mean|may be)", str(error))  # noqa: PT017
        whole = [
            f"p{s.current_player}: {a}{' all' * bool(a == Skip() and s.waiting)}"
            for s, a in zip(game.states, game.actions, strict=False)
        ]
        record = Record.from_text(f"{head}[play]\nshorthand = true\nmoves = {json.dumps(whole)}")
    assert record.state.players == game.state.players


@pytest.mark.parametrize("moves", ["bonus camp; skip", "", "bonus camp", "skip; skip"])
def test_shorthand_with_one_reading_is_read(moves):
    record, said = read(short(f"{moves}; take fire/water"))
    assert said == []
    assert record.state.players[0].shelter == (0 if moves == "skip; skip" else 3)


def readings(text, rules=None):
    return re.search(
        'could mean "(.*)" or "(.*)", ', failure(FormatError, Record.from_text, text, rules)
    ).groups()


def test_a_skip_that_could_decline_the_bonus_or_the_token_is_refused_with_its_line():
    text = short("skip; take fire/water")
    assert failure(FormatError, Record.from_text, text).startswith(f"record, line {line_of(text, 'skip')}: ")
    assert read(short("skip; take fire/water", held="[]"))[1] == []


def test_each_reading_that_the_error_gives_opens_with_its_own_result():
    both = [
        Record.from_text(short(f"{way}; take fire/water")) for way in readings(short("skip; take fire/water"))
    ]
    assert [record.state.players[0].shelter for record in both] == [0, 3]


@pytest.mark.parametrize(("moves", "shelter"), [("skip all", 0), ("bonus camp; skip", 3)])
def test_a_free_bonus_beside_another_is_declined_by_skip_all(moves, shelter):
    def text(moves):
        board = '"P1 P1 P1 P1\\nP1 P1 P1 P1"\ntiles = ["camp/fire a1 b1"]'
        first = short(f"{moves}; take fire/water", held="[]").replace("c1 d1", "a2 b2")
        return first.replace('"P1 P1 P1 P1"\ntiles = ["hunt/camp a1 b1"]', board)

    assert readings(text("skip")) == ("p0: skip all", "p0: bonus camp; p0: skip all")
    assert Record.from_text(text(moves)).state.players[0].shelter == shelter


def hunting(moves):
    return short(moves).replace("hunt/camp a1", "camp/hunt a1").replace("camp/fire", "hunt/fire")


@pytest.mark.parametrize("moves", ["take fire/water", "skip; take fire/water"])
def test_a_hunt_that_is_left_out_is_refused(moves):
    message = failure(FormatError, Record.from_text, text := hunting(moves))
    assert f"line {line_of(text, moves[:4])}:" in message
    assert "bonus hunt 0" in message


@pytest.mark.parametrize(("moves", "steaks"), [("skip; skip", 0), ("skip all", 0), ("bonus hunt 0", 1)])
def test_a_hunt_that_is_written_is_read(moves, steaks):
    record = Record.from_text(hunting(f"{moves}; take fire/water"))
    assert record.state.players[0].counters.get("steak", 0) == steaks


def test_readings_that_differ_only_in_a_memory_are_refused():
    note = Memory("note", 0)
    rules = Ruleset.load(
        plugin(state=[note], scene_bonuses=[Replace(Bonus("camp", lambda game: game.keep(note, 5)))])
    )
    text = short("skip; take fire/water").replace("[position]", '[rules]\nplugins = ["house"]\n[position]')
    assert "bonus camp" in readings(text, rules)[1]


@pytest.mark.parametrize("place", ["facts.moves = {}\n{}", "{1}\n[facts]\nmoves = {0}"])
def test_a_fact_named_moves_is_only_a_fact(place):
    text = place.format('"""game #3 \\\n  of five"""', named("pass", "[]"))
    assert Record.from_text(text).facts == {"moves": "game #3 of five"}


def test_a_token_that_either_of_two_players_could_use_needs_its_seat():
    ways = readings(short("token camp", held='["camp"]', pool="[]"))
    assert ["p0: token camp" in ways[0], "p1: token camp" in ways[1]] == [True, True]
    for way in ways:
        assert read(short(way, held='["camp"]', pool="[]"))[1] == []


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


@pytest.mark.parametrize("line", ["P1: pass", "= P1 food 3", "! P1 resigns", "! \uff30\uff11 resigns"])
def test_a_name_that_could_be_another_seat_is_refused(line):
    assert re.match("record, line 14: .*write p1 or p0", failure(FormatError, Record.from_text, named(line)))


@pytest.mark.parametrize(
    ("names", "written", "seat"),
    [
        ("P1 P2", "p1", 1),
        ("p1 p0", "p1", 1),
        ("P1 P2", "1", 1),
        ("P1 1", "p01", 1),
        ("P0 P1", "P1", 1),
        ("P1 P2", "P2", 1),
    ],
)
def test_a_forfeit_with_one_reading_is_read_whatever_the_names(names, written, seat):
    record, said = read(named(f"! {written} resigns", json.dumps(names.split())))
    assert (record.forfeit.seat, said) == (seat, [])


@pytest.mark.parametrize("name", ["2 Fast", "Dr: No", "pass", "7", "P1 x"])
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


def test_a_table_record_whose_stacks_would_fill_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("sapiens_rules._formats.replays._MOST_KEPT", 5000)
    text = named("pass\ndiscard camp/hunt\n+ camp/hunt\n" * 20, "[]")
    text = text.replace('"camp/hunt", "camp/hunt"]', '"camp/hunt", ' * 5 + "]\nstack_size = 50")
    assert Record.from_text(text).state.stack_size == 30
    assert "too many moves" in failure(FormatError, Record.from_text, text.replace("size = 50", "size = 500"))
