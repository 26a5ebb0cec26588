"""The blocks, typed tables, locations and speakers that the parsers give."""

import datetime as dt
import io

import openpyxl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from engine.domain.locations import Location
from engine.domain.tables import Cell
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.passages import split_document
from tests.making import mail_with

DIALOGUE = """[Script Info]
ScriptType: v4.00+

[V4+ Styles]

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Host,0,0,0,,Will the dock close?
Dialogue: 0,0:00:02.50,0:00:04.00,Default,Mia Voss,0,0,0,,It will close
Dialogue: 0,0:00:04.00,0:00:06.25,Default,Mia Voss,0,0,0,,in May.
"""


def parsed(name, data):
    file = File(name, data.encode() if isinstance(data, str) else data)
    (document,) = read_file(file, "id").documents
    return document


def located(document):
    return [(passage.text, passage.location) for passage in split_document(document)]


def pdf(*pages):
    with PdfPages(data := io.BytesIO()) as written:
        for text in pages:
            (figure := Figure()).text(0.1, 0.5, text)
            written.savefig(figure)
    return data.getvalue()


def test_a_sentence_that_runs_over_a_page_stays_whole_and_cites_where_it_starts():
    document = parsed("a.pdf", pdf("Dues rose.", "The north pier", "will close.", "Fares fell."))
    assert located(document) == [
        ("Dues rose.", Location(page=1)),
        ("The north pier\nwill close.", Location(page=2)),
        ("Fares fell.", Location(page=4)),
    ]


def test_each_row_has_its_sheet_and_range():
    book = openpyxl.Workbook()
    book.active.title = "Fines"
    for row in (["Parking fines"], [], ["Town", "Paid"], ["Quarle", 40], [], ["Ostby", 5]):
        book.active.append(row)
    dues = book.create_sheet("Dues")
    for row in (["Town", "Paid"], ["Harn", 7]):
        dues.append(row)
    book.save(data := io.BytesIO())
    assert located(parsed("a.xlsx", data.getvalue())) == [
        ("Parking fines", Location(sheet="Fines", range="1:1")),
        ("Sheet: Fines; Town: Quarle; Paid: 40", Location(sheet="Fines", range="4:4")),
        ("Sheet: Fines; Town: Ostby; Paid: 5", Location(sheet="Fines", range="6:6")),
        ("Sheet: Dues; Town: Harn; Paid: 7", Location(sheet="Dues", range="2:2")),
    ]


def test_a_tables_cells_have_their_values_units_and_scales():
    written = "Port trade\nTown;Sales (£m);Share %;Since\nQuarle;1.250,5;7;14.03.2021"
    heading, block = parsed("a.csv", written).blocks
    assert (heading.kind, block.kind, block.table.caption) == ("heading", "table", "Port trade")
    assert block.table.headers == ("Town", "Sales (£m)", "Share %", "Since")
    (row,) = block.table.rows
    assert row.cells == (
        Cell("Quarle"),
        Cell("1250.5", 1250.5, "£", "million"),
        Cell("7", 7.0, "%"),
        Cell("2021-03-14", dt.date(2021, 3, 14)),
    )


def test_a_pages_blocks_have_kinds_and_only_tables_with_text_are_counted():
    page = """<h2>Dues</h2><p>They rose.</p><ul><li>By half</ul>
    <table><tr><th><td><tr><th><td></table>
    <table><tr><th>Owner<td>Mia Voss<tr><th>Cranes<td>2</table>"""
    document = parsed("a.html", page)
    assert [block.kind for block in document.blocks] == [
        "heading",
        "paragraph",
        "list_item",
        "table",
    ]
    assert split_document(document)[1].headings == ("Dues",)
    assert located(document)[-1] == ("Cranes: 2", Location(table=1, range="2:2"))


def test_each_turn_has_its_speaker_and_its_times():
    passages = split_document(parsed("a.ass", DIALOGUE))
    assert [(passage.speaker, passage.text, passage.location) for passage in passages] == [
        ("Host", "Will the dock close?", Location(start_s=1.0, end_s=2.5)),
        ("Mia Voss", "It will close in May.", Location(start_s=2.5, end_s=6.25)),
    ]


def test_an_attachment_knows_its_mail_and_its_own_file():
    file = File("a.eml", mail_with({"note.txt": "Dues rose."}).as_bytes())
    read = read_file(file, "id")
    body, note = read.documents
    assert (body.parent, body.original) == ("", file.digest)
    assert (note.parent, note.name) == ("id", "note.txt")
    assert note.original == read.attachments[0].file.digest != file.digest
