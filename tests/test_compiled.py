"""The compile cache, on a project of two kernels that runs in a process of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import sandbox
from sandbox.jit.kernels import KERNELS, sources_of

PACKAGE = Path(sandbox.__file__).parent
KERNELS_SOURCE = """
from sandbox.jit.kernels import kernel
from sandbox.factor import FACTOR

@kernel
def times(number, factor=FACTOR):
    return factor * number

@kernel
def answer(number):
    return times(number) + times(0) + times(1, factor=0)
"""
SCRIPT = """
from sandbox.jit.kernels import before_compiling
from sandbox.kernels import answer

with before_compiling(lambda name: print(name.rpartition(".")[2])):
    print(answer(21))
"""
COLD = ["answer", "times", "times", "42"]  # once with the default factor, and once with its own


class Project:
    def __init__(self, folder):
        self.folder, self.package = folder, folder / "sandbox"
        self.package.mkdir(parents=True)
        for name in ("jit/kernels.py", "jit/workarounds.py", "model/folders.py"):
            (self.package / name).parent.mkdir(exist_ok=True)
            shutil.copy(PACKAGE / name, self.package / name)
        (self.package / "__init__.py").touch()
        (self.package / "kernels.py").write_text(KERNELS_SOURCE)
        self.set_factor(2)

    def set_factor(self, factor):
        (self.package / "factor.py").write_text(f"FACTOR = {factor}")

    def cached(self):
        return sorted(self.package.rglob("*.nbc"))

    def run(self, first="", **env):
        """The kernels that were compiled, then the answer; and what it said on standard error."""
        plain = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
        command = [sys.executable, "-B", "-c", first + SCRIPT]
        done = subprocess.run(
            command, cwd=self.folder, env=plain | env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.split(), done.stderr


@pytest.fixture(scope="module")
def compiled_once(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("compiled"))
    assert project.run() == (COLD, "")
    return project


@pytest.fixture
def project(compiled_once, tmp_path):
    copy = Project(tmp_path)
    shutil.copytree(compiled_once.package / "__pycache__", copy.package / "__pycache__")
    return copy


def test_a_block_of_zeros_in_a_cached_file_is_never_run(project):
    for path in project.cached():
        data = path.read_bytes()
        middle = len(data) // 2
        path.write_bytes(data[:middle] + bytes(512) + data[middle + 512 :])
    said, warning = project.run()
    assert said == COLD
    assert "cache was damaged" in warning
    assert project.run() == (["42"], "")


def test_a_kernel_is_built_from_its_cached_callees(project):
    (entry,) = [path for path in project.cached() if ".answer." in path.name]
    entry.unlink()
    assert project.run() == (["answer", "42"], "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_old_code_does_not_outlive_an_upgrade_on_a_full_disk(project):
    project.set_factor(3)
    little_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    said, warning = project.run(little_room)
    assert said[-1] == "63"
    assert "cache cannot be written" in warning
    old = project.cached()
    for path in old:
        os.utime(path, (0, 0))
    assert project.run() == ([*COLD[:-1], "63"], "")
    assert len(project.cached()) == len(old)
    assert not set(project.cached()) & set(old)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder")
def test_a_read_only_install_uses_the_users_folder_or_else_none(tmp_path):
    project = Project(tmp_path)
    blocked = project.package / "__pycache__"
    blocked.touch()  # a file in the way stops root too, as a read-only folder would not
    loops_on_windows = "import numba, tempfile; tempfile.TemporaryFile = None"
    assert project.run(loops_on_windows, XDG_CACHE_HOME=str(tmp_path / "user")) == (COLD, "")
    assert list((tmp_path / "user" / "coin-clusters").glob("*.nbc"))
    said, warning = project.run(XDG_CACHE_HOME=str(blocked))
    assert said == ["42"]
    assert "cache cannot be written" in warning


def test_the_stamp_covers_every_file_that_a_kernel_imports():
    import sandbox.presenters.warmup  # noqa: F401 (it brings the kernels)

    graph = grimp.build_graph("sandbox", cache_dir=None)
    modules = {kernel.rpartition(".")[0] for kernel in KERNELS}
    assert {"sandbox.bots.alphabeta", "sandbox.physics.step"} <= modules
    for module in modules:
        stamped = sources_of(Path(sys.modules[module].__file__))
        imported = graph.find_upstream_modules(module)
        assert {"sandbox.jit.workarounds"} < imported
        assert {Path(sys.modules[name].__file__) for name in imported} <= stamped, module
