"""`sapiens-rules simulate` and `sapiens-rules compare`. Each imports the lab, an extra, when it runs."""

from __future__ import annotations

import io
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._formats.documents import write_file
from .._model.errors import SetupError, listed, quote
from .._model.text import fold
from .flags import add_comparison_flags, add_rule_flags, load_both, load_rules
from .game_files import free_name
from .terminal import FAULT, INTERRUPTED, comma_list, complain

if TYPE_CHECKING:
    from ..lab import Comparison, Study

_PLOTS = (".png", ".svg", ".pdf")


def _add_study_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=1000, metavar="N", help="by default 1000")
    parser.add_argument("--players", type=int, metavar="N", help="by default the fewest that the rules allow")
    parser.add_argument(
        "--bots",
        default="greedy",
        metavar="LIST",
        help="random, greedy (the default) or search; or one for each seat, as in search,greedy",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="by default 0")
    parser.add_argument("--workers", type=int, metavar="N", help="processes; by default one for each core")
    for form in "json", "csv":
        parser.add_argument(
            f"--{form}",
            nargs="?",
            const="-",
            metavar="FILE",
            help=f"write {form.upper()}, or with no file print it",
        )
    parser.add_argument("--plot", metavar="FILE", help=f"draw a plot: {listed(_PLOTS)}")


def add_simulate_arguments(parser: ArgumentParser) -> None:
    _add_study_arguments(parser)
    add_rule_flags(parser)


def add_compare_arguments(parser: ArgumentParser) -> None:
    _add_study_arguments(parser)
    add_comparison_flags(parser)


def simulate(given: Namespace) -> int:
    """Play many games under one ruleset, and report on them."""
    from .. import lab

    return _report(lab.simulate(load_rules(given), **_settings(given)), given)


def compare(given: Namespace) -> int:
    """Play the same seeds under two rulesets, and say which differences are real."""
    from .. import lab

    return _report(lab.compare(*load_both(given), **_settings(given)), given)


def _settings(given: Namespace) -> dict[str, Any]:
    """The outputs are checked here, so that a mistake in one does not cost a long study."""
    outputs = [path for path in (given.json, given.csv, given.plot) if path is not None]
    if len(set(outputs)) < len(outputs):
        raise SetupError("give --json, --csv and --plot each a file of its own")
    if given.plot is not None and Path(given.plot).suffix.lower() not in _PLOTS:
        raise SetupError(f"a plot must end in one of {listed(_PLOTS)}, and {quote(given.plot)} does not")
    for path in map(Path, outputs):
        if path.is_dir() or not (str(path) == "-" or path.exists() or os.access(path.parent, os.W_OK)):
            raise SetupError(
                f"cannot write {quote(str(path))}: it must be a file in a folder that you can write to"
            )
    for path, suffix in (given.json, ".json"), (given.csv, ".csv"):
        is_input = given.components and os.path.abspath(given.components) == os.path.abspath(path or "")
        if path and os.path.isfile(path) and (is_input or Path(path).suffix.lower() != suffix):
            raise SetupError(
                f"{path} exists and is no earlier report; give --{suffix[1:]} a {suffix} file of its own"
            )
    bots = [*map(fold, comma_list(given.bots))]
    return {"bots": bots, **{name: getattr(given, name) for name in ("games", "players", "seed", "workers")}}


def _report(result: Study | Comparison, given: Namespace) -> int:
    if "-" not in (given.json, given.csv):
        print(result)
    for path, text in (given.json, result.to_json() + "\n"), (given.csv, result.to_csv()):
        if path == "-":
            print(text, end="")
        elif path:
            write_file(path, text)
    if given.plot and result.games:
        picture = io.BytesIO()
        result.plot().savefig(picture, format=Path(given.plot).suffix[1:].lower())
        write_file(given.plot, picture.getvalue())
    for failure in result.failures:
        if failure.record:
            write_file(path := free_name(f"sapiens-failure-{failure.game}"), failure.record)
            complain(
                f"game {failure.game} failed; `sapiens-rules verify {path}`, with your .py files, replays it"
            )
    return INTERRUPTED if result.interrupted else FAULT if result.failed else 0
