"""A change that a plugin makes either takes effect, or is reported when it loads."""

import re
import warnings
from functools import cache
from random import Random

import pytest

import blind_refill
import camp_two
import hidden_hands
import wild_half
from house_rules import READY, gain
from sapiens_rules import PluginError, Record, Ruleset, SapiensError, events
from sapiens_rules._loading.hooks import GIVES, KINDS
from sapiens_rules._model.errors import describe
from sapiens_rules.plugin import (
    About,
    Bonus,
    ExtraAction,
    Invariant,
    Phase,
    Reaction,
    Remove,
    Replace,
    Requirement,
    Restriction,
    Reward,
    SetAside,
    Setting,
    SetupInvariant,
    TurnStep,
    UsualAction,
    Way,
    Wrap,
)
from sapiens_rules.testing import position
from sapiens_rules.testing._checklist import Checklist
from support import (
    EVERY_READING,
    EXAMPLES,
    HOUSE_RULES,
    PROMOS,
    earning,
    failure,
    legal,
    load,
    plugin,
    points,
)


def loaded(*plugins, **arguments):
    """The rules, and the warnings that loading them gave."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        return Ruleset.load(*plugins, **arguments), [str(warning.message) for warning in caught]


def changed(kind, name, **fields):
    return Wrap(kind, name, lambda old: old.but(**fields))


def camp_rule(name, change):
    return plugin(name, scene_bonuses=change if isinstance(change, list) else [change])


CAMP_CHANGES = {
    "replace": lambda: Replace(Bonus("camp", lambda game: game.gain(shelter=2))),
    "wrap": lambda: Wrap(Bonus, "camp", lambda old: old.but(effect=lambda game: gain(old.effect(game)))),
    "define again": lambda: [Remove(Bonus, "camp"), Bonus("camp", lambda game: game.gain(shelter=9))],
}


@pytest.mark.parametrize("first", CAMP_CHANGES)
@pytest.mark.parametrize("second", CAMP_CHANGES)
def test_two_changes_to_one_definition_both_act_or_are_reported(first, second):
    one, two = camp_rule("one", CAMP_CHANGES[first]()), camp_rule("two", CAMP_CHANGES[second]())
    rules, said = loaded(one, two)
    both, alone = (points(earning("camp", r).apply("bonus camp")) for r in (rules, Ruleset.load(two)))
    assert len(said) == (both == alone)
    for warning in said:
        assert re.match(r'plugin "two" \w+ Bonus "camp", and so erases the \w+ of plugin "one"', warning)


def test_a_replace_erases_the_changes_of_every_earlier_plugin():
    wraps = [camp_rule(name, CAMP_CHANGES["wrap"]()) for name in ("one", "two")]
    said = loaded(*wraps, camp_two)[1]
    assert [warning.partition("; ")[0][-5:] for warning in said] == ['"one"', '"two"']
    assert said[0].endswith('load "camp-two" first to have both')


@pytest.mark.parametrize(
    "plugins",
    [
        [plugin(name, setup=[Replace(Setting("hand_size", 5))]) for name in ("one", "two")],
        [camp_two, camp_rule("two", CAMP_CHANGES["wrap"]())],
        [camp_rule("one", [CAMP_CHANGES["wrap"](), CAMP_CHANGES["replace"]()])],
        [wild_half, plugin(tile_types=[Replace(KINDS["Half"]("wild"))])],
        [hidden_hands, camp_rule("two", changed(Bonus, "water", effect=gain))],
    ],
    ids=["the same value", "a wrap", "its own", "what the other added", "another field"],
)
def test_a_change_that_loses_nothing_of_another_is_not_reported(plugins):
    assert loaded(*plugins)[1] == []


def test_changing_what_another_plugin_removed_is_an_error_that_names_both():
    message = failure(PluginError, Ruleset.load, camp_rule("one", Remove(Bonus, "camp")), camp_two)
    assert 'plugin "camp-two" can only change' in message
    assert 'plugin "one" removes the Bonus "camp"' in message


@pytest.mark.parametrize(
    "command",
    [
        "demo",
        "play",
        "plugins",
        "check --games=1",
        "diff --states=1",
        "vectors --count=1",
        "simulate --games=2",
        "compare --games=2",
        "verify game.toml",
        "show game.toml",
        "explain game.toml",
    ],
)
def test_every_command_that_loads_plugins_warns(command, cli, tmp_path):
    files = [EXAMPLES / "teams.py", EXAMPLES / "cooperative.py"]
    Record.start(loaded(*files)[0].new_game(4, 0)).write(tmp_path / "game.toml")
    players = ["--players=4"] if command.startswith(("demo", "simulate", "compare")) else []
    ran = cli(*command.split(), *players, *(f"--plugin={file}" for file in files))
    assert ran.err.count('erases the version of plugin "teams"') == 2  # for two definitions


def test_removing_pass_is_not_reported_if_it_is_defined_again():
    assert loaded(plugin(turn=[Remove(UsualAction, "pass"), UsualAction("pass")]))[1] == []


def test_any_number_of_plugins_may_set_aside_one_invariant():
    several = [plugin(name, invariants=[SetAside("tiles-conserved")]) for name in ("one", "two", "three")]
    assert loaded(*several)[1] == []


def test_removing_pass_is_reported_until_no_step_offers_it():
    removal = Remove(UsualAction, "pass")
    rules, (warning,) = loaded(plugin(turn=[removal]))
    assert 'TurnStep "place" still offers it' in warning
    assert legal(position(rules)) == ["pass"]
    rules, said = loaded(
        plugin(turn=[removal, changed(TurnStep, "place", offers=("place", "abandon", "token"))])
    )
    assert said == []
    assert legal(position(rules, pool=["camp/hunt"])) == ["take camp/hunt"]


@pytest.mark.parametrize(
    ("step", "hooks"),
    [
        ("refill", {"actions": [ExtraAction("eat", gain, phases=(Phase.REFILL,))]}),
        ("discard", {"actions": [changed(UsualAction, "discard", effect=gain)]}),
        ("start", {"reactions": [Reaction("dawn", events.TurnStarted, gain)]}),
        ("end", {"reactions": [Reaction("dusk", events.TurnEnded, gain)]}),
    ],
)
def test_a_definition_that_no_step_reaches_is_reported(step, hooks):
    assert loaded(plugin(**hooks))[1] == []
    _, (warning,) = loaded(plugin(**hooks), plugin("short", turn=[Remove(TurnStep, step)]))
    assert 'of plugin "house" has no effect, because no TurnStep' in warning


def test_an_effect_places_by_the_base_games_first_way_whatever_else_there_is():
    def without_extend(old):
        return old.but(ways=("open", "grow"))

    grow = Way("grow", lambda game: game.me.tiles)
    renamed = plugin(
        placement=[
            Remove(Way, "extend"),
            grow,
            Wrap(Restriction, "tokens-match", without_extend),
            Wrap(Reward, "cave", without_extend),
            changed(Requirement, "connected", ways=("grow",)),
        ]
    )
    expected = legal(earning("feast", hand=["camp/feast"]))
    assert len(expected) > 2
    assert legal(earning("feast", Ruleset.load(renamed), hand=["camp/feast"])) == expected
    moved = [Remove(Way, "extend"), Way("anywhere", lambda game: False), grow.but(name="extend")]
    assert legal(earning("feast", Ruleset.load(plugin(placement=moved)), hand=["camp/feast"])) == expected


def test_an_effect_cannot_place_with_no_way_that_extends():
    kept = [changed(Restriction, "tokens-match", ways=()), changed(Reward, "cave", ways=())]
    gone = [Remove(Way, "extend"), Remove(Requirement, "connected"), *kept]
    rules = Ruleset.load(plugin(placement=gone))
    state = position(rules, **READY, moment={"step": "token"}, held=["feast"])
    assert 'no Way named "extend"' in failure(PluginError, state.apply, "token feast")


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_no_example_gets_a_warning_with_the_shipped_plugins(name):
    assert loaded(*PROMOS, "readings", EXAMPLES / f"{name}.py")[1] == []


def test_shipped_rules_that_do_conflict_get_one():
    assert len(loaded("readings", blind_refill, options=EVERY_READING)[1]) == 1


def games(rules):
    """All that can be seen of some games, from deals and with a tribe that has just been abandoned."""
    for seed in range(6):
        state, rng = rules.new_game(2 + seed % 3, seed), Random(seed)
        yield state.to_position()
        for _ in range(200):
            if state.is_over:
                break
            yield state.legal_actions(), state.scores
            state, emitted = state.step(rng.choice(state.legal_actions()))
            yield emitted
        yield state.is_over


@cache
def usual_games(preset):
    return list(games(load(preset=preset)))


BASE_DEFINITIONS = [(change.kind, change.name) for change in load()._rules.registry.changes]


@pytest.mark.parametrize(("kind", "name"), BASE_DEFINITIONS)
def test_removing_a_definition_of_base_changes_the_game_or_is_reported(kind, name):
    hook = next(hook for hook, kinds in GIVES.items() if KINDS[kind] in kinds)
    removal = plugin(**{hook.removeprefix("sapiens_"): [Remove(KINDS[kind], name)]})
    preset = "tabletop" if name == "remove" else "standard"  # under `standard`, that step removes no tile
    try:
        rules, said = loaded(removal, preset=preset)
    except SapiensError as error:
        rules, said = None, [describe(error)]
    if said:
        assert all(f'"{name}"' in message and 'plugin "house"' in message for message in said)
    elif KINDS[kind] in (Invariant, SetupInvariant):
        assert set(Checklist(load()).texts) - set(Checklist(rules).texts) == {name}
    else:
        try:
            assert any(now != then for now, then in zip(games(rules), usual_games(preset), strict=False))
        except SapiensError as error:  # a rule that still uses it
            assert name in describe(error)  # noqa: PT017


def camps(*changes):
    return [camp_rule(name, CAMP_CHANGES[how]()) for name, how in zip(("one", "two"), changes, strict=True)]


WARNINGS = {
    "a replacement over a wrap": camps("wrap", "replace"),
    "a replacement over another": [camp_two, camps("wrap", "replace")[1]],
    "a removal over a wrap": [camps("wrap", "wrap")[0], camp_rule("two", Remove(Bonus, "camp"))],
    "no pass": [plugin(turn=[Remove(UsualAction, "pass")])],
    "a changed bonus action": [plugin(turn=[changed(UsualAction, "bonus", effect=gain)])],
    "a skip with no step": [
        plugin(turn=[Remove(TurnStep, "token"), changed(UsualAction, "skip", effect=gain)])
    ],
}


CURES = {
    "a replacement over a wrap": 'load "two" first',
    "a replacement over another": "only one of the two",
    "a removal over a wrap": "only one of the two",
    "no pass": 'take "pass" out',
}


@pytest.mark.parametrize("name", WARNINGS)
def test_a_warning_gives_its_cure(name):
    warnings = loaded(*WARNINGS[name])[1]
    assert len(warnings) == (name in CURES)
    assert all(CURES[name] in warning for warning in warnings)


@pytest.mark.parametrize(
    "plugins",
    [WARNINGS["no pass"], [plugin(plugin=About(requires=("double-tiles",))), "double-tiles"]],
    ids=["a conflict", "a requirement"],
)
def test_a_warning_points_at_the_line_that_loads(plugins):
    with pytest.warns(UserWarning, match="house") as caught:
        Ruleset.load(*plugins)
    assert caught[0].filename == __file__
