import pytest
from PIL import Image

from sandbox.bots.matches import play_match
from sandbox.files.records import save_record
from support.coins import scattered
from support.mistakes import thrown_away
from support.presenting import SAY


@pytest.fixture
def record(window, tmp_path):
    played = play_match(scattered(5), ("random", "random"), seed=2)
    save_record(played, tmp_path / "game.json")
    window.game_window.on_file_drop(0, 0, [str(tmp_path / "game.json")])
    window.settle()
    return played


def test_stepping_scrubbing_and_playing_show_the_records_positions(window, record):
    replay = window.screen
    window.key("right", "right", "right", "left")
    assert replay.view.position == record.positions[2]
    rail = window.app.form.controls["scrub"].rect
    window.press(rail.centre)
    window.move((rail.right + 500, 0))
    window.release((rail.right + 500, 0))
    assert replay.view.position == record.positions[-1]
    window.click("first", "play")
    assert replay.source.view(SAY).shown == len(record.turns)


def test_the_graph_ends_with_the_winner_certain(window, record):
    chances = [point.chances for point in window.screen.source.view(SAY).analysis.graph]
    assert len(chances) == len(record.turns) + 1
    assert [sum(each) for each in chances] == pytest.approx([1] * len(chances))
    assert chances[-1][record.winner] == 1


@pytest.fixture
def thrown(window):
    window.app.go.replay(thrown_away())
    window.settle()
    return window.screen


def test_a_mistake_leads_to_the_better_line_and_back(window, thrown):
    window.click("mistake")
    assert "Move 1 gave the win away" in window.app.form.written
    window.click("review.show")
    assert thrown.view.position == thrown.source.record.opening
    assert "The better move" in window.app.form.written
    window.key("space")
    view = thrown.source.view(SAY)
    assert (view.seats[0].note, view.shown) == (SAY("seat.winner"), 3)
    assert {"turn.1", "turn.3"} < window.app.form.controls.keys()
    window.key("escape")
    assert (window.screen, thrown.view.position) == (thrown, thrown.source.record.positions[1])


def test_a_retry_is_against_master_and_counts_for_nothing(window, thrown):
    window.key("n")
    window.click("review.retry")
    play = window.screen.source
    assert (play.game.players, play.game.position) == (
        ("human", "master"),
        thrown.source.record.opening,
    )
    while not play.ended:
        window.click("hint")
        window.drag_on_table(play.hints.shown.path)
    assert (play.game.winner, window.app.services.settings.results) == (0, {})


def test_the_review_shows_its_progress_and_a_hint_need_not_wait_for_its_end(window):
    window.app.go.replay(play_match(scattered(8), ("random", "random"), seed=2))
    replay = window.screen
    window.frames()
    assert any(text.startswith("Analysing") for text in window.app.form.written)
    window.key("h", settle=False)
    while not replay.source.view(SAY).on_line:
        window.wait_for_jobs()
        window.frames()
    assert replay.source.view(SAY).analysis.progress < 1
    assert replay.source.view(SAY).card.coin == replay.source.turns(SAY)[0].card.coin


def test_playing_on_starts_from_the_turn_shown(window, record):
    window.key("right", "right")
    window.click("play_on", settle=False)
    assert window.screen.source.game.position == record.positions[2]


def test_a_picture_and_an_animation_are_exported(window, record, home):
    window.click("png", "gif")
    gif, png = sorted((home / "pictures").iterdir(), key=lambda path: path.suffix)
    with Image.open(gif) as animation, Image.open(png) as picture:
        assert animation.n_frames > len(record.turns)
        assert picture.format == "PNG"
