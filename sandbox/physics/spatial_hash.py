"""A spatial hash that the kernels keep up to date, to find the discs near a place."""

import math

import numpy as np

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.jit.structs import Records
from sandbox.physics.layout import NONE, Disc, Discs, Indices, TableState

_HASH_PRIME = 7919  # a prime, so that neighbouring columns fall into far-apart buckets


def empty_cells(disc_count: int) -> Indices:
    """Each bucket holds the first disc of a chain. Their number is a power of two."""
    return np.full(4 << disc_count.bit_length(), NONE, dtype=np.int64)


@inline_kernel
def _bucket(cells: Indices, column: int, row: int) -> int:
    return (column * _HASH_PRIME + row) & (len(cells) - 1)


@kernel
def insert_disc(discs: Discs, table: TableState, cells: Indices, index: int) -> None:
    disc = discs[index]
    disc.cell_x, disc.cell_y = math.floor(disc.x / table.cell), math.floor(disc.y / table.cell)
    bucket = _bucket(cells, disc.cell_x, disc.cell_y)
    disc.next_in_cell = cells[bucket]
    cells[bucket] = index


@kernel
def remove_disc(discs: Discs, cells: Indices, index: int) -> None:
    disc = discs[index]
    bucket = _bucket(cells, disc.cell_x, disc.cell_y)
    before = cells[bucket]
    if before == index:
        cells[bucket] = disc.next_in_cell
        return
    while discs[before].next_in_cell != index:
        before = discs[before].next_in_cell
    discs[before].next_in_cell = disc.next_in_cell


@inline_kernel
def changed_cell(disc: Disc, table: TableState) -> bool:
    column, row = math.floor(disc.x / table.cell), math.floor(disc.y / table.cell)
    return column != disc.cell_x or row != disc.cell_y


@kernel
def rebuild_cells(discs: Discs, tables: Records[TableState], cells: Indices) -> None:
    for bucket in range(len(cells)):
        cells[bucket] = NONE
    for index in range(len(discs)):
        if discs[index].on_table:
            insert_disc(discs, tables[0], cells, index)


@kernel
def find_near(
    discs: Discs, table: TableState, cells: Indices, found: Indices, index: int, gap: float
) -> int:
    """List in `found` at least every other disc within `gap` of this one's rim. Count them."""
    disc, count = discs[index], 0
    reach = disc.radius + gap + table.largest_radius
    left, right = math.floor((disc.x - reach) / table.cell), (disc.x + reach) / table.cell
    bottom, top = math.floor((disc.y - reach) / table.cell), (disc.y + reach) / table.cell
    if (right - left) * (top - bottom) > len(discs):
        for other in range(len(discs)):
            if other != index and discs[other].on_table:
                found[count] = other
                count += 1
        return count
    for column in range(left, math.floor(right) + 1):
        for row in range(bottom, math.floor(top) + 1):
            other = cells[_bucket(cells, column, row)]
            while other != NONE:
                if other != index and discs[other].cell_x == column and discs[other].cell_y == row:
                    found[count] = other
                    count += 1
                other = discs[other].next_in_cell
    return count
