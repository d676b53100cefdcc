import base64
import csv
import io
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image

from sandbox.lab.report import report_html, typical_game
from sandbox.lab.rows import games_csv
from tests.lab.made_up import alike_games, loaded, summary_of

NAMES = ["=1+1", "<script>x</script>", r"$\nope{$ & 表", '"; @SUM(1)', "{{ 7*7 }}"]
HOSTILE = (
    "name = '</title><i>'\nquestion = '<img src=x>'\ngames = 40\nscatter.count = 4\n"
    + "".join(f"[[variants]]\nname = '{name}'\n" for name in NAMES)
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.words.append(data)

    def pictures(self, kind):
        sources = (attributes["src"] for tag, attributes in self.tags if tag == "img")
        start = f"data:image/{kind};base64,"
        return [base64.b64decode(s.removeprefix(start)) for s in sources if s.startswith(start)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    experiment = loaded(tmp_path_factory.mktemp("report"), HOSTILE)
    results = alike_games(experiment)
    coins = experiment.variants[0].scene.position().coins
    results.endings[1, 0] = tuple((coin.x, coin.y, coin.face) for coin in coins)
    return experiment, results, summary_of(experiment, results)


@pytest.fixture(scope="module")
def page(run):
    with matplotlib.rc_context({"text.usetex": True}):  # a user's own setting must not reach it
        return Page(report_html(*run))


def test_the_answer_comes_before_any_figure_and_the_command_is_there(run, page):
    answer, *details = run[2].findings
    assert page.words.index(answer.text) < page.words.index(details[0].title)
    assert run[2].command in page.words
    assert "--games 40 --seed 0" in run[2].command


def test_the_page_needs_no_other_file(page):
    links = [a[key] for _, a in page.tags for key in ("src", "href") if key in a]
    assert links and all(link.startswith(("data:", "#")) for link in links)
    places = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert {link for link in links if link.startswith("#")} <= places


def test_names_stay_text_in_the_page(page):
    assert {*NAMES, "<img src=x>"} <= set(page.words)
    assert "script" not in {tag for tag, _ in page.tags}


def test_names_stay_text_in_the_plots(page):
    plots = page.pictures("svg+xml")
    assert len(plots) == 4
    for plot in plots:
        assert set(NAMES) <= set(ElementTree.fromstring(plot).itertext())


def test_an_ending_is_pictured(page):
    (jpeg,) = page.pictures("jpeg")
    assert np.asarray(Image.open(io.BytesIO(jpeg))).std() > 10


def test_the_typical_ending_is_of_a_game_of_median_length(run):
    games = run[1].games[0].copy()
    games["length"] = 15
    games["length"][:4] = [30, 9, 16, 15]
    assert typical_game(games, [0, 1, 2]) == 2


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_cell_of_the_csv_is_a_formula(run, delimiter):
    text = games_csv(run[0], run[1].games).decode()
    cells = [cell for row in csv.reader(text.splitlines(), delimiter=delimiter) for cell in row]
    assert not any(cell.strip().startswith(("=", "+", "-", "@")) for cell in cells)


def test_the_csv_gives_back_the_summarys_figures(run):
    experiment, results, summary = run
    rows = list(csv.DictReader(games_csv(experiment, results.games).decode().splitlines()))
    ours = [row for row in rows if row["variant"] == NAMES[2]]
    assert (len(rows), [row["game"] for row in ours]) == (200, [str(n) for n in range(40)])
    figures = summary.variant(NAMES[2]).measures
    assert figures["first_wins"].value == np.mean([row["winner"] == row["first"] for row in ours])
    assert figures["length"].value == np.mean([int(row["length"]) for row in ours])
    assert {row["fouls"] for row in ours} == {""}
