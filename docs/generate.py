"""Writes the parts of the manual that come from the library. Run `nox -s assets`."""

import json
from importlib.resources import files
from pathlib import Path
from random import Random

from generate_schemas import NAMES, schema
from sapiens_rules import Record, Ruleset
from sapiens_rules._api.arguments import assembly_of
from sapiens_rules.bots import greedy_bot
from sapiens_rules.plugin import Invariant, Option, SetupInvariant
from sapiens_rules.testing._checklist import Checklist
from sapiens_rules.testing._invariants import COSTLY

DOCS = Path(__file__).parent
MARK = "<!-- The rest is copied from each plugin's rules.md by `nox -s assets`. Edit it there. -->\n"
LIST_MARK = "<!-- The rest is written from the invariants themselves by `nox -s assets`. -->\n"


def rules_page() -> str:
    head = (DOCS / "rules.md").read_text("utf-8").partition(MARK)[0]
    packages = "sapiens_base", "sapiens_double_tiles", "sapiens_mountain_tiles", "sapiens_readings"
    return "\n".join(
        [head + MARK, *(files(name).joinpath("rules.md").read_text("utf-8") for name in packages)]
    )


def invariants_page() -> str:
    readings = assembly_of(Ruleset.load("readings")).registry[Option].items()
    options = {
        name: entry.definition.choices[-1] if entry.definition.choices else not entry.definition.default
        for name, entry in readings
        if entry.plugin == "readings"
    }
    checklist = Checklist(Ruleset.load("double-tiles", "mountain-tiles", "readings", options=options))
    own = {
        e.definition.name: e
        for kind in (Invariant, SetupInvariant)
        for e in checklist.assembly.registry[kind].values()
    }
    lines = [(DOCS / "invariants.md").read_text("utf-8").partition(LIST_MARK)[0] + LIST_MARK.strip()]
    for plugin in "", *checklist.rules.plugins:
        lines += [
            "",
            f"## {plugin or 'Of any ruleset'}",
            "",
            "| invariant | holds that | clauses |",
            "|---|---|---|",
        ]
        for name, text in checklist.texts.items():
            if (own[name].plugin if name in own else "") == plugin:
                clauses = ", ".join(own[name].definition.covers) if name in own else ""
                lines.append(f"| `{name}`{' *' * (name in COSTLY)} | {' '.join(text.split())} | {clauses} |")
    return "\n".join(lines) + "\n"


def picture() -> str:
    record, rng = Record.start(Ruleset.load("double-tiles", "mountain-tiles").new_game(2, seed=11)), Random(0)
    for _ in range(90):
        record = record.then(greedy_bot(record.state.view(record.state.current_player), rng))
    return record._repr_svg_() + "\n"


def generated() -> dict[Path, str]:
    folders = DOCS / "schemas", DOCS.parent / "src" / "sapiens_rules" / "schemas"
    schemas = {
        f / f"{name}.json": json.dumps(schema(name), indent=1) + "\n" for name in NAMES for f in folders
    }
    pages = {DOCS / "rules.md": rules_page(), DOCS / "invariants.md": invariants_page()}
    return {**pages, DOCS / "images" / "table.svg": picture(), **schemas}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
