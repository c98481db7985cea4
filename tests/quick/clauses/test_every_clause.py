import re

import pytest

from sapiens_rules import NotationError
from sapiens_rules._api.arguments import assembly_of
from support import EVERY_READING, PROMOS, ROOT, load


def test_every_clause_has_a_test_named_after_it():
    files = [*ROOT.glob("tests/quick/clauses/test_*.py"), *ROOT.glob("plugins/*/tests/test_*.py")]
    tested = {
        name.upper() for file in files for name in re.findall(r"^def test_([a-z]\d)_", file.read_text(), re.M)
    }
    assert tested == set(load(*PROMOS, "readings").clauses)


def excused(heading):
    """The clauses for which the manual gives a reason, in the table under a heading."""
    section = (ROOT / "docs" / "how-it-is-tested.md").read_text("utf-8").partition(f"## {heading}\n")[2]
    return set(re.findall(r"^\| ([A-Z]\d) \| \w.{20}", section.partition("\n#")[0], re.M))


def test_every_clause_has_an_invariant_in_its_own_plugin_or_a_reason():
    rules = load(*PROMOS, "readings", **EVERY_READING)
    registry, owners = (
        assembly_of(rules).registry,
        {"D": "double-tiles", "M": "mountain-tiles", "R": "readings"},
    )
    covered = {
        clause
        for entry in registry
        for clause in getattr(entry.definition, "covers", ())
        if entry.plugin == owners.get(clause[0], "base")
    }
    assert {clause for clause in rules.clauses if "." not in clause} - covered == excused(
        "Clauses with no invariant"
    )


def test_every_clause_of_play_is_carried_by_a_definition_or_has_a_reason(cli):
    carried = set(re.findall(r"(\w+) is implemented by", cli("plugins", "--preset=standard").out))
    wanted = {clause for clause in load().clauses if clause[0] in "TPVBKAE"}
    assert wanted - carried == excused("Base clauses of play that no definition implements")


def test_a_clause_has_its_whole_text_whichever_plugin_gave_it():
    assert load().clause("b2") == load().clause("B2") == "[stated] Camp gives 3 shelter."
    assert load().clause("C6").endswith("never at a corner.")
    assert load(*PROMOS).clause("D2").endswith("other tiles, each earns its food and its bonus.")
    with pytest.raises(NotationError, match='no clause named "M4"'):
        load().clause("M4")


def test_every_clause_says_where_it_comes_from():
    clauses = load(*PROMOS, "readings").clauses
    assert [
        name for name, text in clauses.items() if not re.search(r"\[(stated|printed|ruling)\]", text)
    ] == []
