"""What each kind of definition does to a game."""

import pytest

from sapiens_rules import PluginError, Ruleset, SetupError, State, actions, events
from sapiens_rules._engine import offers
from sapiens_rules.plugin import (
    POOL,
    Bonus,
    Cell,
    Cells,
    Decision,
    Earning,
    Ending,
    ExtraAction,
    Half,
    Memory,
    Phase,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Scene,
    Score,
    Setting,
    SetupStep,
    Terrain,
    TieBreak,
    Tile,
    Tiles,
    Token,
    Veto,
    Word,
)
from sapiens_rules.testing import check_ruleset, play, position, refusal
from support import earning, failure, legal, plugin, points, random_record, texts, told

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"] * 4, "pool": ["fire/water", "camp/water"]}
TURN = "place hunt/fire d2 e2", "bonus hunt 0", "skip", "take fire/water", "discard camp/water"


def house(**hooks):
    return Ruleset.load(plugin(**hooks))


def gain(game, *_):
    return game.gain(food=1)


def test_setup_steps_run_by_their_anchors():
    order = []

    def step(name, **anchor):
        return SetupStep(
            name, lambda draft: order.append((name, len(draft.hands[0]), len(draft.pool))), **anchor
        )

    steps = [
        step("e"),
        step("b", after="hands"),
        step("d", before="pool"),
        step("c", after="b"),
        step("a", before="hands"),
    ]
    house(setup=steps).new_game(2, 0)
    assert order == [("a", 0, 0), ("b", 4, 0), ("c", 4, 0), ("d", 4, 0), ("e", 4, 5)]


def test_setup_can_give_a_seat_anything():
    luck = Memory("luck", 0, per_seat=True)

    def gifts(draft):
        draft.unclaimed[1], draft.held[1] = {}, ["fire", "camp"]
        draft.food[1], draft.shelter[1] = 1, 2
        draft.counters[1], draft.counters[0] = {"steak": 3}, {"steak": 0}
        draft.pieces[1] = dict.fromkeys(draft.boards[1].plains | draft.boards[1].forest, "bear")
        draft.aside["mine"] = draft.draw(2)
        draft.keep(luck, 1 + draft.below(1), seat=1)

    state = house(state=[luck], setup=[SetupStep("gifts", gifts)]).new_game(2, 0)
    player = state.players[1]
    assert (player.held, points(state, 1), player.counters, len(player.pieces)) == (
        ("camp", "fire"),
        (1, 2),
        {"steak": 3},
        40,
    )
    assert (state.recall(luck, seat=1), state.recall(luck, seat=0), len(state.removed)) == (1, 0, 2)
    assert State.from_json(state.to_json(), state.rules) == state
    while state.turn == 0:
        state = state.apply(state.legal_actions()[0])
    assert legal(state) == ["pass"]


def setting_up(change):
    return {"setup": [SetupStep("change", change)]}


BAD_SETUPS = {
    "no boards": {"setup": [Remove(SetupStep, "boards")]},
    "too few boards": setting_up(lambda draft: draft.boards.pop()),
    "a token held and unclaimed": setting_up(lambda draft: draft.held[1].append("camp")),
    "a token held twice": setting_up(
        lambda draft: (draft.unclaimed[0].clear(), draft.held[0].extend(["camp"] * 2))
    ),
    "an unknown token": setting_up(lambda draft: draft.held[0].append("kamp")),
    "an unknown counter": setting_up(lambda draft: draft.counters[0].update(gold=1)),
    "an unknown piece": setting_up(lambda draft: draft.pieces[0].update({Cell("b2"): "wolf"})),
    "a tile as text": setting_up(lambda draft: draft.hands[1].append("camp/hunt")),
    "a cell as text": setting_up(lambda draft: draft.pieces[0].update(c3="bear")),
    "food for all": setting_up(lambda draft: setattr(draft, "food", 3)),
    "shelter for one": setting_up(lambda draft: setattr(draft, "shelter", [3])),
    "hands for none": setting_up(lambda draft: draft.hands.clear()),
    "a debt": setting_up(lambda draft: setattr(draft, "food", [0, -1])),
    "no stack": setting_up(lambda draft: setattr(draft, "stack", None)),
    "a pool of text": setting_up(lambda draft: draft.pool.append("camp/hunt")),
    "too few tiles": setting_up(lambda draft: draft.draw(51)),
    "too few halves": {"setup": [Replace(Setting("players", (5,)))]},
}


