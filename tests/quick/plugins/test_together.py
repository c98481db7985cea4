"""Decisions that several seats answer at once, and announcements."""

import pickle
from itertools import permutations
from random import Random

import jsonschema
import pytest

import draft
import event_deck
import hidden_hands
import sealed_auction
from sapiens_rules import (
    Event,
    FormatError,
    IllegalActionError,
    Narrator,
    PluginError,
    Record,
    Ruleset,
    State,
    View,
    events,
)
from sapiens_rules._render.templates import sentences_in
from sapiens_rules.actions import Leave
from sapiens_rules.bots import SearchBot, greedy_bot
from sapiens_rules.plugin import (
    POOL,
    About,
    Decision,
    ExtraAction,
    Memory,
    Phrase,
    Reaction,
    Seat,
    Tile,
    Word,
)
from sapiens_rules.testing import position
from support import failure, load, plugin, points, schema, texts

AUCTION = load(sealed_auction)
RICH = {"food": 5}
START = position(AUCTION, **RICH, turn=2, others=[RICH, RICH], pool=["camp/hunt"] * 2)
ASKED = START.apply("pass").apply("discard camp/hunt")
HALF = ASKED.apply("wager 3", seat=1)
GOT = Memory("got", None)


def asking(ask, choices=lambda game, _: [1, 2], takes=(range(3),), seats=3):
    """A state after an effect has asked. The answers end up in GOT."""
    poll = Decision(
        "poll", lambda game, _, got: game.keep(GOT, (*got.items(),)), choices, takes, together=True
    )
    rules = Ruleset.load(plugin(state=[GOT], actions=[ExtraAction("go", ask), poll]))
    return position(rules, others=[{}] * (seats - 1)).apply("go")


def test_every_seat_may_act_and_the_first_is_the_current_player():
    assert (ASKED.to_act, ASKED.current_player) == ((0, 1, 2), 0)
    assert (HALF.to_act, HALF.view(2).to_act, HALF.view(2).current_player) == ((0, 2), (0, 2), 0)


def test_each_seat_has_its_own_choices():
    state = load(draft).new_game(3, 1)
    for seat, player in enumerate(state.players):
        assert texts(state.legal_actions(seat=seat)) == [
            f"draft {tile}" for tile in dict.fromkeys(player.hand)
        ]
        assert state.view(seat).legal_actions() == state.legal_actions(seat)
        assert state.view(seat).prompt == f"p{seat} must pass a tile to the next player"


def test_a_seat_answers_once_and_a_spectator_never():
    assert HALF.legal_actions(1) == HALF.view(1).legal_actions() == HALF.legal_actions(None) == ()
    assert "p1 has already answered" in failure(IllegalActionError, HALF.apply, "wager 1", seat=1)
    assert "a spectator" in failure(IllegalActionError, HALF.apply, "wager 1", seat=None)


def test_the_effect_runs_once_with_all_the_answers_in_any_order():
    ends = set()
    for seats in permutations(range(3)):
        state = ASKED
        for seat in seats:
            assert [points(state, other) for other in range(3)] == [(5, 0)] * 3
            state = state.apply(f"wager {(1, 3, 2)[seat]}", seat=seat)
        ends.add(state)
    (end,) = ends
    assert [points(end, seat) for seat in range(3)] == [(5, 0), (2, 4), (5, 0)]


def test_an_answer_of_several_words_is_a_tuple():
    state = asking(lambda game: game.ask("poll", seats=[2, 0]), lambda *_: [(1, 2)], (Word.SEAT, range(3)))
    assert state.to_act == (0, 2)
    assert state.apply("poll p1 2").apply("poll p1 2").recall(GOT) == ((0, (1, 2)), (2, (1, 2)))


def test_two_asks_of_one_decision_stay_apart():
    state = asking(lambda game: game.ask("poll", seats=[0]).ask("poll", seats=[1, 2]))
    assert (state.to_act, state.apply("poll 1").to_act) == ((0,), (1, 2))


def test_a_seat_with_no_answer_is_skipped_and_with_none_at_all_so_is_the_effect():
    assert asking(lambda game: game.ask("poll"), lambda game, _: [1] * (game.seat != 1)).to_act == (0, 2)
    assert asking(lambda game: game.ask("poll"), lambda *_: []).recall(GOT) is None


@pytest.mark.parametrize("viewer", [0, 2, None])
def test_an_answer_is_sealed(viewer):
    def shown(bid):
        record = Record.start(ASKED).then(f"wager {bid}", seat=1)
        view = record.view(viewer)
        return (
            view.to_json(),
            pickle.dumps(view),
            view.describe(events=record.events),
            view.sample(1),
            str(view),
        )

    assert shown(0) == shown(3)


