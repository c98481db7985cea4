"""`check --exhaustive`: every small case."""

import pytest

import wild_half
from sapiens_rules import Ruleset
from sapiens_rules.plugin import Bonus, Invariant, SetAside, Wrap
from sapiens_rules.testing import RulesFault, _check, check_ruleset
from support import PROMOS, load, plugin


@pytest.fixture
def sliced(monkeypatch):
    """An exhaustive check of the first batch of each kind, and of one more in every 300."""
    every = _check._batches

    def some(kinds):
        return [batch for n, batch in enumerate(every(kinds)) if batch.indices.start == 0 or n % 300 == 0]

    monkeypatch.setattr(_check, "_batches", some)


def test_a_slice_of_the_exhaustive_check_passes_and_says_what_it_covered(sliced, cli):
    ran = cli("check", "--exhaustive", "--games=1", *(f"--plugin={name}" for name in PROMOS))
    said = " ".join(ran.out.split())
    assert (ran.status, ran.err) == (0, "")
    assert "91 of 91 patterns of ties" in said
    assert "2,000 of 437,710 neighbourhoods" in said
    assert said.endswith("These are all such cases for these rules.")


def test_for_a_house_rule_it_states_its_assumptions_and_keeps_to_the_size_of_a_hand(sliced):
    small = Invariant("small", lambda move: len(move.before.me.hand) <= 4)
    covered = check_ruleset(
        Ruleset.load(wild_half, plugin(invariants=[small])), games=1, exhaustive=True
    ).covered
    assert "wild" in covered[-2]
    assert "only if each house rule looks no further" in covered[-1]


def test_a_fault_that_a_worker_finds_is_reported_and_can_be_set_aside(sliced, monkeypatch):
    monkeypatch.setattr(_check._Check, "game", lambda *_, **__: None)
    rich = Wrap(Bonus, "camp", lambda old: old.but(effect=lambda game: game.lose(shelter=1)))
    with pytest.raises(RulesFault, match="shelter-never-falls"):
        check_ruleset(Ruleset.load(plugin(scene_bonuses=[rich])), exhaustive=True)
    meant = plugin(scene_bonuses=[rich], invariants=[SetAside("shelter-never-falls")])
    assert check_ruleset(Ruleset.load(meant), exhaustive=True).never_needed == ()


def test_the_report_is_the_same_in_one_process(sliced, monkeypatch):
    rules = Ruleset.load(wild_half)
    on_every_core = check_ruleset(rules, games=1, exhaustive=True)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert check_ruleset(rules, games=1, exhaustive=True) == on_every_core


def test_every_small_case_passes():
    covered = check_ruleset(load(*PROMOS), exhaustive=True).covered
    assert covered[-1] == "These are all such cases for these rules."
