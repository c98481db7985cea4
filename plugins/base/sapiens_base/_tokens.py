"""The tokens that do not simply give their scene's bonus (K3, K4)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sapiens_rules.plugin import Cells, Token

from ._things import PLAINS_OPEN, STEAK

if TYPE_CHECKING:
    from sapiens_rules.plugin import Game

_NOWHERE = Cells()


def hunt_token(game: Game) -> Game:
    """K3: a steak, with no cashing."""
    return game.count(STEAK, 1)


def picking_token(game: Game) -> Game:
    """K4: before placing it opens the plains for the turn, and after placing it gives the bonus."""
    return game.award("picking") if game.has_placed else game.keep(PLAINS_OPEN, True)


def closed_plains(game: Game) -> Cells:
    """P3, unless K4 has lifted it."""
    return _NOWHERE if game.recall(PLAINS_OPEN) else game.me.board.plains


TOKENS = (Token("hunt", hunt_token, clause="K3"), Token("picking", picking_token, clause="K4"))
