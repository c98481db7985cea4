"""Reading a PO file as GNU gettext does."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from gettext import c2py
from itertools import chain
from typing import NamedTuple

from attrs import Factory, define

from .._model.errors import FormatError, listed, quote
from .._model.nodes import narrowed
from .._model.phrases import placeholders
from .._model.source import decode

_TOKEN = re.compile(
    r'(?P<obsolete>\#~(?!\|))|\#[,!](?P<flags>.*)|\#.*|domain\s*+"[^"\n]*+"'
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*+\[\s*+[0-9]{1,2}\s*+\])?)(?!\w)"
    r'|"(?P<text>(?:[^"\\\n]++|\\[\s\S])*+)"|(?P<junk>\S.*)'
)
_PIECE = re.compile(r"\\(?P<octal>[0-7]{1,3})|\\x(?P<hex>[0-9a-fA-F]++)|\\(?P<sign>[\s\S])|[^\\]++")
_SIGNS = dict(zip('abfnrtv\\"\n', [*'\a\b\f\n\r\t\v\\"', ""], strict=True))
_FULL_WIDTH_PLACEHOLDER = re.compile(r"[{\uff5b][\w:\uff1a]++[}\uff5d]")
_ENGLISH_PLURALS = "nplurals=2; plural=n != 1"


class Translation(NamedTuple):
    forms: tuple[str, ...]
    form_for: Callable[[int], int]
    usual_count: int  # the number that its English suits, for a sentence that has none

    def text(self, count: int | None) -> str:
        at = self.form_for(self.usual_count if count is None else abs(count)) if len(self.forms) > 1 else 0
        return self.forms[at if 0 <= at < len(self.forms) else 0]


@define
class _Entry:
    line: int = 0
    fields: dict[str, list[str]] = Factory(dict)
    is_fuzzy: bool = False
    is_obsolete: bool = False
    problem: str = ""

    @property
    def is_header(self) -> bool:
        return "msgctxt" not in self.fields and not any(self.fields.get("msgid", ["none"]))


@lru_cache(maxsize=64)
def read_po(data: bytes, place: str) -> tuple[dict[tuple[str | None, str], Translation], list[str]]:
    """The translations by context and English, and a message for each bad entry.

    Those that are empty, fuzzy or obsolete are left out.
    """
    text, charset = _decoded(data, place)
    entries = sorted(_entries(text), key=lambda entry: not entry.is_header)
    found: dict[tuple[str | None, str], Translation] = {}
    problems, rule, has_an_entry = list[str](), _plural_rule(_ENGLISH_PLURALS), False
    for entry in entries:
        try:
            fields = {} if entry.is_obsolete else _checked_fields(entry, charset)
            has_an_entry = True
            if entry.is_header and "nplurals=" in fields.get("msgstr", ""):  # it counts even if it is fuzzy
                rule = _plural_rule(fields["msgstr"])
            elif fields and not (entry.is_header or entry.is_fuzzy):
                _add(found, fields, *rule)
        except ValueError as error:
            problems.append(f"{place}, line {entry.line}: {error}")
    if problems and not has_an_entry:  # so it is no catalogue at all
        raise FormatError(problems[0])
    return found, problems


def _add(
    found: dict[tuple[str | None, str], Translation],
    fields: dict[str, str],
    forms: int,
    form_for: Callable[[int], int],
) -> None:
    context, english, plural = fields.get("msgctxt"), fields["msgid"], fields.get("msgid_plural")
    texts = tuple(_with_plain_braces(text) for key, text in fields.items() if key.startswith("msgstr"))
    if not texts[0]:
        return
    if (context, english) in found and found[context, english].usual_count == 1:
        raise ValueError(f"{quote(english)} is translated twice, and the first is used")
    if plural is not None:
        if len(texts) != forms or not all(texts):
            raise ValueError(f"it needs {forms} plural forms, so it is left out")
        found.setdefault((context, plural), Translation(texts, form_for, 2))
    found[context, english] = Translation(texts, form_for, 1)
    _check_placeholders(english + (plural or ""), texts, is_plural=plural is not None)


def _decoded(data: bytes, place: str) -> tuple[str, str]:
    """The text, and the character set that its header names."""
    header = next((entry for entry in _entries(data.decode("latin-1")) if entry.is_header), _Entry())
    named = re.search(r"charset=([\w-]++)", "".join(header.fields.get("msgstr", ())))
    try:
        charset = named[1] if named and not data.startswith(codecs.BOM_UTF8) else "utf-8"
        return decode(data.decode(charset), place), charset
    except (LookupError, UnicodeError):  # a template's `CHARSET`, or a file that was saved in another
        return decode(data, place), "utf-8"


def _entries(text: str) -> Iterator[_Entry]:
    entry, keyword, line, at, obsolete_line, last_line = _Entry(), "", 1, 0, 0, 0
    for token in _TOKEN.finditer(text):
        line, at = line + text.count("\n", at, token.start()), token.start()
        new = "".join((token["keyword"] or "").split())
        starts = new in ("msgctxt", "msgid") and not (new == "msgid" and keyword == "msgctxt")
        # What spoils a line of its own after a whole entry is the start of the next.
        is_after_it = (
            token["junk"] and keyword.startswith("msgstr") and line > last_line and not entry.problem
        )
        if entry.line and (starts or is_after_it or token["flags"] is not None):
            yield entry
            entry, keyword = _Entry(), ""
        if token["obsolete"]:
            obsolete_line = line
        elif token["flags"] is not None:
            entry.is_fuzzy |= "fuzzy" in token["flags"].replace(",", " ").split()
        elif token.lastgroup:
            entry.line, entry.is_obsolete = entry.line or line, line == obsolete_line
            last_line = line
            if new and new not in entry.fields:
                keyword, entry.fields[new] = new, []
            elif keyword and token["text"] is not None:
                entry.fields[keyword].append(token["text"])
            elif not entry.problem:
                entry.line, entry.problem = (
                    line,
                    f'expected msgid "..." or msgstr "...", not {quote(token[0])}',
                )
    if entry.line:
        yield entry


def _checked_fields(entry: _Entry, charset: str) -> dict[str, str]:
    keys = [key for key in entry.fields if key != "msgctxt"]
    plural = ["msgid", "msgid_plural", *(f"msgstr[{n}]" for n in range(max(1, len(keys) - 2)))]
    if entry.problem or keys not in (["msgid", "msgstr"], plural) or not all(entry.fields.values()):
        raise ValueError(entry.problem or "an entry is a msgid and its msgstr, or its plural forms in order")

    def data(piece: re.Match[str]) -> bytes:
        if piece["octal"] or piece["hex"]:
            return bytes([(int(piece["octal"], 8) if piece["octal"] else int(piece["hex"], 16)) % 256])
        if piece["sign"] and piece["sign"] not in _SIGNS:
            raise ValueError(f"{quote(piece[0])} is not an escape that gettext knows")
        return _SIGNS.get(piece["sign"], piece[0]).encode(charset)

    pieces = {key: chain(*map(_PIECE.finditer, parts)) for key, parts in entry.fields.items()}
    return {key: b"".join(map(data, own)).decode(charset) for key, own in pieces.items()}


def _plural_rule(header: str) -> tuple[int, Callable[[int], int]]:
    """The number of forms, and the form for each number. `c2py` takes only arithmetic on `n`."""
    forms, rule = re.search(r"nplurals=\s*+([0-9]{1,2})", header), re.search(r"\bplural=([^;\n]++)", header)
    if not (forms and rule):
        raise ValueError('write its Plural-Forms as in "nplurals=2; plural=n != 1;"')
    if re.search(r"[/%](?!\s*+[1-9])", rule[1]):
        raise ValueError("its Plural-Forms may divide only by a number other than 0")
    return int(forms[1]), c2py(rule[1].strip())


def _with_plain_braces(text: str) -> str:
    return _FULL_WIDTH_PLACEHOLDER.sub(lambda found: narrowed(found[0]), text)


def _check_placeholders(english: str, texts: tuple[str, ...], is_plural: bool) -> None:
    """A plural form may leave out one, since a word such as "a" can stand for its number."""
    wanted = placeholders(english)
    for text in texts:
        if placeholders(text) - wanted or len(wanted - placeholders(text)) > is_plural:
            has, needs = (listed(f"{{{name}}}" for name in sorted(placeholders(t))) for t in (text, english))
            raise ValueError(f"the translation has the placeholders {has}, and the English has {needs}")
