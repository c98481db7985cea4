"""Setting up a new game from a seed. Unlike a game, the draft that setup works on is changed in place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from math import floor
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from attrs import Factory, define

from .._model.board import Board, Box
from .._model.cells import Cell
from .._model.errors import PluginError, SetupError, listed, quote
from .._model.events import Event, Gained
from .._model.plain import LARGEST
from .._model.tiles import Tile
from . import audiences
from .game import Game, known
from .player import Player, make_player
from .turn import start_game, without_log

if TYPE_CHECKING:
    from .definitions import Memory, SetupStep
    from .tables import Entry, Tables

T = TypeVar("T")


@define(eq=False, repr=False, kw_only=True)
class Draft:
    """What the steps of setup fill in. `boards`, `hands` and the other lists after them are by seat."""

    seats: range
    """The number of each seat."""
    scenes: tuple[str, ...]
    """The name of every scene."""
    hand_sizes: tuple[int, ...]
    """The size of each seat's hand."""
    hand_size: int
    """The largest of those."""
    pool_size: int
    """The size of the pool."""
    stack: list[Tile]
    """Top first. It starts as the whole box, in order."""
    pool: list[Tile] = Factory(list)
    """The tiles that will lie face up."""
    removed: list[Tile] = Factory(list)
    """The tiles that are put away unseen."""
    aside: dict[str, list[Tile]] = Factory(dict)
    """Tiles to hold between steps, by any name. Those left here count as removed."""
    boards: list[Board] = Factory(list)
    """Each seat's board. It is empty until a step deals them."""
    hands: list[list[Tile]]
    """Each seat's hand."""
    food: list[int]
    """Each seat's food."""
    shelter: list[int]
    """Each seat's shelter."""
    unclaimed: list[dict[Cell, str]]
    """The tokens on each seat's board."""
    held: list[list[str]]
    """The tokens that each seat holds."""
    counters: list[dict[str, int]]
    """Each seat's counters, which read as 0 until they are set."""
    pieces: list[dict[Cell, str]]
    """The pieces on each seat's board."""

    _box: Box
    _random: Callable[[], float]
    _kept: list[Callable[[Game], Game]] = Factory(list)

    def below(self, limit: int) -> int:
        """A random number from 0 up to but not including `limit`, from the game's seed."""
        return int(self._random() * limit)

    def shuffle(self, items: list[Any]) -> None:
        """Shuffle some `items` in place, from the game's seed."""
        # Python promises the same numbers for a seed from `random()` alone, and not from `shuffle`.
        random = self._random
        for last in range(len(items) - 1, 0, -1):
            other = floor(random() * (last + 1))
            items[last], items[other] = items[other], items[last]

    def keep(self, memory: Memory[T], value: T, *, seat: int | None = None) -> None:
        """Start the game with a `value` in a `memory`, which needs a `seat` if it is kept for each."""
        self._kept.append(lambda game: game.keep(memory, value, seat=seat))

    def draw(self, count: int) -> list[Tile]:
        """Take `count` tiles off the top of the stack."""
        if count > len(self.stack):
            raise SetupError(
                f"the box has too few tiles to set up for {len(self.seats)} players: "
                f"{count} more are needed and {len(self.stack)} are left"
            )
        drawn = self.stack[:count]
        del self.stack[:count]
        return drawn

    def draw_boards(self, count: int | None = None) -> list[Board]:
        """A board for each seat, or `count`, of halves with a random side up. None is in two of them."""
        box, players = self._box, len(self.seats) if count is None else count
        if min(len(box.left), len(box.right)) < players:
            raise SetupError(
                f"{players} players need {players} left and {players} right board halves, "
                f"and the box has {len(box.left)} and {len(box.right)}"
            )
        lefts, rights = list(range(len(box.left))), list(range(len(box.right)))
        self.shuffle(lefts)
        self.shuffle(rights)
        return [
            box.board(left, self.below(len(box.left[left])), right, self.below(len(box.right[right])))
            for left, right in zip(lefts[:players], rights[:players], strict=True)
        ]


_PILES = {"stack": Tile, "pool": Tile, "removed": Tile}
_POINTS = {"food": int, "shelter": int}
_HOLDINGS = {"hands": Tile, "held": str, "unclaimed": Cell, "pieces": Cell, "counters": str}


