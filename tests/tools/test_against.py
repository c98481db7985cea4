"""`diff --against` and `vectors`: this library against another implementation."""

import json
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sapiens_rules.testing import play
from support import EXAMPLES, ROOT, load

REFERENCE = [sys.executable, str(ROOT / "tests" / "reference_program.py")]
PROMOS = "--plugin=double-tiles", "--plugin=mountain-tiles"
PLANTED = {
    "camp pays 2": ("me.shelter += 3", "me.shelter += 2", "points"),
    "five steaks pay 9": ("int(cashed), 10)", "int(cashed), 9)", "points"),
    "picking lies on plains": ("not self.plains_open and", "False and", "legal actions"),
    "a fourth marker": ("open_tiles) == 3", "open_tiles) == 4", "legal actions"),
    "the game ends a turn early": ("self.me is self.players[-1] and not", "not", "result"),
}


def python(code):
    return shlex.join([sys.executable, "-c", code])


def has_stopped(process):
    """A kill takes a moment. Where there is no /proc, this cannot tell."""
    for _ in range(200):
        try:
            if Path(f"/proc/{process}/stat").read_text().split()[2] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


def test_the_reference_and_the_engine_show_no_difference(cli):
    ran = cli("diff", "--against", shlex.join(REFERENCE), "--states=800", "--preset=tabletop", *PROMOS)
    assert (ran.status, ran.out[:37], ran.err) == (0, "No difference was found in 800 states", "")


@pytest.mark.parametrize("name", PLANTED)
@pytest.mark.slow
def test_a_planted_fault_is_found_and_shrunk(cli, name):
    *fault, kind = PLANTED[name]
    states = 4000 if "steaks" in name or "marker" in name else 1200  # those two come up seldom
    ran = cli("diff", "--against", shlex.join([*REFERENCE, *fault]), "--states", states, "--json")
    first = json.loads(ran.out)[0]
    assert (ran.status, first["kind"], len(first["moves"]) <= 4) == (1, kind, True)
    state = play(load().from_position(first["position"]), *first["moves"])
    assert max(len(player.board.cells) for player in state.players) <= 16


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.slow
def test_a_partial_implementation_in_javascript(cli):
    source = (EXAMPLES / "placements.js").read_text()
    Path("right.js").write_text(source)
    Path("wrong.js").write_text(source.replace("&& !me.pieces[cell]", ""))
    right, wrong = (
        cli("diff", "--against", f"node {name}.js", "--states=4000") for name in ("right", "wrong")
    )
    assert (right.status, "had something to say to" in right.err) == (0, True)
    assert (wrong.status, "already holds a bear (P2)" in wrong.out) == (1, True)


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


def test_vectors_are_seeded_and_the_reference_passes_them(cli):
    ran = cli("vectors", "--count=150", *PROMOS)
    assert ran == cli("vectors", "--count=150", *PROMOS) != cli("vectors", "--count=150", "--seed=1", *PROMOS)
    answers = map(json.loads, subprocess.check_output(REFERENCE, input=ran.out, text=True).splitlines())
    expected = [json.loads(line)["expected"] for line in ran.out.splitlines()]
    assert [answer | {"legal": sorted(answer["legal"])} for answer in answers] == expected
    assert len(expected) == 150


def test_a_program_whose_keys_are_all_misspelt_does_not_pass(cli):
    Path("typo.py").write_text("import sys\nfor _ in sys.stdin: print('{\"legal_actions\": []}', flush=True)")
    ran = cli("diff", "--states=5", "--against", f"{shlex.quote(sys.executable)} typo.py")
    assert (ran.status, "nothing was compared" in ran.err) == (2, True)
