"""A claim's pictures against the library's, and in the history, on the real models."""

import io

import pytest
from PIL import Image, ImageOps
from PIL.ExifTags import GPS, IFD, Base

from benchmarks.pictures import CROPS, centre
from benchmarks.screenshots import post, saved
from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from engine.pictures.origin import read_origin
from storage.accounts import OWNER
from storage.library.details import Details
from tests.making import photo
from tests.ui.filling import add_path, upload
from ui.services.exports import Format


def add_picture(desk, picture, caption, date):
    upload(desk, picture.name, picture.data, Details(caption, date))


def test_an_altered_copy_is_found_and_an_older_one_counts_against_the_claim(any_desk):
    add_picture(any_desk, saved(photo(), "archive.jpg"), "An admiral at her desk", "2015-05-03")
    add_picture(any_desk, saved(post()), "A notice", "2015-05-03")
    altered = ImageOps.mirror(photo().crop((30, 20, 490, 560)).resize((300, 352)))
    pictures = (saved(altered, "viral.jpg", quality=40),)
    result = any_desk.checks.check(
        Claim("This photo shows the parade in Quarle in June 2024.", pictures=pictures)
    )
    (copy,) = result.pictures[0].copies
    assert (copy.name, copy.caption, copy.mirrored) == (
        "archive.jpg",
        "An admiral at her desk",
        True,
    )
    assert (result.verdict, result.evidence[0].kind) == ("refuted", "picture_copy")
    assert (
        any_desk.checks.check(Claim("The parade was in May 2015.", pictures=pictures)).verdict
        != "refuted"
    )
    related = any_desk.checks.check(Claim("An old woman in a naval uniform")).related_pictures
    assert [picture.name for picture in related] == ["archive.jpg"]


@pytest.mark.parametrize("kind", CROPS)
@pytest.mark.parametrize("library_has_the_crop", [False, True])
def test_a_centre_crop_is_found_both_ways_round(desk, kind, library_has_the_crop):
    whole = photo()
    crop = ImageOps.scale(centre(whole, *CROPS[kind](*whole.size)), 0.8)
    held, asked = saved(whole, "whole.jpg"), saved(crop, "crop.jpg", quality=40)
    if library_has_the_crop:
        held, asked = asked, held
    add_picture(desk, held, "An admiral at her desk", "2015-05-03")
    result = desk.checks.check(
        Claim("This photo shows the parade in Quarle in June 2024.", pictures=(asked,))
    )
    assert [(copy.name, copy.mirrored) for copy in result.pictures[0].copies] == [
        (held.name, False)
    ]
    assert result.verdict == "refuted"


def test_another_post_in_the_same_style_is_no_copy_and_an_old_notice_refutes_nothing(desk):
    notice = saved(post("In 2024, bus fares rose to 3.20\nfor a single ticket."))
    add_picture(desk, notice, "", "2020-01-01")
    other = saved(post("In 2024, bus fares rose to 5.80\nfor a single ticket."))
    claim = "Bus fares rose to 3.20 in 2024."
    assert desk.checks.check(Claim(claim, pictures=(other,))).pictures[0].copies == ()
    assert desk.checks.check(Claim(claim, pictures=(notice,))).verdict == "supported"
    assert desk.checks.check(Claim(claim)).evidence[0].kind == "picture_text"


def test_a_later_publication_of_a_picture_does_not_overwrite_the_first(desk, tmp_path):
    for name, date in (("first.jpg", "2015-05-03"), ("again.jpg", "2024-06-01")):
        (tmp_path / name).write_bytes(saved(photo(), name).data)
        add_path(desk, tmp_path / name, Details(date=date))
    (seen,) = desk.checks.check(Claim("It was so.", pictures=(saved(photo()),))).pictures
    assert [(copy.name, copy.date.year) for copy in seen.copies] == [
        ("first.jpg", 2015),
        ("again.jpg", 2024),
    ]


def test_a_picture_leaves_without_its_place_and_goes_with_its_last_check(any_desk):
    exif = Image.Exif()
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2008:03:15 09:52:01"
    exif.get_ifd(IFD.GPSInfo).update(
        {GPS.GPSLatitude: (33.0, 51.0, 36.0), GPS.GPSLongitude: (151.0, 12.0, 0.0)}
    )
    picture = saved(photo(), "camera.jpg", exif=exif)
    first, second = (
        any_desk.checks.check(Claim("It snowed in 2024.", pictures=(picture,))) for _ in "12"
    )
    assert first.pictures[0].origin.gps == (33.86, 151.2)
    assert any("Metadata can be edited" in note for note in first.notes)
    any_desk.reviews.flag(first.check_id, OWNER, Verdict.REFUTED)
    for form in Format:
        assert "33.86" not in any_desk.exports.export([first.check_id], form)
    preview = any_desk.history.picture(picture.digest, "preview")
    assert read_origin(Image.open(io.BytesIO(preview)), preview).gps is None
    any_desk.reviews.delete([first.check_id], OWNER)
    assert any_desk.history.asked(second.check_id).pictures == (picture,)
    any_desk.reviews.delete([second.check_id], OWNER)
    with pytest.raises(FactdeskError, match="no such picture"):
        any_desk.history.picture(picture.digest, "preview")
    with pytest.raises(FactdeskError, match="no such file"):
        any_desk.history.picture(picture.digest, "original")
