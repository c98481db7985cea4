"""Events, actions and what a game waits for, each as a phrase for players to read."""

from __future__ import annotations

from typing import Any

from .._core.game import Game, asks_of, legal_actions
from .._core.moves import Move, duty
from .._core.placement import WayRules, first_way
from .._formats.results import ending_forfeit
from .._loading.assembly import Assembly
from .._model import actions, events
from .._model.actions import Action, Forfeit
from .._model.events import kept_phrase, sentence
from .._model.phrases import Phrase, phrased
from .._model.tiles import Seat


def event_phrase(rules: Assembly, event: events.Event) -> Phrase:
    """An event's own sentence, or one that reads better for players."""
    match event:
        case events.TileMoved(source="stack", target=int(seat)):
            return Phrase("drawn", "{seat} draws {tile}", **{**sentence(event).values, "seat": Seat(seat)})
        case events.TileMoved(source="stack"):
            return Phrase("dealt", "{tile} is dealt to {target}", **sentence(event).values)
        case events.Kept(seat, name, value):
            return kept_phrase(
                seat if name in rules.memories and rules.memories[name].per_seat else None, name, value
            )
        case events.GameEnded(winners=winners):
            return result_phrase(winners)
    return sentence(event)


def result_phrase(winners: tuple[int, ...]) -> Phrase:
    seats = tuple(map(Seat, winners))
    if len(seats) > 1:
        return Phrase("win-shared", "{winners:and} share the win", winners=seats)
    return Phrase("won", "{winner} wins", winner=seats[0]) if seats else Phrase("no-winner", "nobody wins")


def status_phrase(game: Game) -> Phrase:
    """Where a game stands, or how it ended."""
    if not game.is_over:
        return Phrase("status", "Round {round}: {duty}", round=game.round, duty=duty(game))
    won = result_phrase(winners := game.winners)
    match ending_forfeit(game):
        case Forfeit(seat, "resignation"):
            return Phrase("resigned", "Game over: {seat} resigns, and {result}", seat=Seat(seat), result=won)
        case Forfeit(seat):
            text = "Game over: {seat} runs out of time, and {result}"
            return Phrase("timed-out", text, seat=Seat(seat), result=won)
    scores = tuple(
        Phrase("seat-score", "{seat} {score}", seat=Seat(s), score=n) for s, n in enumerate(game.scores)
    )
    if len(winners) > 1 and winners in map(tuple, map(sorted, game.teams)):
        won = Phrase("team-won", "{winners:and} win together", winners=tuple(map(Seat, winners)))
    return Phrase("status-over", "Game over: {result} (scores: {scores})", result=won, scores=scores)


def prompt_phrase(rules: Assembly, game: Game) -> Phrase:
    """What the game waits for, with its clause, in the words of the definition that offers it."""
    if game.is_over:
        return status_phrase(game).citing(rules.winners_clause)
    legal, seat = legal_actions(game), Seat(game.seat)
    source: Move[Any] | WayRules
    if asks_of(game):
        source = rules.decisions[asks_of(game)[0].decision]
    elif not legal or isinstance(legal[0], actions.PluginAction):
        return duty(game).citing(rules.steps[game.step].clause)
    elif isinstance(legal[0], actions.Place) and (way := first_way(game)[0]):
        source = way
    else:
        source = rules.usual[actions.parts(legal[0])[0]]
    prompt = source.prompt
    if callable(prompt):  # a view with no legal actions is one that may not know the payload
        prompt = prompt(game, asks_of(game)[0].payload) if legal else ""
    if not prompt:
        return duty(game).citing(source.clause)
    return phrased(prompt, source.name, seat=seat, scenes=game.waiting).citing(source.clause)


def action_phrase(action: Action) -> Phrase:
    match action:
        case actions.Place(tile, first, second):
            return Phrase(
                "place", "place {tile} on {first} and {second}", tile=tile, first=first, second=second
            )
        case actions.UseToken(scene):
            return Phrase("token", "use the {scene} token", scene=scene)
        case actions.Take(tile):
            return Phrase("take", "take {tile}", tile=tile)
        case actions.Discard(tile):
            return Phrase("discard", "discard {tile}", tile=tile)
        case actions.UseBonus(name, choice) | actions.PluginAction(name, choice):
            is_bonus = isinstance(action, actions.UseBonus)
            label = (
                Phrase("bonus", "use the {scene} bonus", scene=name)
                if is_bonus
                else Phrase(name, "{name}", name=name)
            )
            return (
                Phrase("with-choice", "{action}: {choice}", action=label, choice=tuple(choice))
                if choice
                else label
            )
        case actions.Abandon():
            return Phrase("abandon", "abandon the tribe")
        case actions.Leave(reason="resignation"):
            return Phrase("resign", "resign")
        case actions.Leave():
            return Phrase("time-out", "run out of time")
        case actions.Pass():
            return Phrase("pass", "pass")
    return Phrase("skip", "skip")
