"""Narrowing a long list of actions, a word at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from shutil import get_terminal_size

from .._model.actions import Action

Words = tuple[str, ...]
Entry = list[Action]  # one action, or several that start alike
_SHORT = 12


def words_of(action: Action) -> Words:
    return tuple(str(action).split())


def shared_words(entry: Sequence[Action]) -> Words:
    first, last = min(map(words_of, entry)), max(map(words_of, entry))
    return first[: next((n for n, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))]


def _split(entry: Sequence[Action]) -> list[Entry]:
    """By the first word in which the actions differ."""
    depth = len(shared_words(entry))
    groups: dict[Words, Entry] = {}
    for action in entry:
        groups.setdefault(words_of(action)[: depth + 1], []).append(action)
    return list(groups.values())


def menu(actions: Sequence[Action]) -> list[Entry]:
    """All groups are opened, a word at a time, for as long as the menu stays short."""
    verbs = list(dict.fromkeys(words_of(action)[0] for action in actions))
    entries = _split(sorted(actions, key=lambda action: (verbs.index(words_of(action)[0]), str(action))))
    while len(entries) < len(finer := [part for entry in entries for part in _split(entry)]) <= _SHORT:
        entries = finer
    return entries


def starting_with(actions: Sequence[Action], words: Words) -> Entry:
    """By whole words if any fit, so that c1 does not bring c10."""
    whole = [action for action in actions if words_of(action)[: len(words)] == words]
    return whole or [action for action in actions if str(action).startswith(" ".join(words))]


def menu_lines(entries: Sequence[Entry]) -> Iterator[str]:
    """Numbered, and in columns if there are many."""
    labels = [
        f"{number:>3}  {' '.join(shared_words(entry))}" + f" ... ({len(entry)})" * (len(entry) > 1)
        for number, entry in enumerate(entries, 1)
    ]
    width = max(map(len, labels)) + 1
    rows = (
        len(labels)
        if len(labels) <= 4
        else -(-len(labels) // max(1, (get_terminal_size().columns - 1) // width))
    )
    for row in range(rows):
        yield "".join(label.ljust(width) for label in labels[row::rows]).rstrip()
