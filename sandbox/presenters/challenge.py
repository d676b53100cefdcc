"""A flicking challenge and its score, in words."""

from sandbox.files.language import Language
from sandbox.model.challenge import Challenge, Objective, Score
from sandbox.model.scene import Scene


def task(say: Language, challenge: Challenge) -> str:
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


def score_words(say: Language, challenge: Challenge, score: Score) -> str:
    flicks = say("flicking.one" if score.flicks == 1 else "flicking.many", n=score.flicks)
    if challenge.goal is Objective.KNOCK_OUT:
        return flicks
    return f"{flicks} · {say('unit.length', n=say.number(score.distance, 1))}"


def title(say: Language, key: str, scene: Scene) -> str:
    """`key` is the one under which its score is kept."""
    folder, _, name = key.partition("/")
    if folder != "challenges":
        return scene.name or say("flicking.untitled")
    number, _, topic = name.partition("-")
    return f"{int(number)}. {say(f'challenge.{topic}')}"
