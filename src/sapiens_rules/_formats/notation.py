"""Reading actions and tiles as people type them. `str(action)` is the other direction."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from .._core.game import Game, legal_actions
from .._core.moves import illegal, move_of, objection, wrong_seat
from .._core.seats import as_seat, to_act
from .._core.visibility import conceal, has_secrets
from .._loading.assembly import Assembly, rules_of
from .._model import actions
from .._model.actions import FORFEITS, Action
from .._model.cells import Cell
from .._model.errors import IllegalActionError, NotationError, listed, quote, unknown
from .._model.phrases import Phrase
from .._model.text import fold
from .._model.tiles import POOL, Arguments, Placement, Seat, Tile, is_name, parse_seat
from .._model.words import Slot, Word, slot_words

F = TypeVar("F", bound=Callable[..., object])
_SPACED_SIGN = re.compile(r" ?([/!:]) ?")
_CELL_PAIR = re.compile(r"\b([a-z][0-9]{1,2}) ?[-,\u2013] ?([a-z][0-9]{1,2})\b")
_LONGEST = 1000


def split(text: str) -> list[str]:
    return _SPACED_SIGN.sub(r"\1", " ".join(fold(text).split())).split()


def _remembered(read: F) -> F:
    """A history has the same tiles in every position. Only so many texts are kept, and only short ones."""
    by_rules = WeakKeyDictionary[Assembly, dict[object, object]]()

    @wraps(read)
    def remembering(rules: Assembly, text: str, *rest: object) -> object:
        known = by_rules.setdefault(rules, {})
        found = known.get((text, *rest)) or read(rules, text, *rest)
        if len(text) <= 100 and len(known) < 4096:
            known[text, *rest] = found
        return found

    return cast(F, remembering)


@_remembered
def parse_tile(rules: Assembly, text: str) -> Tile:
    """A tile of known halves, in the ruleset's order."""
    tile = rules.tiles.ordered(Tile.parse(" ".join(split(text))))
    if tile.marker and tile.marker.kind not in rules.markers:
        raise NotationError(unknown("kind of marker", tile.marker.kind, rules.markers))
    return tile


@_remembered
def read_tile(rules: Assembly, text: str, seats: int = 0) -> Tile:
    """A tile that these rules have. With no seats, it may carry no marker."""
    tile = parse_tile(rules, text)
    if not rules.has_tile(tile):
        raise NotationError(f"these rules have no tile {tile.unmarked}; is a plugin missing?")
    if tile.marker and not seats:
        raise NotationError(f"{tile} cannot carry a marker here; only tiles in a hand or the pool can")
    if tile.marker and tile.marker.owner >= seats:
        raise NotationError(f"{tile} carries the marker of a seat that is not in this game")
    return tile


@_remembered
def read_placement(rules: Assembly, text: str) -> Placement:
    """One of a tile that these rules have, with no marker."""
    placed = parse_placement(rules, split(text))
    read_tile(rules, str(placed.tile))
    return placed


def _cells_apart(words: list[str], wanted: int) -> list[str]:
    """Two cells may be written `c1-d1`, `c1,d1` or `c1, d1`."""
    apart = _CELL_PAIR.sub(r"\1 \2", " ".join(words)).split()
    return apart if len(apart) == wanted else words


def parse_placement(rules: Assembly, words: list[str]) -> Placement:
    words = _cells_apart(words, 3)
    if len(words) != 3:
        raise NotationError(f"expected a tile and its two cells, not {quote(' '.join(words))}")
    tile, first, second = parse_tile(rules, words[0]), Cell(words[1]), Cell(words[2])
    turned = second < first if tile.first == tile.second else not words[0].startswith(f"{tile.first}/")
    return Placement(tile, second, first) if turned else Placement(tile, first, second)


def parse_action(rules: Assembly, text: object) -> Action:
    """The action that some text names, whether or not it is legal anywhere."""
    if not isinstance(text, str | Action) or not isinstance(getattr(text, "choice", ()), tuple | list):
        problem = f"expected an action, with a tuple for any choice, or its notation, not {quote(text)}"
        if isinstance(text, dict):
            problem += "; convert a dict with Action.from_dict"
        elif hasattr(text, "action"):
            problem += "; pass its `action`"
        raise NotationError(problem)
    text = str(text)
    try:
        if len(text) > _LONGEST:
            raise NotationError(f"it is longer than {_LONGEST} characters")
        return _parse(rules, split(text))
    except NotationError as error:
        raise NotationError(f"{quote(text)} is not an action: {error}") from None


def _parse(rules: Assembly, words: list[str]) -> Action:
    verb, *rest = words or [""]
    if verb.startswith("!"):
        return leaving(parse_seat(verb[1:]), rest)
    if verb == "bonus":
        if not rest or rest[0] not in rules.bonuses:
            raise NotationError(unknown("bonus", rest[0] if rest else "", rules.bonuses))
        move, verb = rules.bonuses[rest[0]], f"bonus {rest.pop(0)}"
    elif found := rules.usual.get(verb) or rules.decisions.get(verb) or rules.extras.get(verb):
        move = found
    else:
        raise NotationError(unknown("action", verb, [*rules.usual, *rules.decisions, *rules.extras]))
    return move.action(_choice(rules, move.takes, rest, f"{verb} {move.usage()}"))


