"""What the library that is imported does, seen through the public names of one release.

It records codes, clauses and fields, and never wording. It leaves out the kinds of event, the attributes and
the definitions that the release did not have.
"""

import enum
import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import attrs

import sapiens_base
import spy
from sapiens_rules import Board, Event, Record, Ruleset, SapiensError, events, plugin

HERE = Path(__file__).parent
PROMOS = ("double-tiles", "mountain-tiles")
FIRST_EXAMPLES = (
    *("big_hands", "camp_two", "dice_hunt", "leftovers", "redraw"),
    *("shy_tiles", "solo", "trade_scene", "wild_half"),
)
READINGS = {
    "bonus_per": "edge",
    "picking_on_caves": "token",
    "restart_matches": True,
    "token_rescues": True,
    "picking_token_food": True,
    "first_round_tokens": False,
    "bear_counts_abandoned": True,
    "mountain_anywhere": True,
    "mountain_drop_refilled": False,
}
# The functions that run within an action. The others list actions, and may be called any number of times.
WITHIN_AN_ACTION = ("effect", "run", "amount", "reached", "bonuses", "TurnStep.when", "TurnOrder.seats")
# How the clauses that a cave's shelter may cite end.
CAVES = ("V3", "A3", "M5", "winter.draughts", "winter.snow", "cave")


def pick(items, rng):
    return items[int(rng.random() * len(items))]


def digest(value):
    return hashlib.sha256(value if isinstance(value, bytes) else str(value).encode()).hexdigest()[:6]


def digests(aspects):
    return {aspect: [*map(digest, values)] for aspect, values in aspects.items()}


def vocabulary(examples):
    """What the library that is imported has, with the text of each example house rule in a folder."""

    def readers(kind):
        return [name for name in dir(kind) if name[0] != "_" and not callable(getattr(kind, name))]

    texts = {file.stem: file.read_text("utf-8") for file in sorted(examples.glob("*.py"))}
    has_turn = hasattr(plugin, "TurnStep")
    shipped = [spy.given([sapiens_base], hook) for hook in spy.HOOKS] if has_turn else []
    return {
        "events": [name for name in events.__all__ if name != "Event"],
        "readers": {"Game": readers(plugin.Game), "Player": readers(plugin.Player)},
        "definitions": [[kind.__name__, name] for given in shipped for kind, name in given],
        "examples": {name: text for name, text in texts.items() if "@hookimpl" in text},
    }


@attrs.frozen(eq=False)
class Release:
    """A release's vocabulary, and a folder for its example plugins."""

    version: str
    events: list
    readers: dict
    definitions: list
    examples: dict
    folder: Path

    @property
    def is_first(self):
        return self.version == "0.1.0"

    @property
    def stores_records(self):
        """Whether it has `Record.to_json`, and all else that came with that."""
        return self.version not in ("0.1.0", "0.2.0")

    def rulesets(self):
        """Each ruleset's plugins, its other arguments, and the player count of each of its games."""
        counts = {"solo": (1, 2), "teams": (4,)}
        table = {
            "base": ((), {}, (2, 3, 4, 2, 3, 4)),
            "tabletop": ((), {"preset": "tabletop"}, (2, 3, 4)),
            "promos": (PROMOS, {}, (2, 3, 4, 4)),
            "promos-tabletop": (PROMOS, {"preset": "tabletop"}, (2, 3, 4)),
            **{name: ((name,), {}, counts.get(name, (2, 3))) for name in self.examples},
            "winter": (("double-tiles", "winter"), {}, (2, 4)),
            "everything": ((*PROMOS, *FIRST_EXAMPLES), {}, (1, 2, 3, 4)),
        }
        if not self.is_first:
            table["readings"] = ((*PROMOS, "readings"), {"options": READINGS}, (2, 3, 4))
            table["summer"] = (("mountain-tiles", "summer"), {}, (2, 3, 4, 2))
            table["secrets"] = ((*PROMOS, "hidden_hands", "secret_goals", "blind_refill"), {}, (2, 3))
        return table

    def source(self, name):
        """A plugin's file, or the name of one that is installed."""
        if name not in (*self.examples, "winter", "summer"):
            return name
        file = self.folder / f"{name}.py"
        file.write_text(self.examples.get(name) or (HERE / file.name).read_text("utf-8"), "utf-8")
        return file

    def games(self):
        return [f"{name} {n}" for name, (*_, counts) in self.rulesets().items() for n in range(len(counts))]

    def known(self, emitted):
        return [event for event in emitted if type(event).__name__ in self.events]


