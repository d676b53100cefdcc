"""The lab tells a plug-in that has changed from one that has not, in another process too."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.files.plugins import load_plugins
from sandbox.lab.fingerprints import fingerprints
from tests.cli.running import ROOT

PLUGIN = """
import importlib, json, numpy
from pathlib import Path
from own_rules import limits

WEIGHT = json.loads(Path(__file__).with_name("weight.json").read_text())

class Mine:
    name = "mine"

    def choose(self, state, seed):
        import own_late.inner
        return importlib.import_module("own_dyn").pick(state, limits, WEIGHT)
"""
MODULES = (
    "own_rules/__init__",
    "own_rules/limits",
    "own_rules/deep",
    "own_late/inner",
    "own_dyn",
)


@pytest.fixture
def printed(tmp_path, monkeypatch):
    """The fingerprints of a plug-in whose modules lie beside it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in (*MODULES, "own_unused"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(f"{name}.py").write_text("from . import deep\n" if "limits" in name else "")
    Path("weight.json").write_text("1")
    Path("mine.py").write_text(PLUGIN)
    yield lambda: fingerprints(*load_plugins(Path("mine.py")))
    for name in [name for name in sys.modules if name.startswith("own_")]:
        del sys.modules[name]


@pytest.mark.parametrize("name", ["mine", *MODULES, "own_unused"])
def test_its_text_counts_and_that_of_each_module_that_it_imports(printed, name):
    before, path = printed(), Path(f"{name}.py")
    path.write_text(path.read_text() + "LIMIT = 3\n")
    changed = [part for part, digest in printed().items() if before[part] != digest]
    module = f"the module {name.removesuffix('/__init__').replace('/', '.')}"
    assert changed == {"mine": ["the text"], "own_unused": []}.get(name, [module])
    assert len(before) == len(MODULES) + 2  # and no library


def test_a_value_that_it_reads_as_it_loads_counts(printed):
    before = printed()
    Path("weight.json").write_text("2")
    (plugin,) = load_plugins(Path("mine.py").absolute())  # another name, so that it runs again
    assert fingerprints(plugin)["the code or the values"] != before["the code or the values"]


SCRIPT = """
import dataclasses, enum, functools, random, re
import numpy, sandbox
from sandbox.lab.fingerprints import fingerprints

GAMES, LIMIT, WORDS = 100, 5, {"a", "b", "c"}

class Mood(enum.Enum):
    CALM = 1

@functools.cache
def bound():
    return LIMIT

@dataclasses.dataclass
class Mine(sandbox.HouseRule):
    most: int
    name = "mine"

    def __post_init__(self):
        self.held = random.Random(), numpy.arange(4), re.compile("x"), Mood.CALM, self

    def allows(self, state, move):
        return len(move.touches) < self.most + bound() and move.coin not in WORDS

print(fingerprints(Mine(2)))
"""


def test_of_a_script_only_what_the_plugin_uses_counts(tmp_path):
    changes = [("", ""), ("100", "200"), ("100, 5", "100, 6"), ("Mine(2)", "Mine(3)")]
    changes += [(" < ", " <= "), ("arange(4)", "arange(5)")]
    found = []
    for number, (old, new) in enumerate(changes):
        (script := tmp_path / f"{number}.py").write_text("\n" * number + SCRIPT.replace(old, new))
        env = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONHASHSEED": str(number)}
        found.append(subprocess.check_output([sys.executable, script], env=env, timeout=120))
    assert found[0] == found[1] and len(set(found)) == len(changes) - 1
