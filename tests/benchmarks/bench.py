"""The figures of docs/performance.md. Run `nox -s bench`, or `nox -s bench -- NAME...` for some of them.

Each ratio comes from one process, with its two sides interleaved, and takes each side's best round.
"""

import gc
import os
import platform
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path
from time import perf_counter

import chess

from sapiens_rules import Record, Ruleset, State
from sapiens_rules.lab import simulate

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
PROMOS = ("double-tiles", "mountain-tiles")
ROUNDS = 15


def best(*sides, rounds=ROUNDS):
    """The least of what each function returns, over interleaved rounds."""
    return [
        min(results) for results in zip(*([side() for side in sides] for _ in range(rounds)), strict=True)
    ]


def playing(rules, players=2, games=40):
    """Seconds for each decision of random games. Every round plays games that no earlier round has."""
    seeds = iter(range(10**9))

    def run():
        first = next(seeds) * games
        choose, decisions, start = random.Random(first).choice, 0, perf_counter()
        for seed in range(first, first + games):
            state = rules.new_game(players, seed)
            while not state.is_over:
                state = state.apply(choose(state.legal_actions()))
                decisions += 1
        return (perf_counter() - start) / decisions

    return run


def playing_chess(games=12):
    seeds = iter(range(10**9))

    def run():
        choose, plies, start = random.Random(next(seeds)).choice, 0, perf_counter()
        for _ in range(games):
            board = chess.Board()
            for _ in range(200):
                moves = list(board.legal_moves)
                if not moves:
                    break
                board.push(choose(moves))
                plies += 1
        return (perf_counter() - start) / plies

    return run


def each(function, items):
    """Seconds for each call."""

    def run():
        start = perf_counter()
        for item in items:
            function(item)
        return (perf_counter() - start) / len(items)

    return run


def decisions(rules, games, players=2):
    choose = random.Random(0).choice
    for seed in range(games):
        state = rules.new_game(players, seed)
        while not state.is_over:
            action = choose(state.legal_actions())
            yield state, action
            state = state.apply(action)


def chess_decisions(games):
    choose = random.Random(0).choice
    for _ in range(games):
        board = chess.Board()
        while board.ply() < 200 and (moves := list(board.legal_moves)):
            move = choose(moves)
            yield board.copy(stack=False), move
            board.push(move)


def report(measure, value, goal="", holds=None):
    verdict = "" if holds is None else "holds" if holds else "MISSED"
    print(f"{measure:<52}{value:>12}  {goal:<16}{verdict}".rstrip(), flush=True)


def speed():
    base, promos = Ruleset.load(), Ruleset.load(*PROMOS)
    peer, two, four = best(playing_chess(), playing(base), playing(promos, 4), rounds=40)
    report("python-chess, plies a second", f"{1 / peer:,.0f}")
    report("base game, 2 players, decisions a second", f"{1 / two:,.0f}")
    report("  games a second", f"{200 / two / sum(1 for _ in decisions(base, 200)):,.0f}")
    report("  against the peer", f"{peer / two:.2f}", "at least 2", peer / two >= 2)
    report(
        "both promos, 4 players, against the peer", f"{peer / four:.2f}", "at least 1.75", peer / four >= 1.75
    )


def operations():
    pairs, boards = list(decisions(Ruleset.load(), 30)), list(chess_decisions(15))
    states = [state for state, _ in pairs[::10]]
    peer, apply, step, write, read = best(
        each(lambda pair: pair[0].copy(stack=False).push(pair[1]), boards),
        each(lambda pair: pair[0].apply(pair[1]), pairs),
        each(lambda pair: pair[0].step(pair[1]), pairs),
        each(State.to_json, states),
        each(State.from_json, [state.to_json() for state in states]),
    )
    report(
        "apply, against the peer's copy and push", f"{apply / peer:.2f}", "at most 1.75", apply <= 1.75 * peer
    )
    for name, seconds in ("apply", apply), ("step", step), ("to_json", write), ("from_json", read):
        report(f"{name}, microseconds", f"{seconds * 1e6:.0f}")


def memory():
    """From a new ruleset, so that the growth of its action tables is counted too."""
    rules = Ruleset.load()
    rules.new_game(2, 0).legal_actions()
    gc.collect()
    tracemalloc.start()
    states = [state for state, _ in decisions(rules, 100)]
    size = tracemalloc.get_traced_memory()[0] / len(states)
    tracemalloc.stop()
    report("bytes for each state kept", f"{size:.0f}", "at most 900", size <= 900)


