"""Reading a rules file: the keys of a record's [rules] at the top level, and perhaps components."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.options import STANDARD
from .._model.codec import keys_of, structure
from .._model.errors import FormatError, at, quote, unknown
from .components import read_box
from .documents import Document, read_document
from .envelopes import RulesTable, named_rules

_KEYS = ("plugins", "versions", "preset", "options", "components")


class Stated(NamedTuple):
    """What files and flags have said of some rules. A preset gives only the options that none has stated."""

    plugins: tuple[str, ...] = ()
    preset: str = STANDARD
    options: Mapping[str, object] = {}
    components: Document | None = None

    def adding(self, plugins: Sequence[str]) -> Stated:
        """New plugins go last. A list that has all the earlier ones gives the order."""
        new = tuple(name for name in plugins if name != BASE)
        kept = () if {*self.plugins} <= {*new} else self.plugins
        return self._replace(plugins=(*kept, *(name for name in new if name not in kept)))


def read_rule_file(
    path: object,
    earlier: Stated,
    flagged: Sequence[str] = (),
    loose: Sequence[object] = (),
) -> tuple[Assembly, Stated]:
    """A file's rules, on top of what was stated `earlier`. Its options may be those of `flagged` plugins."""
    return read_rules(read_document(path), path, earlier, flagged, loose)


def read_rules(
    file: Document, path: object, earlier: Stated, flagged: Sequence[str] = (), loose: Sequence[object] = ()
) -> tuple[Assembly, Stated]:
    """`path` is None for a mapping, which may come from a client, and so cannot name a file."""
    with at(file.place):
        keys = {"preset": earlier.preset, **keys_of(file.value)}
        if stray := next((key for key in keys if key not in _KEYS), None):
            raise FormatError(f"{unknown('key', stray, _KEYS)}; an option goes under [options]")
        components = _components(keys.pop("components", None), file.place, path) or earlier.components
        table = structure(keys, RulesTable)
        listed = earlier.adding(table.plugins).plugins
        plugins = [*listed, *(name for name in flagged if name not in (BASE, *listed))]
        table = evolve(table, plugins=plugins, options={**earlier.options, **table.options})
        rules = named_rules(table, None, loose)
    stated = Stated(tuple(plugins), table.preset, table.options, components)
    return with_stated_box(rules, stated), stated


def _components(given: object, place: str, path: Any) -> Document | None:
    if not isinstance(given, str):
        return None if given is None else Document(given, f"{place}, components")
    if path is None:
        raise FormatError("only a rules file can name a file; give the components themselves, as a table")
    if not (box := Path(path).parent / given).is_file():
        raise FormatError(f"there is no file {quote(given)} beside it, for its components")
    return read_document(box)


def with_stated_box(rules: Assembly, stated: Stated) -> Assembly:
    return rules.with_box(read_box(rules, stated.components)) if stated.components else rules
