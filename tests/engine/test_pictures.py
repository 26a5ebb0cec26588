import datetime as dt
import io
import struct
import zlib

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageOps
from PIL.ExifTags import GPS, IFD, Base

from benchmarks.screenshots import post, saved
from engine.errors import FactdeskError
from engine.pictures.opening import opened, upright
from engine.pictures.origin import read_origin
from engine.pictures.picture import Picture
from engine.readers.blocks import joined
from engine.readers.files import File
from engine.types import Claim, Verdict
from storage import files
from storage.accounts import OWNER
from storage.library.details import Details
from storage.library.plans import Item
from tests.making import photo
from tests.signing import signed_jpeg
from ui.work import exports, review
from ui.work.intake import add_items, gather


def decoded(picture):
    with opened(picture) as image:
        return np.asarray(upright(image), float)


def origin(picture):
    with opened(picture) as image:
        return read_origin(image, picture.data)


def shelve(desk, picture, caption, date):
    add_items(desk, [Item(File(picture.name, picture.data))], Details(caption, date))


def with_exif():
    exif = Image.Exif()
    exif.update({Base.Make: "NIKON CORPORATION", Base.Model: "NIKON D70"})
    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = "2008:03:15 09:52:01"
    exif.get_ifd(IFD.GPSInfo).update(
        {
            GPS.GPSLatitudeRef: "S",
            GPS.GPSLatitude: (33.0, 51.0, 36.0),
            GPS.GPSLongitudeRef: "E",
            GPS.GPSLongitude: (151.0, 12.0, 0.0),
        }
    )
    return saved(photo(), "camera.jpg", exif=exif)


@pytest.mark.parametrize("kind", ["jpg", "png", "webp", "gif", "bmp", "tiff", "avif"])
def test_each_format_opens(kind):
    assert abs(decoded(saved(photo(), f"a.{kind}")) - np.asarray(photo())).mean() < 8


def test_a_turned_cmyk_deep_or_transparent_picture_looks_right():
    exif, grey = Image.Exif(), np.asarray(photo().convert("L"))
    exif[Base.Orientation] = 6
    turned = saved(photo().rotate(90, expand=True), "a.jpg", exif=exif)
    for picture in (turned, saved(photo().convert("CMYK"), "a.jpg")):
        assert abs(decoded(picture) - np.asarray(photo())).mean() < 8
    deep = saved(Image.fromarray(grey.astype(np.uint16) * 257))
    assert abs(decoded(deep)[..., 0] - grey).mean() < 1
    for ink, paper in ((0, 255), (255, 0)):
        clear = Image.new("RGBA", (9, 9))
        clear.putpixel((4, 4), (ink, ink, ink, 255))
        assert decoded(saved(clear))[[0, 4], [0, 4], 0].tolist() == [paper, ink]


