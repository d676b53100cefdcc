import math
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
import pytest

from sandbox.art.poses import (
    FLIP_SECONDS,
    eased_poses,
    finger_at,
    still_poses,
    turn_duration,
    turn_poses,
)
from sandbox.model.coin import Face
from sandbox.model.gesture import Flick, Flip, Push, Stroke
from sandbox.model.move import Foul, Kind, Verdict
from sandbox.model.record import Turn
from support.coins import heads, position_of, tails
from tests.art.turns import slide

A, B = heads("a", 1, 0, 0), tails("b", 1, 100, 0)
BEFORE = position_of(A, B)
TURNED = BEFORE.with_coins(A.flipped())
JOIN = slide(BEFORE, "a", (80, 0))
FOUL = Verdict(BEFORE, "a", foul=Foul.DISTURBED)
KNOCKED = BEFORE.with_coins(A.moved_to((85, 0)), B.moved_to((150, 0)))
FALLEN = BEFORE.with_coins(replace(A, x=201, on_table=False))
TURNS = {
    "join": JOIN,
    "tidied": replace(JOIN, verdict=slide(BEFORE, "a", (80.9, 0)).verdict),
    "knock": Turn(
        0, (Flick("a", 500, 0),), FOUL, KNOCKED, 1.0, ((0, 0, 0), (0.5, 85, 0), (1, 85, 0))
    ),
    "fall": Turn(
        0, (Flick("a", 500, 0),), Verdict(FALLEN, "a"), FALLEN, 1.0, ((0, 0, 0), (1, 201, 0))
    ),
    "fall undone": Turn(0, (Flick("a", 500, 0),), FOUL, FALLEN, 1.0, ((0, 0, 0), (1, 201, 0))),
    "flip": Turn(0, (Flip("a"),), Verdict(TURNED, "a", Kind.FLIP, flip=True), TURNED),
    "toss": Turn(0, (Flip("a"),), Verdict(BEFORE, "a", Kind.FLIP, flip=True), BEFORE, tossed=True),
    "mover": replace(slide(TURNED, "a", (80, 0)), gestures=(Flip("a"), *JOIN.gestures)),
    "miss": Turn(0, (Push(((0, 50), (100, 50))),), Verdict(BEFORE), BEFORE, 1.0),
}


def film(turn, coin_id):
    times = np.linspace(0, turn_duration(turn), 400)
    poses = (pose for time in times for pose in turn_poses(BEFORE, turn, time))
    return [pose for pose in poses if pose.coin.id == coin_id]


@pytest.mark.parametrize("name", TURNS)
def test_a_turn_runs_from_before_to_after_without_a_jump(name):
    turn = TURNS[name]
    first = {(pose.x, pose.y, pose.face) for pose in turn_poses(BEFORE, turn, 0)}
    assert first == {(coin.x, coin.y, coin.face) for coin in BEFORE.coins}
    assert turn_poses(BEFORE, turn, turn_duration(turn)) == still_poses(turn.verdict.position)
    for coin_id in "ab":
        for one, other in pairwise(film(turn, coin_id)):
            assert math.dist((one.x, one.y), (other.x, other.y)) < 4
            assert abs(one.opacity - other.opacity) < 0.05
            assert one.face is other.face or other.squash < 0.1


def test_the_mover_and_the_finger_follow_the_trail():
    assert turn_poses(BEFORE, JOIN, 0.25)[0].x == 20
    assert finger_at(JOIN, 0.25) == (20, 0)
    assert finger_at(JOIN, 1.0) is None


def test_a_struck_coin_waits_until_it_is_met():
    met = 0.5 * 80 / 85
    assert turn_poses(BEFORE, TURNS["knock"], met - 0.001)[1].x == 100
    assert turn_poses(BEFORE, TURNS["knock"], met + 0.01)[1].x > 101


def test_a_mover_flips_before_the_finger_comes():
    turn = TURNS["mover"]
    assert finger_at(turn, FLIP_SECONDS / 2) is None
    pose = turn_poses(BEFORE, turn, FLIP_SECONDS + 0.5)[0]
    assert (pose.x, pose.look.face) == (40, Face.TAILS)


def test_a_toss_that_lands_as_it_lay_still_turns_in_the_air():
    faces = [face for face, _ in groupby(pose.face for pose in film(TURNS["toss"], "a"))]
    assert faces == [Face.HEADS, Face.TAILS] * 3 + [Face.HEADS]


def test_a_falling_coin_slips_clear_of_the_table_shrinks_and_fades():
    last = film(TURNS["fall"], "a")[-1]
    assert last.opacity < 0.05
    assert last.scale < 0.6
    assert (last.x - A.radius > 200, last.y) == (True, 0)


def test_fingers_that_push_flick_or_hold_off_centre():
    assert finger_at(TURNS["miss"], 0.3) == pytest.approx((30, 50))
    assert finger_at(TURNS["knock"], 0) == (-16, 0)
    assert finger_at(TURNS["knock"], 0.5) is None
    held = replace(JOIN, gestures=(Stroke("a", ((0, 3.0, 4.0), (200, 500.0, 0.0)), 360),))
    assert finger_at(held, 0.5) == (43, 4)
    assert finger_at(held, 0.8) is None


def test_a_long_hesitation_is_shown_faster():
    turn = slide(BEFORE, "a", (80, 0), seconds=100)
    assert turn_duration(turn) <= 5
    assert finger_at(turn, turn_duration(turn) / 2) == (40, 0)


def test_easing_starts_slowly_and_does_not_unwind_a_spin():
    end = BEFORE.with_coins(replace(A, x=60, angle=20 * math.pi + 0.5))
    early, middle = (eased_poses(BEFORE, end, share)[0] for share in (0.1, 0.5))
    assert 0 < early.x < 3
    assert (middle.x, middle.angle) == pytest.approx((30, 0.25))


def test_added_and_removed_coins_fade_and_a_lifted_coin_is_drawn_last():
    end = position_of(A.flipped(), heads("c", 5, 50, 50))
    poses = eased_poses(BEFORE, end, 0.9)
    assert poses[-1].coin.id == "a"
    opacity = {pose.coin.id: pose.opacity for pose in poses}
    assert opacity["b"] < 0.3 < 0.9 < opacity["c"] < opacity["a"]
