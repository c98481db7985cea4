"""The `Game` that a plugin's functions read, and change by its methods."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, TypeVar

from attrs import field, frozen

from .._model import events
from .._model.actions import Action, Forfeit, Place
from .._model.board import Board, parse_board
from .._model.cells import Cell, Cells
from .._model.codec import Shares
from .._model.errors import PluginError, SetupError, at, listed, quote, unknown
from .._model.phrases import Phrase, phrased, placeholders, plain_phrase
from .._model.plain import HUGE, LARGEST, Plain, as_plain, suits
from .._model.questions import Ask, Question
from .._model.tiles import OUT, PLAIN, POOL, STACK, Holder, Marker, Pile, Placement, Seat, Tile, without
from .._model.words import Phase
from . import audiences
from .audiences import EVERYONE, KNOWS_A_SECRET, NOBODY, WATCH, hidden_tiles, note_read, note_use
from .blame import CAUSE, note
from .frozen import quick_evolve
from .halves import HalfKind
from .placement import Placements, WayRules, first_way, placement_refusal, placements, shape_misfit
from .player import Player, evolve_player, with_hand, with_hand_audience
from .results import Result, places_of, winners_of

if TYPE_CHECKING:
    from .definitions import Memory
    from .tables import Tables
    from .turn import Step

K = TypeVar("K")
T = TypeVar("T")
Chain: TypeAlias = "tuple[()] | tuple[Chain, Tile]"  # the earlier tiles, which games share, and the last
_MASK = 2**64 - 1


class Unknown(NamedTuple):
    """Which tiles only stand in for those at a real table, which nobody has seen."""

    stack_from: int = 0  # those above are known
    removed: bool = True


ANY_DRAW = LARGEST  # as `stack_from`, it lets a move draw stand-ins, so that one can see how many are due


class Placing(NamedTuple):
    """A tile that has just been placed, as a `Reward` sees it.

    Attributes:
        before: The game before the tile was placed.
        placed: The tile and its cells.
        connected: Each half that touches a living half that it matches, with its cell.
        on_caves: Each half that lies on a cave, with its cell.
        way: The name of the `Way` that it was placed by.
        food: False if the effect that placed it asked for no food.
        bonuses: False if the effect that placed it asked for no bonuses.
    """

    before: Game
    placed: Placement
    connected: tuple[tuple[str, Cell], ...]
    on_caves: tuple[tuple[str, Cell], ...]
    way: str
    food: bool
    bonuses: bool


@frozen(eq=False, repr=False, kw_only=True, weakref_slot=False)
class Game:
    """A game as a plugin's functions see it. It is frozen, so its methods return a new game.

    Where a method takes `seat=`, the default is the acting seat. Where one takes `cause=`, that is a clause
    for its event to cite in place of the rule's own.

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

    players: tuple[Player, ...]
    """Each seat's board, hand, tokens and points."""
    seat: int = 0
    """The seat that is acting: the one whose turn it is, or the one that answers a decision."""
    turn: int = 0
    """The seat whose turn it is."""
    upcoming: tuple[int, ...] = ()
    """The seats that are still to play in this round, in order."""
    skips: tuple[int, ...] = ()
    """A seat for each turn that is to be missed."""
    round: int = 1
    """The round, from 1."""
    pool: tuple[Tile, ...]
    """The tiles that lie face up for everyone."""
    waiting: tuple[str, ...] = ()
    """The scenes of the bonuses that wait, in the order in which they were earned."""
    forfeits: tuple[Forfeit, ...] = ()
    """The seats that have left, the earliest first."""
    passed: bool = False
    """Whether the seat passed this turn, and so placed nothing."""
    token_used: bool = False
    """Whether a token was used this turn."""
    _rules: Tables
    _step: Step  # waiting decisions and bonuses come first, and then the turn goes on from here
    _deck: tuple[Tile, ...]  # with `_dealt`, the stack: games share one tuple while it is only dealt from
    _dealt: int = 0
    _removed: tuple[Tile, ...]
    _asks: tuple[Ask, ...] = ()
    _result: Result | Literal[False] = False
    _unknown: Unknown | Literal[False] = False  # not None, which `evolve` cannot set
    _discards: Chain = ()  # in a flat tuple, a record's memory would grow with the square of its length
    _die: tuple[int, int]  # a seed, and the number of rolls so far
    _kept: Mapping[tuple[str, int | None], Plain] = MappingProxyType({})  # by memory and seat; no defaults
    # These two hold within an action, and are no part of the game's value.
    _logs: Literal["no", "yes", "deferring"] = "no"  # the last within `at_once`, where reactions wait
    _log: tuple[events.Event, ...] = ()
    # Caches, which follow from the rest. `remember` fills them, and a changed copy starts without them.
    _legal: tuple[Action, ...] = field(default=(), init=False)
    _placements: Placements | None = field(default=None, init=False)

    # Reading the game.

    @property
    def me(self) -> Player:
        """The acting seat's player."""
        return self.players[self.seat]

    @property
    def active(self) -> tuple[int, ...]:
        """The seats that have not left."""
        return self._still_in(range(len(self.players)))

    @property
    def opponents(self) -> list[int]:
        """The seats that have not left, other than the acting one."""
        if self.forfeits:
            return [seat for seat in self.active if seat != self.seat]
        return [*range(self.seat), *range(self.seat + 1, len(self.players))]

    @property
    def teams(self) -> tuple[tuple[int, ...], ...]:
        """The seats that play together. Unless the setting `teams` says otherwise, each is alone."""
        return self._rules.teams[len(self.players)]

    @property
    def stack(self) -> tuple[Tile, ...]:
        """Top first. Its order is secret, so what is legal must not depend on it."""
        is_unknown = self._unknown and self._unknown.stack_from != len(self._deck) - self._dealt
        return hidden_tiles(stack_of(self), NOBODY, is_unknown)

    @property
    def removed(self) -> tuple[Tile, ...]:
        """The tiles that were put away unseen. What is legal must not depend on which they are."""
        return hidden_tiles(self._removed, NOBODY, self._unknown and self._unknown.removed)

    @property
    def questions(self) -> tuple[Question, ...]:
        """The decisions that wait, the next one first, once for each seat that is still to answer."""
        for ask in self._asks:
            note_read(audiences.of_payload(ask), self)
        return tuple(Question(ask.decision, seat, ask.payload) for ask in self._asks for seat in ask.seats)

    @property
    def phase(self) -> Phase:
        """The kind of decision that the game waits for."""
        if self._asks:
            return Phase.DECISION
        return Phase.BONUS if self.waiting else self._step.phase

    @property
    def step(self) -> str:
        """The name of the `TurnStep` that the turn goes on from, once nothing waits."""
        return self._step.name

    @property
    def has_placed(self) -> bool:
        """Whether this turn's placement, or the pass that stands for it, is made."""
        return self._step.is_after_placing

    @property
    def discarded(self) -> tuple[Tile, ...]:
        """The tiles that have left the game in the open."""
        earlier, tiles = self._discards, []
        while earlier:
            earlier, tile = earlier
            tiles.append(tile)
        return tuple(reversed(tiles))

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._step.following is None

    @property
    def options(self) -> Mapping[str, Any]:
        """The value of every option of the ruleset."""
        return self._rules.options

    @property
    def scenes(self) -> tuple[str, ...]:
        """The name of every scene."""
        return self._rules.scenes

    @property
    def halves(self) -> Mapping[str, HalfKind]:
        """Each kind of half by its name, with the fields of its `Half` as they are in force."""
        return self._rules.halves

    @property
    def bonuses(self) -> Collection[str]:
        """The scenes that have a bonus."""
        return self._rules.bonuses.keys()

    @property
    def hand_size(self) -> int:
        """The number of tiles that the acting seat refills to."""
        return self._rules.hand_sizes[len(self.players)][self.seat]

    @property
    def pool_size(self) -> int:
        """The number of tiles that the pool is dealt back up to."""
        return self._rules.pool_size

    @property
    def discard_with(self) -> tuple[int, ...]:
        """The numbers of players with which a turn ends in a discard."""
        return self._rules.discard_with

    @property
    def connecting(self) -> Mapping[str, Cells]:
        """By half, where on the acting seat's board it would touch a living half that it matches."""
        return self.players[self.seat]._connecting

    @property
    def clashing(self) -> Mapping[str, Cells]:
        """By half, where on the acting seat's board it would clash with a living half that it touches."""
        return self.players[self.seat]._clashing

    @property
    def off_ground(self) -> Mapping[str, Cells]:
        """By half, the cells of the acting seat's board whose terrain is not among its `lies_on`."""
        return self.players[self.seat]._tables.off_ground

    @property
    def other_tokens(self) -> Mapping[str, Cells]:
        """By half, the acting seat's unclaimed tokens that it does not match, if it claims tokens at all."""
        return self.players[self.seat]._other_tokens

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's score as things stand."""
        if self._result:
            return self._result.scores
        return tuple([score_of(self, seat) for seat in range(len(self.players))])

    @property
    def standings(self) -> tuple[tuple[int, ...], ...]:
        """For each seat, its score followed by the value of each `TieBreak`."""
        breaks = self._rules.tie_breaks
        return tuple(
            (score, *(rule.value(self, seat) for rule in breaks)) for seat, score in enumerate(self.scores)
        )

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won, or none until the game is over."""
        if self._result:
            return self._result.winners
        return winners_of(self) if self.is_over else ()

    @property
    def places(self) -> tuple[int, ...]:
        """Each seat's final place, from 1, or none until the game is over. Equal seats share a place."""
        if self._result:
            return self._result.places
        return places_of(self, self.winners, self.scores) if self.is_over else ()

    def score_parts(self, seat: int) -> dict[str, int]:
        """A seat's score, by the name of each `Score`."""
        return {name: part.value(self, self._whose(seat)) for name, part in self._rules.scores.items()}

    def tiles(self, holder: Holder) -> tuple[Tile, ...]:
        """The tiles of a `holder`: the pool, or a seat's hand."""
        return self.pool if holder == POOL else self.players[self._whose(holder)].hand

    def markers_left(self, kind: str = PLAIN, *, seat: int | None = None) -> int:
        """How many markers of a kind the seat has that are not on a tile."""
        marker = self._whose(seat), kind
        known("MarkerKind", kind, self._rules.markers)
        left = self._rules.markers[kind]
        for tiles in (self.pool, *[player._hand for player in self.players]):
            for tile in tiles:
                if tile.marker == marker:
                    left -= 1
        return left

    def recall(self, memory: Memory[T], *, seat: int | None = None) -> T:
        """The value that is kept in a `memory`, or its default."""
        key, default = self._slot(memory, seat)
        if self._rules.has_secrets:
            note_read(audiences.of_memory(self._rules, *key), self)
        return self._kept.get(key, default)  # type: ignore[return-value]

    @property
    def can_place(self) -> bool:
        """Whether the acting seat has a placement by any `Way` that applies."""
        return bool((self._placements or first_way(self))[1])

    def placements(self, way: str | None = None) -> list[Placement]:
        """Every placement that the acting seat has by a `way`, which by default extends its tribe."""
        return [Placement(p.tile, p.first, p.second) for p in placements(self, self._way(way))]

    def why_not_place(self, tile: Tile, first: Cell, second: Cell, way: str | None = None) -> str | None:
        """Why a `tile` on the cells `first` and `second` is not among `placements(way)`, or None if it is."""
        refusal = placement_refusal(self, Place(tile, first, second), self._way(way))
        return refusal and refusal.reason

    def earning(self, points: str, half: str, cell: Cell, usual: int, cause: str = "") -> tuple[int, str]:
        """What a `half` on a `cell` earns in place of the `usual` `points`, after every `Earning`.

        With the amount comes a `cause` to pass to `gain`, which credits each with its own change. It reads as
        the clause of the last one that made any. To add amounts up, pass each call the cause from the last.
        """
        for rule in self._rules.earnings:
            if rule.points == points and (changed := max(0, rule.amount(self, half, cell, usual))) != usual:
                change = (changed - usual, 0) if points == "food" else (0, changed - usual)
                usual, cause = changed, _Credit.of(cause, rule.clause, *change)
        return usual, cause

    # Points, counters, memories, chance and questions.

    def gain(self, *, food: int = 0, shelter: int = 0, seat: int | None = None, cause: str = "") -> Game:
        """Add to a seat's `food` and `shelter`. Neither total goes below 0."""
        if type(food) is not int or type(shelter) is not int:
            wrong = shelter if type(food) is int else food
            raise PluginError(f"points are whole numbers, not {quote(wrong)}")
        player = self.players[seat := self.seat if seat is None else self._whose(seat)]
        if food < 0 or shelter < 0:
            food, shelter = max(food, -player.food), max(shelter, -player.shelter)
        if not (food or shelter or type(cause) is _Credit):
            return self
        player = _with_points(player, player.food + food, player.shelter + shelter)
        if player.food > HUGE or player.shelter > HUGE:
            raise PluginError("a seat cannot have more than 10**100 points")
        if type(cause) is _Credit:
            shares = cause.shares(food, shelter)
            return self._with(seat, player)._emit(events.Gained, seat, food, shelter, str(cause), shares)
        return self._with(seat, player)._emit(events.Gained, seat, food, shelter, cause or CAUSE.get())

    def lose(self, *, food: int = 0, shelter: int = 0, seat: int | None = None) -> Game:
        """Subtract from a seat's `food` and `shelter`, stopping at 0."""
        return self.gain(food=-food, shelter=-shelter, seat=seat)

    def count(self, counter: str, amount: int, *, seat: int | None = None) -> Game:
        """Add an `amount` to a seat's `counter`. A negative one subtracts, stopping at 0."""
        known("Counter", counter, self._rules.counters)
        if type(amount) is not int:
            raise PluginError(f"a counter holds whole numbers, not {quote(amount)}")
        player = self.players[seat := self._whose(seat)]
        before = player.counters.get(counter, 0)
        if not (amount := max(amount, -before)):
            return self
        if before + amount > HUGE:
            raise PluginError("a counter cannot hold more than 10**100")
        player = evolve_player(player, counters=with_value(player.counters, counter, before + amount, 0))
        return self._with(seat, player)._emit(events.Counted, seat, counter, amount, CAUSE.get())

    def keep(self, memory: Memory[T], value: T, *, seat: int | None = None) -> Game:
        """Keep a `value` in a `memory`. It has the type of the memory's default, unless that is None."""
        key, default = self._slot(memory, seat)
        kept = as_plain(value, f'the value for the Memory "{memory.name}"')
        if not suits(kept, default):
            raise PluginError(
                f'the Memory "{memory.name}" holds {type(default).__name__}, not {quote(value)}'
            )
        game = evolve(self, kept=with_value(self._kept, key, kept, default))
        return game._emit(events.Kept, self._whose(seat), memory.name, kept, CAUSE.get())

    def roll(self, sides: int = 6, *, secret: bool = False) -> tuple[Game, int]:
        """Roll a die: the game that follows, and a number from 1 to `sides`.

        A `secret` roll emits no event.
        """
        if type(sides) is not int or sides < 1:
            raise PluginError(f"a die has a whole number of sides from 1, not {quote(sides)}")
        (note_read if secret else note_use)(NOBODY, self)
        seed, rolls = self._die
        game, value = evolve(self, die=(seed, rolls + 1)), _below(sides, seed, rolls + 1) + 1
        note("roll", CAUSE.get())
        return game if secret else game._emit(events.Rolled, self.seat, sides, value, CAUSE.get()), value

    def ask(
        self,
        decision: str,
        payload: Plain = None,
        *,
        seat: int | None = None,
        seats: Iterable[int] | None = None,
    ) -> Game:
        """Have a seat, or several `seats`, answer a `decision` before the turn goes on.

        Its functions get the `payload`. By default, one that is answered together is put to every active
        seat. A seat that has left, or has no legal answer, is skipped.
        """
        known("Decision", decision, self._rules.decisions)
        move = self._rules.decisions[decision]
        payload = as_plain(payload, f'the payload for the Decision "{decision}"')
        if seats is None:
            asked = self.active if move.together and seat is None else self._still_in([self._whose(seat)])
        elif seat is None:
            asked = self._still_in(self._seats(seats))
        else:
            raise PluginError("ask takes seat= or seats=, not both")
        is_secret = KNOWS_A_SECRET.get() is not False if move.secret is None else move.secret
        if WATCH.get():  # a preview has come this far only on what its viewer knows
            is_secret = False
        groups = [tuple(sorted(asked))] if move.together and asked else [(one,) for one in asked]
        game = evolve(
            self, asks=(*self._asks, *[Ask(decision, group, payload, is_secret) for group in groups])
        )
        for one in asked:
            game = game._emit(events.Asked, one, decision, CAUSE.get())
        return game

    def announce(self, text: str, *, to: Iterable[int] | None = None) -> Game:
        """Put a sentence in the log, for everyone or only for the seats that it is `to`.

        The `text` may use `{seat}`, or be a `Phrase` whose values are phrases or what a `Memory` can hold.
        """
        if not isinstance(text, str):
            raise PluginError(f"announce takes a sentence or a Phrase, not {quote(text)}")
        names_seat = "seat" in placeholders(getattr(text, "template", text))
        phrase: Phrase = phrased(text, CAUSE.get(), **({"seat": Seat(self.seat)} if names_seat else {}))
        told = EVERYONE if to is None else tuple(sorted(self._seats(to)))
        return self._emit(
            events.Announced, self.seat, plain_phrase(phrase, "an announcement"), told, CAUSE.get()
        )

    # Tiles that are not on a board, and their markers.

    def move(self, tile: Tile, source: Pile, target: Pile, *, top: bool = False) -> Game:
        """Move a `tile` from a `source` to a `target`: a seat's hand, the `POOL` or the discards (`OUT`).

        The target may also be the `STACK`, at its bottom unless `top`. A marker stays on the tile while it is
        in the pool or a hand, and otherwise returns to its owner.
        """
        game = self._with_pile(source, without(self._holding(source, tile), tile))
        game = game._with_more(target, (tile,), top)
        return game._emit(events.TileMoved, self.seat, tile, source, target, CAUSE.get())

    def deal(self, count: int = 1, target: Pile = POOL, *, at_once: bool = False) -> Game:
        """Deal `count` tiles from the top of the stack to a `target`, or fewer if the stack runs out.

        Reactions follow each tile, or with `at_once` wait until all have arrived.
        A seat that has left gets none.
        """
        if target == STACK:
            raise PluginError("cannot deal to the stack; deal to the pool, a seat, or out")
        if self.forfeits and isinstance(target, int) and self._whose(target) not in self.active:
            return self
        game = self
        for size in (count,) if at_once else (1,) * count:
            if size > 0 and (dealt := game._deck[game._dealt : game._dealt + size]):
                note_use(NOBODY, game)
                if game._unknown:
                    game = game._knowing(game._unknown.stack_from - len(dealt))
                if target == POOL:
                    game = _with_deal(game, game._dealt + len(dealt), game.pool + dealt)
                else:
                    game = evolve(game, dealt=game._dealt + len(dealt))._with_more(target, dealt)
                for tile in dealt if game._logs != "no" or events.TileMoved in game._rules.reactions else ():
                    game = game._emit(events.TileMoved, game.seat, tile, STACK, target, CAUSE.get())
        return game

    def shuffle(self) -> Game:
        """Shuffle the stack, with the game's own die."""
        note_use(NOBODY, self)
        stack, (seed, rolls) = list(stack_of(self)), self._die
        for last in range(len(stack) - 1, 0, -1):
            other = _below(last + 1, seed, rolls := rolls + 1)
            stack[last], stack[other] = stack[other], stack[last]
        return evolve(self, deck=tuple(stack), dealt=0, die=(seed, rolls))._knowing(0)._changed("stack")

    def put_away(self, count: int) -> Game:
        """Remove `count` tiles unseen from the top of the stack. A negative count brings the latest back."""
        tiles, edge = self._removed + stack_of(self), max(0, len(self._removed) + count)
        return evolve(self, removed=tiles[:edge], deck=tiles[edge:], dealt=0)._knowing(0)._changed("stack")

    def mark(self, tile: Tile, holder: Holder, kind: str = PLAIN) -> Game:
        """Put one of the acting seat's markers of a `kind` on an unmarked `tile` that a `holder` has."""
        tiles = self._holding(holder, tile)
        if tile.marker or self.markers_left(kind) < 1:
            raise PluginError(f"cannot mark {tile}: {'it has a marker' if tile.marker else 'none is left'}")
        marked = Tile(tile.first, tile.second, Marker(self.seat, kind))
        game = self._with_pile(holder, _swapped(tiles, tile, marked))
        return game._emit(events.Marked, self.seat, marked, holder, CAUSE.get())

    def unmark(self, tile: Tile, holder: Holder) -> Game:
        """Return the marker on a `tile` that a `holder` has to its owner."""
        tiles = self._holding(holder, tile)
        if not tile.marker:
            raise PluginError(f"cannot unmark {tile}: it has no marker")
        game = self._with_pile(holder, _swapped(tiles, tile, tile.unmarked))
        return game._emit(events.Unmarked, self.seat, tile, holder, CAUSE.get())

    # Boards, and the tiles and pieces on them.

    def place(
        self,
        tile: Tile,
        first: Cell,
        second: Cell,
        *,
        food: bool = True,
        bonuses: bool = True,
        way: str | None = None,
    ) -> Game:
        """Place a `tile` on `first` and `second`, as one of `placements(way)`, and give what that earns.

        It does not count as the turn's placement. `food` and `bonuses` say whether it earns those.
        """
        place, rules = Place(tile, first, second), self._way(way)
        is_listed = place in placements(self, rules, (tile,) if tile in self.me.hand else ())
        if not is_listed and (reason := self.why_not_place(tile, first, second, way)):  # the slower question
            raise PluginError(f"cannot place {tile} on {first} and {second}: {reason}")
        return self._placed(place, rules, CAUSE.get(), self._step, food, bonuses)

    def abandon(self, *, seat: int | None = None) -> Game:
        """Make a seat's living tiles abandoned, if it has any."""
        player = self.players[seat := self._whose(seat)]
        if not player.tiles:
            return self
        player = player._with_tiles((), player.abandoned + player.tiles)
        return self._with(seat, player)._emit(events.Abandoned, seat, CAUSE.get())

    def lift(self, placed: Placement, target: Pile = OUT, *, seat: int | None = None) -> Game:
        """Take a living or abandoned tile off a seat's board, where it is `placed`, to a `target`."""
        player = self.players[seat := self._whose(seat)]
        if placed not in player.tiles + player.abandoned:
            raise PluginError(f"cannot lift {quote(placed)}: it is not among p{seat}'s tiles or abandoned")
        living, abandoned = ([p for p in part if p != placed] for part in (player.tiles, player.abandoned))
        game = self._with(seat, player._with_tiles(living, tuple(abandoned)))
        return game._with_more(target, (placed.tile,))._changed("board", seat)

    def lay(
        self, placed: Placement, source: Pile, *, abandoned: bool = False, seat: int | None = None
    ) -> Game:
        """Put a tile from a `source` on empty cells of a seat's board, as `placed`, living or `abandoned`.

        It does not check the placement rules, and earns nothing.
        """
        seat, (tile, first, second) = self._whose(seat), placed
        game = self._with_pile(source, without(self._holding(source, tile), tile))
        player = game.players[seat]
        problem: str | None = shape_misfit(player.board.cells, tile, first, second)
        if problem or any(cell in player.occupied | player.token_cells for cell in (first, second)):
            raise PluginError(f"cannot lay {placed}: {problem or 'a tile, piece or token is in the way'}")
        new = Placement(tile.unmarked, first, second)
        if abandoned:
            player = player._with_tiles(player.tiles, (*player.abandoned, new))
        else:
            player = player._with_tile(new, player._hand)
        return game._with(seat, player)._changed("board", seat)

    def set_board(self, board: Board | str, *, seat: int | None = None) -> Game:
        """Give a seat another `board`, or the text of one, while no tile or piece is on its own.

        The unclaimed tokens move over in reading order, and any that find no place are out of the game.
        """
        player = self.players[seat := self._whose(seat)]
        if player.occupied:
            raise PluginError(f"cannot change p{seat}'s board while a tile or a piece is on it")
        if not isinstance(board, Board):
            with at("set_board"):
                board = parse_board(str(board), self._rules.terrains)
        tokens = dict(zip(board.token_places, player.unclaimed.values(), strict=False))
        player = player._on_board(board, self._rules.tiles.on(board), tokens)
        return self._with(seat, player)._changed("board", seat)

    def put(self, piece: str, seat: int, cell: Cell) -> Game:
        """Put a `piece` on an empty `cell` of a `seat`'s board."""
        known("Piece", piece, self._rules.pieces)
        player = self.players[seat := self._whose(seat)]
        if cell not in player.empty - player.board.rock - player.board.waterfalls:
            raise PluginError(
                f"cannot put a {piece} on p{seat}'s {cell}: it is no empty plains, forest or cave"
            )
        game = self._with(seat, player._with_pieces({**player.pieces, cell: piece}))
        return game._emit(events.PiecePut, self.seat, piece, seat, cell, CAUSE.get())

    def remove(self, piece: str, seat: int, cell: Cell) -> Game:
        """Take a `piece` off a `cell` of a `seat`'s board."""
        player = self.players[seat := self._whose(seat)]
        if cell not in player.cells_with(piece):
            raise PluginError(f"cannot remove a {piece} from p{seat}'s {cell}: there is none")
        game = self._with(seat, player._with_pieces(with_value(player.pieces, cell, "", "")))
        return game._emit(events.PieceRemoved, self.seat, piece, seat, cell, CAUSE.get())

    # Tokens.

    def use_token(self, scene: str) -> Game:
        """Use the acting seat's held token of a `scene` as the turn's token, even if none is allowed."""
        if scene not in self.me.held:
            raise PluginError(f"cannot use the token {quote(scene)}: p{self.seat} does not hold it")
        rules, usual = self._rules, self._rules.usual["token"]
        game = evolve(self._with(self.seat, self.me._with_token(scene, "used", rules.tiles)), token_used=True)
        game = game._emit(events.TokenUsed, self.seat, scene, usual.clause)
        if token := rules.tokens.get(scene):
            return token.effect(game)
        return usual.effect(game, scene) if usual.effect else game

    def win_token(self, scene: str, *, seat: int | None = None) -> Game:
        """Make a seat's unclaimed or used token of a `scene` held."""
        player = self.players[seat := self._whose(seat)]
        if scene not in player.unclaimed.values() and scene not in player.used:
            raise PluginError(f"cannot win the token {quote(scene)}: p{seat} has none unclaimed or used")
        return self.move_token(scene, "held", seat=seat)

    def lose_token(self, scene: str, *, seat: int | None = None) -> Game:
        """Make a seat's held token of a `scene` used, with no effect.

        It does not count as the turn's token.
        """
        if scene not in self.players[seat := self._whose(seat)].held:
            raise PluginError(f"cannot lose the token {quote(scene)}: p{seat} does not hold it")
        return self.move_token(scene, "used", seat=seat)

    def move_token(
        self,
        scene: str,
        to: Cell | Literal["held", "used", "out"],
        *,
        seat: int | None = None,
        cause: str = "",
    ) -> Game:
        """Move a seat's token of a `scene` from wherever it is `to` a place: held, used, out of the game, or
        unclaimed on a cave or waterfall. A token that lies there already changes places with it."""
        known("Scene", scene, self._rules.scenes)
        player, kinds = self.players[seat := self._whose(seat)], self._rules.tiles
        if to not in ("held", "used", OUT):
            if not isinstance(to, Cell) or to not in player.board.token_places or to in player.occupied:
                raise PluginError(
                    f'a token goes to "held", "used", "out" or an empty cave or waterfall, not {quote(to)}'
                )
            if (other := player.token_on(to)) and other != scene:
                pile = "held" if scene in player.held else "used" if scene in player.used else OUT
                was = next((cell for cell, token in player.unclaimed.items() if token == scene), pile)
                player = player._with_token(other, was, kinds)
        game = self._with(seat, player._with_token(scene, to, kinds))
        if to in ("held", "used"):
            kind = events.TokenWon if to == "held" else events.TokenLost
            return game._emit(kind, seat, scene, cause or CAUSE.get())
        return game._changed("tokens", seat)

    # Bonuses, the turn, and the order of reactions.

    def award(self, scene: str) -> Game:
        """Give the acting seat a `scene`'s bonus, at once if it has no choices, and otherwise to wait."""
        known("Bonus", scene, self._rules.bonuses)
        bonus = self._rules.bonuses[scene]
        if bonus.takes:
            return self.earn(scene)
        return bonus.follow(self._emit(events.BonusUsed, self.seat, scene, bonus.clause))

    def earn(self, scene: str, *, cause: str = "") -> Game:
        """Add a `scene`'s bonus to those that wait. The acting seat must be the one whose turn it is.

        For a scene that has no bonus, it does nothing.
        """
        if scene not in self._rules.bonuses:
            known("Scene", scene, self._rules.halves)
            return self
        if self.seat != self.turn:
            raise PluginError(f"the {scene} bonus cannot wait for p{self.seat} in the turn of p{self.turn}")
        game = with_waiting(self, (*self.waiting, scene))
        return game._emit(events.BonusEarned, self.seat, scene, cause or CAUSE.get())

    def lapse(self, scene: str) -> Game:
        """Take away one waiting bonus of a `scene`."""
        if scene not in self.waiting:
            raise PluginError(f"the bonus {quote(scene)} cannot lapse, because it does not wait")
        game = with_waiting(self, without(self.waiting, scene))
        return game._emit(events.BonusLapsed, self.turn, scene, False, CAUSE.get())

    def reorder(self, seats: Iterable[int]) -> Game:
        """Say which `seats` are still to play in this round, in place of `upcoming`.

        A seat may come twice. Between rounds, it orders the coming one, in place of the `TurnOrder`.
        """
        upcoming = self._still_in(map(self._whose, seats))
        game = evolve(self, upcoming=upcoming, step=self._step.if_reordered or self._step)
        return game._changed("order")

    def skip_turn(self, *, seat: int | None = None) -> Game:
        """Have a seat miss its next turn, in this round or a later one."""
        return evolve(self, skips=tuple(sorted((*self.skips, self._whose(seat)))))._changed("skips", seat)

    def set_turn(
        self,
        *,
        step: str | None = None,
        round: int | None = None,
        token_used: bool | None = None,
        passed: bool | None = None,
    ) -> Game:
        """Change the turn: the `step` that it goes on from, its `round`, `token_used` or `passed`."""
        if step is not None:
            known("TurnStep", step, self._rules.steps)
        if round is not None and (type(round) is not int or not 1 <= round <= LARGEST):
            raise PluginError(f"a round is a whole number from 1, not {quote(round)}")
        return evolve(
            self,
            step=self._step if step is None else self._rules.steps[step],
            round=round or self.round,
            token_used=self.token_used if token_used is None else bool(token_used),
            passed=self.passed if passed is None else bool(passed),
        )._changed("turn")

    def at_once(self, effect: Callable[[Game], Game]) -> Game:
        """Make all the changes of an `effect`, and only then emit its events and run their reactions."""
        after = effect(evolve(self, logs="deferring", log=()))
        game = evolve(after, logs=self._logs, log=self._log)
        for event in after._log:
            game = game._logged(event)._reacted(event)
        return game

    # What the methods above share.

    def _whose(self, seat: object) -> int:
        if seat is None:
            return self.seat
        if isinstance(seat, int) and 0 <= seat < len(self.players):
            return int(seat)
        problem = f"{quote(seat)} is not a seat; this game has seats 0 to {len(self.players) - 1}"
        raise PluginError(
            f"{problem}, and its piles are POOL, STACK and OUT" if isinstance(seat, str) else problem
        )

    def _seats(self, seats: Iterable[int]) -> Iterable[int]:
        """Each once, in the order given."""
        if not isinstance(seats, Iterable):
            raise PluginError(f"expected a list of seats, not {quote(seats)}")
        return dict.fromkeys(map(self._whose, seats))

    def _still_in(self, seats: Iterable[int]) -> tuple[int, ...]:
        if not self.forfeits:
            return tuple(seats)
        left = dict(self.forfeits)
        return tuple([seat for seat in seats if seat not in left])

    def _slot(self, memory: Memory[T], seat: int | None) -> tuple[tuple[str, int | None], Plain]:
        found = self._rules.memories.get(getattr(memory, "name", ""))
        if found is None:
            if isinstance(memory, str) and memory in self._rules.memories:
                raise PluginError(f'pass the Memory object itself, and not its name "{memory}"')
            name = getattr(memory, "name", memory)
            raise PluginError(f"{quote(name)} is not a Memory of this ruleset; return it from sapiens_state")
        if found.per_seat:
            return (found.name, self._whose(seat)), found.default
        if seat is not None:
            raise PluginError(
                f'the Memory "{found.name}" is shared by all seats; to pass seat=, give it per_seat=True'
            )
        return (found.name, None), found.default

    def _way(self, name: str | None) -> WayRules:
        name = self._rules.default_way if name is None else name
        known("Way", name, self._rules.ways)
        return self._rules.ways[name]

    def _holding(self, holder: Pile, tile: Tile) -> tuple[Tile, ...]:
        """The tiles of a pile that must have this one."""
        if holder == STACK:
            raise PluginError("the stack is hidden, so no tile can be picked out of it; use deal")
        tiles = self.discarded if holder == OUT else self.tiles(holder)
        if tile not in tiles:
            if type(tile) is not Tile:
                raise PluginError(f"expected a Tile, not {quote(tile)}; make one with Tile.parse")
            raise PluginError(f"{tile} is not in {events.pile_phrase(holder)}; there are: {listed(tiles)}")
        return tiles

    def _with(self, seat: int, player: Player) -> Game:
        return _with_players(self, replaced(self.players, seat, player), self._step)

    def _with_pile(self, pile: Pile, tiles: tuple[Tile, ...]) -> Game:
        if pile == POOL:
            return evolve(self, pool=tiles)
        if pile == STACK:
            return evolve(self, deck=tiles, dealt=0)
        if pile == OUT:
            return evolve(self, discards=chained(tiles))
        return self._with(seat := self._whose(pile), with_hand(self.players[seat], tiles))

    def _with_more(self, pile: Pile, tiles: tuple[Tile, ...], top: bool = False) -> Game:
        if pile != STACK and pile != OUT:
            held = self.pool if pile == POOL else self.players[self._whose(pile)]._hand
            return self._with_pile(pile, held + tiles)
        tiles = tuple([tile.unmarked for tile in tiles])
        if pile == OUT:
            return evolve(self, discards=chained(tiles, self._discards))
        stack = stack_of(self)
        game = self._with_pile(STACK, tiles + stack if top else stack + tiles)
        # At a real table, tiles that go underneath are known only if all those above them are.
        if self._unknown and (top or self._unknown.stack_from >= len(stack)):
            return game._knowing(self._unknown.stack_from + len(tiles))
        return game

    def _knowing(self, count: int) -> Game:
        """At a real table, the game in which so many tiles on top of the stack are known.

        Fewer than none means that a stand-in was dealt.
        """
        if not self._unknown or self._unknown.stack_from == ANY_DRAW:
            return self
        if count < 0:
            raise SetupError(
                "a tile is drawn from a stack that nobody knows; give it first, with state.arranged([tile])"
            )
        return evolve(self, unknown=self._unknown._replace(stack_from=count))

    def _placed(self, place: Place, way: WayRules, cause: str, step: Step, food: bool, bonuses: bool) -> Game:
        """Make a placement that is known to be legal, after which the turn goes on from a `step`."""
        seat, player, tile = self.seat, self.me, place.tile
        connecting, shifts = player._connecting._bits, player._connecting._layout.shifts
        cells: tuple[Cell, ...] = ()
        connected: tuple[tuple[str, Cell], ...] = ()
        on_caves: tuple[tuple[str, Cell], ...] = ()
        for half, cell in (tile.first, place.first), (tile.second, place.second):
            if connecting >> shifts[half] & cell._bit:
                cells, connected = (*cells, cell), (*connected, (half, cell))
            if player.board.caves._bits & cell._bit:
                on_caves += ((half, cell),)
        placed = Placement(tile.unmarked, place.first, place.second)
        placing = Placing(self, placed, connected, on_caves, way.name, food, bonuses)
        event = events.Placed(seat, tile, place.first, place.second, cells, cause)
        # The placement is logged first, but reactions to it wait for the early rewards.
        players = replaced(self.players, seat, player._with_tile(placed, without(player.hand, tile)))
        game = _with_players(self, players, step)._logged(event)
        for reward in way.early_rewards:
            game = reward.effect(game, placing)
        game = game._reacted(event, is_open=True)
        for reward in way.late_rewards:
            game = reward.effect(game, placing)
        return game

    def _changed(self, what: str, seat: int | None = None) -> Game:
        return self._emit(events.Changed, self._whose(seat), what, CAUSE.get())

    def _emit(self, kind: Callable[..., events.Event], *fields: object) -> Game:
        """Log an event and run its reactions. If nobody listens, it is never made."""
        if self._logs == "no" and kind not in self._rules.reactions:
            return self
        event = kind(*fields)
        return self._logged(event)._reacted(event)

    def _logged(self, event: events.Event) -> Game:
        return self if self._logs == "no" else evolve(self, log=(*self._log, event))

    def _reacted(self, event: events.Event, is_open: bool = False) -> Game:
        """`is_open` saves asking who sees an event that is known to be public."""
        reactions = self._rules.reactions.get(type(event))
        if not reactions or self._logs == "deferring" or (not is_open and events.is_no_gain(event)):
            return self
        game, is_secret = self, not is_open and audiences.of_event(self._rules, event) is not EVERYONE
        for reaction in reactions:
            game = reaction.effect(game, event, secret=is_secret)  # type: ignore[call-arg]
        return game


