"""A river runs down each board, and only water may lie on it."""

from sapiens_rules.plugin import Definitions, Draft, Ground, Half, SetupStep, Terrain, hookimpl

RIVER = Ground("river", letter="R", colour="#7fb6d9")  # a board file writes it with its food, as in R2


def flood(draft: Draft) -> None:
    for seat, board in enumerate(draft.boards):
        middle = [cell for cell in board.plains | board.forest if cell.column == board.width // 2]
        draft.boards[seat] = board.painted(middle, RIVER)


@hookimpl
def sapiens_tile_types() -> Definitions:
    yield RIVER
    ground = (Terrain.PLAINS, Terrain.FOREST, Terrain.CAVE, RIVER.name)
    yield Half("water", lies_on=ground, text="Water, and no other scene, may lie on the river.")


@hookimpl
def sapiens_setup() -> Definitions:
    yield SetupStep("flood", flood, after="boards")
