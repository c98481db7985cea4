"""The test kit catches faults, names their cause, and gives a short way to see them again."""

import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from broken_plugins import BROKEN
from sapiens_rules import PluginError, Ruleset, SetupError
from sapiens_rules.plugin import Counter, Invariant, Memory, Piece, SetAside, SetupStep
from sapiens_rules.testing import RulesFault, check_moves, check_ruleset, machine_for, play, position
from support import failure, load, plugin


def broken(name, **more):
    return Ruleset.load(plugin(**BROKEN[name][0], **more))


def fault_of(rules):
    with pytest.raises(RulesFault) as caught:
        check_ruleset(rules)
    return caught.value


@pytest.mark.parametrize("name", BROKEN)
def test_the_kit_catches_a_plugin_that(name):
    _, invariant, words = BROKEN[name]
    fault = fault_of(broken(name))
    assert fault.invariant == invariant
    assert words in str(fault).splitlines()[0]


@pytest.mark.parametrize(
    "name", ["takes shelter", "loses a tile in play", "keeps what cannot be saved", "favours the left"]
)
def test_a_fault_shrinks_to_a_few_moves_that_can_be_pasted(name):
    rules = broken(name)
    fault = fault_of(rules)
    assert 1 <= len(fault.moves) <= 10
    assert "hand: " in str(fault)
    code = str(fault).partition("as `rules`:\n\n")[2].partition("\n\n")[0]
    with pytest.raises(RulesFault) as again:
        exec(code, {"rules": rules})
    assert again.value.invariant == fault.invariant


def test_an_invariant_is_set_aside_only_by_its_name():
    report = check_ruleset(broken("takes shelter", invariants=[SetAside("shelter-never-falls")]), games=4)
    assert set(check_ruleset(load(), games=1).invariants) - set(report.invariants) == {"shelter-never-falls"}
    assert (
        fault_of(broken("takes shelter", invariants=[SetAside("no-overlap")])).invariant
        == "shelter-never-falls"
    )
    misspelt = broken("takes shelter", invariants=[SetAside("shelter-never-fals")])
    assert 'did you mean "shelter-never-falls"' in failure(PluginError, check_ruleset, misspelt)
    twin = Ruleset.load(plugin(invariants=[Invariant("no-overlap", lambda move: [])]))
    assert "the core has an invariant of that name" in failure(PluginError, check_ruleset, twin)


def test_a_random_position_does_not_trip_a_plugins_own_invariant():
    def untouched(move):
        return not any(p.counter("gold") or p.cells_with("wolf") for p in move.after.players)

    rules = Ruleset.load(
        plugin(state=[Counter("gold"), Piece("wolf")], invariants=[Invariant("a", untouched)])
    )
    assert check_ruleset(rules, games=6).games == 6


def test_a_rule_that_needs_its_setup_is_told_how_to_be_checked():
    ready = Memory("ready", False)
    step = SetupStep("ready", lambda draft: draft.keep(ready, True))
    invariant = Invariant("a", lambda move: move.after.recall(ready))
    rules = Ruleset.load(plugin(state=[ready], setup=[step], invariants=[invariant]))
    assert "positions=False" in str(fault_of(rules))
    assert check_ruleset(rules, games=3, positions=False).games == 3


def test_the_machine_finds_a_fault():
    with pytest.raises(RulesFault, match="score-is-lower-total"):
        run_state_machine_as_test(
            machine_for(broken("changes the score unsaid")), settings=settings(max_examples=5)
        )


def test_a_check_is_seeded():
    assert (
        check_ruleset(load(), games=3, seed=1)
        == check_ruleset(load(), games=3, seed=1)
        != check_ruleset(load(), games=3)
    )
    assert "at least 1 game" in failure(SetupError, check_ruleset, load(), games=0)


def test_sound_moves_give_their_state():
    assert check_moves(position(), ["pass", "pass"]) == play(position(), "pass", "pass")
