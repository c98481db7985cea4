"""Every command but `play` and the studies."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import camp_two
from sapiens_rules import Record, Ruleset
from support import EXAMPLES, SAMPLES, earning, load, random_record

RECORD, POSITION = SAMPLES / "record-1.toml", SAMPLES / "position-1.toml"
DROPPED = """
from sapiens_rules import events
from sapiens_rules.plugin import Reaction, hookimpl
sapiens_reactions = hookimpl(lambda: Reaction("a", events.Placed, lambda game, _: game.gain(food=1) and game))
"""
RAISES = (EXAMPLES / "camp_two.py").read_text().replace("shelter=2", "shelter=1 // 0")


def test_demo_tells_a_game_and_ends_with_the_table(cli):
    ran = cli(
        "demo",
        "--seed",
        1,
        "--players",
        3,
        "--preset",
        "tabletop",
        "--plugin",
        "double-tiles",
        "--option",
        "Cash_From=3",
    )
    lines = ran.out.splitlines()
    assert (ran.status, ran.err) == (0, "")
    assert lines[0] == "Sapiens for 3: base + double-tiles, preset tabletop, cash_from=3, seed 1"
    assert ("Round 2, p2" in lines, lines[-1].startswith("Game over: "), "\x1b" in ran.out) == (
        True,
        True,
        False,
    )


def test_no_command_prints_the_list_of_them(cli):
    assert "new-plugin" in cli().out


@pytest.mark.parametrize("name", ["demo.toml", "demo.json"])
def test_demo_saves_its_game_and_overwrites_no_file(cli, name):
    ran = cli("demo", "--seed", 1, "--save", name)
    assert ran.out.endswith(f"{Record.read(name).state.prompt}\n")
    assert "exists" in cli("demo", "--seed", 2, "--save", name).err
    assert Record.read(name).states[0] == Ruleset.load().new_game(seed=1)


def test_demo_tells_what_rules_do_before_the_first_move(cli):
    lines = cli("demo", "--seed", 1, "--plugin", EXAMPLES / "big_hands.py").out.splitlines()
    assert lines[2:4] == ["  p1 gains 1 food and 1 shelter (big-hands.head-start)", "Round 1, p0"]


def test_demo_prints_the_seed_that_it_chose(cli):
    ran = cli("demo", "--plugin", EXAMPLES / "solo.py", "--components", SAMPLES / "components-1.toml")
    seed = ran.out.splitlines()[0].split()[-1]
    assert (
        cli(
            "demo",
            "--plugin",
            EXAMPLES / "solo.py",
            "--components",
            SAMPLES / "components-1.toml",
            "--seed",
            seed,
        )
        == ran
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("demo --players 5", "for 2, 3, 4 players, not 5"),
        ("demo --plugin doubles", "installed: base"),
        ("demo --plugin missing.py", "cannot read the plugin file"),
        ("demo --option cash_from", "NAME=VALUE"),
        ("demo --option cash_from=two", 'expected a whole number, not "two"'),
        ("demo --option remove_tiles=maybe", "expected true or false"),
        ("demo --option cash=1", 'did you mean "cash_from"'),
        ("demo --components box.toml", "box.toml: cannot read it"),
        ("check --games 0", "at least 1 game"),
        ("new-plugin ../up", "lower-case letters"),
        ("new-plugin base", "is taken"),
        ("explain POSITION plaec", "is not an action"),
        ("explain RECORD --move 999", "--move must be from 0 to"),
        ("show RECORD -o game.png", "must end in .html or .svg"),
        ("show RECORD -o no/game.html", "no/game.html: No such file"),
        ("verify RECORD --preset tabletop", "leave out --preset"),
        ("verify RECORD --option cash_from=1", "leave out --option"),
        ("verify POSITION", "this is not a record"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, arguments, words):
    ran = cli(*({"RECORD": RECORD, "POSITION": POSITION}.get(word, word) for word in arguments.split()))
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err


def test_a_plugin_that_raises_is_shown_with_its_name(cli):
    Path("faulty.py").write_text(RAISES)
    ran = cli("demo", "--seed", 1, "--plugin", "faulty.py")
    assert ran.status == 2
    assert ran.err.endswith('raised in Bonus "camp" of plugin "faulty"\n')


def test_plugins_lists_versions_options_and_changes(cli):
    listed = cli("plugins").out
    assert all(
        words in listed
        for words in ("base 1.0", "option cash_from=2 (tabletop: 1; at least 1)", "adds Decision: drop")
    )
    own = cli("plugins", "--plugin", EXAMPLES / "dice_hunt.py").out.partition("dice-hunt 0\n")[2]
    assert " ".join(own.split()).endswith(
        "replaces Bonus: hunt removes Token: hunt dice-hunt.hunt is implemented by: Bonus hunt "
        "option hunt_die=4 (at least 1). The number of sides of the hunting die."
    )


def test_a_broken_plugin_does_not_hide_the_others(cli, tmp_path, monkeypatch):
    (info := tmp_path / "extra-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra\nVersion: 1")
    (info / "entry_points.txt").write_text("[sapiens_rules]\nabsent = no_such_module\nneedy = needy")
    needs = "from sapiens_rules.plugin import *\n"
    needs += "sapiens_plugin = hookimpl(lambda: About(requires=('double-tiles',)))"
    (tmp_path / "needy.py").write_text(needs)
    monkeypatch.syspath_prepend(tmp_path)
    ran = cli("plugins")
    assert ran.status == 1
    assert all(
        words in ran.out
        for words in ("absent\n  cannot be loaded", "base 1.0", "needy 1\n  requires double-tiles")
    )


def test_new_plugin_never_overwrites(cli):
    assert cli("new-plugin", "rich-forest").status == 0
    Path("rich-forest/pyproject.toml").unlink()
    (readme := Path("rich-forest/README.md")).write_text("mine")
    assert cli("new-plugin", "rich-forest").status == 2
    assert (readme.read_text(), Path("rich-forest/pyproject.toml").exists()) == ("mine", False)


def test_check_passes_a_sound_rule_and_fails_a_faulty_one(cli):
    sound = cli("check", "--plugin", camp_two.__file__, "--games", 2)
    assert (sound.status, "invariants held" in sound.out) == (0, True)
    Path("faulty.py").write_text(RAISES)
    faulty = cli("check", "--plugin", "faulty.py")
    assert (faulty.status, "ZeroDivisionError" in faulty.out, "check_moves(start" in faulty.out) == (
        1,
        True,
        True,
    )


def test_check_says_when_a_rule_never_did_anything(cli):
    source = Path(camp_two.__file__).read_text()
    Path("idle.py").write_text(source.replace("yield ", ""))
    assert 'plugin "idle" defines nothing' in cli("check", "--games=1", "--plugin=idle.py").out
    Path("dropped.py").write_text(DROPPED)
    assert "dropped.a caused 0 events; it never" in cli("check", "--games=1", "--plugin=dropped.py").out


def test_demo_gives_up_on_a_game_that_never_ends(cli, monkeypatch):
    monkeypatch.setattr("sapiens_rules._cli.playing.MOST_DECISIONS", 9)
    assert "has not ended after 9 decisions" in cli("demo").err


def test_verify_has_a_status_for_each_kind_of_file(cli):
    text = RECORD.read_text()
    moves = text.partition('moves = """\n')[2].splitlines()
    Path("illegal.toml").write_text(
        text.replace("\n".join(moves[:14]), "\n".join([*moves[:13], "bonus camp"]))
    )
    Path("claim.toml").write_text(text.replace("scores = [", "scores = [9"))
    files = [RECORD, "illegal.toml", "claim.toml", "missing.toml"]
    assert [cli("verify", file).status for file in files] == [0, 1, 1, 2]
    assert "Game over: " in cli("verify", RECORD).out
    shown = cli("verify", "illegal.toml").out
    assert shown.startswith('illegal.toml, line 84, move 14, "bonus camp": ')
    assert all(words in shown for words in ("(B2)", "B2: [stated] Camp", "p0 Red: food"))
    ran = cli("verify", "--json", *files)
    verdicts = json.loads(ran.out)
    assert (ran.status, [verdict["status"] for verdict in verdicts]) == (
        2,
        ["sound", "illegal", "wrong-result", "unreadable"],
    )
    assert (verdicts[0]["over"], verdicts[1]["move"], verdicts[1]["clause"]) == (True, 14, "B2")


