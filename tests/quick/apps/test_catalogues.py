"""Catalogues and templates. Babel and Python's own gettext give the right answers."""

import gettext
import io
import json
import re
import warnings

import pytest
from babel.messages import Catalog, pofile
from babel.messages.mofile import write_mo
from babel.messages.pofile import write_po
from hypothesis import given
from hypothesis import strategies as st

from english import PACKAGES, english
from sapiens_rules import FormatError, Narrator, Record, Ruleset, events
from sapiens_rules._render.catalogues import read_po
from sapiens_rules.plugin import About, Counter, Phrase, Seat
from sapiens_rules.testing import play, position
from support import EXAMPLES, PROMOS, ROOT, earning, failure, load, plugin

CAMP = 'msgid "camp"\nmsgstr "Lager"\n'
WAITS = Phrase("waits", "{seat} waits", seat=Seat(0))
RUSSIAN = (
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
)
TEXT = st.text('ab é火"\\\n\t#~', min_size=1, max_size=40)


@pytest.fixture
def narrating(tmp_path):
    """Gives the `say` of a narrator with some catalogues, and its warnings."""

    def make(language="de", definitions=(), **catalogues):
        for name, text in catalogues.items():
            (tmp_path / f"{name}.po").write_bytes(text if isinstance(text, bytes) else text.encode())
        rules = Ruleset.load(plugin(plugin=About(catalogues=tmp_path), state=list(definitions)))
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            return Narrator(rules, language).say, [str(warning.message) for warning in said]

    return make


@given(
    st.sampled_from(["de", "ja", "ru", "ar", "fr"]),
    st.lists(st.tuples(TEXT, st.none() | TEXT, st.booleans(), st.sampled_from("kkfoe"), TEXT), max_size=6),
    st.sampled_from([None, 20]),
)
def test_any_catalogue_is_read_as_babel_compiles_it(locale, entries, width):
    catalog = Catalog(locale, fuzzy=False)
    for number, (text, context, is_plural, state, translated) in enumerate(entries):
        source = (f"{number}{text}", f"{number}s{text}") if is_plural else f"{number}{text}"
        forms = [f"{translated}{n}" if state != "e" else "" for n in range(catalog.num_plurals)]
        flags = ["fuzzy"] if state in "fo" else ["no-fuzzy-format"]
        message = catalog.add(source, tuple(forms) if is_plural else forms[0], flags=flags, context=context)
        if state == "o":
            catalog.delete(source, context)
            catalog.obsolete[source] = message
    write_po(po := io.BytesIO(), catalog, width=width)
    write_mo(mo := io.BytesIO(), catalog)
    expected = gettext.GNUTranslations(io.BytesIO(mo.getvalue()))
    ours, problems = read_po(po.getvalue(), "po")
    assert problems == []
    for number, (text, context, is_plural, state, _) in enumerate(entries):
        one, many = f"{number}{text}", f"{number}s{text}"
        assert ((context, one) in ours) == (state == "k")
        assert context is None or (None, one) not in ours
        for count in (0, 1, 2, 5, 11, 21, 101) if state == "k" else ():
            arguments = [*([context] if context else []), one, *([many, count] if is_plural else [])]
            look_up = getattr(expected, f"{'n' if is_plural else ''}{'p' if context else ''}gettext")
            assert ours[context, one].text(count) == look_up(*arguments)


@pytest.mark.parametrize(
    "text",
    [
        '#, fuzzy\n#~ msgid "x"\n#~ msgstr "y"\n\n' + CAMP,
        CAMP + '#~ msgid "camp"\n#~ msgstr "alt"',
        CAMP + 'msgctxt "verb"\nmsgid "camp"\nmsgstr "lagern"',
        '#| msgid "kamp"\nmsgid "ca" "mp" msgstr ""\n"La" # a note\n"ger"',
        "#a note\n\n" + CAMP.replace("\n", "\r\n\r\n").replace(" ", "") + "#:",
        '#! fuzzy\nmsgid "camp"\nmsgstr "Lagr"\n' + CAMP,
        CAMP.encode("utf-16"),
    ],
)
def test_what_gettext_accepts(text, narrating):
    say, said = narrating(de=text)
    assert say("camp") == "Lager"
    assert said == []


@pytest.mark.parametrize("charset", ["UTF-8", "ISO-8859-1"])
def test_text_is_in_the_headers_character_set(charset, narrating):
    header = f'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset={charset}\\n"\n'
    assert narrating(de=f'{header}msgid "camp"\nmsgstr "ä"'.encode(charset))[0]("camp") == "ä"


def test_a_copy_of_a_catalogue_is_not_read(narrating):
    assert narrating(de=CAMP, **{"de.v1": CAMP.replace("Lager", "old")})[0]("camp") == "Lager"


