"""The modules that the public classes import on first use. A program pays only for what it uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._model.deferred import DeferredModule

if TYPE_CHECKING:
    from .._engine import dealing
    from .._formats import components, files, notation, positions, records, saves, snapshots, toml
    from .._model import codec, nodes
    from .._render import page, svg, text
    from . import pickling, state
else:
    _LAYERS = {
        "_model": "codec nodes",
        "_engine": "dealing",
        "_formats": "components files notation positions records saves snapshots toml",
        "_render": "page svg text",
        "_api": "pickling state",
    }
    for _layer, _names in _LAYERS.items():
        globals().update({name: DeferredModule(f"sapiens_rules.{_layer}.{name}") for name in _names.split()})

__all__ = [
    "codec",
    "components",
    "dealing",
    "files",
    "nodes",
    "notation",
    "page",
    "pickling",
    "positions",
    "records",
    "saves",
    "snapshots",
    "state",
    "svg",
    "text",
    "toml",
]
