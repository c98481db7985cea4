"""Writing one clause's test from a small position."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .._api.arguments import assembly_of
from .._api.state import Ruleset, State
from .._formats.positions import PLAYER_DEFAULTS
from .._model.actions import Action
from .._model.codec import encode_plain

BOARD = """
W    #  C5/2 #  #  W
C7/3 P1 P2   F3 F1 #
#    P2 P3   F4 F2 C8/4
#    P1 P2   P1 P3 #
#    #  C6/1 #  #  #
"""
"""The board of every seat in `position`, unless it is given another."""


def position(
    rules: Ruleset | None = None, *, others: Sequence[Mapping[str, Any]] = ({},), **keys: Any
) -> State:
    """A state from a few keys of a position, by default under the base game.

    Examples:
        >>> position(hand=["camp/hunt"]).players[0].hand
        (Tile('camp', 'hunt'),)

    Args:
        rules: The ruleset.
        others: The keys of each further seat.
        keys: A player's keys, such as `hand` and `tiles`, describe p0. Others, such as `pool`, go to the
            table. Each memory in `data` goes to p0 or to the table, as it is defined.
    """
    rules = rules or Ruleset.load()
    mine = {key: keys.pop(key) for key in ("board", *PLAYER_DEFAULTS) if key in keys}
    if isinstance(data := mine.get("data"), Mapping):
        data = {name: v if isinstance(v, dict | list) else encode_plain(v) for name, v in data.items()}
        shared = {name for name, memory in assembly_of(rules).memories.items() if not memory.per_seat}
        keys["data"] = {name: value for name, value in data.items() if name in shared}
        mine["data"] = {name: value for name, value in data.items() if name not in shared}
    players = [{"board": BOARD, **player} for player in (mine, *others)]
    return rules.from_position({**keys, "players": players})


def play(state: State, *actions: Action | str) -> State:
    """The state after some `actions` from a `state`."""
    for action in actions:
        state = state.apply(action)
    return state


def refusal(state: State, action: Action | str) -> str | None:
    """The id of the clause that refuses an `action` in a `state`, or None if it is legal."""
    error = state.why_illegal(action)
    return error.clause if error else None
