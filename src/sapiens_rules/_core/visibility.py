"""What a seat may know of a game, its events and a move, and a fresh guess at the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, cast

import attrs

from .._model import events
from .._model.actions import Action
from .._model.errors import SetupError, WrongTypeError, listed, quote
from .._model.plain import LARGEST
from .._model.tiles import HIDDEN, OUT, POOL, Tile, face_down
from .game import Game, Unknown, evolve, with_value
from .moves import move_of, objection
from .placement import veto
from .player import with_hand
from .seals import WATCH, Peeked, SealedQuestion, Watch, sealed
from .tables import Tables
from .turn import advance, listed_as, settle

_LARGEST_BOX = 500


def conceal(game: Game, viewer: int | None) -> Game:
    """The same game with nothing in it that a seat, or with None a spectator, may not know.

    The unseen tiles are sorted and split between the stack and the removed tiles by number alone. Those of
    hidden hands count among the removed.
    """
    hidden, rules, removed = game, game._rules, game.removed
    keeps_secrets = rules.has_secrets and not game.is_over
    if keeps_secrets:
        kept = {key: value for key, value in game._kept.items() if _knows(rules, viewer, *key)}
        questions = tuple(q if q.seat == viewer else q._replace(payload=None) for q in game.questions)
        hidden = evolve(game, kept=MappingProxyType(kept), questions=questions)
        for seat, player in enumerate(game.players):
            if rules.hidden_hands and seat != viewer:
                removed += tuple(tile.unmarked for tile in player.hand if tile.first != HIDDEN)
                hidden = hidden._with_pile(seat, tuple(map(face_down, player.hand)))
    stack, removed = _split(rules, sorted(game.stack + removed, key=rules.tiles.sort_key), len(removed))
    hidden = evolve(hidden, deck=stack, dealt=0, removed=removed, die=(0, 0), unknown=False)
    return hidden if keeps_secrets and viewer != game.seat else listed_as(hidden, game)


def as_read(game: Game, viewer: int | None) -> Game:
    """A view's game from its parts. With secrets, only the seat that is to act can list its actions."""
    if game._rules.has_secrets and not game.is_over:
        game = evolve(game, seat=game.questions[0].seat if game.questions else game.turn)
        if viewer != game.seat:
            return conceal(game, viewer)
    return conceal(settle(game), viewer)


def view_misfit(game: Game, viewer: int | None) -> str | None:
    """Why some parts cannot be those of a view."""
    in_sight = [
        *game.pool,
        *(t for s, p in enumerate(game.players) if s == viewer or game.is_over for t in p.hand),
    ]
    if game._rules.hidden_hands and any(tile.first == HIDDEN for tile in in_sight):
        return "a tile that this seat can see is hidden"
    if face_down_count(game) > len(game.removed):
        return "it has more hidden tiles than unseen ones"
    return None


def face_down_count(game: Game) -> int:
    hands = [player.hand for player in game.players] if game._rules.hidden_hands else []
    return sum(tile.first == HIDDEN for hand in hands for tile in hand)


def _knows(rules: Tables, viewer: int | None, memory: str, owner: int | None) -> bool:
    return not rules.memories[memory].secret or (owner is not None and owner == viewer)


def sample(concealed: Game, viewer: int | None, random: Callable[[], float]) -> Game:
    """A whole game that a concealed one could have come from."""
    rules, unseen = concealed._rules, sorted(concealed.stack + concealed.removed, key=lambda _: random())
    stack, removed = _split(rules, unseen, len(concealed.removed) - face_down_count(concealed))
    stack = tuple(sorted(stack, key=lambda _: random()))
    game = evolve(concealed, deck=stack, dealt=0, removed=removed, die=(int(random() * LARGEST), 0))
    if not rules.has_secrets or game.is_over:
        return listed_as(game, concealed)
    for seat, player in enumerate(game.players):
        if rules.hidden_hands and seat != viewer:
            drawn = zip(game.stack, player.hand, strict=False)
            game = game._with_pile(seat, tuple(Tile(new.first, new.second, old.marker) for new, old in drawn))
            game = evolve(game, dealt=game._dealt + len(player.hand))
    try:
        return settle(_with_guessed_memories(game, viewer, random))
    except Exception as error:
        if game.questions and game.questions[0].seat != viewer:
            error.add_note("with secrets, a sample has None for another seat's payload; use a Memory for it")
        raise


def _with_guessed_memories(game: Game, viewer: int | None, random: Callable[[], float]) -> Game:
    for name, memory in game._rules.memories.items():
        for owner in range(len(game.players)) if memory.per_seat else (None,):
            if memory.guesses and not _knows(game._rules, viewer, name, owner):
                values = memory.guesses(game if owner is None else evolve(game, seat=owner))
                if values:
                    value = values[int(random() * len(values))]
                    game = evolve(game, kept=with_value(game._kept, (name, owner), value, memory.default))
    return game


def _split(rules: Tables, unseen: list[Tile], removed: int) -> tuple[tuple[Tile, ...], tuple[Tile, ...]]:
    """The stack, and the removed tiles from the front of the list, but none that setup never removes."""
    tiles = tuple(sorted(unseen, key=rules.never_removed.__contains__))
    return tiles[removed:], tiles[:removed]


def is_shown(rules: Tables, event: events.Event) -> bool:
    """Whether an event is for players to read, and is not a plugin's bookkeeping."""
    memory = rules.memories.get(event.memory) if isinstance(event, events.Kept) else None
    return memory is None or memory.shown