@pytest.mark.parametrize("name", BAD_SETUPS)
def test_a_setup_that_cannot_be_played_is_refused(name, snapshot):
    assert failure((PluginError, SetupError), house(**BAD_SETUPS[name]).new_game, seed=0) == snapshot


def test_five_players_can_reuse_board_halves():
    def boards(draft):
        draft.boards = draft.draw_boards(4) + draft.draw_boards(1)
        draft.counters[4]["steak"] += 2

    rules = house(setup=[Replace(Setting("players", (5,))), Replace(SetupStep("boards", boards))])
    assert rules.new_game(5, 0).players[4].counters == {"steak": 2}


def test_setup_may_use_up_the_box_and_add_a_player_count():
    assert house(**setting_up(lambda draft: draft.removed.extend(draft.draw(50)))).new_game(2, 0).stack == ()
    assert (
        Ruleset.load(plugin(setup=[Replace(Setting("players", (1,)))]), preset="tabletop").new_game().removed
        == ()
    )


def test_tiles_from_plugins_add_up_and_a_box_overrides_only_the_new_kinds():
    tiles = [Tiles("a", {"hunt/camp": 2, "camp/camp": 1, "fire/fire": 1}), Tiles("b", {"camp/hunt": 1})]
    box = {
        "tiles": {"camp/hunt": 9, "camp/camp": 4},
        "left": [{"front": "P1"}] * 2,
        "right": [{"front": "P1"}] * 2,
    }
    state = Ruleset.load(plugin(tile_types=tiles), components=box).new_game(2, 0)
    dealt = texts([*state.pool, *state.stack, *state.players[0].hand, *state.players[1].hand])
    assert sorted(dealt) == ["camp/camp"] * 4 + ["camp/hunt"] * 12 + ["fire/fire"]


def test_a_half_says_where_it_lies_and_what_a_cave_pays():
    boat = Half(
        "boat", lies_on=(Terrain.WATERFALL, Terrain.CAVE), at_cave="lower", opens=False, text="Boats float."
    )
    rules = house(tile_types=[boat, Tiles("boats", {"hunt/boat": 1})])
    keys = {"board": "P1 P1 P2 W\n# # C7/3 #", "hand": ["hunt/boat"], "unclaimed": {"c2": "fire"}}
    state = position(rules, tiles=["camp/hunt a1 b1"], **keys)
    assert legal(state) == ["place hunt/boat c1 c2", "place hunt/boat c1 d1"]
    assert refusal(state, "place hunt/boat c2 c1") == "house.boat"
    assert told(state, "place hunt/boat c1 c2")[2:4] == [
        "p0 gains 3 shelter (house.boat)",
        "p0 loses the fire token (house.boat)",
    ]
    assert refusal(position(rules, **keys), "place hunt/boat c1 c2") == "house.boat"
    check_ruleset(rules, games=4)


def test_a_half_that_claims_nothing_opens_on_any_token():
    rules = house(tile_types=[Half("camp", at_cave="lower", partner_lies_on=(Terrain.FOREST,), clause="P5")])
    state = position(rules, hand=["camp/hunt"], unclaimed={"f3": "fire", "c5": "water"})
    assert legal(state) == ["place camp/hunt f3 e3"]
    assert told(state, *legal(state))[:2] == [
        "p0 places camp/hunt on f3 and e3 (V1)",
        "p0 gains 4 shelter (P5)",
    ]
    assert refusal(state, "place camp/hunt c5 c4") == "P5"


