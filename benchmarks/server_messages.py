"""Random, malformed and out-of-turn messages: no exception, and no move by the wrong seat.

Two players, a watcher and a free table share a server on loopback whose rate limit is lifted.
In each round all but the player to move send their messages, and the record on disk must not
change, except by a player's own resignation. Then the player to move sends some, and makes a move.
Three in five messages are well formed, with the right revision and with places on the coins.
"""

import itertools
import json
import logging
import logging.handlers
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import get_args
from unittest.mock import patch

import msgspec

from sandbox.presenters.seating import Question
from sandbox.server import messages
from support.serving import Guest, new_table, running_server

_KINDS = get_args(messages.PageMessage)
_POINTER = (messages.PointerDown, messages.PointerMove, messages.PointerUp)
_RARE = (
    messages.Resign,
    messages.LeaveSeat,
    messages.Hello,
    messages.AskHint,
    messages.SetLanguage,
)
_WEIGHTS = [8 if kind in _POINTER else 0.05 if kind in _RARE else 1 for kind in _KINDS]
_ODD = (
    *(None, True, -1, 0, 2**64, 1e308, -1e308, 1e-320, float("nan"), float("inf"), [], {}, [[0]]),
    *("", " ", "\0", "\ud800", "../wood.toml", "rules.py", "<b>{name}</b>", "%s", "円" * 90),
)
_SETUPS = (
    {},
    {"flip": "mover", "toss": True, "tokens": 0, "real_hand": True},
    {"flip": "free", "on_foul": "pass", "cafe_table": True, "rim": True, "clock": 1800},
    {"flip": "cluster", "toss": True, "leave": "cluster", "on_foul": "lose", "referee": "flick"},
)
_BATCH = 100  # messages, between which the answers are read
_ROUNDS_A_TABLE = 6


def _well_formed(rng, guest):
    kind = rng.choices(_KINDS, _WEIGHTS)[0]
    poses = guest.frame.poses
    pose = rng.choice(poses) if poses else None
    spread = rng.choice((0, 5, 40, 3_000))
    values = {
        "seq": guest.next_seq(),
        "revision": guest.view.revision if guest.table else 0,
        "x": rng.gauss(pose.x if pose else 0, spread),
        "y": rng.gauss(pose.y if pose else 0, spread),
        "time": rng.choice((0, rng.uniform(0, 1), 1e12)),
        "scale": rng.choice((0.05, 2, 2, 200)),
        "flick": rng.random() < 0.2,
        "room": rng.choice((0, 10, 40)),
        "key": rng.choice(get_args(messages.Key)),
        "coin": pose.coin if pose else "1",
        **{name: rng.choice((0, 1, 2, 999)) for name in ("index", "seat", "turn", "protocol")},
        "question": rng.choice(get_args(Question)),
        "name": rng.choice(("ice", "wood", "Eve", "easy")),
        "language": rng.choice(("en", "fr", "ja", "xx")),
        "friction": rng.choice((None, 0.05, 5)),
        "restitution": rng.choice((None, 0, 1)),
        "currency": rng.choice((None, "usd", "gold")),
        "token": None,
        **{name: rng.random() < 0.5 for name in ("touch", "ready", "fingertip")},
        "reach": rng.choice((0, 6, 14)),
        "earlier": [(rng.gauss(0, spread), rng.gauss(0, spread), 0)] * rng.randrange(3),
        "value": rng.choice((0, 0.3, True, "wood")),
        "text": rng.choice(("0.3", "12 mm", "")),
        "command": "deselect",
        "surface": rng.choice(("napkin", "ice", "gold")),
        "static_friction": rng.choice((None, 0.05, 5)),
        **{name: rng.choice((0, 1, 999)) for name in ("number", "played")},
    }
    fields = msgspec.structs.fields(kind)
    given = (field.name for field in fields if field.required or field.name in values)
    return msgspec.to_builtins(kind(**{name: values[name] for name in given}))


