"""Finding gettext catalogues, and reading them with polib."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, cast
from warnings import warn

from .._loading.assembly import Assembly
from .._model.errors import FormatError, at, listed, printable, quote
from .._model.phrases import placeholders
from .._model.text import decode, narrowed

if TYPE_CHECKING:
    from polib import POEntry, POFile

_STRING = r'"(?:[^"\\]|\\[ntrvbf"\\])*+"'
# polib would take any two characters for a string's quotes, and leave an unknown escape as text.
_SOUND_PART = re.compile(rf"\s*+(?:(msg\w++(?:\[[0-9]\])?)?\s*+({_STRING})|#.*)")
_FULL_WIDTH_PLACEHOLDER = re.compile(r"[{\uff5b][\w:\uff1a]++[}\uff5d]")
_ENGLISH_PLURALS = "nplurals=2; plural=n != 1"


class Translation(NamedTuple):
    forms: tuple[str, ...]
    form_for: Callable[[int], int]
    usual_count: int  # the number that its English suits, for a sentence that has none

    def text(self, count: int | None) -> str:
        form = self.form_for(self.usual_count if count is None else abs(count)) if len(self.forms) > 1 else 0
        return self.forms[form]


def read_po(data: bytes, place: str) -> tuple[dict[tuple[str | None, str], Translation], list[str]]:
    """The translations by context and English, and a message for each bad entry.

    Those that are empty, fuzzy or obsolete are left out.
    """
    import polib

    with at(place):
        text = decode(data, polib.detect_encoding(data))
    found: dict[tuple[str | None, str], Translation] = {}
    problems, rule, has_an_entry = list[str](), _plural_rule(_ENGLISH_PLURALS), False
    for lines, is_fuzzy in _entries(text):
        slips = [number for number, line in lines.items() if _SOUND_PART.sub("", line)]
        line = min(slips or lines)
        try:
            if slips:
                raise ValueError(
                    f'expected msgid "..." or msgstr "...", with usual escapes, not {quote(lines[line])}'
                )
            part = _parsed(lines.values())
            has_an_entry = True
            if "nplurals=" in part.metadata.get("Plural-Forms", ""):  # it counts even if it is fuzzy
                rule = _plural_rule(part.metadata["Plural-Forms"])
            for entry in () if is_fuzzy else part:
                _add(found, entry, *rule)
        except ValueError as error:
            problems.append(f"{place}, line {line}: {error}")
    if problems and not has_an_entry:  # so it is no catalogue at all
        raise FormatError(problems[0])
    return found, problems


def _entries(text: str) -> Iterator[tuple[dict[int, str], bool]]:
    """Each entry's lines by their numbers, and whether it is fuzzy. Read alone, a bad one spoils no other."""
    lines, is_fuzzy, has_id, is_whole = dict[int, str](), False, False, False
    for number, line in enumerate(map(str.strip, re.split("\r\n?|\n", text)), 1):
        ends_it = is_whole and line and not line.startswith(('"', "msgstr"))
        if ends_it or (has_id and re.match(r"msgid\b|msgctxt|#[,!]", line)):
            yield lines, is_fuzzy
            lines, is_fuzzy, has_id, is_whole = {}, False, False, False
        if line.startswith(("#,", "#!", "#~ ")):  # the flags before an obsolete entry are its own
            is_fuzzy = line[1] != "~" and (is_fuzzy or "fuzzy" in line.replace(",", " ").split())
        elif line and line[0] != "#":
            lines[number] = line
            has_id, is_whole = has_id or "msgid" in line, is_whole or "msgstr" in line
    if lines:
        yield lines, is_fuzzy


def _parsed(lines: Iterable[str]) -> POFile:
    """polib wants each string on a line of its own."""
    import polib

    text = "".join(f"{keyword} {string}\n" for line in lines for keyword, string in _SOUND_PART.findall(line))
    with suppress(OSError):
        if "msgstr" in text:
            return polib.pofile(text)
    raise ValueError("an entry is a msgid and its msgstr, or its plural forms in order")


def _add(
    found: dict[tuple[str | None, str], Translation],
    entry: POEntry,
    forms: int,
    form_for: Callable[[int], int],
) -> None:
    context, english, plural = entry.msgctxt, entry.msgid, entry.msgid_plural
    given = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
    texts = tuple(map(_with_plain_braces, given))
    if not texts[0]:
        return
    if (context, english) in found and found[context, english].usual_count == 1:
        raise ValueError(f"{quote(english)} is translated twice, and the first is used")
    if plural:
        if len(texts) != forms or not all(texts):
            raise ValueError(f"it needs {forms} plural forms, so it is left out")
        found.setdefault((context, plural), Translation(texts, form_for, 2))
    found[context, english] = Translation(texts, form_for, 1)
    _check_placeholders(english + plural, texts, is_plural=bool(plural))


