"""Previews and undo, against brute force over every value that the secrets of a small game could have."""

from itertools import permutations, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hidden_hands
from sapiens_rules import Record, Ruleset, events
from sapiens_rules.actions import Take
from sapiens_rules.plugin import (
    OUT,
    POOL,
    STACK,
    Decision,
    ExtraAction,
    Memory,
    Reaction,
    Score,
    Tile,
    Veto,
    Word,
)
from sapiens_rules.testing import position
from support import back, examples, load, plugin, random_record, texts

GOAL = Memory("goal", "", per_seat=True, secret=True)
OMEN = Memory("omen", False, secret=True)
SHOWN = Memory("shown", None)
GOALS = "camp", "fire"
UNSEEN = "hunt/fire", "camp/water", "ritual/fight", "feast/fire"
LUCKY = Tile("camp", "water")


def rival(game):
    return game.opponents[0]


def both_ways(game):
    won, lost = game.gain(food=5), game.gain(shelter=1)
    return won if game.recall(GOAL, seat=rival(game)) == "camp" else lost


def swallowing(game):
    try:
        return game.gain(food=int(LUCKY in game.stack[:1]))
    except BaseException:
        return game


# What each action does is in its name. All of these read something that some seat may not know.
READERS = {
    "accuse": lambda game: game.gain(food=5 * (game.recall(GOAL, seat=rival(game)) == "camp")),
    "accuse-both-ways": both_ways,
    "declare": lambda game: game.keep(SHOWN, game.recall(GOAL)),
    "steal-goal": lambda game: game.keep(GOAL, game.recall(GOAL, seat=rival(game))),
    "consult-omen": lambda game: game.gain(food=int(game.recall(OMEN))),
    "consult-at-once": lambda game: game.at_once(lambda g: g.gain(food=1).gain(food=int(g.recall(OMEN)))),
    "test-top": lambda game: game.gain(food=int(game.stack[0] is LUCKY)),
    "test-top-safely": swallowing,
    "show-top": lambda game: game.keep(SHOWN, game.stack[:1]),
    "search-removed": lambda game: game.gain(food=int(LUCKY in game.removed)),
    "search-rival": lambda game: game.gain(food=sum("fire" in t.halves for t in game.tiles(rival(game)))),
    "compare-rival": lambda game: game.gain(food=int(game.tiles(rival(game)) == (LUCKY,))),
    "boast": lambda game: game.gain(food=int("fire" in game.me.hand[0].halves)),
    "show-own": lambda game: game.move(game.me.hand[0], game.seat, POOL),
    "give": lambda game: game.move(game.me.hand[0], game.seat, rival(game)),
    "pay-and-burn": lambda game: game.gain(shelter=1).deal(1, OUT),
    "deal-to-rival": lambda game: game.deal(1, rival(game)),
    "roll": lambda game: game.roll(2)[0],
    "roll-unseen": lambda game: game.gain(food=game.roll(2, secret=True)[1]),
    "search-joined": lambda game: game.gain(food=int((game.pool + game.stack)[-1] is LUCKY)),
    "hash-stack": lambda game: game.gain(food=int(game.stack in {(LUCKY,)})),
    "end": lambda game: game.set_turn(step="score"),
}
# None of these does.
OTHERS = {
    "count": lambda game: game.gain(food=len(game.stack + game.removed) + len(game.tiles(rival(game)))),
    "count-twice": lambda game: game.gain(food=len(game.pool + game.stack) + isinstance(game.stack, tuple)),
    "count-markers": lambda game: game.gain(food=game.markers_left()),
    "is-empty": lambda game: game.gain(food=int(game.stack == ()) + bool(game.stack[1:])),
    "bury": lambda game: game.move(game.pool[0], POOL, STACK) if game.pool else game,
    "put-away": lambda game: game.put_away(1),
    "gift": lambda game: game.move(game.pool[0], POOL, rival(game)) if game.pool else game,
    "choose-goal": lambda game: game.keep(GOAL, "fire"),
    "ask": lambda game: game.ask("answer", seat=rival(game)),
}
RULES = Ruleset.load(
    hidden_hands,
    plugin(
        state=[GOAL, OMEN, SHOWN],
        actions=[
            *(ExtraAction(n, do, lambda g: g.stack and g.me.hand) for n, do in (READERS | OTHERS).items()),
            ExtraAction("claim", lambda game: game.gain(food=1), lambda game: game.recall(GOAL) == "camp"),
            Decision(
                "answer",
                lambda game, payload, number: game.keep(SHOWN, payload or number),
                lambda game, payload: [1, 2],
                (Word.NUMBER,),
            ),
        ],
    ),
)


