"""`find`: by random search, from deals, and by a complete search."""

from functools import partial

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from sapiens_rules import SetupError, events
from sapiens_rules.testing import find, play, position, strategies
from support import PROMOS, failure, load


def cells(witness):
    return max(len(player["board"].split()) for player in witness.position["players"])


def replayed(witness):
    return play(witness.state.rules.from_position(witness.position), *witness.moves)


def test_a_witness_is_small():
    witness = find(load(), lambda state: state.players[0].counter("steak") >= 2)
    assert cells(witness) == 1
    assert witness.moves == ()
    witness = find(load(), lambda state: sorted(state.waiting) == ["camp", "feast"])
    assert cells(witness) <= 12
    assert replayed(witness) == witness.state


def loses_a_token(move):
    return events.TokenLost in map(type, move.events)


@pytest.mark.parametrize("from_deals", [False, True])
def test_the_last_move_of_a_witness_is_the_one_that_was_asked_for(from_deals):
    witness = find(load(), move=loses_a_token, from_deals=from_deals, states=2000)
    before = play(load().from_position(witness.position), *witness.moves[:-1])
    after, emitted = before.step(witness.moves[-1])
    assert events.TokenLost in map(type, emitted)
    assert after == witness.state


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("from_deals", [False, True])
def test_a_witness_has_the_players_that_were_asked_for(players, from_deals):
    witness = find(
        load(), lambda state: state.players[0].held, players=players, from_deals=from_deals, states=300
    )
    assert len(witness.state.players) == players


def test_from_deals_gives_the_seed_of_one():
    witness = find(load(), lambda state: state.players[0].held, from_deals=True, players=2, states=3000)
    assert len(witness.moves) == 1
    assert load().new_game(2, witness.seed).to_position() == witness.position


def test_a_random_search_says_how_much_it_tried_and_never_that_it_is_impossible(caplog):
    assert find(load(), lambda state: len(state.pool) > 5, states=500) is None
    assert "in 500 states" in caplog.text
    assert "may still exist" in caplog.text


def every_sequence(state, depth):
    """Brute force: for each number of moves from 1, every move that ends a sequence of that many."""
    states = [state]
    for _ in range(depth):
        moves = [(action, *before.step(action)) for before in states for action in before.legal_actions()]
        assume(len(moves) < 1500)
        yield moves
        states = [after for _, after, _ in moves]


# What a search may ask about. The last reads the order of tiles, which the equality of states ignores.
READINGS = [
    lambda game: [(player.food, player.shelter) for player in game.players],
    lambda game: (game.turn, game.waiting, game.is_over),
    lambda game: (game.pool, [player.hand for player in game.players]),
    lambda game: [player.tiles for player in game.players],
]


@given(strategies.states(load(*PROMOS), 6), st.integers(0, 3), st.sampled_from(READINGS), st.data())
def test_the_complete_search_agrees_with_brute_force(start, depth, reading, data):
    """What is looked for may lie one move beyond the depth."""
    levels = [[start], *([after for _, after, _ in moves] for moves in every_sequence(start, depth + 1))]
    level = data.draw(st.sampled_from([level for level in levels if level][::-1]))
    wanted = reading(data.draw(st.sampled_from(level)))
    fewest = next(n for n, states in enumerate(levels) if wanted in map(reading, states))
    witness = find(start.rules, lambda state: reading(state) == wanted, start=start, depth=depth)
    if fewest > depth:
        assert witness is None
    else:
        assert len(witness.moves) == fewest
        assert reading(replayed(witness)) == wanted


@given(strategies.states(load(*PROMOS), 6), st.integers(0, 3))
def test_the_complete_search_tries_every_move_that_brute_force_does(start, depth):
    expected = {(a, emitted) for moves in every_sequence(start, depth) for a, _, emitted in moves}
    tried = set()
    assert not find(start.rules, move=lambda m: tried.add((m.action, m.events)), start=start, depth=depth)
    assert tried == expected


def test_the_complete_search_tells_apart_the_orders_in_which_tiles_were_placed():
    keys = {"board": "P1 P1 P1 P1 P1 P1", "tiles": ["camp/hunt c1 d1"], "hand": ["camp/fire", "hunt/fire"]}
    start, seen = position(**keys, stack=["camp/water"] * 2, pool=[]), set()
    assert not find(load(), lambda state: state.is_over and seen.add(state.players[0].tiles), start=start)
    assert len(seen) > len({frozenset(tiles) for tiles in seen})
    for tiles in seen:
        assert find(
            load(), lambda state, own=tiles: state.is_over and state.players[0].tiles == own, start=start
        )


def test_a_complete_search_that_runs_out_raises_and_says_how_far_it_came():
    search = partial(find, load(), lambda state: False, start=load().new_game(2, 0), states=50)
    assert search(depth=2) is None
    assert "ran out of its 50 states. There is no witness within 2 moves" in failure(
        SetupError, search, depth=3
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "a function of a state"),
        ({"predicate": True}, "a function of a state"),
        ({"move": True}, "a function of a Transition"),
        ({"move": lambda move: (False for _ in move.events)}, "put it in any()"),
        ({"predicate": bool, "move": bool}, "either"),
        ({"predicate": bool, "depth": 2}, "needs a State as start="),
        ({"predicate": bool, "start": position(), "depth": -1}, "whole number of moves"),
        ({"predicate": bool, "start": position(load(*PROMOS))}, "other rules"),
        ({"predicate": bool, "start": position(), "from_deals": True}, "leave out"),
        ({"predicate": bool, "start": position(), "players": 3}, "leave out"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(arguments, words):
    assert words in failure(SetupError, find, load(), **arguments)
