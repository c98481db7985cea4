"""The definitions that plugins return from their hooks: frozen attrs classes, which hold functions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from importlib.resources.abc import Traversable
from os import PathLike
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, dataclass_transform

import attrs
from attrs import validators

from .._model.actions import Action
from .._model.board import TILE_GROUND, Board, Terrain
from .._model.cells import Cell, Cells
from .._model.errors import PluginError, quote, unknown
from .._model.events import Event
from .._model.tiles import Tile
from .._model.words import Phase, Slot
from .game import Game, Placing
from .setup import Draft

T = TypeVar("T")
E = TypeVar("E", bound=Event)
A = TypeVar("A", bound=Action)
D = TypeVar("D", bound="Definition")

Options: TypeAlias = Mapping[str, Any]
"""The value of every option of the ruleset, by name."""


class Declared:
    """What a hook returns."""

    def but(self, **changes: Any) -> Self:
        """A copy with `changes` to some fields."""
        return attrs.evolve(self, **changes)  # type: ignore[misc]

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "name", None)))  # a field may hold a dict

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickled plugin object may hold a definition from before some field was added."""
        fields = attrs.fields(type(self))  # type: ignore[arg-type]
        vars(self).update({field.name: field.default for field in fields} | state)


def _is_tuple(definition: object, field: attrs.Attribute[Any], value: object) -> None:
    if not isinstance(value, tuple):
        raise TypeError(f"'{field.name}' must be a tuple, not {quote(value)}; a tuple of one needs a comma")


def _is_symbol(definition: object, field: attrs.Attribute[Any], value: str) -> None:
    if len(value) > 2 or not value.isprintable():
        raise ValueError(f"'symbol' must be one or two printable characters, not {quote(value)}")


COLOUR = "#[0-9a-fA-F]{6}"
_is_text = validators.instance_of(str)
_VALIDATORS: dict[str, Any] = {
    "colour": validators.matches_re(f"({COLOUR})?"),
    "symbol": _is_symbol,
    "worth": validators.instance_of((int, float)),
    "remainder": validators.optional(
        validators.deep_mapping(_is_text, _is_text, validators.instance_of(dict))
    ),
    **dict.fromkeys(("takes", "halves", "matches", "phases", "lies_on", "partner_lies_on"), _is_tuple),
    **dict.fromkeys(("ways", "offers", "ends_with", "players", "covers", "stated_in"), _is_tuple),
}


def _validated(field: attrs.Attribute[Any]) -> attrs.Attribute[Any]:
    """Fields of one name take the same values in every kind, and so do all that hold a function."""
    if not str(field.type).startswith("Callable"):
        return field.evolve(validator=_VALIDATORS.get(field.name))
    is_function: Any = validators.is_callable()
    return field.evolve(validator=validators.optional(is_function) if field.default is None else is_function)


@dataclass_transform(frozen_default=True, field_specifiers=(attrs.field,))
def declared(cls: type[T]) -> type[T]:
    """As `attrs.frozen`, but a field that is misspelt, missing or invalid raises `PluginError`."""
    kind: Any = attrs.frozen(
        cls, slots=False, unsafe_hash=False, field_transformer=lambda _, fields: [*map(_validated, fields)]
    )
    init = kind.__init__

    @wraps(init)
    def checked_init(self: T, *values: object, **named: object) -> None:
        try:
            init(self, *values, **named)
        except (TypeError, ValueError) as error:
            label = f"{kind.__name__} {quote(self.name)}" if hasattr(self, "name") else kind.__name__
            for name in named.keys() - attrs.fields_dict(kind):
                raise PluginError(f"{label} has {unknown('field', name, attrs.fields_dict(kind))}") from None
            raise PluginError(f"{label}: {error.args[0]}") from None

    kind.__init__ = checked_init
    return cls


@declared
class Definition(Declared):
    """The base of every definition.

    Attributes:
        name: Lower-case letters, digits and hyphens.
        text: States the rule, which then gets the clause id `plugin.name`.
        clause: Alone, an existing clause to cite. With `text`, the part of the new id after the dot.
        title: A few words for players, in place of its name and as the title of its new clause.
        stated_in: Other clauses whose text depends on it. If a later plugin changes it, their text in force
            says so.
        remainder: By clause, the text in force once a later plugin has replaced this definition. It may use
            `{news}` for that plugin's text.
        explained_with: A clause under whose title the players' help gives this rule too.
    """

    name: str
    text: str = attrs.field(default="", kw_only=True)
    clause: str = attrs.field(default="", kw_only=True)
    title: str = attrs.field(default="", kw_only=True)
    stated_in: tuple[str, ...] = attrs.field(default=(), kw_only=True)
    remainder: dict[str, str] | None = attrs.field(default=None, kw_only=True)
    explained_with: str = attrs.field(default="", kw_only=True)


