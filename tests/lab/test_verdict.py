"""The verdict card: its intervals, what it counts in a game, and what it says."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks import lab_verdicts
from sandbox.files.language import LANGUAGES, Language
from sandbox.files.records import load_record
from sandbox.files.scenes import load_scene, save_scene
from sandbox.game.game import Game
from sandbox.lab.examples import find_example
from sandbox.lab.games import play_task
from sandbox.lab.reading import load_experiment
from sandbox.lab.rows import MISSING
from sandbox.lab.rule_effect import rule_effect
from sandbox.lab.rule_test import USUAL, load_rule_test, single_rule_test
from sandbox.lab.run import RunStopped, run_experiment
from sandbox.lab.tallies import evidence_of
from sandbox.model.confidence import confidence_sequence
from sandbox.model.errors import InputError
from sandbox.model.options import FlipRule, Rules
from sandbox.model.single_rules import SINGLE_RULES
from sandbox.model.state import GameState
from sandbox.presenters.evidence import Evidence, reading_of
from sandbox.presenters.known_rules import known_card, known_rules
from sandbox.presenters.verdict_card import verdict_card
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import apply_move
from support.coins import heads, position_of, tails
from tests.cli.running import run
from tests.lab.made_up import alike_games, first_player_wins, loaded, written

SAY = Language("en")
SMALL_SCENE = 'name = "Mine"\nscatter.count = 6\nrules.auto_flip = [{ coin = "landed-on" }]\n'


def answers(**tallies):
    evidence = Evidence(**{"seats": 2, "coins": 12, "length": {20: 1000}} | tallies)
    return [each.answer for each in verdict_card(SAY, reading_of(evidence)).answers]


@pytest.mark.parametrize("chance", [0.03, 0.5])
def test_the_exact_chance_that_an_interval_ever_misses_is_within_its_risk(chance):
    """Every sequence of 150 tosses is weighed, and dropped at its first miss."""
    alive = np.ones(1)
    for tosses in range(1, 151):
        alive = np.convolve(alive, [1 - chance, chance])
        for wins in np.flatnonzero(alive)[[0, 1, -2, -1]]:  # a miss begins at an edge
            alive[wins] *= confidence_sequence({1: wins, 0: tosses - wins}, 0, 1, 0.2).holds(chance)
    assert 0.01 < 1 - alive.sum() <= 0.2


@pytest.mark.parametrize(("wins", "games"), [(0, 50), (30, 100), (5_000, 10_000)])
def test_an_interval_is_wider_than_a_single_looks_but_not_twice_as_wide(wins, games):
    ours = confidence_sequence({1: wins, 0: games - wins}, 0, 1, 0.01)
    single = stats.binomtest(wins, games).proportion_ci(0.99)
    assert ours.low <= single.low and single.high <= ours.high
    assert ours.high - ours.low < 2 * (single.high - single.low)


def test_a_watched_card_seldom_claims_a_difference_where_ordinary_intervals_do():
    games = lab_verdicts.real_games(lab_verdicts.NO_CHANGE, 20)
    claimed, missed, ordinary = lab_verdicts.watch(*games, runs=40, openings=200, every=40)
    assert max(claimed, missed) <= 0.05 and ordinary > 0.15


def test_games_that_finish_ahead_of_their_turn_do_not_count(tmp_path):
    experiment = replace(loaded(tmp_path), games=40)
    games = alike_games(experiment).games
    games["length"][:, 12:] = 2
    games["game"][0, 11] = MISSING
    evidence = evidence_of(experiment, games, 1)
    assert evidence.openings == sum(evidence.length.values()) == 10  # five whole rounds
    assert min(evidence.length) >= 10


def test_a_planted_edge_is_found_and_given_to_the_right_player(tmp_path):
    experiment = replace(loaded(tmp_path), games=400)
    games = alike_games(experiment).games
    first_player_wins(games[1], 0.3)
    games["length"][1] += 3
    fair, skill, length = verdict_card(SAY, reading_of(evidence_of(experiment, games, 1))).answers
    assert (fair.answer, skill.answer) == ("No: it favours the second player", "Yes")
    assert length.answer.endswith("longer than usual") and not skill.differs


@pytest.mark.parametrize(
    ("tallies", "question", "answer"),
    [
        ({"first_wins": {0: 9, 1: 3}}, 0, "Too early to tell"),
        ({"first_wins": {0: 500, 1: 500}}, 0, "Yes"),
        ({"first_wins": {0: 5400, 1: 4600}}, 0, "Slight edge for the first player"),
        ({"first_wins": {0: 99, 1: 99}, "seat_wins": {1: 198}}, 0, "No: it favours player 2"),
        (
            {"seats": 4, "first_wins": {0: 60, 1: 60, 2: 60}},
            0,
            "No: it is harder for the fourth player",
        ),
        ({}, 0, "These players cannot show it"),
        ({"skill": {0: 500, 1: 500}}, 1, "No: it is mostly luck"),
        ({"skill": {0: 300, 1: 700}, "skill_change": {-1: 300, 1: 100, 0: 600}}, 1, "Less often"),
        ({"rule_turns": {0: 99}, "winner_changed": {0: 99}}, 4, "Not once so far"),
        ({"rule_turns": {3: 999}, "winner_changed": {0: 998, 1: 1}}, 4, "In about 1% of games"),
    ],
)
def test_what_the_card_says(tallies, question, answer):
    assert answers(**tallies)[question].startswith(answer)


def effect_of(rules, *coins):
    """Both players always make the first move that is listed."""
    states, moves = [GameState(position_of(*coins), rules)], []
    while legal := legal_moves(states[-1]):
        moves.append(legal[0])
        states.append(apply_move(states[-1], legal[0]))
    return rule_effect(states, moves, Rules(), 0)


def test_misere_changes_the_winner_of_a_game_of_one_move():
    effect = effect_of(Rules(win="misere"), heads("a", 10, -40, 0), tails("b", 10, 40, 0))
    assert effect == {"rule_turns": 1, "winner_changed": 1, "changed_from": 0}


def test_a_flip_that_is_only_answered_comes_up_but_changes_no_winner():
    rules = Rules(flip=FlipRule("cluster", stuck_only=True))
    effect = effect_of(rules, heads("a", 10, -40, 0), tails("b", 10, 40, 0))
    assert effect == {"rule_turns": 2, "winner_changed": 0}


def test_a_token_that_only_the_loser_has_changes_the_winner():
    rules = Rules(flip=FlipRule("cluster", (0, 1), stuck_only=True))
    assert effect_of(rules, heads("a", 10, -40, 0), tails("b", 10, 40, 0))["winner_changed"] == 1


@pytest.mark.parametrize(
    "rules",
    [{}, {"leave": "cluster", "players": 3}, {"auto_flip": [{"coin": "cluster"}], "win": "misere"}],
)
def test_random_games_on_the_board_are_those_of_a_match(rules, monkeypatch):
    experiment = load_experiment(
        {"players": "random", "skill": False, "analysis": 0, "rules": rules}
    )
    quick = [play_task(experiment, (0, game)) for game in range(15)]
    monkeypatch.setattr("sandbox.lab.games.suits", lambda rules: False)
    assert [play_task(experiment, (0, game)) for game in range(15)] == quick


def test_a_scene_is_tested_against_the_usual_rules_and_the_card_leads(tmp_path):
    scene, out = written(tmp_path, SMALL_SCENE), tmp_path / "out"
    told = run("lab", scene, "--games", 12, "--workers", 1, "--out", out, "--lang", "fr").out
    assert told.startswith("Mine\n  Est-ce équitable ?") and "Les règles habituelles" in told
    report = (out / "report.html").read_text("utf-8")
    assert report.index("<h2>Mine</h2>") < report.index("Est-ce équitable") < report.index("<h1>")
    usual, mine = json.loads((out / "summary.json").read_bytes())["verdicts"]
    assert (usual["variant"], mine["baseline"]) == (USUAL, USUAL)
    record = load_record(out / mine["example"])
    assert Game.from_record(record).winner == record.winner is not None
    assert all(turn.trail for turn in record.turns)


def test_the_findings_agree_with_a_card_that_finds_a_favoured_seat(tmp_path, no_report):
    text = 'scatter.count = 6\nrules.flip = { style = "any", tokens = [0, 1] }'
    summary = run_experiment(written(tmp_path, text), tmp_path / "out", games=40, workers=1)
    card = verdict_card(SAY, summary.verdicts[1].reading)
    assert card.answers[0].answer == "No: it favours player 2"
    (fairness,) = (each for each in summary.findings if each.topic == "fairness")
    assert fairness.title.startswith("The rules favour one seat")
    assert "With “trial”, the seats as listed win" in fairness.text


def test_what_counts_as_a_scene(tmp_path):
    assert load_rule_test("flip") is None and load_rule_test(written(tmp_path)) is None
    only_rules = load_rule_test(written(tmp_path, 'rules.win = "misere"', "last loses.toml"))
    assert [each.name for each in only_rules.variants] == [USUAL, "last loses"]
    named = load_rule_test(written(tmp_path, 'name = "Ours"\nrules.win = "misere"'))
    assert [each.name for each in named.variants] == [USUAL, "Ours"]
    save_scene(replace(load_scene("join"), rules=Rules(flip="mover")), tmp_path / "laid.toml")
    assert all(each.scene.scattered for each in load_rule_test(tmp_path / "laid.toml").variants)
    with pytest.raises(InputError, match=r"sandbox.*bots need a referee"):
        load_rule_test("sandbox")


def test_a_folder_that_played_a_scene_as_an_experiment_still_opens(tmp_path, no_report):
    out, scene = tmp_path / "out", written(tmp_path, "scatter.count = 4")
    run_experiment({"name": "trial", "scatter": {"count": 4}}, out, games=1, workers=1)
    assert [each.name for each in run_experiment(scene, out, games=1).variants] == ["as given"]


def test_a_stopped_run_reports_the_openings_that_every_variant_has(
    tmp_path, monkeypatch, no_report
):
    def stopped(experiment, tasks, keep, workers):
        for task in [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2), (0, 3), (1, 3)]:
            keep(play_task(experiment, task))
        raise KeyboardInterrupt

    monkeypatch.setattr("sandbox.lab.run.play_in_pool", stopped)
    with pytest.raises(RunStopped) as stop:
        run_experiment(written(tmp_path, SMALL_SCENE), tmp_path / "out")
    assert stop.value.summary.games == stop.value.summary.verdicts[1].reading.openings == 2
    assert (tmp_path / "out/report.html").exists()
    assert len((tmp_path / "out/games.csv").read_bytes().splitlines()) == 8


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_single_rule_has_a_shipped_card(code):
    assert all(len(known_card(Language(code), r).answers) == 5 for r in SINGLE_RULES.values())


def test_the_shipped_games_are_the_ones_that_this_code_plays():
    """If this fails, the bots or the rules have changed: run `benchmarks.rule_study` again."""
    for key, known in list(known_rules().items())[::3]:
        experiment = replace(single_rule_test(key), seed=known.seed)
        for game in known.evidence.examples[:2]:
            assert find_example(experiment, 1, [game]), key
