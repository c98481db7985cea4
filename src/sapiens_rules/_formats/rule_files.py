"""Reading a rules file: the keys of a record's [rules] at the top level, and perhaps components."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.options import STANDARD
from .._model.errors import quote, unknown
from .._model.nodes import Node
from .components import read_box
from .envelopes import RULES_DEFAULTS, stored_rules
from .files import read_file
from .toml import load_either


class Stated(NamedTuple):
    """What files and flags have said of some rules. A preset gives only the options that none has stated."""

    plugins: tuple[str, ...] = ()
    preset: str = STANDARD
    options: Mapping[str, object] = {}
    components: Node | None = None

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
    return read_rules(load_either(*read_file(path)), path, earlier, flagged, loose)


def read_rules(
    node: Node, path: object, earlier: Stated, flagged: Sequence[str] = (), loose: Sequence[object] = ()
) -> tuple[Assembly, Stated]:
    """`path` is None for a mapping, which may come from a client, and so cannot name a file."""
    keys = {**RULES_DEFAULTS, "preset": earlier.preset, "components": None}
    if stray := next((key for key in node.entries() if key not in keys), None):
        node.fail(f"{unknown('key', stray, keys)}; an option goes under [options]")
    table = node.table((), keys)
    listed = earlier.adding([item.word() for item in table["plugins"].items(100)]).plugins
    stated = Stated(
        (*listed, *(name for name in flagged if name not in (BASE, *listed))),
        table["preset"].text(),
        {**earlier.options, **{name: item.value for name, item in table["options"].entries().items()}},
        _components(table["components"], path) or earlier.components,
    )
    named = {"plugins": stated.plugins, "preset": stated.preset, "options": stated.options}
    with stored_rules(Node({**named, "versions": table["versions"].value}, node.place), None, loose) as rules:
        return with_components(rules, stated), stated


def _components(given: Node, path: object) -> Node | None:
    if isinstance(given.value, str):  # a file beside this one
        if path is None:
            given.fail("only a rules file can name a file; give the components themselves, as a table")
        box = Path(path).parent / given.text()  # type: ignore[arg-type]
        if not box.is_file():
            given.fail(f"there is no file {quote(given.value)} beside it")
        return load_either(*read_file(box))
    return None if given.value is None else given


def with_components(rules: Assembly, stated: Stated) -> Assembly:
    return rules.with_box(read_box(rules, stated.components)) if stated.components else rules
