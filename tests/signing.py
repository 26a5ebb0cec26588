"""Makes JPEGs with a C2PA manifest, signed with a certificate that is made for the test."""

import datetime as dt
import io

import c2pa
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from PIL import Image

GENERATED = "http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia"


def signed_jpeg(*assertions, manifest_url="", ocsp_url=""):
    """Returns a picture that Quarle Press signed, and that declares itself generated."""
    actions = {"actions": [{"action": "c2pa.created", "digitalSourceType": GENERATED}]}
    builder = c2pa.Builder(
        {"assertions": [{"label": "c2pa.actions", "data": actions}, *assertions]},
        # Checking its own work would make the builder contact the addresses in the fixture.
        context=c2pa.Context.from_dict({"verify": {"verify_after_sign": False}}),
    )
    if manifest_url:
        builder.set_no_embed()
        builder.set_remote_url(manifest_url)
    plain, signed = io.BytesIO(), io.BytesIO()
    Image.radial_gradient("L").save(plain, "JPEG")
    plain.seek(0)
    builder.sign(_signer(ocsp_url), "image/jpeg", plain, signed)
    return signed.getvalue()


def _signer(ocsp_url):
    root_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    chain = _certificate("Camera", key, root_key, ocsp_url) + _certificate(
        "Root", root_key, root_key
    )
    return c2pa.Signer.from_callback(
        lambda data: key.sign(data, ec.ECDSA(hashes.SHA256())), c2pa.C2paSigningAlg.ES256, chain
    )


def _certificate(name, key, root_key, ocsp_url=""):
    issuer, subject = (
        x509.Name.from_rfc4514_string(f"CN={n},O=Quarle Press") for n in ("Root", name)
    )
    today, is_root = dt.datetime.now(dt.UTC), key is root_key
    days = today - dt.timedelta(1), today + dt.timedelta(1)
    extensions = [
        x509.BasicConstraints(is_root, None),
        x509.KeyUsage(True, *[False] * 4, is_root, *[False] * 3),
        x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.EMAIL_PROTECTION]),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(root_key.public_key()),
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
    ]
    if ocsp_url:
        responder = x509.AccessDescription(
            x509.AuthorityInformationAccessOID.OCSP, x509.UniformResourceIdentifier(ocsp_url)
        )
        extensions.append(x509.AuthorityInformationAccess([responder]))
    made = x509.CertificateBuilder(
        issuer, subject, key.public_key(), x509.random_serial_number(), *days
    )
    for extension in extensions:
        made = made.add_extension(extension, critical=False)
    return made.sign(root_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()
