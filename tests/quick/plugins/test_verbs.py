"""Whatever a position can hold, a verb can change."""

from house_rules import READY, TURN, house
from sapiens_rules import Cell, FormatError, PluginError, State, events
from sapiens_rules.plugin import POOL, STACK, Decision, ExtraAction, Reaction, Word
from sapiens_rules.testing import check_ruleset, play, position
from support import failure, legal, points, texts

KEYS = {
    **READY,
    "stack": ["camp/fire", "camp/water", "fire/water"],
    "unclaimed": {"c5": "fire", "a1": "hunt"},
}


def doing(effect, **keys):
    """The state after an effect, which must also read back from its save."""
    rules = house(actions=[ExtraAction("do", effect)])
    after = play(position(rules, **KEYS | keys), "do")
    again = State.from_json(after.to_json(), rules)
    assert again == after
    assert again.legal_actions() == after.legal_actions()
    return after


def test_the_stack_and_the_removed_tiles():
    assert texts(doing(lambda game: game.put_away(2).put_away(-1)).stack) == ["camp/water", "fire/water"]
    assert texts(doing(lambda game: game.move(game.pool[0], POOL, STACK, top=True)).stack)[0] == "fire/water"
    orders = {doing(lambda game: game.shuffle(), die={"seed": seed}).stack for seed in range(40)}
    assert len(orders) == 6


def test_tokens_move_anywhere():
    swapped = doing(lambda game: game.move_token("fire", Cell("a1"))).players[0]
    assert dict(swapped.unclaimed) == {Cell("a1"): "fire", Cell("c5"): "hunt"}
    me = doing(lambda game: game.move_token("fire", "out").move_token("camp", "used")).players[0]
    assert (list(me.unclaimed.values()), me.used) == (["hunt"], ("camp",))


def test_a_token_that_moves_to_a_free_place_leaves_its_own_empty():
    me = doing(lambda game: game.move_token("fire", Cell("a1")), unclaimed={"c5": "fire"}).players[0]
    assert dict(me.unclaimed) == {Cell("a1"): "fire"}


def test_using_a_token_is_a_verb():
    after = doing(lambda game: game.use_token("camp"), held=["camp", "water"])
    assert (points(after), after.players[0].used, legal(after, "token")) == ((0, 3), ("camp",), [])


def test_bonuses_and_the_turn():
    assert doing(lambda game: game.earn("camp").earn("hunt").lapse("camp")).waiting == ("hunt",)
    later = doing(lambda game: game.set_turn(step="discard", round=7))
    assert (later.phase, later.round) == ("discard", 7)
    assert doing(lambda game: game.reorder([1, 1, 0])).upcoming == (1, 1, 0)


def test_the_round_may_be_as_large_as_json_holds_exactly():
    assert doing(lambda game: game.set_turn(round=2**53 - 1)).round == 2**53 - 1
    assert "a round is a whole number" in failure(PluginError, doing, lambda game: game.set_turn(round=2**53))


def test_a_new_board_takes_the_tokens_and_the_placements():
    after = doing(lambda game: game.set_board("W C9/1 F2\n# F1 P1"), tiles=[])
    assert dict(after.players[0].unclaimed) == {Cell("a1"): "hunt", Cell("b1"): "fire"}
    assert legal(after, "place") == ["place hunt/fire b2 b1", "place hunt/fire c1 b1"]


def test_a_new_board_that_cannot_be_read_names_the_method():
    assert "set_board" in failure(FormatError, doing, lambda game: game.set_board("P1 X"), tiles=[])


def test_reactions_follow_each_tile_that_is_dealt_unless_it_is_dealt_at_once():
    def sizes(effect):
        seen = []
        count = Reaction("count", events.TileMoved, lambda game, _: seen.append(len(game.pool)) or game)
        position(house(actions=[ExtraAction("do", effect)], reactions=[count]), **KEYS).apply("do")
        return seen

    assert sizes(lambda game: game.deal(2)) == [3, 4]
    assert sizes(lambda game: game.deal(2, at_once=True)) == [4, 4]


def test_reactions_to_the_base_games_deal_see_the_pool_full():
    seen = []

    def count(game, event):
        if event.source == STACK:
            seen.append(len(game.pool))
        return game

    state = position(house(reactions=[Reaction("count", events.TileMoved, count)]), **KEYS)
    after = play(state, *TURN[:2], *TURN[3:])
    assert len(seen) > 1
    assert set(seen) == {len(after.pool)}


def test_reactions_wait_for_all_of_an_effect_that_is_done_at_once():
    seen = []
    note = Reaction("note", events.Gained, lambda game, e: seen.append((e.food, game.me.food)) or game)
    both = ExtraAction("do", lambda game: game.at_once(lambda game: game.gain(food=1).gain(food=2)))
    position(house(actions=[both], reactions=[note])).apply("do")
    assert seen == [(1, 3), (2, 3)]


def test_players_can_choose_their_token_layout_before_the_first_turn():
    def ask_all(game, event):
        for seat in range(len(game.players)):
            game = game.ask("lay", seat=seat)
        return game

    def layouts(game, payload):
        return [(scene, cell) for scene in game.me.unclaimed.values() for cell in game.me.unclaimed]

    lay = Decision("lay", lambda game, _, *choice: game.move_token(*choice), layouts, (Word.SCENE, Word.CELL))
    rules = house(reactions=[Reaction("ask", events.GameStarted, ask_all), lay])
    after = play(rules.new_game(2, 0), "lay camp a1", "lay hunt a1")
    assert [player.unclaimed[Cell("a1")] for player in after.players] == ["camp", "hunt"]
    assert check_ruleset(rules, games=3).reached["lay"]
