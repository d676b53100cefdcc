import errno
import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from benchmarks.lab_kills import kill_often, survivors
from sandbox.lab import pool
from sandbox.lab.journal import Journal, read_journal
from sandbox.lab.run import run_experiment
from sandbox.model.errors import InputError, StorageError, WorkerError
from tests.cli.running import ROOT, run, start
from tests.lab.made_up import written

posix = pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")


def workers_of(process):
    return [each for each in process.children() if "sandbox.lab.worker" in each.cmdline()]


def stored(out):
    return list(read_journal(out / "games.log"))


def test_the_command_writes_the_three_files_and_repeats_without_playing(
    tmp_path, plain_csv, monkeypatch
):
    experiment, out = written(tmp_path, name="mon essai é.toml"), tmp_path / "ré sultats"
    summary = run("lab", experiment, "--out", out, "--workers", 2, "--json").json
    assert (out / "games.csv").read_bytes() == plain_csv
    assert plain_csv.startswith(b"variant,game,winner,first,length,")
    assert json.loads((out / "summary.json").read_bytes()) == summary
    assert (summary["format"], summary["games"], len(summary["variants"])) == (1, 6, 2)
    assert "data:image/jpeg" in (out / "report.html").read_text("utf-8")
    assert not workers_of(psutil.Process())

    monkeypatch.setattr(pool, "spawn", None)
    monkeypatch.setattr("sandbox.lab.report.report_html", lambda *run: "")
    fewer = run("lab", experiment, "--out", out, "--games", 2)
    assert fewer.out.startswith("flip\n  Is it fair? Too early to tell")
    assert "Too few games" in fewer.out and "report.html" in fewer.out
    assert (len((out / "games.csv").read_bytes().splitlines()), len(stored(out))) == (5, 12)
    assert "another experiment" in run("lab", "flip", "--out", out).refusal
    assert "its seed is 0, not 1" in run("lab", experiment, "--out", out, "--seed", 1).refusal


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": 0}, "games must be from 1"),
        ({"games": 10**6}, "games in all"),
        ({"games": 2.5}, "whole number"),
        ({"games": 2, "long": True}, "not both"),
        ({"workers": 0}, "workers must be from 1 to 256"),
        ({"workers": 2, "scheduler": "unused"}, "not both"),
    ],
)
def test_bad_options_are_refused_before_a_folder_is_made(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        run_experiment("flip", tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_full_disk_loses_nothing_and_an_unguarded_script_goes_on(
    tmp_path, plain_csv, monkeypatch
):
    experiment, out = written(tmp_path), tmp_path / "out"
    append = Journal.append

    def fill_up(journal, row):
        if len(stored(out)) == 5:
            journal._file.write(b'01234567 {"vari')
            raise OSError(errno.ENOSPC, "No space left on device")
        append(journal, row)

    monkeypatch.setattr(Journal, "append", fill_up)
    with pytest.raises(StorageError, match=r"games\.log cannot be written: the disk is full"):
        run_experiment(experiment, out, games=4, workers=1)
    assert len(stored(out)) == 5 and not workers_of(psutil.Process())

    script = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
print("top")
import sandbox.lab.report
sandbox.lab.report.report_html = lambda *run: ""
from sandbox.lab.run import run_experiment
print(run_experiment("trial.toml", "out", workers=1).games)
"""
    written(tmp_path, script, "script.py")
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, timeout=600
    )
    assert (done.stdout.split(), done.stderr) == ([b"top", b"6"], b"")
    assert ((out / "games.csv").read_bytes(), len(stored(out))) == (plain_csv, 12)


def test_a_long_run_extends_the_usual_one(tmp_path, no_report):
    experiment = written(tmp_path, "games = 1\nlong_games = 3\nscatter.count = 2")
    assert run("lab", experiment, "--out", tmp_path / "out", "--long", "--json").json["games"] == 3
    assert len((tmp_path / "out/recheck.csv").read_bytes().splitlines()) == 1 + 3


def test_a_killed_worker_is_replaced(tmp_path, plain_csv, no_report):
    def kill_once(finished, total):
        if finished == 3:
            (worker,) = workers_of(psutil.Process())
            worker.kill()

    run_experiment(written(tmp_path), tmp_path / "out", workers=1, on_progress=kill_once)
    assert (tmp_path / "out/games.csv").read_bytes() == plain_csv


def test_workers_that_keep_dying_end_the_run_with_a_message(tmp_path, monkeypatch):
    def doomed(module):
        command = [sys.executable, "-S", "-c", "raise SystemExit(7)"]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    monkeypatch.setattr(pool, "spawn", doomed)
    with pytest.raises(WorkerError, match='5 workers in a row died on game 0 of variant "plain"'):
        run_experiment(written(tmp_path), tmp_path / "out", workers=1)


@posix
@pytest.mark.parametrize("blow", ["SIGINT", "SIGKILL"])
def test_a_worker_in_the_middle_of_a_long_game_ends_with_its_run(tmp_path, blow):
    text = """games = 1
    solve = false
    variants = [{ players = 1, scatter.count = 2 }, { players = 1000000, scatter.count = 40 }]"""
    out = tmp_path / "out"
    arguments = ("lab", written(tmp_path, text), "--out", out, "--workers", 1)
    hear_ctrl_c = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    with start(*arguments, preexec_fn=hear_ctrl_c) as process:
        try:
            while not stored(out) and process.poll() is None:
                time.sleep(0.05)
            assert "in use by another run" in run(*arguments).refusal
            (worker,) = workers_of(psutil.Process(process.pid))
            process.send_signal(getattr(signal, blow))
            assert not survivors([worker])
            _, said = process.communicate(timeout=60)
        finally:
            process.kill()
    assert len(stored(out)) == 1
    if blow == "SIGINT":
        assert process.returncode == 130
        assert b"the same command goes on" in said and b"Traceback" not in said


@posix
def test_kills_at_random_moments_lose_nothing(tmp_path):
    faults, tally = kill_often(tmp_path, kills=2, seed=1)
    assert (faults, tally.total()) == ([], 2)


@posix
def test_the_scale_benchmark_plays_every_game_that_it_counts(no_report):
    from benchmarks.lab_scale import measure_here  # its `resource` is not on Windows

    figures = measure_here(300)
    assert figures["rows"] == 300
    assert figures["worker_peak"] > 0
