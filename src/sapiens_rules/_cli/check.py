"""`sapiens-rules check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping

from .._api.arguments import assembly_of
from .._core import definitions as d
from .._loading.assembly import Assembly
from .._model.errors import printable
from .rule_flags import add_rule_flags, load_rules
from .terminal import FAULT, paragraph, print_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--games", type=int, default=40, metavar="N", help="how many games to play; by default 40"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes the random search; by default 0"
    )
    parser.add_argument(
        "--no-positions", action="store_true", help="start only from new games, and not from random positions"
    )
    parser.add_argument("--exhaustive", action="store_true", help="try every small case, which takes minutes")
    add_rule_flags(parser)


def run(given: Namespace) -> int:
    """Play random games under every invariant, and shrink a fault to a few moves."""
    from ..testing import RulesFault, check_ruleset  # needs an extra

    rules = load_rules(given)
    try:
        report = check_ruleset(
            rules,
            games=given.games,
            seed=given.seed,
            positions=not given.no_positions,
            exhaustive=given.exhaustive,
        )
    except RulesFault as fault:
        print_lines(f"Fault: {fault}")
        return FAULT
    print_lines(f"{assembly_of(rules).describe()}: {report}")
    for line in _coverage(assembly_of(rules), report.reached):
        print(f"  {printable(line)}")
    for line in report.covered if given.exhaustive else ():
        print(paragraph(line))
    return 0


def _coverage(rules: Assembly, reached: Mapping[str, int]) -> Iterator[str]:
    """A rule that never runs breaks no invariant, so say which did."""
    registry = rules.registry
    for plugin in rules.plugins:
        if not plugin.about.requires and all(change.plugin != plugin.name for change in registry.changes):
            yield f'plugin "{plugin.name}" defines nothing; does a hook forget to yield or return?'
    kinds = d.Bonus, d.Token, d.Earning, d.Reaction, d.Decision, d.ExtraAction, d.Reward
    for clause in dict.fromkeys(
        e.clause for kind in kinds for e in registry[kind].values() if "." in e.clause
    ):
        doubt = "" if clause in reached else "; it never came up, or its effect does not return the new game"
        yield f"{clause} caused {reached.get(clause, 0)} events{doubt}"
