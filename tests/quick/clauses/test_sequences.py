"""The number of sequences of actions from three positions, which catches any drift in the rules."""

import copy

import pytest

import reference
from support import PROMOS, load, random_record

# The plugins, preset, players, seed and random moves that lead to a position, and its sequences by depth.
POSITIONS = [
    ((), "standard", 2, 1, 0, [5, 10, 74, 344, 1732]),
    ((), "tabletop", 3, 2, 30, [25, 125, 205, 3560, 17800]),
    (PROMOS, "standard", 4, 3, 60, [2, 8, 39, 210, 1240]),
]


def sequences(state, depth):
    actions = state.legal_actions()
    return (
        len(actions) if depth == 1 else sum(sequences(state.apply(action), depth - 1) for action in actions)
    )


def plain_sequences(game, depth):
    if depth == 1:
        return len(game.legal())
    total = 0
    for action in game.legal():
        after = copy.deepcopy(game)
        after.apply(action)
        total += plain_sequences(after, depth - 1)
    return total


@pytest.mark.parametrize(("plugins", "preset", "players", "seed", "moves", "counts"), POSITIONS)
def test_the_number_of_sequences_to_each_depth(plugins, preset, players, seed, moves, counts):
    record = random_record(load(*plugins, preset=preset), players, seed, moves)
    assert [sequences(record.state, depth) for depth in range(1, 6)] == counts
    plain = reference.Game(record.states[0].to_position(), record.state.rules.options)
    for action in record.actions:
        plain.apply(str(action))
    assert plain_sequences(plain, 3) == counts[2]
