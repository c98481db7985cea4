"""The one search behind `check`, `diff`, `find` and the strategies: where games start, and how they go on.

It also names what happens in a move, by which a check says what it reached and a strategy finds rare moves.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count, pairwise
from math import sqrt
from random import Random
from typing import NamedTuple

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core.definitions import Transition
from .._core.game import score_of, usual_placements, with_turn_and_hand
from .._core.turn import MOST_DECISIONS, advance, advance_logged
from .._formats.notation import resolve
from .._loading.assembly import Assembly, rules_of
from .._model import events
from .._model.actions import Abandon, Action, Leave, Place, Skip, parts
from .._model.cells import Cell
from .._model.errors import SapiensError, SetupError, quote
from .._model.events import Event
from .._model.tiles import Tile
from ._examples import Example, Position
from ._generator import Generator, drawn

# As the methods of a `State`, but they let any seat leave, since the kit plays for them all.


def resolved(state: State, move: Action | str) -> Action:
    return resolve(game_of(state), move)


def applied(state: State, move: Action | str) -> State:
    return State(advance(game_of(state), resolved(state, move)))


def stepped(state: State, move: Action | str) -> tuple[State, tuple[Event, ...]]:
    game, emitted = advance_logged(game_of(state), resolved(state, move))
    return State(game), emitted


class Visit:
    """A state, with the visit before it and the action between the two. The first of a game has neither."""

    def __init__(
        self,
        state: State,
        before: Visit | None = None,
        action: Action | None = None,
        position: Position | None = None,
    ) -> None:
        self.state, self.before, self.action = state, before, action
        self.position = position  # what the first state was read from, if anything
        self.depth: int = before.depth + 1 if before else 0

    @classmethod
    def start(cls, rules: Ruleset, position: Position) -> Visit:
        return cls(rules.from_position(position), position=position)

    def then(self, action: Action) -> Visit:
        return Visit(applied(self.state, action), self, action)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """Those of the last move."""
        return stepped(self.before.state, self.action)[1] if self.before and self.action else ()

    @cached_property
    def move(self) -> Transition:
        """The last move, which the first visit of a game does not have."""
        assert self.before is not None
        assert self.action is not None
        before = self.before.state
        return Transition(
            game_of(before), self.action, self.events, game_of(self.state), before.legal_actions()
        )

    def path(self) -> list[Visit]:
        """Every visit of the game so far."""
        visits = [self]
        while before := visits[-1].before:
            visits.append(before)
        return visits[::-1]

    def moves(self) -> tuple[tuple[int, Action], ...]:
        """Each action so far, with the seat that took it."""
        steps = pairwise(self.path())
        return tuple((game_of(before.state).seat, after.action) for before, after in steps if after.action)

    def example(self) -> Example:
        first = self.path()[0]
        return Example(first.position or first.state.to_position(), self.moves())

    def turn_position(self) -> Position | None:
        """The position, if the last move has started a turn in which nothing has happened yet."""
        if self.before is None or self.state.is_over:
            return None
        then, now = ((state.round, state.turn, state.upcoming) for state in (self.before.state, self.state))
        return position if then != now and "moment" not in (position := self.state.to_position()) else None


def replayed(rules: Ruleset, example: Example) -> Iterator[Visit]:
    """Each visit of an example. A move that is no longer legal is left out."""
    yield (visit := Visit.start(rules, example.position))
    for text in example.notation:
        try:
            action = resolved(visit.state, text)
        except SapiensError:
            continue
        yield (visit := visit.then(action))


class Deal(NamedTuple):
    players: int
    seed: int


Chooser = Callable[[State, Sequence[Action]], Action]
"""Chooses among some of the legal actions of a state."""


class Search:
    def __init__(self, seed: int, effort: object = 1, from_deals: bool = False) -> None:
        if type(effort) is not int or effort < 1:
            raise SetupError(f"a search needs a whole number of states from 1, not {quote(effort)}")
        self.rng, self.effort, self.from_deals = Random(f"search {seed}"), effort, from_deals
        self._tried: Counter[object] = Counter()

    def start(self, rules: Ruleset, players: int, dealt: bool) -> Deal | Position:
        if dealt:
            return Deal(players, self.rng.getrandbits(32))
        generator = Generator(assembly_of(rules), 7, only_base=True)
        return generator.position(
            drawn(generator.table, self.rng), drawn([generator.seat] * players, self.rng)
        )

    def games(self, rulesets: Sequence[Ruleset], counts: Sequence[int]) -> Iterator[tuple[Position, Chooser]]:
        """Endless starts, made for each ruleset in turn, and how to play each. One in six is a deal."""
        for number in count():
            rules, players = rulesets[number % len(rulesets)], self.rng.choice([min(counts), *counts])
            start = self.start(rules, players, dealt=self.from_deals or number // len(rulesets) % 6 == 5)
            if isinstance(start, Deal):
                yield rules.new_game(*start).to_position(), self.chooser_for_a_deal()
            else:
                yield start, self._at_random

    def visits(self, rules: Ruleset, counts: Sequence[int]) -> Iterator[Iterator[Visit]]:
        """Endless games of one ruleset."""
        return (
            walk(Visit.start(rules, position), choose) for position, choose in self.games([rules], counts)
        )

    def chooser_for_a_deal(self) -> Chooser:
        """Random play tries the odd moves, and only good play reaches long tribes and high scores."""
        well, for_caves = partial(self._well, greed=0), partial(self._well, greed=5)
        return self.rng.choice((self._at_random, self._at_random, well, for_caves))

    def _at_random(self, state: State, legal: Sequence[Action]) -> Action:
        return self.choose(legal)

    def _well(self, state: State, legal: Sequence[Action], greed: int) -> Action:
        """The best of a few actions. `greed` is what a filled cave or a held token is worth to it."""
        sample, seat = self.rng.sample(legal, min(len(legal), 8)), state.current_player or 0

        def worth(action: Action) -> float:
            after = state.apply(action)
            me = after.players[seat]
            return _outlook(after, seat) + greed * (len(me.living & me.board.caves) + len(me.held))

        return max(sample, key=worth) if len(sample) > 1 else sample[0]

    def choose(self, legal: Sequence[Action]) -> Action:
        """Within a kind of action, it favours the numbers and words that it has chosen least."""
        actions = self.rng.choice(_weighted(legal))
        sample = self.rng.sample(actions, min(len(actions), 12))
        action = min(sample, key=lambda action: self._tried[_words(action)])
        self._tried[_words(action)] += 1
        return action


def walk(visit: Visit, choose: Chooser, longest: int = MOST_DECISIONS) -> Iterator[Visit]:
    """A visit, and each that follows it up to the end of the game."""
    yield visit
    while visit.depth < longest and (legal := visit.state.legal_actions()):
        yield (visit := visit.then(choose(visit.state, legal)))


def by_kind(legal: Sequence[Action]) -> dict[object, list[Action]]:
    """The actions by their scene, their name or else their class."""
    kinds: dict[object, list[Action]] = {}
    for action in legal:
        kind = getattr(action, "scene", None) or getattr(action, "name", type(action))
        kinds.setdefault(kind, []).append(action)
    return kinds


def _weighted(legal: Sequence[Action]) -> list[list[Action]]:
    """Each kind of action some times over, so that no rare kind is lost among the placements."""
    weights = {Skip: 1, Place: 5}
    return [actions for kind, actions in by_kind(legal).items() for _ in range(weights.get(kind, 3))]  # type: ignore[call-overload]


def picked(legal: Sequence[Action], number: int) -> Action:
    """The same choice by a number that was drawn before the state was known."""
    kinds = _weighted(legal)
    rest, kind = divmod(number, len(kinds))
    return kinds[kind][rest % len(kinds[kind])]


def _words(action: Action) -> tuple[object, ...]:
    verb, values = parts(action)
    return verb, *(bool(v.marker) if isinstance(v, Tile) else v for v in values if not isinstance(v, Cell))


def seatings(rules: Ruleset) -> list[int]:
    """The numbers of players to try, without those that the user's own box has too few boards for."""
    box = assembly_of(rules).own_box
    most = min(len(box.left), len(box.right)) if box else max(rules.player_counts)
    return [players for players in rules.player_counts if players <= most] or list(rules.player_counts)


