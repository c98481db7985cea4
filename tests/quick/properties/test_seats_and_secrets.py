"""Over the example house rules, with seats that leave and that answer in any order."""

import pickle
from importlib import import_module
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from sapiens_rules import Narrator, Record, State, View
from sapiens_rules.bots import greedy_bot
from sapiens_rules.pettingzoo import raw_env
from sapiens_rules.testing import check_moves
from support import HOUSE_RULES, examples, load

SECRETS = (), ("hidden_hands",), ("secret_goals",), ("hidden_hands", "secret_goals")
# The rules that ask or tell come up as often as all the others.
RULES = st.sampled_from(["sealed_auction", "draft", "trading", "event_deck", "bidding"]) | st.sampled_from(
    HOUSE_RULES
)


@st.composite
def games(draw, longest=90):
    names = dict.fromkeys([*draw(st.sampled_from(SECRETS)), draw(RULES)])
    rules, rng = load(*map(import_module, names)), Random(draw(st.integers(0, 2**32)))
    record = Record.start(rules.new_game(rng.choice(rules.player_counts), rng.getrandbits(32)))
    for _ in range(rng.randrange(longest)):
        if record.is_over:
            break
        if rng.random() < 0.015:
            record = record.forfeited(rng.choice(record.state.active))
        else:
            seat = rng.choice(record.to_act)
            record = record.then(rng.choice(record.state.legal_actions(seat)), seat=seat)
    while record.state.question is None and not record.is_over and rng.random() < 0.9:
        record = record.then(rng.choice(record.state.legal_actions()))
    return record


def viewers(state):
    return st.sampled_from([*range(len(state.players)), None])


def shown(state, seat):
    view = state.view(seat)
    yield from (view, view.to_json(), pickle.dumps(view), str(view), view.to_svg(), view.sample(1))
    yield view.describe(Narrator(state.rules, "ja"))
    yield state.legal_actions(seat), str(state.why_illegal("take camp/hunt", seat))
    if view.legal_actions():
        yield greedy_bot(view, Random(0))
    if seat is not None:
        game = raw_env(len(state.players), state.rules)
        game.game = state
        yield game.observe(f"player_{seat}")["observation"].tobytes()


@settings(max_examples=examples(40))
@given(games(), st.data())
def test_two_games_that_differ_only_in_what_a_seat_cannot_see_show_it_the_same(record, data):
    seat = data.draw(viewers(record.state))
    twin = record.view(seat).sample(data.draw(st.integers(0, 99)))
    assert list(shown(twin, seat)) == list(shown(record.state, seat))


@settings(max_examples=examples(80))
@given(games(), st.data())
def test_every_sample_fits_its_view_and_can_be_played_on(record, data):
    view = record.view(data.draw(viewers(record.state)))
    sample = View.from_json(view.to_json(), view.rules).sample(data.draw(st.integers(0, 99)))
    assert sample.view(view.seat) == view
    for seat in sample.to_act:
        assert sample.apply(sample.legal_actions(seat)[0], seat) != sample


@settings(max_examples=examples(60))
@given(games(), st.data())
def test_a_state_a_view_and_a_record_agree_as_seats_leave(record, data):
    while not record.is_over:
        seat = data.draw(st.sampled_from(record.state.active))
        before, record = record.state, record.forfeited(seat, "time-out")
        assert check_moves(before, record.actions[-1:]) == record.state
        assert State.from_json(record.state.to_json(), before.rules) == record.state
        for other in record.state, record.view(data.draw(viewers(before))):
            assert (other.is_over, other.winners, other.places) == (
                record.is_over,
                record.winners,
                record.places,
            )
            assert seat not in (*other.active, *other.to_act, *other.winners)
    rules = record.state.rules
    assert Record.from_text(record.to_text(), rules) == Record.from_json(record.to_json(), rules) == record
