"""Extra actions, their choices, and vetoes."""

import pytest

import sapiens_base
from house_rules import READY, TURN, gain, house
from sapiens_rules import PluginError, Ruleset, actions
from sapiens_rules._core import halves
from sapiens_rules.plugin import (
    POOL,
    Cell,
    Cells,
    ExtraAction,
    Memory,
    Phase,
    Tile,
    Veto,
    Word,
)
from sapiens_rules.testing import play, position, refusal
from support import failure, legal, random_record, texts

VETOES = [
    (actions.Place, 0, TURN[0]),
    (actions.UseToken, 0, "token camp"),
    (actions.UseBonus, 1, "bonus hunt 2"),
    (actions.UseToken, 2, "token camp"),
    (actions.Take, 3, "take camp/water"),
    (actions.Discard, 4, "discard camp/fire"),
    (actions.PluginAction, 0, "rest"),
]


@pytest.mark.parametrize(("kind", "moves", "action"), VETOES)
def test_a_veto_takes_one_action_away_and_gives_its_reason(kind, moves, action):
    def state(*vetoes):
        keys = {
            **READY,
            "pool": [*READY["pool"], "camp/fire"],
            "held": ["camp", "hunt"],
            "counters": {"steak": 1},
        }
        rest = [ExtraAction("rest", gain)] * (action == "rest")
        return play(position(house(actions=[*rest, *vetoes]), **keys), *TURN[:moves])

    vetoed = state(
        Veto("no", kind, lambda game, it: f"not in round {game.round}" if str(it) == action else None)
    )
    assert sorted([*legal(vetoed), action]) == legal(state())
    assert str(vetoed.why_illegal(action)) == "not in round 1 (house.no)"


def test_a_step_whose_actions_are_all_vetoed_is_passed_over():
    def never(*kinds):
        return house(
            actions=[Veto(f"v{n}", kind, lambda game, action: "never") for n, kind in enumerate(kinds)]
        )

    rules = never(actions.UseBonus, actions.UseToken, actions.Take, actions.Discard)
    assert play(position(rules, **READY, held=["camp"]), TURN[0]).turn == 1
    assert legal(play(position(never(actions.Place), **READY), "abandon")) == ["pass"]


@pytest.mark.parametrize("moves", range(5))
def test_an_extra_action_is_offered_at_its_phases_alone(moves):
    phase = [Phase.PLACE, Phase.BONUS, Phase.TOKEN, Phase.REFILL, Phase.DISCARD][moves]
    extras = [
        ExtraAction("rest", gain, lambda game: not game.me.shelter, (phase, phase)),
        ExtraAction("nap", gain, phases=(phase,)),
    ]
    start = position(house(actions=extras), **READY, held=["camp"])
    states = [play(start, *TURN[:count]) for count in range(5)]
    assert [{"rest", "nap"} <= set(legal(state)) for state in states] == [
        count == moves for count in range(5)
    ]
    assert len(legal(states[moves], "rest")) == 1
    assert play(states[moves], "rest").phase == phase
    assert str(states[moves - 1].why_illegal("rest")).endswith(
        ' now, and "rest" is not offered at this step (house.rest)'
    )
    sheltered = play(position(start.rules, **READY, held=["camp"], shelter=1), *TURN[:moves])
    assert str(sheltered.why_illegal("rest")) == 'p0 may not "rest" as things stand (house.rest)'


def test_every_kind_of_word_reads_back_and_a_wrong_choice_lists_the_right_ones():
    takes = (
        Word.SEAT,
        Word.HOLDER,
        Word.CELL,
        Word.TILE,
        Word.SCENE,
        Word.NUMBER,
        Word.TEXT,
        range(3),
        ("a", "b"),
    )
    choices = [(0, 99, Cell("b2"), Tile("hunt", "fire"), "camp", -number, "x", 2, "b") for number in range(7)]
    state = position(
        house(actions=[ExtraAction("all", gain, choices=lambda game: choices * 2, takes=takes)]), **READY
    )
    listed = [action for action in state.legal_actions() if isinstance(action, actions.PluginAction)]
    assert str(listed[1]) == "all p0 p99 b2 hunt/fire camp -1 x 2 b"
    assert [state.rules.parse(str(action)) for action in listed] == listed
    assert str(state.why_illegal("all p0 pool b2 hunt/fire camp 0 x 2 b")) == (
        '"p0 pool b2 hunt/fire camp 0 x 2 b" is not a choice for all here; '
        f"legal: {', '.join(texts(listed[:6]))} and 1 more (house.all)"
    )


@pytest.mark.parametrize("word", [Word.SEAT, Word.HOLDER])
def test_a_plugin_gets_a_seat_as_a_plain_number(word):
    def tell(game, seat):
        return game.keep(said, f"p{seat}")

    said = Memory("said", "")
    extra = ExtraAction(
        "a", tell, choices=lambda game: [1], takes=(word,), explain=lambda game, seat: f"p{seat}"
    )
    state = position(house(state=[said], actions=[extra]))
    assert (state.apply("a p1").recall(said), state.why_illegal("a p0").reason) == ("p1", "p0")


