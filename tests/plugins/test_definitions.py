"""Adding, replacing, wrapping and removing definitions, and the mistakes that are caught at load."""

import pickle

import pytest

from house_rules import house
from sapiens_rules import Narrator, PluginError, Ruleset, actions, events
from sapiens_rules.plugin import (
    Bonus,
    Counter,
    Decision,
    Earning,
    ExtraAction,
    Half,
    Invariant,
    Memory,
    Option,
    Phase,
    Piece,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Scene,
    Score,
    Setting,
    SetupInvariant,
    SetupStep,
    TieBreak,
    Tiles,
    Token,
    Veto,
    Word,
    Wrap,
    hookimpl,
)
from sapiens_rules.testing import play
from support import EVERY_READING, PROMOS, earning, failure, load, plugin, points, told


def same(game, *_):
    return game


def none(game, *_):
    return []


def test_a_wrapper_builds_on_the_earlier_definition_and_gets_a_clause():
    def more(old):
        return old.but(effect=lambda game: old.effect(game).gain(food=1))

    rules = house(scene_bonuses=[Wrap(Bonus, "camp", more)])
    assert told(earning("camp", rules), "bonus camp")[1:3] == [
        "p0 gains 3 shelter (house.camp)",
        "p0 gains 1 food (house.camp)",
    ]
    assert rules.clause("house.camp") == 'As B2, changed by plugin "house".'
    first = plugin("first", scene_bonuses=[Replace(Bonus("camp", same, text="Nothing."))])
    twice = Ruleset.load(first, plugin(scene_bonuses=[Wrap(Bonus, "camp", more)]))
    assert twice.clause("house.camp") == 'As first.camp, changed by plugin "house".'


def test_a_removed_bonus_is_earned_by_nothing():
    state = earning("camp", house(scene_bonuses=[Remove(Bonus, "camp")]), held=["camp"])
    assert (state.waiting, points(play(state, "token camp"))) == ((), (4, 0))


def test_clause_ids_carry_the_plugins_name():
    rules = house(
        reactions=[
            Reaction("a", events.Passed, same, text="One."),
            Reaction("b", events.Passed, same, clause="a", text="Two."),
            Reaction("c", events.Passed, same),
            Reaction("d", events.Passed, same, clause="house.a"),
        ],
        state=[Counter("e", text="A counter is never cited.")],
    )
    assert {id: text for id, text in rules.clauses.items() if "." in id} == {
        "house.a": "One. Two.",
        "house.c": 'See Reaction "c" of plugin "house".',
    }


def test_what_each_plugin_changes_is_known():
    given = [Scene("song"), Replace(Bonus("camp", same)), Wrap(Bonus, "fire", same), Remove(Token, "hunt")]
    changes = [
        change[1:4]
        for change in house(scene_bonuses=given)._rules.registry.changes
        if change.plugin == "house"
    ]
    assert changes == [
        ("adds", "Scene", "song"),
        ("replaces", "Bonus", "camp"),
        ("wraps", "Bonus", "fire"),
        ("removes", "Token", "hunt"),
    ]


def test_options_reach_the_hooks_and_may_add_a_preset():
    class Songs:
        @hookimpl
        def sapiens_options(self):
            yield Option("songs", 1, choices=(1, 2, 3), minimum=1, presets={"choir": 3})
            yield Option("key", "C", choices=("c", "C"))

        @hookimpl
        def sapiens_scene_bonuses(self, options):
            return [Scene(f"song{n}") for n in range(options["songs"])]

    assert [len(Ruleset.load(Songs(), preset=name).scenes) for name in ("standard", "tabletop", "choir")] == [
        9,
        9,
        11,
    ]
    rules = Ruleset.load(Songs(), preset="choir", options={"songs": 2, "key": "C"})
    assert (len(rules.scenes), rules.options["key"]) == (10, "C")
    assert repr(rules) == "<Ruleset of base + songs, preset choir, songs=2>"


def test_definitions_are_frozen_values():
    scene = Scene("song", "#112233")
    assert scene == Scene(name="song", colour="#112233") != scene.but(symbol="S")
    assert len({scene, scene.but()}) == 1
    assert len({hash(scene), hash(Scene("dance")), hash(Counter("song")), hash(Replace(scene))}) == 4
    assert (
        repr(scene)
        == "Scene(name='song', text='', clause='', title='', stated_in=(), colour='#112233', symbol='')"
    )
    with pytest.raises(AttributeError):
        scene.name = "other"


def test_a_pickle_that_is_older_than_a_field_gets_its_default():
    scene = Scene("song", "#112233")
    del vars(scene)["stated_in"]
    assert pickle.loads(pickle.dumps(scene)) == Scene("song", "#112233")


