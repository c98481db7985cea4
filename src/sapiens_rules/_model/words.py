"""The kinds of word that notation is made of, and the phases of a turn."""

from __future__ import annotations

from enum import Enum, StrEnum
from typing import TypeAlias

VERBS = ("place", "abandon", "pass", "token", "bonus", "skip", "take", "discard")
"""The first word of each action that the core knows how to do."""


class Phase(StrEnum):
    """The kind of decision that a game waits for."""

    PLACE = "place"
    """To place a tile, or else to abandon or pass."""
    BONUS = "bonus"
    """To resolve a waiting bonus, or skip."""
    TOKEN = "token"
    """To use a token after placing, or skip."""
    REFILL = "refill"
    """To take a tile from the pool."""
    DISCARD = "discard"
    """To discard a tile from the pool."""
    DECISION = "decision"
    """To answer a question that a plugin has asked."""
    OVER = "over"
    """None: the game is over."""


class Word(Enum):
    """A kind of word in an action's notation, for the `takes` of a definition."""

    SEAT = "seat"
    """A seat's number, written `p1`."""
    HOLDER = "holder"
    """A seat's number or `POOL`, written `p1` or `pool`."""
    CELL = "cell"
    """A `Cell`, written `c3`. It is on the board of the seat named before it, or else on one's own."""
    TILE = "tile"
    """A `Tile`, written `a/b`. It is with the holder named before it, or else in one's own hand."""
    PLACEMENT = "placement"
    """Three values: a tile and its two cells."""
    SCENE = "scene"
    """A scene's name."""
    NUMBER = "number"
    """Any whole number. Prefer a `range`, which PettingZoo can number."""
    TEXT = "text"
    """Any lower-case word. Prefer a tuple of words, which PettingZoo can number."""


Slot: TypeAlias = Word | range | tuple[str, ...]
"""One entry of `takes`: a kind of word, a range of numbers, or the words allowed."""


def slot_words(takes: tuple[Slot, ...]) -> tuple[Slot, ...]:
    """One slot for each word of the notation."""
    placement = (Word.TILE, Word.CELL, Word.CELL)
    return tuple(word for slot in takes for word in (placement if slot is Word.PLACEMENT else (slot,)))
