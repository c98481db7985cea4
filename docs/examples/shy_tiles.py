"""No tile may touch a bear."""

from sapiens_base import BEAR
from sapiens_rules.plugin import Cells, Definitions, Game, Restriction, hookimpl


def next_to_bears(game: Game) -> Cells:
    return game.me.touching(game.me.cells_with(BEAR))


@hookimpl
def sapiens_placement() -> Definitions:
    reason = "{half} on {cell} would touch a bear"
    yield Restriction("bears", next_to_bears, reason, text="No tile may be placed so that it touches a bear.")
