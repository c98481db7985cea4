"""What is legal, as properties of every action that is listed."""

from hypothesis import given

from sapiens_base._things import PLAINS_OPEN
from sapiens_rules import Phase
from sapiens_rules.actions import Abandon, Pass, Place, UseBonus, UseToken
from stated import MOVES, PLACINGS, beside, halves


def placements(move):
    """Those that were listed, for the turn or for a feast."""
    for action in move.legal:
        match action:
            case Place():
                yield halves(action.tile, action.first, action.second)
            case UseBonus("feast", choice):
                yield halves(*choice)


@given(PLACINGS)
def test_a_tile_covers_two_free_cells_that_share_an_edge(move):
    me = move.before.me
    taken = {*me.pieces, *(cell for placed in (*me.tiles, *me.abandoned) for _, cell in placed.halves)}
    for (_, a), (_, b) in placements(move):
        assert abs(a.column - b.column) + abs(a.row - b.row) == 1
        assert not {a, b} & taken


@given(PLACINGS)
def test_a_scene_lies_on_plains_forest_or_a_cave(move):
    for half, cell in (pair for placement in placements(move) for pair in placement):
        ground = ("rock", "cave") if half == "mountain" else ("plains", "forest", "cave")
        assert move.before.me.board[cell].terrain in ground


@given(PLACINGS)
def test_picking_stays_off_the_plains_unless_its_token_has_opened_them(move):
    cells = [cell for placement in placements(move) for half, cell in placement if half == "picking"]
    assert move.before.recall(PLAINS_OPEN) or not any(cell in move.before.me.board.plains for cell in cells)


@given(PLACINGS)
def test_a_half_touches_no_other_scene_and_no_abandoned_tile(move):
    me = move.before.me
    for half, cell in (pair for placement in placements(move) for pair in placement):
        assert half == "mountain" or {*beside(cell, me.tiles)} <= {half, "mountain"}
        assert beside(cell, me.abandoned) == []


@given(PLACINGS)
def test_a_tile_connects_to_the_tribe_or_else_starts_one_on_a_cave(move):
    me = move.before.me
    for placement in placements(move):
        if me.tiles:
            assert any(half in beside(cell, me.tiles) for half, cell in placement if half != "mountain")
        else:
            assert any(cell in me.board.caves for _, cell in placement)


@given(PLACINGS)
def test_a_scene_that_extends_a_tribe_covers_only_its_own_token(move):
    me = move.before.me
    for half, cell in (pair for placement in placements(move) for pair in placement if me.tiles):
        assert half == "mountain" or me.token_on(cell) in (None, half)


@given(MOVES)
def test_a_player_places_if_they_can_and_otherwise_has_one_way_on(move):
    if move.before.phase is Phase.PLACE:
        kinds = {type(action) for action in move.legal} - {UseToken}
        assert kinds in ({Place}, {Abandon}, {Pass})


@given(MOVES)
def test_only_a_held_token_is_used_and_only_one_in_a_turn(move):
    tokens = {action.scene for action in move.legal if isinstance(action, UseToken)}
    assert tokens <= (set() if move.before.token_used or move.before.waiting else {*move.before.me.held})


@given(MOVES)
def test_only_a_waiting_bonus_is_used_and_any_may_be_declined(move):
    assert {action.scene for action in move.legal if isinstance(action, UseBonus)} <= {*move.before.waiting}
    assert move.before.phase is not Phase.BONUS or "skip" in map(str, move.legal)
