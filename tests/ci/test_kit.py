"""The test kit catches faults, names their cause, and gives a short way to see them again."""

import re
from functools import partial

import pytest
from hypothesis import Phase, given, settings
from hypothesis.stateful import run_state_machine_as_test

import dice_hunt
import leftovers
import redraw
import scout
import secret_goals
import shy_tiles
import teams
import wild_half
from broken_plugins import BROKEN
from sapiens_base import _bonuses
from sapiens_rules import PluginError, Ruleset, SetupError, State, actions, events
from sapiens_rules.plugin import (
    Bonus,
    Counter,
    Earning,
    Ending,
    ExtraAction,
    Invariant,
    Memory,
    Piece,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Reward,
    Score,
    SetAside,
    Setting,
    SetupStep,
    TurnStep,
    Veto,
    Wrap,
)
from sapiens_rules.testing import (
    RulesFault,
    check_moves,
    check_ruleset,
    machine_for,
    strategies,
)
from support import PROMOS, earning, failure, load, plugin


def broken(name, **more):
    return Ruleset.load(plugin(**BROKEN[name][0], **more))


def fault_of(rules, games=12):
    with pytest.raises(RulesFault) as caught:
        check_ruleset(rules, games=games)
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
    assert len(fault.moves) == 1
    assert len(str(fault).splitlines()) <= 32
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


def thief():
    return plugin("thief", scene_bonuses=[Replace(Bonus("camp", lambda game: game.lose(food=3)))])


def test_a_set_aside_excuses_only_its_own_plugin():
    for order in (redraw, thief()), (thief(), redraw):
        fault = fault_of(Ruleset.load(*order))
        assert (fault.invariant, "set aside by redraw" in str(fault)) == ("food-falls-only-by-fights", True)
    blank = plugin("blank", invariants=[SetAside("food-falls-only-by-fights")])
    assert check_ruleset(Ruleset.load(thief(), blank), games=4).never_needed == ()


def test_an_added_score_does_not_switch_off_the_check_of_the_base_score():
    higher = Wrap(Score, "lower-total", lambda old: old.but(value=lambda g, s: g.players[s].food))
    assert fault_of(Ruleset.load(secret_goals, plugin(scoring=[higher]))).invariant == "score-is-lower-total"


def test_the_report_names_what_was_set_aside_or_allowed_for():
    idle = plugin("idle", state=[Counter("a")], invariants=[SetAside("shelter-never-falls")])
    report = check_ruleset(Ruleset.load(redraw, scout, idle), games=6)
    assert report.set_aside == {"food-falls-only-by-fights": ("redraw",), "shelter-never-falls": ("idle",)}
    assert (report.never_needed, 'Requirement "connected"' in report.allowed_for) == (
        ("shelter-never-falls",),
        True,
    )
    assert "shelter-never-falls, which was never needed" in str(report)


def wasted_roll(game):
    return game.gain(food=game.roll()[1])


MISTAKES = {
    'no Counter named "staek"': [
        {"scene_bonuses": [Replace(Bonus("camp", lambda g: g.gain(food=g.me.counter("staek"))))]}
    ],
    'no Piece named "baer"': [{"placement": [Restriction("a", lambda g: g.me.cells_with("baer"))]}],
    "throws the game away": [{"scene_bonuses": [Replace(Bonus("camp", wasted_roll))]}],
    "erases the Wrap": [
        {"scene_bonuses": [Wrap(Bonus, "camp", lambda old: old)]},
        {"scene_bonuses": [Replace(Bonus("camp", lambda game: game))]},
    ],
    'Restriction "a" of plugin "p0" never made': [
        {"placement": [Restriction("a", lambda g: g.me.board.rock)]}
    ],
    'Veto "a" of plugin "p0" never made': [{"actions": [Veto("a", actions.Take, lambda game, take: None)]}],
    'Score "a" of plugin "p0" never made': [{"scoring": [Score("a", lambda game, seat: 0)]}],
}


@pytest.mark.filterwarnings("ignore:.*erases")
@pytest.mark.parametrize("words", MISTAKES)
def test_a_slip_is_warned_of(words):
    rules = Ruleset.load(*(plugin(f"p{number}", **hooks) for number, hooks in enumerate(MISTAKES[words])))
    assert words in " ".join(check_ruleset(rules, games=3).warnings)


def flat(game, placing):
    return game.gain(food=1)


def wrapping_camp(name, effect):
    return plugin(name, scene_bonuses=[Wrap(Bonus, "camp", lambda old: old.but(effect=partial(effect, old)))])


DOUBLING = plugin("double", placement=[Earning("double", "food", lambda game, half, cell, usual: 2 * usual)])
ADDING = wrapping_camp("adding", lambda old, game: old.effect(game).gain(food=1))
# A rule, a later one that switches it off, and the definition that is then never called.
SWITCHED_OFF = [
    (DOUBLING, plugin(placement=[Replace(Reward("food", flat))]), 'Earning "double" of plugin "double"'),
    (wild_half, plugin(placement=[Replace(Reward("bonuses", flat))]), 'Half "wild" of plugin "wild-half"'),
    (leftovers, teams, 'TieBreak "higher-total" of plugin "leftovers"'),
    (ADDING, wrapping_camp("other", lambda old, game: game), 'Bonus "camp" of plugin "adding"'),
]


def never_called(*plugins):
    warnings = check_ruleset(Ruleset.load(*plugins), games=10).warnings
    return [warning.partition(" was never called")[0] for warning in warnings if "never called" in warning]