def _plural_rule(header: str) -> tuple[int, Callable[[int], int]]:
    """The number of forms, and the form for each number. gettext takes only arithmetic on `n`."""
    from gettext import GNUTranslations

    import polib

    rule = re.search(
        r"nplurals=\s*+([0-9]{1,2})\s*;\s*plural=((?:[^;/%]|[/%](?=\s*+[1-9]))++)(?:;|$)", header
    )
    if not rule:
        raise ValueError(
            'write its Plural-Forms as in "nplurals=2; plural=n != 1;", and divide only by numbers'
        )
    # gettext gives a translation and not its form's number, so these translations are those numbers.
    numbers = polib.POFile()
    numbers.metadata = {"Plural-Forms": f"nplurals={rule[1]}; plural={rule[2]};"}
    numbers.append(
        polib.POEntry(msgid="0", msgid_plural="00", msgstr_plural={n: str(n) for n in range(int(rule[1]))})
    )
    compiled = GNUTranslations(BytesIO(numbers.to_binary()))
    return int(rule[1]), lambda count: int(compiled.ngettext("0", "00", count))


def _with_plain_braces(text: str) -> str:
    return _FULL_WIDTH_PLACEHOLDER.sub(lambda found: narrowed(found[0]), text)


def _check_placeholders(english: str, texts: tuple[str, ...], is_plural: bool) -> None:
    """A plural form may leave out one, since a word such as "a" can stand for its number."""
    wanted = placeholders(english)
    for text in texts:
        if placeholders(text) - wanted or len(wanted - placeholders(text)) > is_plural:
            has, needs = (listed(f"{{{name}}}" for name in sorted(placeholders(t))) for t in (text, english))
            raise ValueError(f"the translation has the placeholders {has}, and the English has {needs}")


# The catalogues of a ruleset.


class Catalogue:
    """Translations by their context, if they have one, and their English. Equal files give one object."""

    def __init__(self) -> None:
        self.translations: dict[tuple[str | None, str], Translation] = {}


_NAMED_FOR_A_LANGUAGE = re.compile(r"[^.]+(?i:\.utf-?8)?\.po")  # and not a copy, such as de.old.po
_OWN = files("sapiens_rules") / "locale"
_Folder: TypeAlias = "str | os.PathLike[str] | Traversable"


def catalogue_for(rules: Assembly, language: str) -> Catalogue:
    """Another plugin's files are read each time, so that its translator sees each edit."""
    plugins = [plugin for plugin in rules.plugins if plugin.about.catalogues]
    folders = tuple(cast(_Folder, plugin.about.catalogues) for plugin in plugins)
    find = _find_once if all(plugin.is_shipped for plugin in plugins) else _find
    files, known = find((_OWN, *folders), language)  # type: ignore[arg-type]
    catalogue, problems = _merged(files)
    if known:
        # It does not name the language, since Python keeps each warning's text, and a client may send any.
        problems += (
            f"there is no catalogue for that language, so all is in English; known: {listed(known)}",
        )
    for problem in problems:
        warn(problem, stacklevel=4)
    return catalogue


_Files: TypeAlias = tuple[tuple[str, bytes], ...]


def _find(folders: tuple[_Folder, ...], language: str) -> tuple[_Files, tuple[str, ...]]:
    """English, and over it each tag that leads to a language, as `zh` and `zh-hant` do to `zh-hant-tw`.

    If there is no such tag, with the files come the tags that there are.
    """
    found, tags = list(_catalogue_files(folders)), _lookup_tags(language_tag(language))
    files = [file for wanted in dict.fromkeys(["en", *tags]) for tag, file in found if tag == wanted]
    known = dict.fromkeys(["en", *(tag for tag, _ in found)])
    contents = tuple((str(file), file.read_bytes()) for file in files)
    return contents, () if known.keys() & tags else tuple(known)


_find_once = lru_cache(maxsize=32)(_find)


@lru_cache(maxsize=32)
def _merged(files: _Files) -> tuple[Catalogue, tuple[str, ...]]:
    catalogue, problems = Catalogue(), list[str]()
    for name, data in files:
        translations, own_problems = read_po(data, printable(name))
        catalogue.translations |= translations
        problems += own_problems
    return catalogue, tuple(problems)


def _catalogue_files(folders: tuple[_Folder, ...]) -> Iterator[tuple[str, Traversable]]:
    """Each catalogue with its language, in the order of the folders."""
    for source in folders:
        folder = Path(source) if isinstance(source, str | os.PathLike) else source
        found: dict[str, Traversable] = {}
        for file in sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else ():
            if not _NAMED_FOR_A_LANGUAGE.fullmatch(file.name):
                continue
            if (other := found.setdefault(language_tag(file.name), file)) is not file:
                raise FormatError(printable(f"{other} and {file.name} are for one language; keep only one"))
        yield from found.items()


def language_tag(name: str) -> str:
    """`pt_BR.UTF-8` and `pt-br` are one language."""
    return name.partition(".")[0].strip().lower().replace("_", "-")


def _lookup_tags(tag: str) -> list[str]:
    """The tags that RFC 4647's lookup tries, from the last to the first. None ends in a single letter."""
    shorter = [tag[: found.start()] for found in re.finditer("[-@]", tag[:100])]
    return [*(start for start in shorter if start[-2:-1] != "-"), tag]
