"""What the base game keeps in a state."""

from sapiens_rules.plugin import Memory

STEAK = "steak"
BEAR = "bear"
FIGHT_MARKER = "plain"  # the kind of marker that notation writes without a name: !p1
PLAINS_OPEN = Memory("plains-open", False, lasts="turn", title="the plains are open to picking")  # K4


def steak_food(steaks: int) -> int:
    """B4: the food for cashing this many steaks at once."""
    return (0, 1, 3, 5, 7, 10)[min(steaks, 5)]
