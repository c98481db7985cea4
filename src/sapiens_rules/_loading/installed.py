"""Finding the installed plugins, without importing any."""

from __future__ import annotations

from importlib.metadata import EntryPoint, entry_points

from .._interface.hooks import PROJECT
from .._model.errors import PluginError, unknown


def installed() -> list[EntryPoint]:
    """Every entry point of our group, by name."""
    return sorted(entry_points(group=PROJECT), key=lambda point: point.name)


def find(names: list[str]) -> list[EntryPoint]:
    """The one entry point of each name."""
    points, found = installed(), []
    for name in names:
        matches = [point for point in points if point.name == name]
        if not matches:
            problem = unknown("plugin", name, sorted({point.name for point in points}), "installed")
            hint = "; a file has a name without .py, and Ruleset.load takes its pathlib.Path"
            raise PluginError(problem + hint * name.endswith(".py"))
        if len(matches) > 1:
            owners = " and ".join(sorted(point.dist.name for point in matches if point.dist))
            raise PluginError(f'plugin "{name}" is offered by both {owners}; uninstall or rename one')
        found.append(matches[0])
    return found
