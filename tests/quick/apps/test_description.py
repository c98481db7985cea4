"""One document from which a client can draw the table and offer the choices."""

import json
import re
from xml.etree import ElementTree

import jsonschema
import pytest

import big_hands
import blind_refill
import camp_two
import dice_hunt
import hidden_hands
import sealed_auction
import secret_goals
import trading
from sapiens_rules import Action, Narrator, Record, Ruleset, SetupError, WrongTypeError
from sapiens_rules.plugin import Bonus, Memory, Remove, Replace, Scene, Score, Token
from sapiens_rules.testing import position
from support import EXAMPLES, HOUSE_RULES, PROMOS, back, earning, failure, load, plugin, random_record, schema

PROSE = {
    "label",
    "prompt",
    "preview",
    "facts",
    "log",
    "lines",
    "heading",
    "notices",
    "section",
    "title",
    "text",
}
VALIDATOR = jsonschema.Draft202012Validator(schema("description"))


def values(document, keys, key=None):
    """Every text under one of these keys, at any depth."""
    if isinstance(document, dict):
        return [text for key, value in document.items() for text in values(value, keys, key)]
    if isinstance(document, list):
        return [text for value in document for text in values(value, keys, key)]
    return [document] if key in keys and isinstance(document, str) else []


def moments(rules, every):
    record = random_record(rules, min(rules.player_counts), seed=4)
    return [back(record, count) for count in range(0, len(record.actions), every)]


def described(record, narrator=None):
    return record.view(record.state.current_player).describe(narrator, events=record.events)


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_any_rules_are_described_in_full_and_in_words_for_players(name):
    rules = load(EXAMPLES / f"{name}.py")
    notation = re.compile(rf"[`_!]|\bp\d\b|\b({'|'.join(map(re.escape, rules.clauses))})\b")
    for record in moments(rules, 45):
        document = described(record)
        actions = [Action.from_dict(choice["action"]) for choice in document["choices"]]
        on_table = values([document["pool"], document["players"]], {"element"})
        picks = [pick for choice in document["choices"] for pick in choice["picks"]]
        assert json.loads(json.dumps(document)) == document
        assert tuple(actions) == record.state.legal_actions()
        assert {p["element"] for p in picks if p["kind"] not in ("action", "word", "number")} <= set(on_table)
        assert [text for text in values(document, PROSE) if notation.search(text)] == []
    VALIDATOR.validate(document)


def test_in_japanese_it_has_no_english():
    rules = load(*PROMOS, preset="tabletop")
    for record in moments(rules, 9):
        texts = values(described(record, Narrator(rules, "ja")), PROSE)
        assert [text for text in texts if re.search(r"[A-Za-z]{2}|\bp\d|[A-Z]\d", text)] == []


@pytest.mark.parametrize("plugins", [PROMOS, (hidden_hands, dice_hunt), (secret_goals,)], ids=str)
def test_it_is_the_same_whatever_the_secrets_are(plugins):
    for record in moments(load(*plugins), 17)[1:]:
        for seat in 0, 1, None:
            view = record.view(seat)
            assert view.sample(1).view(seat).describe() == view.describe()


def test_the_log_does_not_name_a_tile_that_went_to_a_hidden_hand():
    record = random_record(load(blind_refill, hidden_hands), moves=12)
    draws = {line for line in record.view(0).describe(events=record.events)["log"] if " draws " in line}
    assert "Player 2 draws a hidden tile" in draws
    assert {line[:8] for line in draws - {"Player 2 draws a hidden tile"}} == {"Player 1"}


def test_the_table():
    state = position(
        tiles=["camp/hunt b2 c2"],
        abandoned=["picking/water e2 e3"],
        pieces={"e4": "bear"},
        unclaimed={"c5": "ritual"},
        hand=["hunt/water!p1"],
        used=["feast"],
        food=5,
    )
    red = state.view(0).describe(Narrator(load(), names=["Red", "Blue"]))["players"][0]
    cells = {cell["cell"]: cell for cell in red["board"]["cells"]}
    assert cells["b2"]["half"]["name"] == "camp"
    assert cells["b2"]["half"]["partner"] == "c2"
    assert cells["e3"]["half"]["is_abandoned"]
    assert cells["e4"]["piece"]["label"] == "bear"
    assert cells["c5"]["label"] == "Red's c5: a cave with 6 or 1 shelter, the ritual token"
    assert cells["c5"]["value"] == "6/1"
    assert red["hand"][0]["label"] == "hunt/water (Blue's marker) in Red's hand"
    assert red["used"][0]["label"] == "the used feast token"
    assert red["facts"] == ["food 5", "shelter 0"]


