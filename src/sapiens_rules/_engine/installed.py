"""Finding the installed plugins, without importing any."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from .._interface.hooks import PROJECT
from .._model.errors import PluginError, unknown


class EntryPoint(NamedTuple):
    name: str
    target: str
    distribution: str
    version: str


def installed() -> list[EntryPoint]:
    """Every entry point of our group, by name."""
    from importlib import metadata  # see `_in_folders`

    return sorted(
        EntryPoint(point.name, point.value, point.dist.name, point.dist.version)
        for point in metadata.entry_points(group=PROJECT)
        if point.dist
    )


def find(names: list[str]) -> list[EntryPoint]:
    """The one entry point of each name."""
    points = list(_in_folders())
    if not {point.name for point in points}.issuperset(names):
        points = installed()
    found = []
    for name in names:
        matches = [point for point in points if point.name == name]
        if not matches:
            hint = (
                "; a file has a name without .py, and Ruleset.load takes its pathlib.Path"
                if name.endswith(".py")
                else ""
            )
            raise PluginError(unknown("plugin", name, sorted({p.name for p in points}), "installed") + hint)
        if len(matches) > 1:
            owners = " and ".join(point.distribution for point in matches)
            raise PluginError(f'plugin "{name}" is offered by both {owners}; uninstall or rename one')
        found.append(matches[0])
    return found


def _in_folders() -> Iterator[EntryPoint]:
    """The entry points of the distributions that lie unzipped on the path, which is nearly always all.

    Importing importlib.metadata takes longer than importing this whole library, so it is the fallback.
    """
    seen = set()
    for folder in sys.path:
        try:
            entries = os.listdir(folder or ".")
        except OSError:
            continue
        for entry in entries:
            if entry.endswith((".dist-info", ".egg-info")):
                distribution = entry.rpartition(".")[0].partition("-")[0].lower().replace("_", "-")
                if distribution not in seen:
                    seen.add(distribution)
                    yield from _read(os.path.join(folder, entry), distribution)


def _read(info: str, distribution: str) -> Iterator[EntryPoint]:
    section = _text(info, "entry_points.txt").partition(f"[{PROJECT}]")[2].partition("\n[")[0]
    if section:
        header = _text(info, "METADATA") or _text(info, "PKG-INFO")
        version = header.partition("\nVersion:")[2].partition("\n")[0].strip()
        for line in section.splitlines():
            name, equals, target = line.partition("=")
            if equals and not name.lstrip().startswith("#"):
                yield EntryPoint(name.strip(), target.strip(), distribution, version)


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return file.read().decode(errors="replace")
    except OSError:
        return ""