def test_a_record_runs_a_plugin_file_only_if_the_user_gives_it(cli):
    random_record(load(camp_two)).write("game.toml")
    Path("camp_two.py").write_text(Path(camp_two.__file__).read_text())
    assert "give it with --plugin" in cli("verify", "game.toml").err
    assert cli("verify", "game.toml", "--plugin", "camp_two.py").status == 0
    assert "so it is not used" in cli("verify", RECORD, "--plugin", "camp_two.py").err


def test_explain_lists_refuses_or_counts_the_earnings(cli):
    listed = cli("explain", POSITION).out.partition("Legal actions: ")[2].splitlines()[1:]
    assert listed == [f"  {action}" for action in load().from_position(POSITION).legal_actions()]
    refused = cli("explain", POSITION, "place", "camp/fire", "c2", "c3")
    assert (refused.status, "camp on c2 would touch hunt on b2 (P6)" in refused.out) == (1, True)
    earned = cli("explain", POSITION, "place hunt/water c2 c1")
    assert earned.status == 0
    assert all(words in earned.out for words in ("p0: food 0 to 2, shelter 7 to 12", "V3: ", "B4: "))


def test_explain_and_show_take_a_save_or_a_move_of_a_record(cli):
    Path("save.json").write_text(earning("camp").to_json())
    assert "p0 gains 3 shelter (B2)" in cli("explain", "save.json", "bonus camp").out
    assert "may not pass" in cli("explain", RECORD, "--move", 0, "pass").out
    assert cli("show", RECORD, "--move", 0).out.endswith("Round 1: Red must place a tile\n")
    assert (
        cli("show", RECORD, "-o", "game.html").status
        == cli("show", "save.json", "-o", "save.svg").status
        == 0
    )
    assert Path("game.html").read_text("utf-8") == Record.read(RECORD).to_html()
    assert Path("save.svg").read_text("utf-8") == earning("camp").to_svg()


