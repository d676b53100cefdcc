"""One declaration serves a program's arguments, files and forms."""

from dataclasses import MISSING, dataclass, replace
from typing import Annotated

import pytest

from sandbox.files.keys import from_data, keys_of, to_data
from sandbox.files.scenes import load_scene
from sandbox.files.scores import score_key
from sandbox.model.coin import Face
from sandbox.model.errors import InputError
from sandbox.model.schema import Checked, Length, Limit, Limits, OneOf, fields_of


@dataclass(frozen=True)
class Mat(Checked):
    width: Annotated[Length, Limits(10, 500)]
    up: Face = Face.HEADS
    uses: Annotated[Limit, Limits(1, 9)] = 3
    colours: Annotated[
        tuple[Annotated[str, OneOf(lambda: ("red", "blue"))], ...], Limits(0, 2)
    ] = ()


def test_a_form_can_read_what_is_declared():
    width, up, uses, colours = fields_of(Mat).values()
    assert (width.type, width.unit, width.least, width.most) == (float, "mm", 10, 500)
    assert (width.default, width.choices) == (MISSING, ())
    assert (up.choices, up.default) == (("heads", "tails"), Face.HEADS)
    assert (uses.type, uses.unlimited, uses.most) == (int, True, 9)
    assert (colours.many, colours.choices, colours.most) == (True, ("red", "blue"), 2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"width": 501}, "width must be from 10 to 500 mm, not 501"),
        ({"width": 10, "uses": 0}, "uses must be from 1 to 9, not 0"),
        ({"width": 10, "colours": ["red"] * 3}, "colours has 3 entries. The limit is 2"),
    ],
)
def test_a_program_and_a_file_meet_the_same_limits(keys, message):
    for make in (lambda: Mat(**keys), lambda: from_data(keys, Mat)):
        with pytest.raises(InputError) as caught:
            make()
        assert str(caught.value) == message


def test_what_is_written_reads_back():
    mat = from_data({"Width": "5 cm", "uses": "Unlimited", "colours": [" RED"]}, Mat)
    assert mat == Mat(50, uses=None, colours=["red"])
    assert to_data(mat, always=()) == {"width": 50, "uses": "unlimited", "colours": ("red",)}
    assert from_data(to_data(mat), Mat) == mat


def test_a_files_own_keys_stand_beside_the_models():
    keys = keys_of(Mat, without=["up"], optional=["width"], preset=str)
    assert from_data({"preset": "bar", "uses": None}, keys) == {"preset": "bar"}
    with pytest.raises(InputError, match="width must be from 10"):
        from_data({"width": 1}, keys)
    with pytest.raises(InputError, match='unknown key "up"'):
        from_data({"up": "heads"}, keys)


def test_a_challenge_keeps_the_key_that_its_best_score_was_stored_under():
    stored = {
        "challenges/01-circle": "50bf00250ca18d2a",
        "challenges/05-bank": "37a24a6610c5f96e",
        "challenges/04-brink": "5c402b8bdeb7a612",
    }
    keys = {name: score_key(replace(load_scene(name), name="mine")) for name in stored}
    assert keys == stored
