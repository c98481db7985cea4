"""Writes the parts of the manual that come from the library. Run `nox -s assets`."""

import json
from importlib.resources import files
from pathlib import Path
from random import Random

from sapiens_rules import Record, Ruleset
from sapiens_rules._formats.schemas import NAMES, schema
from sapiens_rules.bots import greedy_bot

DOCS = Path(__file__).parent
MARK = "<!-- The rest is copied from each plugin's rules.md by `nox -s assets`. Edit it there. -->\n"


def rules_page() -> str:
    head = (DOCS / "rules.md").read_text("utf-8").partition(MARK)[0]
    packages = "sapiens_base", "sapiens_double_tiles", "sapiens_mountain_tiles", "sapiens_readings"
    return "\n".join(
        [head + MARK, *(files(name).joinpath("rules.md").read_text("utf-8") for name in packages)]
    )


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
    return {DOCS / "rules.md": rules_page(), DOCS / "images" / "table.svg": picture(), **schemas}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
