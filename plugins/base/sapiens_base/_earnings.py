"""What a placement earns (V), in the order of V5."""

from __future__ import annotations

from sapiens_rules.plugin import Cell, Game, Placing, Reward


def food(game: Game, placing: Placing) -> Game:
    """V2: a connected half earns the food printed on its cell."""
    total, cause = 0, ""
    for half, cell in placing.connected if placing.food else ():
        amount, cause = placing.before.earning("food", half, cell, game.me.board[cell].food, cause)
        total += amount
    return game.gain(food=total, cause=cause) if total or cause else game


def cave(game: Game, placing: Placing) -> Game:
    """V3: a cave pays its upper value with its token, or else its lower. A half may have its own rule."""
    for half, cell in placing.on_caves:
        kind = game.halves[half]
        claims = kind.at_cave == "claim"
        game = _enter(game, half, cell, claims, "" if claims else kind.cave_clause)
    return game


def restart_cave(game: Game, placing: Placing) -> Game:
    """A3: a restart earns the lower value, and any token on the cave is used."""
    for half, cell in placing.on_caves:
        game = _enter(game, half, cell, claims=False)
    return game


def _enter(game: Game, half: str, cell: Cell, claims: bool, cause: str = "") -> Game:
    me = game.me
    square, token = me.board[cell], me.token_on(cell)
    wins = claims and token is not None
    usual = square.upper if wins else 0 if game.halves[half].at_cave == "nothing" else square.lower
    shelter, credit = game.earning("shelter", half, cell, usual, cause)
    if token is None:
        return game.gain(shelter=shelter, cause=credit)

    def enter(game: Game) -> Game:
        game = game.gain(shelter=shelter, cause=credit)
        return game.move_token(token, "held" if wins else "used", cause=cause)

    return game.at_once(enter)  # so that a reaction to the shelter sees the token moved


def bonuses(game: Game, placing: Placing) -> Game:
    """V4: a connected half earns the bonus of its scene, unless it has a rule of its own."""
    for half, cell in placing.connected if placing.bonuses else ():
        kind = game.halves[half]
        if kind.bonuses is None:
            game = game.earn(half)
            continue
        touched = tuple(
            name for name in placing.before.me.living_around(cell).values() if name in kind.matches
        )
        for scene in kind.bonuses(game, touched):
            game = game.earn(scene, cause=kind.clause)
    return game


# A fight marker (B9) is a reaction to the placement, and so comes between the cave and the bonuses.
REWARDS = (
    Reward("food", food, clause="V2"),
    Reward("cave", cave, ways=("extend", "open"), clause="V3"),
    Reward("restart-cave", restart_cave, ways=("restart",), clause="A3"),
    Reward("bonuses", bonuses, late=True, clause="V4"),
)