# The plugin itself, and its changes to earlier definitions.


@declared
class About(Declared):
    """A plugin's name, version and files. Every field is optional.

    Attributes:
        name: By default that of its entry point, file, module or class.
        version: Stored games carry it. One from another version opens with a warning, and a newer one is
            refused.
        requires: The plugins that must be loaded before it.
        rulebook: A Markdown file whose items, written `- **X1** text` or `- **X1: Title** text`, become
            clauses.
        catalogues: A folder of gettext catalogues, one for each language, such as `ja.po`.
        description: What it does, for a lobby. By default, the first paragraph of its docstring.
    """

    name: str = ""
    version: str = ""
    requires: tuple[str, ...] = ()
    rulebook: str | PathLike[str] | Traversable | None = None
    catalogues: str | PathLike[str] | Traversable | None = None
    description: str = ""


@declared
class Replace(Declared):
    """Puts a definition in the place of an earlier one of the same kind and name.

    Attributes:
        definition: The new one. Where several plugins use its name, name it `plugin.name`.
    """

    definition: Definition


@declared
class Wrap(Declared, Generic[D]):
    """Replaces an earlier definition with one that is made from it.

    Attributes:
        kind: Its class.
        name: Its name, or `plugin.name` where several plugins use that.
        change: `change(old)` gives the new one, usually by `old.but(...)`.
        restates: Whether the new `text` is the whole rule, and takes the old one's place for players.
            Otherwise it follows that, after "However:".

    Examples:
        >>> wrap = Wrap(Bonus, "camp", lambda old: old.but(effect=lambda game: old.effect(game).gain(food=1)))
        >>> wrap.change(Bonus("camp", lambda game: game.gain(shelter=3))).name
        'camp'
    """

    kind: type[D]
    name: str
    change: Callable[[D], D]
    restates: bool = False


@declared
class Remove(Declared):
    """Takes an earlier definition out.

    Attributes:
        kind: Its class.
        name: Its name, or `plugin.name` where several plugins use that.
    """

    kind: type[Definition]
    name: str


Definitions: TypeAlias = Iterable[Definition | Replace | Wrap[Any] | Remove]
"""What a hook returns or yields."""


# What a game is made of.


@declared
class Option(Definition):
    """A value that users pass to `Ruleset.load`, and that rules read from `options`.

    Attributes:
        default: Its value under the preset `standard`, which also gives its type.
        choices: The only values allowed, if any are given.
        minimum: The least that a number may be.
        presets: Its value under other presets. A new name here makes a new preset.
        rewrites: By clause, its text in force when the value is not the default. It may use `{value}`,
            `{usual}` for the text without this, and another clause's id in braces for the text of that.
        maximum: The most that a number may be.
    """

    default: bool | int | str
    choices: tuple[int | str, ...] = ()
    minimum: int | None = None
    presets: Mapping[str, bool | int | str] | None = None
    rewrites: Mapping[str, str] | None = None
    maximum: int | None = None


@declared
class Scene(Definition):
    """A scene. It brings a kind of half and a token with it. Give it tiles with `Tiles`.

    Attributes:
        colour: For pictures, written like `"#aa33cc"`.
        symbol: One or two characters, for pictures.
    """

    colour: str = ""
    symbol: str = ""


