import subprocess
import sys
import threading

import pytest

from sandbox.cli.running import compiling_for
from sandbox.jit import precompile
from sandbox.jit.kernels import KERNELS, _before_compiling
from sandbox.presenters import warmup
from sandbox.presenters.warmup import PARTS, PHYSICS, PLAY, SEARCH, SOLVER, Warmup
from tests.cli.running import ROOT

# It ends one part for each line that it is sent.
STAND_IN = """
import sys
for part in sys.argv[1:]:
    sys.stdin.readline()
    print(part, flush=True)
"""


@pytest.fixture
def workers(monkeypatch):
    """Stand-ins for the compiling processes, by the parts that each was given."""
    started, popen = {}, subprocess.Popen

    def start(command, **options):
        parts = command[command.index("--worker") + 1 :]
        options["stdin"] = subprocess.PIPE
        started[" ".join(parts)] = popen([sys.executable, "-c", STAND_IN, *parts], **options)
        return started[" ".join(parts)]

    monkeypatch.setattr(precompile.subprocess, "Popen", start)
    monkeypatch.setattr(precompile.os, "cpu_count", lambda: 2)
    return started


def test_parts_compile_side_by_side_and_the_share_follows_them(workers):
    own, shares = Warmup(), []

    def show(share):
        if share not in shares:
            shares.append(share)
            worker = workers[("rules", "paths", "physics")[len(shares) - 1]]
            print(file=worker.stdin, flush=True)

    own.compile(PLAY, show)
    counts = [sum(own.part_of(kernel) is part for kernel in KERNELS) for part in PLAY]
    assert shares == [0, counts[2] / sum(counts), (counts[1] + counts[2]) / sum(counts)]
    assert own.share is None


def test_closing_stops_the_workers_and_frees_whoever_waits(workers):
    own = Warmup()
    own.compile((SEARCH, SOLVER), lambda _: threading.Thread(target=own.close).start())
    assert workers["search solver"].wait(60) != 0
    own.compile((PHYSICS,))
    assert list(workers) == ["search solver"]


def test_a_command_compiles_what_it_will_need_and_leaves_the_solver(monkeypatch):
    asked = []
    monkeypatch.setattr(Warmup, "compile", lambda _, parts, show: asked.append(parts))
    with compiling_for("match"):
        _before_compiling.get()("sandbox.rules.generator.any_move")
    with compiling_for("moves"):
        _before_compiling.get()("sandbox.rules.generator.any_move")
    assert asked == [[*PLAY, SEARCH], [warmup.RULES]]


def test_after_the_warmup_a_game_loads_no_other_kernel():
    Warmup().load(PARTS)
    script = """
import sys
from sandbox import bot, load_scene, play_match
from sandbox.jit.kernels import KERNELS
from sandbox.presenters.warmup import PLAY, SEARCH, SOLVER

def loaded():
    names = (kernel.rpartition(".") for kernel in KERNELS)
    kernels = {name: getattr(sys.modules[module], name) for module, _, name in names}
    return {(name, types) for name, kernel in kernels.items() for types in kernel.signatures}

for parts, level in ((PLAY, "random"), ([SEARCH], "easy"), ([SOLVER], bot("master", nodes=3000))):
    for part in parts:
        part.exercise()
    before = loaded()
    play_match(load_scene("default"), [level] * 2, 1)
    assert loaded() == before, (level, {name for name, _ in loaded() - before})
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
