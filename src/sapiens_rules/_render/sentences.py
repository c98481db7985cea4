"""Events, actions and what a game waits for, each as a phrase for players to read."""

from __future__ import annotations

from .._core.game import Game, legal_actions
from .._core.moves import Move, duty
from .._core.placement import WayRules, first_way
from .._core.rules import Rules
from .._model import actions, events
from .._model.actions import Action
from .._model.phrases import Phrase, phrased
from .._model.tiles import OUT, POOL, STACK, Pile, Seat

_PILES: dict[object, Phrase] = {
    POOL: Phrase("pool", "the pool"),
    STACK: Phrase("stack", "the stack"),
    OUT: Phrase("discards", "the discards"),
}
# The events whose sentence needs only their own fields.
_EVENTS: dict[type, Phrase] = {
    events.TurnStarted: Phrase("turn-started", "{seat} starts a turn"),
    events.Placed: Phrase("placed", "{seat} places {tile} on {first} and {second}"),
    events.BonusEarned: Phrase("bonus-earned", "{seat} earns the {scene} bonus"),
    events.BonusUsed: Phrase("bonus-used", "{seat} uses the {scene} bonus"),
    events.BonusLapsed: Phrase("bonus-lapsed", "{seat} cannot use the {scene} bonus"),
    events.TokenWon: Phrase("token-won", "{seat} wins the {scene} token"),
    events.TokenUsed: Phrase("token-used", "{seat} uses the {scene} token"),
    events.TokenLost: Phrase("token-lost", "{seat} loses the {scene} token"),
    events.Abandoned: Phrase("abandoned", "{seat} abandons the tribe"),
    events.Passed: Phrase("passed", "{seat} passes"),
    events.Taken: Phrase("taken", "{seat} takes {tile}"),
    events.Discarded: Phrase("discarded", "{seat} discards {tile}"),
    events.TileMoved: Phrase("tile-moved", "{seat} moves {tile} from {source} to {target}"),
    events.Marked: Phrase("marked", "{seat} marks {tile} in {holder}"),
    events.Unmarked: Phrase("unmarked", "{seat} takes the marker off {tile} in {holder}"),
    events.PiecePut: Phrase("piece-put", "{seat} puts a {piece} on {board}'s {cell}"),
    events.PieceRemoved: Phrase("piece-removed", "{seat} removes the {piece} from {board}'s {cell}"),
    events.Counted: Phrase("counted", "{seat} gets {amount} {counter}"),
    events.Rolled: Phrase("rolled", "{seat} rolls {value} on a die of {sides}"),
    events.Asked: Phrase("asked", "{seat} is asked to decide: {decision}"),
    events.Changed: Phrase("changed", "{seat} changes the {what}"),
    events.TurnEnded: Phrase("turn-ended", "{seat} ends the turn"),
    events.GameEnding: Phrase("game-ending", "{seat} has played the last turn"),
}


def pile_phrase(pile: Pile) -> Phrase:
    return Phrase("hand", "{seat}'s hand", seat=Seat(pile)) if isinstance(pile, int) else _PILES[pile]


def event_phrase(rules: Rules, event: events.Event) -> Phrase:
    values = {name: getattr(event, name) for name in event.__match_args__}  # type: ignore[attr-defined]
    values |= {name: Seat(values[name]) for name in values.keys() & {"seat", "board"}}
    values |= {name: pile_phrase(values[name]) for name in values.keys() & {"source", "target", "holder"}}
    match event:
        case events.Gained(_, food, shelter):
            return Phrase(
                "gained", "{seat} {changes:and}", seat=values["seat"], changes=points_phrases(food, shelter)
            )
        case events.BonusLapsed(declined=True):
            return Phrase("bonus-declined", "{seat} declines the {scene} bonus", **values)
        case events.TileMoved(source="stack", target=int(seat)):
            return Phrase("drawn", "{seat} draws {tile}", **values | {"seat": Seat(seat)})
        case events.TileMoved(source="stack"):
            return Phrase("dealt", "{tile} is dealt to {target}", **values)
        case events.Marked(_, tile):
            values["tile"] = tile.unmarked
        case events.Counted(amount=amount) if amount < 0:
            return Phrase("spent", "{seat} spends {amount} {counter}", **values | {"amount": -amount})
        case events.Kept(_, name, value):
            fact = memory_phrase(rules, name, value)
            is_own = name in rules.memories and rules.memories[name].per_seat
            return Phrase("kept", "{seat}: {fact}", seat=values["seat"], fact=fact) if is_own else fact
        case events.Changed(what="skips"):
            return Phrase("will-miss", "{seat} will miss a turn", **values)
        case events.GameEnded(winners=winners):
            return result_phrase(winners)
    return phrased(_EVENTS[type(event)], "", **values)


def points_phrases(food: int, shelter: int) -> tuple[Phrase, ...]:
    def one(amount: int, points: str) -> Phrase:
        if amount > 0:
            return Phrase("gains", "gains {amount} {points}", amount=amount, points=points)
        return Phrase("loses", "loses {amount} {points}", amount=-amount, points=points)

    return tuple(one(amount, points) for amount, points in ((food, "food"), (shelter, "shelter")) if amount)


def memory_phrase(rules: Rules, name: str, value: object) -> Phrase:
    """A plugin's data. A flag that is set is said by its memory's title alone."""
    label = Phrase(name, rules.registry.labels.get(name, name))
    if value is True:
        return label
    if value is False or value is None:
        return Phrase("fact-unset", "no longer: {name}", name=label)
    if isinstance(value, str) and "\n" in value:  # such as the text of a board, which no line can show
        value = "..."
    return Phrase("fact", "{name} {value}", name=label, value=value)


def result_phrase(winners: tuple[int, ...]) -> Phrase:
    seats = tuple(map(Seat, winners))
    if len(seats) > 1:
        return Phrase("win-shared", "{winners:and} share the win", winners=seats)
    return Phrase("won", "{winner} wins", winner=seats[0]) if seats else Phrase("no-winner", "nobody wins")


def status_phrase(game: Game) -> Phrase:
    if not game.is_over:
        return Phrase("status", "Round {round}: {duty}", round=game.round, duty=duty(game))
    scores = tuple(
        Phrase("seat-score", "{seat} {score}", seat=Seat(s), score=n) for s, n in enumerate(game.scores)
    )
    result = result_phrase(game.winners)
    if len(game.winners) > 1 and game.winners in map(tuple, map(sorted, game.teams)):
        result = Phrase("team-won", "{winners:and} win together", winners=tuple(map(Seat, game.winners)))
    return Phrase("status-over", "Game over: {result} (scores: {scores})", result=result, scores=scores)


def prompt_phrase(rules: Rules, game: Game) -> Phrase:
    """What the game waits for, with its clause, in the words of the definition that offers it."""
    if game.is_over:
        return status_phrase(game).citing(rules.winners_clause)
    legal, seat = legal_actions(game), Seat(game.seat)
    source: Move[Action] | WayRules
    if game.questions:
        source = rules.decisions[game.questions[0].decision]
    elif not legal or isinstance(legal[0], actions.PluginAction):
        return duty(game).citing(rules.steps[game.step].clause)
    elif isinstance(legal[0], actions.Place) and (way := first_way(game)[0]):
        source = way
    else:
        source = rules.usual[actions.parts(legal[0])[0]]
    if not source.prompt:
        return duty(game).citing(source.clause)
    return phrased(source.prompt, source.name, seat=seat, scenes=game.waiting).citing(source.clause)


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
        case actions.Pass():
            return Phrase("pass", "pass")
    return Phrase("skip", "skip")
