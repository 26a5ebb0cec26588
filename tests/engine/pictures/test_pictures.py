import datetime as dt
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from benchmarks.screenshots import saved
from engine.domain.errors import FactdeskError
from engine.domain.pictures import Picture
from engine.pictures.opening import opened, upright
from engine.pictures.origin import read_origin
from tests.making import photo
from tests.signing import signed_jpeg


def decoded(picture):
    with opened(picture) as image:
        return np.asarray(upright(image), float)


def origin(picture):
    with opened(picture) as image:
        return read_origin(image, picture.data)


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
