"""Searching random games for a fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from random import Random

from attrs import Factory, frozen

from .._api.arguments import tables
from .._api.state import Ruleset, State
from .._core.rules import Rules
from .._core.trace import watching
from .._core.turn import MOST_DECISIONS
from .._formats.components import dealer_for
from .._model.actions import Action, UseBonus, parts
from .._model.errors import SetupError, describe, quote
from .._model.events import BonusUsed, Event
from ._faults import as_code, fault_report, shrunk_fault
from ._positions import random_position, varied_action
from ._referee import Breach, Referee
from ._rulebook import Rulebook
from ._slips import Slips
from ._walks import seatings

_MOST_NUMBERS = 100


@frozen(getstate_setstate=False)
class Report:
    """What a check covered."""

    games: int
    """How many games were played."""
    decisions: int
    """How many actions were checked."""
    invariants: tuple[str, ...]
    """The invariants that held with no excuse."""
    reached: Mapping[str, int]
    """How often each action, event and clause came up, by names such as `pass`, `Placed` and `bonus fire`."""
    set_aside: Mapping[str, tuple[str, ...]] = Factory(dict)
    """The plugins that set each invariant aside."""
    never_needed: tuple[str, ...] = ()
    """The invariants that were set aside, and held all the same."""
    allowed_for: tuple[str, ...] = ()
    """The changed definitions that some invariant left to their plugin."""
    warnings: tuple[str, ...] = ()
    """What is likely to be a slip, though it breaks nothing."""

    def __str__(self) -> str:
        lines = [
            f"{len(self.invariants)} invariants held over {self.decisions:,} decisions in {self.games} games"
        ]
        for name, plugins in self.set_aside.items():
            lines.append(
                f"  set aside by {', '.join(plugins)}: {name}"
                + ", which was never needed" * (name in self.never_needed)
            )
        lines += [f"  allowed for: {', '.join(self.allowed_for)}"] * bool(self.allowed_for)
        return "\n".join([*lines, *(f"  warning: {warning}" for warning in self.warnings)])

    def __setstate__(self, state: Mapping[str, object]) -> None:
        """A pickle of 0.1.0 has only the first four fields."""
        self.__init__(**state)  # type: ignore[misc]

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__match_args__}


def check_ruleset(rules: Ruleset, *, games: int = 40, seed: int = 0, positions: bool = True) -> Report:
    """Play random games under every invariant, and raise `RulesFault` at a fault.

    It shows that a rule breaks nothing, and not that it does what you meant. For that, see `differences`.

    Examples:
        >>> check_ruleset(Ruleset.load(), games=2).warnings
        ()

    Args:
        rules: The ruleset to check.
        games: How many games to play, over all its numbers of players.
        seed: The same seed plays the same games.
        positions: Whether most games start from random positions, and not only from deals.
    """
    if not isinstance(games, int) or games < 1:
        raise SetupError(f"a check needs a ruleset and at least 1 game, not {quote(games)}")
    book, rng, counts = Rulebook(rules), Random(f"check {seed}"), seatings(rules)
    slips, reached, tried, decisions = Slips(book.tables), Counter[str](), Counter[object](), 0
    for number in range(games):
        players = counts[(number + seed) // 2 % len(counts)]
        referee, game_seed = Referee(book, costly_every=5), rng.getrandbits(32)
        with watching() as noted:
            _play(referee, players, game_seed, not positions or number % 5 in (0, 3), reached, tried)
        slips.note(noted)
        decisions += len(referee.moves)
        for move in referee.moves:
            slips.watch(move)
            _count(reached, move.events, move.action)
    _check_setup(book, seed)
    return Report(
        games,
        decisions,
        tuple(name for name in book.texts if name not in book.set_aside),
        dict(sorted(reached.items())),
        {name: tuple(plugins) for name, plugins in book.set_aside.items()},
        tuple(name for name in book.set_aside if name not in book.needed),
        tuple(sorted(f'{kind.__name__} "{name}"' for kind, name in book.allowed_for)),
        slips.warnings(),
    )


def _play(
    referee: Referee, players: int, seed: int, dealt: bool, reached: Counter[str], tried: Counter[object]
) -> None:
    rules, loaded, rng = referee.rules, tables(referee.rules), Random(seed)
    position = None if dealt else random_position(loaded, rng, players, 9, only_base=True)
    try:
        if position is None:
            referee.deal(players, seed)
            _count(reached, _opening(loaded, players, seed), None)
        else:
            referee.start(referee.attempt(lambda: rules.from_position(position)))
        while not referee.state.is_over and len(referee.actions) < MOST_DECISIONS:
            _try_each_number(referee, tried)
            referee.play(varied_action(referee.state.legal_actions(), rng, tried))
    except Breach as breach:
        start = f"rules.new_game(players={players}, seed={seed})" if position is None else as_code(position)
        raise shrunk_fault(referee, breach, start, set_up=dealt) from breach.__cause__


def _try_each_number(referee: Referee, tried: Counter[object]) -> None:
    """A bonus may pay for each number by a table, and games seldom offer a high one. So try each aside."""
    state = referee.state
    for action in state.legal_actions()[:_MOST_NUMBERS] if state.waiting else ():
        if isinstance(action, UseBonus) and [*map(type, action.choice)] == [int] and not tried[action]:
            tried[action] += 1
            aside = Referee(referee.book, costly_every=5)
            try:
                aside.start(state)
                aside.play(action)
            except Breach as breach:
                raise fault_report(aside, breach, as_code(state.to_position())) from breach.__cause__


def _opening(rules: Rules, players: int, seed: int) -> tuple[Event, ...]:
    return Referee.attempt(lambda: dealer_for(rules).opening_events(rules, players, seed))


def _count(reached: Counter[str], events: tuple[Event, ...], action: Action | None) -> None:
    reached.update(event.cause for event in events)
    reached.update(type(event).__name__ for event in events)
    reached.update(f"bonus {event.scene}" for event in events if isinstance(event, BonusUsed))
    if action and (verb := parts(action)[0]) != "bonus":
        reached[verb] += 1


def _check_setup(book: Rulebook, seed: int) -> None:
    start = "rules.new_game()"
    try:
        name, fault = next(book.setup_faults(seed), ("", ""))
    except Exception as error:
        raise fault_report(Referee(book), Breach("", describe(error)), start) from error
    if fault:
        raise fault_report(Referee(book), Breach(name, f"in setup, {fault}"), start)


def check_moves(start: State, moves: Iterable[Action | str]) -> State:
    """Play some `moves` from a `start` under every invariant, and give the state that they lead to."""
    referee = Referee(Rulebook(start.rules))
    try:
        referee.start(start)
        for move in moves:
            referee.play(referee.state.resolve(move))
    except Breach as breach:
        raise fault_report(referee, breach, as_code(start.to_position())) from breach.__cause__
    return referee.state
