"""The scene bonuses (B). Each has its effect, and those with choices list them and explain a refused one.

A house rule may wrap a bonus to allow less, so an explanation gives None for a choice that is allowed here.
"""

from __future__ import annotations

from collections.abc import Iterable

from sapiens_rules.events import Placed
from sapiens_rules.plugin import (
    POOL,
    Bonus,
    Cell,
    Cells,
    Game,
    Holder,
    Phrase,
    Reaction,
    Seat,
    Tile,
    UsualAction,
    Word,
)

from ._rewrites import WITHOUT_CAMP, WITHOUT_PICKING
from ._things import BEAR, FIGHT_MARKER, STEAK, steak_food


def picking(game: Game) -> Game:
    """B1: picking gives 1 food."""
    return game.gain(food=1)


def camp(game: Game) -> Game:
    """B2: camp gives 3 shelter."""
    return game.gain(shelter=3)


def feast(game: Game, tile: Tile, first: Cell, second: Cell) -> Game:
    """B3: one more tile, whose cells earn no food."""
    return game.place(tile, first, second, food=False, bonuses=game.options["feast_bonuses"])


def why_not_feast(game: Game, tile: Tile, first: Cell, second: Cell) -> str | None:
    return game.why_not_place(tile, first, second)


def steaks_to_cash(game: Game) -> range:
    """B4: none, or with enough steaks any number, the new one included."""
    steaks = game.me.counter(STEAK) + 1
    return range(steaks + 1 if steaks >= game.options["cash_from"] else 1)


def hunt(game: Game, cashed: int) -> Game:
    """B4: hunt gives a steak, and then food for those that are cashed."""
    game = game.count(STEAK, 1)
    return game.count(STEAK, -cashed).gain(food=steak_food(cashed)) if cashed else game


def why_not_hunt(game: Game, cashed: int) -> str | None:
    if cashed in steaks_to_cash(game):
        return None
    steaks, needed = game.me.counter(STEAK) + 1, game.options["cash_from"]
    has = Phrase("steaks", "{count} steaks", count=steaks) if steaks > 1 else Phrase("one-steak", "1 steak")
    if steaks < needed:
        text = "{seat} has {steaks} with the new one, and cashing needs {needed}"
        return Phrase("too-few-to-cash", text, seat=Seat(game.seat), steaks=has, needed=needed)
    text = "{seat} has {steaks} with the new one, and so cannot cash {cashed}"
    return Phrase("too-few-steaks", text, seat=Seat(game.seat), steaks=has, cashed=cashed)


def tokens_to_take(game: Game) -> Iterable[str]:
    """B5: an unclaimed token, or a used one only when none is unclaimed."""
    return game.me.unclaimed.values() or game.me.used


def ritual(game: Game, scene: str) -> Game:
    """B5: the token becomes held."""
    return game.win_token(scene)


def why_not_ritual(game: Game, scene: str) -> str | None:
    if scene in tokens_to_take(game):
        return None
    values = {"seat": Seat(game.seat), "scene": scene}
    if scene in game.me.used:
        return Phrase(
            "unclaimed-first", "the {scene} token is used, and {seat} still has unclaimed ones", **values
        )
    if scene in game.me.held:
        return Phrase("token-held", "{seat} already holds the {scene} token", **values)
    return Phrase("no-such-token", "{seat} has no {scene} token", **values)


def bear_spots(game: Game, seat: int) -> Cells:
    """B6: one's own bears, or the free plains and forest of another's board."""
    player = game.players[seat]
    if seat == game.seat:
        return player.cells_with(BEAR)
    spots = player.empty & (player.board.plains | player.board.forest)
    return spots & player.touching(player.living) if game.options["bear_must_touch"] else spots


def bear_choices(game: Game) -> dict[int, Cells]:
    return {seat: bear_spots(game, seat) for seat in game.active}


def fire(game: Game, seat: int, cell: Cell) -> Game:
    """B6: a new bear earns 1 shelter for each living half that it touches."""
    if seat == game.seat:
        return game.remove(BEAR, seat, cell)
    touched = game.players[seat].living & game.players[seat].touching(cell)
    return game.put(BEAR, seat, cell).gain(shelter=len(touched))


def why_not_fire(game: Game, seat: int, cell: Cell) -> str | None:
    if seat not in game.active:
        return _no_seat(game, seat)
    if cell in bear_spots(game, seat):
        return None
    player, values = game.players[seat], {"seat": Seat(seat), "cell": cell}
    if seat == game.seat:
        return Phrase(
            "no-own-bear",
            "{seat} has no bear on {cell} to remove, and cannot put one on their own board",
            **values,
        )
    if cell not in player.board.plains | player.board.forest:
        return Phrase("bear-off-ground", "{seat}'s {cell} is neither plains nor forest", **values)
    if cell not in player.empty:
        thing = player.pieces.get(cell, "tile")
        return Phrase("bear-cell-taken", "{seat}'s {cell} already holds a {thing}", thing=thing, **values)
    return Phrase("bear-alone", "a bear on {seat}'s {cell} would touch no living half", **values)


