import pytest
from fontTools.ttLib import TTFont

from sandbox.art.fonts import covers, font
from sandbox.folders import ASSETS

FILES = {"text": "text.otf", "bold": "bold.otf", "title": "title.ttf"}


@pytest.mark.parametrize("style", FILES)
def test_covers_agrees_with_the_character_map(style):
    mapped = TTFont(ASSETS / "fonts" / FILES[style]).getBestCmap()
    codes = [*range(0x20, 0x200), *range(0x2000, 0x2070), *range(0x3000, 0xD000, 61), 0x1F600]
    assert [code for code in codes if covers(style, chr(code)) != (code in mapped)] == []


@pytest.mark.parametrize("style", ["text", "bold"])
def test_the_three_languages_and_their_signs_are_covered(style):
    assert covers(style, "Œuf « déjà\u202f» …’\n×−±°µ€£¥¢←↑→↓ 表と裏、コイン！（硬貨）")


def test_titles_have_lining_figures():
    _, cap_top, _, baseline = font("title", 100).getbbox("H")
    for digit in "0123456789":
        _, top, _, bottom = font("title", 100).getbbox(digit)
        assert top <= cap_top + 1
        assert bottom <= baseline + 2
