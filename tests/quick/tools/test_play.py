import io
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given

from sapiens_rules import Action, Record, Ruleset
from sapiens_rules._cli.prompt import Prompt, entry_texts, menu
from sapiens_rules._cli.terminal import voice_in
from sapiens_rules._formats.notation import split
from sapiens_rules.testing import position, strategies
from support import EXAMPLES, PROMOS, SAMPLES, earning, load, random_record, texts

SEEDED = "play", "--seed", 4


def saved(name="sapiens-game.toml"):
    return Record.read(name)


def test_a_person_plays_a_whole_game_by_numbers(cli):
    ran = cli(*SEEDED, "--seats", "Red,random,greedy", "--plugin", "mountain-tiles", typed=["1"] * 400)
    assert (ran.status, saved().state.is_over, saved().names) == (0, True, ("Red", "random", "greedy"))
    assert ran.out.splitlines()[-1].startswith("Game over")


def test_notation_refusals_and_help(cli):
    first = load().new_game(2, 4).legal_actions()[0]
    ran = cli(
        *SEEDED,
        typed=[
            "pass",
            "plaec",
            "0",
            "help",
            "rule p6",
            "rule camp",
            "rule x",
            "board",
            str(first).upper(),
            "quit",
        ],
    )
    assert saved().actions == (first,)
    for words in (
        "may not pass (T5)",
        'did you mean "place"',
        "Choose a number",
        "undo ",
        "P6: ",
        "B2: ",
        "no clause",
    ):
        assert words in ran.out


def test_a_long_list_is_narrowed_by_numbers_or_words(cli):
    Path("save.json").write_text(earning("fire", others=[{}, {}]).to_json())
    ran = cli("play", "--resume", "save.json", typed=["1", "back", "bon", "bonus fire p2", "c3"])
    assert "bonus fire p1 ... (12)" in ran.out
    assert "is not an action" not in ran.out
    assert texts(saved().actions) == ["bonus fire p2 c3"]


@given(strategies.states(load(*PROMOS)).filter(lambda state: not state.is_over))
def test_every_action_is_at_the_end_of_one_path_through_the_menus(state):
    def ends(choices):
        return [end for entry in menu(choices) for end in (entry if len(entry) == 1 else ends(entry))]

    choices = ends(state.view(state.current_player).choices())
    assert sorted(str(choice.action) for choice in choices) == sorted(texts(state.legal_actions()))


def test_undo_goes_back_past_the_bots_to_a_persons_move(cli):
    assert "no move to take back" in cli(*SEEDED, "--save", "a.toml", typed=["undo"]).out
    cli(*SEEDED, "--save", "b.toml", typed=["1"] * 8 + ["undo"] * 8)
    assert saved("b.toml") == saved("a.toml")


def test_a_resumed_game_goes_on_as_it_would_have(cli):
    cli(*SEEDED, "--save", "whole.toml", typed=["1"] * 400)
    assert "--resume sapiens-game.toml" in cli(*SEEDED, typed=["1"] * 3 + ["quit"]).out
    cli(*SEEDED, "--resume", typed=["1"] * 400)
    assert saved() == saved("whole.toml")


def test_ctrl_c_loses_nothing(cli, monkeypatch):
    def typing(prompt):
        if saved().actions:
            raise KeyboardInterrupt
        return "1"

    monkeypatch.setattr("builtins.input", typing)
    ran = cli(*SEEDED)
    assert (ran.status, len(saved().actions), "To go on" in ran.out) == (130, 1, True)


def test_no_file_is_overwritten(cli):
    Path("sapiens-game.toml").write_text("mine")
    Path("puzzle.toml").write_text(puzzle := (SAMPLES / "position-1.toml").read_text())
    assert cli(*SEEDED, "--save", "sapiens-game.toml").status == 2
    assert cli("play", "--resume", "puzzle.toml", typed=["1"]).status == 0
    assert (Path("sapiens-game.toml").read_text(), Path("puzzle.toml").read_text()) == ("mine", puzzle)
    assert len(saved("sapiens-game-2.toml").actions) == 1


