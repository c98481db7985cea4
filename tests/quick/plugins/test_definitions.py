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
from support import earning, failure, plugin, points, told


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


def test_a_definition_that_was_pickled_before_a_field_was_added_has_its_default():
    scene = Scene("song")
    del vars(scene)["explained_with"]
    assert pickle.loads(pickle.dumps(scene)) == Scene("song")


def test_definitions_are_frozen_values():
    scene = Scene("song", "#112233")
    assert scene == Scene(name="song", colour="#112233") != scene.but(symbol="S")
    assert len({scene, scene.but()}) == 1
    assert len({hash(scene), hash(Scene("dance")), hash(Counter("song")), hash(Replace(scene))}) == 4
    assert repr(scene).startswith("Scene(name='song', text='', ")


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


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Scene(), "'name'"),
        (lambda: Scene("a", color="x"), 'did you mean "colour"'),
        (lambda: Scene("a", name="b"), "multiple values"),
        (lambda: Scene("a", "b", "c", "d"), "positional arguments"),
        (lambda: Bonus("camp", None), "'effect' must"),
        (lambda: Bonus("camp", same, explain="no"), "'explain' must"),
        (lambda: Bonus("camp", same, [1], (range(2),)), "'choices' must"),
        (lambda: Decision("a", same, none, Word.CELL), "'takes' must"),
        (lambda: ExtraAction("a", same, phases=Phase.PLACE), "'phases' must"),
        (lambda: Scene("song", "crimson"), "'colour' must"),
        (lambda: Scene("song", "#abc"), "'colour' must"),
        (lambda: Piece("wolf", '#"/><aa'), "'colour' must"),
        (lambda: Scene("song", symbol="abc"), "'symbol' must"),
        (lambda: Scene("song", symbol="\x1b"), "'symbol' must"),
        (lambda: Half("wild", matches="camp"), "'matches' must"),
        (lambda: Half("wild", lies_on="rock"), "'lies_on' must"),
        (lambda: Half("wild", partner_lies_on="rock"), "'partner_lies_on' must"),
        (lambda: Scene("song", "#00000x"), "'colour' must"),
        (lambda: Earning("a", "food", 1), "'amount' must"),
        (lambda: Restriction("a", none, halves="camp"), "'halves' must"),
        (lambda: Score("a", 1), "'value' must"),
        (lambda: TieBreak("a", 1), "'value' must"),
    ],
)
def test_a_definition_checks_its_fields(make, words):
    assert words in failure(PluginError, make)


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
    "a silent clash": ({"scene_bonuses": [Bonus("camp", same)]}, 'plugin "house" defines Bonus "camp"'),
    "replacing nothing": (
        {"scene_bonuses": [Replace(Bonus("kamp", same))]},
        'plugin "house" can only change what an earlier plugin',
    ),
    "the wrong hook": ({"setup": [Scene("song")]}, "Scene belongs in the hook sapiens_scene_bonuses"),
    "the wrong hook for a removal": (
        {"setup": [Remove(Scene, "camp")]},
        "Scene belongs in the hook sapiens_scene_bonuses",
    ),
    "no definition": ({"state": ["steak"]}, 'sapiens_state gave "steak"'),
    "a bad name": ({"scene_bonuses": [Scene("Song")]}, 'Scene "Song" needs a name of lower-case letters'),
    "a wrapper of another kind": (
        {"scene_bonuses": [Wrap(Bonus, "camp", lambda old: Token("camp", same))]},
        'plugin "house" wraps Bonus "camp" of plugin "base"',
    ),
    "a wrapper of another name": (
        {"scene_bonuses": [Wrap(Bonus, "camp", lambda old: old.but(name="fire"))]},
        'plugin "house" wraps Bonus "camp" of plugin "base"',
    ),
    "an unknown clause": (
        {"scene_bonuses": [Replace(Bonus("camp", same, clause="B10"))]},
        'there is no clause "B10"',
    ),
    "a bonus with no scene": ({"scene_bonuses": [Bonus("song", same)]}, 'no scene named "song"'),
    "a token with no scene": ({"scene_bonuses": [Token("song", same)]}, 'no scene named "song"'),
    "choices without takes": (
        {"actions": [ExtraAction("a", same, choices=none)]},
        "choices and takes go together",
    ),
    "takes without choices": (
        {"actions": [ExtraAction("a", same, takes=(Word.CELL,))]},
        "choices and takes go together",
    ),
    "takes with a type": ({"actions": [Decision("a", same, none, (int,))]}, "each entry of takes is a Word"),
    "a phase with no offers": (
        {"actions": [ExtraAction("a", same, phases=(Phase.OVER,))]},
        'no phase named "over"',
    ),
    "a verb of the core": ({"actions": [ExtraAction("take", same)]}, "another action starts with that word"),
    "one verb twice": (
        {"actions": [ExtraAction("a", same), Decision("a", same, none, (Word.CELL,))]},
        "another action starts with that word",
    ),
    "a veto on passing": ({"actions": [Veto("a", actions.Pass, none)]}, "on must be one of Place"),
    "matching nothing": ({"tile_types": [Half("wild", matches=("kamp",))]}, 'no half named "kamp"'),
    "an unknown terrain": (
        {"tile_types": [Half("wild", partner_lies_on=("swamp",))]},
        'no terrain named "swamp"',
    ),
    "an unknown way at a cave": (
        {"tile_types": [Half("wild", at_cave="upper")]},
        'no at_cave value named "upper"',
    ),
    "an unknown cave clause": ({"tile_types": [Half("wild", cave_clause="X1")]}, 'no clause named "X1"'),
    "counts as a list": (
        {"tile_types": [Tiles("a", ["camp/camp"])]},
        "counts must map each tile's notation to its number",
    ),
    "a tile of an unknown half": (
        {"tile_types": [Tiles("a", {"camp/wild": 1})]},
        'no scene or half named "wild"',
    ),
    "a negative count": (
        {"tile_types": [Tiles("a", {"camp/camp": -1})]},
        "the count of camp/camp must be a whole number",
    ),
    "a count as text": (
        {"tile_types": [Tiles("a", {"camp/camp": "1"})]},
        "the count of camp/camp must be a whole number",
    ),
    "restricting an unknown half": (
        {"placement": [Restriction("a", none, halves=("kamp",))]},
        'no half named "kamp"',
    ),
    "an unknown placeholder": (
        {"placement": [Restriction("a", none, "{half} of {tile}")]},
        'no placeholder named "tile"',
    ),
    "a first unknown placeholder": (
        {"placement": [Restriction("a", none, "{tile}}")]},
        'no placeholder named "tile"',
    ),
    "earning steaks": ({"placement": [Earning("a", "steak", none)]}, 'no kind of points named "steak"'),
    "reacting to an action": (
        {"reactions": [Reaction("a", actions.Place, same)]},
        "on must be a class from sapiens_rules.events other than",
    ),
    "reacting to text": (
        {"reactions": [Reaction("a", "Placed", same)]},
        "on must be a class from sapiens_rules.events other than",
    ),
    "reacting after the end": (
        {"reactions": [Reaction("a", events.GameEnded, same)]},
        "on must be a class from sapiens_rules.events other than",
    ),
    "a memory of a round": ({"state": [Memory("a", 0, lasts="round")]}, 'no lasts value named "round"'),
    "a memory of a list": ({"state": [Memory("a", [])]}, "[] is a list"),
    "an unknown setting": ({"setup": [Setting("hand", 5)]}, 'no setting named "hand"'),
    "100 players": ({"setup": [Replace(Setting("players", (2, 100)))]}, "expected a tuple of player counts"),
    "a hand of 0": ({"setup": [Replace(Setting("hand_size", 0))]}, "expected a whole number from 1 to 99"),
    "a pool of 100": (
        {"setup": [Replace(Setting("pool_size", 100))]},
        "expected a whole number from 1 to 99",
    ),
    "a hand as a flag": (
        {"setup": [Replace(Setting("hand_size", True))]},
        "expected a whole number from 1 to 99",
    ),
    "no player counts": ({"setup": [Replace(Setting("players", ()))]}, "expected a tuple of player counts"),
    "one player count": (
        {"setup": [Replace(Setting("discard_with", 2))]},
        "expected a tuple of player counts",
    ),
    "components as a table": (
        {"setup": [Replace(Setting("components", {}))]},
        "expected the path of a components file",
    ),
    "a removed setting": (
        {"setup": [Remove(Setting, "hand_size")]},
        'plugin "house" removes the Setting "hand_size"',
    ),
    "two anchors": ({"setup": [SetupStep("a", same, before="pool", after="hands")]}, "give before or after"),
    "an unknown anchor": ({"setup": [SetupStep("a", same, after="hand")]}, 'no setup step named "hand"'),
    "a circle": (
        {"setup": [SetupStep("a", same, after="b"), SetupStep("b", same, before="a")]},
        "its before and after lead round in a circle",
    ),
    "an option of a float": ({"options": [Option("a", 0.5)]}, "its default must be a bool"),
    "a preset outside the choices": (
        {"options": [Option("a", 1, (1, 2), presets={"tabletop": 3})]},
        "expected one of 1, 2",
    ),
    "an option too large to save": (
        {"options": [Option("a", 10**100 + 1)]},
        "100000000000000000000000000000000000000000000000000000000... could not be saved",
    ),
    "an option of text that cannot be saved": (
        {"options": [Option("a", "\ud800")]},
        '"\\ud800" could not be saved',
    ),
    "a default below the minimum": ({"options": [Option("a", 0, minimum=1)]}, "expected at least 1"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_names_the_plugin_and_the_cure(mistake):
    hooks, words = MISTAKES[mistake]
    message = failure(PluginError, house, **hooks)
    assert 'plugin "house"' in message
    assert words in message


def test_an_error_in_a_wrapper_names_both_plugins():
    assert failure(
        AttributeError, house, scene_bonuses=[Wrap(Bonus, "camp", lambda old: old.nothing)]
    ).endswith('; raised in the Wrap of Bonus "camp" of plugin "base" by plugin "house"')
