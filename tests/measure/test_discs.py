import pytest

from sandbox.measure.discs import coins_named, disc_named
from sandbox.measure.media import FilmError
from sandbox.model.currency import CURRENCIES, load_currency, value_label

NAMES = {
    23.25: ("1 euro", "€1", "1€", "one euro", " EURO ", "1,00 €", "pièce de 1 euro", "1 EUR"),
    25.75: ("€2", "2 euros", "two-euro coin", "2e", "２ユーロ"),
    22.25: ("20 euro cents", "20c", "€0.20", "0,20€", "20 centimes"),
    22.6: ("100 yen", "100yen", "¥100", "１００円", "100円玉", "￥100"),
    24.26: ("quarter", "a US quarter", "quarter dollar", "25¢", "$0.25", "25 cents"),
    30.61: ("half dollar", "50 U.S. cents"),
    27.3: ("50p", "50 pence", "fifty pence", "£0.50"),
    23.23: ("£1", "pound coin", "1 pound"),
    19.05: ("US penny",),
}


@pytest.mark.parametrize("diameter", NAMES)
def test_coins_as_people_name_them(diameter):
    assert {name: disc_named(name).diameter for name in NAMES[diameter]} == dict.fromkeys(
        NAMES[diameter], diameter
    )


@pytest.mark.parametrize("code", CURRENCIES)
def test_every_coin_is_known_by_its_label(code):
    for value in load_currency(code).values:
        assert (code, value) in coins_named(value_label(code, value))


@pytest.mark.parametrize("typed", ["10 cents", "penny", "50", "1", "2"])
def test_each_choice_offered_for_an_unclear_name_is_clear(typed):
    with pytest.raises(FilmError) as refusal:
        disc_named(typed)
    choices = refusal.value.phrase.values["choices"].split(", ")
    assert [coins_named(choice) for choice in choices] == [[coin] for coin in coins_named(typed)]


@pytest.mark.parametrize("typed", ["", "3 euro", "1 2 yen", "franc", "9" * 5000, "{x}\n", "1e400"])
def test_an_unknown_coin(typed):
    with pytest.raises(FilmError, match="No coin is known"):
        disc_named(typed)
