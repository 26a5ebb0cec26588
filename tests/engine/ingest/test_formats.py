import csv
import datetime as dt
import io
import json
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from engine.domain.errors import FactdeskError
from engine.ingest.claim_sheets import read_claim_sheet
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.passages import split_document

ROWS = [
    "Town: Quarle; Fines: 1250.5; Since: 2021-03-14",
    "Town: Ostby; Fines: 80; Since: 2022-04-02",
]


def read(name, data):
    return read_file(File(name, data.encode() if isinstance(data, str) else data), "id")


def quotes(name, data):
    passages = split_document(read(name, data).documents[0])
    return [(passage.text, str(passage.location)) for passage in passages]


def as_bytes(save):
    save(data := io.BytesIO())
    return data.getvalue()


def test_a_pdf_cites_its_page_and_gives_its_dateline():
    def save(data):
        with PdfPages(data, metadata={"Title": "Port report"}) as pdf:
            for text in ("14 March 2024", "The dock has two cranes."):
                (figure := Figure()).text(0.1, 0.5, text)
                pdf.savefig(figure)

    (document,) = read("a.pdf", as_bytes(save)).documents
    assert (document.title, document.date) == ("Port report", dt.date(2024, 3, 14))
    assert quotes("a.pdf", as_bytes(save))[1] == ("The dock has two cranes.", "page 2")


def test_word_gives_its_title_and_its_tables_rows():
    word = docx.Document()
    word.add_heading("Fines", 0)
    table = word.add_table(2, 2)
    for cell, text in zip(table._cells, ("Town", "Fines", "Quarle", "90"), strict=True):
        cell.text = text
    (document,) = read("a.docx", as_bytes(word.save)).documents
    assert (document.title, document.publisher) == ("Fines", "")
    assert quotes("a.docx", as_bytes(word.save))[1] == ("Town: Quarle; Fines: 90", "table 1, row 2")


def test_a_web_page_loses_its_menus_and_hidden_text():
    page = """<title>Port news</title><meta charset="iso-8859-15">
    <meta property="article:published_time" content="2024-03-14"><nav>Home</nav>
    <p>Dues are <b>€3</b>.<!-- x --></p><p style="display: none">Dues are free.</p>
    <table><tr><th rowspan=2>Town<th colspan=2>Fines<tr><th>2020<th>2021
    <tr><td>Quarle<td>9<td>12</table>""".encode("iso-8859-15")
    (document,) = read("a.HTML", page).documents
    assert (document.title, document.date) == ("Port news", dt.date(2024, 3, 14))
    assert document.text == "Dues are €3.\n\nTown: Quarle; Fines 2020: 9; Fines 2021: 12"


@pytest.mark.parametrize(
    "wrap", [lambda node: node, lambda node: [node], lambda node: {"@graph": [node]}]
)
def test_a_claim_review_is_a_fact_check_and_its_page_is_no_evidence(wrap):
    review = {
        "@type": "ClaimReview",
        "claimReviewed": "The dock sank.",
        "author": [{"name": "Checkers"}],
        "reviewRating": {"alternateName": "False"},
    }
    markup = json.dumps(wrap(review))
    page = f'<script type="application/ld+json">{markup}</script><p>The dock sank.</p>'
    for name, data in (("a.json", markup), ("a.html", page)):
        (found,) = read(name, data).documents
        assert (found.kind, found.text, found.publisher, found.rating) == (
            "fact_check",
            "The dock sank.",
            "Checkers",
            "False",
        )


def test_an_email_gives_its_headers_and_attachments():
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = (
        "Dues",
        "a@port.example",
        "14 Mar 2024 09:00 +0000",
    )
    mail.set_content("Dues are £3.", charset="latin-1")
    mail.add_attachment("The dock has two cranes.", filename="note.txt")
    mail.add_attachment(b"\0", "application", "zip", filename="more.zip")
    got = read("a.eml", mail.as_bytes())
    body, attached = got.documents
    assert (body.title, body.date, body.text) == ("Dues", dt.date(2024, 3, 14), "Dues are £3.")
    assert attached.text == "The dock has two cranes."
    assert "more.zip" in got.problems[0]


@pytest.mark.parametrize(
    ("name", "head", "mark"), [("a.srt", "", ","), ("a.vtt", "WEBVTT\n\n", ".")]
)
def test_subtitles_cite_the_time_at_which_a_sentence_starts(name, head, mark):
    cues = [(1, "Good evening."), (3, "The dock has"), (5, "<i>two cranes.</i>")]
    text = "".join(
        f"{s}\n00:01:0{s}{mark}000 --> 00:01:0{s + 1}{mark}000\n{t}\n\n" for s, t in cues
    )
    assert quotes(name, head + text)[1] == ("The dock has two cranes.", "00:01:03")


