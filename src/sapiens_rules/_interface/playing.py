"""The definitions of how a game goes: the turn, its actions, bonuses, reactions and the end."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from .._model.actions import Action
from .._model.events import Event
from .._model.words import Phase, Slot
from .._play.game import Game
from .declaring import Definition, declared

E = TypeVar("E", bound=Event)
A = TypeVar("A", bound=Action)


@declared
class TurnStep(Definition):
    """A step of the turn. It comes last unless it names a step to go `before` or `after`.

    A step either `offers` actions, and is passed over once it has none, or does its work by itself.
    """

    offers: tuple[str, ...] = ()
    """The names of `UsualAction`s and `ExtraAction`s. With `"pass"` the step is never passed over, and with
    `"skip"` the player may decline the rest."""
    run: Callable[[Game], Game] | None = None
    """The effect of a step that offers nothing."""
    when: Callable[[Game], object] | None = None
    """The step is passed over unless `when(game)` holds."""
    before: str = ""
    """The step that it goes just before."""
    after: str = ""
    """The step that it goes just after."""
    ends_with: tuple[str, ...] = ("place", "pass", "discard")
    """The actions that end the step. After any other, it offers again."""
    announces: type[Event] | None = None
    """`TurnStarted` or `TurnEnded`, for a step that offers nothing to tell."""


@declared
class UsualAction(Definition):
    """When one of the core's own actions is offered. The base game defines each, so `Wrap` one.

    Its name is `place`, `abandon`, `pass`, `token`, `bonus`, `skip`, `take` or `discard`.
    """

    when: Callable[[Game], object] | None = None
    """It is offered only while `when(game)` holds."""
    choices: Callable[[Game], Iterable[Any]] | None = None
    """The scenes to choose from for `token` and `bonus`, or the pool's tiles for `take` and `discard`."""
    explain: Callable[..., str | None] | None = None
    """`explain(game, *choice)` may say why it is not offered, at a step that offers it."""
    effect: Callable[..., Game] | None = None
    """`effect(game, *choice)` follows what the core does. For `token`, a `Token` takes its place."""
    effect_clause: str = ""
    """What the effect's events cite, if not this definition's clause."""
    prompt: str = ""
    """What a view says while this is the first action offered. It may use `{seat}`."""


@declared
class TurnOrder(Definition):
    """Who plays in a round. The round ends when they all have. There is one, so `Replace` or `Wrap` it."""

    seats: Callable[[Game], Iterable[int]]
    """`seats(game)` gives the seats in order, as each round starts."""


@declared
class Bonus(Definition):
    """The bonus of the scene of this name."""

    effect: Callable[..., Game]
    """`effect(game, *choice)` returns the game that follows."""
    choices: Callable[[Game], Iterable[object]] | None = None
    """The legal choices, in a fixed order: each a value or a tuple.

    Or a dict of what comes first to `Cells`.
    """
    takes: tuple[Slot, ...] = ()
    """The kind of each value of a choice: a `Word`, a range, or a tuple of words."""
    explain: Callable[..., str | None] | None = None
    """`explain(game, *choice)` may say why a choice is not legal."""


@declared
class Token(Definition):
    """What the token of the scene of this name does in place of giving its bonus."""

    effect: Callable[[Game], Game]
    """`effect(game)` returns the game that follows."""


@declared
class Reaction(Definition, Generic[E]):
    """An effect that follows every event of one type, its own included."""

    on: type[E]
    """A class from `sapiens_rules.events`, other than `GameEnded`."""
    effect: Callable[[Game, E], Game]
    """`effect(game, event)` returns the game that follows. `game.seat` may differ from `event.seat`."""


@declared
class Decision(Definition):
    """A question that `game.ask` can put to any seat. In its functions, `game.me` is the one that answers."""

    effect: Callable[..., Game]
    """`effect(game, payload, *choice)` returns the game that follows."""
    choices: Callable[[Game, Any], Iterable[object]]
    """`choices(game, payload)` gives the legal answers, as for a `Bonus`."""
    takes: tuple[Slot, ...]
    """The kind of each value of an answer."""
    explain: Callable[..., str | None] | None = None
    """`explain(game, payload, *choice)` may say why an answer is not legal."""
    prompt: str = ""
    """What a view says while it waits for the answer. It may use `{seat}`."""


@declared
class ExtraAction(Definition):
    """A new action for one's own turn. It does not end the step, so `when` must stop it in time."""

    effect: Callable[..., Game]
    """`effect(game, *choice)` returns the game that follows."""
    when: Callable[[Game], bool] | None = None
    """It is offered only while `when(game)` holds."""
    phases: tuple[Phase, ...] = (Phase.PLACE,)
    """Where it is offered: any of `PLACE`, `BONUS`, `TOKEN`, `REFILL` and `DISCARD`.

    A `TurnStep` may name it too.
    """
    choices: Callable[[Game], Iterable[object]] | None = None
    """The legal choices, as for a `Bonus`."""
    takes: tuple[Slot, ...] = ()
    """The kind of each value of a choice."""
    explain: Callable[..., str | None] | None = None
    """`explain(game, *choice)` may say why it is not legal."""


@declared
class Veto(Definition, Generic[A]):
    """Makes some actions of one type illegal.

    It is asked about each, and so is slower than a `Restriction`.
    """

    on: type[A]
    """`Place`, `UseToken`, `UseBonus`, `Take`, `Discard` or `PluginAction`."""
    why_not: Callable[[Game, A], str | None]
    """`why_not(game, action)` gives a reason, or None to allow it."""


@declared
class Score(Definition):
    """A part of a seat's score. The parts are added up."""

    value: Callable[[Game, int], int]
    """`value(game, seat)` gives the part. It may not read `game.scores`."""


@declared
class TieBreak(Definition):
    """Parts seats that have the same score. Tie-breaks apply in the order of loading."""

    value: Callable[[Game, int], int]
    """The seat with the highest `value(game, seat)` comes first."""


@declared
class Winners(Definition):
    """Who has won a game that is over. There is one, so `Replace` or `Wrap` it."""

    seats: Callable[[Game], Iterable[int]]
    """`seats(game)` gives the winners, who may be none."""


@declared
class Ending(Definition):
    """A reason for the game to end."""

    reached: Callable[[Game], bool]
    """The game ends if `reached(game)` holds after a round."""
    at_once: bool = False
    """Whether it is asked after every turn."""
