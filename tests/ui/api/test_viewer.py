import io
from dataclasses import replace
from email.message import EmailMessage

import pytest
from bs4 import BeautifulSoup
from fastapi.testclient import TestClient
from openpyxl import Workbook
from PIL import Image

from app import build_services
from engine.domain.blocks import Block
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.frozen import now
from engine.domain.locations import Location
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER
from storage.library.details import Details
from tests.stand_ins import StandInModels
from tests.ui.api.pdf_files import pdf_of
from ui.api.app import build_api
from ui.services.exports import Format
from ui.views.render import render

FINES = "Quarle issued 90 fines in May."
NOTICE = File("notice.txt", f"The council met on Monday.\n\n{FINES}".encode())


@pytest.fixture(scope="session")
def build():
    return lambda settings: build_services(settings, StandInModels(settings))


@pytest.fixture
def stranger(desk):
    return TestClient(build_api(desk, is_exposed=False), base_url="http://127.0.0.1")


@pytest.fixture
def client(desk, stranger):
    stranger.headers["Authorization"] = f"Bearer {desk.secret.read()}"
    return stranger


@pytest.fixture
def view(client):
    def view(address, status=200):
        reply = client.get(address)
        assert (reply.status_code, reply.headers["content-type"][:9]) == (status, "text/html")
        return BeautifulSoup(reply.text, "html.parser")

    return view


def add(desk, file, **options):
    return desk.library.add_files([file], **options).documents[0].id


def shown(result):
    html = render("check", result=result, person=OWNER, changes=(), scope="result", shown="")
    return BeautifulSoup(html, "html.parser")


def link(desk, claim=FINES, **given):
    """Checks the claim, and gives the address behind its first quote."""
    result = desk.checks.check(desk.checks.claim_of(CheckRequest(claim, **given)))
    return shown(result).find("a", string="See it in the original")["href"]


def link_to_altered(desk, **changes):
    """The address of a stored quote that an older parser or an online source gave."""
    checked = desk.checks.judge(claim := Claim(FINES), ReasonerChoice.AUTO)
    quote = checked.result.evidence[0].model_copy(update=changes)
    result = checked.result.model_copy(update={"evidence": (quote,)})
    desk.checks.keep(claim, replace(checked, result=result), OWNER)
    return f"/checks/{result.check_id}/quotes/{quote.id}"


def texts(page, selector):
    return [" ".join(found.get_text().split()) for found in page.select(selector)]


def download(client, page):
    anchor = page.find("a", string="Download")
    reply = client.get(anchor["href"])
    assert reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["content-disposition"] == "attachment"
    return anchor["download"], reply.content


def image_of(client, page):
    return Image.open(io.BytesIO(client.get(page.img["src"]).content))


def test_a_pdf_opens_at_the_quotes_page_with_its_line_boxed(desk, client, view):
    data = pdf_of(["The council met on Monday.", FINES, "Nothing else was decided."])
    add(desk, File("minutes.pdf", data))
    page = view(address := link(desk))
    assert (page.find("input", {"name": "page"})["value"], texts(page, "mark")) == ("2", [FINES])
    image, box = image_of(client, page).convert("L"), page.select_one("rect#quote")
    left, top, width, height = (float(box[n][:-1]) / 100 for n in ("x", "y", "width", "height"))
    ink = image.point(lambda level: 255 * (level < 128)).getbbox()
    assert [edge / size for edge, size in zip(ink, image.size * 2, strict=True)] == pytest.approx(
        [left, top, left + width, top + height], abs=0.01
    )
    following = view(address.removesuffix("#quote") + page.find("a", rel="next")["href"])
    assert texts(following, ".block, rect.quoted") == ["Nothing else was decided."]
    assert download(client, page) == ("minutes.pdf", data)
    assert client.get(page.img["src"][:-1] + "4").status_code == 404


def test_a_sheet_opens_at_the_quoted_cells_and_links_its_other_tabs(desk, view):
    book = Workbook()
    book.active.title = "Parks"
    for row in (["Park", "Trees"], ["Elm Green", 40], ["Oak Field", 55]):
        book.active.append(row)
    fines = book.create_sheet("Fines")
    for row in (["Town", "Fines"], *([f"Ostby {n}", n] for n in range(300)), ["Quarle", 900]):
        fines.append(row)
    book.save(saved := io.BytesIO())
    add(desk, File("council.xlsx", saved.getvalue()))
    page = view(address := link(desk, "Quarle fines 900."))
    assert texts(page, "thead th") == ["Row", "Town", "Fines"]
    assert texts(page, "tr.found .gutter, mark, [aria-current]") == [
        "Fines",
        "302",
        "Quarle",
        "900",
    ]
    parks = view(address.removesuffix("#quote") + page.find("a", string="Parks")["href"])
    assert texts(parks, "tbody td") == ["2", "Elm Green", "40", "3", "Oak Field", "55"]


