"""A difference or an example as text, which is plain at a glance and can be pasted into a test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import fill, indent
from typing import Any

from attrs import field, frozen

from .._api.state import Ruleset, State
from .._formats.protocol import Things
from .._model.board import Board
from .._model.errors import SapiensError, listed, printable
from .._model.events import ROUTINE, Event
from ._examples import as_code
from ._pairs import DECLINED, Outcome, Pair, differing, odd_actions
from ._search import Visit

_THINGS = {
    "waiting": "waiting bonuses",
    "tiles": "living tiles",
    "data": "memories",
    **{key: f"{key} tiles" for key in ("removed", "discarded", "abandoned")},
    **{key: f"{key} tokens" for key in ("unclaimed", "held", "used")},
}
_HEADINGS = {"things": "A difference in things on the table", "no answer": "A request with no answer"}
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
    """A position and moves after which two sides differ. It prints as a picture, the outcomes and a test."""

    kind: str
    """`setup`, `legal actions`, `points`, `who acts next`, `result`, or `things` such as hands.

    In `Differences.examples` it is `clause`, and where a program declines a request it is `no answer`.
    """
    position: dict[str, Any] = field(repr=False)
    """A mapping for `from_position`. For a difference in setup, it is the second side's deal."""
    moves: tuple[str, ...]
    """The moves, in notation. Both sides allow them."""
    outcomes: tuple[dict[str, Any], dict[str, Any]] = field(repr=False)
    """For each side, the values that differ."""
    clauses: tuple[str, ...] = ()
    """The clauses behind those values. For an example, the first is the one that it shows."""
    _story: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self._story


class Differences(list[Difference]):
    """A list of the differences that were found. It prints them all, with how much was searched."""

    states: int
    """How many states were compared."""
    games: int
    """How many games those were in."""
    examples: tuple[Difference, ...] = ()
    """Each of the variant's clauses acting, and each answer to its decisions, unless the list shows it."""
    never_acted: tuple[str, ...] = ()
    """The variant's own clauses with a definition that was never seen to act."""
    remarks: tuple[str, ...] = ()
    """Sentences on what the search did not reach or compare."""

    def __init__(self, found: Iterable[Difference] = (), states: int = 0, games: int = 0) -> None:
        super().__init__(found)
        self.states, self.games = states, games

    def __str__(self) -> str:
        searched = f"in {self.states:,} states of {self.games:,} game{'' if self.games == 1 else 's'}"
        summary = f"{len(self)} difference{'' if len(self) == 1 else 's'} found {searched}."
        if not self:
            summary = f"No difference was found {searched}. A rare one may still exist."
        parts = [f"{number}. {item}" for number, item in enumerate([*self, *self.examples], 1)]
        return "\n\n\n".join([*parts, "\n".join([summary, *map(printable, self.remarks)])])


def described(kind: str, pair: Pair) -> Difference:
    story = _Story(_HEADINGS.get(kind, f"A difference in {kind}"), pair.ours)
    keys = story.compare(
        pair, ("baseline", "variant") if pair.theirs else ("this library", "the program"), kind
    )
    subject, outcome = (pair.theirs, pair.outcomes[1]) if pair.theirs else (pair.ours, pair.outcomes[0])
    heading = f"To reproduce it, with {'the variant' if pair.theirs else 'this library'} as `rules`:"
    return story.finished(kind, heading, _test(subject, _written(outcome, keys)))


def acting(clause: str, heading: str, visit: Visit) -> Difference:
    """An example with the events of its last move."""
    story = _Story(heading, visit, clause)
    events = list(story.events(visit, ())) or ["emits no event"]
    story.section("the last move", [*events, f"then: {str(visit.state).splitlines()[-1]}"])
    return story.finished("clause")


def acting_against(clause: str, heading: str, pair: Pair) -> Difference:
    """An example beside the same game without the rule."""
    story = _Story(heading, pair.theirs or pair.ours, clause)
    story.compare(pair, ("without it", "with it"), "legal actions" if pair.differing == ["legal"] else "")
    return story.finished("clause")


