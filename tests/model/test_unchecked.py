"""Models made without checks are the same as those made with them."""

from dataclasses import FrozenInstanceError, replace

import pytest

from sandbox.model.unchecked import unchecked_replace
from support.coins import heads, tails
from support.positions import state_of


@pytest.mark.parametrize(
    ("original", "changes"),
    [
        (heads("a", 10, 1, 2), {"x": 3.0, "y": -4.0}),
        (state_of(heads("a", 10, 0, 0), tails("b", 5, 50, 0)), {"to_move": 1, "flips": (1, 0)}),
    ],
)
def test_it_gives_what_replace_gives_and_is_as_frozen(original, changes):
    before, checked = repr(original), replace(original, **changes)
    made = unchecked_replace(original, **changes)
    assert (type(made), made, hash(made)) == (type(checked), checked, hash(checked))
    assert repr(original) == before
    with pytest.raises(FrozenInstanceError):
        setattr(made, next(iter(changes)), 0)
