import re

from sandbox.files.language import phrases
from sandbox.model.folders import ASSETS
from support import page_types

WEB = ASSETS / "web"
SCRIPTS = "".join(path.read_text("utf-8") for path in WEB.rglob("*.js"))


def test_the_pages_types_are_those_of_the_servers_messages():
    written = page_types.PATH.read_text("utf-8")
    assert written == page_types.source(), "run python -m support.page_types"


def test_every_phrase_that_the_page_names_exists_and_each_of_its_own_is_used():
    named = set(re.findall(r'say\(\s*"([a-z_]+\.[a-z_]+)"', SCRIPTS))
    assert len(named) > 100
    assert named - phrases("en").keys() == set()
    assert {key for key in phrases("en") if key.startswith("page.")} - named == set()


def test_the_page_names_no_other_host():
    text = "".join(path.read_text("utf-8") for path in WEB.rglob("*.*"))
    assert set(re.findall(r"\w+://[^\s\"')]+", text)) == {"http://www.w3.org/2000/svg"}
