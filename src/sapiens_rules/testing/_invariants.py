"""The invariants of any game, whatever its rules. Those of each clause are in the plugin that owns it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from random import Random

from .._api.common import game_of
from .._api.state import State, View
from .._core.definitions import Restriction, Reward, Transition
from .._core.game import Game, kept_by, removed_of, stack_of
from .._core.moves import objection
from .._core.visibility import has_secrets
from .._formats.snapshots import snapshot
from .._loading.assembly import rules_of
from .._model import events
from .._model.actions import Action, Leave, Pass, PluginAction, Skip
from .._model.cells import Cell
from .._model.errors import describe, listed, quote
from .._model.tiles import Tile
from ._examples import Example, rearranged
from ._generator import candidates, unlisted
from ._search import applied

_MOST_REPEATS = 1000


Check = Callable[[Transition], Iterator[str]]
CORE: dict[str, Check] = {}
# These play the move again in another way, and cost ten times the rest.
COSTLY = (
    *("listed-actions-apply", "saves-round-trip", "mirror-symmetry", "stack-order-hidden", "secrets-kept"),
    *("previews-agree", "samples-can-be-played", "positions-keep-the-order"),
    *("samples-fit", "answers-in-any-order"),
)
CONSERVING = ("tiles-conserved", "tokens-conserved", "points-have-events")


def invariant(check: Check) -> Check:
    CORE[check.__name__.replace("_", "-")] = check
    return check


def _random(move: Transition) -> Random:
    """The same for a move even if the shrinker has cut off those before it."""
    return Random(f"{move.action} {move.before.round} {len(move.events)}")


@invariant
def listed_actions_apply(move: Transition) -> Iterator[str]:
    """Every listed action is accepted."""
    for action in _random(move).sample(move.legal, min(len(move.legal), 12)):
        try:
            State(move.before).apply(action)
        except Exception as error:
            yield f'"{action}" is listed, but applying it fails: {describe(error)}'


@invariant
def unlisted_actions_refused(move: Transition) -> Iterator[str]:
    """An action that is not listed is refused, with a clause that exists."""
    for state in map(State, (move.before, move.after) if move.after.is_over else (move.before,)):
        for action in islice(candidates(state, _random(move)), 4):
            if unlisted(state, action):
                error = state.why_illegal(action)
                if error is None or error.code == "unexplained":
                    yield f'"{action}" is not listed, though no rule refuses it'
                elif error.clause not in state.rules.clauses:
                    yield f'"{action}" is refused by the clause {error.clause}, which does not exist'


@invariant
def listed_actions_unopposed(move: Transition) -> Iterator[str]:
    """The code that explains refusals finds no reason to refuse a listed action."""
    for action in {move.action, _random(move).choice(move.legal)}:
        # The core offers these two by itself when a house rule leaves a seat no other way on.
        if not isinstance(action, Pass | Skip) and (refusal := objection(move.before, action)):
            yield f'"{action}" is listed, but {refusal.clause} refuses it: {refusal.reason}'


@invariant
def no_duplicates(move: Transition) -> Iterator[str]:
    """No action is listed twice."""
    counts = Counter(map(str, State(move.after).legal_actions()))
    yield from (f'"{text}" is listed {count} times' for text, count in counts.items() if count > 1)


@invariant
def an_action_exists(move: Transition) -> Iterator[str]:
    """There is a legal action unless the game is over, and none once it is."""
    if move.after.is_over == bool(State(move.after).legal_actions()):
        yield f"the legal actions are: {listed(State(move.after).legal_actions())}"


@invariant
def no_overlap(move: Transition) -> Iterator[str]:
    """A cell holds at most one half, piece or token, unless a plugin lifts the rule against that."""
    if rules_of(move.after).bends_placing and not all(move.changes.intact(k) for k in (Restriction, Reward)):
        return
    for seat, player in enumerate(move.after.players):
        if player is not move.before.players[seat]:
            halves = [cell for placed in (*player.tiles, *player.abandoned) for _, cell in placed.halves]
            for cell, count in Counter([*halves, *player.pieces]).items():
                if (
                    count > 1
                    or cell not in player.board.cells
                    or (cell in halves and cell in player.unclaimed)
                ):
                    yield f"p{seat}'s {cell} holds two things, or is off the board"


@invariant
def every_game_ends(move: Transition) -> Iterator[str]:
    """A game ends within 5,000 decisions, and no extra action can be taken for ever."""
    if isinstance(move.action, PluginAction):
        state, times = State(move.after), 0
        while times < _MOST_REPEATS and move.action in state.legal_actions():
            state, times = state.apply(move.action), times + 1
        if times == _MOST_REPEATS and state.round == move.after.round:
            yield f'"{move.action}" is still legal after {times} times in a row; its `when` must stop it'


@invariant
def points_have_events(move: Transition) -> Iterator[str]:
    """Every change of food or shelter is accounted for by an event, whose clause exists."""
    for seat, (before, after) in enumerate(zip(move.before.players, move.after.players, strict=True)):
        gains = [event for event in move.events if isinstance(event, events.Gained) and event.seat == seat]
        told = before.food + sum(e.food for e in gains), before.shelter + sum(e.shelter for e in gains)
        if told != (after.food, after.shelter):
            yield f"p{seat} has {after.food} food and {after.shelter} shelter, and the events make it {told}"
    clauses = rules_of(move.before).registry.clauses
    yield from (
        f"an event cites no known clause: {event}" for event in move.events if event.cause not in clauses
    )


def all_tiles(game: Game) -> Counter[Tile]:
    tiles = [*game.pool, *stack_of(game), *removed_of(game), *game.discarded]
    for player in game.players:
        tiles += [*player.hand, *(placed.tile for placed in (*player.tiles, *player.abandoned))]
    return Counter([tile.unmarked for tile in tiles])


def tile_differences(had: Counter[Tile], has: Counter[Tile]) -> Iterator[str]:
    if dict.__ne__(had, has):
        yield f"tiles lost: {listed((had - has).elements())}; tiles gained: {listed((has - had).elements())}"


@invariant
def tiles_conserved(move: Transition) -> Iterator[str]:
    """No tile appears or vanishes, in setup or in play."""
    return tile_differences(all_tiles(move.before), all_tiles(move.after))


@invariant
def tokens_conserved(move: Transition) -> Iterator[str]:
    """Each of a seat's tokens is unclaimed, held or used, and only one of those."""
    for seat, players in enumerate(zip(move.before.players, move.after.players, strict=True)):
        if players[0] is not players[1] and not any(isinstance(e, events.Changed) for e in move.events):
            had, has = (sorted([*p.unclaimed.values(), *p.held, *p.used]) for p in players)
            moved = [e for e in move.events if isinstance(e, events.TokenWon | events.TokenLost)]
            # A house rule may bring one in from out of the game.
            had += {e.scene for e in moved if e.seat == seat and "." in e.cause} - {*had}
            if sorted(had) != has:
                yield f"p{seat} had the tokens {listed(had)}, and has {listed(has)}"


