"""The bench: it records each shot on an edited table, plays it back, and runs the experiments."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct

from sandbox.art.charts import Chart
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.schema import Word
from sandbox.model.tolerances import STEP
from sandbox.presenters.bench import comparison
from sandbox.presenters.bench.comparison import ShotFigures
from sandbox.presenters.bench.launcher import Launcher
from sandbox.presenters.bench.shots import Quantity, RecordedShot, ShotLog
from sandbox.presenters.bench.sweep import Against, Sweep
from sandbox.presenters.bench.tilt import TiltTest, TiltView
from sandbox.presenters.edited_table import EditedTable
from sandbox.presenters.forms import FormField, FormPresenter, worded_options
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.pointer import FRAME, Run
from sandbox.presenters.seating import RefusedError

_LIVE_SECONDS = 0.1  # between two readings of a shot that is under way
_MOST_LIVE_COINS = 200  # with more, a shot under way is read only while it is paused


class BenchExperiment(Word):
    SHOTS = "shots"
    SWEEP = "sweep"
    TILT = "tilt"


class Timeline(Struct, frozen=True):
    """Seconds into the latest shot, and how many there are to scrub through."""

    time: float
    length: float
    words: str
    paused: bool


class BenchView(Struct, frozen=True):
    """`last` is the latest shot, and `shots` all that are compared, by number.

    `choice`, `chart`, `note` and `tilt` belong to the `experiment` that is open, if one is.
    """

    timeline: Timeline
    last: ShotFigures | None
    shots: list[ShotFigures]
    experiment: BenchExperiment | None
    choice: FormField | None = None
    chart: Chart | None = None
    note: str = ""
    tilt: TiltView | None = None


class Bench(FormPresenter):
    """`thinker` runs the sweeps. Without `live`, a shot is read only once it pauses or ends."""

    def __init__(self, table: EditedTable, thinker: JobQueue, *, live: bool = True) -> None:
        self._table, self._finger, self._live = table, table.finger, live
        self.log, self.launcher = ShotLog(), Launcher(self._launch_position)
        self.experiment: BenchExperiment | None = None
        self.tilt: TiltTest | None = None
        self._quantity, self._against = Quantity.SPEED, Against.FRICTION
        self._looking: float | None = None  # seconds into the shot, while an earlier moment shows
        self._replaying = False  # that moment, or the tilt test, is moving on
        self._rival: RecordedShot | None = None  # the shot that the latest repeats
        self._under_way: tuple[Run, int, RecordedShot | None] | None = None  # as read at that step
        self._launched: Run | None = None  # by numbers, or as a repeat
        self._sweeping = Latest(thinker)
        self._swept: tuple[Sweep, list[Point]] | None = None
        table.on_slide, table.on_change = self._record, self._leave_past

    # The shots.

    def _record(self, run: Run) -> None:
        if shot := RecordedShot.of(run):
            self.log.add(shot)
            self.launcher.armed, self.launcher.coin_id = False, shot.coin.id
            if not shot.by_finger and run is not self._launched:
                self.launcher.follow(shot.coin)

    @property
    def shot(self) -> RecordedShot | None:
        """The one that is under way, as far as it has gone, or else the last."""
        run, finger = self._finger.run, self._finger
        if run is None or run.slide.touching:
            return self.log.last
        played = run.slide.played
        read = self._under_way
        _, read_at, shot = read if read and read[0] is run else (run, 0, None)
        follows = self._live and len(run.before.coins) <= _MOST_LIVE_COINS
        due = abs(played - read_at) * STEP >= _LIVE_SECONDS * finger.pace
        if played != read_at and (finger.paused or (follows and due)):
            shot = RecordedShot.of(run)
            self._under_way = run, played, (shot := shot and self.log.numbered(shot))
        return shot or self.log.last

    @property
    def shots(self) -> list[RecordedShot]:
        return self.log.beside(self.shot)

    def _launch_position(self) -> Position:
        """The coins as they lay for the last shot, unless something else has moved them since."""
        table, shot, run = self._table, self.log.last, self._finger.run
        position = run.before if run else table.position
        if shot and not (run or shot.by_finger) and shot.end.coins == position.coins:
            position = shot.start if shot.coin.id == self.launcher.coin_id else position
        return position.with_coins(*(coin.at_rest() for coin in position.coins if coin.moving))

    def shoot(self) -> None:
        """Make the shot that the launcher's numbers describe."""
        if (coin := self.launcher.coin) is None:
            raise RefusedError("not_allowed")
        position, last = self._launch_position().with_coins(coin), self.log.last
        self._table.launch(position)
        again = last and not last.by_finger and last.coin.centre == coin.centre
        self._rival, self._launched = last if again else None, self._finger.run
        self.launcher.armed = False

    def shoot_again(self) -> None:
        """Repeat the last shot that was launched, on the table as it is now, beside its ghost."""
        if shot := self.log.last_launched:
            self._table.launch(shot.start)
            self._rival, self._launched = shot, self._finger.run

    def forget(self, number: int | None = None) -> None:
        """Drop that shot, or all of them."""
        self._leave_past()
        if number is None:
            self.log = ShotLog()
        else:
            self.log.remove(number)

    # Time.

    @property
    def _scrubbed(self) -> RecordedShot | None:
        """The shot that can be played back: none while a finger is down, or on a rebuilt table."""
        shot, table = self.shot, self._table.position.table
        if shot is None or self._finger.holding or self._table.at_opening or self.tilt:
            return None
        same = shot.end.with_surface(table.surface).table == table
        return shot if same and not (self._finger.run and shot is self.log.last) else None

    @property
    def past(self) -> Position | None:
        """What shows in place of the table as it is: a moment of the shot, or the tilt test."""
        if self.tilt:
            return self.tilt.position
        shot = None if self._looking is None else self._scrubbed
        return shot.position_at(self._looking or 0.0) if shot else None

    @property
    def moving(self) -> bool:
        return self._replaying

    @property
    def _is_away(self) -> bool:
        return self._looking is not None or self.tilt is not None

    def _leave_past(self) -> None:
        self._looking, self._replaying, self._rival, self.tilt = None, False, None, None

    def return_to_present(self) -> bool:
        """Whether something else was showing."""
        was, rival = self._is_away, self._rival
        self._leave_past()
        self._rival = rival
        return was

    def go_to(self, seconds: float) -> None:
        """Show that moment of the shot. A shot that is under way pauses."""
        self._finger.paused = self._finger.paused or self._finger.run is not None
        if shot := self._scrubbed:
            self._replaying = False
            self._looking = max(0.0, seconds) if seconds < shot.length - STEP / 2 else None

    def step(self, frames: int) -> None:
        """Go a frame of 1/60 s forward or back."""
        finger = self._finger
        if self.tilt:
            self._replaying = False
            self.tilt.update(max(0, frames) * FRAME)
        elif self._looking is not None:
            self.go_to(self._looking + frames * FRAME)
        elif frames > 0:
            if finger.run:
                finger.step()
        else:
            finger.paused = finger.paused or finger.run is not None
            if shot := self._scrubbed:
                self.go_to((math.ceil((shot.length - STEP / 2) / FRAME) + frames) * FRAME)

    def pause(self) -> None:
        """Pause, or go on from the moment that shows."""
        if not self._is_away:
            self._finger.pause()
        else:
            self._replaying = not self._replaying

    def update(self, seconds: float) -> None:
        seconds *= self._finger.pace
        if self.tilt and self._replaying:
            self.tilt.update(seconds)
            self._replaying = self.tilt.running
        elif self._replaying:
            shot, self._looking = self._scrubbed, (self._looking or 0.0) + seconds
            if shot is None or self._looking >= shot.length:
                self._looking, self._replaying, self._finger.paused = None, False, False

    # The experiments.

    def open(self, experiment: BenchExperiment | None) -> None:
        if self.tilt:
            self.return_to_present()
        self.experiment = experiment
        if experiment is BenchExperiment.TILT:
            self.start_tilt()

    def start_tilt(self) -> None:
        self._leave_past()
        self._finger.paused = self._finger.paused or self._finger.run is not None
        now = self._table.now
        if any(coin.on_table for coin in now.coins):
            self.tilt, self._replaying = TiltTest(now), True

    def _sweep(self) -> tuple[Sweep, list[Point]] | None:
        """The sweep for the shot and the surface as they are set. It is begun when it is asked
        for, and has no results until it is done."""
        coin, surface = self.launcher.coin, self._table.position.table.surface
        if coin is None and (shot := self.log.last_launched):
            coin = shot.coin
        if coin is None or not (sweep := Sweep.of(self._against, coin, surface)).possible:
            return None
        if self._swept is None or self._swept[0] != sweep:
            self._swept = sweep, []
            self._sweeping.start_stoppable(sweep.run, self._swept[1].extend)
        return self._swept

    def close(self) -> None:
        self.return_to_present()
        self._sweeping.cancel()
        self._swept = None

    def csv(self) -> Callable[[], bytes] | None:
        """What makes the data of the experiment that is open, if it has any."""
        shots = self.shots
        if self.experiment is BenchExperiment.SWEEP:
            swept = self._sweep()
            return partial(swept[0].csv, swept[1]) if swept and swept[1] else None
        return partial(comparison.shots_csv, shots) if shots else None

    def _fields(self, say: Language) -> Iterator[FormField]:
        yield FormField("quantity", "", self._quantity, worded_options(say, "quantity", Quantity))
        yield FormField("against", "", self._against, worded_options(say, "sweep", Against))

    def _set(self, key: str, value: Any) -> None:
        if key == "quantity":
            self._quantity = Quantity(value)
        else:
            self._against = Against(value)

    # What is shown.

    def _compared(self) -> list[RecordedShot]:
        """Those on the table: all while their graph is open, and else the one that is repeated."""
        if self.tilt:
            return []
        if self.experiment is BenchExperiment.SHOTS:
            return self.shots
        return [self._rival] if self._rival and not self._finger.holding else []

    @property
    def _seconds(self) -> float | None:
        """The time at which the earlier shots are shown, so that they race the latest."""
        run = self._finger.run
        if self._looking is None and run and not run.slide.touching:
            return run.slide.played * STEP
        return self._looking

    @property
    def coin_id(self) -> str:
        """That of the coin whose forces are given in figures."""
        run, coin = self._finger.run, self.launcher.coin
        if self.tilt:
            return self.tilt.coin_id
        return (run and run.mover) or (coin.id if coin else "")

    def past_trail(self) -> list[Point]:
        shot = self._scrubbed
        return shot.trail(self._looking) if shot and self._looking else []

    def marks(self) -> list[Mark]:
        """These go under the coins."""
        latest, seconds, run = self.shot, self._seconds, self._finger.run
        lies_there = latest and (
            self._looking is not None
            or (
                latest is not self.log.last
                if run
                else latest.end.coins == self._table.position.coins
            )
        )
        return [
            mark
            for shot in self._compared()
            for mark in comparison.shot_marks(
                shot, seconds, ghosts=not (lies_there and shot is latest)
            )
        ]

    def labels(self) -> list[Label]:
        over = (shot for shot in self._compared() if shot.finished or not self._finger.run)
        return [comparison.shot_badge(shot, self._seconds) for shot in over]

    def view(self, say: Language) -> BenchView:
        last, fields = self.last_figures(say), self.fields(say)
        shots = sorted(self.shots, key=lambda each: each.number)
        rows = [comparison.figures_of(say, each) for each in shots]
        view = partial(BenchView, self._timeline(say), last, rows, self.experiment)
        if self.experiment is BenchExperiment.SHOTS:
            chart = comparison.chart(say, self.shots, self._quantity)
            thin = say("bench.thin") if any(c.style == "thin" for c in chart.curves) else ""
            note = thin if shots else say("bench.no_shots")
            return view(fields["quantity"], chart, note)
        if self.experiment is BenchExperiment.SWEEP:
            if (swept := self._sweep()) is None:
                return view(fields["against"], None, say("sweep.impossible"))
            sweep, results = swept
            return view(fields["against"], sweep.chart(say, results), sweep.note(say, results))
        if self.experiment is BenchExperiment.TILT:
            return view(note=say("tilt.about"), tilt=self.tilt.view(say) if self.tilt else None)
        return view()

    def last_figures(self, say: Language) -> ShotFigures | None:
        """A throw that hits nothing gets the hardest hit of the drag that led up to it."""
        shot, finger = self.shot, self._finger
        thrown = shot is self.log.last and finger.ended_in_shot
        hit = finger.pushed_hit if thrown else None
        return comparison.figures_of(say, shot, hit) if shot else None

    def _timeline(self, say: Language) -> Timeline:
        shot = self._scrubbed
        length = shot.length if shot else 0.0
        time = length if self._looking is None else min(length, self._looking)
        unfinished = self.tilt.running if self.tilt else True
        paused = unfinished and not self._replaying if self._is_away else self._finger.paused
        return Timeline(time, length, say("unit.time", n=say.number(time, 3)), paused)
