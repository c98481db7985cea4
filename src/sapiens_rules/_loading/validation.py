"""The errors and the warnings of a load: definitions that do not fit together, and changes that conflict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from importlib.resources.abc import Traversable
from os import PathLike

from .._core import definitions as d
from .._core.blame import Author
from .._core.tables import BASE, Tables
from .._core.turn import NEXT, OVER, SCORE
from .._model import actions
from .._model.board import Terrain
from .._model.errors import PluginError, listed, quote, unknown
from .._model.events import Answered, Event, GameEnded, TurnEnded, TurnStarted
from .._model.plain import as_plain
from .._model.tiles import HIDDEN
from .._model.words import VERBS, Phase, Word
from .hooks import KINDS
from .registry import Change, Registry

_VETOABLE = ("Place", "UseToken", "UseBonus", "Take", "Discard", "PluginAction")
_UNHEARD = (Answered, GameEnded)  # a reaction to an answer would see it, and depend on their order
_WITH_CHOICES = ("token", "bonus", "take", "discard")
_OFFERED_AT = (Phase.PLACE, Phase.BONUS, Phase.TOKEN, Phase.REFILL, Phase.DISCARD)


def _counts(value: object) -> bool:
    return isinstance(value, tuple | range) and all(type(n) is int and 1 <= n <= 99 for n in value)


_SETTINGS: dict[str, tuple[Callable[[object], bool], str]] = {
    "players": (
        lambda value: _counts(value) and bool(value),
        "a tuple of player counts, such as (2, 3, 4)",
    ),
    "hand_size": (lambda value: callable(value) or _counts((value,)), "a whole number from 1 to 99"),
    "pool_size": (lambda value: _counts((value,)), "a whole number from 1 to 99"),
    "discard_with": (
        lambda value: value is None or _counts(value),
        "a tuple of player counts, or None for all",
    ),
    "components": (
        lambda value: isinstance(value, str | PathLike | Traversable),
        "the path of a components file",
    ),
    "teams": (
        lambda value: callable(value) or isinstance(value, tuple),
        "tuples of seats, such as ((0, 2), (1, 3))",
    ),
    "hidden_hands": (lambda value: isinstance(value, bool), "True or False"),
    "plays_on": (lambda value: isinstance(value, bool), "True or False"),
}


def check_definitions(registry: Registry) -> None:
    for entry in registry:
        _check_kind(entry.definition, entry.author, registry)
    for change in reversed(registry.changes):
        kind = KINDS[change.kind]
        is_gone = change.name not in registry[kind] if kind is d.Setting else not registry[kind]
        if change.verb == "removes" and kind in (d.Setting, d.TurnOrder, d.Winners) and is_gone:
            raise PluginError(
                f'plugin "{change.plugin}" removes the {change.kind} "{change.name}", which the core needs; '
                "use Replace"
            )
    if not any(entry.definition.offers for entry in registry[d.TurnStep].values()):
        raise PluginError("no TurnStep offers an action, so no game could be played")


def _check_names(author: Author, what: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            author.fail(unknown(what, name, known))


def _check_reason(author: Author, reason: object, placeholders: tuple[str, ...]) -> None:
    if not isinstance(reason, str):
        author.fail(f"reason must be a sentence, not {quote(reason)}")
    _check_names(
        author, "placeholder", [part.partition("}")[0] for part in reason.split("{")[1:]], placeholders
    )


def _hides_hands(registry: Registry) -> bool:
    setting = registry[d.Setting].get("hidden_hands")
    return bool(setting and setting.definition.value)


def _check_choices(author: Author, choices: object, takes: tuple[object, ...]) -> None:
    if (choices is None) != (not takes):
        author.fail("choices and takes go together: takes gives the kind of each word of a choice")
    for slot in takes:
        if not isinstance(slot, Word | range | tuple):
            problem = f"each entry of takes is a Word, a range, or a tuple of words, not {quote(slot)}"
            author.fail(f'{problem}; for one of several words, write takes=(("yes", "no"),)')
        if isinstance(slot, tuple) and slot and not any(isinstance(word, str) for word in slot):
            author.fail(f'a tuple in takes holds words, such as ("yes", "no"), not {quote(slot)}')


def _check_kind(definition: d.Definition, author: Author, registry: Registry) -> None:
    halves = [*registry[d.Scene], *registry[d.Half]]
    related = *definition.stated_in, *(definition.remainder or ()), *filter(None, [definition.explained_with])
    _check_names(author, "clause", related, registry.clauses)
    if callable(getattr(definition, "prompt", "")) and not isinstance(definition, d.Decision):
        author.fail("prompt must be a sentence; only a Decision's may be a function")
    if isinstance(definition, d.Bonus | d.Decision | d.ExtraAction):
        _check_choices(author, definition.choices, definition.takes)
    match definition:
        case d.Bonus() | d.Token():
            _check_names(author, "scene", [definition.name], registry[d.Scene])
        case d.Scene(name=name) | d.Half(name=name) if name == HIDDEN and _hides_hands(registry):
            author.fail("views give that name to the tiles of hidden hands; choose another")
        case d.Ground(name=name, letter=letter):
            others = [
                e.definition.letter for e in registry[d.Ground].values() if e.definition is not definition
            ]
            taken = ["P", "F", "C", "W", *(str(other).upper() for other in others)]
            if str(letter).upper() not in [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ"] or letter.upper() in taken:
                author.fail(
                    f"its letter must be one from A to Z other than {listed(taken)}, not {quote(letter)}"
                )
            if name in [*Terrain]:
                author.fail("that terrain exists already; choose another name")
        case d.Half():
            terrains = [*Terrain, *registry[d.Ground]]
            _check_names(author, "half", definition.matches, halves)
            _check_names(author, "terrain", (*definition.lies_on, *definition.partner_lies_on), terrains)
            _check_names(author, "at_cave value", [definition.at_cave], ("claim", "lower", "nothing"))
            cited = filter(None, (definition.cave_clause, definition.opening_clause))
            _check_names(author, "clause", cited, registry.clauses)
        case d.Restriction():
            _check_names(author, "half", definition.halves, halves)
            _check_names(author, "way", definition.ways, registry[d.Way])
            if not callable(definition.reason):
                _check_reason(author, definition.reason, ("half", "cell"))
        case d.Reward():
            _check_names(author, "way", definition.ways, registry[d.Way])
        case d.Requirement():
            _check_names(author, "way", definition.ways, registry[d.Way])
            _check_reason(author, definition.reason, ("tile", "first", "second"))
        case d.Invariant() | d.SetupInvariant():
            _check_names(author, "clause", definition.covers, registry.clauses)
        case d.Earning():
            _check_names(author, "kind of points", [definition.points], ("food", "shelter"))
        case d.Reaction(on=on) if not (isinstance(on, type) and Event in on.__bases__) or on in _UNHEARD:
            problem = "on must be a class from sapiens_rules.events other than Answered and GameEnded"
            author.fail(f"{problem}, not {quote(on)}")
        case d.Veto(on=on) if on not in [getattr(actions, name) for name in _VETOABLE]:
            author.fail(f"on must be one of {listed(_VETOABLE)} from sapiens_rules.actions, not {quote(on)}")
        case d.Decision(name=name) | d.ExtraAction(name=name) if name in VERBS or (
            name in registry[d.Decision] and name in registry[d.ExtraAction]
        ):
            author.fail("another action starts with that word; choose another name")
        case d.ExtraAction():
            _check_names(author, "phase", definition.phases, _OFFERED_AT)
        case d.Memory():
            _check_names(author, "lasts value", [definition.lasts], ("game", "turn"))
            as_plain(definition.default, f"{author}: its default")
            if definition.guesses and not definition.secret:
                author.fail("only a secret is guessed at; give secret=True too")
        case d.TurnOrder() | d.Winners() if (
            first := next(iter(registry[type(definition)]))
        ) != definition.name:
            author.fail(f'a ruleset has only one; Replace or Wrap "{first}"')
        case d.Setting():
            _check_names(author, "setting", [definition.name], _SETTINGS)
            holds, wanted = _SETTINGS[definition.name]
            if not holds(definition.value):
                author.fail(f"expected {wanted}, not {quote(definition.value)}")
        case d.UsualAction(name=name, choices=choices):
            _check_names(author, "usual action", [name], VERBS)
            _check_names(author, "clause", filter(None, [definition.effect_clause]), registry.clauses)
            if (choices is not None) != (name in _WITH_CHOICES):
                author.fail(f"choices is a function for {listed(_WITH_CHOICES)}, and None for the others")
        case d.TurnStep(name=name) if name in (NEXT, SCORE, OVER):
            author.fail("the core has a step of that name, after the last of the turn; choose another")
        case d.TurnStep():
            verbs = [*(verb for verb in VERBS if verb != "bonus"), *registry[d.ExtraAction]]
            _check_names(author, "action", (*definition.offers, *definition.ends_with), verbs)
            if definition.offers and (definition.run or definition.announces):
                author.fail("a step that offers actions cannot also run or announce; make it two steps")
            if definition.announces not in (None, TurnStarted, TurnEnded):
                author.fail(f"it can announce TurnStarted or TurnEnded, not {quote(definition.announces)}")


# Changes that load, but certainly cannot take effect or undo another plugin's. Each gets a warning.


def conflicts(registry: Registry, tables: Tables) -> Iterator[str]:
    yield from _erased(registry)
    yield from _never_offered(registry, tables)


def _said(change: Change) -> str:
    return f'plugin "{change.plugin}" {change.verb} {change.kind} "{change.name}"'


def _erased(registry: Registry) -> Iterator[str]:
    """Each change that throws away what another plugin did to a definition that neither of them made."""
    standing: dict[tuple[str, str], list[Change]] = {}
    for change in registry.changes:
        key = change.kind, change.name
        if key not in standing:
            standing[key] = []
            continue
        lost = [c for c in standing[key] if c.new and c.plugin != change.plugin and change.erases(c)]
        for earlier in {c.plugin: c for c in lost}.values():
            if earlier.verb == "wraps" and change.verb == "replaces":
                advice = f'load "{change.plugin}" first to have both'
            else:
                advice = "only one of the two can hold"
            erased = "Wrap" if earlier.verb == "wraps" else "version"
            yield f'{_said(change)}, and so erases the {erased} of plugin "{earlier.plugin}"; {advice}'
        standing[key] = [*(c for c in standing[key] if c not in lost), change]


def _never_offered(registry: Registry, tables: Tables) -> Iterator[str]:
    """What the steps of the turn, as they are now, keep from taking effect."""
    steps = tables.steps.values()
    for change in registry.changes:
        if change.does("removes", d.UsualAction, "pass") and "pass" not in registry[d.UsualAction]:
            for step in (step for step in steps if "pass" in step.offers):
                yield (
                    f'{_said(change)}, but TurnStep "{step.name}" still offers it when it has no other '
                    'action; take "pass" out of that step\'s offers too'
                )
    offered = {"bonus", "skip", *(verb for step in steps for verb in step.offers)}
    offered |= {move.name for step in steps for move in (*step.extras, *tables.bonus_extras)}
    silent = {TurnStarted, TurnEnded} - {step.announces for step in steps}
    for entry in (entry for entry in registry if entry.plugin != BASE):
        match entry.definition:
            case d.ExtraAction(name=name) | d.UsualAction(name=name) if name not in offered:
                yield f"{entry.author} has no effect, because no TurnStep offers it"
            case d.Reaction(on=on) if on in silent:
                yield f"{entry.author} has no effect, because no TurnStep announces {on.__name__}"
