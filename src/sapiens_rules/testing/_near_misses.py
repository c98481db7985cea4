"""Actions that are one small change away from a legal one."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

from .._api.common import game_of
from .._api.state import State
from .._core.game import rules_of
from .._model import actions
from .._model.actions import Action
from .._model.cells import Cell
from .._model.tiles import POOL, Seat, Tile
from .._model.words import Slot, Word


def candidates(state: State, rng: Random) -> Iterator[Action]:
    """Endless well-formed actions, most of them illegal here, and many only just."""
    game = game_of(state)
    rules, legal = rules_of(game), state.legal_actions()
    tiles = [*_open_tiles(state), Tile(rules.scenes[0], rules.scenes[-1])]
    seats = [Seat(seat) for seat in range(len(game.players) + 1)]
    near = list((game.me.living.around() | game.me.board.caves) or game.me.board.cells)
    offers = [*rules.bonuses.values(), *rules.decisions.values(), *rules.extras.values()]

    def neighbour(cell: Cell) -> Cell:
        return rng.choice(list(cell.around()))

    def words(slot: Slot) -> tuple[Any, ...]:
        if slot is Word.PLACEMENT:
            cell = rng.choice(near)
            return rng.choice(game.me.hand or tiles), *rng.sample([cell, neighbour(cell)], 2)
        values: dict[Slot, Any] = {
            Word.SEAT: seats,
            Word.HOLDER: [POOL, *seats],
            Word.CELL: near,
            Word.TILE: tiles,
            Word.SCENE: rules.scenes,
            Word.TEXT: ["other"],
        }
        return (rng.choice(slot if isinstance(slot, tuple) else values.get(slot, range(-1, 8))),)

    def nudged(word: Any) -> Any:
        if isinstance(word, Cell):
            return neighbour(word)
        if isinstance(word, Tile):
            return rng.choice(tiles)
        if isinstance(word, Seat) or word == POOL:
            return rng.choice(seats)
        return word + 1 if isinstance(word, int) else word

    def nudge(choice: tuple[Any, ...]) -> tuple[Any, ...]:
        at = rng.randrange(len(choice))
        return (*choice[:at], nudged(choice[at]), *choice[at + 1 :])

    while True:
        match rng.choice(legal) if legal else None:
            case actions.Place(tile, first, second):
                yield actions.Place(*rng.choice([(tile, second, first), (tile, first, neighbour(first))]))
            case actions.UseBonus(name, choice) if choice:
                yield actions.UseBonus(name, nudge(choice))
            case actions.PluginAction(name, choice) if choice:
                yield actions.PluginAction(name, nudge(choice))
        yield actions.Place(*words(Word.PLACEMENT))
        waiting = [rules.bonuses[scene] for scene in game.waiting]
        if offers:
            offer = rng.choice(waiting or offers)
            yield offer.action(tuple(word for slot in offer.takes for word in words(slot)))
        tile, scene = rng.choice(tiles), rng.choice(rules.scenes)
        plain = actions.Abandon(), actions.Pass(), actions.Skip()
        yield rng.choice([*plain, actions.Take(tile), actions.Discard(tile), actions.UseToken(scene)])


def unlisted(state: State, action: Action) -> bool:
    """Whether an action is surely not legal. One that may have left a marker out is given the doubt."""
    action = state.rules.parse(str(action))
    words = str(action).split()
    in_doubt = any(tile.marker and str(tile.unmarked) in words for tile in _open_tiles(state))
    return not in_doubt and action not in state.legal_actions()


def _open_tiles(state: State) -> list[Tile]:
    return [*state.pool, *(tile for player in state.players for tile in player.hand)]
