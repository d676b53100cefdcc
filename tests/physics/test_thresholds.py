"""No outcome depends on where in a step it falls."""

import pytest

from benchmarks.physics_thresholds import CHECKS, error_of
from support.hits import Hit


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_each_stated_error_holds(check):
    figures = check(quick=True)
    assert figures
    assert [figure for figure in figures if not figure.met] == []


@pytest.mark.parametrize("target", ["coin", "cup", "rim"])
@pytest.mark.parametrize(
    ("speed", "gap", "friction"), [(850, 7, 0.25), (300, 20, 0), (480, 10, 0), (1, 1, 0)]
)
def test_a_hit_at_the_very_end_of_a_step_bounces(target, speed, gap, friction):
    assert error_of(Hit(target, speed, gap, friction=friction)) < 1e-6