def test_a_choice_says_what_to_pick_what_follows_and_which_rule_allows_it():
    document = position(tiles=["camp/hunt b2 c2"], hand=["hunt/fire"]).view(0).describe()
    choice = document["choices"][0]
    prompts = ["Pick a tile in your hand", "Pick a cell for hunt", "Pick a cell for fire"]
    assert [pick["prompt"] for pick in choice["picks"]] == prompts
    assert choice["preview"][-1] == "Player 1 earns the hunt bonus"
    assert [pick["half"] and pick["half"]["name"] for pick in choice["picks"]] == [None, "hunt", "fire"]
    assert "the same scene as every living half" in document["help"][choice["topic"]]["text"]


def test_a_placement_says_which_half_goes_where():
    placing = position(tiles=["camp/hunt b2 c2"], hand=["hunt/fire"]).view(0).choices()
    assert "place hunt/fire with hunt on d2 and fire on d3" in [choice.label for choice in placing]
    feast = earning("feast", hand=["camp/fire"]).view(0).choices()
    assert "use the feast bonus: camp/fire with camp on c4 and fire on c5" in [
        choice.label for choice in feast
    ]


@pytest.mark.parametrize(
    "plugins", [PROMOS, (hidden_hands, dice_hunt, trading), (secret_goals, sealed_auction)], ids=str
)
def test_a_choice_says_whether_it_could_be_undone(plugins):
    record, said = random_record(load(*plugins), 3, seed=2), set()
    for moves in (*range(0, len(record.actions), 9), len(record.actions) - 1):
        earlier = record.until(moves)
        for choice in earlier.describe(earlier.to_act[0])["choices"][:12]:
            assert choice["can_undo"] == earlier.then(Action.from_dict(choice["action"])).can_undo
            said.add(choice["can_undo"])
    assert said == {True, False}


def test_the_help_starts_with_the_things_of_the_game():
    topics = load().new_game().view(0).describe()["help"]
    assert [topic["title"] for topic in topics[:5]] == ["Tile", "Scene", "Tribe", "Pool", "Stack"]


@pytest.mark.parametrize("plugins", [(), (hidden_hands,)])
def test_the_help_for_fight_says_what_its_marker_does(plugins):
    topics = load(*plugins).new_game().view(0).describe()["help"]
    assert [topic["title"] for topic in topics if "costs the placer 1 food" in topic["text"]] == ["Fight"]


def test_the_help_has_the_text_of_a_setup_step():
    topics = load(big_hands).new_game().view(0).describe()["help"]
    assert "Head start" in [topic["title"] for topic in topics]


def test_a_number_is_labelled_with_what_it_does():
    choices = earning("hunt", counters={"steak": 1}).view(0).choices()
    assert choices[0].label == "use the hunt bonus: get 1 steak"
    assert choices[2].picks[-1].label == "get 1 steak, spend 2 steaks, gain 3 food"


def test_numbers_that_give_the_same_keep_their_own_labels():
    camp = Bonus("camp", lambda game, number: game.gain(food=min(number, 1)), lambda _: range(3), (range(3),))
    choices = earning("camp", load(plugin(scene_bonuses=[Replace(camp)]))).view(0).choices()
    assert [choice.picks[-1].label for choice in choices[:3]] == ["0", "1 (gain 1 food)", "2 (gain 1 food)"]


def test_a_forfeit_ends_the_choices():
    document = Record.start(position()).forfeited(1).view(0).describe()
    assert document["choices"] == []
    assert document["current_player"] is None
    assert document["result"]["forfeit"] == {"seat": 1, "reason": "resignation"}
    assert document["prompt"] == "Game over: Player 2 resigns, and Player 1 wins"
    VALIDATOR.validate(document)


def test_no_two_players_share_a_name():
    view = load().new_game(3, 0).view(0)
    players = view.describe(Narrator(load(), names=["Bot", "Bot"]))["players"]
    assert [player["name"] for player in players] == ["Bot", "Bot (2)", "Player 3"]


