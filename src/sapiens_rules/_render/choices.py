"""Each legal action as the picks that a person makes, every one of which is an element of the picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import frozen

from .._core.game import Game, legal_actions, rules_of
from .._core.moves import move_of
from .._core.placement import first_way
from .._model import actions
from .._model.actions import Action
from .._model.cells import Cell
from .._model.events import pile_phrase
from .._model.phrases import Phrase
from .._model.tiles import POOL, Holder, Seat, Tile
from .._model.words import Slot, Word
from .sentences import action_phrase


@frozen
class Pick:
    """One thing that a person points at on the way to an action."""

    kind: Literal["tile", "cell", "token", "seat", "pool", "word", "number", "action"]
    """What it is. The last three are drawn as buttons."""
    value: int | str | Cell | Tile
    """The tile, the cell, the token's scene, the seat, the word or number, or the start of an action."""
    holder: Holder | None
    """The seat whose hand, board or token it is, or `"pool"`."""
    element: str
    """The `data-pick` of its element in the view's SVG. It is that element's id too, after any prefix."""
    label: Phrase
    """Its name, for a `Narrator` to say."""


@frozen
class Choice:
    """A legal action, as a person chooses it. No choice's picks are the start of another's."""

    action: Action
    """What to apply."""
    picks: tuple[Pick, ...]
    """What to point at, in order."""
    clause: str
    """The clause that allows it."""
    label: Phrase
    """Its name, for a `Narrator` to say."""


def tile_element(game: Game, holder: Holder, tile: Tile) -> str:
    """Alike tiles are one pick, which is named after the first."""
    return f"{holder if holder == POOL else f'p{holder:d}-hand'}-{game.tiles(holder).index(tile)}"


def choices_in(game: Game) -> tuple[Choice, ...]:
    legal, rules, found = legal_actions(game), rules_of(game), []
    way = first_way(game)[0] if legal and isinstance(legal[0], actions.Place) else None
    # Where one step offers both, the tile alone would not say whether it is taken or discarded.
    is_mixed = {actions.Take, actions.Discard} <= {type(action) for action in legal}
    for action in legal:
        (verb, values), move = actions.parts(action), move_of(rules, action)
        match action:
            case actions.UseBonus(_, choice) | actions.PluginAction(_, choice):
                bare = move.action(())
                start = [] if game.questions else [_button("action", str(bare), action_phrase(bare))]
                picks = [*start, *_picks(game, move.words, choice)]
            case actions.Place() | actions.UseToken():
                picks = [*_picks(game, move.words, values)]
            case actions.Take(tile) | actions.Discard(tile):
                start = [_button("action", verb, Phrase(verb, "{name}", name=verb))] if is_mixed else []
                picks = [*start, _tile(game, tile, [POOL])]
            case _:
                picks = [_button("action", verb, action_phrase(action))]
        clause = way.clause if way and verb == "place" else move.clause
        found.append(Choice(action, tuple(picks), clause, action_phrase(action)))
    return tuple(found)


def _button(kind: Literal["word", "number", "action"], value: int | str | Cell | Tile, label: Phrase) -> Pick:
    name = "".join(c if c.isalnum() or c == "-" else "_" for c in str(value).replace(" ", "-"))
    return Pick(kind, value, None, f"{kind}-{name}", label)


def _named(value: object) -> Phrase:
    return Phrase("value", "{name}", name=value)


def _tile(game: Game, tile: Tile, holders: Sequence[Holder]) -> Pick:
    for holder in holders:
        if tile in game.tiles(holder):
            label = Phrase("tile-in", "{tile} in {holder}", tile=tile, holder=pile_phrase(holder))
            return Pick("tile", tile, holder, tile_element(game, holder, tile), label)
    return _button("word", tile, _named(tile))  # one that is not in sight, such as a discard


def _picks(game: Game, slots: Sequence[Slot], values: actions.Choice) -> Iterator[Pick]:
    """A seat or the pool is no pick of its own when a cell or a tile of it follows."""
    me, seats = game.me, range(len(game.players))
    holder: Holder | None = None
    for at, (slot, value) in enumerate(zip(slots, values, strict=True)):
        if slot in (Word.SEAT, Word.HOLDER) and (value == POOL or value in seats):
            holder = int(value) if isinstance(value, int) else POOL
            following = values[at + 1 : at + 2]
            if following and _is_with(game, holder, following[0]):
                continue
            if holder == POOL:
                yield Pick("pool", POOL, POOL, POOL, pile_phrase(POOL))
            else:
                yield Pick("seat", holder, holder, f"p{holder}", _named(value))
        elif isinstance(value, Tile):
            named: list[Holder] = (
                [holder] if holder is not None and slots[at - 1] in (Word.SEAT, Word.HOLDER) else []
            )
            yield _tile(game, value, named or [game.seat, POOL, *game.opponents])
        elif isinstance(value, Cell) and _is_with(
            game, seat := holder if isinstance(holder, int) else game.seat, value
        ):
            yield Pick(
                "cell",
                value,
                seat,
                f"p{seat}-{value}",
                Phrase("cell-of", "{seat}'s {cell}", seat=Seat(seat), cell=value),
            )
        elif slot is Word.SCENE and value in (*me.held, *me.used, *me.unclaimed.values()):
            label = Phrase("a-token", "the {scene} token", scene=value)
            yield Pick("token", value, game.seat, f"p{game.seat}-token-{value}", label)
        else:
            yield _button("number" if type(value) is int else "word", value, _named(value))


def _is_with(game: Game, holder: Holder, value: object) -> bool:
    if isinstance(value, Cell):
        return isinstance(holder, int) and value in game.players[holder].board.cells
    return value in game.tiles(holder)
