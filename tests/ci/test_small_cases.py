"""The small cases are all that they are said to be, and show faults that random games seldom reach."""

import re
from itertools import product
from random import Random

import pytest

from sapiens_base import _bonuses, _ending, _placing
from sapiens_rules import Ruleset, SetupError
from sapiens_rules.plugin import Cell, Token
from sapiens_rules.testing import RulesFault, _check, check_ruleset
from sapiens_rules.testing._small_cases import families
from support import PROMOS, ROOT, failure, load, plugin


def two_winners_at_most(monkeypatch):
    *others, winners = _ending.ENDING
    monkeypatch.setattr(_ending, "ENDING", (*others, winners.but(seats=lambda g: winners.seats(g)[:2])))


def with_feast(monkeypatch, **fields):
    bonuses = [bonus.but(**fields) if bonus.name == "feast" else bonus for bonus in _bonuses.BONUSES]
    monkeypatch.setattr(_bonuses, "BONUSES", bonuses)


def no_bonus_while_a_feast_waits(monkeypatch):
    with_feast(monkeypatch, effect=lambda g, *at: g.place(*at, food=False, bonuses="feast" not in g.waiting))


def plains_closed_to_a_feast(monkeypatch):
    def closed(game):
        return game.me.board.plains if game.waiting else _placing.closed_plains(game)

    rules = [r.but(forbids=closed) if r.name == "picking-off-plains" else r for r in _placing.CLAUSES]
    monkeypatch.setattr(_placing, "CLAUSES", rules)


def six_steaks_pay_more(monkeypatch):
    usual = _bonuses.steak_food
    monkeypatch.setattr(_bonuses, "steak_food", lambda cashed: usual(cashed) + (cashed == 6))


RARE_FAULTS = {
    two_winners_at_most: "top-scores-win",
    no_bonus_while_a_feast_waits: "bonuses-earned",
    plains_closed_to_a_feast: "bonus-choices-listed",
    six_steaks_pay_more: "bonus-amounts",
}


@pytest.mark.parametrize("plant", RARE_FAULTS)
@pytest.mark.parametrize("seed", range(2))
def test_the_small_cases_of_a_default_check_catch_it_with_no_game(plant, seed, planting):
    plant(planting)
    planting.setattr(_check._Check, "game", lambda *_, **__: None)
    with pytest.raises(RulesFault) as caught:
        check_ruleset(Ruleset.load(), seed=seed)
    assert caught.value.invariant == RARE_FAULTS[plant]
    assert len(caught.value.moves) == 1


def test_the_ties_are_every_ranking_of_two_three_and_four_seats():
    ties = families(load(), False)[0]
    states = [load().from_position(ties.position(key)) for key in ties.keys]
    patterns = {tuple(a < b for a, b in product(state.scores, repeat=2)) for state in states}
    assert len(patterns) == len(states) == 3 + 13 + 75


def neighbourhood(player, first, second):
    """What is on and around two cells, in terms that no turn or mirror of the board changes."""
    halves = {cell: half for placed in player.tiles for half, cell in placed.halves}
    halves |= dict.fromkeys(player.abandoned_cells, "abandoned")

    def side(cell, other, sign):
        dx, dy = cell.column - other.column, cell.row - other.row
        across = sign * abs(dy), sign * abs(dx)
        steps = across, (dx, dy), (-across[0], -across[1])
        around = [halves.get(Cell.at(cell.column + x, cell.row + y)) for x, y in steps]
        return player.board[cell].terrain, player.token_on(cell), player.pieces.get(cell), *around

    return {
        (side(a, b, sign), side(b, a, sign))
        for a, b in ((first, second), (second, first))
        for sign in (1, -1)
    }


def test_any_neighbourhood_is_among_the_cases_up_to_symmetry_and_renaming():
    family, rng = families(load(), True)[-1], Random(0)
    squares = {key[2] for key in map(family.keys.__getitem__, range(100))}
    assert len(squares) == 9 * 9 - 4 * 4  # two caves never share an edge
    own = next(pair for pair in squares if pair[0].word == pair[1].word == "P2")
    found = set()
    for around, far in family.keys.arrangements:
        turning = rng.randrange(8)
        player = load().from_position(family.position((around, far, own, 0, turning))).players[0]
        found |= neighbourhood(player, *(cell for cell in player.board.plains))
    swap = {"camp": "feast", "feast": "camp"}
    found |= {tuple(tuple(swap.get(thing, thing) for thing in side) for side in case) for case in found}
    assert len(found) == len([None, "abandoned", "camp", "feast", "picking"]) ** 6


def test_without_positions_there_are_no_small_cases():
    assert check_ruleset(load(), games=1, positions=False).covered == ()
    assert "cannot do without" in failure(SetupError, check_ruleset, load(), positions=False, exhaustive=True)


def test_a_token_that_raises_while_a_case_is_built_is_reported_as_a_fault(monkeypatch):
    monkeypatch.setattr(_check._Check, "game", lambda *_, **__: None)
    monkeypatch.setattr(_check, "families", lambda rules, one_hand: [families(rules, one_hand)[2]])
    broken = Token("camp", lambda game: 1 / 0)
    with pytest.raises(RulesFault, match="ZeroDivisionError") as caught:
        check_ruleset(Ruleset.load(plugin(scene_bonuses=[broken])))
    assert caught.value.moves == ("token camp",)


def test_the_manual_gives_the_number_of_each_kind_of_case():
    table = (ROOT / "docs" / "test-kit.md").read_text("utf-8").partition("## Every small case")[2]
    stated = re.findall(r"^\| .+ \| ([\d,]+) \| .+ \|$", table, re.M)
    assert stated == [f"{len(family.keys):,}" for family in families(load(*PROMOS), True)]