if TYPE_CHECKING:
    from attrs import evolve as evolve
else:
    evolve = quick_evolve(Game)
_with_players = quick_evolve(Game, "players", "step")
_with_points = quick_evolve(Player, "food", "shelter")
with_waiting = quick_evolve(Game, "waiting")
_with_deal = quick_evolve(Game, "dealt", "pool")


class _Credit(str):
    """The clause of the last `Earning` to change an amount, with what each has changed."""

    usual_cause: str
    changes: Shares

    @staticmethod
    def of(earlier: str, clause: str, food: int, shelter: int) -> _Credit:
        credit = _Credit(clause)
        credit.usual_cause = getattr(earlier, "usual_cause", earlier)
        credit.changes = (*getattr(earlier, "changes", ()), (clause, food, shelter))
        return credit

    def shares(self, food: int, shelter: int) -> Shares:
        """What the changes do not account for is the share of the rule that pays."""
        food -= sum(change for _, change, _ in self.changes)
        shelter -= sum(change for _, _, change in self.changes)
        usual = [(self.usual_cause or CAUSE.get(), food, shelter)] if food or shelter else []
        return *usual, *self.changes


def known(kind: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        if type(name).__name__ == kind:
            raise PluginError(f'pass the name "{vars(name)["name"]}", and not the {kind} itself')
        raise PluginError(f"{unknown(kind, name, names)}; a hook must return it first")


def with_value(table: Mapping[K, T], key: K, value: T, default: T) -> Mapping[K, T]:
    """A changed copy that leaves out defaults, so that equal games hold equal tables."""
    changed = {**table, key: value}
    if value == default:
        del changed[key]
    return MappingProxyType(changed)


def chained(tiles: Iterable[Tile], earlier: Chain = ()) -> Chain:
    for tile in tiles:
        earlier = earlier, tile
    return earlier


def replaced(items: tuple[T, ...], at: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[at] = item
    return tuple(changed)


def _swapped(tiles: tuple[Tile, ...], old: Tile, new: Tile) -> tuple[Tile, ...]:
    return replaced(tiles, tiles.index(old), new)


def _below(limit: int, seed: int, roll: int) -> int:
    """SplitMix64, which gives its n-th number straight from the seed and n."""
    bits = (seed + roll * 0x9E3779B97F4A7C15) & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return (bits ^ bits >> 31) * limit >> 64


# What formats and tools need of a game, and plugins do not.


def under(game: Game, rules: Tables) -> Game:
    """The same moment under other rules, which must have the same steps and things."""
    players = []
    for seat, old in enumerate(game.players):
        player = old._on_board(old.board, rules.tiles.on(old.board), dict(old.unclaimed))
        players.append(with_hand_audience(player, audiences.of_pile(rules, seat)))
    return evolve(game, rules=rules, players=tuple(players), step=rules.steps[game.step], seat=game.turn)


def legal_actions(game: Game) -> tuple[Action, ...]:
    """The legal actions of a game that is at a decision."""
    return game._legal


def score_of(game: Game, seat: int) -> int:
    """One of `game.scores`, without working out the others."""
    return sum([part.value(game, seat) for part in game._rules.scores.values()])


def score_with(game: Game, seat: int, food: int, shelter: int) -> int:
    """The score that a seat would have with other points."""
    return score_of(game._with(seat, _with_points(game.players[seat], food, shelter)), seat)


def with_turn_and_hand(game: Game, seat: int, hand: tuple[Tile, ...]) -> Game:
    """Only for asking what a seat could place with some tiles."""
    return (game if seat == game.seat else evolve(game, seat=seat))._with_pile(seat, hand)


def usual_placements(game: Game) -> tuple[Place, ...]:
    """`game.placements()` as actions, which is quicker."""
    return placements(game, game._rules.ways[game._rules.default_way])


def stack_of(game: Game) -> tuple[Tile, ...]:
    """Unlike `game.stack`, which is for rules, this has a real table's stand-ins and notes no read."""
    return game._deck[game._dealt :]


def removed_of(game: Game) -> tuple[Tile, ...]:
    return game._removed


def asks_of(game: Game) -> tuple[Ask, ...]:
    return game._asks


def fixed_result(game: Game) -> Result | Literal[False]:
    return game._result


def die_of(game: Game) -> tuple[int, int]:
    """The seed, and the number of rolls so far."""
    return game._die


def unknown_of(game: Game) -> Unknown | Literal[False]:
    """False unless the game is at a real table."""
    return game._unknown


def kept_by(game: Game, seat: int | None) -> dict[str, Plain]:
    """The memories of a seat, or of the table, that are not at their defaults."""
    return {name: game._kept[name, seat] for name in game._rules.memories if (name, seat) in game._kept}


def value_of(game: Game) -> tuple[object, ...]:
    """What makes two games equal."""
    return (
        *(game._rules.identity, game.players, game.pool, stack_of(game), game._removed, game.discarded),
        *(game._die, frozenset(game._kept.items()), game.round, game.turn, game.upcoming, game.skips),
        *(game.step, game.token_used, game.passed, game.waiting, game._asks, game._unknown),
        *(game.forfeits, game._result),
    )
