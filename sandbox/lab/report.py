"""report.html: one page, with its tables and pictures of endings, that needs no other file."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

import jinja2
import numpy as np

from sandbox.art.picture import picture
from sandbox.art.view import View
from sandbox.files.language import Language
from sandbox.lab import measures as m
from sandbox.lab.cards import named_cards
from sandbox.lab.experiment import Experiment, Skill, Variant
from sandbox.lab.findings import Study
from sandbox.lab.intervals import Estimate
from sandbox.lab.measures import Measure
from sandbox.lab.plots import Plot, friction_plot, ladder_plot, measure_plot, seats_plot
from sandbox.lab.rows import MISSING, Ending, Games, Results
from sandbox.lab.summary import Comparison, Finding, Significance, Summary, VariantSummary, is_clear
from sandbox.lab.wording import SEATS, bot_words, change, change_interval, figure, interval, listing
from sandbox.model.folders import ASSETS
from sandbox.model.position import Position

_EVIDENCE = {
    Significance.CLEAR: "clear",
    Significance.HINT: "a hint",
    Significance.NOISE: "within noise",
}

SIZE = (480, 440)  # pixels
_MOST_PICTURES = 18
_JPEG_QUALITY = 82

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
class Cell:
    """A figure with its `notes` in small print below."""

    text: str = ""
    notes: tuple[str, ...] = ()
    strong: bool = False


@dataclass(frozen=True, slots=True)
class FigureTable:
    """Each row starts with the cell that names it."""

    headings: list[str]
    rows: list[list[Cell]]


def figure_tables(study: Study) -> dict[str, FigureTable]:
    """By heading. The weaker bots' figures follow the others'."""
    opinions = m.OPINIONS if study.experiment.rests_on_analyst else ()
    one_size = len({variant.seats for variant in study.experiment.variants}) == 1
    unshown = (m.FIRST_WINS, m.SKILL_MARGIN) if one_size else (m.FIRST_WINS,)
    kinds = {
        "The games": [each for each in (*m.OF_GAMES, *opinions) if each not in unshown],
        "The endings": m.OF_ENDINGS,
        "The flips": m.OF_FLIPS,
        "The hand": m.OF_HANDS,
    }
    tables = {}
    for who, variants in (("", study.summary.variants), (", weaker bots", study.summary.recheck)):
        for title, measures in kinds.items():
            columns = _win_rates(study, variants) if m.LENGTH in measures else {}
            for measure in measures:
                columns[measure.title] = [
                    _cell(measure, v.measures.get(measure.key)) for v in variants
                ]
            columns = {key: cells for key, cells in columns.items() if any(c.text for c in cells)}
            lines = zip(variants, *columns.values(), strict=True)
            rows = [[Cell(v.name), *cells] for v, *cells in lines if any(c.text for c in cells)]
            if rows:
                tables[title + who] = FigureTable(["Variant", *columns], rows)
    return tables


def _win_rates(study: Study, variants: Sequence[VariantSummary]) -> dict[str, list[Cell]]:
    columns = {
        f"{name.capitalize()} player wins": [_win_rate(each.seats, seat) for each in variants]
        for seat, name in enumerate(SEATS)
    }
    # Among seats that are all alike, which is listed first means nothing.
    if not all(each.among_equals for each in study.experiment.variants):
        for seat, name in enumerate(SEATS):
            rates = [_win_rate(each.players, seat) for each in variants]
            columns[f"{name.capitalize()} listed bot wins"] = rates
    return columns


def comparison_table(study: Study) -> FigureTable:
    measures = [measure for measure in m.MEASURES.values() if study.comparisons(measure)]
    rows = [
        [
            Cell(group.name, (f"against {axis[0].name}",)),
            *(_difference_cell(measure, study.comparisons(measure, group)) for measure in measures),
        ]
        for axis in study.experiment.axes
        for group in axis[1:]
    ]
    return FigureTable(["Change", *(measure.title for measure in measures)], rows)


def _win_rate(rates: Sequence[Estimate], index: int) -> Cell:
    return _cell(m.FIRST_WINS, rates[index] if index < len(rates) else None)


def _cell(measure: Measure, estimate: Estimate | None) -> Cell:
    if estimate is None:
        return Cell()
    return Cell(figure(measure, estimate.value), (interval(measure, estimate),))


def _difference_cell(measure: Measure, found: list[Comparison]) -> Cell:
    if not found:
        return Cell()
    (comparison,) = found
    notes = [change_interval(measure, comparison.difference)]
    if comparison.recheck:
        notes.append(f"weaker bots {change(measure, comparison.recheck.value)}")
    notes.append("depends on players" if comparison.depends else _EVIDENCE[comparison.evidence])
    return Cell(change(measure, comparison.difference.value), tuple(notes), is_clear(comparison))


@dataclass(frozen=True, slots=True)
class EndingPicture:
    variant: str
    caption: str
    jpeg: bytes


def typical_endings(experiment: Experiment, results: Results) -> list[EndingPicture]:
    """One for each variant, or for an even spread of them where there are many."""
    count = len(experiment.variants)
    shown = min(count, _MOST_PICTURES)
    pictures = []
    for place in (index * count // shown for index in range(shown)):
        variant, games = experiment.variants[place], results.games[place]
        if kept := sorted(game for owner, game in results.endings if owner == place):
            game = typical_game(games, kept)
            jpeg = _jpeg(_position(variant, results.endings[place, game]))
            pictures.append(EndingPicture(variant.name, _caption(variant, games[game]), jpeg))
    return pictures


def typical_game(games: Games, among: list[int]) -> int:
    """The first that is nearest to the median in length and in flips."""
    distance = sum(np.abs(games[key][among] - np.median(games[key])) for key in ("length", "flips"))
    return among[int(np.argmin(distance))]


def _position(variant: Variant, ending: Ending) -> Position:
    placed = zip(variant.scene.coins, ending, strict=False)
    coins = tuple(replace(coin, x=x, y=y, face=face) for coin, (x, y, face) in placed)
    return Position(variant.scene.table, coins)


def _jpeg(position: Position) -> bytes:
    data = io.BytesIO()
    view = View.framing(position, SIZE, room=0.5)
    picture(position, SIZE, view=view).convert("RGB").save(data, "JPEG", quality=_JPEG_QUALITY)
    return data.getvalue()


def _caption(variant: Variant, game: np.void) -> str:
    outcome = "no winner"
    if game["winner"] != MISSING:
        outcome = f"the {SEATS[(game['winner'] - game['first']) % variant.seats]} player won"
    moves = "move" if game["length"] == 1 else "moves"
    return f"Game {game['game']}: {outcome} after {game['length']} {moves}."


@dataclass(frozen=True, slots=True)
class _Section:
    heading: str
    finding: Finding
    plots: list[Plot]


def report_html(
    experiment: Experiment, results: Results, summary: Summary, say: Language | None = None
) -> str:
    """Only the cards are in the language of `say`."""
    say = say or Language("en")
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
        say=say,
        cards=named_cards(say, summary),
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
    return listing(dict.fromkeys(bot_words(p) for v in variants for p in v.players))


def _pair(skill: Skill) -> str:
    return f"{bot_words(skill.stronger)} against {bot_words(skill.weaker)}"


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
