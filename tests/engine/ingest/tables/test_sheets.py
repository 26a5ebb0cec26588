"""CSV files and workbooks as documents."""

import datetime as dt
import io
import time
import zipfile
from pathlib import Path

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Alignment, Font

from engine.domain.errors import FactdeskError
from engine.domain.locations import Location
from engine.ingest.documents import read_file
from engine.ingest.files import File
from tests.engine.ingest.tables.grids import content, quotes, saved, workbook

HERE = Path(__file__).parent


def rewritten(data, old, new):
    """The archive with some of its markup replaced."""
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(changed := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(old, new))
    return changed.getvalue()


def port_workbook():
    """What port.xls and port.ods hold: LibreOffice saved them from this."""
    mark = CellRichText("48", TextBlock(InlineFont(vertAlign="superscript"), "3"))
    book = workbook(
        ["Port trade"],
        ["Town", "Sales (£m)", None, "Share", "Cranes", "Since"],
        [None, 2023, 2024],
        ["Coast"],
        ["Quarle", 412_300_000, -4_200_000, 0.075, mark, dt.date(2021, 3, 14)],
        ["Hidden", 1, 2],
        ["Inland", 3, 1.459, None, 1500, "withdrawn"],
        B5="#,##0,,",
        C5="0.0,,;(0.0,,)",
        D5="0.0%",
    )
    sheet = book.active
    sheet.title = "Trade"
    sheet.merge_cells("B2:C2")
    sheet["A5"].alignment = Alignment(horizontal="left", indent=1)
    sheet["F7"].font = Font(strike=True)
    sheet.row_dimensions[6].hidden = True
    book.create_sheet("Workings").append(["Draft", 9])
    book["Workings"].sheet_state = "hidden"
    return book


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_reads_as_it_is_shown_in_any_format(suffix):
    data = saved(port_workbook()) if suffix == ".xlsx" else (HERE / f"port{suffix}").read_bytes()
    read = content(f"port{suffix}", data)
    title, block = read.blocks
    assert (read.title, title.kind) == ("Port trade", "heading")
    assert block.text.split("\n\n") == [
        "Coast; Town: Quarle; Sales (£m) 2023: £412 million; Sales (£m) 2024: -£4.2 million; "
        "Share: 7.5%; Cranes: 48³; Since: 2021-03-14",
        "Town: Inland; Sales (£m) 2023: £3 million; Sales (£m) 2024: £1.459 million; Cranes: 1,500",
    ]
    row = block.table.rows[0]
    assert [(cell.text, cell.value) for cell in row.cells[1:3]] == [("412", 412.3), ("(4.2)", -4.2)]
    assert row.location == Location(sheet="Trade", range="A5:F5")
    assert [place.range for place in block.table.header_locations] == ["A2:F2", "A3:F3"]
    (note,) = read.unread
    assert note.startswith("Hidden rows or columns in sheet Trade")


@pytest.mark.parametrize(
    ("header", "number", "code", "said"),
    [
        ("Sales (£m)", 412e6, "#,##0,,", "£412 million"),
        ("Sales (£m)", 412e6, '"£"#,##0,,"m"', "£412 million"),
        ("Sales (£m)", 412e3, "#,##0,", "£412 million"),
        ("Sales (£)", 412e6, "#,##0,,", "£412 million"),
        ("Sales (£)", 412, '0"m"', "£412 million"),
        ("Sales", 412e3, '"$"0,"K"', "$412 thousand"),
        ("Depth", 412, '0" m"', "412 m"),
        ("Share (%)", 0.25, "0%", "25%"),
        ("Share (%)", 25, '0"%"', "25%"),
        ("Profit", -4, "0;[Red]0", "-4"),
        ("Error", 0.4, "\\(0.0\\)", "(0.4)"),
        ("Zip", 501, "00000", "00501"),
        ("Month", dt.date(2024, 1, 1), "mmm-yy", "January 2024"),
        ("Day", dt.date(2024, 1, 2), "d-mmm-yy", "2 January 2024"),
        ("Day", dt.date(2024, 1, 2), "mm/dd/yy", "2024-01-02"),
    ],
)
def test_a_formats_unit_and_scale_count_once(header, number, code, said):
    book = workbook(["Firm", header], ["Acton", number], B2=code)
    assert quotes("a.xlsx", saved(book)) == [f"Firm: Acton; {header}: {said}"]


def test_a_list_in_one_cell_does_not_change_the_other_numbers():
    rows = [["Station", "Price", "Pumps"], ["Harlow", 1.459, "1,2"], ["Pexley", 1.512, "none"]]
    text = 'Station,Price,Pumps\nHarlow,1.459,"1,2"\nPexley,1.512,none'
    said = "Station: Harlow; Price: 1.459; Pumps: 1,2"
    assert quotes("a.xlsx", saved(workbook(*rows)))[0] == quotes("a.csv", text)[0] == said
    rows[1][2], rows[2][2] = "1.250,5", "980,25"
    assert "Price: 1.459;" in quotes("a.xlsx", saved(workbook(*rows)))[0]


@pytest.mark.parametrize("value", [b"<v></v>", b"<v>0</v>", b""])
def test_a_formula_that_was_never_calculated_is_left_out(value):
    data = saved(workbook(["Town", "Paid", "Owed"], ["Quarle", 4, "=B2*2"]))
    data = rewritten(rewritten(data, b"<v />", b"<v></v>"), b"<v></v>", value)
    assert quotes("a.xlsx", data) == ["Town: Quarle; Paid: 4"]
    assert "from cell C2 on" in content("a.xlsx", data).unread[0]


