"""Each round starts with a card that affects everyone. No card comes again until all have been drawn."""

from sapiens_rules.events import RoundStarted
from sapiens_rules.plugin import Definitions, Game, Memory, Phrase, Reaction, hookimpl

CARDS = {  # each with its food and its shelter
    Phrase("berries", "The berries are ripe."): (2, 0),
    Phrase("dry-wood", "A storm leaves dry wood."): (0, 2),
    Phrase("quiet", "The valley is quiet."): (0, 0),
}
DECK = Memory[tuple[int, ...]]("deck", (), shown=False)  # the numbers of the cards that are left


def draw(game: Game, event: RoundStarted) -> Game:
    deck = list(game.recall(DECK) or range(len(CARDS)))
    game, rolled = game.roll(len(deck), secret=True)
    card = list(CARDS)[deck.pop(rolled - 1)]
    game = game.keep(DECK, tuple(deck)).announce(card)
    food, shelter = CARDS[card]
    for seat in game.active:
        game = game.gain(food=food, shelter=shelter, seat=seat)
    return game


@hookimpl
def sapiens_state() -> Definitions:
    yield DECK


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction("card", RoundStarted, draw, text="Each round starts with a card, which pays every player.")
