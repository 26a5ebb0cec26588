"""A story on the page, from the pasted draft to the export."""

import re

import docx
import pytest
from playwright.sync_api import expect

from benchmarks.screenshots import post, saved
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from storage.accounts import OWNER
from tests.ui.filling import upload
from tests.ui.pages.browsing import HOSTILE, PASSWORD, button, open_tab, press, sign_in
from ui.services.stories import TypedDetails

SOURCE = """Harbour report

Mia Vossberg has run the Quarle dock since 2019. The Quarle dock has two cranes.

The Quarle dock handled 4,100 ships in 2024. Mia Vossberg earns £90,000 a year.
"""
DRAFT = (
    "Mia Vossberg has run the Quarle dock since 2019. She earns £90,000 a year. "
    "The Quarle dock handled 1,400 ships in 2024. A third crane will arrive in May. Who will pay?"
)


def sentence(page, words):
    return page.locator(".draft .sentence", has_text=words)


def is_marked(page, words, name):
    expect(sentence(page, words)).to_have_class(re.compile(rf"\b{name}\b"))


def is_done(page):
    expect(page.locator(".toolbar .standing")).to_contain_text(re.compile("open|signed off"))


def open_claim(page, words):
    sentence(page, words).click()
    expect(page.locator(".evidence .claim")).to_contain_text(words)
    return page.locator(".evidence")


@pytest.fixture
def open_story(page, served, address, no_earlier_checks):
    """Opens a new story that searches only its own source."""

    def open_story(draft=DRAFT):
        source, typed = File("harbour.txt", SOURCE.encode()), TypedDetails(only_sources=True)
        story = served.stories.start(draft, OWNER, typed, [source])
        page.goto(f"{address}/?story={story.id}")
        is_done(page)
        return story

    return open_story


def test_two_colleagues_take_a_story_through_a_reload_and_a_restart(blank_page, desk, serve):
    for name in ("ana", "ben"):
        desk.accounts.put(name, PASSWORD, is_admin=name == "ana")
    ana, ben = blank_page, blank_page.context.browser.new_page()
    with serve() as (address, server):
        sign_in(ana, address, "ana")
        ana.get_by_label("Draft", exact=True).fill(DRAFT)
        ana.reload()
        expect(ana.get_by_label("Draft", exact=True)).to_have_value(DRAFT)
        source = {"name": "harbour.txt", "mimeType": "text/plain", "buffer": SOURCE.encode()}
        ana.locator("#story-sources input[type=file]").set_input_files(source)
        expect(ana.locator("#story-sources .file-preview")).to_be_visible()
        button(ana, "Check the story").click()
        expect(ana.locator(".draft")).to_have_text(DRAFT)
        server.kill()
    assert desk.stories.store.latest()[0].is_running

    with serve():
        is_done(ana)
        is_marked(ana, "She earns", "supported")
        is_marked(ana, "Who will pay", "passed-over")
        evidence = open_claim(ana, "1,400 ships")
        expect(evidence.locator(".difference mark")).to_have_text(["1,400", "4,100"])
        button(evidence, "Confirm").click()
        expect(evidence.locator(".verdict")).to_contain_text("ana confirmed")

        sign_in(ben, ana.url, "ben")
        expect(ben.locator(".evidence .claim")).to_contain_text("1,400 ships")
        ben.get_by_text("Comment", exact=True).click()
        ben.get_by_label("Your comment").fill(f"The digits are swapped. {HOSTILE}")
        button(ben, "Add the comment").click()
        expect(evidence.locator(".comments")).to_contain_text(f"swapped. {HOSTILE}")
        button(open_claim(ben, "since 2019"), "Sign off").click()
        expect(ana.locator(".toolbar")).to_contain_text("3 of 4 open")

        ana.get_by_role("link", name="Edit the draft").click()
        ana.locator(".editor textarea").fill(mended := DRAFT.replace("1,400", "4,100"))
        ana.reload()
        expect(ana.locator(".editor textarea")).to_have_value(mended)
        button(ana, "Save, and check what changed").click()
        is_marked(ben, "4,100 ships", "supported")
        expect(open_claim(ana, "4,100 ships")).to_contain_text("Reopened")
        expect(evidence.locator(".comments")).to_contain_text("The digits are swapped.")
        expect(open_claim(ana, "since 2019")).to_contain_text("Signed off by ben")
        assert desk.history.count() == 5

        with ana.expect_download() as download:
            ana.get_by_role("link", name="Word file").click()
        comments = list(docx.Document(download.value.path()).comments)
        assert len(comments) == 4
        assert "Signed off by ben" in comments[0].text
        ana.go_back()
        ana.get_by_role("link", name="All stories").click()
        expect(ana.locator("#story a.row:has(.shares)")).to_contain_text("3 of 4 open")
        assert ana.evaluate("window.hacked") is None


