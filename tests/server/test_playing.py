"""Games over the wire, checked against the record that the server keeps."""

import math

import pytest

from sandbox.files.language import Language
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.state import Reason
from sandbox.presenters.game_views import OfferView
from sandbox.presenters.marks import LandingMark
from sandbox.server import messages as m
from support.serving import new_table, short_move


def test_a_whole_game_with_a_bot_and_a_watcher(server, guest):
    made = new_table(server.url, "here", "easy", coins=4)
    host, watcher = (
        guest(server.url, made.table, made.token),
        guest(server.url, made.table, language="fr"),
    )
    while host.await_turn():
        host.play()
    watcher.until(lambda: watcher.view.phase == "over")
    game = host.game()
    assert game.over and len(watcher.turns) == len(game.turns)
    assert host.view.status == ("You win" if game.winner == 0 else "Computer wins")
    name = (
        Language("fr")("seat.player", n=1) if game.winner == 0 else Language("fr")("seat.computer")
    )
    assert watcher.view.status == Language("fr")("seat.wins", name=name)
    assert (host.view.watchers, watcher.view.can) == (1, [])
    assert any(frame.finger and frame.pressed for frame in watcher.frames)


def test_play_waits_until_every_seat_is_taken(server, guest):
    made = new_table(server.url, "here", "invited", clock=60)
    host, friend, late = (
        guest(server.url, made.table, token) for token in (made.token, None, None)
    )
    assert (host.view.phase, host.view.seats[0].ticking) == ("waiting", False)
    assert host.ask(m.PlayMove, index=0) == "not_your_turn"
    assert friend.ask(m.Sit, seat=0) == "seat_taken"
    assert friend.ask(m.Sit, seat=1, name="<b>Bo\nb</b>") is None
    assert late.ask(m.Sit, seat=1, name="Eve") == "seat_taken"
    assert [(s.name, s.mine) for s in friend.view.seats] == [
        ("Player 1", False),
        ("<b>Bo b</b>", True),
    ]
    assert friend.view.phase == "playing"


def test_a_drag_plays_its_move_and_the_other_player_sees_the_finger(server, pair):
    ann, bob = pair(server.url)
    move, path = short_move(ann.game())
    ann.drag(path, let_go=False)
    bob.until(lambda: bob.frame.pressed and math.dist(bob.frame.finger, path[0]) > 0.5)
    assert any(isinstance(mark, LandingMark) for mark in bob.frame.over)
    ann.sync()
    assert (ann.view.card.coin, bob.view.card.coin) == (move.coin, None)
    assert [seat.note for seat in bob.view.seats] == ["To move", "You"]
    ann.send(m.PointerUp)
    bob.until(lambda: bob.turns)
    verdict = ann.game().turns[0].verdict
    assert (verdict.coin, verdict.touches, verdict.legal) == (move.coin, move.touches, True)
    assert bob.turns[0].spoken.startswith("Ann: Join")
    bob.until(lambda: bob.view.status == "Your move")


def test_tap_and_tap(server, pair):
    ann, _ = pair(server.url)
    move, path = short_move(ann.game())
    ann.tap(path[0])
    ann.sync()
    assert ann.view.card.coin == move.coin
    ann.tap(ann.game().position.coin(move.touches[0]).centre)
    ann.until(lambda: ann.turns)
    verdict = ann.game().turns[0].verdict
    assert verdict.coin == move.coin and move.touches[0] in verdict.touches


def test_a_touch_screen_is_told_to_tap_in_any_language(server, guest):
    made = new_table(server.url, "here", "here")
    phone = guest(server.url, made.table, made.token, touch=True)
    phone.await_turn()
    phone.tap(short_move(phone.game())[1][0])
    phone.ask(m.SetLanguage, language="fr")
    phone.until(lambda: phone.view.card.text == Language("fr")("page_touch.selected"))


