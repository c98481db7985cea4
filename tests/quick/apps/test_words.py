"""Every sentence is a code with values, which a narrator says in a language and with names."""

import io
import pickle
import re
from importlib.resources import files
from random import Random

import pytest
from babel.messages.pofile import read_po

import redraw
from english import PACKAGES, english
from sapiens_rules import Cell, FormatError, Narrator, Record, Ruleset, SetupError
from sapiens_rules._render.catalogues import read_po as read_ours
from sapiens_rules.plugin import About, Bonus, Replace
from sapiens_rules.testing import play, position
from sapiens_rules.testing._generator import candidates
from support import EVERY_READING, PROMOS, failure, load, plugin, random_record

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}
ENGLISH = re.compile(r"[A-Za-z]{3}")


@pytest.mark.parametrize("package", PACKAGES)
def test_each_catalogue_is_whole_and_is_read_as_babel_reads_it(package):
    data = (files(package) / "locale" / "ja.po").read_bytes()
    translations, problems = read_ours(data, package)
    ours = {english: translation.text(None) for (_, english), translation in translations.items()}
    assert problems == []
    assert ours == {message.id: message.string for message in read_po(io.BytesIO(data)) if message.id}
    assert (sorted(ours), b"model-translated" in data) == (sorted(english(package)), True)
    for source, translated in ours.items():
        assert sorted(re.findall(r"\{.+?\}", source)) == sorted(re.findall(r"\{.+?\}", translated))


@pytest.mark.parametrize("options", [{}, EVERY_READING], ids=["usual", "readings"])
def test_a_game_in_japanese_has_no_english(options):
    rules = load(*PROMOS, "readings", **options)
    say, record, said = Narrator(rules, "ja", ["赤", "青", "緑"]).say, random_record(rules, 3, seed=1), set()
    for state, told in zip(record.states, record.events, strict=False):
        view = state.view(state.current_player)
        things = [view, *told, *(x for c in view.choices()[:9] for x in (c, c.action, *c.picks))]
        for action, _ in zip(candidates(state, Random(0)), range(6), strict=False):
            refusal = state.why_illegal(action)
            things += [refusal] * bool(refusal)
        said.update(map(say, things))
    said.update(
        say(part) for c in rules.clauses if "." not in c for part in (rules.rule(c), rules.rule(c).title)
    )
    said.add(record.state.to_text(Narrator(rules, "ja")))
    assert [text for text in said if ENGLISH.search(re.sub(r"`.+?`", "", text))] == []


def test_a_refusal_has_a_code_and_details():
    error = position(**READY).why_illegal("place hunt/fire c3 b3")
    assert (error.code, error.details["cell"], error.details["other"]) == ("halves-clash", Cell("b3"), "camp")
    assert pickle.loads(pickle.dumps(error)).details == error.details
    assert Narrator(load(), "ja").say(error) == "b3の火が、b2の野営に接してしまいます\uff08P6\uff09"


def test_a_plain_sentence_loses_nothing_and_a_plugin_may_translate_it(tmp_path):
    error = position(load(redraw), food=2).why_illegal("redraw")
    assert (error.code, Narrator(load(redraw), "ja").say(error)[:18]) == (
        "redraw.redraw",
        "the stack is empty",
    )
    (tmp_path / "fr.po").write_text('msgid "the stack is empty"\nmsgstr "la pioche est vide"\n', "utf-8")
    rules = Ruleset.load(redraw, plugin(plugin=About(catalogues=tmp_path)))
    french = Narrator(rules, "fr_FR")
    assert french.say(error) == "la pioche est vide (redraw.redraw)"
    assert french.say(rules.parse("pass")) == "pass"
    (tmp_path / "fr.po").write_text("msgid oops")
    assert "fr.po, line 1" in failure(FormatError, Narrator, rules, "fr")


def test_names_are_only_text():
    say = Narrator(load(), names=["{seat} <b>", "Blue"]).say
    assert say(position().view(0)).startswith("{seat} <b> can place no tile")
    assert "<b>" not in position().to_svg(narrator=Narrator(load(), names=["<b>", "Blue"]))


def test_an_unknown_language_is_english_with_a_warning():
    with pytest.warns(UserWarning, match="known: en, ja"):
        assert Narrator(load(), "xx").say(load().parse("pass")) == "pass"
    assert "one thing at a time" in failure(SetupError, Narrator(load()).say, [])


def test_players_see_no_internals_and_nobody_is_blamed_for_the_deal():
    state, told = position(**READY, held=["picking"]).step("token picking")
    assert Narrator(load()).say(told[-1]) == "the plains are open to picking"
    assert "plains-open" not in str(state) + state.to_svg()
    dealt = position(stack=["camp/hunt"]).step("pass")[1][2]
    assert Narrator(load()).say(dealt) == "camp/hunt is dealt to the pool"


def test_a_language_reaches_every_output_and_no_save(cli):
    for language in "en", "ja":
        ran = cli("play", "--seed=1", f"--language={language}", f"--save={language}.toml", typed=["1"] * 9)
    assert ("共有プール" in ran.out, Record.read("ja.toml").to_text()) == (
        True,
        Record.read("en.toml").to_text(),
    )
    for command in "demo", "show ja.toml", "explain ja.toml", "verify ja.toml":
        assert "ラウンド" in cli(*command.split(), "--language=ja").out
    narrator = Narrator(load(), "ja")
    assert "共有プール" in play(position(), "pass").to_svg(narrator=narrator)
    assert 'lang="ja"' in Record.read("ja.toml").to_html(narrator)


@pytest.mark.parametrize("package", [name for name, owner in PACKAGES.items() if owner])
def test_each_wording_for_players_is_of_a_clause_that_still_reads_so(package):
    if (file := files(package) / "locale" / "en.po").is_file():
        assert {text for _, text in read_ours(file.read_bytes(), package)[0]} <= set(english(package))


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("changes", [{}, {"preset": "tabletop", **EVERY_READING}], ids=["usual", "readings"])
def test_the_shipped_rules_are_said_without_references(language, changes):
    rules = load(*PROMOS, "readings", **changes)
    said = [
        Narrator(rules, language).say(rules.rule(clause)) for clause in rules.clauses if "." not in clause
    ]
    assert [text for text in said if re.search(r'[`_"「]|[A-Z]\d', text)] == []


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Camp pays (B1 to B3, `cash_from`).", "Camp pays."),
        ("Camp pays (but not twice).", "Camp pays (but not twice)."),
        ("Camp pays (as in B1).", 'Camp pays (as in "Picking").'),
        ("With `cold_nights`, B1 fails on B12.", 'With cold nights, "Picking" fails on B12.'),
    ],
)
def test_a_house_rules_references_are_left_out_or_named(written, said):
    rules = Ruleset.load(plugin(scene_bonuses=[Replace(Bonus("camp", len, text=written))]))
    assert Narrator(rules).say(rules.rule("B2")) == said


def test_a_moves_events_are_said_with_names_and_in_the_language():
    state, narrator = load().new_game(seed=1), Narrator(load(), "ja", ["赤", "青"])
    emitted = state.step(state.legal_actions()[0])[1]
    assert narrator.say(emitted) == "、".join(map(narrator.say, emitted))
