import copy
import weakref
from typing import Annotated

import numpy as np

from sandbox.jit.structs import Array, Struct
from sandbox.rules.board import Board
from sandbox.rules.effect import next_player


class Inner(Struct):
    count: int
    values: Annotated[Array, np.float64, 3]


class Outer(Struct):
    inner: Inner
    many: Annotated[Array, Inner, 2]


def test_a_kept_view_shows_whatever_is_written_to_its_record():
    record = Outer.new()
    values = record.inner.values
    record.inner = (2, (1, 2, 3))
    record.many[1].values[2] = 7
    assert (record.inner.count, values.tolist()) == (2, [1, 2, 3])
    assert record["many"]["values"].tolist() == [[0, 0, 0], [0, 0, 7]]


def test_a_copy_has_memory_of_its_own():
    record = Outer.new()
    for twin in (record.copy(), copy.deepcopy(record)):
        twin.inner.values[0] = 5
        assert (twin["inner"]["values"][0], record.inner.values[0]) == (5, 0)


def test_a_record_is_freed_with_its_last_reference():
    record = Outer.new()
    memory = weakref.ref(record.base)
    del record
    assert memory() is None


def test_a_kernel_finds_a_record_in_the_middle_of_an_array():
    boards = Board.array(3)
    for seat, board in enumerate(boards):
        board.rules.players, board.turn.to_move = 4, seat
    assert [next_player(board) for board in boards] == [1, 2, 3]
