"""Plugins are found by entry points, so a build needs each installed one's code, data and metadata."""

from importlib.metadata import entry_points

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

_points = entry_points(group="sapiens_rules")
hiddenimports = [point.module for point in _points]
datas = collect_data_files("sapiens_rules")
for _point in _points:
    datas += collect_data_files(_point.module.partition(".")[0])
    datas += copy_metadata(_point.dist.name) if _point.dist else []
