"""Filling a cave earns a whole extra turn."""

from sapiens_rules.plugin import Definitions, Game, Placing, Reward, hookimpl


def play_again(game: Game, placing: Placing) -> Game:
    return game.reorder([game.seat, *game.upcoming]) if placing.on_caves else game


@hookimpl
def sapiens_placement() -> Definitions:
    yield Reward(
        "extra-turn", play_again, text="A tile that covers a cave earns another turn, right after this one."
    )
