import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import filelock
import pytest

from sandbox.lab.folder import open_folder
from sandbox.lab.reading import load_experiment
from sandbox.lab.release import release
from sandbox.lab.rows import Row
from sandbox.lab.run import run_experiment
from sandbox.model.errors import InputError, StorageError
from tests.lab.made_up import SMALL, loaded, written

ROW = Row(0, 0, 1, 0, 12, 99, 300)


@pytest.fixture
def out(tmp_path):
    with open_folder(tmp_path / "out", loaded(tmp_path)) as folder:
        folder.append(ROW)
    return tmp_path / "out"


def contents(folder):
    """Windows would refuse to read the lock while it is held."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def refusal(out, experiment, error=InputError):
    before = contents(out)
    with pytest.raises(error) as refused, open_folder(out, experiment):
        pass
    assert contents(out) == before
    return str(refused.value)


def test_the_same_games_are_the_same_experiment_however_it_is_written(tmp_path, out):
    text = 'name = "New title"\ntable.width = 400\n' + SMALL.replace("games = 6", "games = 60")
    with open_folder(out, loaded(tmp_path, text)) as folder:
        assert list(folder.rows()) == [ROW]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("games = 6", "seed = 6", "its seed is 0, not 6"),
        ("players = 5", "players = 6", "differs in its players"),
        ("count = 6", "count = 7", "differs in its coins"),
        ('"mover"', '"free"', 'variant "flip" differs in its flip'),
        ('"plain"', '"usual"', "other variants"),
        ("games = 6", "table.friction = 0.4", "differs in its surface"),
        ("games = 6", "recheck.divisor = 2", "differs in its recheck"),
        ("games = 6", "ladder = false", "differs in its ladder"),
        ("nodes = 500", "nodes = 600", "differs in its solve"),
        ("games = 6", "hand = true", "differs in its hand"),
        ("games = 6", "rules.leave = 'cluster'", "differs in its leave"),
    ],
)
def test_another_experiment_is_refused_and_the_folder_untouched(tmp_path, out, old, new, words):
    assert words in refusal(out, loaded(tmp_path, SMALL.replace(old, new)))


def test_a_folder_with_no_game_yet_can_be_taken_over(tmp_path):
    experiment = loaded(tmp_path)
    for seed in (1, 2):
        with open_folder(tmp_path / "out", replace(experiment, seed=seed)):
            assert json.loads((tmp_path / "out/experiment.json").read_bytes())["seed"] == seed


def test_a_folder_in_use_is_refused_until_it_is_let_go(tmp_path, out):
    with open_folder(out, loaded(tmp_path)):
        assert "in use" in refusal(out, loaded(tmp_path))
    with open_folder(out, loaded(tmp_path)) as folder:
        assert list(folder.rows()) == [ROW]


@pytest.mark.parametrize("fault", [OSError(errno.ENOTSUP, "unsupported"), NotImplementedError()])
def test_a_share_that_has_no_locks_is_used_without_one(tmp_path, out, monkeypatch, fault):
    def refuse(*arguments, **options):
        raise fault

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    with open_folder(out, loaded(tmp_path)) as folder:
        assert list(folder.rows()) == [ROW]


def test_somebody_elses_results_are_not_overwritten(tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/games.csv").write_text("chess,go")
    assert "holds a games.csv" in refusal(tmp_path / "theirs", loaded(tmp_path))


@pytest.mark.parametrize(
    ("manifest", "words"),
    [('{"format": 4}', "newer"), ('{"format": 1, "rel', "not valid JSON"), ("{}", "is missing")],
)
def test_a_newer_or_damaged_manifest_is_refused(tmp_path, out, manifest, words):
    (out / "experiment.json").write_text(manifest)
    assert words in refusal(out, loaded(tmp_path))


def test_another_releases_games_are_only_reported(tmp_path, out, monkeypatch):
    with open_folder(out, loaded(tmp_path)) as folder:
        assert folder.experiment.played_by is None
    monkeypatch.setattr("sandbox.lab.manifest.release", lambda: "99.0")
    with open_folder(out, loaded(tmp_path)) as folder:
        assert (folder.experiment.played_by, list(folder.rows())) == (release(), [ROW])


@pytest.mark.parametrize("change", [{"on_table": False}, {"angle": 30}, {"currency": "euro"}])
def test_all_about_a_coin_counts(tmp_path, change):
    def experiment(**keys):
        coins = [{"value": 10, "x": 0, "y": 0}, {"value": 5, "x": 50, "y": 0, **keys}]
        return load_experiment({"coins": coins})

    with open_folder(tmp_path / "out", experiment()) as folder:
        folder.append(ROW)
    assert "differs in its coins" in refusal(tmp_path / "out", experiment(**change))


def test_no_result_replaces_the_experiments_own_file(tmp_path, out):
    (out / "summary.json").symlink_to(file := written(tmp_path))
    with pytest.raises(InputError, match="would be overwritten"):
        run_experiment(file, out)
    assert file.read_text("utf-8") == SMALL


def test_a_file_is_no_folder(tmp_path):
    experiment = loaded(tmp_path)
    with (
        pytest.raises(InputError, match="is a file"),
        open_folder(tmp_path / "trial.toml", experiment),
    ):
        pass


def test_a_read_only_folder_is_refused_before_any_game(tmp_path, out, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    experiment = loaded(tmp_path)
    monkeypatch.setattr(Path, "touch", refuse)  # modes would not stop a superuser
    assert "read-only" in refusal(out, experiment, StorageError)


@pytest.mark.parametrize(
    "keys", [{"scene": "cafe-table"}, {"table.edge": "rim"}, {"scatter.heads": 4}]
)
def test_a_folder_refuses_another_table(keys, tmp_path):
    for name, first, second in (("a", keys, {}), ("b", {}, keys)):
        with open_folder(tmp_path / name, load_experiment(first)) as folder:
            folder.append(ROW)
        assert "differs in its" in refusal(tmp_path / name, load_experiment(second))