def world(tiles=UNSEEN, goals=GOALS, omen=False, seed=0, rules=RULES, **keys):
    mine, theirs, top, removed = tiles
    other = {"hand": [theirs], "data": {"goal": goals[1]}, "tiles": ["camp/hunt b2 c2"]}
    own = {"hand": [mine], "data": {"goal": goals[0]}, "tiles": ["camp/hunt b2 c2"], "held": ["camp"]}
    table = {"pool": ["picking/camp"], "stack": [top], "removed": [removed], "die": {"seed": seed}}
    board = "\n".join(["P1 P1 P1 P1 P1"] * 2)
    players = [{"board": board, **player} for player in (own, other)]
    return rules.from_position({"players": players, "data": {"omen": omen}, **table, **keys})


@pytest.fixture(scope="module")
def worlds():
    """Every state that differs from the others only in what is hidden. The two seeds roll 1 and 2."""
    assert {world(seed=seed).step("roll")[1][0].value for seed in (0, 3)} == {1, 2}
    secrets = product(permutations(UNSEEN), product(GOALS, repeat=2), (False, True), (0, 3))
    return [world(*secret) for secret in secrets]


def outcome(state, action, seat):
    after, emitted = state.step(action)
    return after.view(seat).seen(emitted), after.view(seat)


def check(state, action, alike):
    """`alike` has, for each seat, the states that it cannot tell from this one."""
    outcomes = [
        {outcome(s, action, seat) for s in own if s.is_legal(action)} for seat, own in enumerate(alike)
    ]
    preview, own = state.view(state.current_player).preview(action), outcomes[state.current_player]
    for emitted, _ in own:
        assert preview.events == (emitted[: len(preview.events)] if preview.reveals else emitted)
    if len(own) > 1:
        assert preview.reveals
    is_learnt = any(len(found) > 1 for found in outcomes)
    if is_learnt:
        assert not Record.start(state).then(action).can_undo
    return is_learnt


def alike_to(state, states):
    return [[other for other in states if other.view(seat) == state.view(seat)] for seat in (0, 1)]


@pytest.fixture(scope="module")
def alike(worlds):
    return alike_to(world(), worlds)


@pytest.mark.parametrize("action", READERS)
def test_no_reveal_is_missed(action, alike):
    assert check(world(), action, alike)


@pytest.mark.parametrize("action", [*OTHERS, "token camp"])
def test_a_move_that_reads_nothing_hidden_keeps_its_preview_and_its_undo(action, alike):
    assert not check(world(), action, alike)
    assert not world().view(0).preview(action).reveals
    assert Record.start(world()).then(action).can_undo


@settings(max_examples=examples(8))
@given(data=st.data())
def test_that_holds_after_any_earlier_moves(data, worlds):
    state = data.draw(st.sampled_from(worlds))
    possible = alike_to(state, worlds)
    for _ in range(data.draw(st.integers(1, 6))):
        if state.is_over:
            break
        action = data.draw(st.sampled_from(state.legal_actions()))
        check(state, action, possible)
        state = state.apply(action)
        after = [[other.apply(action) for other in own if other.is_legal(action)] for own in possible]
        possible = [alike_to(state, own)[seat] for seat, own in enumerate(after)]


def test_a_right_guess_and_a_wrong_one_preview_alike():
    right, wrong = (world(goals=("camp", goal)).view(0).preview("accuse") for goal in GOALS)
    assert right == wrong == ((), True)


def test_showing_ones_own_secret_has_a_whole_preview_and_no_undo():
    assert not world().view(0).preview("declare").reveals
    assert not Record.start(world()).then("declare").can_undo


