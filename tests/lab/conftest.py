import pytest

from sandbox.lab.games import play_task
from sandbox.lab.rows import Results, games_csv
from tests.lab.made_up import loaded


@pytest.fixture(scope="session")
def plain_csv(tmp_path_factory):
    """The small experiment's games.csv, from games played here with no worker, the last first."""
    experiment = loaded(tmp_path_factory.mktemp("plain"))
    results = Results(experiment)
    for task in reversed(list(results.unplayed())):
        results.add(play_task(experiment, task))
    return games_csv(experiment, results.games)


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes longer than a few games, and test_report.py looks after it."""
    monkeypatch.setattr("sandbox.lab.report.report_html", lambda *run: "")
