"""Calling a plugin's functions, so that a mistake in one names its author."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from .._model.errors import PluginError, quote
from .registry import Entry

if TYPE_CHECKING:
    from .game import Game

T = TypeVar("T")


def blame(error: Exception, entry: Entry[Any]) -> None:
    note = f"raised in {entry}"
    if note not in getattr(error, "__notes__", ()):
        if not str(error).startswith(str(entry)):
            error.add_note(note)
    elif isinstance(error, RecursionError):
        raise PluginError(
            f"{entry} sets itself off without end: a reaction must not always cause its own event, "
            "and a rule must not ask for the scores or placements that it decides"
        ) from None


def guarded(entry: Entry[Any], function: Callable[..., T], returns: Any = None) -> Callable[..., T]:
    """A function that only reads the game."""

    def call(*arguments: object) -> T:
        try:
            result = function(*arguments)
        except Exception as error:
            blame(error, entry)
            raise
        if returns is not None and not isinstance(result, returns):
            entry.fail(
                f"its function must return {getattr(returns, '__name__', returns)}, not {quote(result)}"
            )
        return result

    return call


def guarded_effect(entry: Entry[Any], effect: Callable[..., Game]) -> Callable[..., Game]:
    """An effect, whose events then cite its clause. The game passed in must be the caller's own copy."""
    clause = entry.clause

    def run(game: Game, *arguments: object) -> Game:
        outer = game._cause
        game._cause = clause
        try:
            after = effect(game, *arguments)
        except Exception as error:
            blame(error, entry)
            raise
        if type(after) is not type(game):
            entry.fail(
                f"its effect must return the game, as in `return game.gain(food=1)`, not {quote(after)}"
            )
        after._cause = outer
        return after

    return run
