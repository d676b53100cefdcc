"""report.html: one page that needs no other file."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import jinja2

from sandbox.lab import measures as m
from sandbox.lab.experiment import Experiment, Skill, Variant
from sandbox.lab.findings import phrases
from sandbox.lab.findings.study import Study
from sandbox.lab.measures import Measure
from sandbox.lab.report.endings import SIZE, typical_endings
from sandbox.lab.report.plots import Plot, friction_plot, ladder_plot, measure_plot, seats_plot
from sandbox.lab.report.tables import comparison_table, figure_tables
from sandbox.lab.rows import Results
from sandbox.lab.summary import Finding, Summary
from sandbox.model.folders import ASSETS

# Each topic's heading, and the measures that it plots.
_TOPICS: dict[str, tuple[str, tuple[Measure, ...]]] = {
    "fouls": ("Fouls", ()),
    "hand": ("The hand", (m.OTHER_MOVE, m.OTHER_PLACE)),
    "fairness": ("Fairness", ()),
    "skill": ("Skill", (m.SKILL,)),
    "ladder": ("Ladder", ()),
    "kingmaking": ("Kingmaking", (m.KINGMAKING,)),
    "depth": ("The ending", (m.SOLVED_MOVES, m.KEEPS_WIN)),
    "suspense": ("Suspense", (m.REVERSALS,)),
    "flips": ("Flips", (m.FLIP_GAMES, m.AFTER_FLIP, m.TURNED, m.RESCUE)),
    "proof": ("Best play", (m.WINNER_CHANGED,)),
    "length": ("Length", (m.LENGTH,)),
    "choices": ("Choice", (m.CHOICES,)),
}


@dataclass(frozen=True, slots=True)
class _Section:
    heading: str
    finding: Finding
    plots: list[Plot]


def report_html(experiment: Experiment, results: Results, summary: Summary) -> str:
    study = Study(experiment, summary)
    answer, *details = summary.findings
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.filters["grouped"] = "{:,}".format
    variants = experiment.variants
    return environment.get_template("report.html").render(
        experiment=experiment,
        summary=summary,
        answer=answer,
        sections=[_Section(_TOPICS[f.topic][0], f, _plots(study, f.topic)) for f in details],
        tables=figure_tables(study),
        comparison_table=comparison_table(study),
        endings=typical_endings(experiment, results),
        ending_size=SIZE,
        bots=_bots(variants),
        weaker_bots=_bots([v.recheck for v in variants if v.recheck]),
        skills=list(dict.fromkeys(_pair(v.skill) for v in variants if v.skill)),
        solving=list(dict.fromkeys(v.solving for v in variants if v.solving)),
        hands=list(dict.fromkeys(hand for v in variants for hand in v.hands)),
        uncounted_strays=not study.estimates(m.OTHER_MOVE),
        tests=sum(
            1 + bool(r.recheck) for each in (summary.comparisons, summary.edges) for r in each
        ),
        unwon=sum(v.games - (v.seats[0].games if v.seats else 0) for v in summary.variants),
        one_opening=any(
            not v.scene.scattered or v.scene.scatter_seed is not None for v in variants
        ),
    )


def _bots(variants: Sequence[Variant]) -> str:
    return phrases.listing(dict.fromkeys(phrases.bot(p) for v in variants for p in v.players))


def _pair(skill: Skill) -> str:
    return f"{phrases.bot(skill.stronger)} against {phrases.bot(skill.weaker)}"


def _plots(study: Study, topic: str) -> list[Plot]:
    if topic in ("fairness", "ladder"):
        return [seats_plot(study) if topic == "fairness" else ladder_plot(study)]
    measures = _TOPICS[topic][1]
    if topic == "fouls":
        measures = study.foul_measure()[0], m.TURNS
    elif topic == "suspense" and study.experiment.rests_on_analyst:
        measures = m.OPINIONS
    elif topic == "skill" and len({variant.seats for variant in study.experiment.variants}) > 1:
        measures = m.SKILL, m.SKILL_MARGIN
    plot = friction_plot if topic in ("fouls", "length") and study.frictions() else measure_plot
    return [plot(study, measure) for measure in measures if study.estimates(measure)]