def test_a_story_is_worked_through_by_keyboard_alone(page, served, open_story):
    story, keys, evidence = open_story(), page.keyboard, page.locator(".evidence")
    keys.press("n")
    expect(evidence.locator(".claim")).to_contain_text("1,400 ships")
    keys.press("e")
    keys.press("ControlOrMeta+a")
    keys.type("The Quarle dock handled 4,100 ships in 2024.")
    keys.press("ControlOrMeta+Enter")
    is_marked(page, "4,100 ships", "supported")
    keys.press("c")
    expect(evidence.locator(".verdict")).to_contain_text("confirmed the model")
    keys.press("s")
    expect(evidence.locator(".signed")).to_be_visible()

    keys.press("n")
    expect(evidence.locator(".claim")).to_contain_text("third crane")
    keys.press("x")
    keys.press("ArrowLeft")
    press(page, evidence.get_by_label("Note"), "End")
    keys.type("The order was cancelled, says Jack.")
    keys.press("ControlOrMeta+Enter")
    is_marked(page, "third crane", "refuted")
    expect(page.locator(".toolbar")).to_contain_text("1 refuted")
    keys.press("m")
    keys.type("Can we cut this?")
    keys.press("ControlOrMeta+Enter")
    expect(evidence.locator(".comments")).to_contain_text("Can we cut this?")

    keys.press("j")
    expect(evidence.locator("h2")).to_have_text("Question")
    keys.press("k")
    keys.press("k")
    expect(evidence.locator(".claim")).to_contain_text("4,100 ships")
    keys.press("Escape")
    expect(evidence).to_contain_text("Signed off (1)")
    press(page, page.get_by_role("link", name="All stories"))
    expect(page.locator("#story a.row:has(.shares)").first).to_contain_text("3 of 4 open")
    claims = served.stories.store.get(story.id).claims
    assert [claim.is_reviewed for claim in claims] == [False, False, True, True]


def test_the_marks_follow_a_passage_a_source_a_colleague_and_a_deletion(page, served, open_story):
    story = open_story()
    evidence = open_claim(page, "third crane")
    evidence.get_by_text("Add a passage").click()
    evidence.get_by_label("Passage").fill("A third crane will arrive at the dock in May.")
    button(evidence, "Check with this passage").click()
    is_marked(page, "third crane", "supported")
    expect(evidence.locator(".changes")).to_contain_text("The verdict changed")

    checked = served.stories.store.get(story.id).claims[0].check_id
    served.reviews.flag(checked, OWNER, Verdict.REFUTED)
    is_marked(page, "since 2019", "refuted")
    page.on("dialog", lambda dialog: dialog.accept())
    button(open_claim(page, "since 2019"), "Delete").click()
    is_marked(page, "since 2019", "neutral")
    button(evidence, "Check this sentence").click()
    is_marked(page, "since 2019", "supported")

    page.get_by_text("Sources (1)").click()
    button(page, "Take out of the story").click()
    is_marked(page, "She earns", "not_enough_evidence")
    with page.expect_file_chooser() as chooser:
        button(page, "Add files…").click()
    wages = b"Mia Vossberg earns 70,000 pounds a year."
    chooser.value.set_files({"name": "wages.txt", "mimeType": "text/plain", "buffer": wages})
    is_marked(page, "She earns", "refuted")


