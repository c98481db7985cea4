"""Whatever the API accepts can be written, and is read back equal."""

import json
import pickle
import sys
import warnings
from datetime import UTC, time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import dice_hunt
import redraw
import teams
from sapiens_rules import (
    Cell,
    Event,
    FormatError,
    Narrator,
    PluginError,
    Record,
    Ruleset,
    SapiensError,
    SetupError,
    State,
    View,
    events,
)
from sapiens_rules.plugin import (
    OUT,
    POOL,
    STACK,
    Counter,
    Decision,
    ExtraAction,
    Memory,
    Option,
    Placement,
    Reaction,
    Replace,
    Seat,
    SetupStep,
    Tile,
    TurnStep,
    Winners,
)
from sapiens_rules.testing import position
from support import PROMOS, earning, examples, failure, load, plugin

TEXT = st.text(st.characters() | st.sampled_from("\\\"'#\n\r\t\ud800\x1a\u2028\u201c"), max_size=8)
NAMES = TEXT | st.sampled_from(["P1", "p0", "p1", "1", "0", "p1 times", "p0 food 1", "pass", "Red", "RED"])
FACTS = st.one_of(
    TEXT,
    st.integers(),
    st.floats(allow_nan=False),
    st.booleans(),
    st.dates(),
    st.datetimes(timezones=st.none() | st.timezones()),
    st.times(timezones=st.none() | st.just(UTC)),
    st.none(),
)
TILES = st.sampled_from(["camp/hunt", "water/picking", "fire/fire", "fire/water!p1", "camp/mountain", "a/b"])
RULESETS = [load(), load(*PROMOS, preset="tabletop"), load(redraw)]


class Records(RuleBasedStateMachine):
    """Each rule either raises one of the library's errors, or gives a record that reads back."""

    def attempt(self, make):
        try:
            self.record = make()
        except SapiensError:
            return False
        return True

    @initialize(
        rules=st.sampled_from(RULESETS),
        names=st.lists(NAMES, min_size=2, max_size=3) | st.just([]),
        at_table=st.booleans(),
        earlier=st.sampled_from([0, 3, 150]),
    )
    def start(self, rules, names, at_table, earlier):
        state = rules.new_game(len(names) or 2, earlier)
        for _ in range(earlier):
            state = state if state.is_over else state.apply(state.legal_actions()[-1])
        if not self.attempt(lambda: Record.start(state, names, at_table=at_table)):
            self.record = Record.start(state, at_table=at_table)

    @precondition(lambda self: not self.record.is_over)
    @rule(picks=st.lists(st.integers(0, 99), min_size=3, max_size=8), tiles=st.lists(TILES, max_size=2))
    def play(self, picks, tiles):
        for pick in picks:
            if legal := self.record.state.legal_actions():
                action, plain = legal[-1 - pick % len(legal)], ["ritual/feast"] * 5
                for drawn in ((tiles + plain)[:count] for count in range(6)):
                    if self.attempt(lambda: self.record.then(action, drawn)):  # noqa: B023
                        break

    @rule(moves=st.integers(0, 3))
    def undo(self, moves):
        self.attempt(lambda: self.record.until(len(self.record.actions) - moves))

    @rule(seat=st.integers(0, 3), reason=st.sampled_from(["resignation", "time-out"]))
    def forfeit(self, seat, reason):
        self.attempt(lambda: self.record.forfeited(seat, reason))

    @rule(comment=TEXT)
    def comment(self, comment):
        self.attempt(lambda: self.record.noting(comment))

    @rule(name=TEXT | st.sampled_from(["Event", "event", "moves"]), value=FACTS)
    def note(self, name, value):
        self.attempt(lambda: self.record.noting(**{name: value}))

    @rule()
    def go_on_from_the_file(self):
        self.record = Record.from_text(self.record.to_text(), self.record.state.rules)

    @invariant()
    def reads_back(self):
        record, rules = self.record, self.record.state.rules
        with warnings.catch_warnings(action="error"):
            text = Record.from_text(record.to_text().encode(), rules)
        for again in text, pickle.loads(pickle.dumps(record)):
            assert again == record
            assert again.state.players == record.state.players
            assert again.comments == record.comments
            assert again.facts == record.facts
            assert again.winners == record.winners
        assert State.from_json(record.state.to_json(), rules) == record.state


TestRecords = Records.TestCase
TestRecords.settings = settings(max_examples=examples(30), stateful_step_count=12)