@cache
def ruleset(release, name):
    plugins, arguments, _ = release.rulesets()[name]
    return Ruleset.load(*map(release.source, plugins), **arguments)


@cache
def game(release, name, number):
    record = Record.start(ruleset(release, name).new_game(release.rulesets()[name][2][number], number))
    rng = Random(number)
    while not record.state.is_over:
        record = record.then(pick(record.state.legal_actions(), rng))
    return record


def attempts(state, rng):
    """Actions of every kind, most of them illegal."""
    me = state.players[state.current_player or 0]
    scenes, seat = state.rules.scenes, pick(range(len(state.players)), rng)
    tiles = [*me.hand, *state.pool, *state.players[seat].hand] or [f"{scenes[0]}/{scenes[1]}"]
    near = list(me.living.around() | me.board.caves)
    yield from ("pass", "abandon", "skip", f"token {pick(me.held or scenes, rng)}")
    yield from (f"take {pick(tiles, rng)}", f"discard {pick(tiles, rng)}")
    for verb in ["place"] * 8 + ["bonus feast"] * (4 if "feast" in state.waiting else 1):
        cell = pick(near, rng)
        cells = [cell, pick(list(cell.around()), rng)][:: pick((1, -1), rng)]
        yield f"{verb} {pick(me.hand or tiles, rng)} {cells[0]} {cells[1]}"
    yield from (f"bonus hunt {pick(range(4), rng)}", f"bonus ritual {pick(scenes, rng)}", "bonus camp")
    yield from (f"bonus fire p{seat} {pick(near, rng)}", f"bonus fight p{seat} {pick(tiles, rng)}")
    yield from (f"bonus water {pick(tiles, rng)} pool {pick(tiles, rng)}", f"drop {pick(tiles, rng)}")
    yield from ("redraw", "rest", "endure fur", "scout", "do waste", "do leap", "gift maybe", "sigh 3")


def fields(value):
    """A value as plain data that has no wording in it."""
    if hasattr(value, "template"):  # a Phrase
        return [value.code, value.clause, fields(value.values)]
    if isinstance(value, Mapping):
        return {str(key): fields(item) for key, item in value.items()}
    if isinstance(value, enum.Enum | str | Board) or not isinstance(value, Iterable):
        return getattr(value, "name", None) or str(value)
    return [fields(item) for item in value]


def verdict(state, text):
    try:
        return state.why_illegal(text)
    except SapiensError as error:
        return type(error).__name__


def reason(release, refusal):
    if not isinstance(refusal, SapiensError):
        return refusal
    return refusal.clause if release.is_first else (refusal.clause, refusal.code, fields(refusal.details))


@lru_cache(maxsize=1)
def observed(record):
    """What is costly to observe of a game, and is the same for every release that has that game."""
    rng = Random(len(record.actions))
    views = [state.view(n % len(state.players)) for n, state in enumerate(record.states)]
    same_for_all = {
        "deal": [json.dumps(record.states[0].to_position())],
        "legal actions": [[*map(str, state.legal_actions())] for state in record.states],
        "saves": [state.to_json() for state in record.states],
        "views": [view.to_json() for view in views],
        "samples": [state.view(None).sample(1).to_json() for state in record.states[::20]],
        "record": [record.to_text()],
    }
    verdicts = [[verdict(state, text) for text in attempts(state, rng)] for state in record.states]
    moves = [(state, state.step(action)[1]) for state, action in zip(record.states, record.actions)]  # noqa: B905
    return same_for_all, views, verdicts, moves


