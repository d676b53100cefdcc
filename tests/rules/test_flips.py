"""Automatic flips, the styles `pinned` and `any`, and tokens by seat and for the loser."""

import random
from dataclasses import replace

import pytest

from benchmarks import flip_cycles, flip_speed
from sandbox import Drag, Flip, Game, GameState, HouseRule, InputError, Scene, apply_move
from sandbox.art.poses import turn_duration, turn_poses
from sandbox.bots.matches import bot_seat, resume_match
from sandbox.files.language import Language
from sandbox.files.records import load_record, save_record
from sandbox.game.match import Match
from sandbox.model.options import AutoFlip, FlipRule, Rules
from sandbox.presenters.remarks import turn_remark
from sandbox.rules.turns import after_legal_move
from support.coins import heads, scattered, tails
from support.games import scattered_position
from support.positions import move_named, named, state_of

# m leans on a, which rests on z. b and c are a pair nearby, and f is free.
COINS = (
    heads("m", 1, 0, 0),
    tails("a", 10, -21.76, 0),
    heads("z", 1, -43.52, 0),
    tails("b", 500, -10, 36),
    heads("c", 1, -10, 59.26),
    heads("f", 5, 70, -50),
)


def turned_by(name, *flips, **rules):
    state = state_of(*COINS, auto_flip=flips, **rules)
    after = apply_move(state, move_named(state, name)).position
    return "".join(sorted(c.id for c in COINS if after.coin(c.id).face is not c.face))


@pytest.mark.parametrize(
    ("coin", "join", "roll", "leave"),
    [
        ("moved", "f", "m", "m"),
        ("landed-on", "b", "b", "b"),
        ("left", "", "", "a"),
        ("cluster", "bcf", "abcmz", "bcm"),
    ],
)
def test_each_entry_turns_the_coins_that_it_names(coin, join, roll, leave):
    assert [turned_by(name, AutoFlip(coin)) for name in ("f+b", "m@ab", "m>b")] == [
        join,
        roll,
        leave,
    ]


def test_only_the_listed_kinds_of_move_turn_anything():
    flip = AutoFlip("moved", ["leave", "join"])
    assert [turned_by(name, flip) for name in ("f+b", "m@ab", "m>b")] == ["f", "", "m"]


def test_a_coin_that_two_entries_name_turns_once():
    flips = map(AutoFlip, ("cluster", "moved", "landed-on", "left", "cluster"))
    assert turned_by("m>b", *flips) == "abcm"


def test_a_mover_that_is_flipped_first_turns_back_and_a_flip_alone_sets_nothing_off():
    assert turned_by("~f+c", AutoFlip("moved"), flip="mover") == ""
    assert turned_by("a~", AutoFlip("cluster"), flip="any") == "a"


def test_the_move_is_judged_by_the_faces_before_the_flip():
    assert named(state_of(*COINS, auto_flip=[AutoFlip("landed-on")])) == named(state_of(*COINS))
    game = Game(Scene(COINS, rules=Rules(auto_flip=[AutoFlip("landed-on")])))
    verdict = game.play(Drag("f", ((13.6, 36),))).verdict
    assert verdict.kind == "join" and game.position.coin("b").face == "heads"


