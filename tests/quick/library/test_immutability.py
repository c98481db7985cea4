"""Games and players are frozen, and their copies share what they can."""

import copy
import tracemalloc

import attrs
import pytest
from attrs.exceptions import FrozenInstanceError

from sapiens_rules._core.frozen import quick_evolve
from support import load

GAME = load().new_game(seed=0)._game


@pytest.mark.parametrize("thing", [GAME, GAME.me], ids=["Game", "Player"])
def test_every_write_raises(thing):
    for name in [*attrs.fields_dict(type(thing)), "me", "anything_new", "__class__"]:
        with pytest.raises(FrozenInstanceError):
            setattr(thing, name, None)
        with pytest.raises(FrozenInstanceError):
            delattr(thing, name)


@pytest.mark.parametrize("mapping", ["counters", "pieces", "unclaimed"])
def test_a_players_mappings_cannot_be_written_to(mapping):
    for player in GAME.me, GAME.count("steak", 1).win_token("camp").me:
        with pytest.raises(TypeError):
            getattr(player, mapping)["a"] = 1


@pytest.mark.parametrize("thing", [GAME, GAME.me], ids=["Game", "Player"])
def test_a_quick_copy_is_frozen_and_is_the_one_that_attrs_makes(thing):
    kind = type(thing)
    for field in attrs.fields(kind):
        if field.init:
            expected = attrs.astuple(attrs.evolve(thing, **{field.alias: "new"}), recurse=False)
            for evolve in quick_evolve(kind), quick_evolve(kind, field.alias):
                made = evolve(thing, **{field.alias: "new"})
                assert type(made) is kind
                assert attrs.astuple(made, recurse=False) == expected


def test_the_copy_module_copies_both():
    assert copy.copy(GAME).players == GAME.players
    assert copy.deepcopy(GAME.me) == GAME.me


def test_the_states_of_a_long_game_share_their_stack_and_discards():
    def bytes_for_each_state(tiles):
        states = [load().from_position({"players": [{"board": "P1"}] * 2, "stack": ["camp/hunt"] * tiles})]
        tracemalloc.start()
        while legal := states[-1].legal_actions():
            states.append(states[-1].apply(legal[0]))
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert len(states[-1].discarded) > tiles / 2
        return held / len(states)

    assert bytes_for_each_state(1500) < 1.5 * bytes_for_each_state(150)
