"""Rules files and flags combine in one order, and no value that is stated is dropped."""

import json
from argparse import ArgumentParser

from hypothesis import example, given
from hypothesis import strategies as st

from sapiens_rules._cli.flags import add_comparison_flags, load_both
from support import PROMOS, SAMPLES, load

LAYERS = st.fixed_dictionaries(
    {},
    optional={
        "plugins": st.lists(st.sampled_from(PROMOS), unique=True, max_size=1),
        "preset": st.sampled_from(["standard", "tabletop"]),
        "options": st.dictionaries(st.just("cash_from"), st.integers(1, 3))
        | st.dictionaries(st.just("remove_tiles"), st.booleans()),
    },
)


def both(*words):
    add_comparison_flags(parser := ArgumentParser())
    return load_both(parser.parse_args(map(str, words)))


def expected(layers):
    plugins = dict.fromkeys(name for layer in layers for name in layer.get("plugins", ()))
    preset = ["standard", *(layer["preset"] for layer in layers if "preset" in layer)][-1]
    options = {name: value for layer in layers for name, value in layer.get("options", {}).items()}
    return load(*plugins, preset=preset, **options)


@given(layers=st.lists(LAYERS, min_size=4, max_size=4))
@example(
    layers=[{"plugins": ["double-tiles"]}, {"options": {"cash_from": 1}}, {"options": {"cash_from": 3}}, {}]
)
@example(layers=[{}, {}, {"options": {"cash_from": 2}}, {"preset": "tabletop"}])
def test_the_last_value_that_is_stated_holds(layers, tmp_path_factory):
    words, folder = [], tmp_path_factory.mktemp("rules")
    for prefix, file, flags in ("baseline-", *layers[:2]), ("", *layers[2:]):
        (path := folder / f"{prefix}rules.json").write_text(json.dumps(file))
        words += [
            f"--{prefix}rules={path}",
            *(f"--{prefix}plugin={name}" for name in flags.get("plugins", ())),
        ]
        words += [f"--{prefix}preset={flags['preset']}"] if "preset" in flags else []
        words += [f"--{prefix}option={name}={value}" for name, value in flags.get("options", {}).items()]
    baseline, variant = both(*words)
    assert baseline == expected(layers[:2])
    assert variant == expected(layers)


def test_a_file_may_set_an_option_of_a_plugin_that_is_named_elsewhere(tmp_path):
    (path := tmp_path / "try.toml").write_text('[options]\nbonus_per = "edge"')
    for flag in "--baseline-plugin", "--plugin":
        assert both(flag, "readings", "--rules", path)[1] == load("readings", bonus_per="edge")


def test_the_baselines_components_last_under_a_rules_file(tmp_path):
    (path := tmp_path / "try.toml").write_text("[options]\ncash_from = 3")
    assert "own components" in repr(
        both("--baseline-components", SAMPLES / "components-1.toml", "--rules", path)[1]
    )


def test_a_file_that_lists_every_plugin_gives_their_order(tmp_path):
    (path := tmp_path / "try.toml").write_text('plugins = ["mountain-tiles", "double-tiles"]')
    assert both("--baseline-plugin=double-tiles", "--rules", path)[1] == load(*reversed(PROMOS))


def test_a_second_rules_file_is_refused(cli):
    assert "--rules is given twice" in cli("demo", "--rules=a.toml", "--rules=b.toml").err
