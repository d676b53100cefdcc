"""The examples in the manual's page on formats are real files."""

import re
from pathlib import Path

from sandbox.files.gestures import load_gestures
from sandbox.files.scenes import load_scene
from sandbox.files.surfaces import load_surface
from tests.cli.running import run

PAGE = (Path(__file__).parents[2] / "docs" / "file-formats.md").read_text(encoding="utf-8")


def example(heading, tmp_path):
    (tmp_path / "example").write_text(
        re.search(rf"## {heading}\n.*?```\w+\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8"
    )
    return tmp_path / "example"


def test_the_examples_open(tmp_path):
    assert [coin.id for coin in load_scene(example("Scenes", tmp_path)).coins] == ["a", "2"]
    assert load_surface(example("Surfaces", tmp_path)).name == "Kitchen table"
    assert len(load_gestures(example("Gestures", tmp_path))) == 4


def test_every_option_of_every_command_is_on_the_page():
    commands = re.findall(r"^  (\w+)  ", run("--help").out, re.MULTILINE)
    options = {
        option for name in commands for option in re.findall(r"--[\w-]+", run(name, "--help").out)
    }
    assert "--whole-table" in options
    assert sorted(option for option in options if option not in PAGE) == []
