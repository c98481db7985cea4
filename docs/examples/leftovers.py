"""Leftover steaks are cashed at the end, and the higher total breaks ties."""

from sapiens_base import STEAK, steak_food
from sapiens_rules.events import GameEnding
from sapiens_rules.plugin import Definitions, Game, Reaction, TieBreak, hookimpl


def cash_leftovers(game: Game, event: GameEnding) -> Game:
    for seat, player in enumerate(game.players):
        steaks = player.counter(STEAK)
        game = game.count(STEAK, -steaks, seat=seat).gain(food=steak_food(steaks), seat=seat)
    return game


def higher_total(game: Game, seat: int) -> int:
    return max(game.players[seat].food, game.players[seat].shelter)


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction("leftovers", GameEnding, cash_leftovers, text="Leftover steaks are cashed as in B4.")


@hookimpl
def sapiens_scoring() -> Definitions:
    yield TieBreak("higher-total", higher_total, text="The higher of food and shelter breaks a tie.")
