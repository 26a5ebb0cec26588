import datetime as dt
import io
import random
import textwrap

import pypdfium2
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from engine.domain.errors import FactdeskError
from engine.ingest.content import NO_OCR
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.ingest.pdf.document import read_pdf
from engine.ingest.pdf.ligatures import LigatureFinder
from engine.ingest.pdf.page import Word
from engine.language.passages import split_document
from tests.engine.ingest.pdf.sheets import BOLD, HEIGHT, Sheets, cells

LEFT = "The ferry company has told its crews\nthat the night crossing will end\nin June."
RIGHT = "The airport, however, is to get\na second runway that will cost\nnine million pounds."
WORDS = "harbour council wall repair winter storm budget record estate library ferry the of and"


def flat(text):
    return text.replace("\n", " ")


def test_columns_are_read_one_after_the_other_however_they_were_drawn():
    sheets = Sheets()
    sheets.text(60, 70, "Transport news from the islands this week", 18, BOLD)
    for number, pair in enumerate(zip(LEFT.split("\n"), RIGHT.split("\n"), strict=True)):
        sheets.text(320, 100 + 12 * number, pair[1])
        sheets.text(60, 100 + 12 * number, pair[0])
    assert sheets.texts()[1:] == [flat(LEFT), flat(RIGHT)]


@pytest.mark.parametrize("seed", range(8))
def test_any_columns_of_prose_give_back_their_sentences_and_no_table(seed):
    chance = random.Random(seed)
    said = [
        " ".join(chance.choices(WORDS.split(), k=chance.randint(15, 90))).capitalize() + "."
        for _ in range(20)
    ]
    count, size = chance.choice((1, 2, 3)), chance.choice((9, 11, 12))
    frames = [Frame(50 + n * 500 / count, 70, 500 / count, 700) for n in range(count)]
    style = ParagraphStyle(
        "body",
        fontName=chance.choice(("Helvetica", "Times-Roman", "Courier")),
        fontSize=size,
        leading=size * chance.choice((1.2, 1.5)),
        alignment=chance.choice((0, 4)),
        **chance.choice(({"firstLineIndent": 18}, {"spaceAfter": 10})),
    )

    def footer(canvas, document):
        canvas.drawString(56, 40, f"Harbour review, page {document.page}")

    pages = [PageTemplate(frames=frames, onPage=footer)]
    BaseDocTemplate(data := io.BytesIO(), pageTemplates=pages).build(
        [Paragraph(text, style) for text in said]
    )
    blocks = read_pdf(File("a.pdf", data.getvalue()), NO_OCR).blocks
    assert " ".join(block.text for block in blocks) == " ".join(said)
    assert all(block.kind == "paragraph" and block.text.endswith(".") for block in blocks)


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_turned_page_reads_the_same_and_is_marked_as_it_is_displayed(rotation):
    sheets = Sheets()
    sheets.text(60, 100, LEFT)
    sheets.text(320, 100, RIGHT)
    with pypdfium2.PdfDocument(sheets.data()) as pdf:
        pdf[0].set_rotation(rotation)
        pdf.save(data := io.BytesIO())
    blocks = read_pdf(File("a.pdf", data.getvalue()), NO_OCR).blocks
    assert [block.text for block in blocks] == [flat(LEFT), flat(RIGHT)]
    ((left, top, right, bottom),) = blocks[0].locations[0][1].boxes
    start = {0: left, 90: top, 180: 1 - right, 270: 1 - bottom}[rotation]
    assert start == pytest.approx(60 / 595, abs=0.001)


def test_a_sentence_runs_on_past_a_footnote_a_footer_and_a_header():
    sheets = Sheets()
    sheets.text(60, 40, "Review of the harbour", 8)
    end = sheets.text(60, 690, "The panel heard from all of the staff, whose number is now 48")
    sheets.text(end, 686, "3", 6)
    sheets.text(60, 702, "in all. It found no sign in any of the records that it saw that")
    sheets.text(sheets.text(60, 756, "3", 5) + 2, 759, "Counted in May.", 8)
    sheets.text(60, 800, "Wick Trust | Page 1 of 2", 8)
    sheets.turn()
    sheets.text(60, 40, "Review of the harbour", 8)
    sheets.text(60, 80, "Mr Voss took the money.")
    sheets.text(60, 800, "Wick Trust | Page 2 of 2", 8)
    text, note = sheets.read().blocks
    assert text.text == (
        "The panel heard from all of the staff, whose number is now 48³ in all. "
        "It found no sign in any of the records that it saw that Mr Voss took the money."
    )
    assert (note.kind, note.text) == ("footnote", "³ Counted in May.")
    assert [where.page for _, where in text.locations] == [1, 1, 1, 2]


