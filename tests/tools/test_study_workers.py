"""A study runs the caller's very code in its workers, and survives one's death."""

import multiprocessing
import subprocess
import sys
from concurrent import futures
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from random import Random

import pytest

from sapiens_rules import Ruleset, events
from sapiens_rules.lab import compare, simulate
from sapiens_rules.lab._statistics import difference, estimate
from sapiens_rules.lab._totals import Values
from sapiens_rules.plugin import Ending, Reaction
from support import EXAMPLES, load, plugin

CAMP_TWO = (EXAMPLES / "camp_two.py").read_text()
TYPED = f"""
import multiprocessing, sys
multiprocessing.set_start_method(sys.argv[1])
from sapiens_rules import Ruleset
from sapiens_rules.lab import simulate
{CAMP_TWO}
def last(view, rng):
    return view.legal_actions()[0]
rules = Ruleset.load(type("Typed", (), {{"sapiens_scene_bonuses": staticmethod(sapiens_scene_bonuses)}})())
print(simulate(rules, games=4, bots=last, workers=2) == simulate(rules, games=4, bots=last, workers=1))
"""
RELOADED = """
import importlib, pathlib
from sapiens_rules import Ruleset
from sapiens_rules.lab import compare
import rule
before = Ruleset.load(rule)
file = pathlib.Path("rule.py")
file.write_text(file.read_text().replace("shelter=2", "shelter=50"))
after = Ruleset.load(importlib.reload(rule))
file.unlink()
one, two = (compare(before, after, games=4, bots="random", workers=n).differences["shelter"] for n in (1, 2))
print(one == two, one.change > 0)
"""


def output(folder, *arguments):
    ran = subprocess.run([sys.executable, "-B", *arguments], cwd=folder, capture_output=True, text=True)
    return ran.stdout + ran.stderr


@pytest.mark.parametrize("method", [m for m in multiprocessing.get_all_start_methods() if "loky" not in m])
def test_code_that_was_typed_in_runs_under_every_start_method(method, tmp_path):
    assert output(tmp_path, "-c", TYPED, method) == "True\n"


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(TYPED)
    assert output(tmp_path, "script.py", "spawn") == "True\n"


def test_a_module_before_and_after_a_reload(tmp_path):
    (tmp_path / "rule.py").write_text(CAMP_TWO)
    assert output(tmp_path, "-c", RELOADED) == "True True\n"


def test_a_workers_death_costs_one_line_and_not_the_games_that_finished(tmp_path):
    dying = (
        "camps = []\ndef camp(game):\n    camps.append(1)\n    len(camps) > 30 and __import__('os')._exit(9)"
    )
    (tmp_path / "dying.py").write_text(CAMP_TWO.replace("def camp(game: Game) -> Game:", dying))
    shown = output(
        tmp_path, "-m", "sapiens_rules", "simulate", "--plugin=dying.py", "--bots=random", "--workers=2"
    )
    assert ("Traceback" in shown, shown.count("a worker died"), "shelter" in shown) == (False, 1, True)


def test_an_executor_of_unknown_size_gets_batches():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    over_at_once = Ruleset.load(plugin(scoring=[Ending("a", lambda game: True)]))
    with Counting(1) as executor:
        assert simulate(over_at_once, games=600, bots="random", executor=executor).games == 600
    assert executor.tasks < 300


def test_a_prize_that_a_feast_wins_is_credited_to_its_own_clause():
    prize = Reaction("prize", events.Placed, lambda game, event: game.gain(food=1), text="A prize.")
    found = compare(
        load(), Ruleset.load(plugin(reactions=[prize])), games=10, bots="random", workers=1
    ).differences
    assert (found["feast uses"].variant > 0, found["food from feast"].change) == (True, 0)


@pytest.mark.parametrize("chance", [0.0005, 0.002, 0.01, 0.3])
@pytest.mark.parametrize("size", [Fraction(1, 2), 5])
def test_an_interval_holds_its_rate_for_a_rare_change(chance, size):
    rng, games, misses = Random(0), 1000, [0, 0]
    for _ in range(200):
        changed = Values({Fraction(size): sum(rng.random() < chance for _ in range(games))}) + Values()
        usual = Values({Fraction(size): games})
        for at, found in enumerate(
            [estimate("", changed, games), difference("", usual, usual, changed, games, 35)]
        ):
            if at or changed or size <= 1:  # of what a lone study never saw, it can only assume the size
                misses[at] += not found.low <= chance * size <= found.high
    assert (misses[0] <= 16, misses[1] <= 1) == (True, True), misses