def test_a_half_earns_what_its_function_says():
    def earning_with(bonuses):
        return earning(
            "camp", house(scene_bonuses=[Scene("song")], tile_types=[Half("camp", bonuses=bonuses)])
        )

    assert (
        earning_with(lambda game, touched: (*touched, "song", "hunt") * game.me.food).waiting
        == ("camp", "hunt") * 4
    )
    assert 'no Scene named "kamp"' in failure(PluginError, earning_with, lambda game, touched: ["kamp"])
    assert failure(TypeError, earning_with, lambda game, touched: None).endswith(
        'Half "camp" of plugin "house"'
    )


def test_a_restriction_holds_for_openings_and_for_either_half():
    fire = Restriction("dry", lambda game: game.me.board.forest, halves=("fire",))
    state = position(
        house(placement=[fire]), hand=["hunt/fire", "fire/water"], unclaimed={"f3": "hunt", "c5": "water"}
    )
    assert legal(state) == ["place fire/water c4 c5"]
    assert str(state.why_illegal("place hunt/fire f3 e3")) == "fire may not lie on e3 (house.dry)"
    assert refusal(position(state.rules, **READY), "place hunt/fire d2 e2") == "house.dry"
    nowhere = Restriction("nowhere", lambda game: game.me.board.cells)
    assert legal(position(house(placement=[nowhere]), hand=["hunt/fire"], unclaimed={"f3": "hunt"})) == [
        "pass"
    ]


def test_a_restriction_must_give_the_same_cells_each_time():
    answers = iter([Cells([Cell("d2")])])
    state = position(house(placement=[Restriction("a", lambda game: next(answers, Cells()))]), **READY)
    assert (
        str(state.why_illegal(TURN[0]))
        == "a restriction gives different cells each time that it is asked (P1)"
    )


def test_earnings_change_what_cells_and_caves_pay():
    def lean(game, half, cell, usual):
        return usual - 3 if half == "hunt" and cell in game.me.board.forest else usual

    capped = Earning(
        "cap", "shelter", lambda game, half, cell, usual: min(usual, len(half) + cell.row - game.seat)
    )
    rules = house(placement=[Earning("lean", "food", lean), capped])
    state = position(
        rules, tiles=["camp/hunt d4 d3"], hand=["hunt/fire", "camp/hunt"], unclaimed={"f3": "fire"}
    )
    assert told(state, "place hunt/fire e3 f3")[1:3] == [
        "p0 gains 6 shelter (house.cap)",
        "p0 wins the fire token (V3)",
    ]
    assert points(play(state, "place hunt/fire e3 f3")) == (0, 6)
    assert told(state, "place camp/hunt e4 e3")[1] == "p0 gains 3 food (house.lean)"
    assert told(state, "place camp/hunt c4 c5")[1:3] == ["p0 gains 2 food (V2)", "p0 gains 1 shelter (V3)"]


VETOES = [
    (actions.Place, 0, TURN[0]),
    (actions.UseToken, 0, "token camp"),
    (actions.UseBonus, 1, "bonus hunt 2"),
    (actions.UseToken, 2, "token camp"),
    (actions.Take, 3, "take camp/water"),
    (actions.Discard, 4, "discard camp/fire"),
    (actions.PluginAction, 0, "rest"),
]


@pytest.mark.parametrize(("kind", "moves", "action"), VETOES)
def test_a_veto_takes_one_action_away_and_gives_its_reason(kind, moves, action):
    def state(*vetoes):
        keys = {
            **READY,
            "pool": [*READY["pool"], "camp/fire"],
            "held": ["camp", "hunt"],
            "counters": {"steak": 1},
        }
        rest = [ExtraAction("rest", gain)] * (action == "rest")
        return play(position(house(actions=[*rest, *vetoes]), **keys), *TURN[:moves])

    vetoed = state(
        Veto("no", kind, lambda game, it: f"not in round {game.round}" if str(it) == action else None)
    )
    assert sorted([*legal(vetoed), action]) == legal(state())
    assert str(vetoed.why_illegal(action)) == "not in round 1 (house.no)"


