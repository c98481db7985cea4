"""Finding and loading plugins, and the mistakes that pluggy would pass over."""

import importlib
import pickle
import re
import sys
import types
import zipfile
from pathlib import Path

import pytest

import camp_two
import sapiens_base
from sapiens_rules import PluginError, Record, Ruleset
from sapiens_rules._formats import pickles
from sapiens_rules._loading.plugins import installed, shipped
from sapiens_rules.plugin import About, Bonus, Replace, Scene, hookimpl
from sapiens_rules.testing import play
from support import earning, failure, plugin, points

SOURCE = Path(camp_two.__file__).read_text()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Installs distributions in a folder of their own."""

    def install(name, points, source=SOURCE, folder=tmp_path, info="{}-2.5.dist-info", metadata="METADATA"):
        info = folder / info.format(name)
        info.mkdir(parents=True)
        (info / metadata).write_text(
            f"Metadata-Version: 2.1\nName: {name}\nVersion: 2.5\nSummary: Version: 9\n"
        )
        (info / "entry_points.txt").write_text(
            f"[a]\nx = y\n[sapiens_rules]\n# a = b\n{points}\n\n[z]\nz = z\n"
        )
        (folder / f"{name}.py").write_text(source)
        importlib.invalidate_caches()
        monkeypatch.delitem(sys.modules, name, raising=False)

    monkeypatch.syspath_prepend(tmp_path)
    return install


def camp_gives(rules):
    return points(play(earning("camp", rules), "bonus camp"))[1]


def test_base_comes_first_whether_or_not_it_is_named():
    expected = {"base": "1.0", "double-tiles": "1.0"}
    for plugins in ["double-tiles"], ["double-tiles", "base"], [sapiens_base, "double-tiles"]:
        assert list(Ruleset.load(*plugins).plugins.items()) == list(expected.items())


def test_a_plugin_is_a_name_a_module_a_file_or_an_object(site):
    site("by_name", "named = by_name")
    plugins = {"named": "named", "camp-two": camp_two}
    assert [camp_gives(Ruleset.load(source)) for source in (*plugins.values(), Path(camp_two.__file__))] == [
        2
    ] * 3
    assert Ruleset.load("named").plugins["named"] == "2.5"
    assert Ruleset.load(camp_two).plugins["camp-two"] == "0"
    assert list(Ruleset.load(plugin("ShyBears2", state=[])).plugins) == ["base", "shy-bears2"]


def test_an_entry_point_may_name_an_object_and_gives_the_plugin_its_name(site):
    source = f"{SOURCE}\nimport sys, types\nouter = types.SimpleNamespace(inner=sys.modules[__name__])"
    source += (
        "\nfrom sapiens_rules.plugin import About\nsapiens_plugin = hookimpl(lambda: About('other', '3'))"
    )
    site("holder", "held = holder : outer.inner", source, info="{}.egg-info", metadata="PKG-INFO")
    assert Ruleset.load("held").plugins == {"base": "1.0", "held": "3"}


@pytest.mark.parametrize(
    ("file", "name"), [("2_camps.py", "rule-2-camps"), ("My Rule.py", "my-rule"), ("camp.v2.py", "camp.v2")]
)
def test_a_file_is_named_after_its_stem(tmp_path, file, name):
    (tmp_path / file).write_text(f"{SOURCE}\n__version__ = 1.5")
    assert Ruleset.load(tmp_path / file).plugins == {"base": "1.0", name: "1.5"}


def test_a_file_runs_as_a_module_would_and_leaves_no_trace(tmp_path):
    extra = "\nimport dataclasses\n@dataclasses.dataclass\nclass A:\n    x: 'int'"
    extra += "\nassert __file__.endswith('a.py')"
    (tmp_path / "a.py").write_text(f"{SOURCE}{extra}\nassert camp.__annotations__['game'] is Game")
    before = set(sys.modules)
    assert camp_gives(Ruleset.load(tmp_path / "a.py")) == 2
    assert set(sys.modules) == before


@pytest.mark.parametrize(
    ("module", "file", "name"),
    [
        ("__main__", "x/my_script.py", "my-script"),
        ("__mp_main__", "x/b.py", "b"),
        ("__main__", None, "main"),
        ("a.b.c_d", "e.py", "c-d"),
    ],
)
def test_a_module_is_named_after_its_last_part_or_its_script(module, file, name):
    thing = types.ModuleType(module)
    vars(thing).update(
        {"__file__": file} if file else {}, sapiens_scene_bonuses=camp_two.sapiens_scene_bonuses
    )
    assert list(Ruleset.load(thing).plugins)[1] == name


def test_a_plugin_that_is_not_asked_for_is_not_imported(site):
    site("unasked", "unasked = unasked", "raise SystemExit")
    assert camp_gives(Ruleset.load()) == 3
    assert "unasked" not in sys.modules


def test_two_rulesets_never_affect_each_other():
    plain, changed = Ruleset.load(), Ruleset.load(camp_two)
    assert [camp_gives(rules) for rules in (plain, changed, plain, Ruleset.load())] == [3, 2, 3, 3]


@pytest.mark.filterwarnings("ignore:.*erases")
def test_plugins_and_their_hooks_apply_in_the_order_of_loading():
    class Two:
        @hookimpl
        def sapiens_scene_bonuses(self):
            return Scene("a")

        @hookimpl(specname="sapiens_scene_bonuses")
        def sapiens_scene_bonuses_too(self):
            return [Scene("b")]

        @hookimpl(optionalhook=True)
        def sapiens_of_a_later_release(self): ...

        sapiens_note = "not a function"

    assert Ruleset.load(plugin(scene_bonuses=[Scene("c")]), Two()).scenes[8:] == ("c", "a", "b")
    five = plugin(scene_bonuses=[Replace(Bonus("camp", lambda game: game.gain(shelter=5)))])
    assert (camp_gives(Ruleset.load(five, camp_two)), camp_gives(Ruleset.load(camp_two, five))) == (2, 5)


def test_a_plugin_in_a_zip_file_is_found(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.writestr("zipped.py", SOURCE)
        archive.writestr("zipped-1.dist-info/METADATA", "Name: zipped\nVersion: 1")
        archive.writestr("zipped-1.dist-info/entry_points.txt", "[sapiens_rules]\nzipped = zipped")
    monkeypatch.syspath_prepend(tmp_path / "app.zip")
    assert camp_gives(Ruleset.load("zipped")) == 2
    assert Ruleset.load("zipped").plugins["zipped"] == "1"


def test_a_file_may_declare_its_encoding(tmp_path):
    (tmp_path / "a.py").write_text(f"# coding: latin-1\n{SOURCE}# é", "latin-1")
    assert camp_gives(Ruleset.load(tmp_path / "a.py")) == 2


def test_two_entry_points_of_one_name_are_refused(site):
    site("one", "twin = one")
    site("two", "twin = two")
    assert failure(PluginError, Ruleset.load, "twin") in {
        f'plugin "twin" is offered by both {owners}; uninstall or rename one'
        for owners in ("one and two", "two and one")
    }


def test_a_plugin_that_fails_to_import_is_named(site, tmp_path):
    site("broken", "broken = broken", "1 / 0")
    expected = 'plugin "broken" failed to import: ZeroDivisionError: division by zero'
    assert (
        failure(PluginError, Ruleset.load, "broken")
        == failure(PluginError, Ruleset.load, tmp_path / "broken.py")
        == expected
    )


def hooks(**functions):
    return type("house", (), functions)()


MISTAKES = {
    "an unknown name": (["double-tile"], 'no plugin named "double-tile"'),
    "a file given as text": (["rule.py"], 'no plugin named "rule.py"'),
    "a missing file": ([Path("no-such-rule.py")], "No such file or directory"),
    "a misspelt hook": (
        [hooks(sapiens_scene_bonus=hookimpl(lambda self: []))],
        'no hook named "sapiens_scene_bonus"',
    ),
    "no decorator": ([hooks(sapiens_setup=lambda self: [])], "sapiens_setup is not marked as a hook"),
    "no hook": ([hooks()], "it has no hook"),
    "tryfirst": (
        [hooks(sapiens_setup=hookimpl(tryfirst=True)(lambda self: []))],
        "sapiens_setup asks pluggy to reorder or wrap hooks",
    ),
    "trylast": (
        [hooks(sapiens_setup=hookimpl(trylast=True)(lambda self: []))],
        "sapiens_setup asks pluggy to reorder or wrap hooks",
    ),
    "wrapper": (
        [hooks(sapiens_setup=hookimpl(wrapper=True)(lambda self: (yield)))],
        "sapiens_setup asks pluggy to reorder or wrap hooks",
    ),
    "hookwrapper": (
        [hooks(sapiens_setup=hookimpl(hookwrapper=True)(lambda self: (yield)))],
        "sapiens_setup asks pluggy to reorder or wrap hooks",
    ),
    "a missing requirement": (
        [plugin(plugin=About(requires=("base", "double-tiles")))],
        'plugin "house" requires "double-tiles"',
    ),
    "a requirement as text": (
        [plugin(plugin=About(requires="base"))],
        "sapiens_plugin must return one About",
    ),
    "two abouts": ([plugin(plugin=[About(), About()])], "sapiens_plugin must return one About"),
    "a bad name": ([plugin(plugin=About("My Rule"))], 'plugin "My Rule" needs a name of lower-case letters'),
    "one name twice": ([plugin(state=[]), plugin(state=[])], 'two plugins are named "house"'),
    "one plugin twice": ([camp_two, camp_two], 'plugin "camp-two" is given twice'),
    "a class": ([type(plugin("MyRule", state=[]))], 'plugin "my-rule" is a class'),
    "a list": ([["base"]], "['base'] is not a plugin"),
    "none": ([None], "None is not a plugin"),
    "a missing rulebook": (
        [plugin(plugin=About(rulebook="no-such-rulebook.md"))],
        "[Errno 2] No such file or directory",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_names_the_plugin_and_the_cure(mistake):
    plugins, words = MISTAKES[mistake]
    assert words in failure(PluginError, Ruleset.load, *plugins)


def test_an_argument_that_the_hook_lacks_is_named():
    message = failure(PluginError, Ruleset.load, hooks(sapiens_setup=hookimpl(lambda self, game: [])))
    assert re.fullmatch(
        r"""plugin "house": \w[^\n]*'game'.*; take only the arguments that the hook offers""", message
    )


def test_an_error_in_a_hook_names_the_plugin():
    thing = hooks(sapiens_setup=hookimpl(lambda self: 1 / 0))
    assert failure(ZeroDivisionError, Ruleset.load, thing).endswith(
        '; raised in the hook sapiens_setup of plugin "house"'
    )


def test_a_rulebook_gives_clauses_and_may_not_take_anothers_id(tmp_path):
    (book := tmp_path / "rules.md").write_text(
        "# R\n\n- **R1** One **é**\n  two.\n\nProse.\n\nMore.\n- **R2** Three.\n", "utf-8"
    )
    rules = Ruleset.load(plugin(plugin=About(requires=("base",), rulebook=book)))
    assert (rules.clause("R1"), rules.clause("R2")) == ("One **é** two.", "Three.")
    book.write_text("\n- **P6** Mine.")
    assert failure(PluginError, Ruleset.load, plugin(plugin=About(rulebook=book))) == (
        'plugin "house": clause P6 exists already; choose another id'
    )


def elsewhere(rules, monkeypatch):
    """The rules as a process that has never seen them would unpickle them."""
    data = pickle.dumps(rules)
    pickles._by_token.clear()
    return lambda: pickle.loads(data)


def test_a_module_pickles_by_import_path_and_else_by_its_source(tmp_path, monkeypatch):
    (tmp_path / "far_away.py").write_text(SOURCE)
    with monkeypatch.context() as here:
        here.syspath_prepend(tmp_path)
        rules = Ruleset.load(module := importlib.import_module("far_away"))
        assert elsewhere(rules, here)()._rules.plugins[1].thing is module
    unpickle = elsewhere(rules, monkeypatch)
    del sys.modules["far_away"]
    (tmp_path / "far_away.py").unlink()
    assert (unpickle(), camp_gives(unpickle())) == (rules, 2)


def test_a_module_that_is_not_the_imported_one_travels_as_source(tmp_path, monkeypatch):
    (file := tmp_path / "x.py").write_text(SOURCE.replace("shelter=2", "shelter=7"))
    impostor = types.ModuleType("camp_two")
    vars(impostor).update(__file__=str(file), sapiens_scene_bonuses=camp_two.sapiens_scene_bonuses)
    assert camp_gives(elsewhere(Ruleset.load(impostor), monkeypatch)()) == 7


def test_a_module_with_no_source_must_be_installed_where_it_is_unpickled(monkeypatch):
    thing = types.ModuleType("made_up")
    thing.sapiens_scene_bonuses = camp_two.sapiens_scene_bonuses
    unpickle = elsewhere(Ruleset.load(thing), monkeypatch)
    assert failure(PluginError, unpickle) == 'plugin "made_up" cannot be imported here; install it'


def test_a_hook_gets_an_argument_that_has_a_default_and_may_return_nothing():
    seen = []
    Ruleset.load(hooks(sapiens_state=hookimpl(lambda self, scenes=(): seen.append(scenes))))
    assert seen == [Ruleset.load().scenes]


def test_the_shipped_plugins_are_told_from_other_installed_ones(site):
    site("other", "a-first = other")
    assert installed()[0].name == "a-first"
    assert list(shipped.__wrapped__()) == ["base", "double-tiles", "mountain-tiles", "readings"]


def test_an_edit_to_an_installed_plugin_is_a_change_of_the_rules(site, tmp_path):
    site("by_edit", "edited = by_edit")
    stored = Record.start(Ruleset.load("edited").new_game(2, 0)).to_json()
    (tmp_path / "by_edit.py").write_text(f"{SOURCE}\nSHELTER = 9\n")
    importlib.reload(sys.modules["by_edit"])
    with pytest.warns(UserWarning, match="edited has been edited"):
        Record.from_json(stored)
