"""The lessons, puzzles, challenges, review and help, by touch. Each test is one long visit."""

import math
import re

import pytest

from sandbox import apply_move, legal_moves
from sandbox.bots.matches import resume_match
from sandbox.files.courses import LAST_ON_RULES
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.model.gesture import Flick
from sandbox.rules.paths import find_path
from sandbox.server import messages
from support.browser import NARROW, easiest_move, open_table
from support.legibility import DRAWN, UNREADABLE
from support.mistakes import thrown_away
from support.serving import Guest, new_table, running_server, stored_table


@pytest.fixture
def server(tmp_path):
    with running_server(tmp_path / "tables") as running:
        yield running


def make_move(phone, game, move):
    phone.until(lambda: phone.table("table.mayMove && table.still"))
    phone.drag(find_path(game.position, move))


def unreadable(phone):
    phone.until(lambda: phone.page.evaluate(DRAWN))
    return phone.page.evaluate(UNREADABLE)


def way_shown(phone):
    """The dotted way of a hint or a better move."""
    arrow = "table.frame.over.some(mark => mark.style === 'arrow')"
    route = "table.frame.under.findLast(mark => mark.style === 'route').path"
    return phone.until(lambda: phone.table(f"table.still && {arrow} && {route}"))


def fonts_drawing(phone, selector):
    """The fonts in which an element is really drawn. Any that has Japanese is called just that."""
    ask = phone.devtools.send
    ask("DOM.enable")
    ask("CSS.enable")
    root = ask("DOM.getDocument")["root"]["nodeId"]
    node = ask("DOM.querySelector", {"nodeId": root, "selector": selector})
    names = {font["familyName"] for font in ask("CSS.getPlatformFontsForNode", node)["fonts"]}
    return {re.sub(".*(M PLUS|CJK|Hiragino|Yu Gothic).*", "Japanese", name) for name in names}


def speed_shown(phone):
    """In mm/s, on the label beside a coin that is being aimed. With none it is 0."""
    speed = re.match(r"([\d,]+)\smm/s", phone.table("table.frame.labels[0]?.text") or "")
    return float(speed[1].replace(",", "")) if speed else 0


def pull_back(phone, place, shot):
    """Pull until the label on the table gives the shot's speed, hold still and let go."""
    (x, y), (vx, vy), pull = place, shot.velocity, 20.0
    phone.settle()
    phone.drag([place], let_go=False)
    for _ in range(6):
        fresh = f"table.frame.time > {phone.table('table.frame.time')} && table.frame.labels[0]"
        back = x - pull * vx / shot.speed, y - pull * vy / shot.speed
        phone.touches("Move", *phone.pixels([back]))
        phone.page.wait_for_timeout(300)
        speed = phone.until(lambda fresh=fresh: phone.table(fresh) and speed_shown(phone))
        if abs(speed / shot.speed - 1) < 0.02:
            break
        pull *= (shot.speed / speed) ** 0.7
    phone.let_go()


def tile(phone, number):
    return phone.page.locator(".gallery a").nth(number - 1)


def test_lessons_and_puzzles_are_ticked_on_the_device_and_outlast_a_reload(
    device, server, tmp_path
):
    phone = device()
    phone.page.goto(server.url)
    phone.choose("start.learn", "solo.begin")
    phone.sees("lesson.join_task")
    lesson = Game(load_scene("lessons/join"), first=0)
    make_move(phone, lesson, easiest_move(lesson))
    phone.sees("ending.met")
    phone.choose("help.title", "page.close")
    phone.page.reload()
    phone.sees("ending.met")
    phone.choose("ending.next")
    phone.sees("lesson.faces_task")
    phone.choose("ending.list")
    phone.sees("solo.go_on", n=2)
    assert tile(phone, 1).get_by_title(phone.say("solo.solved")).count() == 1

    phone.choose("page.home", "start.puzzles")
    phone.press(tile(phone, 1))
    puzzle = Game(load_scene("puzzles/01"), first=0)
    losing = (move for move in puzzle.moves if legal_moves(apply_move(puzzle.state, move)))
    make_move(phone, puzzle, next(losing))
    phone.sees("puzzle.beaten_title")
    phone.choose("ending.retry", "play.hint")
    phone.drag(way_shown(phone))
    phone.sees("puzzle.hinted")
    phone.page.goto(f"{server.url}#puzzles")
    tile(phone, 1).get_by_title(phone.say("puzzle.hinted")).wait_for()
    assert phone.page.evaluate("localStorage.getItem('coin-clusters:tables')") is None
    assert list(tmp_path.rglob("*.json")) == []


