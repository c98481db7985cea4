"""What the benchmark times. Each function gives one that runs a new slice, and returns seconds for each unit.

It uses only what 0.3.0 had. As a script, it runs a slice for each line of its input that names a function.
"""

import sys
from functools import cache, reduce
from itertools import count
from pathlib import Path
from random import Random
from time import process_time

from sapiens_rules import Narrator, Record, Ruleset
from sapiens_rules.bots import greedy_bot

PROMOS = ("double-tiles", "mountain-tiles")


def sliced(play):
    """`play(number)` does a slice of work that no earlier one did, and returns how many units that was."""
    numbers = count()

    def run():
        start = process_time()
        units = play(next(numbers))
        return (process_time() - start) / units

    return run


def each(function, items):
    def calls(_):
        for item in items:
            function(item)
        return len(items)

    return sliced(calls)


def playing(rules, players=2, games=40):
    def play(number):
        choose, decisions = Random(number).choice, 0
        for seed in range(number * games, (number + 1) * games):
            state = rules.new_game(players, seed)
            while not state.is_over:
                state = state.apply(choose(state.legal_actions()))
                decisions += 1
        return decisions

    return sliced(play)


def base_game():
    return playing(Ruleset.load())


def promos():
    return playing(Ruleset.load(*PROMOS), players=4)


def greedy_games():
    rules = Ruleset.load()

    def play(number):
        for seed in range(4 * number, 4 * number + 4):
            state, rng = rules.new_game(2, seed), Random(seed)
            while not state.is_over:
                state = state.apply(greedy_bot(state.view(state.current_player), rng))
        return 4

    return sliced(play)


def loading():
    return each(lambda plugins: Ruleset.load(*plugins), [PROMOS] * 5)


def loading_a_house_rule():
    return each(Ruleset.load, [Path(__file__).parents[3] / "docs" / "examples" / "camp_two.py"] * 5)


def narrator():
    rules = Ruleset.load(*PROMOS)
    return each(lambda language: Narrator(rules, language), ["en", "ja"] * 20)


def _random_game(seed):
    """Its start, with names of its own, and its moves."""
    start = Record.start(Ruleset.load().new_game(2, seed), [f"Red {seed}", "Blue"])
    state, choose, moves = start.state, Random(seed).choice, []
    while not state.is_over:
        moves.append(choose(state.legal_actions()))
        state = state.apply(moves[-1])
    return start, moves


def requests():
    """A server's `from_json`, `then`, `describe` and `to_json` for each move of a game."""

    def play(number):
        record, moves = _random_game(number)
        text = record.to_json()
        for move in moves:
            record = Record.from_json(text).then(move)
            seat, narrator = record.state.current_player, Narrator(record.state.rules, names=record.names)
            if hasattr(record, "describe"):
                record.describe(seat, narrator)
            else:
                record.view(seat).describe(narrator, events=record.events)
            text = record.to_json()
        return len(moves)

    return sliced(play)


def replay_page():
    """`from_json` and `to_html` of a finished game."""
    texts = [reduce(Record.then, moves, start).to_json() for start, moves in map(_random_game, range(22))]
    return sliced(lambda number: bool(Record.from_json(texts[number]).to_html()))


def diff():
    from sapiens_rules.testing import differences

    return sliced(lambda number: differences(Ruleset.load(), Ruleset.load(), states=2000, seed=number).states)


def pettingzoo():
    from sapiens_rules.pettingzoo import env

    game = env()

    def play(number):
        choose, steps = Random(number).choice, 0
        for seed in range(3 * number, 3 * number + 3):
            game.reset(seed=seed)
            for _ in game.agent_iter():
                observation, _, terminated, _, _ = game.last()
                game.step(
                    None if terminated else choose((observation["action_mask"] == 1).nonzero()[0].tolist())
                )
                steps += 1
        return steps

    return sliced(play)


def check():
    from sapiens_rules.testing import check_ruleset

    return sliced(lambda number: bool(check_ruleset(Ruleset.load(), seed=number)))


if __name__ == "__main__":
    workload = cache(lambda name: globals()[name]())
    for line in sys.stdin:
        print(workload(line.strip())(), flush=True)