def _no_seat(game: Game, seat: int) -> str:
    if seat < len(game.players):
        return Phrase("not-in-game", "{seat} is no longer in the game", seat=Seat(seat))
    return Phrase("no-such-seat", "there is no {seat} in this game", seat=Seat(seat))


def swaps(game: Game) -> list[tuple[Tile, Holder, Tile]]:
    """B7: a tile of the hand for a different one in the pool or another hand."""
    holders: list[Holder] = [POOL, *game.opponents]
    hand = dict.fromkeys(game.me.hand)  # each kind once, or alike tiles would multiply
    return [
        (give, at, get)
        for at in holders
        for get in dict.fromkeys(game.tiles(at))
        for give in hand
        if give is not get
    ]


def water(game: Game, give: Tile, holder: Holder, get: Tile) -> Game:
    """B7: the two tiles change places."""
    return game.move(give, game.seat, holder).move(get, holder, game.seat)


def why_not_water(game: Game, give: Tile, holder: Holder, get: Tile) -> str | None:
    if (give, holder, get) in swaps(game):
        return None
    if holder == game.seat:
        return Phrase("swap-with-self", "{seat} cannot swap with their own hand", seat=Seat(game.seat))
    missing = _missing(game, game.seat, give) or _missing(game, holder, get)
    return missing or Phrase("swap-alike", "both tiles are {tile}", tile=give)


def _missing(game: Game, holder: Holder, tile: Tile) -> str | None:
    if holder == POOL:
        return None if tile in game.pool else Phrase("pool-lacks", "the pool has no {tile}", tile=tile)
    if holder not in game.active:
        return _no_seat(game, holder)
    if tile in game.tiles(holder):
        return None
    return Phrase("hand-lacks", "{seat} holds no {tile}", seat=Seat(holder), tile=tile)


def fight_holders(game: Game) -> list[Holder]:
    if game.options["fight_targets"] == "any-hand":
        return list(game.active)
    return [POOL, *game.opponents]


def tiles_to_mark(game: Game) -> list[tuple[Holder, Tile]]:
    """B8: an unmarked tile, while the player has a marker left."""
    if not game.markers_left(FIGHT_MARKER):
        return []
    return [(at, tile) for at in fight_holders(game) for tile in game.tiles(at) if not tile.marker]


def fight(game: Game, holder: Holder, tile: Tile) -> Game:
    """B8: the tile gets one of the player's markers."""
    return game.mark(tile, holder, FIGHT_MARKER)


def why_not_fight(game: Game, holder: Holder, tile: Tile) -> str | None:
    if (holder, tile) in tiles_to_mark(game):
        return None
    seat = Seat(game.seat)
    if not game.markers_left(FIGHT_MARKER):
        return Phrase("no-marker-left", "all of {seat}'s fight markers are on tiles", seat=seat)
    if missing := _missing(game, holder, tile):
        return missing
    if holder in fight_holders(game):
        return Phrase("already-marked", "{tile} already carries a marker", tile=tile)
    if holder == POOL:
        return Phrase("no-marking-pool", "{seat} cannot mark a tile in the pool", seat=seat)
    return Phrase("no-marking-own", "{seat} cannot mark a tile in their own hand", seat=seat)


def settle_marker(game: Game, placed: Placed) -> Game:
    """B9: placing a tile with another player's marker moves 1 food to its owner."""
    marker = placed.tile.marker
    if marker is None or marker.kind != FIGHT_MARKER or marker.owner == placed.seat:
        return game
    return game.lose(food=1, seat=placed.seat).gain(food=1, seat=marker.owner)


# B0: any waiting bonus may be resolved next, and the rest may be declined.
ACTIONS = (
    UsualAction("bonus", choices=lambda game: game.waiting, clause="B0"),
    UsualAction("skip", clause="B0"),
)
FIGHT_MARKER_RULE = Reaction("fight-marker", Placed, settle_marker, clause="B9", explained_with="B8")
BONUSES = (
    Bonus("picking", picking, clause="B1", stated_in=("K4",), remainder=WITHOUT_PICKING),
    Bonus("camp", camp, clause="B2", stated_in=("K2",), remainder=WITHOUT_CAMP),
    Bonus("feast", feast, lambda game: game.placements(), (Word.PLACEMENT,), why_not_feast, clause="B3"),
    Bonus("hunt", hunt, steaks_to_cash, (range(64),), why_not_hunt, clause="B4"),
    Bonus("ritual", ritual, tokens_to_take, (Word.SCENE,), why_not_ritual, clause="B5"),
    Bonus("fire", fire, bear_choices, (Word.SEAT, Word.CELL), why_not_fire, clause="B6"),
    Bonus("water", water, swaps, (Word.TILE, Word.HOLDER, Word.TILE), why_not_water, clause="B7"),
    Bonus("fight", fight, tiles_to_mark, (Word.HOLDER, Word.TILE), why_not_fight, clause="B8"),
)
