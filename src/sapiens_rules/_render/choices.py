"""Each legal action as the picks that a person makes, every one of which is an element of the picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Literal, cast

from attrs import evolve, frozen

from .._core.game import Game, asks_of, legal_actions
from .._core.moves import move_of
from .._core.placement import first_way
from .._core.visibility import preview
from .._loading.assembly import rules_of
from .._model import actions
from .._model.actions import Action
from .._model.cells import Cell
from .._model.events import Counted, Gained, pile_phrase
from .._model.phrases import Noun, Phrase, phrased
from .._model.tiles import POOL, Arguments, Holder, Tile
from .._model.words import Slot, Word
from .looks import cell_phrase, tile_phrase, token_phrase
from .sentences import action_phrase

_MOST_EXPLAINED = 100  # each takes a preview
_EFFECTS = Phrase("effects", "{effects}")
_NUMBER_AND_EFFECTS = Phrase("number-effects", "{number} ({effects})")
_GAIN, _LOSE = Phrase("gain", "gain {amount} {what}"), Phrase("lose", "lose {amount} {what}")
_GET, _SPEND = Phrase("get", "get {amount} {what}"), Phrase("spend", "spend {amount} {what}")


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
    """A legal action, as a person chooses it. No choice's picks are a prefix of another's."""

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
                start = [] if asks_of(game) else [_button("action", str(bare), action_phrase(bare))]
                picks = [*start, *_picks(game, move.words, choice)]
            case actions.Place() | actions.UseToken():
                picks = [*_picks(game, move.words, values)]
            case actions.Take(tile) | actions.Discard(tile):
                start = [_button("action", verb, Phrase(verb, "{name}", name=verb))] if is_mixed else []
                picks = [*start, _tile(game, tile, [POOL])]
            case _:
                picks = [_button("action", verb, action_phrase(action))]
        clause = way.clause if way and verb == "place" else move.clause
        found.append(Choice(action, tuple(picks), clause, _label(action, move.takes)))
    return _with_numbers_explained(game, found)


def _label(action: Action, takes: Sequence[Slot]) -> Phrase:
    """As the action is said, but a placement says which half goes where."""
    label, values = action_phrase(action), actions.parts(action)[1]
    if isinstance(action, actions.Place):
        return Phrase("place-halves", "place {placement}", placement=_halves_phrase(*values))
    if isinstance(action, actions.UseBonus | actions.PluginAction) and Word.PLACEMENT in takes:
        words = iter(action.choice)
        choice = [_halves_phrase(*islice(words, 3)) if s is Word.PLACEMENT else next(words) for s in takes]
        return _with_choice(label, tuple(choice))
    return label


def _halves_phrase(*placement: Any) -> Phrase:
    tile, first, second = placement
    text = "{tile} with {one} on {first} and {other} on {second}"
    return Phrase("halves-on", text, tile=tile, one=tile.first, first=first, other=tile.second, second=second)


def _with_choice(label: Phrase, choice: tuple[object, ...]) -> Phrase:
    return Phrase(label.code, label.template, **{**label.values, "choice": choice})


def _with_numbers_explained(game: Game, choices: list[Choice]) -> tuple[Choice, ...]:
    """A bare number says little, so a last pick that is one is labelled with what it gives and costs."""
    groups: dict[tuple[Pick, ...], list[int]] = {}
    for at, choice in enumerate(choices):
        if choice.picks and choice.picks[-1].kind == "number":
            groups.setdefault(choice.picks[:-1], []).append(at)
    if sum(map(len, groups.values())) > _MOST_EXPLAINED:
        return tuple(choices)
    for group in groups.values():
        effects = [_effects(game, choices[at].action) for at in group]
        need_no_number = all(effects) and len(set(effects)) == len(effects)
        for at, own in zip(group, effects, strict=True):
            if own:
                choices[at] = _relabelled(
                    choices[at], _EFFECTS if need_no_number else _NUMBER_AND_EFFECTS, own
                )
    return tuple(choices)


def _relabelled(choice: Choice, text: Phrase, effects: tuple[Phrase, ...]) -> Choice:
    *earlier, last = choice.picks
    label = phrased(text, "", number=last.value, effects=effects)
    words = *cast(tuple[object, ...], choice.label.values["choice"])[:-1], label
    return evolve(
        choice, picks=(*earlier, evolve(last, label=label)), label=_with_choice(choice.label, words)
    )


def _effects(game: Game, action: Action) -> tuple[Phrase, ...]:
    """What a move changes in its player's own points and counters."""
    found: list[Phrase] = []
    for event in preview(game, action, game.seat).events:
        match event:
            case Gained(game.seat, food, shelter):
                changes = {"food": food, "shelter": shelter}.items()
                found += (_change(_GAIN, _LOSE, amount, name) for name, amount in changes if amount)
            case Counted(game.seat, counter, amount):
                found.append(_change(_GET, _SPEND, amount, Noun(counter, abs(amount))))
    return tuple(found)


def _change(more: Phrase, less: Phrase, amount: int, what: object) -> Phrase:
    return phrased(more if amount > 0 else less, "", amount=abs(amount), what=what)


def buttons_of(choices: Sequence[Choice]) -> list[Pick]:
    """The picks that are nothing on the table. A number that does different things in two choices is bare."""
    found: dict[str, Pick] = {}
    for pick in (pick for choice in choices for pick in choice.picks):
        if pick.kind in ("action", "word", "number") and found.setdefault(pick.element, pick) != pick:
            found[pick.element] = evolve(pick, label=_named(pick.value))
    return list(found.values())


def _button(kind: Literal["word", "number", "action"], value: int | str | Cell | Tile, label: Phrase) -> Pick:
    name = "".join(c if c.isalnum() or c == "-" else "_" for c in str(value).replace(" ", "-"))
    return Pick(kind, value, None, f"{kind}-{name}", label)


def _named(value: object) -> Phrase:
    return Phrase("value", "{name}", name=value)


def _tile(game: Game, tile: Tile, holders: Sequence[Holder]) -> Pick:
    for holder in holders:
        if tile in game.tiles(holder):
            return Pick("tile", tile, holder, tile_element(game, holder, tile), tile_phrase(tile, holder))
    return _button("word", tile, _named(tile))  # one that is not in sight, such as a discard


def _picks(game: Game, slots: Sequence[Slot], values: Arguments) -> Iterator[Pick]:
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
            yield Pick("cell", value, seat, f"p{seat}-{value}", cell_phrase(seat, value))
        elif slot is Word.SCENE and value in (*me.held, *me.used, *me.unclaimed.values()):
            yield Pick("token", value, game.seat, f"p{game.seat}-token-{value}", token_phrase(str(value)))
        else:
            yield _button("number" if type(value) is int else "word", value, _named(value))


def _is_with(game: Game, holder: Holder, value: object) -> bool:
    if isinstance(value, Cell):
        return isinstance(holder, int) and value in game.players[holder].board.cells
    return value in game.tiles(holder)
