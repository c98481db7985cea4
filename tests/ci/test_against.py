"""`diff --against` and `vectors`: this library against another implementation."""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest

from sapiens_rules._api.arguments import assembly_of
from sapiens_rules._api.common import game_of
from sapiens_rules._formats import protocol
from sapiens_rules._formats.positions import PLAYER_DEFAULTS
from sapiens_rules.testing import play
from support import ROOT, has_stopped, load

REFERENCE = [sys.executable, str(ROOT / "tests" / "helpers" / "reference_program.py")]
PLANTED = {
    "camp pays 2": ("me.shelter += 3", "me.shelter += 2", "points"),
    "five steaks pay 9": ("int(cashed), 10)", "int(cashed), 9)", "points"),
    "picking lies on plains": ("not self.plains_open and", "False and", "legal actions"),
    "a fourth marker": ("open_tiles) == 3", "open_tiles) == 4", "legal actions"),
    "the game ends a turn early": ("self.me is self.players[-1] and not", "not", "result"),
}


LATER_FAULTS = {
    "the wrong end of the stack": ("self.stack.pop(0)", "self.stack.pop()"),
    "a token is never spent": ("self.me.held.remove(scene)", "pass"),
    "the wrong tile is taken": ("me.hand.append(tile)", "me.hand.append((self.pool or [tile])[0])"),
}


def python(code):
    return shlex.join([sys.executable, "-c", code])


def against(cli, source, *flags):
    Path("program.py").write_text(dedent(source))
    return cli("diff", "--against", f"{shlex.quote(sys.executable)} program.py", *flags)


def echo(change="pass"):
    """A program that answers by this library, with a whole position. `change` may alter its `answer`."""
    return f"""
        import json, sys
        from sapiens_rules import Ruleset
        from sapiens_rules.testing import play
        rules = Ruleset.load()
        for number, line in enumerate(sys.stdin):
            request = json.loads(line)
            print(line, end="", file=open("requests.jsonl", "a"))
            state = play(rules.from_position(request["position"]), *request["moves"])
            answer = dict(seat=state.current_player, legal=list(map(str, state.legal_actions())))
            answer["position"] = state.to_position()
            {change}
            print(json.dumps(answer), flush=True)
    """


def requests():
    return [json.loads(line) for line in Path("requests.jsonl").read_text().splitlines()]


def is_a_deal(position):
    return position["stack"] and len(position["stack"]) == len(
        load().new_game(len(position["players"])).stack
    )


@pytest.mark.parametrize("name", LATER_FAULTS)
@pytest.mark.parametrize(("flags", "most_moves"), [([], 10), (["--position"], 3)])
def test_a_fault_that_shows_in_a_later_turn_is_found_and_shrunk(cli, name, flags, most_moves):
    command = shlex.join([*REFERENCE, *flags, *LATER_FAULTS[name]])
    ran = cli("diff", "--against", command, "--states=150", "--json")
    assert ran.status == 1
    assert min(len(difference["moves"]) for difference in json.loads(ran.out)) <= most_moves


def test_histories_cross_rounds_and_reach_the_end(cli):
    assert against(cli, echo(), "--states=150").status == 0
    longest = max(requests(), key=lambda request: len(request["moves"]))
    state = play(load().from_position(longest["position"]), *longest["moves"])
    assert state.is_over
    assert state.round > longest["position"]["round"] + 1


@pytest.mark.parametrize("change", ["pass", "answer = {} if request['moves'] else answer"])
def test_from_deals_asks_about_nothing_else(cli, change):
    assert against(cli, echo(change), "--states=40", "--from-deals", "--partial").status == 0
    assert all(is_a_deal(request["position"]) for request in requests())
    assert len(requests()[-1]["moves"]) == 39


def test_a_difference_from_a_deal_is_not_shrunk_to_a_position(cli):
    ran = against(cli, echo("answer['seat'] = 0"), "--states=30", "--from-deals", "--json")
    assert json.loads(ran.out)[0].keys() == {"kind", "position", "moves", "outcomes", "clauses"}
    assert all(is_a_deal(request["position"]) for request in requests())


def test_a_program_that_declines_histories_is_given_each_turn_as_a_position(cli):
    against(cli, echo("answer = {} if request['moves'] else answer"), "--states=100", "--partial")
    assert sum(not request["moves"] for request in requests()) >= 20