@invariant
def markers_conserved(move: Transition) -> Iterator[str]:
    """A marker is on a tile in a hand or the pool or with its owner, who never has more out than exist."""
    after = move.after
    out = Counter(
        tile.marker for tile in (*after.pool, *(t for p in after.players for t in p.hand)) if tile.marker
    )
    for marker, count in out.items():
        if count > rules_of(after).markers[marker.kind]:
            yield f"{count} tiles carry the marker {marker}"
    gone = (*stack_of(after), *after.discarded, *(placed.tile for p in after.players for placed in p.tiles))
    yield from (f"{tile} kept its marker when it left the hands and the pool" for tile in gone if tile.marker)


@invariant
def notation_round_trips(move: Transition) -> Iterator[str]:
    """An action reads back from its notation and its JSON, and an event from its JSON."""
    action = move.action
    if not State(move.before).rules.parse(str(action)) == Action.from_json(action.to_json()) == action:
        yield f'"{action}" does not read back as itself'
    for event in _random(move).sample(move.events, min(1, len(move.events))):
        if events.Event.from_json(event.to_json()) != event:
            yield f"an event does not read back as itself: {event}"


@invariant
def same_action_same_state(move: Transition) -> Iterator[str]:
    """The same seed gives the same deal, and the same action the same state, with or without events."""
    if applied(State(move.before), move.action) != State(move.after):
        yield "applying it again gave another state; use game.roll and a Memory, and nothing outside the game"


@invariant
def saves_round_trip(move: Transition) -> Iterator[str]:
    """A state reads back from its save as an equal one, with the same legal actions."""
    after = State(move.after)
    loaded = State.from_json(after.to_json(), after.rules)
    if loaded != after or loaded.legal_actions() != after.legal_actions():
        yield "the state that its save gives is another, or has other legal actions"


@invariant
def positions_keep_the_order(move: Transition) -> Iterator[str]:
    """A position that lists no upcoming seats goes on in the order of the round."""
    game = move.after
    order, rest = rules_of(move.after).turn_order(game), (game.turn, *game.upcoming)
    if order[-len(rest) :] == rest and order.count(game.turn) == 1 and "upcoming" in snapshot(game):
        yield f"a position without `upcoming` would not go on in the order of seats, which is {listed(order)}"


@invariant
def mirror_symmetry(move: Transition) -> Iterator[str]:
    """Mirroring the boards mirrors the legal actions and keeps the points."""
    game, rules = move.before, State(move.before).rules
    if isinstance(move.action, Leave):
        return

    def flipped(seat: int, cell: Cell) -> Cell:
        width = game.players[seat].board.width
        return Cell.at(width - 1 - cell.column, cell.row) if cell.column < width else cell

    image = rearranged(Example(snapshot(game), tuple((game.seat, action) for action in move.legal)), flipped)
    assert image is not None  # no cell is cut out
    mirror = rules.from_position(image.position)
    actions = [rules.parse(text) for text in image.notation]  # which turns a double the right way round
    if odd := {*actions} ^ {*mirror.legal_actions()}:
        yield f"on mirrored boards these actions differ: {listed(sorted(map(str, odd)), 4)}"
        return
    after = game_of(mirror.apply(actions[move.legal.index(move.action)]))
    for seat in range(len(after.players)):
        there, here = (
            f"{s.players[seat].food} food, {s.players[seat].shelter} shelter and a score of {s.scores[seat]}"
            for s in (after, move.after)
        )
        if there != here:
            acting = listed(dict.fromkeys(event.cause for event in move.events if "." in event.cause))
            yield (
                f"on mirrored boards p{seat} has {there}, and here {here}; does a rule take the first of "
                f"some cells or placements? The house rules that act here: {acting}"
            )


