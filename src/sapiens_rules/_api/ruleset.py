"""The public `Ruleset`."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, final

from .._engine.assembly import assemble
from .._engine.options import STANDARD
from .._engine.rules import Rules
from .._model.errors import NotationError, SetupError, quote, unknown
from .._model.values import Immutable
from . import late

if TYPE_CHECKING:
    from .._model.actions import Action
    from .state import State


@final
class Ruleset(Immutable):
    """The rules that some plugins make, with their options and components. Use `Ruleset.load`."""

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
        """Assemble the base game and then these plugins, in order.

        A plugin is an installed name, a module, an object, or the `pathlib.Path` of a Python file. `options`
        override the preset. `components` is a components file, or its contents as a mapping.
        """
        rules = assemble(plugins, preset, {} if options is None else options)
        if components is not None:
            rules.box = rules.own_box = late.components.read_components(rules, components)
        return cls(rules)

    @property
    def plugins(self) -> Mapping[str, str]:
        """Each plugin's version by its name, in the order of loading."""
        return MappingProxyType({plugin.name: plugin.version for plugin in self._rules.plugins})

    @property
    def preset(self) -> str:
        return self._rules.preset

    @property
    def options(self) -> Mapping[str, bool | int | str]:
        """The value of every option."""
        return self._rules.options

    @property
    def scenes(self) -> tuple[str, ...]:
        return self._rules.scenes

    @property
    def player_counts(self) -> tuple[int, ...]:
        return self._rules.player_counts

    @property
    def clauses(self) -> Mapping[str, str]:
        """Every clause's text by its id."""
        return MappingProxyType(self._rules.registry.clauses)

    def clause(self, clause: str) -> str:
        """The text of one clause, whichever plugin gave it."""
        clauses = self._rules.registry.clauses
        for name in clause, str(clause).upper():
            if isinstance(name, str) and name in clauses:
                return clauses[name]
        raise NotationError(unknown("clause", clause, clauses))

    def new_game(self, players: int | None = None, seed: int | None = None) -> State:
        """Set up a game, by default for the fewest players that the rules allow. A seed fixes the deal."""
        rules = self._rules
        count = min(rules.player_counts) if players is None else players
        return late.state.State(
            late.dealing.new_game(rules, rules.box or late.components.default_box(rules), count, seed)
        )

    def from_position(self, position: Mapping[str, Any] | str | PathLike[str]) -> State:
        """The state for a position, given as a mapping, or as the path or the text of a TOML or JSON file."""
        if isinstance(position, str | PathLike):
            node = late.toml.load_given(position, "position")
        else:
            node = late.nodes.Node(position, "position")
        return late.state.State(late.positions.read_position(self._rules, node))

    def parse(self, text: str) -> Action:
        """The action that some notation names. `str(action)` is the other direction."""
        return late.notation.parse_action(self._rules, text)

    def _key(self) -> object:
        return self._rules.key, self._rules.own_box and self._rules.own_box.key()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ruleset) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._rules.key)

    def __repr__(self) -> str:
        return f"<Ruleset of {self._rules.describe()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, late.pickling.pack_rules(self._rules)

    def __copy__(self) -> Ruleset:
        return self

    def __deepcopy__(self, memo: object) -> Ruleset:
        return self


def _unpickle(*recipe: Any) -> Ruleset:
    return Ruleset(late.pickling.unpack_rules(*recipe))


def compiled(rules: Ruleset | None) -> Rules | None:
    """What a `rules=` argument holds."""
    if rules is not None and not isinstance(rules, Ruleset):
        raise SetupError(f"rules must be a Ruleset from Ruleset.load(...), not {quote(rules)}")
    return rules and rules._rules
