"""Every public name takes an argument's natural form, and refuses a wrong one at once."""

import math
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox import Game, GameState, IllegalMoveError, InputError, Position
from sandbox.model.errors import StorageError
from sandbox.model.options import FlipRule, Referee, Rules
from sandbox.model.table import Surface, Table

SCENE = sandbox.load_scene("join")
# These take no arguments, or nobody makes them: an error, a bot's duty, a solver's or lab's result.
NOT_MADE = {
    "HandBack",
    "HouseRule",
    "PluginError",
    "CoinClustersError",
    "IllegalMoveError",
    "InputError",
    "SearchCancelledError",
    "Bot",
    "Analysis",
    "Impact",
    "Summary",
}
ENUMS = [
    each for each in vars(sandbox).values() if isinstance(each, type) and issubclass(each, Enum)
]
ODD = [
    *(None, True, 0, -1, 7, 2.5, 1e300, 10**400, math.inf, 1j, np.int8(1), np.float32(0.5)),
    *("", "nonsense", "a\0", b"a", Path("nowhere"), Game, len),
    *([], [None], ["a"], [1, 2], [[1, 2, 3]], [[1, math.nan]], {"a": 1}, {1, 2}),
    *(np.array(1), np.zeros(2), np.zeros((2, 2)), SCENE, SCENE.coins[0]),
]


def played():
    game = Game(SCENE)
    game.play(game.moves[0])
    return game


def calls():
    """By name, something to call and good arguments for it."""
    game = Game(SCENE)
    state, position, move, record = game.state, game.position, game.moves[0], played().record()
    turn = record.turns[0]
    made = [
        *(SCENE, position, position.coins[0], state, move, record, turn, turn.verdict),
        sandbox.Obstacle.usual("cup", 0.0, 0.0),
        sandbox.Patch("ice", 0.0, 0.0, diameter=50.0),
        *(Table(), Surface(), Rules(), FlipRule(), SCENE.rules.referee, played().outcome),
        *(sandbox.Drag("a", ((0.0, 40.0),), 150.0), sandbox.Push(((0.0, 90.0), (9.0, 90.0)))),
        *(sandbox.Flick("a", 100.0, 1.0), sandbox.Flip("a")),
    ]
    sandbox.save_record(record, "game.json")
    functions = {
        "Game": {"scene": SCENE, "seed": 1, "first": 1, "players": ("a", "b")},
        "analyse": {"state": state, "nodes": 50, "seed": 1, "fineness": 1, "cancel": bool},
        "bot": {"level": "master", "nodes": 50},
        "World": {"position": position},
        "apply_move": {"state": state, "move": move, "lands_turned": True},
        "env": {"scene": SCENE, "places": 4, "max_moves": 10, "render_mode": "rgb_array"},
        "find_path": {"position": position, "move": move},
        "legal_moves": {"state": state},
        "load_record": {"path": "game.json"},
        "load_scene": {"name_or_path": "default", "players": 3},
        "picture": {"position": position, "size": (64, 64), "caption": "", "pinned": ("a",)},
        "play_match": {"scene": SCENE, "players": ("random",) * 2, "seed": 1, "first": 0},
        "run_experiment": {
            "experiment": "players",
            "out": "out",
            "games": 1,
            "seed": 1,
            "workers": 1,
        },
        "save_record": {"record": record, "path": "saved.json"},
        "save_scene": {"scene": SCENE, "path": "saved.toml"},
        "simulate_flicks": {
            "position": position,
            "coin": "a",
            "speed": 300.0,
            "angle": 1.0,
            "offset": 0.5,
        },
    }
    return {
        **{type(each).__name__: (type(each), arguments_of(each)) for each in made},
        **{name: (getattr(sandbox, name), given) for name, given in functions.items()},
        "from_record": (Game.from_record, {"record": record, "turns": 1}),
        "play": (lambda gesture: Game(SCENE).play(gesture), {"gesture": move}),
        "resurface": (Game(SCENE).resurface, {"surface": Surface()}),
        "position": (sandbox.load_scene().position, {"seed": 1}),
        "showing": (SCENE.showing, {"position": position}),
        "coin": (position.coin, {"coin_id": "a"}),
        "with_coins": (lambda coin: position.with_coins(coin), {"coin": position.coins[0]}),
        "tokens": (state.tokens, {"player": 1}),
    }


def arguments_of(made):
    return {each.name: getattr(made, each.name) for each in fields(made)}


NAMES = sorted(
    {*sandbox.__all__} - NOT_MADE - {each.__name__ for each in ENUMS}
    | {"Rules", "FlipRule", "Referee"}
    | {"from_record", "play", "resurface", "position", "showing", "coin", "with_coins", "tokens"}
)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_lab_games(monkeypatch):
    """The lab's arguments are all checked by the time that it would start its workers."""
    monkeypatch.setattr("sandbox.lab.run.play_in_pool", lambda *_: None)
    monkeypatch.setattr("sandbox.lab.run._publish", lambda plan, *_: plan)


