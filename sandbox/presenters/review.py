"""Looking back over a game: its turns, the chances, its mistakes and the better lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from msgspec import Struct, structs

from sandbox.art.animation import gif_bytes
from sandbox.art.palette import AMBER, CORAL, RED
from sandbox.art.picture import picture, png_bytes
from sandbox.bots.advice import with_centred_move
from sandbox.bots.analysis import Analysis, Cancel
from sandbox.bots.matches import retry_of
from sandbox.bots.review import Chances, Mistake, Review
from sandbox.bots.search import analyse
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.game.seat import Seat
from sandbox.model.coin import Coin
from sandbox.model.gesture import HandBack
from sandbox.model.move import Verdict, played_move, same_class
from sandbox.model.options import Rules
from sandbox.model.position import Position
from sandbox.model.record import Record, Turn
from sandbox.model.scene import Scene
from sandbox.presenters import marks
from sandbox.presenters.animation import Animation, Tabletop, easing, playback
from sandbox.presenters.game_views import (
    Card,
    PictureOf,
    SeatView,
    TurnView,
    card_of,
    no_picture,
    seat_views,
    turn_views,
)
from sandbox.presenters.hints import (
    Hint,
    hint_from,
    hint_remark,
    outlook_words,
    percent,
    variation,
)
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.marks import ContactMarks, Label
from sandbox.presenters.remarks import (
    Remark,
    about_seat,
    moves_played,
    result,
    turn_remark,
    verdict_remark,
)
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TableFrame, TablePresenter, still_frame
from sandbox.presenters.views import Tagged
from sandbox.rules.geometry import pinned
from sandbox.rules.turns import after_legal_move

_TURN_PAUSE = 0.5  # s between turns while playing through


class Playback:
    """`shown` counts the turns of `game` that have been played, from `first` to `last`."""

    def __init__(self, tabletop: Tabletop, game: Game, first: int = 0) -> None:
        self._tabletop, self.game = tabletop, game
        self.first, self.last, self.shown = first, len(game.turns), first
        self.playing = False
        self.states = game.states

    @property
    def position(self) -> Position:
        return self.states[self.shown].position

    def go_to(self, played: float) -> None:
        played, animation = max(self.first, min(self.last, round(played))), self._tabletop.animation
        self.playing = False
        if played != self.shown or (animation and animation.turn):
            before, self.shown = self.position, played
            self._tabletop.animation = easing(before, self.position)

    def forward(self) -> None:
        """Show the next turn as it was played."""
        if self.shown < self.last:
            before, turn = self.position, self.game.turns[self.shown]
            self.shown += 1
            self._tabletop.animation = playback(before, turn, turn.gestures, self._rest)
        else:
            self.playing = False

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing:
            self.shown = self.first if self.shown == self.last else self.shown
            self.forward()

    def _rest(self) -> None:
        if self.playing:
            self._tabletop.animation = Animation.pause(self.position, _TURN_PAUSE, self._play_on)

    def _play_on(self) -> None:
        if self.playing:
            self.forward()


class GraphPoint(Struct, frozen=True):
    """Each seat's chance of winning from a position. A `solved` one may have a sure `winner`."""

    chances: Chances
    solved: bool
    winner: int | None


class AnalysisView(Struct, frozen=True):
    """`graph` has a point for each position, or None where the analysis has not got to it.

    `mistakes` holds the index of each turn that gave a win away. `progress` is None once it ends.
    """

    summary: str
    progress: float | None
    graph: list[GraphPoint | None]
    mistakes: list[int]


class Banner(Struct, frozen=True):
    headline: str
    text: str


Command = Literal["hint", "play_on", "next_mistake", "show_better", "retry", "leave_line"]


class ReviewView(Tagged, frozen=True):
    """`shown` turns have been played, from `first` to `last`, and `count` gives that in moves.

    The `banner` is about the line of best play if one is on show, and else about a mistake.
    """

    seats: list[SeatView]
    flips: bool
    card: Card
    first: int
    last: int
    shown: int
    playing: bool
    count: str
    on_line: bool
    banner: Banner | None
    analysis: AnalysisView | None
    can: list[Command]


class Resumption(NamedTuple):
    """A game to go on with after its first `turns` turns. With no `seats`, it has its own."""

    record: Record
    turns: int
    seats: Sequence[Seat] | None = None