def test_a_seat_sees_its_own_answer():
    _, emitted = ASKED.step("wager 3", seat=1)
    assert texts(HALF.view(1).seen(emitted)) == ["p1 has answered: 3 (sealed-auction.wager)"]
    assert texts(HALF.view(0).seen(emitted)) == ["p1 has answered (sealed-auction.wager)"]


def test_only_the_last_answer_reveals_and_its_preview_shows_nothing():
    last = HALF.apply("wager 0").view(2).preview("wager 4")
    assert ([type(event) for event in last.events], last.reveals) == ([events.Answered], True)
    assert not HALF.view(2).preview("wager 4").reveals


def test_a_sample_guesses_the_sealed_answers():
    view = HALF.apply("wager 0").view(2)
    samples = [view.sample(seed) for seed in range(40)]
    assert all(sample.view(2) == view for sample in samples)
    assert {points(sample.apply("wager 3"), 2) for sample in samples} == {(5, 0), (2, 4)}


def test_it_is_stored_half_way_in_every_form():
    record = Record.start(ASKED).then("wager 3", seat=1)
    jsonschema.validate(HALF.to_dict(), schema("save"))
    assert State.from_json(HALF.to_json(), AUCTION) == AUCTION.from_position(HALF.to_position()) == HALF
    assert pickle.loads(pickle.dumps(HALF)) == HALF
    assert "p1: wager 3" in record.to_text()
    assert (
        Record.from_text(record.to_text(), AUCTION) == Record.from_json(record.to_json(), AUCTION) == record
    )
    for view in map(HALF.view, (0, 1, 2, None)):
        jsonschema.validate(view.to_dict(), schema("view"))
        again = View.from_json(view.to_json(), AUCTION)
        assert (again, again.legal_actions()) == (view, view.legal_actions())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"answers": [{"seat": 1, "action": "pass"}]}, "not an answer that p1 can give"),
        ({"answers": [{"seat": 1}]}, "of p1 has no action"),
        ({"also": [1]}, "asked twice"),
    ],
)
def test_a_position_with_an_impossible_answer_is_refused(change, words):
    table = HALF.to_position()
    table["moment"]["questions"][0] |= change
    assert words in failure(FormatError, AUCTION.from_position, table)


def test_a_leaver_is_not_waited_for_and_its_answer_is_withdrawn():
    assert points(HALF.apply("wager 1").apply(Leave(2), 2), 1) == (2, 4)
    assert points(HALF.apply("wager 1").apply(Leave(1), 1).apply("wager 0"), 0) == (4, 4)


def test_an_answer_that_names_a_leaver_is_asked_for_again():
    state = asking(lambda game: game.ask("poll"), lambda game, _: game.opponents, (Word.SEAT,), seats=4)
    after, emitted = state.apply("poll p3").apply("poll p0").step(Leave(3), 3)
    assert (after.to_act, emitted[-1]) == ((0, 2), events.Asked(0, "poll", "L1"))


def test_leaving_may_open_the_answers_and_its_preview_says_so():
    assert HALF.apply("wager 0").view(2).preview(Leave(2)).reveals


@pytest.mark.parametrize("bot", [greedy_bot, SearchBot(budget=20)])
def test_a_bot_answers_out_of_order(bot):
    state = load(draft, hidden_hands).new_game(3, 1)
    assert bot(state.view(2), Random(0)) in state.legal_actions(2)


def test_nothing_can_react_to_an_answer():
    spy = Reaction("spy", events.Answered, lambda game, event: game)
    assert "other than Answered" in failure(PluginError, Ruleset.load, plugin(reactions=[spy]))


def test_the_draft_passes_each_tile_on_at_once():
    state = load(draft).new_game(3, 1)
    first = [player.hand[0] for player in state.players]
    for tile in first:
        state = state.apply(f"draft {tile}")
    assert [player.hand[-1] for player in state.players] == [first[2], first[0], first[1]]


# Announcements.


def announcing(*arguments, hooks=None, **keywords):
    say = ExtraAction("say", lambda game: game.announce(*arguments, **keywords))
    return position(Ruleset.load(plugin(actions=[say], **hooks or {})), others=[{}, {}]).step("say")


def test_the_event_deck_announces_each_card_once_before_any_comes_again():
    record = Record.start(position(load(event_deck), pool=["camp/hunt"] * 5, stack=["camp/hunt"] * 9))
    while record.state.round < 4:
        record = record.then(record.state.legal_actions()[0])
    log = record.view(None).describe(events=record.events)["log"]
    assert sorted(line for line in log if line in event_deck.CARDS) == sorted(event_deck.CARDS)
    assert points(record.state) == (2, 2)


