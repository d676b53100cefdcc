"""The lessons, the puzzles and the challenges as lists to choose from, with what has been done."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from sandbox.files.courses import course, solved_mark
from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from sandbox.files.scores import shipped_challenges
from sandbox.model.challenge import Score
from sandbox.model.scene import Goal
from sandbox.presenters.challenge import ChallengeList
from sandbox.presenters.views import Tagged

GALLERIES = ("lessons", "puzzles", "challenges")
GRADES = 5

BestScore = tuple[Annotated[int, Meta(ge=1, le=2**53)], Annotated[float, Meta(ge=0, le=1e9)]]
"""A `Score` as plain data."""


class DeviceProgress(Tagged, frozen=True):
    """The marks of what was `solved` alone or `hinted`, and the best score in each challenge."""

    solved: tuple[str, ...] = ()
    hinted: tuple[str, ...] = ()
    scores: dict[str, BestScore] = field(default_factory=dict)


class GalleryEntry(Struct, frozen=True):
    """`name` is that of its scene. A puzzle has a `grade` from 1 to `GRADES`.

    A challenge is "solved" in par or better, and else only "finished".
    """

    name: str
    number: int
    title: str
    state: Literal["new", "hinted", "finished", "solved"]
    grade: int = 0
    note: str = ""


class Gallery(Struct, frozen=True):
    """`suggested` names the first entry that is still new, if one is."""

    title: str
    about: str
    entries: list[GalleryEntry]
    suggested: str | None


def names_in(gallery: str) -> list[str]:
    """The scene names of one of `GALLERIES`."""
    return list(shipped_challenges()) if gallery == "challenges" else course(gallery)


def course_gallery(
    say: Language, name: str, solved: Collection[str], hinted: Collection[str]
) -> Gallery:
    """`name` is "lessons" or "puzzles"."""
    entries = list(_course_entries(say, name, solved, hinted))
    if name == "lessons":
        return _gallery(say("start.learn"), say("lesson.about"), entries)
    return _gallery(say("start.puzzles"), say("puzzle.proof"), entries)


def gallery_of(say: Language, name: str, progress: DeviceProgress) -> Gallery:
    """`name` is one of `GALLERIES`. It lists only what ships."""
    if name != "challenges":
        return course_gallery(say, name, progress.solved, progress.hinted)
    entries = list(_challenge_entries(say, progress))
    return _gallery(say("start.challenges"), say("flicking.about"), entries)


def _gallery(title: str, about: str, entries: list[GalleryEntry]) -> Gallery:
    suggested = next((entry.name for entry in entries if entry.state == "new"), None)
    return Gallery(title, about, entries, suggested)


@cache
def _goal(name: str) -> Goal:
    goal = load_scene(name).goal
    assert goal is not None
    return goal


def _course_entries(
    say: Language, name: str, solved: Collection[str], hinted: Collection[str]
) -> Iterator[GalleryEntry]:
    for number, each in enumerate(course(name), 1):
        mark, goal = solved_mark(each), _goal(each)
        if name == "lessons":
            title, grade = say(f"lesson.{each.partition('/')[2]}_title"), 0
        else:
            title, grade = say("puzzle.short", n=goal.moves), goal.grade
        yield GalleryEntry(
            each,
            number,
            title,
            "solved" if mark in solved else "hinted" if mark in hinted else "new",
            grade,
        )


def _challenge_entries(say: Language, progress: DeviceProgress) -> Iterator[GalleryEntry]:
    listed = ChallengeList((), {name: Score(*best) for name, best in progress.scores.items()})
    for index, name in enumerate(shipped_challenges()):
        entry = listed.entry(say, index)
        yield GalleryEntry(
            name,
            index + 1,
            entry.title.removeprefix(f"{index + 1}. "),
            "solved" if entry.made_par else "finished" if entry.best else "new",
            note=entry.best or entry.par,
        )
