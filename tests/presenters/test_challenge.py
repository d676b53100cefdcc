import math
from dataclasses import replace

import pytest

from sandbox.files.scores import shipped_challenges
from sandbox.game.goals import Attempt
from sandbox.model.challenge import Challenge, Objective, Score, Zone
from sandbox.model.options import REFEREES, Rules
from sandbox.model.scene import Scene
from sandbox.model.tolerances import GRAVITY
from sandbox.presenters.challenge import ChallengeList, FlickingChallenge
from sandbox.presenters.seating import RefusedError
from support.coins import heads, tails
from support.presenting import SAY, drag, pull, settle

SCENE = Scene(
    (heads("a", 10, -100, 0), tails("b", 10, 0, 100)),
    rules=Rules(referee=REFEREES["off"]),
    challenge=Challenge(Objective.ZONE, "a", zone=Zone(0, 0, 80), par=2),
)


def opened(scene=SCENE, **options):
    kept = {}
    return FlickingChallenge(scene, {}, kept.__setitem__, **options), kept


def test_a_fault_counts_and_a_success_is_scored_by_where_the_coin_stopped():
    table, kept = opened()
    pull(table, "a", 400)
    view = table.view(SAY)
    assert (view.flicks, view.banner, view.ending) == (1, SAY("fault.fell"), None)
    assert table.position == SCENE.position()
    pull(table, "a", 140)
    short = abs(100 - table.finger.shot.flick.speed**2 / (2 * 0.25 * GRAVITY))
    (score,) = kept.values()
    assert score == (2, pytest.approx(short, abs=0.6))
    ending = table.view(SAY).ending
    assert (ending.headline, ending.offers) == (SAY("flicking.on"), ["list", "retry"])
    table.restart()
    pull(table, "a", 140)
    assert table.view(SAY).ending.headline == SAY("flicking.record")
    assert table.view(SAY).best.startswith("1 flick")


def test_only_the_challenges_coin_can_be_moved_and_only_by_a_flick():
    table, _ = opened()
    drag(table, (0, 100), (-50, 100))
    assert (table.position, table.view(SAY).banner) == (SCENE.position(), SAY("flicking.how"))
    drag(table, (-100, 0), (-110, 0))
    assert table.position.coin("a").x > -100


def test_the_sight_line_never_tells_the_distance():
    table, _ = opened()
    lengths = set()
    for pixels in (30, 300):
        pull(table, "a", pixels, let_go=False)
        (line,) = table.frame().under
        lengths.add(math.dist(*line.path))
    assert len(lengths) == 1


def test_a_trial_keeps_no_score_and_gives_a_scene_that_its_solution_solves():
    table, kept = opened(trial=True)
    with pytest.raises(RefusedError):
        table.solved_scene("Mine")
    for pixels in (400, 140):
        pull(table, "a", pixels)
    mine = table.solved_scene("Mine")
    assert (kept, table.offers) == ({}, ["save", "retry"])
    assert Attempt.of(mine).play(*mine.challenge.solution).score.flicks == 1


@pytest.mark.parametrize("index", [0, -1])
def test_the_solution_is_shown_and_scores_nothing(index):
    scenes = list(shipped_challenges().values())
    table, kept = opened(scenes[index])
    table.show_solution()
    settle(table)
    assert (table.offers, kept, table.view(SAY).best) == (["your_turn"], {}, "—")
    assert table.next_scene == (None if index else scenes[1])


def test_the_list_suggests_the_first_untried_and_ticks_those_done_in_par():
    first, second, *_ = shipped = shipped_challenges()
    scores = {first: Score(1, 0.0), second: Score(99, 0.0)}
    listed = ChallengeList([replace(SCENE, challenge=None), replace(SCENE, name="Mine")], scores)
    entries = [listed.entry(SAY, index) for index in range(len(listed.scenes))]
    assert (listed.suggested, len(entries), entries[-1].title) == (2, len(shipped) + 1, "Mine")
    assert [entry.made_par for entry in entries[:3]] == [True, False, False]
