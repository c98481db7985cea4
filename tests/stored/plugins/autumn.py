"""Hidden hands, and a question between two rounds. Stored files name it, so its rules must not change."""

from sapiens_rules import events
from sapiens_rules.plugin import About, Bonus, Decision, Reaction, Replace, Setting, hookimpl


@hookimpl
def sapiens_plugin():
    return About(version="2.1")


@hookimpl
def sapiens_setup():
    yield Replace(Setting("hidden_hands", True))


@hookimpl
def sapiens_scene_bonuses():
    for scene in "water", "fight":  # as they are, these would show another hand
        yield Replace(Bonus(scene, lambda game: game.gain(food=1)))


@hookimpl
def sapiens_reactions():
    # 0.2.0 has no event for the start of a round.
    moment = getattr(events, "RoundStarted", events.TurnStarted)
    yield Reaction("harvest", moment, lambda game, event: game.ask("reap", game.round, seat=1))
    yield Decision(
        "reap",
        lambda game, round, food: game.gain(food=food),
        lambda game, round: [0, 1],
        (range(2),),
        prompt="{seat} may reap",
        text="The second seat may reap a food.",
    )