def behaviour(release, name, number):
    """For each aspect of one game, a digest for each of its states."""
    record = game(release, name, number)
    same_for_all, views, verdicts, moves = observed(record)
    seen = same_for_all | {
        "events": [[event.to_json() for event in release.known(emitted)] for _, emitted in moves],
        "refusals": [[reason(release, refusal) for refusal in refusals] for refusals in verdicts],
    }
    if not release.is_first:
        seen |= {
            "prompts": [fields(view.prompt) for view in views],
            "choices": [choices(state.view(state.current_player)) for state in record.states[::3]],
            "events seen": [release.known(state.view(0).seen(emitted)) for state, emitted in moves],
            "points": [record.points, [record.state.score_parts(0)]],
        }
    return digests(seen)


def choices(view):
    return [
        (
            str(choice.action),
            choice.clause,
            [(p.kind, str(p.value), p.holder, p.element) for p in choice.picks],
        )
        for choice in view.choices()
    ]


def spied_games(release):
    """Each game's plugins before the spy, and its number of players."""
    games = {"base": ((), 2), "promos": (PROMOS, 3), "winter": (("double-tiles", "winter"), 2)}
    return games if release.is_first else games | {"wrapped": ((), 3), "summer": (("summer",), 2)}


def within_actions(release, name):
    """For each kind of function, a digest for each action of what those functions were given in it."""
    calls, looking = [], []

    def look(label, arguments, result):
        if label.endswith(WITHIN_AN_ACTION) and not looking:
            looking.append(True)  # reading a game calls some of the functions that are watched
            calls.append((label, shown(release, arguments, restored_in(release, arguments))))
            looking.pop()

    plugins, players = spied_games(release)[name]
    watcher = spy.Spy(look, [kind for kind in release.events if kind != "GameEnded"])
    wrappers = [spy.wrapper(watcher, [sapiens_base], release.definitions)] if name == "wrapped" else []
    state = Ruleset.load(*map(release.source, plugins), *wrappers, watcher).new_game(players, 1)
    rng, by_action = Random(1), []
    while not state.is_over:
        state = state.apply(action := pick(state.legal_actions(), rng))
        # A feast earns no food, so its `Earning` may be asked or not.
        is_feast = str(action).startswith("bonus feast")
        by_action.append([call for call in calls if not (is_feast and call[0] == "Earning.amount")])
        calls.clear()
    labels = sorted({label for made in by_action for label, _ in made})
    aspects = {
        label: [[seen for own, seen in made if own == label] for made in by_action] for label in labels
    }
    return digests(aspects | {"order": [[label for label, _ in made] for made in by_action]})


def restored_in(release, arguments):
    """The attributes in which 0.2.0 differed from 0.1.0 at this point, where 0.1.0 is the one that holds."""
    match release.version, arguments:
        case "0.2.0", [_, events.Passed()]:
            return "phase", "step"
        case "0.2.0", [_, events.Gained(shelter=shelter, cause=cause)] if shelter and cause.endswith(CAVES):
            return "held", "used", "unclaimed", "token_cells", "other_tokens", "can_place"
    return ()


def shown(release, value, left_out):
    kind = type(value).__name__
    if kind in release.readers:
        readers = [name for name in release.readers[kind] if name not in left_out]
        return {name: shown(release, getattr(value, name), left_out) for name in readers}
    if isinstance(value, Event):
        return value.to_json()
    return [shown(release, item, left_out) for item in value] if isinstance(value, tuple) else fields(value)


def pettingzoo(release, name):
    """The same for the environment, whose agents choose by number."""
    from sapiens_rules.pettingzoo import env

    table, rng = env(release.rulesets()[name][2][-1], ruleset(release, name)), Random(0)
    table.reset(seed=0)
    seen = {"numbers": [], "observations": [], "rewards": []}
    for _ in table.agent_iter():
        observation, reward, over, _, _ = table.last()
        numbers = observation["action_mask"].nonzero()[0].tolist()
        seen["numbers"].append([len(observation["action_mask"]), numbers])
        seen["observations"].append(observation["observation"].astype("<f4").tobytes())
        seen["rewards"].append(reward)
        table.step(None if over else pick(numbers, rng))
    return digests(seen)
