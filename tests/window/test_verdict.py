"""Testing a rule from the workshop."""

import msgspec
import psutil
import pytest

from sandbox.files.atomic import write_bytes
from sandbox.files.language import LANGUAGES
from sandbox.lab.journal import read_journal
from sandbox.lab.tester import EVIDENCE, folder_of, stored_evidence
from sandbox.model.options import AutoFlip
from sandbox.model.single_rules import COMPOSED_RULES
from sandbox.presenters.evidence import Evidence
from sandbox.presenters.known_rules import known_rules
from sandbox.window.layer import Layer
from sandbox.window.layout import Rect
from sandbox.window.panels.verdict import draw_verdict
from sandbox.window.screens.example import ExampleScreen
from sandbox.window.sheets.verdict import VerdictSheet
from sandbox.window.widgets import Form
from support.desktop import wait_until
from support.driver import Driver
from tests.cli.running import run

KEY = "mover.stuck.2"  # the study has not tried it


def build(window, key):
    window.app.go.workshop(key)
    window.settle()


def openings():
    evidence = stored_evidence(KEY)
    return evidence.openings if evidence else 0


def lab_processes():
    children = psutil.Process().children(recursive=True)
    return [each for each in children if "sandbox.lab." in " ".join(each.cmdline())]


def have_ended(processes):
    try:
        return not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)
    except psutil.NoSuchProcess:
        return False  # it ended just now, so look again


def test_a_test_outlasts_the_window_only_as_its_games(display, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with Driver() as window:
        build(window, KEY)
        assert "verdict.open" not in window.app.form.controls
        window.click("verdict.test")
        window.until(lambda: openings() >= 4)
        processes = lab_processes()
    assert len(processes) >= 2
    wait_until(lambda: have_ended(processes), 20)
    kept, earlier = list(read_journal(folder_of(KEY) / "games.log")), openings()
    with Driver() as window:
        build(window, KEY)
        assert "Go on testing" in window.app.form.written
        window.click("verdict.test")
        window.until(lambda: openings() > earlier)
        window.click("sheet.test", "sheet.report")
        window.until(lambda: opened)
        assert lab_processes() == []
    rows = list(read_journal(folder_of(KEY) / "games.log"))
    assert rows[: len(kept)] == kept and len({(r.variant, r.game) for r in rows}) == len(rows)
    assert opened == [(folder_of(KEY) / "report.html").as_uri()]
    assert "Is it fair?" in (folder_of(KEY) / "report.html").read_text("utf-8")


def test_the_command_opens_the_workshop_on_a_rule(window, monkeypatch):
    monkeypatch.setattr("sandbox.window.launch.run", lambda begin, language: begin(window.app.go))
    assert run("workshop", "landed-on.roll").status == 0
    window.settle()
    assert window.screen.rules.auto_flip == (AutoFlip("landed-on", ("roll",)),)
    assert 'there is no rule "landed"' in run("workshop", "landed").refusal


def test_a_folder_that_cannot_be_used_is_named(window):
    folder_of(KEY).mkdir(parents=True)
    (folder_of(KEY) / EVIDENCE).write_text('{"seats": 0')
    (folder_of(KEY) / "experiment.json").write_text("{")
    build(window, KEY)
    window.click("verdict.test")
    window.until(lambda: window.app.services.notice)
    assert "experiment.json" in window.app.services.notice.text
    assert "Test this rule" in window.app.form.written


def test_a_known_rule_has_a_game_to_watch_and_a_way_back(window):
    build(window, "landed-on.join.roll.leave")
    window.click("verdict.open")
    window.click("sheet.watch", settle=False)
    window.until(lambda: isinstance(window.screen, ExampleScreen))
    assert window.screen.source.record.scene.rules.auto_flip
    window.key("escape")
    assert "Does the better player still win?" in window.app.form.written


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_known_verdict_fits(display, code):
    for key, first in (("any.2", 4_600), ("any.3", 3_000)):  # and two that are unfair
        more = {"skill": {1: 999}, "skill_change": {1: 999}, "length_change": {1: 999}}
        evidence = Evidence(2, 12, 10_000, {0: first, 1: 10_000 - first}, length={20: 999}, **more)
        write_bytes(folder_of(key) / EVIDENCE, msgspec.json.encode(evidence))
    with Driver((900, 600), code) as window:
        for key in (*known_rules(), "any.2", "any.3", KEY):
            form = Form(Layer(600 / 720), window.app.services.say, None, None)
            draw_verdict(form, Rect(0, 0, 260, 300), window.app.services, key, print)
            (sheet := VerdictSheet(window.app.services, COMPOSED_RULES[key], print)).close = print
            sheet.draw(form, Rect(0, 0, 1080, 720))
            assert form.clipped == [] and len(form.written) > 12
