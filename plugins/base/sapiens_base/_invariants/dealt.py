"""Setup deals what it should."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sapiens_rules.plugin import Changes, Game, Half, Scene, Setting, SetupInvariant, Tiles, TurnOrder

from .allowed import pool_size
from .listed import SCENES


def tokens_laid(games: Sequence[Game], changes: Changes) -> Iterator[str]:
    layouts = set()
    for game in games:
        scenes = [name for name in game.halves if name not in {half.name for half in changes.added(Half)}]
        if changes.intact(Scene) and changes.intact(Half) and tuple(scenes) != SCENES:
            yield f"the scenes are {scenes}"
        for seat, player in enumerate(game.players):
            places = [c for c in player.board.cells if player.board[c].terrain in ("cave", "waterfall")]
            tokens = list(player.unclaimed.values())
            layouts.add(tuple(tokens))
            if (
                player.held
                or player.used
                or len(set(tokens)) != len(tokens)
                or set(player.unclaimed) - set(places)
            ):
                yield f"p{seat}'s tokens do not each lie on a cave or a waterfall"
            if changes.intact(Scene) and len(tokens) != min(len(places), 8):
                yield f"p{seat} has {len(tokens)} tokens on {len(places)} places"
    if len(layouts) == 1 and len(layouts.pop()) > 1:
        yield "the tokens always lie in the same order"


def tiles_dealt(games: Sequence[Game], changes: Changes) -> Iterator[str]:
    for game in games:
        removed = {2: 12, 3: 18, 4: 6}.get(len(game.players), 0) if game.options["remove_tiles"] else 0
        hands = [len(player.hand) for player in game.players]
        if changes.intact(Setting, "hand_size") and set(hands) != {4}:
            yield f"the hands have {hands} tiles"
        if (len(game.pool), len(game.removed), game.discarded) != (pool_size(game, changes), removed, ()):
            yield f"the pool has {len(game.pool)} tiles, and {len(game.removed)} are removed"
        if changes.intact(Tiles) and any(tile.first == tile.second for tile in (*game.pool, *game.stack)):
            yield "a tile has the same scene on both halves"
        if any(p.food or p.shelter or p.counters or p.pieces or p.tiles or p.abandoned for p in game.players):
            yield "a player starts with points, or with something on the board"
        order = game.round, game.turn, *game.upcoming
        if changes.intact(TurnOrder) and order != (1, *range(len(game.players))):
            yield f"the game starts in round {game.round}, with the seats {order[1:]}"
    if len({game.stack for game in games}) == 1 and len(set(games[0].stack)) > 3:
        yield "the stack is always in the same order"


INVARIANTS = (
    SetupInvariant(
        "tokens-laid",
        tokens_laid,
        ("C1", "C4", "S2"),
        text="Each seat's tokens lie at random on its caves and waterfalls.",
    ),
    SetupInvariant(
        "tiles-dealt",
        tiles_dealt,
        ("C2", "S3", "S5"),
        text="The hands and the pool are dealt from shuffled tiles, and seat 0 starts.",
    ),
)
