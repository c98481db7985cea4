"""The engine's speed and memory: against chess, against 0.3.0, and under house rules."""

import gc
import sys
import tracemalloc
from random import Random
from statistics import median

import chess
import pyspiel

from sapiens_rules import Ruleset, State
from timing import LAST_RELEASE, ROOT, report, report_ratio, slices, worker
from workloads import base_game, each, playing, promos, sliced

HOUSE_RULES = [f for f in sorted(ROOT.glob("docs/examples/*.py")) if "hookimpl" in f.read_text("utf-8")]
PLIES = 200


def python_chess(number):
    choose, plies = Random(number).choice, 0
    for _ in range(12):
        board = chess.Board()
        for _ in range(PLIES):
            if not (moves := list(board.legal_moves)):
                break
            board.push(choose(moves))
            plies += 1
    return plies


def open_spiel(number):
    choose, plies, game = Random(number).choice, 0, pyspiel.load_game("chess")
    for _ in range(40):
        state = game.new_initial_state()
        for _ in range(PLIES):
            if not (moves := state.legal_actions()):
                break
            state = state.child(choose(moves))
            plies += 1
    return plies


def decisions(rules, games):
    choose = Random(0).choice
    for seed in range(games):
        state = rules.new_game(2, seed)
        while not state.is_over:
            yield state, (action := choose(state.legal_actions()))
            state = state.apply(action)


def peers():
    peer, fastest, two, four = slices(sliced(python_chess), sliced(open_spiel), base_game(), promos())
    report("python-chess, moves a second", 1 / median(peer))
    report("base game, 2 players, decisions a second", 1 / median(two))
    report_ratio("  speed against python-chess", peer, two, least=0.9)
    report_ratio("both promos, 4 players, speed against python-chess", peer, four)
    report_ratio("OpenSpiel's chess, speed against python-chess", peer, fastest)


def last_release():
    with worker(LAST_RELEASE) as old, worker() as new:
        for name in "base_game", "promos", "pettingzoo":
            report_ratio(f"{name}, speed against 0.3.0", *slices(old(name), new(name)), least=0.85)


def waits():
    """What users wait for, against the last release."""
    goals = dict.fromkeys(["loading", "loading_a_house_rule", "narrator", "diff", "check"], 0.7)
    goals["greedy_games"] = 0.6  # for a far stronger bot
    with worker(LAST_RELEASE) as old, worker() as new:
        for name, least in goals.items():
            sides = slices(old(name), new(name), rounds={"diff": 11, "check": 5}.get(name, 21))
            report_ratio(f"{name}, speed against 0.3.0", *sides, least=least)


def operations():
    pairs = list(decisions(Ruleset.load(), 30))
    states = [state for state, _ in pairs[::10]]
    sides = {
        "apply": each(lambda pair: pair[0].apply(pair[1]), pairs),
        "step": each(lambda pair: pair[0].step(pair[1]), pairs),
        "to_json": each(State.to_json, states),
        "from_json": each(State.from_json, [state.to_json() for state in states]),
    }
    for name, seconds in zip(sides, slices(*sides.values(), rounds=11), strict=True):
        report(f"{name}, microseconds", median(seconds) * 1e6)


def stored_records():
    with worker(LAST_RELEASE) as old, worker() as new:
        for name, least in ("requests", 2), ("replay_page", 1.5):
            before, now = slices(old(name), new(name), rounds=11)
            report_ratio(f"{name}, speed against 0.3.0", before, now, least=least)
            report("  milliseconds", median(now) * 1000)


def memory():
    """It runs first, so that the growth of every table is counted too."""
    rules = Ruleset.load()
    rules.new_game(2, 0).legal_actions()
    gc.collect()
    tracemalloc.start()
    states = [state for state, _ in decisions(rules, 100)]
    report("bytes for each state kept", tracemalloc.get_traced_memory()[0] / len(states), most=1200)
    tracemalloc.stop()


def house_rules():
    for file in HOUSE_RULES:
        rules = Ruleset.load(file)
        players = 2 if 2 in rules.player_counts else min(rules.player_counts)
        sides = slices(playing(Ruleset.load(), players), playing(rules, players), rounds=15)
        report_ratio(f"{file.name}, speed against the base game", *sides, least=0.7)


def large_boards():
    stock = Ruleset.load()

    def stretched(seed):
        """A stock deal, on boards of 26 by 26 with a cave for each token."""
        position, rng = stock.new_game(2, seed).to_position(), Random(seed)
        for player in position["players"]:
            rows = [[rng.choice("PPF") + rng.choice("123") for _ in range(26)] for _ in range(26)]
            cells = ["a4", "a20", "z4", "z20", "h26", "s26", "h1", "s1"]
            for cell in cells:
                rows[int(cell[1:]) - 1][ord(cell[0]) - ord("a")] = "C7/3"
            player["board"] = "\n".join(map(" ".join, rows))
            player["unclaimed"] = dict(zip(cells, player["unclaimed"].values(), strict=True))
        return stock.from_position(position)

    def from_each(starts):
        def play(number):
            choose, made = Random(number).choice, 0
            for state in starts:
                while legal := state.legal_actions():
                    state, made = state.apply(choose(legal)), made + 1
            return made

        return sliced(play)

    large, small = [stretched(seed) for seed in range(20)], [stock.new_game(2, seed) for seed in range(20)]
    report_ratio("676 cells against 70, time for each decision", *slices(from_each(large), from_each(small)))


def long_run():
    run, blocks = playing(Ruleset.load(), games=5000), []
    for _ in range(10):
        run()
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    report(
        "growth in memory from game 25,000 to 50,000, per cent", 100 * (blocks[-1] / blocks[4] - 1), most=1
    )


MEASURES = [
    memory,
    peers,
    last_release,
    waits,
    operations,
    stored_records,
    house_rules,
    large_boards,
    long_run,
]
