import shutil
from pathlib import Path

from sandbox.files.scenes import load_scene
from sandbox.files.scores import load_scores, scores_path
from sandbox.game.goals import Attempt

SAMPLES = Path(__file__).parent


def test_a_stored_challenge_opens_and_its_solution_still_works():
    scene = load_scene(SAMPLES / "scene-2-challenge.toml")
    assert (scene.challenge.par, scene.challenge.banks, scene.challenge.spin) == (3, 1, True)
    assert Attempt.of(scene).play(*scene.challenge.solution).score


def test_stored_scores_open():
    scores_path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLES / "scores-1.json", scores_path())
    assert load_scores() == {"challenges/01-circle": (2, 4.5)}
