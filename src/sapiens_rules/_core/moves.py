"""Moves: one way to list, refuse and run every kind of action.

`Move` does all three. Its subclasses say only what is particular to a kind: when it is due, what the core
does before the plugin's effect, and the reasons to give when the plugin gives none.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, cast

from .._model import actions, events
from .._model.actions import Action, parts
from .._model.cells import Cell, Cells
from .._model.errors import IllegalActionError, quote
from .._model.phrases import Phrase, phrased
from .._model.plain import LARGEST
from .._model.tiles import POOL, Arguments, Seat, Tile, is_name, without
from .._model.words import Slot, Word, slot_words
from . import audiences
from .blame import Author
from .frozen import quick_evolve
from .game import Game, evolve, replaced, with_waiting
from .halves import ActionTable, Allowance
from .placement import Refusal, first_way, placement_refusal, refuse, veto
from .player import with_hand

if TYPE_CHECKING:
    from .definitions import Bonus, Decision, ExtraAction, UsualAction
    from .tables import Tables
    from .turn import Step

T = TypeVar("T")
A = TypeVar("A", bound=Action)
MOST_CHOICES = 200_000  # a huge counter in a save could otherwise make the listing fill the memory
_after_taking = quick_evolve(Game, "step", "pool", "players")
_after_discarding = quick_evolve(Game, "step", "pool", "discards")
_UNEXPLAINED = Phrase(
    "unexplained",
    "it is not listed, though no rule refuses it: some rule gives another answer each time it is asked",
)


class Move(Generic[A]):
    """A kind of action as a ruleset has it. The definition's functions are guarded, but for `choices`."""

    def __init__(
        self,
        definition: UsualAction | Bonus | Decision | ExtraAction,
        author: Author,
        scenes: tuple[str, ...],
        allowance: Allowance,
    ) -> None:
        self.name, self.clause, self.author, self.scenes = definition.name, definition.clause, author, scenes
        self.takes: tuple[Slot, ...] = getattr(definition, "takes", None) or _TAKES.get(type(self), ())
        self.words = slot_words(self.takes)
        self.prompt: str | Callable[..., str] = getattr(definition, "prompt", "")
        self.when: Callable[[Game], object] | None = getattr(definition, "when", None)
        self.choices: Callable[..., Iterable[Any]] | None = definition.choices
        self.explain, self.effect = definition.explain, definition.effect
        self.actions = self._actions if author.is_base else author.guard(self._actions)
        self._lookup = ActionTable(self._checked_action, allowance).__getitem__

        @lru_cache
        def lookup_by_cell(start: tuple[object, ...]) -> Callable[[Cell], Action]:
            table = ActionTable[Cell, Action](lambda cell: self._checked_action((*start, cell)), allowance)
            return table.__getitem__

        self._lookup_by_cell = lookup_by_cell

    # Listing.

    def listed(self, game: Game) -> tuple[Action, ...]:
        """Each choice once, in the plugin's order. Vetoes have not been asked."""
        return self.actions(game) if self.when is None or self.when(game) else ()

    def _actions(self, game: Game) -> tuple[Action, ...]:
        if self.choices is None:
            return (self._lookup(()),)
        choices = self.choices(game, *self._payload(game))
        if type(choices) is dict and Cells in map(type, choices.values()):
            return self._on_cells(choices)
        if isinstance(choices, set | frozenset | str):
            self.author.fail(
                f"choices must come in a fixed order, so give a list, not a {type(choices).__name__}"
            )
        if len(listed := [*islice(choices, MOST_CHOICES + 1)]) > MOST_CHOICES:
            self.author.fail(f"it gives more than {MOST_CHOICES:,} choices")
        return (*map(self._lookup, dict.fromkeys(listed)),)

    def _on_cells(self, choices: dict[object, object]) -> tuple[Action, ...]:
        """Each key with each of its cells."""
        found: list[Action] = []
        for key, cells in choices.items():
            if type(cells) is not Cells:
                self.author.fail(f"a mapping of choices holds Cells throughout, not {quote(cells)}")
            found += map(self._lookup_by_cell(key if isinstance(key, tuple) else (key,)), cells)
        return tuple(found)

    def _checked_action(self, choice: object) -> Action:
        values = choice if isinstance(choice, tuple) else (choice,)
        words = tuple(map(as_word, values, self.words, repeat(self.scenes)))
        if len(values) != len(self.words) or None in words:
            self.author.fail(f"the choice {quote(choice)} does not fit takes, which asks for: {self.usage()}")
        return self.action(cast(Arguments, words))

    def action(self, choice: Arguments) -> Action:
        return actions.PluginAction(self.name, choice)

    def usage(self) -> str:
        """The notation with a placeholder for each word, such as `SEAT CELL`."""
        return " ".join(
            slot.name if isinstance(slot, Word) else "NUMBER" if isinstance(slot, range) else "|".join(slot)
            for slot in self.words
        )

    def _payload(self, game: Game) -> tuple[object, ...]:
        """What the definition's functions get after the game."""
        return ()

    def _arguments(self, action: A) -> Sequence[object]:
        """A plugin gets its seats back as it listed them. A `Seat` would print as `pp1` in `f"p{seat}"`."""
        return [int(word) if type(word) is Seat else word for word in _words(action)]

    # Running.

    def run(self, game: Game, action: A, step: Step) -> Game:
        """The game after a listed action. The turn goes on from `step`, which may be the next one."""
        return self.follow(evolve(game, step=step), *self._arguments(action), secret=self._is_secret(game))

    def follow(self, game: Game, *arguments: object, secret: bool = False) -> Game:
        """Run the definition's effect. `secret` says that its arguments may show something hidden."""
        if self.effect is None:
            return game
        return self.effect(game, *arguments, secret=True) if secret else self.effect(game, *arguments)

    def _is_secret(self, game: Game) -> bool:
        """Whether a choice may show something hidden, because the choices were made from it."""
        if not game._rules.has_secrets or self.author.is_base or audiences.WATCH.get():
            return False
        return audiences.reads_a_secret(self.actions, game)

    def _less(self, items: tuple[T, ...], item: T) -> tuple[T, ...]:
        try:
            return without(items, item)
        except ValueError:
            self.author.fail(f"its choices gave {quote(item)}, which is not there to {self.name}")

    # Refusing.

    def refusal(self, game: Game, action: A) -> Refusal | None:
        """What the rules have against an action of this kind."""
        if refusal := self._not_due(game, action):
            return refusal
        if self.when is not None and not self.when(game):
            return refuse(self._explained(game, action) or self._withheld(game), self.clause)
        return self._bad_choice(game, action) or veto(game._rules.vetoes, game, action)

    def _not_due(self, game: Game, action: A) -> Refusal | None:
        """Why the game is not at a point that offers this kind."""
        raise NotImplementedError

    def _withheld(self, game: Game) -> Phrase:
        """The reason to give when `when` does not hold."""
        text = '{seat} may not "{name}" as things stand'
        return Phrase("not-as-things-stand", text, seat=Seat(game.seat), name=self.name)

    def _explained(self, game: Game, action: A) -> str | None:
        return self.explain and self.explain(game, *self._payload(game), *self._arguments(action))

    def _bad_choice(self, game: Game, action: A) -> Refusal | None:
        if action in (listed := self.listed(game)):
            return None
        if reason := self._explained(game, action):
            return Refusal(refuse(reason, self.clause).reason, self.clause)
        text = '"{words}" is not a choice for {name} here; legal: {legal}'
        words = " ".join(map(str, _words(action)))
        others = tuple(map(str, unvetoed(game, listed)))
        more = Phrase("and-more", "{some} and {count} more", some=others[:6], count=len(others) - 6)
        legal = more if len(others) > 6 else others
        return Refusal(Phrase("not-a-choice", text, words=words, name=self.name, legal=legal), self.clause)


