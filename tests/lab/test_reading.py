import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.lab.experiment import HandSettings, Skill, nodes_of
from sandbox.lab.reading import bundled_experiments, load_experiment
from sandbox.model.errors import InputError
from sandbox.model.options import FlipRule, FlipStyle, Leave
from tests.lab.made_up import SMALL, loaded, written


def test_flip_tries_every_style_and_option_against_no_flip():
    flip = load_experiment("flip")
    plain, *rules = (variant.scene.rules.flip for variant in flip.variants)
    assert plain.style is FlipStyle.NEVER and flip.games < flip.long_games
    styles = (FlipStyle.FREE, FlipStyle.CLUSTER, FlipStyle.MOVER)
    assert {FlipRule(style, tokens) for style in styles for tokens in (1, 2)} <= set(rules)
    assert FlipRule(FlipStyle.MOVER, None, stuck_only=True) in rules
    assert any(rule.toss for rule in rules)
    assert len({variant.scene.position(7) for variant in flip.variants}) == 1


def test_the_other_bundled_experiments_cover_their_questions():
    assert bundled_experiments() == ["flip", "friction", "players"]
    tried = {
        (v.seats, len(v.scene.coins), v.scene.rules.leave)
        for v in load_experiment(" Players").variants
    }
    games = [(10, Leave.TOUCHED), (20, Leave.TOUCHED), (12, Leave.TOUCHED), (12, Leave.CLUSTER)]
    assert tried == {(seats, *game) for seats in (2, 3, 4) for game in games}
    surfaces = load_experiment("friction").variants
    frictions = [variant.scene.table.surface.friction for variant in surfaces]
    assert len(set(frictions)) >= 7 and frictions == sorted(frictions)
    assert all(variant.hand.flicks and variant.hand.tremor for variant in surfaces)


def test_variants_are_crossed_with_each_swept_key(tmp_path):
    experiment = loaded(tmp_path, SMALL + '[sweep]\n"rules.flip.tokens" = [1, 3]')
    assert [(v.name, v.scene.rules.flip) for v in experiment.variants] == [
        ("plain, tokens = 1", FlipRule(FlipStyle.NEVER, 1)),
        ("plain, tokens = 3", FlipRule(FlipStyle.NEVER, 3)),
        ("flip, tokens = 1", FlipRule(FlipStyle.MOVER, 1)),
        ("flip, tokens = 3", FlipRule(FlipStyle.MOVER, 3)),
    ]
    members = [[group.members for group in axis] for axis in experiment.axes]
    assert members == [[(0, 1), (2, 3)], [(0, 2), (1, 3)]]


def test_a_sweep_reaches_lists_tables_and_the_players(tmp_path):
    text = """[sweep]
    scatter.values = [[1, 5], [10, 50, 100]]
    hand = [false, { Tremor = 0.1 }]
    players = [["easy", 7, "random"]]"""
    *_, last = loaded(tmp_path, text).variants
    assert [coin.value for coin in last.scene.coins] == [10, 50, 100]
    assert (last.hand, last.players, last.seats) == (HandSettings(0.1), ("easy", 7, "random"), 3)
    assert (last.analysis, last.skill) == (None, Skill("easy", "random"))


def test_each_currency_gets_its_own_purse(tmp_path):
    yen, euro = loaded(tmp_path, 'sweep.currency = ["yen", "euro"]').variants
    assert yen.scene.coins == loaded(tmp_path, "games = 1").variants[0].scene.coins
    assert [coin.currency for coin in euro.scene.coins] == ["euro"] * 12
    written(tmp_path, "scatter.values = [1, 1, 50]", "both.toml")
    (kept,) = loaded(tmp_path, 'scene = "both"\ncurrency = "euro"').variants
    assert [coin.value for coin in kept.scene.coins] == [1, 1, 50]


def test_solvers_play_the_bundled_experiments_of_exact_moves_at_two_strengths():
    for name in set(bundled_experiments()) - {"friction"}:  # whose bots flick
        for variant in load_experiment(name).variants:
            assert nodes_of(variant.players[0]) >= 4 * nodes_of(variant.recheck.players[0])


@pytest.mark.parametrize(
    ("text", "ladder", "weaker"),
    [
        ("games = 1", (1, 6, 25, 100), (25, 25)),
        ("players = 5", (1, 5), (1, 1)),
        (
            'players = " Solver  64"\nladder.rungs = 1',
            ("solver 16", "solver 64"),
            ("solver 16",) * 2,
        ),
        ('players = ["random", "easy"]', (2, "easy"), ("random", 2)),
        ('players = "random"', (), None),
        ("skill = false\nrecheck = false", (), None),
    ],
)
def test_the_ladder_and_the_weaker_bots_follow_from_the_players(tmp_path, text, ladder, weaker):
    (variant,) = loaded(tmp_path, text).variants
    assert (variant.ladder, variant.recheck and variant.recheck.players) == (ladder, weaker)


def test_a_saved_scenes_own_figures_do_not_hide_a_sweep(tmp_path):
    scene = 'scatter.count = 4\n[table]\nsurface = "wood"\nfriction = 0.25\nstatic_friction = 0.3'
    written(tmp_path, scene, "saved.toml")
    text = 'scene = "saved"\ntable.restitution = 0.5\nsweep.table.surface = ["ice", "cloth"]'
    ice, cloth = (v.scene.table.surface for v in loaded(tmp_path, text).variants)
    assert ice.friction < 0.1 < 0.3 < cloth.friction
    assert ice.restitution == cloth.restitution == 0.5
    (rough,) = loaded(tmp_path, 'scene = "saved"\nsweep.table.friction = [1]').variants
    assert rough.scene.table.surface.static_friction > 1