def test_a_clause_and_a_name_have_a_title_that_is_given_or_made():
    rules = house(
        reactions=[
            Reaction("a-b_c", events.Passed, same),
            Reaction("d", events.Passed, same, clause="e-f", text="Text.", title="Given"),
            Reaction("g", events.Passed, same, clause="e-f", text="More."),
            Reaction("h", events.Passed, same, clause="i-j", text="Text."),
            Reaction("k", events.Passed, same, text="Text."),
            Reaction("l", events.Passed, same, clause="k", text="More.", title="Later"),
        ],
        state=[Counter("gold", title="gold piece")],
    )
    titles = [rules.rule(f"house.{name}").title for name in ("a-b_c", "e-f", "i-j", "k")]
    assert titles == ["A b c", "Given", "I j", "Later"]
    assert Narrator(rules).say("gold") == "gold piece"


def test_a_wrap_does_not_inherit_the_title_of_what_it_wraps():
    titled = plugin("first", scene_bonuses=[Replace(Bonus("camp", same, title="Tents", text="Nothing."))])
    rules = Ruleset.load(titled, plugin(scene_bonuses=[Wrap(Bonus, "camp", same)]))
    assert rules.rule("house.camp").title == "Camp"


def test_the_clause_of_each_definition_of_the_shipped_plugins(snapshot):
    changes = load(*PROMOS, "readings", **EVERY_READING)._rules.registry.changes
    assert "\n".join(f"{c.clause}: {c.kind} {c.name}" for c in changes if c.clause) == snapshot


def test_a_copy_for_a_worker_has_no_invariant_no_old_definition_and_no_path():
    registry = house(scene_bonuses=[Replace(Bonus("camp", same))])._rules.registry
    light = registry.for_play()
    assert (light[Invariant], light[SetupInvariant]) == ({}, {})
    assert light[Setting]["components"].definition == Setting("components", "")
    assert {(change.old, change.new) for change in light.changes} == {(None, None)}
    assert light[Bonus] == registry[Bonus]
    assert light[Setting].keys() == registry[Setting].keys()
    assert registry[Invariant]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Scene(),
        lambda: Scene("a", color="x"),
        lambda: Scene("a", name="b"),
        lambda: Scene("a", "b", "c", "d"),
        lambda: Counter("a", name="b"),
    ],
    ids=["missing", "misspelt", "twice", "too many", "twice with all given"],
)
def test_a_definition_checks_its_fields(make, snapshot):
    assert failure(PluginError, make) == snapshot


def test_limits_are_inclusive():
    settings = [
        Setting("players", range(1, 100)),
        Setting("hand_size", 1),
        Setting("pool_size", 99),
        Setting("discard_with", ()),
    ]
    rules = house(
        setup=[*map(Replace, settings)],
        scene_bonuses=[Scene("a", "#ABCdef", "AB")],
        tile_types=[Tiles("a", {"a/a": 0})],
    )
    assert rules.player_counts == tuple(range(1, 100))


