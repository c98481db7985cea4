import csv
import io
import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from scipy import stats

import camp_two
from sapiens_rules import Record, Ruleset, SetupError, events
from sapiens_rules.bots import random_bot
from sapiens_rules.lab import _games, compare, simulate
from sapiens_rules.lab._games import Values
from sapiens_rules.lab._statistics import difference, estimate
from sapiens_rules.plugin import Bonus, Earning, Ending, Reaction, Remove, Replace, Winners
from support import EXAMPLES, PROMOS, failure, load, plugin

QUICK = {"bots": "random", "workers": 1}
CAMP_TWO = EXAMPLES / "camp_two.py"


def test_the_measures_are_those_of_the_games():
    rules, ends, told = load(*PROMOS), [], []
    for number in range(10):
        seed = 7 * 2**32 + number
        state, sources = rules.new_game(3, seed), [Random(f"{seed} {seat}") for seat in range(3)]
        while (seat := state.current_player) is not None:
            state, more = state.step(random_bot(state.view(seat), sources[seat]))
            told += more
        ends.append(state)
    study = simulate(rules, games=10, players=3, seed=7, **QUICK)
    means = {name: measure.mean for name, measure in study.measures.items()}
    players = [player for end in ends for player in end.players]
    expected = {
        "score": sum(sum(end.scores) for end in ends) / 30,
        "food": sum(player.food for player in players) / 30,
        "limited by shelter": sum(player.shelter < player.food for player in players) / 30,
        "wins of p2": sum((2 in end.winners) / len(end.winners) for end in ends) / 10,
        "rounds": sum(end.round for end in ends) / 10,
        "passes": sum(isinstance(event, events.Passed) for event in told) / 30,
        "abandonments": sum(isinstance(event, events.Abandoned) for event in told) / 30,
        "shelter from camp": 3 * means["camp uses"],
        "food from hunt": sum(e.food for e in told if isinstance(e, events.Gained) and e.cause == "B4") / 30,
    }
    assert {name: means[name] for name in expected} == pytest.approx(expected)
    for kind in "food", "shelter":
        parts = [
            mean * (-1 if " lost " in name else 1)
            for name, mean in means.items()
            if name.startswith(f"{kind} ")
        ]
        assert sum(parts) == pytest.approx(means[kind])
    assert sum(study.scores.values()) == 30


def sums(values):
    return Values(Fraction(value) for value in values if value)


def test_the_intervals_are_those_of_scipy():
    rng = Random(0)
    a, b = ([rng.randrange(20) for _ in range(50)] for _ in range(2))
    mean = estimate("", sums(a), 50)
    assert (mean.low, mean.high) == pytest.approx(stats.ttest_1samp(a, 0).confidence_interval(), abs=0.03)
    share = estimate("Shares", sums([1] * 9), 10)
    assert (share.low, share.high) == pytest.approx(stats.binomtest(9, 10).proportion_ci(method="wilson"))
    change = difference("", sums(a), sums(b), sums([y - x for x, y in zip(a, b, strict=True)]), 50, among=10)
    assert (change.low, change.high) == pytest.approx(
        stats.ttest_rel(b, a).confidence_interval(0.995), abs=0.03
    )


def test_a_few_games_that_agree_prove_nothing():
    assert [difference("", sums([]), sums([1] * n), sums([1] * n), n, among=30).real for n in (1, 3, 20)] == [
        False,
        False,
        True,
    ]


def test_a_ruleset_against_itself_differs_in_nothing():
    comparison = compare(load(), load(), games=10, **QUICK)
    assert {(d.change, d.real) for d in comparison.differences.values()} == {(0, False)}
    assert str(comparison).endswith("No measure has another mean.")


def test_a_known_effect_is_found_and_is_of_its_size():
    comparison = compare(load(), load(camp_two), games=40, **QUICK)
    found = comparison.differences  # random bots make the same moves under both
    assert found["shelter"].change == pytest.approx(-found["camp uses"].baseline)
    assert (found["shelter"].real, found["food"].real, found["rounds"].real) == (True, False, False)
    assert "shelter from camp: down from" in str(comparison)


