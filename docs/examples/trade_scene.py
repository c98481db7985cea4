"""A ninth scene, trade, whose bonus is 2 food or 2 shelter."""

from sapiens_rules.plugin import Bonus, Definitions, Game, Scene, Tiles, hookimpl

GOODS = ("food", "shelter")


def trade(game: Game, good: str) -> Game:
    return game.gain(food=2) if good == "food" else game.gain(shelter=2)


@hookimpl
def sapiens_scene_bonuses() -> Definitions:
    yield Scene("trade", colour="#8e5bb5", symbol="⚖")  # its token comes with it
    yield Bonus("trade", trade, lambda game: GOODS, takes=(GOODS,), text="Trade gives 2 food or 2 shelter.")


@hookimpl
def sapiens_tile_types(scenes: tuple[str, ...]) -> Definitions:
    yield Tiles("trade", {f"{scene}/trade": 1 for scene in scenes if scene != "trade"})
