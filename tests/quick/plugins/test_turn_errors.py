"""An author's mistakes in the definitions of the turn, of placing, of terrain and of secrets."""

import pytest

from house_rules import READY, TURN, gain, house
from sapiens_rules import FormatError, PluginError, Record, View, events
from sapiens_rules.plugin import (
    Cells,
    ExtraAction,
    Ground,
    Half,
    Invariant,
    Memory,
    Remove,
    Replace,
    Requirement,
    Restriction,
    Reward,
    Score,
    Setting,
    TurnOrder,
    TurnStep,
    UsualAction,
    Way,
    Winners,
    Wrap,
)
from sapiens_rules.testing import play, position, refusal
from support import earning, failure, legal, load, texts

HIDDEN_HANDS = Replace(Setting("hidden_hands", True))


def changed(kind, name, **fields):
    return Wrap(kind, name, lambda old: old.but(**fields))


def broken(game):
    return 1 / 0


REFUSED = {
    "no order": (
        {"turn": [Remove(TurnOrder, "seat-order")]},
        'plugin "house" removes the TurnOrder "seat-order"',
    ),
    "two winners": ({"scoring": [Winners("a", list)]}, "a ruleset has only one"),
    "a reason": ({"placement": [Requirement("a", len, reason=7)]}, "reason must be a sentence"),
    "a placeholder": ({"placement": [Requirement("a", len, reason="{cell}")]}, 'no placeholder named "cell"'),
    "a way for a restriction": ({"placement": [Restriction("a", len, ways=("opn",))]}, 'no way named "opn"'),
    "a way for a requirement": ({"placement": [Requirement("a", len, ways=("opn",))]}, 'no way named "opn"'),
    "a way for a reward": ({"placement": [Reward("a", gain, ways=("opn",))]}, 'no way named "opn"'),
    "a prompt": ({"placement": [Way("a", len, prompt=str)]}, "prompt must be a sentence"),
    "hidden": (
        {"setup": [HIDDEN_HANDS], "tile_types": [Half("hidden")]},
        "views give that name to the tiles of hidden",
    ),
    **{
        f"the letter {letter}": (
            {"tile_types": [Ground("bog", letter)]},
            "its letter must be one from A to Z",
        )
        for letter in ("F", "XX", "7")
    },
    "a letter twice": (
        {"tile_types": [Ground("bog", "B"), Ground("bay", "b")]},
        "its letter must be one from A to Z",
    ),
    "a terrain": ({"tile_types": [Ground("forest", "T")]}, "that terrain exists already"),
    "guesses": ({"state": [Memory("a", 0, guesses=list)]}, "only a secret is guessed at"),
    "choices": ({"turn": [changed(UsualAction, "take", choices=None)]}, "choices is a function for token"),
    "a usual action": ({"turn": [UsualAction("nap")]}, 'no usual action named "nap"'),
    "an effect's clause": (
        {"turn": [changed(UsualAction, "take", effect_clause="X1")]},
        'no clause named "X1"',
    ),
    "a covered clause": ({"invariants": [Invariant("a", list, ("X1",))]}, 'no clause named "X1"'),
    "a core step": ({"turn": [TurnStep("over")]}, "the core has a step of that name"),
    "an offer": ({"turn": [TurnStep("a", ("bonus",))]}, 'no action named "bonus"'),
    "an anchor": ({"turn": [TurnStep("a", after="refil")]}, 'no turn step named "refil"'),
    "two jobs": ({"turn": [TurnStep("a", ("take",), gain)]}, "a step that offers actions cannot also run"),
    "an event": (
        {"turn": [TurnStep("a", announces=events.Placed)]},
        "it can announce TurnStarted or TurnEnded",
    ),
    "no offer": (
        {"turn": [Remove(TurnStep, name) for name in ("place", "token", "refill", "discard")]},
        "no TurnStep offers an action",
    ),
    "no hand": (
        {"setup": [Replace(Setting("hand_size", lambda seat, _: seat))]},
        "a hand has from 1 to 99 tiles",
    ),
    "a hand of 100": (
        {"setup": [Replace(Setting("hand_size", lambda seat, players: 98 + players))]},
        "a hand has from 1 to 99 tiles",
    ),
    "half a hand": (
        {"setup": [Replace(Setting("hand_size", lambda *_: 1.5))]},
        "its function must return int",
    ),
    "flat teams": ({"setup": [Replace(Setting("teams", lambda _: (0, 1)))]}, "expected tuples of seats"),
    "two teams": ({"setup": [Replace(Setting("teams", ((0, 1), (1, 2))))]}, "a seat is in two teams"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_definition_that_cannot_work_is_refused_at_loading(name):
    hooks, words = REFUSED[name]
    assert words in failure(PluginError, house, **hooks)


@pytest.mark.parametrize("seats", [[], [-1], [0, 2]], ids=str)
def test_an_order_gives_seats_of_the_game(seats):
    rules = house(turn=[Replace(TurnOrder("seat-order", lambda game: seats))])
    assert "must give seats from 0 to 1" in failure(PluginError, rules.new_game, 2)


def test_a_half_may_be_named_hidden_while_hands_are_open():
    assert "hidden" in house(tile_types=[Half("hidden")]).looks


@pytest.mark.parametrize(
    ("hooks", "wanted"),
    [
        ({"scoring": [Score("a", lambda game, seat: "1")]}, 'must return int, not "1"'),
        ({"placement": [Requirement("a", lambda game: [])]}, "must return Cells, not []"),
        ({"placement": [Restriction("a", lambda game: {"camp": []})]}, "must return Cells"),
        ({"placement": [Restriction("a", lambda game: {"kamp": Cells()})]}, "must return Cells"),
    ],
)
def test_a_result_of_the_wrong_type_is_named(hooks, wanted):
    assert wanted in failure(PluginError, lambda: position(house(**hooks), **READY).scores)


@pytest.mark.parametrize(
    ("hook", "kind", "name", "field"),
    [
        ("placement", Restriction, "ground", "forbids"),
        ("placement", Requirement, "connected", "cells"),
        ("turn", UsualAction, "skip", "when"),
        ("turn", UsualAction, "bonus", "choices"),
    ],
)
def test_a_function_that_raises_is_named(hook, kind, name, field):
    rules = house(**{hook: [changed(kind, name, **{field: broken})]})
    said = failure(ZeroDivisionError, lambda: play(position(rules, **READY), TURN[0]))
    assert f'{kind.__name__} "{name}" of plugin "house"' in said


def test_a_choice_that_is_not_there_is_named():
    rules = house(turn=[changed(UsualAction, "take", choices=lambda game: game.me.hand)])
    state = play(position(rules, **READY), *TURN[:2])
    assert "'fire'), which is not there to take" in failure(PluginError, state.apply, "take hunt/fire")


def test_what_is_removed_is_never_offered_and_is_refused_by_its_clause():
    state = earning("camp", house(turn=[Remove(UsualAction, "skip")]))
    assert (legal(state), refusal(state, "skip")) == (["bonus camp"], "B0")
    state = position(house(placement=[changed(Way, "extend", when=lambda game: False)]), **READY)
    assert (legal(state), refusal(state, TURN[0])) == (["abandon"], "P1")


def test_a_second_requirement_must_be_met_too():
    rules = house(placement=[Requirement("woods", lambda game: game.me.board.forest, text="In the woods.")])
    state = position(rules, **READY)
    assert (refusal(state, "place hunt/fire c3 c4"), refusal(state, TURN[0])) == ("house.woods", None)
    assert legal(state) == ["place hunt/fire c3 d3", "place hunt/fire d2 d3", "place hunt/fire d2 e2"]


def test_a_view_whose_hidden_tiles_do_not_fit_is_refused():
    rules = house(setup=[HIDDEN_HANDS])
    view = position(rules, others=[{"hand": ["camp/hunt"]}]).view(0).to_dict()
    for spoilt, problem in (
        ({"seat": 1}, "a tile that this seat can see is hidden"),
        ({"unseen": []}, "it has more hidden tiles than unseen ones"),
    ):
        assert failure(FormatError, View.from_dict, view | spoilt, rules).endswith(f": {problem}")


def test_a_move_that_shows_a_tile_of_a_hidden_hand_cannot_be_undone():
    for rules, can_undo in (load(), True), (house(setup=[HIDDEN_HANDS]), False):
        assert Record.start(position(rules, **READY)).then(TURN[0]).can_undo is can_undo


@pytest.mark.parametrize(
    ("verb", "moves", "action", "choice"),
    [
        ("place", 0, TURN[0], "hunt/fire d2 e2"),
        ("abandon", 0, "abandon", ""),
        ("pass", 0, "pass", ""),
        ("token", 0, "token camp", "camp"),
        ("skip", 1, "skip", ""),
        ("take", 2, TURN[3], "fire/water"),
        ("discard", 3, TURN[4], "camp/water"),
    ],
)
def test_a_usual_actions_explain_gets_its_choice(verb, moves, action, choice):
    def explain(game, *words):
        return f"not [{' '.join(map(str, words))}]"

    rules = house(turn=[changed(UsualAction, verb, when=lambda game: False, explain=explain)])
    moment = play(position(**READY), *[*TURN[:2], TURN[3]][:moves]).to_position()
    if verb in ("take", "discard"):  # something else must keep the turn at that step
        step = "refill" if verb == "take" else "discard"
        wait = [
            ExtraAction("wait", gain),
            changed(UsualAction, verb, when=lambda game: False, explain=explain),
        ]
        rules = house(actions=wait, turn=[changed(TurnStep, step, offers=(verb, "wait", "skip"))])
    assert rules.from_position(moment).why_illegal(action).reason == f"not [{choice}]"


def test_the_explain_of_the_usual_action_bonus_gets_the_scene():
    first_only = changed(
        UsualAction,
        "bonus",
        choices=lambda game: game.waiting[:1],
        explain=lambda game, scene: f"{scene} waits",
    )
    state = position(house(turn=[first_only]), moment={"step": "token", "waiting": ["camp", "hunt"]})
    assert state.why_illegal("bonus hunt 0").reason == "hunt waits"


@pytest.mark.parametrize(
    ("verb", "choice"),
    [
        ("place", "hunt/fire d2 e2"),
        ("bonus", "hunt"),
        ("take", "fire/water"),
        ("discard", "camp/water"),
    ],
)
def test_a_usual_actions_effect_gets_its_choice(verb, choice):
    seen = []
    noting = changed(UsualAction, verb, effect=lambda game, *words: seen.append(texts(words)) or game)
    play(position(house(turn=[noting]), **READY), *TURN[:2], *TURN[3:])
    assert seen == [choice.split()]


def test_a_usual_action_that_is_removed_is_not_offered_at_its_step():
    state = position(house(turn=[Remove(UsualAction, "abandon")]), tiles=["camp/hunt b2 c2"])
    assert legal(state) == ["pass"]
    assert refusal(state, "abandon") == "A1"


def test_no_bonus_is_offered_while_the_usual_action_is_withheld():
    withheld = changed(UsualAction, "bonus", when=lambda game: game.me.food)
    rules, moment = house(turn=[withheld]), {"step": "token", "waiting": ["camp"]}
    assert position(rules, moment=moment, food=1).why_illegal("bonus camp") is None
    assert position(rules, moment=moment, pool=["camp/hunt"]).waiting == ()


def test_the_usual_action_bonus_may_have_both_a_condition_and_narrower_choices():
    narrow = changed(
        UsualAction, "bonus", when=lambda game: game.me.food, choices=lambda game: game.waiting[:1]
    )
    state = position(house(turn=[narrow]), moment={"step": "token", "waiting": ["camp", "hunt"]}, food=1)
    assert legal(state, "bonus") == ["bonus camp"]
    assert state.why_illegal("bonus hunt 0").clause == "house.bonus"
