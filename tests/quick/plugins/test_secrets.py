"""Secrets are kept in views, pictures, events, refusals, previews and PettingZoo."""

import pickle
from random import Random

import numpy as np
import pytest

import hidden_hands
import secret_goals
from sapiens_rules import PluginError, Record, Ruleset, SetupError, State, View, actions, events
from sapiens_rules.bots import greedy_bot
from sapiens_rules.pettingzoo import raw_env
from sapiens_rules.plugin import (
    Bonus,
    Decision,
    ExtraAction,
    Memory,
    Phrase,
    Reaction,
    Replace,
    Setting,
    Tile,
    Veto,
    Word,
)
from sapiens_rules.testing import RulesFault, check_ruleset, play, position
from support import earning, failure, legal, load, plugin, random_record, texts

RULES = load(hidden_hands, secret_goals)
READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"], "pool": ["camp/water"]}


def twins():
    """Two states that differ only in what p1 keeps from p0."""
    for hand, stack, goal in (
        ("ritual/fight", "picking/feast", "fire"),
        ("picking/feast", "ritual/fight", "camp"),
    ):
        other = {"hand": [f"{hand}!p0"], "data": {"goal": goal}, "tiles": ["camp/hunt b2 c2"]}
        yield position(RULES, **READY, data={"goal": "hunt"}, stack=[stack], others=[other], held=["water"])


def observed(state):
    game = raw_env(2, RULES)
    game.reset()
    game.game = state
    return game.observe("player_0")["observation"].tobytes()


SHOWINGS = {
    "the view": lambda state: state.view(0),
    "a spectator's view": lambda state: state.view(None).to_json(),
    "JSON": lambda state: state.view(0).to_json(),
    "a pickle": lambda state: pickle.dumps(state.view(0)),
    "text": lambda state: str(state.view(0)),
    "the picture": lambda state: state.view(0).to_svg(),
    "scores": lambda state: (state.view(0).scores, state.view(0).score_parts(1), state.view(0).key),
    "choices": lambda state: play(state, "token water").view(0).choices(),
    "a sample": lambda state: state.view(0).sample(1),
    "a preview": lambda state: state.view(0).preview("place hunt/fire d2 e2"),
    "a refusal": lambda state: str(
        play(state, "token water").why_illegal("bonus water hunt/fire p1 ritual/fight")
    ),
    "a bot": lambda state: greedy_bot(state.view(0), Random(0)),
    "PettingZoo": observed,
}


@pytest.mark.parametrize("name", SHOWINGS)
def test_nothing_that_a_seat_is_shown_depends_on_anothers_secret(name):
    one, other = map(SHOWINGS[name], twins())
    assert one == other


def test_a_seat_sees_its_own_secrets_and_markers_on_hidden_tiles():
    state, _ = twins()
    assert texts(state.view(0).players[1].hand) == ["hidden/hidden!p0"]
    assert texts(state.view(1).players[1].hand) == ["ritual/fight!p0"]
    assert [state.view(0).recall(secret_goals.GOAL, seat=seat) for seat in (0, 1)] == ["hunt", ""]
    assert (state.view(0).score_parts(0), len(state.view(0).unseen)) == ({"lower-total": 0, "goal": 1}, 2)
    assert not np.array_equal(observed(state), observed(play(state, "token water")))


def test_all_is_shown_at_the_end():
    end = random_record(RULES).state
    assert end.view(None).players == end.players
    assert end.view(None).recall(secret_goals.GOAL, seat=1) == end.recall(secret_goals.GOAL, seat=1) != ""


def test_a_sample_guesses_the_secrets_afresh():
    view = RULES.new_game(2, 0).view(0)
    samples = [view.sample(seed) for seed in range(30)]
    assert all(sample.view(0) == view for sample in samples)
    assert len({sample.players[1].hand for sample in samples}) == 30
    assert len({sample.recall(secret_goals.GOAL, seat=1) for sample in samples}) > 5


