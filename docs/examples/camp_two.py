"""Camp gives 2 shelter, and so does its token."""

from sapiens_rules.plugin import Bonus, Definitions, Game, Replace, hookimpl


def camp(game: Game) -> Game:
    return game.gain(shelter=2)


@hookimpl
def sapiens_scene_bonuses() -> Definitions:
    yield Replace(Bonus("camp", camp, text="Camp gives 2 shelter."))
