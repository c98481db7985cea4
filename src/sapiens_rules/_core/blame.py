"""Attributing errors, events and suspicious reads to the plugin behind them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import UnionType
from typing import NoReturn, ParamSpec, TypeVar, cast

from attrs import frozen

from .._model.errors import PluginError, quote
from .audiences import KNOWS_A_SECRET, Peeked, stopped_in

P = ParamSpec("P")
T = TypeVar("T")

CAUSE = ContextVar("cause", default="")
"""The clause of the effect that is running, which the events of a `Game` cite."""


@frozen
class Author:
    """A definition or a hook with its plugin, as errors name it."""

    label: str
    is_base: bool = False  # the base game calls other plugins' functions, and is not to blame for those

    def __str__(self) -> str:
        return self.label

    def fail(self, problem: str) -> NoReturn:
        raise _attributed(PluginError(f"{self}: {problem}")) from None

    def wrong_result(self, wanted: type | UnionType, result: object) -> NoReturn:
        name = wanted.__name__ if isinstance(wanted, type) else wanted
        self.fail(f"its function must return {name}, not {quote(result)}")

    def guard(self, function: Callable[P, T], returns: type | UnionType | None = None) -> Callable[P, T]:
        """The function, made to name this author if it raises, or if its result is not what it `returns`."""
        call: Callable[..., T] = function

        def guarded(*arguments: object) -> T:
            try:
                result = call(*arguments)
            except Peeked:
                stopped_in(arguments[0])
            except Exception as error:
                self._blame(error)
                raise
            if returns is not None and not isinstance(result, returns):
                self.wrong_result(returns, result)
            return result

        return cast(Callable[P, T], guarded)

    def guard_effect(self, effect: Callable[..., T], clause: str) -> Callable[..., T]:
        """The same for an effect, which must return a game, and whose events cite a clause.

        A caller that hands it something hidden says so by `secret`.
        """
        may_ask = not self.is_base

        def guarded(game: T, *rest: object, secret: bool = False) -> T:
            outer = CAUSE.set(clause)
            knew = may_ask and KNOWS_A_SECRET.set(secret)
            try:
                after = effect(game, *rest)
            except Peeked:
                stopped_in(game)
            except Exception as error:
                self._blame(error)
                raise
            finally:
                CAUSE.reset(outer)
                if knew:
                    KNOWS_A_SECRET.reset(knew)
            if type(after) is not type(game):
                self.fail(
                    f"its effect must return the game, as in `return game.gain(food=1)`, not {quote(after)}"
                )
            return after

        return guarded

    def _blame(self, error: Exception) -> None:
        if self.is_base and getattr(error, "names_its_author", False):
            return
        note = f"raised in {self}"
        _attributed(error)
        if note not in getattr(error, "__notes__", ()):
            if not str(error).startswith(self.label):
                error.add_note(note)
        elif isinstance(error, RecursionError):
            problem = (
                f"{self} recurses without end: a reaction must not always cause its own event, "
                "and a rule must not read the scores or placements that it decides"
            )
            raise _attributed(PluginError(problem)) from None


def _attributed(error: Exception) -> Exception:
    vars(error)["names_its_author"] = True
    return error


# Reads that `check` warns about, such as of an undefined counter.


_NOTED: ContextVar[list[tuple[str, str]] | None] = ContextVar("noted", default=None)


@contextmanager
def watching() -> Iterator[list[tuple[str, str]]]:
    """Gives a list of each read of an empty counter or piece by its name, and each roll by its clause."""
    token = _NOTED.set(noted := list[tuple[str, str]]())
    try:
        yield noted
    finally:
        _NOTED.reset(token)


def note(what: str, name: str) -> None:
    if (noted := _NOTED.get()) is not None:
        noted.append((what, name))