def retry_after(record: Record, turns: int) -> Resumption:
    """The game after that many turns, with a person to move against Master."""
    practice, seats = retry_of(record, Game.from_record(record).states[turns].to_move)
    return Resumption(practice, turns, seats)


@dataclass(frozen=True)
class _BestLine:
    """Best play from a position of the game. `mistake` is what was played there, if it was one."""

    playback: Playback
    hint: Hint
    mistake: Mistake | None


class GameReview(TablePresenter):
    """It shows the game as it was played, or else a line of best play that branches off from it.

    The `solver` analyses the game from its end. Each position is a job, so a hint can get between.
    `positions` holds all that may come on show, for a camera to frame.
    """

    def __init__(
        self, record: Record, solver: JobQueue, picture_of: PictureOf = no_picture
    ) -> None:
        super().__init__(lambda: self._playback.position)
        self.record, self.positions, self._picture_of = record, record.positions, picture_of
        self._played = Playback(self.tabletop, Game.from_record(record))
        self._line: _BestLine | None = None
        self._contacts = ContactMarks()
        self._analysing, self._hinting = Latest(solver), Latest(solver)
        self._asked = 0  # the position that the hint under way is for
        self._review: Review | None = None
        self._mistakes: dict[int, Mistake] = {}
        self._graph: list[GraphPoint | None] = []
        if self.rules and not self.rules.absent:  # no bot can judge without the house rules
            self._take(Review.begin(record))

    @property
    def rules(self) -> Rules | None:
        """None if the game had no referee."""
        return self.record.scene.rules if self.record.scene.rules.refereed else None

    @property
    def _playback(self) -> Playback:
        return self._line.playback if self._line else self._played

    def _take(self, review: Review) -> None:
        self._review, self._graph = review, _graph_of(review)
        self._mistakes = {each.index: each for each in review.mistakes}
        if review.left:
            self._analysing.start_stoppable(review.step, self._take)

    def close(self) -> None:
        self.tabletop.animation = None
        self._analysing.cancel()
        self._hinting.cancel()

    # Playing through.

    def go_to(self, played: float) -> None:
        """Show the table after that many turns, or as near as there is one."""
        self._playback.go_to(played)

    def go_to_end(self) -> None:
        self.go_to(self._playback.last)

    def back(self) -> None:
        self.go_to(self._playback.shown - 1)

    def forward(self) -> None:
        self._playback.forward()

    def play_or_pause(self) -> None:
        self._playback.toggle()

    # Mistakes and best play.

    @property
    def _mistake(self) -> Mistake | None:
        """The turn of the game that has just been shown, if it was one."""
        return None if self._line else self._mistakes.get(self._played.shown - 1)

    @property
    def allowed(self) -> list[Command]:
        """The commands that do something now, besides those of playing through."""
        allowed: dict[Command, object] = {
            "hint": self._may_hint,
            "play_on": not self._line,
            "next_mistake": self._mistakes,
            "show_better": self._mistake,
            "retry": self._line or self._mistake,
            "leave_line": self._line,
        }
        return [command for command, may in allowed.items() if may]

    @property
    def _may_hint(self) -> bool:
        """A game that is still going on keeps its ban on hints."""
        record, played, busy = self.record, self._played, self._line or self._hinting.running
        if busy or not self._review or not (record.over or record.conditions.hints):
            return False
        analysis = self._review.analyses[played.shown]
        return analysis.move is not None if analysis else played.shown < played.last

    def hint(self) -> None:
        """Seek the best play from the position on show, and then show it."""
        review, played = self._review, self._played.shown
        if not (review and self._may_hint):
            return

        def find(cancel: Cancel) -> Analysis:
            state, known = review.states[played], review.analyses[played]
            best = (
                known
                if known and (known.solved or state.rules.flicked)
                else analyse(state, cancel=cancel)
            )
            return with_centred_move(state, best, cancel)

        def show(analysis: Analysis) -> None:
            if self._played.shown == played and not self._line:
                self._show_line(played, analysis)

        self._played.go_to(played)
        self._asked = played
        self._hinting.start_stoppable(find, show)

    def next_mistake(self) -> None:
        """Show the next one to be played, or else the game's first."""
        if self._mistakes:
            later = (index for index in self._mistakes if index >= self._played.shown)
            index = next(later, min(self._mistakes))
            self._switch_to(None)
            self._played.go_to(index + 1)

    def show_better(self) -> None:
        review, mistake = self._review, self._mistake
        if review and mistake and (analysis := review.analyses[mistake.index]):
            self._show_line(mistake.index, analysis)

    def leave_line(self) -> None:
        if self._line:
            self._switch_to(None)

    def _show_line(self, played: int, analysis: Analysis) -> None:
        line = Playback(
            self.tabletop, variation(self.record, played, analysis.line, analysis.flick), played
        )
        hint = hint_from(line.states[played], analysis)
        self._switch_to(_BestLine(line, hint, self._mistakes.get(played)))

    def _switch_to(self, line: _BestLine | None) -> None:
        before, self._playback.playing = self.position, False
        self._line = line
        branch = tuple(state.position for state in line.playback.states) if line else ()
        self.positions = self.record.positions + branch
        moved = before.coins != self.position.coins
        self.tabletop.animation = easing(before, self.position) if moved else None

    # Taking the game elsewhere.

    def retry(self) -> Resumption:
        """Return the game from before the mistake, or from the line's start, against Master."""
        if self._line:
            turns = self._line.playback.first
        elif mistake := self._mistake:
            turns = mistake.index
        else:
            raise RefusedError("not_allowed")
        return retry_after(self.record, turns)

    def play_on(self) -> Resumption | Scene:
        """Return the game as far as it is shown or, if it had no referee, the table as it lies."""
        if self._line:
            raise RefusedError("not_allowed")
        if self.rules:
            return Resumption(self.record, self._played.shown)
        return self.record.scene.showing(self.position)

    def exporter(self, say: Language, suffix: str) -> Callable[[Callable[[float], object]], bytes]:
        """Return the slow work that makes a ".gif" of what is on show, or a ".png" of the table.

        That work is handed a function to tell how far it is.
        """
        game, position = self._playback.game, self.position
        if suffix == ".png":
            caption = self._turn_remark(say, self._playback.shown).text
            return lambda _: png_bytes(picture(position, caption=caption, pinned=pinned(position)))
        record = game.record() if self._line else self.record
        captions = [turn_remark(say, game, index).text for index in range(len(record.turns))]
        if record.over:
            captions.append(result(say, record))
        return lambda on_progress: gif_bytes(record, captions=captions, on_progress=on_progress)

    # What is shown.

    def view(self, say: Language) -> ReviewView:
        record, showing = self.record, self._playback
        state, game = showing.states[showing.shown], showing.game
        if showing.shown == showing.last and game.over:
            seats = seat_views(say, record.players, state, game.winner, say("seat.winner"))
        else:
            seats = seat_views(say, record.players, state, state.to_move, say("seat.to_move"))
        played = moves_played(record.scene.rules, game.turns[: showing.shown])
        return ReviewView(
            seats=seats,
            flips=state.rules.allows_flips,
            card=card_of(self._remark(say), self._picture_of),
            first=showing.first,
            last=showing.last,
            shown=showing.shown,
            playing=showing.playing,
            count=f"{played} / {moves_played(record.scene.rules, game.turns)}",
            on_line=self._line is not None,
            banner=self._banner(say),
            analysis=self._analysis_view(say, self._review) if self._review else None,
            can=self.allowed,
        )

    def turns(self, say: Language, start: int = 0, stop: int | None = None) -> list[TurnView]:
        """Return part of the move list of the game, or of the game as the line has it go on."""
        return turn_views(say, self._playback.game, start, stop, picture_of=self._picture_of)

    def _analysis_view(self, say: Language, review: Review) -> AnalysisView:
        progress = 1 - review.left / len(review.states) if review.left else None
        return AnalysisView(review_summary(say, review), progress, self._graph, [*self._mistakes])

    def _turn_remark(self, say: Language, played: int) -> Remark:
        if played:
            return turn_remark(say, self._playback.game, played - 1)
        starts = about_seat(say, "seat.starts", self.record.players, self.record.first)
        return Remark(say("replay.opening"), starts)

    def _remark(self, say: Language) -> Remark:
        line, showing = self._line, self._playback
        if line and showing.shown == showing.first:
            remark = hint_remark(say, self.position, replace(line.hint, outlook=None))
            if showing.last > showing.first + 1:
                remark = replace(remark, text=say("review.step_on", move=remark.text))
            return replace(remark, headline=say("review.better_move")) if line.mistake else remark
        if self._hinting.running and self._asked == showing.shown and not line:
            return Remark(say("play.hint"), say("play.hinting"))
        return self._turn_remark(say, showing.shown)

    def _banner(self, say: Language) -> Banner | None:
        if line := self._line:
            title = say("review.better_line" if line.mistake else "review.best_line")
            first, last = line.playback.first, line.playback.last
            if step := line.playback.shown - first:
                return Banner(say("review.step", line=title, n=step, total=last - first), "")
            return Banner(title, outlook_words(say, line.hint))
        if self._review and (mistake := self._mistake):
            remark = mistake_remark(say, self._review, mistake)
            return Banner(remark.headline, remark.text)
        return None

    @property
    def _wrong_slide(self) -> tuple[Turn, Coin] | None:
        """At the start of a better line: the turn that was played, and its coin as it landed."""
        line = self._line
        if not (line and line.mistake and line.playback.shown == line.playback.first):
            return None
        turn = self.record.turns[line.mistake.index]
        verdict = turn.verdict
        if verdict.coin and line.mistake.finding and verdict.foul:
            return turn, turn.settled.coin(verdict.coin)
        return (
            (turn, verdict.position.coin(verdict.coin)) if verdict.coin and verdict.legal else None
        )

    def frame(self) -> TableFrame:
        if self.tabletop.animation:
            return super().frame()
        showing, coming = self._playback, AMBER if self._line else None
        frame = still_frame(showing.game, showing.shown, self._contacts, coming)
        if wrong := self._wrong_slide:
            turn, mover = wrong
            route = marks.route(((x, y) for _, x, y in turn.trail), RED)
            under = [route, marks.outline(mover.centre, mover.radius, RED), *frame.under]
            return structs.replace(frame, under=under)
        return frame

    def labels(self, say: Language) -> list[Label]:
        wrong = None if self.tabletop.animation else self._wrong_slide
        return [Label(wrong[1].centre, 0, "?", CORAL, (0, 0), badge=True)] if wrong else []


