import pytest
from scipy import stats

from sandbox.lab.solving import Lead, follow_lead, leading_chance


@pytest.mark.parametrize(
    ("first_players_chances", "winner", "expected"),
    [
        ([1, 1, 1], 0, Lead(decided=0, changes=0)),
        ([0.5, 0.6, 0.4, 0.62, 0.38, 1], 0, Lead(decided=5, changes=0)),
        ([0.5, 0.8, 0.5, 0.9], 0, Lead(decided=1, changes=0)),
        ([0.8, 0.5, 0.2, 0.75, 0, 0], 1, Lead(decided=4, changes=3)),
        ([0.9, 0.9], 1, Lead(decided=2, changes=1)),
    ],
)
def test_the_lead_is_kept_until_another_takes_it(first_players_chances, winner, expected):
    assert (
        follow_lead([(each, 1 - each) for each in first_players_chances], winner, 0.7) == expected
    )


def test_among_four_a_lower_chance_leads():
    chances = [(0.25,) * 4, (0.1, 0.1, 0.6, 0.2), (0, 0, 0, 1)]
    assert follow_lead(chances, 3, leading_chance(4, 1000)) == Lead(2, 1)


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("playouts", [10, 20, 60, 1000])
def test_the_noise_of_an_even_game_seldom_passes_for_a_lead(seats, playouts):
    wins = leading_chance(seats, playouts) * playouts
    assert stats.binom.sf(wins - 1e-9, playouts, 1 / seats) < 0.005


def test_a_proven_win_leads_however_few_the_playouts():
    assert follow_lead([(0.0, 1.0)], 1, leading_chance(2, 1)) == Lead(0, 0)