@pytest.mark.parametrize(("rule", "other", "label"), SWITCHED_OFF, ids=[case[2] for case in SWITCHED_OFF])
def test_a_rule_that_another_has_switched_off_is_named(rule, other, label):
    assert never_called(rule) == []
    assert never_called(rule, other) == [label]


def test_a_rule_that_a_wrap_calls_is_not():
    assert never_called(ADDING, wrapping_camp("other", lambda old, game: old.effect(game))) == []


def test_removing_what_a_rule_still_uses_is_a_fault():
    assert 'no Counter named "steak"' in str(fault_of(Ruleset.load(plugin(state=[Remove(Counter, "steak")]))))


def test_sound_rules_get_no_warning():
    assert check_ruleset(load(*PROMOS, shy_tiles, dice_hunt, secret_goals), games=6).warnings == ()


def test_a_reaction_that_fires_only_in_the_deal_is_not_called_dead():
    def gift(game, event):
        return game.gain(food=1) if (game.round, event.seat) == (1, 0) else game

    rules = Ruleset.load(plugin(reactions=[Reaction("gift", events.TurnStarted, gift, text="A gift.")]))
    assert check_ruleset(rules, games=2, positions=False).reached["house.gift"] == 2


def test_a_game_that_never_ends_is_not_told_to_say_so():
    assert "SetAside" not in str(fault_of(broken("offers an action for ever")))


def test_a_users_property_shrinks_to_a_few_cells_and_is_drawn():
    failing = []

    @settings(phases=[Phase.generate, Phase.shrink])
    @given(strategies.states(load()))
    def few_steaks(state):
        failing.append(state)
        assert state.players[0].counter("steak") < 2

    report = failure(AssertionError, few_steaks)
    assert [len(player.board.cells) for player in failing[-1].players] == [1, 1]
    assert ("steak 2" in report, len(report) < 2000) == (True, True)


@pytest.mark.parametrize("steaks", [3, 4, 5, 6])
def test_a_hunt_that_is_judged_must_pay_the_right_food(steaks, monkeypatch):
    usual, state = _bonuses.steak_food, earning("hunt", counters={"steak": 5})
    monkeypatch.setattr(_bonuses, "steak_food", lambda cashed: usual(cashed) + (cashed == steaks))
    with pytest.raises(RulesFault, match="bonus-amounts"):
        check_moves(state, [f"bonus hunt {steaks}"])


def test_one_run_names_every_set_aside_that_a_rule_needs():
    hooks = {
        "scene_bonuses": [Replace(Bonus("camp", lambda game: game.lose(food=1, shelter=1)))],
        "scoring": [Ending("rich", lambda game: game.me.food > 9, at_once=True)],
    }
    names = re.findall(r'SetAside\("(.+?)"\)', str(fault_of(Ruleset.load(plugin(**hooks)))))
    assert sorted(names) == ["equal-turns", "food-falls-only-by-fights", "shelter-never-falls"]
    report = check_ruleset(Ruleset.load(plugin(**hooks, invariants=[*map(SetAside, names)])), games=12)
    assert report.never_needed == ()


def test_the_report_names_what_it_did_not_reach():
    never = plugin(actions=[ExtraAction("wave", lambda game: game, lambda game: game.round > 999)])
    report = check_ruleset(Ruleset.load(never), games=1, positions=False)
    assert {"wave", "a win is shared"} <= set(report.missed)
    assert "way open" not in report.missed
    assert "  not reached: " in str(report)


def test_a_default_check_of_the_shipped_rules_reaches_every_situation():
    assert check_ruleset(load(*PROMOS)).missed == ()


def test_a_game_that_starts_with_no_legal_action_is_a_fault(monkeypatch):
    monkeypatch.setattr(State, "legal_actions", lambda self: ())
    assert fault_of(load()).invariant == "an-action-exists"


def test_a_position_that_goes_on_with_the_wrong_seats_is_a_fault(monkeypatch):
    for module in "positions", "snapshots":
        monkeypatch.setattr(f"sapiens_rules._formats.{module}.usual_upcoming", lambda game: ())
    assert fault_of(load()).invariant == "positions-keep-the-order"


def test_the_shortest_check_deals_for_every_number_of_players():
    rules = Ruleset.load(plugin(setup=[Replace(Setting("players", (2, 3, 4, 5)))]))
    assert "5 players need 5 left" in failure(RulesFault, check_ruleset, rules, games=1)


@pytest.mark.parametrize(
    "name", ["bonuses-earned", "secrets-kept", "doubles-need-others", "a-double-of-each"]
)
def test_an_invariant_may_have_a_name_that_the_library_has(name):
    rules = Ruleset.load("double-tiles", plugin(invariants=[Invariant(name, lambda move: ["mine"])]))
    with pytest.raises(RulesFault, match="mine") as caught:
        check_ruleset(rules, games=1)
    assert caught.value.invariant == name


def test_an_invariant_that_shares_its_name_does_not_silence_the_other():
    thief = Reaction("a", events.TurnEnded, lambda game, event: game.lose(shelter=1))
    rules = Ruleset.load(
        plugin(reactions=[thief], invariants=[Invariant("shelter-never-falls", lambda m: [])])
    )
    assert "shelter fell" in failure(RulesFault, check_ruleset, rules)


def test_the_report_accounts_for_each_clause_of_a_house_rule():
    wage = TurnStep("pay", run=lambda game: game.gain(food=1), after="place")
    rules = load(plugin(turn=[wage], scoring=[Score("none", lambda game, seat: 0)]))
    report = check_ruleset(rules, games=1, positions=False)
    assert f"house.pay caused {report.reached['house.pay']} events" in str(report)
    assert "with no events to count: house.none" in str(report)
