"""Events as a player would tell them: a line for each thing that happened, grouped by turn."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .._core.game import Game
from .._core.turn import is_between_rounds
from .._model import events as e
from .._model.events import ROUTINE, Event, pile_phrase, sentence
from .._model.phrases import Phrase, phrased
from .._model.tiles import OUT, POOL, STACK, Seat, Tile
from .sentences import event_phrase
from .voice import Voice

# What follows one of these in the same move is the doing of a rule, and not of the seat that moved.
_HANDS_OVER = (*ROUTINE, e.GameStarted, e.GameEnding, e.Answered, e.Left)
_WITHOUT_AN_ACTOR: dict[type, Phrase] = {
    e.Placed: Phrase("is-placed", "{tile} is placed on {seat}'s {first} and {second}"),
    e.Abandoned: Phrase("is-abandoned", "{seat}'s tribe is abandoned"),
    e.TileMoved: Phrase("tile-goes", "{tile} goes from {source} to {target}"),
    e.Marked: Phrase("is-marked", "{tile} in {holder} is marked"),
    e.Unmarked: Phrase("is-unmarked", "the marker comes off {tile} in {holder}"),
    e.PiecePut: Phrase("is-put", "a {piece} is put on {board}'s {cell}"),
    e.PieceRemoved: Phrase("is-removed", "the {piece} is removed from {board}'s {cell}"),
    e.Rolled: Phrase("is-rolled", "a die of {sides} shows {value}"),
}
# What a player cannot read off their own board, the pool and the totals.
_NEWS = (*_WITHOUT_AN_ACTOR, e.Passed, e.TokenUsed, e.Left, e.Announced, e.Changed)


class Told(NamedTuple):
    """What a seat has seen of one entry of a history."""

    events: Sequence[Event]
    move: int  # its number, or for what no move has caused, the number of the next
    by_rule: bool = False


class Line(NamedTuple):
    text: str  # none for the start or the end of a turn or a round
    events: tuple[Event, ...]
    move: int  # the number of the move that it comes with

    @property
    def is_news(self) -> bool:
        event = self.events[-1]
        return isinstance(event, _NEWS) and not _is_dealt(event)


def lines_of(
    voice: Voice, events: Iterable[Event], move: int = 1, by_rule: bool = False, looks_ahead: bool = False
) -> Iterator[Line]:
    """The events of one move, or `by_rule` those of the start of a game or of a change of its rules.

    A preview `looks_ahead`, and so also tells of the bonuses and the questions that will wait.
    """
    waiting = deque(events)
    while waiting:
        group = [waiting.popleft()]
        first = group[0]
        if isinstance(first, ROUTINE):
            text = ""
        elif not looks_ahead and _is_left_out(voice, first):
            continue
        elif _is_dealt(first) and waiting and _is_dealt(waiting[0]):
            while waiting and _is_dealt(waiting[0]):
                group.append(waiting.popleft())
            text = voice.said(_deal_phrase, *group)
        elif isinstance(first, e.BonusUsed) and len(waiting) > 1 and _is_swap(first, waiting[0], waiting[1]):
            group += waiting.popleft(), waiting.popleft()
            text = voice.said(_swap_phrase, *group)
        else:
            text = event_text(voice, first, by_rule)
        by_rule = by_rule or isinstance(first, _HANDS_OVER)
        yield Line(text, tuple(group), move)


def _is_left_out(voice: Voice, event: Event) -> bool:
    """What comes of a bonus or a question says all that a player would, unless it is asked again."""
    is_first_ask = isinstance(event, e.Asked) and event.cause != voice.rules.leaving_clause
    return is_first_ask or isinstance(event, e.BonusEarned)


def _is_dealt(event: Event) -> bool:
    return isinstance(event, e.TileMoved) and event.source == STACK and event.target == POOL


def _deal_phrase(*deals: e.TileMoved) -> Phrase:
    *tiles, last = (deal.tile for deal in deals)
    return Phrase("dealt-together", "{tiles} and {last} are dealt to the pool", tiles=tuple(tiles), last=last)


def _is_swap(bonus: Event, give: Event, get: Event) -> bool:
    if not (isinstance(give, e.TileMoved) and isinstance(get, e.TileMoved)):
        return False
    return give.source == get.target == bonus.seat and give.target == get.source and get.cause == bonus.cause


def _swap_phrase(bonus: e.BonusUsed, give: e.TileMoved, get: e.TileMoved) -> Phrase:
    text = "{seat} uses the {scene} bonus to swap {give} for {get} from {source}"
    tiles: dict[str, Tile] = {"give": give.tile, "get": get.tile}
    return Phrase("swapped", text, **sentence(bonus).values, **tiles, source=pile_phrase(get.source))


def event_text(voice: Voice, event: Event, by_rule: bool = False) -> str:
    if isinstance(event, e.Kept | e.Answered | e.Announced):  # equal ones may read differently, as 1 and True
        return voice.say(event_phrase(voice.rules, event))
    return voice.said(_told_phrase, voice, event, by_rule)


def _told_phrase(voice: Voice, event: Event, by_rule: bool) -> Phrase:
    """In these events `seat` is only the one that was acting, which between turns is nobody's choice."""
    match event:
        case e.TileMoved(source="stack"):
            pass
        case _ if by_rule and type(event) in _WITHOUT_AN_ACTOR:
            return phrased(_WITHOUT_AN_ACTOR[type(event)], "", **sentence(event).values)
        case e.TileMoved(seat, tile, source, int(target)) if source == seat:
            return Phrase("gives", "{seat} gives {tile} to {to}", seat=Seat(seat), tile=tile, to=Seat(target))
        case e.TileMoved(seat, tile, source, target) if (source, target) == (seat, OUT):
            return Phrase("drops", "{seat} drops {tile}", seat=Seat(seat), tile=tile)
        case e.Changed(what="board" | "tokens"):
            return Phrase("own-changed", "a rule changes {seat}'s {what}", **sentence(event).values)
        case e.Changed(what="order"):
            return Phrase("order-changes", "the order of play changes")
        case e.Changed(what="stack" | "turn") if by_rule:
            return Phrase("rule-changes", "a rule changes the {what}", **sentence(event).values)
    return event_phrase(voice.rules, event)


