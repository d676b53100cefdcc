from dataclasses import replace
from random import Random

import pytest

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.gesture import Drag, Flip
from sandbox.model.move import Kind
from sandbox.model.options import FlipRule, FlipStyle, Leave, OnFoul, Rules
from sandbox.model.scene import Scene
from sandbox.presenters.remarks import advice, move_list, turn_remark
from sandbox.presenters.rules_in_force import rules_in_force, rules_summary
from sandbox.rules.geometry import cluster_of, neighbours
from support.coins import heads, scattered, tails

say = Language("en")
PAIR = heads("m", 100, -80, 0), tails("old", 10, -103.05, 0)
FREE = heads("a", 10, -60, 0), tails("b", 100, 0, 0), heads("c", 500, 0, 70), tails("d", 5, 70, 70)


def game_of(coins, **rules):
    return Game(Scene(tuple(coins), rules=Rules(**rules)))


def play(game, coin, touches, flip=False):
    wanted = coin, touches, flip
    game.play_exactly(next(m for m in game.moves if (m.coin, m.touches, m.flip) == wanted))
    return move_list(say, game)[-1]


@pytest.mark.parametrize("leave", Leave)
def test_a_leave_into_a_notch_names_the_higher_coin(leave):
    game = game_of((*PAIR, tails("a", 1, 0, 15), tails("b", 500, 0, -15)), leave=leave)
    listed = play(game, "m", ("a", "b"))
    assert (listed.target.id, listed.remark.headline) == ("b", "Leave")
    assert listed.remark.text == "The 100 left the 10 for the 500, which is worth more."


def test_a_leave_for_a_cluster_names_the_higher_coin_that_it_does_not_touch():
    game = game_of((*PAIR, tails("a", 1, 0, 0), heads("b", 500, 23.25, 0)), leave=Leave.CLUSTER)
    listed = play(game, "m", ("a",))
    assert listed.target.id == "b"
    assert listed.remark.text == "The 100 left the 10 for a cluster that holds a 500."


def test_a_roll_names_the_coin_that_it_meets():
    game = game_of((heads("m", 1, -23.25, 0), tails("a", 500, 0, 0), tails("b", 10, 36, 0)))
    listed = play(game, "m", ("a", "b"))
    assert listed.target.id == "b"
    assert listed.remark.text == "The 1 rolled round the 500 until it met the 10."


@pytest.mark.parametrize("leave", Leave)
def test_in_random_games_the_named_coin_is_what_the_rule_asks_for(leave):
    kinds = set()
    for seed in range(12):
        game, rng = Game(scattered(leave=leave), seed), Random(seed)
        while not game.over and len(game.turns) < 60:
            game.play_exactly(rng.choice(game.moves))
        for listed in move_list(say, game):
            before, verdict = game.states[listed.index].position, game.turns[listed.index].verdict
            old, target = neighbours(before)[verdict.coin], listed.target
            assert target.id not in (verdict.coin, *old)
            if verdict.kind is Kind.LEAVE:
                assert target.value > before.coin(old[0]).value
                assert target.id in cluster_of(verdict.position, verdict.coin)
            if verdict.kind is not Kind.LEAVE or leave is Leave.TOUCHED:
                assert target.id in verdict.touches
            kinds.add(verdict.kind)
    assert kinds == {Kind.JOIN, Kind.ROLL, Kind.LEAVE}


@pytest.mark.parametrize(
    ("on_foul", "numbers"), [(OnFoul.RETRY, [None, None, 1]), (OnFoul.PASS, [1, None, 2])]
)
def test_only_a_turn_that_passes_on_is_numbered(on_foul, numbers):
    game = game_of(FREE, on_foul=on_foul)
    game.play(Drag("a", ((-60, 30),)))
    game.play(Drag("a", ((-60, 0),)))
    play(game, "a", ("b",))
    listed = move_list(say, game)
    assert [each.remark.headline for each in listed] == ["Foul: no contact", "No move", "Join"]
    assert [each.number for each in listed] == numbers
    assert move_list(say, game, 2) == listed[2:]


