"""Hypothesis strategies for whatever a file may hold."""

from dataclasses import replace

from hypothesis import strategies as st

from sandbox.model.coin import Face
from sandbox.model.currency import CURRENCIES, load_currency
from sandbox.model.gesture import Drag, Flick, Flip, Push, Stroke
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, Leave, OnFoul, Rules
from sandbox.model.scene import Goal, Scene
from sandbox.model.table import Contact, Surface, Table, preset_surfaces

IDS = ("a", "2", "表", "=é b", '"\\')
names = st.text("aé表\"'\\[#=", max_size=6)
places = st.floats(-100, 100)
paths = st.lists(st.tuples(places, places), min_size=1, max_size=4).map(tuple)

surfaces = st.builds(
    lambda base, friction, contact: replace(base.with_friction(friction), contact=contact),
    st.sampled_from([Surface(), *preset_surfaces().values()])
    | st.builds(Surface, names, look=st.just("ice"), standing=st.just("measured"), source=names),
    st.floats(0, 2),
    st.sampled_from(Contact),
)

rules = st.builds(
    Rules,
    st.integers(2, 6),
    st.builds(replace, st.sampled_from(list(REFEREES.values())), nudge=st.floats(0, 9)),
    st.sampled_from(OnFoul),
    st.sampled_from(Leave),
    st.sampled_from(
        [
            FlipRule(),
            FlipRule(FlipStyle.FREE, 9, toss=True),
            FlipRule(FlipStyle.CLUSTER, 2),
            FlipRule(FlipStyle.MOVER, None, stuck_only=True),
        ]
    ),
)


@st.composite
def coins(draw, coin_id):
    currency = load_currency(draw(st.sampled_from(CURRENCIES)))
    coin = currency.mint(coin_id, draw(st.sampled_from(currency.values)), Face.HEADS)
    if draw(st.booleans()):
        coin = replace(coin, value=7, diameter=draw(st.floats(10, 40)), hole=draw(st.floats(0, 5)))
    return coin


@st.composite
def laid(draw, coin):
    """The coin somewhere in a lane of its own, so that it overlaps no other."""
    motion = {name: draw(places) for name in ("x", "angle", "vx", "vy", "spin")}
    lane = 50.0 * IDS.index(coin.id) - 100
    face, on_table = draw(st.sampled_from(Face)), draw(st.booleans())
    return replace(coin, y=lane, face=face, on_table=on_table, **motion)


@st.composite
def scenes(draw, scattered=None):
    scattered = draw(st.booleans()) if scattered is None else scattered
    purse = [draw(coins(coin_id)) for coin_id in IDS[: draw(st.integers(1, len(IDS)))]]
    return Scene(
        tuple(purse if scattered else (draw(laid(coin)) for coin in purse)),
        Table(draw(st.floats(300, 10_000)), 300, draw(surfaces)),
        draw(rules),
        draw(names),
        draw(st.sampled_from(CURRENCIES)),
        scattered,
        draw(st.none() | st.integers(-5, 2**40)) if scattered else None,
        draw(st.sampled_from([None, Goal("roll"), Goal("win", "a", 3, 5)])),
    )


def gestures(coin_id):
    coin, speed = st.just(coin_id), st.floats(1, 10_000)
    samples = paths.map(lambda path: tuple((8 * n, *point) for n, point in enumerate(path)))
    return st.one_of(
        st.builds(Drag, coin, paths, speed, st.booleans()),
        st.builds(Push, paths, speed),
        st.builds(Flick, coin, speed, places, st.floats(-1, 1)),
        st.builds(Flip, coin),
        st.builds(
            Stroke,
            coin | st.none(),
            samples,
            st.integers(24, 999),
            st.booleans(),
            st.booleans(),
            st.floats(0.5, 4),
        ),
    )