class _Story:
    """A position and moves, then some sections, and then the text of each clause that those cite."""

    def __init__(self, heading: str, visit: Visit, *clauses: str) -> None:
        self.example, self.outcomes = visit.example(), list[Outcome]([{}, {}])
        self.clauses = {clause: visit.state.rules.clause(clause) for clause in clauses}
        self.paragraphs = [f"{heading}. From this position:", indent(str(visit.path()[0].state), "    ")]
        self.paragraphs += [f"after: {'; '.join(self.example.notation)}"] if visit.before else []

    def section(self, name: str, lines: Iterable[str]) -> None:
        self.paragraphs.append("\n".join([f"{name}:", *(f"    {printable(line)}" for line in lines)]))

    def compare(self, pair: Pair, names: tuple[str, str], kind: str) -> list[str]:
        """Add a section for each side, and give the keys that those show."""
        keys = [key for key in pair.differing if key != "legal" or kind == "legal actions"]
        visits = pair.ours, pair.theirs
        for at, name in enumerate(names):
            visit, other = visits[at], visits[1 - at]
            facts = [
                line for key in keys for line in self._facts(key, visit, *pair.outcomes[:: -1 if at else 1])
            ]
            self.section(
                name, [*facts, *(self.events(visit, other.events if other else ()) if visit else ())]
            )
        self.outcomes = [_written(outcome, keys) for outcome in pair.outcomes]
        return keys

    def _facts(self, key: str, visit: Visit | None, own: Outcome, other: Outcome) -> Iterator[str]:
        value = own[key]
        if key == "legal":
            if repeated := odd_actions(value, {*value}):
                yield f"lists more than once: {listed(dict.fromkeys(repeated), 4)}"
            if more := odd_actions({*value}, other[key]):
                yield f"allows {listed(more, 4)}"
            if fewer := odd_actions({*other[key]}, value):
                yield f"refuses {listed(fewer, 4)}{self._why(visit, fewer[0]) if visit else ''}"
        elif key == "things":
            things = _written_things({place: value[place] for place in differing(other[key], value)})
            yield from (f"{name}: {listed(items)}" for name, items in things.items())
        elif key == DECLINED:
            yield f"answers {value[:200]}, which only --partial allows" if value else "accepts these moves"
        elif key == "seat":
            yield "the game is over" if value is None else f"p{value} acts next"
        else:
            yield f"{key}: {listed(f'p{seat}' for seat in value) if key == 'winners' else value}"

    def _why(self, visit: Visit, action: str) -> str:
        try:
            refusal = visit.state.why_illegal(action)
        except SapiensError:  # these rules have no such action
            return ""
        if refusal:
            self.clauses[refusal.clause] = visit.state.rules.clause(refusal.clause)
        return f": {refusal}" if refusal else ""

    def events(self, visit: Visit, but_not: Sequence[Event]) -> Iterator[str]:
        for event in visit.events:
            if event not in but_not and not isinstance(event, ROUTINE):
                self.clauses.setdefault(event.cause, visit.state.rules.clause(event.cause))
                yield str(event)

    def finished(self, kind: str, *ending: str) -> Difference:
        # An example lists every event of a move, and most of their clauses are not its subject.
        shown = list(self.clauses.items())[: 1 if kind == "clause" else None]
        cited = [fill(printable(f"{clause}: {text}"), 79, subsequent_indent="    ") for clause, text in shown]
        text = "\n\n".join(filter(None, [*self.paragraphs, "\n".join(cited), *ending]))
        ours, theirs = self.outcomes
        return Difference(
            kind, self.example.position, self.example.notation, (ours, theirs), tuple(self.clauses), text
        )


def _written(outcome: Outcome, keys: list[str]) -> Outcome:
    """Some keys of an outcome, as JSON can hold them."""
    writers: dict[str, Any] = {"legal": lambda legal: sorted(map(str, legal)), "things": _written_things}
    return {key: writers[key](outcome[key]) if key in writers else outcome[key] for key in keys}


def _written_things(things: Things) -> dict[str, list[str]]:
    written = {}
    for (seat, key), value in things.items():
        match value:
            case Board():
                items = [" ".join(row.split()) for row in str(value).splitlines()]
            case Mapping():
                items = sorted(f"{name} {item}" for name, item in value.items())
            case tuple():
                items = list(map(str, value)) if key == "stack" else sorted(map(str, value))
            case _:
                items = [str(value)]
        owner = "the" if seat is None else f"p{seat}'s"
        written[f"{owner} {_THINGS.get(key, key)}"] = items
    return written


def _test(visit: Visit, expected: Outcome) -> str:
    example = visit.example()
    lines = ["from sapiens_rules.testing import play", f"start = {as_code(example.position)}"]
    lines.append(f"state = play({', '.join(['start', *map(repr, example.notation)])})")
    checks = [f"assert {_READINGS[key]} == {value}" for key, value in expected.items() if key in _READINGS]
    return "\n".join([*lines, *(checks or [f"assert state.to_position() == {visit.state.to_position()}"])])


def acting_in_the_deal(clause: str, heading: str, state: State, lines: Iterable[str]) -> Difference:
    story = _Story(f"{heading} in the deal", Visit(state), clause)
    story.section("before the first move", lines)
    return story.finished("clause")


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