def test_a_record_keeps_its_comments_as_it_goes_on(cli):
    cli(*SEEDED, "--save", "a.toml", typed=["1"])
    Path("a.toml").write_text("# a note\n" + Path("a.toml").read_text())
    cli("play", "--resume", "a.toml", typed=["1"])
    assert (Path("a.toml").read_text().startswith("# a note\n"), len(saved("a.toml").actions)) == (True, 2)


def test_a_file_that_changes_during_a_game_is_not_written_over(cli, monkeypatch):
    def typing(prompt):
        Path("a.toml").write_text("another game")
        return "quit" if Path("sapiens-game.toml").exists() else "1"

    monkeypatch.setattr("builtins.input", typing)
    assert "--resume sapiens-game.toml" in cli(*SEEDED, "--save", "a.toml").out
    assert (Path("a.toml").read_text(), len(saved().actions)) == ("another game", 1)


def test_the_way_to_resume_names_the_plugin_files(cli):
    hint = cli(*SEEDED, "--plugin", EXAMPLES / "redraw.py").out.splitlines()[-1]
    assert cli(*hint.split()[5:]).status == 0


@pytest.mark.parametrize(
    "arguments", ["--resume", "--seats Red,", "--seats Red", "--seats Red,Blue --players 3"]
)
def test_bad_seats_or_nothing_to_resume(cli, arguments):
    assert (cli("play", *arguments.split()).status, list(Path().iterdir())) == (2, [])