EDITED = """
import importlib, pathlib, warnings
from sapiens_rules import Ruleset
from sapiens_rules.lab import simulate
import helper, rule
rules = Ruleset.load(pathlib.Path("rule.py") if {as_file} else rule)
for file in map(pathlib.Path, ("rule.py", "helper.py", "profile.py")):
    file.write_text(file.read_text().replace("return 2", "return 200"))
with warnings.catch_warnings(record=True) as said:
    one, two = (simulate(rules, games=4, bots="random", workers=n) for n in (1, 2))
print(one == two, one.games, *[warning.message for warning in said])
"""
RULE = """
import functools, importlib, threading
from sapiens_rules.plugin import Bonus, Replace, hookimpl
{amount}
@hookimpl
def sapiens_scene_bonuses():
    yield Replace(Bonus("camp", lambda game: game.gain(shelter=amount())))
"""
# How a rule gets its number, and why its study must then run in one process, if it must.
AMOUNTS = {
    "cached": ("@functools.cache\ndef amount(n=1):\n    if n: return amount(0)\n    return 2", ""),
    "cached elsewhere": ("from helper import cached as amount", ""),
    "static": (
        "class Camp:\n    @staticmethod\n    def amount(): return 2\namount = lambda: Camp.amount()",
        "",
    ),
    "a library inside": ("def amount():\n    import os.path, attrs\n    return 2", ""),
    "import inside": ("def amount():\n    import helper\n    return helper.plain()", "amount imports helper"),
    "from inside": ("def amount():\n    from helper import plain\n    return plain()", "imports helper"),
    "by name": (
        "name = 'helper'\namount = lambda: importlib.import_module(name).plain()",
        "imports a module",
    ),
    "by an alias": (
        "load = importlib.import_module\namount = lambda: load('helper').plain()",
        "imports a module",
    ),
    "an enum": (
        "import enum\nclass Size(enum.Enum):\n    BIG = 2\n    def __init__(self, n): self.n = n\n"
        "amount = lambda: Size.BIG.n",
        "raised in another process only",
    ),
    "named like Python's own": ("from profile import plain as amount", ""),
    "singleton": ("from helper import single as amount", "would import single from helper"),
    "lock": ("import helper\nlock = threading.Lock()\namount = lambda: lock and helper.plain()", "lock"),
}
HELPER = """
import functools
def plain():
    return 2
cached = functools.cache(plain)
class Single:
    __call__ = staticmethod(plain)
    def __reduce__(self):
        return "single"
single = Single()
"""


@pytest.mark.slow
@pytest.mark.parametrize(("way", "as_file"), [*((way, False) for way in AMOUNTS), ("lock", True)])
def test_code_that_is_edited_after_loading_never_reaches_a_worker(way, as_file, tmp_path):
    amount, reason = AMOUNTS[way]
    (tmp_path / "rule.py").write_text(RULE.format(amount=amount))
    for name in "helper.py", "profile.py":
        (tmp_path / name).write_text(HELPER)
    shown = output(tmp_path, "-c", EDITED.format(as_file=as_file))
    assert shown.startswith("True 4")
    assert reason in shown
    assert ("runs in this one" in shown) == bool(reason)


def test_a_scripts_bot_may_use_a_cached_helper(tmp_path):
    cached = "import functools\nfirst = functools.cache(lambda: 0)\n" + TYPED.replace("()[0]", "()[first()]")
    (tmp_path / "script.py").write_text(cached)
    assert output(tmp_path, "script.py", "spawn") == "True\n"


@pytest.mark.skipif(sys.version_info < (3, 14), reason="it is new in Python 3.14")
def test_a_pool_of_interpreters_is_not_used():
    with futures.InterpreterPoolExecutor(1) as pool, pytest.warns(UserWarning, match="subinterpreter"):
        assert simulate(load(), games=2, bots="random", executor=pool).games == 2
