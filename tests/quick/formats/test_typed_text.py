"""What people type or paste is read as they meant it, or refused with the cause and the cure."""

import os
import pickle
import stat
import warnings
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sapiens_rules import FormatError, Record, Ruleset, SapiensError, SetupError, State, View
from sapiens_rules._formats import files
from support import SAMPLES, SAVED_AS, failure, load, random_record, texts

MOVES = "place hunt/water c1 d1", "bonus hunt 1", "pass"
BOARD = "C7/3 P1 F2 P3"
LINE = st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]))


def record(moves=MOVES, names='["Red", "Blue"]', board=BOARD):
    lines = "\n".join(moves)
    return f'''format = "sapiens-record"
version = 1
names = {names}
[rules]
options = {{ cash_from = 1 }}
[[position.players]]
board = """{board}"""
hand = ["hunt/water"]
tiles = ["camp/hunt a1 b1"]
[[position.players]]
board = "C4/1 P1"
[play]
moves = """
{lines}
"""
'''


@pytest.mark.filterwarnings("ignore:.*is read as text")
@pytest.mark.parametrize(
    "comment", ["oh well :\\", "\\o/", "C:\\new\\table", "\\", "a \\u12", "50% \\ 50%  "]
)
def test_a_backslash_in_a_comment_is_a_backslash(comment):
    read = Record.from_text(record([MOVES[0], f"{MOVES[1]}  # {comment}", MOVES[2]]))
    assert (texts(read.actions), read.comments) == (list(MOVES), {2: comment.strip()})
    assert Record.from_text(read.to_text()).comments == read.comments


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("[\u201cRed Team\u201d, \u201c\xc9quipe Bleue\u201d]", ("Red Team", "\xc9quipe Bleue")),
        ("[\u201cD\u2019Arcy\u201d, \u2018O\u2019Neil\u2019]", ("D\u2019Arcy", "O\u2019Neil")),
        ('["D\u2019Arcy", "\u201cAce\u201d \uff21"]', ("D\u2019Arcy", "\u201cAce\u201d \uff21")),
        ('["a.b' + ".c" * 60 + '", "#1"]', ("a.b" + ".c" * 60, "#1")),
    ],
)
def test_names_are_exactly_as_typed(typed, names):
    assert Record.from_text(record(names=typed)).names == names


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"])), min_size=2, max_size=2), LINE, LINE)
def test_names_comments_and_facts_come_through_exactly(names, comment, fact):
    start = Record.start(load().new_game(2, 0), names)
    written = start.then(start.state.legal_actions()[0]).noting(
        f"a{comment}z", place=fact, day=date(2026, 1, 2)
    )
    read = Record.from_text(written.to_text().encode())
    assert (list(read.names), read.comments, read.facts) == (names, {1: f"a{comment}z"}, written.facts)


@given(LINE.filter(lambda name: not {*name} & {*'"\\\u201c\u201d\u201e\uff02'}))
def test_a_name_between_curly_quotes_comes_through_exactly(name):
    assert Record.from_text(record(names=f"[\u201c{name}\u201d, 'Blue']")).names == (name, "Blue")


def test_text_of_any_script_is_shown_as_it_is_and_control_characters_are_not(cli):
    name = "\u8d64\u3000\u30c1\u30fc\u30e0\xa0\U0001f468\u200d\U0001f469"
    Path("a.toml").write_text(record(names=f'["{name}", "\\u001b[2J\\u202e"]'), "utf-8")
    for suffix in ".svg", ".html":
        cli("show", "a.toml", "-o", f"a{suffix}")
    for shown in (
        cli("show", "a.toml").out,
        Path("a.svg").read_text("utf-8"),
        Path("a.html").read_text("utf-8"),
    ):
        assert (name in shown, "\x1b" in shown, "\u202e" in shown) == (True, False, False)


@pytest.mark.parametrize(
    "form",
    [
        "{n}. {move}",
        "{n}) {move}",
        "{n} {move}",
        "- {move}",
        "{seat} {move}",
        "{n}. {seat}: {move}",
        "{name}: {move}",
    ],
)
def test_moves_may_start_with_a_number_or_their_seat(form):
    movers = [("p0", "Red"), ("p0", "Red"), ("p1", "Blue")]
    moves = [
        form.format(n=n + 1, move=MOVES[n], seat=seat, name=name) for n, (seat, name) in enumerate(movers)
    ]
    assert texts(Record.from_text(record(moves)).actions) == list(MOVES)


def test_a_move_of_the_wrong_seat_is_refused():
    assert "p0 who must move" in failure(Exception, Record.from_text, record([f"p1 {MOVES[0]}"]))


@pytest.mark.parametrize("cells", ["c1-d1", "c1,d1", "c1, d1", "c1 - d1"])
def test_two_cells_may_be_joined(cells):
    assert str(load().parse(f"place hunt/water {cells}")) == MOVES[0]


def test_comments_that_look_like_moves_are_warned_of():
    with pytest.warns(UserWarning, match="look like moves"):
        assert Record.from_text(record(f"#{n} {move}" for n, move in enumerate(MOVES, 1))).actions == ()


def board_of(text):
    return str(load().from_position({"players": [{"board": text}, {"board": "P1"}]}).players[0].board).split()


def test_an_empty_cell_is_named_and_tabs_that_align_are_not():
    with pytest.warns(UserWarning, match="the cell b1 is empty"):
        board_of("C7/3\t\tP1\tF2\nP3\tP2\t\tF1")
    assert "the cell b1 is empty" in failure(FormatError, board_of, "C7/3,,P1\nP3,P2,")
    with warnings.catch_warnings(action="error"):
        for text in (
            "C7/3\tP1\nP3\t\tF2",
            "C7/3\tP1\nP3\t\t\t\t\tF2",
            "C7/3, P1,\nP3, F2,",
            "\tC7/3\tP1\n\tP3\tF2",
        ):
            assert board_of(text) == ["C7/3", "P1", "P3", "F2"]


