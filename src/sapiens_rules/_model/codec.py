"""Data from outside: JSON, and converting what was parsed into typed values, strictly, with cattrs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, partial
from operator import eq
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias, TypeVar, get_args, get_origin

import attrs

from .cells import Cell
from .errors import FormatError, SapiensError, at, each, one_of, printable, quote
from .phrases import Phrase
from .plain import DEEPEST, HUGE, LARGEST, MOST_ITEMS, Plain
from .text import MOST_BYTES, document_text, fold
from .tiles import OUT, POOL, STACK, Arguments, Holder, Pile, Seat, Tile, is_name

if TYPE_CHECKING:
    from cattrs import Converter

T = TypeVar("T")
_Hook: TypeAlias = Callable[[Any, Any], Any]  # of a value and its type

Folded: TypeAlias = Annotated[str, "folded"]
"""A name, which may be typed in any letter case or width."""

Shares: TypeAlias = tuple[tuple[str, int, int], ...]
"""Clauses, each with some food and some shelter."""

MOST_LEVELS = 40
TOO_DEEP = f"nested too deeply; the limit is {MOST_LEVELS} levels"


def dump_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def load_json(data: str | bytes, most: int = MOST_BYTES) -> Any:
    return parse_json(document_text(data, most))


def parse_json(text: str) -> Any:
    return parsed("JSON", partial(json.loads, object_pairs_hook=_unique), text)


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"the key {quote(repeated)} is given twice")
    return table


def parsed(language: str, parser: Callable[[str], Any], text: str) -> Any:
    """What a parser makes of some text. Deep nesting is refused before anything recurses into it."""
    try:
        value = parser(text)
    except ValueError as error:
        raise FormatError(f"not {language}: {printable(str(error)[-200:])}") from None
    except RecursionError:
        raise FormatError(TOO_DEEP) from None
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MOST_LEVELS):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, (dict, list))]
        if not level:
            return value
    raise FormatError(TOO_DEEP)


def structure(value: object, kind: type[T]) -> T:
    """A parsed value as a type, such as an attrs class with a field for each key of a table.

    Such classes have no `eq`, `repr` or `slots`, which would take most of the time of importing them.
    """
    return _converter().structure(value, kind)


def unstructure(value: object) -> Any:
    return _converter().unstructure(value)


def within(number: int, low: int, high: int) -> int:
    if not low <= number <= high:
        wanted = f"a whole number from {low} to {high}".replace(str(HUGE), "10**100")
        raise FormatError(f"expected {wanted}, not {quote(number)}")
    return number


def keys_of(value: object) -> dict[str, Any]:
    """A table, by its folded keys."""
    return _table(_folded, lambda item, _: item, value)


@cache
def _converter() -> Converter:
    """Made when it is first needed, since importing cattrs would slow the import of this library."""
    from cattrs import Converter

    converter = Converter(unstruct_collection_overrides={tuple: list})
    converter.register_structure_hook_factory(attrs.has, _class_hook)
    converter.register_structure_hook_factory(partial(_is_of, (list, tuple)), _list_hook)
    converter.register_structure_hook_factory(partial(_is_of, (dict,)), _dict_hook)
    converter.register_structure_hook_func(partial(_is_of, (Literal,)), _one_of)
    for kind, (read, write) in _VALUES.items():
        if isinstance(kind, type):
            converter.register_structure_hook(kind, read)
            converter.register_unstructure_hook(kind, write)
        else:
            converter.register_structure_hook_func(partial(eq, kind), read)
            converter.register_unstructure_hook_func(partial(eq, kind), write)
    return converter


# cattrs's own hooks would read 1.9 as 1, and "ab" as a list. These refuse, and stop at the first fault.


def _expect(kind: type | UnionType, what: str, value: Any, _: object = None) -> Any:
    if not isinstance(value, kind):
        raise FormatError(f"expected {what}, not {quote(value)}")
    return value


_text = partial(_expect, str, "text in quotes")


def _folded(value: object, _: object = None) -> str:
    return fold(_text(value))


def _integer(value: object, _: object = None) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise FormatError(f"expected a whole number, not {quote(value)}")
    return within(int(value), -HUGE, HUGE)


def _list(read: Callable[[Any], T], value: Any) -> tuple[T, ...]:
    if len(_expect(list | tuple, "a list", value)) > MOST_ITEMS:
        raise FormatError(f"{len(value)} items are too many; the most is {MOST_ITEMS}")
    return each("", value, read)


def _table(
    read_key: _Hook, read: _Hook, value: object, kinds: tuple[Any, ...] = (None, None)
) -> dict[Any, Any]:
    table = {}
    for written, item in _expect(Mapping, "a table of keys and values", value).items():
        key = read_key(written, kinds[0])
        if key in table:
            raise FormatError(f"the key {quote(str(key))} is given twice")
        try:
            table[key] = read(item, kinds[1])
        except SapiensError:
            with at(printable(str(key)[:40])):
                raise
    return table


def _is_of(collections: tuple[object, ...], kind: object) -> bool:
    return get_origin(kind) in collections


def _list_hook(kind: Any, converter: Converter) -> _Hook:
    collection, inner = get_origin(kind), get_args(kind)[0]
    read = converter.get_structure_hook(inner)
    return lambda value, _: collection(_list(lambda item: read(item, inner), value))


def _dict_hook(kind: Any, converter: Converter) -> _Hook:
    read_key, read = map(converter.get_structure_hook, get_args(kind))
    return lambda value, _: _table(read_key, read, value, get_args(kind))


def _class_hook(kind: Any, converter: Converter) -> _Hook:
    from cattrs import ClassValidationError
    from cattrs.gen import make_dict_structure_fn

    read, fields = make_dict_structure_fn(kind, converter), attrs.fields_dict(kind)

    def hook(value: object, _: object) -> Any:
        table = keys_of(value)
        for key in table:
            one_of("key", key, fields)
        try:
            return read(table, kind)
        except ClassValidationError as faults:
            (error, field), *_ = faults.group_exceptions()[0]
        del error.__notes__  # cattrs's own way to say where it is
        if field.name not in table:
            raise FormatError(f'the key "{field.name}" is missing')
        with at(field.name):
            raise error

    return hook


# The values that are particular to this game.


def encode_plain(value: object) -> Any:
    """A plain value in a form that JSON and TOML both hold. TOML has no null, so None is an empty table."""
    if isinstance(value, tuple):
        return [encode_plain(item) for item in value]
    if isinstance(value, Seat):
        return {"seat": int(value)}
    if isinstance(value, Cell | Tile):
        return {type(value).__name__.lower(): str(value)}
    return {} if value is None else value


def _plain(value: object, _: object = None, depth: int = 0) -> Plain:
    match keys_of(value) if isinstance(value, dict) else value:
        case bool() | str() as same:
            return same
        case int(number):
            return within(number, -LARGEST, LARGEST)
        case list() | tuple() if depth == DEEPEST:
            raise FormatError(f"nested too deeply; the limit is {DEEPEST} lists")
        case list() | tuple():
            return _list(partial(_plain, depth=depth + 1), value)
        case {"seat": seat, **rest} if not rest:
            return Seat(within(_integer(seat), 0, 99))
        case {"cell": cell, **rest} if not rest:
            return Cell(_folded(cell))
        case {"tile": tile, **rest} if not rest:
            return Tile.parse(_folded(tile))
        case {**rest} if not rest:
            return None
    raise FormatError(
        f"expected a flag, a whole number, text, a list, or one seat, cell or tile, not {quote(value)}"
    )


def _argument(value: object) -> Plain:
    word = fold(value) if isinstance(value, str) else _plain(value)
    if not (is_name(word) if isinstance(word, str) else type(word) in (int, Seat, Cell, Tile)):
        raise FormatError(f"expected a number, a word, a seat, a cell or a tile, not {quote(value)}")
    return word


def _pile(names: tuple[str, ...], value: object, _: object) -> int | str:
    return (
        one_of("pile", fold(value), names) if isinstance(value, str) else within(_integer(value), 0, LARGEST)
    )


@attrs.frozen(eq=False, repr=False, slots=False)
class _PhraseTable:
    code: str
    template: str
    values: dict[str, Any]


def _phrase(value: object, _: object = None) -> Phrase:
    def part(item: object, _: object) -> object:
        return _phrase(item) if isinstance(item, dict) and "template" in item else _plain(item)

    table = structure(value, _PhraseTable)
    with at("values"):
        return Phrase(table.code, table.template, **_table(_text, part, table.values))


def _encode_phrase(phrase: Phrase) -> dict[str, Any]:
    values = {
        name: _encode_phrase(value) if isinstance(value, Phrase) else encode_plain(value)
        for name, value in phrase.values.items()
    }
    return {"code": phrase.code, "template": phrase.template, "values": values}


def _share(value: object) -> tuple[str, int, int]:
    match value:
        case [clause, food, shelter]:
            return _text(clause), _integer(food), _integer(shelter)
    raise FormatError(f"expected a clause with its food and its shelter, not {quote(value)}")


def _one_of(value: object, kind: object) -> str:
    return one_of("value", _folded(value), get_args(kind))


# How each is read and written.
_VALUES: dict[Any, tuple[_Hook, Callable[[Any], object]]] = {
    int: (_integer, int),
    bool: (partial(_expect, bool, "true or false"), bool),
    str: (_text, str),
    Folded: (_folded, str),
    Cell: (lambda value, _: Cell(_folded(value)), str),
    Tile: (lambda value, _: Tile.parse(_folded(value)), str),
    Holder: (partial(_pile, (POOL,)), lambda pile: pile),
    Pile: (partial(_pile, (POOL, STACK, OUT)), lambda pile: pile),
    Plain: (_plain, encode_plain),
    Shares: (lambda value, _: _list(_share, value), encode_plain),
    Phrase: (_phrase, _encode_phrase),
    Arguments: (lambda value, _: _list(_argument, value), encode_plain),
}
