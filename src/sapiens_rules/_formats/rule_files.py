"""Reading a rules file: the keys of a record's [rules] at the top level, and perhaps components."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from .._core.rules import Rules
from .._model.errors import quote, unknown
from .._model.nodes import Node
from .components import read_box
from .envelopes import RULES_DEFAULTS, stored_rules
from .files import read_file
from .toml import load_either


def read_rule_file(path: object, loose: Sequence[object] = ()) -> Rules:
    node = load_either(*read_file(path))
    keys = {**RULES_DEFAULTS, "components": None}
    if stray := next((key for key in node.entries() if key not in keys), None):
        node.fail(f"{unknown('key', stray, keys)}; an option goes under [options]")
    table = node.table((), keys)
    given = table.pop("components")
    if isinstance(given.value, str):  # a file beside this one
        box = Path(path).parent / given.text()  # type: ignore[arg-type]
        if not box.is_file():
            given.fail(f"there is no file {quote(given.value)} beside it")
        given = load_either(*read_file(box))
    with stored_rules(
        Node({key: item.value for key, item in table.items()}, node.place), None, loose
    ) as rules:
        return rules if given.value is None else rules.with_box(read_box(rules, given))
