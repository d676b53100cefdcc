"""The short form of each of the server's benchmarks."""

import pytest

from benchmarks import server_kills, server_lag, server_load, server_messages, swipes


def test_drags_over_a_slow_line_play_what_was_meant(tmp_path):
    results = server_lag.drags(tmp_path, 5)
    assert [outcome for _, outcome, _ in results] == ["meant"] * 5
    assert min(round_trip for _, _, round_trip in results) > 0.05


def test_the_real_command_loses_no_announced_turn_when_it_is_killed(tmp_path):
    announced, lost = server_kills.kills(tmp_path, 2, server_kills.cold_server)
    assert announced >= 2 and lost == 0


def test_bad_messages_raise_nothing_and_move_nothing(tmp_path):
    tally = server_messages.barrage(tmp_path, 500, size=100)
    assert tally["exceptions"] == tally["moves by the wrong seat"] == 0
    assert tally["refused as malformed"] > 50 and tally["refused as not_your_turn"] > 50


def test_the_load_is_measured_at_the_other_device(tmp_path):
    figures = server_load.under_load(tmp_path, tables=3, dragging=2, thinking=0, seconds=2.5)
    assert figures.delays and min(figures.delays) > 0


def test_equal_swipes_agree_over_a_slow_line(tmp_path):
    for speeds in swipes.over_the_line(tmp_path, 1).values():
        assert speeds == pytest.approx([swipes.SPEED], rel=0.04)