NOTE = Memory("note", None)
NUMBERS = st.sampled_from([-1, 1, 10**6, 10**12, sys.maxsize, 10**100, 10**101])
CELLS = st.sampled_from([Cell(name) for name in ("a1", "b1", "c1", "a2", "b2", "c2")])
VALUES = st.recursive(
    TEXT | NUMBERS | CELLS | st.builds(Seat, st.integers(-1, 100)) | st.builds(Tile, TEXT, st.just("camp")),
    lambda inner: st.tuples(inner, inner),
    max_leaves=3,
)
PILES = st.sampled_from([0, 1, POOL, STACK, OUT])
CALLS = st.one_of(
    st.builds(lambda n: lambda game: game.gain(food=n, shelter=n), NUMBERS),
    st.builds(lambda n: lambda game: game.count("gold", n), NUMBERS),
    st.builds(lambda n: lambda game: game.set_turn(round=n), NUMBERS),
    st.builds(lambda v: lambda game: game.keep(NOTE, v), VALUES),
    st.builds(lambda v: lambda game: game.ask("nod", v), VALUES),
    st.builds(
        lambda s: lambda game: game.set_turn(step=s), st.sampled_from(["over", "score", "start", "end"])
    ),
    st.builds(lambda s: lambda game: game.earn(s), st.sampled_from(["camp", "feast"])),
    st.builds(lambda n, to: lambda game: game.deal(n, to), st.integers(1, 6), PILES),
    st.builds(lambda a, b: lambda game: game.lay(Placement(game.pool[0], a, b), POOL), CELLS, CELLS),
    st.builds(lambda cell: lambda game: game.put("bear", 0, cell), CELLS),
    st.builds(lambda cell: lambda game: game.move_token("fire", cell), CELLS),
    st.builds(lambda n: lambda game: game.reorder([0, 1] * n), st.sampled_from([0, 1, 600])),
)


@settings(max_examples=examples(150))
@given(st.lists(CALLS, min_size=1, max_size=3))
@example([lambda game: game.earn("camp").set_turn(step="over")])
@example([lambda game: game.lay(Placement(game.pool[0], Cell("a1"), Cell("b1")), POOL)])
def test_a_state_that_any_effect_leaves_reads_back(calls):
    def effect(game):
        for call in calls:
            game = call(game)
        return game

    actions = [
        ExtraAction("do", effect),
        Decision("nod", lambda game, payload, n: game, lambda game, payload: [1], (range(2),)),
    ]
    rules = Ruleset.load(plugin(state=[NOTE, Counter("gold")], actions=actions))
    table = {"players": [{"board": "W # C5/2\nP1 P1 F1"}] * 2, "pool": ["camp/hunt"] * 4}
    try:
        state, emitted = rules.from_position({**table, "stack": ["fire/water"] * 9}).step("do")
    except PluginError:
        return
    assert state.is_over == (not state.legal_actions())
    assert State.from_json(state.to_json(), rules) == state
    assert View.from_json(state.view(0).to_json(), rules) == state.view(0)
    assert Record.from_text(Record.start(state).to_text().encode(), rules).state == state
    assert tuple(Event.from_json(event.to_json()) for event in emitted) == emitted


def test_a_game_that_is_ended_while_a_bonus_waits_ends_after_it():
    rules = Ruleset.load(
        plugin(reactions=[Reaction("sudden", events.Placed, lambda game, _: game.set_turn(step="over"))])
    )
    waiting = earning("camp", rules)
    assert not waiting.is_over
    assert waiting.apply("bonus camp").is_over
    as_0_2_0_wrote_it = json.loads(waiting.to_json().replace('"step":"score"', '"step":"over"'))
    with pytest.warns(UserWarning, match="something still waits"):
        assert State.from_dict(as_0_2_0_wrote_it, rules) == waiting


def test_a_huge_option_is_saved_or_refused_at_load():
    rules = load(dice_hunt, hunt_die=10**12)
    state = earning("hunt", rules).apply("bonus hunt")
    assert state.players[0].food > 10**10
    assert State.from_json(state.to_json(), rules) == state
    assert "could not be saved" in failure(SetupError, Ruleset.load, options={"cash_from": 10**5000})


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda draft: draft.pool.append(Tile("hunt", "camp")), "halves in the wrong order"),
        (lambda draft: draft.stack.append(Tile("fire", "fire")), "no tile fire/fire"),
        (lambda draft: draft.counters[0].update(steak=-1), "steak: expected a whole number"),
    ],
)
def test_a_setup_that_could_not_be_saved_is_warned_of(change, words):
    rules = Ruleset.load(plugin(setup=[SetupStep("odd", change)]))
    for _ in range(2):
        assert words in failure(PluginError, rules.new_game)


def test_a_preset_with_capitals_reads_back():
    rules = Ruleset.load(plugin(options=[Option("cold", 1, presets={"Ice Age": 2})]), preset="Ice Age")
    assert State.from_json(rules.new_game(seed=0).to_json(), rules).rules.preset == "Ice Age"


