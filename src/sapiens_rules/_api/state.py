"""The public `Ruleset`, `State` and `View`. They share a module because each makes the others."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from types import EllipsisType, MappingProxyType
from typing import Any, ClassVar, TypeAlias, final

from attrs import frozen

from .._core import audiences, stand_ins, visibility
from .._core.game import Game, legal_actions, removed_of, stack_of, value_of
from .._core.seats import as_seat
from .._core.setup import seeded
from .._core.tables import BASE
from .._core.turn import advance, advance_logged
from .._core.visibility import Preview, preview
from .._formats import pickles
from .._formats.components import dealer_for, read_components
from .._formats.documents import Document, given_document, json_document
from .._formats.notation import parse_action, parse_tile, resolve_for
from .._formats.positions import PositionTable, opening_from
from .._formats.results import ending_forfeit
from .._formats.rule_files import Stated, read_rule_file, read_rules
from .._formats.saves import read_moment, read_save, read_view, save_table, view_table
from .._formats.snapshots import require_that_it_reads_back, short_snapshot, snapshot
from .._loading.assembly import Assembly, rules_of
from .._loading.loader import assemble
from .._loading.options import STANDARD
from .._model.actions import Action
from .._model.board import Terrain
from .._model.codec import structure
from .._model.errors import IllegalActionError, NotationError, SetupError, WrongTypeError, quote, unknown
from .._model.events import Event, points_by_clause
from .._model.phrases import Phrase
from .._model.text import MOST_LARGE_BYTES
from .._model.tiles import Seat, Tile
from .._model.values import from_pickle
from .._render.choices import Choice, Pick, buttons_of, choices_in
from .._render.description import Describer
from .._render.installed import PluginInfo, each_installed, plugin_info
from .._render.log import Told
from .._render.looks import Look, look, terrain_colour
from .._render.rule_text import Rule, rule_in_force
from .arguments import RulesetBase, optional_assembly
from .common import StateOrView, voice_for
from .narrator import Narrator

Mover: TypeAlias = int | EllipsisType | None


@final
class Ruleset(RulesetBase):
    """The rules that some plugins make, with their options and components. Make one with `load` or `read`."""

    __slots__ = ()

    def __init__(self, rules: Assembly | None = None) -> None:
        if not isinstance(rules, Assembly):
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
        options = {} if options is None else options
        rules = assemble(plugins, preset, options)
        return cls(rules if components is None else rules.with_box(read_components(rules, components)))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Ruleset:
        """The rules that the file at `path` names: installed plugins, a preset, options and components."""
        return cls(read_rule_file(path, Stated())[0])

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Ruleset:
        """As `read`, from `data` with the keys of a rules file. It can name installed plugins, and no file.

        Examples:
            >>> Ruleset.from_dict({"plugins": ["double-tiles"], "options": {"cash_from": 1}})
            <Ruleset of base + double-tiles, preset standard, cash_from=1>
        """
        return cls(read_rules(Document(data, "rules"), None, Stated())[0])

    @staticmethod
    def available(language: str = "en", *, also: Iterable[object] = ()) -> tuple[PluginInfo, ...]:
        """The installed plugins with their options, described in a `language`. It imports each of them.

        They are followed by those in `also`, each as `load` takes it.

        Examples:
            >>> [option.name for plugin in Ruleset.available() for option in plugin.options][:2]
            ['remove_tiles', 'pool_discard']
        """
        return tuple(plugin_info(name, rules, language) for name, rules in each_installed(also))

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

    def new_game(self, players: int | None = None, seed: int | None = None) -> State:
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
        dealer = dealer_for(rules)
        game, opening = dealer.new_game(rules, count, seed)
        if not dealer.is_checked and any(step.plugin != BASE for step in rules.setup):
            require_that_it_reads_back(game)
        dealer.is_checked = True
        return State(game, opening)

    def from_position(self, position: Mapping[str, Any] | str | PathLike[str]) -> State:
        """The state for a `position`: a mapping, or the path or the text of a TOML or JSON file."""
        is_file = isinstance(position, str | PathLike)
        file = given_document(position, "position") if is_file else Document(position, "position")
        return State(*opening_from(self._rules, file.value, file.place))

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
        return from_pickle, ("Ruleset", pickles.recipe_of(self._rules))

    @staticmethod
    def _from_pickle(recipe: pickles.Recipe) -> Ruleset:
        with pickles.noting_upgrades(recipe) as rules:
            return Ruleset(rules)

    def __copy__(self) -> Ruleset:
        return self

    def __deepcopy__(self, memo: object) -> Ruleset:
        return self


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class State(StateOrView):
    """A whole game at one decision. It never changes, compares by value, and is safe between threads.

    It holds every secret, so show a player `state.view(seat)`.
    """

    _game: Game
    _opening: tuple[
        Event, ...
    ] = ()  # what rules have done before the first move, for a record that starts here
    _holds_secrets: ClassVar[bool] = True

    @property
    def rules(self) -> Ruleset:
        """The rules that the game is played by."""
        return Ruleset(rules_of(self._game))

    @property
    def stack(self) -> tuple[Tile, ...]:
        """Top first. No seat may know its order."""
        return stack_of(self._game)

    @property
    def removed(self) -> tuple[Tile, ...]:
        """The tiles that were put away unseen."""
        return removed_of(self._game)

    def legal_actions(self, seat: Mover = ...) -> tuple[Action, ...]:
        """Every legal action of a `seat`, by default `current_player`, once and in a fixed order.

        There are none for a seat that is not among `to_act`.
        """
        if seat is ...:
            return self._game._legal
        mover = self._seat_or_none(seat)
        return as_seat(self._game, mover)._legal if mover is not None and mover in self.to_act else ()

    def apply(self, action: Action | str, seat: Mover = ...) -> State:
        """The state after an `action` or its notation. An illegal one raises `IllegalActionError`.

        Examples:
            >>> state = Ruleset.load().new_game(seed=1)
            >>> state.apply(state.legal_actions()[0]), state
            (<State of 2 players, round 1, p0 at token>, <State of 2 players, round 1, p0 at place>)

        Args:
            action: One of `legal_actions(seat)`, or the seat's own `Leave`.
            seat: Who moves, by default `current_player`. None is a spectator, who is refused.
        """
        if seat is ...:
            for legal in self._game._legal:
                if legal is action:  # the usual case, and far quicker than comparing by value
                    return State(advance(self._game, legal))
        return State(advance(*self._resolved(action, seat)))

    def step(self, action: Action | str, seat: Mover = ...) -> tuple[State, tuple[Event, ...]]:
        """Like `apply`, but also return the events that a `seat`'s `action` emits."""
        game, events = advance_logged(*self._resolved(action, seat))
        return State(game), events

    def resolve(self, action: Action | str, seat: Mover = ...) -> Action:
        """The legal action of a `seat` that an `action` in notation means here.

        It raises what `apply` would.
        """
        return self._resolved(action, seat)[1]

    def _resolved(self, action: Action | str, seat: Mover) -> tuple[Game, Action]:
        game = self._game
        if seat is not ...:
            return resolve_for(game, action, self._seat_or_none(seat))
        for legal in game._legal:
            if legal is action:
                return game, legal
        return resolve_for(game, action, game.seat)

    def is_legal(self, action: Action | str, seat: Mover = ...) -> bool:
        """Whether `apply` would accept a `seat`'s `action`. Text that is no action raises `NotationError`."""
        return self.why_illegal(action, seat) is None

    def why_illegal(self, action: Action | str, seat: Mover = ...) -> IllegalActionError | None:
        """The `IllegalActionError` that `apply` would raise for a `seat`'s `action`, or None."""
        try:
            self.resolve(action, seat)
        except IllegalActionError as error:
            return error.with_traceback(None)
        return None

    def view(self, seat: int | None) -> View:
        """What a `seat` may know, or with None a spectator."""
        return View(visibility.conceal(self._game, seat := self._seat_or_none(seat)), seat)

    def arranged(self, tiles: Sequence[Tile | str]) -> State:
        """The same state with these unseen `tiles` on top of the stack, the first to be drawn first.

        From a position with `stack_size`, a move that draws raises `SetupError` until this gives its tiles.
        """
        if isinstance(tiles, str) or not isinstance(tiles, Iterable):
            raise WrongTypeError(f"expected a list of tiles, not {quote(tiles)}")
        rules = rules_of(self._game)
        return State(
            stand_ins.arranged(self._game, [parse_tile(rules, str(tile)) for tile in tiles]), self._opening
        )

    def to_position(self) -> dict[str, Any]:
        """A mapping that `rules.from_position` turns back into this state."""
        return short_snapshot(self._game)

    def to_dict(self) -> dict[str, Any]:
        """A save: this moment, its rules and its boards. It shows the stack, so send seats their views."""
        return save_table(self._game)

    @staticmethod
    def from_dict(data: Mapping[str, Any], rules: Ruleset | None = None) -> State:
        """Read the `data` that `to_dict` gave.

        With `rules`, load no plugin and refuse a save of other rules.
        """
        return State(read_save(Document(data, "save"), optional_assembly(rules)))

    @staticmethod
    def from_json(text: str | bytes, rules: Ruleset | None = None) -> State:
        """Read the `text` of a save. `rules` is as for `from_dict`."""
        return State(read_save(json_document(text, "save"), optional_assembly(rules)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and value_of(self._game) == value_of(other._game)

    def __hash__(self) -> int:
        return hash(value_of(self._game))

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("State", pickles.recipe_of(rules_of(self._game)), snapshot(self._game))

    @staticmethod
    def _from_pickle(recipe: pickles.Recipe, position: object) -> State:
        with pickles.noting_upgrades(recipe) as rules:
            return State(read_moment(rules, structure(position, PositionTable)))


@final
@frozen(eq=False, repr=False, getstate_setstate=False)
class View(StateOrView):
    """What one seat, or a spectator, may know. It does not store the order of the stack."""

    _game: Game
    seat: int | None
    """Whose view it is, or None for a spectator's."""
    _most_bytes: ClassVar[int] = MOST_LARGE_BYTES

    @property
    def rules(self) -> Ruleset:
        """The rules that the game is played by."""
        return Ruleset(rules_of(self._game))

    @property
    def unseen(self) -> tuple[Tile, ...]:
        """The tiles of the stack, of hidden hands and removed at setup, together and sorted."""
        return tuple(sorted(stack_of(self._game) + removed_of(self._game), key=str))

    def legal_actions(self) -> tuple[Action, ...]:
        """This seat's legal actions, which are none unless it is among `to_act`."""
        return legal_actions(self._game) if self._may_act else ()

    @property
    def _may_act(self) -> bool:
        return self.seat == self._game.seat and not self.is_over

    def seen(self, events: Iterable[Event]) -> tuple[Event, ...]:
        """This seat's version of some `events`: hidden tiles are face down, and others' secrets left out."""
        return tuple(audiences.seen(rules_of(self._game), events, self.seat))

    def sample(self, seed: int | None = None) -> State:
        """A whole state that fits this view, with all that is hidden drawn at random from the `seed`.

        It uses only the position. It does not use what earlier moves revealed.
        """
        return State(visibility.sample(self._game, self.seat, seeded(seed).random))

    def choices(self) -> tuple[Choice, ...]:
        """Each of `legal_actions()`, in that order, as the picks that a person makes.

        Examples:
            >>> choice = Ruleset.load().new_game(seed=1).view(0).choices()[0]
            >>> [pick.kind for pick in choice.picks], choice.clause
            (['tile', 'cell', 'cell'], 'V1')
        """
        return choices_in(self._game) if self._may_act else ()

    def preview(self, action: Action | str) -> Preview:
        """What one's own `action` would do, up to anything hidden.

        An illegal one raises what `apply` would.

        Examples:
            >>> view = Ruleset.load().new_game(seed=1).view(0)
            >>> preview = view.preview(view.legal_actions()[0])
            >>> [type(event).__name__ for event in preview.events], preview.reveals
            (['Placed', 'Gained', 'TokenWon'], False)
        """
        require_no_forfeit(self._game)
        if self.seat != self._game.seat and not self.is_over:
            raise SetupError(f"only the view of p{self._game.seat}, who must act, can preview a move")
        return preview(*resolve_for(self._game, action, self._game.seat), self._game.seat)

    def describe(
        self, narrator: Narrator | None = None, *, events: Iterable[Iterable[Event]] = ()
    ) -> dict[str, Any]:
        """All that a client needs to draw the table, offer the choices and show help, as a dict for JSON.

        Examples:
            >>> described = Ruleset.load().new_game(seed=1).view(0).describe()
            >>> described["prompt"]
            'Player 1 must open a tribe on a cave whose token the tile matches'

        Args:
            narrator: Gives the language, the names and the colours.
            events: Each move's events, as `Record.events` gives them, for the log. What this seat may not
                know is left out. If they account for all of a player's points, they give those by source.
        """
        moves = list(events) if isinstance(events, Iterable) else [events]
        if not all(isinstance(move, Iterable) for move in moves):
            raise WrongTypeError(f"expected a list of events for each move, not {quote(events)}")
        history = [Told(self.seen(move), number) for number, move in enumerate(moves, 1)]
        seen = [event for told in history for event in told.events]
        points = [points_by_clause(seen, seat) for seat in range(len(self.players))]
        describer = Describer(self._game, voice_for(self._game, narrator, ()))
        return describer.description(self.seat, self.choices(), history, 0, points)

    def _buttons(self) -> Sequence[Pick]:
        return buttons_of(self.choices())

    def to_dict(self) -> dict[str, Any]:
        """All that the seat may know, with its legal actions, for a client that cannot run the rules."""
        return view_table(self._game, self.seat)

    @staticmethod
    def from_dict(data: Mapping[str, Any], rules: Ruleset | None = None) -> View:
        """Read the `data` that `to_dict` gave. `rules` is as for `State.from_dict`."""
        return View(*read_view(Document(data, "view"), optional_assembly(rules)))

    @staticmethod
    def from_json(text: str | bytes, rules: Ruleset | None = None) -> View:
        """Read the `text` that `to_json` wrote. `rules` is as for `State.from_dict`."""
        return View(*read_view(json_document(text, "view", MOST_LARGE_BYTES), optional_assembly(rules)))

    def _key(self) -> object:
        return self.seat, value_of(self._game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        table = {**self.to_dict(), "legal_actions": []}
        return from_pickle, ("View", pickles.recipe_of(rules_of(self._game)), table)

    @staticmethod
    def _from_pickle(recipe: pickles.Recipe, table: object) -> View:
        return View(*read_view(Document(table, "pickle"), pickles.rules_from(recipe)))


def require_no_forfeit(game: Game) -> None:
    if forfeit := ending_forfeit(game):
        text = "{seat} has left the game, so no move can follow"
        raise SetupError(Phrase("has-left", text, seat=Seat(forfeit.seat)))