class ExtraMove(Move[actions.PluginAction]):
    """An `ExtraAction`."""

    def _not_due(self, game: Game, action: actions.PluginAction) -> Refusal | None:
        if not game._asks and self in (game._rules.bonus_extras if game.waiting else game._step.extras):
            return None
        text = '{duty} now, and "{name}" is not offered at this step'
        return Refusal(Phrase("not-at-this-step", text, duty=duty(game), name=self.name), self.clause)


class DecisionMove(Move[actions.PluginAction]):
    """The answer to a `Decision`."""

    def __init__(
        self, definition: Decision, author: Author, scenes: tuple[str, ...], allowance: Allowance
    ) -> None:
        super().__init__(definition, author, scenes, allowance)
        self.together, self.secret, self.guesses = definition.together, definition.secret, definition.guesses

    def _payload(self, game: Game) -> tuple[object, ...]:
        audiences.note_read(audiences.of_payload(game._asks[0]), game)
        return (game._asks[0].payload,)

    def run(self, game: Game, action: actions.PluginAction, step: Step) -> Game:
        ask, later = game._asks[0], game._asks[1:]
        if self.together:
            sealed = evolve(game, asks=(ask.answered(game.seat, action), *later), seat=game.turn)
            return sealed._emit(events.Answered, game.seat, self.name, action.choice, self.clause)
        arguments = *self._payload(game), *self._arguments(action)
        after = self.follow(
            evolve(game, asks=later), *arguments, secret=ask.is_secret or self._is_secret(game)
        )
        return evolve(after, seat=after.turn)

    def conclude(self, game: Game) -> Game:
        """The game once every seat has answered together, or has been skipped."""
        after, answers = evolve(game, asks=game._asks[1:], seat=game.turn), {}
        for seat, action in game._asks[0].answers:
            audiences.note_use(audiences.of_answer(seat), game)
            words = tuple(self._arguments(cast(actions.PluginAction, action)))
            answers[seat] = words[0] if len(words) == 1 else words
        return self.follow(after, *self._payload(game), answers, secret=True) if answers else after

    def _not_due(self, game: Game, action: actions.PluginAction) -> Refusal | None:
        if game._asks and game._asks[0].decision == self.name:
            return None
        text = '{duty} now, and nobody is asked to "{name}"'
        return Refusal(Phrase("not-asked", text, duty=duty(game), name=self.name), self.clause)


