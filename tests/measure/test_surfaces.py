import itertools
import math
from dataclasses import replace

import pytest

from sandbox.measure.surfaces import (
    measured_surface,
    restitution_from_ruler,
    set_by_hand,
    static_friction_from_tilt,
    with_earlier_measurements,
)
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick
from sandbox.model.table import Surface, Table
from sandbox.physics.perform import perform
from support.coins import heads, position_of, tails


def test_the_tilt_of_a_3_4_5_triangle():
    assert static_friction_from_tilt(math.degrees(math.asin(3 / 5))) == pytest.approx(3 / 4)


@pytest.mark.parametrize("degrees", [0, -5, 80, 90, 200, math.nan, math.inf])
def test_an_impossible_tilt(degrees):
    with pytest.raises(InputError, match="the tilt must be"):
        static_friction_from_tilt(degrees)


@pytest.mark.parametrize("restitution", [0.3, 0.8])
def test_the_ruler_gives_back_a_simulated_restitution(restitution):
    table = Table(surface=Surface(restitution=restitution))
    position = position_of(heads("a", 10, -150, 0), tails("b", 10, -100, 0), table=table)
    striker, target = perform(position, Flick("a", 1100, 0)).settled.coins
    found = restitution_from_ruler(striker.x + 100 + striker.diameter, target.x + 100)
    assert found == pytest.approx(restitution, abs=0.01)


@pytest.mark.parametrize("slid", [(5, 4), (-1, 4), (0, 0), (math.nan, 1), (1, math.inf)])
def test_impossible_distances(slid):
    with pytest.raises(InputError, match="striker"):
        restitution_from_ruler(*slid)


@pytest.mark.parametrize(
    ("measured", "figures"),
    [
        ({"friction": 0.5}, (0.5, 0.6, 0.8)),
        ({"static_friction": 0.12}, (0.1, 0.12, 0.8)),
        ({"friction": 0.4, "static_friction": 0.35}, (0.4, 0.4, 0.8)),
        ({"restitution": 0.5}, (0.25, 0.3, 0.5)),
    ],
)
def test_a_measured_surface(measured, figures):
    surface = measured_surface(Surface(), "kitchen", **measured)
    found = (surface.friction, surface.static_friction, surface.restitution)
    assert found == pytest.approx(figures)
    assert surface.name == "kitchen"
    assert surface.standing == ("measured" if "friction" in measured else "estimate")
    assert ("tilt" in surface.source) == ("static_friction" in measured)


def test_each_figure_of_a_surface_names_its_origin():
    ruled = measured_surface(Surface(), "kitchen", restitution=0.5)
    assert ruled.source.startswith("Sliding friction: copied from wood. Static friction: copied")
    assert "Restitution: measured with a ruler" in ruled.source
    tilted = measured_surface(Surface(), "kitchen", static_friction=0.30573)
    assert (tilted.friction, tilted.static_friction) == (0.255, 0.30573)
    assert "Sliding friction: estimated from the static friction" in tilted.source


def test_a_later_tilt_keeps_a_friction_that_was_filmed():
    filmed = measured_surface(Surface(), "kitchen", friction=0.2)
    tilted = measured_surface(filmed, "kitchen", static_friction=0.33)
    assert (tilted.friction, tilted.static_friction, tilted.standing) == (0.2, 0.33, "measured")


def figures_of(surface):
    return surface.friction, surface.static_friction, surface.restitution


MEASURED = {"friction": 0.18, "static_friction": 0.41, "restitution": 0.6}


@pytest.mark.parametrize("order", list(itertools.permutations(MEASURED)))
def test_measurements_in_any_order_give_one_surface(order):
    surface = Surface()
    for figure in order:
        surface = measured_surface(surface, "St. Ives", **{figure: MEASURED[figure]})
    assert surface == measured_surface(Surface(), "St. Ives", **MEASURED)


def test_a_low_tilt_does_not_replace_a_filmed_friction():
    filmed = measured_surface(Surface(), "desk", friction=0.3)
    tilted = measured_surface(filmed, "desk", static_friction=0.2)
    assert (figures_of(tilted), tilted.standing) == ((0.3, 0.3, 0.8), "measured")
    assert "raised to the sliding friction from 0.2" in tilted.source


def test_a_measured_surface_in_its_owners_words_keeps_its_figures():
    own = Surface("desk", 0.2, 0.37, restitution=0.7, standing="measured", source="By Newton meter")
    assert figures_of(measured_surface(own, "desk", friction=0.22)) == (0.22, 0.37, 0.7)
    assert figures_of(measured_surface(own, "desk", static_friction=0.5)) == (0.2, 0.5, 0.7)


def test_a_figure_set_by_hand_leaves_the_others_measured():
    filmed = measured_surface(Surface(), "desk", friction=0.18)
    tuned = set_by_hand(filmed, replace(filmed, restitution=0.5))
    assert figures_of(measured_surface(tuned, "desk", static_friction=0.4)) == (0.18, 0.4, 0.5)
    assert set_by_hand(filmed, filmed.with_friction(0.5)).standing == "estimate"


def test_a_surface_that_replaces_another_takes_only_what_it_lacks():
    earlier = measured_surface(Surface(), "desk", **MEASURED)
    tilted = measured_surface(Surface(), "desk", static_friction=0.35)
    tuned = set_by_hand(tilted, replace(tilted, restitution=0.9))
    assert figures_of(with_earlier_measurements(tuned, earlier, newer=True)) == (0.18, 0.35, 0.9)
    assert figures_of(with_earlier_measurements(tuned, earlier, newer=False)) == (0.18, 0.41, 0.6)
