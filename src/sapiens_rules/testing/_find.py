"""`find`: the smallest state for which a predicate is true."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import GeneratorType
from typing import Any

from attrs import frozen

from .._api.state import Ruleset, State
from .._core.definitions import Transition
from .._core.turn import MOST_DECISIONS
from .._model.errors import SetupError, WrongTypeError, quote
from ._examples import as_code
from ._search import Search, Visit, seatings, walk
from ._shrinker import smallest

Goal = Callable[[Visit], object]
_AFTER_A_WITNESS = 5000  # the states that are then spent on looking for a smaller one


@frozen(repr=False)
class Witness:
    """A position, and moves that lead from it to a state that was asked for.

    It prints as a picture and as code.
    """

    position: dict[str, Any]
    """A mapping for `rules.from_position`."""
    moves: tuple[str, ...]
    """The moves, in notation."""
    state: State
    """The state that they lead to."""
    seed: int | None = None
    """The seed of the deal, if the position is one."""

    def __repr__(self) -> str:
        return f"<Witness of {len(self.moves)} moves, to {self.state!r}>"

    def __str__(self) -> str:
        deal = f"rules.new_game({len(self.state.players)}, seed={self.seed})"
        start = as_code(self.position) if self.seed is None else deal
        return f"{self.state}\n\nstate = play({', '.join([start, *map(repr, self.moves)])})"


def find(
    rules: Ruleset,
    predicate: Callable[[State], object] | None = None,
    *,
    move: Callable[[Transition], object] | None = None,
    start: State | None = None,
    depth: int | None = None,
    from_deals: bool = False,
    players: int | None = None,
    states: int = 100_000,
    seed: int = 0,
) -> Witness | None:
    """Search for a state or a move for which a predicate is true, and return a small witness.

    With a `start`, the search is complete: the witness has the fewest moves, and None means that there is
    none within `depth` moves. Without one it is random, and None means only that it found none. It then logs
    how many states it tried.

    Examples:
        >>> rules = Ruleset.load()
        >>> len(find(rules, lambda state: state.waiting == ("camp", "hunt")).moves)
        1
        >>> find(rules, lambda state: state.is_over, start=rules.new_game(seed=1), depth=2) is None
        True

    Args:
        rules: The rules to play by.
        predicate: Whether a state is one that you are looking for.
        move: In place of `predicate`, whether a `Transition` is a move that you are looking for.
        start: Try every sequence of moves from this state.
        depth: The most moves from `start`. By default there is no limit.
        from_deals: Look only at what play reaches from real deals, and not from any coherent position.
        players: The number of players, by default any that the rules allow.
        states: How many states to look at. If a complete search needs more, it raises `SetupError`.
        seed: The same seed makes the same search.
    """
    finder = _Finder(rules, _goal(predicate, move), Search(seed, states, from_deals))
    if start is not None or depth is not None:
        return finder.among_all(_checked_start(rules, start, depth, from_deals, players), depth)
    counts = seatings(rules) if players is None else [len(rules.new_game(players, 0).players)]
    found = finder.among_deals(counts, move is None) if from_deals else finder.among_positions(counts)
    if found is None:
        origin = "deals" if from_deals else "deals and random positions"
        logging.getLogger("sapiens_rules").warning(
            f"None was found in {finder.seen:,} states from {finder.games:,} {origin}. "
            "A rare one may still exist: raise states=, or try another seed."
        )
    return found


def _goal(predicate: object, move: object) -> Goal:
    if move is None:
        if not callable(predicate):
            raise WrongTypeError(f"a predicate is a function of a state, not {quote(predicate)}")
        return lambda visit: _holds(predicate(visit.state))
    if predicate is not None:
        raise SetupError("give either a predicate or move=; a move's `after` is the game that follows it")
    if not callable(move):
        raise WrongTypeError(f"move= is a function of a Transition, not {quote(move)}")
    return lambda visit: visit.before and _holds(move(visit.move))


def _holds(result: object) -> object:
    if isinstance(result, GeneratorType):
        raise WrongTypeError("the predicate gave a generator, which is always true; put it in any() or all()")
    return result


def _checked_start(rules: Ruleset, start: object, depth: object, from_deals: bool, players: object) -> State:
    if not isinstance(start, State):
        raise WrongTypeError(f"a complete search needs a State as start=, not {quote(start)}")
    if depth is not None and (type(depth) is not int or depth < 0):
        raise SetupError(f"depth= is a whole number of moves from 0, not {quote(depth)}")
    if start.rules != rules:
        raise SetupError("start= is a state of other rules; pass start.rules as the rules")
    if from_deals or players not in (None, len(start.players)):
        raise SetupError("start= gives the position and the players; leave out from_deals= and players=")
    return start


def _witness(visit: Visit, seed: int | None = None) -> Witness:
    example = visit.example()
    return Witness(example.position, example.notation, visit.state, seed)


def _identity(state: State) -> object:
    """States are equal in whatever order their tiles were placed, but a rule or a predicate can read that."""
    return state, *((player.tiles, player.abandoned) for player in state.players)


class _Finder:
    def __init__(self, rules: Ruleset, goal: Goal, search: Search) -> None:
        self.rules, self.goal, self.search, self.most = rules, goal, search, search.effort
        self.seen = self.games = 0

    def among_all(self, start: State, depth: int | None) -> Witness | None:
        return next(map(_witness, filter(self.goal, self._breadth_first(Visit(start), depth))), None)

    def _breadth_first(self, first: Visit, depth: int | None) -> Iterator[Visit]:
        """Every move within the depth. A state that is reached again is not played on from again."""
        known, queue = {_identity(first.state)}, deque([first])
        yield first
        while queue and queue[0].depth != depth:
            before = queue.popleft()
            for visit in map(before.then, before.state.legal_actions()):
                yield visit
                if (identity := _identity(visit.state)) not in known:
                    known.add(identity)
                    queue.append(visit)
                if len(known) > self.most:
                    raise SetupError(
                        f"the search ran out of its {self.most:,} states. There is no witness within "
                        f"{before.depth} moves, and it cannot say more; raise states=, or lower depth="
                    )

    def _first(self, game: Iterable[Visit]) -> Visit | None:
        self.games += 1
        for visit in islice(game, self.most - self.seen):
            self.seen += 1
            if self.goal(visit):
                self.most = min(self.most, self.seen + _AFTER_A_WITNESS)
                return visit
        return None

    def among_deals(self, counts: list[int], deals_alone: bool) -> Witness | None:
        """A witness bounds the games after it. With `deals_alone`, half the states are deals."""
        best, longest = None, MOST_DECISIONS
        while self.seen < self.most and longest >= 0:
            seed = self.search.rng.getrandbits(32)
            start = Visit(self.rules.new_game(self.search.rng.choice(counts), seed))
            is_played = not deals_alone or 2 * self.games >= self.seen
            if found := self._first(
                walk(start, self.search.chooser_for_a_deal(), longest if is_played else 0)
            ):
                best, longest = _witness(found, seed), found.depth - 1
        return best

    def among_positions(self, counts: list[int]) -> Witness | None:
        witnesses: list[Witness] = []
        for game in self.search.visits(self.rules, counts):
            if self.seen >= self.most or len(witnesses) == 3:
                break
            if found := self._first(game):
                small = smallest(found, lambda visit: len(visit.state.players) in counts and self.goal(visit))
                witnesses.append(_witness(small))
        return min(
            witnesses, key=lambda witness: (len(witness.moves), len(str(witness.position))), default=None
        )
