"""Seats that change hands, offers, rematches and a device's list of games."""

import os
import shutil
from pathlib import Path

import msgspec

from sandbox.server import messages as m
from support.serving import game_at, http, new_table, running_server

FORMATS = Path(__file__).parents[1] / "formats"


def listed(url, *known):
    tables = [{"table": table, "token": token} for table, token in known]
    answer = http.post(f"{url}api/games", json={"tables": tables})
    return msgspec.json.decode(answer.content, type=m.GameList).games


def leave(who, seen_by, seat):
    who.close()
    seen_by.until(lambda: not seen_by.view.seats[seat].online)


def test_a_rematch_keeps_the_finished_game_and_its_heads(server, pair, guest):
    ann, bob = pair(server.url, heads=3, flip="free", loser_tokens=2)
    ann.play()
    bob.ask(m.Resign, seat=1)
    ann.ask(m.Propose, question="rematch")
    bob.ask(m.Agree, question="rematch")
    assert sum(coin.face == "heads" for coin in bob.game().position.coins) == 3
    assert [seat.flips for seat in bob.view.seats] == [1, 3]
    kept = bob.latest[m.Series].previous
    assert (len(game_at(server.url, kept).turns), game_at(server.url, kept).winner) == (1, 0)
    old = guest(server.url, kept, ann.token)
    assert (old.view.can, old.latest[m.Series].latest) == ([], ann.table)
    assert old.ask(m.Propose, question="rematch") == "not_allowed"
    live, over = listed(server.url, (ann.table, bob.token), (kept, bob.token), ("e" * 32, ""))
    assert (live.title, live.status, live.previous) == ("Ann vs You", "Your move", kept)
    assert over.status == "Ann wins" and live.rank < over.rank


def test_a_rematch_that_release_1_1_stored_long_ago_goes_on_and_is_then_kept(tmp_path, guest):
    shutil.copy(FORMATS / "table-1-rematch.json", path := tmp_path / f"{'a' * 32}.json")
    os.utime(path, (1e9, 1e9))
    tokens = (f"{name}s-token-for-the-sample-of-format-1" for name in ("ann", "ben"))
    with running_server(tmp_path) as server:
        ann, ben = (guest(server.url, path.stem, token) for token in tokens)
        ann.play()
        ann.ask(m.Resign, seat=0)
        for each in (ann, ben):
            each.ask(m.Propose, question="rematch")
        assert [seat.wins for seat in ben.view.seats] == [1, 1]
        assert len(game_at(server.url, ben.latest[m.Series].previous).turns) == 2


def test_looking_at_an_idle_game_with_a_clock_leaves_its_file_alone(tmp_path, guest):
    shutil.copy(FORMATS / "table-1-rematch.json", path := tmp_path / f"{'a' * 32}.json")
    with running_server(tmp_path) as server:
        guest(server.url, path.stem).settle()
    assert path.read_bytes() == (FORMATS / "table-1-rematch.json").read_bytes()


def test_the_sample_of_format_2_opens(tmp_path, guest):
    shutil.copy(FORMATS / "table-2.json", tmp_path / f"{'a' * 32}.json")
    with running_server(tmp_path) as server:
        ann = guest(server.url, "a" * 32, "a-token-for-the-sample-of-format-2")
        assert ann.latest[m.Series] == m.Series("b" * 32, None)
        assert ann.game().tossed and ann.view.can == ["move"]
        ann.play()


def test_a_seat_is_given_to_another_browser_only_by_consent(server, pair, guest):
    ann, bob = pair(server.url)
    new = guest(server.url, ann.table)
    assert new.view.notice == "You are watching this game."
    assert new.ask(m.AskSeat, seat=1) == "not_allowed"  # Bob is there
    leave(bob, new, 1)
    new.ask(m.AskSeat, seat=1)
    assert new.ask(m.Agree, question="seat") == new.ask(m.Propose, question="seat") == "not_allowed"
    ann.ask(m.Decline)
    new.until(lambda: new.refusals[-1].reason == "declined")
    new.ask(m.AskSeat, seat=1)
    back = guest(server.url, ann.table, bob.token)
    new.until(lambda: new.refusals[-1].reason == "holder_returned")
    assert ann.ask(m.Agree, question="seat") == "withdrawn"
    leave(back, new, 1)
    new.ask(m.AskSeat, seat=1)
    ann.play()  # a move does not end this request
    assert "Bob" in ann.view.offer.text and ann.ask(m.Agree, question="seat") is None
    new.play()
    assert not guest(server.url, ann.table, bob.token).view.seats[1].mine


