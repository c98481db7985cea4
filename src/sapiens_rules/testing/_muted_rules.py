"""The same rules with some definitions made to do nothing, which shows what those definitions cause."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core import definitions as d
from .._core.game import under
from .._core.loader import collected
from .._core.rules import Rules
from .._core.turn import settle
from .._model.cells import Cells


def _unchanged(game: object, *arguments: object) -> object:
    return game


_HOW_A_HALF_PLAYS = ("lies_on", "partner_lies_on", "matches", "neutral", "bonuses", "at_cave", "opens")
# A muted definition keeps its name, because a game may refer to it, and a later plugin may wrap it.
_IDLE: dict[type, dict[str, object]] = {
    **{
        kind: {"effect": _unchanged}
        for kind in (d.Bonus, d.Token, d.Reaction, d.Decision, d.ExtraAction, d.Reward)
    },
    **{kind: {"value": lambda game, seat: 0} for kind in (d.Score, d.TieBreak)},
    d.Earning: {"amount": lambda game, half, cell, usual: usual},
    d.Half: {name: getattr(d.Half("plain"), name) for name in _HOW_A_HALF_PLAYS},
    d.Touching: {"cells": lambda board, cell: Cells()},
    d.Restriction: {"forbids": lambda game: Cells()},
    d.Requirement: {"cells": lambda game: game.me.board.cells},
    d.Veto: {"why_not": lambda game, action: None},
    d.Ending: {"reached": lambda game: False},
    d.SetupStep: {"run": lambda draft: None},
    d.TurnStep: {"when": lambda game: False},
    d.Way: {"when": lambda game: False},
}
# Changes to these are undone. Those to the other kinds say what a game is made of, and must stay.
_UNDONE = (*_IDLE, d.UsualAction, d.TurnOrder, d.Winners)
_UNDONE_SETTINGS = ("hand_size", "pool_size", "discard_with", "teams")


def muted(rules: Rules, chosen: Callable[[str, type, str], bool]) -> Ruleset | None:
    """The rules without what `chosen(plugin, kind, name)` picks, or None if the rest cannot stand alone."""

    def sift(plugin: str, items: list[Any]) -> list[Any]:
        kept = []
        for item in items:
            subject = getattr(item, "definition", item)
            kind = getattr(item, "kind", type(subject))
            if not chosen(plugin, kind, subject.name):
                kept.append(item)
            elif isinstance(item, d.Definition):
                kept.append(item.but(**_IDLE.get(kind, {})))
            elif kind not in _UNDONE and not (kind is d.Setting and subject.name in _UNDONE_SETTINGS):
                kept.append(item)
        return kept

    try:
        return Ruleset(collected(rules.plugins, rules.preset, rules.options, sift).with_box(rules.own_box))
    except Exception:
        return None


def moved(state: State, rules: Rules) -> State:
    """The same moment under muted rules."""
    return State(settle(under(game_of(state), rules)))
