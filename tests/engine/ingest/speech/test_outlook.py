import datetime as dt
import struct

import pytest
from compressed_rtf import compress

from tests.engine.ingest.speech.compound_files import compound_file
from tests.engine.ingest.speech.reading import read, said

TEXT = "Dues are £3."
SENT = (dt.datetime(2024, 3, 14, 9) - dt.datetime(1601, 1, 1)) // dt.timedelta(microseconds=1) * 10


def properties(values, header=32):
    """The streams of properties by their tags. A number goes in the table, and the rest apart."""
    streams, table = {}, bytes(header)
    for tag, value in values.items():
        if not isinstance(value, int):
            value = value.encode("utf-16-le") if isinstance(value, str) else value
            streams[f"__substg1.0_{tag:08X}"], value = value, len(value)
        table += struct.pack("<2IQ", tag, 6, value)
    return streams | {"__properties_version1.0": table}


def message(sender, body, header=32):
    details = {0x0037001F: "Dues", 0x0C1A001F: sender, 0x00390040: SENT}
    return properties(details | {0x0C1F001F: "/O=PORT/CN=STAFF"} | body, header)


@pytest.mark.parametrize(
    "body",
    [
        {0x1000001F: TEXT},
        {0x1000001E: TEXT.encode("cp1252") + b"\0", 0x3FFD0003: 1252},
        {0x10130102: f"<p>{TEXT}</p>".encode(), 0x3FDE0003: 65001},
        {0x10090102: compress(rb"{\rtf1\ansi\ansicpg1252 Dues are \'a33.\par}")},
    ],
)
def test_a_message_reads_the_same_however_its_body_is_kept(body):
    data = compound_file(message("Voss, Mia", body))
    (document,) = read("a.msg", data).documents
    assert (document.title, document.date) == ("Dues", dt.date(2024, 3, 14))
    assert said("a.msg", data) == [("Mia Voss", TEXT)]


def test_attached_files_and_messages_are_read_and_are_the_same_each_time():
    note = properties({0x3707001F: "note.txt", 0x37010102: b"Fares fell."}, 8)
    inner = message("Ivo Brandt", {0x1000001F: "See the note."}, 24)
    inner["__attach_version1.0_#00000000"] = note
    tree = message("Mia Voss", {0x1000001F: TEXT})
    tree["__attach_version1.0_#00000000"] = properties({0x3001001F: "Fares", 0x3701000D: inner}, 8)
    documents = read("a.msg", compound_file(tree)).documents
    assert [(one.name, one.parent, one.blocks[0].speaker, one.text) for one in documents] == [
        ("a.msg", "", "Mia Voss", TEXT),
        ("Fares.eml", "id", "Ivo Brandt", "See the note."),
        ("note.txt", "id/1", "", "Fares fell."),
    ]
    assert read("a.msg", compound_file(tree)).documents == documents
