"""Reading gettext's PO files, which hold each English sentence with its translation."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from .._core.rules import Rules
from .._model.errors import FormatError, quote
from .._model.source import decode

_LINE = re.compile(r'(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d+\])?)\s*+)?"((?:[^"\\]++|\\.)*+)"')
_ESCAPES = {"n": "\n", "t": "\t"}


def catalogue_files(rules: Rules) -> Iterator[tuple[str, Traversable]]:
    """Each catalogue with its language, the core's first and then the plugins' in order."""
    for source in files("sapiens_rules") / "locale", *(plugin.about.catalogues for plugin in rules.plugins):
        folder = Path(source) if isinstance(source, str | os.PathLike) else source
        for file in (
            sorted(folder.iterdir(), key=lambda file: file.name) if folder and folder.is_dir() else ()
        ):
            if file.name.endswith(".po"):
                yield language_tag(file.name.removesuffix(".po")), file


def language_tag(name: str) -> str:
    """`pt_BR.UTF-8` and `pt-br` are one language."""
    return name.partition(".")[0].strip().lower().replace("_", "-")


def read_catalogue(data: bytes, place: str) -> dict[str, str]:
    """The translations by their English. Those that are empty or marked fuzzy are left out."""
    entries: list[dict[str, list[str]]] = [{}]
    field = ""
    for number, line in enumerate(map(str.strip, decode(data, place).split("\n")), 1):
        found = _LINE.fullmatch(line)
        if line and not line.startswith("#") and not (found and (found[1] or field)):
            raise FormatError(
                f'{place}, line {number}: expected msgid "..." or msgstr "...", not {quote(line)}'
            )
        if field.startswith("msgstr") and (not found or found[1] in ("msgctxt", "msgid")):
            entries.append({})
            field = ""
        if found:
            field = found[1] or field
            entries[-1].setdefault(field, []).append(
                re.sub(r"\\(.)", lambda c: _ESCAPES.get(c[1], c[1]), found[2])
            )
        elif line.startswith("#,") and "fuzzy" in line:
            entries[-1]["fuzzy"] = []
    pairs = (("".join(e.get("msgid", ())), "".join(e.get("msgstr", ()))) for e in entries if "fuzzy" not in e)
    return {english: translated for english, translated in pairs if english and translated}