def _placed(move: Transition) -> list[events.Placed]:
    return [event for event in move.events if isinstance(event, events.Placed)]


def _owners(move: Transition) -> list[bool]:
    """For each marked tile that is placed, whether the marker is the placer's own."""
    return [event.tile.marker.owner == event.seat for event in _placed(move) if event.tile.marker]


RARE: dict[str, Callable[[Transition], object]] = {
    "two bonuses wait": lambda move: len(move.after.waiting) > 1,
    "one bonus waits twice": lambda move: len({*move.after.waiting}) < len(move.after.waiting),
    "a bonus has no choice": lambda move: any(
        isinstance(event, events.BonusLapsed) and not event.declined for event in move.events
    ),
    "both halves connect": lambda move: any(len(event.connected) == 2 for event in _placed(move)),
    "an effect places a tile": lambda move: len(_placed(move)) > isinstance(move.action, Place),
    "a tile with one's own marker is placed": lambda move: True in _owners(move),
    "a tile with another's marker is placed": lambda move: False in _owners(move),
    "a token is covered and lost": lambda move: _placed(move) and events.TokenLost in map(type, move.events),
    "a second tribe is abandoned": lambda move: move.action == Abandon() and move.before.me.abandoned,
    "a score falls": lambda move: any(map(int.__lt__, move.after.scores, move.before.scores)),
    "a win is shared": lambda move: len(move.after.winners) > 1,
}


def causes_of(event: Event) -> Iterable[str]:
    shares = event.shares if isinstance(event, events.Gained) else ()
    return dict.fromkeys([event.cause, *(clause for clause, _, _ in shares)])


def event_names(emitted: Iterable[events.Event]) -> Iterator[str]:
    for event in emitted:
        yield from (*causes_of(event), type(event).__name__)
        if isinstance(event, events.BonusUsed | events.TokenUsed):
            yield f"{'bonus' if isinstance(event, events.BonusUsed) else 'token'} {event.scene}"


def situations(move: Transition) -> Iterator[str]:
    yield from event_names(move.events)
    verb = parts(move.action)[0]
    if not isinstance(move.action, Leave):
        yield verb
    if verb == "place":
        ways = rules_of(move.before).ways.values()
        yield from (f"way {way.name}" for way in ways if way.clause == _placed(move)[0].cause)
    yield from (name for name, holds in RARE.items() if holds(move))


def worth_reaching(rules: Assembly) -> list[str]:
    return [
        *RARE,
        *(f"way {name}" for name in rules.ways),
        *(f"bonus {scene}" for scene in rules.bonuses),
        *(f"token {scene}" for scene in rules.scenes),
        *("abandon", "pass", *rules.decisions, *rules.extras),
    ]


def _outlook(state: State, seat: int) -> float:
    """A quick estimate of a seat's prospects, which counts its waiting bonuses and does not resolve them."""
    game, player = game_of(state), state.players[seat]
    points = score_of(game, seat) + 0.35 * (player.food + player.shelter)
    room = 0.8 * sqrt(len(usual_placements(with_turn_and_hand(game, seat, player.hand))))
    return points + room + len(game.waiting) * (game.turn == seat)