def leaving(seat: int, words: list[str]) -> actions.Leave:
    for reason, deed in FORFEITS.items():
        if words == deed.split():
            return actions.Leave(int(seat), reason)
    raise NotationError('write a forfeit as "! p0 resigns" or "! p0 times out"')


def _choice(rules: Assembly, takes: tuple[Slot, ...], words: list[str], usage: str) -> Arguments:
    words = _cells_apart(words, len(slot_words(takes)))
    if len(words) != len(slot_words(takes)):
        raise NotationError(f"write it as: {usage.strip()}")
    values: list[Any] = []
    for slot in takes:
        at = len(values)
        values += (
            parse_placement(rules, words[at : at + 3])
            if slot is Word.PLACEMENT
            else [_word(rules, slot, words[at])]
        )
    return tuple(values)


def _word(rules: Assembly, slot: Slot, word: str) -> int | str | Cell | Tile:
    if slot is Word.TILE:
        return parse_tile(rules, word)
    if slot is Word.CELL:
        return Cell(word)
    if slot is Word.HOLDER and word == POOL:
        return POOL
    if slot is Word.SEAT or slot is Word.HOLDER:
        return parse_seat(word)
    if slot is Word.NUMBER or isinstance(slot, range):
        if not word.removeprefix("-").isdecimal() or len(word) > 17:
            raise NotationError(f"expected a whole number, not {quote(word)}")
        return int(word)
    if slot is Word.SCENE and word not in rules.scenes:
        raise NotationError(unknown("scene", word, rules.scenes))
    if isinstance(slot, tuple) and word not in slot:
        raise NotationError(unknown("choice", word, slot))
    if not is_name(word):
        raise NotationError(f"expected a word of letters and digits, not {quote(word)}")
    return word


def resolve(game: Game, given: object) -> Action:
    """The legal action that some text or action means here, or else the error that says why there is none.

    It accepts any seat's leaving. For a move from outside, see `resolve_for`.
    """
    legal = legal_actions(game)
    if isinstance(given, Action) and given in legal:
        return legal[legal.index(given)]
    if has_secrets(game):  # so that no error can tell more than the seat may know
        game = conceal(game, game.seat)
    action = _with_markers(game, parse_action(rules_of(game), given))
    if action in legal:
        return legal[legal.index(action)]
    if isinstance(action, actions.Leave) and not objection(game, action):
        return action
    raise illegal(game, action)


def resolve_for(game: Game, given: object, seat: int | None) -> tuple[Game, Action]:
    """The same for a move that a seat sends, with the game to play it in. It leaves only for itself."""
    is_leaving = isinstance(given, actions.Leave) or (isinstance(given, str) and fold(given).startswith("!"))
    if is_leaving or game.is_over:
        action = resolve(game, given)
        assert isinstance(action, actions.Leave)  # a game that is over has refused it
        if action.seat != seat:
            text = "only {seat} can make that move"
            reason = Phrase("leaves-for-another", text, seat=Seat(action.seat))
            raise IllegalActionError(reason, rules_of(game).leaving_clause, str(action))
        return game, action
    if seat is None or seat not in to_act(game):
        raise wrong_seat(game, seat, str(given))
    game = as_seat(game, seat)
    return game, resolve(game, given)


def _with_markers(game: Game, action: Action) -> Action:
    """Add the markers that the writer left out."""
    match action:
        case actions.Place(tile, first, second):
            return actions.Place(_meant(tile, game.me.hand), first, second)
        case actions.Take(tile) | actions.Discard(tile):
            return type(action)(_meant(tile, game.pool))
        case actions.UseBonus(_, choice) | actions.PluginAction(_, choice):
            return move_of(rules_of(game), action).action(_choice_with_markers(game, choice))
    return action


def _choice_with_markers(game: Game, choice: Arguments) -> Arguments:
    """Look for a tile where the word before it says, or else in one's hand, the pool and other hands."""
    hands = [player.hand for player in game.players]
    words = list(choice)
    for at, word in enumerate(choice):
        if isinstance(word, Tile):
            holder = choice[at - 1] if at else None
            if holder == POOL:
                piles = [game.pool]
            elif isinstance(holder, Seat):
                piles = hands[holder : holder + 1]
            else:
                piles = [game.me.hand, game.pool, *hands]
            words[at] = _meant(word, next((p for p in piles if any(t.unmarked is word for t in p)), ()))
    return tuple(words)


def _meant(tile: Tile, tiles: tuple[Tile, ...]) -> Tile:
    alike = [other for other in dict.fromkeys(tiles) if other.unmarked is tile]
    if tile in tiles or not alike:
        return tile
    if len(alike) > 1:
        raise NotationError(f"{tile} could mean any of {listed(alike)}; write its marker")
    return alike[0]
