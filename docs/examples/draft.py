"""Before the game, everyone passes a tile to the next seat at the same time, twice over."""

from sapiens_rules.events import GameStarted
from sapiens_rules.plugin import Decision, Definitions, Game, Reaction, Tile, Word, hookimpl


def start(game: Game, event: GameStarted) -> Game:
    return game.ask("draft").ask("draft")


def pass_along(game: Game, payload: None, tiles: dict[int, Tile]) -> Game:
    seats = list(tiles)
    for seat, neighbour in zip(seats, seats[1:] + seats[:1], strict=True):
        game = game.move(tiles[seat], seat, neighbour)
    return game


@hookimpl
def sapiens_reactions() -> Definitions:
    yield Reaction("opening-draft", GameStarted, start, text="The game starts with two passes of a draft.")
    yield Decision(
        "draft",
        pass_along,
        lambda game, _: game.me.hand,
        (Word.TILE,),
        prompt="{seat} must pass a tile to the next player",
        together=True,
        text="In a draft, everyone picks a tile in secret. Then each tile goes to the next player.",
    )
