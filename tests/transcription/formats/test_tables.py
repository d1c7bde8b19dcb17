"""Workbooks and glossaries, through the one table reader."""

import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bnsite.ingest.sheets import read_sheet
from segmentation.boundary_files import read_boundaries
from transcription.errors import InputError, TextError
from transcription.lm.glossary import Name, parse_glossary, read_glossary

NAMES = [Name("José Muñoz", ("hosay", "josay")), Name("King, Jr."), Name("Xi", ("shee",))]
TABLE = [
    ["Name", "Role", "Sounds like"],
    ["José Muñoz", "Governor, Nigeria", "hosay, josay"],
    ["King, Jr.", "Pastor", None],
    ["Xi", None, "shee"],
]


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def rewritten(path, changes):
    """Add members to a zip, or replace them."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | changes).items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'Name,Role,Sounds like\nJosé Muñoz,"Governor, Nigeria","hosay, josay"\n"King, Jr.",,\nXi,,shee',
        'Our names\n\nRole;NAME;Sounds like 1;Sounds like 2\n"a\nb";José Muñoz;hosay;josay\n;King, Jr.\n;Xi;shee',
        '# People\nJosé Muñoz = hosay, josay\n"King, Jr."\nXi; shee\n',
        'Name\nJosé Muñoz,"hosay, josay"\n"King, Jr."\nXi\tshee\n',
        'Name,Role,Sounds like\n"King, Jr.",x,\nJosé Muñoz = hosay, josay\nXi = shee\n',
    ],
)
def test_a_glossary_gives_the_same_names_however_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_text(text, encoding, newline="\r\n")

    assert set(read_glossary(tmp_path / "a.csv")) == set(NAMES)


@pytest.mark.parametrize(
    "sheets",
    [[[["Read me first"]], TABLE], [[row[::2] for row in TABLE[1:]]]],
    ids=["headed", "bare"],
)
def test_a_glossary_may_be_a_workbook(tmp_path, sheets):
    assert read_glossary(workbook(tmp_path / "a.xlsx", *sheets)) == NAMES


@given(st.text('ab ,;="|', min_size=1).map(lambda text: " ".join(f"X{text}".split())))
def test_any_name_reads_back_as_it_is_stored(text):
    names = [Name(text), Name(text, ("shee", "zee"))]

    assert parse_glossary(map(str, names), "a") == names


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bello,Governor, Nigeria,belo", "more cells than the header"),
        ('Bello,"Governor', "never closed"),
    ],
)
def test_a_faulty_row_is_refused_but_a_stored_glossary_still_opens(row, cause):
    lines = ["Name,Role,Sounds like", row, "Xi,,shee"]

    with pytest.raises(TextError, match=f"line 2 .*{cause}"):
        parse_glossary(lines, "a", strict=True)
    assert parse_glossary(lines, "a") == [Name("Bello"), Name("Xi", ("shee",))]


def test_a_table_with_no_column_of_names_is_refused():
    with pytest.raises(TextError, match="no column headed Name"):
        parse_glossary(["Person,Role,Sounds like", "Xi,President,shee"], "a", strict=True)


def test_boundaries_may_be_a_workbook(tmp_path):
    (found,) = read_boundaries(workbook(tmp_path / "a.xlsx", [["Time"], [45], [88.5]]))

    assert found.in_unit("s") == ([45, 88.5], None)


def test_a_catalogue_may_be_in_windows_1252(tmp_path):
    (tmp_path / "a.csv").write_text("File;Title\na.mp3;Cádiz mañana\n", "cp1252")

    assert read_sheet(tmp_path / "a.csv", "a.csv") == [
        (2, {"file": "a.mp3", "title": "Cádiz mañana"})
    ]


def test_a_stray_cell_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["File", "Title"])
    book.active["BZ1048576"] = "x"
    book.save(tmp_path / "a.xlsx")

    with pytest.raises(InputError, match="cell BZ1048576 makes its sheet larger"):
        read_sheet(tmp_path / "a.xlsx", "a.xlsx")


def test_a_long_string_that_many_cells_share_is_named(tmp_path):
    rows = "".join(f'<row><c r="B{n}" t="s"><v>0</v></c></row>' for n in range(3, 5000))
    path = rewritten(
        workbook(tmp_path / "a.xlsx"),
        {
            "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 32_000}</t></si></sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        },
    )

    with pytest.raises(InputError, match="cell B3 has 32,000 characters"):
        read_sheet(path, "a.xlsx")


def test_only_a_cell_that_is_read_can_be_too_long(tmp_path):
    rows = [["File", "Title", "Synopsis"], ["a.mp3", "Ferry", "x" * 5000], ["b.mp3", "x" * 5000]]

    with pytest.raises(InputError, match="the title on line 3 has 5,000 characters"):
        read_sheet(workbook(tmp_path / "a.xlsx", rows), "a.xlsx")


def test_a_workbook_of_any_kind_is_read_in_bounded_memory(tmp_path):
    cell = '<table:table-cell office:value-type="string" office:string-value="%s"/>' % (
        "x" * 30_000
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><table:table table:name="a">'
            f'<table:table-row table:number-rows-repeated="20000">{cell}</table:table-row>'
            "</table:table></office:document-content>",
        )

    with pytest.raises(InputError, match="MB of"):
        read_sheet(tmp_path / "a.ods", "a.ods")


def test_a_damaged_workbook_is_refused(tmp_path):
    (tmp_path / "a.xlsx").write_text("File,Title\n")

    with pytest.raises(InputError, match="damaged"):
        read_sheet(tmp_path / "a.xlsx", "a.xlsx")
