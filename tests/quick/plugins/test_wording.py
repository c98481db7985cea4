"""A plugin decides what players are asked, and what they are shown."""

from pathlib import Path

import pytest

import hidden_hands
from sapiens_rules import Narrator, PluginError, Record, Ruleset
from sapiens_rules.plugin import Cell, Decision, ExtraAction, Memory, Phrase, Tile, UsualAction, Wrap
from sapiens_rules.testing import position
from support import back, failure, plugin


def offering(prompt, *others):
    offer = ExtraAction("offer", lambda game: game.ask("answer", game.me.hand[0], seat=1))
    answer = Decision("answer", lambda game, *_: game, lambda *_: ["yes"], (("yes",),), prompt=prompt)
    return position(Ruleset.load(*others, plugin(actions=[offer, answer])), hand=["camp/hunt"]).apply("offer")


def naming_the_tile(game, tile):
    return Phrase("offered", "{seat} is offered {tile} in round {round}", tile=tile, round=game.round)


def test_a_prompt_may_be_made_from_the_game_and_the_payload():
    state = offering(naming_the_tile)
    assert state.view(0).prompt == state.view(1).prompt == "p1 is offered camp/hunt in round 1"
    assert state.prompt.clause == "house.answer"
    assert Narrator(state.rules, "ja", ["赤", "青"]).say(state).startswith("青 is offered 野営/狩猟")


def test_it_is_not_made_for_a_seat_that_may_not_know_the_payload():
    state = offering(naming_the_tile, hidden_hands)
    assert "camp/hunt" in state.view(1).prompt
    assert state.view(0).prompt == state.view(None).prompt == 'p1 must answer with "answer"'


def test_a_bad_prompt_names_its_plugin():
    assert 'Decision "answer" of plugin "house"' in failure(
        PluginError, lambda: offering(lambda *_: 3).prompt
    )
    wrap = Wrap(UsualAction, "take", lambda old: old.but(prompt=naming_the_tile))
    assert "only a Decision's" in failure(PluginError, Ruleset.load, plugin(turn=[wrap]))


TALLY = """
from sapiens_rules.events import Passed, Placed
from sapiens_rules.plugin import Cell, Memory, Tile, Memory, Reaction, hookimpl
TALLY = Memory("zzz", 0, per_seat={per_seat}, shown={shown})
@hookimpl
def sapiens_state():
    yield TALLY
@hookimpl
def sapiens_reactions():
    yield Reaction("count", Placed, lambda game, event: game.keep(TALLY, game.recall(TALLY) + 1))
"""


@pytest.mark.parametrize("per_seat", [True, False])
@pytest.mark.parametrize("shown", [True, False])
def test_a_memory_that_is_not_shown_is_in_nothing_that_players_read(shown, per_seat, cli):
    Path("tally.py").write_text(TALLY.format(shown=shown, per_seat=per_seat))
    start = Ruleset.load(Path("tally.py")).new_game(2, 1)
    record = Record.start(start).then(action := start.legal_actions()[0])
    back(record).write("start.toml")
    view = record.state.view(0)
    outputs = {
        "text": str(view),
        "picture": view.to_svg(),
        "page": record.to_html(),
        "events": str(view.seen(record.events[0])),
        "preview": str(start.view(0).preview(action)),
        "demo": cli("demo", "--plugin=tally.py", "--seed=1").out,
        "explain": cli("explain", "start.toml", action, "--plugin=tally.py").out,
    }
    assert [name for name, text in outputs.items() if ("zzz" in text) != shown] == []
    assert "zzz" in view.to_json()


@pytest.mark.parametrize("value", [Cell("c3"), Tile("camp", "hunt"), (1, Cell("a1")), None])
def test_a_position_takes_a_memorys_value_as_it_is(value):
    spot = Memory("spot", None)
    assert position(Ruleset.load(plugin(state=[spot])), data={"spot": value})._game.recall(spot) == value


def test_the_prompt_of_a_view_cannot_show_the_order_of_the_stack():
    asking = offering(lambda game, _: " ".join(map(str, game.stack)))
    rules, table, stack = asking.rules, asking.to_position(), ["camp/fire", "hunt/water"]
    one, other = (rules.from_position(table | {"stack": tiles}) for tiles in (stack, stack[::-1]))
    assert one.prompt != other.prompt
    assert one.view(1).prompt == other.view(1).prompt
