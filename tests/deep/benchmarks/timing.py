"""How the benchmark times and reports.

The sides of a ratio take turns, in short slices, so that a slow spell of the machine falls on both. A figure
is the median of the slices' own ratios, and its spread is the middle half of them.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from statistics import median, quantiles

ROOT = Path(__file__).parents[3]
LAST_RELEASE = "4601201"  # 0.3.0
MISSED = []  # the measures that are beyond their limits


def slices(*sides, rounds=41):
    """What each function returns in each round, after one to warm up. Every other round goes backwards."""
    results = [[] for _ in sides]
    for number in range(rounds + 1):
        for side, kept in list(zip(sides, results, strict=True))[:: 1 if number % 2 else -1]:
            kept.append(side())
    return [kept[1:] for kept in results]


def report(measure, value, least=None, most=None, shown=None):
    goal = f"at least {least}" if least is not None else f"at most {most}" if most is not None else ""
    holds = (least is None or value >= least) and (most is None or value <= most)
    if not holds:
        MISSED.append(measure.strip())
    shown = shown or (f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.2f}")
    print(f"{measure:<62}{shown:>20}  {goal:<14}{'' if holds else 'MISSED'}".rstrip(), flush=True)


def report_ratio(measure, tops, bottoms, **goal):
    ratios = [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]
    low, _, high = quantiles(ratios)
    report(measure, median(ratios), **goal, shown=f"{median(ratios):.2f} ({low:.2f}-{high:.2f})")


@contextmanager
def worker(commit=None):
    """A process with this library, or with that of a commit. It gives a side for a call in workloads.py."""
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        if commit:
            archive = subprocess.check_output(["git", "archive", commit, "src", "plugins"], cwd=ROOT)
            with tarfile.open(fileobj=BytesIO(archive)) as files:
                files.extractall(folder, filter="data")
            paths = [Path(folder, "src"), *Path(folder, "plugins").iterdir()]
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}
        command = [sys.executable, Path(__file__).with_name("workloads.py")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=environment, **pipes) as process:

            def side(*words):
                def run():
                    print(*words, file=process.stdin, flush=True)
                    return float(process.stdout.readline())

                return run

            yield side