def test_two_catalogues_for_one_language_are_refused(narrating):
    assert "for one language" in failure(FormatError, narrating, "pt-BR", pt_BR=CAMP, **{"pt-br.UTF-8": CAMP})


def test_unknown_languages_share_one_warning_since_python_keeps_each(narrating):
    assert narrating("xx")[1] == narrating("yy")[1] != []


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ('msgi "fire"\nmsgstr "Feuer"', "a msgid and its msgstr"),
        ('msgid "fire"', "a msgid and its msgstr"),
        ('msgid "fire"\nmsgtsr "Feuer"', "a msgid and its msgstr"),
        ('msgid "fire\nmsgstr "Feuer"', "expected msgid"),
        ('msgid "fire" msgstr Feuer', "expected msgid"),
        ('msgid "fire" msgstr "\\106euer"', "usual escapes"),
        ('msgid "water" msgstr "Nass"', "translated twice"),
        ('msgid "a" msgid_plural "b" msgstr[0] "c"', "needs 2 plural forms"),
        ('msgid "" msgstr "Plural-Forms: nplurals=2; plural=exit();"', "plural form"),
        ('msgid "" msgstr "Plural-Forms: nplurals=2; plural=1/n;"', "divide"),
        (
            'msgid "{seat} waits" msgstr "{Sitz} wartet"',
            "has the placeholders {Sitz}, and the English has {seat}",
        ),
    ],
)
def test_a_bad_entry_is_named_by_its_line_and_spoils_no_other(bad, words, narrating):
    say, (warning,) = narrating(de=f'msgid "water"\nmsgstr "Wasser"\n{bad}\n\n{CAMP}')
    assert "de.po, line 3: " in warning
    assert words in warning
    assert [say("water"), say("camp"), say(WAITS)] == ["Wasser", "Lager", "p0 waits"]


def test_a_slip_in_a_translation_is_named_by_its_own_line(narrating):
    assert "de.po, line 4: " in narrating(de=CAMP + 'msgid "fire"\nmsgstr "Feuer')[1][0]


def test_full_width_braces_are_braces(narrating):
    assert narrating(de='msgid "{seat} waits" msgstr "\uff5bseat\uff5d!"')[0](WAITS) == "p0!"


def test_a_context_is_a_phrases_code(narrating):
    say, _ = narrating(de='msgctxt "waits" msgid "{seat} waits" msgstr "{seat} wartet"')
    assert say(WAITS) == "p0 wartet"
    assert say(Phrase("other", "{seat} waits", seat=Seat(0))) == "p0 waits"


@pytest.mark.parametrize(
    ("language", "name"),
    [
        ("zh-Hant-TW", "zh_Hant"),
        ("zh-Hant-x-a", "zh_Hant"),
        ("zh-CN", "zh"),
        ("en-GB", "en_GB"),
        ("en-US", "en"),
    ],
)
def test_a_tag_finds_the_longest_catalogue_that_starts_it(language, name, narrating):
    names = "zh", "zh_Hant", "zh_Hant_x", "en", "en_GB"
    say, said = narrating(language, **{name: f'msgid "camp" msgstr "{name}"' for name in names})
    assert say("camp") == name
    assert said == []


def test_english_has_plurals(cli):
    emitted = earning("hunt", counters={"steak": 3}).step("bonus hunt 4")[1]
    assert [*map(Narrator(load()).say, emitted[1:3])] == ["p0 gets 1 steak", "p0 spends 4 steaks"]
    assert str(emitted[2]) == "p0 spends 4 steaks (B4)"
    Record.start(position()).then("pass").write("one.toml")
    assert "valid, 1 move. " in cli("verify", "one.toml").out


def test_a_counter_has_a_regular_plural_unless_a_catalogue_gives_another(narrating):
    names = "berry", "torch", "day", "furs", "bonus", "gold", "ox"
    oxen = 'msgid "ox" msgid_plural "oxen" msgstr[0] "ox" msgstr[1] "oxen"'
    say, _ = narrating("en", map(Counter, names), en=oxen)
    said = [say(events.Counted(0, name, 2, "")).removeprefix("p0 gets 2 ") for name in names]
    assert said == ["berries", "torches", "days", "furs", "bonuses", "gold", "oxen"]


def test_plurals_come_from_a_catalogue(narrating):
    say, said = narrating(
        "ru",
        ru=f'msgid "" msgstr "Plural-Forms: {RUSSIAN}"\n'
        'msgid "steak" msgid_plural "steaks" msgstr[0] "one" msgstr[1] "few" msgstr[2] "many"\n'
        'msgid "stack: 1 tile" msgid_plural "stack: {size} tiles"\n'
        'msgstr[0] "{size} one" msgstr[1] "{size} few" msgstr[2] "{size} many"',
    )
    assert [say(events.Counted(0, "steak", n, "")).split()[-1] for n in (21, 3, 5)] == ["one", "few", "many"]
    assert say(Phrase("stack-size", "stack: {size} tiles", size=22)) == "22 few"
    assert say(Phrase("stack-of-one", "stack: 1 tile")) == "1 one"
    assert said == []