def test_each_seat_has_its_own_version_of_an_event():
    note = Memory("note", 0, per_seat=True, secret=True)
    draw = Reaction("draw", events.Placed, lambda game, event: game.deal(1, game.seat).keep(note, 7))
    rules = Ruleset.load(hidden_hands, plugin(state=[note], reactions=[draw]))
    after, told = position(rules, **READY, stack=["ritual/fight"]).step("place hunt/fire d2 e2")
    assert after.view(0).seen(told) == told
    for seat in 1, None:
        said = " ".join(event.to_json() for event in after.view(seat).seen(told))
        assert ("ritual" in said, "note" in said, "hidden/hidden" in said) == (False, False, True)


def test_water_and_fight_reach_only_the_pool():
    keys = {"hand": ["camp/fire"], "others": [{"hand": ["ritual/fight"]}]}
    assert legal(earning("water", RULES, **keys), "bonus") == ["bonus water camp/fire pool ritual/fire"]
    assert legal(earning("fight", RULES, **keys), "bonus") == ["bonus fight pool ritual/fire"]


def test_views_with_secrets_read_back_and_only_they_need_version_2():
    record = random_record(RULES, 3, moves=40)
    for state in record.states:
        assert all(View.from_json(state.view(s).to_json(), RULES) == state.view(s) for s in (0, 1, None))
    assert State.from_json(record.state.to_json(), RULES) == record.state
    assert [rules.new_game().view(0).to_dict()["version"] for rules in (load(), RULES)] == [1, 2]
    assert "version = 1" in Record.start(load().new_game()).to_text()


def test_the_kit_finds_a_rule_that_gives_a_secret_away():
    def peeking(game, take):
        return "no" if take.tile.first == game.recall(secret_goals.GOAL, seat=game.opponents[0]) else None

    leaks = [secret_goals, plugin(actions=[Veto("a", actions.Take, peeking)])]
    for plugins in (
        leaks,
        [plugin(setup=[Replace(Setting("hidden_hands", True))])],
    ):  # water lists others' tiles
        with pytest.raises(RulesFault) as caught:
            check_ruleset(Ruleset.load(*plugins))
        assert caught.value.invariant == "secrets-kept"


def test_seen_lets_no_whole_records_events_through():
    record = random_record(load(), moves=3)
    assert "the events of one move, and one of them is (Placed(" in failure(
        TypeError, record.state.view(1).seen, record.events
    )


def test_a_marker_on_a_hidden_tile_is_seen_without_the_tile():
    tile = Tile("ritual", "fight")

    def effect(game):
        marked = game.mark(tile, 1)
        return marked.unmark(marked.players[1].hand[0], 1)

    rules = Ruleset.load(hidden_hands, plugin(actions=[ExtraAction("tease", effect)]))
    after, emitted = position(rules, others=[{"hand": [str(tile)]}]).step("tease")
    assert after.view(1).seen(emitted) == emitted
    assert texts(event.tile for event in after.view(0).seen(emitted)) == ["hidden/hidden!p0"] * 2


def test_a_sample_keeps_the_markers_on_hidden_tiles():
    state, _ = twins()
    assert str(state.view(0).sample(0).players[1].hand[0].marker) == "!p0"


def test_a_secret_is_guessed_as_its_owner_or_for_the_table():
    own = Memory("own", -1, per_seat=True, secret=True, guesses=lambda game: [game.seat])
    omen = Memory("omen", 0, secret=True, guesses=lambda game: [7])
    sample = Ruleset.load(plugin(state=[own, omen])).new_game(3, 0).view(0).sample(0)
    assert [sample.recall(own, seat=seat) for seat in range(3)] == [-1, 1, 2]
    assert sample.recall(omen) == 7


def test_a_view_that_waits_for_another_seats_answer_reads_back():
    ask = Reaction("ask", events.GameStarted, lambda game, _: game.ask("nod", seat=1))
    nod = Decision("nod", lambda game, *_: game, lambda game, _: ["yes"], (("yes",),))
    rules = Ruleset.load(secret_goals, plugin(reactions=[ask, nod]))
    view = View.from_json(rules.new_game(2, 0).view(0).to_json(), rules)
    assert view.current_player == 1


