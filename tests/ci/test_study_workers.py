"""A study runs the caller's very code in its workers, and survives one's death."""

import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent import futures
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest

from sapiens_rules import Ruleset, SetupError, events
from sapiens_rules.bots import random_bot
from sapiens_rules.lab import compare, simulate
from sapiens_rules.plugin import (
    Ending,
    Reaction,
)
from support import EXAMPLES, failure, has_stopped, load, plugin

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


EDITED = """
import importlib, pathlib, warnings
from sapiens_rules import Ruleset, SetupError
from sapiens_rules.lab import simulate
import helper, rule
rules = Ruleset.load(pathlib.Path("rule.py") if {as_file} else rule)
for file in map(pathlib.Path, ("rule.py", "helper.py", "profile.py")):
    file.write_text(file.read_text().replace("return 2", "return 200"))
alone = simulate(rules, games=4, bots="random", workers=1)
with warnings.catch_warnings(record=True) as said:
    try:
        print("same" if simulate(rules, games=4, bots="random", workers=2) == alone else "WRONG", end="")
    except SetupError as error:
        print("refused" if "workers=1" in str(error) else error, end="")
print(" in one process" * any("runs in this one" in str(warning.message) for warning in said))
"""
RULE = """
import functools, importlib, threading
from sapiens_rules.plugin import Bonus, Replace, hookimpl
{amount}
@hookimpl
def sapiens_scene_bonuses():
    yield Replace(Bonus("camp", lambda game: game.gain(shelter=amount())))
"""
# How a rule gets its number, and what comes of a study on two workers.
AMOUNTS = {
    "cached": ("@functools.cache\ndef amount(n=1):\n    if n: return amount(0)\n    return 2", "same"),
    "cached elsewhere": ("from helper import cached as amount", "same"),
    "named like Python's own": ("from profile import plain as amount", "same"),
    "import inside": ("def amount():\n    import helper\n    return helper.plain()", "refused"),
    "singleton": ("from helper import single as amount", "refused"),
    "lock": ("lock = threading.Lock()\namount = lambda: lock and 2", "same in one process"),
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


@pytest.mark.parametrize(("way", "as_file"), [*((way, False) for way in AMOUNTS), ("cached", True)])
def test_code_that_is_edited_after_loading_never_changes_a_result(way, as_file, tmp_path):
    amount, outcome = AMOUNTS[way]
    (tmp_path / "rule.py").write_text(RULE.format(amount=amount))
    for name in "helper.py", "profile.py":
        (tmp_path / name).write_text(HELPER)
    assert output(tmp_path, "-c", EDITED.format(as_file=as_file)) == f"{outcome}\n"


def test_a_rule_that_keeps_data_between_games_is_refused():
    games = []

    def richer(game, event):
        games.append(event)
        return game.gain(food=len(games))

    rules = Ruleset.load(plugin(reactions=[Reaction("a", events.GameStarted, richer)]))
    assert "keep data between games" in failure(
        SetupError, simulate, rules, games=12, bots="random", workers=2
    )


def mean_score(workers):
    return simulate(load(), games=4, bots="random", workers=workers).measures["score"].mean


def test_a_study_in_a_worker_of_a_pool_runs_there():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(mean_score, [None, 2]) == [mean_score(1)] * 2


def children(process):
    return Path(f"/proc/{process}/task/{process}/children").read_text().split()


@pytest.mark.skipif(sys.platform != "linux" or os.cpu_count() < 2, reason="reads /proc, and needs two cores")
@pytest.mark.parametrize("command", ["check --exhaustive --games=1", "simulate --bots=random --games=99999"])
def test_no_worker_outlives_its_parent(command):
    with subprocess.Popen([sys.executable, "-m", "sapiens_rules", *command.split()]) as parent:
        while len(started := children(parent.pid)) < 4:  # two workers, and two that track resources
            assert parent.poll() is None
            time.sleep(0.1)
        parent.kill()
    assert all(map(has_stopped, started))


def test_a_scripts_bot_may_use_a_cached_helper(tmp_path):
    cached = "import functools\nfirst = functools.cache(lambda: 0)\n" + TYPED.replace("()[0]", "()[first()]")
    (tmp_path / "script.py").write_text(cached)
    assert output(tmp_path, "script.py", "spawn") == "True\n"


@pytest.mark.skipif(sys.version_info < (3, 14), reason="it is new in Python 3.14")
def test_a_pool_of_interpreters_is_not_used():
    with futures.InterpreterPoolExecutor(1) as pool, pytest.warns(UserWarning, match="subinterpreter"):
        assert simulate(load(), games=2, bots="random", executor=pool).games == 2


QUICK = {"bots": "random", "workers": 1}


def test_results_are_identical_on_any_workers():
    rules = Ruleset.load(EXAMPLES / "camp_two.py")
    alone = simulate(rules, games=30, **QUICK)
    assert simulate(rules, games=30, bots="random", workers=3) == alone
    for executor in ThreadPoolExecutor(2), ProcessPoolExecutor(2, multiprocessing.get_context("spawn")):
        with executor:
            assert simulate(rules, games=30, bots="random", executor=executor).to_json() == alone.to_json()


def test_a_dask_cluster_runs_a_plugin_file_that_its_workers_cannot_read(tmp_path):
    from distributed import Client, LocalCluster

    (file := tmp_path / "rule.py").write_text(CAMP_TWO)
    rules = Ruleset.load(file)
    file.unlink()
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        far = compare(load(), rules, games=20, bots="random", executor=client.get_executor())
        assert "pass get_executor()" in failure(SetupError, simulate, rules, executor=client)
    assert far == compare(load(), rules, games=20, **QUICK)


def test_what_cannot_be_sent_to_a_process_runs_in_this_one():
    lock = threading.Lock()

    def careful(view, rng):
        with lock:
            return random_bot(view, rng)

    with pytest.warns(UserWarning, match="runs in this one"):
        study = simulate(load(), games=4, bots=careful, workers=2)
    assert study.measures == simulate(load(), games=4, **QUICK).measures


@pytest.mark.skipif(os.name != "posix", reason="sends a signal to a process group")
def test_ctrl_c_reaches_a_study_on_several_cores(tmp_path):
    noisy = "def camp(game):\n    game.round > 9 and print(file=__import__('sys').stderr)"
    (file := tmp_path / "noisy.py").write_text(CAMP_TWO.replace("def camp(game: Game) -> Game:", noisy))
    command = [
        sys.executable,
        "-m",
        "sapiens_rules",
        "simulate",
        "--games=1000000",
        "--bots=random",
        "--json",
        "--workers=2",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    restore = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*command, "--plugin", file], **pipes, **restore) as process:
        process.stderr.read(100)
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate()
    study = json.loads(out)
    assert (process.returncode, study["interrupted"], study["games"] > 0, err.strip()) == (
        130,
        True,
        True,
        b"",
    )
