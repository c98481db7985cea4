"""The commands `check`, `diff` and `vectors`. Each imports the test kit, an extra, when it runs."""

from __future__ import annotations

import json
import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .._api.arguments import assembly_of
from .._formats.documents import write_file
from .._loading.assembly import Assembly
from .._model.codec import dump_json
from .._model.errors import ProgramError, SetupError, printable
from .._model.progress import with_progress
from .flags import add_comparison_flags, add_rule_flags, load_both, load_rules
from .terminal import BAD_INPUT, FAULT, complain, paragraph, print_lines

# check


def add_check_arguments(parser: ArgumentParser) -> None:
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


def check(given: Namespace) -> int:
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
    for line in _empty_plugins(assembly_of(rules)):
        print(f"  {printable(line)}")
    for line in report.covered if given.exhaustive else ():
        print(paragraph(line))
    return 0


def _empty_plugins(rules: Assembly) -> Iterator[str]:
    for plugin in rules.plugins:
        if not plugin.about.requires and all(
            change.plugin != plugin.name for change in rules.registry.changes
        ):
            yield f'plugin "{plugin.name}" defines nothing; does a hook forget to yield or return?'


# diff and vectors


def add_diff_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="COMMAND",
        help="a program that speaks the manual's line protocol, to compare in place of the baseline",
    )
    parser.add_argument(
        "--states", type=int, default=12_000, metavar="N", help="how many states to compare; by default 12000"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes the random search; by default 0"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="how long to wait for each answer of the program; by default 10",
    )
    parser.add_argument(
        "--partial", action="store_true", help="let the program decline a request, by {} or an error"
    )
    _add_from_deals(parser)
    parser.add_argument(
        "--json", action="store_true", help="print a JSON list, with one object for each difference"
    )
    add_comparison_flags(parser)


def _add_from_deals(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from-deals",
        action="store_true",
        help="play only whole games from real deals, and no random positions",
    )


def diff(given: Namespace) -> int:
    """Find where two rulesets differ, or this library and another program, and shrink each difference."""
    from ..testing import differences
    from ..testing._program import Program, against_program
    from ..testing._search import Search

    baseline, variant = load_both(given)
    if given.against is None:
        found = differences(
            baseline, variant, states=given.states, seed=given.seed, from_deals=given.from_deals
        )
    elif not 0 < given.timeout < 10**6:
        raise SetupError("--timeout must be a number of seconds above 0")
    else:
        search = Search(given.seed, given.states, given.from_deals)
        try:
            with _exit_on_signals(), Program(given.against, variant, given.timeout, given.partial) as program:
                found = against_program(variant, program, search)
        except ProgramError as error:
            notes = "\n".join(getattr(error, "__notes__", ())).splitlines()
            for line in str(error), *notes, f"the request was: {error.request}":
                complain(line)
            return BAD_INPUT
    if given.json:
        keys = "kind", "position", "moves", "outcomes", "clauses"
        print(json.dumps([{key: getattr(difference, key) for key in keys} for difference in found], indent=2))
        for remark in found.remarks:
            complain(remark)
    else:
        print_lines(str(found))
    return FAULT if found else 0


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """These would end this process at once, and leave the other program running."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    with ExitStack() as stack:
        for number in numbers if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) == signal.SIG_DFL:  # and is not ignored, as under nohup
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


def add_vectors_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--count", type=int, default=1000, metavar="N", help="how many cases; by default 1000"
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="fixes the random search; by default 0"
    )
    _add_from_deals(parser)
    parser.add_argument(
        "--with-position", action="store_true", help="expect the position after the moves too"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="by default they are printed")
    add_rule_flags(parser)


def write_vectors(given: Namespace) -> int:
    """Write seeded test cases for another implementation, one JSON object a line."""
    from ..testing._program import vectors
    from ..testing._search import Search

    cases = vectors(load_rules(given), Search(given.seed, given.count, given.from_deals), given.with_position)
    if given.output is not None or not sys.stdout.isatty():
        cases = iter(with_progress(cases, "cases", given.count))
    lines = (f"{dump_json(case)}\n" for case in cases)
    if given.output is None:
        for line in lines:
            print(line, end="")
    else:
        write_file(given.output, "".join(lines))
    return 0
