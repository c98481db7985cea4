"""Making games from a seed: a new deal, and a fresh guess at what is hidden."""

from __future__ import annotations

from random import Random, SystemRandom

from .._model.box import Box
from .._model.errors import PluginError, SetupError, listed, quote
from .._model.plain import LARGEST
from .._model.tiles import Tile
from .draft import Draft, misfits
from .game import Game
from .player import Player, new_player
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


def box_tiles(rules: Rules, box: Box) -> tuple[Tile, ...]:
    """Every tile, in an order that does not depend on the order of plugins or of lines in a file.

    The box's count of a tile that only a plugin makes possible overrides the plugin's count.
    """
    counts = dict(rules.tiles.added)
    for tile, copies in box.tiles:
        counts[tile] = copies + (counts.get(tile, 0) if rules.tiles.is_ordinary(tile) else 0)
    return tuple(tile for tile in sorted(counts, key=rules.tiles.sort_key) for _ in range(counts[tile]))


def new_game(rules: Rules, box: Box, players: object, seed: object) -> Game:
    count = require_player_count(rules, players)
    random = seeded(seed).random
    die = int(random() * LARGEST), 0
    rules.box_tiles = rules.box_tiles or box_tiles(rules, box)
    draft = Draft(rules, box, list(rules.box_tiles), count, random)
    for entry, step in rules.setup:
        step(draft)
        # A slip of this kind shows in any game, so only the first pays for looking.
        for problem in () if rules.has_dealt else misfits(draft):
            entry.fail(problem)
        if len(draft.boards) not in (0, count):
            entry.fail(f"it leaves {len(draft.boards)} boards for {count} players")
    if not draft.boards:
        raise PluginError("no setup step deals the boards; set draft.boards in one")
    rules.has_dealt = True
    removed = (*draft.removed, *(tile for tiles in draft.aside.values() for tile in tiles))
    seats = tuple([_player(rules, draft, seat) for seat in draft.seats])
    game = Game(rules, seats, tuple(draft.pool), tuple(draft.stack), removed, die, {})
    for memory, value, seat in draft._kept:
        game = game.keep(memory, value, seat=seat)
    return settle(game)


def _player(rules: Rules, draft: Draft, seat: int) -> Player:
    unclaimed = {scene: cell for cell, scene in draft.unclaimed[seat].items()}
    player = new_player(draft.boards[seat], tuple(draft.hands[seat]), unclaimed, rules.no_fits)
    player._food, player._shelter = draft.food[seat], draft.shelter[seat]
    for scene in draft.held[seat]:
        Game._known("Scene", scene, dict.fromkeys(rules.scenes))
        if scene in unclaimed or scene in player._held:
            raise PluginError(
                f"setup gives p{seat} two {scene} tokens; take a held one out of draft.unclaimed"
            )
        player._held = rules.in_scene_order((*player._held, scene))
    for name, amount in draft.counters[seat].items():
        Game._known("Counter", name, rules.counters)
        if amount:
            player._counters[name] = amount
    for cell, name in draft.pieces[seat].items():
        Game._known("Piece", name, rules.pieces)
        player._pieces[name] = player._pieces.get(name, 0) | cell._bit
        player._refresh()
    return player


def conceal(game: Game) -> Game:
    """S4: the same game with nothing in it that a seat may not know.

    The unseen tiles are sorted and split between the stack and the removed tiles by number alone.
    """
    hidden = game._copy()
    _split(hidden, sorted(game._stack + game._removed, key=game._rules.tiles.sort_key))
    hidden._die, hidden._legal = (0, 0), game._legal
    return hidden


def sample(concealed: Game, seed: object) -> Game:
    random = seeded(seed).random
    game = concealed._copy()
    _split(game, sorted(game._stack + game._removed, key=lambda _: random()))
    game._stack = tuple(sorted(game._stack, key=lambda _: random()))
    game._die, game._legal = (int(random() * LARGEST), 0), concealed._legal
    return game


def _split(game: Game, unseen: list[Tile]) -> None:
    """Fill the removed tiles from the front of the list, but with none that setup never removes (M2)."""
    unseen.sort(key=game._rules.tiles.never_removed.__contains__)
    count = len(game._removed)
    game._removed, game._stack = tuple(unseen[:count]), tuple(unseen[count:])
