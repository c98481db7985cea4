"""What a study gives, and its forms as JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Mapping
from math import isinf
from typing import TYPE_CHECKING, Any

from attrs import asdict, fields, frozen

from .._api.arguments import tables
from .._api.state import Ruleset
from .._formats.envelopes import rules_table
from ._games import Failure
from ._statistics import Difference, Estimate
from ._text import comparison_text, study_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@frozen(kw_only=True)
class _Result:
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
        shared = {field.name: getattr(self, field.name) for field in fields(_Result)}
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
class Study(_Result):
    """Many games under one ruleset."""

    rules: Ruleset
    """The ruleset."""
    measures: Mapping[str, Estimate]
    """Each measure by its name."""
    scores: Mapping[int, int]
    """How often a seat ended with each score."""

    def __str__(self) -> str:
        head = f"{tables(self.rules).describe()}: {self._setting()}"
        return "\n".join([head, *self._notes(), *study_text(self.measures)])

    def to_json(self) -> str:
        """The rules and every measure."""
        rules, measures = rules_table(tables(self.rules)), _rows(self.measures)
        return self._json("study", rules=rules, measures=measures, scores=dict(self.scores))

    def to_csv(self) -> str:
        """One row for each measure."""
        return _csv([field.name for field in fields(Estimate)], _rows(self.measures))

    def plot(self) -> Figure:
        """Scores, wins by seat, and the use and yield of each bonus."""
        from ._plots import study_figure

        return study_figure(f"{tables(self.rules).describe()}\n{self._setting()}", self.measures, self.scores)


@frozen(kw_only=True)
class Comparison(_Result):
    """The same seeds under two rulesets."""

    baseline: Ruleset
    """The first ruleset."""
    variant: Ruleset
    """The second."""
    differences: Mapping[str, Difference]
    """Each measure by its name."""

    def _head(self) -> list[str]:
        sides = f"Baseline: {tables(self.baseline).describe()}", f"Variant: {tables(self.variant).describe()}"
        return [*sides, f"Under each: {self._setting()}"]

    def __str__(self) -> str:
        return "\n".join([*self._head(), *self._notes(), *comparison_text(self.differences)])

    def to_json(self) -> str:
        """The rules and every measure."""
        baseline, variant = rules_table(tables(self.baseline)), rules_table(tables(self.variant))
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