def _message(rng, guest):
    data, fault = _well_formed(rng, guest), rng.randrange(15)
    field = rng.choice(sorted(data.keys() - {"seq"}))  # a higher `seq` would drop all that follow
    if fault in (0, 1, 2):
        data[field if fault else "path"] = rng.choice(_ODD)
    elif fault == 3:
        del data[field]
    text = json.dumps(data)
    if fault == 4:
        return rng.choice((text[: rng.randrange(len(text))], "[" * 1_500, text + text))
    return rng.randbytes(rng.randrange(200)) if fault == 5 else text


def _barrage(rng, guest, count, tally):
    for start in range(0, count, _BATCH):
        for _ in range(min(_BATCH, count - start)):
            guest.socket.send(_message(rng, guest))
        guest.sync()
    tally["messages"] += count
    tally.update(f"refused as {each.reason}" for each in guest.refusals)
    guest.refusals.clear()
    guest.frames.clear()


def _calm(players):
    """Wait until the table is at rest with no offer open. Give the seat to move, if any."""
    for player in players:
        player.send(messages.PointerCancel)
        player.ask(messages.Decline)
    while True:
        for seat, player in enumerate(players):
            player.sync()
            player.refusals.clear()
            if player.view.phase != "playing":  # it is over, or a seat has been left
                return None
            if "move" in player.view.can and not player.frame.moving:
                return seat
        time.sleep(0.05)


def _table(rng, url, setup, size, tally):
    table = new_table(
        url, "invited", "invited", coins=8, hints=tally["messages"] == 0, **setup
    ).table
    with ExitStack() as guests:
        *players, watcher, free = (
            guests.enter_context(Guest(url, t)) for t in (*[table] * 3, None)
        )
        for seat, player in enumerate(players):
            player.ask(messages.Sit, seat=seat)
        for _ in range(_ROUNDS_A_TABLE):
            if (seat := _calm(players)) is None:
                return
            mover, other, before = players[seat], players[1 - seat], watcher.game()
            if rng.random() < 0.5:  # the others must not steer a finger that is down, or lift it
                mover.drag(
                    [before.position.coin(before.moves[0].coin).centre, (0, 0)], let_go=False
                )
                mover.sync()
            for sender in (watcher, other, free):
                sender.sync()
                _barrage(rng, sender, size // 10 if sender is free else size, tally)
            _calm(players)
            after = watcher.game()
            wrong = after.turns != before.turns or any(f.seat == seat for f in after.forfeits)
            tally["moves by the wrong seat"] += wrong
            _barrage(rng, mover, size // 5, tally)
            if _calm(players) == seat and mover.ask(messages.PlayMove, index=0) is None:
                _calm(players)
            tally["turns by the right seat"] += len(watcher.game().turns) - len(after.turns)


def barrage(folder, count, size=300):
    rng, tally = random.Random("messages"), Counter({"moves by the wrong seat": 0})
    errors = logging.handlers.BufferingHandler(sys.maxsize)
    errors.setLevel(logging.ERROR)
    logging.getLogger().addHandler(errors)
    try:
        with (
            patch("sandbox.server.lobby.new_seed", itertools.count().__next__),
            running_server(folder, messages_a_second=10**6, tables_a_minute=10**6) as server,
        ):
            for setup in itertools.cycle(_SETUPS):
                if tally["messages"] >= count:
                    break
                _table(rng, server.url, setup, size, tally)
    finally:
        logging.getLogger().removeHandler(errors)
        for record in errors.buffer:
            print(errors.format(record))
    tally["exceptions"] = len(errors.buffer)
    return tally


def main():
    with tempfile.TemporaryDirectory() as folder:
        tally = barrage(Path(folder), 10_000 if "--quick" in sys.argv else 100_000)
    for what, number in sorted(tally.items()):
        print(f"{number:8,} {what}")
    return int(bool(tally["exceptions"] or tally["moves by the wrong seat"]))


if __name__ == "__main__":
    sys.exit(main())
