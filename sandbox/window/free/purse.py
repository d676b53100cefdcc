"""The panel from which free play takes new coins: any currency's, or one's own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sandbox.art.coins import look_of
from sandbox.model.coin import Coin, Face
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.window.layout import Stack
from sandbox.window.widgets import Form, Span, Tone, choice, plate, slider

_SPANS = {"value": Span(1, 500, 1), "diameter": Span(10, 60, 0.5), "mass": Span(0.5, 50, 0.5)}
_SHOWN_SCALE = 1.55  # layout units a mm


def draw_purse(form: Form, rows: Stack, stock: Coin, restock: Callable[[Coin], object]) -> None:
    def change_currency(code: str) -> None:
        currency = load_currency(code)
        restock(currency.mint("", currency.values[-1], stock.face))

    def change(figure: str, number: float) -> None:
        changed = {
            "value": partial(replace, stock, value=round(number)),
            "diameter": partial(replace, stock, diameter=number),
            "mass": partial(replace, stock, mass=number),
        }[figure]
        restock(changed(hole=0.0))

    say = form.say
    names = {code: say(f"currency.{code}") for code in CURRENCIES}
    choice(form, "currency", rows.top(30), names, stock.currency, change_currency)
    currency = load_currency(stock.currency)
    for value, cell in zip(currency.values, rows.top(116).grid(4, 2, 6), strict=False):
        coin = currency.mint("", value, stock.face)
        tone: Tone = "chosen" if coin == stock else "quiet"
        plate(form, f"coin.{value}", cell, partial(restock, coin), tone)
        form.layer.coin(cell.centre, coin.diameter * _SHOWN_SCALE, look_of(coin))
    faces = {face: say(f"face.{face}") for face in Face}
    choice(form, "face", rows.top(30), faces, stock.face, lambda f: restock(replace(stock, face=f)))
    form.heading(rows.top(20, 0), say("free.own_coin"))
    figures = {
        "value": value_label(stock.currency, stock.value),
        "diameter": say("unit.length", n=say.number(stock.diameter, 1)),
        "mass": say("unit.mass", n=say.number(stock.mass, 1)),
    }
    for figure, span in _SPANS.items():
        caption, value = (say(f"free.{figure}"), figures[figure]), getattr(stock, figure)
        slider(form, figure, rows.top(40, 2), caption, value, span, partial(change, figure))
