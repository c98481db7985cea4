"""Finding gettext catalogues, and looking sentences up in them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TypeAlias, cast
from warnings import warn

from .._loading.assembly import Assembly
from .._model.errors import listed, printable, quote
from .po_files import Translation, read_po

Catalogue: TypeAlias = Mapping[tuple[str | None, str], Translation]
"""Translations by their context, if they have one, and their English."""


_OWN = files("sapiens_rules") / "locale"
_Folder: TypeAlias = "str | os.PathLike[str] | Traversable"


def catalogue_for(rules: Assembly, language: str) -> Catalogue:
    """Another plugin's files are read each time, so that its translator sees each edit."""
    plugins = [plugin for plugin in rules.plugins if plugin.about.catalogues]
    folders = tuple(cast(_Folder, plugin.about.catalogues) for plugin in plugins)
    read = _read_once if all(plugin.is_shipped for plugin in plugins) else _read
    catalogue, problems = read((_OWN, *folders), language)  # type: ignore[arg-type]
    for problem in problems:
        warn(problem, stacklevel=4)
    return catalogue


def _read(folders: tuple[_Folder, ...], language: str) -> tuple[Catalogue, list[str]]:
    """English, and over it each tag that leads to a language, as `zh` and `zh-hant` do to `zh-hant-tw`."""
    found, tags = list(_catalogue_files(folders)), _lookup_tags(language_tag(language))
    catalogue, problems = dict[tuple[str | None, str], Translation](), list[str]()
    for wanted in dict.fromkeys(["en", *tags]):
        for file in (file for tag, file in found if tag == wanted):
            translations, own_problems = read_po(file.read_bytes(), printable(str(file)))
            catalogue |= translations
            problems += own_problems
    known = dict.fromkeys(["en", *(tag for tag, _ in found)])
    if not known.keys() & tags:
        problems.append(
            f"there is no catalogue for {quote(language)}, so all is in English; known: {listed(known)}"
        )
    return catalogue, problems


_read_once = lru_cache(maxsize=32)(_read)


def _catalogue_files(folders: tuple[_Folder, ...]) -> Iterator[tuple[str, Traversable]]:
    """Each catalogue with its language, in the order of the folders."""
    for source in folders:
        folder = Path(source) if isinstance(source, str | os.PathLike) else source
        for file in sorted(folder.iterdir(), key=lambda file: file.name) if folder.is_dir() else ():
            if file.name.endswith(".po"):
                yield language_tag(file.name.removesuffix(".po")), file


def language_tag(name: str) -> str:
    """`pt_BR.UTF-8` and `pt-br` are one language."""
    return name.partition(".")[0].strip().lower().replace("_", "-")


def _lookup_tags(tag: str) -> list[str]:
    """The tags that RFC 4647's lookup tries, from the last to the first. None ends in a single letter."""
    shorter = [tag[: found.start()] for found in re.finditer("[-@]", tag[:100])]
    return [*(start for start in shorter if start[-2:-1] != "-"), tag]
