"""Flicking challenges: playing one, and the list to choose it from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Literal

from msgspec import Struct

from sandbox.art import sound
from sandbox.art.marks import band_depth, zone_wash
from sandbox.art.palette import AMBER, CORAL, MINT, Colour
from sandbox.art.poses import Pose, still_poses
from sandbox.files.language import Language
from sandbox.files.scores import score_key, shipped_challenges
from sandbox.game.goals import Attempt
from sandbox.model.challenge import Challenge, Objective, Score
from sandbox.model.coin import Coin
from sandbox.model.limits import MAX_SOLUTION
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.table import Table
from sandbox.presenters import marks
from sandbox.presenters.animation import Animation, easing
from sandbox.presenters.finger import GHOST, LiveFinger, ShotView
from sandbox.presenters.marks import BandMark, Label, Mark, ZoneMark
from sandbox.presenters.misses import Miss, miss_in_challenge
from sandbox.presenters.pointer import Pointer, Run, Touch
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TablePresenter
from sandbox.presenters.views import Tagged

_RESULT_PAUSE = 0.7  # s to see a flick's result, before the table is laid again
_MOST_COINS_IN_PLAN = 100

Offer = Literal["retry", "your_turn", "save", "next", "list"]


class ChallengeEnding(Struct, frozen=True):
    """`offers` has what to do next, the most likely first."""

    headline: str
    score: str
    offers: list[Offer]


class ChallengeView(Tagged, frozen=True):
    """`banner` says how to flick or what went wrong, and `round` names the round's surface.

    `following` names the next shipped challenge.
    """

    title: str
    task: str
    tip: str
    flicks: int
    par: int
    best: str
    banner: str
    banner_colour: Colour
    round: str
    shot: ShotView | None
    ending: ChallengeEnding | None
    has_solution: bool
    following: str | None


class FlickingChallenge(TablePresenter):
    """It takes flicks of one coin, and has each one judged. No press drags or pushes.

    `scores` holds the best ones so far, and `keep_score` is handed each new one with its key. On
    `trial` from the editor it keeps none, and a success can be saved as the solution.
    """

    finger: LiveFinger
    may_flip = False

    def __init__(
        self,
        scene: Scene,
        scores: Mapping[str, Score],
        keep_score: Callable[[str, Score], object],
        *,
        trial: bool = False,
    ) -> None:
        super().__init__(lambda: self._lying)
        self._first = self._attempt = Attempt.of(scene)
        self._challenge, self._lying = self._first.challenge, self._first.position
        pointer = Pointer(self, lambda: self._lying, may_strike=self.accept_touch)
        self.finger = LiveFinger(self.tabletop, pointer)
        self._scene, self._trial, self._key = scene, trial, score_key(scene)
        self._best, self._keep_score = scores.get(self._key), keep_score
        self._miss: Miss | None = None
        self._showing = False  # the stored solution plays, and scores nothing
        self._off_coin = False  # the last press was not on the coin, and has not struck it
        self._improved = False

    def press(self, touch: Touch) -> bool:
        if not self._showing:
            self.tabletop.skip()
        if self.may_touch:
            super().press(replace(touch, flick=True))
            self._off_coin = self.finger.aim is None
        return True

    def restart(self) -> None:
        shown = self.finger.position
        self.close()
        self._attempt, self._showing = self._first, False
        self._lay(shown)

    def show_solution(self) -> None:
        if self._challenge.solution:
            self.restart()
            self._showing, self.finger.shot, self._miss = True, None, None

    def close(self) -> None:
        self.cancel()
        self.finger.drop()

    def solved_scene(self, name: str) -> Scene:
        """Return the scene with the flicks that met its goal as the solution."""
        if "save" not in self.offers:
            raise RefusedError("not_allowed")
        played = self._attempt.played
        challenge = replace(self._challenge, solution=played if len(played) <= MAX_SOLUTION else ())
        return replace(self._scene, name=name, challenge=challenge)

    @property
    def next_scene(self) -> Scene | None:
        """The shipped challenge that follows this one, if this one is shipped."""
        return shipped_challenges().get(self._following or "")

    @property
    def _following(self) -> str | None:
        shipped = shipped_challenges()
        later = (key for key in shipped if key > self._key)
        return next(later, None) if self._key in shipped else None

    @property
    def offers(self) -> list[Offer]:
        """What to do once the goal is met, the most likely first."""
        if not self._attempt.score:
            return []
        if self._showing:
            return ["your_turn"]
        return ["save" if self._trial else "next" if self.next_scene else "list", "retry"]

    # As the finger's owner.

    @property
    def may_touch(self) -> bool:
        busy = self.finger.run or self.tabletop.animation or self._showing
        return not (busy or self._attempt.score)

    def accept_touch(self, coin: Coin | None) -> bool:
        return coin is None or coin.id == self._challenge.coin

    def flip(self, coin: Coin) -> None:
        """No coin is flipped here."""

    def slide_dropped(self, shown: Position) -> None:
        """The coins go back to where they lay."""

    def slide_ended(self, run: Run) -> None:
        assert run.flick is not None
        trace, rounds = run.slide.trace(), len(self._attempt.distances)
        attempt = self._attempt.after(run.flick, trace)
        self._miss = None if self._showing else miss_in_challenge(self._attempt, attempt, trace)
        self._attempt, self._off_coin = attempt, False
        self._lying = trace.settled
        if attempt.score:
            self.sounds.play(sound.chime, "win")
            if not self._showing:
                self._count(attempt.score)
        elif attempt.fault or len(attempt.distances) > rounds:
            self.sounds.play(sound.chime, "foul" if attempt.fault else "legal")
            lay = partial(self._lay, self._lying)
            self.tabletop.animation = Animation.pause(self._lying, _RESULT_PAUSE, lay)
        else:
            self._show_next_flick()

    def _count(self, score: Score) -> None:
        self._improved = self._best is not None and score < self._best
        self._best = min(score, self._best or score)
        if not self._trial:
            self._keep_score(self._key, score)

    def _lay(self, shown: Position) -> None:
        self._lying = self._attempt.position
        laying = easing(shown, self._lying, self._show_next_flick)
        self.tabletop.animation = replace(laying, skippable=True)

    def _show_next_flick(self) -> None:
        solution, played = self._challenge.solution, self._attempt.flicks
        if self._showing and played < len(solution) and not self._attempt.score:
            shoot = partial(self.finger.pointer.shoot, self._lying, solution[played])
            self.tabletop.animation = Animation.pause(self._lying, _RESULT_PAUSE, shoot)

    # What is shown.

    def view(self, say: Language) -> ChallengeView:
        attempt, challenge, this_round = self._attempt, self._challenge, ""
        if attempt.rounds > 1 and not attempt.score:
            done = len(attempt.distances)
            surface = say(f"surface.{challenge.surfaces[done]}")
            this_round = f"{surface}  ·  {done + 1} / {attempt.rounds}"
        banner, colour = self._banner()
        return ChallengeView(
            title=say("flicking.trial") if self._trial else _title(say, self._key, self._scene),
            task=_task(say, challenge),
            tip=say("flicking.spin_tip" if challenge.spin else "flicking.tip"),
            flicks=attempt.flicks,
            par=challenge.par,
            best=_score_words(say, challenge, self._best) if self._best else "—",
            banner=banner and say(banner),
            banner_colour=colour,
            round=this_round,
            shot=self.finger.shot_view(say),
            ending=self._ending(say, attempt.score) if attempt.score else None,
            has_solution=bool(challenge.solution),
            following=self._following,
        )

    def _banner(self) -> tuple[str, Colour]:
        attempt = self._attempt
        if attempt.score:
            return "", AMBER
        if self._showing:
            return "flicking.showing", AMBER
        if not self.finger.run and (self._off_coin or not (attempt.flicks or self.finger.shot)):
            return "flicking.how", AMBER
        return f"fault.{attempt.fault}" if attempt.fault and not self.finger.run else "", CORAL

    def _ending(self, say: Language, score: Score) -> ChallengeEnding:
        par = self._challenge.par
        verdict = "under" if score.flicks < par else "on" if score.flicks == par else "over"
        verdict = "shown" if self._showing else "record" if self._improved else verdict
        words = _score_words(say, self._challenge, score)
        return ChallengeEnding(say(f"flicking.{verdict}"), words, self.offers)

    def chalk(self) -> list[Mark]:
        return chalk_marks(self._challenge, self.finger.position)

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        run, aim, shot = self.finger.run, self.finger.aim, self.finger.shot
        under: list[Mark] = []
        if run:
            under.append(marks.trail(run.trail))
        elif self._miss:
            under += self._miss.marks()
        elif shot:
            under.append(marks.traced_route(shot.trace.path, GHOST))
        at_rest = not (run or self.tabletop.animation or self._attempt.score)
        over = part_marks(self._challenge, self._lying) if at_rest else []
        if aim:
            under += marks.sight_line(aim)
            # From the same place, the last shot is something to correct.
            if shot and shot.before.coin(aim.coin.id).centre == aim.coin.centre:
                over.append(marks.pull_mark(aim, shot.flick, GHOST))
        return under, over

    def labels(self, say: Language) -> list[Label]:
        return self.finger.labels(say, None if self.finger.run else self._miss)


class ChallengeEntry(Struct, frozen=True):
    """A challenge in the list. `table`, `chalk` and `poses` make a plan of it."""

    title: str
    par: str
    best: str
    made_par: bool
    table: Table
    chalk: list[Mark]
    poses: list[Pose]


class ChallengeList:
    """`scenes` holds the shipped challenges, and then those of the player's `own` scenes."""

    def __init__(self, own: Iterable[Scene], scores: Mapping[str, Score]) -> None:
        keyed = [(score_key(scene), scene) for scene in own if scene.challenge]
        keyed[:0] = shipped_challenges().items()
        self._keys, self._scores = [key for key, _ in keyed], scores
        self.scenes = [scene for _, scene in keyed]

    @property
    def suggested(self) -> int:
        """The index of the first shipped challenge that has no score, or else 0."""
        keys = enumerate(shipped_challenges())
        return next((index for index, key in keys if key not in self._scores), 0)

    def entry(self, say: Language, index: int) -> ChallengeEntry:
        key, scene = self._keys[index], self.scenes[index]
        challenge, best, position = scene.challenge, self._scores.get(key), scene.position()
        assert challenge is not None
        return ChallengeEntry(
            _title(say, key, scene),
            say("flicking.par_of", n=challenge.par),
            _score_words(say, challenge, best) if best else "",
            best is not None and best.flicks <= challenge.par,
            scene.table,
            chalk_marks(challenge, position),
            still_poses(position)[:_MOST_COINS_IN_PLAN],
        )