def test_turns_notes_and_caveats_are_shown_and_a_quote_names_its_speaker(desk, view):
    spoken = ((0, Location(start_s=65, end_s=70, is_ocr=True)),)
    blocks = (
        Block(FINES, spoken, "turn", "Ann Lee"),
        Block("☐ Paid in full", kind="form_field", caveat="its box is not ticked"),
    )
    notes = ("Page 2 could not be read.",)
    hearing = Document(id="a/b c?", title="Hearing", name="h.vtt", blocks=blocks, notes=notes)
    desk.library.add_documents([hearing])
    page = view("/documents/a%2Fb%20c%3F")
    assert texts(page, ".notes li, .speaker, .caveat") == [
        "Page 2 could not be read.",
        "00:01:05 Ann Lee",
        "This was not used, because its box is not ticked.",
    ]
    result = desk.checks.check(Claim(FINES))
    quote = texts(shown(result), "figure.quote")[0]
    assert all(words in quote for words in ("Ann Lee", "h.vtt", "read by OCR"))
    assert "/checks/" not in desk.exports.export([result.check_id], Format.HTML)


def mail(**attached):
    message = EmailMessage()
    message["Subject"], message["From"] = "Papers", "Ann Lee <ann@example.org>"
    message.set_content("The papers are attached.")
    for name, text in attached.items():
        message.add_attachment(text, filename=f"{name}.txt")
    return File("papers.eml", message.as_bytes())


def test_a_mail_and_its_attachments_link_to_each_other_in_each_version(desk, client, view):
    doc_id = add(desk, mail(agenda="The roads come first.", fines=FINES))
    address = link(desk)
    add(desk, mail(agenda="The parks come first."), replaces=doc_id)
    assert texts(view(f"/documents/{doc_id}"), ".attachments a") == ["agenda.txt"]
    page = view(address)
    assert (texts(page, "mark"), download(client, page)[0]) == ([FINES], "fines.txt")
    former = view(page.find("a", string="papers.eml")["href"])
    agenda = view(former.find("a", string="agenda.txt")["href"])
    assert texts(agenda, ".block") == ["The roads come first."]


def test_each_page_of_a_tiff_is_shown(desk, client, view):
    first, second = (Image.linear_gradient("L").resize(size) for size in ((90, 60), (40, 80)))
    first.save(saved := io.BytesIO(), "TIFF", save_all=True, append_images=[second])
    scan = File("scan.tif", saved.getvalue())
    check = desk.checks.check(desk.checks.claim_of(CheckRequest(FINES, files=[scan])))
    given = shown(check).find("a", string="See it larger")["href"]
    for address in (f"/documents/{add(desk, scan)}", given):
        sizes = [image_of(client, view(f"{address}?page={n}")).size for n in (1, 2)]
        assert sizes == [(90, 60), (40, 80)]


def test_a_quote_opens_the_version_that_it_was_taken_from(desk, client, view):
    doc_id, address = add(desk, NOTICE), link(desk)
    assert texts(view(address), ".notice") == []
    add(desk, File("notice.txt", b"Quarle issued 9 fines in May."), replaces=doc_id)
    page = view(address)
    assert (texts(page, "mark"), download(client, page)) == ([FINES], ("notice.txt", NOTICE.data))
    assert "version 1, which has been replaced" in page.select_one(".notice").text
    present = view(page.find("a", string="Open the present version")["href"])
    assert texts(present, ".block") == ["Quarle issued 9 fines in May."]
    desk.library.bring_back(doc_id, 1)
    assert texts(view(address), ".notice, mark") == [
        "This version was put in the library after the check.",
        FINES,
    ]
    desk.library.bring_back(doc_id, 2)
    desk.library.remove_version(doc_id, 1, OWNER)
    assert "version that was quoted is no longer" in view(address).select_one(".notice").text


def test_a_quote_whose_words_are_gone_opens_at_its_page_and_says_so(desk, view):
    add(desk, File("minutes.pdf", pdf_of(["The council met on Monday.", FINES])))
    page = view(link_to_altered(desk, text="Quarle issued Ostby had 90 fines."))
    assert (page.find("input", {"name": "page"})["value"], texts(page, "mark")) == ("2", [])
    assert "exact words were not found" in page.select_one(".notice").text
    assert texts(page, "blockquote") == ["Quarle issued Ostby had 90 fines."]


