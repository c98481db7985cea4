"""The core's invariants. Those on the board and the points use coordinates and events, never bit sets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from .._api.state import State
from .._engine.game import Game
from .._engine.turn import MOST_DECISIONS
from .._formats.snapshots import snapshot
from .._interface.definitions import Half
from .._model import events
from .._model.actions import Action, PluginAction, UseToken
from .._model.board import Terrain
from .._model.cells import Cell
from .._model.errors import describe, listed
from .._model.tiles import Placement, Tile
from ._mirror import mirrored_action, mirrored_state
from ._near_misses import candidates, unlisted

_MOST_REPEATS = 1000


class Move(NamedTuple):
    """One action with what led to it and what came of it."""

    before: State
    action: Action
    events: tuple[events.Event, ...]
    after: State
    number: int
    turn_so_far: tuple[Action, ...]  # the earlier actions of this turn
    rng: Random


Check = Callable[[Move], Iterator[str]]
CORE: dict[str, Check] = {}
# These play the move again in another way, and cost ten times the rest.
COSTLY = ("listed-actions-apply", "saves-round-trip", "mirror-symmetry", "stack-order-hidden")


def invariant(check: Check) -> Check:
    CORE[check.__name__.replace("_", "-")] = check
    return check


def _halves(placements: tuple[Placement, ...]) -> dict[Cell, str]:
    return {cell: half for placed in placements for half, cell in placed.halves}


def _touching(halves: dict[Cell, str], cell: Cell) -> dict[Cell, str]:
    return {c: half for c, half in halves.items() if abs(c.column - cell.column) + abs(c.row - cell.row) == 1}


def _half(game: Game, name: str) -> Half:
    return game._rules.tiles.halves[name].definition


def _alike(game: Game, a: str, b: str) -> bool:
    return a == b or a in _half(game, b).matches or b in _half(game, a).matches


def _placed(move: Move) -> Iterator[tuple[events.Placed, dict[Cell, str]]]:
    """Each placement, with the living halves that were there before it."""
    living = [_halves(player.tiles) for player in move.before.players]
    for event in move.events:
        if isinstance(event, events.Placed):
            yield event, dict(living[event.seat])
            living[event.seat] |= {event.first: event.tile.first, event.second: event.tile.second}


@invariant
def listed_actions_apply(move: Move) -> Iterator[str]:
    """Every listed action is accepted."""
    legal = move.before.legal_actions()
    for action in move.rng.sample(legal, min(len(legal), 12)):
        try:
            move.before.apply(action)
        except Exception as error:
            yield f'"{action}" is listed, but applying it fails: {describe(error)}'


@invariant
def unlisted_actions_refused(move: Move) -> Iterator[str]:
    """An action that is not listed is refused, with a clause that exists."""
    for state in (move.before, move.after) if move.after.is_over else (move.before,):
        for action in islice(candidates(state, move.rng), 4):
            if unlisted(state, action):
                error = state.why_illegal(action)
                if error is None:
                    yield f'"{action}" is accepted but not listed'
                elif error.clause not in state.rules.clauses:
                    yield f'"{action}" is refused by the clause {error.clause}, which does not exist'


@invariant
def no_duplicates(move: Move) -> Iterator[str]:
    """No action is listed twice."""
    counts = Counter(map(str, move.after.legal_actions()))
    yield from (f'"{text}" is listed {count} times' for text, count in counts.items() if count > 1)


@invariant
def an_action_exists(move: Move) -> Iterator[str]:
    """There is a legal action unless the game is over, and none once it is."""
    if move.after.is_over == bool(move.after.legal_actions()):
        yield f"the legal actions are: {listed(move.after.legal_actions())}"


@invariant
def no_overlap(move: Move) -> Iterator[str]:
    """A cell holds at most one half, piece or token, and is on the board."""
    for seat, player in enumerate(move.after.players):
        if player is not move.before.players[seat]:
            halves = [cell for placed in (*player.tiles, *player.abandoned) for _, cell in placed.halves]
            for cell, count in Counter([*halves, *player.pieces]).items():
                if (
                    count > 1
                    or cell not in player.board.cells
                    or (cell in halves and cell in player.unclaimed)
                ):
                    yield f"p{seat}'s {cell} holds two things, or is off the board"


@invariant
def touching_halves_match(move: Move) -> Iterator[str]:
    """A new half matches every living half that it touches, and a tile that extends a tribe is connected."""
    game = move.before._game
    for event, living in _placed(move):
        connected = []
        for half, cell in Placement(event.tile, event.first, event.second).halves:
            for at, other in _touching(living, cell).items():
                if not (_half(game, half).neutral or _half(game, other).neutral):
                    connected.append(cell)
                    if not _alike(game, half, other):
                        yield f"{half} on {cell} touches {other} on {at}"
        if set(connected) != set(event.connected) or (living and not connected):
            yield f"the connected halves are on {listed(connected)}, not on {listed(event.connected)}"


@invariant
def clear_of_the_abandoned(move: Move) -> Iterator[str]:
    """Nothing placed touches an abandoned tile."""
    for event, _ in _placed(move):
        dead = _halves(move.after.players[event.seat].abandoned)
        if _touching(dead, event.first) or _touching(dead, event.second):
            yield f"a new tile touches an abandoned one: {event}"


@invariant
def one_token_a_turn(move: Move) -> Iterator[str]:
    """At most one token is used in a turn."""
    if sum(isinstance(action, UseToken) for action in (*move.turn_so_far, move.action)) > 1:
        yield f"this turn has a second token: {move.action}"


@invariant
def every_game_ends(move: Move) -> Iterator[str]:
    """A game ends within 5,000 decisions, and no extra action can be taken for ever."""
    if isinstance(move.action, PluginAction):
        state, times = move.after, 0
        while times < _MOST_REPEATS and move.action in state.legal_actions():
            state, times = state.apply(move.action), times + 1
        if times == _MOST_REPEATS and state.round == move.after.round:
            yield f'"{move.action}" is still legal after {times} times in a row; its `when` must stop it'
    if move.number >= MOST_DECISIONS and not move.after.is_over:
        yield f"the game has not ended after {move.number} decisions, in round {move.after.round}"


@invariant
def equal_turns(move: Move) -> Iterator[str]:
    """Turns go up the seats, and the last seat has the last one."""
    seats, turn = len(move.before.players), move.before.turn
    for event in move.events:
        if isinstance(event, events.TurnStarted):
            turn = (turn + 1) % seats
    if move.after.turn != turn or (move.after.is_over and turn != seats - 1):
        yield f"the {'last' if move.after.is_over else 'next'} turn is that of p{move.after.turn}"


@invariant
def points_have_events(move: Move) -> Iterator[str]:
    """Every change of food or shelter is accounted for by an event, whose clause exists."""
    for seat, (before, after) in enumerate(zip(move.before.players, move.after.players, strict=True)):
        gains = [event for event in move.events if isinstance(event, events.Gained) and event.seat == seat]
        told = before.food + sum(e.food for e in gains), before.shelter + sum(e.shelter for e in gains)
        if told != (after.food, after.shelter):
            yield f"p{seat} has {after.food} food and {after.shelter} shelter, and the events make it {told}"
    clauses = move.before._game._rules.registry.clauses
    yield from (
        f"an event cites no known clause: {event}" for event in move.events if event.cause not in clauses
    )


@invariant
def placement_earnings(move: Move) -> Iterator[str]:
    """The turn's placement earns the food and the shelter that the board shows (V2, V3, A3)."""
    for event, living in _placed(move):
        player, game = move.before.players[event.seat], move.before._game
        if len([e for e in move.events if isinstance(e, events.Placed)]) > 1:
            return
        food = sum(player.board[cell].food for cell in event.connected)
        shelter = 0
        for half, cell in Placement(event.tile, event.first, event.second).halves:
            square, token, way = player.board[cell], player.unclaimed.get(cell), _half(game, half).at_cave
            if square.terrain is Terrain.CAVE and way != "nothing":
                restart = not living and bool(player.abandoned)
                wins = token is not None and way == "claim" and _alike(game, half, token) and not restart
                shelter += square.upper if wins else square.lower
        causes = {
            "V3",
            "A3",
            *(h.definition.cave_clause or h.clause for h in game._rules.tiles.halves.values()),
        }
        gains = [e for e in move.events if isinstance(e, events.Gained)]
        paid = (
            sum(e.food for e in gains if e.cause == "V2"),
            sum(e.shelter for e in gains if e.cause in causes),
        )
        owed = {(food, shelter)} if event.cause in ("T2", "V1", "A3") else {(0, shelter), (food, shelter)}
        if paid not in ({(0, shelter)} if event.cause == "B3" else owed):
            yield f"it earned food and shelter {paid}, and the board shows {food, shelter}: {event}"