def _task(say: Language, challenge: Challenge) -> str:
    """The goal, and then each condition."""
    aided = challenge.target is not None and challenge.goal is not Objective.KNOCK_OUT
    goal = f"task.{challenge.goal}{'_target' if aided else ''}"
    sentences = [say(goal, n=say.figure(challenge.within))]
    if challenge.banks:
        sentences.append(
            say("task.banks" if challenge.banks > 1 else "task.bank", n=challenge.banks)
        )
    sentences += [say(f"task.{key}") for key in ("spin", "clean") if getattr(challenge, key)]
    if len(challenge.surfaces) > 1:
        sentences.append(say("task.surfaces", n=len(challenge.surfaces)))
    return say.sentences(sentences)


def _score_words(say: Language, challenge: Challenge, score: Score) -> str:
    flicks = say("flicking.one" if score.flicks == 1 else "flicking.many", n=score.flicks)
    if challenge.goal is Objective.KNOCK_OUT:
        return flicks
    return f"{flicks} · {say('unit.length', n=say.number(score.distance, 1))}"


def _title(say: Language, key: str, scene: Scene) -> str:
    """`key` is the one under which its score is kept."""
    folder, _, name = key.partition("/")
    if folder != "challenges":
        return scene.name or say("flicking.untitled")
    number, _, topic = name.partition("-")
    return f"{int(number)}. {say(f'challenge.{topic}')}"


def chalk_marks(challenge: Challenge, position: Position) -> list[Mark]:
    """The goal, which lies under all that stands on the table."""
    table, wash = position.table, zone_wash(challenge)
    if zone := challenge.zone:
        return [ZoneMark(zone.centre, zone.radius, *wash, challenge.goal is Objective.ZONE)]
    if challenge.goal is Objective.EDGE:
        depth = band_depth(challenge, position)
        return [BandMark((0, 0), (table.width, table.height), depth, *wash)]
    return [marks.route((position.coin(each).centre for each in challenge.between), MINT)]


def part_marks(challenge: Challenge, position: Position) -> list[Mark]:
    """Ring the coin to flick in amber, and the target in red. These go over the coins."""
    coin = position.coin(challenge.coin)
    rings: list[Mark] = [marks.halo(coin.centre, coin.radius)]
    if challenge.target is not None and (target := position.coin(challenge.target)).on_table:
        rings.append(marks.blame(target))
    return rings