@pytest.mark.parametrize("release", ["0.3.0", "0.4.0"])
def test_a_translation_that_was_made_for_a_release_is_still_used(release):
    """Catalogues are keyed by the English, so a sentence that is reworded needs a way to its old key."""
    released = json.loads((ROOT / "tests/stored" / release / "sentences.json").read_text("utf-8"))
    assert set(released) - {text for package in PACKAGES for text in english(package)} == set()


def test_no_title_or_translation_reaches_the_terminal_with_its_control_characters(cli, tmp_path):
    (tmp_path / "de.po").write_text('msgid "camp" msgstr "a\x1b[2J"\nmsgid "hand" msgstr "b\\nc\a"')
    (tmp_path / "odd.py").write_text(
        "from sapiens_rules.plugin import *\n"
        "@hookimpl\ndef sapiens_plugin(): return About('odd', '\\x1b', catalogues='.')\n"
        "@hookimpl\ndef sapiens_scene_bonuses(): yield Scene('trade', title='t\\x1b[2J\\n')\n"
        "@hookimpl\ndef sapiens_state(): yield Memory('note', True, title='n\\x1b')\n"
        "@hookimpl\ndef sapiens_actions():\n"
        "    yield ExtraAction('wave', lambda g: g, lambda g: g.round > 99, title='w\\x1b', text='x\\x1b')\n"
    )
    typed = "1", "board", "wave", "rule odd.wave", "hint", "help"
    for command in "demo --language=de", "play --language=de --seed=1", "plugins":
        ran = cli(*command.split(), "--plugin=odd.py", typed=typed)
        assert ran.status == 0
        assert not re.search("[\x1b\a]|b\nc", ran.out + ran.err)


@pytest.mark.parametrize(
    ("clause", "words"),
    [
        ("B7", "ほかのプレイヤーの手札"),
        ("B8", "ほかのプレイヤーの手札"),
        ("K4", "配置による食料点は通常どおり得ます"),
        ("C3", "上の住処点と下の住処点"),
        ("V3", "上の住処点"),
        ("A3", "下の住処点"),
        ("B3", "洞窟の住処点と山岳タイル"),
        ("B4", "変換"),
    ],
)
def test_the_japanese_states_the_rule(clause, words):
    assert words in Narrator(load(), "ja").say(load().rule(clause))


def test_the_japanese_uses_the_guides_terms():
    say = Narrator(load(*PROMOS, "readings"), "ja").say
    for text in (text for package in PACKAGES for text in english(package)):
        assert not re.search("側|(?<!戦闘)(?<!ステーキ)トークン", say(text))
        assert "交換" not in say(text) or "swap" in text


def test_a_template_that_is_filled_in_translates_all_that_a_plugin_shows(cli, tmp_path):
    source = (EXAMPLES / "trading.py").read_text("utf-8")
    about = "@p.hookimpl\ndef sapiens_plugin(): return p.About(catalogues='.')\n"
    veto = "def why(game, take): return 'not \"that\" one' if game.round > 9 else None\n"
    (tmp_path / "trading.py").write_text(source + about + veto)
    assert cli("template", "--plugin=trading.py", "-o", "trading.pot").status == 0
    assert cli("template", "--plugin=trading.py").out == (tmp_path / "trading.pot").read_text("utf-8")
    catalogue = pofile.read_po(io.BytesIO((tmp_path / "trading.pot").read_bytes()))
    assert 'not "that" one' in catalogue
    for message in catalogue:
        message.string = f"<{message.id}>"
    with (tmp_path / "xx.po").open("wb") as file:
        write_po(file, catalogue)
    rules = Ruleset.load(tmp_path / "trading.py")
    view = play(position(rules, hand=["hunt/fire"]), "offer hunt/fire p1").view(1)
    rule = rules.rule("trading.give")
    said = map(Narrator(rules, "xx").say, [view.prompt, view.legal_actions()[0], rule.text, rule.title])
    assert [text for text in said if not text.startswith("<")] == []


def test_a_template_is_never_written_over_a_translation(cli, tmp_path):
    (tmp_path / "ja.po").write_text("mine")
    assert cli("template", "--plugin=double-tiles", "-o", "ja.po").status == 2
    assert (tmp_path / "ja.po").read_text() == "mine"


def test_a_template_has_the_sentence_that_a_lambda_returns(cli, tmp_path):
    veto = "why = lambda game, take: 'you have no food' if game.round > 9 else None\n"
    (tmp_path / "toll.py").write_text((EXAMPLES / "camp_two.py").read_text("utf-8") + veto)
    assert 'msgid "you have no food"' in cli("template", "--plugin=toll.py").out
