"""What a version of the library does, seen through its public names alone.

`python tests/release/observe.py`, run against a release, stores that in a folder named after its version.
test_release.py holds every later commit to each such folder.
"""

import enum
import gzip
import hashlib
import importlib
import importlib.metadata
import inspect
import json
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import types
from functools import cache
from pathlib import Path
from random import Random

from sapiens_rules import Cell, Record, Ruleset, SapiensError, actions, plugin

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "docs" / "examples"
PROMOS = ("double-tiles", "mountain-tiles")
HOUSE_RULES = (
    *("big_hands", "camp_two", "dice_hunt", "leftovers", "redraw"),
    *("shy_tiles", "solo", "trade_scene", "wild_half"),
)
FILES = {name: EXAMPLES / f"{name}.py" for name in HOUSE_RULES} | {"winter": HERE / "winter.py"}
# Each ruleset's plugins, preset, and the player count of each game.
RULESETS = {
    "base": ((), "standard", (2, 3, 4, 2, 3, 4)),
    "tabletop": ((), "tabletop", (2, 3, 4)),
    "promos": (PROMOS, "standard", (2, 3, 4, 4)),
    "promos-tabletop": (PROMOS, "tabletop", (2, 3, 4)),
    **{name: ((name,), "standard", (1, 2) if name == "solo" else (2, 3)) for name in HOUSE_RULES},
    "winter": (("double-tiles", "winter"), "standard", (2, 4)),
    "everything": ((*PROMOS, *HOUSE_RULES), "standard", (1, 2, 3, 4)),
}
MODULES = (
    *(f"sapiens_rules{part}" for part in ("", ".actions", ".bots", ".events", ".lab", ".pettingzoo")),
    *("sapiens_rules.plugin", "sapiens_rules.testing", "sapiens_rules.testing.strategies"),
    *("sapiens_base", "sapiens_mountain_tiles"),
)


@cache
def ruleset(name):
    plugins, preset, _ = RULESETS[name]
    return Ruleset.load(*(FILES.get(source, source) for source in plugins), preset=preset)


def pick(items, rng):
    return items[int(rng.random() * len(items))]


def digest(value):
    return hashlib.sha256(value if isinstance(value, bytes) else str(value).encode()).hexdigest()[:6]


def game(name, number):
    record = Record.start(ruleset(name).new_game(RULESETS[name][2][number], number))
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
    yield from ("redraw", "rest", "endure fur")


def verdict(state, text):
    try:
        refusal = state.why_illegal(text)
    except SapiensError as error:
        return type(error).__name__
    return refusal and refusal.clause


def behaviour(name, number):
    """For each aspect of one game, a digest for each of its states."""
    record, rng = game(name, number), Random(number)
    moves = zip(record.states, record.actions, strict=False)
    seen = {
        "deal": [json.dumps(record.states[0].to_position())],
        "legal actions": [[*map(str, state.legal_actions())] for state in record.states],
        "events": [[(e.to_json(), str(e)) for e in state.step(action)[1]] for state, action in moves],
        "refusals": [[verdict(state, text) for text in attempts(state, rng)] for state in record.states],
        "saves": [state.to_json() for state in record.states],
        "views": [state.view(n % len(state.players)).to_json() for n, state in enumerate(record.states)],
        "samples": [state.view(None).sample(1).to_json() for state in record.states[::20]],
        "record": [record.to_text()],
    }
    return {aspect: [*map(digest, values)] for aspect, values in seen.items()}


def pettingzoo(name):
    """The same for the environment, whose agents choose by number."""
    from sapiens_rules.pettingzoo import env

    table, rng = env(RULESETS[name][2][-1], ruleset(name)), Random(0)
    table.reset(seed=0)
    seen = {"numbers": [], "observations": [], "rewards": []}
    for _ in table.agent_iter():
        observation, reward, over, _, _ = table.last()
        numbers = observation["action_mask"].nonzero()[0].tolist()
        seen["numbers"].append([len(observation["action_mask"]), numbers])
        seen["observations"].append(observation["observation"].astype("<f4").tobytes())
        seen["rewards"].append(reward)
        table.step(None if over else pick(numbers, rng))
    return {aspect: [*map(digest, values)] for aspect, values in seen.items()}


def stored_texts(name):
    """What a user may have kept on disk."""
    record = game(name, 0)
    states = record.states[7::23]
    return {
        "record": record.to_text(),
        "saves": [state.to_json() for state in states],
        "views": [state.view(0).to_json() for state in states],
        "positions": [state.to_position() for state in states],
    }


