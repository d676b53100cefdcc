import math
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.model.errors import MisfitError
from sandbox.model.numbers import read_number, read_whole


@pytest.mark.parametrize(
    ("text", "unit", "meant"),
    [
        (" 12,5 ", "", 12.5),
        ("1.250", "", 1.25),
        ("0,250", "", 0.25),
        ("1,234.5", "", 1234.5),
        ("1.234,5", "", 1234.5),
        ("1\u202f234,5", "", 1234.5),
        ("−２．５", "", -2.5),
        ("2E-3", "", 0.002),
        ("40", "mm", 40),
        ("0.07m", "mm", 70),
        ("４，５ｃｍ", "mm", 45),
        ("3㎝", "mm", 30),
        ("12センチ", "mm", 120),
        ("2 Inches", "mm", 50.8),
        ("1,5 mètre", "mm", 1500),
        ("1e2mm", "mm", 100),
        ("17°", "deg", 17),
        ("17º", "deg", 17),
        ("１７度", "deg", 17),
        ("17 degrés", "deg", 17),
        ("1 rad", "deg", 180 / math.pi),
        ("90 s", "min", 1.5),
        ("250ms", "s", 0.25),
        ("8×", "x", 8),
        ("29,97 Hz", "fps", 29.97),
        ("0.85 m/s", "mm/s", 850),
        ("60 rpm", "rad/s", math.tau),
    ],
)
def test_numbers_as_people_type_them(text, unit, meant):
    assert read_number(text, unit) == pytest.approx(meant, rel=1e-14)


@pytest.mark.parametrize(
    ("text", "unit", "cause"),
    [
        ("1,250", "mm", "could be 1250 or 1.250"),
        ("5 rods", "mm", 'cannot be in "rods". Use mm, cm, m'),
        ("17 mm", "deg", 'cannot be in "mm". Use deg, rad'),
        ("30%", "deg", 'cannot be in "%"'),
        ("0.3 m", "", "with no unit"),
        ("1m50", "mm", "must be a number"),
        ("1,2,3", "", "must be a number"),
        ("1 2", "", "must be a number"),
        ("", "mm", "must be a number"),
        ("nan", "", "finite"),
        ("1e308 km", "mm", "finite"),
        ("9" * 500, "", "must be a number"),
    ],
)
def test_a_refusal_names_the_cause(text, unit, cause):
    with pytest.raises(MisfitError, match=cause):
        read_number(text, unit)


def test_a_comma_is_decimal_where_thousands_are_impossible():
    assert read_number("23,250", "mm", most=200) == 23.25
    assert read_number("1,250 m", "mm", most=10_000) == 1250


def test_whole_numbers():
    assert [read_whole(text) for text in ("１２", "10 000", "1,000,000", "1e3")] == [
        *(12, 10_000, 10**6, 1000)
    ]
    assert read_whole(str(2**62 - 1)) == 2**62 - 1
    for text, cause in (("2.5", "whole"), ("1.000", "ambiguous"), ("3 cm", "no unit")):
        with pytest.raises(MisfitError, match=cause):
            read_whole(text)


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_what_python_prints_is_read_back(number):
    assert read_number(repr(number)) == number


@given(st.text("0123456789.,-+e m°'１²٣\0\n", max_size=12) | st.text(max_size=6))
def test_any_text_is_a_finite_number_or_a_refusal(text):
    with suppress(MisfitError):
        assert math.isfinite(read_number(text, "mm"))
    with suppress(MisfitError):
        assert isinstance(read_whole(text), int)