BAD_CHOICES = {
    "a set": ({1}, (range(2),), "choices must come in a fixed order"),
    "a mapping that is not all cells": (
        {0: Cells(), 1: []},
        (Word.SEAT, Word.CELL),
        "a mapping of choices holds Cells throughout",
    ),
    "too few words": ([1], (range(2), Word.PLACEMENT), "asks for: NUMBER TILE CELL CELL"),
    "too many words": ([(1, 1)], (range(2),), "asks for: NUMBER"),
    "a word that is not allowed": (["c"], (("a", "b"),), "asks for: a|b"),
    "a word that notation cannot hold": (["A"], (("A",),), "asks for: A"),
    "text for a number": (["1"], (Word.NUMBER,), "asks for: NUMBER"),
    "a sentence": (["a b"], (Word.TEXT,), "asks for: TEXT"),
    "an unknown scene": (["song"], (Word.SCENE,), "asks for: SCENE"),
    "a negative seat": ([-1], (Word.SEAT,), "asks for: SEAT"),
    "seat 100": ([100], (Word.HOLDER,), "asks for: HOLDER"),
    "the pool as a seat": ([POOL], (Word.SEAT,), "asks for: SEAT"),
    "a number too large": ([2**60], (Word.NUMBER,), "asks for: NUMBER"),
    "text for a holder": (["stack"], (Word.HOLDER,), "asks for: HOLDER"),
    "a scene for a number": (["camp"], (Word.NUMBER,), "asks for: NUMBER"),
    "text for a cell": (["b2"], (Word.CELL,), "asks for: CELL"),
    "a cell for a tile": ([Cell("b2")], (Word.TILE,), "asks for: TILE"),
}


@pytest.mark.parametrize("name", BAD_CHOICES)
def test_a_choice_must_fit_takes(name):
    choices, takes, words = BAD_CHOICES[name]
    rules = house(actions=[ExtraAction("act", gain, choices=lambda game: choices, takes=takes)])
    assert words in failure(PluginError, position, rules)


def test_an_explanation_gets_the_choice_and_is_named_if_it_raises():
    extra = ExtraAction(
        "a",
        gain,
        lambda game: False,
        choices=lambda game: [],
        takes=(range(9),),
        explain=lambda game, n: f"{8 // n}",
    )
    state = position(house(actions=[extra]))
    assert state.why_illegal("a 2").reason == "4"
    assert failure(ZeroDivisionError, state.why_illegal, "a 0").endswith(
        'raised in ExtraAction "a" of plugin "house"'
    )


def test_the_tables_of_actions_are_bounded_and_play_is_the_same_past_that(monkeypatch):
    usual = random_record(Ruleset.load())
    monkeypatch.setattr(halves, "MOST_KEPT_ACTIONS", 3)
    rules = Ruleset.load(sapiens_base)  # as a module, so that no earlier load is reused
    assert random_record(rules) == usual
    first, again = (rules.new_game(2, 0).legal_actions() for _ in range(2))
    assert [a is b for a, b in zip(first, again, strict=True)] == [True] * 3 + [False] * (len(first) - 3)


def test_choices_may_map_their_first_words_to_cells():
    def offered(choices, *takes):
        act = ExtraAction("act", gain, choices=lambda game: choices, takes=takes)
        return texts(position(house(actions=[act])).legal_actions()[1:])

    cells = Cells(map(Cell, ["z26", "b1", "a1"]))
    assert offered({(1, "x"): cells, (0, "x"): Cells()}, Word.SEAT, Word.TEXT, Word.CELL) == [
        f"act p1 x {cell}" for cell in ("a1", "b1", "z26")
    ]
    assert offered(dict.fromkeys("yx"), Word.TEXT) == ["act y", "act x"]


def test_an_extra_actions_choices_read_the_game():
    act = ExtraAction("act", gain, choices=lambda game: game.opponents, takes=(Word.SEAT,))
    assert legal(position(house(actions=[act])), "act") == ["act p1"]


def test_a_veto_gives_its_reason_only_where_nothing_else_refuses():
    kinds = actions.Place, actions.UseToken, actions.Take
    vetoes = [
        Veto(f"v{n}", kind, lambda game, action: "no" if "camp" in str(action) else None)
        for n, kind in enumerate(kinds)
    ]
    rules = house(actions=vetoes)
    assert refusal(position(rules, hand=["camp/hunt", "hunt/fire"]), "place camp/hunt c5 c4") == "house.v0"
    refilling = play(position(rules, **READY, held=["camp", "hunt"]), *TURN[:3])
    assert (refusal(refilling, "token camp"), refusal(refilling, "take camp/hunt")) == ("K1", "T3")
