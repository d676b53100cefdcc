"""The samples here are frozen: every later release must open them with these values."""

from pathlib import Path

from sandbox.bots.matches import resume_match
from sandbox.files.records import load_record
from sandbox.files.settings import LevelResults, load_settings
from sandbox.model.options import Conditions
from sandbox.model.record import Forfeit
from sandbox.model.state import Reason

HERE = Path(__file__).parent
CONDITIONS = Conditions(real_hand=True, hints=False, undo=False, clock=180, increment=2)


def test_a_record_of_format_2():
    record = load_record(HERE / "record-2.json")
    assert (record.players, record.people, record.bots) == (("Zoé", "easy", "Greedy"), (0,), (2,))
    assert (record.conditions, record.score, record.variation) == (CONDITIONS, (2, 1, 0), True)
    assert record.forfeits == (Forfeit(0, Reason.RESIGNATION, 1),)
    assert (record.turns[0].surface.look, record.next_surface.look) == ("wood", "glass")
    match = resume_match(record)
    assert (match.game.state.still_in, match.to_move, match.clock.left(0)) == ((1, 2), 1, 177.5)


def test_settings_of_format_2():
    settings = load_settings(HERE / "settings-2.json")
    assert (settings.setup.names, settings.setup.conditions()) == (("Zoé",), CONDITIONS)
    assert settings.results == {"easy": LevelResults(3, 1), "medium": LevelResults(0, 2)}
    assert (settings.window, settings.full_screen) == ((1000, 640), True)


def test_settings_with_puzzles_that_were_solved_with_hints():
    settings = load_settings(HERE / "settings-2-hinted.json")
    assert settings.solved == ("puzzles/01", "puzzles/16 v2")
    assert settings.hinted == ("puzzles/02",)