def stored_objects(folder):
    """One of everything that pickles."""
    import sapiens_base
    from sapiens_rules import bots, lab, pettingzoo

    record = game("promos", 0)
    state = record.states[60]
    asking = next(state for state in game("promos", 2).states if state.question)
    moves = zip(record.states, record.actions, strict=False)
    events = {type(event): event for before, action in moves for event in before.step(action)[1]}
    box = Path(sapiens_base.__file__).with_name("stock.toml")
    module = sys.modules["shy_tiles"] = types.ModuleType("shy_tiles")
    module.__file__ = shutil.copy(FILES["shy_tiles"], folder)
    exec(FILES["shy_tiles"].read_text("utf-8"), vars(module))
    table = pettingzoo.SapiensEnv()
    table.reset(seed=3)
    return {
        "rules": state.rules,
        "rules from a file": Ruleset.load(Path(shutil.copy(FILES["camp_two"], folder))),
        "rules from a module": Ruleset.load(module),
        "rules with components": Ruleset.load(components=box),
        "state": state,
        "view": state.view(1),
        "record": record,
        "players": state.players,
        "question": asking.question,
        "board": (state.players[0].board, state.players[0].board[Cell("c3")], state.players[0].living),
        "placements": state.players[0].tiles + state.players[0].abandoned,
        "actions": [*{type(action): action for action in record.actions}.values(), actions.Pass()],
        "events": [*events.values()],
        "refusal": state.why_illegal("token water"),
        "words": (plugin.Phase.REFILL, plugin.Word.CELL, plugin.Terrain.CAVE),
        "definitions": (
            *(plugin.Memory("seen", 0, per_seat=True), plugin.Half("snow", neutral=True, text="Cold.")),
            *(plugin.Tiles("more", {"camp/hunt": 1}), plugin.Remove(plugin.Bonus, "camp"), plugin.About("a")),
        ),
        "bot": bots.SearchBot(budget=10),
        "study": lab.simulate(Ruleset.load(), games=2, bots="random", workers=1),
        "environment": table,
    }


def parameters(function):
    """Each parameter in order, with how it may be given and its default."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else re.sub(r" at 0x\w+", "", repr(p.default))]
        for p in inspect.signature(function).parameters.values()
        if p.name not in ("self", "cls")
    ]


def constructor(kind):
    if "values" not in inspect.signature(kind.__init__).parameters:
        return parameters(kind.__new__ if kind.__init__ is object.__init__ else kind.__init__)
    # 0.1.0 hid the fields of definitions and events behind (*values, **named).
    names = [*kind.__match_args__, *(n for n in getattr(kind, "_fields", ()) if n not in kind.__match_args__)]
    ways = {True: "POSITIONAL_OR_KEYWORD", False: "KEYWORD_ONLY"}
    return [
        [name, ways[name in kind.__match_args__], repr(getattr(kind, name)) if hasattr(kind, name) else None]
        for name in names
    ]


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("sapiens_")]
    names = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith("_"))


def surface():
    """Every public name, with its parameters if it can be called."""
    from sapiens_rules._interface.hooks import Hooks

    things = {"hooks": Hooks}
    for module in map(importlib.import_module, MODULES):
        things |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    found = dict.fromkeys(things)
    for name, thing in things.items():
        if inspect.isfunction(thing):
            found[name] = parameters(thing)
        elif isinstance(thing, type) and thing.__module__.startswith("sapiens_"):
            made_by_the_library = thing.__name__ in ("Ruleset", "State", "View", "Game", "Player", "Draft")
            if not (made_by_the_library or issubclass(thing, enum.Enum)):
                found[name] = constructor(thing)
            for member in members(thing):
                value = getattr(thing, member, None)
                found[f"{name}.{member}"] = parameters(value) if inspect.isroutine(value) else None
    return found


def flags():
    def help_for(*words):
        return subprocess.check_output([sys.executable, "-m", "sapiens_rules", *words, "--help"], text=True)

    commands = re.findall(r"^    ([a-z-]+)", help_for(), re.M)
    return {name: re.findall(r"(?:^  |, )(--?[a-z-]+)", help_for(name), re.M) for name in commands}


def store(folder):
    folder.mkdir()
    games = {f"{name} {n}": behaviour(name, n) for name in RULESETS for n in range(len(RULESETS[name][2]))}
    contents = {
        "behaviour": games,
        "pettingzoo": {name: pettingzoo(name) for name in RULESETS},
        "texts": {name: stored_texts(name) for name in RULESETS},
        "surface": {"names": surface(), "flags": flags()},
    }
    for name, content in contents.items():
        (folder / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(content).encode(), mtime=0))
    with tempfile.TemporaryDirectory() as scratch:
        pickles = {name: pickle.dumps(thing, 4) for name, thing in stored_objects(scratch).items()}
    (folder / "objects.pickle.gz").write_bytes(gzip.compress(pickle.dumps(pickles, 4), mtime=0))


if __name__ == "__main__":
    store(HERE / importlib.metadata.version("sapiens-rules"))
