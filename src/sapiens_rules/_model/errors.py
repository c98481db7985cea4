"""The errors that the library raises, and the wording that their messages share."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import Any, TypeVar
from warnings import warn

T = TypeVar("T")
R = TypeVar("R")


class SapiensError(Exception):
    """The base of every error that the library raises."""


class IllegalActionError(SapiensError):
    """A well-formed action that the rules refuse in this position."""

    reason: str
    """Why, in English. A `Narrator` says it in other languages."""
    clause: str
    """The id of the rule that refuses it."""
    action: str
    """The action, in notation."""
    move: int | None
    """When a record is read, the number of the move from 1."""
    line: int | None = None
    """When a record is read from TOML, the line of the file."""
    record: Any = None
    """When a record is read, the `Record` of the valid moves before it."""
    _written = ""  # the move as a record has it
    _place = ""  # the file, the line and that move
    _remarks = ""

    def __init__(self, reason: str, clause: str, action: str = "", move: int | None = None) -> None:
        super().__init__(reason, clause, action, move)
        self.reason = reason
        self.clause = clause
        self.action = action
        self.move = move

    @property
    def code(self) -> str:
        """Names the reason, for programs. A plugin's plain sentence has its clause as its code."""
        return getattr(self.reason, "code", self.clause)

    @property
    def details(self) -> Mapping[str, object]:
        """The values in the reason, such as its `cell` and `half`."""
        return getattr(self.reason, "values", {})

    def __str__(self) -> str:
        where = self._place or ("" if self.move is None else f'move {self.move}, "{self.action}"')
        return f"{where}{': ' if where else ''}{self.reason} ({self.clause}){self._remarks}"


class NotationError(SapiensError):
    """Text that is no action, cell or tile, or that could mean several."""


class FormatError(SapiensError):
    """A position, components file, save or record that cannot be read or is incoherent."""

    _place = ""

    def __str__(self) -> str:
        return f"{self._place}: {super().__str__()}" if self._place else super().__str__()


class PluginError(SapiensError):
    """A plugin that cannot be loaded, or that misuses the plugin interface."""


class SetupError(SapiensError):
    """A bad player count, seed, preset or option."""


class WrongTypeError(SetupError, TypeError):
    """An argument of the wrong type."""


class WrongResultError(FormatError):
    """A record whose moves do not lead to the result, the events or the position that it gives."""

    move: int | None = None
    """The number of the last move before the disagreement, from 1."""


class MissingPluginError(FormatError, PluginError):
    """A file names a plugin that cannot be loaded."""


class MissingExtraError(SapiensError, ImportError):
    """A part of the library needs packages that one of its extras installs."""


class ProgramError(SapiensError):
    """The other program crashed, hung or answered nonsense. `request` is the line that it was given."""

    request: str = ""


# Where in a file an error is. A reader says only what is wrong, and each `at` around it adds a place.

_PLACES: ContextVar[tuple[str, ...]] = ContextVar("places", default=())


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put a place, such as a file or a key, before that of any error. Bad notation becomes a bad file."""
    outer = _PLACES.set((*_PLACES.get(), place))
    try:
        yield
    except NotationError as error:
        raise _placed(FormatError(str(error)), place) from None
    except (FormatError, IllegalActionError) as error:
        _placed(error, place)
        raise
    finally:
        _PLACES.reset(outer)


def _placed(error: FormatError | IllegalActionError, place: str) -> Exception:
    error._place = ", ".join(filter(None, (place, error._place)))
    return error


def each(place: str, items: Iterable[T], read: Callable[[T], R]) -> tuple[R, ...]:
    """Read every item of the list at a place. An error gives the item's number."""
    found: list[R] = []
    try:
        for item in items:
            found.append(read(item))
    except SapiensError:
        with at(place), at(f"item {len(found) + 1}"):
            raise
    return tuple(found)


def here() -> str:
    """The place that is being read."""
    return ", ".join(_PLACES.get())


def warn_here(problem: str) -> None:
    warn(f"{here()}: {problem}", stacklevel=1)


def located(error: IllegalActionError, line: int | None, move: int, written: str) -> Exception:
    """The same refusal, of a move in a record."""
    found = IllegalActionError(error.reason, error.clause, error.action, move)
    found.line, found._written, found._place = line, written, f"move {move}, {quote(written)}"
    return found


def wrong_result(place: str, move: int, problem: str) -> WrongResultError:
    error = WrongResultError(problem)
    error._place, error.move = place, move
    return error


def as_written(error: IllegalActionError) -> str:
    return error._written


def remarks_of(error: IllegalActionError) -> str:
    return error._remarks


def add_remark(error: Exception, remark: str) -> None:
    """Put a possible cause at the end of an error's message, or for a plugin's own error in a note."""
    if isinstance(error, IllegalActionError):
        error._remarks += f"; {remark}"
    elif isinstance(error, SapiensError):
        error.args = (f"{Exception.__str__(error)}; {remark}",)
    else:
        error.add_note(remark)


# What could steer a terminal, break a line, turn the text round, or spoil XML.
_UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Text of any script as it is, with only the control characters spelt out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def quote(value: object) -> str:
    """Show a user's value in a message: quoted if it is text, short, and printable."""
    try:
        text = value if isinstance(value, str) else repr(value)
    except (ValueError, RecursionError):  # an integer of thousands of digits, or endless nesting
        text = f"a huge {type(value).__name__}"
    text = printable(text if len(text) <= 60 else text[:57] + "...")
    return f'"{text}"' if isinstance(value, str) else text


def listed(items: Iterable[object], limit: int = 14) -> str:
    """Join items for a message, cutting a long list short."""
    words = [str(item) for item in items]
    if len(words) > limit:
        return f"{', '.join(words[:limit])} and {len(words) - limit} more"
    return ", ".join(words) or "none"


def unknown(what: str, name: object, known: Iterable[str], label: str = "known") -> str:
    """Say that a name is unknown, with the nearest known one and the whole list."""
    names = list(known)
    near = difflib.get_close_matches(name[:60], names, n=1) if isinstance(name, str) else []
    hint = f' (did you mean "{near[0]}"?)' if near else ""
    return f"no {what} named {quote(name)}; {label}: {listed(names, 30)}{hint}"


def one_of(what: str, name: str, known: Collection[str]) -> str:
    """A name in a file, which must be known."""
    if name not in known:
        raise FormatError(unknown(what, name, known))
    return name


def with_notes(error: BaseException) -> str:
    """Its message, and then the notes that name the plugin behind it."""
    return "; ".join([str(error), *getattr(error, "__notes__", ())])


def describe(error: BaseException) -> str:
    """An exception in one line, with its type and its notes."""
    kind = "" if isinstance(error, IllegalActionError) else f"{type(error).__name__}: "
    return printable(kind + with_notes(error))


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise MissingExtraError(f'{module} is missing; install sapiens-rules with its extra "{extra}"')
