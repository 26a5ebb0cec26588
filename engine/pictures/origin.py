"""The capture date, camera and place from EXIF, and the C2PA signer."""

import datetime as dt
import io
import json
import math
from collections.abc import Mapping
from typing import Any

import c2pa
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from engine.domain.pictures import Credentials, Origin

# A picture can name addresses for its manifest, its certificate's status and its author's identity
# (did:web). The empty list of hosts refuses requests, but identities do not always respect it.
OFFLINE = {
    "verify": {"remote_manifest_fetch": False, "ocsp_fetch": False},
    "core": {"decode_identity_assertions": False, "allowed_network_hosts": []},
}
# Every signer gets this, because no list of trusted signers ships with the library.
UNKNOWN_SIGNER = "signingCredential.untrusted"
GENERATED = ("trainedalgorithmicmedia", "compositesynthetic")


def read_origin(image: Image.Image, data: bytes) -> Origin:
    """Returns what a picture's own bytes say of where it came from. No host is contacted."""
    exif = image.getexif()
    make, model = (str(exif.get(tag) or "").strip("\0 ") for tag in (Base.Make, Base.Model))
    is_named = model.lower().startswith(make.lower().partition(" ")[0])
    return Origin(
        taken=_taken(exif.get_ifd(IFD.Exif).get(Base.DateTimeOriginal)),
        camera=(model if is_named else f"{make} {model}").replace("\0", "").strip(),
        gps=_position(exif.get_ifd(IFD.GPSInfo)),
        c2pa=_credentials(data),
    )


def _taken(written: object) -> dt.datetime | None:
    try:
        return dt.datetime.strptime(str(written).strip("\0 ")[:19], "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None  # Cameras without a clock write zeros or blanks.


def _position(gps: Mapping[int, Any]) -> tuple[float, float] | None:
    def degrees(tag: GPS, side: GPS) -> float:
        size = sum(float(part) / 60**place for place, part in enumerate(gps[tag]))
        return round(-size if gps.get(side) in ("S", "W") else size, 6)

    try:
        north = degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef)
        east = degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    return (north, east) if math.isfinite(north + east) and (north or east) else None


def _credentials(data: bytes) -> Credentials | None:
    try:
        with c2pa.Reader(None, io.BytesIO(data), context=c2pa.Context.from_dict(OFFLINE)) as reader:
            store = json.loads(reader.json())
    except c2pa.C2paError:
        # A JUMBF box with this label is a manifest, so one that cannot be read is damaged.
        is_damaged = b"jumdc2pa" in data
        return Credentials("", False, ("manifest.unreadable",)) if is_damaged else None
    signature = store["manifests"].get(store.get("active_manifest"), {}).get("signature_info", {})
    codes = dict.fromkeys(status["code"] for status in store.get("validation_status", []))
    kinds = [
        str(action.get("digitalSourceType", "")).lower()
        for manifest in store["manifests"].values()
        for assertion in manifest.get("assertions", [])
        if assertion["label"].startswith("c2pa.actions")
        for action in assertion["data"].get("actions", [])
    ]
    return Credentials(
        signer=signature.get("issuer") or signature.get("common_name") or "",
        holds=store.get("validation_state") in ("Valid", "Trusted"),
        problems=tuple(code for code in codes if code != UNKNOWN_SIGNER),
        declares_generated=any(kind.endswith(GENERATED) for kind in kinds),
    )
