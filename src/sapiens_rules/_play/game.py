"""The `Game` that plugins get, with the verbs that run other rules: placing, bonuses, tokens and the turn."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .._model import events
from .._model.actions import Place
from .._model.cells import Cell
from .._model.errors import PluginError, quote
from .._model.tiles import Placement, Tile, without
from .handling import Handling
from .placements import first_way, placement_refusal, placements
from .reading import known
from .rules import Way

EXTEND = "extend"  # the way that an effect places by, unless it names another


class Game(Handling):
    """A game as a plugin's functions see it. It never changes: each verb returns the game that follows.

    Where a verb takes `seat=`, the default is the acting seat. Where one takes `cause=`, that is a clause for
    its event to cite in place of the rule's own.

    Examples:
        >>> from sapiens_rules.plugin import Bonus, Replace, hookimpl
        >>> from sapiens_rules.testing import position
        >>> class RichCamp:
        ...     @hookimpl
        ...     def sapiens_scene_bonuses(self):
        ...         yield Replace(Bonus("camp", lambda game: game.gain(shelter=3).gain(food=game.round)))
        >>> rules = Ruleset.load(RichCamp())
        >>> start = position(rules, tiles=["camp/hunt b2 c2"], hand=["hunt/fire"], held=["camp"])
        >>> start.apply("token camp").players[0]
        <Player with 1 food, 3 shelter and 1 living tiles>
    """

    __slots__ = ()

    @property
    def can_place(self) -> bool:
        """Whether the acting seat has a placement by any `Way` that applies."""
        return bool(first_way(self)[0] if self._way is None else self._way)

    def placements(self, way: str = EXTEND) -> list[Placement]:
        """Every placement that the acting seat has by a `way`, which by default extends its tribe."""
        found: Any = placements(self, known("Way", way, self._rules.ways))
        return [Placement(action.tile, action.first, action.second) for action in found]

    def why_not_place(self, tile: Tile, first: Cell, second: Cell, way: str = EXTEND) -> str | None:
        """Why a `tile` on the cells `first` and `second` is not among `placements(way)`, or None if it is."""
        refusal = placement_refusal(self, Place(tile, first, second), known("Way", way, self._rules.ways))
        return refusal and refusal.reason

    def place(
        self,
        tile: Tile,
        first: Cell,
        second: Cell,
        *,
        food: bool = True,
        bonuses: bool = True,
        way: str = EXTEND,
    ) -> Game:
        """Place a `tile` on `first` and `second`, as one of `placements(way)`, and give what that earns.

        It does not count as the turn's placement. `food` and `bonuses` say whether it earns those.
        """
        is_listed = Place(tile, first, second) in placements(self, known("Way", way, self._rules.ways))
        if not is_listed and (reason := self.why_not_place(tile, first, second, way)):  # the slower question
            raise PluginError(f"cannot place {tile} on {first} and {second}: {reason}")
        return self._copy()._placed(
            self, Place(tile, first, second), self._rules.ways[way], self._cause, food, bonuses
        )

    def earning(self, points: str, half: str, cell: Cell, usual: int) -> tuple[int, str]:
        """What a `half` on a `cell` earns in place of the `usual` `points`, after every `Earning`.

        With the amount comes the clause of the last one that changed it, or else an empty one.
        """
        cause = ""
        for amend, clause in self._rules.earnings.get(points, ()):
            if (changed := max(0, amend(self, half, cell, usual))) != usual:
                usual, cause = changed, clause
        return usual, cause

    def award(self, scene: str) -> Game:
        """Give the acting seat a `scene`'s bonus, at once if it has no choices, and otherwise to wait."""
        bonus = known("Bonus", scene, self._rules.bonuses)
        if bonus.choices is not None:
            return self.earn(scene)
        after: Game = bonus.run(self._copy()._tell(events.BonusUsed, self._seat, scene, bonus.clause))
        return after

    def earn(self, scene: str, *, cause: str = "") -> Game:
        """Make a `scene`'s bonus wait for the acting seat, whose turn it must be. It may have no bonus."""
        if scene not in self._rules.bonuses:
            known("Scene", scene, self._rules.halves)
            return self
        if self._seat != self._turn:
            raise PluginError(f"the {scene} bonus cannot wait for p{self._seat} in the turn of p{self._turn}")
        game = self._copy()
        game._waiting += (scene,)
        return game._tell(events.BonusEarned, self._seat, scene, cause or self._cause)

    def lapse(self, scene: str) -> Game:
        """Take away one waiting bonus of a `scene`."""
        if scene not in self._waiting:
            raise PluginError(f"the bonus {quote(scene)} cannot lapse, because it does not wait")
        game = self._copy()
        game._waiting = without(self._waiting, scene)
        return game._tell(events.BonusLapsed, self._turn, scene, False, self._cause)

    def use_token(self, scene: str) -> Game:
        """Use the acting seat's held token of a `scene` as the turn's token, even if none is allowed."""
        return self._copy()._use_token(scene)

    def _use_token(self, scene: str) -> Game:
        if scene not in self._players[self._seat]._held:
            raise PluginError(f"cannot use the token {quote(scene)}: p{self._seat} does not hold it")
        game, usual = self, self._rules.usual["token"]
        game._set_token(game._edit(self._seat), scene, "used")
        game._token_used = True
        game = game._tell(events.TokenUsed, self._seat, scene, usual.clause)
        if effect := self._rules.tokens.get(scene):
            game = effect(game)
        elif usual.effect:
            game = usual.effect(game, scene)
        return game

    def reorder(self, seats: Iterable[int]) -> Game:
        """Say which `seats` are still to play in this round, in place of `upcoming`.

        A seat may come twice.
        """
        game = self._copy()
        game._upcoming = tuple(map(self._whose, seats))
        return game._changed("order")

    def skip_turn(self, *, seat: int | None = None) -> Game:
        """Have a seat miss its next turn, in this round or a later one."""
        game, seat = self._copy(), self._whose(seat)
        game._skips = tuple(sorted((*self._skips, seat)))
        return game._changed("skips", seat)

    def set_turn(
        self,
        *,
        step: str | None = None,
        round: int | None = None,
        token_used: bool | None = None,
        passed: bool | None = None,
    ) -> Game:
        """Change the turn: the `step` that it goes on from, its `round`, `token_used` or `passed`."""
        game = self._copy()
        if step is not None:
            game._step = known("TurnStep", step, self._rules.steps)
        if round is not None:
            if type(round) is not int or round < 1:
                raise PluginError(f"a round is a whole number from 1, not {quote(round)}")
            game._round = round
        game._token_used = self._token_used if token_used is None else bool(token_used)
        game._passed = self._passed if passed is None else bool(passed)
        return game._changed("turn")

    def at_once(self, effect: Callable[[Game], Game]) -> Game:
        """Make all the changes of an `effect`, and only then emit its events and run their reactions."""
        game = self._copy()
        game._log, game._defers = (), True
        after = effect(game)
        game = after._copy()
        game._log, game._defers = self._log, self._defers
        for event in after._log or ():
            game = game._react(game._note(event))
        return game

    def _placed(self, before: Game, place: Place, way: Way, cause: str, food: bool, bonuses: bool) -> Game:
        """Make a placement that is known to be legal. This game must be the caller's own copy."""
        seat, tile, first, second = self._seat, place.tile, place.first, place.second
        player = self._edit(seat)
        connecting, shifts = player._connecting._bits, player._connecting._layout.shifts
        cells: tuple[Cell, ...] = ()
        connected: tuple[tuple[str, Cell], ...] = ()
        on_caves: tuple[tuple[str, Cell], ...] = ()
        for half, cell in (tile.first, first), (tile.second, second):
            if connecting >> shifts[half] & cell._bit:
                cells += (cell,)
                connected += ((half, cell),)
            if player._board.caves._bits & cell._bit:
                on_caves += ((half, cell),)
        placed = Placement(tile.unmarked, first, second)
        player._hand = without(player._hand, tile)
        player._lay(placed)
        game, placing = self, Placing(before, placed, connected, on_caves, way.name, food, bonuses)
        # The placement is told first, but reactions to it wait for the early rewards.
        event = game._note(events.Placed(seat, tile, first, second, cells, cause))
        for reward in way.early_rewards:
            game = reward(game, placing)
        game = game._react(event)
        for reward in way.late_rewards:
            game = reward(game, placing)
        return game


class Placing(NamedTuple):
    """A tile that has just been placed, as a `Reward` sees it."""

    before: Game
    """The game before the tile was placed."""
    placed: Placement
    """The tile and its cells."""
    connected: tuple[tuple[str, Cell], ...]
    """Each half that touches a living half that it matches, with its cell."""
    on_caves: tuple[tuple[str, Cell], ...]
    """Each half that lies on a cave, with its cell."""
    way: str
    """The name of the `Way` that it was placed by."""
    food: bool
    """False if the effect that placed it asked for no food."""
    bonuses: bool
    """False if the effect that placed it asked for no bonuses."""