def test_a_step_whose_actions_are_all_vetoed_is_passed_over():
    def never(*kinds):
        return house(
            actions=[Veto(f"v{n}", kind, lambda game, action: "never") for n, kind in enumerate(kinds)]
        )

    rules = never(actions.UseBonus, actions.UseToken, actions.Take, actions.Discard)
    assert play(position(rules, **READY, held=["camp"]), TURN[0]).turn == 1
    assert legal(play(position(never(actions.Place), **READY), "abandon")) == ["pass"]


@pytest.mark.parametrize("moves", range(5))
def test_an_extra_action_is_offered_at_its_phases_alone(moves):
    phase = [Phase.PLACE, Phase.BONUS, Phase.TOKEN, Phase.REFILL, Phase.DISCARD][moves]
    extras = [
        ExtraAction("rest", gain, lambda game: not game.me.shelter, (phase, phase)),
        ExtraAction("nap", gain, phases=(phase,)),
    ]
    start = position(house(actions=extras), **READY, held=["camp"])
    states = [play(start, *TURN[:count]) for count in range(5)]
    assert [{"rest", "nap"} <= set(legal(state)) for state in states] == [
        count == moves for count in range(5)
    ]
    assert len(legal(states[moves], "rest")) == 1
    assert play(states[moves], "rest").phase == phase
    assert str(states[moves - 1].why_illegal("rest")).endswith(
        ' now, and "rest" is not offered at this step (house.rest)'
    )
    sheltered = play(position(start.rules, **READY, held=["camp"], shelter=1), *TURN[:moves])
    assert str(sheltered.why_illegal("rest")) == 'p0 may not "rest" as things stand (house.rest)'


def test_every_kind_of_word_reads_back_and_a_wrong_choice_lists_the_right_ones():
    takes = (
        Word.SEAT,
        Word.HOLDER,
        Word.CELL,
        Word.TILE,
        Word.SCENE,
        Word.NUMBER,
        Word.TEXT,
        range(3),
        ("a", "b"),
    )
    choices = [(0, 99, Cell("b2"), Tile("hunt", "fire"), "camp", -number, "x", 2, "b") for number in range(7)]
    state = position(
        house(actions=[ExtraAction("all", gain, choices=lambda game: choices * 2, takes=takes)]), **READY
    )
    listed = [action for action in state.legal_actions() if isinstance(action, actions.PluginAction)]
    assert str(listed[1]) == "all p0 p99 b2 hunt/fire camp -1 x 2 b"
    assert [state.rules.parse(str(action)) for action in listed] == listed
    assert str(state.why_illegal("all p0 pool b2 hunt/fire camp 0 x 2 b")) == (
        '"p0 pool b2 hunt/fire camp 0 x 2 b" is not a choice for all here; '
        f"legal: {', '.join(texts(listed[:6]))} and 1 more (house.all)"
    )


@pytest.mark.parametrize("word", [Word.SEAT, Word.HOLDER])
def test_a_plugin_gets_a_seat_as_a_plain_number(word):
    def tell(game, seat):
        return game.keep(said, f"p{seat}")

    said = Memory("said", "")
    extra = ExtraAction(
        "a", tell, choices=lambda game: [1], takes=(word,), explain=lambda game, seat: f"p{seat}"
    )
    state = position(house(state=[said], actions=[extra]))
    assert (state.apply("a p1").recall(said), state.why_illegal("a p0").reason) == ("p1", "p0")