def _relisted(sample: State) -> tuple[Action, ...]:
    return sample.rules.from_position(snapshot(game_of(sample))).legal_actions()


@invariant
def stack_order_hidden(move: Transition) -> Iterator[str]:
    """The order of the unseen tiles does not change what is legal."""
    before, rng = State(move.before), _random(move)
    sample = None if has_secrets(move.before) else before.view(None).sample(rng.randrange(2**32))
    if sample and _relisted(sample) != before.legal_actions():
        yield "shuffling the stack changes the legal actions, which would show seats what is in it"


def _shown(state: State, seat: int | None, rng: Random) -> Iterator[object]:
    """What a seat is shown, by each way that runs a rule's functions. The rest follows from its view."""
    view = state.view(seat)
    yield from (view, view.to_json(), view.prompt, view.legal_actions())
    for action in rng.sample(view.legal_actions(), min(2, len(view.legal_actions()))):
        yield view.preview(action)


@invariant
def secrets_kept(move: Transition) -> Iterator[str]:
    """Two games that differ only in what a seat cannot see look the same to it, and its view reads back."""
    before, rng = State(move.before), _random(move)
    if not has_secrets(move.before):
        return
    for seat in dict.fromkeys([rng.choice(before.to_act), rng.choice([None, *range(len(before.players))])]):
        view, seed = before.view(seat), rng.randrange(2**32)
        sample, who = view.sample(seed), "a spectator" if seat is None else f"p{seat}"
        if sample.legal_actions(seat) != before.legal_actions(seat):
            yield f"the legal actions of {who} change with what it may not know, and so give that away"
        elif [*_shown(sample, seat, Random(seed))] != [*_shown(before, seat, Random(seed))]:
            yield f"what {who} is shown changes with others' secrets"
        if View.from_json(view.to_json(), before.rules) != view:
            yield "a view does not read back as itself"


@invariant
def samples_fit(move: Transition) -> Iterator[str]:
    """A sample has the view that it came from."""
    after, rng = State(move.after), _random(move)
    view = after.view(rng.choice([None, *range(len(after.players))]))
    if view.sample(rng.randrange(2**32)).view(view.seat) != view:
        yield "a sample has another view than the one that it came from"


@invariant
def answers_in_any_order(move: Transition) -> Iterator[str]:
    """The order in which seats answer together changes nothing."""
    state, rng = State(move.before), _random(move)
    if len(state.to_act) > 1:
        answers = [(seat, rng.choice(state.legal_actions(seat))) for seat in state.to_act]
        rising = falling = state
        for (first, its_answer), (last, other_answer) in zip(answers, answers[::-1], strict=True):
            rising, falling = rising.apply(its_answer, first), falling.apply(other_answer, last)
        if rising != falling:
            yield f"the answers {listed(answer for _, answer in answers)} give another game in reverse"


@invariant
def previews_agree(move: Transition) -> Iterator[str]:
    """A preview that reveals nothing has the events that the move then emits."""
    if isinstance(move.action, Leave):
        return
    view = State(move.before).view(move.before.seat)
    preview = view.preview(move.action)
    if not preview.reveals and preview.events != tuple(view.seen(move.events)):
        yield f'"{move.action}" is previewed as: {listed(preview.events)}'


@invariant
def samples_can_be_played(move: Transition) -> Iterator[str]:
    """A guess at the secrets can be saved, scored and played on."""
    before, rng = State(move.before), _random(move)
    if not has_secrets(move.before):
        return
    view = before.view(rng.randrange(len(before.players)))
    state = sample = view.sample(rng.randrange(2**32))
    played: list[Action] = []
    longest = rng.choice((2, 2, 2, 300)) if before.stack_size else 300
    try:
        State.from_json(state.to_json(), state.rules)
        while game_of(state).standings and not state.is_over and len(played) < longest:
            played.append(rng.choice(state.legal_actions()))
            state = state.apply(played[-1])
        state.winners  # noqa: B018  # which runs a plugin's function
    except Exception as error:
        then = f', and plays on to "{played[-1]}"' if played else ""
        yield (
            f"a sample of p{view.seat}'s view guesses {listed(_guessed(sample, view))}{then}. It fails, "
            f"as it would for a bot; can all `guesses` occur? {describe(error)}"
        )


def _guessed(sample: State, view: View) -> Iterator[str]:
    for seat in None, *range(len(view.players)):
        known, owner = kept_by(game_of(view), seat), "the table" if seat is None else f"p{seat}"
        for name, value in kept_by(game_of(sample), seat).items():
            if name not in known:
                yield f"{quote(value)} for {owner}'s {name}"
