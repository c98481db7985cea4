"""`sapiens-rules demo`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from random import Random, SystemRandom

from .._api.arguments import assembly_of
from .._core.turn import MOST_DECISIONS
from .._model.errors import PluginError
from .._render.text import LEGEND
from ..bots import greedy_bot
from .rule_flags import add_rule_flags, load_rules
from .terminal import add_language_flag, narrate, table_text, turn_heading, voice_in


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=int, metavar="N", help="by default the fewest that the rules allow")
    parser.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same game")
    add_language_flag(parser)
    add_rule_flags(parser)


def run(given: Namespace) -> int:
    """Watch greedy bots play a game."""
    rules = load_rules(given)
    seed = SystemRandom().randrange(10**6) if given.seed is None else given.seed
    state, rng = rules.new_game(given.players, seed), Random(f"bots {seed}")
    print(f"Sapiens for {len(state.players)}: {assembly_of(rules).describe()}, seed {seed}\n")
    voice = voice_in(rules, given.language)
    print(turn_heading(state, voice))
    for _ in range(MOST_DECISIONS):
        state, told = state.step(greedy_bot(state.view(state.current_player), rng))
        for line in narrate(state.view(None).seen(told), state, voice):
            print(line)
        if state.is_over:
            print(f"\n{voice.say(LEGEND)}\n\n{table_text(state, voice)}")
            return 0
    raise PluginError(f"the game has not ended after {MOST_DECISIONS} decisions; `check` may show why")
