"""Reading a picture contacts no host. Each fixture's only address is the test's own server."""

import io
import json
from contextlib import suppress

import c2pa
import pytest
from PIL import Image

from engine.pictures.origin import read_origin
from tests.signing import signed_jpeg


def cbor_bytes(data):
    return b"\x59" + len(data).to_bytes(2) + data


def with_identity(server):
    """A CAWG identity, whose issuer's key is to be fetched from a did:web address."""
    payload = {"referenced_assertions": [], "sig_type": "cawg.identity_claims_aggregation"}
    identity = {
        "type": "cawg.social_media",
        "username": "mia",
        "verifiedAt": "2024-01-01T00:00:00Z",
        "provider": {"id": server.url, "name": "Quarle Press"},
    }
    credential = {
        # These two name vocabularies, and are never fetched.
        "@context": [
            "https://www.w3.org/ns/credentials/v2",
            "https://cawg.io/identity/1.1/ica/context/",
        ],
        "type": ["VerifiableCredential", "IdentityClaimsAggregationCredential"],
        "issuer": f"did:web:localhost%3A{server.server_port}",
        "validFrom": "2024-01-01T00:00:00Z",
        "credentialSubject": {"verifiedIdentities": [identity], "c2paAsset": payload},
    }
    # COSE_Sign1: the header {alg: EdDSA, content type: application/vc}, a payload and a signature.
    header = cbor_bytes(b"\xa2\x01\x27\x03\x6eapplication/vc")
    cose = b"\xd2\x84" + header + b"\xa0" + cbor_bytes(json.dumps(credential).encode())
    data = {"signer_payload": payload, "signature": [*cose, *cbor_bytes(bytes(64))], "pad1": []}
    return signed_jpeg({"label": "cawg.identity", "data": data})


def read_offline(data):
    return read_origin(Image.open(io.BytesIO(data)), data).c2pa


def read_online(data):
    """Reads with the library's look-ups on, to show that a fixture does lead to one."""
    online = c2pa.Context.from_dict({"verify": {"ocsp_fetch": True}})
    with suppress(c2pa.C2paError), c2pa.Reader(None, io.BytesIO(data), context=online) as reader:
        return reader.json()


@pytest.fixture
def server(site, monkeypatch):
    """Counts connections and closes them, so that one that speaks TLS is counted too."""
    monkeypatch.setenv("NO_PROXY", "*")
    server = site({})
    server.connections = []
    server.verify_request = lambda _, client: server.connections.append(client)
    return server


def test_an_authors_identity_is_not_looked_up(server):
    """The library's look-up does not reach loopback, so its own report shows whether it tried."""
    data = with_identity(server)
    credentials = read_offline(data)
    assert (credentials.signer, credentials.holds, credentials.problems) == (
        "Quarle Press",
        True,
        (),
    )
    assert server.connections == []
    assert "cawg.ica.did_unavailable" in read_online(data)


@pytest.mark.parametrize("named", ["manifest_url", "ocsp_url"])
def test_no_manifest_or_certificate_status_is_fetched(server, named):
    data = signed_jpeg(**{named: server.url})
    read_offline(data)
    assert server.connections == []
    read_online(data)
    assert server.connections
