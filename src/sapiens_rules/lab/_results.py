"""What a study gives, and its forms as text, JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from math import isinf
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from attrs import asdict, fields, frozen

from .._api.arguments import assembly_of
from .._api.state import Ruleset
from .._formats.envelopes import rules_table
from ._games import Failure
from ._measures import ARE_SHARES, BONUS_YIELD
from ._statistics import Difference, Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@frozen(kw_only=True)
class _Findings:
    games: int
    """How many games ended, or in a comparison how many pairs."""
    bots: tuple[str, ...]
    """The name of each seat's bot."""
    seed: int
    """The seed of the study."""
    interrupted: bool
    """Whether it stopped early, by Ctrl-C or because a worker died."""
    failed: int
    """How many games raised, and are left out."""
    failures: tuple[Failure, ...]
    """The first ten of those."""

    def _json(self, kind: str, **rest: object) -> str:
        shared = {field.name: getattr(self, field.name) for field in fields(_Findings)}
        shared["failures"] = [asdict(failure) for failure in self.failures]
        return json.dumps({"format": f"sapiens-{kind}", "version": 1, **shared, **rest}, indent=2)

    def _notes(self) -> list[str]:
        notes = ["Interrupted: these are the games that had finished."] if self.interrupted else []
        if self.failed:
            notes.append(f"Games that raised, and are left out: {self.failed}")
            notes += [
                f"  game {failure.game}, seed {failure.seed}: {failure.error}" for failure in self.failures
            ]
        return notes

    def _setting(self) -> str:
        return f"{self.games:,} game{'s' * (self.games != 1)}, bots {', '.join(self.bots)}, seed {self.seed}"


@frozen(kw_only=True)
class Study(_Findings):
    """Many games under one ruleset."""

    rules: Ruleset
    """The ruleset."""
    measures: Mapping[str, Estimate]
    """Each measure by its name."""
    scores: Mapping[int, int]
    """How often a seat ended with each score."""

    def __str__(self) -> str:
        head = f"{assembly_of(self.rules).describe()}: {self._setting()}"
        return "\n".join([head, *self._notes(), *study_text(self.measures)])

    def to_json(self) -> str:
        """The rules and every measure."""
        rules, measures = rules_table(assembly_of(self.rules)), _rows(self.measures)
        return self._json("study", rules=rules, measures=measures, scores=dict(self.scores))

    def to_csv(self) -> str:
        """One row for each measure."""
        return _csv([field.name for field in fields(Estimate)], _rows(self.measures))

    def plot(self) -> Figure:
        """Scores, wins by seat, and the use and yield of each bonus."""
        from ._plots import study_figure

        return study_figure(
            f"{assembly_of(self.rules).describe()}\n{self._setting()}", self.measures, self.scores
        )


@frozen(kw_only=True)
class Comparison(_Findings):
    """The same seeds under two rulesets."""

    baseline: Ruleset
    """The first ruleset."""
    variant: Ruleset
    """The second."""
    differences: Mapping[str, Difference]
    """Each measure by its name."""

    def _head(self) -> list[str]:
        sides = (
            f"Baseline: {assembly_of(self.baseline).describe()}",
            f"Variant: {assembly_of(self.variant).describe()}",
        )
        return [*sides, f"Under each: {self._setting()}"]

    def __str__(self) -> str:
        return "\n".join([*self._head(), *self._notes(), *comparison_text(self.differences)])

    def to_json(self) -> str:
        """The rules and every measure."""
        baseline, variant = rules_table(assembly_of(self.baseline)), rules_table(assembly_of(self.variant))
        return self._json(
            "comparison", baseline=baseline, variant=variant, differences=_rows(self.differences)
        )

    def to_csv(self) -> str:
        """One row for each measure."""
        return _csv([*(field.name for field in fields(Difference)), "real"], _rows(self.differences))

    def plot(self) -> Figure:
        """Each change with its interval, the real ones in colour."""
        from ._plots import comparison_figure

        return comparison_figure("\n".join(self._head()), self.differences)


def _rows(measures: Mapping[str, Estimate] | Mapping[str, Difference]) -> dict[str, dict[str, Any]]:
    """JSON has no infinity, so an open end of an interval is None."""
    rows = {}
    for name, value in measures.items():
        row = asdict(value) | ({"real": value.real} if isinstance(value, Difference) else {})
        rows[name] = {key: None if isinstance(v, float) and isinf(v) else v for key, v in row.items()}
    return rows


def _csv(columns: list[str], rows: dict[str, dict[str, Any]]) -> str:
    # Every name starts with a letter, so no spreadsheet takes one for a formula.
    text = io.StringIO()
    writer = csv.DictWriter(text, ["measure", *columns], lineterminator="\n")
    writer.writeheader()
    writer.writerows({"measure": name, **row} for name, row in rows.items())
    return text.getvalue()


# The figures as tables and sentences.


def _number(value: float, group: str, sign: str = "") -> str:
    return f"{value:{sign}.1%}" if group in ARE_SHARES else f"{value:{sign}.2f}"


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