def test_with_nobody_to_agree_a_copy_is_played_and_the_table_is_untouched(server, guest):
    made = new_table(server.url, "here", "here")
    (old := guest(server.url, made.table, made.token)).play()
    leave(old, new := guest(server.url, made.table), 0)
    new.ask(m.AskSeat, seat=1)
    assert new.view.offer.unanswerable == 1 and not new.view.seats[1].mine
    route = f"{server.url}api/tables/{made.table}/copy"
    assert http.post(route, json={"seat": 2}).status_code == 400
    copy = guest(server.url, **http.post(route, json={"seat": 1}).json())
    copy.play()
    assert (len(copy.turns), len(new.game().turns)) == (2, 1)


def test_a_seat_can_be_left_and_the_host_cannot_take_it(server, pair, guest):
    ann, bob = pair(server.url, clock=600)
    ann.play()
    assert bob.ask(m.LeaveSeat) is None
    assert (bob.view.phase, bob.view.seats[1].ticking, bob.view.can) == ("waiting", False, ["sit"])
    assert ann.ask(m.Sit, seat=1) == "seated" and "sit" not in ann.view.can
    (other := guest(server.url, ann.table)).ask(m.Sit, seat=1, name="Ann")
    assert [seat.name for seat in other.view.seats] == ["Ann (1)", "Ann (2)"]
    other.play()
    assert len(other.turns) == 2


def test_the_clocks_wait_until_everyone_has_the_table_in_view(server, guest):
    made = new_table(server.url, "here", "invited", clock=600)
    host, friend = guest(server.url, made.table, made.token), guest(server.url, made.table)
    host.ask(m.SetReady, ready=False)
    friend.ask(m.Sit, seat=1)
    host.play()
    friend.await_turn()
    assert [(s.clock, s.ticking) for s in friend.view.seats] == [(600, False)] * 2
    assert friend.view.notice == "The clocks start when everyone is here."
    host.ask(m.SetReady, ready=True)
    friend.until(lambda: friend.view.seats[1].ticking and not friend.view.notice)
    leave(friend, again := guest(server.url, made.table), 1)
    assert again.view.seats[1].ticking
    again.ask(m.AskSeat, seat=1)
    assert not again.view.seats[1].ticking


def test_a_flip_is_taken_back_alone_and_an_offer_that_lapses_says_so(server, pair):
    ann, bob = pair(server.url, flip="mover")
    ann.play()
    bob.play()
    ann.await_turn()
    faces = [pose.face for pose in ann.frame.poses]
    ann.ask(m.FlipCoin, coin=next(move.coin for move in ann.game().moves if move.flip))
    ann.ask(m.Propose, question="take_back")
    ann.settle()
    assert (len(ann.turns), ann.view.offer) == (2, None)
    assert [pose.face for pose in ann.frame.poses] == faces
    bob.ask(m.Propose, question="take_back")
    ann.play()
    bob.until(lambda: bob.refusals)
    assert (bob.refusals[0].reason, bob.view.offer) == ("lapsed", None)


def test_a_browser_is_never_shown_json(server):
    def opened(path):
        return http.get(f"{server.url}{path}", headers={"accept": "text/html,*/*"})

    assert opened("coins/").headers["location"] == "/"
    assert opened(f"%23table={'A' * 32}).").headers["location"] == f"/#table={'a' * 32}"
    assert opened("api/tables/gone/record.json").text.startswith("There is no such table")