def test_a_formula_that_came_to_zero_is_zero():
    data = saved(workbook(["Town", "Owed"], ["Quarle", "=1-1"]))
    data = rewritten(rewritten(data, b"<v />", b"<v></v>"), b"<v></v>", b"<v>0</v>")
    assert quotes("a.xlsx", rewritten(data, b'fullCalcOnLoad="1"', b"")) == [
        "Town: Quarle; Owed: 0"
    ]


def test_each_of_several_sheets_is_named_in_its_rows():
    book = workbook(["Parking"], [], ["Town", "Paid"], ["Quarle", 40], [None, 5])
    book.active.title = "Fines"
    book.active.merge_cells("A4:A5")
    for row in (["Town", "Paid"], ["Harn", 7]):
        (book["Dues"] if "Dues" in book else book.create_sheet("Dues")).append(row)
    assert quotes("a.xlsx", saved(book)) == [
        "Sheet: Fines; Parking; Town: Quarle; Paid: 40",
        "Sheet: Fines; Parking; Town: Quarle; Paid: 5",
        "Sheet: Dues; Town: Harn; Paid: 7",
    ]


@pytest.mark.parametrize(
    "written",
    [
        "Town,Fines,Since\nQuarle,1250.5,2021-03-14\nOstby,80,2022-04-02",
        'Fines by town\n\nTown,Fines,Since\n,,\nQuarle,"1,250.5",3/14/2021\nOstby,80,4/2/2022\n',
        "Town;Fines;Since\r\nQuarle;1.250,5;14.03.2021\r\nOstby;80;02.04.2022",
        "Town,Fines,Since\nQuarle,１２５０.５,20210314\nOstby,80,20220402",
        "sep=|\nTown|Fines|Since\nQuarle|1250.5|14-Mar-21\nTown|Fines|Since\nOstby|80|2-Apr-22",
        "\tTown\tFines\tSince\n\t Quarle \t1 250,5\t14/03/2021\n\tOstby\t80\t02/04/2022",
        "<table><tr><th>Town<th>Fines<th>Since<tr><td>Quarle<td>1250.5<td>2021-03-14"
        "<tr><td>Ostby<td>80<td>2022-04-02</table>",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.xls"])
def test_a_table_reads_the_same_however_it_was_saved(name, written):
    assert quotes(name, written.encode("utf-16")) == [
        "Town: Quarle; Fines: 1,250.5; Since: 2021-03-14",
        "Town: Ostby; Fines: 80; Since: 2022-04-02",
    ]


def test_semicolons_separate_where_commas_are_in_every_cell():
    said = quotes("a.csv", "Town, county;Sales, £m\nUlver, Kent;4,5\nVarn, Fife;1,2")
    assert said[0] == "Town, county: Ulver, Kent; Sales, £m: £4.5 million"


def test_one_column_is_a_list_and_sentences_are_paragraphs():
    assert quotes("a.csv", "Town\nUlver\nVarn") == ["Town: Ulver", "Town: Varn"]
    blocks = content("a.csv", "About\nThe port counts ships each May.").blocks
    assert [block.kind for block in blocks] == ["paragraph", "paragraph"]


def test_what_a_table_leaves_unclear_is_named():
    assert '"03/04/2024" in row 2' in content("a.csv", "Day,Fines\n03/04/2024,9").unread[0]
    with pytest.raises(FactdeskError, match=r'"1,250" in row 4'):
        content("a.csv", "Town;Fines\nA;1,5\nB;2.5\nC;1,250")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.xls", b'<?xml version="1.0"?><Workbook xmlns="urn:x">', "save it as .xlsx"),
        ("a.xls", b"MIME-Version: 1.0\n", "save it as .xlsx"),
        ("a.xls", b"", "has no text"),
        ("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "is broken"),
        ("a.xlsx", b"Not what its name says.", "is broken"),
        ("a.ods", b"Not what its name says.", "is broken"),
        ("a.csv", b"x," * 3000 + b"\nx" * 3000, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(FactdeskError, match=cause):
        read_file(File(name, data), "id")


def test_a_row_that_is_repeated_without_end_is_refused():
    data = (HERE / "port.ods").read_bytes()
    row = b'<table:table-row table:style-name="ro1"><table:table-cell office:value-type="string"'
    assert row in zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    repeated = row.replace(b"-row ", b'-row table:number-rows-repeated="999999999" ')
    with pytest.raises(FactdeskError, match="over the limit"):
        content("a.ods", rewritten(data, row, repeated))


@pytest.mark.parametrize(
    "rows", ["Town {0},{0}\n", "Area {0}:\nParks,{0}\n", "\nTown,N{0}\nA,{0}\n"]
)
def test_time_grows_in_step_with_the_rows(rows):
    def seconds(count):
        text = "Town,Cost\nA,1\n" + "".join(rows.format(number) for number in range(1, count))
        start = time.process_time()
        assert len(quotes("a.csv", text)) == count
        return time.process_time() - start

    assert seconds(2400) < 20 * max(seconds(300), 0.02)


def test_rupees_may_end_in_a_stroke_or_count_in_lakhs_of_crores():
    sheet = 'Scheme,Cost\nRoads,"Rs 8,40,000/-"\nRail,Rs 1.2 lakh crore'
    assert quotes("a.csv", sheet) == [
        "Scheme: Roads; Cost: ₹840,000",
        "Scheme: Rail; Cost: ₹1,200 billion (1.2 lakh crore)",
    ]


def test_beside_typed_fractions_a_column_of_texts_with_commas_stays_as_it_is():
    book = workbook(["Lake", "Depth", "Buoys"], ["Alby", 2.375, "3,4"], ["Corn", 1.125, "7,8"])
    assert quotes("a.xlsx", saved(book))[0] == "Lake: Alby; Depth: 2.375; Buoys: 3,4"