def house_rules():
    names = "camp_two.py", "shy_tiles.py"
    sides = [playing(Ruleset.load(*plugins)) for plugins in [(), *((EXAMPLES / name,) for name in names)]]
    base, *others = best(*sides, rounds=40)
    for name, seconds in zip(names, others, strict=True):
        report(f"{name}, slower by", f"{seconds / base - 1:+.0%}", "at most 10%", seconds <= 1.1 * base)


def imports():
    def fresh(code):
        script = f"from time import perf_counter as now; start = now(); {code}; print(now() - start)"
        return lambda: float(subprocess.check_output([sys.executable, "-c", script]))

    load = "import sapiens_rules; rules = sapiens_rules.Ruleset.load()"
    peer, ours, first = best(
        fresh("import chess"), fresh(load), fresh(f"{load}; rules.new_game().legal_actions()")
    )
    report("import and load, against `import chess`", f"{ours / peer:.2f}", "at most 1", ours <= peer)
    report("  and on to the first legal actions", f"{first / peer:.2f}")


def long_run():
    run, blocks = playing(Ruleset.load(), games=10_000), []
    for _ in range(10):
        run()
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    growth = blocks[-1] / blocks[4] - 1
    report("growth in memory from game 50,000 to 100,000", f"{growth:+.2%}", "levels off", growth < 0.01)


def large_boards():
    stock = Ruleset.load()

    def stretched(seed, large):
        """A stock deal, on boards of 26 by 26 whose rim has the same caves if `large`."""
        position = stock.new_game(2, seed).to_position()
        rng = random.Random(seed)
        for player in position["players"] if large else ():
            rows = [[rng.choice("PPF") + rng.choice("123") for _ in range(26)] for _ in range(26)]
            cells = ["a4", "a20", "z4", "z20", "h26", "s26", "h1", "s1"]
            for cell in cells:
                rows[int(cell[1:]) - 1][ord(cell[0]) - ord("a")] = "C7/3"
            player["board"] = "\n".join(map(" ".join, rows))
            player["unclaimed"] = dict(zip(cells, player["unclaimed"].values(), strict=True))
        return stock.from_position(position)

    def cost(large):
        starts = [stretched(seed, large) for seed in range(20)]

        def run():
            choose, listed, start = random.Random(0).choice, 0, perf_counter()
            for state in starts:
                while legal := state.legal_actions():
                    listed += len(legal)
                    state = state.apply(choose(legal))
            return (perf_counter() - start) / listed

        return run

    small, large = best(cost(False), cost(True))
    report(
        "676 cells against 70, cost for each legal action",
        f"{large / small:.2f}",
        "at most 3",
        large <= 3 * small,
    )


def long_records():
    rules = Ruleset.load()

    def text(decks):
        position = rules.new_game(2, 0).to_position()
        record = Record.start(rules.from_position({**position, "stack": position["stack"] * decks}))
        choose = random.Random(0).choice
        while legal := record.state.legal_actions():
            record = record.then(choose(legal))
        return record.to_text(), len(record.actions)

    (short, few), (long, many) = text(1), text(30)
    usual, longer = best(each(Record.from_text, [short]), each(Record.from_text, [long]))
    ratio = longer / many / (usual / few)
    report(f"a record of {many} moves against {few}, cost a move", f"{ratio:.2f}", "about 1", ratio < 1.5)


def bots():
    """200 games take the search about five minutes, so this runs only when named."""
    for strong, weak, goal in ("greedy", "random", 0.9), ("search", "greedy", 0.65):
        start = sum(os.times()[:4])  # processor time, with that of the workers
        studies = [
            simulate(Ruleset.load(), games=100, bots=pair) for pair in ([strong, weak], [weak, strong])
        ]
        seconds = sum(os.times()[:4]) - start
        wins = sum(study.measures[f"wins of p{seat}"].mean for seat, study in enumerate(studies)) / 2
        turns = sum(study.games * study.measures["rounds"].mean for study in studies)
        report(f"{strong} against {weak}, wins", f"{wins:.1%}", f"at least {goal:.0%}", wins >= goal)
        report("  seconds a turn", f"{seconds / turns:.3f}", "at most 1", seconds <= turns)


def cores():
    def study(workers):
        def run():
            start = perf_counter()
            simulate(Ruleset.load(), games=400, seed=0, workers=workers)
            return perf_counter() - start

        return run

    one, two = best(study(1), study(2), rounds=3)
    report("a study on two cores, against one", f"{one / two:.2f}", "at least 1.7", one >= 1.7 * two)


MEASURES = [speed, operations, memory, house_rules, imports, large_boards, long_records, cores, long_run]

if __name__ == "__main__":
    print(f"{platform.python_implementation()} {platform.python_version()}, python-chess {chess.__version__}")
    named = {measure.__name__: measure for measure in (*MEASURES, bots)}
    for measure in [named[name] for name in sys.argv[1:]] or MEASURES:
        measure()
