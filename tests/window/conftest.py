import pytest

from support.driver import Driver


@pytest.fixture
def window(display):
    with Driver() as driver:
        yield driver