@pytest.mark.parametrize("refusal", ["{}", "{'error': 'illegal move'}", "answer | {'error': 'illegal move'}"])
def test_a_program_that_refuses_a_legal_move_passes_only_as_a_partial_one(cli, refusal):
    program = echo(f"answer = {refusal} if any('discard' in move for move in request['moves']) else answer")
    ran = against(cli, program, "--states=60", "--json")
    (found,) = json.loads(ran.out)
    assert (ran.status, found["kind"], found["moves"][-1].split()[0]) == (1, "no answer", "discard")
    assert len(found["moves"]) <= 2
    assert against(cli, program, "--states=60", "--partial").status == 0


def test_the_report_counts_what_was_compared(cli):
    ran = against(
        cli,
        echo("answer = {'seat': answer['seat']} | ({} if number % 4 else {'legal': answer['legal']})"),
        "--states=20",
    )
    assert ran.out.splitlines()[1:] == [
        "Compared in 20 of 20 answers: seat.",
        "Compared in 5 of 20 answers: legal.",
        "Never compared: food, shelter, winners, position.",
    ]


@pytest.mark.parametrize("answer", ["{}", "{'position': {}}", "{'position': {'die': {}}}"])
def test_a_run_that_compared_nothing_is_an_error(cli, answer):
    ran = against(cli, echo(f"answer = {answer}"), "--states=5", "--json")
    assert "nothing was compared" in ran.err
    assert ran.out == ""
    assert ran.status == 2


def test_an_action_that_is_listed_twice_is_a_difference(cli):
    assert against(cli, echo("answer['legal'] += answer['legal'][:1]"), "--states=1").status == 1


@pytest.mark.parametrize(("when", "status"), [("state.is_over", 0), ("state.round > 2", 1)])
def test_the_round_is_compared_until_the_game_is_over(cli, when, status):
    change = f"answer['position']['round'] = state.round + ({when})"
    assert against(cli, echo(change), "--states=160", "--from-deals").status == status
    assert status or any(len(request["moves"]) == 0 for request in requests()[1:])  # so one has ended


def test_only_the_stacks_order_matters_in_a_position(cli):
    piles = "[table.get('pool', []), *(p.get(k, []) for p in table['players'] for k in ('hand', 'tiles'))]"
    others = f"table = answer['position']; [pile.reverse() for pile in {piles}]"
    assert against(cli, echo(others), "--states=60").status == 0
    stack = "answer['position'].get('stack', []).reverse()"
    assert "the stack: " in against(cli, echo(stack), "--states=60").out


@pytest.mark.parametrize(
    "key", ["hand", "tiles", "held", "used", "food", "counters", "pieces", "abandoned", "unclaimed"]
)
def test_a_key_of_a_position_that_was_given_before_is_empty_when_it_is_left_out(key):
    reader, game = protocol.AnswerReader(assembly_of(load())), game_of(load().new_game(2, 0))
    first = reader.read({"position": {"players": [{key: PLAYER_DEFAULTS[key]}, {}]}}, game)
    later = reader.read({"position": {"players": [{}, {}]}}, game)
    assert list(first["things"]) == [(0, key), (1, key)]
    assert later == first


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("number == 3 and print('thinking...')", "it is a stray line"),
        ("number == 3 and print()", "it is a stray line"),
        ("number == 3 and print(json.dumps({'seat': 0}))", "written a stray line"),
        ("print(json.dumps(answer))", "written a stray line"),
        ("print('{}')", "written a stray line"),
        ("sys.stdout.reconfigure(encoding='utf-16')", "answered in UTF-16"),
        ("answer['legal'].append('put camp/hunt a1 b1')", "legal, item"),
        ("answer['position']['pool'] = ['camp-hunt']", "position, pool, item 1"),
        ("answer['position']['players'].pop()", "players, not"),
    ],
)
def test_a_stray_line_or_bad_notation_is_no_difference_in_the_rules(cli, change, words):
    ran = against(cli, echo(change), "--states=30")
    assert words in ran.err
    assert ran.out == ""
    assert ran.status == 2


@pytest.mark.parametrize("lines", [2, 5, 50])
def test_stray_lines_are_found_where_neighbouring_answers_are_alike(cli, lines):
    change = f"answer = dict(seat=answer['seat']); number or print('{{}}\\n' * {lines}, end='')"
    ran = against(cli, echo(change), "--states=80", "--from-deals")
    assert "written a stray line" in ran.err
    assert ran.status == 2


