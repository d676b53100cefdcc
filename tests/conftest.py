import os

import pytest
from hypothesis import HealthCheck, settings

from sandbox.jit.processes import available_cores
from support.display import available, virtual_display

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.setdefault("COIN_CLUSTERS_COMPILE", "first")  # so that what runs is the machine code


@pytest.fixture(scope="session")
def display():
    if not available():
        excuse = pytest.fail if os.environ.get("CI") else pytest.skip
        excuse("the window tests need Xvfb and xdotool")
    with virtual_display() as name:
        yield name


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's settings and saves."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("COIN_CLUSTERS_HOME", str(folder))
    monkeypatch.setenv("COIN_CLUSTERS_LISTEN", "127.0.0.1:0")  # nor opens a game to the network
    return folder


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a browser or a window."""
    return available_cores() + 1
