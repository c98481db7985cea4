"""Hunt rolls a die for food, in place of taking a steak."""

from sapiens_rules.plugin import Bonus, Definitions, Game, Option, Remove, Replace, Token, hookimpl


def hunt(game: Game) -> Game:
    game, rolled = game.roll(game.options["hunt_die"])
    return game.gain(food=rolled)


@hookimpl
def sapiens_options() -> Definitions:
    yield Option("hunt_die", 4, minimum=1, text="The number of sides of the hunting die.")


@hookimpl
def sapiens_scene_bonuses() -> Definitions:
    yield Replace(Bonus("hunt", hunt, text="Hunt gives as much food as a die shows."))
    yield Remove(Token, "hunt")  # with no rule of its own, the token gives the bonus
