"""Pickling rules and games. Rules travel as a recipe, and each process builds them once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .._core.game import Game, rules_of
from .._core.loader import assemble
from .._core.plugins import load_plugins
from .._core.rules import RULES_BYTES, Rules
from .._formats.positions import read_position
from .._formats.results import Result
from .._formats.saves import read_view, view_table
from .._formats.snapshots import snapshot
from .._formats.versions import errors_naming, upgrades, warn_of
from .._model.box import Box
from .._model.cache import Cache
from .._model.nodes import Node

_built: Cache[bytes, tuple[Rules, list[object]]] = Cache(32, 32 * RULES_BYTES)


def pack_rules(rules: Rules) -> tuple[Any, ...]:
    """The token names this very ruleset, so a process that has it already skips the assembly."""
    known = _built.get(rules.token) or _remember(rules, [plugin.recipe for plugin in rules.plugins])
    versions = {plugin.name: plugin.version for plugin in rules.plugins}
    return rules.token, known[1], rules.preset, dict(rules.options), rules.own_box, versions


@contextmanager
def unpacked_rules(
    token: bytes,
    plugins: list[object],
    preset: str,
    options: object,
    box: Box | None,
    versions: Mapping[str, str] = {},  # a pickle of 0.2.0 or earlier has none
) -> Iterator[Rules]:
    known = _built.get(token)
    if known is None or not known[0].is_current():
        try:
            known = _remember(assemble(plugins, preset, options).with_box(box, token), plugins)
        except Exception:
            with errors_naming(upgrades(versions, load_plugins(plugins))):
                raise
    warn_of(upgraded := upgrades(versions, known[0].plugins), "pickle")
    with errors_naming(upgraded):
        yield known[0]


def _remember(rules: Rules, recipes: list[object]) -> tuple[Rules, list[object]]:
    sides = (
        [side for half in (*rules.own_box.left, *rules.own_box.right) for side in half]
        if rules.own_box
        else []
    )
    size = RULES_BYTES + 100 * sum(len(side) * len(side[0]) for side in sides)
    return _built.put(rules.token, (rules, recipes), size)


def pack_game(game: Game) -> tuple[Any, ...]:
    return pack_rules(rules_of(game)), snapshot(game)


def unpack_game(rules: tuple[Any, ...], position: object) -> Game:
    with unpacked_rules(*rules) as loaded:
        return read_position(loaded, Node(position, "pickle"))


def pack_view(game: Game, seat: int | None, result: Result | None) -> tuple[Any, ...]:
    return pack_rules(rules_of(game)), {**view_table(game, seat, result), "legal_actions": []}


def unpack_view(rules: tuple[Any, ...], view: object) -> tuple[Game, int | None, Result | None]:
    """A view has the versions of its plugins in it, and so does its own comparing."""
    with unpacked_rules(*rules[:5]) as loaded:
        return read_view(Node(view, "pickle"), loaded)
