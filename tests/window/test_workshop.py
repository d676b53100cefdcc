import pytest

from sandbox.bots.matches import bot_seat
from sandbox.files.kept_rules import load_kept_rules
from sandbox.files.language import LANGUAGES, Language
from sandbox.game.match import Match
from sandbox.model.options import AutoFlip, Rules
from sandbox.model.single_rules import COMPOSED_RULES, with_rule
from sandbox.presenters.composer import composer_view, printed_cards, usual_name
from sandbox.presenters.game_views import rule_views, turn_views
from sandbox.presenters.rules_in_force import rules_summary
from sandbox.window.layer import Layer
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels import sentence
from sandbox.window.panels.game import CARD_HEIGHT, MoveList, draw_card, draw_rules
from sandbox.window.rules_card import RulesCard
from sandbox.window.widgets import Form
from support.coins import scattered


def test_a_rule_is_built_kept_printed_and_played(window, home, monkeypatch):
    opened = []
    monkeypatch.setattr("sandbox.window.screens.workshop.open_outside", opened.append)
    window.click("workshop", "option.landed-on.join.roll.leave", "blank.when")
    window.click("option.landed-on.join", "workshop.name")
    window.type("Bump")
    window.key("enter")
    assert load_kept_rules() == {"Bump": AutoFlip("landed-on", ["join"])}
    window.click("workshop.print")
    assert opened == list((home / "pictures").iterdir())
    assert opened[0].read_bytes().startswith(b"%PDF")
    window.click("option.any.1", "workshop.mine", "sheet.rule.0", "workshop.friend")
    game = window.screen.source.game
    move = game.moves[0]
    target = game.position.coin(move.touches[0])
    window.play(move)
    assert game.position.coin(target.id).face is target.face.opposite
    assert f"Then the {target.value} turned over" in window.seen.card.text
    window.app.go.workshop()
    window.settle()
    assert window.screen.workshop.typed == "Bump"
    window.click("workshop.mine", "sheet.forget.0", "sheet.confirm")
    assert load_kept_rules() == {}


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_sentence_fits_its_card_the_games_panel_and_the_paper(code):
    say, place = Language(code), Rect(0, 0, 744, sentence.HEIGHT)
    form = Form(Layer(600 / 720), say, None, None)
    for rule in COMPOSED_RULES.values():
        view, rules = composer_view(say, rule), with_rule(Rules(), rule)
        for blank in view.blanks:
            sentence.draw_composer(form, place, view, blank.key, print, print)
            assert all(place.holds(each.rect.centre) for each in form.controls.values())
        rows = Stack(Rect(0, 0, 260, 99))
        draw_rules(form, rows, rules_summary(say, rules), rule_views(say, rules), print)
        form.controls.clear()
    cards = (printed_cards(say, rule, usual_name(say, rule)) for rule in COMPOSED_RULES.values())
    longest = max(cards, key=lambda each: len(each[-1].text))
    assert {*form.clipped, *RulesCard(say, longest).clipped} == set()


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_card_and_the_move_list_have_room_for_the_coins_that_turned(code):
    form = Form(Layer(600 / 720), Language(code), None, None)
    for currency, coin in (("euro", "cluster"), ("yen", "cluster"), ("euro", "landed-on")):
        scene = scattered(16, currency, leave="cluster", flip="mover", auto_flip=[AutoFlip(coin)])
        game = Match(scene, [bot_seat("random")] * 2, exact=True).play_out().game
        turns = turn_views(form.say, game)
        assert all(turn.turned for turn in turns)
        for turn in turns:
            draw_card(form, Rect(0, 0, 260, CARD_HEIGHT), turn.card)
        listing = MoveList(lambda _, start, stop, turns=turns: turns[start:stop], print)
        listing.draw(form, Rect(0, 0, 260, 27 * (len(turns) - 1)), len(turns), 1)
    assert form.clipped == []
