"""The verbs of `Game`: what each changes, the events that it tells, and how it refuses misuse."""

from collections import Counter as Tally

import pytest

from sapiens_rules import PluginError, Ruleset, SapiensError, State
from sapiens_rules.events import Changed
from sapiens_rules.plugin import (
    OUT,
    POOL,
    STACK,
    Cell,
    Cells,
    Counter,
    Decision,
    ExtraAction,
    MarkerKind,
    Memory,
    Piece,
    Placement,
    Tile,
)
from sapiens_rules.testing import position
from support import failure, plugin, points, texts

NOTE, EACH = Memory("note", None), Memory("each", 0, per_seat=True)
THINGS = [NOTE, EACH, MarkerKind("curse"), Piece("wolf"), Counter("gold")]
NOD = Decision("nod", lambda game, *_: game, lambda *_: [1], (range(2),))
CAMP, FIRE, MARKED = Tile("camp", "hunt"), Tile("hunt", "fire"), Tile.parse("fire/water!p0")
B3, C3, D2, E2 = map(Cell, ["b3", "c3", "d2", "e2"])
MINE = {
    "tiles": ["camp/hunt b2 c2"],
    "hand": ["hunt/fire"],
    "food": 2,
    "shelter": 3,
    "counters": {"steak": 2},
}
MINE |= {
    "held": ["hunt"],
    "used": ["fire", "water"],
    "unclaimed": {"a1": "camp"},
    "pieces": {"e4": "bear", "b4": "bear"},
}
TABLE = {"pool": ["camp/hunt", "fire/water!p0", "camp/hunt"], "stack": ["camp/fire", "camp/water"]}


def table(effect, **keys):
    """p1 is to play, and may "act". Both seats start alike."""
    rules = Ruleset.load(plugin(state=THINGS, actions=[ExtraAction("act", effect), NOD]))
    return position(rules, **{**MINE, **TABLE, "turn": 1, "others": [MINE], **keys})


def changes(before, after):
    """The keys of the position that differ, with their new values."""
    old, new = before.to_position(), after.to_position()
    found = {key: new.get(key) for key in {*old, *new} - {"players"} if old.get(key) != new.get(key)}
    for seat, (a, b) in enumerate(zip(old["players"], new["players"], strict=True)):
        found |= {f"p{seat} {key}": b.get(key) for key in {*a, *b} if a.get(key) != b.get(key)}
    return found