@pytest.mark.parametrize(
    "written",
    [
        "Town,Fines,Since\nQuarle,1250.5,2021-03-14\nOstby,80,2022-04-02",
        'Fines by town\n\nTown,Fines,Since\n,,\nQuarle,"1,250.5",3/14/2021\nOstby,80,4/2/2022\n',
        "Town;Fines;Since\r\nQuarle;1.250,5;14.03.2021\r\nOstby;80;02.04.2022",
        "sep=|\nTown|Fines|Since\nQuarle|1250.5|14 Mar 2021\n"
        "Town|Fines|Since\nOstby|80|2 April 2022",
        "\tTown\tFines\tSince\n\t Quarle \t1 250,5\t14/03/2021\n\tOstby\t80\t02/04/2022",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(written):
    assert [text for text, _ in quotes("a.csv", written.encode("utf-16"))][-2:] == ROWS


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("Sales (£m)", "£45 million"),
        ("People\n,thousands", "45 thousand"),
        ("Turnout %", "45%"),
        ("Deaths per thousand", "45"),
        ("Cases per 100 000 people", "45"),
        ("Sales in 2000", "45"),
        ("Length (m)", "45"),
    ],
)
def test_a_headers_scale_goes_with_its_figures(header, said):
    ((text, _),) = quotes("a.csv", f"Town,{header}\nQuarle,45")
    assert text.endswith(f": {said}")


def test_what_a_table_leaves_unclear_is_named():
    assert '"03/04/2024" in row 2' in read("a.csv", "Day,Fines\n03/04/2024,9").problems[0]
    with pytest.raises(FactdeskError, match=r'"1,250" in row 4'):
        read("a.csv", "Town;Fines\nA;1,5\nB;2.5\nC;1,250")


def test_excel_cells_read_as_they_are_shown():
    book = openpyxl.Workbook()
    book.active.title = "Fines"
    for row in ([], ["Town", "Share", "Paid"], ["Quarle", 0.25, 40], [None, 0.07, 5]):
        book.active.append(row)
    book.active.merge_cells("A3:A4")
    book.active["B4"].number_format, book.active["C4"].number_format = "0%", '"£"#,##0'
    assert quotes("a.xlsx", as_bytes(book.save))[1] == (
        "Town: Quarle; Share: 7%; Paid: £5",
        "sheet Fines, row 4",
    )


def test_a_formula_that_was_never_worked_out_is_not_read_as_empty():
    (book := openpyxl.Workbook()).active.append(["Total", "=1+1"])
    with pytest.raises(FactdeskError, match="formulas without values"):
        read("a.xlsx", as_bytes(book.save))


def test_a_wide_row_repeats_its_name_in_each_passage():
    years = range(1900, 2020)
    table = f"Town,Code,{','.join(map(str, years))}\nQuarle,Q,{','.join('7' for _ in years)}"
    texts = [text for text, _ in quotes("a.csv", table)]
    assert len(texts) > 1
    assert all(text.startswith("Town: Quarle") for text in texts)
    assert all(f"{year}: 7" in " ".join(texts) for year in years)


claims = st.lists(
    st.from_regex(r'[A-Z][a-z]+[a-z ,;|"é]{1,20}\.', fullmatch=True), min_size=1, max_size=4
)


@given(claims, st.sampled_from(",;\t"), st.sampled_from(["", "Claims\n\n"]), st.booleans())
def test_a_sheets_claims_come_back_as_they_were_typed(texts, separator, title, has_ids):
    rows = [["ID", " CLAIM "], *enumerate(texts)] if has_ids else [["Claim"], *zip(texts)]
    csv.writer(written := io.StringIO(), delimiter=separator).writerows(rows)
    sheet = read_claim_sheet(File("a.csv", (title + written.getvalue()).encode("utf-8-sig")))
    assert [row["claim"] for row in sheet.fields] == [" ".join(text.split()) for text in texts]


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused():
    with zipfile.ZipFile(
        data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("word/document.xml", bytes(200_000_001))
    for name in ("a.docx", "a.xlsx"):
        with pytest.raises(FactdeskError, match="unpacks to over"):
            read(name, data.getvalue())


@pytest.mark.parametrize("suffix", ["pdf", "docx", "xlsx", "srt", "json"])
def test_a_broken_file_is_named(suffix):
    with pytest.raises(FactdeskError, match=f"^a.{suffix} "):
        read(f"a.{suffix}", "Not what its name says.")