def test_a_markdown_fence_is_read():
    assert Record.from_text(f"```toml\n{record()}```\n") == Record.from_text(record())


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("Our game\n" + record(), "if line 1 is a title"),
        ("Our game" + "." * 90 + "\n" + record(), "if line 1 is a title"),
        (f"Look:\n```\n{record()}```\n", "is a title"),
        (record() * 2, "a second game starts on line 18"),
        (record().replace("version = 1", "version = 1,"), "take out the last comma"),
    ],
    ids=["title", "dots", "fence", "two games", "comma"],
)
def test_a_refusal_gives_the_cure(text, cure):
    assert cure in failure(FormatError, Record.from_text, text)


def test_a_trailing_comma_in_json_is_read_or_explained():
    assert "comma" in failure(FormatError, State.from_json, load().new_game().to_json()[:-1] + ",}")


def test_the_library_reads_a_huge_view_that_it_wrote():
    tiles = [f"{a}/{b}" for at, a in enumerate(load().scenes) for b in load().scenes[at + 1 :]]
    rows = "\n".join(" ".join("C7/3" if (x + y) % 2 else "F1" for x in range(26)) for y in range(26))
    players = [{"board": rows, "hand": tiles[:8]}, {"board": "P1"}]
    view = load().from_position({"players": players, "moment": {"step": "place", "overfull": True}}).view(0)
    assert (len(text := view.to_json()) > 2_000_000, View.from_json(text) == view) == (True, True)


def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "game.toml").write_text("mine")
    path.chmod(stat.S_IRUSR)
    assert "read-only" in failure(PermissionError, random_record(load(), moves=0).write, path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("mine", ["game.toml"])


def test_a_rename_that_fails_for_a_moment_is_tried_again(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def scanned(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", scanned)
    files.write_file(tmp_path / "a", "text")
    assert (tmp_path / "a").read_text() == "text"


def test_play_removes_what_a_killed_game_left(cli):
    for name in ".sapiens-0123456789ab.tmp", ".sapiens-mine.tmp":
        Path(name).touch()
        os.utime(name, (0, 0))
    cli("play")
    assert sorted(os.listdir()) == [".sapiens-mine.tmp", "sapiens-game.toml"]


FAMILY = """plugins = ["double-tiles", "readings"]
preset = "tabletop"
[options]
cash_from = 3
bonus_per = "edge"
"""


@pytest.mark.parametrize("saved", SAVED_AS)
def test_a_rules_file_as_an_editor_saves_it(saved, tmp_path):
    (tmp_path / "family.toml").write_bytes(SAVED_AS[saved](FAMILY))
    expected = load("double-tiles", "readings", preset="tabletop", cash_from=3, bonus_per="edge")
    assert Ruleset.read(tmp_path / "family.toml") == expected


def test_a_rules_file_names_its_box_and_serves_every_command(cli):
    Path("box.toml").write_bytes((SAMPLES / "components-1.toml").read_bytes())
    Path("family.toml").write_text('components = "box.toml"\n' + FAMILY)
    rules = Ruleset.read("family.toml")
    assert pickle.loads(pickle.dumps(rules)) == rules != load("double-tiles", "readings", preset="tabletop")
    for command in "demo", "check --games=6", "simulate --games=1", "compare --games=1 --bots=random":
        assert (
            "cash_from=3, bonus_per=edge, own components" in cli(*command.split(), "--rules=family.toml").out
        )
    assert "cash_from=4" in cli("demo", "--rules=family.toml", "--option=cash_from=4").out
    assert cli("diff", "--states=50", "--rules=family.toml", "--baseline-rules=family.toml").status == 0
    assert "not those of family.toml" in cli("verify", SAMPLES / "record-1.toml", "--rules=family.toml").err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('plugin = ["readings"]', 'did you mean "plugins"'),
        ('plugins = ["rule.py"]', 'no plugin named "rule.py"'),
        ("[options]\ncash_from = 0", "cash_from"),
        ('components = "nowhere.toml"', "there is no file"),
    ],
)
def test_a_bad_rules_file_is_refused_and_runs_no_code(text, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rule.py").write_text("open('ran', 'w')")
    Path("family.toml").write_text(text)
    message = failure((FormatError, SetupError), Ruleset.read, "family.toml")
    assert (message[:11], words in message, Path("ran").exists()) == ("family.toml", True, False)


@pytest.mark.parametrize(
    ("text", "cure"), [("cash_from = 1", "under [options]"), ("preset = tabletop", "quotes")]
)
def test_a_slip_in_a_rules_file_gets_its_cure(text, cure, tmp_path):
    (tmp_path / "family.toml").write_text(text)
    assert cure in failure(FormatError, Ruleset.read, tmp_path / "family.toml")


@pytest.mark.parametrize("separator", [",", "\t"])
def test_an_empty_cell_is_named_when_it_makes_the_rows_uneven(separator):
    board = "P1,,P2\nP1,P1,P1".replace(",", separator)
    assert "the cell b1 is empty" in failure(
        FormatError, load().from_position, {"players": [{"board": board}] * 2}
    )


def test_a_mistake_between_the_forms_of_a_record_names_the_right_call():
    record = random_record(load(), moves=1)
    assert "with from_json" in failure(FormatError, Record.from_text, record.to_json())
    assert "and not its name" in failure(FormatError, Record.from_json, "game.json")
    assert "Action.from_dict" in failure(SapiensError, record.then, record.state.legal_actions()[0].to_dict())
    assert "its `action`" in failure(SapiensError, record.then, record.view(0).choices()[0])
