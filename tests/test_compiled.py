"""The compile cache, on a project of two kernels that runs in a process of its own."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import filelock
import grimp
import pytest

import sandbox
from sandbox.jit.kernels import KERNELS, sources_of
from sandbox.model.folders import ASSETS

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
from sandbox.jit import background
from sandbox.kernels import answer

def tell():
    print(answer(21), "compiled" if answer.signatures else "plain")

tell()
"""
THEN_WAIT = """
background.wait_for(answer)
tell()
print("here" if answer.stats.cache_misses else "elsewhere")
"""
WARM = ["42", "compiled"]
COLD = ["42", "plain", "42", "compiled", "elsewhere"]


class Project:
    def __init__(self, folder):
        self.folder, self.package = folder, folder / "sandbox"
        self.package.mkdir(parents=True)
        for name in ("jit", "model"):
            shutil.copytree(PACKAGE / name, self.package / name)
        shutil.copytree(ASSETS / "languages" / "en", folder / "assets" / "languages" / "en")
        (self.package / "__init__.py").touch()
        (self.package / "kernels.py").write_text(KERNELS_SOURCE)
        self.set_factor(2)

    def set_factor(self, factor):
        (self.package / "factor.py").write_text(f"FACTOR = {factor}")

    def cached(self):
        return sorted(self.package.rglob("*.nbc"))

    def start(self, script, **env):
        own = ("NUMBA", "COIN_CLUSTERS_COMPILE", "PYTHONPATH")
        env = {name: value for name, value in os.environ.items() if not name.startswith(own)} | env
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", script], cwd=self.folder, env=env, **pipes)

    def run(self, script=SCRIPT + THEN_WAIT, **env):
        """The words that it printed, and what it said on standard error."""
        process = self.start(script, **env)
        said, warning = process.communicate()
        assert process.returncode == 0, warning
        return said.split(), warning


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
    assert project.run(SCRIPT) == (WARM, "")


def test_a_kernel_is_built_from_its_cached_callees(project):
    (entry,) = [path for path in project.cached() if ".answer." in path.name]
    entry.unlink()
    written = {path: path.stat().st_ino for path in project.cached()}
    assert len(written) == 2  # `times` with the default factor, and with its own
    assert project.run() == (COLD, "")
    assert {path: path.stat().st_ino for path in written} == written


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["", "os.kill(os.getpid(), 9)"], ids=["ends", "is killed"])
def test_a_program_neither_waits_for_its_one_compiler_nor_leaves_it_behind(tmp_path, ending):
    project = Project(tmp_path)
    script = f"""
import os, pathlib
answer(1), answer(2.0)
print(pathlib.Path(f"/proc/self/task/{{os.getpid()}}/children").read_text(), flush=True)
{ending}
"""
    with filelock.FileLock(project.package / "__pycache__" / "rules.lock"):  # holds up compiling
        *said, compiler = project.start(SCRIPT + script).communicate()[0].split()
        assert said == ["42", "plain"]
        deadline = time.monotonic() + 60
        while is_running(compiler):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def is_running(pid):
    try:
        return bool(Path("/proc", pid, "cmdline").read_bytes())
    except OSError:
        return False


def test_the_second_short_command_stays_until_it_is_compiled(tmp_path):
    project = Project(tmp_path)
    script = f"""{SCRIPT}
from sandbox.jit.finishing import finish_compiling_the_second_time
finish_compiling_the_second_time()
print(background.is_compiling())
"""
    with filelock.FileLock(project.package / "__pycache__" / "rules.lock"):  # holds up compiling
        assert project.run(script) == (["42", "plain", "True"], "")
    assert project.run(script) == (["42", "plain", "False"], "")
    assert project.run(script) == ([*WARM, "False"], "")
    assert not list(project.package.rglob("unfinished"))


def test_two_starts_at_once_compile_each_kernel_once(tmp_path):
    project = Project(tmp_path)
    script = SCRIPT + "print(bool(answer.stats.cache_misses))"
    both = [project.start(script, COIN_CLUSTERS_COMPILE="first") for _ in range(2)]
    said = sorted(each.communicate()[0].split() for each in both)
    assert said == [[*WARM, "False"], [*WARM, "True"]]


def test_a_long_call_waits_and_stopping_frees_it(tmp_path):
    project = Project(tmp_path)
    script = """
import time
from concurrent.futures import ThreadPoolExecutor
from sandbox.jit import background
from sandbox.jit.kernels import compiled_only
from sandbox.kernels import answer

def long_call():
    with compiled_only():
        return answer(21)

with ThreadPoolExecutor() as threads:
    call = threads.submit(long_call)
    while not background.is_awaited():
        time.sleep(0.001)
    with background.stopped():
        print(type(call.exception()).__name__, answer(21), background.is_compiling())
print(long_call(), len(answer.signatures))
"""
    assert project.run(script) == (["WorkerError", "42", "False", "42", "1"], "")


def test_a_compiling_process_that_dies_leaves_the_work_to_its_program(tmp_path):
    script = SCRIPT + "background._state.lanes['rules']._process.kill()" + THEN_WAIT
    assert Project(tmp_path).run(script) == ([*COLD[:-1], "here"], "")


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_does_not_wait_for_its_parents_processes(tmp_path):
    fork = """
import os, sys
sys.stdout.flush()
if child := os.fork():
    os._exit(os.waitpid(child, 0)[1])
answer(21)
"""
    said, _ = Project(tmp_path).run(SCRIPT + fork + THEN_WAIT)
    assert said == COLD


@pytest.mark.skipif(sys.platform == "win32", reason="needs resource limits")
def test_old_code_does_not_outlive_an_upgrade_on_a_full_disk(project):
    project.set_factor(3)
    little_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    # Under that limit, Python would leave its own bytecode cut short.
    said, warning = project.run(little_room + SCRIPT + THEN_WAIT, PYTHONDONTWRITEBYTECODE="1")
    assert said == ["63", "plain", "63", "compiled", "elsewhere"]
    assert "cache cannot be written" in warning
    old = project.cached()
    for path in old:
        os.utime(path, (0, 0))
    assert project.run() == (said, "")
    assert len(project.cached()) == len(old)
    assert not set(project.cached()) & set(old)


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's cache folder")
def test_a_read_only_install_uses_the_users_folder_or_else_none(tmp_path):
    project = Project(tmp_path)
    blocked = project.package / "__pycache__"
    blocked.touch()  # a file in the way stops root too, as a read-only folder would not
    loops_on_windows = "import numba, tempfile; tempfile.TemporaryFile = None"
    script = loops_on_windows + SCRIPT + THEN_WAIT
    assert project.run(script, XDG_CACHE_HOME=str(tmp_path / "user")) == (COLD, "")
    assert list((tmp_path / "user" / "coin-clusters").glob("*.nbc"))
    said, warning = project.run(XDG_CACHE_HOME=str(blocked))
    assert said == COLD
    assert "cache cannot be written" in warning


def test_the_stamp_covers_every_file_that_a_kernel_imports():
    import sandbox.presenters.warmup  # noqa: F401 (it brings the kernels)

    graph = grimp.build_graph("sandbox", cache_dir=None)
    modules = {kernel.__module__ for kernel in KERNELS} & graph.modules
    assert {"sandbox.bots.alphabeta", "sandbox.physics.step"} <= modules
    for module in modules:
        stamped = sources_of(Path(sys.modules[module].__file__))
        imported = graph.find_upstream_modules(module)
        assert {"sandbox.jit.workarounds"} < imported
        assert {Path(sys.modules[name].__file__) for name in imported} <= stamped, module
