"""The public names of the library that is imported, with their parameters, and its commands' flags."""

import enum
import importlib
import inspect
import io
import re
import sys
from contextlib import redirect_stdout, suppress

import sapiens_rules.plugin  # noqa: F401  (it imports the hook specifications)
from sapiens_rules._cli import main

MODULES = (
    *(f"sapiens_rules{part}" for part in ("", ".actions", ".bots", ".events", ".lab", ".pettingzoo")),
    *("sapiens_rules.plugin", "sapiens_rules.testing", "sapiens_rules.testing.strategies"),
    *("sapiens_base", "sapiens_mountain_tiles"),
)


def parameters(function):
    """Each parameter in order, with how it may be given and its default."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else re.sub(r" at 0x\w+", "", repr(p.default))]
        for p in inspect.signature(function).parameters.values()
        if p.name not in ("self", "cls")
    ]


def constructor(kind):
    if "values" not in inspect.signature(kind.__init__).parameters:
        return parameters(kind.__new__ if kind.__init__ is object.__init__ else kind.__init__)
    # 0.1.0 hid the fields of definitions and events behind (*values, **named).
    names = [*kind.__match_args__, *(n for n in getattr(kind, "_fields", ()) if n not in kind.__match_args__)]
    ways = {True: "POSITIONAL_OR_KEYWORD", False: "KEYWORD_ONLY"}
    return [
        [name, ways[name in kind.__match_args__], repr(getattr(kind, name)) if hasattr(kind, name) else None]
        for name in names
    ]


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("sapiens_")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith("_"))


def names():
    """Every public name, with its parameters if it can be called."""
    hooks = next(m for name, m in sys.modules.items() if re.fullmatch(r"sapiens_rules\._\w+\.hooks", name))
    things = {"hooks": hooks.Hooks}
    for module in map(importlib.import_module, MODULES):
        things |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    found = dict.fromkeys(things)
    for name, thing in things.items():
        if inspect.isfunction(thing):
            found[name] = parameters(thing)
        elif isinstance(thing, type) and thing.__module__.startswith("sapiens_"):
            made_by_the_library = thing.__name__ in ("Ruleset", "State", "View", "Game", "Player", "Draft")
            if not (made_by_the_library or issubclass(thing, enum.Enum)):
                found[name] = constructor(thing)
            for member in members(thing):
                value = getattr(thing, member, None)
                found[f"{name}.{member}"] = parameters(value) if inspect.isroutine(value) else None
    return found


def flags():
    """Each command's flags, as its help lists them."""

    def help_for(*words):
        with redirect_stdout(io.StringIO()) as shown, suppress(SystemExit):
            main([*words, "--help"])
        return shown.getvalue()

    commands = re.findall(r"^    ([a-z-]+)", help_for(), re.M)
    return {name: re.findall(r"(?:^  |, )(--?[a-z-]+)", help_for(name), re.M) for name in commands}
