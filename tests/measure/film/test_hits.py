"""Films with two coins in them."""

import math
from dataclasses import replace

import numpy as np
import pytest

from sandbox.measure.discs import disc_named
from sandbox.measure.film.measuring import measure_film
from sandbox.measure.media import FilmError
from support.films import render
from support.shoots import Leg, Piece, Shoot, Staging
from tests.cli.running import run

# Small frames, which are quick to render.
HIT = Shoot(seed=4, restitution=0.8, size=(800, 448), coin_pixels=44, rate=60, run_up=90, tail=0.15)
EURO = disc_named("1 euro")
HITS = {
    "tilted and shaken": {"restitution": 0.6, "tilt": 15, "shake": 3, "rate": 30},
    "glancing, with a spinning striker": {"cut": 40, "spinning": 0.6},
    "the target leaves the picture": {"cut": 3, "overshoot": 2, "restitution": 0.9},
}


def measured(shoot, folder, staging=None):
    return measure_film(render(shoot, folder / "film.mp4", staging), EURO)


def warnings_of(found):
    return [warning.name for warning in found.warnings]


@pytest.mark.parametrize("name", HITS)
def test_a_hit_gives_its_restitution_and_the_targets_friction(tmp_path, name):
    shoot = replace(HIT, **HITS[name])
    found = measured(shoot, tmp_path)
    assert found.restitution.value == pytest.approx(shoot.restitution, abs=0.025)
    assert found.restitution.interval[0] < shoot.restitution < found.restitution.interval[1]
    assert found.friction == pytest.approx(shoot.friction, rel=0.04)
    assert (found.restitution.hits, len(found.fit.tracks[0].slides)) == (1, 1)
    assert ("partial" in warnings_of(found)) == (shoot.overshoot > 1)


def test_a_target_that_leaves_at_speed_is_named_as_the_cause(tmp_path):
    path = render(replace(HIT, cut=3, overshoot=4, friction=0.15), tmp_path / "film.mp4")
    result = run("calibrate", path, "--coin", "1 euro", "--json")
    low, high = result.json["restitution_interval"]
    assert (result.json["friction"], low < 0.8 < high) == (None, True)
    assert "leaves the picture" in result.err


def test_unequal_coins_give_no_restitution(tmp_path):
    found = measured(replace(HIT, striker="50p"), tmp_path)
    assert (found.restitution, "unequal" in warnings_of(found)) == (None, True)


def test_a_hit_in_slow_motion_counts_once_and_is_asked_about(tmp_path):
    found = measured(replace(HIT, rate=120, slowed=6, exposure=1 / 500), tmp_path)
    assert (found.friction, found.restitution.hits) == (None, 1)
    assert found.restitution.value == pytest.approx(0.8, abs=0.025)
    assert "Is this slow motion?" in str(found.warnings[0])


def test_coins_that_end_as_after_a_hit_but_never_touch_give_no_restitution(tmp_path):
    staging = Staging(shoot := replace(HIT, cut=20, restitution=0.5))
    striker, target = staging.pieces
    # The target has gone by itself before the striker gets there.
    (leg,) = target.legs
    target.legs = [replace(leg, time=leg.time - 0.1)]
    assert math.dist(striker.at(leg.time), target.at(leg.time)) > 3 * EURO.diameter
    assert measured(shoot, tmp_path, staging).restitution is None


def test_two_slides_that_disagree_are_refused(tmp_path):
    staging = Staging(shoot := replace(HIT, restitution=None, heading=0))
    (flick,) = staging.pieces[0].legs
    place = flick.place + np.array([40, -60 * np.sign(flick.place[1])])
    drift = Leg(flick.time, place, flick.way, 70, flick.deceleration / 3)
    staging.pieces.append(Piece(shoot.coin, place, [drift]))
    with pytest.raises(FilmError, match="The slides disagree"):
        measured(shoot, tmp_path, staging)
