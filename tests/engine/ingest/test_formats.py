import pytest

from engine.domain.errors import FactdeskError
from engine.ingest.formats import PARSERS
from tests.engine.ingest.speech.reading import read

SUFFIXES = [suffix for suffixes in PARSERS for suffix in suffixes]
# Any words at all make a file of these kinds.
FREE_TEXT = (
    "", ".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".eml", ".csv", ".tsv",
    ".xls",
)  # fmt: skip


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("data", [b"", bytes(range(256))], ids=["empty", "binary"])
def test_a_broken_file_is_named(suffix, data):
    with pytest.raises(FactdeskError, match=f"^harbour{suffix} "):
        read(f"harbour{suffix}", data)


@pytest.mark.parametrize("suffix", [suffix for suffix in SUFFIXES if suffix not in FREE_TEXT])
def test_text_under_another_formats_name_is_named(suffix):
    with pytest.raises(FactdeskError, match=f"harbour{suffix} "):
        read(f"harbour{suffix}", "Not what its name says.")


@pytest.mark.parametrize(
    ("name", "advice"), [("a.doc", "save it as .docx"), ("a.xyz", "see the list of formats")]
)
def test_a_kind_that_is_not_read_gets_advice(name, advice):
    with pytest.raises(FactdeskError, match=advice):
        read(name, "Dues rose.")
