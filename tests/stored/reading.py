"""Opening a stored file, and listing what it holds.

`store.py` runs this under each release, so it uses only public names, and leaves out those that a release
does not have. It lists fields, and never wording.
"""

import json
import pickle
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import sapiens_rules
from sapiens_rules import Action, Event, Player, Record, Ruleset, State, View
from sapiens_rules.plugin import About, hookimpl

HERE = Path(__file__).parent
HOUSE_RULES = {"winter": ("double-tiles",), "summer": ("mountain-tiles",), "autumn": (), "spring": ()}

OPEN = ("players", "pool", "stack_size", "discarded", "round", "scores", "winners")
SEATS = ("to_act", "forfeits", "places")
MOMENT = ("turn", "upcoming", "current_player", "phase", "waiting", "question", "legal_actions", *SEATS)
FIELDS = {
    Ruleset: ("plugins", "preset", "options", "scenes"),
    Player: (
        *("board", "hand", "food", "shelter", "tiles", "abandoned"),
        *("unclaimed", "held", "used", "counters", "pieces"),
    ),
    State: ("rules", *OPEN, *MOMENT, "stack", "removed"),
    View: ("rules", *OPEN, *MOMENT, "seat", "unseen", "forfeit"),
    Record: ("names", "actions", "points", "winners", "is_over", "forfeit", "at_table", "facts", "comments"),
}


@cache
def house_rules(name):
    return Ruleset.load(*HOUSE_RULES[name], HERE / "plugins" / f"{name}.py")


def opened(path):
    """A file's name starts with its kind, and ends with the house rule that it needs, if any."""
    kind, *words = path.stem.split("-")
    rules = house_rules(words[-1]) if words and words[-1] in HOUSE_RULES else None
    match kind, path.suffix:
        case _, ".pickle":
            return pickle.loads(path.read_bytes())
        case "record", ".toml":
            return Record.read(path, rules)
        case "record", ".json":
            return Record.from_json(path.read_bytes(), rules)
        case "save", _:
            return State.from_json(path.read_bytes(), rules)
        case "view", _:
            return View.from_json(path.read_bytes(), rules)
        case "position", _:
            return (rules or Ruleset.load()).from_position(path)
        case "components", _:
            return Ruleset.load(components=path)
        case "rules", _:
            return Ruleset.read(path)
        case "messages", _:
            actions, events = json.loads(path.read_text("utf-8"))
            return [*map(Action.from_json, actions), *map(Event.from_json, events)]
        case _, ".po":
            return translated(path)
    raise ValueError(f"nothing reads {path.name}")


def translated(catalogue):
    """Some sentences of `autumn`, as a catalogue gives them."""

    class Translation:
        @hookimpl
        def sapiens_plugin(self):
            return About(catalogues=catalogue.parent)

    rules = Ruleset.load(HERE / "plugins" / "autumn.py", Translation())
    narrator = sapiens_rules.Narrator(rules, catalogue.stem, ["Rot", "Blau"])
    return [narrator.say(rules.new_game(2, 0)), narrator.say(rules.rule("autumn.reap"))]


def contents(thing, path=""):
    """A flat mapping, from the path of each value within a thing to that value as text."""
    if (named := parts(thing)) is None:
        return {path: text(thing)}
    found = {}
    for name, part in named.items():
        found |= contents(part, f"{path}.{name}".lstrip("."))
    return found


def parts(thing):
    """The parts of a thing by name, or None for a plain value."""
    if type(thing) in (list, tuple) and any(type(item) in FIELDS or type(item) is list for item in thing):
        return dict(enumerate(thing))
    if type(thing) not in FIELDS:
        return None
    named = {name: getattr(thing, name) for name in FIELDS[type(thing)] if hasattr(thing, name)}
    named = {name: value() if callable(value) else value for name, value in named.items()}
    if "rules" in named:
        named["rules"] = [list(thing.rules.plugins), thing.rules.preset, thing.rules.options]
    if isinstance(thing, Ruleset):
        named["plugins"] = list(thing.plugins)  # the library's own have its version
        named["deal"] = dealt(thing.new_game(2, 0))
    if isinstance(thing, State | View):
        position = (
            thing.to_position() if isinstance(thing, State) else json.loads(thing.to_json())["position"]
        )
        named["memories"] = [holder.get("data", {}) for holder in (position, *position["players"])]
        named["die"] = position.get("die")
    if isinstance(thing, Record):
        named |= {"start": dealt(thing.states[0]), "state": thing.state}
    return named


def dealt(state):
    return [state.pool, state.stack, *((player.board, player.hand) for player in state.players)]


def text(value):
    if isinstance(value, Action | Event):
        names = [name for name in value.__match_args__ if name != "shares" or value.shares]  # new in 0.4.0
        return f"{type(value).__name__}{text([getattr(value, name) for name in names])}"
    if isinstance(value, Mapping):
        return "{" + ", ".join(sorted(f"{key}: {text(item)}" for key, item in value.items())) + "}"
    if isinstance(value, list | tuple):
        return "(" + ", ".join(map(text, value)) + ")"
    if hasattr(value, "payload"):  # a Question
        return text([value.seat, value.decision, value.payload])
    return " ".join(str(getattr(value, "value", value)).split())


def held_by(path):
    thing = opened(path)
    found = contents(thing)
    if path.suffix == ".json" and isinstance(thing, Record):  # a text record has no events of its own
        found |= {"events": text(thing.events), "undoable": text(thing.undoable)}
    return found