def test_a_mover_flip_is_reported_as_a_flip():
    remark = play(game_of(FREE, flip=FlipRule(FlipStyle.MOVER)), "a", ("c",), flip=True).remark
    assert remark.headline == "Flip + join"
    assert remark.text == "The 10 was flipped to tails and joined the 500."


def test_a_cluster_flip_counts_its_coins():
    game = game_of((*PAIR, *FREE[1:]), flip=FlipRule(FlipStyle.CLUSTER))
    game.play(Flip("m"))
    assert turn_remark(say, game).text == "The 100 was flipped with its whole cluster of 2 coins."


@pytest.mark.parametrize(
    ("rule", "gestures", "why"),
    [
        (FlipRule(), [Flip("b")], "played without flips"),
        (FlipRule(FlipStyle.FREE), [Flip("b"), Flip("c"), Flip("d")], "used all your flips"),
        (FlipRule(FlipStyle.FREE, stuck_only=True), [Flip("b")], "no other move"),
        (FlipRule(FlipStyle.FREE), [Flip("m")], "The 100 touches the 10."),
        (FlipRule(FlipStyle.MOVER), [Flip("b"), Drag("d", ((24.3, 70),))], "flipped the 100 but"),
        (FlipRule(FlipStyle.MOVER, toss=True), [Flip("old")], "nowhere to slide"),
    ],
)
def test_a_refused_flip_says_why(rule, gestures, why):
    game = game_of((*PAIR, *FREE[1:]), flip=rule)
    for gesture in gestures:
        game.play(gesture)
    remark = turn_remark(say, game)
    assert remark.headline == "Foul: no flip"
    assert why in remark.text


def test_a_flipped_coin_that_meets_its_new_face_is_not_named_by_its_old_one():
    game = game_of(FREE, flip=FlipRule(FlipStyle.MOVER))
    game.play(Flip("a"))
    game.play(Drag("a", ((-23.1, 0),)))
    assert turn_remark(say, game).text == "After the flip, the 10 and the 100 showed the same face."


def test_advice_follows_the_reading_of_leaving():
    game = game_of((*PAIR, tails("b", 500, 0, 0)))
    slides = [move for move in game.moves if move.coin == "m"]
    remark = advice(say, game.state, PAIR[0], slides)
    assert remark.headline == "Leave"
    assert remark.text == "It may leave the 10 for a tails coin worth more than 10."
    cluster = replace(game.state, rules=Rules(leave=Leave.CLUSTER))
    assert "cluster" in advice(say, cluster, PAIR[0], slides).text


def test_the_summary_gives_the_reading_the_flip_rule_and_the_penalty():
    assert rules_summary(say, Rules()) == "Leave for a higher coin · No flips · Foul: try again"


def test_the_summary_counts_down_to_the_idle_limit():
    state = game_of(FREE, leave=Leave.CLUSTER, idle_limit=4).state
    lines = [rules_summary(say, state.rules, replace(state, idle=idle)) for idle in (0, 1, 4)]
    assert [line.partition(" · ")[0] for line in lines] == [
        "Leave for a higher cluster",
        "Leave for a higher cluster (idle moves left: 3)",
        "Leave for a higher coin (idle limit)",
    ]


def test_every_change_of_an_option_changes_the_words():
    free = FlipRule(FlipStyle.FREE)
    variants = [Rules(), Rules(leave=Leave.CLUSTER), Rules(on_foul="pass"), Rules(on_foul="lose")]
    variants += [Rules(flip=style) for style in ("free", "cluster", "mover")]
    variants += [Rules(flip=replace(free, **{key: True})) for key in ("toss", "stuck_only")]
    variants.append(Rules(win="misere"))
    assert len({rules_summary(say, rules) for rules in variants}) == len(variants)
    variants += [Rules(referee="strict"), Rules(flip=replace(free, tokens=3))]
    variants += [Rules(leave=Leave.CLUSTER, idle_limit=limit) for limit in (3, None)]
    assert len({tuple(rules_in_force(say, rules)) for rules in variants}) == len(variants)
