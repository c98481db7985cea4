"""`simulate` and `compare`: checking their arguments, and turning totals into results."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import closing
from functools import partial
from typing import Any
from warnings import warn

from .._api.arguments import assembly_of
from .._api.state import Ruleset
from .._core.setup import require_player_count
from .._model.errors import SetupError, quote, unknown
from .._model.progress import progress_bar
from .._pool import confirm, spread
from ..bots import BOTS, Bot
from ._games import CHANGE, Job, Totals, Values, batch, one_game
from ._measures import layout
from ._results import Comparison, Study
from ._statistics import difference, estimate

Bots = str | Bot | Sequence[str | Bot]
_LARGEST_BATCH = 10
_FEWEST_BATCHES = 100


def simulate(
    rules: Ruleset,
    *,
    games: int = 1000,
    players: int | None = None,
    bots: Bots = "greedy",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Study:
    """Play many games under one ruleset. Ctrl-C gives those that have finished.

    If the bots differ, each deal is also played with the seats rotated, for each bot's share of the wins.

    Examples:
        >>> simulate(Ruleset.load(), games=3, bots="random", workers=1).games
        3

    Args:
        rules: The ruleset.
        games: How many games.
        players: How many seats, by default one for each bot, or the fewest that the rules allow.
        bots: One bot for all seats or one for each, by name or as functions.
        seed: Game `n` is dealt from `seed * 2**32 + n`.
        workers: How many processes, by default one for each core. The result is the same for any number.
        executor: Runs the games in place of those processes, as on a cluster.
        progress: Whether to show a bar, by default only on a terminal.
    """
    totals, groups, shared = _run((rules,), games, players, bots, seed, workers, executor, progress)
    measures = {
        name: estimate(group, totals.sums.get((0, name), Values()), totals.games)
        for name, group in groups.items()
    }
    return Study(rules=rules, measures=measures, scores=dict(sorted(totals.scores.items())), **shared)


def compare(
    baseline: Ruleset,
    variant: Ruleset,
    *,
    games: int = 1000,
    players: int | None = None,
    bots: Bots = "greedy",
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Play the same seeds under a `baseline` and a `variant`, and tell real differences from noise.

    `games`, `players`, `bots`, `seed`, `workers`, `executor` and `progress` are as for `simulate`.
    """
    totals, groups, shared = _run(
        (baseline, variant), games, players, bots, seed, workers, executor, progress
    )
    among = len({name for _, name in totals.sums})  # a measure that is always 0 cannot mislead
    differences = {}
    for name, group in groups.items():
        before, after, change = (totals.sums.get((side, name), Values()) for side in (0, 1, CHANGE))
        differences[name] = difference(group, before, after, change, totals.games, among)
    return Comparison(baseline=baseline, variant=variant, differences=differences, **shared)


def _run(
    rulesets: tuple[Ruleset, ...],
    games: int,
    players: int | None,
    bots: Bots,
    seed: int,
    workers: int | None,
    executor: Executor | None,
    progress: bool | None,
) -> tuple[Totals, dict[str, str], dict[str, Any]]:
    """The totals, the group of each measure, and the fields that both kinds of result have."""
    for rules in rulesets:
        if not isinstance(rules, Ruleset):
            raise SetupError(f"a study needs a Ruleset from Ruleset.load(...), not {quote(rules)}")
    for name, number in ("games", games), ("workers", 1 if workers is None else workers):
        if type(number) is not int or not 1 <= number < 2**32:
            raise SetupError(f"{name} must be a whole number from 1, not {quote(number)}")
    if type(seed) is not int:
        raise SetupError(f"the seed of a study is a whole number, not {quote(seed)}")
    if executor is not None and not isinstance(executor, Executor):
        raise SetupError(
            f"{quote(executor)} is no concurrent.futures.Executor; with Dask, pass get_executor()"
        )
    seated = _seated(rulesets, players, bots)
    functions = tuple(BOTS[bot] if isinstance(bot, str) else bot for bot in seated)
    names = _names(seated, functions)
    job = Job(rulesets, functions, seed, names if len(rulesets) == 1 and len({*names}) > 1 else ())
    totals = _played(job, games, workers, executor, progress)
    if totals.failed:
        warn(
            f"games that raised, and are left out: {totals.failed}; the first: {totals.failures[0].error}",
            stacklevel=3,
        )
    seen = (name for _, name in totals.sums)
    groups = layout(rulesets, len(seated), job.rotated, seen) if totals.games else {}
    counts = {"games": totals.games, "failed": totals.failed, "failures": totals.failures}
    return (
        totals,
        groups,
        {**counts, "bots": names, "seed": seed, "interrupted": totals.games + totals.failed < games},
    )


def _names(seated: Sequence[str | Bot], bots: Sequence[Bot]) -> tuple[str, ...]:
    """Equal bots share a name. A different one of the same name is told apart by its first seat."""
    plain = [bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__) for bot in seated]
    firsts = [bots.index(bot) for bot in bots]
    return tuple(
        plain[first] if plain.index(plain[first]) == first else f"{plain[first]} (p{first})"
        for first in firsts
    )


def _played(
    job: Job, games: int, workers: int | None, executor: Executor | None, progress: bool | None
) -> Totals:
    """The totals of all the games, or of those that had finished before Ctrl-C or a worker's death."""
    # A batch saves the cost of sending each game, and many batches let the workers finish together.
    size = 1 if workers == 1 else max(1, min(_LARGEST_BATCH, games // _FEWEST_BATCHES))
    work, totals = partial(batch, job, range(games), size), Totals()
    results = spread(work, range(0, games, size), workers, executor)
    try:
        with progress_bar(total=games, unit="game", shown=progress) as bar, closing(results):
            for more in results:
                totals += more
                bar.update(more.games + more.failed)
        for failure in totals.failures[:1] if workers != 1 else ():
            confirm(1, one_game(job, failure.game).failed)  # cloudpickle copies some objects wrongly
    except KeyboardInterrupt:
        pass
    except Exception as error:
        # Dask has a class of its own for this.
        if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
            raise
        warn(f"a worker died, so the study has only the {totals.games} games that had finished", stacklevel=4)
    return totals


def _seated(rulesets: tuple[Ruleset, ...], players: int | None, bots: Bots) -> list[str | Bot]:
    """A bot for each seat."""
    given = list(bots) if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]
    if players is None:
        shared = [n for n in rulesets[0].player_counts if n in rulesets[-1].player_counts]
        players = len(given) if len(given) > 1 else min(shared or rulesets[0].player_counts)
    for rules in rulesets:
        try:
            players = require_player_count(assembly_of(rules), players)
        except SetupError as error:
            raise SetupError(f"{assembly_of(rules).describe()}: {error}") from None
    if len(given) not in (1, players):
        raise SetupError(
            f"there are {len(given)} bots for {players} players; give one for all, or one for each"
        )
    for bot in given:
        if not callable(bot) and not (isinstance(bot, str) and bot in BOTS):
            raise SetupError(unknown("bot", bot, BOTS))
    return given * (players // len(given))
