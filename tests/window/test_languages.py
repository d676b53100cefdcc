import re
import string
from dataclasses import replace
from itertools import product

import pytest

from benchmarks.screenshots import tour
from sandbox.art.fonts import covers
from sandbox.files.language import LANGUAGES, Language
from sandbox.model.folders import ASSETS, read_asset
from sandbox.model.move import Foul, Kind, Move, Verdict
from sandbox.model.options import AutoCoin, AutoFlip, FlipRule, FlipStyle, Leave, OnFoul, Rules
from sandbox.model.phrase import phrases
from sandbox.model.record import Turn
from sandbox.model.state import GameState
from sandbox.model.table import Obstacle, Patch, Table
from sandbox.presenters.game_views import card_of, rule_views
from sandbox.presenters.help import GameInPlay
from sandbox.presenters.remarks import advice, remark_on, verdict_remark
from sandbox.presenters.rules_in_force import rules_summary
from sandbox.window import lettering as text
from sandbox.window.layer import Layer
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.game import CARD_HEIGHT, draw_card, draw_rules
from sandbox.window.services import system_language
from sandbox.window.sheets.help import HelpSheet
from sandbox.window.widgets import Form
from support.coins import heads, position_of, tails
from support.driver import Driver

each_language = pytest.mark.parametrize("code", LANGUAGES)


def places(phrase):
    return {name for _, name, _, _ in string.Formatter().parse(phrase) if name}


@each_language
def test_no_translation_is_missing_or_asks_for_other_values(code):
    english, own = phrases("en"), phrases(code)
    assert own.keys() == english.keys()
    assert all(own.values())
    assert [key for key in own if not places(own[key]) <= places(english[key])] == []
    assert "odel-written" in (ASSETS / "languages" / code / "common.toml").read_text("utf-8")


@each_language
def test_no_phrase_stands_in_two_files(code):
    files = [read_asset(path) for path in (ASSETS / "languages" / code).glob("*.toml")]
    assert sum(len(section) for each in files for section in each.values()) == len(phrases(code))


def test_every_phrase_that_the_code_names_exists():
    source = "".join(path.read_text("utf-8") for path in ASSETS.parent.glob("sandbox/**/*.py"))
    named = set(re.findall(r'(?:say|tell)\(\s*"([a-z_]+\.[a-z_]+)"', source))
    assert len(named) > 80
    assert named - phrases("en").keys() == set()


@each_language
def test_the_shipped_fonts_cover_every_phrase(code):
    for style in ("text", "bold"):
        assert [phrase for phrase in phrases(code).values() if not covers(style, phrase)] == []


def test_the_faces_have_their_own_words():
    words = [[Language(code)(f"coin.{face}") for face in ("heads", "tails")] for code in LANGUAGES]
    assert words == [["heads", "tails"], ["face", "pile"], ["表", "裏"]]


@each_language
def test_text_fits_on_every_screen_at_the_smallest_size(display, code):
    with Driver((900, 600), code) as driver:
        clipped = {name: driver.app.frame() and driver.app.form.clipped for name in tour(driver)}
    assert len(clipped) > 30
    assert {name: texts for name, texts in clipped.items() if texts} == {}


@each_language
def test_every_verdict_and_piece_of_advice_fits_the_referees_card(code):
    say = Language(code)
    coins = (heads("a", 500, 0, 0), tails("b", 100, 24.55, 0), tails("c", 100, 90, 0))
    position = position_of(*coins, tails("d", 100, 150, 0), heads("e", 500, 114.55, 0))
    verdict = Verdict(position, "a", touches=("c", "d"))
    verdicts = [replace(verdict, kind=kind, flip=flip) for kind in Kind for flip in (False, True)]
    for blamed in ((), ("c", "d"), ("e",), ("b", "c", "d")):
        verdicts += [replace(verdict, foul=foul, blamed=blamed) for foul in Foul]
    remarks = []
    for leave, style in product(Leave, FlipStyle):
        state = GameState(position, Rules(leave=leave, flip=FlipRule(style)))
        remarks += [verdict_remark(say, state, each) for each in verdicts]
        for kinds in ([], [Kind.JOIN], [Kind.ROLL], [Kind.LEAVE], [Kind.ROLL, Kind.LEAVE]):
            remarks.append(advice(say, state, coins[0], [Move("a", kind) for kind in kinds]))
        state = replace(state, rules=replace(state.rules, on_foul="pass"), fouls=(1, 0))
        remarks += [
            remark_on(say, state, Turn(0, (), each, position, penalty=penalty))
            for each, penalty in product(verdicts, OnFoul)
            if each.foul
        ]
    form = Form(Layer(600 / 720), say, None, None)
    for remark in set(remarks):
        draw_card(form, Rect(0, 0, 260, CARD_HEIGHT - 16), card_of(remark))
    assert len(form.written) == 2 * len(set(remarks)) > 60
    assert form.clipped == []


