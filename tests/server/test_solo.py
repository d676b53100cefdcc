"""Lessons, puzzles, challenges, reviews and retries, by the protocol."""

import threading

import msgspec
import pytest

from sandbox.bots.matches import resume_match
from sandbox.files.scenes import load_scene
from sandbox.game.shot_map import legal_sectors
from sandbox.presenters.challenge import ChallengeView
from sandbox.presenters.galleries import GALLERIES, DeviceProgress, names_in
from sandbox.presenters.marks import ShotMapMark, ZoneMark
from sandbox.presenters.review import ReviewView
from sandbox.server import messages
from support.mistakes import thrown_away
from support.serving import PATIENCE, Guest, http, new_table, running_server, stored_table


def gallery(url, name, **progress):
    answer = http.post(f"{url}api/galleries/{name}", json=progress)
    return msgspec.json.decode(answer.content, type=messages.PicturedGallery)


def test_a_lesson_is_solved_survives_a_dropped_line_and_is_stored_nowhere(tmp_path):
    with running_server(tmp_path, tables=0) as server:
        with Guest(server.url, "lessons/join") as learner:
            assert learner.latest[messages.CourseOrder].following == "lessons/faces"
            learner.play()
        with Guest(server.url, "lessons/join", learner.token) as again:
            again.until(lambda: again.view.ending)
            assert again.latest[DeviceProgress] == DeviceProgress(solved=("lessons/join",))
            assert again.ask(messages.Command, name="restart") is None
            assert again.turns == []
            assert again.ask(messages.PlayMove, index=0, revision=learner.view.revision) == "stale"
        with Guest(server.url, "lessons/join") as stranger:
            assert stranger.latest[DeviceProgress] == DeviceProgress()
    assert list(tmp_path.rglob("*.json")) == []


def test_a_hint_counts_against_a_puzzle_also_on_the_next_try(server):
    with Guest(server.url, "puzzles/01") as solver:
        solver.send(messages.AskHint)
        solver.until(lambda: solver.frame.under)
        hinted_way = solver.frame.under[0].path
        solver.ask(messages.Command, name="restart")
        solver.drag(hinted_way)
        solver.until(lambda: solver.view.ending)
        assert solver.latest[DeviceProgress] == DeviceProgress(hinted=("puzzles/01",))


def test_the_map_of_shots_reaches_a_finger_that_is_holding_still(server, monkeypatch):
    still = threading.Event()

    def once_still(*arguments, **options):
        still.wait(PATIENCE)
        return legal_sectors(*arguments, **options)

    monkeypatch.setattr("sandbox.presenters.shot_map.legal_sectors", once_still)
    with Guest(server.url, "lessons/flick_game") as learner:
        learner.await_turn()
        learner.press((-20, 0), flick=True)
        learner.move((-50, -12))
        learner.settle()
        still.set()
        learner.until(lambda: any(isinstance(mark, ShotMapMark) for mark in learner.frame.over))


def test_only_a_table_that_nobody_is_at_makes_room_for_another(tmp_path):
    with (
        running_server(tmp_path, solo_tables=2) as server,
        Guest(server.url, "lessons/join") as staying,
    ):
        with (
            Guest(server.url, "lessons/faces"),
            Guest(server.url, "lessons/roll") as third,
        ):
            assert third.refusals[0].reason == "full"
        while (third := Guest(server.url, "lessons/roll")).refusals:
            third.close()  # until the server has seen the second one go
        third.close()
        staying.play()


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("lessons/sandbox", "not_found"),
        ("experiments/flip", "not_found"),
        ("review/nothing", "no_table"),
        ("challenges/01-circle?best=[0,1]", "malformed"),
    ],
)
def test_what_does_not_ship_is_refused(server, table, reason):
    with Guest(server.url, table) as guest:
        assert [(each.reason, each.final) for each in guest.refusals] == [(reason, True)]


def test_a_challenge_has_its_chalk_and_its_solution_scores_nothing(server):
    with Guest(server.url, "challenges/01-circle?best=[4,2.5]") as player:
        assert isinstance(player.frame.under[0], ZoneMark)
        player.send(messages.Command, name="show_solution")
        player.until(lambda: player.latest[ChallengeView].ending)
        assert player.latest[ChallengeView].best == "4 flicks · 2.5 mm"
        assert player.latest[DeviceProgress].scores == {"challenges/01-circle": (4, 2.5)}
        assert player.ask(messages.Command, name="undo") == "not_here"


def test_a_live_game_cannot_be_reviewed(server):
    table = new_table(server.url, "here", "here").table
    for kind in ("review", "retry"):
        with Guest(server.url, f"{kind}/{table}?turns=0") as guest:
            assert guest.refusals[0].reason == "not_over"


def test_a_review_finds_the_mistake_and_leads_to_a_retry_from_before_it(server):
    record = thrown_away()
    table = "a" * 32
    server.lobby.store.save(table, stored_table(resume_match(record), "t" * 24))
    with Guest(server.url, f"review/{table}") as reader:
        reader.until(lambda: reader.latest[ReviewView].analysis.progress is None)
        assert reader.latest[ReviewView].analysis.mistakes[0] == 0
        assert reader.ask(messages.Command, name="retry") == "not_allowed"
        for name in ("next_mistake", "show_better", "retry"):
            assert reader.ask(messages.Command, name=name) is None
        assert reader.latest[ReviewView].on_line
        assert reader.latest[messages.RetryAfter].turns == 0
    with Guest(server.url, f"retry/{table}?turns=0") as player:
        assert [seat.kind for seat in player.view.seats] == ["person", "bot"]
        player.play()
    with Guest(server.url, f"retry/{table}?turns={len(record.turns)}") as player:
        assert player.refusals[0].reason == "not_found"
    assert server.lobby.store.load(table).record.turns == record.turns


def test_the_galleries_list_all_that_ships_with_the_devices_progress(server):
    for name in GALLERIES:
        listed = gallery(server.url, name)
        assert [entry.name for entry in listed.gallery.entries] == names_in(name)
        assert http.get(server.url + listed.pictures[-1]).headers["content-type"] == "image/webp"
    puzzles = gallery(server.url, "puzzles", solved=["puzzles/01"], hinted=["puzzles/02"]).gallery
    assert [entry.state for entry in puzzles.entries[:3]] == ["solved", "hinted", "new"]
    assert puzzles.suggested == "puzzles/03"
    first, second = names_in("challenges")[:2]
    over_par = load_scene(second).challenge.par + 1
    scored = gallery(server.url, "challenges", scores={first: [1, 3], second: [over_par, 0]})
    assert [entry.state for entry in scored.gallery.entries[:3]] == ["solved", "finished", "new"]
    assert http.post(f"{server.url}api/galleries/experiments", json={}).status_code == 404


def test_the_help_has_only_the_gestures_of_the_game_on_the_table(server):
    def gestures(scene):
        with Guest(server.url, scene) as learner:
            learner.until(lambda: messages.HelpView in learner.latest)
            return [each.title for each in learner.latest[messages.HelpView].gestures]

    assert gestures("lessons/join") == ["Drag", "Tap and tap", "Push", "Flick", "Zoom", "Keys"]
    assert gestures("lessons/flick_game") == ["Swipe", "Pull back", "Roll", "Zoom", "Keys"]
