import subprocess
import sys

from tests.cli.running import ROOT


def test_after_the_warmup_a_game_loads_no_other_kernel():
    script = """
from sandbox import bot, load_scene, play_match
from sandbox.jit.kernels import KERNELS
from sandbox.presenters.warmup import call_every_kernel, warm_up

def loaded():
    return {(kernel.__name__, types) for kernel in KERNELS for types in kernel.signatures}

master = bot("master", nodes=3000)
for prepare, levels in ((warm_up, ["random"]), (call_every_kernel, ["easy", master])):
    prepare()
    before = loaded()
    for level in levels:
        play_match(load_scene("default"), [level] * 2, 1)
        assert loaded() == before, (level, {name for name, _ in loaded() - before})
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
