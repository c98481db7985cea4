"""A correct house rule passes the check with no set-aside, and the rest of each invariant still holds."""

import pytest

from sapiens_base import _earnings, _ending
from sapiens_rules import Ruleset, events
from sapiens_rules.plugin import (
    Bonus,
    Earning,
    ExtraAction,
    Memory,
    Phase,
    Reaction,
    Replace,
    Score,
    SetAside,
    TieBreak,
    Word,
)
from sapiens_rules.testing import RulesFault, check_ruleset
from support import PROMOS, examples, plugin

DONE = Memory("done", False, lasts="turn")


def once_a_turn(effect, choices, takes):
    action = ExtraAction(
        "do",
        lambda game, *choice: effect(game.keep(DONE, True), *choice),
        lambda game: not game.recall(DONE),
        (Phase.PLACE, Phase.TOKEN),
        choices,
        takes,
    )
    return {"state": [DONE], "actions": [action]}


def placing_by(way):
    return once_a_turn(
        lambda g, *placed: g.place(*placed, way=way), lambda g: g.placements(way), (Word.PLACEMENT,)
    )


def moving_to(pile):
    return once_a_turn(
        lambda game, scene: game.move_token(scene, pile), lambda game: game.scenes, (Word.SCENE,)
    )


def free_places(game):
    return [("camp", cell) for cell in game.me.board.token_places if cell in game.me.empty]


def moving_at(kind, pile):
    return {"reactions": [Reaction("move", kind, lambda game, _: game.move_token("fire", pile))]}


def earning(points, amount):
    return {"placement": [Earning("more", points, lambda game, half, cell, usual: amount(game, usual))]}


CORRECT = {
    "a score": {"scoring": [Score("steaks", lambda game, seat: game.players[seat].counter("steak") - 1)]},
    "two tie-breaks": {
        "scoring": [TieBreak("food", lambda g, s: g.players[s].food), TieBreak("late", lambda g, s: s)]
    },
    "more food": earning("food", lambda game, usual: usual + len(game.me.tiles) % 2),
    "no food": earning("food", lambda game, usual: 0),
    "less shelter": earning("shelter", lambda game, usual: min(usual, game.round % 5)),
    **{f"placing by {way}": placing_by(way) for way in ("restart", "open", "extend")},
    "a bonus that restarts": {
        "scene_bonuses": [
            Replace(
                Bonus(
                    "camp",
                    lambda game, *placed: game.place(*placed, way="restart"),
                    lambda game: game.placements("restart"),
                    (Word.PLACEMENT,),
                )
            )
        ]
    },
    **{f"moving a token to {pile}": moving_to(pile) for pile in ("held", "used", "out")},
    "moving a token to a cell": once_a_turn(
        lambda g, *to: g.move_token(*to), free_places, (Word.SCENE, Word.CELL)
    ),
    **{
        f"moving a token to {pile} at {kind.__name__}": moving_at(kind, pile)
        for kind in (events.Placed, events.TurnStarted, events.TokenUsed, events.Gained)
        for pile in ("held", "out")
    },
}


@pytest.mark.parametrize("name", CORRECT)
def test_no_set_aside_is_needed_for(name):
    check_ruleset(Ruleset.load(*PROMOS, plugin(**CORRECT[name])), games=examples(8))


def invariant_of_fault(*plugins):
    with pytest.raises(RulesFault) as caught:
        check_ruleset(Ruleset.load(*plugins), games=10)
    return caught.value.invariant


def test_beside_an_added_score_the_lower_total_is_still_checked(planting):
    wrong = _ending.ENDING[1].but(value=lambda game, seat: game.players[seat].food)
    planting.setattr(_ending, "ENDING", (_ending.ENDING[0], wrong, _ending.ENDING[2]))
    assert invariant_of_fault(plugin(**CORRECT["a score"])) == "score-is-lower-total"


def test_beside_a_tie_break_the_winners_are_still_checked(planting):
    wrong = _ending.ENDING[2].but(seats=lambda game: [game.scores.index(max(game.scores))])
    planting.setattr(_ending, "ENDING", (*_ending.ENDING[:2], wrong))
    # Wrong winners give wrong places too, which might be found first.
    aside = plugin("aside", invariants=[SetAside("places-in-order")])
    assert invariant_of_fault(plugin(**CORRECT["two tie-breaks"]), aside) == "top-scores-win"


@pytest.mark.parametrize("name", ["more food", "placing by restart"])
def test_beside_these_a_caves_shelter_is_still_checked(name, planting):
    usual = _earnings._enter
    planting.setattr(_earnings, "_enter", lambda game, *a, **k: usual(game, *a, **k).gain(shelter=1))
    assert invariant_of_fault(plugin(**CORRECT[name])) == "placement-earnings"


def test_a_set_aside_that_is_no_longer_needed_still_passes():
    rules = Ruleset.load(plugin(**CORRECT["a score"], invariants=[SetAside("score-is-lower-total")]))
    assert check_ruleset(rules, games=2).never_needed == ("score-is-lower-total",)
