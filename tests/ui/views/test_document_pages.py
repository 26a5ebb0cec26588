from hypothesis import given
from hypothesis import strategies as st

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.domain.locations import Line, Location
from engine.domain.tables import Cell, Row, Table
from tests.ui.views.test_marks import quote
from ui.views.document_pages import page_of
from ui.views.marks import NO_MARK, find_quote
from ui.views.table_layout import header_rows, new_sections, quoted_columns


def table(sheet, count):
    rows = tuple(
        Row(Location(sheet=sheet, range=f"A{n}:B{n}"), (Cell(f"{sheet} {n}"), Cell(str(n), n)))
        for n in range(2, count + 2)
    )
    return Block.of_table(Table((("Town",), ("Fines",)), rows))


def every_page(document):
    count = page_of(document, NO_MARK, 1).count
    return [page_of(document, NO_MARK, number) for number in range(1, count + 1)]


def test_a_quote_that_runs_over_a_page_is_marked_on_both():
    places = [Location(page=2, boxes=((0, 0.9, 1, 1),)), Location(page=3, boxes=((0, 0, 1, 0.1),))]
    lines = [Line("Fines rose", places[0]), Line("in May. Then they fell.", places[1], " ")]
    document = Document(id="d", blocks=(Block.of_lines(lines),))
    mark = find_quote(document, quote("Fines rose in May."))
    first, second = (page_of(document, mark, number, images=9) for number in (None, 3))
    assert (first.number, first.count, first.quote_pages) == (2, 9, [2, 3])
    assert [page.boxes for page in (first, second)] == [list(place.boxes) for place in places]
    assert [piece.split(mark) for page in (first, second) for piece in page.pieces] == [
        ("", "Fines rose", ""),
        ("", "in May.", " Then they fell."),
    ]


def test_long_sheets_show_every_row_once_and_open_at_the_quoted_one():
    document = Document(id="d", blocks=(table("North", 450), table("South", 3)))
    pages = every_page(document)
    assert [sum(len(piece.rows) for piece in page.pieces) for page in pages] == [200, 200, 50, 3]
    assert [page.sheet for page in pages] == ["North", "North", "North", "South"]
    page = page_of(document, find_quote(document, quote("Town: North 300; Fines: 300")), None)
    assert (page.number, page.tabs) == (2, {"North": 1, "South": 4})


def test_a_quote_has_the_headings_that_it_stands_under():
    outline = [("Budget", 1), ("Roads", 2), ("Bridges", 3), ("Schools", 2)]
    headings = [Block(text, kind="heading", level=level) for text, level in outline]
    document = Document(id="d", blocks=(*headings, Block("Two were built.")))
    page = page_of(document, find_quote(document, quote("Two were built.")), None)
    assert page.headings == ["Budget", "Schools"]


@given(st.lists(st.tuples(st.text("ab \n", min_size=1), st.integers(1, 9000)), max_size=4))
def test_paging_loses_no_text_and_makes_no_long_page(repeats):
    document = Document(id="d", blocks=tuple(Block(text * times) for text, times in repeats))
    shown = ["".join(piece.text for piece in page.pieces) for page in every_page(document)]
    assert "".join("".join(shown).split()) == "".join(document.text.split())
    assert max(map(len, shown)) <= 36_000


def test_headers_span_their_columns():
    headers = (("Town",), ("2020", "Fines"), ("2020", "%"), ("2021", "%"), ("Note",), ("Note",))
    assert header_rows(Table(headers, ())) == [
        [("Town", 1, 2), ("2020", 2, 1), ("2021", 1, 1), ("Note", 1, 2), ("Note", 1, 2)],
        [("Fines", 1, 1), ("%", 1, 1), ("%", 1, 1)],
    ]


def test_a_section_is_named_where_it_begins_unless_a_row_names_it():
    under = {"North": ("Towns",), "Quarle": ("Towns", "North"), "Elm": ("Parks",)}
    rows = [Row(Location(), (Cell(name),), sections=sections) for name, sections in under.items()]
    assert list(map(new_sections, rows, [None, *rows])) == [[(0, "Towns")], [], [(0, "Parks")]]


def test_of_a_wide_row_only_the_quoted_cells_are_marked():
    years = range(1900, 2000)
    row = Row(Location(range="2:2"), (Cell("Quarle"), *(Cell("7", 7.0) for _ in years)))
    wide = Table((("Town",), *((str(year),) for year in years)), (row,), label_columns=1)
    first, *_, last = (quoted_columns(wide, row, line.text) for line in wide.lines())
    assert (first[0], last[0], last[-1]) == (0, 0, 100)
    assert 100 not in first
    assert 10 not in last
