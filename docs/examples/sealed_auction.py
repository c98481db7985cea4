"""Before each round, everyone bids food in secret. A single highest bid buys 4 shelter."""

from sapiens_rules.events import RoundStarted
from sapiens_rules.plugin import Decision, Definitions, Game, Phrase, Reaction, Seat, SetAside, hookimpl


def amounts(game: Game, payload: None) -> range:
    return range(min(game.me.food, 5) + 1)


def sell(game: Game, payload: None, bids: dict[int, int]) -> Game:
    price = max(bids.values())
    buyers = [seat for seat, bid in bids.items() if bid == price]
    if not price or len(buyers) > 1:
        return game.announce("Nobody wins the auction.")
    game = game.announce(Phrase("sold", "{buyer} wins the auction.", buyer=Seat(buyers[0])))
    return game.lose(food=price, seat=buyers[0]).gain(shelter=4, seat=buyers[0])


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction(
        "auction", RoundStarted, lambda game, _: game.ask("wager"), text="A round starts with an auction."
    )
    text = "Everyone bids up to 5 food in secret. A single highest bid is paid, and buys 4 shelter."
    yield Decision(
        "wager", sell, amounts, (range(6),), prompt="{seat} may bid food in secret", together=True, text=text
    )


@hookimpl
def sapiens_invariants() -> Definitions:
    yield SetAside("food-falls-only-by-fights", text="The auction costs food.")
