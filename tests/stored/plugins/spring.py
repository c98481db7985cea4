"""A house rule as 0.4.0's manual shows them: an answer that is sealed, an announcement, and a secret."""

from sapiens_rules.events import GameStarted
from sapiens_rules.plugin import Decision, Memory, Phrase, Reaction, Score, Seat, hookimpl

LUCK = Memory("luck", 0, per_seat=True, secret=True, guesses=lambda game: range(3))


def settle(game, prize, wagers):
    for seat, wager in wagers.items():
        luck = Phrase("luck", "{luck} luck", luck=wager * prize)
        game = game.keep(LUCK, wager, seat=seat)
        game = game.announce(Phrase("won", "{who} has {luck}", who=Seat(seat), luck=luck), to=[seat])
    return game.announce("The wagers are in.")


@hookimpl
def sapiens_state():
    yield LUCK


@hookimpl
def sapiens_reactions():
    yield Reaction("wagers", GameStarted, lambda game, _: game.ask("wager", 2), text="All wager.")
    yield Decision("wager", settle, lambda game, _: range(3), (range(3),), together=True, secret=False)


@hookimpl
def sapiens_scoring():
    yield Score("luck", lambda game, seat: game.recall(LUCK, seat=seat), text="Luck scores.")
