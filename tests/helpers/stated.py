"""What the properties share: their strategies, and the few words in which they state the rules."""

from hypothesis import strategies as st

from sapiens_rules import events
from sapiens_rules.testing import strategies
from support import PROMOS

RULES = strategies.rulesets(optional=PROMOS)
STATES = strategies.states(RULES, longest=40)
MOVES = strategies.transitions(RULES)
PLACINGS = MOVES.filter(lambda move: any(isinstance(event, events.Placed) for event in move.events))
SEEDS = st.integers(0, 2**32)


def of_kind(move, kind):
    return [event for event in move.events if isinstance(event, kind)]


def halves(tile, first, second):
    return [(tile.first, first), (tile.second, second)]


def beside(cell, tiles):
    """The halves of some tiles that share an edge with a cell."""
    return [
        half
        for placed in tiles
        for half, other in placed.halves
        if abs(cell.column - other.column) + abs(cell.row - other.row) == 1
    ]


def gained(move, cause):
    """The food and the shelter that a clause gave in a move."""
    gains = [event for event in of_kind(move, events.Gained) if event.cause == cause]
    return sum(event.food for event in gains), sum(event.shelter for event in gains)