class BonusMove(Move[actions.UseBonus]):
    """One scene's `Bonus`. The usual action `bonus` says which of those that wait may be resolved."""

    def action(self, choice: Arguments) -> Action:
        return actions.UseBonus(self.name, choice)

    def run(self, game: Game, action: actions.UseBonus, step: Step) -> Game:
        usual, is_secret = game._rules.usual["bonus"], self._is_secret(game)
        game = with_waiting(game, usual._less(game.waiting, self.name))
        game = game._emit(events.BonusUsed, game.turn, self.name, self.clause)
        return usual.follow(self.follow(game, *self._arguments(action), secret=is_secret), self.name)

    def _not_due(self, game: Game, action: actions.UseBonus) -> Refusal | None:
        if game._asks or self.name not in game.waiting:
            text = "{duty} now, and no {scene} bonus can be resolved"
            return Refusal(Phrase("no-bonus-now", text, duty=duty(game), scene=self.name), self.clause)
        return game._rules.usual["bonus"].refusal(game, actions.UseBonus(self.name))


class UsualMove(Move[A]):
    """One of the core's own eight moves. Its `UsualAction` says when, and may add an effect."""

    kind: ClassVar[type[Action]]
    not_now = Phrase("not-now", "{duty} now")
    yields_to_decisions = False  # whether a waiting decision, and not its own clause, is why it is refused

    def _actions(self, game: Game) -> tuple[Action, ...]:
        if self.choices is None:
            return (self._lookup(()),)
        return (*map(self._lookup, dict.fromkeys(choices)),) if (choices := self.choices(game)) else ()

    def action(self, choice: Arguments) -> Action:
        return self.kind(*choice)

    def _not_due(self, game: Game, action: A) -> Refusal | None:
        if not game._asks and self.name in (("bonus", "skip") if game.waiting else game._step.offers):
            return None
        if game._asks and self.yields_to_decisions:
            return Refusal(self._withheld(game), game._rules.decisions[game._asks[0].decision].clause)
        return Refusal(self._withheld(game), self._clause_of_its_time(game._rules))

    def _clause_of_its_time(self, rules: Tables) -> str:
        return self.clause

    def _withheld(self, game: Game) -> Phrase:
        return phrased(self.not_now, "", duty=duty(game))

    def _bad_choice(self, game: Game, action: A) -> Refusal | None:
        return None if action in self.listed(game) else self._not_offered(game, action)

    def _not_offered(self, game: Game, action: A) -> Refusal:
        return refuse(self._explained(game, action) or self._withheld(game), self.clause)


class PlaceMove(UsualMove[actions.Place]):
    kind = actions.Place
    not_now = Phrase("no-place-now", "{duty} now, and so may not place")
    yields_to_decisions = True

    def _actions(self, game: Game) -> tuple[Action, ...]:
        return first_way(game)[1]

    def run(self, game: Game, action: actions.Place, step: Step) -> Game:
        way = first_way(game)[0]
        assert way is not None  # the action was listed
        # An `Earning` is promised a game in which the turn's placement counts as made.
        before = evolve(game, step=step) if game._rules.earnings else game
        game = before._placed(action, way, way.clause, step, True, True)
        return self.follow(game, action.tile, action.first, action.second)

    def _clause_of_its_time(self, rules: Tables) -> str:
        return next((step.clause for step in rules.steps.values() if self.name in step.offers), self.clause)

    def _bad_choice(self, game: Game, action: actions.Place) -> Refusal | None:
        if not (ways := [way for way in game._rules.ways.values() if way.when(game)]):
            return self._not_offered(game, action)
        return placement_refusal(game, action, first_way(game)[0] or ways[-1])


