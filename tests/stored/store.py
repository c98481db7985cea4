"""Has a release write its files, and note what it reads from them: `nox -s store -- VERSION COMMIT`.

It takes the commit from git, and runs this file again with that commit's code first on the path.
"""

import json
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from datetime import date
from importlib import import_module
from io import BytesIO
from pathlib import Path
from random import Random

HERE = Path(__file__).absolute().parent
PROMOS = ("double-tiles", "mountain-tiles")
NAMES = ["Red", "青", "Green"]
HAVE_NO_READER = ("read", "vectors", "description", "sentences")


def run_in_checkout(version, commit):
    with tempfile.TemporaryDirectory() as checkout:
        archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        subprocess.run(["tar", "x"], input=archive, cwd=checkout, check=True)
        # A pickle holds the path of a plugin's file, which should say nothing about who made it.
        stage = shutil.copytree(HERE, Path(checkout, "stored"))
        paths = os.pathsep.join(map(str, [Path(checkout, "src"), *Path(checkout, "plugins").iterdir()]))
        command = [sys.executable, stage / "store.py", version]
        subprocess.run(command, cwd=checkout, env={**os.environ, "PYTHONPATH": paths}, check=True)
        shutil.copytree(stage, HERE, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))


def played(rules, players, seed, moves=10_000, **keywords):
    from sapiens_rules import Record

    record, rng = Record.start(rules.new_game(players, seed), NAMES[:players], **keywords), Random(seed)
    while (legal := record.state.legal_actions()) and len(record.actions) < moves:
        action = legal[int(rng.random() * len(legal))]
        if keywords.get("at_table"):
            events = record.state.step(action)[1]
            record = record.then(action, [e.tile for e in events if getattr(e, "source", None) == "stack"])
        else:
            record = record.then(action)
    return record


def one_of_each_kind(*records):
    """Some actions and some events."""
    moves = [move for record in records for move in zip(record.states, record.actions, strict=False)]
    actions = {(type(action), getattr(action, "scene", "")): action for _, action in moves}
    events = {type(event): event for state, action in moves for event in state.step(action)[1]}
    return [list(actions.values()), list(events.values())]


def files_of_0_1_0():
    from reading import house_rules
    from sapiens_rules import Ruleset

    promos, winter = played(Ruleset.load(*PROMOS), 3, 0), played(house_rules("winter"), 2, 1)
    asking = next(state for state in winter.states if state.question)
    actions, events = one_of_each_kind(promos, winter)
    yield "record-finished.toml", promos.to_text()
    yield "save-question-winter.json", asking.to_json()
    yield "view-1.json", promos.states[61].view(promos.states[61].current_player).to_json()
    yield "position-winter.json", json.dumps(winter.states[70].to_position())
    yield (
        "messages.json",
        json.dumps([[one.to_json() for one in kind] for kind in (actions, events)], indent=0),
    )
    yield from pickles([asking, asking.view(1), played(Ruleset.load(*PROMOS), 3, 0, 30)], [actions, events])


def files_of_0_2_0():
    from reading import house_rules
    from sapiens_rules import Ruleset

    summer, autumn = played(house_rules("summer"), 3, 2), played(house_rules("autumn"), 2, 0, 25)
    left, at_table = forfeit("resignation"), forfeit("time-out", at_table=True)
    yield "record-forfeit.toml", left.to_text()
    yield "record-at-table.toml", played(Ruleset.load(), 2, 4, 20, at_table=True).to_text()
    yield "save-secrets-summer.json", summer.states[90].to_json()
    yield "view-2-autumn.json", autumn.state.view(0).to_json()
    yield "odd.pickle", pickle.dumps([odd()])
    yield "vectors.jsonl", vectors("--plugin=mountain-tiles")
    games = [sandy_box(), summer.states[90], autumn.state.view(0), left, at_table, with_a_claim()]
    yield from pickles(games, one_of_each_kind(summer))


def files_of_0_3_0():
    from reading import house_rules
    from sapiens_rules import Narrator, Record, Ruleset

    left, at_table = forfeit("time-out"), forfeit("resignation", at_table=True)
    autumn = played(house_rules("autumn"), 3, 0, 40)
    while not autumn.state.question:
        autumn = autumn.undo()
    small = Ruleset.load(components=HERE / "typed" / "components-utf8-bom.toml")
    begun = played(small, 2, 1, 6)
    described = begun.view(begun.state.turn).describe(Narrator(small, names=NAMES[:2]), events=begun.events)
    yield "record-finished.json", played(small, 2, 1).to_json()
    yield "record-forfeit.json", left.to_json()
    yield "record-forfeit.toml", left.to_text()
    yield "record-at-table.json", played(Ruleset.load(), 2, 4, 20, at_table=True).to_json()
    yield "record-between-rounds-autumn.json", autumn.to_json()
    yield "view-3.json", left.view(0).to_json()
    yield "sentences.json", json.dumps(sentences(), indent=0)
    yield "description.json", json.dumps(described)
    yield "vectors.jsonl", vectors("--preset=tabletop", "--with-position")
    games = [autumn.state, left.view(0), at_table, Record.from_json(left.to_json()), with_a_claim()]
    yield from pickles(games, one_of_each_kind(played(house_rules("summer"), 3, 2)))


