"""A study's figures, drawn without pyplot, so that no window opens and no global state changes."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from math import isinf
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ._measures import ARE_SHARES, BONUS_USES, BONUS_YIELD, POINTS
from ._statistics import Difference, Estimate

_BLUE, _GREY = "#1f5fbf", "#8a8580"
_POINT_COLOURS = "#3f9142", "#f08a24"


def _figure(title: str, height: float) -> Figure:
    figure = Figure(figsize=(10, height), layout="constrained")
    lines = (fill(line, 120) for line in title.splitlines())
    figure.suptitle("\n".join(lines), fontsize=11, parse_math=False)
    return figure


def _dress(axes: Axes, title: str) -> None:
    axes.set_title(title, loc="left", fontsize=10, fontweight="bold")
    axes.spines[["top", "right"]].set_visible(False)


def _margin(value: Difference) -> float:
    return 0.0 if isinf(value.low) else (value.high - value.low) / 2


def study_figure(title: str, measures: Mapping[str, Estimate], scores: Mapping[int, int]) -> Figure:
    figure = _figure(title, 7)
    (spread, wins), (uses, yields) = figure.subplots(2, 2)

    _dress(spread, "Scores")
    spread.bar(list(scores), [count / sum(scores.values()) for count in scores.values()], color=_BLUE)
    spread.set(xlabel="score", ylabel="share of players")
    spread.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))

    _dress(wins, "Wins by seat, with 95% intervals")
    seats = {name.split()[-1]: e for name, e in measures.items() if name.startswith("wins of p")}
    margins = [e.mean - e.low for e in seats.values()], [e.high - e.mean for e in seats.values()]
    wins.bar(list(seats), [e.mean for e in seats.values()], 0.6, yerr=margins, capsize=4, color=_BLUE)
    wins.axhline(1 / max(len(seats), 1), color=_GREY, linestyle="--", linewidth=1)
    for axes in spread, wins:
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    _dress(uses, BONUS_USES)
    scenes = {name.split()[0]: e for name, e in measures.items() if e.group == BONUS_USES}
    uses.barh(list(scenes), [e.mean for e in scenes.values()], color=_BLUE)

    _dress(yields, BONUS_YIELD)
    left = [0.0] * len(scenes)
    for kind, colour in zip(POINTS, _POINT_COLOURS, strict=True):
        amounts = [measures[f"{kind} from {scene}"].mean for scene in scenes]
        yields.barh(list(scenes), amounts, left=left, color=colour, label=kind)
        left = amounts
    yields.set_xlim(0, 1.05 * yields.get_xlim()[1])
    yields.legend(frameon=False, loc="lower right")
    for axes in uses, yields:
        axes.invert_yaxis()
    return figure


def comparison_figure(title: str, differences: Mapping[str, Difference]) -> Figure:
    shown = [(name, d) for name, d in differences.items() if d.baseline or d.variant]
    groups = [(group, list(rows)) for group, rows in groupby(shown, key=lambda row: row[1].group)]
    columns = groups[: (len(groups) + 1) // 2], groups[(len(groups) + 1) // 2 :]
    figure = _figure(
        title, 1.5 + max(sum(0.6 + 0.22 * len(rows) for _, rows in column) for column in columns)
    )
    for cell, column in zip(figure.add_gridspec(1, 2), columns, strict=True):  # type: ignore[call-overload]
        if column:
            grid = cell.subgridspec(len(column), 1, height_ratios=[len(rows) for _, rows in column])
            for index, (group, rows) in enumerate(column):
                _changes(figure.add_subplot(grid[index]), group, rows)
    keys = [
        Line2D([], [], color=_BLUE, marker="o", label="real change, with its interval"),
        Line2D([], [], color=_GREY, marker="o", markerfacecolor="white", label="could be noise"),
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _changes(axes: Axes, group: str, rows: list[tuple[str, Difference]]) -> None:
    _dress(axes, group)
    axes.axvline(0, color="black", linewidth=0.8)
    for y, (_, d) in enumerate(rows):
        colour, face = (_BLUE, _BLUE) if d.real else (_GREY, "white")
        axes.errorbar(
            d.change, y, xerr=_margin(d), marker="o", markersize=5, color=colour, markerfacecolor=face
        )
    axes.set_yticks(range(len(rows)), [name for name, _ in rows])
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if group in ARE_SHARES:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
