"""What is earned and who wins, as properties of every move."""

from hypothesis import given

from sapiens_rules import events
from sapiens_rules.actions import Place
from stated import MOVES, PLACINGS, beside, gained, halves, of_kind


def connected(move):
    (placed,) = of_kind(move, events.Placed)
    both = halves(placed.tile, placed.first, placed.second)
    return [
        (half, cell)
        for half, cell in both
        if half in beside(cell, move.before.me.tiles) and half != "mountain"
    ]


@given(PLACINGS)
def test_a_connected_half_earns_its_cells_food_unless_a_feast_placed_it(move):
    printed = sum(move.before.me.board[cell].food for _, cell in connected(move))
    assert gained(move, "V2") == (printed if isinstance(move.action, Place) else 0, 0)


@given(PLACINGS)
def test_each_connected_half_earns_its_bonus_once(move):
    earns = isinstance(move.action, Place) or move.before.options["feast_bonuses"]
    expected = [half for half, _ in connected(move) if earns]
    assert [event.scene for event in of_kind(move, events.BonusEarned)] == expected


@given(PLACINGS)
def test_a_cave_pays_its_upper_value_exactly_when_its_token_is_won(move):
    (placed,), me = of_kind(move, events.Placed), move.before.me
    won = [event.scene for event in of_kind(move, events.TokenWon)]
    caves = [cell for half, cell in halves(placed.tile, placed.first, placed.second) if half != "mountain"]
    owed = sum(me.board[cell].upper if me.token_on(cell) in won else me.board[cell].lower for cell in caves)
    assert move.after.players[placed.seat].shelter - me.shelter == owed


@given(PLACINGS)
def test_a_fight_marker_moves_one_food_to_its_owner(move):
    (placed,) = of_kind(move, events.Placed)
    is_anothers = placed.tile.marker is not None and placed.tile.marker.owner != placed.seat
    earned = move.before.me.food + gained(move, "V2")[0]
    assert move.after.players[placed.seat].food == max(0, earned - is_anothers)
    for seat in move.before.opponents:
        is_owner = placed.tile.marker is not None and placed.tile.marker.owner == seat
        assert move.after.players[seat].food - move.before.players[seat].food == is_owner


@given(MOVES)
def test_shelter_never_falls_and_food_falls_only_by_a_fight_marker(move):
    is_marked = any(event.tile.marker for event in of_kind(move, events.Placed))
    for before, after in zip(move.before.players, move.after.players, strict=True):
        assert after.shelter >= before.shelter
        assert after.food >= max(0, before.food - is_marked)


@given(MOVES)
def test_the_totals_change_by_what_the_events_say(move):
    for seat, (before, after) in enumerate(zip(move.before.players, move.after.players, strict=True)):
        gains = [event for event in of_kind(move, events.Gained) if event.seat == seat]
        assert after.food - before.food == sum(event.food for event in gains)
        assert after.shelter - before.shelter == sum(event.shelter for event in gains)


@given(MOVES)
def test_a_score_is_the_lower_total_and_all_the_highest_win(move):
    scores = [min(player.food, player.shelter) for player in move.after.players]
    assert list(move.after.scores) == scores
    best = [seat for seat, score in enumerate(scores) if score == max(scores)]
    assert list(move.after.winners) == (best if move.after.is_over else [])
