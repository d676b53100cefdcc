"""Handing the turn back over the wire."""

from sandbox.server import messages as m


def test_only_the_next_player_may_hand_back_and_only_after_a_foul(server, pair):
    ann, bob = pair(server.url, on_foul="pass", real_hand=True, coins=4)
    ann.await_turn()
    assert ann.ask(m.HandTurnBack) == "not_allowed"
    coin = max(ann.game().position.coins, key=lambda each: each.y)
    ann.drag([coin.centre, (coin.x, coin.y + 25)])
    bob.until(lambda: "hand_back" in bob.view.can)
    assert [seat.fouls for seat in bob.view.seats] == [1, 0]
    assert ann.ask(m.HandTurnBack) == "not_your_turn"
    assert "hand_back" not in ann.view.can
    assert bob.ask(m.HandTurnBack) is None
    assert bob.ask(m.HandTurnBack) == "not_your_turn"
    game = ann.game()
    assert (game.turns[-1].handed_back, game.to_move, game.state.fouls) == (True, 0, (1, 0))
