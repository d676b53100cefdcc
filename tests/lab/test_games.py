from dataclasses import replace

import pytest
from msgspec import structs

from sandbox.bots.matches import play_match
from sandbox.game.hand import Hand
from sandbox.lab.experiment import HandSettings, Proof, Skill, Variant
from sandbox.lab.games import opening_seed, play_game, play_through
from sandbox.lab.reading import load_experiment
from sandbox.lab.solving import LEFT_TO_CHANCE, small_game
from sandbox.model.coin import Face
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, Rules
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.model.table import Surface, Table
from sandbox.rules.moves import legal_moves
from support.coins import heads, scattered, tails

WHEN_STUCK = FlipRule(FlipStyle.MOVER, None, stuck_only=True)
PAIR = (heads("a", 10, -40, 0), tails("b", 10, 40, 0))
TWINS = (heads("a", 10, -40, 0), heads("b", 10, 40, 0))


def rows(variant, games, seed=0):
    return [play_game(variant, seed, (0, game)) for game in range(games)]


def test_two_coins_make_a_game_of_one_move_that_the_starter_wins():
    variant = Variant("pair", Scene(PAIR, rules=Rules(3)), (50,) * 3, 50, Skill(50, "random"))
    for game, row in enumerate(rows(variant, 4)):
        assert (row.first, row.winner, row.length, row.choices) == (game % 3, game % 3, 1, 2)
        assert (row.decided, row.lead_changes, row.flips, row.fouls) == (0, 0, None, None)
        assert (row.skill_seat, row.skill_won) == (game % 3, game % 3 == 0)


def test_with_no_move_at_the_start_nobody_wins():
    (row,) = rows(Variant("twins", Scene(TWINS), (5, 5), 5, Skill(5, "random")), 1)
    assert (row.winner, row.length, row.decided, row.skill_won) == (None, 0, None, None)


def test_a_flip_by_a_stuck_player_who_then_wins_turns_the_game():
    (row,) = rows(Variant("twins", Scene(TWINS, rules=Rules(flip=WHEN_STUCK)), (5, 5)), 1)
    assert (row.winner, row.flips, row.flip_moves) == (0, 1, 1)
    assert (row.flipped_when_lost, row.turned_by_flip) == (1, 1)


def test_a_flip_that_is_only_flipped_back_turns_nothing():
    joined = (heads("a", 10, 0, 0), tails("b", 10, 23.5, 0))
    scene = Scene(joined, rules=Rules(flip=FlipRule(FlipStyle.CLUSTER)))
    (row,) = rows(Variant("joined", scene, ("random", "random")), 1)
    assert (row.winner, row.flips, row.flip_moves, row.choices) == (1, 2, 1 + 2, 2)
    assert (row.flipped_when_lost, row.turned_by_flip) == (1, 0)


def test_a_rows_seed_gives_its_opening_and_its_counts_are_of_that_game():
    variant = Variant("usual", scattered(8), ("random", 5))
    for row in rows(variant, 3, seed=4):
        played = play_through(
            variant, variant.scene.position(row.seed), variant.players, row.first, row.seed
        )
        assert row.choices == sum(len(legal_moves(step.state)) for step in played.steps)
        assert row.winner == (row.first + row.length - 1) % 2
        assert [face for _, _, face in row.ending] == [
            coin.face for coin in played.game.position.coins
        ]


def test_nearby_seeds_share_no_opening():
    assert len({opening_seed(seed, game) for seed in range(5) for game in range(100)}) == 500


def test_the_stronger_bot_beats_the_weaker():
    variant = Variant("usual", scattered(8), ("random",) * 2, skill=Skill(100, "random"))
    assert sum(row.skill_won for row in rows(variant, 30)) >= 22


def best_play(rule, nodes=None):
    variant = Variant(
        "flip", scattered(6, flip=rule), ("random",) * 2, proof=Proof(6, 5, 50_000, nodes)
    )
    *solved, beyond = rows(variant, 7)
    assert beyond.proof_plain is None
    return [row.proof_plain for row in solved], [row.proof_winner for row in solved]


@pytest.mark.parametrize("style", [FlipStyle.FREE, FlipStyle.CLUSTER])
@pytest.mark.parametrize("nodes", [None, 50_000])
def test_a_flip_that_can_be_flipped_back_never_changes_best_plays_winner(style, nodes):
    plain, flipped = best_play(FlipRule(style), nodes)
    assert set(plain) == {0, 1}
    assert flipped == plain


def test_a_tossed_flip_can_leave_best_play_to_chance():
    assert LEFT_TO_CHANCE in best_play(FlipRule(FlipStyle.FREE, toss=True))[1]


