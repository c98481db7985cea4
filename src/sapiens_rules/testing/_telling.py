"""One difference, told so that it is plain at a glance and can be pasted into a test."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import fill, indent
from typing import Any

from attrs import field, frozen

from .._api.state import Ruleset
from .._model.errors import SapiensError, listed, printable
from .._model.events import ROUTINE
from ._faults import as_code
from ._sides import Moment

_READINGS = {
    "legal": "sorted(map(str, state.legal_actions()))",
    "food": "[player.food for player in state.players]",
    "shelter": "[player.shelter for player in state.players]",
    "scores": "list(state.scores)",
    "seat": "state.current_player",
    "winners": "list(state.winners)",
}


@frozen
class Difference:
    """A position and moves after which two sides part. It prints as a picture, both outcomes, and a test."""

    kind: str
    """`setup`, `legal actions`, `points`, `who acts next`, `result`, or `things` such as hands."""
    position: dict[str, Any] = field(repr=False)
    """A mapping for `from_position`. For a difference in setup, it is the second side's deal."""
    moves: tuple[str, ...]
    """The moves, in notation. Both sides allow them."""
    outcomes: tuple[dict[str, Any], dict[str, Any]] = field(repr=False)
    """For each side, the values that differ."""
    clauses: tuple[str, ...] = ()
    """The clauses behind those values."""
    _story: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self._story


class Differences(list[Difference]):
    """A list of the differences that were found. It prints them all, with how much was searched."""

    states: int
    """How many states were compared."""
    games: int
    """How many games those were in."""

    def __init__(self, found: Iterable[Difference] = (), states: int = 0, games: int = 0) -> None:
        super().__init__(found)
        self.states, self.games = states, games

    def __str__(self) -> str:
        searched = f"in {self.states:,} states of {self.games:,} games"
        if not self:
            return f"No difference was found {searched}. A rare one may still exist."
        parts = [f"{number}. {difference}" for number, difference in enumerate(self, 1)]
        return "\n\n\n".join([*parts, f"{len(self)} difference{'s' * (len(self) > 1)} found {searched}."])


def odd_actions(these: Sequence[str], those: Sequence[str]) -> list[str]:
    return sorted(Counter(these) - Counter(those))


def described(kind: str, rules: Ruleset, ours: Moment, theirs: Moment) -> Difference:
    keys = [key for key, value in theirs.outcome.items() if value != ours.outcome[key]]
    if kind != "legal actions" and len(keys) > 1:
        keys = [key for key in keys if key != "legal"]
    names = ("baseline", "variant") if theirs.state else ("this library", "the program")
    paragraphs = [
        f"A difference in {kind}. From this position:",
        indent(str(rules.from_position(ours.position)), "    "),
    ]
    paragraphs += [f"after: {'; '.join(ours.moves)}"] if ours.moves else []
    clauses: dict[str, str] = {}
    for name, side, other in (names[0], ours, theirs), (names[1], theirs, ours):
        lines = [*_facts(side, other, keys, clauses), *_events(side, other, clauses)]
        paragraphs.append("\n".join([f"{name}:", *(f"    {printable(line)}" for line in lines)]))
    cited = [
        fill(printable(f"{clause}: {text}"), 79, subsequent_indent="    ") for clause, text in clauses.items()
    ]
    paragraphs += ["\n".join(cited)] if cited else []
    paragraphs += [f"As a test of {'the variant' if theirs.state else 'this library'}, as `rules`:"]
    paragraphs += [_test(theirs if theirs.state else ours, keys)]
    outcomes = [{key: moment.outcome[key] for key in keys} for moment in (ours, theirs)]
    return Difference(
        kind, ours.position, ours.moves, (outcomes[0], outcomes[1]), tuple(clauses), "\n\n".join(paragraphs)
    )


def _facts(side: Moment, other: Moment, keys: list[str], clauses: dict[str, str]) -> Iterator[str]:
    for key in keys:
        value = side.outcome[key]
        if key == "legal":
            if more := odd_actions(value, other.outcome[key]):
                yield f"allows {listed(more, 4)}"
            if fewer := odd_actions(other.outcome[key], value):
                yield f"refuses {listed(fewer, 4)}{_why(side, fewer[0], clauses)}"
        elif key == "things":
            yield from (
                f"{name}: {listed(items)}"
                for name, items in value.items()
                if items != other.outcome[key][name]
            )
        elif key == "seat":
            yield "the game is over" if value is None else f"p{value} acts next"
        else:
            yield f"{key}: {listed(f'p{seat}' for seat in value) if key == 'winners' else value}"


def _why(side: Moment, action: str, clauses: dict[str, str]) -> str:
    try:
        refusal = side.state and side.state.why_illegal(action)
    except SapiensError:  # these rules have no such action
        return ""
    if not (side.state and refusal):
        return ""
    clauses[refusal.clause] = side.state.rules.clause(refusal.clause)
    return f": {refusal}"


def _events(side: Moment, other: Moment, clauses: dict[str, str]) -> Iterator[str]:
    """The events of the last move that the other side lacks."""
    for event in side.events:
        if side.state and event not in other.events and not isinstance(event, ROUTINE):
            clauses.setdefault(event.cause, side.state.rules.clause(event.cause))
            yield str(event)


def _test(moment: Moment, keys: list[str]) -> str:
    lines = ["from sapiens_rules.testing import play", f"start = {as_code(moment.position)}"]
    lines.append(f"state = play({', '.join(['start', *map(repr, moment.moves)])})")
    lines += [f"assert {_READINGS[key]} == {moment.outcome[key]}" for key in keys if key in _READINGS]
    if moment.state and not _READINGS.keys() & set(keys):
        lines.append(f"assert state.to_position() == {moment.state.to_position()}")
    return "\n".join(lines)


def setup_difference(rules: Ruleset, other: Ruleset, counts: Sequence[int]) -> Iterator[Difference]:
    """At most one, for the first seed whose deals differ, or else for the numbers of players."""
    for players, seed in ((players, seed) for seed in range(5) for players in counts):
        states = rules.new_game(players, seed), other.new_game(players, seed)
        ours, theirs = (_flat(state.to_position()) for state in states)
        if keys := [key for key in ours | theirs if ours.get(key) != theirs.get(key)]:
            a, b = ({key: flat.get(key) for key in keys} for flat in (ours, theirs))
            lines = [f"A difference in setup. With {players} players and the seed {seed}, these differ:", ""]
            lines += [printable(f"    {key}: {_brief(a[key])} against {_brief(b[key])}") for key in keys]
            lines += [
                "",
                f"The variant's deal, by rules.new_game({players}, seed={seed}):",
                "",
                indent(str(states[1]), "    "),
            ]
            yield Difference("setup", states[1].to_position(), (), (a, b), (), "\n".join(lines))
            return
    if rules.player_counts != other.player_counts:
        these, those = rules.player_counts, other.player_counts
        story = f"A difference in setup. The numbers of players are {listed(these)} against {listed(those)}."
        outcomes = {"players": list(these)}, {"players": list(those)}
        yield Difference("setup", other.new_game(seed=0).to_position(), (), outcomes, (), story)


def _flat(position: dict[str, Any]) -> dict[str, Any]:
    seats = {
        f"p{seat}'s {key}": v for seat, player in enumerate(position["players"]) for key, v in player.items()
    }
    return {key: value for key, value in position.items() if key != "players"} | seats


def _brief(value: object) -> str:
    if isinstance(value, list) and value:
        return f"{len(value)} from {value[0]}"
    text = "none" if value is None else " ".join(str(value).split())
    return text if len(text) < 30 else f"{text[:27]}..."
