"""The public API, and the examples in the docs."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sandbox

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_examples_of_the_library_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "library.md").read_text("utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "library.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert attempted > 20
    assert failed == 0


@pytest.mark.parametrize("name", sandbox.__all__)
def test_each_public_name_has_a_docstring_and_a_place_in_the_docs(name):
    text = inspect.getdoc(getattr(sandbox, name))
    assert text
    assert not text.startswith(f"{name}(")  # what a dataclass writes when it has none
    assert f"`{name}" in (ROOT / "docs" / "library.md").read_text("utf-8")


def test_importing_is_light_and_nothing_public_loads_the_window():
    script = """
import sys, sandbox
assert not {"numba", "pymunk", "numpy"} & set(sys.modules)
from sandbox import *
assert "pyglet" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_the_docs_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
