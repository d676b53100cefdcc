import math
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.measure.tracks.reading import read_track_file
from sandbox.model.errors import InputError
from tests.measure.tracks.tables import TIMES, XS, YS, assert_is_the_slide, saved

SLIDE = [["Slide on wood"], [], ["t (s)", "x (mm)", "y (mm)"], *zip(TIMES, XS, YS, strict=True)]
NOTES = [["Made on Monday"]]


def zipped(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def xlsx(folder, sheets, extra=""):
    def cell(value):
        text = f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return text if isinstance(value, str) else f"<c><f>1+1</f><v>{value}</v></c>"

    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{kinds}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    parts = {
        "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{kinds}/officeDocument" '
        'Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows) + extra
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    return zipped(folder / "slide.xlsx", parts)


def ods(folder, sheets, extra=""):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    # LibreOffice pads each sheet to its full size like this.
    padding = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
    )
    tables = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + f"{padding}{extra}</table:table>"
        for name, rows in sheets.items()
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:spreadsheet>{tables}</office:spreadsheet>",
    }
    return zipped(folder / "slide.ods", parts)


each_workbook = pytest.mark.parametrize("workbook", [xlsx, ods])


@each_workbook
def test_a_workbook_gives_the_slide_from_whichever_sheet_has_it(tmp_path, workbook):
    file = read_track_file(workbook(tmp_path, {"Notes": NOTES, "Data": SLIDE, "Copy": SLIDE}))
    assert_is_the_slide(*file.tracks)
    assert [note[:26] for note in file.notes] == ['sheet "Notes" was left out']


@each_workbook
def test_sheets_are_pooled(tmp_path, workbook):
    file = read_track_file(workbook(tmp_path, {"One": SLIDE, "Two": SLIDE[:-1]}))
    assert (file.rows, [each.name for each in file.tracks]) == (61, ["One, run 1", "Two, run 1"])


@each_workbook
def test_a_workbook_with_no_track_names_its_fullest_sheet(tmp_path, workbook):
    with pytest.raises(InputError, match=r'sheet "Data": .*unit of length is unknown'):
        read_track_file(workbook(tmp_path, {"Notes": NOTES, "Data": [["t", "x", "y"], *SLIDE[3:]]}))


def test_a_value_in_the_far_corner_is_refused_before_it_fills_the_memory(tmp_path):
    corner = '<row r="200000"><c r="XFD200000"><v>1</v></c></row>'
    last = '<table:table-row><table:table-cell office:value-type="float"/></table:table-row>'
    for path in (xlsx(tmp_path, {"A": SLIDE}, corner), ods(tmp_path, {"A": SLIDE}, last)):
        with pytest.raises(InputError, match="a sheet has a value in row"):
            read_track_file(path)


def test_a_time_stamp_at_midnight_is_a_time(tmp_path):
    def row(stamp, x):
        return (
            '<table:table-row><table:table-cell office:value-type="date" '
            f'office:date-value="{stamp}"/>'
            f'<table:table-cell office:value-type="float" office:value="{x}"/></table:table-row>'
        )

    stamps = ["2025-03-01T23:59:59", "2025-03-02", "2025-03-02T00:00:01"]
    rows = "".join(row(stamp, x) for x, stamp in enumerate(stamps))
    path = ods(tmp_path, {"A": [["time", "x (mm)"]]})
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    end = "</table:table-row>"
    parts["content.xml"] = parts["content.xml"].replace(end, end + rows, 1)
    (track,) = read_track_file(zipped(path, parts)).tracks
    assert (track.times - track.times[0]).tolist() == [0, 1, 2]


def test_other_archives_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.docx: this archive is no"):
        read_track_file(zipped(tmp_path / "a.docx", {"word/document.xml": "<a/>"}))


@settings(max_examples=40)
@given(st.sampled_from([xlsx, ods]), st.floats(0.01, 1), st.binary(max_size=3), st.booleans())
def test_a_damaged_workbook_is_read_or_refused(tmp_path, workbook, share, put, cut):
    path = workbook(tmp_path, {"Data": SLIDE})
    data = path.read_bytes()
    at = int(share * len(data))
    path.write_bytes(data[:at] + (b"" if cut else put + data[at + len(put) :]))
    try:
        assert_is_the_slide(*read_track_file(path).tracks)
    except InputError as error:
        assert str(error).startswith(str(path))


