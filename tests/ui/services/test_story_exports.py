"""A story as a Word file with comments, and as one report."""

import io

import docx
import pytest
from bs4 import BeautifulSoup
from docx.enum.text import WD_COLOR_INDEX

from engine.domain.verdicts import Verdict
from tests.ui.services.drafting import CRANES, FERRY, MARIA, PEARS, TOM, checked, finished
from ui.services.exports import StoryFormat

pytestmark = pytest.mark.usefixtures("quickly")

MARKUP = "</w:t><script>alert(1)</script> & {{ 7 * 7 }}"


@pytest.fixture
def story(desk):
    """The model's first verdict is corrected and signed, and nobody has looked at the others."""
    story = checked(desk, f"{CRANES} {FERRY}\n\nWhy is that so? {PEARS}")
    cranes = story.claims[0]
    desk.reviews.flag(cranes.check_id, TOM, Verdict.REFUTED, "One was sold.", "Outdated")
    desk.story_claims.sign_off(story.id, cranes.id, MARIA)
    desk.story_claims.comment(story.id, cranes.id, "I rang the port.", MARIA)
    return finished(desk, story)


def word_file(desk, story):
    return docx.Document(io.BytesIO(desk.exports.story(story, StoryFormat.DOCX)))


def report(desk, story):
    return BeautifulSoup(desk.exports.story(story, StoryFormat.HTML), "html.parser")


def commented_words(document):
    """The words between the start and the end of each comment."""
    spans, opened = {}, set()
    for element in document.element.body.iter():
        tag, key = element.tag.rpartition("}")[2], next(iter(element.attrib.values()), None)
        if tag in ("commentRangeStart", "commentRangeEnd"):
            opened ^= {key}
        for key in opened if tag == "t" else ():
            spans[int(key)] = spans.get(int(key), "") + element.text
    return [spans[comment.comment_id] for comment in document.comments]


def test_the_word_file_is_the_draft_with_a_comment_on_each_claim(desk, story):
    desk.story_claims.select(story.id, 4, len(f"{CRANES} The Ostby"), TOM)
    document = word_file(desk, finished(desk, story))
    assert "\n\n".join(paragraph.text for paragraph in document.paragraphs) == story.draft
    assert commented_words(document) == [CRANES, f"{CRANES[4:]} The Ostby", FERRY, PEARS]
    colours = {
        run.text: run.font.highlight_color for run in document.paragraphs[1].runs if run.text
    }
    assert colours == {"Why is that so? ": None, PEARS: WD_COLOR_INDEX.YELLOW}


def test_a_comment_leads_with_the_decision_and_has_no_stance_that_it_overruled(desk, story):
    corrected, unread, _ = word_file(desk, story).comments
    assert (corrected.author, unread.author) == ("tom", "factdesk")
    assert corrected.text.splitlines() == [
        "Refuted: Outdated",
        "Decided by tom.",
        "One was sold.",
        "Signed off by maria.",
        "Comment by maria: I rang the port.",
        f"Read: “{CRANES}” (port)",
    ]
    assert "which no person has confirmed" in unread.text
    assert unread.text.endswith("“The Ostby ferry is not painted yellow.” (boats)")


def test_the_report_has_the_decisions_and_quotes_and_no_stance_that_was_overruled(desk, story):
    page = report(desk, story)
    for unseen in page.select("style"):
        unseen.decompose()
    text = " ".join(page.text.split())
    for said in ("Decided by tom", "Signed off by maria", "I rang the port.", "is not painted"):
        assert said in text
    assert "Supports" not in text and "Supported" not in text
    assert not page.select("script, link, [src^=http]")


def test_what_people_wrote_stays_text_and_an_unchecked_claim_says_so(desk):
    story = desk.stories.start(draft := f"The sign said {MARKUP} in red\x01\ufffe.", MARIA)
    desk.story_claims.comment(story.id, story.claims[0].id, MARKUP, TOM)
    story = desk.stories.cancel(story.id)
    document, page = word_file(desk, story), report(desk, story)
    assert document.paragraphs[0].text.startswith(draft[:-3])
    (comment,) = document.comments
    assert comment.text.startswith("Not checked") and comment.text.endswith(MARKUP)
    assert (page.select("script"), f"The sign said {MARKUP}" in page.text) == ([], True)
