import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.files.documents import write_document
from sandbox.files.gestures import aimed_at, data_from_gesture, load_gestures
from sandbox.model.errors import InputError
from sandbox.model.gesture import Drag, Flick, Flip, Push
from support.coins import heads, position_of
from tests.files.strategies import gestures


def load(tmp_path, *entries):
    (tmp_path / "g.json").write_text(json.dumps({"gestures": entries}))
    return load_gestures(tmp_path / "g.json")


def test_defaults_and_forms_that_people_type(tmp_path):
    assert load(
        tmp_path,
        {"Type": " Drag", "coin": 1, "path": [["1,5", 2]]},
        {"type": "PUSH", "path": [[0, 0]]},
        {"type": "flick", "coin": "a ", "speed": "600", "angle": 180},
    ) == (Drag("1", ((1.5, 2),), 150, True), Push(((0, 0),), 100), Flick("a", 600, math.pi, 0))


@given(gestures("a"), st.sampled_from(["g.json", "g.toml"]))
def test_a_saved_gesture_opens_as_it_was(tmp_path, gesture, name):
    write_document(tmp_path / name, {"gestures": [data_from_gesture(gesture)]})
    assert load_gestures(tmp_path / name) == (gesture,)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"coin": "a"}, 'the key "type" is missing'),
        ({"type": "flik"}, 'Did you mean "flick"'),
        ({"type": "flip", "coins": "a"}, 'Did you mean "coin"'),
        ({"type": "flick", "coin": "a", "speed": 10_001}, "speed must be from 0 to 10,000 mm/s"),
        ({"type": "flick", "coin": "a", "speed": 1, "offset": 2}, "offset must be from -1 to 1"),
        ({"type": "push", "path": []}, "path cannot be empty"),
        ({"type": "push", "path": [[0, 0]] * 10_001}, "The limit is 10,000"),
        ({"type": "push", "path": [0, 0]}, "path: entry 1 must be a list of 2 values"),
        ({"type": "push", "path": [[0, 0]], "speed": 0}, "speed must be from 1"),
        ({"type": "stroke", "samples": [[5, 0, 0]], "lift": 2}, "must rise"),
    ],
)
def test_a_bad_gesture_is_named_by_its_number(tmp_path, entry, message):
    with pytest.raises(InputError, match=rf"g\.json: gesture 2: .*{message}"):
        load(tmp_path, {"type": "flip", "coin": "a"}, entry)


def test_a_coins_case_is_forgiven_only_where_one_coin_fits():
    position = position_of(heads("a", 1, 0, 0), heads("Bb", 1, 30, 0), heads("bB", 1, 60, 0))
    assert aimed_at(position, [Flip("A"), Flip("bB")]) == (Flip("a"), Flip("bB"))
    with pytest.raises(InputError, match='gesture 1: there is no coin "bb"'):
        aimed_at(position, [Flip("bb")])