def project(scale=2000, angle=0, drift=0, unit="m", interval=1000 / 30):
    """The slide in a film whose axes are turned by `angle`, and move `drift` pixels a frame."""

    def frames(rows):
        slots = "".join(
            f'<property name="[{frame}]"><object>'
            + "".join(f'<property name="{key}">{value}</property>' for key, value in row.items())
            + "</object></property>"
            for frame, row in enumerate(rows)
        )
        return f'<property name="framedata">{slots}</property>'

    axes = [
        {
            "xorigin": 50 + drift * frame,
            "yorigin": 700,
            "angle": angle,
            "xscale": scale,
            "yscale": scale,
        }
        for frame in range(len(TIMES) if drift else 1)
    ]
    turn = complex(math.cos(math.radians(angle)), math.sin(math.radians(angle)))
    marks = [
        {"x": 50 + drift * frame + place.real, "y": 700 - place.imag}
        for frame, place in enumerate((XS + 1j * YS) * turn * 2)
    ]
    tracker = "org.opensourcephysics.cabrillo.tracker"
    return (
        f'<?xml version="1.0"?>\n<object class="{tracker}.TrackerPanel">'
        f'<property name="clipcontrol"><object><property name="delta_t">{interval}</property>'
        f'</object></property><property name="coords"><object>{frames(axes)}</object></property>'
        f'<property name="length_unit">{unit}</property><property name="tracks">'
        f'<property><object class="{tracker}.TapeMeasure">{frames(axes)}</object></property>'
        f'<property><object class="{tracker}.PointMass">{frames(marks)}</object></property>'
        "</property></object>"
    )


@pytest.mark.parametrize(
    ("made", "options"),
    [
        ({"angle": 30}, {}),
        ({"drift": 3}, {}),
        ({"scale": 20, "unit": "cm"}, {}),
        ({"scale": 20, "unit": ""}, {"unit": "cm"}),
        ({"scale": 20, "unit": "m"}, {"unit": "cm"}),
        ({"interval": 25}, {"fps": 30}),
        ({"scale": 1}, {"pixel": 0.5}),
        ({"interval": 133.3}, {"fps": 30}),
    ],
)
def test_a_tracker_project(tmp_path, made, options):
    path = saved(tmp_path, project(**made), name="slide.trk")
    assert_is_the_slide(*read_track_file(path, **options).tracks)


def with_frame_times(text, seconds, clip=""):
    listed = ",".join(f"{1000 * each:.3f}" for each in seconds)
    video = (
        '<property name="videoclip"><object><property name="video"><object>'
        f'<property name="start_times"><property name="array">{{{listed}}}</property></property>'
        f"</object></property>{clip}</object></property>"
    )
    return text.replace('<property name="clipcontrol">', f'{video}<property name="clipcontrol">')


# The film goes on after the slide at twice the rate.
UNEVEN = [*TIMES, *(1 + frame / 60 for frame in range(1, 31))]


@pytest.mark.parametrize(
    "text",
    [
        with_frame_times(project(interval=25), UNEVEN),
        with_frame_times(project(interval=25), [8 * each for each in UNEVEN]),
        with_frame_times(project(), UNEVEN, '<property name="stepcount">31</property>'),
    ],
    ids=["uneven", "slow motion whose rate was corrected", "trimmed to the slide"],
)
def test_each_frame_has_its_own_time(tmp_path, text):
    assert_is_the_slide(*read_track_file(saved(tmp_path, text, name="slide.trk")).tracks)


def test_a_zipped_tracker_project(tmp_path):
    path = zipped(tmp_path / "slide.trz", {"videos/slide.mp4": "film", "slide.trk": project()})
    assert_is_the_slide(*read_track_file(path).tracks)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (project(scale=1), "in pixels"),
        (project(scale=0), "scale is zero"),
        (project(interval=""), "--fps"),
        (project(interval=27), r"only its film's mean rate, 37\.04 frames/s"),
        (with_frame_times(project(), TIMES[:20]), "frame times .* do not fit"),
        (with_frame_times(project(), TIMES[::-1]), "frame times .* do not fit"),
        (project()[:900], "line 2: this Tracker project is damaged"),
        (project().replace("PointMass", "Vector"), "no marks"),
        (project().replace("\n", '\n<!DOCTYPE a [<!ENTITY b "c">]>'), "altered"),
    ],
    ids=range(9),
)
def test_a_project_that_gives_no_track_says_why(tmp_path, text, message):
    with pytest.raises(InputError, match=f"slide.trk: .*{message}"):
        read_track_file(saved(tmp_path, text, name="slide.trk"))