def test_a_challenge_shows_its_chalk_is_flicked_and_keeps_its_score(device, server):
    phone, scene = device(), load_scene("challenges/01-circle")
    phone.page.goto(server.url)
    phone.choose("start.challenges", "solo.begin")
    phone.settle()
    zone, (x, y) = scene.challenge.zone, scene.position().coin(scene.challenge.coin).centre
    chalk = tuple(phone.table("table.frame.under[0].colour"))
    assert chalk in phone.colours_round(zone.centre, 1)
    assert chalk in phone.colours_round((zone.x, zone.y + zone.radius), 3)

    pull_back(phone, (x, y), *scene.challenge.solution)
    phone.control("ending.next").wait_for()
    phone.page.goto(f"{server.url}#challenges")
    assert phone.say("flicking.one", n=1) in tile(phone, 1).inner_text()
    phone.press(tile(phone, 1))
    phone.page.locator(".score").get_by_text(phone.say("flicking.one", n=1)).wait_for()


def test_a_pull_grows_at_the_screens_edge_to_the_speed_that_a_challenge_needs(device, server):
    phone, scene = device(NARROW), load_scene("challenges/13-napkin")
    phone.page.goto(f"{server.url}#challenges=13-napkin")
    phone.settle()
    ((x, y),), (shot,) = phone.pixels([scene.position().coin("a").centre]), scene.challenge.solution
    phone.touches("Start", (x, y))
    phone.touches("Move", (8, y + (x - 8) * math.tan(shot.angle)))
    assert phone.until(lambda: speed_shown(phone)) < 0.9 * shot.speed
    phone.until(lambda: speed_shown(phone) > shot.speed)
    phone.touches("Move", (20, y + (x - 20) * math.tan(shot.angle)))
    phone.page.wait_for_timeout(400)
    aimed = phone.until(lambda: speed_shown(phone))
    phone.let_go()
    phone.page.locator(".score dd").first.get_by_text("1").wait_for()
    assert phone.table("table.frame.poses[0].x") > 0 and aimed > 0.85 * shot.speed


def test_the_old_ground_stays_until_the_new_one_has_come(device, server):
    phone = device()
    phone.page.goto(f"{server.url}#free")
    phone.settle()
    wood, before = phone.colours_round((0, 100), 2), phone.table("table.stage.ground")
    phone.page.route("**/art/*", lambda route: None)
    phone.choose("tab.table", "surface.cloth")
    phone.until(lambda: phone.table("table.stage.ground") != before)
    phone.page.evaluate(
        "async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) }"
    )
    assert phone.colours_round((0, 100), 2) & wood


def test_a_review_shows_the_better_move_and_the_retry_wins_with_it(device, server):
    record, table, token = thrown_away(), "a" * 32, "t" * 24
    server.lobby.store.save(table, stored_table(resume_match(record), token))
    phone = device(NARROW, "fr")
    phone.page.goto(f"{server.url}#table={table}")
    phone.choose("ending.review", "solo.next_mistake")
    phone.sees("review.mistake", n=1)
    assert unreadable(phone) == []
    phone.page.reload()
    phone.choose("review.show")
    phone.sees("review.better_move")
    way = way_shown(phone)
    phone.choose("review.retry")
    phone.until(lambda: phone.table("table.mayMove && table.still"))
    phone.drag(way)
    phone.page.locator(".referee .own").wait_for()
    phone.choose("play.hint")
    phone.drag(way_shown(phone))
    phone.page.locator(".task h2").wait_for()
    assert phone.page.locator(".seats li").first.inner_text().endswith(phone.say("seat.winner"))
    phone.choose("solo.to_review")
    graph = phone.page.locator(".plot")
    phone.sees("review.one")
    graph.tap(position={"x": graph.bounding_box()["width"] - 2, "y": 9})
    phone.page.locator("h1").get_by_text("2 / 2").wait_for()
    assert server.lobby.store.load(table).record.turns == record.turns


