"""The public `Ruleset`."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from types import MappingProxyType
from typing import Any, final

from .._core.loader import assemble
from .._core.options import STANDARD
from .._core.rules import Rules
from .._formats.components import dealer_for, read_components
from .._formats.notation import parse_action
from .._formats.positions import read_position
from .._formats.rule_files import read_rule_file
from .._formats.toml import load_given
from .._model.actions import Action
from .._model.board import Terrain
from .._model.errors import NotationError, SetupError, quote, unknown
from .._model.nodes import Node
from .._model.values import Immutable
from .._render.in_force import Rule, rule_in_force
from .._render.looks import Look, look, terrain_colour
from . import pickling, state


@final
class Ruleset(Immutable):
    """The rules that some plugins make, with their options and components. Make one with `load` or `read`."""

    __slots__ = ("_rules",)
    _rules: Rules

    def __init__(self, rules: Rules | None = None) -> None:
        if not isinstance(rules, Rules):
            raise SetupError("make a ruleset with Ruleset.load(...)")
        object.__setattr__(self, "_rules", rules)

    @classmethod
    def load(
        cls,
        *plugins: object,
        preset: str = STANDARD,
        options: Mapping[str, bool | int | str] | None = None,
        components: str | PathLike[str] | Mapping[str, Any] | None = None,
    ) -> Ruleset:
        """Assemble the base game and then some plugins, in order.

        Examples:
            >>> Ruleset.load("double-tiles", preset="tabletop", options={"cash_from": 2})
            <Ruleset of base + double-tiles, preset tabletop, cash_from=2>

        Args:
            plugins: Each an installed name, a module, an object, or the `pathlib.Path` of a Python file.
            preset: `"standard"`, `"tabletop"`, or one that a plugin adds.
            options: Values by name, which override the preset.
            components: Your own boards and tile mix: a components file, or its contents as a mapping.
        """
        rules = assemble(plugins, preset, {} if options is None else options)
        return cls(rules if components is None else rules.with_box(read_components(rules, components)))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Ruleset:
        """The rules that the file at `path` names: installed plugins, a preset, options and components."""
        return cls(read_rule_file(path))

    @property
    def plugins(self) -> Mapping[str, str]:
        """Each plugin's version by its name, in the order of loading."""
        return MappingProxyType({plugin.name: plugin.version for plugin in self._rules.plugins})

    @property
    def preset(self) -> str:
        """The name of the preset that the options start from."""
        return self._rules.preset

    @property
    def options(self) -> Mapping[str, bool | int | str]:
        """The value of every option."""
        return self._rules.options

    @property
    def scenes(self) -> tuple[str, ...]:
        """The name of every scene, in the order that notation uses."""
        return self._rules.scenes

    @property
    def player_counts(self) -> tuple[int, ...]:
        """The numbers of players that the rules allow."""
        return self._rules.player_counts

    @property
    def clauses(self) -> Mapping[str, str]:
        """Every clause's text by its id, as its own plugin wrote it."""
        return MappingProxyType(self._rules.registry.clauses)

    def clause(self, clause: str) -> str:
        """The text of one `clause`. If an option or a house rule changes it, that is the text in force."""
        rule = self.rule(clause)
        if rule.changed_by:
            return f"{rule.text} (Changed by {', '.join(rule.changed_by)}.)"
        return self._rules.registry.clauses[rule.clause]

    def rule(self, clause: str) -> Rule:
        """One `clause` as it is in force, with its title and with who has changed it.

        Examples:
            >>> Ruleset.load(preset="tabletop").rule("B4").changed_by
            ('option cash_from',)
        """
        for name in clause, str(clause).upper():
            if isinstance(name, str) and name in self.clauses:
                return rule_in_force(self._rules, name)
        raise NotationError(unknown("clause", clause, self.clauses))

    @property
    def looks(self) -> Mapping[str, Look]:
        """The colour and the symbol of each scene, half, piece and terrain, by its name."""
        rules = self._rules
        terrains = {
            name: Look(terrain_colour(rules, name), "")
            for name in map(str, (*Terrain, *rules.terrains.values()))
        }
        pieces = {name: look(rules, name, piece=True) for name in rules.pieces}
        return MappingProxyType(terrains | pieces | {name: look(rules, name) for name in rules.halves})

    def new_game(self, players: int | None = None, seed: int | None = None) -> state.State:
        """Set up a game.

        Examples:
            >>> Ruleset.load().new_game(players=3, seed=1)
            <State of 3 players, round 1, p0 at place>

        Args:
            players: How many, by default the fewest that the rules allow.
            seed: Fixes the deal. Whoever knows it knows the stack.
        """
        rules = self._rules
        count = min(rules.player_counts) if players is None else players
        return state.State(dealer_for(rules).new_game(rules, count, seed))

    def from_position(self, position: Mapping[str, Any] | str | PathLike[str]) -> state.State:
        """The state for a `position`: a mapping, or the path or the text of a TOML or JSON file."""
        is_file = isinstance(position, str | PathLike)
        node = load_given(position, "position") if is_file else Node(position, "position")
        return state.State(read_position(self._rules, node))

    def parse(self, text: str) -> Action:
        """The action that some `text` in notation names. `str(action)` is the other direction."""
        return parse_action(self._rules, text)

    def _key(self) -> object:
        return self._rules.identity, self._rules.own_box and self._rules.own_box.key()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ruleset) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._rules.identity)

    def __repr__(self) -> str:
        return f"<Ruleset of {self._rules.describe()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, pickling.pack_rules(self._rules)

    def __copy__(self) -> Ruleset:
        return self

    def __deepcopy__(self, memo: object) -> Ruleset:
        return self


def _unpickle(*recipe: Any) -> Ruleset:
    return Ruleset(pickling.unpack_rules(*recipe))


def tables(rules: Ruleset) -> Rules:
    """What a ruleset holds, for the library's own tools."""
    if not isinstance(rules, Ruleset):
        raise SetupError(f"rules must be a Ruleset from Ruleset.load(...), not {quote(rules)}")
    return rules._rules


def optional_tables(rules: Ruleset | None) -> Rules | None:
    return None if rules is None else tables(rules)
