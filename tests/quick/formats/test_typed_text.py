"""What people type or paste is read as they meant it, or refused with the cause and the cure."""

import os
import pickle
import re
import stat
import warnings
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sapiens_rules import FormatError, Record, Ruleset, SapiensError, SetupError, View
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


@pytest.mark.parametrize(
    "comment",
    ["oh well :\\", "\\o/", r"C:\new\table", r"D:\backup", r"\\host\temp", "\\", r"a \u12", "5 \\ 5  "],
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


def test_a_number_before_a_move_is_no_name():
    moves = [f"{n}: {move}" for n, move in enumerate(MOVES, 1)]
    assert texts(Record.from_text(record(moves, names='["1", "2"]')).actions) == list(MOVES)


def test_a_move_of_the_wrong_seat_is_refused():
    assert "p0 who must move" in failure(Exception, Record.from_text, record([f"p1 {MOVES[0]}"]))


@pytest.mark.parametrize("cells", ["c1-d1", "c1,d1", "c1, d1", "c1 - d1"])
def test_two_cells_may_be_joined(cells):
    assert str(load().parse(f"place hunt/water {cells}")) == MOVES[0]


@pytest.mark.parametrize("form", ["#{} {}", "# {}. {}", "#{} Red: {}"])
def test_comments_that_look_like_moves_are_warned_of(form):
    with pytest.warns(UserWarning, match="look like moves"):
        assert Record.from_text(record(form.format(n, move) for n, move in enumerate(MOVES, 1))).actions == ()


def board_of(text):
    return str(load().from_position({"players": [{"board": text}, {"board": "P1"}]}).players[0].board).split()


def test_an_empty_cell_is_named_and_tabs_that_align_are_not():
    assert "the cell b1 is empty" in failure(FormatError, board_of, "C7/3\t\tP1\tF2\nP3\tP2\t\tF1")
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
    ("text", "line"),
    [("Our game" + "." * 90 + "\n" + record(), 1), (record().replace("version = 1", "version = 1,"), 2)],
    ids=["title", "comma"],
)
def test_what_is_not_toml_is_refused_with_its_line(text, line):
    assert re.match(f"record: not TOML: .*line {line},", failure(FormatError, Record.from_text, text))


@pytest.mark.parametrize("quotes", ["'''", "\u2018\u2019\u2019", "\u201c\u201d\u201d"])
def test_the_quotes_around_a_block_may_be_literal_or_curly(quotes):
    assert Record.from_text(record().replace('"""', quotes)) == Record.from_text(record())


def test_the_escapes_that_earlier_releases_wrote_in_a_comment_are_read():
    read = Record.from_text(record([rf"{MOVES[0]}  # \"D:\\backup\" \U00000007"]))
    assert read.comments == {1: '"D:\\backup" \a'}


@pytest.mark.parametrize("comment", ["a ''' b", "a \b\x1b\\b", "a\u2028b"])
def test_a_comment_that_a_literal_string_cannot_hold_reads_back(comment):
    written = Record.from_text(record()).noting(comment)
    assert Record.from_text(written.to_text()).comments == written.comments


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
    ("text", "cure"), [("cash_from = 1", "under [options]"), ("preset = tabletop", "line 1")]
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


def test_a_mistake_between_the_forms_of_an_action_names_the_right_call():
    record = random_record(load(), moves=1)
    assert "Action.from_dict" in failure(SapiensError, record.then, record.state.legal_actions()[0].to_dict())
    assert "its `action`" in failure(SapiensError, record.then, record.view(0).choices()[0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_plugin_and_its_rulebook_as_an_editor_saves_them(encoding, tmp_path):
    (tmp_path / "rules.md").write_bytes("-\xa0**W1:\xa0Warm** Caf\xe9.\r\n  \r\nThanks.\r\n".encode(encoding))
    source = f"""from sapiens_rules.plugin import About, hookimpl
@hookimpl
def sapiens_plugin():
    return About(rulebook={str(tmp_path / "rules.md")!r})
"""
    (tmp_path / "warm.py").write_bytes(source.encode(encoding))
    assert Ruleset.load(tmp_path / "warm.py").rule("W1").text == "Caf\xe9."