def test_a_view_does_not_say_what_a_seat_with_secrets_must_do():
    prompt = RULES.new_game(2, 0).view(1).prompt
    assert prompt == "p0 is to move"
    assert prompt.code == "must-move"


# Payloads. p0 asks p1, and p2 looks on.


def paying(action, *others, state=(), **fields):
    pay = Decision("pay", lambda game, n, _: game.gain(food=n), lambda *_: ["yes"], (("yes",),), **fields)
    hook = "reactions" if isinstance(action, Reaction) else "actions"
    rules = Ruleset.load(*others, plugin(**{hook: [action, pay]}, state=state))
    keys = {"data": {"goal": "hunt"}} if secret_goals in others else {}
    return position(rules, **READY, **keys, stack=["ritual/fight"], others=[{}, {}])


def asked(payload, *others, **fields):
    go = ExtraAction("go", lambda game: game.ask("pay", payload(game), seat=1))
    return paying(go, *others, **fields).apply("go")


@pytest.mark.parametrize(
    "payload",
    [
        lambda game: 1,
        lambda game: len(game.me.hand),
        lambda game: len(game.stack),
        lambda game: game.roll(1)[1],
    ],
    ids=["a number", "the size of a hand", "the size of the stack", "an open roll"],
)
def test_other_plugins_secrets_leave_a_payload_public(payload):
    state = asked(payload, hidden_hands, secret_goals)
    assert View.from_json(state.view(2).to_json(), state.rules).question.payload == 1
    assert state.view(2).sample(0).apply("pay yes").players[1].food == 1


@pytest.mark.parametrize(
    ("payload", "others"),
    [
        (lambda game: len(game.recall(secret_goals.GOAL)), [secret_goals]),
        (lambda game: game.scores[0] + 1, [secret_goals]),
        (lambda game: str(game.me.hand[0]), [hidden_hands]),
        (lambda game: game.me.hand, [hidden_hands]),
        (lambda game: game.stack[:1], []),
        (lambda game: game.roll(1, secret=True)[1], []),
    ],
    ids=["a memory", "a score", "a tile's name", "a hand", "the stack", "a secret roll"],
)
def test_a_payload_is_secret_if_its_effect_has_read_one(payload, others):
    state = asked(payload, *others)
    assert [state.view(seat).question.payload is None for seat in (0, 1, 2, None)] == [
        True,
        False,
        True,
        True,
    ]
    assert State.from_json(state.to_json(), state.rules) == state


def test_a_payload_is_secret_if_it_was_chosen_from_a_hidden_hand():
    show = ExtraAction(
        "show",
        lambda game, tile: game.ask("pay", tile, seat=1),
        choices=lambda game: game.me.hand,
        takes=(Word.TILE,),
    )
    assert paying(show).apply("show hunt/fire").view(2).question.payload == Tile("hunt", "fire")
    assert paying(show, hidden_hands).apply("show hunt/fire").view(2).question.payload is None


def test_a_reaction_is_handed_a_secret_only_by_an_event_that_has_one():
    def reacting(kind, payload):
        reaction = Reaction("r", kind, lambda game, event: game.ask("pay", payload(event), seat=1))
        draw = Reaction("draw", events.Placed, lambda game, event: game.deal(1, 0))
        state = paying(reaction, hidden_hands, plugin("drawing", reactions=[draw]))
        return state.apply("place hunt/fire d2 e2").view(2).question.payload

    assert reacting(events.Placed, lambda event: event.tile) == Tile("hunt", "fire")
    assert reacting(events.TileMoved, lambda event: event.tile) is None


def test_a_plugin_with_secrets_has_secret_payloads_unless_it_says_otherwise():
    own = [Memory("plan", 0, secret=True)]
    assert asked(lambda game: 1, state=own).view(2).question.payload is None
    assert asked(lambda game: 1, state=own, secret=False).view(2).question.payload == 1


