"""`sapiens-rules check`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from .._model.errors import printable
from .rule_flags import add_rule_flags, load_rules
from .terminal import FAULT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=40, metavar="N", help="by default 40")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="by default 0")
    parser.add_argument(
        "--no-positions", action="store_true", help="start only from new games, and not from random positions"
    )
    add_rule_flags(parser)


def run(given: Namespace) -> int:
    """Play random games under every invariant, and shrink a fault to a few moves."""
    from ..testing import RulesFault, check_ruleset  # needs an extra

    rules = load_rules(given)
    try:
        report = check_ruleset(rules, games=given.games, seed=given.seed, positions=not given.no_positions)
    except RulesFault as fault:
        print(*map(printable, f"Fault: {fault}".splitlines()), sep="\n")
        return FAULT
    print(f"{rules._rules.describe()}: {report}")
    return 0