def test_a_small_game_has_even_faces_and_a_loose_coin_to_flip():
    for seed in range(10):
        small = small_game(GameState(scattered().position(seed), Rules()), 6, seed).position
        assert sorted(coin.face for coin in small.coins) == [Face.HEADS] * 3 + [Face.TAILS] * 3
        assert len({coin.id for pair in small.touches() for coin in pair}) in (4, 5)


def test_a_hands_fouls_are_those_of_the_same_match():
    scene = scattered(4, referee=REFEREES["flick"])
    (row,) = rows(
        Variant("shaky", scene, ("random",) * 2, hands=(HandSettings(0.15, flicks=True),) * 2), 1
    )
    hand = Hand(0.15, flicks=True, improvises=False)
    record = play_match(scene, ["random"] * 2, row.seed, first=0, hand=hand)
    fouls = sum(turn.verdict.foul is not None for turn in record.turns)
    assert (row.turns, row.fouls, row.winner) == (len(record.turns), fouls, record.winner)
    assert 0 < row.flick_fouls <= row.flicks <= row.turns
    assert row.length == sum(turn.verdict.legal for turn in record.turns)


def flicked(*hands, coins=8):
    scene = scattered(coins, referee=REFEREES["flick"])
    return Variant("flicked", scene, (16, 16), hands=hands)


@pytest.mark.parametrize("game", [0, 35])
def test_a_hand_with_no_tremor_never_fouls_even_on_a_grazing_shot(game):
    """Release 1.0's hand fouled once in game 0, and 40 times in game 35."""
    keys = {"players": 16, "analysis": 0, "skill": False, "recheck": False}
    keys |= {"rules": {"referee": "flick"}, "hand": {"flicks": True, "improvises": True}}
    (variant,) = load_experiment(keys).variants
    row = play_game(variant, 0, (0, game))
    assert row.fouls == 0 < row.flicks


def test_a_hand_plays_the_chosen_move_and_one_that_improvises_is_counted():
    for row in rows(flicked(*[HandSettings(flicks=True)] * 2), 2):
        assert row.other_moves == row.fouls == 0 < row.flicks < row.turns
    assert all(
        row.other_moves
        for row in rows(flicked(*[HandSettings(flicks=True, improvises=True)] * 2), 2)
    )
    (slid,) = rows(flicked(HandSettings(), HandSettings(), coins=5), 1)
    assert slid.other_moves == slid.other_places == 0


def test_each_seat_has_its_own_hand():
    variant = flicked(HandSettings(), HandSettings(flicks=True))
    turns = play_through(variant, variant.scene.position(1), variant.players, 0, 1).turns
    assert {turn.player for turn in turns if isinstance(turn.gestures[-1], Flick)} == {1}


def test_a_ladders_rung_and_a_recheck_are_the_games_that_those_bots_play_alone():
    keys = {"scatter": {"count": 7}, "analysis": 0, "skill": {"weaker": "solver 40"}}
    (strong,) = load_experiment(keys | {"players": "solver 160"}).variants
    keys |= {"players": "solver 40", "skill": {"weaker": "solver 10"}, "ladder": False}
    (weak,) = load_experiment(keys | {"recheck": False}).variants
    for ours, alone in zip(rows(strong, 6), rows(weak, 6), strict=True):
        assert ours.recheck == structs.replace(alone, ending=None)
        assert (ours.rung_2, ours.rung_3, ours.rung_4) == (alone.skill_won, ours.skill_won, None)


def test_the_newer_rules_are_played_in_an_experiment():
    keys = {"players": "solver 100", "scatter": {"count": 6, "heads": 2}, "skill": False}
    keys["rules"] = {"win": "misere", "leave": "cluster", "idle_limit": 3}
    keys["sweep"] = {"rules": {"flip": [{"style": s, "toss": True} for s in ("cluster", "mover")]}}
    for variant in load_experiment(keys | {"solve": {"nodes": 500}}).variants:
        assert [coin.face for coin in variant.scene.position(1).coins].count(Face.HEADS) == 2
        for row in rows(variant, 2):
            assert row.winner == (row.first + row.length) % 2
            assert row.solved_moves > 0


def test_a_game_that_never_settles_is_named():
    spinning = (replace(PAIR[0], spin=5.0), PAIR[1])
    scene = Scene(spinning, Table(surface=Surface(friction=0, static_friction=0)))
    with pytest.raises(UnsettledError, match='variant "no friction", game 0'):
        rows(Variant("no friction", scene, (5, 5)), 1)


def test_the_analyst_runs_only_when_it_is_asked_for():
    keys = {"scatter": {"count": 6}, "players": 8, "skill": False, "recheck": False}

    def leads(**more):
        (variant,) = load_experiment(keys | more).variants
        return [(row.decided, row.lead_changes) for row in rows(variant, 4)]

    assert leads(solve=False) == [(None, None)] * 4
    assert None not in sum(leads(solve=False, analysis=8), ())
    assert leads() == leads(solve=True, analysis=0) != leads(analysis=8)
