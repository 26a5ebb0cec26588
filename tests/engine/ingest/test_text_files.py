import datetime as dt
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine.domain.errors import FactdeskError
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.ingest.requests import build_claim, request_from_row
from engine.language.written_dates import parse_date
from tests.making import write

TEXT = "The café’s fare is £3.\n\nIt rose — by “half”."


def read_documents(path):
    return read_file(File.at(path), "id").documents


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (path := tmp_path / "Fare_notes.TXT").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    (document,) = read_documents(path)
    assert (document.title, document.text) == ("Fare notes", TEXT)


@given(st.text("Fare 3.£é’“—", min_size=1).filter(str.strip), st.sampled_from(["utf-8", "cp1252"]))
def test_short_texts_are_never_misread(tmp_path_factory, text, encoding):
    (path := tmp_path_factory.getbasetemp() / "short.txt").write_bytes(text.encode(encoding))
    assume(encoding == "utf-8" or "\ufffd" in path.read_text("utf-8", errors="replace"))
    assert File.at(path).text() == text


def test_markdown_gives_its_title_date_and_source(tmp_path):
    (path := tmp_path / "a.md").write_text(
        "--- \ndate: 2 May 2024\nsource: Port\n--- \n# Dues\nUp."
    )
    (document,) = read_documents(path)
    assert (document.title, document.date, document.publisher, document.text) == (
        "Dues",
        dt.date(2024, 5, 2),
        "Port",
        "Up.",
    )


def test_a_corpus_keeps_its_ids_and_kinds(tmp_path):
    rows = [{"ID": 7, "Text": "One\u2028line."}, {"id": "f", "text": "No.", "kind": "fact_check"}]
    lines = "\n\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    (path := tmp_path / "c.jsonl").write_text(lines, encoding="utf-8")
    assert [(document.id, document.kind) for document in read_documents(path)] == [
        ("7", "text"),
        ("f", "fact_check"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n", "has no text"),
        ("a.txt", bytes(range(256)), "not a text file"),
        ("a.xls", b"", "save it as .xlsx"),
        ("a.jsonl", b'{"text": "x"}\n{oops', "Line 2"),
        ("a.jsonl", b'{"id": 1, "text": "x"}\n{"id": 1, "text": "y"}', "line 2 .* earlier line"),
        ("a.jsonl", b'{"claim": "x"}', 'no "text"'),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(FactdeskError, match=cause):
        read_documents(path)


@pytest.mark.parametrize(
    "written",
    ["2024-03-14", "2024/3/14", "14 March 2024", "Mar 14, 2024", "14/03/2024", "3/14/2024"],
)
def test_dates_in_any_plain_spelling(written):
    assert parse_date(written) == dt.date(2024, 3, 14)


@pytest.mark.parametrize("written", ["03/04/2024", "soon", "March", "2024-13-01"])
def test_an_unclear_date_is_refused(written):
    with pytest.raises(FactdeskError, match="YYYY-MM-DD"):
        parse_date(written)


def test_a_rows_labels_are_never_read():
    item = {"text": "It is."}
    labelled = {
        "claim": "Is it",
        "label": "refuted",
        "evidence": [item | {"stance": "x", "doc_id": "d"}],
    }
    bare = {"claim": "Is it", "evidence": [item]}
    assert build_claim(request_from_row(labelled)) == build_claim(request_from_row(bare))


def test_a_row_names_files_and_folders_only_where_it_has_a_folder(tmp_path):
    write(tmp_path / "a.txt", "Dues are up.")
    write(tmp_path / "notes" / "b.md", "Fares are down.")
    row = {"claim": "Is it", "evidence": "It is.", "files": ["a.txt", "notes"]}
    claim = build_claim(request_from_row(row, tmp_path))
    assert [document.text for document in claim.evidence] == [
        "It is.",
        "Dues are up.",
        "Fares are down.",
    ]
    with pytest.raises(FactdeskError, match="only the command line"):
        request_from_row(row)


@pytest.mark.parametrize("title", ["Dues: what changes", "Item #4", "[Draft] Dues", "No", "1.10"])
def test_front_matter_is_read_as_it_was_typed(tmp_path, title):
    (document,) = read_documents(write(tmp_path / "a.md", f"---\ntitle: {title}\n---\nUp."))
    assert (document.title, document.text) == (title, "Up.")