class AbandonMove(UsualMove[actions.Abandon]):
    kind = actions.Abandon


class PassMove(UsualMove[actions.Pass]):
    kind = actions.Pass
    not_now = Phrase("no-pass-now", "{duty} now, and so may not pass")

    def run(self, game: Game, action: actions.Pass, step: Step) -> Game:
        game = evolve(game, passed=True, step=step)
        return self.follow(game._emit(events.Passed, game.turn, self.clause))


class TokenMove(UsualMove[actions.UseToken]):
    kind = actions.UseToken
    not_now = Phrase("no-token-now", "{duty} now, and so may not use a token")

    def run(self, game: Game, action: actions.UseToken, step: Step) -> Game:
        return (game if step is game._step else evolve(game, step=step)).use_token(action.scene)


class AnyBonusMove(UsualMove[actions.UseBonus]):
    """Its choices are scenes, and stand for the actions of each scene's own `BonusMove`."""

    def _arguments(self, action: actions.UseBonus) -> Sequence[object]:
        return (action.scene,)

    def _scenes(self, game: Game) -> Iterable[str]:
        return dict.fromkeys(self.choices(game) if self.choices else ())

    def _actions(self, game: Game) -> tuple[Action, ...]:
        found: tuple[Action, ...] = ()
        for scene in self._scenes(game):
            found += game._rules.bonuses[scene].listed(game)
        return found

    def refusal(self, game: Game, action: actions.UseBonus) -> Refusal | None:
        scenes = self.author.guard(self._scenes)(game) if not self.when or self.when(game) else ()
        return None if action.scene in scenes else self._not_offered(game, action)


class SkipMove(UsualMove[actions.Skip]):
    kind = actions.Skip
    not_now = Phrase("no-skip-now", "{duty} now, and there is nothing to skip")
    yields_to_decisions = True

    def run(self, game: Game, action: actions.Skip, step: Step) -> Game:
        if game.waiting:
            return self.follow(lapsed(game, True, self.clause))
        return self.follow(evolve(game, step=game._step.following or step))


class TakeMove(UsualMove[actions.Take]):
    kind = actions.Take
    yields_to_decisions = True

    def run(self, game: Game, action: actions.Take, step: Step) -> Game:
        tile, player = action.tile, game.me
        players = replaced(game.players, game.seat, with_hand(player, (*player._hand, tile)))
        game = _after_taking(game, step, self._less(game.pool, tile), players)
        return self.follow(game._emit(events.Taken, game.turn, tile, self.clause), tile)


class DiscardMove(UsualMove[actions.Discard]):
    kind = actions.Discard
    yields_to_decisions = True

    def run(self, game: Game, action: actions.Discard, step: Step) -> Game:
        tile = action.tile
        game = _after_discarding(game, step, self._less(game.pool, tile), (game._discards, tile.unmarked))
        return self.follow(game._emit(events.Discarded, game.turn, tile, self.clause), tile)


USUAL_MOVES: dict[str, type[UsualMove[Any]]] = {
    "place": PlaceMove,
    "abandon": AbandonMove,
    "pass": PassMove,
    "token": TokenMove,
    "bonus": AnyBonusMove,
    "skip": SkipMove,
    "take": TakeMove,
    "discard": DiscardMove,
}
_TAKES: dict[type, tuple[Slot, ...]] = {
    PlaceMove: (Word.PLACEMENT,),
    TokenMove: (Word.SCENE,),
    TakeMove: (Word.TILE,),
    DiscardMove: (Word.TILE,),
}


def as_word(value: object, slot: Slot, scenes: tuple[str, ...]) -> int | str | Cell | Tile | None:
    """A value of a plugin's choice as an action holds it, or None if it does not fit its slot."""
    match value:
        case int() if slot in (Word.SEAT, Word.HOLDER):
            return Seat(value) if 0 <= value <= 99 else None
        case int() if slot is Word.NUMBER or isinstance(slot, range):
            return int(value) if abs(value) <= LARGEST else None
        case str() if slot is Word.HOLDER:
            return POOL if value == POOL else None
        case str() if is_name(value):
            allowed = slot if isinstance(slot, tuple) else scenes if slot is Word.SCENE else ()
            return value if slot is Word.TEXT or value in allowed else None
        case Cell() if slot is Word.CELL:
            return value
        case Tile() if slot is Word.TILE:
            return value
    return None