def test_a_name_cannot_steer_the_terminal_or_break_an_ascii_one(tmp_path):
    Record.start(load().new_game(2, 0), ["\x1b[2J", "é"]).write(tmp_path / "game.toml")
    command = [sys.executable, "-m", "sapiens_rules", "show", tmp_path / "game.toml"]
    shown = subprocess.check_output(command, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (b"p0 \\x1b[2J" in shown, b"p1 \\xe9" in shown) == (True, True)


def test_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "sapiens_rules", "demo"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_check_names_the_line_of_a_plugin_that_raised(cli):
    Path("faulty.py").write_text(RAISES)
    line = RAISES[: RAISES.index("1 // 0")].count("\n") + 1
    assert f"At faulty.py, line {line}." in cli("check", "--games=2", "--plugin=faulty.py").out


@pytest.mark.parametrize(
    ("flag", "words"),
    [
        ("--preset=tabletop", "leave out --preset"),
        ("--option=cash_from=7", "leave out --option"),
        ("--plugin=readings", 'does not name the plugin "readings"'),
    ],
)
def test_a_flag_that_a_record_overrules_is_named_even_if_a_move_is_illegal(cli, flag, words):
    text = random_record(load(), moves=2).to_text()
    Path("game.toml").write_text(text.replace('moves = """\n', 'moves = """\npass\n'))
    assert words in cli("verify", "game.toml", flag).err


def test_verify_gives_a_status_for_wrong_tiles_and_for_a_plugin_that_raises(cli):
    crowded = {"players": [{"board": "P1", "hand": ["camp/hunt"] * 4}] * 2}
    Record.start(load().from_position(crowded)).write("crowded.toml")
    ran = cli("verify", "--json", "--box", "crowded.toml")
    assert ran.status == 1
    assert json.loads(ran.out)[0].keys() == {"file", "status", "message", "move", "line"}
    assert json.loads(ran.out)[0]["status"] == "wrong-tiles"

    Record.start(earning("camp", load(camp_two))).then("bonus camp").write("camp.toml")
    Path("camp_two.py").write_text(RAISES)
    ran = cli("verify", "--json", "--plugin=camp_two.py", "camp.toml")
    assert ran.status == 2
    assert json.loads(ran.out)[0]["status"] == "error"
