"""Turns written out directly, so that replays are tested apart from the physics."""

from sandbox.model.gesture import Drag
from sandbox.model.move import Kind, Verdict
from sandbox.model.record import Turn


def slide(before, coin_id, end, seconds=1.0, player=0):
    coin = before.coin(coin_id)
    after = before.with_coins(coin.moved_to(end))
    trail = ((0.0, *coin.centre), (seconds, *end))
    verdict = Verdict(after, coin_id, Kind.JOIN)
    return Turn(player, (Drag(coin_id, (end,)),), verdict, after, seconds, trail)
