from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pytest

from sandbox.bots.analysis import Analysis, SearchCancelledError
from sandbox.bots.matches import play_match
from sandbox.bots.review import Review, over_rounds
from sandbox.bots.search import analyse
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.gesture import Flick
from sandbox.model.move import played_move
from sandbox.model.options import FlipRule, FlipStyle, OnFoul
from sandbox.presenters.hints import variation
from sandbox.presenters.review import mistake_remark, review_summary
from sandbox.rules.turns import apply_move
from support.coins import scattered
from support.exhaustive import Exhaustive, TooLargeError, successors
from support.mistakes import thrown_away

NODES = 5_000


def random_game(seed, coins=6, **rules):
    scene = scattered(coins, **rules)
    return play_match(scene, ["random"] * scene.rules.players, seed)


def test_it_works_backwards_and_finds_the_move_that_gave_the_win_away():
    review = Review.begin(thrown_away()).step()
    assert [each is not None for each in review.analyses] == [False, False, True]
    assert review_summary(Language("en"), review) == "Analysing from the end: 1 of 3"
    review = review.finished()
    assert review.chances == [(1, 0), (0, 1), (0, 1)]
    (mistake,) = review.mistakes
    assert (mistake.index, mistake.player, len(mistake.line)) == (0, 0, 3)
    assert variation(review.record, 0, mistake.line).winner == 0
    played, better = review.record.turns[0].verdict, mistake.line[0]
    assert played.coin == better.coin and played.touches != better.touches
    say = Language("en")
    assert mistake_remark(say, review, mistake).text == say("review.other_target")


def wins(state, seat):
    return Exhaustive(100).chances(state, 1 - state.to_move)[seat] == 1


def test_the_mistakes_near_the_end_are_those_of_an_exhaustive_search():
    """That search has fewer places, so it may see a win that a reply at another place beats."""
    compared = []
    for seed in range(1, 3):
        review = Review.begin(random_game(seed, 5)).finished()
        marked = {each.index for each in review.mistakes}
        for index, turn in list(enumerate(review.record.turns))[-3:]:
            before, after = review.states[index : index + 2]
            with suppress(TooLargeError):
                thrown = wins(before, turn.player) and not wins(after, turn.player)
                if thrown and index not in marked:
                    won = (each for each in successors(before) if wins(each, turn.player))
                    replied = (apply_move(each, analyse(each).move) for each in won)
                    thrown = any(wins(each, turn.player) for each in replied)
                compared.append((thrown, index in marked))
    assert set(compared) == {(True, True), (False, False)}


@pytest.mark.parametrize(
    "rules",
    [
        {"players": 3},
        {"win": "misere"},
        {"leave": "cluster"},
        {"flip": FlipRule(FlipStyle.MOVER, toss=True)},
        {"flip": FlipRule(FlipStyle.CLUSTER)},
    ],
)
def test_every_line_can_be_played_and_put_into_words_under_any_rules(rules):
    review = Review.begin(random_game(1, 5, **rules), NODES).finished()
    assert review.chances[-1][review.record.winner] == 1
    assert [sum(each) for each in review.chances] == pytest.approx([1] * len(review.states))
    for number, analysis in enumerate(review.analyses):
        game = variation(review.record, number, analysis.line)
        assert len(game.turns) == number + len(analysis.line)
    for mistake in review.mistakes:
        assert mistake_remark(Language("ja"), review, mistake).coin.id == mistake.line[0].coin


def test_a_win_that_was_played_is_known_however_few_the_nodes():
    review = Review.begin(random_game(0, 8), 1).step().step()
    assert review.analyses[-2].solved
    assert review.analyses[-2].move == played_move(review.record.turns[-1].verdict)


def test_resigning_is_no_mistake_of_the_move_before():
    game = Game.from_record(thrown_away(), 0)
    game.play(Review.begin(game.record()).finished().analyses[0].move)
    game.forfeit(0)
    review = Review.begin(game.record()).finished()
    assert (review.chances, review.mistakes) == ([(1, 0), (1, 0)], [])


@pytest.mark.parametrize(("on_foul", "mistakes"), [(OnFoul.RETRY, 0), (OnFoul.LOSE, 1)])
def test_a_foul_is_a_mistake_only_if_it_costs_the_win(on_foul, mistakes):
    scene = thrown_away().scene
    game = Game(replace(scene, rules=replace(scene.rules, on_foul=on_foul)))
    assert game.play(Flick("1", 2000, 1.6)).verdict.foul
    assert len(Review.begin(game.record()).finished().mistakes) == mistakes


@pytest.mark.parametrize("seats", [2, 3])
def test_a_lean_towards_the_side_to_move_is_averaged_out(seats):
    def leaning(to_move):
        return tuple(0.6 if seat == to_move else 0.4 / (seats - 1) for seat in range(seats))

    smooth = over_rounds([leaning(turn % seats) for turn in range(9)], seats)
    assert [each[0] for each in smooth] == pytest.approx([1 / seats] * 9)


def test_smoothing_keeps_a_trend_and_leaves_solved_positions_alone():
    review = Review.begin(random_game(0, 8))
    count = len(review.states) - 1
    raw = [0.2 + 0.02 * at + 0.1 * (at % 2) for at in range(count)]
    analyses = (*(Analysis(None, (x, 1 - x), False) for x in raw), Analysis(None, (0, 1), True))
    *estimates, last = replace(review, analyses=analyses).chances
    assert last == (0, 1)
    assert all(0 < b[0] - a[0] < 0.021 for a, b in pairwise(estimates))


def test_a_review_can_be_cancelled():
    with pytest.raises(SearchCancelledError):
        Review.begin(thrown_away()).finished(lambda: True)
