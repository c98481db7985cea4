"""The promo said again for the test kit, in coordinates and plain loops."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from sapiens_rules import actions, events
from sapiens_rules.plugin import (
    Cell,
    Changes,
    Decision,
    Game,
    Half,
    Invariant,
    Player,
    Reaction,
    Requirement,
    Restriction,
    Reward,
    Scene,
    SetupInvariant,
    Tiles,
    Transition,
    TurnStep,
    UsualAction,
    Veto,
    Way,
)


def on_the_rim(move: Transition) -> Iterator[str]:
    changes = move.changes
    for event in move.events:
        if (
            isinstance(event, events.Placed)
            and event.tile.second == "mountain"
            and changes.intact(Half, "mountain")
        ):
            player = move.before.players[event.seat]
            is_off = player.board[event.second].terrain not in ("rock", "cave") and changes.intact(
                Restriction, "ground"
            )
            is_loose = event.first not in event.connected and changes.intact(Requirement, "connected")
            if is_off or is_loose or event.second in event.connected:
                yield f"the mountain half is off the rim, or the scene half is not the connected one: {event}"
            if any(
                isinstance(e, events.Gained | events.TokenWon) and e.cause in ("V3", "M5")
                for e in move.events
            ):
                yield f"a mountain tile earned from a cave: {event}"
            token = player.unclaimed.get(event.second)
            is_owed = (
                token
                and event.second in player.board.caves
                and move.events[0] is event
                and changes.intact(Reward)
            )
            if is_owed and events.TokenLost(event.seat, str(token), "M5") not in move.events:
                yield f"the {token} token is covered and not used: {event}"


def _placements(me: Player) -> Iterator[tuple[str, Cell, Cell]]:
    """M4, M6: each scene with a cell for it and one for its mountain, P3 aside."""
    living = {cell: half for placed in me.tiles for half, cell in placed.halves if half != "mountain"}
    free = me.empty - me.touching(me.abandoned_cells, clashing=True)
    for on in free & (me.board.plains | me.board.forest):
        for peak in on.around() & free & (me.board.rock | me.board.caves):
            for scene in {living[cell] for cell in me.touching(on) if cell in living}:
                if all(living.get(cell, scene) == scene for cell in me.touching(on, clashing=True)):
                    yield scene, on, peak


def placements_listed(move: Transition) -> Iterator[str]:
    game = move.before
    tiles = {tile for tile in game.me.hand if tile.second == "mountain" and tile.first != "picking"}
    kinds = Way, Restriction, Requirement, Veto, Half, TurnStep, UsualAction
    if game.phase != "place" or not tiles or not all(move.changes.intact(kind) for kind in kinds):
        return
    fits = list(_placements(game.me))
    allowed = {
        actions.Place(tile, on, peak) for tile in tiles for scene, on, peak in fits if scene == tile.first
    }
    listed = {action for action in move.legal if isinstance(action, actions.Place) and action.tile in tiles}
    for action in sorted(allowed ^ listed, key=str):
        yield f'"{action}" is {"listed but not allowed" if action in listed else "allowed but not listed"}'


def drops(move: Transition) -> Iterator[str]:
    game, changes = move.before, move.changes
    if not (changes.intact(Reaction, "mountain-taken") and changes.intact(Decision, "drop")) or changes.cite(
        "M3"
    ):
        return
    taken = [e.tile for e in move.events if isinstance(e, events.Taken) and "mountain" in e.tile.halves]
    asked = [e for e in move.events if isinstance(e, events.Asked) and e.cause == "M3"]
    if [(e.seat, e.decision) for e in asked] != [(game.turn, "drop")] * len(taken):
        yield f"{len(taken)} mountain tiles are taken, and {len(asked)} drops are asked for"
    is_alone = all("." not in event.cause for event in move.events) and changes.intact(Veto)
    if (
        taken
        and is_alone
        and bool(game.me.hand) != (move.after.questions[:1] == (("drop", game.turn, taken[0]),))
    ):
        yield f"p{game.turn} must drop a tile exactly if they hold another"
    if (
        game.questions
        and game.questions[0].decision == "drop"
        and isinstance(move.action, actions.PluginAction)
    ):
        others = Counter(map(str, game.me.hand)) - Counter([str(game.questions[0].payload)])
        if changes.intact(Veto) and {str(a) for a in move.legal} != {f"drop {tile}" for tile in others}:
            yield f"the tiles that may be dropped are {[*others]}"
        if not any(
            isinstance(e, events.TileMoved)
            and (e.tile, e.source, e.target) == (*move.action.choice, game.seat, "out")
            for e in move.events
        ):
            yield f'"{move.action}" does not take that tile out of the game'
        if len(move.after.questions) >= len(game.questions) and is_alone:
            yield "one mountain tile costs a second drop"


def in_the_stack(games: Sequence[Game], changes: Changes) -> Iterator[str]:
    places = set()
    for game in games if changes.intact(Tiles) else ():
        tiles = (*game.pool, *game.stack)
        places.add(tuple(tile.second == "mountain" for tile in tiles))
        kept_out = (*game.removed, *(tile for player in game.players for tile in player.hand))
        if any("mountain" in tile.halves for tile in kept_out):
            yield "a mountain tile is removed, or dealt to a hand"
        found = sorted(tile.first for tile in tiles if tile.second == "mountain")
        if (
            changes.intact(Half)
            and changes.intact(Scene)
            and found != sorted(set(game.halves) - {"mountain"})
        ):
            yield f"there are mountain tiles for {found}"
    if len(places) == 1 and len(set(places.pop())) == 2:
        yield "the mountain tiles are not shuffled in"


INVARIANTS = (
    Invariant(
        "mountains-on-the-rim",
        on_the_rim,
        ("M4", "M5", "M6"),
        text="A mountain half lies on rock or a cave, is never connected, and earns nothing there.",
    ),
    Invariant(
        "mountains-listed",
        placements_listed,
        ("M4", "M6"),
        text="A mountain tile has exactly the placements of M4.",
    ),
    Invariant(
        "mountains-cost-a-drop", drops, ("M3",), text="Taking a mountain tile costs another tile of the hand."
    ),
    SetupInvariant(
        "mountains-in-the-stack",
        in_the_stack,
        ("M1", "M2", "M7"),
        text="Each scene's mountain tile is shuffled into the stack.",
    ),
)