def test_each_sentence_of_a_line_has_its_own_box():
    sheets = Sheets()
    middle = sheets.text(60, 100, "Dues rose. ")
    end = sheets.text(middle, 100, "Fares fell.")
    (block,) = sheets.read().blocks
    assert block.locations[1][0] == len("Dues rose. ")
    box = (middle / 595, 92 / HEIGHT, end / 595, 102 / HEIGHT)
    assert block.locations[1][1].boxes == (pytest.approx(box, abs=0.001),)


def test_a_sentence_that_runs_over_a_page_stays_whole_and_cites_where_it_starts():
    with PdfPages(data := io.BytesIO(), metadata={"Title": "Port report"}) as pdf:
        for text in ("14 March 2024", "The north pier", "will close.", "Fares fell."):
            (figure := Figure()).text(0.1, 0.5, text)
            pdf.savefig(figure)
    (document,) = read_file(File("a.pdf", data.getvalue()), "id").documents
    assert (document.title, document.date) == ("Port report", dt.date(2024, 3, 14))
    assert [(passage.text, str(passage.location)) for passage in split_document(document)][1:] == [
        ("The north pier will close.", "page 2"),
        ("Fares fell.", "page 4"),
    ]


@pytest.mark.parametrize(
    ("lines", "read"),
    [
        ("The club says that the coach has re-\nsigned.", "re-signed"),
        ("The work on the roof will take 6-\n8 weeks.", "6-8 weeks"),
        ("The report was sent to the govern-\nment.", "government"),
        ("The report was sent to a neigh-\nbouring town.", "neighbouring"),
        ("The council wants to have a long-\nterm plan.", "long-term"),
        ("The minister called the speech anti-\nAmerican.", "anti-American"),
        ("The rule applies to all of the full-\nand part-time staff.", "full- and"),
    ],
)
def test_a_hyphen_stays_unless_it_only_breaks_a_word(lines, read):
    sheets = Sheets()
    sheets.text(60, 100, lines)
    assert read in sheets.texts()[0]


def test_headings_have_levels_and_the_largest_is_the_title():
    sheets = Sheets()
    sheets.canvas.setTitle("about:blank")
    sheets.text(60, 60, "Wick Harbour Trust")
    sheets.text(60, 100, "Ferries in decline", 20, BOLD)
    sheets.text(60, 140, "Night crossings", 13, BOLD)
    sheets.text(60, 160, LEFT)
    sheets.text(70, 215, "•  Fares rose.\n•  Crews left.")
    content = sheets.read()
    assert (content.title, content.date) == ("Ferries in decline", None)
    assert [(block.kind, block.level, block.text) for block in content.blocks[1:]] == [
        ("heading", 1, "Ferries in decline"),
        ("heading", 2, "Night crossings"),
        ("paragraph", 0, flat(LEFT)),
        ("list_item", 0, "Fares rose."),
        ("list_item", 0, "Crews left."),
    ]


def test_a_transcript_loses_its_line_numbers_and_keeps_its_turns_apart():
    turns = [
        "MR. VOSS: We did not know that the wall had been moving since the spring of that year.",
        "THE COURT: Were you never told of it by any of the engineers whom you had hired?",
        "MR. VOSS: We were not told of it until the winter, when it was far too late.",
    ]
    sheets = Sheets()
    lines = [line for turn in turns for line in textwrap.wrap("     " + turn, 40)]
    for number in range(1, 26):
        sheets.text(60, 60 + 24 * number, f"{number:2}", 12, "Courier")
    sheets.text(100, 84, "\n".join(lines), 12, "Courier", leading=2)
    assert sheets.texts() == turns


