"""An author's mistakes in the definitions of the turn, of placing, of terrain and of secrets."""

import pytest

from house_rules import READY, TURN, gain, house
from sapiens_rules import FormatError, PluginError, Record, View, events
from sapiens_rules.plugin import (
    ExtraAction,
    Ground,
    Half,
    Memory,
    Remove,
    Replace,
    Requirement,
    Restriction,
    Setting,
    TurnOrder,
    TurnStep,
    UsualAction,
    Way,
    Winners,
    Wrap,
)
from sapiens_rules.testing import play, position, refusal
from support import earning, failure, legal, load

HIDDEN_HANDS = Replace(Setting("hidden_hands", True))


def changed(kind, name, **fields):
    return Wrap(kind, name, lambda old: old.but(**fields))


def broken(game):
    return 1 / 0


REFUSED = {
    "no order": ({"turn": [Remove(TurnOrder, "seat-order")]}, "seat-order"),
    "two winners": ({"scoring": [Winners("a", list)]}, 'only one; Replace or Wrap "top-score"'),
    "a reason": ({"placement": [Requirement("a", len, reason=len)]}, "reason must be a sentence"),
    "hidden": ({"setup": [HIDDEN_HANDS], "tile_types": [Half("hidden")]}, "tiles of hidden hands"),
    "a letter": ({"tile_types": [Ground("bog", "F")]}, "its letter must be one from A to Z other than"),
    "a terrain": ({"tile_types": [Ground("forest", "T")]}, "that terrain exists already"),
    "guesses": ({"state": [Memory("a", 0, guesses=list)]}, "give secret=True too"),
    "choices": ({"turn": [changed(UsualAction, "take", choices=None)]}, "choices is a function for"),
    "a core step": ({"turn": [TurnStep("over")]}, "the core has a step of that name"),
    "two jobs": ({"turn": [TurnStep("a", ("take",), gain)]}, "make it two steps"),
    "an event": ({"turn": [TurnStep("a", announces=events.Placed)]}, "TurnStarted or TurnEnded"),
    "no offer": (
        {"turn": [Remove(TurnStep, name) for name in ("place", "token", "refill", "discard")]},
        "no TurnStep offers an action",
    ),
    "no hand": ({"setup": [Replace(Setting("hand_size", lambda seat, _: seat))]}, "it gives [0, 1]"),
    "flat teams": ({"setup": [Replace(Setting("teams", lambda _: (0, 1)))]}, "expected tuples of seats"),
    "two teams": ({"setup": [Replace(Setting("teams", ((0, 1), (1, 2))))]}, "a seat is in two teams"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_definition_that_cannot_work_is_refused_at_loading(name):
    hooks, words = REFUSED[name]
    assert words in failure(PluginError, house, **hooks)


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
    assert "which is not there to take" in failure(PluginError, state.apply, "take hunt/fire")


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
    assert "this seat can see is hidden" in failure(FormatError, View.from_dict, view | {"seat": 1}, rules)
    assert "more hidden tiles" in failure(FormatError, View.from_dict, view | {"unseen": []}, rules)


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
