"""No small input may cost much. Each awkward input is read at one size and at ten times that.

Each runs in a process of its own, under a cap on memory. A refusal is as good as a reading.
"""

import json
import multiprocessing
import resource
import warnings
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from sapiens_rules import Action, Event, Record, Ruleset, SapiensError, State, View
from timing import report

CAP = 1024**3
RULES = Ruleset.load()
START = RULES.new_game(2, 0)
RECORD = Record.start(START).to_text()
MARKS = "\u0301\u0316"


def moves(text):
    head, _, _ = RECORD.partition("[play]")
    return Record.from_text(f"{head}[play]\nmoves = '''\n{text}\n'''\n")


def from_file(read, text):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "file.toml")).write_text(text, "utf-8")
        read(path)


def overfull(size):
    save = START.to_dict()
    position = save["position"]
    position["players"][0]["hand"], position["pool"] = ["camp/hunt"] * size, ["fire/water"] * size
    position["moment"] = {"step": "token", "waiting": ["water"], "overfull": True}
    assert State.from_json(json.dumps(save)).legal_actions()


def padded(count):
    for number in range(count):
        save, spaces = START.to_dict(), " " * (900_000 + number)
        save["position"]["players"][0]["board"] += spaces
        save["position"]["pool"][0] += spaces
        State.from_json(json.dumps(save))


def deals(count):
    rng = Random(0)

    def half():
        return {"front": "\n".join(" ".join(f"P{rng.randrange(9)}" for _ in range(13)) for _ in range(26))}

    sides = {side: [half() for _ in range(100)] for side in ("left", "right")}
    rules = Ruleset.load(components={"tiles": {"camp/hunt": 20}, **sides})
    for seed in range(count):
        rules.new_game(2, seed)


def long_record(count):
    players = [{"board": "P1"}] * 2
    record = Record.start(RULES.from_position({"players": players, "stack": ["camp/hunt"] * count}))
    while not record.is_over:
        record = record.then(record.state.legal_actions()[0])
    assert len(Record.from_text(record.to_text()).actions) > count


def dotted(count):
    return "".join(f"k{number}{'.a' * 39} = 1\n" for number in range(count))


# Each with the smaller of its two sizes.
INPUTS = {
    "blank lines in a record": (lambda n: Record.from_text("x\n" + "\n" * n), 40_000),
    "comments among the moves": (lambda n: moves("# a \\ comment\n" * n), 10_000),
    "combining marks in a file": (lambda n: Record.from_text(f"a{MARKS * n} = 1"), 40_000),
    "combining marks in a move": (lambda n: moves(f"a{MARKS * n}"), 40_000),
    "combining marks in an action": (lambda n: RULES.parse(f"a{MARKS * n}"), 40_000),
    "a ligature in an action's type": (lambda n: Action.from_dict({"type": "\ufdfa" * n}), 60_000),
    "a ligature in an event's type": (lambda n: Event.from_dict({"type": "\ufdfa" * n}), 60_000),
    "curly quotes in a position": (
        lambda n: RULES.from_position("a = \n" + "\u201cx" * n + "\n" + "\u2019x" * n),
        20_000,
    ),
    "keys of 40 parts in a record": (lambda n: Record.from_text(dotted(n)), 2100),
    "keys of 40 parts in a rules file": (lambda n: from_file(Ruleset.read, dotted(n)), 2100),
    "tables in a box": (lambda n: from_file(lambda p: Ruleset.load(components=p), "[[left]]\n" * n), 20_000),
    "brackets in a view": (lambda n: View.from_json("[" * n), 100_000),
    "alike tiles for a water bonus": (overfull, 1000),
    "saves padded with spaces": (padded, 30),
    "deals from a large box": (deals, 350),
    "moves in a record": (long_record, 1000),
}


def cost(name, factor):
    """Seconds, and the most megabytes that the process held."""
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    warnings.simplefilter("ignore")
    (read, size), start = INPUTS[name], process_time()
    with suppress(SapiensError):
        read(size * factor)
    status = Path("/proc/self/status").read_text()  # getrusage would count the parent's memory too
    return process_time() - start, int(status.partition("VmHWM:")[2].split()[0]) / 1024


def readers():
    for name in INPUTS:
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            (usual, _), (larger, megabytes) = (pool.apply(cost, (name, factor)) for factor in (1, 10))
        shown = f"{larger / usual:.0f} ({larger:.2f} s, {megabytes:.0f} MB)"
        report(f"{name}, time for ten times the size", larger / usual, most=20, shown=shown)


MEASURES = [readers]