def raising(when):
    def camp(game):
        return game.gain(shelter=3 // (not when(game)))

    return Ruleset.load(plugin(scene_bonuses=[Replace(Bonus("camp", camp))]))


@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_a_game_that_raises_is_left_out_with_a_record_that_raises_again(bots):
    rules = raising(lambda game: game.round % 3 == 0)
    with pytest.warns(UserWarning, match="games that raised"):
        study = simulate(rules, games=12, bots=bots, workers=1)
    assert (study.games + study.failed, study.failed > 0) == (12, True)
    for failed in study.failures:
        assert 'raised in Bonus "camp" of plugin "house"' in failed.error
        with pytest.raises(ZeroDivisionError):
            Record.from_text(failed.record, rules)


@pytest.mark.filterwarnings("ignore:games that raised")
def test_other_ways_for_a_game_to_fail(monkeypatch):
    monkeypatch.setattr(_games, "MOST_DECISIONS", 300)
    for hooks, bots, words in [
        ({"scoring": [Remove(Ending, "out-of-tiles")]}, "random", "has not ended after 300"),
        (
            {"reactions": [Reaction("a", events.TurnStarted, lambda game, event: 1 / 0)]},
            "random",
            "ZeroDivisionError",
        ),
        ({"state": []}, lambda view, rng: "skip", "nothing to skip (B0)"),
    ]:
        study = simulate(Ruleset.load(plugin(**hooks)), games=11, bots=bots, workers=1)
        assert (study.games, study.failed, len(study.failures), study.measures) == (0, 11, 10, {})
        assert words in str(study)


def test_ctrl_c_gives_the_games_that_had_finished():
    def impatient(view, rng):
        if view.round == 1 and len(endings) == 3:
            raise KeyboardInterrupt
        return random_bot(view, rng)

    endings = []
    rules = Ruleset.load(
        plugin(reactions=[Reaction("a", events.GameEnding, lambda game, e: endings.append(e) or game)])
    )
    study = simulate(rules, bots=impatient, workers=1)
    assert (study.interrupted, study.measures) == (True, simulate(load(), games=3, **QUICK).measures)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"games": 0}, "games must be a whole number from 1"),
        ({"workers": 0}, "workers must be a whole number from 1"),
        ({"seed": None}, "the seed of a study is a whole number"),
        ({"players": 5}, "these rules are for 2, 3, 4 players"),
        ({"bots": "gredy"}, 'no bot named "gredy"'),
        ({"bots": ["random"] * 3, "players": 2}, "there are 3 bots for 2 players"),
    ],
    ids=str,
)
def test_a_bad_argument_is_refused(keywords, words):
    assert words in failure(SetupError, simulate, load(), **keywords)


def test_simulate_writes_text_json_csv_and_a_plot(cli):
    ran = cli(
        "simulate",
        "--games=5",
        "--bots=random,greedy",
        "--workers=1",
        "--json=a.json",
        "--csv=a.csv",
        "--plot=a.png",
    )
    written = json.loads(Path("a.json").read_text())["measures"]
    rows = list(csv.DictReader(io.StringIO(Path("a.csv").read_text())))
    assert (ran.status, ran.err, f"{written['score']['mean']:.2f}" in ran.out) == (0, "", True)
    assert {row["measure"]: float(row["mean"]) for row in rows} == {
        name: row["mean"] for name, row in written.items()
    }
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_compare_builds_the_variant_on_the_baseline(cli):
    quick = "--games=1", "--bots=random", "--plot=a.svg", "--json"
    ran = cli(
        "compare",
        *quick,
        "--baseline-plugin=double-tiles",
        "--baseline-preset=tabletop",
        "--plugin",
        CAMP_TWO,
    )
    written = json.loads(ran.out)
    assert (written["baseline"]["plugins"], written["variant"]["preset"]) == (
        ["base", "double-tiles"],
        "tabletop",
    )
    assert written["variant"]["plugins"] == ["base", "double-tiles", "camp-two"]
    assert (written["differences"]["score"]["low"], "<svg" in Path("a.svg").read_text()) == (None, True)


