import sys
import types
from pathlib import Path

import pytest
from PIL import Image

from sandbox.cli.outcome import coin_name, player_name
from sandbox.files.records import load_record
from sandbox.game.game import Game
from support.coins import heads, position_of, tails
from tests.cli.running import ROOT, run

RANDOM = ("--players", "random,random")
SAMPLE = ROOT / "tests" / "formats" / "record-1.json"


def test_a_game_is_played_to_its_end_and_replays_to_the_letter(write):
    played = run("match", *RANDOM, "--seed", 3, "--json", "--record", "ma partie.json")
    game = played.json
    assert game["over"] and len(game["coins"]) == 12
    assert all(turn["legal"] for turn in game["turns"])
    assert game["winner"] == game["turns"][-1]["player"]
    assert run("match", *RANDOM, "--seed", 3, "--json").out == played.out
    assert run("replay", "ma partie.json", "--json").out == played.out

    record = load_record("ma partie.json")
    again = Game(record.scene, record.seed, first=record.first, players=record.players)
    for turn in record.turns:
        for gesture in turn.gestures:
            again.play(gesture)
    assert again.record() == record


def test_games_take_successive_seeds_and_the_seats_take_turns_to_start(write):
    three = ("match", "notch", "--players", "random, Random,random", "--json")
    games = run(*three, "--seed", 5, "--games", 10, "--record", "out/g.json").lines
    assert [game["seed"] for game in games] == list(range(5, 15))
    assert [game["turns"][0]["player"] for game in games] == [0, 1, 2, 0, 1, 2, 0, 1, 2, 0]
    assert sorted(path.name for path in Path("out").iterdir())[::9] == ["g-01.json", "g-10.json"]
    assert run("replay", "out/g-02.json", "--json").json == games[1]
    assert run(*three, "--seed", 6, "--first", 1).json == games[1]
    assert run(*three, "--seed", 6, "--starts", 2).json == games[1]


def test_games_are_a_series_in_which_only_the_last_loser_may_flip(write):
    rules = '[rules]\nflip = { style = "any", tokens = 0, loser_tokens = 2 }\n'
    Path("series.toml").write_text(f"[scatter]\ncount = 5\n{rules}")
    games = run("match", "series.toml", *RANDOM, "--games", 4, "--json").lines
    flippers = [{turn["player"] for turn in game["turns"] if turn["flip"]} for game in games]
    assert flippers == [set(), *({1 - game["winner"]} for game in games[:-1])]


def test_a_game_that_is_over_at_the_start_has_no_winner():
    game = run("match", "finished", *RANDOM, "--json").json
    assert (game["turns"], game["over"], game["winner"]) == ([], True, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--players", "random"), "name 2 to 6 players"),
        (("--players", "human,random"), '"human" is not one of random, easy'),
        (("--players", "random,stong"), 'Did you mean "strong"'),
        (("--games", 0), "--games must be from 1 to 1,000,000"),
        (("--first", 2), "--first must be from 0 to 1"),
        (("--starts", 0), "--starts must be from 1 to 2"),
        (("--starts", 1, "--first", 0), "Keep one"),
        (("--picture", "a.txt"), "must end in .png"),
        (("--record", "."), "is a directory"),
        (("sandbox",), "bots need a referee"),
    ],
)
def test_bad_arguments(write, arguments, message):
    assert message in run("match", *arguments).refusal


def test_for_a_person():
    assert "Player 1 (random) wins after 1 move." in run("match", "join", *RANDOM).out
    assert run("match", "join", *RANDOM, "--games", 2).out.count("50%") == 2
    told = run("replay", SAMPLE, "--text").out
    assert "  Zoé  " in told and "Player 1 wins" in told and "Player 0" not in told


def test_the_result_counts_moves_as_the_list_numbers_them(write):
    coins = [
        {"id": "a", "value": 100, "face": "heads", "x": -60, "y": 0},
        {"id": "b", "value": 10, "face": "tails", "x": 0, "y": 0},
    ]
    drags = [{"type": "drag", "coin": "a", "path": [[x, 0]]} for x in (-50, -23)]
    script = write("drags.json", gestures=drags)
    for on_foul, result in (("pass", "2 wins after 2 moves."), ("retry", "1 wins after 1 move.")):
        scene = write("scene.json", coins=coins, rules={"on_foul": on_foul})
        assert f"Player {result}" in run("simulate", scene, "--gestures", script).out


def test_free_play_refuses_a_games_options_without_blaming_another():
    refusal = run("play", "sandbox", "--clock", 3).refusal
    assert "only --seed and --lang" in refusal and "--players" not in refusal


def test_players_are_told_apart_and_counted_from_1():
    players = ("human", "Zoé", "easy", "Ann", "Ann")
    assert [player_name(players, seat) for seat in range(5)] == [
        *("Player 1", "Zoé", "Player 3 (easy)", "Player 4 (Ann)", "Player 5 (Ann)")
    ]


def test_a_coin_shows_its_id_only_beside_a_twin():
    position = position_of(heads("a", 100, 0, 0), heads("b", 100, 50, 0), tails("c", 100, 99, 0))
    assert [coin_name(position, each) for each in "abc"] == [
        *("100 heads (id a)", "100 heads (id b)", "100 tails")
    ]


def test_replay_with_no_flag_opens_the_window(monkeypatch):
    opened = []
    window = types.SimpleNamespace(open_replay=lambda *given: opened.append(given))
    monkeypatch.setitem(sys.modules, "sandbox.cli.play", window)
    assert run("replay", SAMPLE, "--lang", "FR").status == 0
    assert opened == [(load_record(SAMPLE), "fr")]


def test_pictures_of_a_game(write):
    run("match", "join", *RANDOM, "--record", "g.json", "--picture", "match.png")
    run("replay", "g.json", "--picture", "replay.png")
    assert Path("match.png").read_bytes() == Path("replay.png").read_bytes()
    assert run("replay", "g.json", "--gif", "g.gif", "--size", "160x120", "--json").json["over"]
    with Image.open("g.gif") as gif:
        assert (gif.format, gif.size) == ("GIF", (160, 120))
        assert gif.n_frames > 3


def test_render_draws_the_scene_that_the_seed_deals(write):
    def render(*flags):
        assert run("render", "--out", "a.png", "--size", "200x150", *flags).status == 0
        with Image.open("a.png") as picture:
            assert (picture.format, picture.size) == ("PNG", (200, 150))
            return picture.tobytes()

    assert render() == render("default") != render("--seed", 1)
    assert render("join") != render("join", "--whole-table")
    assert "--size must be from 64" in run("render", "--out", "a.png", "--size", "9x99999").refusal
