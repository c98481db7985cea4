"""Only its owner sees a hand, so water and fight reach only the pool."""

from sapiens_rules.plugin import (
    POOL,
    Bonus,
    Definitions,
    Game,
    Holder,
    Replace,
    Setting,
    Tile,
    Wrap,
    hookimpl,
)


def swaps(game: Game) -> list[tuple[Tile, Holder, Tile]]:
    return [(give, POOL, get) for get in game.pool for give in game.me.hand if give != get]


def marks(game: Game) -> list[tuple[Holder, Tile]]:
    return [(POOL, tile) for tile in game.pool if not tile.marker and game.markers_left()]


@hookimpl
def sapiens_setup() -> Definitions:
    yield Replace(Setting("hidden_hands", True, text="Only its owner sees a hand."))


@hookimpl
def sapiens_scene_bonuses() -> Definitions:
    water = "Water swaps a tile of the hand with a different one in the pool."
    fight = "Fight puts one of the player's three markers on an unmarked tile in the pool."
    yield Wrap(Bonus, "water", lambda old: old.but(choices=swaps, explain=None, text=water), restates=True)
    yield Wrap(Bonus, "fight", lambda old: old.but(choices=marks, explain=None, text=fight), restates=True)
