import pytest

from engine.domain.errors import FactdeskError
from engine.ingest.requests import build_claim, request_from_row
from tests.making import write


def test_a_rows_labels_are_never_read():
    item = {"text": "It is."}
    labelled = {"claim": "Is it", "label": "refuted", "evidence": [item | {"stance": "x"}]}
    bare = {"claim": "Is it", "evidence": [item]}
    assert build_claim(request_from_row(labelled)) == build_claim(request_from_row(bare))


def test_a_row_names_files_and_folders_only_where_it_has_a_folder(tmp_path):
    write(tmp_path / "a.txt", "Dues are up.")
    write(tmp_path / "notes" / "b.md", "Fares are down.")
    write(tmp_path / "notes" / "__MACOSX" / "b.md", "Fares are up.")
    row = {"claim": "Is it", "evidence": "It is.", "files": ["a.txt", "notes"]}
    texts = [document.text for document in build_claim(request_from_row(row, tmp_path)).evidence]
    assert texts == ["It is.", "Dues are up.", "Fares are down."]
    with pytest.raises(FactdeskError, match="only the command line"):
        request_from_row(row)
