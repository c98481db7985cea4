"""Records as TOML: the rules, a starting position, and one action a line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, time
from types import MappingProxyType
from typing import Any, TypeAlias, TypeVar
from warnings import warn

from attrs import frozen

from .._core.game import Game
from .._core.turn import advance_logged
from .._loading.assembly import Assembly, rules_of
from .._model.errors import IllegalActionError, WrongResultError, add_remark, listed, printable, quote
from .._model.nodes import Node
from .._model.plain import HUGE
from .._model.source import require_size
from .._model.tiles import Seat
from .envelopes import envelope, open_envelope, stored_rules
from .moves import FORFEITS, Claim, Comment, Forfeit, read_lines, seat_word
from .positions import read_position
from .replays import Played, Replay, drawn
from .results import best_placed, winners_of
from .snapshots import short_snapshot
from .toml import Document, Lines, table_lines

R = TypeVar("R")
Fact: TypeAlias = str | int | float | bool | date | time


@frozen
class Margins:
    """All that a record holds besides its game.

    Comments and claims are by the number of moves before them.
    """

    names: tuple[str, ...] = ()
    at_table: bool = False
    forfeit: Forfeit | None = None
    facts: Mapping[str, Fact] = MappingProxyType({})
    heading: tuple[str, ...] = ()  # the comments outside the moves
    comments: Mapping[int, Sequence[Comment]] = MappingProxyType({})
    claims: Mapping[int, Sequence[Claim]] = MappingProxyType({})


def write_record(first: Game, played: Sequence[Played], margins: Margins) -> str:
    last = played[-1].after if played else first
    is_new = margins.at_table or margins.forfeit or margins.facts or any(margins.claims.values())
    head = envelope("record", rules_of(first), version=2 if is_new else 1)
    rules = head.pop("rules")
    options = rules.pop("options")
    position = short_snapshot(first)
    players = position.pop("players")
    if margins.at_table:
        position = {key: value for key, value in position.items() if key not in ("stack", "removed")}
        position["stack_size"] = len(first.stack)
    result = {"scores": list(last.scores), "winners": list(winners_of(last, margins.forfeit))}
    play = result if last.is_over or margins.forfeit else {}
    sections: list[tuple[str, dict[str, Any]]] = [
        *([("[facts]", dict(margins.facts))] if margins.facts else []),
        ("[rules]", rules),
        ("[rules.options]", options),
        ("[position]", position),
        *(("[[position.players]]", {**p, "board": Lines(p["board"].splitlines())}) for p in players),
        ("[play]", {**play, "moves": Lines(_move_lines(played, margins))}),
    ]
    lines = ["#" + "\t".join(map(printable, comment.split("\t"))) for comment in margins.heading]
    lines += table_lines({**head, "names": list(margins.names)} if margins.names else head)
    for header, table in sections:
        lines += ["", header, *table_lines(table)]
    return require_size("\n".join(lines) + "\n", "record")


def _move_lines(played: Sequence[Played], margins: Margins) -> Iterator[str]:
    for number, move in enumerate([None, *played]):
        comments = list(margins.comments.get(number, ()))
        if move is not None:
            yield (
                f"{move.action}  #{comments.pop(0).text}"
                if comments and comments[0].inline
                else str(move.action)
            )
            if margins.at_table and (tiles := drawn(advance_logged(move.before, move.action)[1])):
                yield " ".join(["+", *map(str, tiles)])
        for seat, totals in margins.claims.get(number, ()):
            yield " ".join(
                ["=", seat_word(seat, margins.names), *(f"{name} {total}" for name, total in totals.items())]
            )
        yield from (f"#{comment.text}" for comment in comments)
    if margins.forfeit:
        yield f"! {seat_word(margins.forfeit.seat, margins.names)} {FORFEITS[margins.forfeit.reason]}"


def read_record(
    node: Node,
    rules: Assembly | None,
    finish: Callable[[Replay, Margins], R],
    loose: Sequence[object] = (),
    stop: int | None = None,
    vet: Callable[[Assembly], None] = lambda rules: None,
) -> R:
    """What `finish` makes of the record. The error for an illegal move has that of the moves before it.

    `vet` may refuse the record's rules, before anything is read under them.
    """
    table = open_envelope(node, "record", ["position", "play"], {"rules": {}, "names": [], "facts": {}})
    play = table["play"].table(["moves"], {"scores": None, "winners": None, "shorthand": False})
    facts = read_facts(table["facts"])
    heading = tuple(node.source.comments) if isinstance(node, Document) else ()
    with stored_rules(table["rules"], rules, loose) as rules:
        vet(rules)
        game = read_position(rules, table["position"])
        names = read_names(table["names"], len(game.players))
        at_table = "stack_size" in table["position"].entries()
        replay = Replay(game, node.place, at_table, play["shorthand"].flag())

        def finished() -> R:
            notes = facts, heading, replay.comments, replay.claims
            return finish(replay, Margins(names, at_table, replay.forfeit, *notes))

        try:
            if replay.run(read_lines(rules, node, play["moves"], names, len(game.players)), stop):
                _check_result(replay, play)
        except (IllegalActionError, WrongResultError) as error:
            if at_table and (seats := _seats_without_tokens(game)):
                add_remark(error, f'the position gives {listed(seats)} no tokens: is "unclaimed" missing?')
            if isinstance(error, IllegalActionError):
                error.record = finished()
            raise
    return finished()


def read_names(node: Node, players: int) -> tuple[str, ...]:
    names = tuple(item.text() for item in node.items())
    if names and len(names) != players:
        node.fail(f"expected a name for each of {players} players, not {len(names)}")
    return names


def _seats_without_tokens(game: Game) -> list[Seat]:
    players = enumerate(game.players)
    return [Seat(s) for s, p in players if p.board.token_places and not (p.unclaimed or p.held or p.used)]


def read_facts(node: Node) -> dict[str, Fact]:
    """The names of facts are the user's own, so letter case matters in them."""
    if not isinstance(node.value, Mapping):
        node.fail(f"expected a table of keys and values, not {quote(node.value)}")
    facts: dict[str, Fact] = dict(node.value)
    for name, value in facts.items():
        if not isinstance(value, str | int | float | date | time):
            node.fail(f"the fact {quote(name)} must be text, a number or a date, not {quote(value)}")
    return facts


def _check_result(replay: Replay, play: dict[str, Node]) -> None:
    game, scores, winners = replay.game, play["scores"], play["winners"]

    def require(node: Node, claim: list[int], truth: tuple[int, ...]) -> None:
        if tuple(claim) != truth:
            ended = truth or game.is_over or replay.forfeit
            outcome = f"the moves give {listed(truth)}" if ended else "the game is not over"
            raise WrongResultError(f"{node.place}: it claims {listed(claim)}, but {outcome}")

    if scores.value is not None:
        require(scores, [item.integer(-HUGE, HUGE) for item in scores.items()], game.scores)
    if winners.value is None:
        return
    claim = sorted(item.integer(-HUGE, HUGE) for item in winners.items())
    # 0.2.0 let the standings decide after any forfeit, and read a name that is like a seat as the seat.
    for forfeit in filter(None, (replay.forfeit, replay.forfeit_as_seat)):
        if tuple(claim) != winners_of(game, replay.forfeit) and tuple(claim) == best_placed(game, forfeit):
            replay.forfeit = forfeit
            warn(
                f"{winners.place}: it claims {listed(claim)}, who are best placed if {Seat(forfeit.seat)} "
                f"leaves. The winners are then {listed(winners_of(game, forfeit))}",
                stacklevel=1,
            )
            return
    require(winners, claim, winners_of(game, replay.forfeit))
