"""What a seat may know of a game and its events, and a fresh guess at the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import attrs

from .._model import events
from .._model.errors import SetupError, WrongTypeError, listed, quote
from .._model.plain import LARGEST
from .._model.tiles import HIDDEN, OUT, POOL, STACK, Tile, face_down
from .counting import with_value
from .game import Game
from .rules import Rules
from .turn import legal_actions, settle


def conceal(game: Game, viewer: int | None) -> Game:
    """The same game with nothing in it that a seat, or with None a spectator, may not know.

    The unseen tiles are sorted and split between the stack and the removed tiles by number alone. Those of
    hidden hands count among the removed.
    """
    hidden, rules = game._copy(), game._rules
    hidden._die, hidden._legal, hidden._way = (0, 0), game._legal, game._way
    if rules.has_secrets and not game.is_over:
        if viewer == game._seat:
            hidden._legal, hidden._way = legal_actions(game), game._way
        else:
            hidden._legal, hidden._way = (), None
        hidden._kept = {key: value for key, value in game._kept.items() if _knows(rules, viewer, *key)}
        hidden._questions = tuple(
            q if q.seat == viewer else q._replace(payload=None) for q in game._questions
        )
        for seat, player in enumerate(game._players):
            if rules.hidden_hands and seat != viewer:
                hidden._removed += tuple(tile.unmarked for tile in player._hand if tile.first != HIDDEN)
                hidden._edit(seat)._hand = tuple(map(face_down, player._hand))
    _split(hidden, sorted(hidden.stack + hidden._removed, key=rules.tiles.sort_key), len(hidden._removed))
    return hidden


def as_read(game: Game, viewer: int | None) -> Game:
    """A view's game from its parts. With secrets, only the seat that is to act can list its actions."""
    if game._rules.has_secrets and not game.is_over:
        game._seat = game._questions[0].seat if game._questions else game._turn
        if viewer != game._seat:
            return conceal(game, viewer)
    return conceal(settle(game), viewer)


def view_misfit(game: Game, viewer: int | None) -> str | None:
    """Why some parts cannot be those of a view."""
    in_sight = [
        *game._pool,
        *(t for s, p in enumerate(game._players) if s == viewer or game.is_over for t in p._hand),
    ]
    if game._rules.hidden_hands and any(tile.first == HIDDEN for tile in in_sight):
        return "a tile that this seat can see is hidden"
    if _face_down_count(game) > len(game._removed):
        return "it has more hidden tiles than unseen ones"
    return None


def _face_down_count(game: Game) -> int:
    hands = [player._hand for player in game._players] if game._rules.hidden_hands else []
    return sum(tile.first == HIDDEN for hand in hands for tile in hand)


def _knows(rules: Rules, viewer: int | None, memory: str, owner: int | None) -> bool:
    return not rules.memories[memory].secret or (owner is not None and owner == viewer)


def sample(concealed: Game, viewer: int | None, random: Callable[[], float]) -> Game:
    """A whole game that a concealed one could have come from."""
    game, rules = concealed._copy(), concealed._rules
    removed = len(game._removed) - _face_down_count(game)
    _split(game, sorted(game.stack + game._removed, key=lambda _: random()), removed)
    game._set_pile(STACK, tuple(sorted(game.stack, key=lambda _: random())))
    game._die = int(random() * LARGEST), 0
    if not rules.has_secrets or game.is_over:
        game._legal, game._way = concealed._legal, concealed._way
        return game
    for seat, player in enumerate(game._players):
        if rules.hidden_hands and seat != viewer:
            drawn = zip(game._deck[game._dealt :], player._hand, strict=False)
            game._edit(seat)._hand = tuple(Tile(new.first, new.second, old.marker) for new, old in drawn)
            game._dealt += len(player._hand)
    _guess_memories(game, viewer, random)
    return settle(game)


def _guess_memories(game: Game, viewer: int | None, random: Callable[[], float]) -> None:
    rules, acting = game._rules, game._seat
    for name, guesses in rules.guesses.items():
        memory = rules.memories[name]
        for owner in range(len(game._players)) if memory.per_seat else (None,):
            if not _knows(rules, viewer, name, owner):
                game._seat = acting if owner is None else owner
                if values := guesses(game):
                    value = values[int(random() * len(values))]
                    game._kept = with_value(game._kept, (name, owner), value, memory.default)
    game._seat = acting


def _split(game: Game, unseen: list[Tile], removed: int) -> None:
    """Fill the removed tiles from the front of the list, but with none that setup never removes."""
    unseen.sort(key=game._rules.never_removed.__contains__)
    game._removed = tuple(unseen[:removed])
    game._set_pile(STACK, tuple(unseen[removed:]))


def seen(rules: Rules, told: Iterable[events.Event], viewer: int | None) -> Iterator[events.Event]:
    """Events as a seat may know them. One about another's secret memory is left out."""

    def shows(*piles: int | str) -> bool:
        return not rules.hidden_hands or any(pile in (viewer, POOL, OUT) for pile in piles)

    for event in told:
        match event:
            case events.Kept(seat, name) if name in rules.memories:
                if _knows(rules, viewer, name, seat if rules.memories[name].per_seat else None):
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

    With `any_box`, so does a tile that the game does not have, since a real box may differ from ours.
    """
    stack, removed = list(game.stack), list(game._removed)
    if len(tiles) > len(stack):
        raise SetupError(f"{len(tiles)} tiles cannot lie on top of a stack of {len(stack)}")
    missing = 0
    for tile in tiles:
        if any_box and tile not in stack and tile not in removed:
            removed.append(tile)
        if tile not in stack and tile not in removed:
            raise SetupError(
                f"no more of {tile} is unseen; there are: {listed(sorted({*map(str, stack + removed)}))}"
            )
        missing += tile not in stack
        (stack if tile in stack else removed).remove(tile)
    from_the_bottom = stack[::-1]
    for tile in sorted(from_the_bottom, key=game._rules.never_removed.__contains__)[:missing]:
        stack.remove(tile)
        removed.append(tile)
    after = game._copy()
    after._removed, after._legal, after._way = tuple(removed), game._legal, game._way
    after._set_pile(STACK, (*tiles, *stack))
    return after
