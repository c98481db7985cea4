"""The tools: how soon `diff` finds each rule, how studies use cores, and how strong the bots are."""

import os
from time import perf_counter, process_time

from engine import HOUSE_RULES
from sapiens_rules import Ruleset
from sapiens_rules.lab import compare, simulate
from sapiens_rules.testing import differences
from support import EVERY_READING
from timing import report, report_ratio, slices
from workloads import PROMOS


def each_reading():
    for name, value in EVERY_READING.items():
        yield name, Ruleset.load(*PROMOS, "readings", options={name: value})


def diffs():
    cases = [(name, Ruleset.load(*PROMOS), rules) for name, rules in each_reading()]
    cases += [(file.name, Ruleset.load(), Ruleset.load(file)) for file in HOUSE_RULES]
    for name, baseline, variant in cases:
        start = process_time()
        found = differences(baseline, variant)
        report(f"diff of {name}, seconds", process_time() - start, most=30)
        report(f"  kinds: {', '.join(dict.fromkeys(d.kind for d in found))}", len(found), least=1)
        report(
            f"  clauses that never acted, with {len(found.examples)} examples", len(found.never_acted), most=0
        )
        if shrunk := [difference for difference in found if difference.kind == "legal actions"]:
            boards = [player["board"].split() for d in shrunk for player in d.position["players"]]
            report("  most cells on a board", max(map(len, boards)), most=16)
            report("  most moves", max(len(difference.moves) for difference in shrunk), most=4)


def cores():
    def study(workers):
        def run():
            start = perf_counter()
            simulate(Ruleset.load(), games=300, workers=workers)
            return perf_counter() - start

        return run

    report_ratio("a study on two cores, speed against one", *slices(study(1), study(2), rounds=3), least=1.3)


def bots():
    for strong, weak, goal in ("greedy", "random", 90), ("search", "greedy", 60):
        start = perf_counter()
        study = simulate(Ruleset.load(), games=50, bots=[strong, weak], seed=40)
        seconds = (perf_counter() - start) * os.cpu_count()
        wins, turns = study.measures[f"wins of bot {strong}"], 2 * study.games * study.measures["rounds"].mean
        print(f"{strong}: {wins.low:.0%} to {wins.high:.0%}, at {seconds / turns:.2f} seconds a turn")
        report(f"{strong} against {weak}, per cent of wins", 100 * wins.mean, least=goal)


def readings():
    """The table of docs/readings.md."""
    for name, rules in each_reading():
        changes = compare(Ruleset.load(*PROMOS), rules).differences
        real = [f"{measure} {d.change:+.2f}" for measure, d in changes.items() if d.real]
        score = changes["score"]
        print(f"| {name} | {score.change:+.2f} ({score.low:+.2f} to {score.high:+.2f}) | {', '.join(real)} |")


MEASURES = [diffs, cores]
SLOW = [bots, readings]