@declared
class Half(Definition):
    """A kind of half: where it lies, what it matches, and what it earns.

    A scene's name changes that scene's.

    Attributes:
        colour: For pictures, written like `"#aa33cc"`.
        symbol: One or two characters, for pictures.
        lies_on: Each `Terrain` that it may lie on, or the name of a `Ground`.
        partner_lies_on: Where its tile's other half may lie. The default stands for anywhere.
        matches: The other halves, and tokens, that it matches. Matching is mutual.
        neutral: Whether it neither connects nor clashes.
        bonuses: `bonuses(game, touched)` gives the scenes whose bonuses it earns, in place of its own.
        at_cave: With `"lower"` or `"nothing"` it need not match a cave's token, loses that, and earns as it
            says.
        opens: Whether its tile may start a tribe.
        cave_clause: What `at_cave` cites, if not this definition's clause.
        opening_clause: What `opens` cites, if not this definition's clause.
    """

    colour: str = ""
    symbol: str = ""
    lies_on: tuple[str, ...] = TILE_GROUND
    partner_lies_on: tuple[str, ...] = tuple(Terrain)
    matches: tuple[str, ...] = ()
    neutral: bool = False
    bonuses: Callable[[Game, tuple[str, ...]], Iterable[str]] | None = None
    at_cave: Literal["claim", "lower", "nothing"] = "claim"
    opens: bool = True
    cave_clause: str = ""
    opening_clause: str = ""


@declared
class Ground(Definition):
    """A new terrain, with a food value. Only a `Half` that names it in `lies_on` may lie on it.

    Attributes:
        letter: Boards write a cell as this letter and its food, such as `R2`. It is none of P, F, C and W.
        colour: For pictures, written like `"#aa33cc"`.
    """

    letter: str
    colour: str = ""


@declared
class Tiles(Definition):
    """Tiles for the box.

    Attributes:
        counts: The number of copies, by each tile's notation.
        removable: False says that setup never removes them, so that a view's samples do the same.
        players: The numbers of players that they are in the game with. By default, all.
    """

    counts: Mapping[str, int]
    removable: bool = True
    players: tuple[int, ...] = ()


@declared
class SetupStep(Definition):
    """A step of setup. It runs last unless it names a step to go `before` or `after`.

    Attributes:
        run: Changes the draft in place.
        before: The step that it goes just before.
        after: The step that it goes just after.
    """

    run: Callable[[Draft], None]
    before: str = ""
    after: str = ""


@declared
class Setting(Definition):
    """A value that the core needs. The base game defines each, so `Replace` one.

    | name | value |
    |---|---|
    | `players` | a tuple of the numbers of players allowed |
    | `hand_size` | a number, or a function of the seat and the number of players |
    | `pool_size` | a number |
    | `discard_with` | the numbers of players with which a turn ends in a discard, or None for all |
    | `components` | the path of a components file |
    | `teams` | tuples of seats that play together, or a function of the number of players for them |
    | `hidden_hands` | whether only its owner sees a hand |
    | `plays_on` | whether the others play on when a seat leaves |

    Attributes:
        value: As the table says.
    """

    value: object


@declared
class Counter(Definition):
    """A number that each player has, never below 0.

    Attributes:
        worth: About how many points of score one is worth while there is time to use it, for the bots.
    """

    worth: float = 0


@declared
class Piece(Definition):
    """A kind of thing that stands on a cell.

    Attributes:
        colour: For pictures, written like `"#aa33cc"`.
        symbol: One or two characters, for pictures.
    """

    colour: str = ""
    symbol: str = ""


@declared
class MarkerKind(Definition):
    """A kind of marker that seats put on tiles.

    Attributes:
        limit: How many each seat has.
    """

    limit: int = 1


@declared
class Memory(Definition, Generic[T]):
    """A slot for a plugin's own data: None, a bool, an int, a str, a `Cell`, a `Tile`, or tuples of those.

    Attributes:
        default: Its value until one is kept. It also gives the type, unless it is None.
        lasts: With `"turn"`, it goes back to its default when a turn ends.
        per_seat: Whether each seat has one, or the table.
        secret: Whether, until the game is over, only its seat sees it. One for the table is then seen by
            nobody.
        guesses: `guesses(game)` gives what a secret might be, for a view's samples. `game.me` is its owner.
        shown: False keeps it out of the text, the pictures and the events that players are shown. It is no
            secret.
    """

    default: T
    lasts: Literal["game", "turn"] = "game"
    per_seat: bool = False
    secret: bool = False
    guesses: Callable[[Game], Sequence[Any]] | None = None
    shown: bool = True


# Where a tile may go, and what it earns there.


@declared
class Touching(Definition):
    """A way for cells to touch. Several add up, and touching is mutual.

    A tile's own two cells share an edge whatever else touches.

    Attributes:
        cells: `cells(board, cell)` gives the cells that touch a cell. It may depend on nothing else.
        clashes: False lets halves connect in this way, and neither clash nor keep clear of abandoned tiles.
    """

    cells: Callable[[Board, Cell], Cells]
    clashes: bool = True


