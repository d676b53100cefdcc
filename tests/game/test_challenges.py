import math
from dataclasses import replace
from itertools import product

import pytest

from sandbox.files.scenes import data_from_scene, load_scene, save_scene, scene_from_data
from sandbox.files.scores import keep_score, load_scores, score_key, scores_path, shipped_challenges
from sandbox.game.goals import Attempt, Fault
from sandbox.model.challenge import Objective, Score
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick
from sandbox.model.tolerances import GRAVITY
from sandbox.physics.perform import perform

SHIPPED = shipped_challenges()
each_challenge = pytest.mark.parametrize("name", SHIPPED)


def attempt(topic):
    return Attempt.of(next(scene for name, scene in SHIPPED.items() if name.endswith(topic)))


def played(start, flicks):
    for flick in flicks:
        start = start.play(flick)
    return start


def sliding(start, distance, degrees=0.0):
    """The flick that stops after `distance` mm, by the closed form."""
    slowing = start.position.table.surface.friction * GRAVITY
    return Flick("a", math.sqrt(2 * slowing * distance), math.radians(degrees))


def test_there_are_sixteen_with_every_goal_and_condition():
    challenges = [scene.challenge for scene in SHIPPED.values()]
    assert len(challenges) == 16
    assert sum(bool(scene.table.slope) for scene in SHIPPED.values()) == 2
    assert sum(bool(scene.table.patches) for scene in SHIPPED.values()) == 3
    assert {each.goal for each in challenges} == set(Objective)
    for key in ("target", "banks", "spin", "clean", "surfaces"):
        assert any(getattr(each, key) for each in challenges)


@each_challenge
def test_the_solution_beats_par_even_with_3_percent_of_speed_and_a_degree_and_a_half_off(name):
    start = Attempt.of(SHIPPED[name])
    solution = start.challenge.solution
    assert played(start, solution).score.flicks == len(solution) < start.challenge.par
    for wrong, faster, turn in product(solution, (0.97, 1, 1.03), (-1.5, 0, 1.5)):
        off = replace(wrong, speed=wrong.speed * faster, angle=wrong.angle + math.radians(turn))
        done = played(start, [off if each is wrong else each for each in solution])
        assert done.score, (faster, turn)


@each_challenge
def test_a_feeble_flick_does_not_meet_the_goal(name):
    assert Attempt.of(SHIPPED[name]).play(Flick("a", 50, 0)).distances == ()


def test_a_coin_is_played_from_where_it_lies_and_scored_by_its_distance():
    short = (start := attempt("circle")).play(sliding(start, 100))
    assert (short.score, short.fault) == (None, None)
    done = short.play(sliding(start, 30))
    assert done.score == pytest.approx(Score(2, 10), abs=0.1)
    with pytest.raises(InputError, match="already done"):
        done.play(sliding(start, 1))


def test_the_edge_is_measured_to_where_the_coin_would_fall():
    start = attempt("brink")
    assert start.play(sliding(start, 177)).score == pytest.approx(Score(1, 3), abs=0.1)
    assert start.play(sliding(start, 153)).score is None
    fell = start.play(sliding(start, 181))
    assert (fell.fault, fell.flicks, fell.position, fell.played) == ("fell", 1, start.position, ())


def test_a_gate_is_not_passed_by_going_round_it_or_stopping_short():
    start = attempt("gate")
    for distance, degrees in ((200, 0), (120, 24)):
        missed = start.play(sliding(start, distance, degrees))
        assert (missed.score, missed.fault) == (None, None)
    assert start.play(sliding(start, 200, 30)).fault is Fault.TOUCHED
    middle = math.degrees(math.atan2(11.5 + 45, 29 + 100))
    assert start.play(sliding(start, 200, middle)).score == (1, 0)


def test_each_condition_has_its_fault():
    assert attempt("bank").play(Flick("a", 300, -1)).fault is Fault.NO_BANK
    assert attempt("time").play(Flick("a", 800, 1.4)).fault is Fault.NO_BANK
    assert attempt("spin").play(Flick("a", 1000, 0)).fault is Fault.NO_SPIN
    assert attempt("dogleg").play(Flick("a", 750, 1.3)).fault is Fault.TOUCHED
    with pytest.raises(InputError, match='only coin "a"'):
        attempt("knock-out").play(Flick("b", 500, 0))


def test_knocking_out_the_wrong_coin_is_a_fault():
    start = attempt("knock-out")
    other = replace(start, challenge=replace(start.challenge, target="e"))
    assert played(other, start.challenge.solution).fault is Fault.OTHER_OUT


def test_each_surface_starts_afresh():
    start = current = attempt("surfaces")
    for surface in ("cloth", "marble", "ice"):
        assert current.position.table.surface.name == surface
        assert (current.position.coins, current.score) == (start.position.coins, None)
        current = current.play(sliding(current, 156))
    assert current.score == pytest.approx(Score(3, 6), abs=0.1)


def test_the_spin_solution_misses_without_its_spin():
    start = attempt("spin")
    (flick,), zone = start.challenge.solution, start.challenge.zone
    assert not zone.holds(perform(start.position, replace(flick, offset=0)).settled.coin("a"))


@each_challenge
@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_a_saved_challenge_opens_as_it_was(tmp_path, name, suffix):
    save_scene(SHIPPED[name], path := tmp_path / f"copy{suffix}")
    assert load_scene(path) == SHIPPED[name]
    assert data_from_scene(SHIPPED[name])["format"] == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"coin": "z"}, 'no coin "z"'),
        ({"goal": "gate"}, "takes no zone"),
        ({"goal": "knock-out"}, "needs a target"),
        ({"goal": "hole"}, "zone"),
        ({"target": "a"}, "a different coin"),
        ({"between": ["a"]}, "takes no between"),
        ({"banks": 1}, "needs a rim"),
        ({"par": 0}, "par must be from 1 to 20"),
        ({"surfaces": ["marbel"]}, "marble"),
        ({"zone": {"x": 900, "y": 0, "diameter": 9}}, "off the table"),
        ({"solution": [{"speed": -1, "angle": 0}]}, "solution: entry 1: speed"),
    ],
)
def test_a_bad_challenge_is_refused_with_its_cause(change, message):
    data = data_from_scene(SHIPPED["challenges/01-circle"])
    data["challenge"] |= change
    with pytest.raises(InputError, match=f"mine.toml: challenge.*{message}"):
        scene_from_data(data, "mine.toml")


def test_only_a_better_score_replaces_the_best():
    for score in (Score(3, 1.0), Score(2, 9.0), Score(2, 4.0), Score(2, 5.0), Score(4, 0.0)):
        keep_score("one", score)
    keep_score("other", Score(7, 0.0))
    assert load_scores() == {"one": (2, 4.0), "other": (7, 0.0)}


def test_damaged_scores_are_left_as_they_are():
    scores_path().parent.mkdir(parents=True, exist_ok=True)
    scores_path().write_text('{"format": 1, "best": [')
    with pytest.raises(InputError, match="mended or deleted"):
        keep_score("one", Score(1, 0.0))
    assert scores_path().read_text() == '{"format": 1, "best": ['


def test_a_score_belongs_to_the_table_and_not_to_the_name():
    shipped = SHIPPED["challenges/01-circle"]
    mine, moved = replace(shipped, name="Mine"), (shipped.coins[0].moved_to((60, 0)),)
    assert score_key(shipped) == "challenges/01-circle"
    assert score_key(mine) == score_key(replace(mine, name="Renamed"))
    assert score_key(mine) != score_key(replace(mine, coins=moved))