def uses_of(made):
    """What a program would go on to do with it."""
    match made:
        case sandbox.Coin():
            return uses_of(Position(SCENE.table, (made, SCENE.coins[1])))
        case Surface():
            return uses_of(Table(surface=made))
        case Table():
            return uses_of(Position(made, SCENE.coins))
        case Position():
            drawn = partial(sandbox.picture, made, (64, 64))
            return [drawn, *uses_of(SCENE.showing(made)), *uses_of(GameState(made, Rules()))]
        case FlipRule() | Referee():
            return uses_of(Rules(**{"flip" if isinstance(made, FlipRule) else "referee": made}))
        case Rules():
            return uses_of(replace(SCENE, rules=made))
        case sandbox.Scene():
            return [partial(sandbox.save_scene, made, "s.toml"), lambda: play_and_save(made)]
        case GameState():
            return [lambda: [sandbox.apply_move(made, each) for each in sandbox.legal_moves(made)]]
        case sandbox.Move():
            state = Game(SCENE).state
            path = partial(sandbox.find_path, state.position, made)
            return [
                path,
                partial(sandbox.apply_move, state, made),
                lambda: play_and_save(SCENE, made),
            ]
        case sandbox.Drag() | sandbox.Push() | sandbox.Flick() | sandbox.Flip():
            return [lambda: play_and_save(SCENE, made)]
        case sandbox.Record():
            return [
                partial(sandbox.save_record, made, "r.json"),
                lambda: Game.from_record(made).moves,
            ]
    return []


def play_and_save(scene, gesture=None):
    game = Game(scene)
    game.play(gesture or sandbox.Flick("a", 50, 1))
    sandbox.save_record(game.record(), "r.json")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("no_lab_games")
def test_an_odd_argument_works_to_the_end_or_raises_one_of_the_two_errors(name):
    call, good = calls()[name]
    raw = []
    for key in good:
        for value in ODD:
            try:
                with suppress(InputError, IllegalMoveError, StorageError):
                    for use in uses_of(call(**good | {key: value})):
                        with suppress(InputError, IllegalMoveError):
                            use()
            except Exception as error:
                raw.append(f"{key}={value!r:.30}: {error!r:.100}")
    assert not raw, "\n".join(raw)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("no_lab_games")
def test_a_wrong_argument_is_refused_at_once(name):
    call, good = calls()[name]
    for key, right in good.items():
        wrong = [object(), math.nan]
        if type(right) in (int, float):
            wrong += [True, np.True_, "1"]
        if type(right) in (bool, tuple) or isinstance(right, Enum) or is_dataclass(right):
            wrong += ["nonsense"]
        for value in wrong:
            with pytest.raises(InputError):
                call(**good | {key: value})


def natural(value):
    """The value as a notebook would have it."""
    if isinstance(value, tuple | frozenset):
        numbers = np.array(value).dtype.kind in "if"
        return np.array(value) if numbers else [natural(each) for each in value]
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Referee) or value == Surface.named()["wood"]:
        return value.name
    return np.array(value)[()] if isinstance(value, int | float | str) else value


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.usefixtures("no_lab_games")
def test_the_natural_form_gives_just_what_the_exact_one_does(name):
    def seen(result):
        if isinstance(result, Game):
            result = result.record()
        return result.tobytes() if name == "picture" else repr(result)

    call, good = calls()[name]
    floats = {f.name for f in fields(call) if f.type is float} if is_dataclass(call) else ()
    exact = {key: float(each) if key in floats else each for key, each in good.items()}
    assert seen(call(**{key: natural(each) for key, each in exact.items()})) == seen(call(**exact))


@pytest.mark.parametrize("kind", ENUMS)
def test_an_enum_names_its_words(kind):
    with pytest.raises(InputError, match=f'must be "{next(iter(kind))}"'):
        kind("nonsense")


def test_words_stand_for_presets_and_for_no_limit():
    assert Table(surface="ice").surface.friction == 0.04
    assert Rules(referee="strict", flip="free") == Rules(
        referee=Referee("strict", 0.3, 0.2, 0.5), flip=FlipRule(sandbox.FlipStyle.FREE)
    )
    assert FlipRule("mover", "unlimited").tokens is None


def test_a_face_given_as_a_word_plays_as_that_face():
    position = SCENE.position()
    alike = position.with_coins(replace(position.coin("a"), face="tails"))
    assert sandbox.legal_moves(GameState(position, Rules()))
    assert not sandbox.legal_moves(GameState(alike, Rules()))


def test_a_path_from_numpy_plays_and_saves():
    game = Game(SCENE, np.int64(3))
    path = np.array(sandbox.find_path(game.position, game.moves[0]), dtype=np.float32)
    assert game.play(sandbox.Drag("a", path)).verdict.legal
    sandbox.save_record(game.record(), "game.json")
    assert sandbox.load_record("game.json").turns[0].gestures == game.turns[0].gestures


def test_a_dict_is_the_experiment_of_its_file():
    plan = {"games": np.int64(2), "players": "random", "scatter": {"count": 4}, "analysis": 0}
    plan |= {"skill": False, "sweep": {"rules.players": range(2, 4)}}
    summary = sandbox.run_experiment(plan, "from-dict", workers=1)
    Path("plan.toml").write_text(
        "games = 2\nplayers = 'random'\nscatter.count = 4\nanalysis = 0\nskill = false\n"
        "sweep.rules.players = [2, 3]"
    )
    assert sandbox.run_experiment("plan.toml", "from-file", workers=1).variants == summary.variants
    assert Path("from-dict/games.csv").read_text() == Path("from-file/games.csv").read_text()


@pytest.mark.parametrize("plan", [{"games": math.nan}, {"gaems": 1}, {"scene": SCENE}, {(1,): 2}])
def test_a_wrong_dict_is_refused_before_a_folder_is_made(plan):
    with pytest.raises(InputError, match=r"^experiment: "):
        sandbox.run_experiment(plan, "out")
    assert not Path("out").exists()
