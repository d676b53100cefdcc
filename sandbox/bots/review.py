"""Analysing a game backwards from its end, and finding the moves that gave a win away."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean

from sandbox.bots.advice import with_centred_move
from sandbox.bots.analysis import Analysis, Cancel, is_won, nodes_for
from sandbox.bots.marksman import adviser_for
from sandbox.bots.search import analyse
from sandbox.bots.shot_review import Diagnosis, find_fault
from sandbox.game.game import Game
from sandbox.model.errors import InputError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Decision, Move, played_move, same_class
from sandbox.model.phrase import Phrase
from sandbox.model.record import Record
from sandbox.model.state import GameState
from sandbox.model.tolerances import OVERLAP
from sandbox.rules.moves import legal_moves

Chances = tuple[float, ...]
_PATIENCE = 3  # positions in a row left unsolved, after which earlier ones get few nodes
_OPENING_SHARE = 6  # those get one node in so many
_SECOND_LOOK = 3  # times the nodes, and the places, where two neighbours do not agree


@dataclass(frozen=True, slots=True)
class Mistake:
    """`record.turns[index]` gave away a win: the positions before and after it are both solved.

    `line` is best play in its place, and starts with the better move. In the flick game, where
    nothing is solved, the turn was a bad choice or a bad shot, as its `finding` says.
    """

    index: int
    player: int
    line: tuple[Decision, ...]
    proven: bool
    finding: Diagnosis | None = None


@dataclass(frozen=True, slots=True)
class Review:
    """`analyses[n]` is of `states[n]`, the position after n turns, or None until it is reached.

    A review never changes, so another thread can work out the next `step`. A game that ended by
    resignation or on time is judged as it stood.
    """

    record: Record
    states: tuple[GameState, ...]
    analyses: tuple[Analysis | None, ...]
    nodes: int | None = None
    flick_mistakes: tuple[Mistake, ...] = ()

    @classmethod
    def begin(cls, record: Record, nodes: int | None = None) -> "Review":
        """With nothing analysed yet. `nodes` is a position's budget, by default `master`'s."""
        if not record.scene.rules.refereed:
            raise InputError(Phrase("play_error.nothing_to_review"))
        states = Game.from_record(record, len(record.turns)).states
        return cls(record, states, (None,) * len(states), nodes)

    @property
    def left(self) -> int:
        """How many positions are still to be analysed. They are the first ones."""
        return self.analyses.count(None)

    def step(self, cancel: Cancel | None = None) -> "Review":
        """This review with one more position analysed: the last of those that are left."""
        number = self.left - 1
        if self.record.scene.rules.flicked and legal_moves(self.states[number]):
            return self._flick_step(number, cancel)
        analyses = list(self.analyses)
        analyses[number] = self._analyse(number, cancel)
        review = replace(self, analyses=tuple(analyses))
        return review._reconciled(number, cancel) if self._leads_on(number) else review

    def _flick_step(self, number: int, cancel: Cancel | None) -> "Review":
        state, analyses, mistakes = self.states[number], list(self.analyses), self.flick_mistakes
        adviser = adviser_for(state, self.nodes)
        plan = adviser.plan(state, 0, cancel)
        analyses[number] = analysis = adviser.analysis_of(state, plan)
        for turn in self.record.turns[number : number + 1]:
            if turn.player == state.to_move and (finding := find_fault(adviser, state, plan, turn)):
                mistakes = (Mistake(number, turn.player, analysis.line, False, finding), *mistakes)
        return replace(self, analyses=tuple(analyses), flick_mistakes=mistakes)

    def finished(self, cancel: Cancel | None = None) -> "Review":
        review = self
        while review.left:
            review = review.step(cancel)
        return review

    @property
    def mistakes(self) -> list[Mistake]:
        """Those that are known so far, in the order of play."""
        found = list(self.flick_mistakes)
        for index, turn in enumerate(self.record.turns):
            before, after = self.analyses[index : index + 2]
            judged = before and after and after.solved and self._leads_on(index)
            if before and judged and is_won(before, turn.player) and not is_won(after, turn.player):
                found.append(Mistake(index, turn.player, before.line, before.proven))
        return found

    @property
    def chances(self) -> list[Chances | None]:
        """Each seat's chance in each position: as solved, or else a smoothed estimate.

        An estimate leans towards or away from whoever is to move, so it is averaged over whole
        rounds of play. A try that did not count is no part of a round. The flick game's search has
        no such lean.
        """
        repeats = [list(same) for _, same in groupby(range(len(self.states)), self._key)]
        shown: list[Chances | None] = [each.chances if each else None for each in self.analyses]
        for estimated, group in groupby(repeats, lambda same: self._leans(same[-1])):
            if estimated:
                stretch = list(group)
                raw = [each for same in stretch if (each := shown[same[-1]])]
                seats = len(self.states[stretch[0][0]].still_in)
                for same, chances in zip(stretch, over_rounds(raw, seats), strict=True):
                    for number in (each for each in same if self.analyses[each]):
                        shown[number] = chances
        return shown

    def _key(self, number: int) -> tuple[object, ...]:
        state = self.states[number]
        return state.to_move, state.position.coins, state.flips, state.out, state.fouled_by

    def _leans(self, number: int) -> bool:
        analysis = self.analyses[number]
        return not (analysis is None or analysis.solved or self.record.scene.rules.flicked)

    def _leads_on(self, number: int) -> bool:
        """Whether a turn, and no forfeit, leads from this position to another."""
        forfeited = any(each.after == number + 1 for each in self.record.forfeits)
        last = len(self.record.turns)
        changed = number < last and self._key(number) != self._key(number + 1)
        return changed and (not forfeited or number + 1 == last)

    def _analyse(self, number: int, cancel: Cancel | None) -> Analysis:
        state, later = self.states[number], self.analyses[number + 1 :]
        if later and later[0] and self._key(number) == self._key(number + 1):
            return later[0]
        if kept := self._win_kept(number):
            return kept
        nodes = nodes_for(state, self.nodes)
        if len(later) >= _PATIENCE and not any(each and each.solved for each in later[:_PATIENCE]):
            nodes = 1 + nodes // _OPENING_SHARE
        return analyse(state, nodes, cancel=cancel)

    def _win_kept(self, number: int) -> Analysis | None:
        """A move that leads to a won position shows that this one was won, with no search, and
        even if it landed where the solver would not have tried."""
        move = self._played(number)
        after = self.analyses[number + 1] if move else None
        if move and after and is_won(after, self.states[number].to_move):
            return replace(after, move=move, line=(move, *after.line))
        return None

    def _played(self, number: int) -> Decision | None:
        """The legal move or hand-back that was played here, unless a toss had a part in it."""
        if not self._leads_on(number):
            return None
        if (turn := self.record.turns[number]).handed_back:
            return HandBack()
        move = played_move(turn.verdict)
        return move if move and not self.states[number].rules.tosses(move) else None

    def _reconciled(self, number: int, cancel: Cancel | None) -> "Review":
        """Look harder where a solved position leads to one that is not solved, or where the move
        that was played is said both to win and to lose."""
        state, analyses = self.states[number], list(self.analyses)
        before, after = analyses[number : number + 2]
        assert before is not None
        assert after is not None
        nodes = _SECOND_LOOK * nodes_for(state, self.nodes)
        if before.solved and not after.solved:
            analyses[number + 1] = after = analyse(self.states[number + 1], nodes, cancel=cancel)
            before = replace(self, analyses=tuple(analyses))._win_kept(number) or before

        def is_contradicted(claim: Analysis) -> bool:
            lost = after.solved and not is_won(after, state.to_move)
            return lost and is_won(claim, state.to_move) and _same(claim.move, self._played(number))

        if is_contradicted(before):
            before = analyse(state, nodes, fineness=_SECOND_LOOK, cancel=cancel)
        if is_contradicted(before):
            before = replace(before, chances=after.chances, solved=False, proven=False)
        if after.solved and not is_won(after, state.to_move):
            before = with_centred_move(
                state, before, cancel
            )  # a player will want to try the better move
        analyses[number] = before
        return replace(self, analyses=tuple(analyses))


def over_rounds(chances: Sequence[Chances], seats: int) -> list[Chances]:
    """For each entry, the mean of every run of `seats` entries that holds it."""
    size = min(seats, len(chances))
    rounds = [_mean(chances[start : start + size]) for start in range(len(chances) - size + 1)]
    return [_mean(rounds[max(0, at - size + 1) : at + 1]) for at in range(len(chances))]


def _mean(chances: Sequence[Chances]) -> Chances:
    return tuple(map(fmean, zip(*chances, strict=True)))


def _same(one: Decision | None, other: Decision | None) -> bool:
    if not (isinstance(one, Move) and isinstance(other, Move)):
        return one == other == HandBack()
    if not same_class(one, other):
        return False
    return one.at is None or other.at is None or math.dist(one.at, other.at) <= OVERLAP
