"""What a user of one release may have stored, as the library that is imported makes it."""

import json
import sys
import types
from datetime import date
from pathlib import Path

import attrs

import sapiens_base
import sapiens_rules
from observe import game
from sapiens_rules import Cell, Record, Ruleset, actions, bots, lab, pettingzoo, plugin, testing
from sapiens_rules._cli import main

RULES_FILE = """
plugins = ["double-tiles", "readings"]
preset = "tabletop"

[options]
cash_from = 2
bonus_per = "edge"
"""


def texts(release, name):
    """The files of one game."""
    record = game(release, name, 0)
    states = record.states[7::23]
    return {
        "record": record.to_text(),
        "saves": [state.to_json() for state in states],
        "views": [state.view(0).to_json() for state in states],
        "positions": [state.to_position() for state in states],
    }


def noted_record(release, at_table):
    """A record with all that version 2 of the format added."""
    played = game(release, "promos", 1)
    record = Record.start(played.states[0], ["Red", "青", "Green"], at_table=at_table)
    for action, emitted in zip(played.actions[:40], played.events, strict=False):
        drawn = [event.tile for event in emitted if getattr(event, "source", None) == "stack"]
        record = record.then(action, drawn if at_table else ())
    return record.noting("a close one", date=date(2026, 3, 14), place="home").forfeited(1, "time-out")


def later_files(release):
    """The formats that came after 0.1.0."""
    main(["vectors", "--plugin=mountain-tiles", "--count=40", "-o", str(release.folder / "vectors")])
    return {
        "records": [noted_record(release, at_table).to_text() for at_table in (False, True)],
        "rules": RULES_FILE,
        "vectors": [*map(json.loads, (release.folder / "vectors").read_text("utf-8").splitlines())],
        "catalogue": (Path(sapiens_rules.__file__).parent / "locale" / "ja.po").read_text("utf-8"),
    }


def server_records(release):
    """What a server may hold: a finished game, one that waits for a decision, and a forfeit at a table."""
    bidding = game(release, "bidding", 0)
    waiting = bidding.undo(len(bidding.actions) - 1)
    return {"promos": game(release, "promos", 0), "bidding": waiting, "noted": noted_record(release, True)}


def server_files(release):
    """Stored records, and a view of each, which after a forfeit is of version 3."""
    return {name: [own.to_json(), own.view(0).to_json()] for name, own in server_records(release).items()}


def objects(release):
    """One of everything that pickles."""
    record = game(release, "promos", 0)
    state = record.states[60]
    asking = next(state for state in game(release, "promos", 2).states if state.question)
    moves = zip(record.states, record.actions, strict=False)
    events = {
        type(event): event for before, action in moves for event in release.known(before.step(action)[1])
    }
    module = sys.modules["shy_tiles"] = types.ModuleType("shy_tiles")
    module.__file__ = str(release.source("shy_tiles"))
    exec(release.examples["shy_tiles"], vars(module))
    table = pettingzoo.SapiensEnv()
    table.reset(seed=3)
    found = {
        "rules": state.rules,
        "rules from a file": Ruleset.load(release.source("camp_two")),
        "rules from a module": Ruleset.load(module),
        "rules with components": Ruleset.load(components=Path(sapiens_base.__file__).with_name("stock.toml")),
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
        "report": testing.check_ruleset(Ruleset.load(), games=1),
    }
    if not release.is_first:
        found |= later_objects(release)
    return found | server_objects(release) if release.stores_records else found


def later_objects(release):
    """Those that came after 0.1.0."""
    rules, start = Ruleset.load(), game(release, "base", 0).states[0]
    view, summer = start.view(0), game(release, "summer", 0)
    halves = []
    spy = plugin.Reaction("spy", sapiens_rules.events.TurnStarted, lambda g, _: halves.append(g.halves) or g)
    Ruleset.load(types.SimpleNamespace(sapiens_reactions=plugin.hookimpl(lambda: [spy]))).new_game()
    try:
        rules.options["no_such_option"]
    except KeyError as error:
        unknown_option = error
    return {
        "every definition": [*map(blank, definition_kinds())],
        "noted records": [noted_record(release, at_table) for at_table in (False, True)],
        "forfeit": noted_record(release, False).forfeit,
        "record of summer": summer,
        "players on sand": summer.state.players,
        "secret view": game(release, "secrets", 0).states[30].view(1),
        "narrator": sapiens_rules.Narrator(rules, "ja", ["赤", "青"]),
        "prompt": view.prompt,
        "choice": view.choices()[0],
        "preview": view.preview(view.legal_actions()[0]),
        "rule": rules.rule("B4"),
        "looks": dict(rules.looks),
        "half": halves[0]["camp"],
        "unknown option": unknown_option,
        "witness": testing.find(rules, lambda state: state.waiting),
        "differences": testing.differences(rules, Ruleset.load(release.source("camp_two")), states=300),
        "comparison": lab.compare(rules, Ruleset.load(preset="tabletop"), games=2, bots="random", workers=1),
    }


def server_objects(release):
    """Those that came after 0.2.0."""
    noted = noted_record(release, False)
    return {
        "record from JSON": Record.from_json(noted.to_json()),
        "view after a forfeit": noted.view(0),
        "record between rounds": server_records(release)["bidding"],
        "players with corners": game(release, "corners", 0).state.players,
        "touching": blank(plugin.Touching),
        "start": sapiens_rules.events.GameStarted(0, "S5"),
        "plugin info": next(info for info in Ruleset.available() if info.name == "base"),
    }


def definition_kinds():
    kinds = "About Bonus Counter Decision Earning Ending ExtraAction Ground Half Invariant MarkerKind Memory"
    kinds += (
        " Option Piece Reaction Remove Replace Requirement Restriction Reward Scene Score SetAside Setting"
    )
    kinds += (
        " SetupInvariant SetupStep TieBreak Tiles Token TurnOrder TurnStep UsualAction Veto Way Winners Wrap"
    )
    return [getattr(plugin, name) for name in kinds.split()]


def blank(kind):
    """A definition with the name of each required field as its value."""
    return kind(*(field.name for field in attrs.fields(kind) if field.default is attrs.NOTHING))