VERBS = {
    "gain": (
        lambda g: g.gain(food=1, shelter=2),
        {"p1 food": 3, "p1 shelter": 5},
        ["p1 gains 1 food and gains 2 shelter"],
    ),
    "gain for another": (lambda g: g.gain(food=1, seat=0), {"p0 food": 3}, ["p0 gains 1 food"]),
    "gain nothing": (lambda g: g.gain().lose(), {}, []),
    "lose": (
        lambda g: g.lose(food=1, shelter=1, seat=0),
        {"p0 food": 1, "p0 shelter": 2},
        ["p0 loses 1 food and loses 1 shelter"],
    ),
    "lose too much": (
        lambda g: g.lose(food=9, shelter=9),
        {"p1 food": None, "p1 shelter": None},
        ["p1 loses 2 food and loses 3 shelter"],
    ),
    "count": (
        lambda g: g.count("gold", 3, seat=0),
        {"p0 counters": {"gold": 3, "steak": 2}},
        ["p0 gets 3 gold"],
    ),
    "count down": (
        lambda g: g.count("steak", -5).count("gold", -1),
        {"p1 counters": None},
        ["p1 spends 2 steaks"],
    ),
    "put": (
        lambda g: g.put("wolf", 0, Cell("a2")),
        {"p0 pieces": {"a2": "wolf", "b4": "bear", "e4": "bear"}},
        ["p1 puts a wolf on p0's a2"],
    ),
    "remove": (
        lambda g: g.remove("bear", 0, Cell("e4")),
        {"p0 pieces": {"b4": "bear"}},
        ["p1 removes the bear from p0's e4"],
    ),
    "move to a hand": (
        lambda g: g.move(MARKED, POOL, 0),
        {"pool": ["camp/hunt"] * 2, "p0 hand": ["hunt/fire", "fire/water!p0"]},
        ["p1 moves fire/water!p0 from the pool to p0's hand"],
    ),
    "move under the stack": (
        lambda g: g.move(MARKED, POOL, STACK),
        {"pool": ["camp/hunt"] * 2, "stack": [*TABLE["stack"], "fire/water"]},
        ["p1 moves fire/water!p0 from the pool to the stack"],
    ),
    "move out": (
        lambda g: g.move(FIRE, 0, OUT).move(MARKED, POOL, OUT),
        {"p0 hand": None, "pool": ["camp/hunt"] * 2, "discarded": ["hunt/fire", "fire/water"]},
        [
            "p1 moves hunt/fire from p0's hand to the discards",
            "p1 moves fire/water!p0 from the pool to the discards",
        ],
    ),
    "move back in": (
        lambda g: g.move(CAMP, POOL, OUT).move(CAMP, OUT, 1),
        {"pool": TABLE["pool"][1:], "p1 hand": ["hunt/fire", "camp/hunt"]},
        [
            "p1 moves camp/hunt from the pool to the discards",
            "p1 moves camp/hunt from the discards to p1's hand",
        ],
    ),
    "deal": (
        lambda g: g.deal(),
        {"pool": [*TABLE["pool"], "camp/fire"], "stack": ["camp/water"]},
        ["p1 moves camp/fire from the stack to the pool"],
    ),
    "deal too many": (
        lambda g: g.deal(3, 0),
        {"p0 hand": ["hunt/fire", *TABLE["stack"]], "stack": None},
        [f"p1 moves {tile} from the stack to p0's hand" for tile in TABLE["stack"]],
    ),
    "mark": (
        lambda g: g.mark(CAMP, POOL, "curse"),
        {"pool": ["camp/hunt!curse:p1", *TABLE["pool"][1:]]},
        ["p1 marks camp/hunt in the pool"],
    ),
    "unmark": (
        lambda g: g.unmark(MARKED, POOL),
        {"pool": ["camp/hunt", "fire/water", "camp/hunt"]},
        ["p1 takes the marker off fire/water!p0 in the pool"],
    ),
    "win a token": (
        lambda g: g.win_token("camp", seat=0),
        {"p0 held": ["camp", "hunt"], "p0 unclaimed": None},
        ["p0 wins the camp token"],
    ),
    "win a used token": (
        lambda g: g.win_token("fire"),
        {"p1 held": ["hunt", "fire"], "p1 used": ["water"]},
        ["p1 wins the fire token"],
    ),
    "lose a token": (
        lambda g: g.lose_token("hunt", seat=0),
        {"p0 held": None, "p0 used": ["hunt", "fire", "water"]},
        ["p0 loses the hunt token"],
    ),
    "abandon": (
        lambda g: g.abandon(seat=0).abandon(seat=0),
        {"p0 tiles": None, "p0 abandoned": MINE["tiles"]},
        ["p0 abandons the tribe"],
    ),
    "award at once": (
        lambda g: g.award("camp"),
        {"p1 shelter": 6},
        ["p1 uses the camp bonus (B2)", "p1 gains 3 shelter (B2)"],
    ),
    "award to wait": (
        lambda g: g.award("hunt"),
        {"moment": {"step": "place", "waiting": ["hunt"]}},
        ["p1 earns the hunt bonus"],
    ),
    "place": (
        lambda g: g.place(FIRE, D2, E2),
        {
            "p1 hand": None,
            "p1 tiles": [*MINE["tiles"], "hunt/fire d2 e2"],
            "p1 food": 5,
            "moment": {"step": "place", "waiting": ["hunt"]},
        },
        ["p1 places hunt/fire on d2 and e2", "p1 gains 3 food (V2)", "p1 earns the hunt bonus (V4)"],
    ),
    "keep": (
        lambda g: g.keep(NOTE, (B3, "x")),
        {"data": {"note": [{"cell": "b3"}, "x"]}},
        ["p1 sets note to (Cell('b3'), 'x')"],
    ),
    "keep for a seat": (lambda g: g.keep(EACH, 4, seat=0), {"p0 data": {"each": 4}}, ["p0 sets each to 4"]),
    "keep the default": (
        lambda g: g.keep(EACH, 4).keep(EACH, 0),
        {},
        ["p1 sets each to 4", "p1 sets each to 0"],
    ),
    "roll": (
        lambda g: g.roll()[0].roll(1)[0],
        {"die": {"seed": 0, "rolls": 2}},
        ["p1 rolls 6 on a die of 6", "p1 rolls 1 on a die of 1"],
    ),
    "roll in secret": (lambda g: g.roll(secret=True)[0], {"die": {"seed": 0, "rolls": 1}}, []),
    "lose only shelter": (lambda g: g.lose(shelter=1), {"p1 shelter": 2}, ["p1 loses 1 shelter"]),
    "move onto the stack": (
        lambda g: g.move(MARKED, POOL, STACK, top=True),
        {"pool": ["camp/hunt"] * 2, "stack": ["fire/water", *TABLE["stack"]]},
        ["p1 moves fire/water!p0 from the pool to the stack"],
    ),
    "use a token": (
        lambda g: g.use_token("hunt"),
        {
            "p1 held": None,
            "p1 used": ["hunt", "fire", "water"],
            "p1 counters": {"steak": 3},
            "moment": {"step": "place", "token_used": True},
        },
        ["p1 uses the hunt token (K1)", "p1 gets 1 steak (K3)"],
    ),
    "lapse": (
        lambda g: g.earn("camp").lapse("camp"),
        {},
        ["p1 earns the camp bonus", "p1 cannot use the camp bonus"],
    ),
}


