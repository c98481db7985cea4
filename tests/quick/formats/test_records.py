import json
import os
import re
import tomllib
from pathlib import Path

import pytest

from sapiens_rules import FormatError, IllegalActionError, Record, SetupError
from support import PROMOS, SAVED_AS, back, failure, load, random_record, texts

GAME = random_record(load(*PROMOS), seed=2)
TEXT = GAME.to_text()
MOVES_AT = TEXT.splitlines().index("moves = '''") + 1


def with_move(number, text):
    head, _, moves = TEXT.partition("moves = '''\n")
    lines = moves.splitlines()
    lines[number - 1] = text
    return f"{head}moves = '''\n" + "\n".join(lines)


def test_a_record_is_toml_with_one_action_a_line():
    assert tomllib.loads(TEXT)["play"]["moves"].splitlines() == texts(GAME.actions)
    assert Record.from_text(TEXT).states == GAME.states


def test_then_and_undo_leave_the_old_record_alone():
    short = back(GAME, 3)
    assert (short.states, back(short, 0), short.then(str(GAME.actions[-3])).state) == (
        GAME.states[:-3],
        short,
        GAME.states[-3],
    )
    assert len({short, back(back(GAME), 2), GAME}) == 2
    assert "starts from a State" in failure(SetupError, Record.start, None)


def test_a_record_may_start_at_any_moment():
    for state, action in list(zip(GAME.states, GAME.actions, strict=False))[:40]:
        record = Record.start(state).then(action)
        assert Record.from_text(record.to_text()) == record


def test_names_come_back_as_they_were():
    names = ('"""\n[x] \\ \x1b', "Ｒｅｄ # “é”")  # noqa: RUF001
    assert Record.from_text(Record.start(GAME.state, names).to_text()).names == names
    assert "one for each seat" in failure(SetupError, Record.start, GAME.state, ["Red"])


@pytest.mark.parametrize("way", SAVED_AS)
def test_records_as_people_save_them(way):
    assert Record.from_text(SAVED_AS[way](TEXT)) == GAME


def test_a_record_with_no_rules_is_of_the_base_game():
    game = random_record(load(), moves=3)
    head, _, rest = game.to_text().partition("[rules]")
    assert Record.from_text(head + rest[rest.index("[position]") :]) == game


def test_text_is_no_path():
    for method in Record.read, GAME.write:
        assert failure(FormatError, method, TEXT).startswith("expected the path of a file")


def test_moves_may_have_comments():
    assert Record.from_text(with_move(2, f"\n# a note\n{GAME.actions[1]}  # another")) == GAME


def test_the_first_bad_move_is_named():
    with pytest.raises(
        IllegalActionError,
        match=rf'^record, line {MOVES_AT + 14}, move 14, "drop camp/hunt": p\d must .* \(M3\)$',
    ) as refusal:
        Record.from_text(with_move(14, "drop camp/hunt"))
    assert refusal.value.record.actions == GAME.actions[:13]
    assert failure(FormatError, Record.from_text, with_move(3, "dorp")).startswith(
        f'record, line {MOVES_AT + 3}, move 3: "dorp" is not'
    )


def test_a_claimed_result_is_checked():
    wrong = re.sub(r"scores = \[\s*", "scores = [1", TEXT)
    assert "scores: it claims 1" in failure(FormatError, Record.from_text, wrong)
    unfinished = re.sub(r"scores = \[[^]]*\]", "", with_move(len(GAME.actions), ""))
    assert failure(FormatError, Record.from_text, unfinished).endswith("but the game is not over")


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    GAME.write(file := tmp_path / "game.toml")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"game\.toml"):
        back(GAME).write(file)
    assert (Record.read(file), os.listdir(tmp_path)) == (GAME, ["game.toml"])


def test_a_write_keeps_links_and_permissions(tmp_path):
    (file := tmp_path / "game.toml").touch(0o600)
    (link := tmp_path / "link.toml").symlink_to(file)
    GAME.write(link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777, Record.read(file)) == (True, 0o600, GAME)


def test_an_error_in_writing_names_the_file_alone(tmp_path):
    target = str(tmp_path / "missing" / "game.toml")
    assert failure(FileNotFoundError, random_record(load(), moves=1).write, target).endswith(f": {target!r}")


def test_a_new_file_has_the_usual_permissions(tmp_path):
    (tmp_path / "other").touch()
    GAME.write(tmp_path / "game.toml")
    assert (tmp_path / "game.toml").stat().st_mode == (tmp_path / "other").stat().st_mode


@pytest.mark.parametrize(("name", "parse"), [("game.toml", tomllib.loads), ("game.JSON", json.loads)])
def test_the_suffix_decides_the_form_and_either_opens(name, parse, tmp_path):
    GAME.write(file := tmp_path / name)
    assert parse(file.read_text("utf-8"))["format"].endswith("record")
    assert Record.read(file) == GAME


def test_toml_that_an_earlier_release_wrote_under_a_json_name_opens(tmp_path):
    (file := tmp_path / "game.json").write_text(TEXT, "utf-8")
    assert Record.read(file) == GAME


def test_play_saves_and_resumes_json(cli):
    cli("play", "--seed=1", "--save=game.json", "--seats=Red,Blue")
    cli("play", "--resume", "game.json", typed=[str(load().new_game(2, 1).legal_actions()[0])])
    assert len(Record.from_json(Path("game.json").read_bytes()).actions) == 1