BAD_CHOICES = {
    "a set": ({1}, (range(2),)),
    "a mapping that is not all cells": ({0: Cells(), 1: []}, (Word.SEAT, Word.CELL)),
    "too few words": ([1], (range(2), Word.PLACEMENT)),
    "too many words": ([(1, 1)], (range(2),)),
    "a word that is not allowed": (["c"], (("a", "b"),)),
    "a word that notation cannot hold": (["A"], (("A",),)),
    "text for a number": (["1"], (Word.NUMBER,)),
    "a sentence": (["a b"], (Word.TEXT,)),
    "an unknown scene": (["song"], (Word.SCENE,)),
    "a negative seat": ([-1], (Word.SEAT,)),
    "seat 100": ([100], (Word.HOLDER,)),
    "the pool as a seat": ([POOL], (Word.SEAT,)),
    "text for a cell": (["b2"], (Word.CELL,)),
    "a cell for a tile": ([Cell("b2")], (Word.TILE,)),
}


@pytest.mark.parametrize("name", BAD_CHOICES)
def test_a_choice_must_fit_takes(name, snapshot):
    choices, takes = BAD_CHOICES[name]
    rules = house(actions=[ExtraAction("act", gain, choices=lambda game: choices, takes=takes)])
    assert failure(PluginError, position, rules) == snapshot


def bidding(on=events.TurnEnded):
    def ask_everyone(game, event):
        for seat in range(len(game.players)):
            game = game.ask("bid", 2 - seat, seat=seat)
        return game

    def bid(game, most, amount):
        return game.gain(shelter=amount + 10 * most)

    def why_not(game, most, amount):
        return f"p{game.seat} may bid at most {most}, not {amount}"

    decision = Decision("bid", bid, lambda game, most: range(1, most + 1), (range(3),), why_not)
    return house(reactions=[Reaction("auction", on, ask_everyone), decision])


def test_a_reaction_may_ask_any_seat_and_one_with_no_answer_is_passed_over():
    start = position(bidding(), others=[{}, {}], stack=["camp/hunt"])
    asked, happened = start.step("pass")
    assert texts(happened)[2:] == [f"p{seat} is asked to decide: bid (house.auction)" for seat in range(3)]
    second = play(asked, "bid 2")
    assert (second.current_player, second.turn, second.phase, second.question) == (
        1,
        0,
        "decision",
        ("bid", 1, 1),
    )
    assert (second.pool, str(second.why_illegal("bid 2"))) == ((), "p1 may bid at most 1, not 2 (house.bid)")
    assert State.from_json(second.to_json(), start.rules) == second
    after = play(second, "bid 1")
    assert ([p.shelter for p in after.players], after.turn, texts(after.pool)) == (
        [22, 11, 0],
        1,
        ["camp/hunt"],
    )


@pytest.mark.parametrize(
    "on", [events.TurnStarted, events.TileMoved, events.Placed, events.GameEnding, events.Discarded]
)
def test_a_decision_may_come_at_any_point_of_a_turn(on):
    assert check_ruleset(bidding(on), games=2).reached["bid"]


def test_a_bonus_awarded_as_the_turn_ends_waits_in_that_turn():
    for on, pool in (events.TurnEnded, []), (events.TileMoved, ["camp/hunt"]):
        rules = house(reactions=[Reaction("a", on, lambda game, event: game.award("hunt"))])
        state = play(position(rules, stack=["camp/hunt"]), "pass")
        assert (state.turn, state.waiting, texts(state.pool)) == (0, ("hunt",), pool)
        assert play(state, "bonus hunt 0").turn == 1


def test_a_decision_cannot_take_a_list_or_make_a_bonus_wait_out_of_turn():
    def table(payload):
        decision = Decision(
            "pick", lambda game, *_: game.award("hunt"), lambda game, payload: [0], (range(1),)
        )
        return position(
            house(actions=[decision, ExtraAction("act", lambda game: game.ask("pick", payload, seat=1))])
        )

    assert failure(PluginError, table([]).apply, "act").startswith(
        'the payload for the Decision "pick" cannot be saved'
    )
    assert failure(PluginError, play, table(None), "act", "pick 0").startswith(
        "the hunt bonus cannot wait for p1 in the turn of p0;"
    )


