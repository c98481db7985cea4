"""What a server needs of a record: who may move, and views that know of a forfeit."""

import pickle

import jsonschema
import pytest

import hidden_hands
from sapiens_rules import Action, IllegalActionError, Narrator, Phase, SetupError, View
from sapiens_rules.actions import Leave
from support import failure, load, random_record, schema

PART = random_record(load(), moves=1)
MOVE = PART.state.legal_actions()[0]
LEFT = PART.forfeited(1)


def test_the_seat_that_must_act_may_move():
    assert PART.then(MOVE, seat=0) == PART.then(MOVE)


@pytest.mark.parametrize("action", [MOVE, "nonsense"])
def test_another_seat_is_refused_whatever_it_sends(action):
    with pytest.raises(IllegalActionError, match="it is p0 who must move, and not p1") as refusal:
        PART.then(action, seat=1)
    assert refusal.value.code == "wrong-seat"


def test_a_spectator_is_refused():
    assert "a spectator cannot move" in failure(IllegalActionError, PART.then, MOVE, seat=None)


@pytest.mark.parametrize("seat", [2, -1, "0", False])
def test_what_is_no_seat_is_refused(seat):
    assert "is not a seat" in failure(SetupError, PART.then, MOVE, seat=seat)


def test_after_the_end_the_refusal_is_that_the_game_is_over():
    assert "(E1)" in failure(IllegalActionError, random_record(load()).then, "pass", seat=1)


def test_without_a_forfeit_a_records_view_is_its_states():
    for record in PART, random_record(load()):
        assert record.view(0) == record.state.view(0)


@pytest.mark.parametrize("seat", [0, 1, None])
def test_a_view_knows_of_a_forfeit(seat):
    view = LEFT.view(seat)
    assert view.is_over
    assert view.forfeit == (1, "resignation")
    assert view.winners == (0,)
    assert view.current_player is None
    assert view.phase is Phase.OVER
    assert view.legal_actions() == view.choices() == ()
    assert view.prompt == "Game over: p1 resigns, and p0 wins"
    assert view.prompt in view.to_text()
    assert view.prompt in view.to_svg()
    assert view.to_dict()["legal_actions"] == []
    assert view != PART.view(seat)


def test_no_move_follows_a_forfeit_and_a_narrator_says_so():
    for refused in LEFT.then, LEFT.view(0).preview:
        with pytest.raises(SetupError, match="p1 has left the game") as refusal:
            refused(MOVE)
        assert Narrator(load(), "ja", ["赤", "青"]).say(refusal.value).startswith("青がゲームを離れた")


@pytest.mark.parametrize("plugins", [(), (hidden_hands,)])
@pytest.mark.parametrize("seat", [0, 1, None])
def test_such_a_view_reads_back(plugins, seat):
    view = random_record(load(*plugins), moves=5).forfeited(0, "time-out").view(seat)
    jsonschema.validate(view.to_dict(), schema("view"))
    assert View.from_json(view.to_json(), view.rules) == view
    assert pickle.loads(pickle.dumps(view)) == view


def test_a_forfeit_shows_no_secret():
    record = random_record(load(hidden_hands), moves=5)
    assert record.forfeited(0).view(None).unseen == record.view(None).unseen


THREE = random_record(load(), players=3, moves=1)


def test_the_log_says_who_left():
    record = THREE.forfeited(2, "time-out")
    assert record.view(None).describe(events=record.events)["log"][-1] == "Player 3 runs out of time"


@pytest.mark.parametrize("action", [Leave(2), "! p2 resigns", Action.from_json(Leave(2).to_json())])
@pytest.mark.parametrize("sender", [{}, {"seat": 0}, {"seat": None}])
def test_nobody_can_send_another_seats_forfeit(action, sender):
    assert "only p2 can make that move" in failure(IllegalActionError, THREE.then, action, **sender)


def test_a_seat_leaves_only_once():
    assert "no longer in the game" in failure(SetupError, THREE.forfeited(2).forfeited, 2)


def test_a_records_moves_play_again_with_their_seats():
    record = THREE.forfeited(2).then("skip")
    state = record.states[0]
    for action, seat in zip(record.actions, record.seats, strict=True):
        state = state.apply(action, seat)
    assert (record.seats, state) == ((0, 2, 0), record.state)
