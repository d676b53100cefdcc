"""Kept rules in format 1, and the flip keys that scenes of format 2 have gained."""

import shutil
from pathlib import Path

import pytest

from sandbox.files.kept_rules import load_kept_rules, update_kept_rules
from sandbox.files.scenes import load_scene
from sandbox.model.errors import InputError
from sandbox.model.options import AutoFlip, FlipRule

HERE = Path(__file__).parent
BUMP = AutoFlip("landed-on", ["join", "leave"])


def test_kept_rules_open_and_are_written_as_they_were(home):
    shutil.copy(HERE / "rules-1.json", home / "rules.json")
    last_chance = FlipRule("mover", None, stuck_only=True, toss=True)
    assert load_kept_rules() == {"Dernière chance": last_chance, "Bump": BUMP}
    update_kept_rules(lambda kept: kept)
    assert (home / "rules.json").read_bytes() == (HERE / "rules-1.json").read_bytes()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 2}', "format 2"),
        ('{"rules": [{"name": "a"', "line 1"),
        ('{"rules": [{"name": "a"}]}', '"a" must have either'),
        ('{"rules": [{"name": "a", "flip": {"style": "any", "tokens": [1, 2, 3]}}]}', '"a" must'),
        ('{"rules": [{"name": "a", "auto_flip": [{"coin": "mvoed"}]}]}', 'mean "moved"'),
    ],
)
def test_a_file_that_cannot_be_read_says_why_and_is_never_written_over(home, text, cause):
    (home / "rules.json").write_text(text)
    with pytest.raises(InputError, match=f"rules.json.*{cause}"):
        update_kept_rules(lambda kept: kept | {"Bump": BUMP})
    assert (home / "rules.json").read_text() == text


def test_a_scene_with_every_new_flip_key_opens():
    rules = load_scene(HERE / "scene-2-flips.toml").rules
    assert rules.flip == FlipRule("pinned", (0, 1, 2), loser_tokens=1)
    assert rules.auto_flip == (BUMP, AutoFlip("left"))
