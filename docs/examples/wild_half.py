"""A wild half, which matches every scene and earns the bonus of each scene that it touches."""

from sapiens_rules.plugin import Definitions, Game, Half, Tiles, hookimpl


def borrowed(game: Game, touched: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(touched))


@hookimpl
def sapiens_tile_types(scenes: tuple[str, ...]) -> Definitions:
    text = "A wild half matches every scene, and earns the bonus of each that it touches."
    yield Half("wild", colour="#d36ba6", symbol="★", matches=scenes, bonuses=borrowed, text=text)
    yield Tiles("wilds", {"camp/wild": 1, "hunt/wild": 1, "fire/wild": 1, "water/wild": 1})
