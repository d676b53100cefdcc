"""Which columns belong together, in a table with several objects or runs side by side."""

from collections.abc import Sequence

from sandbox.measure.tracks.headings import Heading

Axes = tuple[int, ...]  # an object's columns: its x and y and perhaps z, or one distance


def paired_axes(xs: Sequence[int], ys: Sequence[int], headings: Sequence[Heading]) -> list[Axes]:
    """By the object's name where each y has an x of that name, and otherwise in order."""
    named = {_whose(headings[index]): index for index in ys}
    across = {_whose(headings[index]) for index in xs}
    if len(named) == len(ys) and len(across) == len(xs) and named.keys() <= across:
        whose = [_whose(headings[x]) for x in xs]
        return [(x, named[key]) if key in named else (x,) for x, key in zip(xs, whose, strict=True)]
    return [*zip(xs, ys, strict=False), *((x,) for x in xs[len(ys) :])]


def clocks_for(
    objects: Sequence[Axes], clocks: Sequence[int], headings: Sequence[Heading]
) -> list[int]:
    """Each object's column of time: the one of its name, or its turn, or the nearest before it."""
    chosen = []
    for turn, (first, *_) in enumerate(objects):
        owner, label = _whose(headings[first])
        named = [each for each in clocks if label and _whose(headings[each])[1] == label]
        owned = [each for each in named or clocks if _whose(headings[each])[0] == owner]
        likely = owned or named or clocks
        if len(likely) == len(objects):
            chosen.append(likely[turn])
        else:
            chosen.append(max((each for each in likely if each < first), default=likely[0]))
    return chosen


def names_of(objects: Sequence[Axes], headings: Sequence[Heading]) -> list[str]:
    """What tells each object from the others. A lone object needs no name."""
    if len(objects) == 1:
        return [""]
    firsts = [headings[axes[0]] for axes in objects]
    parts = ([each.owner for each in firsts], [each.label for each in firsts])
    telling = [part for part in parts if len(set(part)) > 1]
    names = [" ".join(part[at] for part in telling).strip() for at in range(len(objects))]
    return [
        name if name and not name.isdigit() else f"object {name or number}"
        for number, name in enumerate(names, 1)
    ]


def _whose(heading: Heading) -> tuple[str, str]:
    return heading.owner.casefold(), heading.label.casefold()