@invariant
def shelter_never_falls(move: Move) -> Iterator[str]:
    """No seat's shelter goes down."""
    for seat, (before, after) in enumerate(zip(move.before.players, move.after.players, strict=True)):
        if after.shelter < before.shelter:
            yield f"p{seat}'s shelter fell from {before.shelter} to {after.shelter}"


def all_tiles(state: State) -> Counter[Tile]:
    tiles = [*state.pool, *state.stack, *state.removed, *state.discarded]
    for player in state.players:
        tiles += [*player.hand, *(placed.tile for placed in (*player.tiles, *player.abandoned))]
    return Counter([tile.unmarked for tile in tiles])


def tile_differences(had: Counter[Tile], has: Counter[Tile]) -> Iterator[str]:
    if dict.__ne__(had, has):
        yield f"tiles lost: {listed((had - has).elements())}; tiles gained: {listed((has - had).elements())}"


@invariant
def tiles_conserved(move: Move) -> Iterator[str]:
    """No tile appears or vanishes, in setup or in play."""
    return tile_differences(all_tiles(move.before), all_tiles(move.after))


@invariant
def tokens_conserved(move: Move) -> Iterator[str]:
    """Each of a seat's tokens is unclaimed, held or used, and only one of those."""
    for seat, players in enumerate(zip(move.before.players, move.after.players, strict=True)):
        if players[0] is not players[1]:
            had, has = (sorted([*p.unclaimed.values(), *p.held, *p.used]) for p in players)
            if had != has:
                yield f"p{seat} had the tokens {listed(had)}, and has {listed(has)}"


