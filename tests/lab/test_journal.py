from hypothesis import given
from hypothesis import strategies as st

from sandbox.lab.journal import Journal, read_journal
from sandbox.lab.rows import Row
from sandbox.model.coin import Face

ROWS = [Row(0, game, 1, 0, 12, 99, 300, ending=((1.5, -2.0, Face.TAILS),)) for game in range(4)]


def add(path, rows):
    journal = Journal(path)
    for row in rows:
        journal.append(row)
    journal.close()
    return path.read_bytes()


def test_a_row_is_on_disk_before_the_file_is_closed(tmp_path):
    journal = Journal(tmp_path / "log")
    journal.append(ROWS[0])
    assert list(read_journal(tmp_path / "log")) == ROWS[:1]
    journal.close()


def test_a_file_cut_at_any_byte_keeps_its_whole_rows_and_takes_more(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("os.fsync", lambda file: None)
    path = tmp_path / "log"
    whole = add(path, ROWS[:2])
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        kept = ROWS[: whole[: size + 1].count(b"\n")]
        assert list(read_journal(path)) == kept
        add(path, ROWS[2:])
        assert list(read_journal(path)) == kept + ROWS[2:]
    assert not caplog.records


def test_a_changed_digit_costs_that_game_alone_and_is_told(tmp_path, caplog):
    path = tmp_path / "log"
    path.write_bytes(add(path, ROWS).replace(b'"length":12', b'"length":13', 1))
    assert list(read_journal(path)) == ROWS[1:]
    assert "damaged" in caplog.text


def test_line_ends_that_a_checkout_changed_do_no_harm(tmp_path):
    path = tmp_path / "log"
    path.write_bytes(add(path, ROWS).replace(b"\n", b"\r\n"))
    assert list(read_journal(path)) == ROWS


@given(st.integers(0, 600), st.binary(min_size=1, max_size=40))
def test_damage_never_makes_up_a_game(tmp_path, place, junk):
    path = tmp_path / "log"
    path.unlink(missing_ok=True)
    whole = add(path, ROWS)
    path.write_bytes(whole[:place] + junk + whole[place + len(junk) :])
    found = list(read_journal(path))
    assert len(found) >= len(ROWS) - 2
    assert all(row in ROWS for row in found)
