"""A game for one player, which lasts 12 turns."""

from sapiens_rules.plugin import Definitions, Ending, Replace, Setting, Wrap, hookimpl


def twelve_turns_alone(usual: Ending) -> Ending:
    return usual.but(
        reached=lambda game: game.round >= 12 if len(game.players) == 1 else usual.reached(game),
        text="A solo game ends after 12 turns, and any other as in E1.",
    )


@hookimpl
def sapiens_setup() -> Definitions:
    yield Replace(Setting("players", (1, 2, 3, 4)))


@hookimpl
def sapiens_scoring() -> Definitions:
    yield Wrap(Ending, "out-of-tiles", twelve_turns_alone)
