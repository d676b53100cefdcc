"""A flicking challenge and its score, in words."""

from sandbox.art.marks import band_depth, zone_wash
from sandbox.art.palette import MINT
from sandbox.files.language import Language
from sandbox.model.challenge import Challenge, Objective, Score
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.presenters import marks
from sandbox.presenters.marks import BandMark, Mark, ZoneMark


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
