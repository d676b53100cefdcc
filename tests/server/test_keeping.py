"""Nothing is announced before it is saved, and the store keeps to its limits."""

import os
import shutil
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from sandbox.game.game import Game
from sandbox.model.errors import StorageError
from sandbox.presenters.seating import RefusedError
from sandbox.server import messages as m
from sandbox.server.limits import DAY, ServerLimits
from sandbox.server.store import TableStore, new_id, read_table
from support.serving import Guest, http, new_table, running_server, server_process

SAMPLE = Path(__file__).parents[1] / "formats" / "table-1.json"


def test_a_turn_is_announced_only_once_it_is_saved_and_other_tables_do_not_wait(
    server, pair, guest, monkeypatch
):
    (ann, bob), (other, _) = pair(server.url), pair(server.url)
    saving, may_finish, save = threading.Event(), threading.Event(), TableStore.save

    def slowly(store, table_id, table):
        if table_id == ann.table:
            saving.set()
            may_finish.wait(120)
        save(store, table_id, table)

    monkeypatch.setattr(TableStore, "save", slowly)
    ann.send(m.PlayMove, index=0)
    assert saving.wait(120)
    other.play()
    with pytest.raises(TimeoutError):
        for _ in range(2_000):  # the frames of the move, and then silence
            bob.read(0.2)
    assert not bob.turns and not bob.game().turns
    may_finish.set()
    bob.until(lambda: bob.turns)


def test_a_turn_that_cannot_be_saved_does_not_count(server, pair, monkeypatch):
    ann, bob = pair(server.url)
    start = bob.frame.poses

    def full(*_):
        raise StorageError("the disk is full")

    with monkeypatch.context() as disk:
        disk.setattr("sandbox.server.store.write_readable", full)
        ann.send(m.PlayMove, index=0)
        bob.until(lambda: bob.refusals)
    assert (bob.refusals[0].reason, bob.turns, bob.frame.poses) == ("not_saved", [], start)
    ann.play()
    assert len(ann.game().turns) == 1


def test_seats_turns_and_clocks_outlast_a_restart(tmp_path, pair, guest):
    with running_server(tmp_path) as first:
        ann, bob = pair(first.url, clock=600)
        ann.play()
        time.sleep(0.3)
    assert ann.token not in (tmp_path / f"{ann.table}.json").read_text()
    with running_server(tmp_path) as second:
        back = guest(second.url, ann.table, bob.token)
        assert [(seat.name, seat.mine) for seat in back.view.seats] == [
            ("Ann", False),
            ("Bob", True),
        ]
        assert len(back.turns) == 1 and back.view.seats[1].clock < 599.8
        back.play()


def test_an_idle_table_does_nothing_and_an_empty_one_leaves_memory(tmp_path, monkeypatch):
    with running_server(tmp_path, linger_seconds=0) as server:
        made = new_table(server.url, "here", "here")
        with Guest(server.url, made.table, made.token) as both:
            both.play()
            both.settle()
            room, woken = server.lobby.games[made.table], []
            time.sleep(0.1)
            monkeypatch.setattr(room, "_pass_time", woken.append)
            time.sleep(0.3)
            assert len(woken) <= 1  # a last frame may have been due
        deadline = time.monotonic() + 20
        while server.lobby.games:
            assert time.monotonic() < deadline, "the empty table stayed in memory"
            time.sleep(0.01)
        with Guest(server.url, made.table, made.token) as again:
            assert len(again.turns) == 1


def test_the_sample_of_format_1_opens(tmp_path, guest):
    shutil.copy(SAMPLE, tmp_path / f"{'a' * 32}.json")
    with running_server(tmp_path) as server:
        ann = guest(server.url, "a" * 32, "a-token-for-the-sample-of-format-1")
        assert [(s.name, s.kind, s.mine) for s in ann.view.seats] == [
            ("Ann", "person", True),
            ("Computer", "bot", False),
        ]
        assert len(ann.turns) == 2 and "move" in ann.view.can


