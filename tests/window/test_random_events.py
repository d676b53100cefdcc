from benchmarks.window_events import run


def test_random_events_raise_nothing_and_leave_the_table_legal(window):
    seen = run(window, 2_000, seed=0)
    assert seen.total() == 2_000
    assert len(seen) >= 6