@declared
class Way(Definition):
    """A way to place a tile. A turn offers the placements of the first way that applies and has any.

    Attributes:
        when: It applies while `when(game)` holds.
        starts: Whether it starts a tribe, which a `Half` may be unable to do.
        prompt: What a view says while its placements are offered. It may use `{seat}`.
    """

    when: Callable[[Game], object]
    starts: bool = False
    prompt: str = ""


@declared
class Restriction(Definition):
    """Cells that halves may not lie on. It both narrows the list of placements and explains a refusal.

    Attributes:
        forbids: `forbids(game)` gives the cells of the acting seat's board, for all halves or for each by
            name.
        reason: A sentence that may use `{half}` and `{cell}`, or `reason(game, tile, half, cell)` to make
            one.
        halves: The halves that it holds for. By default, all.
        ways: The ways that it holds for. By default, all.
        unless: A half may lie on a forbidden cell after all if `unless(game, half, cell)` holds.
    """

    forbids: Callable[[Game], Cells | Mapping[str, Cells]]
    reason: str | Callable[[Game, Tile, str, Cell], str] = "{half} may not lie on {cell}"
    halves: tuple[str, ...] = ()
    ways: tuple[str, ...] = ()
    unless: Callable[[Game, str, Cell], object] | None = None


@declared
class Requirement(Definition):
    """Cells that at least one half of a tile must lie on.

    It both lists and explains, as a `Restriction` does.

    Attributes:
        cells: `cells(game)` gives the cells of the acting seat's board, for all halves or for each by name.
        reason: A sentence that may use `{tile}`, `{first}` and `{second}`.
        ways: The ways that it holds for. By default, all.
    """

    cells: Callable[[Game], Cells | Mapping[str, Cells]]
    reason: str = "{tile} may not lie on {first} and {second}"
    ways: tuple[str, ...] = ()


@declared
class Reward(Definition):
    """Something that a placement earns. Rewards are given in the order of loading.

    Attributes:
        effect: `effect(game, placing)` returns the game that follows. The tile is on the board already.
        late: Whether it waits until the reactions to `Placed` have run.
        ways: The ways that earn it. By default, all.
    """

    effect: Callable[[Game, Placing], Game]
    late: bool = False
    ways: tuple[str, ...] = ()


@declared
class Earning(Definition):
    """Changes the food that a connected half earns from its cell, or the shelter from a cave.

    Attributes:
        points: Which of the two it changes.
        amount: `amount(game, half, cell, usual)` gives what is earned in place of `usual`.
    """

    points: Literal["food", "shelter"]
    amount: Callable[[Game, str, Cell, int], int]


# The turn, its actions, and the end of the game.


@declared
class TurnStep(Definition):
    """A step of the turn. It comes last unless it names a step to go `before` or `after`.

    A step either `offers` actions, and is skipped once it has none, or does its work by itself.

    Attributes:
        offers: The names of `UsualAction`s and `ExtraAction`s. With `"pass"` the step is never skipped, and
            with `"skip"` the player may decline the rest.
        run: The effect of a step that offers nothing.
        when: The step is skipped unless `when(game)` holds.
        before: The step that it goes just before.
        after: The step that it goes just after.
        ends_with: The actions that end the step. After any other, it offers again.
        announces: `TurnStarted` or `TurnEnded`, for a step that offers nothing and emits that event.
    """

    offers: tuple[str, ...] = ()
    run: Callable[[Game], Game] | None = None
    when: Callable[[Game], object] | None = None
    before: str = ""
    after: str = ""
    ends_with: tuple[str, ...] = ("place", "pass", "discard")
    announces: type[Event] | None = None


