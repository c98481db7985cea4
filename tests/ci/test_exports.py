"""Every class that a public function returns or raises can be imported by a public name."""

import inspect
import re
import sys
from importlib import import_module

import sapiens_rules

PUBLIC = [
    import_module(f"sapiens_rules{name}")
    for name in ("", ".actions", ".events", ".plugin", ".bots", ".testing", ".lab", ".pettingzoo")
]
PUBLIC.append(import_module("sapiens_rules.testing.strategies"))
EXPORTED = [getattr(module, name) for module in PUBLIC for name in module.__all__]


def is_ours(thing):
    return inspect.isclass(thing) and thing.__module__.startswith("sapiens_rules")


def results_of(thing):
    """The module and the annotation of what a function returns, or of each public member of a class."""
    if inspect.isclass(thing):
        for base in filter(is_ours, thing.__mro__):
            fields = inspect.get_annotations(base).items()
            yield from ((base.__module__, hint) for name, hint in fields if not name.startswith("_"))
            for name, member in vars(base).items():
                if not name.startswith("_") and not inspect.isclass(member):
                    yield from results_of(getattr(member, "fget", None) or getattr(member, "func", member))
    elif inspect.isfunction(function := inspect.unwrap(getattr(thing, "__func__", thing))):
        yield function.__module__, function.__annotations__.get("return", "")


def test_what_is_returned_is_exported():
    named = [
        getattr(sys.modules.get(module), name, None)
        for thing in EXPORTED
        for module, hint in results_of(thing)
        for name in re.findall(r"\w+", str(getattr(hint, "__forward_arg__", hint)))
    ]
    returned = set(filter(is_ours, named))
    assert sapiens_rules.State in returned
    assert sorted(kind.__name__ for kind in returned if kind not in EXPORTED) == []


def subclasses(kind):
    return [found for child in kind.__subclasses__() for found in (child, *subclasses(child))]


def test_every_error_is_exported():
    errors = [kind for kind in subclasses(sapiens_rules.SapiensError) if is_ours(kind)]
    private = {kind.__name__ for kind in errors if kind not in EXPORTED}
    assert private <= {"ProgramError"}  # only the command `diff --against` raises it
