from dataclasses import replace

import pytest

from sandbox.lab.summary import command_for
from tests.lab.made_up import loaded


@pytest.mark.parametrize(("platform", "quote"), [("linux", "'"), ("win32", '"')])
def test_the_command_is_quoted_for_the_systems_shell(tmp_path, monkeypatch, platform, quote):
    experiment = replace(loaded(tmp_path), source="mon essai.toml")
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", platform)
        command = command_for(experiment)
    name = f"{quote}mon essai.toml{quote}"
    assert command == f"coin-clusters lab {name} --games 6 --seed 0 --out lab-mon-essai"