def test_a_newcomer_learns_while_the_seats_fill_and_is_brought_back(device, server):
    made, phone = new_table(server.url, "here", "invited", "invited", win="misere"), device()
    link = f"{server.url}#table={made.table}"
    phone.page.goto(link)
    phone.choose("solo.never_played")
    phone.sees("solo.seat_free")
    phone.choose("solo.to_table")
    phone.press(phone.control("page.sit_at", n=2))
    phone.sees("seat.you")
    phone.choose("solo.never_played")
    phone.sees("solo.seat_kept")
    phone.sees("lesson.join_task")
    with Guest(server.url, made.table) as last:
        assert last.view.seats[1].online
        last.ask(messages.Sit, seat=2)
        phone.page.wait_for_url(link)
    phone.settle()
    phone.choose("help.title")
    phone.sees("help.end_misere")
    assert phone.say("help.end_last") not in phone.page.inner_text("dialog")

    other = new_table(server.url, "here", "invited")
    phone.page.goto(f"{server.url}#table={other.table}")
    phone.sees("page.watch")
    assert phone.control("solo.never_played").count() == 0


def test_the_last_lesson_on_the_rules_leads_to_the_free_seat(device, server):
    table, phone = new_table(server.url, "here", "invited").table, device()
    phone.page.goto(f"{server.url}#{LAST_ON_RULES.replace('/', '=')}&for={table}")
    phone.sees("lesson.flick_task")
    pull_back(phone, load_scene(LAST_ON_RULES).position().coins[0].centre, Flick("a", 380, 0))
    phone.sees("ending.met")
    phone.press(phone.page.locator(".actions .primary"))
    phone.sees("page.watch")
    assert phone.control("solo.never_played").count() == 0


@pytest.mark.parametrize("language", ["en", "fr", "ja"])
def test_every_verdict_and_label_can_be_read_on_the_narrowest_phone(device, server, language):
    phone, fonts = device(NARROW, language), set()
    phone.page.on("request", lambda request: fonts.add(request.url.rpartition("/fonts/")[2]))
    phone.page.goto(server.url)
    phone.sees("start.motto")
    assert unreadable(phone) == []
    for japanese in [".languages label:last-child span"] + ["h1", ".hero p"] * (language == "ja"):
        assert fonts_drawing(phone, japanese) == {"Japanese"}
    phone.choose("start.computer")
    assert unreadable(phone) == []
    open_table(phone, server.url, "here", "easy", "easy", clock=600, flip="free", on_foul="pass")
    phone.play(easiest_move)
    phone.await_turn()
    with Guest(server.url, phone.page.url.partition("=")[2], language=language) as reader:
        verdicts = [turn.card.text for turn in reader.turns]
    assert verdicts[0] in phone.page.inner_text(".referee")
    assert verdicts[-1] in phone.page.inner_text(".referee")
    assert unreadable(phone) == []

    phone.choose("replay.moves", "play.hint")
    phone.page.locator(".referee").get_by_text(phone.say("play.hint"), exact=True).wait_for()
    assert phone.page.locator(".moves small").all_text_contents() == verdicts
    for size, text in ((NARROW, 100), (NARROW, 150), ((844, 342), 100)):
        phone.page.set_viewport_size({"width": size[0], "height": size[1]})
        phone.page.evaluate(f"document.documentElement.style.fontSize = '{text}%'")
        assert unreadable(phone) == [], (size, text)
    assert language == "ja" or not fonts & {"text.otf", "bold.otf"}


def test_the_check_for_unreadable_text_finds_each_kind(device, server):
    phone = device(NARROW)
    phone.page.goto(server.url)
    phone.sees("start.motto")
    phone.page.evaluate(
        """() => {
            const [first, second, third] = document.querySelectorAll(".entry b");
            Object.assign(first.style, {overflow: "hidden", width: "1em", whiteSpace: "nowrap"});
            second.style.width = "1em";
            third.style.translate = "0 1.2em";
        }"""
    )
    found = {fault.partition(":")[0] for fault in unreadable(phone)}
    assert found >= {"cut off", "squeezed", "overlap"}