def _words(action: Action) -> Arguments:
    """The words of an action after the name of its move."""
    return action.choice if type(action) is actions.UseBonus else parts(action)[1]


def move_of(rules: Tables, action: Action) -> Move[Any]:
    if move := rules.by_kind.get(type(action)):
        return move
    if type(action) is actions.UseBonus:
        return rules.bonuses[action.scene]
    name = cast(actions.PluginAction, action).name
    return rules.decisions.get(name) or rules.extras[name]


def unvetoed(game: Game, listed: tuple[Action, ...]) -> tuple[Action, ...]:
    if vetoes := game._rules.vetoes:
        return tuple([action for action in listed if not veto(vetoes, game, action)])
    return listed


def lapsed(game: Game, declined: bool, clause: str) -> Game:
    """The game with no bonus waiting."""
    after = with_waiting(game, ())
    for scene in game.waiting:
        after = after._emit(events.BonusLapsed, after.turn, scene, declined, clause)
    return after


def objection(game: Game, action: Action) -> Refusal | None:
    """What the rules have against an action, without a look at the list. The test kit compares the two."""
    if game.is_over:
        text = 'the game ended in round {round}, so "{action}" comes too late'
        return Refusal(Phrase("game-over", text, round=game.round, action=action), game._rules.over_clause)
    if isinstance(action, actions.Leave):
        return None if action.seat in game.active else _absent(game, action.seat)
    return move_of(game._rules, action).refusal(game, action)


def _absent(game: Game, seat: int) -> Refusal:
    if seat in range(len(game.players)):
        reason = Phrase("not-in-game", "{seat} is no longer in the game", seat=Seat(seat))
    else:
        reason = Phrase("no-such-seat", "there is no {seat} in this game", seat=Seat(seat))
    return Refusal(reason, game._rules.leaving_clause)


def wrong_seat(game: Game, seat: int | None, action: str) -> IllegalActionError:
    """The refusal of a move by a seat that may not act now, or with None by a spectator."""
    clause = game._rules.first_step.clause
    if seat is None:
        reason = Phrase("spectator-moves", "a spectator cannot move")
    elif seat not in game.active:
        reason, clause = _absent(game, seat)
    elif game._asks and seat in game._asks[0].asked:
        reason = Phrase("has-answered", "{seat} has already answered", seat=Seat(seat))
        clause = game._rules.decisions[game._asks[0].decision].clause
    else:
        text = "it is {seat} who must move, and not {other}"
        reason = Phrase("wrong-seat", text, seat=Seat(game.seat), other=Seat(seat))
    return IllegalActionError(reason, clause, action)


def illegal(game: Game, action: Action) -> IllegalActionError:
    """The error for an action that is not listed."""
    reason, clause = objection(game, action) or (_UNEXPLAINED, move_of(game._rules, action).clause)
    return IllegalActionError(reason, clause, str(action))


_DUTIES = {
    "place": Phrase("must-place", "{seat} must place a tile"),
    "abandon": Phrase("must-abandon", "{seat} must abandon"),
    "pass": Phrase("must-pass", "{seat} must pass"),
    "token": Phrase("must-token", "{seat} must use a token or skip"),
    "take": Phrase("must-take", "{seat} must take a tile from the pool"),
    "discard": Phrase("must-discard", "{seat} must discard a tile from the pool"),
}


def duty(game: Game) -> Phrase:
    """What a game that is not over is waiting for."""
    seat, legal = Seat(game.seat), game._legal
    if game._asks:
        text = '{seat} must answer with "{decision}"'
        return Phrase("must-answer", text, seat=seat, decision=game._asks[0].decision)
    if game.waiting:
        text = "{seat} must resolve a waiting bonus ({scenes}) or skip"
        return Phrase("must-resolve", text, seat=seat, scenes=game.waiting)
    if not legal:  # a view that may not know what the seat can do
        return Phrase("must-move", "{seat} is to move", seat=seat)
    if known := _DUTIES.get(parts(legal[0])[0]):
        return phrased(known, "", seat=seat)
    if actions.Skip() in legal:
        return Phrase("must-extra", "{seat} must take an extra action or skip", seat=seat)
    return Phrase("must-choose", "{seat} must choose an action", seat=seat)