@declared
class UsualAction(Definition):
    """When one of the core's own actions is offered. The base game defines each, so `Wrap` one.

    Its name is `place`, `abandon`, `pass`, `token`, `bonus`, `skip`, `take` or `discard`.

    Attributes:
        when: It is offered only while `when(game)` holds.
        choices: The scenes to choose from for `token` and `bonus`, or the pool's tiles for `take` and
            `discard`.
        explain: `explain(game, *choice)` may say why it is not offered, at a step that offers it.
        effect: `effect(game, *choice)` follows what the core does. For `token`, a `Token` takes its place.
        effect_clause: What the effect's events cite, if not this definition's clause.
        prompt: What a view says while this is the first action offered. It may use `{seat}`.
    """

    when: Callable[[Game], object] | None = None
    choices: Callable[[Game], Iterable[Any]] | None = None
    explain: Callable[..., str | None] | None = None
    effect: Callable[..., Game] | None = None
    effect_clause: str = ""
    prompt: str = ""


@declared
class TurnOrder(Definition):
    """Who plays in a round. The round ends when they all have. There is one, so `Replace` or `Wrap` it.

    Attributes:
        seats: `seats(game)` returns the seats in order, and is called as each round starts.
    """

    seats: Callable[[Game], Iterable[int]]


@declared
class Bonus(Definition):
    """The bonus of the scene of this name.

    Attributes:
        effect: `effect(game, *choice)` returns the game that follows.
        choices: The legal choices, in a fixed order: each a value or a tuple. Or a dict of what comes first
            to `Cells`.
        takes: The kind of each value of a choice: a `Word`, a range, or a tuple of words.
        explain: `explain(game, *choice)` may say why a choice is not legal.
    """

    effect: Callable[..., Game]
    choices: Callable[[Game], Iterable[object]] | None = None
    takes: tuple[Slot, ...] = ()
    explain: Callable[..., str | None] | None = None


@declared
class Token(Definition):
    """What the token of the scene of this name does in place of giving its bonus.

    Attributes:
        effect: `effect(game)` returns the game that follows.
    """

    effect: Callable[[Game], Game]


@declared
class Reaction(Definition, Generic[E]):
    """An effect that follows every event of one type, its own included.

    Attributes:
        on: A class from `sapiens_rules.events`, other than `Answered` and `GameEnded`.
        effect: `effect(game, event)` returns the game that follows. `game.seat` may differ from `event.seat`.
    """

    on: type[E]
    effect: Callable[[Game, E], Game]


@declared
class Decision(Definition):
    """A question that `game.ask` can put to any seat. In its functions, `game.me` is the one that answers.

    Attributes:
        effect: `effect(game, payload, *choice)` returns the game that follows.
        choices: `choices(game, payload)` gives the legal answers, as for a `Bonus`.
        takes: The kind of each value of an answer.
        explain: `explain(game, payload, *choice)` may say why an answer is not legal.
        prompt: What a view says while it waits: a sentence that may use `{seat}`, or `prompt(game, payload)`.
        together: Whether several seats answer it at once, each unseen by the others. Its effect is then
            `effect(game, payload, answers)`, where `answers` has each seat's choice, and runs after the last.
        secret: Whether only those who are asked see the payload. By default they alone do if this plugin has
            secrets of its own, or if the effect that asks has read or been handed something hidden.
        guesses: `guesses(game)` gives what a secret payload might be, for other seats' samples. Without it,
            they take any hidden tile, hand, memory or small number with which the decision works.
    """

    effect: Callable[..., Game]
    choices: Callable[[Game, Any], Iterable[object]]
    takes: tuple[Slot, ...]
    explain: Callable[..., str | None] | None = None
    prompt: str | Callable[[Game, Any], str] = ""
    together: bool = False
    secret: bool | None = None
    guesses: Callable[[Game], Sequence[Any]] | None = None


@declared
class ExtraAction(Definition):
    """A new action for one's own turn. It does not end the step, so `when` must turn false.

    Attributes:
        effect: `effect(game, *choice)` returns the game that follows.
        when: It is offered only while `when(game)` holds.
        phases: Where it is offered: any of `PLACE`, `BONUS`, `TOKEN`, `REFILL` and `DISCARD`. A `TurnStep`
            may name it too.
        choices: The legal choices, as for a `Bonus`.
        takes: The kind of each value of a choice.
        explain: `explain(game, *choice)` may say why it is not legal.
    """

    effect: Callable[..., Game]
    when: Callable[[Game], bool] | None = None
    phases: tuple[Phase, ...] = (Phase.PLACE,)
    choices: Callable[[Game], Iterable[object]] | None = None
    takes: tuple[Slot, ...] = ()
    explain: Callable[..., str | None] | None = None


