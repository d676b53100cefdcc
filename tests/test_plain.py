"""Plain Python and machine code give the same answers, to the last bit."""

import ast
import gc
import inspect
import math
import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import sandbox
from sandbox import Drag, Flick, Game, Push, analyse, load_scene, play_match, simulate_flicks
from sandbox.jit import plain
from sandbox.jit.kernels import kernel
from sandbox.jit.workarounds import Kernel
from sandbox.model.options import FlipRule, FlipStyle, MovesBy
from sandbox.physics.perform import perform
from sandbox.presenters import warmup
from sandbox.rules.board import new_rng, pair_key, random_share
from tests.cli.running import ROOT


def arrays_in(value):
    if isinstance(value, tuple):
        return [array for each in value for array in arrays_in(each)]
    value = value.base if isinstance(value, np.void) else value
    return [value] if isinstance(value, np.ndarray) and value.flags.writeable else []


def require_same(ours, theirs, place):
    """Bit for bit, but for the padding in a record and the sign of a nan."""
    assert type(ours) is type(theirs), place
    if isinstance(ours, tuple):
        for number, pair in enumerate(zip(ours, theirs, strict=True)):
            require_same(*pair, f"{place}[{number}]")
        return
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), place
    if ours.tobytes() == theirs.tobytes():
        return
    if ours.dtype.names:
        for name in ours.dtype.names:
            require_same(ours[name], theirs[name], f"{place}.{name}")
        return
    differs = (ours != theirs) | (np.signbit(ours) != np.signbit(theirs))
    differs &= ~(np.isnan(ours) & np.isnan(theirs))
    assert not differs.any(), (place, ours[differs][:3].tolist(), theirs[differs][:3].tolist())


@pytest.fixture
def compared(monkeypatch):
    """Calls of a kernel run both ways, and must leave the same in every array. It counts them."""
    calls, checked, machine_code = Counter(), Counter(), Kernel.__call__

    def both(kernel, *arguments, **named):
        name = kernel.__name__
        calls[name] += 1
        if calls[name] < checked[name] ** 2:  # ever fewer, to keep the test short
            return machine_code(kernel, *arguments, **named)
        checked[name] += 1
        arrays = arrays_in((*arguments, *named.values()))
        before = [each.copy() for each in arrays]
        ours = run_plain(kernel, arguments, named)
        after = [each.copy() for each in arrays]
        for array, saved in zip(arrays, before, strict=True):
            array[...] = saved
        theirs = machine_code(kernel, *arguments, **named)
        require_same(ours, theirs, name)
        require_same(tuple(after), tuple(arrays), f"{name}'s arrays")
        return theirs

    monkeypatch.setattr(Kernel, "__call__", both)
    return checked


def run_plain(kernel, arguments, named):
    bound = inspect.signature(kernel.py_func).bind(*arguments, **named)
    bound.apply_defaults()
    return plain.run(kernel.py_func, *bound.args)


def with_rules(name, **changes):
    scene = load_scene(name)
    return replace(scene, rules=replace(scene.rules, **changes))


def test_the_kernels_of_the_warmup_agree(compared):
    warmup.call_every_kernel()
    assert {"next_step", "run_search", "search", "_search", "_play_shots"} <= set(compared)


@pytest.mark.parametrize(
    "scene",
    [
        load_scene("cafe-table"),
        with_rules("default", flip=FlipRule(FlipStyle.MOVER, toss=True), players=3),
    ],
    ids=["obstacles", "tosses"],
)
def test_a_game_agrees(compared, scene):
    play_match(scene, ["easy"] * scene.rules.players, 5)
    assert compared["run_search"] > 2
    assert compared["next_step"] > 20


def test_the_flick_game_agrees(compared):
    scene = with_rules("lessons/count", moves_by=MovesBy.FLICK)
    play_match(scene, ["easy", "medium"], 2)
    assert compared["_play_shots"] > 2


