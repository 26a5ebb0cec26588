import datetime as dt
import json

import pytest

from engine.domain.blocks import Block
from engine.domain.errors import FactdeskError
from engine.ingest.content import from_properties
from engine.language.written_dates import dateline, parse_date
from tests.engine.ingest.markup.samples import read

MARCH_3 = dt.date(2025, 3, 3)
TEXT = "<p>The dock sank.</p>"


@pytest.mark.parametrize(
    "opening",
    [
        "Dues\n3 March 2025",
        "Monday, March 3rd, 2025",
        "Updated March 3, 2025",
        "Last updated: 3 Mar 2025 at 10:15 GMT",
        "FOR IMMEDIATE RELEASE      March 3, 2025",
        "For immediate release:\nMarch 3, 2025",
        "Argued October 5, 2024—Decided March 3, 2025",
        "No. 363A14 Filed 3 March 2025",
        "Published 3 March 2025\nLast updated 9 May 2025",
        "By Mia Voss | March 3, 2025 | 4 min read",
        "Posted on 2025-03-03 by Mia Voss",
        "To: All staff\nDate: 3 March 2025",
        "Hearing date: 9 May 2025\nBrussels, 3 March 2025",
        "QUARLE, March 3, 2025 (Port Wire) - Dues rose on 1 May 2024, the port said.",
        "Agenda\nMarch 3, 2025\nLicence Hearing, March 1, 2025\n1. The Anchor\nDate: 1/21/25",
        "HEARING HELD MARCH 3, 2025",
        "CITY COUNCIL MEETING Monday, March 3, 2025",
    ],
)
def test_a_document_states_its_own_date(opening):
    assert dateline(f"{opening}\n\nThe dock opened on 2 June 1990.") == MARCH_3


@pytest.mark.parametrize(
    "opening",
    [
        "The dock sank on March 3, 2025.",
        "The rule took effect on\n3 March 2025.",
        "The report, published March 3, 2025, is wrong.",
        "Prisoner Released March 3, 2025",
        "Date of birth: 3 March 1980",
        "Effective Date: March 3, 2025",
        "Deadline:\n3 March 2025",
        "For the year ended\n31 March 2025",
        "3 March 2025 – The dock sinks",
        "3 March 2025\nThe dock sinks.\n9 May 2025\nIt is raised.",
        "Date: 2025-03-03; Fines: 9",
        "Hearing Set For Monday, March 3, 2025",
        "Date: 1/21/25: Incident 38: Drinks served after hours",
        "04-23-3012",
        "03/04/2025",
    ],
)
def test_an_events_date_or_an_impossible_one_is_not_the_documents(opening):
    assert dateline(opening) is None


@pytest.mark.parametrize(
    "written",
    ["2024-03-14", "2024/3/14", "14 March 2024", "Mar 14, 2024", "14/03/2024", "3/14/2024"],
)
def test_dates_in_any_plain_spelling(written):
    assert parse_date(written) == dt.date(2024, 3, 14)


@pytest.mark.parametrize("written", ["03/04/2024", "soon", "March", "2024-13-01"])
def test_an_unclear_date_is_refused(written):
    with pytest.raises(FactdeskError, match="YYYY-MM-DD"):
        parse_date(written)


@pytest.mark.parametrize(
    "junk",
    [
        "about:blank",
        "https://port.example/a?b=1",
        r"C:\Users\mia\Dues report",
        "/home/mia/dues",
        "Slide 1",
        "Document1",
        "Untitled document",
        "PowerPoint Presentation",
        "Microsoft Word - dues_v3.doc",
        "Dues final.docx",
        "(anonymous)",
        "20240314",
        "IF12345",
        "[Type the document title]",
    ],
)
def test_a_junk_title_gives_way_to_the_opening_heading(junk):
    blocks = [Block("Port dues", kind="heading", level=1), Block("They rose.")]
    assert from_properties(blocks, junk, "").title == "Port dues"
    assert from_properties(blocks[1:], junk, "").title == ""


@pytest.mark.parametrize("title", ["Budget 2025", "COVID-19", "Home Office accounts", "Dues"])
def test_a_real_title_stays_and_a_programs_name_is_no_author(title):
    content = from_properties([Block("They rose.")], title, "Microsoft Office User")
    assert (content.title, content.date, content.publisher) == (title, None, "")