def test_winners_count_only_at_the_end_of_a_game(cli):
    assert (
        "nothing was compared"
        in against(cli, echo("answer = dict(winners=[])"), "--states=30", "--from-deals").err
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_the_program_too(tmp_path, name):
    number, program = getattr(signal, name), "read request; echo $$ > next; mv next pid; exec sleep 600"
    command = [sys.executable, "-m", "sapiens_rules", "diff", "--timeout=600", "--against", program]
    with subprocess.Popen(
        command, cwd=tmp_path, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as diff:
        while not (tmp_path / "pid").exists():
            assert diff.poll() is None
            time.sleep(0.05)
        diff.send_signal(number)
    assert has_stopped((tmp_path / "pid").read_text().strip())
    assert diff.returncode == 128 + number


@pytest.mark.parametrize("name", PLANTED)
def test_a_planted_fault_is_found_and_shrunk(cli, name):
    *fault, kind = PLANTED[name]
    states = 4000 if "steaks" in name or "marker" in name else 1200  # those two come up seldom
    ran = cli("diff", "--against", shlex.join([*REFERENCE, *fault]), "--states", states, "--json")
    first = json.loads(ran.out)[0]
    assert (ran.status, first["kind"], len(first["moves"]) <= 4) == (1, kind, True)
    state = play(load().from_position(first["position"]), *first["moves"])
    assert max(len(player.board.cells) for player in state.players) <= 16


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("input(); 1 / 0", "ZeroDivisionError"),
        ("input(); print('hello', flush=True); input()", 'answered "hello"'),
        ("input(); print('{\"food\": 3}', flush=True); input()", "food"),
        ("input(); print('x' * 10**7, flush=True); input()", "cannot be read"),
        ("import time; time.sleep(60)", "gave no answer in 3 seconds"),
    ],
)
def test_a_program_that_goes_wrong_is_reported_with_its_request_and_stopped(cli, code, words):
    # Only the program that hangs meets its limit. The shell writes its number, however slowly Python starts.
    limit = 3 if "sleep" in code else 120
    ran = cli("diff", f"--timeout={limit}", "--against", f"echo $$ > pid; exec {python(code)}")
    assert (ran.status, words in ran.err, "Traceback" in ran.out) == (2, True, False)
    assert json.loads(ran.err.partition("the request was: ")[2]).keys() == {"rules", "position", "moves"}
    assert has_stopped(Path("pid").read_text().strip())


def test_vectors_from_deals_are_whole_games(cli):
    cases = [json.loads(line) for line in cli("vectors", "--count=80", "--from-deals").out.splitlines()]
    assert all(is_a_deal(case["position"]) for case in cases)
    assert any(case["expected"]["winners"] for case in cases)


def test_vectors_have_short_and_long_histories_and_may_expect_a_position(cli):
    cases = [json.loads(line) for line in cli("vectors", "--count=200", "--with-position").out.splitlines()]
    rounds = set()
    for case in cases:
        state = play(load().from_position(case["position"]), *case["moves"])
        rounds.add(state.round - case["position"]["round"])
        assert case["expected"]["position"]["stack"] == [str(tile) for tile in state.stack]
    assert rounds >= {0, 1, 2, 3}


def test_the_manuals_request_and_answer_are_what_the_library_gives():
    page = (ROOT / "docs" / "protocol.md").read_text("utf-8")
    asked, answered = map(json.loads, re.findall(r"```json .*?\n(.*?)```", page, re.S))
    state = play(load().from_position(asked["position"]), *asked["moves"])
    assert asked == protocol.request(assembly_of(load()), asked["position"], asked["moves"])
    assert answered == protocol.answer(game_of(state), with_position=True)


def test_a_program_whose_keys_are_all_misspelt_does_not_pass(cli):
    Path("typo.py").write_text("import sys\nfor _ in sys.stdin: print('{\"legal_actions\": []}', flush=True)")
    ran = cli("diff", "--states=5", "--against", f"{shlex.quote(sys.executable)} typo.py")
    assert (ran.status, "nothing was compared" in ran.err) == (2, True)


def test_an_action_that_is_listed_twice_is_not_called_refused(cli):
    ran = against(cli, echo('answer["legal"] += answer["legal"][:1]'), "--states=10")
    assert ran.status == 1
    assert "the program:\n    lists more than once: " in ran.out
    assert "refuses" not in ran.out
