"""Discard first, and then refill from the stack."""

from sapiens_rules.plugin import Definitions, Game, Replace, Setting, TurnStep, Wrap, hookimpl


def draw(game: Game) -> Game:
    return game.deal(game.hand_size - len(game.me.hand), game.seat)


def after_the_discard(refill: TurnStep) -> TurnStep:
    text = "After the discard, the player refills the hand from the top of the stack."
    return refill.but(offers=(), run=draw, after="discard", text=text)


@hookimpl
def sapiens_turn() -> Definitions:
    yield Wrap(TurnStep, "refill", after_the_discard, restates=True)


@hookimpl
def sapiens_setup() -> Definitions:
    # Only discards empty the pool now, so every game needs them.
    yield Replace(
        Setting("discard_with", None, text="Every game has the discard, with any number of players.")
    )