def files_of_0_4_0():
    from reading import house_rules
    from sapiens_rules import Record, Ruleset
    from sapiens_rules.events import Gained

    table = {"players": [{"board": "P1"}] * 2, "pool": ["camp/hunt"] * 5, "stack_size": 3}
    state = Ruleset.load().from_position({**table, "removed": ["fire/water"]})
    record = (
        Record.start(state)
        .then("pass")
        .noting(r"photo in D:\backup")
        .then("discard camp/hunt", ["camp/fire"])
    )
    yield "save-at-table.json", state.arranged(["picking/camp"]).to_json()
    yield "record-at-table.toml", record.to_text()
    yield "record-at-table.json", record.to_json()

    record = (
        Record.start(house_rules("spring").new_game(4, 1)).then("wager 1", seat=2).forfeited(1, "time-out")
    )
    yield "save-half-answered-spring.json", record.state.to_json()
    yield "view-half-answered-spring.json", record.view(3).to_json()
    record = record.then("wager 0", seat=3).then("wager 2", seat=0).forfeited(3).forfeited(0)
    yield "record-leavers-spring.toml", record.to_text()
    yield "record-leavers-spring.json", record.to_json()
    yield "description.json", json.dumps(record.until(3).describe(0))
    yield "view-leavers-spring.json", record.view(None).to_json()
    yield "sentences.json", json.dumps(sentences(), indent=0)

    shared = Gained(0, 0, 6, "cap.cap", shares=(("V3", 0, 7), ("cap.cap", 0, -1)))
    messages = [[*record.actions], [*(event for move in record.events for event in move), shared]]
    half_answered = record.states[2]
    yield "messages.json", json.dumps([[one.to_json() for one in kind] for kind in messages], indent=0)
    yield from pickles([sandy_box(), half_answered, half_answered.view(3), record, with_a_claim()], messages)


def forfeit(reason, **keywords):
    """A game for three, which the seat in the lead leaves."""
    from sapiens_rules import Ruleset

    record = played(Ruleset.load(*PROMOS, preset="tabletop"), 3, 1, 45, **keywords)
    leader = record.state.scores.index(max(record.state.scores))
    return record.noting("a close one", date=date(2026, 3, 14), place="home").forfeited(leader, reason)


def with_a_claim():
    from sapiens_rules import Record

    return Record.read(HERE / "typed" / "record-shorthand-utf16-crlf.toml")


def odd():
    """0.2.0 accepted this name, and a draw that no box has."""
    from sapiens_rules import Record, Ruleset

    table = {"players": [{"board": "P1"}] * 2, "pool": ["camp/hunt"] * 5, "stack_size": 3}
    record = Record.start(Ruleset.load().from_position(table), ["\ud800", "Blue"], at_table=True)
    return record.then("pass").then("discard camp/hunt", ["fire/fire"])


def sandy_box():
    """Rules whose components have a plugin's terrain."""
    from sapiens_rules import Ruleset

    halves = [{"front": "C7/3 S2 P1"}] * 2
    components = {"tiles": {"camp/hunt": 20}, "left": halves, "right": halves}
    return Ruleset.load(HERE / "plugins" / "summer.py", components=components)


def sentences():
    """The keys of a catalogue that a user has made for the library's own sentences."""
    from babel.messages.pofile import read_po

    catalogues = [read_po(BytesIO(file.read_bytes())) for file in sorted(Path().rglob("locale/ja.po"))]
    return [message.id for catalogue in catalogues for message in catalogue if message.id]


def vectors(*flags):
    command = [sys.executable, "-m", "sapiens_rules", "vectors", "--count=5", *flags]
    return subprocess.check_output(command, text=True)


def pickles(games, messages):
    from sapiens_rules import Ruleset

    sys.path.append(str(HERE / "plugins"))
    rulesets = [
        Ruleset.load(*PROMOS, preset="tabletop", options={"cash_from": 3}),
        Ruleset.load("double-tiles", import_module("winter")),
        Ruleset.load(components=HERE / "typed" / "components-utf8-bom.toml"),
    ]
    yield "games.pickle", pickle.dumps([*rulesets, *games])
    yield "messages.pickle", pickle.dumps(messages)


def store(version):
    import golden
    import sapiens_rules
    from reading import held_by

    assert Path(sapiens_rules.__file__).is_relative_to(Path.cwd()), "another copy of the library was imported"
    (folder := HERE / version).mkdir(exist_ok=True)
    for name, data in globals()[f"files_of_{version.replace('.', '_')}"]():
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    is_last_typed = version == "0.3.0"
    for read in [folder, HERE / "typed"] if is_last_typed else [folder]:
        files = [file for file in sorted(read.iterdir()) if file.stem not in HAVE_NO_READER]
        held = {file.name: held_by(file) for file in files}
        (read / "read.json").write_text(json.dumps(held, indent=1) + "\n", "utf-8")
    for name, (plugins, *_) in golden.GAMES.items():
        file = HERE / "games" / f"{name}.txt"
        if not file.exists() and all(Path("plugins", plugin).exists() for plugin in plugins):
            file.write_text("".join(f"{line}\n" for line in golden.lines(name)), "utf-8")


if __name__ == "__main__":
    match sys.argv[1:]:
        case [version, commit]:
            run_in_checkout(version, commit)
        case [version] if Path.cwd() == HERE.parent:
            store(version)
        case _:
            sys.exit("give a version and its commit")
