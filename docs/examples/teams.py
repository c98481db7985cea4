"""Two against two. Partners sit opposite, and add their scores."""

from sapiens_rules.plugin import Definitions, Game, Replace, Setting, Winners, hookimpl


def best_team(game: Game) -> list[int]:
    totals = {team: sum(game.scores[seat] for seat in team) for team in game.teams}
    return [seat for team, total in totals.items() if total == max(totals.values()) for seat in team]


@hookimpl
def sapiens_setup() -> Definitions:
    yield Replace(Setting("players", (4,)))
    yield Replace(Setting("teams", ((0, 2), (1, 3))))  # bots and studies read this too


@hookimpl
def sapiens_scoring() -> Definitions:
    yield Replace(Winners("top-score", best_team, text="The team whose two scores add up to more wins."))
