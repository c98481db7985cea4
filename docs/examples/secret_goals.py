"""Each seat has a secret goal, a scene that it scores for, which is shown at the end."""

from sapiens_rules.plugin import Definitions, Draft, Game, Memory, Score, SetupStep, hookimpl

GOAL = Memory("goal", "", per_seat=True, secret=True, guesses=lambda game: game.scenes)


def deal_goals(draft: Draft) -> None:
    for seat in draft.seats:
        draft.keep(GOAL, draft.scenes[draft.below(len(draft.scenes))], seat=seat)


def goal_points(game: Game, seat: int) -> int:
    goal = game.recall(GOAL, seat=seat)  # in another seat's view this is the default, and scores nothing
    return sum(placed.tile.halves.count(goal) for placed in game.players[seat].tiles)


@hookimpl
def sapiens_state() -> Definitions:
    yield GOAL


@hookimpl
def sapiens_setup() -> Definitions:
    yield SetupStep("goals", deal_goals)


@hookimpl
def sapiens_scoring() -> Definitions:
    yield Score("goal", goal_points, text="Each living half of a seat's secret scene scores 1.")