def test_a_removed_document_leaves_its_excerpt_and_an_erased_one_nothing(desk, client, view):
    doc_id, address = add(desk, NOTICE), link(desk)
    file = view(address).find("a", string="Download")["href"]
    desk.library.remove([doc_id], OWNER)
    page = view(address)
    assert "removed from the library" in page.select_one(".notice").text
    assert (texts(page, "mark"), client.get(file).status_code) == ([FINES], 404)
    assert "no document" in view(f"/documents/{doc_id}", 404).text
    desk.library.remove([doc_id], OWNER, everywhere=True)
    assert texts(view(address, 404), ".problem") == ["This quote was erased with its document."]
    assert "notice.txt" not in desk.history.search()[0].model_dump_json()


def test_an_online_quote_shows_what_was_kept_and_links_to_its_source(desk, view):
    add(desk, NOTICE)
    url = "https://example.org/fines"
    page = view(link_to_altered(desk, doc_id=url, url=url, fetched_at=now()))
    assert "keeps no copy" in page.select_one(".notice").text
    assert (texts(page, "mark"), page.find("a", string=url)["href"]) == ([FINES], url)


def test_what_was_given_with_a_claim_opens_without_the_library(desk, client, view):
    page = view(link(desk, files=[papers := mail(fines=FINES)]))
    assert (texts(page, "mark"), download(client, page)[0]) == ([FINES], "fines.txt")
    covering = view(page.find("a", string="papers.eml")["href"])
    assert download(client, covering) == ("papers.eml", papers.data)
    pasted = view(link(desk, evidence=[FINES]))
    assert (texts(pasted, "h1, mark"), pasted.find("a", string="Download")) == (
        ["Your evidence", FINES],
        None,
    )


def test_a_pdf_whose_file_was_never_kept_is_shown_as_text_under_its_page_numbers(desk, view):
    blocks = (Block(FINES, ((0, Location(page=7)),)),)
    desk.library.add_documents([Document(id="old", name="old.pdf", blocks=blocks)])
    page = view(link(desk))
    assert (texts(page, ".page-break, mark"), page.img) == (["Page 7", FINES], None)
    assert "Add the file again" in page.text


def test_a_long_document_is_loaded_once_until_it_changes_or_goes(desk, view):
    desk.library.add_documents([Document.plain("word " * 41_000, id="book", title="Draft")])
    assert desk.viewer.open_document("book").document is desk.viewer.open_document("book").document
    desk.library.edit("book", Details(title="Final"))
    assert texts(view("/documents/book?page=2"), "h1") == ["Final"]
    desk.library.remove(["book"], OWNER)
    assert "no document" in view("/documents/book", 404).text


def test_a_documents_words_stay_text(desk, client, view):
    markup = '"><script>alert(1)</script><img src=x>'
    details = dict.fromkeys(("title", "name", "publisher", "speaker"), markup)
    blocks = (Block(markup, kind="heading"), Block(markup, speaker=markup, caveat=markup))
    document = Document(id="d", url="javascript:alert(1)", blocks=blocks, **details)
    desk.library.add_documents([document])
    page = view("/documents/d")
    assert page.select("script, img, [href^=javascript]") == []
    assert texts(page, "h1, h2") == [markup, markup]
    policy = client.get("/documents/d").headers["content-security-policy"]
    assert policy.startswith("default-src 'none';")
    assert "unsafe" not in policy


def test_a_bad_address_gets_a_page_that_says_why(desk, view):
    doc_id = add(desk, NOTICE)
    assert "no replaced version 4" in view(f"/documents/{doc_id}?version=4", 404).text
    assert "integer" in view(f"/documents/{doc_id}?page=last", 422).text
    assert "no check" in view("/checks/none/quotes/e1", 404).text


def test_a_stranger_signs_in_first_and_then_gets_the_document(desk, stranger):
    address = f"/documents/{add(desk, NOTICE)}?page=1"
    assert stranger.get(f"/originals/{NOTICE.digest}").status_code == 401
    form = stranger.get(address)
    assert (form.url.path, FINES in form.text) == ("/sign-in", False)
    secret = {"password": desk.secret.read()}
    assert FINES in stranger.post(form.url, data=secret).text
    elsewhere = stranger.post("/sign-in?next=//example.org", data=secret, follow_redirects=False)
    assert elsewhere.headers["location"] == "/"
