import re

from sandbox.model.options import AutoFlip
from sandbox.model.single_rules import SINGLE_RULES
from sandbox.presenters.known_rules import known_card

NAME = "<img src=x> & Hé"


def rested(phone, text):
    phone.page.locator('.example[aria-busy="false"]').get_by_text(text).wait_for()


def test_a_link_carries_a_rule_and_its_name_to_a_friend_who_plays_it(device, url):
    phone, friend = device(), device(language="fr")
    phone.page.goto(url)
    phone.choose("start.workshop", "sentence_coin.landed-on")
    rested(phone, "Then the 500 turned over to heads.")
    card = known_card(phone.say, SINGLE_RULES["landed-on.join.roll.leave"])
    shown = phone.page.locator(".verdict b").all_inner_texts()
    assert shown == [each.answer for each in card.answers]
    phone.page.get_by_label(phone.say("workshop.name")).fill(NAME)
    phone.choose("workshop.keep", "workshop.share")
    friend.page.goto(phone.page.get_by_label(phone.say("page.link")).input_value())
    rested(friend, "Puis la pièce de 500 s’est retournée")
    assert friend.page.locator(".composer h2").inner_text() == NAME
    assert friend.page.locator(".composer img").count() == 0
    friend.choose("page.here")
    friend.settle()
    assert friend.game.state.rules.auto_flip == (AutoFlip("landed-on"),)
    phone.page.goto(f"{url}#workshop=any.1")
    phone.press(phone.page.locator(".kept").get_by_text(NAME))
    phone.until(lambda: "landed-on" in phone.page.url)


def test_a_broken_link_says_so_and_the_printed_card_is_one_page(device, url):
    phone = device()
    phone.page.goto(f"{url}#workshop=landed-")
    phone.sees("server_refusal.no_rule")
    phone.page.evaluate("window.print = () => (window.printed = true); 0")
    phone.choose("workshop.print")
    phone.until(lambda: phone.page.evaluate("window.printed"))
    assert len(re.findall(rb"/Type\s*/Page\b", phone.page.pdf(format="Letter"))) == 1
    phone.page.emulate_media(media="print")
    assert "turn over the coin that you moved" in phone.page.inner_text("main")
    assert not phone.page.locator(".composer").is_visible()


def test_the_form_gives_each_seat_its_own_tokens(device, url):
    phone = device()
    phone.page.goto(f"{url}#new=here")
    phone.choose("new.page_flips")
    phone.select("new.flip", phone.say("flip.pinned"))
    phone.select("new.tokens", phone.say("new.by_seat"))
    phone.select("seat.player", "0", n=1)
    assert phone.page.get_by_label(phone.say("seat.player", n=3)).count() == 0
    phone.choose("new.start")
    phone.settle()
    assert phone.game.state.rules.flip.tokens == (0, 1)
