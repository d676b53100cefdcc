"""report.html: one page that needs no other file."""

import base64
from dataclasses import dataclass

import jinja2

from sandbox.folders import ASSETS
from sandbox.lab import measures as m
from sandbox.lab.experiment import Experiment
from sandbox.lab.findings import phrases
from sandbox.lab.findings.study import Study
from sandbox.lab.measures import Measure
from sandbox.lab.report.endings import SIZE, typical_endings
from sandbox.lab.report.plots import Plot, friction_plot, measure_plot, seats_plot
from sandbox.lab.report.tables import comparison_table, flip_table, variant_table
from sandbox.lab.rows import Results
from sandbox.lab.summary import Finding, Summary

# Each topic's heading, and the measures that it plots.
_TOPICS: dict[str, tuple[str, tuple[Measure, ...]]] = {
    "fouls": ("Fouls", ()),
    "fairness": ("Fairness", ()),
    "skill": ("Skill", (m.SKILL,)),
    "suspense": ("Suspense", (m.DECIDED, m.LEAD_CHANGES)),
    "flips": ("Flips", (m.FLIP_GAMES, m.FLIP_MOVE, m.TURNED, m.RESCUE)),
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
        variant_table=variant_table(study),
        flip_table=flip_table(study),
        comparison_table=comparison_table(study),
        endings=typical_endings(experiment, results),
        ending_size=SIZE,
        bots=phrases.listing(dict.fromkeys(phrases.bot(p) for v in variants for p in v.players)),
        hands=list(dict.fromkeys(v.hand for v in variants if v.hand)),
        tests=len(summary.comparisons) + len(summary.edges),
        unwon=sum(v.games - (v.seats[0].games if v.seats else 0) for v in summary.variants),
        one_opening=any(
            not v.scene.scattered or v.scene.scatter_seed is not None for v in variants
        ),
    )


def _plots(study: Study, topic: str) -> list[Plot]:
    if topic == "fairness":
        return [seats_plot(study)]
    measures = (study.foul_measure()[0], m.TURNS) if topic == "fouls" else _TOPICS[topic][1]
    plot = friction_plot if topic in ("fouls", "length") and study.frictions() else measure_plot
    return [plot(study, measure) for measure in measures if study.estimates(measure)]
