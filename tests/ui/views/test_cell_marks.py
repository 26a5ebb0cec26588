"""A quote that cites some cells of a row has those marked in the original."""

import pytest

from engine.domain.trail_evidence import Evidence
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.tables.frames import frames_of
from ui.views.cell_marks import on_cited_cells
from ui.views.marks import find_quote
from ui.views.table_layout import quoted_columns

SHEET = "Town,,Fines,Paid,Owed\nQuarle,,90,3,8\nTarn,,12,12,5\n"
PAGE = (
    "<table><tr><th>Town<th>Fines<th>Paid<th>Owed<tr><td>Quarle<td>90<td>3<td>8"
    "<tr><td>Tarn<td>12<td>12<td>5</table>"
)


@pytest.mark.parametrize("file", [File("a.csv", SHEET.encode()), File("a.html", PAGE.encode())])
@pytest.mark.parametrize(
    ("asked", "marked"), [([2], [2]), ([0], [0]), ([2, 3], [2, 3]), ([], [0, 1, 2, 3])]
)
def test_the_cited_cells_are_marked(file, asked, marked):
    document = read_file(file, "doc").text
    ((frame,), (block,)) = frames_of(document), document.blocks
    (passage,) = frame.quote(1, asked)
    said = {"text": passage.text, "location": passage.location}
    quote = Evidence(id="e1", doc_id="doc", title="", stance="neutral", weight=0, **said)
    mark = on_cited_cells(document, find_quote(document, quote), quote.location)
    words, row = document.text[mark.start : mark.end], block.table.rows[1]
    assert (quoted_columns(block.table, row, words), mark.locations) == (marked, (row.location,))