def test_the_command_saves_a_failing_game_for_verify(cli):
    Path("faulty.py").write_text(CAMP_TWO.read_text().replace("shelter=2", "shelter=1 // 0"))
    assert cli("simulate", "--games=1", "--plugin=faulty.py").status == 1
    assert "ZeroDivisionError" in cli("verify", "sapiens-failure-0.toml", "--plugin=faulty.py").err


@pytest.mark.parametrize(
    "flags", ["--plot=a.jpg", "--csv=no/a.csv", "--json=.", "--json --csv", "--json game.toml"]
)
def test_a_bad_output_is_refused_before_any_game(cli, flags):
    Path("game.toml").write_text("mine")
    assert cli("simulate", "--games=1000000", *flags.split())[:2] == (2, "")


def test_progress_is_shown_when_asked_for(capsys):
    simulate(load(), games=2, progress=True, **QUICK)
    assert "0/2" in capsys.readouterr().err


def test_a_prize_that_a_feast_wins_is_credited_to_its_own_clause():
    prize = Reaction("prize", events.Placed, lambda game, event: game.gain(food=1), text="A prize.")
    found = compare(
        load(), Ruleset.load(plugin(reactions=[prize])), games=10, bots="random", workers=1
    ).differences
    assert (found["feast uses"].variant > 0, found["food from feast"].change) == (True, 0)


@pytest.mark.parametrize("chance", [0.0005, 0.002, 0.01, 0.3])
@pytest.mark.parametrize("size", [Fraction(1, 2), 5])
def test_an_interval_holds_its_rate_for_a_rare_change(chance, size):
    rng, games, misses = Random(0), 1000, [0, 0]
    for _ in range(200):
        changed = Values({Fraction(size): sum(rng.random() < chance for _ in range(games))}) + Values()
        usual = Values({Fraction(size): games})
        for at, found in enumerate(
            [estimate("", changed, games), difference("", usual, usual, changed, games, 35)]
        ):
            if at or changed or size <= 1:  # of what a lone study never saw, it can only assume the size
                misses[at] += not found.low <= chance * size <= found.high
    assert (misses[0] <= 16, misses[1] <= 1) == (True, True), misses


def test_an_earning_is_credited_with_its_own_change():
    more = plugin(placement=[Earning("plus", "shelter", lambda game, half, cell, usual: usual + 1)])
    changes = compare(load(), load(more), games=4, **QUICK).differences
    assert changes["shelter won by V3"].change == 0
    assert changes["shelter won by house.plus"].change == changes["shelter"].change > 0


def test_each_bots_share_of_the_wins_is_over_every_seat():
    first_wins = plugin(scoring=[Replace(Winners("top-score", lambda game: [0]))])
    measures = simulate(load(first_wins), games=2, bots=["random", "greedy", "random"], workers=1).measures
    assert measures["wins of p0"].mean == 1
    assert [measures[f"wins of bot {name}"].mean for name in ("random", "greedy")] == [2 / 3, 1 / 3]


def test_the_stronger_bot_has_the_wins_from_any_seat():
    study = simulate(load(), games=6, bots=["random", "random", "greedy"], workers=1)
    assert study.measures["wins of bot greedy"].mean > 0.7
    assert "Shares of the bots, with the seats rotated" in str(study)


def test_only_bots_that_differ_are_rotated_and_each_has_its_own_name():
    def by_bot(*bots):
        return [name for name in simulate(load(), games=1, bots=bots, workers=1).measures if " bot " in name]

    assert by_bot("random", random_bot) == []
    first, last = (lambda view, _: view.legal_actions()[0]), (lambda view, _: view.legal_actions()[-1])
    assert by_bot(first, last) == ["wins of bot <lambda>", "wins of bot <lambda> (p1)"]
