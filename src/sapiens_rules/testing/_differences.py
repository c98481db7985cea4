"""Where two rulesets differ, or a ruleset and another implementation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial

from .._api.state import Ruleset
from .._formats.protocol import ANSWERED, OF_A_PLAYER, OF_THE_TABLE
from .._model.errors import SetupError
from ._clauses import show_clauses
from ._comparison import Comparison, rules_pair
from ._program import Program, ProgramPair
from ._search import Search, seatings
from ._telling import Differences, described, setup_difference
from ._visits import Visit


def differences(
    rules: Ruleset, other: Ruleset, *, states: int = 12_000, seed: int = 0, from_deals: bool = False
) -> Differences:
    """Compare two rulesets, and return a small example of each kind of difference.

    The result's `examples` also show each clause that the variant adds or changes.

    Examples:
        >>> found = differences(Ruleset.load(), Ruleset.load(options={"cash_from": 1}), states=2000)
        >>> [(difference.kind, len(difference.moves)) for difference in found]
        [('legal actions', 1)]

    Args:
        rules: The baseline.
        other: The variant.
        states: How many states to compare.
        seed: The same seed makes the same search.
        from_deals: Play only whole games from real deals. The examples are then not shrunk.
    """
    search = Search(seed, states, from_deals)
    counts = [count for count in seatings(rules) if count in seatings(other)]
    comparison = Comparison([rules, other], partial(rules_pair, rules, other), search)
    pairs = comparison.run(counts) if counts else []
    listed = [*setup_difference(rules, other, counts), *(described(kind, pair) for kind, pair in pairs)]
    if not (listed or comparison.states):
        raise SetupError("nothing was compared, because the two rulesets could hold no position in common")
    found = Differences(listed, comparison.states, comparison.games)
    show_clauses(found, rules, other, search)
    return found


def against_program(rules: Ruleset, program: Program, search: Search) -> Differences:
    comparison = Comparison(
        [rules], lambda position: ProgramPair(Visit.start(rules, position), program), search
    )
    listed = [described(kind, pair) for kind, pair in comparison.run(seatings(rules))]
    program.check_silence()
    if not (listed or comparison.states):
        raise SetupError(f"nothing was compared: none of {search.effort:,} answers had a key that counts")
    found = Differences(listed, comparison.states, comparison.games)
    found.remarks = tuple(_what_was_compared(comparison.keys, search.effort))
    return found


def _what_was_compared(counts: Counter[str], requests: int) -> Iterator[str]:
    inner = [f"position.{key}" for key in (*OF_THE_TABLE, *OF_A_PLAYER)]
    keys = [key for key in ANSWERED if key != "position"] + (inner if counts.keys() & inner else ["position"])
    by_count = {
        count: [key for key in keys if counts[key] == count] for count in map(counts.__getitem__, keys)
    }
    for count, names in sorted(by_count.items(), reverse=True):
        label = f"Compared in {count:,} of {requests:,} answers" if count else "Never compared"
        yield f"{label}: {', '.join(names)}."
