"""A turn (T), its tokens (K), and abandoning the tribe (A)."""

from __future__ import annotations

from sapiens_rules.events import TurnEnded, TurnStarted
from sapiens_rules.plugin import Game, Phrase, Seat, Tile, Token, TurnOrder, TurnStep, UsualAction

from ._rewrites import WITHOUT_REFILL, WITHOUT_SEAT_ORDER
from ._things import PLAINS_OPEN, STEAK


def rising_seats(game: Game) -> range:
    """S5: seat 0 starts, and turns go up the seats."""
    return range(len(game.players))


def fill_pool(game: Game) -> Game:
    """T1: the top of the stack fills the pool back up."""
    return game.deal(game.pool_size - len(game.pool), at_once=True)


def tiles_to_take(game: Game) -> tuple[Tile, ...]:
    """T3: any pool tile, until the hand is full."""
    return game.pool if len(game.me.hand) < game.hand_size else ()


def tiles_to_discard(game: Game) -> tuple[Tile, ...]:
    """T4: any pool tile."""
    return game.pool


def not_in_pool(game: Game, tile: Tile) -> str | None:
    if tile in game.pool:
        return None
    return Phrase("not-in-pool", "the pool has no {tile}; it has: {pool}", tile=tile, pool=game.pool)


def must_pass(game: Game) -> bool:
    """T5, A4: a player passes who can neither place nor abandon."""
    return not game.can_place and (game.token_used or not game.me.tiles)


def refills(game: Game) -> bool:
    """T5: a player who passed refills only if they have living tiles."""
    return not game.passed or bool(game.me.tiles)


def discards(game: Game) -> bool:
    """T4, T5: a player who passed discards under either value of `pool_discard`."""
    return game.passed or len(game.players) in game.discard_with


def may_use_token(game: Game) -> bool:
    """K1, A1: one in a turn, after placing, or before it with living tiles and a placement."""
    me = game.me
    return bool(me.held and not game.token_used and (game.has_placed or (me.tiles and game.can_place)))


def held_tokens(game: Game) -> tuple[str, ...]:
    return game.me.held


def why_not_token(game: Game, scene: str) -> str | None:
    seat, held = Seat(game.seat), game.me.held
    if scene not in held:
        return Phrase(
            "token-not-held", "{seat} holds no {scene} token; held: {held}", seat=seat, scene=scene, held=held
        )
    if game.token_used:
        return Phrase("second-token", "{seat} has already used a token this turn", seat=seat)
    if not (game.me.tiles or game.has_placed):
        return Phrase(
            "token-without-tribe",
            "{seat} has no living tiles, and so may not use a token before placing",
            seat=seat,
        )
    return None


def give_bonus(game: Game, scene: str) -> Game:
    """K2: a token gives the bonus of its scene."""
    return game.award(scene) if scene in game.bonuses else game


def hunt_token(game: Game) -> Game:
    """K3: a steak, with no cashing."""
    return game.count(STEAK, 1)


def picking_token(game: Game) -> Game:
    """K4: before placing it opens the plains for the turn, and after placing it gives the bonus."""
    return game.award("picking") if game.has_placed else game.keep(PLAINS_OPEN, True)


def must_abandon(game: Game) -> bool:
    """A1: living tiles and no placement, unless the player's own token led to that."""
    return not game.can_place and bool(game.me.tiles) and not game.token_used


def why_not_abandon(game: Game) -> str | None:
    if must_abandon(game):
        return None
    seat = Seat(game.seat)
    if not game.me.tiles:
        return Phrase("nothing-to-abandon", "{seat} has no living tiles to abandon", seat=seat)
    for placed in game.placements():
        text = '{seat} may not abandon while a tile can be placed, as in "place {placed}"'
        return Phrase("can-still-place", text, seat=seat, placed=placed)
    return Phrase("token-then-pass", "{seat} could place before using a token, and so must pass", seat=seat)


def abandon(game: Game) -> Game:
    """A2: all the living tiles become abandoned."""
    return game.abandon()


ORDER = TurnOrder("seat-order", rising_seats, clause="S5", stated_in=("E1",), remainder=WITHOUT_SEAT_ORDER)
STEPS = (
    TurnStep("start", announces=TurnStarted, clause="T1"),
    TurnStep("place", ("place", "abandon", "pass", "token"), clause="T1"),
    TurnStep("token", ("token", "skip"), when=lambda game: not game.passed, clause="K1", stated_in=("T1",)),
    TurnStep("refill", ("take",), when=refills, clause="T3", stated_in=("T1",), remainder=WITHOUT_REFILL),
    TurnStep("discard", ("discard",), when=discards, clause="T4", stated_in=("T1",)),
    TurnStep("end", announces=TurnEnded, clause="T1"),
    TurnStep("deal", run=fill_pool, clause="T1"),
)
PASS = Phrase("cannot-place", "{seat} can place no tile and cannot abandon, and so must pass")
ABANDON = Phrase("tribe-stuck", "no tile of the hand fits, so {seat} must abandon the tribe")
ACTIONS = (
    UsualAction("place", clause="P1"),
    UsualAction("take", choices=tiles_to_take, explain=not_in_pool, clause="T3"),
    UsualAction("discard", choices=tiles_to_discard, explain=not_in_pool, clause="T4"),
    UsualAction("pass", must_pass, prompt=PASS, clause="T5"),
    UsualAction(
        "token", may_use_token, held_tokens, why_not_token, give_bonus, effect_clause="K2", clause="K1"
    ),
    UsualAction("abandon", must_abandon, None, why_not_abandon, abandon, "A2", prompt=ABANDON, clause="A1"),
)
TOKENS = (Token("hunt", hunt_token, clause="K3"), Token("picking", picking_token, clause="K4"))
