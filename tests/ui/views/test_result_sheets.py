"""A sheet of claims comes back as it was, with the results beside its rows."""

import datetime as dt
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.drawing.image import Image as Drawn
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from engine.domain.errors import FactdeskError
from engine.ingest.claim_sheets import read_claim_sheet
from engine.ingest.files import File
from tests.workbooks import (
    CLAIM,
    as_text,
    csv_rows,
    packed,
    parts,
    png,
    saved,
    small_book,
    with_macros,
)
from ui.views.sheets import results_sheet

OURS = ["verdict", "confidence", "quotes", "sources", "notes", "check_id", "error"]
TAB = "xl/worksheets/sheet2.xml"


def checked(name, data, suffix, note="A note."):
    """The file as it comes back, where each row's check_id is its claim."""
    sheet = read_claim_sheet(File(name, data.encode() if isinstance(data, str) else data))
    results = [
        {"verdict": "refuted", "confidence": 0.75, "notes": [note], "check_id": row["claim"]}
        for row in sheet.fields
    ]
    return results_sheet(sheet, results, suffix)


def opened(data, **options):
    return openpyxl.load_workbook(io.BytesIO(data), **options)


def newsroom_workbook():
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Read me", "For Friday"
    tab = book.create_sheet("To check")
    for row in (
        ["Council debate"],
        [],
        ["Code", "Claim", "Date", "Change", "Double", "Staff"],
        ["007", CLAIM, dt.datetime(2024, 3, 4), -5, "=D4*2", 42],
        [],
        ["008", "It rained.\nAll day.", None, -0.032],
    ):
        tab.append(row)
    tab.merge_cells("A1:F1")
    tab["B4"].hyperlink, tab["B4"].comment = "https://lido.example/", Comment("Urgent", "Bo")
    tab["D6"].number_format, tab["F4"].number_format = "0.0%", "00000"
    tab["F3"].font, tab.column_dimensions["B"].width = Font(bold=True), 55
    (chart := BarChart()).add_data(Reference(tab, 4, 4, 4, 6))
    book["Read me"].add_chart(chart, "C3")
    tab.add_image(Drawn(io.BytesIO(png())), "A9")
    book.create_sheet("Contacts").sheet_state = "hidden"
    files = parts(saved(book))
    formula = files[TAB].split(b"<f>D4*2</f>")
    files[TAB] = formula[0] + b"<f>D4*2</f><v>-10</v></c>" + formula[1].partition(b"</c>")[2]
    return packed(files)


def test_a_workbook_comes_back_whole_with_the_results_on_its_rows():
    before = newsroom_workbook()
    after = checked("a.xlsx", before, ".xlsx", note="=1+1")
    assert parts(after) | {TAB: b""} == parts(before) | {TAB: b""}
    old, new = opened(before)["To check"], opened(after)["To check"]
    for cell in (cell for row in old.rows for cell in row):
        kept = new[cell.coordinate]
        assert (kept.value, kept.number_format) == (cell.value, cell.number_format)
    assert opened(after, data_only=True)["To check"]["E4"].value == -10
    assert (new["B4"].hyperlink.target, new["B4"].comment.text) == (
        "https://lido.example/",
        "Urgent",
    )
    assert (str(new.merged_cells), new.column_dimensions["B"].width) == ("A1:F1", 55)
    assert ([cell.value for cell in new[3][6:]], new["G3"].font.bold) == (OURS, True)
    assert [cell.value for cell in new["L"][3:6]] == [CLAIM, None, "It rained. All day."]
    assert (new["H4"].value, new["K4"].value, new["K4"].data_type) == (0.75, "=1+1", "s")


@pytest.mark.parametrize(
    "put",
    [
        lambda tab: tab.cell(9, 5, "Total"),
        lambda tab: tab.merge_cells("C9:E9"),
        lambda tab: setattr(tab["E9"], "comment", Comment("Later", "Bo")),
        lambda tab: tab.add_image(Drawn(io.BytesIO(png())), "E1"),
    ],
    ids=["value", "merge", "comment", "picture"],
)
def test_the_results_stand_to_the_right_of_everything(put):
    put((book := small_book()).active)
    assert opened(checked("a.xlsx", saved(book), ".xlsx")).active["F1"].value == "verdict"


def test_the_results_are_shown_where_the_spare_columns_were_hidden_or_formatted():
    tab = (book := small_book()).active
    tab.column_dimensions.group("C", "XFD", hidden=True)
    tab["D2"].font = tab["Z2"].font = Font(italic=True)
    tab = opened(checked("a.xlsx", saved(book), ".xlsx")).active
    hidden = [(span.min, span.max) for span in tab.column_dimensions.values() if span.hidden]
    assert (tab["D2"].value, tab["Z2"].font.italic, hidden) == (0.75, True, [(10, 16384)])


def test_sorting_a_table_or_a_filter_takes_the_results_along():
    (book := small_book()).active.add_table(Table(displayName="Claims", ref="A1:B2"))
    table = opened(checked("a.xlsx", saved(book), ".xlsx")).active.tables["Claims"]
    assert (table.ref, table.autoFilter.ref) == ("A1:I2", "A1:I2")
    assert table.column_names == ["Claim", "Owner", *OURS]
    (book := small_book()).active.auto_filter.ref = "A1:B2"
    assert opened(checked("a.xlsx", saved(book), ".xlsx")).active.auto_filter.ref == "A1:I2"