def seen(rules: Tables, emitted: Iterable[events.Event], viewer: int | None) -> Iterator[events.Event]:
    """Events as a seat may know them. Those of another's secret, or of bookkeeping, are left out."""

    def shows(*piles: int | str) -> bool:
        return not rules.hidden_hands or any(pile in (viewer, POOL, OUT) for pile in piles)

    for event in emitted:
        match event:
            case events.Kept(seat, name):
                memory = rules.memories.get(name)  # one that an upgrade has removed may have been a secret
                if memory and memory.shown and _knows(rules, viewer, name, seat if memory.per_seat else None):
                    yield event
            case events.TileMoved(_, tile, source, target) if not shows(source, target):
                yield attrs.evolve(event, tile=face_down(tile))
            case events.Marked(_, tile, holder) | events.Unmarked(_, tile, holder) if not shows(holder):
                yield attrs.evolve(event, tile=face_down(tile))
            case events.Event():
                yield event
            case _:  # a tuple of events, say, which must not pass with its secrets
                raise WrongTypeError(f"expected the events of one move, and one of them is {quote(event)}")


def arranged(game: Game, tiles: Sequence[Tile], any_box: bool = False) -> Game:
    """The same game with these unseen tiles on top of the stack. A removed one changes places with another.

    With `any_box`, so does a tile that the game does not have, since a real box may differ from ours. It then
    leaves alone the removed tiles that are known.
    """
    if len(tiles) > (size := len(game._deck) - game._dealt):
        raise SetupError(f"{len(tiles)} tiles cannot lie on top of a stack of {size}")
    known = game._knowing(len(tiles))
    if any_box and size > _LARGEST_BOX:
        below = game._deck.below if isinstance(game._deck, _Overlaid) else game._deck
        return listed_as(evolve(known, deck=cast(Any, _Overlaid(tuple(tiles), below, game._dealt))), game)
    stack, removed = list(game.stack), list(game.removed)
    missing = 0
    for tile in tiles:
        if any_box and tile not in stack and tile not in removed:
            removed.append(tile)
        if tile not in stack and tile not in removed:
            raise SetupError(
                f"no unseen copy of {tile} is left, only: {listed(sorted({*map(str, stack + removed)}))}"
            )
        missing += tile not in stack
        (stack if tile in stack else removed).remove(tile)
    from_the_bottom = stack[::-1]
    for tile in sorted(from_the_bottom, key=game._rules.never_removed.__contains__)[:missing]:
        stack.remove(tile)
        removed.append(tile)
    kept = game.removed if any_box and knows_removed(game) else tuple(removed)
    return listed_as(evolve(known, deck=(*tiles, *stack), dealt=0, removed=kept), game)


def knows_removed(game: Game) -> bool:
    return not (game._unknown and game._unknown.removed)


def with_unknown(game: Game, unknown: Unknown | Literal[False]) -> Game:
    """With False, the stand-ins count as real tiles, so that one can see what a move would draw."""
    return listed_as(evolve(game, unknown=unknown), game)


@attrs.frozen
class _Overlaid:
    """Stands for a deck whose next tiles are replaced by others.

    A stack that no box could fill is all stand-ins, so it does not matter which of them a draw uses up. A
    copy of it for each draw would make a record's cost grow with the square of its length.
    """

    top: tuple[Tile, ...]
    below: tuple[Tile, ...]
    dealt: int

    def __len__(self) -> int:
        return len(self.below)

    def __getitem__(self, part: slice) -> tuple[Tile, ...]:
        start, stop, _ = part.indices(len(self.below))
        top = self.top[start - self.dealt : max(0, stop - self.dealt)]
        return top + self.below[start + len(top) : stop]


# What a move would do as far as its player may know, and whether anyone learns something by it.


class Preview(NamedTuple):
    """What a move would do."""

    events: tuple[events.Event, ...]
    """Its events, up to the first that depends on anything hidden."""
    reveals: bool
    """Whether the move would go on to read something hidden, such as a tile of the stack or a roll."""


def preview(game: Game, action: Action, viewer: int) -> Preview:
    """A legal action as a seat would see it. No part of the game that is hidden from that seat is read."""
    rules, watch, after = game._rules, Watch(viewer), None
    start, token = _sealed_from(game, viewer), WATCH.set(watch)
    try:
        with suppress(Peeked):
            if viewer != game.seat:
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
    viewers = range(len(game.players)) if game._rules.has_secrets else [game.seat]
    return any(preview(game, action, viewer).reveals for viewer in viewers)


def _sealed_from(game: Game, viewer: int) -> Game:
    """Memories and the die need no seal, since only `Game`'s methods read them, and those call `peek`."""
    rules, players = game._rules, game.players
    if rules.hidden_hands:
        players = tuple(p if s == viewer else with_hand(p, sealed(p.hand)) for s, p in enumerate(players))
    questions: list[Any] = list(game.questions)
    for at, (decision, seat, payload) in enumerate(game.questions if rules.has_secrets else ()):
        # A view holds None for others' payloads. The first is the mover's own, so its None is a real one.
        if seat != viewer and (at > 0 or payload is not None):
            questions[at] = SealedQuestion(decision, seat)
    deck, removed = sealed(game._deck), sealed(game.removed[face_down_count(game) :])
    return evolve(game, players=players, questions=tuple(questions), deck=deck, removed=removed, logs="yes")


def _check_again(game: Game, action: Action) -> None:
    """That a move is legal shows the other seats something, if a house rule decided it by a secret.

    The base game's own conditions are left out: they show only whether the hand has a placement, and so would
    any move that took this one's place.
    """
    if move_of(game._rules, action).author.is_base:
        veto(game._rules.vetoes, game, action)
    else:
        objection(game, action)
