"""House rules as objects: the generator, the referee, the bots and records all respect them."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import pytest
from scipy.stats import chisquare

from sandbox import (
    Drag,
    Flip,
    Game,
    GameState,
    HouseRule,
    IllegalMoveError,
    InputError,
    Outcome,
    PluginError,
    Scene,
    apply_move,
    find_path,
    legal_moves,
    load_record,
    load_scene,
    play_match,
    save_record,
    save_scene,
)
from sandbox.bots.levels import SearchBot, bot_named
from sandbox.model import limits
from sandbox.model.options import FlipRule, Rules
from sandbox.model.record import LEVELS
from sandbox.rules.board import new_rng
from sandbox.rules.playouts import random_move
from support.coins import heads, scattered, tails
from support.exhaustive import Exhaustive, TooLargeError, late_states
from support.games import classes, random_game


@dataclass  # so that it has no hash
class Spare(HouseRule):
    name: str = "spare"
    value: int = 500

    def allows(self, state, move):
        return state.position.coin(move.coin).value != self.value


class North(HouseRule):
    name = "north"

    def allows(self, state, move):
        return move.at is None or move.at[1] > 5


class Again(HouseRule):
    name = "again"

    def after(self, state, move):
        mover = state.position.coin(move.coin)
        return replace(state, to_move=state.last_movers[0]) if mover.value == 10 else state


class FirstPair(HouseRule):
    name = "first pair"

    def outcome(self, state):
        values = [a.value == b.value for a, b in state.position.touches()]
        return Outcome(state.last_movers[0]) if any(values) else None


class Idle(HouseRule):
    name = "idle"

    def allows(self, state, move):
        return True


TWO = Scene((heads("a", 10, -40, 0), tails("b", 500, 40, 0)))


def test_forbidden_moves_are_not_listed_not_applied_and_are_fouls():
    forbidden = next(move for move in Game(TWO).moves if move.coin == "b")
    game = Game(TWO.with_house(Spare()))
    assert [move.coin for move in game.moves] == ["a"]
    with pytest.raises(IllegalMoveError):
        apply_move(game.state, forbidden)
    turn = game.play(Drag("b", find_path(game.position, forbidden)))
    assert (turn.verdict.foul, game.position) == ("house-rule", TWO.position())
    assert game.play(game.moves[0]).verdict.legal


def test_a_rule_about_places_cuts_the_arcs_and_their_ends_can_be_played():
    game = Game(TWO.with_house(North()))
    move = game.moves[0]
    for arc in move.arcs:
        assert all(arc.point(share / 50)[1] > 5 for share in range(51))
    radius = move.arcs[0].radius
    whole = math.pi - 2 * math.asin(5 / radius)
    assert sum(arc.length for arc in move.arcs) == pytest.approx(whole, abs=0.2 / radius)
    for share in (0, 1):
        assert game.fork().play(replace(move, at=move.arcs[0].point(share))).verdict.legal


def test_a_rule_may_compare_moves_and_ask_for_the_usual_ones():
    class FirstOnly(HouseRule):
        name = "first only"

        def allows(self, state, move):
            return move.coin == legal_moves(state)[0].coin and bool(apply_move(state, move))

    assert [move.coin for move in Game(TWO.with_house(FirstOnly())).moves] == ["a"]


def test_a_player_whose_slides_are_all_forbidden_is_stuck_and_may_flip():
    class NoSlides(HouseRule):
        name = "no slides"

        def allows(self, state, move):
            return move.kind == "flip" and move.coin == "a"

    game = Game(replace(TWO, rules=Rules(flip=FlipRule("free", 1, True), house=[NoSlides()])))
    assert classes(game.state) == {("a", "flip", (), False)}
    assert game.play(Flip("b")).verdict.foul == "house-rule"
    assert game.play(Flip("a")).verdict.legal


class Rare(HouseRule):
    name = "rare"

    def allows(self, state, move):
        legal_moves(replace(state, position=TWO.position()))  # on the board that the draw is using
        return move.coin == state.position.coins[0].id


@pytest.mark.parametrize("rule", [Idle(), Spare(), North(), FirstPair(), Rare()])
def test_a_random_move_is_one_of_the_legal_moves_with_all_of_its_places(rule):
    rng = new_rng(0)
    for seed in range(8):
        for state in random_game(seed, most_coins=6)[1:]:
            state = replace(state, rules=replace(state.rules, house=[rule]))
            moves = legal_moves(state) or (None,)
            assert all(random_move(state, rng) in moves for _ in range(4))


@pytest.mark.parametrize("rule", [Spare(), Rare()])
def test_every_allowed_move_is_as_likely_to_be_drawn_as_any_other(rule):
    state, rng = Game(scattered().with_house(rule), seed=2).state, new_rng(0)
    moves = legal_moves(state)
    drawn = Counter(random_move(state, rng) for _ in range(30 * len(moves)))
    assert set(drawn) == set(moves)
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_a_declared_outcome_ends_the_game_with_moves_left():
    coins = heads("a", 10, -40, 0), tails("b", 10, 40, 0), tails("c", 5, 0, 80)
    game = Game(Scene(coins).with_house(FirstPair()), first=1)
    game.play(next(move for move in game.moves if move.touches == ("b",)))
    assert (game.outcome, legal_moves(game.state)) == (Outcome(1, "house-rule"), ())


@pytest.mark.parametrize("level", sorted({*LEVELS, "master"}))
def test_every_level_keeps_to_the_rule_and_finds_the_win_that_it_makes(level):
    coins = [heads("a", 10, -60, 0), tails("b", 10, 60, 0), tails("c", 500, 0, 80)]
    state = Game(Scene(tuple(coins)).with_house(Spare(), FirstPair())).state
    for seed in range(3):
        move = bot_named(level).choose(state, seed)
        assert move.coin != "c"
        if level not in ("random", "easy"):
            assert {move.coin, *move.touches} == {"a", "b"}


@pytest.mark.parametrize(
    "rules", [{}, {"win": "misere"}, {"flip": FlipRule("free", toss=True, stuck_only=True)}]
)
def test_the_slow_search_solves_endings_as_exhaustive_search_does(rules):
    compared = set()
    for seed in range(6):
        for state in late_states(scattered(4, **rules), seed):
            try:
                chances = Exhaustive(60).chances(state)
            except TooLargeError:
                break
            ruled = replace(state, rules=replace(state.rules, house=[Idle()]))
            assert SearchBot(600).analyse(ruled, seed).chances == pytest.approx(chances)
            compared.add(chances[state.to_move])
    assert len(compared) > 1


def test_a_record_replays_without_its_rule_but_goes_on_only_with_it(tmp_path):
    states = []
    scene = scattered(6).with_house(Again(), FirstPair())
    record = play_match(scene, ["random"] * 2, 2, on_turn=lambda game: states.append(game.state))
    players = [turn.player for turn in record.turns]
    assert any(a == b for a, b in pairwise(players))
    save_record(record, path := tmp_path / "game.json")
    bare = Game.from_record(load_record(path))
    assert [(s.position, s.turn_state) for s in bare.states[1:]] == [
        (s.position, s.turn_state) for s in states
    ]
    assert (bare.over, bare.winner) == (True, record.winner)
    with pytest.raises(InputError, match='needs the house rule "again" and "first pair"'):
        Game.from_record(load_record(path), 1).play(Flip("1"))
    assert load_record(path, plugins=scene.rules.house) == record


def test_a_scene_file_names_its_rules_and_is_given_them(tmp_path):
    scene = TWO.with_house(Spare())
    save_scene(scene, path := tmp_path / "scene.toml")
    assert load_scene(path, plugins=[North(), Spare()]) == scene
    with pytest.raises(InputError, match=r'scene.toml: .* rule "spare".* loaded are north'):
        load_scene(path, plugins=[North()])


class Reset(HouseRule):
    name = "reset"

    def after(self, state, move):
        return replace(state, position=TWO.position())


@pytest.mark.parametrize("level", ["random", "easy"])
def test_a_rule_that_lets_games_go_on_for_ever_is_reported(level, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HOUSE_MOVES", 40)
    with pytest.raises(PluginError, match=r'"reset" seems to let games go on for ever.* 40 moves'):
        play_match(TWO.with_house(Reset()), [level] * 2)


def stacked(state):
    return replace(state, position=state.position.with_coins(heads("a", 10, 40, 0)))


@pytest.mark.parametrize(
    ("method", "answer", "message"),
    [
        ("allows", lambda state: None, r"allows\(\) returned None. It must return True or False"),
        ("allows", lambda state: 1 / 0, "raised ZeroDivisionError"),
        ("after", lambda state: None, "must return a GameState"),
        ("after", lambda state: replace(state, to_move=7), "to_move must be from 0 to 1"),
        ("after", lambda state: replace(state, out={0, 1}), "who is out"),
        ("after", lambda state: GameState(state.position, Rules(3)), "changed the rules"),
        ("after", stacked, "overlap"),
        ("outcome", lambda state: 0, r"must return sandbox.Outcome\(winner\) or None"),
        ("outcome", lambda state: Outcome(5), "gave the win to 5"),
    ],
)
def test_a_fault_is_told_with_the_rule_and_its_line(method, answer, message):
    faulty = type("Faulty", (HouseRule,), {"name": "faulty", method: lambda _, s, *m: answer(s)})
    with pytest.raises(PluginError, match=message) as caught:
        play_match(TWO.with_house(faulty()), ["random"] * 2)
    assert caught.match(r'test_house_rules.py, line \d+: the house rule "faulty"')