def test_cells_without_addresses_get_their_results():
    files, name = parts(saved(small_book())), "xl/worksheets/sheet1.xml"
    for address in (b"1", b"2", b"A1", b"B1", b"A2", b"B2"):
        files[name] = files[name].replace(b' r="%b"' % address, b"")
    row = opened(checked("a.xlsx", packed(files), ".xlsx")).active[2]
    assert [cell.value for cell in row[:4]] == [CLAIM, "Bo", "refuted", 0.75]


def test_a_formula_without_a_value_stops_the_sheet_only_where_it_is_read():
    (book := small_book()).active["B2"] = "=1+1"
    book.create_sheet("Sums")["A1"] = "=2+2"
    assert opened(checked("a.xlsx", saved(book), ".xlsx"))["Sums"]["A1"].value == "=2+2"
    assert csv_rows(checked("a.xlsx", saved(book), ".csv"))[1][1] == "'=1+1"
    book.active["A3"] = "=Sums!A1"
    with pytest.raises(FactdeskError, match="formulas without values"):
        checked("a.xlsx", saved(book), ".xlsx")


def test_macros_stay_in_the_format_that_holds_them():
    kept = parts(checked("a.xlsm", with_macros(), ".xlsm"))
    assert kept["xl/vbaProject.bin"] == b"macros"
    assert b"macroEnabled" in kept["[Content_Types].xml"]
    plain = repr(parts(checked("a.xlsm", with_macros(), ".xlsx")))
    assert "vbaProject" not in plain
    assert "macroEnabled" not in plain


def test_a_workbook_as_csv_has_its_values_as_they_are_shown():
    rows = csv_rows(checked("a.xlsx", newsroom_workbook(), ".csv"))
    assert rows[0][0] == "Council debate"
    assert rows[3][:7] == ["007", CLAIM, "2024-03-04", "-5", "-10", "00042", "refuted"]
    assert rows[5][1:4] == ["It rained.\nAll day.", "", "-3.2%"]


def test_a_csv_as_a_workbook_has_numbers_and_dates_only_where_nothing_is_lost():
    cells = [CLAIM, "-5", "2024-03-04", "007", "1.50", "1.234", "4111111111111111", "=A1"]
    text = as_text([["Debate"], ["Claim", *"abcdefg"], cells, [CLAIM, "x" * 40_000]])
    tab = opened(checked("a.csv", text, ".xlsx")).active
    assert [cell.value for cell in tab[3][:8]] == [CLAIM, -5, dt.datetime(2024, 3, 4), *cells[3:]]
    assert (tab["A1"].value, tab["H3"].data_type) == ("Debate", "s")
    assert "[cut" in tab["B4"].value


@pytest.mark.parametrize(
    "cell", ["-5", "-3.2%", "+1,250.5", "-£3m", "+44 20 7946 0958", "+44 (0)20 7946-0958", "-"]
)
def test_a_signed_number_comes_back_unchanged(cell):
    text = as_text([["Claim", "Change"], [CLAIM, cell]])
    assert csv_rows(checked("a.csv", text, ".csv"))[1][1] == cell


@pytest.mark.parametrize("cell", ["=A1", " =A1", "-2+3", "+SUM(A1)", "@SUM(A1)", "-A1", "-5*A1"])
def test_a_formula_stays_text_in_every_row_and_in_the_notes(cell):
    text = as_text([[cell], ["Claim", "Change"], [CLAIM, cell]])
    title, _, row = csv_rows(checked("a.csv", text, ".csv", note=cell))
    assert [title[0], row[1], row[6]] == [f"'{cell}"] * 3


def test_a_named_separator_is_named_again():
    data = checked("a.csv", f"sep=|\nClaim|Owner\n{CLAIM}|Bo", ".csv")
    assert data.decode("utf-8-sig").startswith('sep=|\r\n"Claim"|"Owner"|"verdict"')


cell_text = st.from_regex(
    r'(?:[ 0]{0,2}[a-z0-9][a-z0-9 ,;|"\né]{0,8}|-[0-9]{1,3})?', fullmatch=True
)


@settings(max_examples=40)
@given(
    st.lists(st.none() | cell_text, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([[], [["To check"], []]]),
)
def test_any_csv_comes_back_as_it_was_with_each_result_by_its_claim(others, separator, title):
    body = [
        [] if code is None else [f"Claim {n}.", code, "x"] for n, code in enumerate(["", *others])
    ]
    rows = [*title, ["Claim", "Code", "Owner"], *body]
    text = as_text(rows, separator)
    back = csv_rows(checked("a.csv", text, ".csv"), separator)
    assert [row[:3] for row in back] == rows
    assert all(row[8] == row[0] for row in back[len(title) + 1 :] if row)
    tab = opened(checked("a.csv", text, ".xlsx")).active
    assert [cell.value for cell in tab["I"][len(title) + 1 :] if cell.value] == [
        row[0] for row in body if row
    ]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_checking_again_keeps_earlier_results_and_repeats_no_header(suffix):
    text = as_text([["Claim", "Notes"], [CLAIM, "Mine"], ["Claim", "Notes"], ["It rained.", ""]])
    data = checked("a.csv", text, suffix, note="first")
    for note in ("second", "third"):
        data = checked(f"a{suffix}", data, suffix, note=note)
    header, row, again, _ = csv_rows(checked(f"a{suffix}", data, ".csv", note="fourth"))
    assert len(set(header)) == len(header) == 30
    notes = [cell for name, cell in zip(header, row, strict=True) if "notes" in name.lower()]
    assert notes == ["Mine", "first", "second", "third", "fourth"]
    assert not any(again[2:])
