import logging
from contextlib import ExitStack

import pytest

from sandbox.server.messages import Sit
from support.serving import Guest, new_table, running_server


@pytest.fixture(autouse=True)
def no_exceptions(caplog):
    """The server logs what it survives, so a fault would otherwise go unseen."""
    yield
    assert not [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    for module in ("server.lobby", "presenters.game", "server.free_room"):
        monkeypatch.setattr(f"sandbox.{module}.new_seed", lambda: 7)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("tables"), tables_a_minute=10_000) as running:
        yield running


@pytest.fixture
def guest():
    """Makes guests, who leave when the test ends."""
    with ExitStack() as guests:
        yield lambda *args, **options: guests.enter_context(Guest(*args, **options))


@pytest.fixture
def pair(guest):
    """Makes a table at which Ann, who is to move, and Bob have sat down."""

    def seat(url, **setup):
        made = new_table(url, "invited", "invited", **setup)
        ann, bob = guest(url, made.table), guest(url, made.table)
        assert ann.ask(Sit, seat=0, name="Ann") is None
        assert bob.ask(Sit, seat=1, name="Bob") is None
        ann.sync()
        return ann, bob

    return seat
