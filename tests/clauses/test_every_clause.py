import re

import pytest

from sapiens_rules import NotationError
from support import PROMOS, ROOT, load


def test_every_clause_has_a_test_named_after_it():
    files = [*ROOT.glob("tests/clauses/test_*.py"), *ROOT.glob("plugins/*/tests/test_*.py")]
    tested = {
        name.upper() for file in files for name in re.findall(r"^def test_([a-z]\d)_", file.read_text(), re.M)
    }
    assert tested == set(load(*PROMOS).clauses)


def test_a_clause_has_its_whole_text_whichever_plugin_gave_it():
    assert load().clause("b2") == load().clause("B2") == "[stated] Camp gives 3 shelter."
    assert load().clause("C6").endswith("never at a corner.")
    assert load(*PROMOS).clause("D2").endswith("other tiles, each earns its food and its bonus.")
    with pytest.raises(NotationError, match='no clause named "M4"'):
        load().clause("M4")