def test_the_keyboard_plays_and_each_pick_is_put_into_words(server, pair):
    ann, _ = pair(server.url)
    said = []
    for key in ("right", "right", "enter"):
        assert ann.ask(m.PressKey, key=key) is None
        said.append(ann.view.card)
    assert len({card.text for card in said}) == 3
    ann.send(m.PressKey, key="enter")
    ann.until(lambda: ann.turns)
    assert ann.game().turns[0].verdict.coin == said[1].coin


def test_a_flick_and_a_push_are_played_by_the_physics(server, pair):
    ann, _ = pair(server.url, real_hand=True, coins=4)
    coin = max(ann.game().position.coins, key=lambda each: each.x)
    ann.drag([coin.centre, (coin.x - 10, coin.y)], flick=True)
    ann.until(lambda: ann.turns)
    ann.settle()
    behind = coin.y - coin.radius - 1
    ann.drag([(coin.x, behind), (coin.x, behind + 8)], let_go=False)
    ann.until(lambda: any(p.coin == coin.id and p.y > coin.y + 2 for p in ann.frame.poses))
    ann.send(m.PointerUp)
    ann.until(lambda: len(ann.turns) == 2)
    flick, push = (turn.gestures[0] for turn in ann.game().turns)
    assert isinstance(flick, Flick) and flick.angle == pytest.approx(0)
    assert isinstance(push, Stroke) and push.coin is None


def test_a_listed_move_turns_back_a_coin_that_was_waiting_to_slide(server, pair):
    ann, _ = pair(server.url, flip="mover")
    before = ann.game()
    index, move = next((n, move) for n, move in enumerate(before.moves) if not move.flip)
    assert ann.ask(m.FlipCoin, coin=move.coin) is None
    ann.play(index)
    assert ann.game().position.coin(move.coin).face is before.position.coin(move.coin).face
    assert ann.game().turns[0].verdict.legal


def test_only_the_seat_to_move_moves_and_nobody_steers_its_finger(server, pair, guest):
    ann, bob = pair(server.url)
    watcher = guest(server.url, ann.table)
    move, path = short_move(ann.game())
    ann.drag(path, let_go=False)
    ann.sync()
    for other in (bob, watcher):
        assert other.ask(m.PlayMove, index=0) == "not_your_turn"
        assert other.ask(m.PressKey, key="enter") == "not_your_turn"
        assert other.ask(m.Resign, seat=0) == "not_allowed"
        other.drag([path[0], (200.0, 200.0)])
        other.ask(m.PointerCancel)
    assert not ann.game().turns
    ann.send(m.PointerUp)
    ann.until(lambda: ann.turns)
    assert ann.game().turns[0].verdict.touches == move.touches


def test_a_message_sent_twice_plays_once(server, guest):
    made = new_table(server.url, "here", "here", flip="free")
    both = guest(server.url, made.table, made.token)
    x, y = both.game().position.coins[0].centre
    both.send_raw(both.send(m.PointerDown, x=x, y=y, time=1.0, scale=2.0))
    both.send_raw(both.send(m.PointerUp))
    both.send_raw(played := both.send(m.PlayMove, index=0))
    both.until(lambda: both.turns)
    again = guest(server.url, made.table, made.token)
    again.await_turn()
    assert again.ask(m.PlayMove, index=0, revision=played.revision) == "stale"
    assert len(both.game().turns) == 1


def test_a_dropped_connection_returns_to_its_seat_and_its_slide_does_not_count(server, pair, guest):
    ann, bob = pair(server.url)
    start, (_, path) = bob.frame.poses, short_move(ann.game())
    ann.drag(path, let_go=False)
    bob.until(lambda: bob.frame.poses != start)
    ann.close()
    bob.until(lambda: not bob.view.seats[0].online and not bob.frame.moving)
    assert bob.frame.poses == start and not bob.game().turns
    back = guest(server.url, ann.table, ann.token)
    assert back.view.seats[0].mine and "move" in back.view.can