@pytest.mark.parametrize(
    ("terminal", "no_color", "coloured"), [(True, "", True), (True, "1", False), (False, "", False)]
)
def test_colour_is_only_for_a_terminal_that_wants_it(cli, monkeypatch, terminal, no_color, coloured):
    plain = cli("show", SAMPLES / "record-1.toml").out
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.setenv("TERM", "xterm")
    shown = cli("show", SAMPLES / "record-1.toml").out
    assert ("\x1b[" in shown) == coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", shown).split() == plain.split()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_whatever_a_list_shows_can_be_typed_back(language):
    rules = load(*PROMOS)
    voice = voice_in(rules, language, ["赤", "Blue Team", "c3"])
    others = [{"hand": ["camp/fire", "hunt/fire", "water/fight", "camp/feast"]}] * 2
    bonuses = [
        earning(scene, rules, hand=["ritual/fight"], others=others, pool=others[0]["hand"] + ["ritual/fire"])
        for scene in ("fight", "water")
    ]
    for state in *bonuses, *random_record(rules, 3, seed=5, moves=70).states[::2]:
        prompt = Prompt(state, voice)
        entries = menu(prompt.choices)
        wanted = [
            (t, e)
            for e, own in zip(entries, entry_texts(prompt.view, voice, entries), strict=True)
            for t in own
        ]
        wanted += [(voice.say(c.label), [c]) for c in prompt.choices[:: len(prompt.choices) // 3 + 1]]
        prompt._offer(prompt.choices)
        for text, entry in wanted:
            chosen = prompt._typed(tuple(split(text)))
            found = [chosen] if isinstance(chosen, Action) else [choice.action for choice in chosen]
            assert set(found) == {choice.action for choice in entry}, text


@pytest.mark.parametrize("typed", ["bonus water 野営/火 青 儀式/戦闘", "ボーナス 水 野営・火 p1 儀式／戦闘"])  # noqa: RUF001
def test_notation_may_have_the_names_that_are_shown(typed, cli):
    state = earning("water", hand=["camp/fire"], others=[{"hand": ["ritual/fight"]}])
    Record.start(state, ["赤", "青"]).write("game.toml")
    cli("play", "--resume=game.toml", "--language=ja", typed=[typed])
    assert texts(Record.read("game.toml").actions) == ["bonus water camp/fire p1 ritual/fight"]


def test_explain_takes_a_move_as_it_is_shown(cli):
    Record.start(position(tiles=["camp/hunt b2 c2"], hand=["hunt/fire"])).write("game.toml")
    for action in "place 狩猟/火 d2 e2", "狩猟/火をd2とe2に置く":
        assert cli("explain", "game.toml", action, "--language=ja").status == 0


def test_drawn_tiles_may_be_typed_in_japanese_and_a_refusal_has_a_message(cli):
    table = {"players": [{"board": "P1"}] * 2, "pool": ["camp/hunt"] * 5, "stack_size": 5}
    Record.start(load().from_position(table), at_table=True).write("game.toml")
    ran = cli("play", "--resume=game.toml", "--language=ja", typed=["1", "1", "火/水、火/水", "火/水"])
    assert ran.out.count("1枚までです") == 1
    assert "+ fire/water" in Path("game.toml").read_text()


def test_seats_may_be_typed_on_a_japanese_keyboard(cli):
    ran = cli("play", "--seats", "赤、ｇｒｅｅｄｙ，青")  # noqa: RUF001
    assert ran.out.count("is a person") == 2
    assert ran.out.count("is a bot") == 1


@pytest.mark.parametrize(("answer", "moves"), [("no", 3), ("undo", 0)])
def test_on_a_terminal_undo_asks_before_it_takes_back_a_draw(cli, monkeypatch, answer, moves):
    class Keyboard(io.StringIO):
        def isatty(self):
            return True

    start = position(pool=["camp/hunt"], stack=["fire/water"] * 9, moment={"step": "discard"})
    Path("save.json").write_text(start.to_json())
    monkeypatch.setattr(io, "StringIO", Keyboard)
    ran = cli("play", "--resume=save.json", "--seats=Red,random", typed=["1", "undo", answer, "quit"])
    assert 'type "undo" again' in ran.out
    assert len(saved().actions) == moves


def at_one_terminal(cli, monkeypatch, typed, *flags):
    """The screens between which it is cleared."""
    monkeypatch.setattr("sapiens_rules._cli.session._is_typed", lambda: True)
    monkeypatch.setattr("sapiens_rules._cli.session.clear_screen", lambda: print("<cleared>"))
    return cli(*SEEDED, "--seats", "Ann,Bob", *flags, typed=typed).out.split("<cleared>")


def test_with_secrets_each_person_has_the_screen_alone(cli, monkeypatch):
    rule = str(EXAMPLES / "hidden_hands.py")
    _, anns, bobs = at_one_terminal(cli, monkeypatch, ["", *"11211", "", "quit"], "--plugin", rule)
    state = Record.read("sapiens-game.toml", Ruleset.load(Path(rule))).state
    hand = "  ".join(texts(state.players[1].hand))
    assert (state.turn, hand in anns, hand in bobs) == (1, False, True)
    assert bobs.index("Bob, press Enter") < bobs.index(hand)


def test_a_sealed_answer_is_cleared_before_the_next_person_answers(cli, monkeypatch):
    *_, bobs = at_one_terminal(cli, monkeypatch, ["", "1", ""], "--plugin", str(EXAMPLES / "draft.py"))
    assert "Ann has answered (" in bobs


def test_with_no_secrets_the_screen_is_never_cleared(cli, monkeypatch):
    assert len(at_one_terminal(cli, monkeypatch, ["1"] * 20)) == 1


def test_the_others_play_on_when_a_person_resigns(cli):
    assert "Red resigns" in cli(*SEEDED, "--seats", "Red,random,random", typed=["resign"]).out
    assert (saved().is_over, saved().places[0], len(saved().actions) > 50) == (True, 3, True)


def test_a_resignation_shows_no_hidden_hand(cli):
    ran = cli(*SEEDED, "--plugin", str(EXAMPLES / "hidden_hands.py"), typed=["resign"])
    assert "?/?" in ran.out.rpartition("p1 greedy: food")[2]


def test_between_people_undo_takes_back_only_ones_own_safe_move(cli):
    Path("save.json").write_text(position(pool=["camp/hunt"], stack=["fire/water"]).to_json())
    ran = cli("play", "--resume=save.json", "--seats=Ann,Bob", typed=["pass", "undo", "pass", "1", "undo"])
    assert "Took back: pass" in ran.out
    assert "Not taken back: that move has revealed something" in ran.out
    assert len(saved().actions) == 2


def test_undo_never_shows_or_takes_back_anothers_sealed_answer(cli):
    ran = cli(*SEEDED, "--seats", "Ann,Bob,Cy", "--plugin", str(EXAMPLES / "draft.py"), typed=["1", "undo"])
    assert ("only Ann can take that move back" in ran.out, "Took back" in ran.out) == (True, False)
