"""What a seat may know of a game or a move, by audiences.py, and a fresh guess at the rest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple, TypeAlias, TypeVar

from .._model import events
from .._model.actions import Action, Leave
from .._model.errors import PluginError
from .._model.plain import LARGEST, Plain, as_plain
from .._model.questions import Ask
from .._model.tiles import HIDDEN, Tile, face_down
from . import audiences
from .audiences import WATCH, Peeked, Watch, includes, seen
from .game import Game, evolve, stack_of, value_of, with_value
from .moves import move_of, objection
from .placement import veto
from .results import FORFEITED, result_of
from .seats import answering, as_seat, to_act, with_first_ask
from .tables import Tables
from .turn import advance, listed_as, settle

T = TypeVar("T")
Viewer: TypeAlias = int | None  # None is a spectator
Chance: TypeAlias = Callable[[], float]
_MOST_DRAWS = 2000  # of a sample; if only one tile of a box would fit, all of them miss once in 10**12 views


def has_secrets(game: Game) -> bool:
    """Whether one seat may know what another does not. An ending shows it all, unless it is by a forfeit."""
    if game.is_over and game.step != FORFEITED:
        return False
    return game._rules.has_secrets or any(ask.is_secret or ask.answers for ask in game._asks)


# Each zone of a game that some seat may not see: how it is masked, and how it is redrawn.


def _mask_hands(game: Game, viewer: Viewer) -> Game:
    """Their tiles count among the removed ones."""
    for seat, player in enumerate(game.players):
        if not includes(audiences.of_pile(game._rules, seat), viewer):
            tiles = tuple(tile.unmarked for tile in player.hand if tile.first != HIDDEN)
            game = evolve(
                game._with_pile(seat, tuple(map(face_down, player.hand))), removed=game._removed + tiles
            )
    return game


def _redraw_hands(game: Game, viewer: Viewer, random: Chance) -> Game:
    """From the top of the stack, which has that many tiles to spare."""
    for seat, player in enumerate(game.players):
        if not includes(audiences.of_pile(game._rules, seat), viewer):
            drawn = zip(stack_of(game), player.hand, strict=False)
            game = game._with_pile(seat, tuple(Tile(new.first, new.second, old.marker) for new, old in drawn))
            game = evolve(game, dealt=game._dealt + len(player.hand))
    return game


def _mask_memories(game: Game, viewer: Viewer) -> Game:
    kept = {
        key: value
        for key, value in game._kept.items()
        if includes(audiences.of_memory(game._rules, *key), viewer)
    }
    return evolve(game, kept=MappingProxyType(kept))


def _redraw_memories(game: Game, viewer: Viewer, random: Chance) -> Game:
    for name, memory in game._rules.memories.items():
        for owner in range(len(game.players)) if memory.per_seat else (None,):
            if memory.guesses and not includes(audiences.of_memory(game._rules, name, owner), viewer):
                values = memory.guesses(game if owner is None else evolve(game, seat=owner))
                value = _any_of(values, random, memory.default)
                game = evolve(game, kept=with_value(game._kept, (name, owner), value, memory.default))
    return game


def _mask_payloads(game: Game, viewer: Viewer) -> Game:
    asks = [
        ask if includes(audiences.of_payload(ask), viewer) else ask._replace(payload=None)
        for ask in game._asks
    ]
    return evolve(game, asks=tuple(asks))


def _redraw_payloads(game: Game, viewer: Viewer, random: Chance) -> Game:
    asks = []
    for ask in game._asks:
        if not includes(audiences.of_payload(ask), viewer):
            ask = ask._replace(payload=_guessed_payload(game, ask, random))
        asks.append(ask)
    return evolve(game, asks=tuple(asks))


def _guessed_payload(game: Game, ask: Ask, random: Chance) -> Plain:
    """A plugin may not know that another has made its payload secret, and so may give no guesses.

    The payload came from what is hidden, so then it is any part of that with which the decision works.
    """
    if guesses := game._rules.decisions[ask.decision].guesses:
        guess = _any_of(guesses(evolve(game, seat=ask.asked[0])), random, None)
        return as_plain(guess, f'a guess for the Decision "{ask.decision}"')
    hands, top = [player._hand for player in game.players], stack_of(game)[:3]
    parts = [*chain(*hands), *hands, *top[:1], top[:1], top[:2], top, *game._kept.values(), *range(4)]
    candidates: list[Plain] = [None, *sorted(parts, key=lambda _: random())]
    return next((payload for payload in candidates if _works(game, ask, payload)), None)


def _works(game: Game, ask: Ask, payload: Plain) -> bool:
    """Whether a decision has answers with some payload, and can take each."""
    try:
        asked = answering(evolve(game, asks=(Ask(ask.decision, ask.asked, payload, True),)), ask.asked[0])
        for action in asked._legal:
            after = advance(asked, action)
            while after._asks and after._asks[0].answers:
                after = advance(after, after._legal[0])
    except Exception:  # a rule may raise anything at a payload of a kind that it never gets
        return False
    return bool(asked._legal)


def _mask_answers(game: Game, viewer: Viewer) -> Game:
    """Only the first decision that waits can have any."""
    for seat, _ in game._asks[0].answers if game._asks else ():
        if not includes(audiences.of_answer(seat), viewer):
            game = with_first_ask(game, game._asks[0].answered(seat, None))
    return game


def _redraw_answers(game: Game, viewer: Viewer, random: Chance) -> Game:
    for seat, action in game._asks[0].answers if game._asks else ():
        if action is None:
            guess = _any_of(answering(game, seat)._legal, random, None)
            game = with_first_ask(game, game._asks[0].answered(seat, guess))
    return game


def _mask_unseen(game: Game) -> Game:
    """The tiles are sorted, and split between the stack and the removed ones by number alone."""
    unseen = sorted(stack_of(game) + game._removed, key=game._rules.tiles.sort_key)
    stack, removed = _split(game._rules, unseen, len(game._removed))
    return evolve(game, deck=stack, dealt=0, removed=removed, die=(0, 0), unknown=False)


def _redraw_unseen(game: Game, random: Chance) -> Game:
    unseen = sorted(stack_of(game) + game._removed, key=lambda _: random())
    stack, removed = _split(game._rules, unseen, len(game._removed) - face_down_count(game))
    stack = tuple(sorted(stack, key=lambda _: random()))
    return evolve(game, deck=stack, dealt=0, removed=removed, die=(int(random() * LARGEST), 0))


# The zones that some seats see, in the order of redrawing, since a guess may depend on those before it.
# The stack, the removed tiles and the die are seen by nobody, and are in every game.
_SECRET_ZONES = (
    (_mask_hands, _redraw_hands),
    (_mask_memories, _redraw_memories),
    (_mask_payloads, _redraw_payloads),
    (_mask_answers, _redraw_answers),
)


def _any_of(values: Sequence[T], random: Chance, otherwise: T) -> T:
    return values[int(random() * len(values))] if values else otherwise


def _split(rules: Tables, unseen: list[Tile], removed: int) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
    """The stack, and the removed tiles from the front of the list, but none that setup never removes."""
    tiles = tuple(sorted(unseen, key=rules.never_removed.__contains__))
    return tiles[removed:], tiles[:removed]


def face_down_count(game: Game) -> int:
    hands = [player._hand for player in game.players] if game._rules.hidden_hands else []
    return sum(tile.first == HIDDEN for hand in hands for tile in hand)


# Views, and samples of them.


def conceal(game: Game, viewer: Viewer) -> Game:
    """The same game with nothing in it that a viewer may not know. One who may move is its acting seat."""
    may_act = viewer in to_act(game)
    if viewer is not None and may_act:
        game = as_seat(game, viewer)
    if not has_secrets(game):
        return listed_as(_mask_unseen(game), game)
    hidden = evolve(game, result=result_of(game)) if game.is_over else game
    for mask, _ in _SECRET_ZONES:
        hidden = mask(hidden, viewer)
    hidden = _mask_unseen(hidden)
    return listed_as(hidden, game) if may_act else hidden


def as_read(game: Game, viewer: Viewer) -> Game:
    """A view's game from its parts. With secrets, only the viewer's own actions can be listed."""
    if game._result:
        return conceal(game, viewer)
    if game.is_over or not has_secrets(game):
        return conceal(settle(game), viewer)
    if viewer is None or viewer not in to_act(game):
        return conceal(evolve(game, seat=to_act(game)[0]), viewer)
    return conceal(answering(game, viewer) if game._asks else settle(game), viewer)


def view_misfit(game: Game, viewer: Viewer) -> str | None:
    """Why some parts cannot be those of a view."""
    in_sight = list(game.pool)
    for seat, player in enumerate(game.players):
        if seat == viewer or not has_secrets(game):
            in_sight += player.hand
    if game._rules.hidden_hands and any(tile.first == HIDDEN for tile in in_sight):
        return "a tile that this seat can see is hidden"
    if face_down_count(game) > len(game._removed):
        return "it has more hidden tiles than unseen ones"
    return None


def sample(concealed: Game, viewer: Viewer, random: Chance) -> Game:
    """A whole game that a concealed one could have come from."""
    if not has_secrets(concealed):
        game = listed_as(_redraw_unseen(concealed, random), concealed)
        return as_seat(game, to_act(game)[0]) if game._asks else game
    for _ in range(_MOST_DRAWS):
        try:
            if fitting := _guess(concealed, viewer, random):
                return fitting
        except Exception as error:
            if any(not includes(audiences.of_payload(ask), viewer) for ask in concealed._asks):
                error.add_note(
                    "a sample could not guess a secret payload; give its Decision guesses, or secret=False"
                )
            raise
    raise PluginError(
        "no guess at the secrets leaves a move to the seats that the game waits for; "
        "give each secret Memory and Decision guesses, with every value that it may have"
    )


def _guess(concealed: Game, viewer: Viewer, random: Chance) -> Game | None:
    """None if, with these secrets, a seat that the game waits for would have had nothing to decide."""
    game = _redraw_unseen(concealed, random)
    for _, redraw in _SECRET_ZONES:
        game = redraw(game, viewer, random)
    if game._asks and not all(answering(game, seat)._legal for seat in game._asks[0].asked):
        return None
    settled = settle(evolve(game, seat=game.turn))
    return settled if value_of(settled) == value_of(game) else None


# What a move would do as far as its player may know, and whether anyone learns something by it.


class Preview(NamedTuple):
    """What a move would do."""

    events: tuple[events.Event, ...]
    """Its events, up to the first that depends on anything hidden."""
    reveals: bool
    """Whether the move would go on to read something hidden, such as a tile of the stack or a roll."""


def preview(game: Game, action: Action, viewer: Viewer) -> Preview:
    """A legal action as a seat would see it. It stops at the first read of what is hidden from that seat."""
    rules, watch, after = game._rules, Watch(viewer), None
    start = evolve(game, removed=game._removed[face_down_count(game) :], logs="yes")
    if start._asks and start._asks[0].payload is None:  # the mover sees this one, so None is all that it is
        start = with_first_ask(start, start._asks[0]._replace(is_secret=False))
    token = WATCH.set(watch)
    try:
        with suppress(Peeked):
            if viewer != game.seat and not isinstance(action, Leave):
                _check_again(start, action)
            after = advance(start, action)
    finally:
        WATCH.reset(token)
    if after is None or watch.has_peeked:
        return Preview(tuple(seen(rules, watch.log or (), viewer)), True)
    if after.is_over and rules.has_secrets:  # the end shows them all, and its own event gives the scores
        log = [event for event in after._log if not isinstance(event, events.GameEnded)]
        return Preview(tuple(seen(rules, log, viewer)), True)
    return Preview(tuple(seen(rules, after._log, viewer)), False)


def reveals_to_anyone(game: Game, action: Action) -> bool:
    return preview(game, action, game.seat).reveals or reveals_to_others(game, action)


def reveals_to_others(game: Game, action: Action) -> bool:
    """Nobody knows less than a spectator, whose preview reads no secret and so works on any view."""
    return has_secrets(game) and preview(game, action, None).reveals


def _check_again(game: Game, action: Action) -> None:
    """That a move is legal shows the other seats something, if a house rule decided it by a secret.

    The base game's own conditions are left out: they show only whether the hand has a placement, and so would
    any move that took this one's place.
    """
    if move_of(game._rules, action).author.is_base:
        veto(game._rules.vetoes, game, action)
    else:
        objection(game, action)