def test_a_take_back_needs_consent(server, pair, guest):
    ann, bob = pair(server.url)
    ann.play()
    bob.play()
    assert guest(server.url, ann.table).ask(m.Propose, question="take_back") == "not_allowed"
    ann.ask(m.Propose, question="take_back")
    ann.ask(m.Propose, question="take_back")  # asking twice is not agreeing
    bob.sync()
    assert bob.view.offer == OfferView(
        "take_back", "Ann asks to take back the last 2 moves.", False
    )
    bob.ask(m.Decline)
    ann.sync()
    assert (ann.refusals[-1].reason, len(ann.game().turns)) == ("declined", 2)
    ann.ask(m.Propose, question="take_back")
    bob.ask(m.Propose, question="take_back")
    assert not ann.game().turns and not bob.turns


def test_resigning_and_a_rematch_with_the_score(server, pair):
    ann, bob = pair(server.url)
    assert ann.ask(m.Propose, question="rematch") == "not_allowed"
    assert bob.ask(m.Resign, seat=bob.view.resign) is None
    assert bob.view.status == "Ann wins by resignation"
    bob.ask(m.Propose, question="rematch")
    assert bob.view.phase == "over"
    ann.ask(m.Propose, question="rematch")
    assert ann.view.rematch and [(s.wins, s.active) for s in ann.view.seats] == [
        (1, False),
        (0, True),
    ]


def test_the_flag_falls_with_no_message_from_anyone(server, pair):
    ann, bob = pair(server.url, clock=1)
    bob.until(lambda: bob.view.phase == "over")
    assert ann.game().outcome.reason is Reason.TIME
    assert bob.view.status == "You win on time"


def test_hints_and_take_backs_only_where_the_table_allows_them(server, pair):
    ann, _ = pair(server.url, hints=False, undo=False)
    assert ann.ask(m.AskHint) == "not_allowed"
    ann.play()
    assert ann.ask(m.Propose, question="take_back") == "not_allowed"
    ann, bob = pair(server.url, coins=4)
    assert bob.ask(m.AskHint) == "not_your_turn"
    ann.ask(m.AskHint)
    ann.until(lambda: any(getattr(mark, "style", "") == "arrow" for mark in ann.frame.over))
    assert ann.view.card.headline == "Hint" and ann.view.card.coin


def test_legal_moves_the_past_and_another_language(server, pair):
    ann, _ = pair(server.url)
    ann.ask(m.AskMoves)
    listed = ann.latest[m.LegalMoves].moves
    assert [(each.coin, each.touches) for each in listed] == [
        (e.coin, e.touches) for e in ann.game().moves
    ]
    assert len({each.label for each in listed}) > len(listed) / 2
    ann.play()
    ann.ask(m.AskPast, turn=0)
    poses, coins = ann.latest[m.Past].frame.poses, ann.game().position.coins
    assert all(math.dist((p.x, p.y), c.centre) < 0.01 for p, c in zip(poses, coins, strict=True))
    ann.ask(m.SetLanguage, language="ja-JP")
    assert ann.turns[0].card.headline == Language("ja")("kind.join")


def test_a_flick_on_the_free_table_stops_where_the_friction_says(server, guest):
    free = guest(server.url, None)
    assert free.ask(m.SetSurface, name="glass", friction=0.5) is None
    assert (free.stage.surface, free.stage.friction) == ("glass", 0.5)
    start = free.frame.poses[0]
    free.drag([(start.x, start.y), (start.x, start.y - 40)], flick=True)
    free.settle()
    speed = float(free.latest[m.FreeView].text.split()[0])
    assert free.frame.poses[0].y - start.y == pytest.approx(speed**2 / (2 * 0.5 * 9810), rel=0.01)
    assert any(frame.hiss for frame in free.frames)
    assert free.ask(m.SetSurface, name="../wood.toml") == "impossible"
    free.ask(m.ResetTable, currency="euro")
    assert len(free.stage.coins) == len(free.frame.poses) == 12