@pytest.mark.parametrize(
    ("head", "date"),
    [
        ('<meta name="created" content="2025-03-03">', None),
        ("<p>Dues rose.</p>" * 30 + "<p>Last update: March 3, 2025</p>", MARCH_3),
        ('<meta name="date" content="3012-04-23">', None),
        ('<article><header><time datetime="2025-03-03T10:00Z">Today</time></header>', MARCH_3),
        ('<p>It sank on <time datetime="2025-03-03">Monday</time>.</p>', None),
        (
            '<script type="application/ld+json">'
            '{"@type": ["NewsArticle"], "datePublished": "2025-03-03"}</script>',
            MARCH_3,
        ),
    ],
)
def test_a_pages_date(head, date):
    assert read("a.html", head + TEXT).date == date


def test_a_pages_title_is_parted_from_its_sites_name():
    document = read("a.html", f"<title>Dues rise - Port News</title><h1>Dues rise</h1>{TEXT}")
    assert (document.title, document.publisher) == ("Dues rise", "Port News")


@pytest.mark.parametrize(
    ("head", "url"),
    [
        ("<title>Did the dock sink? | Snopes.com</title>", ""),
        ("<title>PolitiFact | The dock sank</title>", ""),
        ("<title>The dock sank - Quarle Fact Check</title>", ""),
        ("<title>Fact check: the dock sank</title>", ""),
        ("<h1>FACT FOCUS: The dock</h1>", ""),
        ("<title>Fact-checking the mayor’s speech</title>", ""),
        ('<meta property="og:site_name" content="Full Fact">', ""),
        ('<header><a href="/">Quarle FactCheck</a></header>', ""),
        ('<link rel="canonical" href="https://www.snopes.com/dock">', ""),
        ("", "https://factcheck.port.example/dock"),
        ("", "https://port.example/fact-check/dock"),
        ("<h3>Claim</h3><p>It sank.</p><h3>Rating</h3><p>Mostly true</p>", ""),
        ("<p><b>Our verdict:</b> Misleading. It floats.</p>", ""),
        ('<div class="rating-box"><img alt="False"></div>', ""),
    ],
)
def test_a_fact_checkers_page_is_a_fact_check(head, url):
    assert read("a.html", head + TEXT, url).kind == "fact_check"


@pytest.mark.parametrize(
    ("head", "url"),
    [
        (
            "<title>Meta ends fact-checking | Port News</title>",
            "https://a.example/ends-fact-checking",
        ),
        ("<title>Snopes lays off staff - Port News</title>", ""),
        ("<title>Fact-checkers lose funding</title>", ""),
        ("<title>Port News | Why we need fact-checking</title>", ""),
        ('<header><a href="/">Port News</a><a href="/f">Fact check</a></header>', ""),
        ("<p>Snopes rated the claim false in a fact check.</p>", ""),
        ("<p>Verdict: guilty.</p><p>Rating: 4 stars</p>", ""),
    ],
)
def test_an_article_that_mentions_fact_checks_is_evidence(head, url):
    assert read("a.html", head + TEXT, url).kind == "text"


def test_a_rating_box_gives_the_rating():
    assert read("a.html", "<p>Claim: It sank.<p>Verdict: Mostly False").rating == "Mostly False"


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
    page = f'<script type="application/ld+json">{markup}</script>{TEXT}'
    for name, data in (("a.json", markup), ("a.html", page)):
        found = read(name, data)
        details = (found.kind, found.text, found.publisher, found.rating)
        assert details == ("fact_check", "The dock sank.", "Checkers", "False")


def test_a_claim_with_our_verdict_in_any_words_is_a_fact_check():
    page = "<h3>{}</h3><p>Bicycles are banned.</p><h3>Our verdict</h3><p>No ban exists.</p>"
    assert read("a.html", page.format("What was claimed")).kind == "fact_check"
    assert read("a.html", page.format("The film")).kind == "text"


@pytest.mark.parametrize(
    ("site", "kind"),
    [("TruthCheck Kenya", "fact_check"), ("FactWatch", "fact_check"), ("Port Watch", "text")],
)
def test_a_sites_name_may_say_that_it_checks_facts_in_other_words(site, kind):
    assert read("a.html", f'<div id="header">{site}</div><p>Ballots were burned.</p>').kind == kind


@pytest.mark.parametrize(
    "front",
    [
        '+++\ntitle = "Dues"\ndate = 2025-03-03\n+++',
        "---\ntitle: Dues\n\npubDate: 3 March 2025\n---",
    ],
)
def test_front_matter_may_be_toml_or_say_published(front):
    document = read("a.md", f"{front}\nThe dock sank.")
    assert (document.title, document.date, document.text) == ("Dues", MARCH_3, "The dock sank.")


@pytest.mark.parametrize(
    "name",
    ["<title>Dock | RumourWatch</title>", "<footer>© 2025 Quarle Fact Check. Ask us.</footer>"],
)
def test_a_checkers_name_may_stand_only_in_the_title_or_the_copyright(name):
    assert read("a.html", TEXT + name).kind == "fact_check"
