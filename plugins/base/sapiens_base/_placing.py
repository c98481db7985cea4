"""What touches what (C6), where a tile may go (P), and the three ways to place one (T2, V1, A3)."""

from __future__ import annotations

from sapiens_rules.plugin import Cell, Cells, Game, Phrase, Requirement, Restriction, Tile, Touching, Way

from ._things import PLAINS_OPEN

_NOWHERE = Cells()
# A house rule may wrap a restriction to forbid more. Each reason gives this one where its own is not true.
FORBIDDEN = Phrase("forbidden", "{half} may not lie on {cell}")


def why_off_ground(game: Game, tile: Tile, half: str, cell: Cell) -> str:
    """P1: a half lies on plains, forest or a cave. One with other terrain has a clause of its own."""
    kinds = [game.halves[name] for name in tile.halves]
    partner = kinds[tile.first == half]
    ground = tuple(terrain for terrain in game.halves[half].lies_on if terrain in partner.partner_lies_on)
    if game.me.board[cell].terrain in ground:
        return FORBIDDEN
    text = "{cell} is {terrain}, and the {half} half of {tile} lies on {ground:or}"
    reason = Phrase("wrong-ground", text, terrain=game.me.board[cell].terrain, tile=tile, ground=ground)
    return reason.citing(next((kind.clause for kind in kinds if kind.has_own_ground), ""))


def why_occupied(game: Game, tile: Tile, half: str, cell: Cell) -> str:
    """P2: both cells are free of tiles and bears."""
    if cell not in game.me.occupied:
        return FORBIDDEN
    return Phrase("cell-taken", "{cell} already holds a {thing}", thing=game.me.pieces.get(cell, "tile"))


def closed_plains(game: Game) -> Cells:
    """P3: picking stays off the plains, unless K4 has opened them."""
    return _NOWHERE if game.recall(PLAINS_OPEN) else game.me.board.plains


def why_on_plains(game: Game, tile: Tile, half: str, cell: Cell) -> str:
    return ON_PLAINS if half == "picking" and cell in game.me.board.plains else FORBIDDEN


def beside_the_abandoned(game: Game) -> Cells:
    """P4: no half touches an abandoned tile."""
    return game.me.touching(game.me.abandoned_cells, clashing=True)


def why_beside_the_abandoned(game: Game, tile: Tile, half: str, cell: Cell) -> str:
    for other in game.me.touching(cell, clashing=True) & game.me.abandoned_cells:
        text = "{half} on {cell} would touch the abandoned tile on {other}"
        return Phrase("touches-abandoned", text, other=other)
    return FORBIDDEN


def why_wrong_token(game: Game, tile: Tile, half: str, cell: Cell) -> str:
    """P5: on a cave with a token, the half must show the token's scene."""
    if cell not in game.other_tokens[half]:
        return FORBIDDEN
    text = "{half} on {cell} would not match the {token} token there"
    return Phrase("wrong-token", text, token=game.me.token_on(cell))


def why_clashing(game: Game, tile: Tile, half: str, cell: Cell) -> str:
    """P6: a new half must match every living half that it touches."""
    for at, other in game.me.living_around(cell).items() if cell in game.clashing[half] else ():
        is_unlike = other not in game.halves[half].matches and not game.halves[other].neutral
        if is_unlike and at in game.me.touching(cell, clashing=True):
            return Phrase("halves-clash", "{half} on {cell} would touch {other} on {at}", other=other, at=at)
    return FORBIDDEN


def caves_with_tokens(game: Game) -> Cells:
    """V1: an opening puts a half on a cave with a token."""
    return game.me.board.caves & game.me.token_cells


UNCONNECTED = Phrase(
    "not-connected", "{tile} on {first} and {second} would touch no living half that it matches"
)
NO_TOKEN = Phrase(
    "no-token-cave", "a tribe opens on a cave with a token, and neither {first} nor {second} is one"
)
NO_CAVE = Phrase("no-cave", "a tribe restarts on a cave, and neither {first} nor {second} is one")
ON_PLAINS = Phrase("picking-on-plains", "picking cannot lie on the plains on {cell}")

EXTEND = Phrase("extend", "{seat} must extend the tribe with a tile")
OPEN = Phrase("open", "{seat} must open a tribe on a cave whose token the tile matches")
RESTART = Phrase("restart", "{seat} must start a new tribe on a cave")

EDGES = Touching("edges", lambda board, cell: cell.around(), clause="C6")
# A player with no opening falls through to a restart (V1).
WAYS = (
    Way("extend", lambda game: game.me.tiles, prompt=EXTEND, clause="T2"),
    Way("open", lambda game: not (game.me.tiles or game.me.abandoned), starts=True, prompt=OPEN, clause="V1"),
    Way("restart", lambda game: not game.me.tiles, starts=True, prompt=RESTART, clause="A3"),
)
CLAUSES = (
    Restriction("ground", lambda game: game.off_ground, why_off_ground, clause="P1"),
    Restriction("free-cells", lambda game: game.me.occupied, why_occupied, clause="P2"),
    Restriction("picking-off-plains", closed_plains, why_on_plains, ("picking",), clause="P3"),
    Restriction("clear-of-abandoned", beside_the_abandoned, why_beside_the_abandoned, clause="P4"),
    Restriction(
        "tokens-match", lambda game: game.other_tokens, why_wrong_token, ways=("extend", "open"), clause="P5"
    ),
    Restriction("halves-match", lambda game: game.clashing, why_clashing, clause="P6", explained_with="P7"),
    Requirement("connected", lambda game: game.connecting, UNCONNECTED, ("extend",), clause="P7"),
    Requirement("cave-with-token", caves_with_tokens, NO_TOKEN, ("open",), clause="V1"),
    Requirement("cave", lambda game: game.me.board.caves, NO_CAVE, ("restart",), clause="A3"),
)