# Grouping by turn.


class Turn(NamedTuple):
    round: int
    seat: int | None  # None between turns
    lines: list[Line]


def turns_of(voice: Voice, history: Iterable[Told], game: Game) -> list[Turn]:
    """Those in which anything happened. `game` is as the history leaves it."""
    opening, lines = list[Line](), list[Line]()
    for told in history:
        is_opening = told.by_rule and told.move == 1
        (opening if is_opening else lines).extend(lines_of(voice, *told))
    first = _first_turn(lines, game)
    turns = [Turn(first.round, None, opening), *([] if first.seat is None else [first])]
    for line in lines:
        match line.events[0]:
            case e.TurnStarted(seat):
                turns.append(Turn(turns[-1].round, seat, []))
            case e.RoundStarted(round=round) | e.RoundEnded(round=round):
                if (turns[-1].round, turns[-1].seat) != (round, None):
                    turns.append(Turn(round, None, []))
            case _ if line.text:
                turns[-1].lines.append(line)
    return [turn for turn in turns if turn.lines]


def _first_turn(lines: Iterable[Line], game: Game) -> Turn:
    """A log does not have the start of its first turn, which is known by how it ends."""
    marks = [line.events[0] for line in lines if not line.text]
    rounds = (mark.round for mark in marks if isinstance(mark, e.RoundStarted | e.RoundEnded))
    if marks:
        seat = marks[0].seat if isinstance(marks[0], e.TurnEnded) else None
    else:
        seat = None if is_between_rounds(game) else game.turn
    return Turn(next(rounds, game.round), seat, [])


def last_turns(turns: Sequence[Turn], count: int) -> Sequence[Turn]:
    """So many turns of players, with what has happened between and after them."""
    starts = [at for at, turn in enumerate(turns) if turn.seat is not None]
    return turns[starts[-count] :] if len(starts) > count else turns


def heading_of(round: int, player: object) -> Phrase:
    if player is None:
        return Phrase("round-heading", "Round {round}", round=round)
    return Phrase("turn-heading", "Round {round}, {player}", round=round, player=player)