def test_a_huge_counter_in_a_save_cannot_make_a_huge_list():
    save = earning("hunt").to_dict()
    save["position"]["players"][0]["counters"] = {"steak": 10**12}
    assert "more than 200,000 choices" in failure(SapiensError, State.from_dict, save)


@pytest.mark.parametrize("tile", ["fire/fire", "fire/water!p7"])
def test_a_drawn_tile_must_be_one_of_the_rules(tile):
    start = load().from_position(
        {"players": [{"board": "P1"}] * 2, "pool": ["camp/hunt"] * 5, "stack_size": 3}
    )
    live = Record.start(start, at_table=True).then("pass")
    assert tile in failure(SetupError, live.then, "discard camp/hunt", drawn=[tile])


def test_a_draw_after_a_shuffle_is_refused_at_a_table():
    rules = Ruleset.load(plugin(actions=[ExtraAction("mix", lambda game: game.shuffle().deal(1, 0))]))
    live = Record.start(position(rules, stack_size=30), at_table=True)
    assert "changes the stack" in failure(SetupError, live.then, "mix", drawn=["water/fight"])


def test_a_draw_from_an_unknown_stack_before_the_first_move_is_refused():
    draw = TurnStep("draw", run=lambda game: game.deal(1, game.seat), after="start")
    rules, table = Ruleset.load(plugin(turn=[draw])), {"players": [{"board": "P1"}] * 2, "stack_size": 5}
    with pytest.raises(FormatError, match=r'draws a tile.*step = "place"'):
        rules.from_position(table)
    with warnings.catch_warnings(action="error"):
        assert rules.from_position({**table, "moment": {"step": "place"}}).players[0].hand == ()


def test_what_no_file_could_hold_is_refused_before_anything_is_written(tmp_path):
    record = Record.start(position())
    assert "cannot be written" in failure(SetupError, record.noting, "x" * 2_000_001)
    assert "cannot be written" in failure(SetupError, record.noting, at=time(1, tzinfo=UTC))
    long = record.noting("x" * 1_500_000).noting("x" * 1_500_000)
    assert "too large to be read back" in failure(FormatError, long.write, tmp_path / "game.toml")
    assert list(tmp_path.iterdir()) == []


def lowest(game):
    return [seat for seat, score in enumerate(game.scores) if score == min(game.scores)]


def scoring(rules, *scores):
    players = [{"board": "P1", "food": score, "shelter": score} for score in scores]
    return Record.start(rules.from_position({"players": players, "pool": ["camp/hunt"]}))


MISERE = Ruleset.load(plugin(scoring=[Replace(Winners("top-score", lowest))]))


def as_in_0_3_0(record, seat, claim=""):
    """Its text, with a forfeit such as an earlier release wrote."""
    return record.to_text().replace("moves = '''\n", f"{claim}\nmoves = '''\n! p{seat} resigns\n")


@pytest.mark.parametrize(("seat", "winners"), [(0, (1,)), (2, (1,)), (1, (2,))])
def test_after_an_old_forfeit_the_plugins_winners_win_or_else_the_best_placed(seat, winners):
    record = Record.from_text(as_in_0_3_0(scoring(MISERE, 10, 5, 30), seat), MISERE)
    assert record.winners == record.state.winners == record.view(None).winners == winners
    assert Record.from_text(record.to_text(), MISERE) == Record.from_json(record.to_json(), MISERE) == record


def test_an_old_forfeit_takes_the_whole_team_out():
    assert Record.from_text(as_in_0_3_0(scoring(load(teams), 9, 1, 9, 1), 2), load(teams)).winners == (1, 3)


def test_a_forfeit_that_moves_follow_has_todays_meaning_in_any_version():
    text = as_in_0_3_0(scoring(load(), 1, 2, 3), 2).replace("resigns\n", "resigns\npass\n")
    assert Record.from_text(text).state.active == (0, 1)


def test_the_winners_that_0_2_0_gave_after_a_forfeit_still_open():
    start = scoring(MISERE, 10, 5, 30)
    with pytest.warns(UserWarning, match="it claims 2.*The winners are then 1"):
        assert Record.from_text(as_in_0_3_0(start, 0, "winners = [2]"), MISERE).winners == (1,)
    assert "claims 0" in failure(
        FormatError, Record.from_text, as_in_0_3_0(start, 0, "winners = [0]"), MISERE
    )


def test_a_forfeit_is_said_as_a_sentence():
    forfeit = scoring(load(), 1, 2).forfeited(0, "time-out").forfeit
    assert Narrator(load(), names=["Red", "Blue"]).say(forfeit) == "Red runs out of time"
    assert Narrator(load(), "ja").say(forfeit) == "p0が時間切れになります"
