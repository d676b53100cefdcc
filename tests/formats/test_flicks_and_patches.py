"""The samples here are frozen: every later release must open them with these values."""

from pathlib import Path

import pytest

from sandbox import Flick, Game, load_record, load_scene
from sandbox.files.settings import load_settings
from sandbox.model.options import AutoFlip, FlipRule

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    "scene",
    [
        lambda: load_scene(HERE / "scene-2-terrain.toml"),
        lambda: load_record(HERE / "record-3-flicks.json").scene,
    ],
    ids=["scene", "record"],
)
def test_a_flick_game_on_patches_and_a_slope(scene):
    table, rules = scene().table, scene().rules
    napkin, ring = table.patches
    assert (table.slope, table.slope_direction) == (2, 270)
    assert (napkin.x, napkin.y, napkin.width, napkin.height, napkin.angle) == (-90, 40, 80, 50, 30)
    assert (napkin.surface.friction, ring.diameter, ring.inner_diameter) == (0.5, 70, 50)
    assert (rules.moves_by, rules.referee.name, rules.on_foul) == ("flick", "flick", "pass")


def test_a_recorded_flick_game():
    record = load_record(HERE / "record-3-flicks.json")
    flicked = [isinstance(turn.gestures[0], Flick) for turn in record.turns]
    assert flicked == [True, False, True, True, True, True]
    assert [turn.verdict.foul for turn in record.turns] == [*[None] * 4, "disturbed", None]
    game = Game.from_record(record)
    assert (game.over, game.winner) == (True, 0)
    assert game.position.coin("5").x == 33.793653152108924


def test_settings_with_the_flick_game_and_the_newer_flips():
    rules = load_settings(HERE / "settings-2-flicks.json").setup.rules()
    assert (rules.moves_by, rules.referee.name, rules.on_foul) == ("flick", "cafe", "pass")
    assert rules.flip == FlipRule("pinned", (0, 2), loser_tokens=1)
    assert rules.auto_flip == (AutoFlip("landed-on"),)