def test_events_come_by_the_move():
    record = random_record(load(), moves=1)
    assert "for each move" in failure(WrongTypeError, record.view(0).describe, events=record.events[0])


def help_of(*plugins, **options):
    topics = Ruleset.load(*plugins, options=options).new_game().view(0).describe()["help"]
    return {(topic["section"], topic["title"]): topic["text"] for topic in topics}


def test_the_help_has_the_goal_the_turn_and_each_bonus_and_token():
    topics = help_of()
    assert "whichever is lower" in topics["The goal", "Scoring"]
    assert "places a tile" in topics["The turn", "A turn"]
    assert "5/2" in topics["Reading the table", "The numbers on a cave"]
    for scene in load().scenes:
        assert ("Bonuses", scene.capitalize()) in topics
        assert ("Tokens", f"The {scene} token") in topics


def test_the_help_follows_the_rules_in_force():
    assert help_of(camp_two)["Bonuses", "Camp"] == "Camp gives 2 shelter."
    assert "With at least 3" in help_of(cash_from=3)["Bonuses", "Hunt"]
    assert help_of(dice_hunt)["Tokens", "The hunt token"] == "It gives the hunt bonus."
    assert "Only its owner sees a hand." in help_of(hidden_hands)["Other rules", "What is hidden"]
    assert ("Other rules", "Dropping a tile") in help_of(*PROMOS).keys() - help_of().keys()
    assert ("Other rules", "Connecting a double") in help_of(*PROMOS).keys() - help_of().keys()


def test_the_help_leaves_out_what_is_removed_and_admits_what_is_not_described():
    changes = [Remove(Bonus, "camp"), Scene("song"), Bonus("song", len), Token("water", len)]
    topics = help_of(plugin(scene_bonuses=changes))
    assert ("Bonuses", "Camp") not in topics
    assert ("Tokens", "The camp token") not in topics
    assert ("Tokens", "The water token") not in topics
    assert topics["Bonuses", "Song"] == "The plugin house adds this, and does not describe it."


def test_a_narrator_of_other_rules_does_not_change_the_help():
    view = load(camp_two).new_game().view(0)
    assert view.describe(Narrator(load()))["help"] == view.describe()["help"]


def test_the_usual_names_match_their_colours_and_an_app_can_choose_others():
    view = load().new_game(2, 0).view(0)
    red, blue = (bytes.fromhex(player["colour"][1:]) for player in view.describe()["players"])
    assert red[0] == max(red)
    assert blue[2] == max(blue)
    narrator = Narrator(load(), colours=["#123456", "#654321"])
    assert view.describe(narrator)["players"][1]["colour"] == "#654321"
    assert 'fill="#654321"' in view.to_svg(narrator=narrator)


@pytest.mark.parametrize("colours", ["#123456", ['"><script>'], ["red"], [None], 3])
def test_a_bad_colour_is_refused(colours):
    assert "colours must be" in failure(SetupError, Narrator, load(), colours=colours)


def test_a_picture_has_a_text_alternative_and_a_name_for_each_pick():
    view = earning("hunt", hand=["camp/fire!p1"], held=["camp"]).view(0)
    picture = ElementTree.fromstring(view.to_svg(names=["Red", "Blue"]))
    names = {
        part.get("data-pick"): part.get("aria-label") for part in picture.iter() if part.get("data-pick")
    }
    assert all(names.values())
    assert names["p0-b2"].startswith("Red's b2: ")
    assert names["number-0"] == "get 1 steak"
    assert picture.get("aria-label").startswith("Round 1: Red must")
    assert picture[0].text.startswith("Red: food 4, shelter 0. Living tiles: 2.")
    assert not re.search(r"\bp\d\b", " ".join(picture.itertext()))


def test_the_parts_of_a_score_are_left_out_when_a_secret_one_is_missing_from_them():
    hidden = Memory("hidden", 0, per_seat=True, secret=True)
    score = Score("hidden", lambda game, seat: game.recall(hidden, seat=seat))
    start = position(Ruleset.load(plugin(state=[hidden], scoring=[score])), data={"hidden": 3})
    own, other = (Record.start(start).forfeited(1).view(seat).describe()["players"][0] for seat in (0, 1))
    assert [part["value"] for part in own["score_parts"]] == [0, 3]
    assert other["score"] == 3
    assert other["score_parts"] == []
