"""The definitions of what a game is made of: options, scenes, tiles, terrain, setup and data."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

from .._model.board import TILE_GROUND, Terrain
from .._play.draft import Draft
from .._play.game import Game
from .declaring import Definition, declared

T = TypeVar("T")


@declared
class Option(Definition):
    """A value that users pass to `Ruleset.load`, and that rules read from `options`."""

    default: bool | int | str
    """Its value under the preset `standard`, which also gives its type."""
    choices: tuple[int | str, ...] = ()
    """The only values allowed, if any are given."""
    minimum: int | None = None
    """The least that a number may be."""
    presets: Mapping[str, bool | int | str] | None = None
    """Its value under other presets. A new name here makes a new preset."""
    rewrites: Mapping[str, str] | None = None
    """By clause, its text in force when the value is not the default. It may use `{value}`, `{usual}` for the
    text without this, and another clause's id in braces for the text of that."""


@declared
class Scene(Definition):
    """A scene. It brings a kind of half and a token with it. Give it tiles with `Tiles`."""

    colour: str = ""
    """For pictures, written like `"#aa33cc"`."""
    symbol: str = ""
    """One or two characters, for pictures."""


@declared
class Half(Definition):
    """A kind of half: where it lies, what it matches, and what it earns.

    A scene's name changes that scene's.
    """

    colour: str = ""
    """For pictures, written like `"#aa33cc"`."""
    symbol: str = ""
    """One or two characters, for pictures."""
    lies_on: tuple[str, ...] = TILE_GROUND
    """Each `Terrain` that it may lie on, or the name of a `Ground`."""
    partner_lies_on: tuple[str, ...] = tuple(Terrain)
    """Where its tile's other half may lie. The default stands for anywhere."""
    matches: tuple[str, ...] = ()
    """The other halves, and tokens, that it matches. Matching is mutual."""
    neutral: bool = False
    """Whether it neither connects nor clashes."""
    bonuses: Callable[[Game, tuple[str, ...]], Iterable[str]] | None = None
    """`bonuses(game, touched)` gives the scenes whose bonuses it earns, in place of its own."""
    at_cave: Literal["claim", "lower", "nothing"] = "claim"
    """With `"lower"` or `"nothing"` it need not match a cave's token, loses that, and earns as it says."""
    opens: bool = True
    """Whether its tile may start a tribe."""
    cave_clause: str = ""
    """What `at_cave` cites, if not this definition's clause."""
    opening_clause: str = ""
    """What `opens` cites, if not this definition's clause."""


@declared
class Ground(Definition):
    """A new terrain, with a food value. Only a `Half` that names it in `lies_on` may lie on it."""

    letter: str
    """Boards write a cell as this letter and its food, such as `R2`. It is none of P, F, C and W."""
    colour: str = ""
    """For pictures, written like `"#aa33cc"`."""


@declared
class Tiles(Definition):
    """Tiles for the box."""

    counts: Mapping[str, int]
    """The number of copies, by each tile's notation."""
    removable: bool = True
    """False says that setup never removes them, so that a view's samples do the same."""
    players: tuple[int, ...] = ()
    """The numbers of players that they are in the game with. By default, all."""


@declared
class SetupStep(Definition):
    """A step of setup. It runs last unless it names a step to go `before` or `after`."""

    run: Callable[[Draft], None]
    """Changes the draft in place."""
    before: str = ""
    """The step that it goes just before."""
    after: str = ""
    """The step that it goes just after."""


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
    """

    value: object
    """As the table says."""


@declared
class Counter(Definition):
    """A number that each player has, never below 0."""


@declared
class Piece(Definition):
    """A kind of thing that stands on a cell."""

    colour: str = ""
    """For pictures, written like `"#aa33cc"`."""
    symbol: str = ""
    """One or two characters, for pictures."""


@declared
class MarkerKind(Definition):
    """A kind of marker that seats put on tiles."""

    limit: int = 1
    """How many each seat has."""


@declared
class Memory(Definition, Generic[T]):
    """A slot for a plugin's own data: None, a bool, an int, a str, a `Cell`, a `Tile`, or tuples of those."""

    default: T
    """Its value until one is kept. It also gives the type, unless it is None."""
    lasts: Literal["game", "turn"] = "game"
    """With `"turn"`, it goes back to its default when a turn ends."""
    per_seat: bool = False
    """Whether each seat has one, or the table."""
    secret: bool = False
    """Whether, until the game is over, only its seat sees it. One for the table is then seen by nobody."""
    guesses: Callable[[Game], Sequence[Any]] | None = None
    """`guesses(game)` gives what a secret might be, for a view's samples. `game.me` is its owner."""
