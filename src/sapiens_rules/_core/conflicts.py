"""Changes that load, but cannot take effect or keep another plugin's from doing so. Each gets a warning.

What a function uses is judged by the names and the text in its code, and in all that the code refers to.
"""

from __future__ import annotations

from collections.abc import Iterator

from .._model.board import TILE_GROUND
from .._model.events import TurnEnded, TurnStarted
from . import definitions as d
from .fingerprint import Describer, Description
from .hooks import KINDS
from .plugins import BASE
from .registry import Change, Entry
from .rules import Rules

# By kind of definition, the members of `Game` and `Player` that take the name of one.
_NEEDED_BY = {
    "Option": {"options"},
    "Scene": {"earn", "win_token", "lose_token", "move_token", "use_token"},
    "Bonus": {"award", "earn"},
    "Ground": {"cells_of", "painted"},
    "Decision": {"ask"},
    "Counter": {"count", "counter", "counters"},
    "Piece": {"put", "cells_with", "pieces"},
    "MarkerKind": {"mark", "markers_left"},
    "Memory": {"keep", "recall"},
    "TurnStep": {"set_turn"},
    "Way": {"place", "placements", "why_not_place"},
}
_CITATION = ("name", "text", "clause", "title", "stated_in")
_WORDING = ("explain", "reason", "prompt")


def conflicts(rules: Rules) -> Iterator[str]:
    for change in rules.registry.changes:
        if change.old and change.verb != "adds":
            yield from _turned_off(rules, change, change.old)
            yield from _still_needed(rules, change)
            if "." in change.name and change.old.plugin != change.plugin:
                yield (
                    f"{_said(change)}, a name that two plugins use, and so changes the one of plugin "
                    f'"{change.old.plugin}"; to change the earlier one, load it before that plugin'
                )
    yield from _discarded(rules)
    yield from _never_offered(rules)


def _said(change: Change) -> str:
    return f'plugin "{change.plugin}" {change.verb} {change.kind} "{change.name.rpartition(".")[2]}"'


def _texts(description: Description) -> Iterator[str]:
    if isinstance(description, str):
        yield description
    for part in description if isinstance(description, tuple) else ():
        yield from _texts(part)


def _functions(entry: Entry[d.Definition] | None) -> list[object]:
    return [value for value in vars(entry.definition).values() if callable(value)] if entry else []


def _mentions(rules: Rules, entry: Entry[d.Definition] | None) -> set[str]:
    return set(_texts(Describer(rules.plugins).describe(tuple(_functions(entry)))))


class _References(Describer):
    """Notes the functions and definitions that some code refers to, without opening the definitions."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules.plugins)
        self.functions: list[object] = []
        self.definitions: list[d.Definition] = []

    def _describe(self, value: object) -> Description:
        if isinstance(value, d.Definition):
            self.definitions.append(value)
            return None
        if callable(value):
            self.functions.append(value)
        return super()._describe(value)


def _reached(rules: Rules, entry: Entry[d.Definition] | None) -> list[object]:
    """A definition's functions and all that they may call, which of another definition is what they name."""
    roots, reached = _functions(entry), list[object]()
    for root in roots:  # which grows
        references = _References(rules)
        names = set(_texts(references.describe(root)))
        reached += references.functions
        fields = (field for definition in references.definitions for field in vars(definition).items())
        roots += [value for name, value in fields if name in names and callable(value) and value not in roots]
    return reached


def is_total(rules: Rules, change: Change) -> bool:
    """Whether a change leaves nothing of the old rule: it is no `Wrap`, or one that calls no old function."""
    if change.verb != "wraps" or change.old is None:
        return True
    old = [v for name, v in vars(change.old.definition).items() if callable(v) and name not in _WORDING]
    reached = _reached(rules, change.new)
    return bool(old) and not any(function in reached for function in old)


def _discarded(rules: Rules) -> Iterator[str]:
    """Each change that throws away what another plugin did to a definition that neither of them made."""
    standing: dict[tuple[str, str], list[Change]] = {}
    for change in rules.registry.changes:
        if (key := (change.kind, change.name)) not in standing or change.kind == "SetAside":
            standing[key] = []
            continue
        lost = [c for c in standing[key] if c.new and c.plugin != change.plugin and erases(rules, change, c)]
        for earlier in {c.plugin: c for c in lost}.values():
            if change.verb == "wraps":
                advice = "call the old function in the new one"
            elif earlier.verb == "wraps" and change.verb == "replaces":
                advice = f'load "{change.plugin}" first to have both'
            else:
                advice = "only one of the two can hold"
            erased = "Wrap" if earlier.verb == "wraps" else "version"
            yield f'{_said(change)}, and so erases the {erased} of plugin "{earlier.plugin}"; {advice}'
        standing[key] = [*(c for c in standing[key] if c not in lost), change]


