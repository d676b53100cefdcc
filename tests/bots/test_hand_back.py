"""After a foul, every bot, hint and review weighs handing the turn back."""

from dataclasses import replace
from functools import cache
from itertools import islice

import pytest

from sandbox import (
    Flip,
    Game,
    HandBack,
    IllegalMoveError,
    PluginError,
    analyse,
    legal_moves,
    play_match,
)
from sandbox.bots.levels import bot_named
from sandbox.bots.matches import bot_seat
from sandbox.bots.review import Review
from sandbox.cli.replay import review_data, tell_review
from sandbox.files.language import Language
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.lab.experiment import HandSettings, Variant
from sandbox.lab.games import play_game
from sandbox.model.options import Rules, Win
from sandbox.model.plugins import offering
from sandbox.model.record import LEVELS
from sandbox.model.scene import Scene
from sandbox.model.table import Table
from sandbox.presenters.hints import find_hint, hint_remark
from support.coins import heads, scattered, tails
from support.fouling import Obliging, foul_against, proven_losses
from tests.game.test_game import played

FOUL = Flip("h0")


class First:
    """A user's bot that knows nothing of fouls."""

    name = "first"

    def choose(self, state, seed):
        return legal_moves(state)[0]


def corridor(pairs, **rules):
    """No coin can pass another, and each pair faces its like, so each pair is exactly one move."""
    coins = []
    for n in range(pairs):
        side = (-1) ** n
        coins += [
            heads(f"h{n}", 10, 80 * n - 15 * side, 0),
            tails(f"t{n}", 10, 80 * n + 15 * side, 0),
        ]
    return Scene(tuple(coins), Table(600, 26), Rules(on_foul="pass", **rules))


def finished(game):
    while game.moves:
        game.play_exactly(game.moves[0])
    return Review.begin(game.record()).finished()


@cache
def losses(win):
    return list(islice(proven_losses(win, coins=8, nodes=3_000), 4))


def reply(player, scene):
    match = Match(scene, [Seat(), *[bot_seat(player)] * (scene.rules.players - 1)], exact=True)
    match.play(FOUL)
    return match.plan()()


@pytest.mark.parametrize("win", Win)
def test_fouling_on_purpose_beats_only_a_master_who_never_hands_back(win):
    assert [foul_against(scene, "master").game.winner for scene in losses(win)] == [1] * 4
    assert [foul_against(scene, Obliging()).game.winner for scene in losses(win)] == [0] * 4


@pytest.mark.parametrize("player", [*LEVELS, First()])
@pytest.mark.parametrize("win", Win)
@pytest.mark.parametrize("left", [2, 3])
def test_with_so_many_moves_left_parity_says_whether_to_hand_back(player, win, left):
    moving_wins = (left % 2 == 1) == (win is Win.LAST)
    assert reply(player, corridor(left, win=win)).handed_back != moving_wins


@pytest.mark.parametrize("level", ["random", "medium", "master"])
@pytest.mark.parametrize(
    ("players", "left", "back"), [(3, 1, False), (3, 2, True), (3, 3, True), (4, 4, True)]
)
def test_of_more_players_a_bot_moves_only_if_it_gains(level, players, left, back):
    """With as many moves left as players, moving would let the fouler make the last one."""
    assert reply(level, corridor(left, players=players)).handed_back == back


def test_a_weak_bot_takes_the_turn_where_the_solver_sees_a_win_and_not_where_it_sees_a_loss():
    scene, seen = scattered(8, on_foul="pass"), set()
    for seed in range(4):
        for state in Game.from_record(play_match(scene, ["random"] * 2, seed)).states[-5:-1]:
            if (known := analyse(state, 2_000)).solved:
                fouled = replace(state, fouled_by=state.next_player())
                handed_back = bot_named("random").choose(fouled, seed) == HandBack()
                seen.add((known.chances[state.to_move], handed_back))
    assert seen == {(0, True), (1, False)}


def test_a_search_that_cannot_see_the_end_hands_back():
    game = Game(scattered(12, on_foul="pass"))
    game.play(Flip(game.position.coins[0].id))
    assert bot_named("easy").choose(game.state, 0) == HandBack()


def test_a_plug_in_may_decide_for_itself_but_not_pass():
    class Stubborn(First):
        answer = False

        def hands_back(self, state, seed):
            return self.answer

    class Passer(First):
        def choose(self, state, seed):
            return HandBack()

    scene = corridor(2)
    with offering([First()]):
        assert reply("first", scene).handed_back
    with offering([stubborn := Stubborn()]):
        assert reply("first", scene).verdict.legal
        stubborn.answer = None
        with pytest.raises(PluginError, match=r"hands_back\(\) returned None"):
            reply("first", scene)
    with pytest.raises(IllegalMoveError, match="handed back only"):
        Match(scene, [bot_seat(Passer())] * 2).play_out()


def test_the_analysis_and_the_hint_keep_a_proven_win():
    scene = losses(Win.LAST)[0]
    game = played(scene, Flip(scene.coins[0].id))
    analysis = analyse(game.state)
    assert (analysis.move, analysis.chances, analysis.proven) == (HandBack(), (0, 1), True)
    assert analysis.line[1:] == analyse(game.states[0]).line
    said = hint_remark(Language("en"), game.position, find_hint(game))
    assert said.text == "Hand the turn back. This move is proven to win, whatever the reply."


def test_the_review_blames_the_player_who_did_not_hand_back(capsys):
    scene = corridor(2)
    kept = finished(played(scene, FOUL, HandBack()))
    assert (kept.mistakes, kept.chances) == ([], [(0, 1)] * 5)
    lost = finished(played(scene, FOUL))
    (mistake,) = review_data(lost)["mistakes"]
    assert (mistake["turn"], mistake["player"], mistake["line"][0]["kind"]) == (1, 1, "hand-back")
    tell_review(lost)
    assert "It was better to hand the turn back." in capsys.readouterr().out


def test_the_lab_does_not_count_a_hand_back_as_a_try():
    scene = scattered(6, referee="flick", on_foul="pass")
    variant = Variant("shaky", scene, (8, "random"), hands=(HandSettings(0.3, flicks=True),) * 2)
    rows = [play_game(variant, 0, (0, game)) for game in range(3)]
    assert all(row.winner is not None and row.turns == row.fouls + row.length for row in rows)
    assert sum(row.fouls for row in rows) > 3
