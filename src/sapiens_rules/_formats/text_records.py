"""Records as TOML: the rules, a starting position, and one action a line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date, time
from types import MappingProxyType
from typing import Any, TypeAlias, TypeVar

from attrs import Factory, frozen

from .._core.game import Game, asks_of, die_of, removed_of
from .._core.stand_ins import knows_removed
from .._loading.assembly import Assembly, rules_of
from .._model.actions import Leave
from .._model.codec import structure
from .._model.errors import (
    FormatError,
    IllegalActionError,
    WrongResultError,
    add_remark,
    at,
    each,
    listed,
    printable,
    quote,
)
from .._model.events import Event
from .._model.text import require_size
from .._model.tiles import Seat
from . import migrations
from .documents import Document, dump_toml
from .envelopes import Envelope, RulesTable, envelope, open_envelope, stored_rules
from .positions import PositionTable, read_opening
from .record_lines import Claim, Comment, read_lines
from .replays import Played, Replay, drawn
from .snapshots import has_later_keys, short_snapshot

R = TypeVar("R")
Fact: TypeAlias = str | int | float | bool | date | time


@frozen
class Margins:
    """All that a record holds besides its game.

    Comments and claims are by the number of moves before them.
    """

    names: tuple[str, ...] = ()
    at_table: bool = False
    facts: Mapping[str, Fact] = MappingProxyType({})
    heading: tuple[str, ...] = ()  # the comments outside the moves
    comments: Mapping[int, Sequence[Comment]] = MappingProxyType({})
    claims: Mapping[int, Sequence[Claim]] = MappingProxyType({})


def write_record(
    first: Game, played: Sequence[Played], margins: Margins, opening: Sequence[Event] = ()
) -> str:
    last = played[-1].after if played else first
    position = _position_table(first, margins.at_table)
    table = envelope("record", rules_of(first), _version(first, position, played, margins, opening))
    rules = table.pop("rules")  # it goes after the names and the facts
    if margins.names:
        table["names"] = margins.names
    if margins.facts:
        table["facts"] = margins.facts
    table |= {"rules": rules, "position": position}
    result: dict[str, Any] = {}
    if last.is_over:
        result = {"scores": last.scores, "winners": last.winners}
    if margins.at_table and die_of(first) != die_of(last):  # which only an earlier release allowed
        result["own_die"] = True
    if opening:
        result["opening"] = [event.to_json() for event in opening]
    heading = "".join(f"#{_with_tabs(comment)}\n" for comment in margins.heading)
    play = _play_section(result, [*_move_lines(played, margins)])
    return require_size(f"{heading}{dump_toml(table, blocks=True)}\n{play}", "record")


def _position_table(game: Game, at_table: bool) -> dict[str, Any]:
    position = short_snapshot(game)
    for player in position["players"]:
        player["board"] += "\n"  # so that the closing quotes get a line of their own
    if at_table:
        for key in "stack", "removed", "unknown":
            position.pop(key, None)
        position["stack_size"] = len(game.stack)
        if knows_removed(game):
            position["removed"] = [str(tile) for tile in removed_of(game)]
    return position


def _version(
    first: Game,
    position: dict[str, Any],
    played: Sequence[Played],
    margins: Margins,
    opening: Sequence[Event],
) -> int:
    """The first that can hold the record."""
    if played and migrations.is_forfeit_of_0_3_0(played[-1]):
        return 2
    if has_later_keys(position) or opening or rules_of(first).own_box:
        return 3
    if any(isinstance(move.action, Leave) or _is_together(move) for move in played):
        return 3
    if margins.at_table:
        # Version 3 forbids a roll, which only a house rule makes.
        has_house_rule = not all(plugin.is_shipped for plugin in rules_of(first).plugins)
        return 3 if has_house_rule or position.get("removed") else 2
    return 2 if margins.facts or any(margins.claims.values()) else 1


def _is_together(move: Played) -> bool:
    asks = asks_of(move.before)
    return bool(asks) and rules_of(move.before).decisions[asks[0].decision].together


def _with_tabs(text: str) -> str:
    """As `printable`, but a tab stays, since TOML allows one in a comment and in a literal string."""
    return "\t".join(map(printable, text.split("\t")))


def _play_section(play: dict[str, Any], lines: list[str]) -> str:
    """The moves are a literal string, in which a backslash is only text, unless one cannot hold them."""
    if any("'''" in line or _with_tabs(line) != line for line in lines):
        return dump_toml({"play": {**play, "moves": lines}})
    return dump_toml({"play": play}) + "\n".join(["moves = '''", *lines, "'''\n"])


def _move_lines(played: Sequence[Played], margins: Margins) -> Iterator[str]:
    for number, move in enumerate([None, *played]):
        comments = list(margins.comments.get(number, ()))
        if move is not None:
            names_its_seat = _is_together(move) and not isinstance(move.action, Leave)
            line = f"p{move.seat}: {move.action}" if names_its_seat else str(move.action)
            yield f"{line}  #{comments.pop(0).text}" if comments and comments[0].inline else line
            if margins.at_table and (tiles := drawn(move.events)):
                yield " ".join(["+", *map(str, tiles)])
        for seat, totals in margins.claims.get(number, ()):
            yield " ".join(["=", f"p{seat}", *(f"{name} {total}" for name, total in totals.items())])
        yield from (f"#{comment.text}" for comment in comments)


@frozen(eq=False, repr=False, slots=False)
class _PlayTable:
    moves: Any  # one text, or a list of them
    scores: tuple[int, ...] | None = None
    winners: tuple[int, ...] | None = None
    shorthand: bool = False
    own_die: bool = False
    opening: list[str] | None = None


@frozen(eq=False, repr=False, slots=False)
class _RecordTable(Envelope):
    position: PositionTable
    play: _PlayTable
    rules: RulesTable = Factory(RulesTable)
    names: tuple[str, ...] = ()
    facts: dict[str, Any] = Factory(dict)  # their names are the user's own, so letter case matters


def read_record(
    file: Document,
    rules: Assembly | None,
    finish: Callable[[Replay, Margins], R],
    loose: Sequence[object] = (),
    stop: int | None = None,
    vet: Callable[[Assembly], None] = lambda rules: None,
) -> R:
    """What `finish` makes of the record. The error for an illegal move has that of the moves before it.

    `vet` may refuse the record's rules, before anything is read under them.
    """

    def finished() -> R:
        notes = table.facts, file.comments, replay.comments, replay.claims
        return finish(replay, Margins(table.names, replay.at_table, *notes))

    with at(file.place):
        table = open_envelope(file.value, "record", _RecordTable)
        require_facts(table.facts)
        with at("play, moves"):
            moves = table.play.moves
            text = moves if isinstance(moves, str) else "\n".join(structure(moves, list[str]))
        with stored_rules(table.rules, rules, loose) as rules:
            vet(rules)
            with at("position"):
                game, opening = read_opening(rules, table.position)
            require_names(table.names, len(game.players))
            own_die = table.play.own_die or migrations.may_roll(table.version, table.rules)
            last_forfeit = migrations.forfeit_of_0_3_0 if table.version < 3 else None
            replay = Replay(game, table.play.shorthand, own_die, last_forfeit)
            if table.play.opening is not None:
                opening = each("play, opening", table.play.opening, Event.from_json)
            replay.opening = opening
            try:
                if replay.run(read_lines(rules, file, text, table.names, len(game.players)), stop):
                    _check_result(replay, table.play)
            except (IllegalActionError, WrongResultError) as error:
                if replay.at_table and (seats := _seats_without_tokens(game)):
                    add_remark(
                        error, f'the position gives {listed(seats)} no tokens: is "unclaimed" missing?'
                    )
                if isinstance(error, IllegalActionError):
                    error.record = finished()
                raise
    return finished()


def require_names(names: Sequence[str], players: int) -> None:
    if names and len(names) != players:
        raise FormatError(f"expected a name for each of {players} players, not {len(names)}")


def require_facts(facts: Mapping[str, object]) -> None:
    for name, value in facts.items():
        if not isinstance(value, Fact):
            raise FormatError(f"the fact {quote(name)} must be text, a number or a date, not {quote(value)}")


def _seats_without_tokens(game: Game) -> list[Seat]:
    players = enumerate(game.players)
    return [Seat(s) for s, p in players if p.board.token_places and not (p.unclaimed or p.held or p.used)]


def _check_result(replay: Replay, play: _PlayTable) -> None:
    game = replay.game

    def require(key: str, claim: tuple[int, ...] | None, truth: tuple[int, ...]) -> None:
        if claim is not None and claim != truth:
            has_result = truth or game.is_over
            outcome = f"the moves give {listed(truth)}" if has_result else "the game is not over"
            with at(f"play, {key}"):
                raise WrongResultError(f"it claims {listed(claim)}, but {outcome}")

    require("scores", play.scores, game.scores)
    if play.winners is not None:
        winners = tuple(sorted(play.winners))
        if not (replay.played and migrations.are_winners_of_0_2_0(winners, replay.played[-1])):
            require("winners", winners, game.winners)
