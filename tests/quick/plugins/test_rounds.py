"""The events of a game's start, and of each round's start and end."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bidding
import extra_turn
import last_goes_first
import sapiens_base
from house_rules import EVENTS, asking, gain, house, skipping
from sapiens_rules import Record, Ruleset, State, View
from sapiens_rules.events import GameEnding, GameStarted, RoundEnded, RoundStarted, TurnStarted
from sapiens_rules.plugin import Ending, Memory, Reaction, Replace, SetupStep, TurnOrder, TurnStep
from sapiens_rules.testing import RulesFault, check_moves, check_ruleset, play, position
from support import examples, legal, load, plugin, points, random_record, texts

each_event = pytest.mark.parametrize("kind", EVENTS, ids=lambda kind: kind.__name__)
POOL = {"pool": ["camp/hunt"] * 5, "stack": ["camp/hunt"] * 5}
TURN = "pass", "discard camp/hunt"


def listening(heard):
    kinds = (*EVENTS, TurnStarted, GameEnding)
    listeners = [Reaction(f"hear-{n}", k, lambda g, e: heard.append(e) or g) for n, k in enumerate(kinds)]
    return plugin("listening", reactions=listeners)


def test_a_new_game_starts_and_then_its_first_round_and_its_first_turn():
    heard = []
    Ruleset.load(listening(heard)).new_game(2, 0)
    assert texts(heard[:3]) == ["the game starts (S5)", "round 1 starts (S5)", "p0 starts a turn (T1)"]


def test_the_last_move_of_a_round_ends_it_and_starts_the_next():
    emitted = play(position(turn=1, round=3, **POOL), "pass").step("discard camp/hunt")[1]
    assert emitted[-3:] == (RoundEnded(1, 3, "S5"), RoundStarted(0, 4, "S5"), TurnStarted(0, "T1"))


def test_the_last_round_ends_before_the_game_does():
    emitted = position(turn=1).step("pass")[1]
    assert [type(event).__name__ for event in emitted[-3:]] == ["RoundEnded", "GameEnding", "GameEnded"]


def test_a_round_that_an_ending_cuts_short_does_not_end():
    rules = house(scoring=[Ending("now", lambda game: True, at_once=True)])
    assert RoundEnded not in map(type, position(rules).step("pass")[1])


def test_an_ending_sees_what_a_reaction_to_the_end_of_the_round_did():
    rules = Ruleset.load(asking(RoundEnded, scoring=[Ending("fed", lambda game: game.players[1].food)]))
    assert play(position(rules, turn=1, **POOL), *TURN, "nod yes").is_over


@pytest.mark.parametrize("sides", [1, 2, 3])
@settings(max_examples=examples(4))
@given(st.integers(2, 4), st.integers(0, 2**32))
def test_every_round_starts_and_ends_once_whatever_turns_are_skipped(sides, players, seed):
    heard = []
    state, rng = (
        Ruleset.load(skipping(sides), extra_turn, listening(heard)).new_game(players, seed),
        Random(seed),
    )
    while not state.is_over:
        state = state.apply(rng.choice(state.legal_actions()))
    rounds = [(type(event), event.round) for event in heard if isinstance(event, RoundStarted | RoundEnded)]
    assert rounds == [(kind, n + 1) for n in range(state.round) for kind in (RoundStarted, RoundEnded)]


def test_a_round_in_which_nobody_plays_does_not_end_the_game():
    rules = house(scoring=[Ending("short", lambda game: game.round >= 2)])
    state = play(position(rules, turn=1, skips=[0, 1], **POOL), *TURN)
    assert state.round == 3
    assert not state.is_over


@each_event
def test_loading_a_game_emits_none(kind):
    rules = house(reactions=[Reaction("feed", kind, gain)])
    assert points(position(rules)) == (0, 0)
    start = rules.new_game(2, 0)
    assert State.from_json(start.to_json(), rules) == start
    assert rules.from_position(start.to_position()) == start


@each_event
@pytest.mark.parametrize("others", [(), (skipping(1),)], ids=["usual", "skipping"])
def test_a_game_can_be_stored_while_a_reaction_waits(kind, others):
    rules = Ruleset.load(asking(kind), *others)
    record = random_record(rules, moves=40)
    waiting = [state for state in record.states if legal(state) == ["nod yes"]]
    assert waiting
    for state in waiting:
        for loaded in State.from_json(state.to_json(), rules), rules.from_position(state.to_position()):
            assert loaded.step("nod yes") == state.step("nod yes")
        assert View.from_json(state.view(1).to_json(), rules) == state.view(1)
    assert Record.from_text(record.to_text(), rules) == record


@each_event
def test_an_answer_can_reorder_the_coming_round(kind):
    state = Ruleset.load(asking(kind, effect=lambda game, *_: game.reorder([2, 0, 1]))).new_game(3, 0)
    while legal(state) != ["nod yes"]:
        state = state.apply(state.legal_actions()[0])
    after = state.apply("nod yes")
    assert (after.turn, *after.upcoming) == (2, 0, 1)


@each_event
def test_the_turn_order_can_read_an_answer(kind):
    nodded = Memory("nodded", False)
    order = Replace(TurnOrder("seat-order", lambda game: [1, 0] if game.recall(nodded) else [0, 1]))
    rule = asking(kind, effect=lambda game, *_: game.keep(nodded, True), state=[nodded], turn=[order])
    state = Ruleset.load(rule).new_game(2, 0)
    while legal(state) != ["nod yes"]:
        state = state.apply(state.legal_actions()[0])
    assert state.apply("nod yes").turn == 1


def test_a_reaction_does_not_disturb_a_turn_order_that_reads_who_played_last():
    rotating = plugin(turn=[Replace(TurnOrder("seat-order", lambda g: [g.turn, 1 - g.turn, *g.upcoming]))])
    turns = [
        [state.turn for state in random_record(Ruleset.load(rotating, *others), moves=60).states]
        for others in ((), (listening([]),))
    ]
    assert turns[0] == turns[1]


def test_a_plugins_step_may_have_any_name():
    rules = Ruleset.load(
        asking(*EVENTS, turn=[TurnStep(name, run=gain) for name in ("round_ended", "round-ended")])
    )
    assert points(play(position(rules, **POOL), *TURN)) == (2, 0)


def test_the_invariants_notice_a_round_that_does_not_end(monkeypatch):
    from sapiens_rules._core import turn

    def silent(game, name, kind, *fields, usual=turn._emit_and_go_on):
        return game._rules.steps[name].run(game) if kind is RoundEnded else usual(game, name, kind, *fields)

    monkeypatch.setattr(turn, "_emit_and_go_on", silent)
    with pytest.raises(RulesFault, match="should start once the one before has ended"):
        check_ruleset(load(), games=1)


@pytest.mark.parametrize("order", [1, -1])
def test_bidders_move_to_the_front_of_whatever_order_is_in_force(order):
    others = [{"food": 9, "shelter": 9}, {"food": 2}]
    start = position(
        load(*[bidding, last_goes_first][::order]), turn=1, food=1, shelter=1, others=others, **POOL
    )
    state = play(start, *TURN)
    assert state.upcoming == (2, 0, 1)
    state = play(state, "bid 1")
    assert legal(state) == ["bid 0"]
    state = play(state, "bid 0", "bid 3")
    assert (state.turn, *state.upcoming) == (1, 2, 0)
    assert [player.food for player in state.players] == [1, 6, 1]


def test_the_invariants_notice_a_game_that_ends_in_the_wrong_round(monkeypatch):
    from sapiens_rules._core import turn

    def late(game, usual=turn._after_round):
        return turn._in_round(usual(game), game.round + 1)

    monkeypatch.setattr(turn, "_after_round", late)
    with pytest.raises(RulesFault, match="equal-turns"):
        check_moves(position(Ruleset.load(sapiens_base), turn=1), ["pass"])


@pytest.mark.parametrize(
    ("kind", "phase", "has_placed"),
    [(GameStarted, "place", False), (RoundStarted, "place", False), (RoundEnded, "discard", True)],
)
def test_a_reaction_sees_a_turn_that_is_yet_to_start_or_one_that_is_over(kind, phase, has_placed):
    seen = set()

    def note(game, event):
        seen.update((moment.phase, moment.has_placed) for moment in (game, game.reorder([0])))
        return game

    random_record(house(reactions=[Reaction("note", kind, note)]), moves=30)
    assert seen == {(phase, has_placed)}


def test_a_round_in_which_nobody_plays_ends_with_the_seat_that_played_last():
    state = play(position(turn=1, skips=[0, 1], **POOL), "pass")
    assert RoundEnded(1, 2, "S5") in state.step("discard camp/hunt")[1]


def test_a_board_that_setup_keeps_in_a_memory_can_be_given_as_the_game_starts():
    spare = Memory("spare", "")
    keep = SetupStep("spare", lambda draft: draft.keep(spare, str(draft.draw_boards(1)[0])))
    give = Reaction("give", GameStarted, lambda game, _: game.set_board(game.recall(spare)))
    state = Ruleset.load(plugin(state=[spare], setup=[keep], reactions=[give])).new_game(2, 1)
    assert str(state.players[0].board) == state.recall(spare)
    assert state.players[0].board != Ruleset.load().new_game(2, 1).players[0].board