def test_a_sample_guesses_a_secret_payload():
    view = asked(lambda game: 1, secret=True, guesses=lambda game: [2, 3]).view(2)
    assert {view.sample(seed).question.payload for seed in range(20)} == {2, 3}


def test_hidden_hands_do_not_break_a_decision_about_a_tile_of_one():
    def take(game, tile, word):
        return game.move(tile, game.turn, game.seat) if word == "yes" else game

    offer = ExtraAction("offer", lambda game: game.ask("accept", game.me.hand[0], seat=1))
    accept = Decision("accept", take, lambda *_: ["no", "yes"], (("no", "yes"),))
    view = Ruleset.load(hidden_hands, plugin(actions=[offer, accept])).new_game(3, 1).apply("offer").view(2)
    assert view.question.payload is None
    for sample in map(view.sample, range(5)):
        assert sample.view(2) == view
        assert len(sample.apply("accept yes").players[1].hand) == 5


def test_a_sample_that_fails_for_want_of_a_payload_says_so():
    ask = Reaction("ask", events.GameStarted, lambda game, _: game.ask("count", ((2,),), seat=1))
    count = Decision(
        "count", lambda game, *_: game, lambda game, pair: range(pair[0][0]), (range(2),), secret=True
    )
    view = Ruleset.load(plugin(reactions=[ask, count])).new_game(2, 0).view(0)
    assert "give its Decision guesses" in failure(TypeError, view.sample, 0)


def test_a_sample_leaves_a_waiting_feast_a_tile_to_place():
    keys = {"moment": {"step": "token", "waiting": ["feast"]}, "stack": ["ritual/water"] * 30}
    view = position(load(hidden_hands), **READY, **keys).view(1)
    assert {view.sample(seed).players[0].hand for seed in range(5)} == {(Tile("hunt", "fire"),)}


def test_an_event_of_no_known_kind_is_hidden():
    class Whisper(events.Event):
        seat, cause = 0, ""

    assert position().view(0).seen([Whisper()]) == ()


def test_hidden_tiles_behave_as_a_tuple():
    def compare(game):
        stack, plain = game.stack, (Tile("ritual", "fight"),)
        assert (stack, hash(stack), repr(stack), stack * 2) == (plain, hash(plain), repr(plain), plain * 2)
        assert (stack != plain, stack <= plain, plain + stack, stack.index(plain[0])) == (
            False,
            True,
            plain * 2,
            0,
        )
        assert type(pickle.loads(pickle.dumps(stack))) is tuple
        return Phrase("top", "{tiles}", tiles=stack).replace("/", " ")

    assert asked(compare).question.payload == "ritual fight"


@pytest.mark.parametrize(
    "payload",
    [
        lambda game: (game.stack + game.pool)[0],
        lambda game: (game.pool + game.stack)[-1],
        lambda game: (game.stack + game.stack)[0],
    ],
    ids=["before open ones", "after open ones", "with hidden ones"],
)
def test_hidden_tiles_stay_hidden_when_they_are_joined(payload):
    state = asked(payload)
    assert [state.view(seat).question.payload for seat in (1, 2)] == [Tile("ritual", "fight"), None]


def passing_on(first, move, **keys):
    """A state after a move under hidden hands, whose effect hands its choice on in a question."""
    return position(
        load(hidden_hands, plugin(**first, reactions=[SHOW])), **READY, others=[{}, {}], **keys
    ).apply(move)


def show(game, *choice):
    return game.ask("show", choice[-1], seat=1)


SHOW = Decision("show", lambda game, *_: game, lambda *_: ["ok"], (("ok",),))


def test_a_bonus_that_is_chosen_from_a_hidden_hand_asks_in_secret():
    camp = Replace(Bonus("camp", show, lambda game: game.me.hand, (Word.TILE,)))
    keys = {"moment": {"step": "token", "waiting": ["camp"]}}
    state = passing_on({"scene_bonuses": [camp]}, "bonus camp hunt/fire", **keys)
    assert [state.view(seat).question.payload for seat in (1, 2)] == [Tile("hunt", "fire"), None]