def _graph_of(review: Review) -> list[GraphPoint | None]:
    def point(analysis: Analysis, chances: Chances) -> GraphPoint:
        winner = chances.index(1) if analysis.solved and 1 in chances else None
        return GraphPoint(chances, analysis.solved, winner)

    pairs = zip(review.analyses, review.chances, strict=True)
    return [point(each, chances) if each and chances else None for each, chances in pairs]


def review_summary(say: Language, review: Review) -> str:
    """How far the analysis is, or else what it found."""
    total, mistakes = len(review.states), len(review.mistakes)
    if review.left:
        return say("review.working", n=total - review.left, total=total)
    if review.record.scene.rules.flicked:
        choices = sum(bool(m.finding and m.finding.blame.is_choice) for m in review.mistakes)
        return say("blame.summary", choices=choices, shots=mistakes - choices)
    if mistakes:
        return say("review.one" if mistakes == 1 else "review.several", n=mistakes)
    solved = any(each and each.solved and each.move for each in review.analyses)
    return say("review.none" if solved else "review.unsolved")


def mistake_remark(say: Language, review: Review, mistake: Mistake) -> Remark:
    """Which move it was, and what would have kept the win."""
    record, better = review.record, mistake.line[0]
    number = 1 + moves_played(record.scene.rules, record.turns[: mistake.index])
    if finding := mistake.finding:
        kind = "choice" if finding.blame.is_choice else "shot"
        text = say(f"blame.{finding.blame}", n=percent(finding.chance))
        if finding.blame.is_choice and isinstance(better, HandBack):
            text = say("review.better_hand_back")
        return Remark(say(f"blame.{kind}", n=number), text)
    headline = say("review.mistake", n=number)
    if isinstance(better, HandBack):
        return Remark(headline, say("review.better_hand_back"))
    played = played_move(record.turns[mistake.index].verdict)
    before = review.states[mistake.index]
    position = after_legal_move(before, better).position
    verdict = Verdict(position, better.coin, better.kind, better.touches, flip=better.spends_token)
    remark = verdict_remark(say, before, verdict)
    if played and same_class(played, better):
        text = say("review.wrong_place")
    elif (
        played
        and remark.text == verdict_remark(say, before, record.turns[mistake.index].verdict).text
    ):
        text = say("review.other_target" if played.coin == better.coin else "review.other_coin")
    else:
        text = say("review.better", move=remark.text)
    return replace(remark, headline=headline, text=text)
