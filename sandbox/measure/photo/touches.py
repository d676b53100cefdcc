"""Deciding which coins touch and which face each shows, and moving them to agree with that.

A touch is finer than a photo shows. So coins that look close are taken to touch, unless the rule
that touching coins show opposite faces forbids it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.model.coin import Face
from sandbox.model.tolerances import HAIR, TOUCH
from sandbox.model.trace import Floats

Pair = tuple[int, int]

NEAR = 1.0  # mm: a measured gap up to this is taken for a touch
_OPEN = TOUCH + 0.1  # mm: the least gap left between coins that do not touch
_SNUG = 2 * HAIR  # mm: the gap that a touch is closed to
_SWEEPS = 300


@dataclass(frozen=True, slots=True)
class Settled:
    """`faces` is each coin's, and `known` whether it follows from a given face or is a guess."""

    touches: tuple[Pair, ...]
    faces: tuple[Face, ...]
    known: tuple[bool, ...]


def gaps_between(centres: Floats, radii: Floats) -> Floats:
    """The gap between each two rims, and infinity between a coin and itself."""
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) - radii[:, None] - radii
    np.fill_diagonal(gaps, np.inf)
    return np.asarray(gaps)


def pairs_within(gaps: Floats, most: float) -> list[Pair]:
    """The closest first."""
    pairs = [(int(a), int(b)) for a, b in np.argwhere(gaps <= most) if a < b]
    return sorted(pairs, key=lambda pair: gaps[pair])


def settle_faces(count: int, candidates: Sequence[Pair], given: Mapping[int, Face]) -> Settled:
    """Accept each of the candidate touches in turn, unless it would join two of one face."""
    # Each coin is in a group, and on one of its two sides. Given faces are all in one group.
    told = count
    group = [told if index in given else index for index in range(count)]
    heads = [
        given[index] is Face.HEADS if index in given else index % 2 == 0 for index in range(count)
    ]
    touches = []
    for first, second in candidates:
        alike = heads[first] == heads[second]
        if group[first] == group[second] and alike:
            continue
        touches.append((first, second))
        joining, staying = sorted((group[first], group[second]))
        for index in range(count):
            if group[index] == joining:
                group[index], heads[index] = staying, heads[index] != alike
    faces = tuple(Face.HEADS if each else Face.TAILS for each in heads)
    return Settled(tuple(touches), faces, tuple(each == told for each in group))


def close_gaps(centres: Floats, radii: Floats, touches: Sequence[Pair]) -> Floats:
    """The centres, moved a little so that these pairs touch and all others are clear.

    In a heap that cannot be done, and some touches are lost. No two coins ever overlap.
    """
    places = [complex(x, y) for x, y in centres.tolist()]
    sizes = radii.tolist()
    closed = set(touches)

    def gaps() -> Floats:
        return gaps_between(np.array([(each.real, each.imag) for each in places]), radii)

    for sweep in range(_SWEEPS):
        if sweep % 10 == 0:
            nearby = list(dict.fromkeys([*touches, *pairs_within(gaps(), 5 * NEAR)]))
        worst = 0.0
        for first, second in nearby:
            between = places[second] - places[first] or complex(HAIR, HAIR * first)
            gap = abs(between) - sizes[first] - sizes[second]
            excess = gap - _SNUG if (first, second) in closed else min(0, gap - _OPEN)
            shift = between / abs(between) * excess / 2
            places[first] += shift
            places[second] -= shift
            worst = max(worst, abs(excess))
        if worst < HAIR / 10 and sweep % 10 == 0:
            break
    moved = np.array([(each.real, each.imag) for each in places])
    left = gaps()
    wanted = np.full(left.shape, _OPEN - 2 * HAIR)
    for pair in touches:
        wanted[pair] = wanted[pair[::-1]] = HAIR
    apart = left + radii[:, None] + radii
    return np.asarray(moved * (1 + np.max((wanted - left).clip(0) / apart)))
