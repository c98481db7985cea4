"""What several test files share."""

import random
from functools import cache

from sapiens_rules import Record, Ruleset
from sapiens_rules.plugin import hookimpl

PROMOS = ("double-tiles", "mountain-tiles")


@cache
def load(*plugins, preset="standard", **options):
    return Ruleset.load(*plugins, preset=preset, options=options)


def plugin(name="house", **hooks):
    """A plugin object whose hooks, named without `sapiens_`, give these lists."""

    def giving(definitions):
        return hookimpl(lambda self: definitions)

    return type(name, (), {f"sapiens_{hook}": giving(given) for hook, given in hooks.items()})()


def random_record(rules, players=2, seed=0, moves=10_000):
    record, rng = Record.start(rules.new_game(players, seed)), random.Random(seed)
    while not record.state.is_over and len(record.actions) < moves:
        legal = record.state.legal_actions()
        record = record.then(legal[int(rng.random() * len(legal))])
    return record


def legal(state, start=""):
    return sorted(text for action in state.legal_actions() if (text := str(action)).startswith(start))


def texts(items):
    return [str(item) for item in items]
