"""The end of the game (E)."""

from __future__ import annotations

from sapiens_rules.plugin import Ending, Game, Score, Winners

from ._rewrites import WITHOUT_LOWER_TOTAL, WITHOUT_TOP_SCORE


def out_of_tiles(game: Game) -> bool:
    """E1: the pool and the stack are both empty when a round ends."""
    return not game.pool and not game.stack


def lower_total(game: Game, seat: int) -> int:
    """E2: a player scores their food or their shelter, whichever is lower."""
    player = game.players[seat]
    return min(player.food, player.shelter)


def top_score(game: Game) -> list[int]:
    """E2: the highest score wins, and tied players win together, unless a plugin breaks the tie."""
    standings = game.standings
    best = max(standings[seat] for seat in game.active)  # L4
    return [seat for seat in game.active if standings[seat] == best]


ENDING = (
    Ending("out-of-tiles", out_of_tiles, clause="E1"),
    Score("lower-total", lower_total, title="lower total", clause="E2", remainder=WITHOUT_LOWER_TOTAL),
    Winners("top-score", top_score, clause="E2", remainder=WITHOUT_TOP_SCORE),
)
