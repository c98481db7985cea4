"""The presets and options. Those that change one bonus are tested with it."""

import pytest

from sapiens_rules import Ruleset, SetupError
from sapiens_rules.testing import play, position
from support import failure, load

TABLE = {
    "remove_tiles": (False, True),
    "pool_discard": ("always", "two-players"),
    "feast_bonuses": (True, False),
    "cash_from": (2, 1),
    "bear_must_touch": (False, True),
    "fight_targets": ("pool-or-opponent", "any-hand"),
}


def test_each_preset_has_its_values():
    for column, preset in enumerate(["standard", "tabletop"]):
        assert load(preset=preset).options == {name: values[column] for name, values in TABLE.items()}


@pytest.mark.parametrize("name", TABLE)
def test_an_option_overrides_its_preset_and_nothing_else(name):
    standard, tabletop = TABLE[name]
    assert load(**{name: tabletop}).options == {**load().options, name: tabletop}
    assert load(preset="tabletop", **{name: standard}).options == {
        **load(preset="tabletop").options,
        name: standard,
    }


@pytest.mark.parametrize(("players", "removed"), [(2, 12), (3, 18), (4, 6)])
def test_remove_tiles(players, removed):
    assert len(load(remove_tiles=True).new_game(players, 0).removed) == removed
    assert load().new_game(players, 0).removed == ()


@pytest.mark.parametrize(("others", "phase"), [(1, "discard"), (2, "place")])
def test_pool_discard(others, phase):
    keys = {"hand": ["hunt/fire"] * 4, "pool": ["camp/hunt"] * 2, "others": [{}] * others}
    state = position(load(pool_discard="two-players"), **keys)
    assert play(state, "place hunt/fire c5 c4", "take camp/hunt").phase == phase


def test_a_choice_may_be_written_in_any_letter_case():
    assert load(fight_targets=" Any-Hand") == load(fight_targets="any-hand") != load()


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"preset": "tabeltop"}, 'no preset named "tabeltop"'),
        ({"preset": ["standard"]}, "no preset named ['standard']"),
        ({"options": ["cash_from"]}, "options must be a mapping of names to values"),
        ({"options": {"cash_form": 1}}, 'no option named "cash_form"'),
        ({"options": {"cash_from": 0}}, "option cash_from: expected at least 1"),
        ({"options": {"cash_from": "2"}}, "option cash_from: expected a whole number"),
        ({"options": {"cash_from": True}}, "option cash_from: expected a whole number"),
        ({"options": {"remove_tiles": 1}}, "option remove_tiles: expected true or false"),
        (
            {"options": {"pool_discard": "never"}},
            'option pool_discard: expected one of "always", "two-players"',
        ),
    ],
    ids=str,
)
def test_a_bad_preset_or_option_is_refused(keywords, words):
    assert words in failure(SetupError, Ruleset.load, **keywords)


@pytest.mark.parametrize(
    ("players", "seed", "words"),
    [
        (1, 0, "these rules are for 2, 3, 4 players"),
        (5, 0, "these rules are for 2, 3, 4 players"),
        ("2", 0, "these rules are for 2, 3, 4 players"),
        (2.0, 0, "these rules are for 2, 3, 4 players"),
        (True, 0, "these rules are for 2, 3, 4 players"),
        (2, "x", "a seed is a whole number"),
        (2, 1.5, "a seed is a whole number"),
        (2, True, "a seed is a whole number"),
    ],
)
def test_a_bad_player_count_or_seed_is_refused(players, seed, words):
    assert words in failure(SetupError, load().new_game, players, seed)
