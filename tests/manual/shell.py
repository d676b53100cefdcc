"""Runs a command line of the manual in this process, on a small budget.

`coin-clusters` really runs. The window closes after its first picture, the server listens on a free
port of this machine alone and stops once it has answered, and the lab plays two cheap games of each
variant. What would install something or take minutes is run only as far as its own function says.
"""

import argparse
import importlib
import importlib.util
import re
import shlex
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock, patch

import pytest

from sandbox.bots import analysis as budgets
from sandbox.cli import serve
from sandbox.lab import run as lab
from sandbox.lab.experiment import weakened
from sandbox.lab.games import play_task
from sandbox.lab.reading import load_experiment
from sandbox.lab.rule_test import load_rule_test
from sandbox.server.addresses import LOOPBACK
from sandbox.server.hosting import GameServer
from support.driver import Driver
from support.serving import http
from tests.cli.running import run
from tests.manual.pages import ROOT
from tests.manual.props import provide

_OUTPUTS = ("--out", "--record", "--gif", "--picture", "--plot", "--save", "--trace", "--impacts")
_FEW_GAMES = 20  # an experiment this short is played whole
_WEAKER = 64  # times smaller budgets, in the lab


class _ParsedError(Exception):
    """Stops a benchmark once it has accepted its options."""


class _BriefServer(GameServer):
    """Whatever address was asked for, nothing is opened to the network."""

    def __init__(self, folder, host, port, public):
        super().__init__(Path("tables"), LOOPBACK, 0, public)

    def wait(self):
        if not self._uvicorn.should_exit:
            assert http.get(f"http://{LOOPBACK}:{self.address.port}/").status_code == 200
        else:
            super().wait()


class Shell:
    """`display` is called before a window opens."""

    def __init__(self, monkeypatch, display):
        self._display = display
        monkeypatch.setattr("sandbox.window.launch.run", self._open_window)
        monkeypatch.setattr(serve, "GameServer", _BriefServer)
        monkeypatch.setattr(serve, "signal", Mock())  # the tests keep their own handlers
        monkeypatch.setattr(sys, "setswitchinterval", Mock())
        monkeypatch.setitem(budgets.PLAYOUTS, "strong", 1_000)
        monkeypatch.setattr(budgets, "MASTER_NODES", 1_000)
        monkeypatch.setattr(lab, "load_experiment", _cheap_experiment)
        monkeypatch.setattr(lab, "load_rule_test", lambda s: _cheap_experiment(s, load_rule_test))
        monkeypatch.setattr(lab, "play_in_pool", _play_here)

    def run(self, line):
        """What the command printed."""
        match shlex.split(line, comments=True):
            case ["coin-clusters", *arguments]:
                return _coin_clusters(arguments)
            case ["python", "run.py", *arguments]:
                _launcher(arguments)
            case ["python", "-m", module, *arguments] if module.startswith("benchmarks."):
                _benchmark(module, arguments)
            case ["python", "-m", "sandbox.presenters.warmup"]:
                _benchmark("sandbox.presenters.warmup", [])
            case ["pip", "install", requirement]:
                _requirement(requirement)
            case ["bash", script]:
                _script(script)
            case _:
                pytest.fail(f"no test knows how to run this command: {line}")
        return ""

    def _open_window(self, begin, language=None):
        self._display()
        with Driver((900, 600), language) as window:
            begin(window.app.go)
            window.wait_for_jobs()
            window.frames(2)
            window.draw()
            assert window.app.form.written


def _coin_clusters(arguments):
    outputs = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before in _OUTPUTS:
            outputs.append(Path(word))
        else:
            provide(word)
    result = run(*arguments)
    assert result.status == 0, result.err
    if arguments[:1] != ["play"]:  # the window writes its record only after a turn
        assert [path for path in outputs if not path.exists()] == []
    return result.out


def _cheap_experiment(given, load=load_experiment):
    if (plan := load(given)) is None:
        return None
    games = plan.games if plan.games <= _FEW_GAMES else 2
    return replace(plan, games=games, long_games=2, variants=tuple(map(_cheap, plan.variants)))


def _cheap(variant):
    def weak(player):
        return weakened(player, _WEAKER)

    skill = variant.skill
    return replace(
        variant,
        players=tuple(map(weak, variant.players)),
        skill=skill and replace(skill, stronger=weak(skill.stronger), weaker=weak(skill.weaker)),
        analysis=variant.analysis and min(variant.analysis, 4),
        solving=variant.solving and replace(variant.solving, nodes=50),
        recheck=variant.recheck and _cheap(variant.recheck),
        ladder=(),
        proof=None,
    )


def _play_here(plan, tasks, keep, workers):
    for task in tasks:
        keep(play_task(plan, task))


def _launcher(arguments):
    """It installs nothing, and does not start the tests from within the tests."""
    spec = importlib.util.spec_from_file_location("launcher", ROOT / "run.py")
    spec.loader.exec_module(launcher := importlib.util.module_from_spec(spec))
    started = []

    def python(_flag, module, *rest, folder=None):
        started.append(module)
        if module == "sandbox":
            _coin_clusters(list(rest))
        return 0

    with patch.multiple(launcher, prepare=lambda *_: None, python=python, has_display=lambda: True):
        assert launcher.main(arguments) == 0
    assert started[-1:] == ["pytest" if arguments[:1] == ["test"] else "sandbox"]


def _benchmark(name, arguments):
    """It is imported, and must know its options. Its own work takes minutes."""
    module = importlib.import_module(name)
    if hasattr(module, "__path__"):  # a package
        module = importlib.import_module(f"{name}.__main__")
    source = Path(module.__file__).read_text("utf-8")
    assert '__name__ == "__main__"' in source
    if "parse_args" not in source:
        assert all(f'"{word}"' in source for word in arguments if word.startswith("-"))
        return
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser, *_):
        parse(parser, arguments)
        raise _ParsedError

    with (
        patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop),
        patch.object(sys, "argv", [name, *arguments]),
        pytest.raises(_ParsedError),
    ):
        module.main()


def _requirement(requirement):
    """It must be this project, with extras that it has. CI installs the wheel."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    name, *extras = re.split(r"[\[,]", requirement.removesuffix("]"))
    assert name in (".", project["name"])
    assert set(extras) <= set(project["optional-dependencies"])


def _script(script):
    """Only its syntax is checked, since it runs these tests."""
    assert (ROOT / script).is_file()
    if sys.platform != "win32":
        subprocess.run(["bash", "-n", ROOT / script], check=True)
