"""What an invariant can learn of other plugins' changes, and what the kit notes of its asking."""

import pytest

from house_rules import gain
from sapiens_rules.plugin import Bonus, Changes, Reward, Token

CAMP, PRIZE = Bonus("camp", gain, clause="B2"), Reward("prize", gain, clause="V2", text="A prize.")


@pytest.fixture
def noted():
    return []


@pytest.fixture
def changes(noted):
    others = {(Bonus, "camp"): CAMP, (Bonus, "fire"): None, (Reward, "prize"): PRIZE}
    return Changes(others, lambda kind, name: noted.append((kind, name)))


def test_what_nobody_changed_is_intact(changes, noted):
    assert changes.intact(Token)
    assert changes.intact(Bonus, "hunt")
    assert noted == []


def test_what_was_changed_or_removed_is_not(changes, noted):
    assert not changes.intact(Bonus, "fire", "hunt")
    assert not changes.intact(Reward)
    assert noted == [(Bonus, "fire"), (Reward, "prize")]


def test_a_definition_cites_a_clause_only_if_it_has_no_text_of_its_own(changes, noted):
    assert changes.cite("B1", "B2")
    assert not changes.cite("V2")
    assert noted == [(Bonus, "camp")]


def test_the_added_definitions_are_those_in_force(changes, noted):
    assert changes.added(Bonus) == (CAMP,)
    assert noted == [(Bonus, "camp")]
