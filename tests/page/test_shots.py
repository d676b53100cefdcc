"""A hint's shot and the map of shots on the page."""

from sandbox.bots.search import analyse
from support.browser import DESKTOP, open_table


def test_a_hint_gives_a_chance_and_brings_the_map(device, url):
    desk = device(DESKTOP)
    open_table(desk, url, "here", "master", moves_by="flick", coins=4)
    desk.choose("play.hint")
    desk.page.get_by_text("it comes off").first.wait_for()
    x, y = desk.game.position.coin(analyse(desk.game.state).flick.coin).centre
    desk.settle()
    desk.drag([(x, y), (x - 25, y)], let_go=False)
    desk.until(lambda: desk.table("table.frame.over.some(it => it.type === 'shot_map_mark')"))
