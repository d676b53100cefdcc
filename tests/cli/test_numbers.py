import pytest

from sandbox.cli.options import read_clock, read_size
from sandbox.model.errors import InputError


@pytest.mark.parametrize(
    ("text", "meant"),
    [("3+2", (180, 2)), ("1,5", (90, 0)), ("90s + 2s", (90, 2)), ("３分＋２秒", (180, 2))],
)
def test_a_clock(text, meant):
    assert read_clock(text) == meant


@pytest.mark.parametrize("text", ["0", "-3", "3+", "3+-1", "3+0.5", "3 cm", "3+2+1", "1e308"])
def test_a_clock_that_is_none(text):
    with pytest.raises(InputError, match="as in 3"):
        read_clock(text)


@pytest.mark.parametrize("text", ["640x480", "６４０×４８０", "640px X 480px", "640,480"])
def test_a_size(text):
    assert read_size(text) == (640, 480)
