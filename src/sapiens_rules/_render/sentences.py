"""Events, actions and what a game waits for, each as a phrase for players to read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from .._core.definitions import TurnOrder
from .._core.game import Game, asks_of, legal_actions
from .._core.moves import Move, duty
from .._core.placement import WayRules, first_way
from .._core.results import deciding_tie_breaks
from .._core.seats import to_act
from .._core.tables import BASE
from .._formats.results import ending_forfeit
from .._loading.assembly import Assembly, rules_of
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
        case events.Gained(seat, food, shelter) if food > 0 and shelter > 0:
            text = "{seat} gains {food} food and {shelter} shelter"
            return Phrase("gained-both", text, seat=Seat(seat), food=food, shelter=shelter)
        case events.Asked(seat, cause=rules.leaving_clause):
            return Phrase("asked-again", "{seat} must answer again", seat=Seat(seat))
        case events.Asked(seat, name):
            prompt = rules.decisions[name].prompt if name in rules.decisions else ""
            if prompt and isinstance(prompt, str):
                return phrased(prompt, name, seat=Seat(seat))
            return Phrase("has-to-decide", "{seat} has a decision to make", seat=Seat(seat))
        case events.GameEnded(winners=winners):
            return result_phrase(winners)
    return sentence(event)


def result_phrase(winners: tuple[int, ...]) -> Phrase:
    seats = _seats(winners)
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
    if len(winners) > 1 and winners in map(tuple, map(sorted, game.teams)):
        won = Phrase("team-won", "{winners:and} win together", winners=_seats(winners))
    return Phrase(
        "status-over", "Game over: {result} (scores: {scores})", result=won, scores=score_phrases(game)
    )


def score_phrases(game: Game) -> tuple[Phrase, ...]:
    return tuple(
        Phrase("seat-score", "{seat} {score}", seat=Seat(s), score=n) for s, n in enumerate(game.scores)
    )


def notices(game: Game) -> Iterator[Phrase]:
    """What players need to know of each other, and cannot see on the table."""
    for team in game.teams:
        if len(team) > 1:
            yield Phrase("team", "{seats:and} are a team", seats=_seats(team))
    for seat, reason in game.forfeits[: -1 if ending_forfeit(game) else None]:  # the status tells of that one
        if reason == "resignation":
            yield Phrase("has-resigned", "{seat} has resigned", seat=Seat(seat))
        else:
            yield Phrase("has-timed-out", "{seat} has run out of time", seat=Seat(seat))
    if game.is_over:
        yield from _result_notices(game)
        return
    if asks_of(game) and rules_of(game).decisions[asks_of(game)[0].decision].together:
        yield Phrase("still-to-answer", "Still to answer: {seats}", seats=_seats(to_act(game)))
    seats = next_seats(game)
    if not seats:
        yield Phrase("next-round", "Next: a new round")
    elif len(game.players) > 2 or seats != ((game.turn + 1) % len(game.players),):  # two take turns
        yield Phrase("next-seats", "Next: {seats}", seats=_seats(seats))


def _result_notices(game: Game) -> Iterator[Phrase]:
    text = "{place}. {seat} ({score})"
    scores = game.scores
    order = sorted((place, seat) for seat, place in enumerate(game.places))
    places = tuple(
        Phrase("place-of", text, place=n, seat=Seat(seat), score=scores[seat]) for n, seat in order
    )
    if game.winners:  # a first place would read as a win
        yield Phrase("places", "Places and scores: {places}", places=places)
    for rule, seats in deciding_tie_breaks(game):
        title = Phrase(rule.clause, rules_of(game).registry.titles[rule.clause])
        yield Phrase(
            "tie-break",
            'The tie-break "{title}" decides between {seats:and}',
            title=title,
            seats=_seats(seats),
        )


def next_seats(game: Game) -> tuple[int, ...]:
    """Who is to play the rest of this round, or else the first of the next, if no house rule has a say."""
    if game.is_over:
        return ()
    seats, skips = [], list(game.skips)
    for seat in game.upcoming:
        if seat in skips:
            skips.remove(seat)
        else:
            seats.append(seat)
    if not seats and _has_usual_order(game):
        seats = [seat for seat in game.active if seat not in skips][:1]
    return tuple(seats)


def _has_usual_order(game: Game) -> bool:
    rules = rules_of(game)
    may_reorder = events.RoundStarted in rules.reactions or events.RoundEnded in rules.reactions
    return not may_reorder and all(entry.plugin == BASE for entry in rules.registry[TurnOrder].values())


def _seats(seats: Iterable[int]) -> tuple[Seat, ...]:
    return tuple(map(Seat, seats))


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