def test_a_chart_and_a_table_of_contents_decide_nothing():
    sheets = Sheets()
    for number, title in enumerate(("Summary", "Ferries", "Piers", "Staff", "Costs")):
        sheets.text(60, 80 + 14 * number, f"{title} {'.' * 80} {2 + 3 * number}")
    for number, height in enumerate((40, 90, 65)):
        sheets.box(100 + 50 * number, 400 - height, 130 + 50 * number, 400, grey=0.5)
        sheets.text(103 + 50 * number, 412, str(2021 + number))
        sheets.text(108 + 50 * number, 396 - height, str(height))
    sheets.text(60, 470, LEFT)
    contents, chart, prose = sheets.read().blocks
    assert "table of contents" in contents.caveat
    assert "chart" in chart.caveat
    assert (prose.text, prose.caveat) == (flat(LEFT), "")


def test_text_that_nobody_sees_is_left_out():
    sheets = Sheets()
    start = sheets.text(60, 100, "The fee is ")
    end = sheets.text(start, 100, "£500")
    sheets.text(end, 100, "£750 a year.")
    sheets.rule(start, 97, end, 97)
    sheets.rule(60, 142, sheets.text(60, 140, "This is underlined."), 142)
    sheets.text(60, 180, "This is invisible.", mode=3)
    sheets.text(700, 180, "This is off the page.")
    start = sheets.text(60, 220, "It was paid to ")
    end = sheets.text(start, 220, "Mia Voss")
    sheets.text(end, 220, " in May.")
    sheets.box(start, 210, end, 223, grey=0)
    sheets.text(60, 260, "The old text was wrong.")
    sheets.box(55, 250, 200, 264, grey=1)
    sheets.text(60, 260, "It was written over here.")
    sheets.canvas.setFillGray(1)
    sheets.text(60, 300, "This is white.")
    assert sheets.texts() == [
        "The fee is £750 a year.",
        "This is underlined.",
        "It was paid to ███ in May.",
        "It was written over here.",
    ]


def test_a_sideways_table_is_read_under_an_upright_header():
    sheets = Sheets()
    sheets.text(60, 40, "Annex")
    sheets.canvas.translate(842, 0)
    sheets.canvas.rotate(90)
    sheets.rows([60, 200, 270, 340], 400, ["Town|Fines|Paid", "Quarle|90|12", "Ostby|45|30"])
    assert cells(sheets.tables()[0]) == ["Quarle|90|12", "Ostby|45|30"]


def test_what_a_reviewer_struck_out_is_left_out():
    sheets = Sheets()
    start = sheets.text(60, 100, "The mayor was ")
    end = sheets.text(start, 100, "not ")
    sheets.text(end, 100, "told.")
    with pypdfium2.PdfDocument(sheets.data()) as pdf:
        mark = pypdfium2.raw.FPDFPage_CreateAnnot(pdf[0], pypdfium2.raw.FPDF_ANNOT_STRIKEOUT)
        pypdfium2.raw.FPDFAnnot_SetRect(mark, pypdfium2.raw.FS_RECTF(start, 751, end, 739))
        pypdfium2.raw.FPDFPage_CloseAnnot(mark)
        pdf.save(data := io.BytesIO())
    (block,) = read_pdf(File("a.pdf", data.getvalue()), NO_OCR).blocks
    assert block.text == "The mayor was told."


def test_a_ligature_that_names_one_letter_gets_back_the_others():
    words, finder = [], LigatureFinder()
    for text, width in (("i", 2.8), ("si", 2.8), ("ti", 2.8), ("dei", 5.6)):
        words.append(Word.at(text, 0, 20, 100, 10))
        finder.add(words[-1], "Serif", 0, width)
    finder.restore()
    assert [word.text for word in words] == ["i", "si", "ti", "defi"]


def test_a_broken_or_locked_file_is_named():
    with pytest.raises(FactdeskError, match=r"^a\.pdf is broken"):
        read_file(File("a.pdf", b"Not what its name says."), "id")
    sheets = Sheets(encrypt="secret")
    sheets.text(60, 100, LEFT)
    with pytest.raises(FactdeskError, match=r"^a\.pdf has a password"):
        sheets.read()
