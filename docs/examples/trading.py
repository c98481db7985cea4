"""Once a turn, a player may hand a tile to another, who hands one back."""

from sapiens_rules import plugin as p

OFFERED = p.Memory("offered", False, lasts="turn", shown=False)


def offers(game: p.Game) -> list[tuple[p.Tile, int]]:
    return [] if game.recall(OFFERED) else [(tile, seat) for tile in game.me.hand for seat in game.opponents]


def offer(game: p.Game, tile: p.Tile, seat: int) -> p.Game:
    return game.keep(OFFERED, True).move(tile, game.seat, seat).ask("give", tile, seat=seat)


def give(game: p.Game, offered: p.Tile, tile: p.Tile) -> p.Game:
    return game.move(tile, game.seat, game.turn)


def question(game: p.Game, offered: p.Tile) -> str:
    return p.Phrase("offered", "{seat} is offered {tile}, and must give a tile back", tile=offered)


@p.hookimpl
def sapiens_state() -> p.Definitions:
    yield OFFERED


@p.hookimpl
def sapiens_actions() -> p.Definitions:
    text = "Once a turn, before placing, a player may hand a tile to another."
    yield p.ExtraAction("offer", offer, choices=offers, takes=(p.Word.TILE, p.Word.SEAT), text=text)
    text = "That player hands back any tile, which may be the same one."
    yield p.Decision("give", give, lambda game, _: game.me.hand, (p.Word.TILE,), prompt=question, text=text)