@pytest.mark.parametrize(
    ("choices", "secret", "seen"),
    [
        (lambda game, _: game.pool, None, Tile("camp", "water")),
        (lambda game, _: game.pool, True, None),
        (lambda game, _: [tile for tile in game.pool if tile not in game.me.hand], None, None),
    ],
    ids=["open", "a secret payload", "choices that read a hand"],
)
def test_an_answer_passes_its_secrecy_on(choices, secret, seen):
    pick = Decision("pick", show, choices, (Word.TILE,), secret=secret)
    state = passing_on({"actions": [ExtraAction("ask", lambda game: game.ask("pick", 1)), pick]}, "ask")
    assert state.apply("pick camp/water").view(2).question.payload == seen


def test_a_dealt_hand_is_as_hidden_as_one_from_a_position():
    tell = ExtraAction("tell", lambda game: show(game, game.me.hand[0]))
    state = load(hidden_hands, plugin(actions=[tell, SHOW])).new_game(3, 0).apply("tell")
    assert state.view(2).question.payload is None


def test_a_payload_is_guessed_as_the_seat_that_is_asked():
    view = asked(lambda game: 1, secret=True, guesses=lambda game: [game.seat + 1]).view(2)
    assert view.sample(0).question.payload == 2


def test_a_later_payload_is_guessed_as_its_own_seat_and_not_the_one_that_answers_first():
    twice = ExtraAction("go", lambda game: game.ask("pay", 0, seat=1).ask("pay", 0, seat=0))
    view = paying(twice, secret=True, guesses=lambda game: [game.seat + 1]).apply("go").view(2)
    assert view.sample(0).apply("pay yes").question.payload == 1


def test_a_seats_own_secret_payload_is_not_guessed():
    view = asked(lambda game: 1, secret=True, guesses=lambda game: [2]).view(1)
    assert view.sample(0).question.payload == 1


def test_a_guess_that_no_payload_can_hold_is_refused():
    view = asked(lambda game: 1, secret=True, guesses=lambda game: [[2]]).view(2)
    assert 'a guess for the Decision "pay"' in failure(PluginError, view.sample, 0)


def test_a_secret_with_no_guess_left_has_its_default():
    plan = Memory("plan", 5, secret=True, guesses=lambda game: [])
    state = position(load(plugin(state=[plan])), data={"plan": 1})
    sample = state.view(0).sample(0)
    assert (sample.recall(plan), sample.to_position().get("data")) == (5, None)


def test_a_sample_that_no_guess_fits_asks_for_more_guesses(monkeypatch):
    monkeypatch.setattr("sapiens_rules._core.visibility._MOST_DRAWS", 3)
    plan = Memory("plan", 0, secret=True, guesses=lambda game: [0])
    nod = Decision("nod", lambda game, *_: game, lambda game, _: range(game.recall(plan)), (range(2),))
    rules = load(plugin(state=[plan], actions=[ExtraAction("ask", lambda game: game.ask("nod")), nod]))
    view = position(rules, data={"plan": 1}).apply("ask").view(1)
    message = failure(PluginError, view.sample, 0)
    assert "no guess at the secrets leaves a move" in message
    assert "give each secret Memory and Decision guesses" in message


def test_a_move_that_a_veto_allows_by_a_secret_cannot_be_undone():
    def why_not(game, action):
        return "no" if game.recall(secret_goals.GOAL) == action.tile.second else None

    rules = load(secret_goals, plugin(actions=[Veto("goal", actions.Take, why_not)]))
    state = position(rules, pool=["camp/hunt"] * 2, data={"goal": "fire"}, moment={"step": "refill"})
    assert not Record.start(state).then("take camp/hunt").can_undo


def test_a_rule_may_not_look_at_a_real_tables_stack():
    peek = ExtraAction("peek", lambda game: game.announce(str(game.stack[0])))
    state = position(load(plugin(actions=[peek])), stack_size=3)
    assert "nobody at a real table has said what they are" in failure(SetupError, state.apply, "peek")