def test_reactions_that_never_stop_are_errors():
    again = Reaction("again", events.BonusLapsed, lambda game, event: game.award("ritual"))
    assert failure(PluginError, earning, "ritual", house(reactions=[again])) == (
        "the turn never reaches a decision: a reaction keeps asking or awarding what has no choice"
    )


def test_a_rule_that_sets_itself_off_is_named(snapshot):
    echo = house(reactions=[Reaction("echo", events.Gained, gain)])
    assert failure(PluginError, earning, "camp", echo) == snapshot
    leader = position(house(scoring=[Score("lead", lambda game, seat: max(game.scores))]))
    assert failure(PluginError, lambda: leader.scores).startswith(
        'Score "lead" of plugin "house" sets itself off'
    )


def test_an_effect_keeps_its_clause_after_a_reaction_within_it():
    twice = Replace(Bonus("camp", lambda game: game.count("steak", 1).gain(shelter=1)))
    rules = house(scene_bonuses=[twice], reactions=[Reaction("a", events.Counted, gain)])
    assert [event.cause for event in earning("camp", rules).step("bonus camp")[1]] == [
        "house.camp",
        "house.camp",
        "house.a",
        "house.camp",
    ]


def test_a_memory_lasts_for_the_game_or_the_turn():
    lasting, brief = Memory("lasting", 0), Memory("brief", 0, lasts="turn", per_seat=True)
    act = ExtraAction("act", lambda game: game.keep(lasting, 1).keep(brief, 1))
    state = play(position(house(state=[lasting, brief], actions=[act])), "act")
    assert [(s.recall(lasting), s.recall(brief, seat=0)) for s in (state, play(state, "pass"))] == [
        (1, 1),
        (1, 0),
    ]


def test_scores_add_up_and_an_ending_may_come_at_once():
    seat_bonus = Score("seat", lambda game, seat: 10 * seat)
    for at_once in True, False:
        rules = house(scoring=[seat_bonus, Ending("early", lambda game: game.round == 2, at_once)])
        end = random_record(rules, players=3).state
        assert (end.round, end.turn) == (2, 0 if at_once else 2)
        assert end.scores == tuple(min(points(end, seat)) + 10 * seat for seat in range(3))


BAD_FUNCTIONS = {
    "a score of text": {"scoring": [Score("a", lambda game, seat: "1")]},
    "a tie-break of none": {"scoring": [TieBreak("a", lambda game, seat: None)]},
    "an ending that raises": {"scoring": [Replace(Ending("out-of-tiles", lambda game: 1 / 0))]},
    "an earning of a float": {"placement": [Earning("a", "food", lambda *_: 0.5)]},
    "a restriction of a list": {"placement": [Restriction("a", lambda game: [])]},
    "a veto of a flag": {"actions": [Veto("a", actions.Take, lambda game, action: True)]},
    "a condition that raises": {"actions": [ExtraAction("a", gain, when=lambda game: 1 / 0)]},
    "choices that raise": {
        "actions": [ExtraAction("a", gain, choices=lambda game: 1 / 0, takes=(Word.CELL,))]
    },
    "a token that raises": {"scene_bonuses": [Token("camp", lambda game: 1 / 0)]},
}


@pytest.mark.parametrize("name", BAD_FUNCTIONS)
def test_a_function_that_fails_is_named(name, snapshot):
    def games():
        return [random_record(house(**BAD_FUNCTIONS[name]), seed=seed).state.winners for seed in range(9)]

    assert failure((PluginError, ZeroDivisionError), games) == snapshot


def test_an_explanation_gets_the_choice_and_is_named_if_it_raises():
    extra = ExtraAction(
        "a",
        gain,
        lambda game: False,
        choices=lambda game: [],
        takes=(range(9),),
        explain=lambda game, n: f"{8 // n}",
    )
    state = position(house(actions=[extra]))
    assert state.why_illegal("a 2").reason == "4"
    assert failure(ZeroDivisionError, state.why_illegal, "a 0").endswith(
        'raised in ExtraAction "a" of plugin "house"'
    )