def test_a_reading_is_corrected_and_any_words_are_checked(page, open_story):
    open_story("Cranes 🏗 matter here. " + DRAFT)
    evidence = open_claim(page, "She")
    expect(evidence.locator(".claim")).to_have_text("She [Mia Vossberg] earns £90,000 a year.")
    evidence.get_by_text("Correct how it was read").click()
    evidence.get_by_label("What is checked").fill("Ann Tarn earns £90,000 a year.")
    button(evidence, "Check it this way").click()
    is_marked(page, "She earns", "not_enough_evidence")

    sentence(page, "since 2019").evaluate(
        "(mark) => getSelection().setBaseAndExtent(mark.firstChild, 0, mark.firstChild, 36)"
    )
    button(page, "Check the selected words").click()
    expect(evidence.locator("h2")).to_contain_text("Supported")
    expect(evidence.locator(".claim")).to_have_text("Mia Vossberg has run the Quarle dock")


def test_a_click_keeps_the_readers_place_at_a_desk_and_on_a_phone(page, served, address):
    draft = "\n\n".join(f"Will the dock open on day {day}?" for day in range(1, 90))
    page.goto(f"{address}/?story={served.stories.start(draft, OWNER).id}")
    for width, day in ((1280, "day 60?"), (390, "day 70?")):
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("top => scrollBy(0, top - 200)", sentence(page, day).bounding_box()["y"])
        before = sentence(page, day).bounding_box()
        expect(open_claim(page, day).locator(".claim")).to_be_in_viewport()
        expect(button(page, "Next sentence")).to_be_in_viewport()
        assert sentence(page, day).bounding_box() == before
        open_tab(page, "Library")
        open_tab(page, "Stories")
        expect(page.locator(".evidence .claim")).to_contain_text(day)


def test_the_story_asks_once_whether_a_document_like_it_is_a_source(page, served, address):
    said = [
        "The Ostrey lifeboat was launched 31 times in 2024, and its crew rescued 44 people.",
        "The Ostrey lifeboat station will be rebuilt on the north pier at a cost of £2 million.",
        "The Ostrey lifeboat has a volunteer crew of 23, who train every Tuesday evening.",
    ]
    upload(served, "release.txt", " ".join([*said, "For more, ring the press office."]))
    draft = " ".join(said).replace("23", "32")
    page.goto(f"{address}/?story={served.stories.start(draft, OWNER).id}")
    is_done(page)
    is_marked(page, "crew of 32", "refuted")
    is_marked(page, "31 times", "not_enough_evidence")
    button(page.locator(".questions"), "It is a source").click()
    is_marked(page, "31 times", "supported")
    page.reload()
    is_done(page)
    expect(page.locator(".questions button")).to_have_count(0)


def test_a_draft_that_a_colleague_has_saved_since_is_not_replaced_unasked(page, served, open_story):
    story = open_story("Is the dock open?\n\nThe Quarle dock has two cranes.")
    page.get_by_role("link", name="Edit the draft").click()
    page.locator(".editor textarea").fill("Is the dock shut?")
    page.go_back()
    served.stories.save(story.id, "Is the dock busy?", OWNER)
    expect(page.locator(".draft")).to_have_text("Is the dock busy?")
    page.get_by_role("link", name="Edit the draft").click()
    expect(page.locator(".editor textarea")).to_have_value("Is the dock shut?")
    expect(page.locator(".editor")).to_contain_text("has saved version 2 since you began")
    page.on("dialog", lambda dialog: dialog.accept())
    button(page, "Save mine in its place").click()
    expect(page.locator(".draft")).to_have_text("Is the dock shut?")
    page.get_by_text("Versions (3)").click()
    button(page, "Bring it back").first.click()
    expect(page.locator(".draft")).to_have_text("Is the dock busy?")


def test_a_screenshot_is_a_draft_and_a_private_address_is_refused(page, site):
    open_tab(page, "Stories")
    button(page, "Check the story").click()
    expect(page.locator("#started").get_by_role("alert")).to_contain_text("The draft is empty")
    picture = {"name": "post.png", "mimeType": "image/png", "buffer": saved(post()).data}
    page.locator("#draft-file input[type=file]").set_input_files(picture)
    expect(page.locator("#draft-file .file-preview")).to_be_visible()
    button(page, "Check the story").click()
    is_done(page)
    expect(page.locator(".questions")).to_contain_text("read from post.png by OCR")
    expect(page.locator(".draft")).to_contain_text("fares will rise")
    expect(page.locator(".draft .supported")).to_have_count(0)

    page.go_back()
    page.get_by_label("Draft", exact=True).fill(site({}).url)
    button(page, "Check the story").click()
    expect(page.locator("#started").get_by_role("alert")).to_contain_text("127.0.0.1")