@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_changes_only_this_and_tells_it(verb):
    effect, expected, sentences = VERBS[verb]
    before = table(effect)
    after, events = before.step("act")
    assert changes(before, after) == expected
    assert [text.removesuffix(" (house.act)") for text in texts(events)] == sentences
    assert before.to_position() == table(effect).to_position()
    loaded = State.from_json(after.to_json(), after.rules)
    assert (loaded, loaded.legal_actions()) == (before.apply("act"), after.legal_actions())
    assert [type(event).from_json(event.to_json()) for event in events] == list(events)


LYING, NEW = Placement(CAMP, Cell("b2"), Cell("c2")), Placement(FIRE, D2, E2)
# These have no event of their own. Each emits `Changed`, with this seat and this word.
CHANGING = {
    "lift": (lambda g: g.lift(LYING, seat=0), {"p0 tiles": None, "discarded": ["camp/hunt"]}, 0, "board"),
    "lay": (
        lambda g: g.lay(NEW, 1, seat=0),
        {"p1 hand": None, "p0 tiles": [*MINE["tiles"], "hunt/fire d2 e2"]},
        0,
        "board",
    ),
    "lay from the pool": (
        lambda g: g.lay(NEW._replace(tile=CAMP), POOL, abandoned=True),
        {"pool": TABLE["pool"][1:], "p1 abandoned": ["camp/hunt d2 e2"]},
        1,
        "board",
    ),
    "a held token for an unclaimed one": (
        lambda g: g.move_token("hunt", Cell("a1"), seat=0),
        {"p0 held": ["camp"], "p0 unclaimed": {"a1": "hunt"}},
        0,
        "tokens",
    ),
    "a used token for an unclaimed one": (
        lambda g: g.move_token("fire", Cell("a1")),
        {"p1 used": ["camp", "water"], "p1 unclaimed": {"a1": "fire"}},
        1,
        "tokens",
    ),
    "a token from outside for an unclaimed one": (
        lambda g: g.move_token("feast", Cell("a1")),
        {"p1 unclaimed": {"a1": "feast"}},
        1,
        "tokens",
    ),
    "put away": (lambda g: g.put_away(1), {"stack": ["camp/water"], "removed": ["camp/fire"]}, 1, "stack"),
    "bring back too many": (lambda g: g.put_away(-1), {}, 1, "stack"),
    "shuffle": (lambda g: g.shuffle(), {"die": {"seed": 0, "rolls": 1}}, 1, "stack"),
    "reorder": (lambda g: g.reorder([0]), {"upcoming": [0]}, 1, "order"),
    "skip a turn": (lambda g: g.skip_turn(seat=0), {"skips": [0]}, 0, "skips"),
    "set the round": (lambda g: g.set_turn(round=1), {}, 1, "turn"),
    "set the token": (
        lambda g: g.set_turn(token_used=True),
        {"moment": {"step": "place", "token_used": True}},
        1,
        "turn",
    ),
    "set the pass": (
        lambda g: g.set_turn(passed=True),
        {"moment": {"step": "place", "passed": True}},
        1,
        "turn",
    ),
}


