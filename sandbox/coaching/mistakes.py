"""A review's findings in words."""

from dataclasses import replace

from sandbox.bots.review import Mistake, Review
from sandbox.commentary.move_list import move_numbers
from sandbox.commentary.remarks import Remark, verdict_remark
from sandbox.files.language import Language
from sandbox.model.gesture import HandBack
from sandbox.model.move import same_class
from sandbox.model.verdict import Verdict, played_move
from sandbox.rules.turns import after_legal_move


def review_summary(say: Language, review: Review) -> str:
    """How far the analysis is, or else what it found."""
    total, mistakes = len(review.states), len(review.mistakes)
    if review.left:
        return say("review.working", n=total - review.left, total=total)
    if mistakes:
        return say("review.one" if mistakes == 1 else "review.several", n=mistakes)
    solved = any(each and each.solved and each.move for each in review.analyses)
    return say("review.none" if solved else "review.unsolved")


def mistake_remark(say: Language, review: Review, mistake: Mistake) -> Remark:
    """Which move it was, and what would have kept the win."""
    record, better = review.record, mistake.line[0]
    number = move_numbers(record.scene.rules, record.turns)[mistake.index]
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
    else:
        text = say("review.better", move=remark.text)
    return replace(remark, headline=headline, text=text)
