"""All win if the weakest reaches 25, or else nobody does."""

from sapiens_rules.plugin import Definitions, Game, Replace, Setting, Winners, hookimpl


def all_or_nobody(game: Game) -> range:
    return range(len(game.players) if min(game.scores) >= 25 else 0)


@hookimpl
def sapiens_setup() -> Definitions:
    yield Replace(Setting("teams", lambda players: [range(players)]))  # one team, of every seat


@hookimpl
def sapiens_scoring() -> Definitions:
    text = "Everyone wins if the lowest score is 25 or more, and otherwise nobody does."
    yield Replace(Winners("top-score", all_or_nobody, text=text))
