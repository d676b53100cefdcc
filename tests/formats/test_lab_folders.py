"""Results folders as earlier releases wrote them. Never write those files again."""

import json
import shutil
from pathlib import Path

import pytest

from sandbox.lab.run import run_experiment
from sandbox.model.errors import InputError

HERE = Path(__file__).parent
CLOSED = {
    "lab-1/results": HERE / "lab-1/experiment.toml",
    "lab-2/results": HERE / "lab-2/experiment.toml",
    "lab-1-bundled/results": "flip",
    "lab-1-bundled/friction": "friction",
}


@pytest.fixture
def copied(tmp_path):
    return lambda sample: shutil.copytree(HERE / sample, tmp_path / "out")


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr("sandbox.lab.report.report_html", lambda *run: "")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


@pytest.mark.parametrize("sample", CLOSED)
def test_an_old_folder_reports_its_stored_games_and_plays_none(sample, copied, caplog):
    out = copied(sample)
    summary = run_experiment(CLOSED[sample], out)
    assert "start a new folder" in caplog.text
    for name, stored in contents(HERE / sample).items():
        assert name == "summary.json" or (out / name).read_bytes() == stored
    names = [each["name"] for each in json.loads((out / "experiment.json").read_text())["variants"]]
    assert [(each.name, each.games) for each in summary.variants] == [(name, 2) for name in names]
    report = (out / "report.html").read_text("utf-8")
    assert all(name in report for name in names) and "played these games" in report
    assert ("The endings, weaker bots" in report) == (sample == "lab-2/results")
    assert ("that was not counted" in report) == (
        sample in ("lab-1/results", "lab-1-bundled/friction")
    )


def test_its_figures_are_those_that_its_own_release_gave(copied, no_report):
    out = copied("lab-1/results")
    old = json.loads((out / "summary.json").read_bytes())
    run_experiment(CLOSED["lab-1/results"], out)
    new = json.loads((out / "summary.json").read_bytes())
    for was, now in zip(old["variants"], new["variants"], strict=True):
        figures = {key: each["value"] for key, each in was["measures"].items()}
        assert figures == {key: now["measures"][key]["value"] for key in figures}


@pytest.mark.parametrize("more", [{"games": 3}, {"long": True}])
@pytest.mark.parametrize("sample", CLOSED)
def test_asked_for_more_games_it_says_to_start_a_new_folder(sample, more, copied):
    out = copied(sample)
    with pytest.raises(InputError, match=r"takes no more.*start a new folder"):
        run_experiment(CLOSED[sample], out, **more)
    assert contents(out) == contents(HERE / sample)


@pytest.mark.parametrize("sample", ["lab-1", "lab-2", "lab-2-exact", "lab-3"])
def test_another_experiment_is_not_answered_with_the_stored_games(sample, copied, tmp_path):
    text = (HERE / sample / "experiment.toml").read_text("utf-8")
    peg = 'obstacles = [{ kind = "peg", x = 150, y = 100 }]\n'
    (changed := tmp_path / "changed.toml").write_text(peg + text, "utf-8")
    with pytest.raises(InputError, match="differs in its obstacles"):
        run_experiment(changed, copied(f"{sample}/results"))


def test_a_damaged_line_costs_only_its_opening_and_the_old_table_is_kept(copied, caplog):
    out = copied("lab-2/results")
    (out / "games.log").write_bytes(b"x" + (out / "games.log").read_bytes())
    summary = run_experiment(CLOSED["lab-2/results"], out)
    assert summary.games == 1 and "leave out 2 games" in caplog.text
    assert len((out / "games.csv").read_bytes().splitlines()) == 1 + 5
    assert (out / "games-2.csv").read_bytes() == (HERE / "lab-2/results/games.csv").read_bytes()


def test_games_of_release_1_1_with_no_hand_go_on_since_they_are_played_alike(copied, no_report):
    out = copied("lab-2-exact/results")
    stored = (out / "games.log").read_bytes().splitlines(keepends=True)
    (out / "games.log").write_bytes(stored[0])
    summary = run_experiment(HERE / "lab-2-exact/experiment.toml", out, games=4, workers=1)
    assert summary.games == 4
    played = (out / "games.log").read_bytes().splitlines()[: len(stored)]
    for old, new in zip(stored, played, strict=True):
        old, new = json.loads(old[9:]), json.loads(new[9:])
        assert old.items() <= new.items()
        assert new.keys() - old.keys() <= {"rule_turns", "winner_changed", "changed_from"}


def test_format_3_still_opens(copied, no_report):
    out = copied("lab-3/results")
    assert run_experiment(HERE / "lab-3/experiment.toml", out).games == 2
    assert contents(HERE / "lab-3/results").items() <= contents(out).items()