@pytest.mark.parametrize("verb", CHANGING)
def test_a_verb_with_no_event_of_its_own_changes_only_this(verb):
    effect, expected, seat, what = CHANGING[verb]
    before = table(effect)
    after, events = before.step("act")
    assert changes(before, after) == expected
    assert events == (Changed(seat, what, "house.act"),)
    assert State.from_json(after.to_json(), after.rules) == after


def test_setting_one_part_of_the_turn_keeps_the_others():
    moment = {"step": "place", "token_used": True, "passed": True}
    assert table(lambda g: g.set_turn(round=3), moment=moment).apply("act").to_position()["moment"] == moment


@pytest.mark.parametrize("effect", [lambda g: g.shuffle(), lambda g: g.put_away(0)])
def test_a_tile_that_was_dealt_is_not_counted_again(effect):
    assert texts(table(lambda g: effect(g.deal())).apply("act").stack) == ["camp/water"]


def test_another_seats_board_can_be_changed():
    def effect(game):
        return game.set_board("W C7/3", seat=0)

    after, events = table(effect, tiles=[], pieces={}).step("act")
    assert changes(table(effect, tiles=[], pieces={}), after) == {"p0 board": "W C7/3"}
    assert events == (Changed(0, "board", "house.act"),)


def test_points_and_counters_may_reach_their_limit():
    def effect(game):
        return game.gain(food=10**100 - 2, shelter=10**100 - 3).count("steak", 10**100 - 2)

    assert points(table(effect).apply("act"), 1) == (10**100, 10**100)