@pytest.mark.parametrize(
    "damage", [b"", b"[]", b'{"format":99}', SAMPLE.read_bytes()[:900]], ids=len
)
def test_a_damaged_table_is_refused_and_left_alone(tmp_path, guest, damage, caplog):
    (path := tmp_path / f"{'b' * 32}.json").write_bytes(damage)
    with running_server(tmp_path) as server:
        (refusal,) = guest(server.url, path.stem).refusals
        assert (refusal.reason, refusal.final) == ("damaged", True)
        assert http.get(f"{server.url}api/tables/{path.stem}/record.json").status_code == 503
    assert path.name in caplog.text and path.read_bytes() == damage


def aged_store(folder, tables, /, **limits):
    """A store in which each of `tables`, by name, last changed so many days ago."""
    store, ids = TableStore(folder, ServerLimits()), {name: new_id() for name in tables}
    for name, (table, days) in tables.items():
        store.save(ids[name], table)
        os.utime(folder / f"{ids[name]}.json", (time.time() - days * DAY,) * 2)
    with pytest.raises(StorageError, match="another server"):
        TableStore(folder, ServerLimits())
    store.close()
    (store := TableStore(folder, ServerLimits(**limits))).close()
    return store, {name for name in tables if (folder / f"{ids[name]}.json").exists()}


@pytest.fixture
def kinds():
    """A table with no move, one that is being played, and one that is finished."""
    playing = read_table(SAMPLE)
    (game := Game.from_record(playing.record)).forfeit(0)
    unplayed = Game.from_record(playing.record, 0).record()
    return replace(playing, record=unplayed), playing, replace(playing, record=game.record())


def test_no_game_with_a_move_goes_for_its_age_and_an_idle_one_is_not_open(tmp_path, kinds):
    unplayed, playing, finished = kinds
    (tmp_path / "notes.json").write_text("{}")
    (damaged := tmp_path / f"{'d' * 32}.json").write_text("{")
    os.utime(damaged, (0, 0))
    tables = {"a": (unplayed, 31), "b": (unplayed, 2), "c": (playing, 900), "d": (finished, 900)}
    store, kept = aged_store(tmp_path, tables, tables=2)
    assert kept == {"b", "c", "d"} and damaged.exists() and (tmp_path / "notes.json").exists()
    store.require_room()


@pytest.mark.parametrize(("room", "kept"), [(3.5, "acd"), (1.5, "ad")])
def test_the_oldest_finished_games_make_way_but_not_within_a_week(tmp_path, kinds, room, kept):
    _, playing, finished = kinds
    tables = {"a": (playing, 90), "b": (finished, 20), "c": (finished, 10), "d": (finished, 6)}
    store, left = aged_store(tmp_path, tables, stored_bytes=room * SAMPLE.stat().st_size)
    assert left == set(kept)
    with pytest.raises(RefusedError, match="full") if room < len(kept) else nullcontext():
        store.require_room()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_saves_the_time_used_on_a_turn(tmp_path, guest, capfd):
    with server_process(tmp_path) as (process, url):
        made = new_table(url, "here", "here", clock=600)
        player = guest(url, made.table, made.token)
        player.tap((0, 140))  # it cuts the opening toss short
        player.until(lambda: player.view.seats[0].ticking)
        time.sleep(0.3)
        for _ in range(2):
            process.send_signal(signal.SIGINT)
            time.sleep(0.05)
        assert process.wait(60) == 0
    assert read_table(tmp_path / f"{made.table}.json").record.turn_times[-1] >= 0.3
    assert "Traceback" not in capfd.readouterr().err


def test_stopping_during_a_slow_request_logs_nothing(tmp_path, monkeypatch, caplog):
    painting = threading.Event()
    monkeypatch.setattr("sandbox.server.hosting._GRACE_SECONDS", 0.05)
    monkeypatch.setattr("sandbox.server.app._qr_svg", lambda _: painting.set() or time.sleep(1))
    with ThreadPoolExecutor() as phone, running_server(tmp_path) as server:
        table = new_table(server.url, "here", "here").table
        phone.submit(http.get, f"{server.url}api/tables/{table}/qr.svg")
        assert painting.wait(60)
    assert caplog.records == []