@pytest.mark.parametrize("name", ["row", "incline", "two-surfaces", "challenges/14-beer-mat"])
def test_the_physics_agrees(compared, name):
    position = load_scene(name).position(0)
    coin = position.coins[0]
    ahead = coin.x + 60, coin.y + 3
    push = Push(((coin.x - coin.radius - 10, coin.y + 2), ahead))
    for gesture in (Flick(coin.id, 700, 0.02, 0.4), Drag(coin.id, (ahead,)), push):
        perform(position, gesture)
    simulate_flicks(position, coin.id, 600, [0.0, 0.3, 2.0], -0.3)
    assert compared["next_step"] > 10


def test_the_solver_agrees(compared):
    scene = with_rules("lessons/count", flip=FlipRule(FlipStyle.MOVER, toss=True))
    analyse(Game(scene).state, 200)
    assert compared["search"] > 1


def test_the_learning_environment_agrees(compared):
    pytest.importorskip("pettingzoo")
    env, rng = sandbox.env(), np.random.default_rng(3)
    env.reset(seed=3)
    for _ in env.agent_iter():
        seen, _, ended, cut, _ = env.last()
        env.step(None if ended or cut else rng.choice(np.flatnonzero(seen["action_mask"])))
    assert compared.total() > 10


def test_a_seed_gives_the_same_record_with_no_machine_code(tmp_path):
    script = """
import sys
from sandbox import load_scene, play_match, save_record
from sandbox.jit.kernels import KERNELS
save_record(play_match(load_scene("puzzles/05"), ["easy", "easy"], 11), sys.argv[1])
print(any(kernel.signatures for kernel in KERNELS))
"""
    for name, disabled, compiled in (("plain", "1", b"False"), ("compiled", "0", b"True")):
        command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script, tmp_path / name]
        env = os.environ | {"NUMBA_DISABLE_JIT": disabled}
        assert subprocess.check_output(command, cwd=ROOT, env=env).strip() == compiled
    assert (tmp_path / "plain").read_bytes() == (tmp_path / "compiled").read_bytes()


def splitmix(bits):
    """Steele, Lea and Flood's mixer, in integers that never overflow."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> shift) * factor % 2**64
    return bits ^ bits >> 31


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [0, 1, 2**63 - 1, -5])
def test_random_numbers_are_splitmix_either_way(seed):
    ours, theirs, state = new_rng(seed), new_rng(seed), splitmix(seed % 2**63)
    for _ in range(200):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        right = (splitmix(state) >> 11) / 2**53
        assert plain.run(random_share.py_func, ours) == random_share(theirs) == right


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("number", [7, -7, 2**62, -(2**63), 2**63 - 1])
def test_integers_overflow_alike(number):
    require_same(plain.run(pair_key.py_func, number, 3), pair_key(number, 3), "key")


@kernel
def awkward(x, y):
    share = x
    share /= y
    turned = complex(x, 1.0) / complex(3.0, y)
    return x**2, x**3, x**7, share, math.sqrt(x), math.acos(y), math.hypot(x, y), turned.real


@pytest.mark.filterwarnings("error")
def test_floats_round_alike_and_never_raise():
    pairs = np.random.default_rng(1).normal(size=(5000, 2)).tolist()
    for pair in [*pairs, (1.0, 0.0), (1.0, -0.0), (0.0, 0.0), (1e200, 2.0), (math.nan, 1.0)]:
        require_same(plain.run(awkward.py_func, *pair), awkward(*pair), str(pair))


@kernel
def doubled(x):
    return 2 * x


def test_a_kernels_source_is_read_while_other_code_parses():
    """Another thread may get its turn during a collection, as this callback does."""

    def parse(*_):
        ast.parse("1")

    thresholds = gc.get_threshold()
    gc.callbacks.append(parse)
    gc.set_threshold(20)
    try:
        assert plain.run(doubled.py_func, 21) == 42
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(parse)
    assert gc.isenabled()
