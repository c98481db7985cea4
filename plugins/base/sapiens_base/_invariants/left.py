"""A seat that has left takes no more part in the game, and each seat ends in its place."""

from __future__ import annotations

from collections.abc import Iterator

from sapiens_rules import actions, events
from sapiens_rules.plugin import Game, Invariant, Setting, Transition, Winners


def stayers(game: Game) -> list[int]:
    left = [forfeit.seat for forfeit in game.forfeits]
    return [seat for seat in range(len(game.players)) if seat not in left]


def ends_by_leaving(move: Transition) -> bool:
    """L1: whether a move leaves only one seat, or one of several teams."""
    if not isinstance(move.action, actions.Leave):
        return False
    if not move.changes.intact(Setting, "plays_on"):
        return move.after.is_over
    seats, teams = stayers(move.after), move.after.teams
    return len(seats) < 2 or (len(teams) > 1 and any({*seats} <= {*team} for team in teams))


def others_play_on(move: Transition) -> Iterator[str]:
    before, action, after = move.before, move.action, move.after
    due = (
        (*before.forfeits, (action.seat, action.reason))
        if isinstance(action, actions.Leave)
        else before.forfeits
    )
    if after.forfeits != due:
        yield f"the forfeits should be {due}, and are {after.forfeits}"
    if ends_by_leaving(move) and not after.is_over:
        yield f"only the seats {stayers(after)} are left, and the game goes on"


def leavers_are_out(move: Transition) -> Iterator[str]:
    after = move.after
    for seat, _ in after.forfeits if move.changes.intact(Setting, "plays_on") else ():
        if after.players[seat].hand and not after.is_over:
            yield f"p{seat} has left, and holds {len(after.players[seat].hand)} tiles"
        if not after.is_over and (seat == after.seat or seat in (*after.upcoming, *after.opponents)):
            yield f"p{seat} has left, and is still to play or is an opponent"
        for event in move.events:
            if isinstance(event, events.TurnStarted | events.Asked) and event.seat == seat:
                yield f"p{seat} has left, but: {event}"


def places_in_order(move: Transition) -> Iterator[str]:
    game, places = move.after, move.after.places
    if not game.is_over:
        yield from [f"the game goes on, and has the places {places}"] * bool(places)
        return
    seats = stayers(game)
    for number, (seat, _) in enumerate(game.forfeits):
        if seat in game.winners or places[seat] != len(game.players) - number:
            yield f"leaver {number + 1} is p{seat}, with the places {places} and the winners {game.winners}"
    if game.winners and tuple(seat for seat in seats if places[seat] == 1) != game.winners:
        yield f"the winners are {game.winners}, and the places are {places}"
    if len(game.teams) == len(game.players) and move.changes.intact(Winners):
        for seat in seats:
            ahead = [other for other in seats if game.standings[other] > game.standings[seat]]
            if places[seat] != len(ahead) + 1:
                yield f"p{seat} is behind the seats {ahead}, and is placed {places[seat]}"


INVARIANTS = (
    Invariant(
        "others-play-on",
        others_play_on,
        ("L1",),
        text="A seat leaves only by its own move, and the game ends when one seat or team is left.",
    ),
    Invariant(
        "leavers-are-out",
        leavers_are_out,
        ("L2", "L3"),
        text="A seat that has left holds no tile, has no turn, is asked nothing and is nobody's opponent.",
    ),
    Invariant(
        "places-in-order",
        places_in_order,
        ("E3", "L4"),
        text="The winners come first, then the others by their standings, and then those who left.",
    ),
)