@pytest.mark.parametrize(("style", "coins"), [("pinned", "a"), ("any", "abcfmz")])
def test_the_generator_and_the_referee_allow_the_same_flips(style, coins):
    assert {name for name in named(state_of(*COINS, flip=style)) if "~" in name} == {
        f"{coin}~" for coin in coins
    }
    for coin in COINS:
        turn = Game(Scene(COINS, rules=Rules(flip=style))).play(Flip(coin.id))
        assert turn.verdict.foul == (None if coin.id in coins else "no-flip")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: FlipRule("pinned", None), "never end"),
        (lambda: FlipRule("any", None, stuck_only=True), "never end"),
        (lambda: FlipRule("mover", None, loser_tokens=1), "adds nothing"),
        (lambda: FlipRule("any", (0, 0)), "nobody would ever have a token"),
        (lambda: FlipRule("any", (8, 0), loser_tokens=2), "10 tokens, but the most is 9"),
        (lambda: FlipRule("any", (1, -1)), "tokens: entry 2 must be from 0 to 9"),
        (lambda: Rules(3, flip=FlipRule("any", (1, 2))), "lists 2 seats, but the game has 3"),
        (lambda: AutoFlip("left", ["roll"]), 'needs "leave"'),
        (lambda: AutoFlip("moved", ["flip"]), "follows only a slide"),
        (lambda: AutoFlip("moved", []), "after"),
    ],
)
def test_what_cannot_end_or_cannot_happen_is_refused_with_the_reason(make, reason):
    with pytest.raises(InputError, match=reason):
        make()


def test_no_small_game_has_a_cycle():
    states, _ = flip_cycles.search([*flip_cycles.single_rules(), *flip_cycles.mixed_rules(5)], 3)
    assert states > 1000


def test_the_search_finds_the_cycles_that_the_rules_forbid():
    table = scattered_position(random.Random(1), 4)
    endless = FlipRule("any")
    object.__setattr__(endless, "tokens", None)
    with pytest.raises(flip_cycles.CycleError):
        flip_cycles.explore(GameState(table, Rules(flip=endless)))

    def forgetting(state, move):
        return replace(after_legal_move(state, move), seen=frozenset(), idle=0)

    with pytest.raises(flip_cycles.CycleError):
        flip_cycles.explore(
            state_of(*COINS, leave="cluster", auto_flip=[AutoFlip("moved")]), forgetting
        )


def test_the_speed_benchmark_searches_under_every_rule():
    costs = flip_speed.costs(games=1, rounds=1)
    assert costs.keys() == flip_speed.RULES.keys() and all(min(pair) > 0 for pair in costs.values())


def test_the_losers_of_a_game_have_more_tokens_in_the_rematch_and_after_it_is_saved(tmp_path):
    scene = scattered(5, players=3, flip=FlipRule("any", (0, 1, 2), loser_tokens=3))
    match = Match(scene, [bot_seat("random")] * 3, exact=True)
    assert [match.game.state.tokens(seat) for seat in range(3)] == [0, 1, 2]
    for seed in (1, 2):
        winner = match.play_out().game.winner
        match = match.rematch(seed)
        expected = [seat + 3 * (seat != winner) for seat in range(3)]
        assert [match.game.state.tokens(seat) for seat in range(3)] == expected
    match.play_out()
    save_record(match.record(), tmp_path / "game.json")
    resumed = resume_match(load_record(tmp_path / "game.json"))
    assert resumed.game.states == match.game.states


class TurnsWhatItLeft(HouseRule):
    name = "turns-what-it-left"

    def after(self, state, move):
        touching = ({a.id, b.id} for a, b in state.previous.touches())
        left = {c for pair in touching if move.coin in pair for c in pair}
        turned = (state.position.coin(c).flipped() for c in left - {move.coin, *move.touches})
        return replace(state, position=state.position.with_coins(*turned))


@pytest.mark.parametrize("play", [Game.play, Game.play_exactly])
@pytest.mark.parametrize(
    "rules", [Rules(auto_flip=[AutoFlip("left")]), Rules(house=[TurnsWhatItLeft()])]
)
def test_a_flip_after_the_move_is_shown_and_named_whoever_makes_it(rules, play):
    game = Game(Scene(COINS, rules=rules))
    turn = play(game, move_named(game.state, "m>b"))
    assert [coin.id for coin in turn.auto_flipped] == ["a"]
    assert turn_remark(Language("en"), game).text.endswith("Then the 10 turned over to heads.")
    poses = turn_poses(game.states[0].position, turn, turn_duration(turn) - 0.3)
    assert [(pose.coin.id, pose.face) for pose in poses if pose.lift] == [("a", "tails")]
