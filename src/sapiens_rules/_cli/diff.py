"""`sapiens-rules diff` and `sapiens-rules vectors`. Each imports the test kit, an extra, when it runs."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from .._formats.files import write_file
from .._model.codec import dump_json
from .._model.errors import SetupError
from .rule_flags import add_comparison_flags, add_rule_flags, load_both, load_rules
from .terminal import BAD_INPUT, FAULT, complain, print_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--against", metavar="COMMAND", help="a program to hold against the variant, in place of the baseline"
    )
    parser.add_argument(
        "--states", type=int, default=12_000, metavar="N", help="how many to compare; by default 12000"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="by default 0")
    parser.add_argument(
        "--timeout",
        type=float,
        default=10,
        metavar="SECONDS",
        help="for each answer of the program; by default 10",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON list, with one object for each")
    add_comparison_flags(parser)


def run(given: Namespace) -> int:
    """Find where two rulesets part, or this library and another program, and shrink each difference."""
    from ..testing import differences
    from ..testing._differences import against_program
    from ..testing._program import Program, ProgramError

    baseline, variant = load_both(given)
    if given.against is None:
        found = differences(baseline, variant, states=given.states, seed=given.seed)
    elif not 0 < given.timeout < 10**6:
        raise SetupError("--timeout must be a number of seconds above 0")
    else:
        try:
            with Program(given.against, variant, given.timeout) as program:
                found = against_program(variant, program, given.states, given.seed)
        except ProgramError as error:
            for line in str(error), *getattr(error, "__notes__", ()), f"the request was: {error.request}":
                complain(line)
            return BAD_INPUT
        if program.unknown and not program.answered:
            raise SetupError("nothing was compared, because no answer had a key of the protocol")
        if program.answered < program.asked:
            complain(
                f"the program had something to say to {program.answered:,} of {program.asked:,} requests"
            )
    if given.json:
        keys = "kind", "position", "moves", "outcomes", "clauses"
        print(json.dumps([{key: getattr(difference, key) for key in keys} for difference in found], indent=2))
    else:
        print_lines(str(found))
    return FAULT if found else 0


def add_vectors_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--count", type=int, default=1000, metavar="N", help="how many cases; by default 1000"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="by default 0")
    parser.add_argument("-o", "--output", metavar="FILE", help="by default they are printed")
    add_rule_flags(parser)


def write_vectors(given: Namespace) -> int:
    """Write seeded test cases for another implementation, one JSON object a line."""
    from ..testing._program import vectors

    lines = (f"{dump_json(case)}\n" for case in vectors(load_rules(given), given.count, given.seed))
    if given.output is None:
        for line in lines:
            print(line, end="")
    else:
        write_file(given.output, "".join(lines))
    return 0