def test_a_surface_file_is_found_beside_the_file_that_names_it(tmp_path):
    (tmp_path / "scènes").mkdir()
    written(tmp_path / "scènes", 'table.surface = "top.toml"\nscatter.count = 4', "café.toml")
    written(tmp_path / "scènes", "friction = 0.11", "top.toml")
    written(tmp_path, "friction = 0.77", "top.toml")
    text = "scene = 'scènes\\café.toml'\nvariants = [{}, { table.surface = 'top.toml' }]"
    assert [v.scene.table.surface.friction for v in loaded(tmp_path, text).variants] == [0.11, 0.77]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_type_it_reads_like_a_clean_one(tmp_path, encoding):
    typed = """Games = "6"\r\nPLAYERS = " 5 "\r\n"Scatter.Count" = "6"\r
    Solve = { Games = "2", NODES = 500 }\r
    [[Variants]]\r\nName = " plain "\r\n[[Variants]]\r\nname = "flip"\r
    Rules.Flip.Style = "Mover "\r
    # café, déjà vu"""
    (tmp_path / "typed.toml").write_bytes(typed.encode(encoding))
    assert load_experiment(tmp_path / "typed.toml").variants == loaded(tmp_path).variants


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("gmes = 3", 'Did you mean "games"'),
        ("format = 3\nnovelty = 1", "newer"),
        ("games = 0", "games must be from 1 to 1,000,000"),
        ("games = 600000\nsweep.rules.players = [2, 3]", "1,000,000 games in all"),
        (f"[sweep]\ntable.width = {[*range(300, 320)]}\nanalysis = {[*range(9)]}", "makes 180"),
        ("[[variants]]\n" * 101, "The limit is 100"),
        ('players = "strnog"', 'Did you mean "strong"'),
        ('players = "miser2"', '"miser2" is not one of'),
        ('players = "human"', "players: "),
        ('players = "1,000"', "as a list"),
        ("players = 0", "playouts must be from 1"),
        ('players = ["easy", "easy"]\nrules.players = 3', "for 3 players, but 2 are named"),
        ("variants = [{ name = 'a' }, { name = 'a ' }]", '"a" comes 2 times'),
        (
            "variants = [{ name = 'a', rules.flp = 'free' }]",
            'variant "a": rules: unknown key "flp"',
        ),
        ("[variants]\nname = 'a'", "[[variants]]"),
        ("sweep.table.friction = 0.3", "sweep: table.friction: give a list"),
        ("sweep.tabel.friction = [0.3]", 'Did you mean "table"'),
        ("sweep.table.friction = [0.3, 9]", 'variant "friction = 9": table: friction must be'),
        ('rules.players = 2\n"rules.players" = 3', "given twice"),
        ('rules.referee = "off"', "need a referee"),
        ("table = { width = 40, height = 40 }", "does not fit"),
        ('scene = "nowhere"', "scene: nowhere"),
        ('players = "solver 0"', "nodes must be from 1"),
        ('players = "solver 1.5"', "a number of nodes"),
        ('players = "solver"', '"solver 3200"'),
        ("hand = [{}, {}, {}]", "one for each of 2 seats, not 3"),
        ('players = "random"\nladder = true', "ladder: its top needs a budget"),
        ("ladder.rungs = 5", "rungs must be from 1 to 4"),
        ("recheck.divisor = 1", "divisor must be from 2 to"),
        ('currency = "yne"', 'no currency "yne"'),
        ('currency = "euro"\nscatter.values = [1, 500]', "no euro coin of value 500"),
        ("hand.tremor = 2", "tremor must be from 0 to 1"),
    ],
)
def test_a_bad_file_is_refused_by_name_place_and_cause(tmp_path, text, words):
    with pytest.raises(InputError) as refusal:
        loaded(tmp_path, text)
    assert "trial.toml" in str(refusal.value)
    assert words in str(refusal.value)


def test_a_sweep_of_friction_with_no_physics_is_warned_of(tmp_path, caplog):
    loaded(tmp_path, "hand = true\nsweep.table.friction = [0.1, 0.3]")
    assert not caplog.records
    loaded(tmp_path, "sweep.table.friction = [0.1, 0.3]")
    assert "changes nothing" in caplog.text


def test_an_unknown_name_lists_the_bundled_ones():
    with pytest.raises(InputError, match=r'Did you mean "flip".*friction, players'):
        load_experiment("flips")


WORDS = """name games seed players analysis skill stronger hand tremor proof coins variants sweep
rules rules.flip flip style tokens table table.surface width friction scatter count currency
referee . Rules ladder top rungs solve nodes recheck divisor obstacles"""
KEYS = st.sampled_from(WORDS.split())
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 8)
    | st.integers()
    | st.floats()
    | st.sampled_from(["easy", "free", "ice", "3", "a,b"])
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
SETTINGS = st.dictionaries(KEYS, VALUES, max_size=2)


@settings(max_examples=300)
@given(
    SETTINGS
    | st.builds(dict, sweep=st.dictionaries(KEYS, st.lists(VALUES, max_size=2), max_size=2))
    | st.builds(dict, variants=st.lists(SETTINGS, max_size=2))
)
def test_any_keys_give_an_experiment_or_a_clear_error(tmp_path, data):
    with contextlib.suppress(InputError):
        assert load_experiment(written(tmp_path, json.dumps(data), "any.json")).variants


@settings(max_examples=150)
@given(st.integers(0, len(SMALL)), st.integers(0, 8), st.binary(max_size=4))
def test_any_damage_gives_an_experiment_or_a_clear_error(tmp_path, start, length, junk):
    path = tmp_path / "damaged.toml"
    path.write_bytes(SMALL.encode()[:start] + junk + SMALL.encode()[start + length :])
    with contextlib.suppress(InputError):
        assert load_experiment(path).variants