@invariant
def markers_conserved(move: Move) -> Iterator[str]:
    """A marker is on a tile in a hand or the pool or with its owner, who never has more out than exist."""
    after = move.after
    out = Counter(
        tile.marker for tile in (*after.pool, *(t for p in after.players for t in p.hand)) if tile.marker
    )
    for marker, count in out.items():
        if count > after._game._rules.markers[marker.kind]:
            yield f"{count} tiles carry the marker {marker}"
    gone = (*after.stack, *after.discarded, *(placed.tile for p in after.players for placed in p.tiles))
    yield from (f"{tile} kept its marker when it left the hands and the pool" for tile in gone if tile.marker)


@invariant
def notation_round_trips(move: Move) -> Iterator[str]:
    """An action reads back from its notation and its JSON, and an event from its JSON."""
    action = move.action
    if not move.before.rules.parse(str(action)) == Action.from_json(action.to_json()) == action:
        yield f'"{action}" does not read back as itself'
    for event in move.rng.sample(move.events, min(1, len(move.events))):
        if events.Event.from_json(event.to_json()) != event:
            yield f"an event does not read back as itself: {event}"


@invariant
def same_action_same_state(move: Move) -> Iterator[str]:
    """The same seed gives the same deal, and the same action the same state, with or without events."""
    if move.before.apply(move.action) != move.after:
        yield "applying it again gave another state; use game.roll and a Memory, and nothing outside the game"


@invariant
def saves_round_trip(move: Move) -> Iterator[str]:
    """A state reads back from its save as an equal one, with the same legal actions."""
    loaded = State.from_json(move.after.to_json(), move.after.rules)
    if loaded != move.after or loaded.legal_actions() != move.after.legal_actions():
        yield "the state that its save gives is another, or has other legal actions"


@invariant
def mirror_symmetry(move: Move) -> Iterator[str]:
    """Mirroring the boards mirrors the legal actions and keeps the points."""
    mirror = mirrored_state(move.before)
    expected = {str(mirrored_action(move.before, action)) for action in move.before.legal_actions()}
    if odd := expected ^ set(map(str, mirror.legal_actions())):
        yield f"on mirrored boards these actions differ: {listed(sorted(odd), 4)}"
        return
    after = mirror.apply(mirrored_action(move.before, move.action))
    for seat in range(len(after.players)):
        there, here = (
            f"{s.players[seat].food} food, {s.players[seat].shelter} shelter and a score of {s.scores[seat]}"
            for s in (after, move.after)
        )
        if there != here:
            yield f"on mirrored boards p{seat} has {there}, and here {here}"


@invariant
def stack_order_hidden(move: Move) -> Iterator[str]:
    """The order of the unseen tiles does not change what is legal."""
    sample = move.before.view(None).sample(move.rng.randrange(2**32))
    relisted = move.before.rules.from_position(snapshot(sample._game)).legal_actions()
    if relisted != move.before.legal_actions():
        yield "shuffling the stack changes the legal actions, which would show seats what is in it"
