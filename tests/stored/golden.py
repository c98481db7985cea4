"""Games under the shipped rules, with all that a seed and an action number must go on meaning."""

import hashlib
from random import Random

from sapiens_rules import Ruleset
from sapiens_rules.pettingzoo import env

PROMOS = ("double-tiles", "mountain-tiles")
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
# Each game's plugins, other arguments, number of players and seed.
GAMES = {
    "base": ((), {}, 2, 7),
    "tabletop": ((), {"preset": "tabletop"}, 3, -3),
    "double-tiles": (PROMOS[:1], {}, 4, 2**40),
    "mountain-tiles": (PROMOS[1:], {}, 3, 1),
    "promos-tabletop": (PROMOS, {"preset": "tabletop"}, 2, 2),
    "readings": ((*PROMOS, "readings"), {"options": READINGS}, 4, 3),
}
HEADING = "# number, and digests of the legal actions in order, the mask and the observation; then the action"


def digest(data):
    return hashlib.sha256(data).hexdigest()[:6]


def lines(name):
    """The deal, a line for each decision, and the result."""
    plugins, arguments, players, seed = GAMES[name]
    rules = Ruleset.load(*plugins, **arguments)
    state, table, rng = rules.new_game(players, seed), env(players, rules).unwrapped, Random(seed)
    table.reset(seed=seed)
    for player in state.players:
        yield from str(player.board).splitlines()
        yield listing("tokens", (f"{cell}:{scene}" for cell, scene in player.unclaimed.items()))
        yield listing("hand", player.hand)
    for pile in "pool", "stack", "removed":
        yield listing(pile, getattr(state, pile))
    yield HEADING
    while legal := state.legal_actions():
        action = legal[int(rng.random() * len(legal))]
        seen, number = table.observe(table.agent_selection), table.number_for(action)
        order = listing("legal", legal).encode()
        mask, observation = seen["action_mask"].astype("i1"), seen["observation"].astype("<f4")
        yield f"{number:5} {digest(order)} {digest(mask.tobytes())} {digest(observation.tobytes())} {action}"
        state = state.apply(action)
        table.step(number)
    yield listing("scores", state.scores)
    yield listing("rewards", map(float, table.rewards.values()))


def listing(label, items):
    return " ".join([f"{label}:", *map(str, items)])
