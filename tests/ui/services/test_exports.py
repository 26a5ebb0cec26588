import csv
import io
import json
import re

import pytest
from PIL import Image

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER, Person
from storage.newsroom import Newsroom
from ui.services.exports import Format

CLAIM = "The Quarle dock has two cranes."
MARIA = Person("maria", is_admin=False)


def check(desk, claim=CLAIM, **fields):
    return desk.checks.check(desk.checks.claim_of(CheckRequest(claim, [claim], **fields)))


def photo_with_a_position():
    (exif := Image.Exif())[0x8825] = {1: "N", 2: (51.0, 30.0, 0.0), 3: "E", 4: (7.0, 15.0, 0.0)}
    Image.radial_gradient("L").save(data := io.BytesIO(), "JPEG", exif=exif)
    return File("dock.jpg", data.getvalue())


def test_a_csv_has_a_row_for_each_check_and_says_who_decided(desk):
    ids = [check(desk).check_id for _ in range(2)]
    desk.reviews.flag(ids[1], MARIA, Verdict.REFUTED, "One is sold.")
    rows = list(csv.DictReader(io.StringIO(desk.exports.export(ids, Format.CSV))))
    assert [(row["check_id"], row["verdict"], row["model_verdict"]) for row in rows] == [
        (ids[0], "supported", "supported"),
        (ids[1], "refuted", "supported"),
    ]
    assert "no person has confirmed" in rows[0]["decided_by"]
    assert "maria" in rows[1]["decided_by"]
    assert (rows[1]["note"], CLAIM in rows[1]["quotes"]) == ("One is sold.", True)


def test_a_claim_review_names_the_speaker_the_newsroom_and_the_rating(desk):
    desk.exports.name_newsroom(Newsroom(name=" Quarle Post ", url="https://post.example"), OWNER)
    check_id = check(desk, speaker="Tom Berg", date="2024-05-02").check_id
    desk.reviews.flag(check_id, MARIA, Verdict.REFUTED, rating="Misleading")
    review = json.loads(desk.exports.export([check_id], Format.CLAIMREVIEW, "https://a.example/1"))
    assert (review["claimReviewed"], review["url"]) == (CLAIM, "https://a.example/1")
    assert review["itemReviewed"]["author"]["name"] == "Tom Berg"
    assert review["itemReviewed"]["datePublished"] == "2024-05-02"
    author = {"@type": "Organization", "name": "Quarle Post", "url": "https://post.example"}
    assert review["author"] == author
    scale = {"alternateName": "Misleading", "ratingValue": 2, "worstRating": 1, "bestRating": 5}
    assert review["reviewRating"].items() >= scale.items()


@pytest.mark.parametrize("url", ["", "https://a.example/1#top", "https://[a", "https://a℀b/1"])
def test_each_claim_review_has_an_address_of_its_own(desk, url):
    first, second = (check(desk).check_id for _ in range(2))
    reviews = json.loads(desk.exports.export([first, second, first], Format.CLAIMREVIEW, url))
    assert len({review["url"] for review in reviews}) == len(reviews) == 2
    assert all(review["url"].startswith(url.partition("#")[0]) for review in reviews)


def test_a_claim_review_has_no_word_of_the_model_or_of_who_flagged_it(desk):
    ids = [check(desk).check_id for _ in range(3)]
    desk.reviews.flag(ids[1], MARIA, Verdict.REFUTED)
    desk.reviews.flag(ids[2], MARIA, Verdict.NOT_ENOUGH_EVIDENCE)
    written = desk.exports.export(ids, Format.CLAIMREVIEW)
    assert re.findall("model|confidence|%|maria", written.lower()) == []
    values = [review["reviewRating"].get("ratingValue") for review in json.loads(written)]
    assert values == [5, 1, None]


@pytest.mark.parametrize(
    ("newsroom", "by", "cause"),
    [
        (Newsroom(name="Post"), MARIA, "admin"),
        (Newsroom(url="post.example"), OWNER, "must start with"),
        (Newsroom(name="P" * 201), OWNER, "at most"),
    ],
)
def test_a_bad_newsroom_is_not_saved(desk, newsroom, by, cause):
    with pytest.raises(FactdeskError, match=cause):
        desk.exports.name_newsroom(newsroom, by)
    assert desk.exports.newsroom() == Newsroom()


@pytest.mark.parametrize("form", [Format.HTML, Format.CLAIMREVIEW])
def test_a_claim_cannot_close_the_element_that_holds_it(desk, form):
    written = desk.exports.export([check(desk, "It rained </script> hard.").check_id], form)
    assert ("It rained" in written, "</script>" in written) == (True, False)


def test_an_export_leaves_out_positions_withdrawn_notes_and_other_checks(desk):
    earlier, result = check(desk), check(desk, pictures=[photo_with_a_position()])
    assert result.pictures[0].origin.gps
    assert [past.check_id for past in result.seen_before] == [earlier.check_id]
    desk.reviews.flag(result.check_id, MARIA, Verdict.REFUTED, "Zanzibar told me.")
    desk.reviews.withdraw(result.check_id, MARIA)
    written = {form: desk.exports.export([result.check_id], form) for form in Format}
    for private in ("Zanzibar", earlier.check_id):
        assert [form for form in Format if private in written[form]] == []
    assert json.loads(written[Format.JSON])[0]["pictures"][0]["origin"]["gps"] is None
    assert "data:image/jpeg;base64," in written[Format.HTML]


def test_an_unknown_id_is_refused(desk):
    with pytest.raises(FactdeskError, match="no check with the id"):
        desk.exports.export([check(desk).check_id, "gone"], Format.JSON)
