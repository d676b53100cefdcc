"""Past each limit comes a refusal, and play goes on."""

import asyncio
import socket
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from sandbox.presenters.sounds import Sounds
from sandbox.presenters.table import TableFrame
from sandbox.server import messages as m
from sandbox.server.frames import LiveFrame
from sandbox.server.limits import TokenBucket
from sandbox.server.refusals import DeviceLanguage
from sandbox.server.room import Connection
from support.serving import decode, http, new_table, running_server, short_move, socket_url


def reason_for_table(url, *players):
    answer = http.post(f"{url}api/tables", json={"seats": [{"player": p} for p in players]})
    return answer.status_code, answer.json().get("reason")


def test_the_bucket_allows_a_burst_and_then_its_rate():
    now = [100.0]
    bucket = TokenBucket(2, 4, lambda: now[0])
    assert [bucket.take() for _ in range(5)] == [True] * 4 + [False]
    now[0] += 1
    assert [bucket.take() for _ in range(3)] == [True, True, False]


def test_tables_are_limited_in_number_and_in_pace(tmp_path, guest):
    with running_server(tmp_path, tables=1, tables_a_minute=3) as server:
        made = new_table(server.url, "here", "here")
        assert reason_for_table(server.url, "here", "here") == (503, "full")
        guest(server.url, made.table, made.token).ask(m.Resign, seat=0)
        assert reason_for_table(server.url, "here", "here") == (201, None)
        assert (429, "too_many_new") in [
            reason_for_table(server.url, "here", "here") for _ in "123"
        ]


def test_a_full_server_or_table_still_lets_its_players_in(tmp_path, guest):
    with running_server(tmp_path, connections=3, watchers=1, tabs=2, free_tables=1) as server:
        made, other = (new_table(server.url, "here", "here") for _ in range(2))
        guest(server.url, made.table)
        assert guest(server.url, made.table).refusals[0].reason == "crowded"
        guest(server.url, None)
        assert guest(server.url, None).refusals[0].reason == "full"
        oldest = guest(server.url, made.table, made.token)
        assert guest(server.url, other.table).refusals[0].reason == "full"
        *_, newest = [guest(server.url, made.table, made.token) for _ in range(2)]
        oldest.until(lambda: oldest.refusals)
        assert (oldest.refusals[0].reason, oldest.refusals[0].final) == ("replaced", True)
        newest.play()


@pytest.mark.parametrize(
    ("flood", "reason"), [([" " * 2_001], "too_large"), (["{}"] * 60, "too_fast")]
)
def test_a_flood_ends_only_its_own_connection(tmp_path, pair, flood, reason):
    with running_server(tmp_path, messages_a_second=10) as server:
        ann, bob = pair(server.url)
        with suppress(ConnectionClosed):
            for text in flood:
                bob.socket.send(text)
        with pytest.raises(ConnectionClosed):
            bob.until(lambda: False)
        assert bob.refusals[-1].reason == reason
        ann.play()


def test_a_socket_must_greet_in_time_and_in_this_protocol(tmp_path):
    with (
        running_server(tmp_path, hello_seconds=0.1) as server,
        connect(socket_url(server.url, None), proxy=None) as silent,
    ):
        assert decode(silent.recv()).reason == "too_slow"
    with running_server(tmp_path) as server:
        for hello, reason in [
            ('{"type":"hello","protocol":2}', "protocol"),
            ('{"type":"hello","protocol":1,"token":"short"}', "malformed"),
            ('{"type":"ping","seq":1}', "malformed"),
        ]:
            with connect(socket_url(server.url, None), proxy=None) as page:
                page.send(hello)
                assert decode(page.recv()).reason == reason


def test_a_finger_cannot_stay_down_and_a_game_cannot_go_on_for_ever(tmp_path, pair):
    with running_server(tmp_path, hold_seconds=0.2, turns=1) as server:
        ann, bob = pair(server.url)
        ann.drag(short_move(ann.game())[1], let_go=False)
        ann.until(lambda: ann.refusals)
        ann.settle()
        assert ann.refusals[0].reason == "held" and not ann.turns
        ann.play()
        assert bob.ask(m.PlayMove, index=0) == "too_long"


def test_busy_thinkers_refuse_hints_and_bots_but_not_people(tmp_path, pair):
    with running_server(tmp_path) as server:
        ann, _ = pair(server.url)
        server.lobby.pools.thinking.pending = server.lobby.limits.thinkers + 20
        assert ann.ask(m.AskHint) == "busy"
        assert reason_for_table(server.url, "here", "easy") == (503, "busy")
        ann.play()


def test_only_the_newest_frame_waits_for_a_slow_reader_and_it_follows_its_stage():
    async def delivered():
        connection = Connection("", DeviceLanguage("en"))
        for number in range(5_000):
            connection.send(LiveFrame(TableFrame([]), Sounds(), time=number))
        connection.send(stage := m.Stage(1, 1, "", (0, 0, 1, 1), [], "", "", 1, 1))
        connection.send(last := LiveFrame(TableFrame([]), Sounds(), time=-1))
        connection.close()
        assert [await connection.next_message() for _ in range(3)] == [stage, last, None]

    asyncio.run(delivered())


def test_a_reader_who_stops_reading_is_dropped_and_the_table_goes_on(tmp_path, pair, guest):
    with running_server(tmp_path, send_seconds=0.3, messages_a_second=10**6) as server:
        server._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4_096)
        ann, _ = pair(server.url, coins=24)
        line = socket.socket()
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2_048)
        line.connect(("127.0.0.1", server.address.port))
        stuck = guest(server.url, ann.table, max_queue=1, sock=line, compression=None)
        ann.until(lambda: ann.view.watchers == 1)
        for _ in range(30):  # more answers than the buffers on the way hold
            stuck.send(m.AskMoves)
        ann.play()
        ann.until(lambda: ann.view.watchers == 0)
        stuck.close()
