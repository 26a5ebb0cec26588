import io
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine.domain.errors import FactdeskError
from engine.ingest.files import MAX_UNPACKED_BYTES, File
from tests.engine.ingest.speech.reading import read

TEXT = "The café’s fare is £3.\n\nIt rose — by “half”."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    (document,) = read("Fare_notes.TXT", TEXT.replace("\n", newline).encode(encoding)).documents
    assert (document.title, document.text) == ("Fare notes", TEXT)


@given(st.text("Fare 3.£é’“—", min_size=1).filter(str.strip), st.sampled_from(["utf-8", "cp1252"]))
def test_short_texts_are_never_misread(text, encoding):
    data = text.encode(encoding)
    assume(encoding == "utf-8" or "\ufffd" in data.decode(errors="replace"))
    assert File("short.txt", data).text() == text


@pytest.mark.parametrize(
    ("data", "cause"), [(b" \n", "has no text"), (bytes(range(256)), "not a text file")]
)
def test_a_file_without_text_is_refused_with_its_cause(data, cause):
    with pytest.raises(FactdeskError, match=cause):
        read("a.txt", data)


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused():
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as made:
        made.writestr("content.xml", bytes(MAX_UNPACKED_BYTES + 1))
    for suffix in ("docx", "odt", "pptx", "xlsx", "xlsm", "ods", "zip"):
        with pytest.raises(FactdeskError, match="limit of 200 MB"):
            read(f"a.{suffix}", data.getvalue())
