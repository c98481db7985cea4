"""What one game is boiled down to. Values are exact, so that totals do not depend on the order of adding."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from .._api.arguments import assembly_of
from .._api.state import Ruleset, State
from .._core.tables import BASE
from .._model import events

POINTS = ("food", "shelter")
_COUNTED = {events.Abandoned: "abandonments", events.Passed: "passes", events.TokenUsed: "tokens used"}
SHARES, BONUS_USES, BONUS_YIELD = "Shares", "Bonus uses, for each player", "Bonus yield, for each player"
ROTATED = "Shares of the bots, with the seats rotated"
ARE_SHARES = SHARES, ROTATED


def wins_of(bot: str) -> str:
    return f"wins of bot {bot}"


def layout(
    rulesets: Iterable[Ruleset], players: int, bots: Iterable[str], seen: Iterable[str]
) -> dict[str, str]:
    """The group of every measure by its name, in the order of a report."""
    seats = [f"p{seat}" for seat in range(players)]
    scenes = list({scene: None for rules in rulesets for scene in assembly_of(rules).bonuses})
    seen = set(seen)
    groups = {
        "Points": ["score", *POINTS, "winning score", *(f"score of {seat}" for seat in seats)],
        SHARES: [
            *(f"limited by {kind}" for kind in POINTS),
            *(f"wins of {seat}" for seat in seats),
            "ties",
            *(seen & {"no winner"}),
        ],
        ROTATED: [wins_of(bot) for bot in bots],
        "Length of a game": ["rounds", "decisions"],
        "Events, for each player": list(_COUNTED.values()),
        BONUS_USES: [f"{scene} uses" for scene in scenes],
        BONUS_YIELD: [f"{kind} from {scene}" for scene in scenes for kind in POINTS],
    }
    named = {name: group for group, names in groups.items() for name in names}
    return named | dict.fromkeys(sorted(seen - set(named)), "Other points by clause, for each player")


class Tally:
    """Counts the events of one game, over all seats."""

    def __init__(self, rules: Ruleset) -> None:
        self.base_clauses = {
            change.clause for change in assembly_of(rules).registry.changes if change.plugin == BASE
        }
        self.counts: Counter[str] = Counter()
        self.decisions = 0

    def add(self, told: Iterable[events.Event]) -> None:
        """A bonus yields what its user gains in resolving it, but for another plugin's prizes."""
        self.decisions += 1
        bonus = None
        for event in told:
            if isinstance(event, events.Gained):
                for clause, *amounts in event.by_clause():
                    is_yield = (
                        bonus and bonus.seat == event.seat and clause in (bonus.cause, *self.base_clauses)
                    )
                    for kind, amount in zip(POINTS, amounts, strict=True):
                        if amount > 0 and bonus and is_yield:
                            self.counts[f"{kind} from {bonus.scene}"] += amount
                        elif amount:
                            self.counts[f"{kind} {'won' if amount > 0 else 'lost'} by {clause}"] += abs(
                                amount
                            )
            elif isinstance(event, events.BonusUsed):
                bonus = event
                self.counts[f"{event.scene} uses"] += 1
            elif isinstance(event, events.TurnEnded):
                bonus = None
            elif name := _COUNTED.get(type(event)):
                self.counts[name] += 1

    def measures(self, end: State) -> dict[str, Fraction]:
        players, scores, winners = end.players, end.scores, end.winners
        winning_teams = [team for team in end.teams if any(seat in winners for seat in team)]
        summed = {
            **self.counts,
            "score": sum(scores),
            "food": sum(player.food for player in players),
            "shelter": sum(player.shelter for player in players),
            "limited by food": sum(player.food < player.shelter for player in players),
            "limited by shelter": sum(player.shelter < player.food for player in players),
        }
        whole = {
            "winning score": max(scores),
            **{f"score of p{seat}": score for seat, score in enumerate(scores)},
            "ties": len(winning_teams) > 1,
            "no winner": not winners,
            "rounds": end.round,
            "decisions": self.decisions,
        }
        return {
            **{name: Fraction(total, len(players)) for name, total in summed.items()},
            **{name: Fraction(value) for name, value in whole.items()},
            **{f"wins of p{seat}": Fraction(1, len(winning_teams)) for seat in winners},
        }
