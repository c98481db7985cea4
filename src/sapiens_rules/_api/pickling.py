"""Pickling rules and games. Rules travel as a recipe, and each process builds them once."""

from __future__ import annotations

from typing import Any

from .._engine.assembly import assemble
from .._engine.game import Game
from .._engine.rules import Rules
from .._model.box import Box
from . import late

_MOST_BUILT = 32
_built: dict[bytes, Rules] = {}


def _remember(token: bytes, rules: Rules) -> Rules:
    if token not in _built and len(_built) >= _MOST_BUILT:
        _built.pop(next(iter(_built)), None)
    return _built.setdefault(token, rules)


def pack_rules(rules: Rules) -> tuple[Any, ...]:
    """The token names this very ruleset, so a process that has it already skips the assembly."""
    _remember(rules.token, rules)
    if rules.recipes is None:
        rules.recipes = [plugin.recipe() for plugin in rules.plugins]
    return rules.token, rules.recipes, rules.preset, dict(rules.options), rules.own_box


def unpack_rules(token: bytes, plugins: list[object], preset: str, options: object, box: Box | None) -> Rules:
    rules = _built.get(token)
    if rules is None:
        rules = assemble(plugins, preset, options)
        rules.token, rules.recipes = token, plugins
        rules.box = rules.own_box = box
    return _remember(token, rules)


def pack_game(game: Game) -> tuple[Any, ...]:
    return pack_rules(game._rules), late.snapshots.snapshot(game)


def unpack_game(rules: tuple[Any, ...], position: object) -> Game:
    return late.positions.read_position(unpack_rules(*rules), late.nodes.Node(position, "pickle"))
