"""The tables of the turn's steps and its usual actions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .._interface import definitions as d
from .._model import actions
from .._model.errors import PluginError, unknown
from .._model.words import VERBS, Phase
from .._play.blame import Author, blamed, blamed_effect
from .._play.offers import ActionTable, Allowance, Offer
from .._play.rules import NEXT, OVER, SCORE, Step, Usual
from .._play.turn import next_turn, tell_result
from .registry import Entry, Registry

S = TypeVar("S", d.SetupStep, d.TurnStep)

_PHASES = {"place": Phase.PLACE, "take": Phase.REFILL, "discard": Phase.DISCARD, "token": Phase.TOKEN}
_ACTIONS: dict[str, Callable[[Any], actions.Action]] = {
    "abandon": lambda _: actions.Abandon(),
    "pass": lambda _: actions.Pass(),
    "token": actions.UseToken,
    "take": actions.Take,
    "discard": actions.Discard,
}


def turn_tables(registry: Registry, extras: Mapping[str, Offer], allowance: Allowance) -> dict[str, Any]:
    usual = {verb: _usual(registry, verb, allowance) for verb in VERBS}
    entries = in_order(registry[d.TurnStep])
    if not any(entry.definition.offers for entry in entries):
        raise PluginError("no TurnStep offers an action, so no game could be played")

    def extras_at(phase: Phase | None, named: tuple[str, ...] = ()) -> tuple[Offer, ...]:
        phases = {name: entry.definition.phases for name, entry in registry[d.ExtraAction].items()}
        return tuple(extra for name, extra in extras.items() if phase in phases[name] or name in named)

    own_phases = [next((_PHASES[v] for v in _PHASES if v in e.definition.offers), None) for e in entries]
    phases = [Phase.PLACE]  # a step with none of its own has that of the step before
    for phase in own_phases:
        phases.append(phase or phases[-1])
    placing = own_phases.index(Phase.PLACE) if Phase.PLACE in own_phases else -1

    step = Step(OVER, "", Phase.OVER, None)
    steps = {OVER: step}
    for name, run in (SCORE, tell_result), (NEXT, next_turn):
        step = steps[name] = Step(name, "", phases[-1], step, run=run)
    for at, entry in reversed(list(enumerate(entries))):
        given = entry.definition
        step = steps[given.name] = Step(
            given.name,
            entry.clause,
            phases[at + 1],
            following=step,
            author=entry.author,
            when=given.when,
            usual=tuple(
                usual[verb] for verb in dict.fromkeys(given.offers) if verb in usual and verb != "skip"
            ),
            extras=extras_at(own_phases[at], given.offers),
            verbs=given.offers,
            may_pass="pass" in given.offers,
            may_skip="skip" in given.offers,
            ends_with=given.ends_with,
            run=given.run and blamed_effect(entry.author, entry.clause, given.run),
            announces=given.announces,
            is_after_placing=at > placing,
        )
    return {
        "first_step": step,
        "steps": dict(reversed(steps.items())),
        "usual": usual,
        "bonus_extras": extras_at(Phase.BONUS),
    }


def _usual(registry: Registry, verb: str, allowance: Allowance) -> Usual:
    action = ActionTable(_ACTIONS.get(verb, lambda _: actions.Skip()), allowance).__getitem__
    if (entry := registry[d.UsualAction].get(verb)) is None:  # it was removed, and so is never offered
        clause = registry.first_clause(d.UsualAction, verb)
        return Usual(verb, clause, Author(verb), lambda game: False, None, None, None, action)
    given, author = entry.definition, entry.author
    explain = given.explain and blamed(author, given.explain)
    effect = given.effect and blamed_effect(author, given.effect_clause or entry.clause, given.effect)
    return Usual(verb, entry.clause, author, given.when, given.choices, explain, effect, action)


def in_order(steps: Mapping[str, Entry[S]]) -> list[Entry[S]]:
    """Put each step by its anchor. Steps with the same anchor run in the order of loading."""
    given: dict[str, Any] = {name: entry.definition for name, entry in steps.items()}
    for entry, step in zip(steps.values(), given.values(), strict=True):
        if step.before and step.after:
            entry.fail("give before or after, not both")
        if (anchor := step.before or step.after) and anchor not in steps:
            entry.fail(unknown("setup step" if isinstance(step, d.SetupStep) else "turn step", anchor, steps))

    def with_neighbours(name: str) -> list[str]:
        return [*anchored("before", name), name, *anchored("after", name)]

    def anchored(side: str, name: str) -> list[str]:
        return [n for other in given if getattr(given[other], side) == name for n in with_neighbours(other)]

    free = [name for name, step in given.items() if not (step.before or step.after)]
    order = [name for root in free for name in with_neighbours(root)]
    for name in steps:
        if name not in order:
            steps[name].fail("its before and after lead round in a circle; anchor it to another step")
    return [steps[name] for name in order]
