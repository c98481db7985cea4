"""Setting up a new game from a seed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from random import Random, SystemRandom

from .._model.box import Box
from .._model.errors import PluginError, SetupError, listed, quote
from .._model.events import Event
from .._model.plain import LARGEST
from .._model.tiles import Tile
from .blame import Author
from .draft import Draft, misfits
from .game import Game
from .parts import make_game, make_player
from .player import Player
from .reading import known
from .rules import Rules
from .turn import settle


def seeded(seed: object) -> Random:
    if seed is None:
        return Random(SystemRandom().getrandbits(64))
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise SetupError(f"a seed is a whole number, or None for a random one, not {quote(seed)}")
    number = seed.__index__()
    return Random(number if number >= 0 else str(number))  # Random would drop the sign


def require_player_count(rules: Rules, players: object) -> int:
    if isinstance(players, bool) or not hasattr(players, "__index__") or players not in rules.player_counts:
        raise SetupError(f"these rules are for {listed(rules.player_counts)} players, not {quote(players)}")
    return int(players.__index__())


class Dealer:
    """Deals the games of one ruleset from one box. `tiles` has the box's tiles by the number of players."""

    def __init__(self, box: Box, tiles: Mapping[int, tuple[Tile, ...]]) -> None:
        self.box = box
        self.tiles = tiles
        self.has_dealt = False

    def new_game(self, rules: Rules, players: object, seed: object) -> Game:
        game = self.laid_out(rules, players, seed, rules.setup)
        self.has_dealt = True
        return settle(game)

    def opening_events(self, rules: Rules, players: object, seed: object) -> tuple[Event, ...]:
        """What happens in `new_game`, up to the first decision."""
        return settle(self.laid_out(rules, players, seed, rules.setup, ()))._log or ()

    def laid_out(
        self,
        rules: Rules,
        players: object,
        seed: object,
        steps: Iterable[tuple[Author, Callable[..., None]]],
        log: tuple[Event, ...] | None = None,
    ) -> Game:
        """The game as these steps of setup leave it, before the first turn starts."""
        count, random = require_player_count(rules, players), seeded(seed).random
        die = int(random() * LARGEST), 0
        draft = Draft(rules, self.box, list(self.tiles[count]), count, random)
        for author, step in steps:
            step(draft)
            # A slip of this kind shows in any game, so only the first pays for looking.
            for problem in () if self.has_dealt else misfits(draft):
                author.fail(problem)
            if len(draft.boards) not in (0, count):
                author.fail(f"it leaves {len(draft.boards)} boards for {count} players")
        if not draft.boards:
            raise PluginError("no setup step deals the boards; set draft.boards in one")
        removed = (*draft.removed, *(tile for tiles in draft.aside.values() for tile in tiles))
        seats = [_player(rules, draft, seat) for seat in draft.seats]
        game = make_game(rules, seats, pool=draft.pool, stack=draft.stack, removed=removed, die=die)
        game._log = log
        for memory, value, seat in draft._kept:
            game = game.keep(memory, value, seat=seat)
        first, *upcoming = rules.turn_order(game)
        game._turn, game._seat, game._upcoming = first, first, tuple(upcoming)
        return game


def _player(rules: Rules, draft: Draft, seat: int) -> Player:
    held = draft.held[seat]
    for scene in held:
        known("Scene", scene, dict.fromkeys(rules.scenes))
        if scene in draft.unclaimed[seat].values() or held.count(scene) > 1:
            raise PluginError(
                f"setup gives p{seat} two {scene} tokens; take a held one out of draft.unclaimed"
            )
    for name in draft.counters[seat]:
        known("Counter", name, rules.counters)
    for name in draft.pieces[seat].values():
        known("Piece", name, rules.pieces)
    return make_player(
        rules,
        draft.boards[seat],
        hand=draft.hands[seat],
        food=draft.food[seat],
        shelter=draft.shelter[seat],
        unclaimed=draft.unclaimed[seat],
        held=held,
        counters=draft.counters[seat],
        pieces=draft.pieces[seat],
    )
