"""Handing the turn back on the page."""

from support.browser import open_table


def test_the_button_shows_after_a_foul_and_the_third_foul_loses(device, url):
    phone = device()
    open_table(phone, url, "here", "here", on_foul="pass", real_hand=True, coins=4)
    coin = max(phone.game.position.coins, key=lambda each: each.y)
    button = phone.control("play.hand_back")
    for fouls in (1, 2, 3):
        phone.await_turn()
        assert button.count() == 0
        phone.drag([coin.centre, (coin.x, coin.y + 20)])
        if fouls < 3:
            phone.page.get_by_label(phone.say("page.fouls", n=fouls)).wait_for()
            phone.press(button)
            phone.until(lambda n=fouls: phone.turns_listed == 2 * n)
    phone.sees("seat.wins", name=phone.say("seat.player", n=2))
