"""Each board has a lake, and the cells on its shore touch one another."""

from sapiens_rules.plugin import Board, Cell, Cells, Definitions, Draft, Ground, SetupStep, Touching, hookimpl

LAKE = Ground("lake", letter="L", colour="#4f93c4")


def flood(draft: Draft) -> None:
    for seat, board in enumerate(draft.boards):
        middle = Cells([Cell.at(board.width // 3, board.height // 2)])
        draft.boards[seat] = board.painted(middle & (board.plains | board.forest), LAKE)


def across(board: Board, cell: Cell) -> Cells:
    return (cell.around() & board.cells_of(LAKE.name)).around()


@hookimpl
def sapiens_tile_types() -> Definitions:
    yield LAKE


@hookimpl
def sapiens_setup() -> Definitions:
    yield SetupStep("lake", flood, after="boards")


@hookimpl
def sapiens_placement() -> Definitions:
    yield Touching("lake", across, text="Cells that lie beside one cell of lake touch across it.")