MISTAKES = {
    "a silent clash": {"scene_bonuses": [Bonus("camp", same)]},
    "replacing nothing": {"scene_bonuses": [Replace(Bonus("kamp", same))]},
    "the wrong hook": {"setup": [Scene("song")]},
    "the wrong hook for a removal": {"setup": [Remove(Scene, "camp")]},
    "no definition": {"state": ["steak"]},
    "a bad name": {"scene_bonuses": [Scene("Song")]},
    "a wrapper of another kind": {"scene_bonuses": [Wrap(Bonus, "camp", lambda old: Token("camp", same))]},
    "a wrapper of another name": {"scene_bonuses": [Wrap(Bonus, "camp", lambda old: old.but(name="fire"))]},
    "an unknown clause": {"scene_bonuses": [Replace(Bonus("camp", same, clause="B10"))]},
    "a bonus with no scene": {"scene_bonuses": [Bonus("song", same)]},
    "a token with no scene": {"scene_bonuses": [Token("song", same)]},
    "an effect that is none": {"scene_bonuses": [Replace(Bonus("camp", None))]},
    "an explanation as text": {"scene_bonuses": [Replace(Bonus("camp", same, explain="no"))]},
    "choices as a list": {"scene_bonuses": [Replace(Bonus("camp", same, [1], (range(2),)))]},
    "choices without takes": {"actions": [ExtraAction("a", same, choices=none)]},
    "takes without choices": {"actions": [ExtraAction("a", same, takes=(Word.CELL,))]},
    "takes as one word": {"actions": [Decision("a", same, none, Word.CELL)]},
    "takes with a type": {"actions": [Decision("a", same, none, (int,))]},
    "phases as one phase": {"actions": [ExtraAction("a", same, phases=Phase.PLACE)]},
    "a phase with no offers": {"actions": [ExtraAction("a", same, phases=(Phase.OVER,))]},
    "a verb of the core": {"actions": [ExtraAction("take", same)]},
    "one verb twice": {"actions": [ExtraAction("a", same), Decision("a", same, none, (Word.CELL,))]},
    "a veto on passing": {"actions": [Veto("a", actions.Pass, none)]},
    "a colour by name": {"scene_bonuses": [Scene("song", "crimson")]},
    "a short colour": {"scene_bonuses": [Scene("song", "#abc")]},
    "a colour with markup": {"state": [Piece("wolf", '#"/><aa')]},
    "a long symbol": {"scene_bonuses": [Scene("song", symbol="abc")]},
    "a control symbol": {"scene_bonuses": [Scene("song", symbol="\x1b")]},
    "matching nothing": {"tile_types": [Half("wild", matches=("kamp",))]},
    "matches as text": {"tile_types": [Half("wild", matches="camp")]},
    "lies_on as text": {"tile_types": [Half("wild", lies_on="rock")]},
    "partner_lies_on as text": {"tile_types": [Half("wild", partner_lies_on="rock")]},
    "an unknown terrain": {"tile_types": [Half("wild", partner_lies_on=("swamp",))]},
    "an unknown way at a cave": {"tile_types": [Half("wild", at_cave="upper")]},
    "an unknown cave clause": {"tile_types": [Half("wild", cave_clause="X1")]},
    "counts as a list": {"tile_types": [Tiles("a", ["camp/camp"])]},
    "a tile of an unknown half": {"tile_types": [Tiles("a", {"camp/wild": 1})]},
    "a negative count": {"tile_types": [Tiles("a", {"camp/camp": -1})]},
    "a count as text": {"tile_types": [Tiles("a", {"camp/camp": "1"})]},
    "restricting an unknown half": {"placement": [Restriction("a", none, halves=("kamp",))]},
    "an unknown placeholder": {"placement": [Restriction("a", none, "{half} of {tile}")]},
    "a first unknown placeholder": {"placement": [Restriction("a", none, "{tile}}")]},
    "a colour past f": {"scene_bonuses": [Scene("song", "#00000x")]},
    "earning steaks": {"placement": [Earning("a", "steak", none)]},
    "earning a number": {"placement": [Earning("a", "food", 1)]},
    "halves as text": {"placement": [Restriction("a", none, halves="camp")]},
    "reacting to an action": {"reactions": [Reaction("a", actions.Place, same)]},
    "reacting to text": {"reactions": [Reaction("a", "Placed", same)]},
    "reacting after the end": {"reactions": [Reaction("a", events.GameEnded, same)]},
    "a memory of a round": {"state": [Memory("a", 0, lasts="round")]},
    "a memory of a list": {"state": [Memory("a", [])]},
    "a score that is a number": {"scoring": [Score("a", 1)]},
    "a tie-break that is a number": {"scoring": [TieBreak("a", 1)]},
    "an unknown setting": {"setup": [Setting("hand", 5)]},
    "100 players": {"setup": [Replace(Setting("players", (2, 100)))]},
    "a hand of 0": {"setup": [Replace(Setting("hand_size", 0))]},
    "a pool of 100": {"setup": [Replace(Setting("pool_size", 100))]},
    "a hand as a flag": {"setup": [Replace(Setting("hand_size", True))]},
    "no player counts": {"setup": [Replace(Setting("players", ()))]},
    "one player count": {"setup": [Replace(Setting("discard_with", 2))]},
    "components as a table": {"setup": [Replace(Setting("components", {}))]},
    "a removed setting": {"setup": [Remove(Setting, "hand_size")]},
    "two anchors": {"setup": [SetupStep("a", same, before="pool", after="hands")]},
    "an unknown anchor": {"setup": [SetupStep("a", same, after="hand")]},
    "a circle": {"setup": [SetupStep("a", same, after="b"), SetupStep("b", same, before="a")]},
    "an option of a float": {"options": [Option("a", 0.5)]},
    "a preset outside the choices": {"options": [Option("a", 1, (1, 2), presets={"tabletop": 3})]},
    "an option too large to save": {"options": [Option("a", 10**100 + 1)]},
    "an option of text that cannot be saved": {"options": [Option("a", "\ud800")]},
    "a default below the minimum": {"options": [Option("a", 0, minimum=1)]},
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_names_the_plugin_and_the_cure(mistake, snapshot):
    message = failure(PluginError, house, **MISTAKES[mistake])
    assert 'plugin "house"' in message
    assert message == snapshot


def test_an_error_in_a_wrapper_names_both_plugins():
    assert failure(
        AttributeError, house, scene_bonuses=[Wrap(Bonus, "camp", lambda old: old.nothing)]
    ).endswith('; raised in the Wrap of Bonus "camp" of plugin "base" by plugin "house"')