@declared
class Veto(Definition, Generic[A]):
    """Makes some actions of one type illegal.

    It is called for each, and so is slower than a `Restriction`.

    Attributes:
        on: `Place`, `UseToken`, `UseBonus`, `Take`, `Discard` or `PluginAction`.
        why_not: `why_not(game, action)` gives a reason, or None to allow it.
    """

    on: type[A]
    why_not: Callable[[Game, A], str | None]


@declared
class Score(Definition):
    """A part of a seat's score. The parts are added up.

    Attributes:
        value: `value(game, seat)` gives the part. It may not read `game.scores`.
    """

    value: Callable[[Game, int], int]


@declared
class TieBreak(Definition):
    """Breaks a tie between seats with the same score. Tie-breaks apply in the order of loading.

    Attributes:
        value: The seat with the highest `value(game, seat)` comes first.
    """

    value: Callable[[Game, int], int]


@declared
class Winners(Definition):
    """Who has won a game that is over. There is one, so `Replace` or `Wrap` it.

    Attributes:
        seats: `seats(game)` gives the winners, who may be none. A seat that has left cannot win, so
            choose among `game.active`.
    """

    seats: Callable[[Game], Iterable[int]]


@declared
class Ending(Definition):
    """A reason for the game to end.

    Attributes:
        reached: The game ends if `reached(game)` holds after a round.
        at_once: If true, it is checked after every turn, and not only after a round.
    """

    reached: Callable[[Game], bool]
    at_once: bool = False


# What only the test kit reads.


class Changes:
    """What other plugins have done to the rules, so that an invariant can allow for it.

    The kit notes each change that an invariant asks about, and names it in its report.
    """

    def __init__(
        self,
        others: Mapping[tuple[type, str], Definition | None] = {},
        noted: Callable[[type, str], object] = lambda kind, name: None,
    ) -> None:
        self._others, self._noted = others, noted
        self._added: dict[type, tuple[Definition, ...]] = {}

    def intact(self, kind: type[Definition], *names: str) -> bool:
        """Whether no other plugin has added, replaced, wrapped or removed a `kind` with one of some `names`.

        With no names, whether none has touched that kind at all.
        """
        changed = [name for other, name in self._others if other is kind and (name in names or not names)]
        for name in changed:
            self._noted(kind, name)
        return not changed

    def cite(self, *clauses: str) -> bool:
        """Whether another plugin's definition cites one of these `clauses`, and so may add events."""
        citing = [key for key, d in self._others.items() if d and d.clause in clauses and not d.text]
        for kind, name in citing:
            self._noted(kind, name)
        return bool(citing)

    def added(self, kind: type[D]) -> Sequence[D]:
        """The definitions of a `kind` that are in force and come from other plugins, new or changed."""
        if kind not in self._added:
            self._added[kind] = tuple(d for (k, _), d in self._others.items() if k is kind and d is not None)
            self.intact(kind, *(definition.name for definition in self._added[kind]))
        return self._added[kind]  # type: ignore[return-value]


@declared
class Transition(Declared):
    """One action as an invariant sees it.

    Attributes:
        before: The game in which it was taken.
        action: The action.
        events: What happened, in order.
        after: The game at the next decision.
        legal: All the actions that were listed in `before`.
        changes: What other plugins than the invariant's own have done to the base game.
    """

    before: Game
    action: Action
    events: tuple[Event, ...]
    after: Game
    legal: tuple[Action, ...] = ()
    changes: Changes = attrs.field(factory=Changes, eq=False, repr=False)


@declared
class Invariant(Definition):
    """A fact that the test kit checks after every action.

    Attributes:
        check: `check(move)` yields a sentence for each fault.
        covers: The clauses that it checks.
    """

    check: Callable[[Transition], Iterable[str]]
    covers: tuple[str, ...] = ()


@declared
class SetupInvariant(Definition):
    """A fact that the test kit checks of deals, as the steps of the base game and this plugin leave them.

    Attributes:
        check: `check(games, changes)` gets several deals for one number of players, and yields each fault.
        covers: The clauses that it checks.
    """

    check: Callable[[Sequence[Game], Changes], Iterable[str]]
    covers: tuple[str, ...] = ()


@declared
class SetAside(Definition):
    """Declares that this plugin breaks the invariant of this name on purpose.

    The check then ignores violations that this plugin causes, and still reports those of other plugins.
    """
