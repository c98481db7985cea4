"""A study's figures as tables and sentences."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby
from math import isinf
from textwrap import wrap

from ._measures import BONUS_YIELD, SHARES
from ._statistics import Difference, Estimate


def _number(value: float, group: str, sign: str = "") -> str:
    return f"{value:{sign}.1%}" if group == SHARES else f"{value:{sign}.2f}"


def _interval(value: Estimate | Difference, sign: str = "") -> str:
    if isinf(value.low):
        return "too few games"
    return f"{_number(value.low, value.group, sign)} to {_number(value.high, value.group, sign)}"


def _table(head: list[str], rows: list[tuple[str, list[str]]]) -> Iterator[str]:
    """Rows of a group and some cells, under a heading for each group."""
    widths = [max(map(len, column)) for column in zip(head, *(cells for _, cells in rows), strict=True)]

    def line(cells: list[str]) -> str:
        rest = map(str.rjust, cells[1:], widths[1:])
        return "  ".join(["", cells[0].ljust(widths[0]), *rest]).rstrip()

    yield from ("", line(head))
    for group, members in groupby(rows, key=lambda row: row[0]):
        yield group
        yield from (line(cells) for _, cells in members)


def study_text(measures: Mapping[str, Estimate]) -> Iterator[str]:
    rows = [
        (e.group, [name, _number(e.mean, e.group), _interval(e)])
        for name, e in measures.items()
        if e.mean or e.group != BONUS_YIELD
    ]
    if rows:
        yield from _table(["", "mean", "95% interval"], rows)


def _same(d: Difference) -> bool:
    return d.change == 0


def comparison_text(differences: Mapping[str, Difference]) -> Iterator[str]:
    rows = []
    for name, d in differences.items():
        if d.baseline or d.variant or d.group != BONUS_YIELD:
            means = _number(d.baseline, d.group), _number(d.variant, d.group)
            verdict = "REAL" if d.real else "same" if _same(d) else "noise"
            rows.append(
                (d.group, [name, *means, _number(d.change, d.group, "+"), _interval(d, "+"), verdict])
            )
    if rows:
        yield from _table(["", "baseline", "variant", "change", "interval", ""], rows)
        yield ""
        yield from _verdict(differences)


def _verdict(differences: Mapping[str, Difference]) -> Iterator[str]:
    if all(map(_same, differences.values())):
        yield "No measure has another mean."
        return
    real = {name: d for name, d in differences.items() if d.real}
    yield "Real differences:" if real else "No difference is real: each could be noise."
    for name, d in real.items():
        means = f"from {_number(d.baseline, d.group)} to {_number(d.variant, d.group)}"
        yield f"  {name}: {'up' if d.change > 0 else 'down'} {means}"
    yield from wrap(
        "Noise means that these games cannot tell a change from chance, and more games narrow the intervals. "
        "The intervals are widened for the number of measures, so that the chance of calling any noise real "
        "is at most 1 in 20.",
        79,
    )
