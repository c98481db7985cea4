"""Before each round, the seats bid food in turn, and each bidder moves to the front."""

from sapiens_rules.events import RoundStarted
from sapiens_rules.plugin import Decision, Definitions, Game, Memory, Reaction, SetAside, hookimpl

PRICE = Memory("price", 0, lasts="turn", title="highest bid")


def auction(game: Game, event: RoundStarted) -> Game:
    for seat in game.upcoming:
        game = game.ask("bid", seat=seat)
    return game


def amounts(game: Game, payload: None) -> list[int]:
    return [0, *range(game.recall(PRICE) + 1, min(game.me.food, 5) + 1)]


def bid(game: Game, payload: None, food: int) -> Game:
    order = sorted(game.upcoming, key=lambda seat: seat != game.seat)
    return game.lose(food=food).keep(PRICE, food).reorder(order) if food else game


@hookimpl
def sapiens_state() -> Definitions:
    yield PRICE


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction("auction", RoundStarted, auction, text="Before each round, every seat bids in turn.")
    text = "A seat may pay more food than the highest bid, up to 5, to move to the front of the round."
    yield Decision("bid", bid, amounts, (range(6),), prompt="{seat} may bid food to go first", text=text)


@hookimpl
def sapiens_invariants() -> Definitions:
    yield SetAside("food-falls-only-by-fights", text="Bids cost food.")
