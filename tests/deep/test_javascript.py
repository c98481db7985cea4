"""The library from JavaScript: run in Pyodide, and described by TypeScript types. Both come from npm."""

import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from support import EXAMPLES, PROMOS, ROOT, load, random_record

GAME = """
from sapiens_rules import Narrator, Ruleset, State
state = Ruleset.load("double-tiles", "mountain-tiles").new_game(players=3, seed=1)
while not state.is_over:
    state = State.from_json(state.apply(state.legal_actions()[0]).to_json())
print(state.to_json(), ascii(Narrator(state.rules, "ja").say(state)), len(state.to_svg()))
"""
LOADER = """
import { readdirSync, readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
const python = await loadPyodide();
for (const name of readdirSync("wheels")) {
  python.unpackArchive(new Uint8Array(readFileSync(`wheels/${name}`)), "wheel");
}
python.runPython(process.argv[2]);
"""
CLIENT = """
import type { Action } from "./action";
import type { Event } from "./event";
import type { View } from "./view";

export const view: View = VIEW;
export const actions: Action[] = ACTIONS;
export const events: Event[] = EVENTS;
export const food: number | undefined = view.position.players[0].food;

export function cell(action: Action): string {
  return action.type === "place" ? action.first : "";
}
// @ts-expect-error: a placement needs its tile and its cells
export const wrong: Action = { type: "place" };
"""


@pytest.fixture
def run(tmp_path):
    def run(program, *arguments):
        command = [shutil.which(program) or program, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    (tmp_path / "package.json").write_text("{}")
    return run


def test_pyodide_plays_the_same_game(run, tmp_path):
    run("npm", "install", "pyodide")
    run(sys.executable, "-m", "pip", "wheel", "--wheel-dir=wheels", ROOT)
    (tmp_path / "play.mjs").write_text(LOADER)
    assert run("node", "play.mjs", GAME) == run(sys.executable, "-c", GAME)


def test_the_schemas_give_types_that_real_data_fits(run, tmp_path):
    run("npm", "install", "json-schema-to-typescript", "typescript")
    for name in "action", "event", "view":
        run("npx", "json2ts", files("sapiens_rules") / "schemas" / f"{name}.json", f"{name}.d.ts")
    record = random_record(load(*PROMOS))
    data = {
        "VIEW": record.states[40].view(0).to_dict(),
        "ACTIONS": [action.to_dict() for action in record.actions],
        "EVENTS": [event.to_dict() for events in record.events for event in events],
    }
    client = CLIENT
    for name, value in data.items():
        client = client.replace(name, json.dumps(value))
    (tmp_path / "client.ts").write_text(client)
    run("npx", "tsc", "--strict", "--noEmit", "client.ts")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_partial_implementation_in_javascript(cli):
    source = (EXAMPLES / "placements.js").read_text()
    Path("right.js").write_text(source)
    Path("wrong.js").write_text(source.replace("&& !me.pieces[cell]", ""))
    right, wrong = (
        cli("diff", "--against", f"node {name}.js", "--states=4000", "--partial")
        for name in ("right", "wrong")
    )
    assert right.status == 0
    assert "Never compared: seat, food" in right.out
    assert (wrong.status, "already holds a bear (P2)" in wrong.out) == (1, True)