def test_a_preview_keeps_the_events_that_come_before_the_read():
    assert texts(world().view(0).preview("pay-and-burn").events) == [
        "p0 gains 1 shelter (house.pay-and-burn)"
    ]


def test_a_move_that_only_a_secret_allows_cannot_be_undone():
    assert not Record.start(world()).then("claim").can_undo
    picky = Veto("picky", Take, lambda game, take: "no" if game.recall(GOAL) == "fire" else None)
    rules = Ruleset.load(plugin(state=[GOAL, OMEN], actions=[picky]))
    start = world(rules=rules, moment={"step": "refill"}, pool=["picking/camp"] * 4)
    assert not Record.start(start).then("take picking/camp").can_undo


@pytest.mark.parametrize(("payload", "can_undo"), [({}, True), ("fire", False)])
def test_an_answer_can_be_undone_unless_it_is_handed_a_hidden_payload(payload, can_undo):
    question = {"decision": "answer", "seat": 1, "payload": payload}
    start = world(moment={"step": "place", "questions": [question]})
    assert Record.start(start).then("answer 1").can_undo is can_undo


def test_a_preview_stops_at_another_seats_waiting_question():
    questions = [{"decision": "answer", "seat": seat, "payload": "fire"} for seat in (0, 1)]
    preview = world(moment={"step": "place", "questions": questions}).view(0).preview("answer 1")
    assert [type(event) for event in preview.events] == [events.Kept]
    assert preview.reveals


@pytest.mark.parametrize("plugins", [(), (hidden_hands,)], ids=["open hands", "hidden hands"])
def test_in_a_whole_game_only_moves_that_draw_or_look_at_a_hand_lose_their_undo(plugins):
    record = random_record(load(*plugins), 3)
    for count, emitted in enumerate(reversed(record.events)):
        game = back(record, count)
        draws = any(getattr(event, "source", None) == STACK for event in emitted)
        before, action = game.states[-2], game.actions[-1]
        assert before.view(before.current_player).preview(action).reveals == (
            draws or bool(plugins and game.is_over)
        )
        if not plugins or str(action).split()[0] in ("take", "discard", "skip", "pass", "abandon"):
            assert game.can_undo == (not draws and not game.is_over)


def test_a_game_that_a_plugin_keeps_from_a_preview_can_be_read_later():
    kept = []
    keeper = Reaction("keeper", events.Passed, lambda game, event: kept.append(game) or game)
    position(Ruleset.load(plugin(reactions=[keeper])), stack=["camp/hunt"], pool=["fire/water"]).view(
        0
    ).preview("pass")
    assert texts(kept[0].stack) == ["camp/hunt"]
    assert kept[0].roll(1)[1] == 1


@pytest.mark.parametrize(
    "reading",
    [
        lambda game: game.recall(OMEN),
        lambda game: game.roll(),
        lambda game: game.shuffle(),
        lambda game: game.scores,
    ],
    ids=["a memory", "a roll", "a shuffle", "a score"],
)
def test_the_events_before_any_kind_of_read_are_kept(reading):
    def effect(game):
        reading(game := game.gain(food=1))
        return game

    score = Score("top", lambda game, seat: int(game.stack[0] is LUCKY))
    rule = plugin(state=[GOAL, OMEN], actions=[ExtraAction("act", effect)], scoring=[score])
    preview = world(rules=Ruleset.load(rule)).view(0).preview("act")
    assert texts(preview.events) == ["p0 gains 1 food (house.act)"]
    assert preview.reveals


@pytest.mark.parametrize("then", [lambda g: g, lambda g: g.roll()[0], lambda g: g.set_turn(step="score")])
def test_a_preview_shows_ones_own_secrets(then):
    act = ExtraAction("act", lambda game: then(game.keep(GOAL, "fire")))
    preview = world(rules=Ruleset.load(plugin(state=[GOAL, OMEN], actions=[act]))).view(0).preview("act")
    assert preview.events[0] == events.Kept(0, "goal", "fire", "house.act")
