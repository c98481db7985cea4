"""Each round is played in order of score, lowest first."""

from sapiens_rules.plugin import Definitions, Game, Replace, TurnOrder, hookimpl


def lowest_first(game: Game) -> list[int]:
    scores = game.scores
    return sorted(range(len(scores)), key=lambda seat: scores[seat])


@hookimpl
def sapiens_turn() -> Definitions:
    text = "Each round is played in order of score, lowest first. Of equal scores, the lower seat is first."
    yield Replace(TurnOrder("seat-order", lowest_first, text=text))
