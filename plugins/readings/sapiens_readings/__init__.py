"""Rival readings of the guide (R), each an option. rules.md beside this file holds their clauses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib.resources import files

from sapiens_base import BEAR
from sapiens_rules import actions, events
from sapiens_rules.plugin import (
    OUT,
    About,
    Cells,
    Definitions,
    Game,
    Memory,
    Option,
    Options,
    Phrase,
    Placing,
    Reaction,
    Restriction,
    Reward,
    Tile,
    UsualAction,
    Veto,
    Wrap,
    hookimpl,
)

from ._invariants import invariants

__all__: list[str] = []

_DROPS = Memory("drops", 0, lasts="turn")


@hookimpl
def sapiens_plugin() -> About:
    return About(
        "readings",
        "1.0",
        rulebook=files(__name__) / "rules.md",
        catalogues=files(__name__) / "locale",
        description="Other ways to read the rules, each an option.",
    )


_DESCRIPTIONS = {
    "R1": "Whether a half earns its bonus once, or for each edge that connects it",
    "R2": "Whether picking may lie on any cave, or only on the one with its token",
    "R3": "A restart must match the token on its cave",
    "R4": "A player with no placement may use a token before abandoning",
    "R5": "The picking token gives 1 food before placing too",
    "R6": "Tokens may be used in round 1",
    "R7": "A new bear earns shelter for abandoned halves too",
    "R8": "A mountain half may lie on plains and forest too",
    "R9": "A tile that is dropped for a mountain tile is refilled",
}


@hookimpl
def sapiens_options() -> Definitions:
    def reading(name: str, default: bool | str, clause: str, amends: str, *choices: str) -> Option:
        rewrites = dict.fromkeys(amends.split(), f"{{usual}} However: {{{clause}}}")
        return Option(name, default, choices, rewrites=rewrites, text=f"{_DESCRIPTIONS[clause]} ({clause}).")

    return [
        reading("bonus_per", "half", "R1", "V4", "half", "edge"),
        reading("picking_on_caves", "any", "R2", "P3", "any", "token"),
        reading("restart_matches", False, "R3", "A3 V1"),
        reading("token_rescues", False, "R4", "A1 K1"),
        reading("picking_token_food", False, "R5", "K4"),
        reading("first_round_tokens", True, "R6", "K1"),
        reading("bear_counts_abandoned", False, "R7", "B6"),
        reading("mountain_anywhere", False, "R8", "M4"),
        reading("mountain_drop_refilled", True, "R9", "M3"),
    ]


def _further_edges(game: Game, placing: Placing) -> Game:
    """R1: V4 has given the bonus for the first edge."""
    for half, cell in placing.connected if placing.bonuses else ():
        kind = game.halves[half]
        edges = [other for other in placing.before.me.living_around(cell).values() if other in kind.matches]
        for _ in edges[1:] if kind.bonuses is None else ():
            game = game.earn(half)
    return game


def _caves_without_picking(game: Game) -> Cells:
    """R2: every cave but the one with the picking token."""
    return game.me.board.caves - Cells(
        cell for cell, scene in game.me.unclaimed.items() if scene == "picking"
    )


def _with_lowland(usual: Restriction) -> Restriction:
    """R8: plains and forest are ground for a mountain half too."""

    def forbids(game: Game) -> Cells | Mapping[str, Cells]:
        cells, board = usual.forbids(game), game.me.board
        by_half = dict.fromkeys(game.halves, cells) if isinstance(cells, Cells) else dict(cells)
        if "mountain" in by_half:
            by_half["mountain"] -= board.plains | board.forest
        return by_half

    return usual.but(forbids=forbids, clause="P1")


@hookimpl
def sapiens_placement(options: Options) -> Definitions:
    if options["bonus_per"] == "edge":
        yield Reward("further-edges", _further_edges, late=True, clause="R1")
    if options["picking_on_caves"] == "token":
        reason = Phrase(
            "picking-needs-token", "picking may lie on the cave on {cell} only if its token is there"
        )
        yield Restriction("picking-needs-token", _caves_without_picking, reason, ("picking",), clause="R2")
    if options["restart_matches"]:
        reason = Phrase("restart-mismatch", "{half} on {cell} would not match the token there")
        yield Restriction(
            "restart-matches", lambda game: game.other_tokens, reason, ways=("restart",), clause="R3"
        )
    if options["mountain_anywhere"]:
        yield Wrap(Restriction, "base.ground", _with_lowland)


def _is_stuck(game: Game) -> bool:
    """R4: living tiles, and no placement for the turn."""
    return bool(game.me.tiles) and not game.has_placed and not game.can_place


def _rescuing(usual: UsualAction) -> UsualAction:
    """R4: a player who is stuck may use the turn's token or abandon, and never passes."""

    def when(game: Game) -> object:
        if not _is_stuck(game):
            return usual.when is None or usual.when(game)
        return usual.name == "abandon" or (usual.name == "token" and not game.token_used)

    return usual.but(when=when, clause={"token": "K1", "abandon": "A1", "pass": "T5"}[usual.name])


def _stopping_sooner(usual: UsualAction) -> UsualAction:
    """R9: the hand counts as full that many tiles sooner."""

    def choices(game: Game) -> Iterable[Tile]:
        drops = game.recall(_DROPS)
        is_full = drops and len(game.me.hand) + drops >= game.hand_size
        return usual.choices(game) if usual.choices and not is_full else ()

    return usual.but(choices=choices, clause="T3")


def _not_in_round_1(game: Game, action: actions.UseToken) -> str | None:
    return Phrase("token-in-round-1", "no token may be used in round 1") if game.round == 1 else None


@hookimpl
def sapiens_actions(options: Options) -> Definitions:
    if options["token_rescues"]:
        yield from (Wrap(UsualAction, verb, _rescuing) for verb in ("token", "abandon", "pass"))
    if not options["first_round_tokens"]:
        yield Veto("not-in-round-1", actions.UseToken, _not_in_round_1, clause="R6")
    if not options["mountain_drop_refilled"]:
        yield Wrap(UsualAction, "take", _stopping_sooner)


def _feed(game: Game, used: events.TokenUsed) -> Game:
    """R5: after placing, K4 gives the food already."""
    return game.gain(food=1) if used.scene == "picking" and not game.has_placed else game


def _count_the_abandoned(game: Game, put: events.PiecePut) -> Game:
    """R7: B6 pays for the living halves."""
    player = game.players[put.board]
    touched = player.abandoned_cells & player.touching(put.cell)
    return game.gain(shelter=len(touched)) if put.piece == BEAR and put.board != put.seat else game


def _count_drop(game: Game, moved: events.TileMoved) -> Game:
    return game.keep(_DROPS, game.recall(_DROPS) + 1) if (moved.cause, moved.target) == ("M3", OUT) else game


@hookimpl
def sapiens_reactions(options: Options) -> Definitions:
    if options["picking_token_food"]:
        yield Reaction("picking-token-food", events.TokenUsed, _feed, clause="R5")
    if options["bear_counts_abandoned"]:
        yield Reaction("bear-counts-abandoned", events.PiecePut, _count_the_abandoned, clause="R7")
    if not options["mountain_drop_refilled"]:
        yield Reaction("count-drops", events.TileMoved, _count_drop, clause="R9")


@hookimpl
def sapiens_state(options: Options) -> Definitions:
    return [] if options["mountain_drop_refilled"] else [_DROPS]


@hookimpl
def sapiens_invariants(options: Options) -> Definitions:
    return invariants(options, _DROPS)