MISUSES = {
    "too much food": (lambda g: g.gain(food=10**100), "a seat cannot have more than 10**100 points"),
    "too much shelter": (lambda g: g.gain(shelter=10**100), "a seat cannot have more than 10**100 points"),
    "too many steaks": (lambda g: g.count("steak", 10**100), "a counter cannot hold more than 10**100"),
    "lifting what is not there": (lambda g: g.lift(NEW), "it is not among p1's tiles or abandoned"),
    "laying on a tile": (lambda g: g.lay(NEW._replace(first=Cell("c2"), second=D2), 1), "is in the way"),
    "laying on two cells apart": (
        lambda g: g.lay(NEW._replace(second=C3), 1),
        "d2 and c3 do not touch, so hunt/fire cannot cover both",
    ),
    "an unknown token": (lambda g: g.move_token("kamp", "held"), 'no Scene named "kamp"'),
    "a token on plains": (lambda g: g.move_token("fire", Cell("d4")), 'a token goes to "held"'),
    "using a used token": (lambda g: g.use_token("fire"), 'the token "fire": p1 does not hold'),
    "a new board under tiles": (lambda g: g.set_board("P1"), "cannot change p1's board while a tile"),
    "a lapse of nothing": (lambda g: g.lapse("camp"), 'the bonus "camp" cannot lapse'),
    "an unknown step": (lambda g: g.set_turn(step="refil"), 'no TurnStep named "refil"'),
    "round 0": (lambda g: g.set_turn(round=0), "a round is a whole number from 1, not 0"),
    "an absent seat in the order": (lambda g: g.reorder([2]), "2 is not a seat"),
    "an unknown way": (lambda g: g.placements("extnd"), 'no Way named "extnd"'),
    "an illegal placement by another way": (
        lambda g: g.place(FIRE, D2, E2, way="restart"),
        "a tribe restarts on a cave",
    ),
    "half a food": (lambda g: g.gain(food=0.5), "points are whole numbers, not 0.5"),
    "shelter as text": (lambda g: g.gain(shelter="1"), 'points are whole numbers, not "1"'),
    "an absent seat": (lambda g: g.gain(food=1, seat=2), "2 is not a seat; this game has seats 0 to 1"),
    "a negative seat": (lambda g: g.count("gold", 1, seat=-1), "-1 is not a seat"),
    "an unknown counter": (lambda g: g.count("gould", 1), 'no Counter named "gould"'),
    "half a steak": (lambda g: g.count("steak", 0.5), "a counter holds whole numbers, not 0.5"),
    "an unknown piece": (lambda g: g.put("wolfe", 0, B3), 'no Piece named "wolfe"'),
    "a piece on a tile": (lambda g: g.put("wolf", 0, Cell("b2")), "it is no empty plains, forest or cave"),
    "a piece on rock": (lambda g: g.put("wolf", 0, Cell("b1")), "it is no empty plains, forest or cave"),
    "a piece on a waterfall": (
        lambda g: g.put("wolf", 0, Cell("a1")),
        "it is no empty plains, forest or cave",
    ),
    "removing what is not there": (lambda g: g.remove("wolf", 0, Cell("e4")), "there is none"),
    "moving what is not in the pool": (lambda g: g.move(FIRE, POOL, 0), "hunt/fire is not in the pool"),
    "moving what is not in a hand": (lambda g: g.move(CAMP, 0, POOL), "camp/hunt is not in p0's hand"),
    "moving from the stack": (lambda g: g.move(g.stack[0], STACK, POOL), "the stack is hidden"),
    "a tile as text": (lambda g: g.move("camp/hunt", POOL, OUT), 'expected a Tile, not "camp/hunt"'),
    "dealing to the stack": (lambda g: g.deal(1, STACK), "cannot deal to the stack"),
    "a second marker": (lambda g: g.mark(MARKED, POOL), "it has a marker"),
    "a marker too many": (lambda g: g.mark(CAMP, POOL, "curse").mark(FIRE, 0, "curse"), "none is left"),
    "an unknown marker": (lambda g: g.mark(CAMP, POOL, "hex"), 'no MarkerKind named "hex"'),
    "unmarking a plain tile": (lambda g: g.unmark(CAMP, POOL), "it has no marker"),
    "winning a held token": (
        lambda g: g.win_token("hunt"),
        'the token "hunt": p1 has none unclaimed or used',
    ),
    "losing a used token": (lambda g: g.lose_token("fire"), 'the token "fire": p1 does not hold'),
    "an unknown bonus": (lambda g: g.award("kamp"), 'no Bonus named "kamp"'),
    "an illegal placement": (lambda g: g.place(FIRE, B3, C3), "hunt on b3 would touch camp on b2"),
    "placing what is not in the hand": (
        lambda g: g.place(Tile("hunt", "water"), D2, E2),
        "p1 holds no hunt/water",
    ),
    "a list in a memory": (lambda g: g.keep(NOTE, ([],)), "[] is a list"),
    "text in a memory of numbers": (lambda g: g.keep(EACH, "4"), 'the Memory "each" holds int, not "4"'),
    "an unknown memory": (lambda g: g.keep(Memory("other", 0), 1), '"other" is not a Memory of this ruleset'),
    "a memory by name": (lambda g: g.recall("note"), "pass the Memory object itself"),
    "a seat for the table's memory": (
        lambda g: g.keep(NOTE, 1, seat=0),
        'the Memory "note" is shared by all seats',
    ),
    "a die of no sides": (lambda g: g.roll(0), "a die has a whole number of sides from 1, not 0"),
    "a die of text": (lambda g: g.roll("6"), "a die has a whole number of sides"),
    "an unknown decision": (lambda g: g.ask("pick"), 'no Decision named "pick"'),
    "a list for a memory": (lambda g: g.keep(NOTE, [4]), 'the value for the Memory "note"'),
    "a number for a memory": (lambda g: g.recall(7), "7 is not a Memory"),
    "an unknown pile": (lambda g: g.deal(1, "heap"), "its piles are POOL, STACK and OUT"),
    "a number for seats": (lambda g: g.ask("nod", seats=7), "a list of seats, not 7"),
    "a seat and seats": (lambda g: g.ask("nod", seat=0, seats=[1]), "seat= or seats=, not both"),
    "lifting a tile that was never laid": (lambda g: g.lift(NEW), "cannot lift Placement("),
    "a token to nowhere": (lambda g: g.move_token("fire", "away"), 'not "away"'),
    "earning an unknown scene": (lambda g: g.earn("kamp"), 'no Scene named "kamp"'),
    "announcing a number": (lambda g: g.announce(7), "not 7"),
    "a constant returned": (lambda g: 7, "not 7"),
    "no game returned": (lambda g: None, "its effect must return the game"),
    "a number returned": (lambda g: g.roll()[1], "its effect must return the game"),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_a_misuse_names_the_cause_and_the_plugin(misuse):
    effect, words = MISUSES[misuse]
    message = failure(PluginError, table(effect).apply, "act")
    assert 'ExtraAction "act" of plugin "house"' in message
    assert words in message


@pytest.mark.parametrize(
    "mistake",
    [
        lambda g: g.put("bear", 0, "c3"),
        lambda g: g.remove("bear", 0, "e4"),
        lambda g: g.place(FIRE, "d2", "e2"),
        lambda g: g.me.board["c3"],
        lambda g: g.me.living_around("c3"),
        lambda g: "b2" in g.me.living,
        lambda g: Cells(["b2"]),
    ],
)
def test_text_is_never_taken_for_a_cell(mistake):
    assert failure(SapiensError, table(mistake).apply, "act").startswith(
        'expected a Cell, such as Cell("c3"), not "'
    )


def test_an_exception_keeps_its_type_and_names_each_plugin_once():
    assert (
        failure(KeyError, table(lambda g: {}["x"]).apply, "act")
        == '\'x\'; raised in ExtraAction "act" of plugin "house"'
    )


def test_an_effect_reads_the_table():
    def look(game):
        assert (game.seat, game.turn, game.round, game.opponents) == (1, 1, 7, [0, 2])
        assert (game.me, game.tiles(0), game.tiles(POOL)) == (game.players[1], (FIRE,), (CAMP, MARKED, CAMP))
        assert (texts(game.stack), texts(game.discarded)) == (TABLE["stack"], ["camp/feast"])
        assert (game.phase, game.waiting, game.has_placed, game.token_used, game.is_over) == (
            "place",
            (),
            False,
            False,
            False,
        )
        assert (game.hand_size, game.pool_size, game.options["cash_from"]) == (4, 5, 2)
        assert (game.scores, game.winners, game.markers_left(), game.markers_left(seat=0)) == (
            (2, 2, 0),
            (),
            3,
            2,
        )
        assert Placement(FIRE, D2, E2) in game.placements()
        assert (game.why_not_place(FIRE, D2, E2), game.me.counter("gold"), game.me.counters) == (
            None,
            0,
            {"steak": 2},
        )
        assert game.placements("open") == []
        assert game.score_parts(2) == {"lower-total": 0}
        assert game.earning("food", "hunt", D2, 3) == (3, "")
        assert game.me.living_around(C3) == {Cell("c2"): "hunt"}
        assert repr(game.me) == "<Player with 2 food, 3 shelter and 1 living tiles>"
        return game.gain(food=1)

    assert points(table(look, round=7, discarded=["camp/feast"], others=[MINE, {}]).apply("act"), 1) == (3, 3)


def test_the_die_is_fair_and_is_splitmix64():
    rolled = []

    def roll(game):
        for sides in [2**64] * 2 + [6] * 6000:
            game, value = game.roll(sides)
            rolled.append(value)
        return game

    table(roll, die={"seed": 1234567}).apply("act")
    assert rolled[:2] == [6457827717110365317 + 1, 3203168211198807973 + 1]  # the published first outputs
    assert {value: round(count, -3) for value, count in Tally(rolled[2:]).items()} == dict.fromkeys(
        range(1, 7), 1000
    )


def test_a_test_position_sets_a_memory_of_the_table_or_of_p0():
    season, rested = Memory("season", "summer"), Memory("rested", False, per_seat=True)
    state = position(Ruleset.load(plugin(state=[season, rested])), data={"season": "winter", "rested": True})
    assert state.recall(season) == "winter"
    assert [state.recall(rested, seat=seat) for seat in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda game: game.keep("plains-open", True), "pass the Memory object itself, and not its name"),
        (lambda game: game.count(Counter("steak"), 1), 'pass the name "steak", and not the Counter'),
        (lambda game: game.tiles("discards"), "its piles are POOL, STACK and OUT"),
    ],
)
def test_a_name_in_place_of_an_object_or_the_reverse_says_which_to_pass(mistake, words):
    assert words in failure(PluginError, table(mistake).apply, "act")


def test_takes_that_holds_no_words_is_refused_at_load():
    rule = ExtraAction("act", lambda game, _: game, choices=lambda game: [True], takes=((True, False),))
    assert '("yes", "no")' in failure(PluginError, Ruleset.load, plugin(actions=[rule]))
