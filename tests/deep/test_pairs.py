"""The example house rules work together, or are reported as conflicts."""

import pickle
from xml.etree import ElementTree

import pytest

import leftovers
import pairs
from sapiens_rules import Record, State, View
from sapiens_rules.testing import check_ruleset
from support import EXAMPLES, HOUSE_RULES, PROMOS, load, random_record


@pytest.mark.parametrize(
    ("preset", "rivals"),
    [
        ("standard", {"cooperative", "solo"}),
        ("tabletop", {"teams", "solo"}),
        ("standard", {"teams", "cooperative"}),
    ],
)
def test_all_work_together_with_both_promos(preset, rivals):
    """Only one rule can say who plays and who wins."""
    rules = load(
        *PROMOS, *(EXAMPLES / f"{name}.py" for name in HOUSE_RULES if name not in rivals), preset=preset
    )
    assert check_ruleset(rules, games=8).reached["redraw"]
    record = random_record(rules, players=4, seed=1)
    assert Record.from_text(record.to_text(), rules) == record == pickle.loads(pickle.dumps(record))
    for state in record.states[::9]:
        assert State.from_json(state.to_json(), rules) == state
        assert View.from_json(state.view(0).to_json(), rules) == state.view(0)
        assert ElementTree.fromstring(state.to_svg()).get("aria-label") == str(state).splitlines()[-1]


@pytest.mark.parametrize("pair", pairs.PAIRS, ids="+".join)
def test_a_pair_works_together_or_is_reported(pair):
    assert pairs.verdict(pair) == ("conflict" if set(pair) in pairs.RIVALS else "works")


def test_the_test_of_pairs_notices_a_rule_that_another_turns_off(monkeypatch):
    monkeypatch.setattr(pairs, "MOST_GAMES", 5)
    assert 'TieBreak "higher-total"' in pairs.idle_definitions(load(leftovers, EXAMPLES / "teams.py"))