@each_language
def test_the_rules_in_force_fit_the_panel_and_the_help(code):
    form = Form(Layer(600 / 720), Language(code), None, None)
    state = GameState(position_of(), Rules())
    for leave, style, on_foul, idle in product(Leave, FlipStyle, OnFoul, (0, 1, 10)):
        flip = FlipRule(style, 2, stuck_only=idle > 0, toss=idle > 0)
        rules = Rules(leave=leave, flip=flip, on_foul=on_foul, win="misere" if idle else "last")
        summary = rules_summary(form.say, rules, replace(state, rules=rules, idle=idle))
        draw_rules(form, Stack(Rect(0, 0, 260, 99)), summary, rule_views(form.say, rules), print)
        for page in ("rules", "in_force"):
            (sheet := HelpSheet(GameInPlay(rules), page)).close = print
            sheet.draw(form, Rect(0, 0, 1080, 720))
    assert set(form.clipped) == set()


@each_language
def test_every_picture_of_the_help_has_room_for_its_words(code):
    form = Form(Layer(600 / 720), Language(code), None, None)
    things = {"obstacles": (Obstacle.usual("peg", 0, 0),), "patches": (Patch.usual("sugar", 0, 0),)}
    table, turning = Table(edge="rim", slope=2.5, **things), tuple(map(AutoFlip, AutoCoin))
    for style, page in product(FlipStyle, range(3)):
        flip = FlipRule(style, (2, 1), stuck_only=True, toss=True, loser_tokens=2)
        rules = Rules(flip=flip, moves_by="flick", auto_flip=turning)
        (sheet := HelpSheet(GameInPlay(rules, table, real_hand=True))).close = print
        sheet.turn_cards(page)
        sheet.draw(form, Rect(0, 0, 1080, 720))
    assert set(form.clipped) == set()


@each_language
def test_each_kind_of_move_has_one_name(code):
    say = Language(code)
    for kind in (Kind.JOIN, Kind.ROLL, Kind.LEAVE):
        assert say(f"lesson.{kind}_title") == say(f"kind.{kind}")
    assert say("tool.flip") == say("kind.flip")


def test_japanese_wraps_without_stranding_a_full_stop():
    sentence = "表を裏へ。コインを動かした人が勝ち。" * 3
    for width in range(90, 200, 7):
        lines, _, cut = text.fit(sentence, "text", 14, (width, 900), True)
        assert ("".join(lines), cut) == (sentence, False)
        assert not any(line.startswith("。") for line in lines)


def test_no_line_parts_a_length_from_its_unit():
    for width in range(90, 200, 7):
        lines, _, _ = text.fit(
            "Stop within 5 mm of it, at 380 mm/s", "text", 14, (width, 900), True
        )
        assert not any(line.startswith("mm") for line in lines)


def test_a_name_of_any_length_is_cut_to_its_place():
    (line,), size, cut = text.fit("{x}\n<b>" * 9000, "bold", 14, (120, 20), False)
    assert cut
    assert line.startswith("{x} <b>")
    assert text.width_of(line, "bold", size) <= 120


@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({"LANG": "fr_CA.UTF-8"}, "fr"),
        ({"LANG": "fr_FR", "LC_ALL": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "de_DE.UTF-8", "LANGUAGE": "de:fr:en"}, "fr"),
        ({"LANG": "C.UTF-8", "LANGUAGE": "ja"}, "en"),
        ({"LANG": "ko_KR"}, "en"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, variables, code):
    for name in ("LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert system_language() == code


@pytest.mark.parametrize(
    ("code", "cause"),
    [("en", "must be a number"), ("fr", "doit être un nombre"), ("ja", "数にしてください")],
)
def test_a_bad_file_is_explained_in_the_windows_language(display, home, code, cause):
    (home / "settings.json").write_text('{"language": []}')
    (scene := home / "bad.toml").write_text('[[coins]]\nid = "a"\nvalue = 1\nx = "left"\ny = 0')
    with Driver((900, 600), code) as window:
        services = window.app.services
        assert services.notice.text.startswith(Language(code)("read_error.settings", cause=""))
        window.game_window.on_file_drop(0, 0, [str(scene)])
        window.settle()
        assert all(part in services.notice.text for part in (str(scene), '"a"', cause, '"left"'))
        assert window.app.form.clipped == []