def test_an_announcement_may_be_for_some_seats():
    after, emitted = announcing("Winter comes for {seat}.", to=[1])
    assert [len(after.view(seat).seen(emitted)) for seat in (0, 1, 2, None)] == [0, 1, 0, 0]
    assert Narrator(after.rules, names=["A", "B", "C"]).say(emitted[0]) == "Winter comes for A."


def test_an_announcement_is_stored_with_its_values_and_translated(tmp_path):
    (tmp_path / "de.po").write_text('msgid "{who} finds {what}"\nmsgstr "{who} findet {what}"\n')
    found = Phrase(
        "found", "{who} finds {what}", who=Seat(1), what=Phrase("n", "{n}", n=(2, Tile("camp", "hunt")))
    )
    after, (event,) = announcing(found, hooks={"plugin": About("house", catalogues=tmp_path)})
    jsonschema.validate(event.to_dict(), schema("event"))
    for copy in Event.from_json(event.to_json()), pickle.loads(pickle.dumps(event)):
        assert Narrator(after.rules, "de", ["A", "B", "C"]).say(copy) == "B findet 2, camp/hunt"


@pytest.mark.parametrize(
    ("arguments", "keywords", "words"),
    [
        ((3,), {}, "a sentence or a Phrase"),
        ((Phrase("x", "{x}", x=1.5),), {}, '"x" in an announcement cannot be saved'),
        (("Hello.",), {"to": 1}, "a list of seats"),
        (("Hello.",), {"to": [7]}, "is not a seat"),
    ],
)
def test_a_bad_announcement_is_refused(arguments, keywords, words):
    assert words in failure(PluginError, announcing, *arguments, **keywords)


def test_a_translators_template_has_what_is_announced():
    assert list(sentences_in(b'game = game.announce("Winter.")')) == ["Winter."]


def test_a_decision_that_is_not_answered_together_is_put_to_each_seat_in_turn():
    pay = Decision("pay", lambda game, _, food: game.gain(food=food), lambda *_: [1, 2], (range(3),))
    ask = ExtraAction("ask", lambda game: game.ask("pay", seats=[2, 1]))
    state = position(load(plugin(actions=[ask, pay])), others=[{}, {}]).apply("ask")
    assert state.to_act == (2,)
    assert state.apply("pay 1").to_act == (1,)


def test_an_answer_is_logged_with_its_decision_and_masked_for_the_others():
    (answered,) = ASKED.step("wager 3", seat=1)[1]
    assert (answered.decision, answered.choice) == ("wager", (3,))
    assert [event.choice for event in HALF.view(0).seen([answered])] == [()]


def test_a_view_holds_only_its_own_answer():
    def answers(seat):
        return HALF.view(seat).to_dict()["position"]["moment"]["questions"][0]["answers"]

    assert (answers(1), answers(0)) == ([{"seat": 1, "action": "wager 3"}], [{"seat": 1}])


def test_a_sealed_answer_is_guessed_among_that_seats_own_choices():
    state = asking(lambda game: game.ask("poll"), choices=lambda game, _: [game.seat]).apply("poll 2", seat=2)
    guess = state.view(0).sample(0).apply("poll 0").apply("poll 1")
    assert guess.recall(GOT) == ((0, 0), (1, 1), (2, 2))


def test_a_secret_payload_of_sealed_answers_is_guessed_so_that_they_can_be_settled():
    def settle(game, tile, answers):
        return game.move(tile, game.turn, POOL)

    offer = ExtraAction("offer", lambda game: game.ask("vote", game.me.hand[0], seats=[1, 2]))
    vote = Decision("vote", settle, lambda *_: ["yes"], (("yes",),), together=True)
    view = Ruleset.load(hidden_hands, plugin(actions=[offer, vote])).new_game(4, 1).apply("offer").view(3)
    for sample in map(view.sample, range(5)):
        assert len(sample.apply("vote yes").apply("vote yes").pool) == 6


def test_a_question_that_follows_from_sealed_answers_has_a_secret_payload():
    poll = Decision(
        "poll",
        lambda game, _, got: game.ask("nod", got[1], seat=0),
        lambda *_: [1],
        (range(2),),
        together=True,
    )
    nod = Decision("nod", lambda game, *_: game, lambda *_: [1], (range(2),))
    rules = load(plugin(actions=[ExtraAction("ask", lambda game: game.ask("poll")), poll, nod]))
    state = position(rules).apply("ask").apply("poll 1").apply("poll 1")
    assert [state.view(seat).question.payload for seat in (0, 1)] == [1, None]