def test_a_broken_or_enormous_picture_is_refused():
    whole = saved(photo()).data
    for data in (b"", b"not a picture", whole[: len(whole) // 2]):
        with pytest.raises(FactdeskError, match="is broken"):
            decoded(Picture("a.png", data))
    for side in (12_000, 60_000):
        header = b"IHDR" + struct.pack(">II", side, side) + whole[24:29]
        forged = whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]
        with pytest.raises(FactdeskError, match="120 million pixels"):
            decoded(Picture("a.png", forged))


def test_exif_gives_the_date_camera_and_place():
    found = origin(with_exif())
    assert (found.taken, found.camera) == (dt.datetime(2008, 3, 15, 9, 52, 1), "NIKON D70")
    assert (found.gps, found.c2pa) == ((-33.86, 151.2), None)


def test_a_c2pa_signature_holds_until_the_picture_changes():
    data = signed_jpeg()
    sound = origin(Picture("a.jpg", data)).c2pa
    assert (sound.signer, sound.holds, sound.declares_generated) == ("Quarle Press", True, True)
    changed = origin(Picture("a.jpg", data[:-50] + bytes([data[-50] ^ 1]) + data[-49:])).c2pa
    assert (changed.holds, changed.problems) == (False, ("assertion.dataHash.mismatch",))


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize(("fare", "verdict"), [("3.20", "supported"), ("5.80", "refuted")])
def test_a_screenshot_is_quoted_and_marked(judge, dark, fare, verdict):
    result = judge(f"Fares will rise to {fare}.", pictures=(saved(post(dark=dark)),))
    quote = result.evidence[0]
    assert (result.verdict, result.reasoner, quote.kind) == (verdict, "vib", "picture_text")
    assert "fares will rise to 3.20" in quote.text
    assert quote.text in result.pictures[0].text
    assert 0.28 < quote.boxes[0][1] < quote.boxes[0][3] < 0.47


@pytest.mark.parametrize("angle", [90, 180, 270])
def test_text_is_read_in_order_whichever_way_it_is_turned(loaded, angle):
    look = loaded.models.eyes.look(saved(post().rotate(angle, expand=True)))
    assert "rise to 3.20\nfor a single ticket" in joined(look.blocks)[0]


def test_a_photo_bears_out_a_scene_and_never_who_where_or_when(judge):
    shown = {"pictures": (saved(photo()),)}
    assert judge("A person is wearing a uniform.", **shown).verdict == "supported"
    assert judge("Two dogs are swimming in a lake.", **shown).verdict != "supported"
    for claim in (
        "Grace Hopper is wearing a uniform.",
        "Hopper is wearing a uniform.",
        "a person is wearing a uniform in paris",
        "A person is wearing a uniform in 1984.",
        "A person is wearing a uniform on Tuesday.",
        "The president is wearing a uniform.",
        "Unemployment rose sharply.",
    ):
        assert judge(claim, **shown).verdict == "not_enough_evidence", claim


def test_a_chart_is_not_read_for_values(judge):
    figure, drawn = Figure(), io.BytesIO()
    figure.subplots().bar(["North", "South", "East"], [30, 80, 55])
    figure.savefig(drawn)
    result = judge(
        "The South has the lowest value.", pictures=(Picture("c.png", drawn.getvalue()),)
    )
    assert result.verdict == "not_enough_evidence"
    assert "cannot read values" in result.notes[0]


def test_an_altered_copy_is_found_and_an_older_one_counts_against_the_claim(store):
    shelve(store, saved(photo(), "archive.jpg"), "An admiral at her desk", "2015-05-03")
    shelve(store, saved(post()), "A notice", "2015-05-03")
    altered = ImageOps.mirror(photo().crop((30, 20, 490, 560)).resize((300, 352)))
    pictures = (saved(altered, "viral.jpg", quality=40),)
    result = store.check(
        Claim("This photo shows the parade in Quarle in June 2024.", pictures=pictures)
    )
    (copy,) = result.pictures[0].copies
    assert (copy.name, copy.caption, copy.mirrored) == (
        "archive.jpg",
        "An admiral at her desk",
        True,
    )
    assert (result.verdict, result.evidence[0].kind) == ("refuted", "picture_copy")
    assert store.check(Claim("The parade was in May 2015.", pictures=pictures)).verdict != "refuted"
    related = store.check(Claim("An old woman in a naval uniform")).related_pictures
    assert [one.name for one in related] == ["archive.jpg"]


def test_another_post_in_the_same_style_is_no_copy_and_an_old_notice_refutes_nothing(desk):
    notice = saved(post("In 2024, bus fares rose to 3.20\nfor a single ticket."))
    shelve(desk, notice, "", "2020-01-01")
    other = saved(post("In 2024, bus fares rose to 5.80\nfor a single ticket."))
    claim = "Bus fares rose to 3.20 in 2024."
    assert desk.check(Claim(claim, pictures=(other,))).pictures[0].copies == ()
    assert desk.check(Claim(claim, pictures=(notice,))).verdict == "supported"
    assert desk.check(Claim(claim)).evidence[0].kind == "picture_text"


def test_a_later_publication_of_a_picture_does_not_overwrite_the_first(desk, tmp_path):
    for name, date in (("first.jpg", "2015-05-03"), ("again.jpg", "2024-06-01")):
        (tmp_path / name).write_bytes(saved(photo(), name).data)
        add_items(desk, gather(desk, [str(tmp_path / name)]), Details(date=date))
    (seen,) = desk.check(Claim("It was so.", pictures=(saved(photo()),))).pictures
    assert [(one.name, one.date.year) for one in seen.copies] == [
        ("first.jpg", 2015),
        ("again.jpg", 2024),
    ]


def test_a_picture_leaves_without_its_place_and_goes_with_its_last_check(store):
    picture = with_exif()
    first, second = (store.check(Claim("It snowed in 2024.", pictures=(picture,))) for _ in "12")
    assert any("Metadata can be edited" in note for note in first.notes)
    review.flag(store, first.check_id, OWNER, Verdict.REFUTED)
    for form in exports.Format:
        assert "33.86" not in exports.export(store, [first.check_id], form)
    assert origin(Picture("a", files.stored(store.database, picture.digest, "preview"))).gps is None
    review.delete_checks(store, [first.check_id], OWNER)
    assert store.history.asked(second.check_id).pictures == (picture,)
    review.delete_checks(store, [second.check_id], OWNER)
    with pytest.raises(FactdeskError, match="no such picture"):
        files.stored(store.database, picture.digest, "original")