def _misfits(draft: Draft) -> Iterator[str]:
    """What a step of setup has left in a draft that no game could start from."""
    for name, kind in {**_PILES, **_POINTS, **_HOLDINGS}.items():
        values, by_seat = getattr(draft, name), name not in _PILES
        if not isinstance(values, list) or (by_seat and len(values) != len(draft.seats)):
            wanted = "a list with one item for each seat" if by_seat else "a list"
            yield f"draft.{name} must stay {wanted}, and is {quote(values)}"
            return
        for item in chain(*values) if name in _HOLDINGS else values:
            if not isinstance(item, kind):
                yield f"draft.{name} holds {quote(item)}, where it needs {kind.__name__} values"
            elif isinstance(item, int) and item < 0:
                yield f"draft.{name} holds {item}, and points cannot go below 0"


def seeded(seed: object) -> Random:
    if seed is None:
        return Random(SystemRandom().getrandbits(64))
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise SetupError(f"a seed is a whole number, or None for a random one, not {quote(seed)}")
    number = seed.__index__()
    return Random(number if number >= 0 else str(number))  # Random would drop the sign


def require_player_count(rules: Tables, players: object) -> int:
    if isinstance(players, bool) or not hasattr(players, "__index__") or players not in rules.player_counts:
        raise SetupError(f"these rules are for {listed(rules.player_counts)} players, not {quote(players)}")
    return int(players.__index__())


class Dealer:
    """Deals the games of one ruleset from one box. `tiles` has the box's tiles by the number of players."""

    def __init__(self, box: Box, tiles: Mapping[int, tuple[Tile, ...]]) -> None:
        self.box = box
        self.tiles = tiles
        self.is_checked = False  # a mistake in setup shows in any game, so only the first looks for one

    def new_game(self, rules: Tables, players: object, seed: object) -> tuple[Game, tuple[Event, ...]]:
        """The game at its first decision, and what has happened up to that."""
        game = self.laid_out(rules, players, seed, rules.setup, "yes")
        return without_log(start_game(game))

    def laid_out(
        self,
        rules: Tables,
        players: object,
        seed: object,
        steps: Iterable[Entry[SetupStep]],
        logs: Literal["no", "yes"] = "no",
    ) -> Game:
        """The game as these steps of setup leave it, before it starts."""
        count, random = require_player_count(rules, players), seeded(seed).random
        die, draft = (int(random() * LARGEST), 0), self._draft(rules, count, random)
        gains: list[Event] = []
        keeps: list[Callable[[Game], Game]] = []
        for step in steps:
            points = [*draft.food], [*draft.shelter]
            step.author.guard(step.definition.run)(draft)
            if not self.is_checked:
                for problem in _misfits(draft):
                    step.author.fail(problem)
            if points != (draft.food, draft.shelter):
                gains += _gains(*points, draft, step.clause)
            while draft._kept:
                keeps.append(step.author.guard_effect(draft._kept.pop(0), step.clause))
            if len(draft.boards) not in (0, count):
                step.author.fail(f"it leaves {len(draft.boards)} boards for {count} players")
        if not draft.boards:
            raise PluginError("no setup step deals the boards; set draft.boards in one")
        game = Game(
            rules=rules,
            step=rules.first_step,
            players=tuple(_player(rules, draft, seat) for seat in draft.seats),
            pool=tuple(draft.pool),
            deck=tuple(draft.stack),
            removed=(*draft.removed, *chain(*draft.aside.values())),
            die=die,
            logs=logs,
            log=tuple(gains) if logs == "yes" else (),
        )
        for keep in keeps:
            game = keep(game)
        return game

    def _draft(self, rules: Tables, players: int, random: Callable[[], float]) -> Draft:
        seats = range(players)
        return Draft(
            box=self.box,
            random=random,
            seats=seats,
            scenes=rules.scenes,
            hand_sizes=rules.hand_sizes[players],
            hand_size=max(rules.hand_sizes[players]),
            pool_size=rules.pool_size,
            stack=list(self.tiles[players]),
            hands=[[] for _ in seats],
            food=[0] * players,
            shelter=[0] * players,
            unclaimed=[{} for _ in seats],
            held=[[] for _ in seats],
            counters=[defaultdict(int) for _ in seats],
            pieces=[{} for _ in seats],
        )


def _gains(food: list[int], shelter: list[int], draft: Draft, clause: str) -> Iterator[Gained]:
    """For the log, the points that a step has given. Nothing reacts to these."""
    for seat in draft.seats:
        changes = draft.food[seat] - food[seat], draft.shelter[seat] - shelter[seat]
        if any(changes):
            yield Gained(seat, *changes, clause)


def _player(rules: Tables, draft: Draft, seat: int) -> Player:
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
        rules.tiles,
        draft.boards[seat],
        hand=draft.hands[seat],
        hand_audience=audiences.of_pile(rules, seat),
        food=draft.food[seat],
        shelter=draft.shelter[seat],
        unclaimed=draft.unclaimed[seat],
        held=held,
        counters=draft.counters[seat],
        pieces=draft.pieces[seat],
    )