def test_the_tables_of_actions_are_bounded_and_play_is_the_same_past_that(monkeypatch):
    usual = random_record(Ruleset.load())
    monkeypatch.setattr(offers, "MOST_KEPT_ACTIONS", 3)
    rules = Ruleset.load()
    assert random_record(rules) == usual
    first, again = (rules.new_game(2, 0).legal_actions() for _ in range(2))
    assert [a is b for a, b in zip(first, again, strict=True)] == [True] * 3 + [False] * (len(first) - 3)


def test_a_decision_with_no_answer_does_not_swallow_the_next():
    pick = Decision("pick", gain, lambda game, count: range(count), (range(2),))
    act = ExtraAction("act", lambda game: game.ask("pick", 0).ask("pick", 2, seat=1))
    assert play(position(house(actions=[pick, act])), "act").question == ("pick", 1, 2)


def test_choices_may_map_their_first_words_to_cells():
    def offered(choices, *takes):
        act = ExtraAction("act", gain, choices=lambda game: choices, takes=takes)
        return texts(position(house(actions=[act])).legal_actions()[1:])

    cells = Cells(map(Cell, ["z26", "b1", "a1"]))
    assert offered({(1, "x"): cells, (0, "x"): Cells()}, Word.SEAT, Word.TEXT, Word.CELL) == [
        f"act p1 x {cell}" for cell in ("a1", "b1", "z26")
    ]
    assert offered(dict.fromkeys("yx"), Word.TEXT) == ["act y", "act x"]


def test_an_extra_actions_choices_read_the_game():
    act = ExtraAction("act", gain, choices=lambda game: game.opponents, takes=(Word.SEAT,))
    assert legal(position(house(actions=[act])), "act") == ["act p1"]


def test_a_veto_gives_its_reason_only_where_nothing_else_refuses():
    kinds = actions.Place, actions.UseToken, actions.Take
    vetoes = [
        Veto(f"v{n}", kind, lambda game, action: "no" if "camp" in str(action) else None)
        for n, kind in enumerate(kinds)
    ]
    rules = house(actions=vetoes)
    assert refusal(position(rules, hand=["camp/hunt", "hunt/fire"]), "place camp/hunt c5 c4") == "house.v0"
    refilling = play(position(rules, **READY, held=["camp", "hunt"]), *TURN[:3])
    assert (refusal(refilling, "token camp"), refusal(refilling, "take camp/hunt")) == ("K1", "T3")


def test_a_restart_is_refused_by_a_restriction_and_not_by_the_token():
    rules = house(placement=[Restriction("a", lambda game: Cells([Cell("c4")]))])
    state = position(rules, abandoned=["camp/hunt b2 c2"], hand=["hunt/fire"], unclaimed={"c5": "water"})
    assert [refusal(state, f"place hunt/fire {cells}") for cells in ("c5 c4", "c4 c5")] == ["house.a"] * 2


def test_a_neutral_half_may_be_a_tiles_first():
    state = position(
        house(tile_types=[Half("camp", neutral=True)]), tiles=["fire/water b2 c2"], hand=["camp/fire"]
    )
    assert "place camp/fire c3 b3" in legal(state)


def test_the_base_games_steps_add_to_what_earlier_ones_did():
    def early(draft):
        draft.pool, draft.removed = draft.draw(1), draft.draw(1)

    state = Ruleset.load(plugin(setup=[SetupStep("a", early, before="remove")]), preset="tabletop").new_game(
        2, 0
    )
    assert (len(state.pool), len(state.removed)) == (6, 13)


def test_an_earning_of_shelter_is_for_caves_alone():
    rules = house(placement=[Earning("a", "shelter", lambda game, half, cell, usual: usual + 1)])
    assert points(play(position(rules, **READY), TURN[0])) == (3, 0)
