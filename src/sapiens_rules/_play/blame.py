"""Calling a plugin's functions, so that a mistake in one names its author."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from .._model.errors import PluginError, quote

T = TypeVar("T")


class Author(str):
    """A definition with its plugin, as errors name it."""

    is_base = False  # the base game calls other plugins' functions, and is not to blame for those

    def fail(self, problem: str) -> NoReturn:
        raise _named(PluginError(f"{self}: {problem}"))

    def blame(self, error: Exception) -> None:
        """Say on an error whose function raised it."""
        if self.is_base and getattr(error, "names_its_author", False):
            return
        note = f"raised in {self}"
        _named(error)
        if note not in getattr(error, "__notes__", ()):
            if not str(error).startswith(self):
                error.add_note(note)
        elif isinstance(error, RecursionError):
            problem = (
                f"{self} sets itself off without end: a reaction must not always cause its own event, "
                "and a rule must not ask for the scores or placements that it decides"
            )
            raise _named(PluginError(problem)) from None

    def wrong_result(self, wanted: Any, result: object) -> NoReturn:
        name = wanted.__name__ if isinstance(wanted, type) else wanted  # a union has no name worth giving
        self.fail(f"its function must return {name}, not {quote(result)}")


def _named(error: Exception) -> Exception:
    vars(error)["names_its_author"] = True
    return error


def blamed(author: Author, function: Callable[..., T], returns: Any = None) -> Callable[..., T]:
    """A function that only reads the game."""

    def call(*arguments: object) -> T:
        try:
            result = function(*arguments)
        except Exception as error:
            author.blame(error)
            raise
        if returns is not None and not isinstance(result, returns):
            author.wrong_result(returns, result)
        return result

    return call


def blamed_effect(author: Author, clause: str, effect: Callable[..., T]) -> Callable[..., T]:
    """An effect, whose events then cite its clause. The game passed in must be the caller's own copy."""

    def run(game: Any, *arguments: object) -> Any:
        outer = game._cause
        game._cause = clause
        try:
            after: Any = effect(game, *arguments)
        except Exception as error:
            author.blame(error)
            raise
        if type(after) is not type(game):
            author.fail(
                f"its effect must return the game, as in `return game.gain(food=1)`, not {quote(after)}"
            )
        after._cause = outer
        return after

    return run