def erases(rules: Rules, change: Change, earlier: Change) -> bool:
    """Whether what an earlier change set is gone after this one. A `Wrap` may build on any plain value."""
    if change.new is None or earlier.new is None:
        return True
    before = vars(earlier.old.definition) if earlier.verb == "wraps" and earlier.old else {}
    own = {
        name: value
        for name, value in vars(earlier.new.definition).items()
        if name not in _CITATION and (name not in before or before[name] != value)
    }
    now, reached = vars(change.new.definition), _reached(rules, change.new)
    if change.verb == "wraps":
        held = _reached(rules, change.old)
        return any(v in held and v not in reached for name, v in own.items() if name not in _WORDING)
    return not own or any(value != now[name] and value not in reached for name, value in own.items())


def _applied_through(definition: d.Definition) -> Iterator[tuple[str, ...]]:
    """What a function must mention in order to apply a definition that the core does not apply itself."""
    match definition:
        case d.Earning(points=points):
            yield "earning", points
        case d.TieBreak():
            yield ("standings",)
        case d.Half():
            if definition.bonuses:
                yield "halves", "bonuses", "earn"
            if definition.lies_on != TILE_GROUND:
                yield ("off_ground",)
        case d.Setting(name="discard_with"):
            yield ("discard_with",)


def _turned_off(rules: Rules, change: Change, old: Entry[d.Definition]) -> Iterator[str]:
    """Another plugin's definition that the old function applied, and that what takes its place does not."""
    others = [entry for entry in rules.registry if entry.plugin not in (BASE, change.plugin)]
    applied = [(entry, through) for entry in others for through in _applied_through(entry.definition)]
    if not applied:
        return
    before, after = _mentions(rules, old), _mentions(rules, change.new)
    for entry, through in applied:
        if before.issuperset(through) and through[0] not in after:
            yield (
                f"{_said(change)}, which is what applied {entry.author}, so that has no effect there; "
                f"use `game.{through[0]}` as the old one did, or Wrap it and call the old function"
            )


def _still_needed(rules: Rules, change: Change) -> Iterator[str]:
    """The definitions that name one that is removed, and so will raise in a game or do nothing."""
    if change.verb != "removes" or change.name in rules.registry[KINDS[change.kind]]:
        return
    if members := _NEEDED_BY.get(change.kind):
        is_default = change.kind == "Way" and change.name == rules.default_way
        mentions = {
            str(e.author): _mentions(rules, e) for e in rules.registry if type(e.definition) not in d.CHECKS
        }
        users = [
            user
            for user, names in mentions.items()
            if members & names and (is_default or change.name in names)
        ]
        if users:
            yield f"{_said(change)}, which {' and '.join(users)} may still use; change or remove that too"
    elif change.kind == "SetupStep":
        others = [step for step in rules.setup if step.plugin != BASE and "boards" in _mentions(rules, step)]
        if "draw_boards" in _mentions(rules, change.old) and not others:
            yield f"{_said(change)}, and no other step deals the boards; set draft.boards in one"


def _never_offered(rules: Rules) -> Iterator[str]:
    """What the steps of the turn, as they are now, keep from taking effect."""
    registry, steps = rules.registry, rules.steps.values()
    for change in registry.changes:
        if change.does("removes", d.UsualAction, "pass") and "pass" not in registry[d.UsualAction]:
            for step in (step for step in steps if "pass" in step.offers):
                yield (
                    f'{_said(change)}, but TurnStep "{step.name}" still offers it when it has no other '
                    'action; take "pass" out of that step\'s offers too'
                )
    offered = {"bonus", "skip", *(verb for step in steps for verb in step.offers)}
    offered |= {move.name for step in steps for move in (*step.extras, *rules.bonus_extras)}
    silent = {TurnStarted, TurnEnded} - {step.announces for step in steps}
    for entry in (entry for entry in registry if entry.plugin != BASE):
        match entry.definition:
            case d.ExtraAction(name=name) | d.UsualAction(name=name) if name not in offered:
                yield f"{entry.author} has no effect, because no TurnStep offers it"
            case d.Reaction(on=on) if on in silent:
                yield f"{entry.author} has no effect, because no TurnStep announces {on.__name__}"
